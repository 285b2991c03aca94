"""Follows the face through excerpts of video once, and scores them with any number of pipelines.

The frames, their order and the stages are those of analysis, so the episodes are too.
"""

import os
import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from eyesign.core.analysis import reading
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import SourceError
from eyesign.core.face import geometry
from eyesign.core.journal import evidence, face_clips
from eyesign.core.journal.database import Journal
from eyesign.core.journal.face_clips import FaceClip
from eyesign.core.journal.looks import CORNERS
from eyesign.core.system import paths
from eyesign.core.system.intervals import Interval
from eyesign.core.teaching.excerpts import WHOLE_S, Excerpt, Extent
from eyesign.core.types import (
    CropShape,
    Face,
    FacePose,
    FaceSample,
    Floats,
    Frame,
    GapReason,
    Image,
    Step,
    Target,
    TrackedFace,
)
from eyesign.core.video.reader import VideoReader

Tick = Callable[[float], None]
"""Is told of work done, in seconds of video scored. It may wait, or raise to stop the work."""
Timed = TypeVar("Timed", FaceSample, Step)
_ANYBODY = Target()


@dataclass
class Replayed:
    """What one pipeline made of one excerpt, in the recording's seconds."""

    step_s: float
    episodes: list[Interval] = field(default_factory=list)
    """One that goes on in the recorder's next file is given whole, by the file where it starts."""
    observed: list[float] = field(default_factory=list)
    """The times of the steps on which the eyes were judged."""
    reached: Interval | None = None
    """From its first step to the end of its last, or None if there was no video to read."""
    eyes: dict[float, bytes] = field(default_factory=dict)
    """A JPEG of each episode, by the time at which it rang."""


Runs = dict[Excerpt, Replayed]


class Replay:
    """Tracks excerpts once for all pipelines that share a tracker, a rate and a crop.

    `each` maps work over the excerpts, in order: a pool's `map` uses several cores. The eye crops
    wait in a file that has no name, and that goes when this object does.
    """

    def __init__(self, each: Callable[..., Iterator[list[Step]]] = map) -> None:
        self._file = tempfile.TemporaryFile(dir=paths.home())  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets: dict[object, int] = {}
        self._each, self._room_s, self._lock = each, WHOLE_S, threading.Lock()
        self.known: dict[int, Any] = {}
        """The networks' results, for its detectors to share: a lesson seldom changes any."""

    def has_room_for(self, video: Path) -> bool:
        """Say whether a preview could still run all of this file, and count it if so."""
        with VideoReader(video) as reader, self._lock:
            self._room_s -= reader.duration_s or WHOLE_S
            return self._room_s > 0

    def overhearing(self, video: Path, pipeline: Pipeline) -> Pipeline:
        """Return a pipeline for analysing a file, whose samples and steps are kept for previews."""
        keeping, key = self._keeping, object()

        class Overheard(Pipeline):
            def track(
                self, frames: Iterable[Frame], target: Target = _ANYBODY
            ) -> Generator[FaceSample, None, None]:
                nonlocal key
                key = (str(video.absolute()), target), self.needs_blendshapes
                return keeping(key, super().track(frames, target), from_start=True)

            def score(self, samples: Iterable[FaceSample]) -> Iterator[Step]:
                scored = (key, self.threshold, self.lesson)
                return keeping(scored, super().score(samples), from_start=True)

        return Overheard(**vars(pipeline))

    def run(
        self,
        excerpts: Iterable[Excerpt],
        pipeline: Pipeline,
        tick: Tick,
        look: Callable[[Excerpt, list[Step]], None] = lambda *_: None,
    ) -> Runs:
        """Score the excerpts, and show `look` the steps of each."""
        runs, chains = dict[Excerpt, Replayed](), _chains(excerpts)
        scored = self._each(partial(self._steps, pipeline, tick), [e for c in chains for e in c])
        for chain in chains:
            finder, starts, found, offset_s = pipeline.event_finder(), [], [], 0.0
            for excerpt, steps in zip(chain, scored, strict=False):
                look(excerpt, steps)
                run = runs[excerpt] = Replayed(finder.step_s)
                run.observed = [step.time_s for step in steps if step.prediction]
                run.reached = (steps[0].time_s, steps[-1].time_s + finder.step_s) if steps else None
                starts.append((offset_s, run))
                for step in steps:
                    ringing = finder.episode
                    found += finder.step(offset_s + step.time_s, step.value)
                    if finder.episode and not ringing and step.tracked:
                        run.eyes[step.time_s] = evidence.jpeg(step.tracked.crop)
                offset_s += excerpt.recording.covered_s
            for event in (*found, *finder.finish()):
                if not event.reason:
                    begun = [each for each in starts if each[0] <= event.start_s]
                    offset_s, run = (begun or starts)[-1]
                    run.episodes.append((event.start_s - offset_s, event.end_s - offset_s))
        return runs

    def _steps(self, pipeline: Pipeline, tick: Tick, excerpt: Excerpt) -> list[Step]:
        """Return an excerpt's steps, tracking and scoring only what has not been already."""

        def scored(lead_s: float) -> Generator[Step, None, None]:
            key = _key(excerpt, lead_s), pipeline.needs_blendshapes
            steps = self._kept((key, pipeline.threshold, pipeline.lesson))
            with closing(tracked(excerpt, pipeline, lead_s, tick)) as anew:
                for step in steps or pipeline.score(self._kept(key) or self._keeping(key, anew)):
                    tick(1 / pipeline.rate_hz)
                    yield step

        if excerpt.before:
            return list(reading.warmed_up(scored, excerpt.before, pipeline))
        first_s = excerpt.start_s - 0.5 / pipeline.rate_hz
        return [step for step in scored(0) if step.time_s > first_s]

    def _keeping(
        self, key: object, items: Iterator[Timed], from_start: bool = False
    ) -> Generator[Timed, None, None]:
        """Pass items on, and keep them after the last. With `from_start`, they must begin at 0."""
        passed = []
        for item in items:
            passed.append(item)
            yield item
        if passed and not (from_start and passed[0].time_s):
            with self._lock:
                offset = self._file.seek(0, os.SEEK_END)
                pickle.dump(passed, self._file)
                self._offsets[key] = offset

    def _kept(self, key: object) -> Any:
        if key not in self._offsets:
            return None
        with self._lock:
            self._file.seek(self._offsets[key])
            return pickle.load(self._file)


