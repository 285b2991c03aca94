"""Motion JPEG, and addresses that give one picture for each request.

Cameras get boundaries, headers and lengths wrong, so none is read. A JPEG marks its own ends.
"""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import cast

import av

from eyesign.core.config import MAX_PIXELS
from eyesign.core.errors import LoginError, SourceError
from eyesign.core.video.decoding import DecodedPicture, check_size
from eyesign.core.video.network.receiving import READ_S, Pictures, Received, one_picture, stopped
from eyesign.core.video.network.web import Body, Client

_START, _PNG = b"\xff\xd8\xff", b"\x89PNG"
# A reply holds only one of these, so its end is the picture's.
_WHOLE = {
    "png": re.compile(_PNG),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "bmp": re.compile(rb"BM....\0\0\0\0", re.DOTALL),
    "gif": re.compile(rb"GIF8"),
}
_AFTER_TEXT = re.compile(rb"[\s -~]*" + _START)
# Within a picture's data, 0xff is followed only by 0, a restart marker or another 0xff.
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")
_BEGIN, _END, _SIZES = 0xD8, 0xD9, (0xC0, 0xC1, 0xC2)
_MOST_BYTES = 16 << 20
_SNAPSHOT_S, _FILE_FRAME_S = 1 / 15, 1 / 25


def is_pictures(body: Body) -> bool:
    start = body.peek(512)
    return body.is_multipart or _codec_of(start) in _WHOLE or bool(_AFTER_TEXT.match(start))


def pictures(client: Client, body: Body) -> Pictures:
    """Yield the pictures in a reply. If it held only one, go on asking for snapshots."""
    decode, count, last = partial(_decoded, {}), 0, b""
    try:
        for count, last in enumerate(_stills(body), 1):
            # A stream's first picture may be an old one, sent while the camera wakes.
            if count > 1 or not body.is_multipart:
                body.gave_picture()
            yield decode(last)
            if body.is_file and count > 1:
                time.sleep(_FILE_FRAME_S)
    except TimeoutError:
        # Some send a snapshot with no length, and then leave the connection open.
        if count != 1 or body.is_multipart:
            raise
    if count == 1:
        yield from map(decode, _snapshots(client, last))


def split(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield each JPEG as soon as it is whole. One with no end stops where the next begins."""
    held, at = bytearray(), 0
    for chunk in chunks:
        held += chunk
        while True:
            if not at:
                if (start := held.find(_START)) < 0:
                    del held[:-2]
                    break
                del held[:start]
                at = 2
            if not (marker := _MARKER.search(held, at)):
                at = max(at, len(held) - 1)
                break
            at, kind = marker.start(), held[marker.end() - 1]
            if kind in (_BEGIN, _END):
                end, at = at + 2 * (kind == _END), 0
                yield bytes(held[:end])
                del held[:end]
            elif len(held) < at + 9:
                break
            else:
                if kind in _SIZES:
                    check_size(_number(held, at + 7), _number(held, at + 5))
                # A segment is stepped over whole, since it may hold a thumbnail.
                at += 2 + _number(held, at + 2)
        if len(held) > _MOST_BYTES:
            held, at = bytearray(), 0
    if at:
        yield bytes(held)


def _number(data: bytes | bytearray, at: int, size: int = 2) -> int:
    return int.from_bytes(data[at : at + size])


def _codec_of(data: bytes) -> str:
    return next((name for name, start in _WHOLE.items() if start.match(data)), "mjpeg")


def _stills(body: Body) -> Iterator[bytes]:
    if _codec_of(body.peek(12)) not in _WHOLE:
        return split(iter(body.read, b""))
    if (data := body.whole(_MOST_BYTES)).startswith(_PNG):
        check_size(_number(data, 16, 4), _number(data, 20, 4))
    return iter([data])


def _snapshots(client: Client, last: bytes) -> Iterator[bytes]:
    """Ask again and again, and yield only new pictures, so that a stalled camera shows."""
    changed = time.monotonic()
    failure, unchanged = None, one_picture
    while (asked := time.monotonic()) < changed + READ_S:
        try:
            body = client.get(client.url, 2 * READ_S)
            new, failure = next(_stills(body), last), None
            if body.length is not None:
                body.whole(_MOST_BYTES)
        except LoginError:
            raise
        except (SourceError, OSError) as error:
            # A small camera turns a request away now and then.
            new, failure = last, error
        if new != last:
            yield new
            last, changed, unchanged = new, time.monotonic(), stopped
        time.sleep(max(0, asked + _SNAPSHOT_S - time.monotonic()))
    raise failure or unchanged()


def _decoded(codecs: dict[str, av.VideoCodecContext], data: bytes) -> Received:
    """Decode one picture. `codecs` keeps each kind's decoder for the next."""
    if (name := _codec_of(data)) not in codecs:
        codecs[name] = codec = cast(av.VideoCodecContext, av.CodecContext.create(name, "r"))
        # Otherwise the missing part of a cut picture is filled from an older one.
        codec.options = {"err_detect": "explode", "max_pixels": str(2 * MAX_PIXELS)}
        codec.thread_count = 1
    with suppress(av.FFmpegError):
        # Only a packet that FFmpeg allocates has the padding that its decoders read into.
        (packet := av.Packet(len(data))).update(data)
        # Otherwise FFmpeg adds a PNG to the one before it.
        packet.is_keyframe = True
        for picture in codecs[name].decode(packet):
            return Received(DecodedPicture(picture), damaged=picture.is_corrupt)
    return Received(None)
