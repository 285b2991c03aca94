"""Plays live HLS as near to the present as its segments allow, and says how near that is.

FFmpeg's own reader gives each segment in a burst, cannot say how old it is, and plays the last
ones of a stalled camera again whenever it is opened.
"""

import io
import math
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from queue import Full, Queue
from typing import NamedTuple

from eyesign.core.errors import LoginError, SourceError
from eyesign.core.system.clock import Clock
from eyesign.core.video.network import playlists, receiving
from eyesign.core.video.network.playlists import Part, Playlist, Segment
from eyesign.core.video.network.receiving import DRIFT, LATE_S, OPEN_S, READ_S, Pictures
from eyesign.core.video.network.web import Body, Client, joined

_POLL_S = 0.25
# The delay is the longest recent segment, and this much to notice the next and fetch it.
_MARGIN_S = 1.0
_RECENT, _LONGEST_S = 6, 20.0
# Playing runs fast or slow by up to this share, so that the delay holds through a night.
_STEERING = 0.02


class _Fetched(NamedTuple):
    segment: Segment
    data: bytes
    ended_by: float
    """The latest moment at which its filming can have ended."""
    wanted_s: float
    """The delay at which it and its like play without a break. A recording needs none."""


def pictures(client: Client, body: Body, clock: Clock) -> Pictures:
    """It closes the client, which a thread of its own uses."""
    queue: Queue[_Fetched | Exception] = Queue(1)
    over = threading.Event()

    def hand_over(item: _Fetched | Exception) -> None:
        while not over.is_set():
            with suppress(Full):
                queue.put(item, timeout=_POLL_S)
                return

    def fetch() -> None:
        with closing(client):
            try:
                for each in _segments(client, body, clock, over):
                    hand_over(each)
            except Exception as error:
                hand_over(error)

    threading.Thread(target=fetch, name="hls", daemon=True).start()
    try:
        player, played = _Player(clock), False
        while not isinstance(item := queue.get(), Exception):
            yield from player.play(item)
            played = True
        # A session or a token may have run out. Opening it afresh tells that from a new password.
        raise receiving.ended() if played and isinstance(item, LoginError) else item
    finally:
        over.set()


def _segments(
    client: Client, body: Body, clock: Clock, over: threading.Event
) -> Iterator[_Fetched]:
    playlist = playlists.read(body)
    if playlist.variants:
        playlist = playlists.read(client.get(joined(playlist.url, playlist.best_variant)))
    if playlist.variants:
        raise receiving.no_video()
    # What is listed already may be hours old. Only a segment that is seen to appear has an age.
    number = playlist.first if playlist.is_recording else playlist.end
    listed = grew = clock.now()
    head: tuple[Part | None, bytes] = (None, b"")
    while not over.is_set():
        longest_s = max((each.length_s for each in playlist.segments[-_RECENT:]), default=OPEN_S)
        if longest_s > _LONGEST_S:
            raise SourceError("this stream is over 20 s behind: use the camera's RTSP address")
        if number < playlist.first:
            raise receiving.late()
        if number < playlist.end:
            segment, *newer = playlist.segments[number - playlist.first :]
            if segment.head != head[0]:
                head = segment.head, _download(client, playlist, segment.head)
            data = head[1] + _download(client, playlist, segment.part)
            if playlist.is_recording:
                yield _Fetched(segment, data, math.inf, 0.0)
            else:
                ended_by = listed - sum(each.length_s for each in newer)
                yield _Fetched(segment, data, ended_by, longest_s + _MARGIN_S)
            number, grew = number + 1, listed
        elif playlist.has_ended or playlist.is_recording:
            raise receiving.ended()
        elif listed - grew > 2 * longest_s + READ_S:
            raise receiving.stopped()
        elif not over.wait(_POLL_S):
            playlist, listed = playlists.read(client.get(playlist.url)), clock.now()


def _download(client: Client, playlist: Playlist, part: Part | None) -> bytes:
    if not part:
        return b""
    body = client.get(joined(playlist.url, part.uri), span=part.span)
    if part.span and not body.is_partial:
        raise receiving.no_video()
    return body.whole()


class _Player:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._filmed_until, self._played_until = math.inf, -math.inf

    def play(self, fetched: _Fetched) -> Pictures:
        with receiving.open_bytes(io.BytesIO(fetched.data)) as container:
            stream = receiving.video_of(container)
            packets = list(container.demux(stream))
            stamps = [float(p.pts * p.time_base) for p in packets if p.pts is not None]
            if not stamps:
                raise receiving.no_video()
            first_s, length_s = min(stamps), fetched.segment.length_s
            if fetched.segment.rounded and len(stamps) > 1:
                measured_s = (max(stamps) - first_s) * len(stamps) / (len(stamps) - 1)
                length_s = min(measured_s, length_s + 1)
            start, pace, delay_s = self.plan(fetched, length_s)
            due = None
            for each in receiving.decoded(stream, packets):
                due = start + pace * min(max(0, (each.stamp_s or 0) - first_s), length_s)
                time.sleep(min(max(0, due - self._clock.now()), _LONGEST_S))
                yield each._replace(stamp_s=due, delay_s=delay_s)
            if due is None:
                raise receiving.no_video()

    def plan(self, fetched: _Fetched, length_s: float) -> tuple[float, float, float]:
        """When a segment starts to play, what each of its seconds then takes, and its delay."""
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
