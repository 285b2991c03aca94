"""Network cameras: RTSP and HTTP streams."""

import errno
import math
import time
from collections.abc import Generator
from functools import partial
from itertools import chain, islice

import av

from eyesign.core.errors import LoginError, SourceError
from eyesign.core.system.clock import Clock
from eyesign.core.types import Frame, GapReason
from eyesign.core.video.addresses import with_login
from eyesign.core.video.decoding import Converter, check_size

_OPEN_S, _READ_S = 4.0, 3.0
_OPTIONS = {
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    "analyzeduration": "500000",
    # A playlist from the network may not make eyesign read this computer's files.
    "protocol_whitelist": "rtsp,rtsps,rtp,srtp,udp,tcp,tls,http,https,crypto",
}
# A frame that is this late by the stream's own clock is not judged. If they go on coming late for
# `_CATCH_UP_S`, the stream is opened again, which skips to the present.
_LATE_S, _CATCH_UP_S = 1.0, 4.0
# A camera's clock may run slow by this share, as when 29.97 frames a second are stamped as 30.
_DRIFT = 0.002
# These formats have no timestamps, and FFmpeg makes them up.
_UNSTAMPED = ("jpeg", "h264", "hevc")


class Timing:
    """Places a stream's timestamps on our clock, whatever resets and jumps they make."""

    def __init__(self) -> None:
        self.late_since: float | None = None
        """Since when its frames have been too late to judge."""
        self._offset_s = self._stamp_s = math.inf
        self._placed_at = 0.0

    def place(self, stamp_s: float | None, now: float) -> float:
        if stamp_s is None:
            return now
        # The frame that came soonest after its stamp shows the true offset.
        drifted_s = self._offset_s + _DRIFT * (now - self._placed_at)
        reset = stamp_s < self._stamp_s - _LATE_S / 2
        self._offset_s = now - stamp_s if reset else min(drifted_s, now - stamp_s)
        self._stamp_s, self._placed_at = stamp_s, now
        if now - stamp_s - self._offset_s < _LATE_S:
            self.late_since = None
        elif self.late_since is None:
            self.late_since = now
        return max(stamp_s + self._offset_s, now - _LATE_S)


class LateError(SourceError):
    """The stream has fallen behind the present."""


def stream_frames(url: str, clock: Clock) -> Generator[Frame, None, None]:
    """Frames timed by `clock`, until the stream fails."""
    try:
        with av.open(
            with_login(url, "", ""),
            options=_OPTIONS,
            timeout=(_OPEN_S, _READ_S),
            metadata_errors="ignore",
        ) as container:
            if not container.streams.video:
                raise SourceError("the stream holds no video")
            frames = _decode(container, clock)
            if len(first := list(islice(frames, 2))) == 1:
                raise SourceError("this address gives one picture: use the camera's video address")
            yield from chain(first, frames)
    except av.FFmpegError as error:
        # The exception's own text holds the URL, and so the password.
        raise _explained(error) from None
    raise SourceError("the stream ended")


def _decode(container: av.container.InputContainer, clock: Clock) -> Generator[Frame, None, None]:
    stream = container.streams.video[0]
    convert, timing = Converter(stream), Timing()
    stamped = not any(name in container.format.name for name in _UNSTAMPED)
    # A file on a web server would arrive all at once.
    finite, began = bool(container.duration) or (container.size or 0) > 0, None
    for packet in container.demux(stream):
        try:
            pictures = stream.decode(packet)
        except av.InvalidDataError:
            continue
        for picture in pictures:
            check_size(picture.width, picture.height)
            stamp_s = picture.time if picture.pts is not None else None
            if finite and stamp_s is not None:
                began = clock.now() - stamp_s if began is None else began
                time.sleep(min(max(0, began + stamp_s - clock.now()), _LATE_S))
            time_s = timing.place(stamp_s if stamped else None, clock.now())
            fault = GapReason.DAMAGED if picture.is_corrupt else None
            if timing.late_since is not None:
                fault = GapReason.LATE
                if clock.now() - timing.late_since > _CATCH_UP_S:
                    raise LateError("the video arrives late")
            yield Frame(time_s, partial(convert, picture), fault, picture.key_frame)


def _explained(error: av.FFmpegError) -> SourceError:
    if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
        return LoginError("the camera refused the user name or password")
    if isinstance(error, av.HTTPNotFoundError):
        return SourceError("the camera has no stream at this address")
    if isinstance(error, av.ExitError | TimeoutError):
        return SourceError("the camera does not answer")
    if isinstance(error, av.InvalidDataError):
        return SourceError("this address does not give video")
    if isinstance(error, ConnectionRefusedError):
        return SourceError("the camera cannot be reached (connection refused)")
    if error.errno == errno.EHOSTUNREACH:
        return SourceError("the camera cannot be reached (no route to host)")
    # Only fixed texts are translated, so the two usual causes stand apart.
    return SourceError(f"the camera cannot be reached ({(error.strerror or '').lower()})")
