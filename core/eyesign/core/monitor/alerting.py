"""One camera's alarm for squeezes: which episodes raise it, and what the journal keeps of it."""

import math
from dataclasses import replace
from functools import partial

from eyesign.core.detection.alarm_rules import Sieve, Sighting
from eyesign.core.journal import events, places
from eyesign.core.journal.recorder import EventRecorder
from eyesign.core.journal.writer import JournalWriter
from eyesign.core.monitor.alarms import Alarm
from eyesign.core.monitor.snapshot import Alert, HeldBack, Squeeze
from eyesign.core.system.clock import Clock
from eyesign.core.types import AlarmRules

# A squeeze that goes on for this long after it was answered raises the alarm again.
_AGAIN_S = 120.0


class Alerter:
    """Only the alarm loop's thread calls its methods."""

    def __init__(self, camera_id: int, place: str, writer: JournalWriter, clock: Clock) -> None:
        self.alarm = Alarm()
        self.rules, self.sieve = AlarmRules(), Sieve()
        """The person's. All their cameras share the sieve, so that one squeeze counts once."""
        self.alerted: float | None = None
        """The moment at which the alarm was raised."""
        self.squeeze: Squeeze | None = None
        """The latest that sounded."""
        self._camera_id, self._place, self._writer, self._clock = camera_id, place, writer, clock
        self._news: list[Alert | HeldBack] = []
        self._seen: Sighting | None = None
        """The episode in progress."""
        self._held: HeldBack | None = None
        """The same, for as long as it has not sounded."""
        self._unanswered: dict[str, float] = {}
        """By recording, an offset just past the start of its last episode that sounded."""
        self._answered = -math.inf

    def see(self, recorder: EventRecorder, title: str, blind: bool) -> None:
        """Look at the recorder after each of its steps."""
        recording, episode, why = recorder.written, recorder.episode, recorder.evidence
        if self._seen and not (episode and recording.started + episode.start_s == self._seen.start):
            self._end_episode()
        if not episode:
            return
        before, end = self._seen, recording.started + episode.end_s
        cut_short = blind or bool(before and before.cut_short and before.end == end)
        self._seen = Sighting(recording.id, recording.started + episode.start_s, end, cut_short)
        sounds = self.sieve.sounds(self._seen, self.rules)
        if before and not self._held:
            return
        squeeze, moment = (recording.id, self._seen.start), self._clock.wall()
        about = (episode.start_s, why.during, why.before, squeeze)
        if not sounds:
            noticed = self._held.moment if self._held else moment
            self._held = HeldBack(self._camera_id, title, noticed, *about)
            recorder.hold_back(episode, None)
            return
        if self._held:
            recorder.hold_back(episode, recorder.covered_s)
        self._held, self.squeeze = None, squeeze
        self.alerted = moment if self.alarm.since is None else self.alerted
        self._unanswered[recording.id] = episode.end_s
        self._writer.later(
            partial(places.raise_alarm, recording_id=recording.id, place=self._place)
        )
        self._news.append(Alert(self._camera_id, title, moment, *about))

    def break_off(self) -> None:
        """The recording has ended, though a squeeze may go on in the next."""
        if self._seen:
            self.sieve.sounds(replace(self._seen, cut_short=True), self.rules)
            self._end_episode()

    def tick(self, now: float) -> None:
        if not self._seen or self._held:
            return
        about_to_ring = any(isinstance(each, Alert) for each in self._news)
        if self.alarm.since is not None:
            self.alarm.latest = now
        elif not about_to_ring and now - self._answered >= _AGAIN_S:
            self.alerted = self._clock.wall()
            self.alarm.ring(now)

    def take_news(self) -> list[Alert | HeldBack]:
        news, self._news = self._news, []
        return news

    def restore(self, squeezes: list[Squeeze]) -> None:
        """From the squeezes that were never answered."""
        self.squeeze = squeezes[-1]
        self._unanswered |= {recording_id: math.inf for recording_id, _ in squeezes}
        self.alerted, ahead_s = squeezes[0][1], self._clock.now() - self._clock.wall()
        first, last = (min(self._clock.now(), squeezes[n][1] + ahead_s) for n in (0, -1))
        self.alarm.restore(len(squeezes), first, last)

    def end(self) -> None:
        """Without an answer."""
        self.alarm.acknowledge()
        self._writer.later(partial(places.end_alarm, place=self._place))

    def acknowledge(self, by: str) -> None:
        self.end()
        self._answered = self._clock.now()
        answer = partial(events.acknowledge, moment=self._clock.wall(), by=by)
        while self._unanswered:
            recording_id, until_s = self._unanswered.popitem()
            self._writer.later(partial(answer, recording_id=recording_id, until_s=until_s))

    def _end_episode(self) -> None:
        if self._held:
            self._news.append(self._held)
        self._seen = self._held = None
