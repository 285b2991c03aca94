"""When to make a sound. Both state machines are handed the time."""

import math
from collections import deque
from enum import Enum, auto

from eyesign.core.monitor.states import Cause, cause_of
from eyesign.core.types import GapReason

BURST_S = 20.0
"""Squeezes this close together are one alarm."""
_LONGEST_BURST_S = 300.0
_REPEAT_S, _INSISTENT_REPEAT_S = 30.0, 12.0
_UNANSWERED_S = 60.0
_MANY, _MANY_WITHIN_S = 3, 120.0
_CHIME_GAP_S = 8.0
_REMINDER_S = 180.0
# A glimpse of the face shorter than this does not restart the grace period.
_RECOVERED_S = 2.0
_START_GRACE_S = 20.0


class Tone(Enum):
    CHIME = auto()
    INSISTENT = auto()
    FAULT = auto()


class Alarm:
    """Strong eye closures. It stays up until acknowledged, and grows more insistent meanwhile."""

    def __init__(self) -> None:
        self.since: float | None = None
        self.count = 0
        self.latest = -math.inf
        self._recent: deque[float] = deque(maxlen=_MANY)
        self.repeated = False
        self._burst = self._sounded = self._next = -math.inf

    def ring(self, now: float) -> bool:
        """Count a squeeze, and say whether it starts a new burst."""
        fresh = self.since is None or now - self.latest > BURST_S
        fresh = fresh or now - self._burst > _LONGEST_BURST_S
        self.since = now if self.since is None else self.since
        self.count, self.latest = self.count + 1, now
        self._recent.append(now)
        repeated = len(self._recent) == _MANY and now - self._recent[0] <= _MANY_WITHIN_S
        if fresh:
            self._burst = self._next = now
        elif repeated and not self.repeated:
            self._next = min(self._next, max(now, self._sounded + _CHIME_GAP_S))
        self.repeated |= repeated
        return fresh

    def acknowledge(self) -> None:
        self.since, self.count, self.repeated = None, 0, False

    def is_insistent(self, now: float) -> bool:
        return self.since is not None and (self.repeated or now - self.since >= _UNANSWERED_S)

    def due(self, now: float) -> Tone | None:
        """The tone to play now, if any. Not being asked for a while only puts it off."""
        if self.since is None or now < self._next:
            return None
        insistent = self.is_insistent(now)
        self._sounded, self._next = now, now + (_INSISTENT_REPEAT_S if insistent else _REPEAT_S)
        return Tone.INSISTENT if insistent else Tone.CHIME


class FaultAlarm:
    """Being blind for longer than the grace period. It clears by itself."""

    def __init__(self) -> None:
        self.raised = False
        self.acknowledged = False
        self._blind_since: float | None = None
        self._camera_since: float | None = None
        self._blind_at = -math.inf
        self._next = -math.inf

    def see(
        self,
        reason: GapReason | None,
        since: float,
        now: float,
        face_grace_s: float,
        camera_grace_s: float,
    ) -> None:
        """`reason` is why nothing has been observed `since` that time, or None if all is well."""
        if reason is GapReason.PAUSED or (reason is None and now - self._blind_at >= _RECOVERED_S):
            self._blind_since = self._camera_since = None
            self.raised = self.acknowledged = False
            return
        if reason is None:
            return
        self._blind_at = now
        self._blind_since = since if self._blind_since is None else self._blind_since
        of_face = cause_of(reason) is Cause.FACE
        if of_face or reason is GapReason.STARTING:
            self._camera_since = None
            grace_s = face_grace_s if of_face else max(camera_grace_s, _START_GRACE_S)
            overdue = now - self._blind_since >= grace_s
        else:
            if self._camera_since is None:
                # A lost camera is news even to someone who knew that the face had turned away.
                self._camera_since, self.acknowledged = since, False
                self._next = min(self._next, max(now, since + camera_grace_s))
            overdue = now - self._camera_since >= camera_grace_s
        if overdue and not self.raised:
            self.raised, self._next = True, now

    def acknowledge(self, now: float) -> None:
        if self.raised:
            self.acknowledged, self._next = True, now + _REMINDER_S

    def due(self, now: float) -> Tone | None:
        if not self.raised or now < self._next:
            return None
        self.acknowledged, self._next = False, now + _REPEAT_S
        return Tone.FAULT
