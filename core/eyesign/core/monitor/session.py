"""One feed's record: every moment of it is either a judged step or an unobserved stretch."""

import uuid
from collections import deque
from dataclasses import replace
from functools import partial

import numpy as np

from eyesign.core.detection.spec import PipelineSpec
from eyesign.core.journal import evidence, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.recorder import EventRecorder
from eyesign.core.journal.recordings import Recording
from eyesign.core.journal.writer import JournalWriter
from eyesign.core.settings import SourceConfig
from eyesign.core.types import Event, EventKind, GapReason, Step
from eyesign.core.video.sources import is_file

PLOTTED_S = 30


class Session:
    """Times are the feed's. The journal's count from `origin_s`, where the present entry began."""

    def __init__(self, writer: JournalWriter) -> None:
        self.origin_s = 0.0
        self.until_s = 0.0
        """All time before this is accounted for."""
        self._writer = writer
        self._recorder: EventRecorder | None = None
        self._unanswered: list[str] = []
        self._plotted: deque[tuple[float, bool, bool, float, float]] = deque(maxlen=PLOTTED_S * 30)
        self._intervals: deque[tuple[float, float]] = deque(maxlen=PLOTTED_S)

    @property
    def recorder(self) -> EventRecorder:
        assert self._recorder
        return self._recorder

    @property
    def recording(self) -> Recording:
        return self.recorder.written

    def begin(self, source: SourceConfig, pipeline: PipelineSpec, wall_at_zero: float) -> None:
        """Start a new entry. `wall_at_zero` is the feed's time 0 by the wall clock, as now set."""
        if self._recorder:
            self.finish()
        # A file's entry keeps the file's own times, so that review finds the right frames.
        self.origin_s = 0.0 if is_file(source.address) else self.until_s
        self._step_s = 1 / pipeline.rate_hz
        recording = Recording(
            id=uuid.uuid4().hex,
            name=source.name,
            person=pipeline.person.name,
            started=wall_at_zero + self.origin_s,
            live=True,
            path=source.address if is_file(source.address) else None,
            model=pipeline.model,
            settings=pipeline.settings(source.target),
            owner=recordings.this_process(),
        )
        self._recorder = EventRecorder(recording, pipeline.threshold, pipeline.rate_hz)
        if self.until_s > self.origin_s:
            for time_s in (0.0, self.until_s - self._step_s):
                self._recorder.add(Step(time_s, None, None, GapReason.NOT_ANALYSED))

    def add(self, step: Step, hole: GapReason) -> Event | None:
        """Record a step, and return the episode that it reveals. Skipped time gets `hole`."""
        if step.time_s < self.until_s - self._step_s / 2:
            return None
        self.fill(step.time_s, hole)
        return self._add(step)

    def fill(self, to_s: float, reason: GapReason) -> None:
        """Record the time up to `to_s` as unobserved."""
        missed = int((to_s - self.until_s) / self._step_s + 0.5)
        start_s = self.until_s
        for step in sorted({0, missed - 1}) if missed > 0 else []:
            self._add(Step(start_s + step * self._step_s, None, None, reason))

    def acknowledge(self, moment: float) -> None:
        for recording_id in self._unanswered:
            until_s = (
                self.until_s - self.origin_s if recording_id == self.recording.id else float("inf")
            )
            self._writer.later(partial(_acknowledge, recording_id, until_s, moment))
        self._unanswered = []

    def finish(self, problem: str | None = None) -> None:
        self.recorder.finish(problem)
        self._writer.later(self.recorder.write)

    def recent(self) -> tuple[evidence.Trace, list[tuple[float, float]]]:
        """The latest steps and episodes, for plotting. Any thread may ask."""
        return np.array(list(self._plotted), evidence.TRACE), list(self._intervals)

    def _add(self, step: Step) -> Event | None:
        self.until_s = step.time_s + self._step_s
        self._plotted.append(evidence.trace_row(step))
        began = self.recorder.add(replace(step, time_s=max(0.0, step.time_s - self.origin_s)))
        if began and self.recording.id not in self._unanswered:
            self._unanswered.append(self.recording.id)
        if episode := self.recorder.finder.episode:
            interval = (episode.start_s + self.origin_s, episode.end_s + self.origin_s)
            if began:
                self._intervals.append(interval)
            else:
                self._intervals[-1] = interval
        return began


def _acknowledge(recording_id: str, until_s: float, moment: float, journal: Journal) -> None:
    journal.run(
        "UPDATE events SET acknowledged = ? "
        "WHERE recording = ? AND kind = ? AND start_s < ? AND acknowledged IS NULL",
        moment,
        recording_id,
        EventKind.CLOSURE,
        until_s,
    )
