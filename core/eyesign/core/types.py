"""What passes through the pipeline, from a frame to an event, and the models that it calls."""

import json
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field
from datetime import date
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import Any, Protocol, Self

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Height x width x 3, RGB, C-contiguous, upright, with square pixels."""
Grey = NDArray[np.uint8]
"""Height x width, upright, with square pixels. Its rows may be padded."""
Pixels = NDArray[np.uint8]
"""Height x width x 4, BGRA, as screens take them. Rows may be padded."""
Floats = NDArray[np.float32]
Trace = NDArray[np.void]
"""A row for each step, with the fields `time_s`, `face`, `gate`, `blink` and `score`."""

RATE_HZ = 15
"""Steps a second of the detectors that eyesign trains. A model's manifest may give another."""
SHUT_GATE_LOGIT = -10.0
"""Stands for the logit of a step that the detector did not judge."""


def greyed(image: Image) -> Grey:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)


class GapReason(StrEnum):
    """Why a stretch of time was not observed."""

    NO_FACE = "no face"
    EYES_COVERED = "eyes covered"
    HAIR = "hair in the way"
    GLASSES = "glasses in the way"
    MASK_OR_TUBE = "mask or tube in the way"
    BARS = "bars in the way"
    WHICH_FACE = "cannot tell who is who"
    EYES_STILL = "eyes never move"
    POOR_PICTURE = "picture too poor"
    BLACK = "black picture"
    FROZEN = "frozen picture"
    DAMAGED = "damaged video"
    FEW_FRAMES = "too few frames a second"
    LATE = "video arrives late"
    CAMERA_LOST = "camera lost"
    ASLEEP = "computer asleep"
    TOO_SLOW = "computer too slow"
    FAILED = "analysis failed"
    PAUSED = "paused"
    STARTING = "starting up"
    NOT_ANALYSED = "not analysed"
    NOT_RUNNING = "eyesign not running"
    LOG_DAMAGED = "log damaged"


QUESTIONS = (GapReason.WHICH_FACE, GapReason.EYES_STILL)
"""The reasons that the caregiver settles by choosing a face."""


class EventKind(StrEnum):
    """What the journal and the exports call an episode, a gap, and what a lesson held back."""

    CLOSURE = "closure"
    QUIETENED = "quietened"
    UNOBSERVED = "unobserved"


class SourceKind(Enum):
    """How frames reach the pipeline."""

    FILE = auto()
    """Nobody waits for each step, so steps may be held back until a freeze is sure."""
    PLAYED_FILE = auto()
    CAMERA = auto()


class Picture:
    """One picture, in each form that is read. None is made before it is first asked for."""

    levels = (0, 255)
    """Black and white in `grey`. Most video leaves a margin, which is not worth removing whole."""

    def __init__(self, draw: Callable[[], Image]) -> None:
        self._draw = draw

    @cached_property
    def image(self) -> Image:
        return self._draw()

    @cached_property
    def grey(self) -> Grey:
        """What finding, following and scoring read. Only the mesh and screens need colour."""
        return greyed(self.image)

    def reduced(self, width: int, height: int) -> Pixels:
        """Return it at a size at which a screen shows it."""
        small = cv2.resize(self.image, (width, height))
        return np.asarray(cv2.cvtColor(small, cv2.COLOR_RGB2BGRA), np.uint8)

    def stretched(self, part: Grey) -> Grey:
        """Return a part of `grey` with black at 0 and white at 255."""
        black, white = self.levels
        gain = 255 / (white - black)
        return np.asarray(cv2.addWeighted(part, gain, part, 0, -black * gain), np.uint8)


@dataclass(frozen=True)
class Frame:
    """A picture, its time, and what its source knows about it."""

    time_s: float
    picture: Picture
    fault: GapReason | None = None
    """Why the picture cannot be trusted, if its source knows."""
    key: bool = True
    """It was captured or encoded afresh, not predicted from other frames."""
    hole: GapReason = GapReason.DAMAGED
    """What to blame if time has jumped since the frame before."""
    source: SourceKind = SourceKind.FILE
    delay_s: float = 0.0
    """It was filmed at least this long before its time, as in HLS."""

    @classmethod
    def of(cls, image: Image, time_s: float = 0.0) -> Self:
        return cls(time_s, Picture(lambda: image))

    @property
    def image(self) -> Image:
        return self.picture.image

    @property
    def grey(self) -> Grey:
        return self.picture.grey


