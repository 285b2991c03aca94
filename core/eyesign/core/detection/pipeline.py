"""The one synchronous path from frames to events. Threads and processes only feed it."""

import hashlib
import json
import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Self, cast

from eyesign.core.config import PipelineConfig
from eyesign.core.detection.episodes import EventFinder
from eyesign.core.errors import EyesignError, JournalError
from eyesign.core.face import quality
from eyesign.core.face.change import Calm
from eyesign.core.face.following import FaceFollower
from eyesign.core.face.geometry import eye_crop, pose_of
from eyesign.core.lessons import Stale
from eyesign.core.person import Person
from eyesign.core.types import (
    CropShape,
    Detector,
    Event,
    FaceSample,
    FeatureLayout,
    Frame,
    GapReason,
    SourceKind,
    Step,
    Target,
    TrackedFace,
    Tracker,
)
from eyesign.core.video.freeze import FreezeCheck

LONGEST_FRAME_S = 0.55
"""A frame stands for the time since the one before it, up to this. Longer is unobserved."""
# A frame that comes this share of a step early still serves it, so that jitter skips none.
_EARLY = 0.2
# The detector's window outlives a dropout this short.
_DROPOUT_S = 0.3
# A file's steps wait at most this long to learn whether the picture had frozen.
_HELD_S = 60.0
# Unchanged eyes are cut anew so soon that one noisy crop never makes an episode. While they score
# under this share of the threshold, the last crop serves, and the networks rest.
_CUT_S, _CALM = 0.19, 0.2
_ANYBODY = Target()


def step_due(time_s: float, rate_hz: float) -> int:
    """The number of the latest step that a frame at this time can serve."""
    return math.floor(time_s * rate_hz + _EARLY)


class FaceSampler:
    """Resamples frames to the detector's clock and finds the eyes in them."""

    def __init__(self, follower: FaceFollower, rate_hz: float, crop: CropShape) -> None:
        self._follower = follower
        self._rate_hz, self._crop = rate_hz, crop
        self._next: int | None = None
        self._last_s, self._jumped = 0.0, False
        self._freeze, self._key = FreezeCheck(), True
        self._last: TrackedFace | None = None
        self._cut_s = 0.0

    @property
    def still_since_s(self) -> float:
        """Since when the picture may have been frozen."""
        return self._freeze.still_since_s

    def sample(self, frame: Frame) -> list[FaceSample]:
        """One for each step that is due by this frame."""
        due, hole = step_due(frame.time_s, self._rate_hz), frame.hole
        first = due if self._next is None else self._next
        jumped, self._last_s = frame.time_s - self._last_s > LONGEST_FRAME_S, frame.time_s
        if self._jumped and hole is GapReason.DAMAGED and not frame.fault:
            hole = GapReason.FEW_FRAMES
        self._jumped = jumped and first < due
        # Among predicted frames, a keyframe is the evidence of a freeze, and must not be skipped.
        rare_key, self._key = frame.key and not self._key, frame.key
        if due < first:
            if rare_key and not frame.fault:
                self._freeze.is_frozen(frame)
            return []
        self._next = due + 1
        seen = frame.fault or self.find_eyes(frame)
        occupant = self._follower.occupant
        if jumped and first < due:
            edges = [FaceSample(step / self._rate_hz, hole) for step in sorted({first, due - 1})]
            return [*edges, FaceSample(due / self._rate_hz, seen, occupant)]
        return [FaceSample(n / self._rate_hz, seen, occupant) for n in range(first, due + 1)]

    def find_eyes(self, frame: Frame) -> TrackedFace | GapReason:
        """The slow part of `sample`, for a frame that serves a step."""
        face = self._follower.locate(frame)
        pose = None if isinstance(face, GapReason) else pose_of(face.points)
        # A frozen face is still there, and its eyes never move.
        if face is not GapReason.EYES_STILL:
            self._freeze.aim(pose)
        frozen = self._freeze.is_frozen(frame)
        if isinstance(face, GapReason):
            return quality.why_faceless(frame, GapReason.FROZEN if frozen else face)
        assert pose
        if frozen:
            return GapReason.FROZEN
        if not self._last or self._last.face is not face or frame.time_s - self._cut_s >= _CUT_S:
            crop = frame.picture.stretched(eye_crop(frame.grey, pose, self._crop))
            self._last, self._cut_s = TrackedFace(face, crop), frame.time_s
        return self._last


def _backdating_freezes(sampler: FaceSampler, frames: Iterable[Frame]) -> Iterator[FaceSample]:
    """A freeze is sure only once it has lasted. In a file, it then counts from its beginning."""
    held: deque[FaceSample] = deque()
    try:
        for frame in frames:
            samples = sampler.sample(frame)
            if samples and samples[-1].seen is GapReason.FROZEN:
                yield from (FaceSample(sample.time_s, GapReason.FROZEN) for sample in held)
                held.clear()
            held.extend(samples)
            sure_s = max(sampler.still_since_s, frame.time_s - _HELD_S)
            waits = frame.source is SourceKind.FILE and not frame.fault
            while held and not (
                waits and held[0].time_s > sure_s and isinstance(held[0].seen, TrackedFace)
            ):
                yield held.popleft()
    except EyesignError:
        # What was seen before a file broke off still counts.
        yield from held
        raise
    yield from held


