"""What every kind of stream shares: its time limits, its decoding and its failures."""

import errno
import math
import sys
import time
from collections.abc import Generator, Iterable
from typing import NamedTuple

import av

from eyesign.core.config import MAX_PIXELS
from eyesign.core.errors import LoginError, SourceError
from eyesign.core.system.clock import Clock
from eyesign.core.video.decoding import BOUNDED_PROBE, DecodedPicture, check_size, share_decoding
from eyesign.core.video.hevc import checked_decoding
from eyesign.core.video.timestamps import Packet

OPEN_S = 15.0
"""For each stage of opening. A camera may have to wake, and then wait for a keyframe."""
READ_S = 3.0
"""For silence, once pictures have come."""
LATE_S = 1.0
"""A frame that is this late by the stream's own clock is not judged."""
DRIFT = 0.002
"""A camera's clock may run slow by this share, as when 29.97 frames a second are stamped as 30."""
LOSS_MARK = b"\x4c\x01eyesign lost a packet\x80"
"""Stands in the video where packets were lost, since not all damage shows in the decoding.

Its first bytes make it filler to H.264 and H.265 alike, so decoders pass over it.
"""
# These formats have no timestamps, and FFmpeg makes them up.
_UNSTAMPED = ("jpeg", "h264", "hevc")
# A keyframe that is stamped up to this long before a loss came before it. Further back, the clock
# has started again.
_REORDERED_S = 2.0
# A fragment is played in this share of its length, so that the next one is waited for.
_HURRIED, _WAITED_S = 0.9, 0.03


class LateError(SourceError):
    """The stream has fallen behind the present."""


class Received(NamedTuple):
    """One picture of a stream, before it is placed on our clock."""

    picture: DecodedPicture | None
    """None for one that could not be decoded."""
    stamp_s: float | None = None
    """By the stream's own clock, if it has one."""
    delay_s: float = 0.0
    """How long ago it was filmed, where the format holds pictures back."""
    size: int = 0
    """The bytes that came since the picture before."""
    waited_s: float = 0.0
    """How long they were waited for, as against being there already."""
    damaged: bool = False


Pictures = Generator[Received, None, None]


def open_bytes(file: object, format: str | None = None) -> av.container.InputContainer:
    """Open a file-like object that came from the network."""
    # Such data may not make FFmpeg open anything, such as this computer's files.
    options = {"protocol_whitelist": "none", "analyzeduration": "500000", **BOUNDED_PROBE}
    container = av.open(file, "r", format, options=options, metadata_errors="ignore")
    assert isinstance(container, av.container.InputContainer)
    return container


def video_of(container: av.container.InputContainer) -> av.VideoStream:
    """Return its video, or raise `SourceError` if it has none or that is too large."""
    if not container.streams.video or not (stream := container.streams.video[0]).codec_context:
        raise SourceError("the stream holds no video")
    check_size(stream.width, stream.height)
    stream.codec_context.options = {"max_pixels": str(2 * MAX_PIXELS)}
    share_decoding(stream)
    return stream