@dataclass(frozen=True)
class FacePose:
    """Where a face is, in pixels of the picture."""

    x: float
    """With `y`, the point midway between the outer eye corners."""
    y: float
    span: float
    """The distance between those corners, as it would be if the face looked at the camera."""
    angle: float
    """Radians from the x axis to the line from the right eye to the left; 0 is upright."""


@dataclass(frozen=True)
class Head:
    """What the finder sees at one place."""

    pose: FacePose
    confidence: float
    """Roughly the logit of a person's head being there."""
    seen: tuple[float, float]
    """The chances that the right eye and the left are in view."""


@dataclass(frozen=True)
class CropShape:
    """The part of a face that a detector reads, levelled. Lengths are in eye spans."""

    size: tuple[int, int]
    """Width and height in pixels."""
    spans: tuple[float, float] = (1.5, 0.75)
    rise: float = 0.04
    """How far its centre lies above the eye line."""


@dataclass(frozen=True)
class Area:
    """A rectangle, in fractions of the picture's width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0


@dataclass(frozen=True)
class Target:
    """Whom to watch: where the bed is, and the spot that was clicked, in the same fractions."""

    area: Area = Area()
    spot: tuple[float, float] | None = None
    remembered: bool = field(default=False, compare=False)
    """It is from another night, so whatever lies at the spot now need not be the child."""

    @property
    def stored(self) -> tuple[Any, Any]:
        return astuple(self.area), self.spot

    def at(self, x: float, y: float) -> "Target":
        """Return it after a click on this spot. One outside the bed shows that it has moved."""
        inside = self.area.left <= x <= self.area.right and self.area.top <= y <= self.area.bottom
        return Target(self.area if inside else Area(), (x, y))

    def to_json(self) -> str:
        return json.dumps(self.stored)

    @classmethod
    def from_stored(cls, stored: Any, remembered: bool = False) -> Self:
        """Read what `stored` gave, once it has been through JSON."""
        area, spot = stored[:2]
        clicked = (float(spot[0]), float(spot[1])) if spot else None
        return cls(Area(*map(float, area)), clicked, remembered)


@dataclass(frozen=True)
class Face:
    points: Floats
    """68 x 2 pixels, 0-based, in iBUG order: 36-41 are the person's right eye, 42-47 the left."""
    blendshapes: Floats | None = None
    """MediaPipe's 52 BlendShapes in the order of `blendshapes.NAMES`, if these eyes gave them."""


@dataclass(frozen=True)
class TaughtSign:
    """What the family calls a sign, and the day on which it was taught. Either may be unknown."""

    name: str = ""
    taught: date | None = None


@dataclass(frozen=True)
class Prediction:
    """What a detector makes of one step."""

    blink: float
    """How shut the eyes are, 0-1."""
    gate: bool
    score: float
    """0-1, and 0 while the gate is shut."""
    reason: GapReason | None = None
    """Why the step is unobserved: the eyes are hidden, or a squeeze could have been missed."""
    features: Floats | None = None
    """What teaching learns from. The network gives it on steps where the gate is open."""
    look: Floats | None = None
    """The face's signals and embedding, on every step that the network's encoder saw.

    It depends on that step's picture alone: not on a lesson, the gate or what came before.
    """
    sign: TaughtSign | None = None
    """The taught sign that gave the score, if the step would not alert as a squeeze."""
    untaught: float = 0.0
    """What the score would be with no lesson, where a lesson is in use."""


@dataclass(frozen=True)
class TrackedFace:
    """The followed face in one frame."""

    face: Face
    crop: Grey


@dataclass(frozen=True)
class FaceSample:
    """What was seen at one step of the detector's clock, or why nothing was."""

    time_s: float
    seen: TrackedFace | GapReason
    occupant: int = 0
    """Changes when the face is another person's than before."""


@dataclass(frozen=True)
class Step:
    """One tick of the detector's clock: its prediction, or why there is none."""

    time_s: float
    outcome: Prediction | GapReason
    tracked: TrackedFace | None = None

    @property
    def prediction(self) -> Prediction | None:
        return self.outcome if isinstance(self.outcome, Prediction) else None

    @property
    def reason(self) -> GapReason | None:
        return self.outcome if isinstance(self.outcome, GapReason) else None

    @property
    def value(self) -> float | GapReason:
        return self.outcome.score if isinstance(self.outcome, Prediction) else self.outcome


