"""Gathers what teaching learns from: one person's verdicts, calm eyes and unmarked time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.journal import events, evidence, face_clips, looks
from eyesign.core.journal.database import Journal
from eyesign.core.journal.looks import Looks
from eyesign.core.lessons import Example
from eyesign.core.records import Recording, ReviewedEvent, Verdict
from eyesign.core.system.intervals import Interval, overlaps, within
from eyesign.core.teaching import excerpts
from eyesign.core.teaching.excerpts import Excerpt, Extent, Reviews
from eyesign.core.teaching.replay import Replay, Runs, Tick
from eyesign.core.types import FaceSample, Floats, Prediction, Step

_CALM_RECORDINGS, _CALM_READ = 10, 600
# Enough of a long episode to learn from.
_LONGEST_S = 6.0
_CLEAR_S = 0.5
# Of each of so many long videos, this many of the indexed looks are taken as well.
_INDEXED, _INDEXED_LOOKS = 7, 1000
# Beyond what the preview is run on, this many verdicts are read from video only to be learned.
_MOST_READ = 30


@dataclass(frozen=True)
class Case:
    """A real or false episode, and what a preview found of it."""

    recording: Recording
    event: ReviewedEvent
    example: Example | None
    """None if the model has nothing of it: its video is gone, or the eyes were not seen."""
    eyes: bytes | None
    """A JPEG."""
    before: bool | None = None
    """Whether it rings now, or None if it could not be tried."""
    after: bool | None = None
    """Whether it rings with the change."""
    was_run: bool = False
    """Otherwise it is judged by what the network saw of it at the time."""
    odd: bool = False
    """The other verdicts contradict it."""

    @property
    def real(self) -> bool:
        return self.event.verdict is Verdict.REAL


@dataclass
class TeachingSet:
    """What teaching learns from, as one model sees it untaught."""

    runs: Runs
    cases: list[Case]
    """Oldest first."""
    calm: Floats
    """Features of shut eyes far from any episode."""
    unmarked: Floats
    """Looks, evenly spread over time that has no episode."""


def to_read(
    journal: Journal, reviews: Reviews, planned: list[Excerpt], pipeline: Pipeline
) -> list[Excerpt]:
    """Choose excerpts for the latest verdicts that have neither one nor a stored example."""
    found: list[Excerpt] = []
    for recording, event in reversed(list(_decided(reviews))):
        near = [each for each in (*planned, *found) if each.recording == recording]
        if len(found) >= _MOST_READ or any(s.start_s <= event.start_s < s.end_s for s in near):
            continue
        if not _stored(journal, recording, event, pipeline, exact=True):
            found += filter(None, [excerpts.around(journal, recording, event)])
    return found


def gather(
    journal: Journal,
    reviews: Reviews,
    replay: Replay,
    planned: list[Excerpt],
    pipelines: tuple[Pipeline, Pipeline],
    tick: Tick,
    keep: bool,
) -> TeachingSet:
    """Run the excerpts untaught, and collect the examples, calm eyes and unmarked time.

    `pipelines` are the person's untaught one, and the same with its gate off. With `keep`, each
    example is stored with its annotation, in place of any other model's, since its video may go.
    """
    untaught, ungated = pipelines
    read: dict[ReviewedEvent, tuple[bytes | None, bytes | None]] = {}
    seen: dict[Excerpt, Looks] = {}
    calm: list[Floats] = []

    def look(excerpt: Excerpt, steps: list[Step]) -> None:
        recording, episodes = excerpt.recording, reviews[excerpt.recording]
        seen[excerpt] = Looks.of_steps(steps)
        for event in filter(excerpts.is_decided, episodes):
            end_s = min(event.end_s, event.start_s + _LONGEST_S)
            during = [s for s in steps if s.prediction and event.start_s - 1e-3 <= s.time_s < end_s]
            if during and event not in read:
                middle = during[len(during) // 2].tracked
                eyes = evidence.jpeg(middle.crop) if middle else None
                read[event] = evidence.pack(_with_looks(during, ungated)), eyes
        # A model that has not seen this recording reads the times that another found calm.
        if not comparable(recording, untaught):
            times = [(time_s, time_s) for time_s, _ in _calm_of(journal, recording, episodes)]
            near = compress(steps, within(np.array([s.time_s for s in steps]), times, _CLEAR_S))
            judged = (step.prediction.features for step in near if step.prediction)
            calm.extend(each for each in judged if each is not None and len(calm) < _CALM_READ)

    runs = replay.run(planned, untaught, tick, look)
    cases = []
    for recording, event in _decided(reviews):
        packed, eyes = read.get(event, (None, None))
        stored = _stored(journal, recording, event, untaught, exact=True)
        # A clip is a poorer picture than the camera gave. A file may hold only the first instant
        # of a squeeze that goes on in the next.
        if (recording.live and not recording.path) or event.end_s > recording.duration_s:
            packed = stored or packed
        packed = packed or stored or _stored(journal, recording, event, untaught, exact=False)
        if packed and keep and packed != _kept(journal, event, untaught):
            events.keep_example(journal, event.as_annotation(), _key(event, untaught), packed)
        real = event.verdict is Verdict.REAL
        eyes = eyes or face_clips.eyes_of(journal, event)[1]
        example = Example(*evidence.unpack(packed), real) if packed else None
        cases.append(Case(recording, event, example, eyes))
    unmarked = list(_unmarked(journal, reviews, runs, seen, untaught))
    latest = [r for r in reviews if comparable(r, untaught)][-_CALM_RECORDINGS:]
    calm[:0] = [row for r in latest for _, row in _calm_of(journal, r, reviews[r])]
    return TeachingSet(runs, cases, np.array(calm, np.float32), np.array(unmarked, np.float32))


def comparable(recording: Recording, pipeline: Pipeline) -> bool:
    """Return whether the features that were stored with it mean anything to this pipeline."""
    return (recording.model, recording.eyes) == (pipeline.model, pipeline.person.eyes)


def spans(episodes: Iterable[ReviewedEvent]) -> list[Interval]:
    """Return each episode's time, widened to take in the edges that the detector found."""
    said = [(each, each.as_annotation()) for each in episodes]
    return [(min(e.start_s, a.anchor_start_s), max(e.end_s, a.anchor_end_s)) for e, a in said]


