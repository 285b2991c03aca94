"""One feed's record: every moment of it is either a judged step or an unobserved stretch."""

import uuid
from collections import deque
from dataclasses import replace
from functools import partial

import numpy as np

from eyesign.core.detection.spec import Equipment
from eyesign.core.journal import evidence, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.recorder import Scribe
from eyesign.core.journal.recordings import Entry
from eyesign.core.journal.writer import Logbook
from eyesign.core.settings import Channel
from eyesign.core.types import Event, Kind, Reason, Step
from eyesign.core.video.sources import is_file

PLOTTED_S = 30


class Session:
    """Times are the feed's. The journal's count from `origin_s`, where the present entry began."""

    def __init__(self, logbook: Logbook) -> None:
        self.origin_s = 0.0
        self.until_s = 0.0
        """All time before this is accounted for."""
        self._logbook = logbook
        self._scribe: Scribe | None = None
        self._unanswered: list[str] = []
        self._plotted: deque[tuple[float, bool, bool, float, float]] = deque(maxlen=PLOTTED_S * 30)
        self._spans: deque[tuple[float, float]] = deque(maxlen=PLOTTED_S)

    @property
    def scribe(self) -> Scribe:
        assert self._scribe
        return self._scribe

    @property
    def entry(self) -> Entry:
        return self.scribe.written

    def begin(self, channel: Channel, equipment: Equipment, wall_at_zero: float) -> None:
        """Start a new entry. `wall_at_zero` is the feed's time 0 by the wall clock, as now set."""
        if self._scribe:
            self.finish()
        # A file's entry keeps the file's own times, so that review finds the right frames.
        self.origin_s = 0.0 if is_file(channel.address) else self.until_s
        self._step_s = 1 / equipment.rate_hz
        entry = Entry(
            id=uuid.uuid4().hex,
            name=channel.name,
            person=equipment.person.name,
            started=wall_at_zero + self.origin_s,
            live=True,
            path=channel.address if is_file(channel.address) else None,
            model=equipment.model,
            settings=equipment.settings(channel.aim),
            owner=recordings.this_process(),
        )
        self._scribe = Scribe(entry, equipment.threshold, equipment.rate_hz)
        if self.until_s > self.origin_s:
            for time_s in (0.0, self.until_s - self._step_s):
                self._scribe.add(Step(time_s, None, None, Reason.NOT_ANALYSED))

    def add(self, step: Step, hole: Reason) -> Event | None:
        """Record a step, and return the episode that it reveals. Skipped time gets `hole`."""
        if step.time_s < self.until_s - self._step_s / 2:
            return None
        self.fill(step.time_s, hole)
        return self._add(step)

    def fill(self, to_s: float, reason: Reason) -> None:
        """Record the time up to `to_s` as unobserved."""
        missed = int((to_s - self.until_s) / self._step_s + 0.5)
        start_s = self.until_s
        for step in sorted({0, missed - 1}) if missed > 0 else []:
            self._add(Step(start_s + step * self._step_s, None, None, reason))

    def acknowledge(self, moment: float) -> None:
        for entry_id in self._unanswered:
            until_s = self.until_s - self.origin_s if entry_id == self.entry.id else float("inf")
            self._logbook.later(partial(_acknowledge, entry_id, until_s, moment))
        self._unanswered = []

    def finish(self, problem: str | None = None) -> None:
        self.scribe.finish(problem)
        self._logbook.later(self.scribe.write)

    def recent(self) -> tuple[evidence.Trace, list[tuple[float, float]]]:
        """The latest steps and episodes, for plotting. Any thread may ask."""
        return np.array(list(self._plotted), evidence.TRACE), list(self._spans)

    def _add(self, step: Step) -> Event | None:
        self.until_s = step.time_s + self._step_s
        self._plotted.append(evidence.trace_row(step))
        began = self.scribe.add(replace(step, time_s=max(0.0, step.time_s - self.origin_s)))
        if began and self.entry.id not in self._unanswered:
            self._unanswered.append(self.entry.id)
        if episode := self.scribe.finder.episode:
            span = (episode.start_s + self.origin_s, episode.end_s + self.origin_s)
            if began:
                self._spans.append(span)
            else:
                self._spans[-1] = span
        return began


def _acknowledge(entry_id: str, until_s: float, moment: float, journal: Journal) -> None:
    journal.run(
        "UPDATE events SET acknowledged = ? "
        "WHERE recording = ? AND kind = ? AND start_s < ? AND acknowledged IS NULL",
        moment,
        entry_id,
        Kind.CLOSURE,
        until_s,
    )
