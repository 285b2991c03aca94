"""Gathers one recording's steps into events, and hands them to the journal piece by piece."""

import math
import random
from collections import deque
from dataclasses import dataclass, field, replace

import numpy as np

from eyesign.core.detection.episodes import MIN_EPISODE_S, EventFinder
from eyesign.core.journal import events, evidence, looks, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.records import Recording
from eyesign.core.types import Event, EventKind, GapReason, Prediction, Step, TaughtSign

# The eyes "before" an episode are the calmest of this many steps before its alert.
_RECENT_STEPS = 30
_EXAMPLE_STEPS = 90
_CALM_KEPT = 120
_SLACK_S = 1e-3


@dataclass
class Evidence:
    """Why one episode fired."""

    before: bytes | None = None
    during: bytes | None = None
    peak: float = -1.0
    example: list[Prediction] = field(default_factory=list)
    sign: TaughtSign | None = None
    """The taught sign that fired, until the eyes have been squeezed for long enough to alert."""
    squeezed_s: float = 0.0

    def add(self, step: Step, finder: EventFinder) -> None:
        if prediction := step.prediction:
            if not prediction.sign and prediction.score >= finder.threshold:
                self.squeezed_s += finder.step_s
            self.sign = (prediction.sign or self.sign) if self.squeezed_s < MIN_EPISODE_S else None
            if step.tracked and (score := _strongest(prediction)) > self.peak:
                self.peak, self.during = score, evidence.jpeg(step.tracked.crop)
            if len(self.example) < _EXAMPLE_STEPS and evidence.features_of(prediction) is not None:
                self.example.append(prediction)


@dataclass(frozen=True)
class Increment:
    """What a recording has gained since `from_s`, as plain values."""

    recording: Recording
    from_s: float
    events: list[Event]
    evidence: list[tuple[float, bytes | None, bytes | None, bytes | None]]
    held: list[tuple[float, float | None]]
    trace: bytes
    looks: list[looks.Row]
    calm: list[tuple[int, float, bytes | None]]


