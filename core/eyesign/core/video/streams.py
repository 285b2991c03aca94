"""Network cameras: tells what an address gives, and places its pictures on our clock."""

import math
from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice

import av

from eyesign.core.system.clock import Clock
from eyesign.core.types import Frame, GapReason
from eyesign.core.video.addresses import with_login
from eyesign.core.video.decoding import blank
from eyesign.core.video.network import hls, jpegs, playlists, receiving, rtsp
from eyesign.core.video.network.receiving import DRIFT, LATE_S, Pictures
from eyesign.core.video.network.web import Client, RemoteFile

LONGEST_OPENING_S = 8 * receiving.OPEN_S
"""By then every stage of every way to open a stream has run out of time."""
# If frames go on coming late for this long, the stream is opened again, which skips to the present.
_CATCH_UP_S = 4.0


@dataclass(frozen=True)
class StreamFrame(Frame):
    delay_s: float = field(default=0.0, kw_only=True)
    """It was filmed at least this long before its time, as in HLS."""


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
        drifted_s = self._offset_s + DRIFT * (now - self._placed_at)
        reset = stamp_s < self._stamp_s - LATE_S / 2
        self._offset_s = now - stamp_s if reset else min(drifted_s, now - stamp_s)
        self._stamp_s, self._placed_at = stamp_s, now
        if now - stamp_s - self._offset_s < LATE_S:
            self.late_since = None
        elif self.late_since is None:
            self.late_since = now
        return max(stamp_s + self._offset_s, now - LATE_S)


def stream_frames(url: str, clock: Clock) -> Generator[StreamFrame, None, None]:
    """Frames timed by `clock`, until the stream fails."""
    url = with_login(url, "", "")
    read = rtsp.pictures if url.startswith("rtsp") else _web_pictures
    try:
        with closing(read(url, clock)) as pictures:
            frames = _timed(pictures, clock)
            if len(first := list(islice(frames, 2))) < 2:
                raise receiving.one_picture() if first else receiving.no_video()
            yield from chain(first, frames)
    except (av.FFmpegError, OSError) as error:
        raise receiving.explained(error) from None
    raise receiving.ended()


def _web_pictures(url: str, clock: Clock) -> Pictures:
    """The content decides, since cameras misname both their addresses and their types."""
    with ExitStack() as opened:
        client = opened.enter_context(closing(Client(url)))
        body = client.get(client.url)
        if playlists.is_playlist(body):
            opened.pop_all()
            yield from hls.pictures(client, body, clock)
        elif jpegs.is_pictures(body):
            yield from jpegs.pictures(client, body)
        else:
            file = opened.enter_context(RemoteFile(client, body))
            container = opened.enter_context(receiving.open_bytes(file))
            for each in receiving.played(container, clock, finite=bool(body.length)):
                file.body.gave_picture()
                yield each


def _timed(pictures: Pictures, clock: Clock) -> Generator[StreamFrame, None, None]:
    timing = Timing()
    for picture, convert, stamp_s, delay_s in pictures:
        time_s = timing.place(stamp_s, clock.now())
        if picture is None:
            yield StreamFrame(time_s, blank, GapReason.DAMAGED)
            continue
        fault = GapReason.DAMAGED if picture.is_corrupt else None
        if timing.late_since is not None:
            fault = GapReason.LATE
            if clock.now() - timing.late_since > _CATCH_UP_S:
                raise receiving.late()
        image = partial(convert, picture)
        yield StreamFrame(time_s, image, fault, picture.key_frame, delay_s=delay_s)
