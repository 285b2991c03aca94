"""A camera's state: whether its gaps let it count as watching, and what each reason means."""

from collections import Counter, deque
from dataclasses import replace
from enum import Enum, StrEnum, auto

from eyesign.core.detection.pipeline import LONGEST_FRAME_S
from eyesign.core.types import QUESTIONS, Event, GapReason

RECENT_S = 5.0
# A dropout shorter than this is logged, but the state does not flicker for it.
_FLICKER_S = 0.5
# Watching ends when more than this share of recent time was unobserved.
_PATCHY = 0.25
# It begins again after more unbroken time than one frame can stand for.
_STEADY_S = LONGEST_FRAME_S + 0.05
# But after a spell of watching this short, only once the unobserved share is down to `_MENDED`.
_BRIEF_S, _MENDED = 10.0, 0.15
_EXCUSED = (GapReason.STARTING, GapReason.PAUSED, GapReason.ASLEEP)


class State(StrEnum):
    """What a camera shows the caregiver, the most urgent first."""

    ALERT = "alert"
    CAMERA_LOST = "camera lost"
    BEHIND = "not keeping up"
    POOR_PICTURE = "picture too poor"
    FACE_NOT_VISIBLE = "face not visible"
    PAUSED = "paused"
    STARTING = "starting"
    WATCHING = "watching"
    FINISHED = "finished"


class Cause(Enum):
    """Where a fault lies, which decides its grace period and its headline."""

    FACE = auto()
    CAMERA = auto()
    COMPUTER = auto()


_MEANINGS: dict[GapReason | None, tuple[State, Cause | None]] = {
    **dict.fromkeys(GapReason, (State.CAMERA_LOST, Cause.CAMERA)),
    None: (State.WATCHING, None),
    GapReason.STARTING: (State.STARTING, None),
    GapReason.PAUSED: (State.PAUSED, None),
    GapReason.NO_FACE: (State.FACE_NOT_VISIBLE, Cause.FACE),
    GapReason.EYES_COVERED: (State.FACE_NOT_VISIBLE, Cause.FACE),
    GapReason.HAIR: (State.FACE_NOT_VISIBLE, Cause.FACE),
    GapReason.GLASSES: (State.FACE_NOT_VISIBLE, Cause.FACE),
    GapReason.MASK_OR_TUBE: (State.FACE_NOT_VISIBLE, Cause.FACE),
    GapReason.BARS: (State.FACE_NOT_VISIBLE, Cause.FACE),
    GapReason.EYES_STILL: (State.FACE_NOT_VISIBLE, Cause.FACE),
    GapReason.WHICH_FACE: (State.FACE_NOT_VISIBLE, Cause.FACE),
    GapReason.POOR_PICTURE: (State.POOR_PICTURE, Cause.FACE),
    GapReason.DAMAGED: (State.POOR_PICTURE, Cause.CAMERA),
    GapReason.FEW_FRAMES: (State.BEHIND, Cause.CAMERA),
    GapReason.LATE: (State.BEHIND, Cause.CAMERA),
    GapReason.FAILED: (State.CAMERA_LOST, Cause.COMPUTER),
    GapReason.NOT_RUNNING: (State.CAMERA_LOST, Cause.COMPUTER),
    GapReason.TOO_SLOW: (State.BEHIND, Cause.COMPUTER),
}


def state_for(reason: GapReason | None) -> State:
    return _MEANINGS[reason][0]


def cause_of(reason: GapReason | None) -> Cause | None:
    return _MEANINGS[reason][1]


class Coverage:
    """Says whether a camera counts as watching, from each step's end and the gap then open."""

    def __init__(self) -> None:
        self.reason: GapReason | None = GapReason.STARTING
        """Why it does not count as watching."""
        self.since_s = 0.0
        """When that began."""
        self._gaps: deque[Event] = deque()
        self._until_s = self._blind_until_s = 0.0
        self._watching_since_s = 0.0
        self._fresh = True
        """The latest spell of watching followed a start, a pause or a sleep, and no fault."""
        self._relapsed = False
        """It ended again soon after a fault, so the next is believed only once it is steady."""

    @property
    def is_mending(self) -> bool:
        """The latest pictures were all judged, whether or not that is believed yet."""
        return self._until_s - self._blind_until_s >= _STEADY_S

    def answered(self) -> None:
        """Take down the question, now that a face is chosen, even before watching begins."""
        if self.reason in QUESTIONS:
            self._gaps.clear()
            self._blame(GapReason.STARTING, self._until_s)

    def add(self, until_s: float, gap: Event | None) -> None:
        """Take in the time up to `until_s`, which ends in `gap` if there is one."""
        self._until_s = until_s
        present = self._extend(gap) if gap and gap.end_s > self._blind_until_s else None
        while self._gaps and self._gaps[0].end_s < until_s - RECENT_S:
            self._gaps.popleft()
        from_s = until_s - RECENT_S
        if self.reason is None:
            from_s = max(from_s, self._watching_since_s)
        lost_s: Counter[GapReason | None] = Counter()
        for each in self._gaps:
            lost_s[each.reason] += round(1000 * max(0, each.end_s - max(each.start_s, from_s)))
        share = lost_s.total() / 1000 / RECENT_S
        if present and present.end_s - present.start_s >= _FLICKER_S:
            self._blame(present.reason, present.start_s)
        elif self.reason is None:
            if share > _PATCHY:
                self._blame(lost_s.most_common(1)[0][0], until_s)
        elif self.is_mending and (share <= _MENDED or not self._relapsed):
            self._fresh = self.reason in _EXCUSED
            self.reason, self._watching_since_s = None, until_s
        elif present and self.reason in _EXCUSED and present.reason not in _EXCUSED:
            self._blame(present.reason, present.start_s)
        elif present and lost_s[self.reason] <= lost_s.total() / 4:
            commonest = lost_s.most_common(1)[0][0]
            # A start or a pause that is over must not be shown again.
            if commonest not in _EXCUSED:
                self._blame(commonest, until_s)

    def _extend(self, gap: Event) -> Event:
        last, self._blind_until_s = self._gaps[-1] if self._gaps else None, gap.end_s
        if last and last.reason is gap.reason and gap.start_s <= last.end_s + 1e-3:
            gap = replace(self._gaps.pop(), end_s=gap.end_s)
        self._gaps.append(gap)
        return gap

    def _blame(self, reason: GapReason | None, since_s: float) -> None:
        if self.reason is None:
            self._relapsed = not self._fresh and since_s - self._watching_since_s < _BRIEF_S
        self._relapsed &= reason not in _EXCUSED
        if reason is not self.reason:
            self.reason, self.since_s = reason, since_s
