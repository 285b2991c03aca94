"""The one synchronous path from frames to events. Threads and processes only feed it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eyesign.core.detection.episodes import EventFinder
from eyesign.core.face import quality
from eyesign.core.face.following import Follower
from eyesign.core.face.geometry import eye_crop, place_of
from eyesign.core.types import Detector, Event, Frame, Observation, Reason, Sight, Step, Tracker

LONGEST_FRAME_S = 0.55
"""A frame stands for the time since the one before it, up to this. Longer is unobserved."""
# A frame that comes this share of a step early still serves it, so that jitter skips none.
_EARLY = 0.2
# The detector's window outlives a dropout this short.
_DROPOUT_S = 0.3


def step_due(time_s: float, rate_hz: float) -> int:
    """The number of the latest step that a frame at this time can serve."""
    return math.floor(time_s * rate_hz + _EARLY)


class Observer:
    """The first half: resamples frames to the detector's clock and finds the eyes in them."""

    def __init__(self, follower: Follower, rate_hz: float, crop_size: tuple[int, int]) -> None:
        self.follower = follower
        self._rate_hz, self._crop_size = rate_hz, crop_size
        self._next: int | None = None
        self._last_s, self._jumped = 0.0, False

    def observe(self, frame: Frame, hole: Reason = Reason.DAMAGED) -> list[Observation]:
        """The steps due by this frame. `hole` is the reason given for a jump in time before it."""
        due = step_due(frame.time_s, self._rate_hz)
        first = due if self._next is None else self._next
        jumped, self._last_s = frame.time_s - self._last_s > LONGEST_FRAME_S, frame.time_s
        if self._jumped and hole is Reason.DAMAGED and not frame.fault:
            hole = Reason.FEW_FRAMES
        self._jumped = jumped and first < due
        if due < first:
            return []
        self._next = due + 1
        seen = frame.fault or self._look(frame)
        if jumped and first < due:
            edges = [Observation(step / self._rate_hz, hole) for step in sorted({first, due - 1})]
            return [*edges, Observation(due / self._rate_hz, seen)]
        return [Observation(step / self._rate_hz, seen) for step in range(first, due + 1)]

    def _look(self, frame: Frame) -> Sight | Reason:
        face = self.follower.locate(frame.image, frame.time_s)
        if isinstance(face, Reason):
            return quality.why_faceless(frame.image, face)
        sight = Sight(face, eye_crop(frame.image, place_of(face.points), self._crop_size))
        return Reason.POOR_PICTURE if quality.too_poor(sight) else sight


@dataclass(frozen=True)
class Result:
    step: Step
    ended: list[Event]


class Judge:
    """The second half: scores observations and gathers them into events."""

    def __init__(self, detector: Detector, threshold: float | None = None) -> None:
        self.detector = detector
        self.events = EventFinder(threshold or detector.threshold, 1 / detector.rate_hz)
        self._seen_s = -math.inf

    def score(self, observation: Observation) -> Step:
        time_s, seen = observation.time_s, observation.seen
        if isinstance(seen, Reason):
            return Step(time_s, None, None, seen)
        if time_s - self._seen_s > _DROPOUT_S:
            self.detector.interrupt()
        self._seen_s = time_s
        reading = self.detector.step(seen.crop, seen.face.shapes)
        if reading.covered:
            return Step(time_s, seen, None, Reason.EYES_COVERED)
        return Step(time_s, seen, reading, None)

    def judge(self, observation: Observation) -> Result:
        step = self.score(observation)
        return Result(step, self.events.step(step.time_s, step.value))


class Pipeline:
    """Both halves, for one feed."""

    def __init__(self, tracker: Tracker, detector: Detector) -> None:
        self.observer = Observer(Follower(tracker), detector.rate_hz, detector.crop_size)
        self.judge = Judge(detector)

    def process(self, frame: Frame, hole: Reason = Reason.DAMAGED) -> list[Result]:
        return [self.judge.judge(observation) for observation in self.observer.observe(frame, hole)]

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
