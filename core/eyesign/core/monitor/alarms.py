"""The alarms: when each sounds, and when other rooms are told. Time is handed in."""

import math
from collections import deque
from enum import Enum, auto

from eyesign.core.journal.places import EpisodeKey
from eyesign.core.monitor.states import Cause, cause_of
from eyesign.core.types import GapReason, TaughtSign

BURST_S = 20.0
"""Squeezes this close together are one alarm."""
_LONGEST_BURST_S = 300.0
_REPEAT_S, _INSISTENT_REPEAT_S = 30.0, 12.0
_UNANSWERED_S = 60.0
_MANY, _MANY_WITHIN_S = 3, 120.0
_CHIME_GAP_S = 8.0
# A squeeze that goes on for this long after it was answered raises the alarm again.
_AGAIN_S = 120.0
# Free services allow a few hundred messages a day, which a night of one a minute would use up.
_MESSAGE_EVERY_S, _QUICK_MESSAGES, _SLOW_MESSAGE_EVERY_S = 60.0, 10, 300.0
_REMINDER_S = 180.0
# A shorter glimpse counts as blindness. After it, each second wins back some of the grace period.
_RECOVERED_S = 2.0
_WON_BACK = 2.0
_START_GRACE_S = 20.0
COMPUTER_GRACE_S = 15.0
"""Time enough to reload a phone's page, or to change loudspeakers."""
COMPUTER_REPEAT_S = 120.0
_TEST_AFTER_S, _TEST_KEPT_S = 30.0, 900.0


Episodes = dict[EpisodeKey, TaughtSign | None]
"""Each with the taught sign that it shows, unless it is a squeeze."""


class Tone(Enum):
    CHIME = auto()
    INSISTENT = auto()
    FAULT = auto()


class Reminder:
    """Says when other rooms are to be told again of something that nobody has answered."""

    def __init__(self) -> None:
        self._next, self._count = math.inf, 0

    def told(self, now: float) -> None:
        self._count += 1
        quick = self._count <= _QUICK_MESSAGES
        self._next = now + (_MESSAGE_EVERY_S if quick else _SLOW_MESSAGE_EVERY_S)

    def is_due(self, waiting: bool, now: float) -> bool:
        """Return whether to tell now. What waits, and has not been told of, is due at once."""
        if not waiting:
            self._count = 0
        due = waiting and (not self._count or now >= self._next)
        if due:
            self.told(now)
        return due


class EpisodeAlarm:
    """The alarm for episodes. It stays up until it is ended, and grows more insistent meanwhile."""

    def __init__(self) -> None:
        self.since: float | None = None
        self.raised_at: float | None = None
        """The same on the wall clock."""
        self.episodes: Episodes = {}
        """Those that an answer now would be to, in order."""
        self.latest = -math.inf
        self._heard_of: set[EpisodeKey] = set()
        self._recent: deque[float] = deque(maxlen=_MANY)
        self._repeated = self._told_repeated = False
        self._reminder = Reminder()
        self._burst = self._sounded = self._next = self._ended = -math.inf

    def ring(self, now: float, moment: float, episode: Episodes) -> bool:
        """Count a squeeze, and return whether it starts a burst, of which other rooms are told."""
        if fresh := self._raise(now, moment, episode):
            self._reminder.told(now)
        return fresh

    def hold(self, now: float, moment: float, episode: Episodes) -> None:
        """Keep it from lapsing while a squeeze goes on, or raise it again long after an answer."""
        if self.since is not None:
            self.latest = now
        elif now - self._ended >= _AGAIN_S:
            self._raise(now, moment, episode)

    def first_heard_of(self, episodes: Episodes) -> Episodes:
        """Return those that it has neither rung for nor been asked about before."""
        new = {key: sign for key, sign in episodes.items() if key not in self._heard_of}
        self._heard_of.update(new)
        return new

    def restore(self, episodes: Episodes, now: float, moment: float) -> None:
        """Take up episodes that an earlier run left unanswered."""
        self.episodes = dict(sorted((episodes | self.episodes).items(), key=lambda e: e[0][1]))
        starts = [start for _, start in self.episodes]
        self.since, self.raised_at = now - max(0, moment - starts[0]), starts[0]
        self.latest = max(self.latest, now - max(0, moment - starts[-1]))

    def end(self, now: float) -> list[EpisodeKey]:
        """Stop sounding, answered or not, and return the episodes that it was for."""
        episodes, self.episodes, self._ended = list(self.episodes), {}, now
        self.since = self.raised_at = None
        self._repeated = False
        return episodes

    def is_message_due(self, now: float) -> bool:
        """Return whether other rooms are to be told now that it is repeated or unanswered."""
        escalated, self._told_repeated = self._repeated > self._told_repeated, self._repeated
        return self._reminder.is_due(self.since is not None, now) or escalated

    def due(self, now: float) -> Tone | None:
        """Return the tone to play now, if any. Not being asked for a while only puts it off."""
        if self.since is None or now < self._next:
            return None
        insistent = self._repeated or now - self.since >= _UNANSWERED_S
        self._sounded, self._next = now, now + (_INSISTENT_REPEAT_S if insistent else _REPEAT_S)
        return Tone.INSISTENT if insistent else Tone.CHIME

    def _raise(self, now: float, moment: float, episode: Episodes) -> bool:
        fresh = self.since is None or now - self.latest > BURST_S
        fresh = fresh or now - self._burst > _LONGEST_BURST_S
        if self.since is None:
            self.since, self.raised_at = now, moment
        self.latest = now
        self.episodes |= episode
        self._heard_of.update(episode)
        self._recent.append(now)
        repeated = len(self._recent) == _MANY and now - self._recent[0] <= _MANY_WITHIN_S
        if fresh:
            self._burst = self._next = now
        elif repeated and not self._repeated:
            self._next = min(self._next, max(now, self._sounded + _CHIME_GAP_S))
        self._repeated |= repeated
        return fresh


