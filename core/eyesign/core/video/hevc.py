"""Notices damaged H.265, which FFmpeg decodes into smears with no error, flag or line in its log.

After damage the decoder reads nonsense. Mostly it soon takes that for the end of the slice, or it
reads on past the real end, where bytes that we add make it stop. Either way it leaves the rest of
the picture unpainted. That shows, because we mark each buffer's edge before it is used again.

A new buffer holds zeros, which prove nothing: some encoders pad their pictures with them.
"""

import re
import sys
from collections import deque
from collections.abc import Callable
from functools import partial

import av
import numpy as np
from numpy.typing import NDArray

from eyesign.core.video.timestamps import Packet

Decode = Callable[[Packet | None], list[tuple[av.VideoFrame, bool]]]
"""Returns the pictures that a packet completes, and whether each is itself damaged."""

# The decoder soon takes a run of ones for the end. A whole slice has ended before it gets there.
_STOP = b"\xff" * 1024
# No slice holds so many zeros, but a hole in a file does. The last two may begin a start code.
_HOLE, _START_CODE = re.compile(bytes(16) + b"(?=\0\0)"), b"\0\0\1"
_FIRST_TYPE_OF_NO_SLICE = 32
# A sequence parameter set, as MP4 lists it or after a start code, and its first byte.
_SEQUENCE = re.compile(rb"(?:[\x21\xa1]\0\x01..|\0\0\x01)\x42\x01(.)", re.DOTALL)
# A camera predicts only from its latest pictures, and each decoding thread holds one more. With
# temporal layers, any of the sixteen that the standard allows may be in use.
_IN_USE, _IN_USE_WITH_LAYERS, _MOST_KEPT = 6, 16, 64
# No picture holds just these, and as pairs they are valid samples of 10 bits too.
_MARK = np.array([251, 0, 7, 3, 199, 1, 86, 2, 233, 3, 41, 0, 170, 2, 118, 1], np.uint8)


def checked_decoding(stream: av.VideoStream) -> Decode:
    """Return the way to decode this stream. Of other codecs, FFmpeg's own word is taken."""
    if stream.codec_context.name != "hevc":
        return lambda packet: [(each, each.is_corrupt) for each in stream.decode(packet)]
    # In MP4 and Matroska each unit follows its length, and elsewhere a start code.
    header = stream.codec_context.extradata or b""
    length_size = header[21] % 4 + 1 if len(header) > 22 and any(header[:2]) else 0
    in_use = _IN_USE if has_one_layer(stream) else _IN_USE_WITH_LAYERS
    return partial(_decoded, stream, length_size, in_use, deque(maxlen=_MOST_KEPT))


def has_one_layer(stream: av.VideoStream) -> bool:
    """Return whether it is H.265 with one temporal layer.

    With more, a higher one may be predicted from a picture that is marked as unreferenced.
    """
    codec = stream.codec_context
    found = _SEQUENCE.search(codec.extradata or b"") if codec.name == "hevc" else None
    return bool(found and not found[1][0] & 0b1110)


def _decoded(
    stream: av.VideoStream,
    length_size: int,
    in_use: int,
    kept: deque[av.VideoFrame],
    packet: Packet | None,
) -> list[tuple[av.VideoFrame, bool]]:
    _mark_unused(kept, in_use)
    # A copy could not be marked as one that an edit list leaves out.
    if packet and packet.size and not packet.is_discard and length_size in (0, 4):
        packet = _with_data(packet, _with_stops(bytes(packet), bool(length_size)))
    kept += (pictures := stream.decode(packet))
    return [(each, each.is_corrupt or _is_unfinished(each)) for each in pictures]


def _with_stops(data: bytes, has_lengths: bool) -> bytes:
    """Put `_STOP` after each slice of a packet. FFmpeg itself refuses lengths that do not fit."""
    if not has_lengths:
        before, *units = data.split(_START_CODE)
        return _START_CODE.join([before, *map(_stopped, units)])
    units, at = [], 0
    while 0 < (length := int.from_bytes(data[at : at + 4])) <= len(data) - at - 4:
        units.append(_stopped(data[at + 4 : (at := at + 4 + length)]))
    return b"".join(len(unit).to_bytes(4) + unit for unit in units) + data[at:]


def _stopped(unit: bytes) -> bytes:
    if len(whole := unit.rstrip(b"\0")) < 3 or unit[0] >> 1 >= _FIRST_TYPE_OF_NO_SLICE:
        return unit
    return _HOLE.sub(_STOP[:16], whole) + _STOP


def _with_data(packet: Packet, data: bytes) -> Packet:
    # Only a packet that FFmpeg allocates has the padding that its decoders read into.
    copy: Packet = av.Packet(len(data))
    copy.update(data)
    copy.stream, copy.is_keyframe = packet.stream, packet.is_keyframe
    copy.pts, copy.dts, copy.duration = packet.pts, packet.dts, packet.duration
    copy.time_base = packet.time_base
    for side_data in packet.iter_sidedata():
        copy.set_sidedata(side_data)
    return copy


def _mark_unused(kept: deque[av.VideoFrame], in_use: int) -> None:
    """Give the decoder back each older picture that nothing else holds, with its edge marked."""
    for index in reversed(range(len(kept) - in_use)):
        # One reference is the queue's, and the other is this call's.
        if sys.getrefcount(kept[index]) == 2:
            # If the decoder still predicts from it, this makes a copy, and only that is marked.
            kept[index].make_writable()
            _edge(kept[index])[:] = _MARK
            del kept[index]


def _is_unfinished(picture: av.VideoFrame) -> bool:
    return bool((_edge(picture) == _MARK).all(axis=1).any())


def _edge(picture: av.VideoFrame) -> NDArray[np.uint8]:
    """Return the end of every eighth row of its brightness, in place. Any slice may stop short."""
    plane = picture.planes[0]
    end = max(len(_MARK), plane.width * (1 + (picture.format.components[0].bits > 8)))
    return np.asarray(plane).reshape(-1, plane.line_size)[::-8, end - len(_MARK) : end]
