"""Plays live HLS as near to the present as its segments allow, and says how near that is.

FFmpeg's own reader gives each segment in a burst, cannot say how old it is, and plays the last
ones of a stalled camera again whenever it is opened.
"""

import io
import math
import re
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from typing import Any, NamedTuple

import av
import m3u8

from eyesign.core.errors import LoginError, SourceError
from eyesign.core.system.clock import Clock
from eyesign.core.system.prefetch import prefetched
from eyesign.core.video.network import receiving
from eyesign.core.video.network.receiving import DRIFT, LATE_S, READ_S, Decoder, Pictures
from eyesign.core.video.network.web import Body, Client, joined
from eyesign.core.video.timestamps import Packet

_MOST_BYTES = 4 << 20
_TALLEST = 1080
_USED_TAGS = re.compile(
    "#EXTINF:|#EXT-X-(BYTERANGE|ENDLIST|MAP|MEDIA-SEQUENCE|PLAYLIST-TYPE|STREAM-INF)"
)
_POLL_S = 0.25
# The delay is the longest recent segment, and this much to notice the next and fetch it.
_MARGIN_S = 1.0
_RECENT, _LONGEST_S = 6, 20.0
# Playing runs fast or slow by up to this share, so that the delay holds through a night.
_STEERING = 0.02


class _Fetched(NamedTuple):
    """One segment, ready to play."""

    data: bytes
    length_s: float
    rounded: bool
    """Whether the playlist gives lengths in whole seconds, as the first versions of HLS did."""
    ended_by: float
    """The latest moment at which its filming can have ended."""
    wanted_s: float
    """The delay at which such segments play without a break. A recording needs none."""


def is_playlist(body: Body) -> bool:
    return b"#EXTM3U" in body.peek(16)


def pictures(client: Client, body: Body, clock: Clock) -> Pictures:
    """Play the playlist in `body`. A thread downloads with `client`, and closes it at the end."""
    over, pacer, decoder, decoded = threading.Event(), _Pacer(clock), None, None

    def fetch() -> Iterator[_Fetched]:
        with closing(client):
            yield from _segments(client, body, clock, over)

    with prefetched(fetch(), 1, wait=False) as each_fetched, ExitStack() as in_use:
        try:
            for fetched in each_fetched:
                with ExitStack() as opened:
                    container = opened.enter_context(_open(fetched.data))
                    stream = receiving.video_of(container)
                    packets = [each for each in container.demux(stream) if each.size]
                    codec = stream.codec_context
                    kind = codec.name, codec.extradata, stream.time_base
                    # The decoder goes on until a keyframe begins another kind of video.
                    if not decoder or (kind != decoded and packets and packets[0].is_keyframe):
                        yield from pacer.shown(decoder, [None])
                        in_use.close()
                        in_use.enter_context(opened.pop_all())
                        decoder, decoded = Decoder(stream), kind
                    yield from pacer.shown(decoder, pacer.scheduled(fetched, packets))
        except LoginError:
            # A session or a token may have run out. Opening afresh tells that from a new password.
            if not decoder:
                raise
        finally:
            over.set()
        yield from pacer.shown(decoder, [None])
    raise receiving.ended()


def _open(segment: bytes) -> av.container.InputContainer:
    # A dark, still segment may be too small for FFmpeg to tell what it is.
    format = "mpegts" if segment[:189:188] == b"GG" else None
    return receiving.open_bytes(io.BytesIO(segment), format)


def _segments(
    client: Client, body: Body, clock: Clock, over: threading.Event
) -> Iterator[_Fetched]:
    """Download each segment as it is listed, until the playlist ends."""
    playlist = _read(body)
    if playlist["playlists"]:
        playlist = _read(client.get(joined(playlist["url"], _best(playlist["playlists"]))))
    if playlist["playlists"]:
        raise receiving.no_video()
    is_recording = playlist["playlist_type"] == "vod"
    # What is listed already may be hours old. Only a segment that is seen to appear has an age.
    number = playlist["media_sequence"] + (0 if is_recording else len(playlist["segments"]))
    listed = grew = clock.now()
    expected = -math.inf
    head, head_data = None, b""
    while not over.is_set():
        url, segments = playlist["url"], playlist["segments"]
        longest_s = max((each["duration"] for each in segments[-_RECENT:]), default=_LONGEST_S)
        if longest_s > _LONGEST_S:
            raise SourceError("this stream is over 20 s behind: use the camera's RTSP address")
        if (index := number - playlist["media_sequence"]) < 0:
            raise receiving.late()
        if index < len(segments):
            segment, *newer = segments[index:]
            # A fragment of MP4 can be decoded only after its head.
            if segment.get("init_section") != head:
                head = segment.get("init_section")
                head_data = _download(client, url, head) if head else b""
            data = head_data + _download(client, url, segment)
            ended_by = listed - sum(each["duration"] for each in newer)
            wanted_s = 0.0 if is_recording else longest_s + _MARGIN_S
            yield _Fetched(data, segment["duration"], playlist["rounded"], ended_by, wanted_s)
            number, grew = number + 1, listed
            # It is not worth asking again until shortly before the next can be over.
            expected = ended_by + min(each["duration"] for each in segments[-_RECENT:]) - _POLL_S
        elif playlist["is_endlist"] or is_recording:
            return
        elif listed - grew > 2 * longest_s + READ_S:
            raise receiving.stopped()
        elif not over.wait(max(_POLL_S, expected - clock.now())):
            playlist, listed = _read(client.get(url)), clock.now()
            if playlist["playlists"]:
                raise receiving.no_video()