class GapAlarm:
    """The alarm for being blind beyond the grace period. It clears by itself."""

    def __init__(self) -> None:
        self.raised = False
        self.acknowledged = False
        self.reminder = Reminder()
        self._blind_s = self._camera_s = 0.0
        """How much of each grace period has been used."""
        self._cause: Cause | None = None
        self._seen_at: float | None = None
        self._blind_at = self._next = -math.inf

    def see(
        self,
        reason: GapReason | None,
        since: float,
        now: float,
        face_grace_s: float,
        camera_grace_s: float,
        mending: bool = False,
    ) -> None:
        """Raise or clear it. `reason` is why the camera is blind `since` then, if it is.

        While it is `mending`, nothing new is raised.
        """
        seen_at, self._seen_at = since if self._seen_at is None else self._seen_at, now
        passed_s, was_blind = now - seen_at, seen_at - self._blind_at < _RECOVERED_S
        before, self._cause = self._cause, cause_of(reason)
        if reason is None and now - self._blind_at < _RECOVERED_S:
            self._blind_s += passed_s
            return
        if reason is None or reason is GapReason.PAUSED:
            won_s = math.inf if reason else _WON_BACK * passed_s
            self._blind_s = max(0, min(self._blind_s, face_grace_s) - won_s)
            self._camera_s = max(0, min(self._camera_s, camera_grace_s) - won_s)
            # An answer holds for as long as this is still the same trouble.
            self.raised, self.acknowledged = False, self.acknowledged and self._blind_s > 0
            return
        self._blind_at = now
        self._blind_s += passed_s if was_blind else now - since
        if self._cause is Cause.FACE:
            self._camera_s, overdue = 0, self._blind_s >= face_grace_s
        elif reason is GapReason.STARTING:
            self._camera_s, overdue = 0, self._blind_s >= max(camera_grace_s, _START_GRACE_S)
        else:
            new = before in (None, Cause.FACE)
            if new and not self._camera_s:
                # A lost camera is news even to someone who knew that the face had turned away.
                self.acknowledged = False
                self._next = min(self._next, max(now, since + camera_grace_s))
            self._camera_s += now - since if new else passed_s
            overdue = self._camera_s >= camera_grace_s
        if overdue and not self.raised and not mending:
            self.raised, self._next = True, self._next if self.acknowledged else now

    def acknowledge(self, now: float) -> None:
        if self.raised:
            self.acknowledged, self._next = True, now + _REMINDER_S

    def due(self, now: float) -> Tone | None:
        if not self.raised or now < self._next:
            return None
        self.acknowledged, self._next = False, now + _REPEAT_S
        return Tone.FAULT


class AlarmTest:
    """The bedtime check's alarm. It leaves time to walk to bed, and rises as a real one does."""

    def __init__(self) -> None:
        self._at: float | None = None
        self._tones: list[Tone] = []

    def start(self, now: float) -> None:
        if not self.left_s(now):
            self._at = now + _TEST_AFTER_S
            self._tones = [Tone.CHIME, Tone.INSISTENT, Tone.INSISTENT]

    def end(self) -> None:
        self._at, self._tones = None, []

    def left_s(self, now: float) -> float | None:
        if self._at is None or now > self._at + _TEST_KEPT_S:
            return None
        return max(0.0, self._at - now)

    def due(self, now: float) -> Tone | None:
        if self._at is None or not self._tones:
            return None
        after_s = (3 - len(self._tones)) * _INSISTENT_REPEAT_S
        return self._tones.pop(0) if now >= self._at + after_s else None