# Never changed, but not frozen: that would slow the reading of a year's half a million.
@dataclass(slots=True, unsafe_hash=True)
class Event:
    """An episode or a gap. While it goes on, `end_s` is the latest time seen."""

    start_s: float
    end_s: float
    peak_score: float | None = None
    reason: GapReason | None = None
    """Only a gap has one."""
    sign: TaughtSign | None = None
    """What fired, if that was not a squeeze."""
    quietened: bool = False
    """It would have been an episode but for a lesson. No count includes it."""

    @property
    def kind(self) -> EventKind:
        if self.quietened:
            return EventKind.QUIETENED
        return EventKind.UNOBSERVED if self.reason else EventKind.CLOSURE

    @property
    def interval(self) -> tuple[float, float]:
        return self.start_s, self.end_s


@dataclass(frozen=True)
class FeatureLayout:
    """What one detector's `Prediction.features` hold: its untaught logit, signals, an embedding."""

    signal_weights: tuple[float, ...] = ()
    """How much each signal counts in the distance between two steps."""
    embedding_weight: float = 0.0
    is_relaxed: Callable[[Floats], NDArray[np.bool_]] = lambda signals: np.zeros(len(signals), bool)
    """For steps x signals: whether the eyes are surely shut without effort."""
    variation: Floats | None = field(default=None, compare=False)
    """The covariance of looks over pose and light, while the expression stays the same."""

    def join(self, logit: float, signals: Floats, embedding: Floats) -> Floats:
        return np.concatenate([[logit], signals, embedding], dtype=np.float32)

    def logits(self, features: Floats) -> Floats:
        return features[:, 0].astype(np.float32)

    def looks(self, features: Floats) -> Floats:
        return features[:, 1:].astype(np.float32)

    def unjudged(self, looks: Floats) -> Floats:
        """Make features of looks that have no logit, as if the gate had been shut."""
        return np.insert(looks.astype(np.float32), 0, SHUT_GATE_LOGIT, axis=1)

    def distances(self, looks: Floats, others: Floats) -> Floats:
        """Measure how unlike each of `looks` (rows) is to each of `others` (columns)."""
        new, known = (self.weighted(self.unjudged(each)) for each in (looks, others))
        squares = (new**2).sum(1)[:, None] + (known**2).sum(1) - 2 * new @ known.T
        return np.asarray(np.sqrt(np.maximum(squares, 0)), np.float32)

    def relaxed(self, features: Floats) -> Floats:
        return features[self.is_relaxed(features[:, 1 : 1 + len(self.signal_weights)])]

    def weighted(self, features: Floats) -> NDArray[np.float64]:
        weights = np.full(features.shape[1], self.embedding_weight)
        weights[: 1 + len(self.signal_weights)] = (0, *self.signal_weights)
        return np.asarray(features * weights)


class Tracker(Protocol):
    """Finds heads, follows them, and fits landmarks to one. One thread owns it."""

    def search(
        self,
        grey: Grey,
        area: Area,
        turns: Sequence[int],
        smallest: float = 0,
        known: Sequence[FacePose] = (),
    ) -> list[Head]:
        """Return the heads near these quarter turns that are not `known`, the surest first."""

    def follow(self, grey: Grey, pose: FacePose) -> Head:
        """Return the head that was at `pose`. If it has gone, the confidence is low."""

    def shut(self, grey: Grey, pose: FacePose) -> float:
        """Return the chance that the eyes of the head at `pose` are in view and shut."""

    def track(self, image: Image, pose: FacePose) -> Face | None:
        """Fit landmarks to the face at `pose`, or return None if they do not fit."""

    def reset(self) -> None:
        """Forget the last face."""

    def close(self) -> None: ...


class Detector(Protocol):
    """Scores one face's eye crops, which arrive `rate_hz` times a second."""

    rate_hz: float
    threshold: float
    crop: CropShape
    identity: str
    """Names the model and its hash, for the journal."""
    layout: FeatureLayout
    needs_blendshapes: bool
    """It has nothing to stand in for them, so the mesh must run at every change of the eyes."""

    def step(self, crop: Grey, blendshapes: Floats | None) -> Prediction: ...

    def interrupt(self) -> None:
        """Steps were missed: forget the window, but not the face's neutral baseline."""

    def reset(self, threshold: float) -> None:
        """Forget the face. What alerts at `threshold` will be kept out of the next one's rest."""
