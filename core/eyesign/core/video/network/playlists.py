"""Reads an HLS playlist (RFC 8216)."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from eyesign.core.errors import SourceError
from eyesign.core.video.network.receiving import no_video
from eyesign.core.video.network.web import Body

_MOST_BYTES = 4 << 20
_TALLEST = 1080
_ATTRIBUTE = re.compile(r'(?<![A-Z0-9-])([A-Z0-9-]+)=("[^"]*"|[^,]*)')


class Part(NamedTuple):
    uri: str
    span: str = ""
    """A range of bytes, where it is only some of its file."""


class Segment(NamedTuple):
    part: Part
    length_s: float
    rounded: bool
    """Its length is given in whole seconds, as the first versions of HLS did."""
    head: Part | None
    """What a fragment of MP4 needs before it."""


@dataclass
class Playlist:
    url: str
    first: int = 0
    """The number of its first segment."""
    segments: list[Segment] = field(default_factory=list)
    variants: dict[str, int] = field(default_factory=dict)
    """Further playlists, and the height of each one's picture if it is given."""
    has_ended: bool = False
    is_recording: bool = False

    @property
    def end(self) -> int:
        """The number of the next segment to come."""
        return self.first + len(self.segments)

    @property
    def best_variant(self) -> str:
        """The sharpest that is cheap to decode. One with no height may be sound alone."""
        heights = self.variants
        fitting = [uri for uri in heights if 0 < heights[uri] <= _TALLEST]
        if fitting:
            return max(fitting, key=heights.__getitem__)
        return min(heights, key=lambda uri: (not heights[uri], heights[uri]))


def is_playlist(body: Body) -> bool:
    return b"#EXTM3U" in body.peek(16)


def read(body: Body) -> Playlist:
    try:
        return _parsed(body.url, body.whole(_MOST_BYTES).decode("utf-8-sig", "replace"))
    except ValueError:
        raise no_video() from None


def _parsed(url: str, text: str) -> Playlist:
    playlist, tags, head, offset = Playlist(url), {}, None, 0
    for line in filter(None, map(str.strip, text.splitlines())):
        tag, _, value = line.partition(":")
        if tag == "#EXT-X-MEDIA-SEQUENCE":
            playlist.first = int(value)
        elif tag == "#EXT-X-ENDLIST":
            playlist.has_ended = True
        elif tag == "#EXT-X-PLAYLIST-TYPE":
            playlist.is_recording = value == "VOD"
        elif tag == "#EXT-X-KEY" and _attribute(value, "METHOD") != "NONE":
            raise SourceError("this stream is encrypted: use the camera's RTSP address")
        elif tag == "#EXT-X-MAP":
            head = Part(_attribute(value, "URI"), _span(_attribute(value, "BYTERANGE"), 0)[0])
        elif line.startswith("#"):
            tags[tag] = value
        elif (variant := tags.pop("#EXT-X-STREAM-INF", None)) is not None:
            playlist.variants[line] = int(_attribute(variant, "RESOLUTION").partition("x")[2] or 0)
        else:
            length = tags.pop("#EXTINF", "").partition(",")[0]
            if not 0 <= float(length) < math.inf:
                raise ValueError(length)
            span, offset = _span(tags.pop("#EXT-X-BYTERANGE", ""), offset)
            segment = Segment(Part(line, span), float(length), "." not in length, head)
            playlist.segments.append(segment)
    return playlist


def _attribute(text: str, name: str) -> str:
    return str(dict(_ATTRIBUTE.findall(text)).get(name, "")).strip('"')


def _span(text: str, offset: int) -> tuple[str, int]:
    """From `length@offset` to HTTP's form, and the offset of what follows."""
    if not text:
        return "", 0
    length, _, start = text.partition("@")
    offset = int(start or offset)
    return f"{offset}-{offset + int(length) - 1}", offset + int(length)
