"""Gathers one recording's steps into events, and writes them to the journal as they happen."""

import random
from collections import deque
from dataclasses import dataclass, field, replace

import numpy as np

from eyesign.core.detection.episodes import EventFinder
from eyesign.core.journal import evidence, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.recordings import Recording
from eyesign.core.types import Event, EventKind, Floats, Step

# The eyes "before" an episode are the calmest of this many steps before its alert.
_RECENT_STEPS = 30
_EXAMPLE_STEPS = 90
_CALM_KEPT = 120
# While the journal cannot be written, the oldest of what waits is dropped beyond these.
_WAITING_STEPS, _WAITING_EVENTS = 54_000, 5_000


@dataclass
class Evidence:
    """Why one episode fired."""

    before: bytes | None = None
    during: bytes | None = None
    peak: float = -1.0
    example: list[Floats] = field(default_factory=list)

    def add(self, step: Step) -> None:
        if step.tracked and step.prediction and step.prediction.score > self.peak:
            self.peak, self.during = step.prediction.score, evidence.jpeg(step.tracked.crop)
        if len(self.example) < _EXAMPLE_STEPS and (row := evidence.example_row(step)) is not None:
            self.example.append(row)


class EventRecorder:
    """Nothing leaves its memory until `write` succeeds, so a full disk only delays the log."""

    def __init__(self, recording: Recording, threshold: float, rate_hz: float) -> None:
        self.written = self._recording = recording
        """The entry as the journal last had it."""
        self.finder = EventFinder(threshold, 1 / rate_hz)
        self.proof = Evidence()
        """Of the latest episode."""
        self._step_s = 1 / rate_hz
        self._covered_s = recording.covered_s
        self._recent: deque[Step] = deque(maxlen=_RECENT_STEPS)
        self._trace: deque[tuple[float, bool, bool, float, float]] = deque(maxlen=_WAITING_STEPS)
        self._events: dict[tuple[EventKind, float], tuple[Event, Evidence | None]] = {}
        self._calm: dict[int, tuple[float, Floats]] = {}
        self._calm_seen = 0
        self._chance = random.Random(0)

    def add(self, step: Step) -> Event | None:
        """Take a step, and return the episode that it reveals, if any."""
        before = self.finder.episode
        self.finder.step(step.time_s, step.value)
        self._covered_s = step.time_s + self._step_s
        self._trace.append(evidence.trace_row(step))
        self._recent.append(step)
        episode = self.finder.episode
        began = episode is not None and (before is None or before.start_s != episode.start_s)
        if episode and began:
            self.proof = self._first_proof(episode)
        elif episode and episode != before:
            self.proof.add(step)
        elif not episode:
            self._sample_calm()
        for event in self.finder.ongoing:
            proof = self.proof if event.kind is EventKind.CLOSURE else None
            self._events[event.kind, event.start_s] = (event, proof)
        if len(self._events) > _WAITING_EVENTS:
            del self._events[next(iter(self._events))]
        return episode if began else None

    def finish(self, problem: str | None = None) -> None:
        self.finder.finish()
        self._recording = replace(self._recording, owner=None, problem=problem, length_s=0.0)

    def write(self, journal: Journal) -> None:
        recording = replace(self._recording, covered_s=self._covered_s)
        with journal.transaction():
            recordings.save(journal, recording)
            for event, proof in self._events.values():
                self._write_event(journal, event, proof)
            if self._trace:
                evidence.add_trace(
                    journal, self._recording.id, np.array(self._trace, evidence.TRACE)
                )
            for slot, (time_s, row) in self._calm.items():
                values = (recording.id, slot, time_s, evidence.pack([row]))
                journal.run("INSERT OR REPLACE INTO calm VALUES (?, ?, ?, ?)", *values)
        self.written = recording
        self._events.clear()
        self._trace.clear()
        self._calm.clear()

    def _write_event(self, journal: Journal, event: Event, proof: Evidence | None) -> None:
        journal.run(
            "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, NULL) "
            "ON CONFLICT DO UPDATE SET end_s = excluded.end_s, peak_score = excluded.peak_score",
            self._recording.id,
            event.kind,
            event.start_s,
            event.end_s,
            event.peak_score,
            event.reason,
        )
        if proof:
            journal.run(
                "INSERT OR REPLACE INTO evidence VALUES (?, ?, ?, ?, ?)",
                self._recording.id,
                event.start_s,
                proof.before,
                proof.during,
                evidence.pack(proof.example),
            )

    def _first_proof(self, episode: Event) -> Evidence:
        proof, calmest = Evidence(), None
        for step in self._recent:
            if step.time_s >= episode.start_s:
                proof.add(step)
            elif step.tracked and step.prediction:
                strain = step.prediction.score + step.prediction.blink
                if calmest is None or strain < calmest[0]:
                    calmest = (strain, step.tracked.crop)
        proof.before = evidence.jpeg(calmest[1]) if calmest else None
        return proof

    def _sample_calm(self) -> None:
        """Keep an even sample of shut eyes that were nowhere near an alert: mostly sleep."""
        quiet = self.finder.threshold / 2
        if any(not step.prediction or step.prediction.score >= quiet for step in self._recent):
            return
        middle = self._recent[len(self._recent) // 2]
        if (row := evidence.example_row(middle)) is None:
            return
        self._calm_seen += 1
        full = self._calm_seen > _CALM_KEPT
        slot = self._chance.randrange(self._calm_seen) if full else self._calm_seen - 1
        if slot < _CALM_KEPT:
            self._calm[slot] = (middle.time_s, row)
