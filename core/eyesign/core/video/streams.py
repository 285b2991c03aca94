"""Network cameras: tells what an address gives, and places its pictures on our clock."""

import threading
from collections import Counter
from collections.abc import Callable, Generator
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import chain, islice

import av

from eyesign.core.errors import SourceError
from eyesign.core.system.clock import Clock
from eyesign.core.types import Frame, GapReason, Picture
from eyesign.core.video.addresses import with_login
from eyesign.core.video.decoding import BLANK
from eyesign.core.video.network import hls, jpegs, receiving, rtsp
from eyesign.core.video.network.receiving import Pictures
from eyesign.core.video.network.timing import Arrivals, Timing
from eyesign.core.video.network.web import Client, RemoteFile

LONGEST_OPENING_S = 8 * receiving.OPEN_S
"""The longest that opening takes: every stage, of every way to open a stream."""
# If frames go on coming late for this long, the stream is opened again, which skips to the present.
_CATCH_UP_S = 4.0
# A second connection is read until so many of its pictures were waited for, and so are new.
_COMPARED, _MOST_READ, _WAITED_S = 8, 300, 0.005
# Some cameras serve only their newest viewer. One whose connection has broken during a second look
# so many times in a row is given no more, or it would be lost every few seconds.
_MOST_BREAKS = 2
_breaks = Counter[str]()


def stream_frames(url: str, clock: Clock) -> Generator[Frame, None, None]:
    """Yield frames timed by `clock`, and raise `SourceError` when the stream fails."""
    url = with_login(url, "", "")
    read = partial(rtsp.pictures if url.startswith("rtsp") else _web_pictures, url, clock)
    may_look = _breaks[url] < _MOST_BREAKS
    timing = Timing(partial(_look_again, read, clock) if may_look else None)
    try:
        with closing(read()) as pictures:
            frames = _timed(pictures, timing, clock)
            if len(first := list(islice(frames, 2))) < 2:
                raise receiving.one_picture() if first else receiving.no_video()
            try:
                yield from chain(first, frames)
            finally:
                if may_look:
                    _breaks[url] = _breaks[url] + 1 if timing.is_looking else 0
    except (av.FFmpegError, OSError) as error:
        raise receiving.explained(error) from None
    raise receiving.ended()


def _web_pictures(url: str, clock: Clock) -> Pictures:
    """Read an HTTP address by its content, since cameras misname both addresses and types."""
    with ExitStack() as opened:
        client = opened.enter_context(closing(Client(url)))
        # go2rtc's playlist never grows by itself. The same video is beside it, with no delay.
        body = client.get(client.url.replace("/api/stream.m3u8?", "/api/stream.mp4?"))
        if hls.is_playlist(body):
            opened.pop_all()
            yield from hls.pictures(client, body, clock)
        elif jpegs.is_pictures(body):
            yield from jpegs.pictures(client, body)
        else:
            # FFmpeg gives fragmented MP4 the duration of its first fragment, as if it were a file.
            fragmented = not body.length and b"mvex" in body.peek(4096)
            file = opened.enter_context(RemoteFile(client, body))
            container = opened.enter_context(receiving.open_bytes(file))
            finite = bool(body.length or container.duration) and not fragmented
            pictures = receiving.played(container, clock, finite)
            for each in receiving.unbunched(pictures, clock) if fragmented else pictures:
                file.body.gave_picture()
                yield each


def _timed(pictures: Pictures, timing: Timing, clock: Clock) -> Generator[Frame, None, None]:
    for picture, stamp_s, delay_s, size, waited_s, damaged in pictures:
        now = clock.now()
        time_s = timing.place(stamp_s, now, size, waited_s)
        if picture is None:
            yield Frame(time_s, BLANK, GapReason.DAMAGED)
            continue
        fault = GapReason.DAMAGED if damaged else None
        if timing.late_since is not None:
            fault = GapReason.LATE
            if now - timing.late_since > _CATCH_UP_S:
                raise receiving.late()
        timing.check(partial(_fingerprint, picture), now)
        yield Frame(time_s, picture, fault, picture.key, delay_s=delay_s)


def _look_again(read: Callable[[], Pictures], clock: Clock) -> Future[Arrivals]:
    """Read a few new pictures from a second connection, on a thread. A failure gives none."""

    def look() -> None:
        arrivals: Arrivals = {}
        with suppress(SourceError, av.FFmpegError, OSError), closing(read()) as pictures:
            new = (each for each in islice(pictures, _MOST_READ) if each.waited_s > _WAITED_S)
            for each in islice(new, _COMPARED):
                if each.picture and not each.damaged:
                    now = clock.now()
                    arrivals.setdefault(_fingerprint(each.picture), now)
        found.set_result(arrivals)

    found: Future[Arrivals] = Future()
    threading.Thread(target=look, name="second look", daemon=True).start()
    return found


def _fingerprint(picture: Picture) -> int:
    return hash(picture.grey[::4, ::4].tobytes())