class EventRecorder:
    """Finds the events in the steps that it is given, and holds them until they are taken."""

    def __init__(self, recording: Recording, finder: EventFinder) -> None:
        self.written = self._recording = recording
        """As it was when its progress was last taken."""
        self._finder = finder
        self._untaught = EventFinder(finder.threshold, finder.step_s)
        self._quiet: Evidence | None = None
        """Of the untaught episode in progress, while the lesson holds all of it back."""
        self.evidence = Evidence()
        """Of the latest episode."""
        self.covered_s = recording.covered_s
        self._recent: deque[Step] = deque(maxlen=_RECENT_STEPS)
        self._trace: list[evidence.TraceRow] = []
        self._looked_s = -math.inf
        self._looks: list[looks.Row] = []
        self._events: dict[tuple[EventKind, float], tuple[Event, Evidence | None]] = {}
        self._held: dict[float, float | None] = {}
        self._calm: dict[int, tuple[float, Prediction]] = {}
        self._calm_seen = 0
        self._chance = random.Random(0)

    @property
    def episode(self) -> Event | None:
        """The one in progress."""
        return self._finder.episode

    @property
    def gap(self) -> Event | None:
        """The one in progress."""
        return self._finder.gap

    def add(self, step: Step) -> Event | None:
        """Take a step, and return the episode that it reveals, if any."""
        before = self._finder.episode
        self._finder.step(step.time_s, step.value)
        self.covered_s = step.time_s + self._finder.step_s
        self._trace.append(evidence.trace_row(step))
        self._recent.append(step)
        # A camera leaves no video to show a moment from.
        if self._recording.path and (row := looks.row_of(step, self._looked_s)):
            self._looked_s = step.time_s
            self._looks.append(row)
        episode = self._finder.episode
        began = episode is not None and (before is None or before.start_s != episode.start_s)
        if episode and began:
            self.evidence = self._first_evidence(episode)
        elif episode and episode != before:
            self.evidence.add(step, self._finder)
        elif not episode:
            self._sample_calm()
        self._follow_untaught(step)
        if episode:
            named = replace(episode, sign=self.evidence.sign)
            self._events[episode.kind, episode.start_s] = (named, self.evidence)
        if gap := self._finder.gap:
            self._events[gap.kind, gap.start_s] = (gap, None)
        return episode if began else None

    def hold_back(self, episode: Event, until_s: float | None) -> None:
        """Note that an alarm rule kept it from sounding until then, or with None altogether."""
        self._held[episode.start_s] = until_s

    def rename(self, name: str) -> None:
        self._recording = replace(self._recording, name=name)

    def finish(self, problem: str | None = None) -> None:
        self._finder.finish()
        self._log_quietened(self._untaught.finish())
        self._recording = replace(self._recording, owner=None, problem=problem, length_s=0.0)

    def take(self) -> Increment:
        """Return all that is new since the last call, and forget it."""
        from_s = self.written.covered_s
        self.written = replace(self._recording, covered_s=self.covered_s)
        progress = Increment(
            self.written,
            from_s,
            [event for event, _ in self._events.values()],
            [
                (event.start_s, why.before, why.during, evidence.pack(why.example))
                for event, why in self._events.values()
                if why
            ],
            list(self._held.items()),
            np.array(self._trace, evidence.TRACE).tobytes(),
            self._looks,
            [(slot, time_s, evidence.pack([seen])) for slot, (time_s, seen) in self._calm.items()],
        )
        self._events, self._held, self._trace, self._looks, self._calm = {}, {}, [], [], {}
        return progress

    def write(self, journal: Journal) -> None:
        save(journal, self.take())

    def _follow_untaught(self, step: Step) -> None:
        """Find the episodes that there would be with no lesson, and log those that it removes."""
        before, seen = self._untaught.episode, step.prediction
        self._log_quietened(self._untaught.step(step.time_s, seen.untaught if seen else 0.0))
        episode = self._untaught.episode
        if self.episode or not episode:
            self._quiet = None
        elif not before or before.start_s != episode.start_s:
            self._quiet = self._first_evidence(episode)
        elif self._quiet and episode != before:
            self._quiet.add(step, self._finder)

    def _log_quietened(self, ended: list[Event]) -> None:
        for event in ended if self._quiet else []:
            quiet = replace(event, quietened=True)
            self._events[quiet.kind, quiet.start_s] = (quiet, self._quiet)

    def _first_evidence(self, episode: Event) -> Evidence:
        why, calmest = Evidence(), None
        for step in self._recent:
            if step.time_s >= episode.start_s:
                why.add(step, self._finder)
            elif step.tracked and step.prediction:
                strain = _strongest(step.prediction) + step.prediction.blink
                if calmest is None or strain < calmest[0]:
                    calmest = (strain, step.tracked.crop)
        why.before = evidence.jpeg(calmest[1]) if calmest else None
        return why

    def _sample_calm(self) -> None:
        """Keep an even sample of shut eyes that were nowhere near an alert: mostly sleep."""
        quiet = self._finder.threshold / 2
        if any(not s.prediction or _strongest(s.prediction) >= quiet for s in self._recent):
            return
        middle = self._recent[len(self._recent) // 2]
        if not middle.prediction or middle.prediction.features is None:
            return
        self._calm_seen += 1
        full = self._calm_seen > _CALM_KEPT
        slot = self._chance.randrange(self._calm_seen) if full else self._calm_seen - 1
        if slot < _CALM_KEPT:
            self._calm[slot] = (middle.time_s, middle.prediction)


def _strongest(prediction: Prediction) -> float:
    return max(prediction.score, prediction.untaught)


def save(journal: Journal, progress: Increment) -> None:
    id = progress.recording.id
    with journal.transaction():
        missing = _missing(journal, progress)
        recordings.save(journal, progress.recording)
        for event in (*missing, *progress.events):
            events.save(journal, id, event)
        for pictures in progress.evidence:
            journal.run("INSERT OR REPLACE INTO evidence VALUES (?, ?, ?, ?, ?)", id, *pictures)
        for start_s, until_s in progress.held:
            events.hold_back(journal, id, start_s, until_s)
        if progress.trace:
            evidence.add_trace(journal, id, np.frombuffer(progress.trace, evidence.TRACE))
        if progress.looks:
            looks.add(journal, id, looks.Looks.of_rows(progress.looks))
        for calm in progress.calm:
            journal.run("INSERT OR REPLACE INTO calm VALUES (?, ?, ?, ?)", id, *calm)


def _missing(journal: Journal, progress: Increment) -> list[Event]:
    """Return a gap for earlier progress that the journal lacks, which would pass for calm time."""
    stored = recordings.get(journal, progress.recording.id)
    start_s = stored.covered_s if stored else 0.0
    end_s = min([progress.from_s, *(event.start_s for event in progress.events)])
    if progress.recording.live and end_s > start_s + _SLACK_S:
        return [Event(start_s, end_s, reason=GapReason.LOG_DAMAGED)]
    return []