def _read(body: Body) -> dict[str, Any]:
    """Return what `m3u8` parses, with the playlist's `url` and whether lengths are `rounded`."""
    text = body.whole(_MOST_BYTES).decode("utf-8-sig", "replace")
    try:
        playlist = m3u8.parse(text, custom_tags_parser=_is_passed_over)
        # A playlist that is read while it is written ends in a segment with no address.
        playlist["segments"] = [each for each in playlist["segments"] if "uri" in each]
        if not all(0 <= each["duration"] < math.inf for each in playlist["segments"]):
            raise receiving.no_video()
        _add_ranges(playlist["segments"])
        for head in playlist["segment_map"]:
            _add_ranges([head])
    except (ValueError, LookupError, OverflowError):
        raise receiving.no_video() from None
    return {**playlist, "url": body.url, "rounded": not re.search(r"#EXTINF:\s*\d*\.", text)}


def _is_passed_over(line: str, *_: object) -> bool:
    """Return whether a tag is of no use here, so that a camera's mistake in it does no harm."""
    if line.startswith("#EXT-X-KEY:") and not re.search('METHOD="?NONE', line):
        raise SourceError("this stream is encrypted: use the camera's RTSP address")
    return not _USED_TAGS.match(line)


def _add_ranges(parts: list[dict[str, Any]]) -> None:
    """Turn each `length@offset` into HTTP's `range`. With no offset, it follows the one before."""
    end = 0
    for part in (each for each in parts if "byterange" in each):
        length, _, offset = part["byterange"].partition("@")
        start = int(offset or end)
        end = start + int(length)
        part["range"] = f"{start}-{end - 1}"


def _best(variants: list[dict[str, Any]]) -> str:
    """Return the address of the sharpest variant that is cheap to decode."""

    def rank(variant: dict[str, Any]) -> tuple[bool, bool, int]:
        size = re.search(r"x(\d{1,5})", variant["stream_info"].get("resolution", ""))
        height = int(size[1]) if size else 0
        # One with no height may be sound alone.
        return not height, height > _TALLEST, abs(height - _TALLEST)

    return str(min(variants, key=rank)["uri"])


def _download(client: Client, playlist_url: str, part: dict[str, Any]) -> bytes:
    return client.get(joined(playlist_url, part.get("uri", "")), span=part.get("range", "")).whole()


class _Pacer:
    """Gives each segment's pictures at their own pace, and holds the delay steady."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._filmed_until, self._played_until = math.inf, -math.inf
        self._delay_s = 0.0

    def scheduled(self, fetched: _Fetched, packets: list[Packet]) -> list[Packet]:
        """Stamp a segment's packets with the time to show each, which may be during the next."""
        if not (stamps := [float(p.pts * p.time_base) for p in packets if p.pts is not None]):
            raise receiving.no_video()
        first_s, length_s = min(stamps), fetched.length_s
        if fetched.rounded and len(stamps) > 1:
            measured_s = (max(stamps) - first_s) * len(stamps) / (len(stamps) - 1)
            length_s = min(measured_s, length_s + 1)
        start, pace, self._delay_s = self.plan(fetched, length_s)
        for packet in packets:
            into_s = float((packet.pts or 0) * packet.time_base) - first_s
            due = start + pace * min(max(0, into_s), length_s)
            packet.pts = packet.dts = round(due / packet.time_base)
        return packets

    def shown(self, decoder: Decoder | None, packets: Iterable[Packet | None]) -> Pictures:
        """Yield each picture at its time. None brings out those that the decoder holds back."""
        for each in decoder.pictures(packets) if decoder else ():
            time.sleep(min(max(0, (each.stamp_s or 0) - self._clock.now()), _LONGEST_S))
            yield each._replace(delay_s=self._delay_s)

    def plan(self, fetched: _Fetched, length_s: float) -> tuple[float, float, float]:
        """Return when a segment starts to play, what each of its seconds takes, and its delay."""
        now, wanted_s = self._clock.now(), fetched.wanted_s
        if not wanted_s:
            start = max(now, self._played_until)
            self._played_until = start + length_s
            return start, 1.0, 0.0
        # It follows on from the one before, however late it is listed.
        self._filmed_until = min(fetched.ended_by, self._filmed_until + length_s * (1 + DRIFT))
        filmed, start = self._filmed_until - length_s, self._played_until
        if now > start + _POLL_S:
            # Playing has run dry, or has not begun.
            start = max(now, filmed + wanted_s)
            if start > filmed + wanted_s + LATE_S:
                raise receiving.late()
        behind = (start - filmed - wanted_s) / max(length_s, _POLL_S)
        pace = 1 - min(max(-_STEERING, behind), _STEERING)
        self._played_until = start + pace * length_s
        return start, pace, start - filmed