def _with_looks(steps: list[Step], ungated: Pipeline) -> Iterator[Prediction]:
    """Yield each step's prediction, with a look also where the encoder rested."""
    rested = [s for s in steps if s.prediction and s.prediction.look is None]
    samples = [FaceSample(step.time_s, step.tracked) for step in rested if step.tracked]
    again = {s.time_s: s.prediction for s in ungated.score(samples)} if samples else {}
    for step in steps:
        seen = again.get(step.time_s, step.prediction)
        if step.prediction and seen and seen.look is not None:
            yield replace(step.prediction, look=seen.look)


def _unmarked(
    journal: Journal, reviews: Reviews, runs: Runs, seen: dict[Excerpt, Looks], pipeline: Pipeline
) -> Iterator[Floats]:
    """Yield the looks of the usual face. Saying no to a moment that never rang leaves it one."""

    def marks(of: Recording) -> list[ReviewedEvent]:
        return [
            e for e in reviews[of] if e.detected_s is not None or e.verdict is not Verdict.FALSE
        ]

    def clear(recording: Recording, index: Looks, *more: Interval) -> Floats:
        return index.looks[~within(index.times, [*spans(marks(recording)), *more], _CLEAR_S)]

    for excerpt, index in seen.items():
        said = (e for e in marks(excerpt.recording) if e.verdict)
        marked = any(overlaps((excerpt.start_s, excerpt.end_s), e.interval) for e in said)
        # A moment that was kept for being unusual may well be the sign.
        if excerpt.extent is not Extent.FACE_CLIP or marked:
            yield from clear(excerpt.recording, index, *runs[excerpt].episodes)
    long = dict.fromkeys(s.recording for s in runs if s.extent is Extent.PART)
    for recording in [each for each in long if comparable(each, pipeline)][-_INDEXED:]:
        free = clear(recording, looks.of(journal, recording.id))
        yield from free[:: 1 + len(free) // _INDEXED_LOOKS]


def _decided(reviews: Reviews) -> Iterator[tuple[Recording, ReviewedEvent]]:
    return ((r, e) for r in reviews for e in reviews[r] if excerpts.is_decided(e))


def _calm_of(
    journal: Journal, recording: Recording, episodes: list[ReviewedEvent]
) -> Iterator[tuple[float, Floats]]:
    # A sign that the detector missed looked calm to it, until somebody added the episode.
    signs = [e for e in episodes if e.annotation and e.verdict is not Verdict.FALSE]
    for time_s, features in evidence.calm_of(journal, recording.id):
        if not any(event.start_s - 1 < time_s < event.end_s + 1 for event in signs):
            yield time_s, features


def _key(event: ReviewedEvent, pipeline: Pipeline) -> str:
    return f"{pipeline.model} {pipeline.person.eyes} {event.start_s:.2f} {event.end_s:.2f}"


def _kept(journal: Journal, event: ReviewedEvent, pipeline: Pipeline) -> bytes | None:
    return events.kept_example(journal, event.as_annotation(), _key(event, pipeline))


def _stored(
    journal: Journal, recording: Recording, event: ReviewedEvent, pipeline: Pipeline, exact: bool
) -> bytes | None:
    """Return an episode's stored example. Unless `exact`, its edges may have moved since."""
    moved = event.interval != event.as_annotation().anchor
    if (kept := _kept(journal, event, pipeline)) or (exact and moved):
        return kept
    if comparable(recording, pipeline):
        return evidence.of_episode(journal, recording.id, event.detected_s)[2]
    return None