def _key(excerpt: Excerpt, lead_s: float) -> object:
    """Name an excerpt's samples. A whole file's have the name that `overhearing` gives them."""
    alone = excerpt.extent is Extent.WHOLE and not (excerpt.before or excerpt.recording.live)
    return (excerpt.source, excerpt.target) if alone else (excerpt, lead_s)


def _chains(excerpts: Iterable[Excerpt]) -> list[list[Excerpt]]:
    """Group whole files that go on from one another, so that a squeeze in two counts once."""
    chains: list[list[Excerpt]] = []
    ends: dict[str | None, list[Excerpt]] = {}
    for excerpt in excerpts:
        whole = excerpt.extent is Extent.WHOLE
        if not (chain := ends.pop(excerpt.recording.follows, []) if whole else []):
            chains.append(chain)
        chain.append(excerpt)
        if whole:
            ends[excerpt.recording.id] = chain
    return chains


def tracked(
    excerpt: Excerpt, pipeline: Pipeline, lead_s: float = 0, tick: Tick = lambda _: None
) -> Generator[FaceSample, None, None]:
    """Track as far as the video can be read, on this thread. `lead_s` is of the files before it."""
    rate_hz, offset_s = pipeline.rate_hz, excerpt.offset_s

    def paced(frames: Iterable[Frame]) -> Iterator[Frame]:
        # A still picture's samples come in bursts, between which the work must rest or stop too.
        for frame in frames:
            tick(0)
            yield frame

    if excerpt.extent is Extent.FACE_CLIP:
        with Journal() as journal:
            clip = face_clips.get(journal, excerpt.source)
        yield from samples_of(clip, pipeline) if clip else ()
        return
    of = excerpt.recording
    with suppress(SourceError), VideoReader(Path(excerpt.source), of.fps, of.retimed) as reader:
        if excerpt.before:
            frames = reading.frames_after(list(excerpt.before), lead_s, reader, rate_hz)
        else:
            frames = reading.frames_from(reader, excerpt.read_from_s - offset_s, rate_hz)
        if excerpt.extent is not Extent.WHOLE or excerpt.recording.live:
            frames = takewhile(lambda frame: frame.time_s + offset_s <= excerpt.end_s, frames)
        with closing(pipeline.track(paced(frames), excerpt.target)) as samples:
            yield from (replace(each, time_s=each.time_s + offset_s) for each in samples)


def samples_of(clip: FaceClip, pipeline: Pipeline) -> list[FaceSample]:
    """Resample a face clip to the pipeline's rate. Each step takes the nearest."""
    first_s, last_s, samples = clip.times[0], clip.times[-1], []
    for step in range(round((last_s - first_s) * pipeline.rate_hz) + 1):
        time_s = float(first_s + step / pipeline.rate_hz)
        index = int(np.abs(clip.times - time_s).argmin())
        if abs(clip.times[index] - time_s) > 0.6 / clip.rate_hz:
            samples.append(FaceSample(time_s, GapReason.NO_FACE))
            continue
        shapes = clip.blendshapes[index]
        face = Face(points_of(clip.corners[index]), None if np.isnan(shapes[0]) else shapes)
        crop = _recropped(clip.greys[index], clip.shape, pipeline.crop)
        samples.append(FaceSample(time_s, TrackedFace(face, crop)))
    return samples


def points_of(corners: Floats) -> Floats:
    """Make landmarks that are enough for `geometry.pose_of`, and for nothing else."""
    points = np.zeros((68, 2), np.float32)
    points[CORNERS] = corners
    return points


def _recropped(crop: Image, kept: CropShape, wanted: CropShape) -> Image:
    """Cut the wanted crop from the kept one, repeating its edge where that is too small."""
    if kept == wanted:
        return crop
    face = FacePose(0, 0, 1, 0)
    old, new = (
        np.vstack([geometry.view_matrix(face, each.size, each.spans, -each.rise), (0, 0, 1)])
        for each in (kept, wanted)
    )
    return geometry.cut(crop, np.linalg.solve(old, new)[:2].astype(np.float32), wanted.size)
