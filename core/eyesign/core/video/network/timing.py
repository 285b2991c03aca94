"""Places a stream's timestamps on our clock, and notices when its pictures fall behind.

Stamps that run slower than our clock mean one of two things. Either a backlog is growing, or the
camera has slowed down, as at dusk, and still stamps its nominal rate. How the frames arrive often
shows a backlog. Where it does not, a second connection settles it, since that starts with none.
"""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from itertools import islice
from statistics import fmean, median
from typing import NamedTuple

from eyesign.core.video.network.receiving import DRIFT, LATE_S, late

# The recent frames should hold a keyframe. The latest give the camera's pace.
_RECENT, _LATEST = 256, 9
# Less may be only jitter. The most is a camera that gives a third of its rate in the dark.
_UNSTAMPED = (0.02, 0.7)
# A second look is taken once so much time has been excused. Each that finds no backlog doubles it.
_FIRST_DOUBT_S, _LAST_DOUBT_S = 0.4, 15.0
# A stream that allows no second look is opened again at this much, which empties any backlog.
_MOST_DOUBT_S = 30.0
# Two connections that are both on time get a picture this close together.
_TOGETHER_S = 0.3

Arrivals = dict[int, float]
"""When each picture came, by its fingerprint."""


class _Interval(NamedTuple):
    """What passed between one frame and the next."""

    gap_s: float
    stamped_s: float
    size: int
    waited_s: float


class Timing:
    """One connection's timing. `look_again` starts a second, and promises its first `Arrivals`."""

    def __init__(self, look_again: Callable[[], Future[Arrivals]] | None) -> None:
        self.late_since: float | None = None
        """Since when its frames have been too late to judge."""
        self._offset_s = self._stamp_s = self._placed_at = math.inf
        self._recent: deque[_Interval] = deque(maxlen=_RECENT)
        self._excused_s, self._allowed_s = 0.0, _FIRST_DOUBT_S
        """Lost time that was put down to a slow camera without proof, and how much may be."""
        self._look_again = look_again
        self._look: Future[Arrivals] | None = None
        self._arrivals: Arrivals = {}
        self._has_backlog = False

    @property
    def is_looking(self) -> bool:
        """A second connection is being compared with this one, which is on time so far."""
        look = self._look
        return bool(look and (not look.done() or look.result())) and self.late_since is None

    def place(self, stamp_s: float | None, now: float, size: int = 0, waited_s: float = 0) -> float:
        """Return the frame's time on our clock, whatever resets and jumps the stamps make."""
        if stamp_s is None:
            return now
        gap_s = max(0, now - self._placed_at)
        self._recent.appendleft(_Interval(gap_s, max(0, stamp_s - self._stamp_s), size, waited_s))
        # Half as much again makes up for the moments when frames come too unevenly to tell.
        excused_s = 1.5 * _unstamped_s(self._recent)
        self._offset_s += DRIFT * gap_s + excused_s
        # The frame that came soonest after its stamp shows the true offset.
        early_s = max(0, self._offset_s - (now - stamp_s))
        self._excused_s = max(0, self._excused_s + excused_s - early_s)
        if early_s or stamp_s < self._stamp_s - LATE_S / 2:
            self._offset_s = now - stamp_s
        self._stamp_s, self._placed_at = stamp_s, now
        # While a second look is awaited, what was excused may be lateness too.
        slack_s = LATE_S - (_FIRST_DOUBT_S / 2 if self._look else 0)
        if now - stamp_s - self._offset_s < slack_s and not self._has_backlog:
            self.late_since = None
        elif self.late_since is None:
            self.late_since = now
        return max(stamp_s + self._offset_s, now - LATE_S)

    def check(self, fingerprint: Callable[[], int], now: float) -> None:
        """Hold the frame just placed against a second connection, if enough time was excused.

        Raises `LateError` if far too much was, with no proof either way.
        """
        if self._excused_s > _MOST_DOUBT_S:
            raise late()
        if not self._look:
            if self._look_again and self._excused_s > self._allowed_s and not self._has_backlog:
                self._look, self._arrivals = self._look_again(), {}
            return
        fresh = self._look.result() if self._look.done() else None
        if fresh == {}:
            # It is not tried again, since a camera that refuses the password would soon lock.
            return
        self._arrivals.setdefault(fingerprint(), now)
        if fresh and now > max(fresh.values()) + _TOGETHER_S:
            lag_s = min(self._arrivals.get(key, math.inf) - came for key, came in fresh.items())
            self._has_backlog, self._look = lag_s > _TOGETHER_S, None
            self._excused_s, self._allowed_s = 0.0, min(2 * self._allowed_s, _LAST_DOUBT_S)


def _unstamped_s(newest_first: deque[_Interval]) -> float:
    """Return the time that each stamp now leaves out, if the camera is on time, or else 0.

    A camera that slows down at dusk may go on stamping its nominal rate. Its frames then come at an
    even pace, whatever their size. On a full link each takes as long as it is large, and on a busy
    computer none is waited for. Where that cannot be told, the stamps are believed.
    """
    latest = list(islice(newest_first, _LATEST))
    pace_s = median(each.gap_s for each in latest)
    even = [each for each in latest if each.size and abs(each.gap_s - pace_s) < pace_s / 2]
    if len(even) < _LATEST / 2:
        return 0.0
    gap_s, stamped_s, _, waited_s = map(fmean, zip(*even, strict=True))
    lost_s = gap_s - stamped_s
    if not _UNSTAMPED[0] < lost_s / gap_s < _UNSTAMPED[1] or waited_s < pace_s / 4:
        return 0.0
    usual, speeds = median(e.size for e in even), [e.size / e.gap_s for e in even]
    # A keyframe shows whether the link has room to spare. Until the next, small frames must tell.
    key = next((each for each in newest_first if each.size > 2 * usual), None)
    had_room = key and key.size > 1.5 * median(speeds) * key.gap_s
    is_full = _spread(speeds) < _spread([each.gap_s for each in even]) / 2
    return lost_s if had_room and not is_full else 0.0


def _spread(values: list[float]) -> float:
    """Return their standard deviation as a share of their mean."""
    mean = fmean(values)
    return math.sqrt(fmean([(each - mean) ** 2 for each in values])) / mean
