"""One spell of watching one person: its log, its last seconds, and which of its episodes sound."""

from collections import deque
from dataclasses import replace

from eyesign.core.detection.alarm_rules import RuleCounter, Sighting
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.journal.recorder import EventRecorder
from eyesign.core.monitor.snapshot import Alert
from eyesign.core.person import AlarmRules
from eyesign.core.records import Recording
from eyesign.core.types import Event, GapReason, Step

HELD_S = 20
"""Steps are held in memory for this long, so that a moment can still be marked or kept."""
_EPISODES_HELD = 40


class LiveRecording:
    """A recording as it grows, in its own time. The alarm loop adds; any thread may read.

    All of a person's cameras share the `counter`, so that one squeeze counts once.
    """

    def __init__(
        self, row: Recording, pipeline: Pipeline, origin_s: float, counter: RuleCounter
    ) -> None:
        self.row, self.pipeline, self.counter = row, pipeline, counter
        self.origin_s = origin_s
        """Where it starts in the camera's own time."""
        self.recorder = EventRecorder(row, pipeline.event_finder())
        self.searched: tuple[float, float] | None = None
        """How far it was looked through for face clips, and where the last one's moment ended."""
        self._steps: deque[Step] = deque(maxlen=round(HELD_S * pipeline.rate_hz))
        self._episodes: deque[Event] = deque(maxlen=_EPISODES_HELD)
        self._seen: Sighting | None = None
        """The episode in progress."""
        self._news: Alert | None = None
        """What the alarm rule has made of it so far."""

    @property
    def sounding(self) -> Alert | None:
        """The alert of the episode in progress, once that has sounded."""
        return self._news if self._news and self._news.sounds else None

    @property
    def gap(self) -> Event | None:
        """The gap in progress, in the camera's time."""
        # What a file's recording has not analysed was watched under the recording before.
        if not (gap := self.recorder.gap) or gap.reason is GapReason.NOT_ANALYSED:
            return None
        return replace(gap, start_s=gap.start_s + self.origin_s, end_s=gap.end_s + self.origin_s)

    def add(self, step: Step, rules: AlarmRules, moment: float) -> list[Alert]:
        """Log a step. Return any episode that starts to sound, or has ended without sounding."""
        began, episode = self.recorder.add(step), self.recorder.episode
        news = self._end_episode() if began or not episode else []
        if step.tracked:
            self._steps.append(step)
        if episode:
            if began:
                self._episodes.append(episode)
            self._episodes[-1] = episode
            news += self._judge(episode, step.reason is not None, rules, moment)
        return news

    def finish(self, rules: AlarmRules, problem: str | None = None) -> list[Alert]:
        """End the recording, though a squeeze may go on in the next."""
        if self._seen:
            self.counter.sounds(replace(self._seen, cut_short=True), rules)
        self.recorder.finish(problem)
        return self._end_episode()

    def steps(self, since_s: float) -> list[Step]:
        """Return the held steps at which the face was followed."""
        return [step for step in self._steps.copy() if step.time_s >= since_s]

    def episodes(self, since_s: float) -> list[Event]:
        return [episode for episode in self._episodes.copy() if episode.end_s > since_s]

    def _judge(self, episode: Event, blind: bool, rules: AlarmRules, moment: float) -> list[Alert]:
        """Hold the episode in progress against the alarm rule, and return it if it sounds now."""
        before, held, why = self._seen, self._news, self.recorder.evidence
        start, end = self.row.started + episode.start_s, self.row.started + episode.end_s
        cut_short = blind or bool(before and before.cut_short and before.end == end)
        self._seen = Sighting(self.row.id, start, end, cut_short)
        sounds = self.counter.sounds(self._seen, rules)
        if self.sounding:
            return []
        about = (episode.start_s, why.during, why.before, (self.row.id, start), why.sign)
        if not sounds:
            self._news = Alert(held.moment if held else moment, *about, sounds=False)
            self.recorder.hold_back(episode, None)
            return []
        if held:
            self.recorder.hold_back(episode, self.recorder.covered_s)
        self._news = alert = Alert(moment, *about)
        return [alert]

    def _end_episode(self) -> list[Alert]:
        news, self._seen, self._news = self._news, None, None
        return [news] if news and not news.sounds else []