class Decoder:
    """Decodes one stream's packets. Damage lasts until a keyframe that comes after it."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._decode = checked_decoding(stream)
        self._aspect = stream.sample_aspect_ratio
        self._damaged = self._was_corrupt = self._has_begun = False
        self._lost_s = -math.inf
        """The stamp of the latest packet that lacked data. Its picture may come out later."""
        self._last_usable = time.monotonic()
        """When the latest keyframe or undamaged picture came."""

    def pictures(self, packets: Iterable[Packet | None]) -> Pictures:
        """Yield their pictures, passing over bad data until it has lasted too long.

        Some cameras send few keyframes or none. A new connection then starts with a whole picture.
        """
        size, waited_s, asked = 0, 0.0, time.monotonic()
        for packet in packets:
            size += packet.size if packet else 0
            waited_s += time.monotonic() - asked
            for picture, is_corrupt in self._decoded(packet):
                check_size(picture.width, picture.height)
                stamp_s = None if picture.pts is None else picture.time
                is_older = stamp_s is not None and -1e-6 < self._lost_s - stamp_s < _REORDERED_S
                if picture.key_frame and not is_older:
                    self._damaged, self._lost_s = False, -math.inf
                self._damaged, self._has_begun = self._damaged or is_corrupt, True
                shown = DecodedPicture(picture, self._aspect)
                yield Received(shown, stamp_s, 0.0, size, waited_s, self._damaged)
                if picture.key_frame or not self._damaged:
                    self._last_usable = time.monotonic()
                size, waited_s = 0, 0.0
            if (asked := time.monotonic()) - self._last_usable > OPEN_S and packet:
                damaged = SourceError("the camera's picture stays damaged")
                raise damaged if self._has_begun else no_video()

    def _decoded(self, packet: Packet | None) -> list[tuple[av.VideoFrame, bool]]:
        if packet and packet.size:
            # MPEG-TS counts its packets, but FFmpeg may flag the picture before the damaged one.
            if packet.is_corrupt or self._was_corrupt or LOSS_MARK in bytes(packet):
                self._damaged = True
                if packet.pts is not None:
                    self._lost_s = float(packet.pts * packet.time_base)
            self._was_corrupt = packet.is_corrupt
        try:
            return self._decode(packet)
        except av.InvalidDataError:
            # A stream is joined in mid-course, and what comes before its first picture harms none.
            self._damaged |= self._has_begun
            return []


def played(container: av.container.InputContainer, clock: Clock, finite: bool) -> Pictures:
    """Yield a container's pictures. A `finite` one, such as a file, is slowed to its own pace."""
    stream, began = video_of(container), math.inf
    stamped = not any(name in container.format.name for name in _UNSTAMPED)
    for each in Decoder(stream).pictures(container.demux(stream)):
        if finite and each.stamp_s is not None:
            began = clock.now() - each.stamp_s if began == math.inf else began
            time.sleep(min(max(0, began + each.stamp_s - clock.now()), LATE_S))
        yield each if stamped else each._replace(stamp_s=None)


def unbunched(pictures: Pictures, clock: Clock) -> Pictures:
    """Spread out the pictures of live MP4, which come a fragment at a time, but keep no backlog."""
    came, first_s = -math.inf, 0.0
    for each in pictures:
        if each.stamp_s is not None:
            # Only a fragment that was waited for is known to be new.
            if each.waited_s > _WAITED_S:
                came, first_s = clock.now(), each.stamp_s
            due = came + _HURRIED * (each.stamp_s - first_s)
            time.sleep(min(max(0, due - clock.now()), LATE_S))
        yield each


def late() -> LateError:
    return LateError("the video arrives late")


def refused() -> LoginError:
    return LoginError("the camera refused the user name or password")


def not_found() -> SourceError:
    return SourceError("the camera has no stream at this address")


def stopped() -> SourceError:
    return SourceError("the camera's picture has stopped changing")


def no_video() -> SourceError:
    return SourceError("this address does not give video")


def one_picture() -> SourceError:
    return SourceError("this address gives one picture: use the camera's video address")


def ended() -> SourceError:
    return SourceError("the stream ended")


def explained(error: av.FFmpegError | OSError) -> SourceError:
    """Return the cause in plain words. The error's own text may hold the password."""
    if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
        return refused()
    if isinstance(error, av.HTTPNotFoundError):
        return not_found()
    if isinstance(error, ConnectionRefusedError):
        return SourceError("the camera cannot be reached (connection refused)")
    if isinstance(error, av.ExitError | TimeoutError | ConnectionError):
        return SourceError("the camera does not answer")
    if isinstance(error, av.InvalidDataError | av.EOFError | ValueError):
        return no_video()
    if error.errno == errno.EHOSTUNREACH and sys.platform == "darwin":
        return SourceError(
            "the camera cannot be reached. If it is on, open eyesign by hand, and allow it in "
            "System Settings, Privacy & Security, Local Network"
        )
    if error.errno == errno.EHOSTUNREACH:
        return SourceError("the camera cannot be reached (no route to host)")
    # Only fixed texts are translated, so the two usual causes stand apart.
    return SourceError(f"the camera cannot be reached ({(error.strerror or '').lower()})")
