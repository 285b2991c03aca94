"""The one synchronous path from frames to events. Threads and processes only feed it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eyesign.core.detection.episodes import EventFinder
from eyesign.core.face import quality
from eyesign.core.face.following import FaceFollower
from eyesign.core.face.geometry import eye_crop, pose_of
from eyesign.core.types import (
    Detector,
    Event,
    FaceSample,
    Frame,
    GapReason,
    Step,
    TrackedFace,
    Tracker,
)

LONGEST_FRAME_S = 0.55
"""A frame stands for the time since the one before it, up to this. Longer is unobserved."""
# A frame that comes this share of a step early still serves it, so that jitter skips none.
_EARLY = 0.2
# The detector's window outlives a dropout this short.
_DROPOUT_S = 0.3


def step_due(time_s: float, rate_hz: float) -> int:
    """The number of the latest step that a frame at this time can serve."""
    return math.floor(time_s * rate_hz + _EARLY)


class FaceSampler:
    """The first half: resamples frames to the detector's clock and finds the eyes in them."""

    def __init__(self, follower: FaceFollower, rate_hz: float, crop_size: tuple[int, int]) -> None:
        self.follower = follower
        self._rate_hz, self._crop_size = rate_hz, crop_size
        self._next: int | None = None
        self._last_s, self._jumped = 0.0, False

    def sample(self, frame: Frame, hole: GapReason = GapReason.DAMAGED) -> list[FaceSample]:
        """The steps due by this frame. `hole` is the reason given for a jump in time before it."""
        due = step_due(frame.time_s, self._rate_hz)
        first = due if self._next is None else self._next
        jumped, self._last_s = frame.time_s - self._last_s > LONGEST_FRAME_S, frame.time_s
        if self._jumped and hole is GapReason.DAMAGED and not frame.fault:
            hole = GapReason.FEW_FRAMES
        self._jumped = jumped and first < due
        if due < first:
            return []
        self._next = due + 1
        seen = frame.fault or self._look(frame)
        if jumped and first < due:
            edges = [FaceSample(step / self._rate_hz, hole) for step in sorted({first, due - 1})]
            return [*edges, FaceSample(due / self._rate_hz, seen)]
        return [FaceSample(step / self._rate_hz, seen) for step in range(first, due + 1)]

    def _look(self, frame: Frame) -> TrackedFace | GapReason:
        face = self.follower.locate(frame.image, frame.time_s)
        if isinstance(face, GapReason):
            return quality.why_faceless(frame.image, face)
        tracked = TrackedFace(face, eye_crop(frame.image, pose_of(face.points), self._crop_size))
        return GapReason.POOR_PICTURE if quality.too_poor(tracked) else tracked


@dataclass(frozen=True)
class Result:
    step: Step
    ended: list[Event]


class Scorer:
    """The second half: scores observations and gathers them into events."""

    def __init__(self, detector: Detector, threshold: float | None = None) -> None:
        self.detector = detector
        self.events = EventFinder(threshold or detector.threshold, 1 / detector.rate_hz)
        self._seen_s = -math.inf

    def score(self, sample: FaceSample) -> Step:
        time_s, seen = sample.time_s, sample.seen
        if isinstance(seen, GapReason):
            return Step(time_s, None, None, seen)
        if time_s - self._seen_s > _DROPOUT_S:
            self.detector.interrupt()
        self._seen_s = time_s
        prediction = self.detector.step(seen.crop, seen.face.blendshapes)
        if prediction.covered:
            return Step(time_s, seen, None, GapReason.EYES_COVERED)
        return Step(time_s, seen, prediction, None)

    def judge(self, sample: FaceSample) -> Result:
        step = self.score(sample)
        return Result(step, self.events.step(step.time_s, step.value))


class Pipeline:
    """Both halves, for one feed."""

    def __init__(self, tracker: Tracker, detector: Detector) -> None:
        self.sampler = FaceSampler(FaceFollower(tracker), detector.rate_hz, detector.crop_size)
        self.judge = Scorer(detector)

    def process(self, frame: Frame, hole: GapReason = GapReason.DAMAGED) -> list[Result]:
        return [self.judge.judge(sample) for sample in self.sampler.sample(frame, hole)]

    def run(self, frames: Iterable[Frame]) -> tuple[list[Step], list[Event]]:
        """All steps and events of a short video. Long ones go frame by frame through `process`."""
        results = list(self._results(frames))
        events = [
            event for result in results for event in result.ended
        ] + self.judge.events.finish()
        return [result.step for result in results], sorted(events, key=lambda event: event.start_s)

    def _results(self, frames: Iterable[Frame]) -> Iterator[Result]:
        for frame in frames:
            yield from self.process(frame)