@dataclass(frozen=True)
class Pipeline:
    """Frames go through `track`, `score` and `events`, for one person and one choice of models.

    It holds no state, so threads may share it. Each call of a stage starts afresh, and makes its
    tracker or detector on the thread that reads from it.
    """

    open_tracker: Callable[[], AbstractContextManager[Tracker]]
    make_detector: Callable[[], Detector]
    model: str
    rate_hz: float
    crop: CropShape
    usual_threshold: float
    layout: FeatureLayout
    needs_blendshapes: bool
    config: PipelineConfig = field(default_factory=PipelineConfig)
    person: Person = field(default_factory=Person)
    lesson: str | None = None
    stand_in: bool = False
    """The tracker in `config` stands in for the one that was asked for."""
    stale: Stale | None = None
    """Why the person's lesson must be learned again."""

    @classmethod
    def of(cls, detector: Detector, tracker: Tracker | None = None) -> Self:
        """Around open models, so for one thread only. Without a tracker it can only `score`."""
        described = (detector.identity, detector.rate_hz, detector.crop, detector.threshold)
        reads = (detector.layout, detector.needs_blendshapes)
        borrowed = nullcontext(cast(Tracker, tracker))
        return cls(lambda: borrowed, lambda: detector, *described, *reads)

    @property
    def threshold(self) -> float:
        # Steps are shares of the room that the model's own threshold leaves, so none reaches 1.
        usual = self.usual_threshold
        return usual - 0.2 * self.person.sensitivity * min(usual, 1 - usual)

    def track(
        self, frames: Iterable[Frame], target: Target = _ANYBODY
    ) -> Generator[FaceSample, None, None]:
        """The slow stage. Its samples can be kept, and scored by any detector of the same crop."""
        with self.open_tracker() as tracker:
            # It may be a lent one, which still holds the face of another video.
            tracker.reset()
            follower = FaceFollower(tracker, target, self.needs_blendshapes)
            yield from _backdating_freezes(FaceSampler(follower, self.rate_hz, self.crop), frames)

    def score(self, samples: Iterable[FaceSample]) -> Iterator[Step]:
        detector, seen_s, occupant = self.make_detector(), -math.inf, 0
        detector.reset(self.threshold)
        picture, calm = quality.PictureCheck(), None
        for sample in samples:
            time_s, seen = sample.time_s, sample.seen
            last, calm = calm, None
            if last and isinstance(seen, TrackedFace) and last.stands_for(seen):
                seen = last.tracked
            if isinstance(seen, TrackedFace) and picture.too_poor(seen):
                seen = GapReason.POOR_PICTURE
            if isinstance(seen, GapReason):
                yield Step(time_s, seen)
                continue
            if sample.occupant != occupant:
                occupant = sample.occupant
                detector.reset(self.threshold)
            elif time_s - seen_s > _DROPOUT_S:
                detector.interrupt()
            seen_s, prediction = time_s, detector.step(seen.crop, seen.face.blendshapes)
            if (
                not prediction.reason
                and max(prediction.score, prediction.untaught) < _CALM * self.threshold
            ):
                calm = last if last and last.tracked is seen else Calm(seen)
            yield Step(time_s, prediction.reason or prediction, seen)

    def event_finder(self) -> EventFinder:
        """The last stage, for callers that act on an episode before it ends."""
        return EventFinder(self.threshold, 1 / self.rate_hz)

    def events(self, steps: Iterable[Step]) -> list[Event]:
        finder = self.event_finder()
        ended = [event for step in steps for event in finder.step(step.time_s, step.value)]
        return sorted(ended + finder.finish(), key=lambda event: event.start_s)

    def run(self, frames: Iterable[Frame], target: Target = _ANYBODY) -> list[Event]:
        return self.events(self.score(self.track(frames, target)))

    def settings(self, target: Target, **of_the_file: float | None) -> str:
        """For the journal. Equal text means that analysis would give an equal result."""
        described = {
            "detector": self.config.detector,
            "gate": self.config.gate,
            "tracker": self.config.tracker,
            "threshold": round(self.threshold, 4),
            "eyes": self.person.eyes,
            "lesson": self.lesson and hashlib.sha256(self.lesson.encode()).hexdigest()[:12],
            "aim": target.stored,
        }
        if self.stand_in:
            described["notice"] = "Google's face model was missing, so the built-in tracker ran"
        return json.dumps(described | {key: value for key, value in of_the_file.items() if value})

    def made(self, model: str, settings: str) -> bool:
        """Whether a recording's result came from this model, with this profile and lesson."""
        had, own = json.loads(settings), json.loads(self.settings(_ANYBODY))
        personal = ("threshold", "eyes", "lesson")
        return model == self.model and all(had.get(key) == own[key] for key in personal)


PipelineLoader = Callable[[str | None], Pipeline]
"""Gives the pipeline for the person of this name."""


class ProfileError(JournalError):
    """A person's settings cannot be read. `stand_in` has the usual ones."""

    def __init__(self, cause: str, stand_in: Pipeline) -> None:
        super().__init__(f"The settings of {stand_in.person.name} cannot be read. {cause}")
        self.stand_in = stand_in


class LessonError(ProfileError):
    """What a person taught cannot be read. `stand_in` has the rest of their settings."""
