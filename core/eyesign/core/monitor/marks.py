"""Marks of "That was the sign": finds the moment in a camera's last seconds, and logs it."""

import threading
import uuid
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import islice

import numpy as np

from eyesign.core.detection import peaks
from eyesign.core.journal import evidence, face_clips, writes
from eyesign.core.journal.database import look_up
from eyesign.core.journal.looks import Looks
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.recording import HELD_S, LiveRecording
from eyesign.core.monitor.writer import Writer
from eyesign.core.records import Annotation, Recording, Subject, Verdict, new_annotation
from eyesign.core.system.intervals import Times, overlaps
from eyesign.core.types import Floats, Step

SEARCHED_S = 10
_LEAST_SEEN_S = 1.0
# A resting face wanders up to about this far from its usual look.
_STANDS_OUT = 0.3
# A press this soon after another is the same press, unless something has happened in between.
_AGAIN_S = 3.0
# With fewer looks than this from before the searched seconds, those show the usual look too.
_CALM_LOOKS = 12
_CHOICES, _REMEMBERED = 4, 50
_BEFORE_S = 1.0
_CATCH_UP_S = 0.5


class Finding(Enum):
    """Why a moment was picked, the surest first."""

    DETECTED = auto()
    STANDS_OUT = auto()
    FAINT = auto()
    """The eyes and brows looked much as they did before."""


@dataclass(frozen=True)
class Guess:
    """One moment that may have been meant, in the recording's seconds."""

    start_s: float
    end_s: float
    finding: Finding
    eyes_before: bytes
    eyes: bytes


@dataclass(frozen=True)
class Mark:
    id: str
    camera_id: int
    title: str
    recording: Recording
    pressed_s: float
    seen_s: float
    """For how long the face was seen in the searched seconds."""
    choices: tuple[Guess, ...]
    """The likeliest first."""
    chosen: int = 0
    verdict_before: Verdict | None = None
    """What had been said of the chosen moment, which an undo brings back."""

    @property
    def choice(self) -> Guess:
        return self.choices[self.chosen]

    @property
    def moment(self) -> float:
        return self.recording.started + self.choice.start_s

    @property
    def annotation(self) -> Annotation:
        new = new_annotation(self.recording.id, self.choice.start_s, self.choice.end_s)
        return replace(new, id=self.id, added=self.choice.finding is not Finding.DETECTED)

    @property
    def subject(self) -> Subject:
        return Subject("marked sign", self.title, self.moment)


class Marks:
    """Makes, moves and undoes the latest marks of this run, on whichever thread calls it."""

    def __init__(self, monitors: Mapping[int, CameraMonitor], writer: Writer) -> None:
        self._monitors, self._writer = monitors, writer
        self._marks: deque[Mark] = deque(maxlen=_REMEMBERED)
        self._marking = threading.Lock()

    @property
    def latest(self) -> list[Mark]:
        """Oldest first."""
        return list(self._marks.copy())

    def get(self, id: str) -> Mark | None:
        return next((mark for mark in self.latest if mark.id == id), None)

    def mark(self, camera_id: int) -> Mark | None:
        """Mark the likeliest of a camera's last moments, or return None if the face was not seen.

        Pressing again for the same moment gives the same mark.
        """
        if not (monitor := self._monitors.get(camera_id)):
            return None
        until_s = monitor.until_s
        # A new lesson, name or half day begins another recording, perhaps close to the sign.
        seen = {each: _seen_s(each, until_s) for each in monitor.recordings[::-1]}
        found = {each: _best(each, until_s) for each in seen if seen[each] >= _LEAST_SEEN_S}
        if not found:
            return None
        live = min(found, key=lambda each: (found[each][0].finding.value, -seen[each]))
        choices, seen_s = found[live], sum(seen.values())
        pressed_s, pipeline = until_s - live.origin_s, live.pipeline
        steps = live.steps(pressed_s - HELD_S)
        with self._marking:
            if earlier := self._lately(live.row, pressed_s):
                # The seconds before an earlier press were spoken for by that one.
                new = [c for c in choices if c.start_s >= earlier.pressed_s]
                soon = pressed_s - earlier.pressed_s < _AGAIN_S
                if not new or (soon and new[0].finding is Finding.FAINT):
                    return earlier
                choices = new
            about = (camera_id, monitor.camera.title, live.row, pressed_s, seen_s)
            mark = Mark(uuid.uuid4().hex, *about, tuple(choices))
            samples = face_clips.pack(steps, pipeline.crop, pipeline.rate_hz, exact=True)
            span = (steps[0].time_s, pressed_s)
            self._writer.put(face_clips.add_marked, mark.id, live.row.id, span, samples)
            self._marks.append(mark := self._store(mark))
        return mark

    def choose(self, id: str, chosen: int) -> Mark | None:
        """Move a mark to another of its moments. After the last comes the first."""
        with self._marking:
            if not (before := self.get(id)):
                return None
            self._writer.put(writes.unmark, before.annotation, before.verdict_before)
            mark = self._store(replace(before, chosen=chosen % len(before.choices)))
            self._marks[self._marks.index(before)] = mark
        return mark

    def undo(self, id: str) -> Mark | None:
        with self._marking:
            if mark := self.get(id):
                self._marks.remove(mark)
                self._writer.put(face_clips.delete, mark.id)
                subject = replace(mark.subject, what="undoing of the marked sign")
                self._writer.promise(subject, writes.unmark, mark.annotation, mark.verdict_before)
        return mark

    def _store(self, mark: Mark) -> Mark:
        self._writer.catch_up(_CATCH_UP_S)
        said = look_up(lambda journal: writes.annotation_at(journal, mark.annotation))
        self._writer.promise(mark.subject, writes.mark, mark.annotation)
        return replace(mark, verdict_before=said.verdict if said and said.id != mark.id else None)

    def _lately(self, recording: Recording, pressed_s: float) -> Mark | None:
        for mark in reversed(self.latest):
            if mark.recording.id == recording.id and pressed_s - mark.pressed_s < SEARCHED_S:
                return mark
        return None


def _seen_s(live: LiveRecording, until_s: float) -> float:
    steps = live.steps(until_s - live.origin_s - SEARCHED_S)
    return sum(step.prediction is not None for step in steps) / live.pipeline.rate_hz


def _best(live: LiveRecording, until_s: float) -> list[Guess]:
    """Return the likeliest moments or, if nothing moved at all, the face's last second."""
    pressed_s = until_s - live.origin_s
    steps = live.steps(pressed_s - HELD_S)
    if found := list(islice(_choices(live, steps, pressed_s), _CHOICES)):
        return found
    end_s = max(step.time_s for step in steps if step.prediction)
    return [_guess(steps, max(0.0, end_s - _LEAST_SEEN_S), end_s, Finding.FAINT, end_s)]


def _guess(steps: list[Step], start_s: float, end_s: float, finding: Finding, at_s: float) -> Guess:
    def eyes(time_s: float) -> bytes:
        nearest = min(steps, key=lambda step: abs(step.time_s - time_s))
        assert nearest.tracked
        return evidence.jpeg(nearest.tracked.crop)

    return Guess(start_s, end_s, finding, eyes(start_s - _BEFORE_S), eyes(at_s))


def _choices(live: LiveRecording, steps: list[Step], pressed_s: float) -> Iterator[Guess]:
    """Yield detected episodes, the latest first, then what most departs from the usual look."""
    since_s = pressed_s - SEARCHED_S
    for each in reversed(live.episodes(since_s)):
        yield _guess(steps, *each.interval, Finding.DETECTED, sum(each.interval) / 2)
    times, measure = _departures(live, steps, since_s)
    # One that began just before the searched seconds is given whole.
    for peak in peaks.striking(times, measure):
        known = any(overlaps(each.interval, peak.interval) for each in live.episodes(0))
        if peak.end_s > since_s and not known:
            finding = Finding.STANDS_OUT if peak.strength >= _STANDS_OUT else Finding.FAINT
            end_s = min(peak.end_s, pressed_s)
            yield _guess(steps, peak.start_s, end_s, finding, times[peak.looks][-1])


def _departures(live: LiveRecording, steps: list[Step], since_s: float) -> tuple[Times, Floats]:
    if len(seen := Looks.of_steps(steps)):
        before = seen.between(0, since_s)
        ordinary = before if len(before) >= _CALM_LOOKS else seen
        return seen.times, peaks.departures(seen.looks, ordinary.looks, live.pipeline.layout)
    # The rule detector has no looks, only how shut the eyes are and its score.
    rows = np.array([(s.time_s, p.blink, p.score) for s in steps[::4] if (p := s.prediction)])
    times, blinks, scores = rows.reshape(-1, 3).T
    return times, np.asarray(2 * np.abs(blinks - np.median(blinks)) + scores, np.float32)
