"""Learns one person's sign from a caregiver's verdicts, on features that were stored earlier.

A lesson is a Gaussian-process correction to the network's logit. It acts near the looks that it
was taught and fades elsewhere, so five false alerts do not dull the alerts on real squeezes.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from eyesign.core.detection.episodes import EventFinder
from eyesign.core.errors import EyesignError
from eyesign.core.types import Floats
from eyesign.models.detectors.signals import EYE_SIGNALS, SIGNALS, expit, plainly_relaxed

FEWEST_EXAMPLES = 5

_FORMAT = 1
_STEP_S = 1 / 15
# The correction's prior spread in logits, and the distance in features over which it fades.
_SPREAD, _REACH = 6.0, 1.0
_EMBEDDING_WEIGHT = 0.12
_STEPS_PER_EXAMPLE, _CALM_STEPS, _MOST_EXAMPLES, _FOLDS = 4, 12, 120, 10
# Sleep may touch the threshold on this share of its steps: an alert takes several in a row.
_SLEEP_TOLERANCE = 0.02


def features_of(logit: float, signals: Floats, embedding: Floats) -> Floats:
    """What `Reading.features` holds for one step. The logit is the network's own, untaught."""
    return np.concatenate([[logit], signals, embedding], dtype=np.float32)


@dataclass(frozen=True)
class Example:
    """One episode with a verdict."""

    features: Floats
    """Steps x features, for the steps that have any. Empty for the rule detector."""
    scores: Floats
    real: bool


@dataclass(frozen=True, eq=False)
class Lesson:
    model: str
    """The identity of the detector whose features it was learned from."""
    supports: Floats
    weights: Floats

    def scores(self, features: Floats) -> Floats:
        """The taught score of each step."""
        change = _kernel(features, self.supports) @ self.weights
        return expit(features[:, 0] + change)

    def to_json(self) -> str:
        supports = self.supports.astype(float).round(4).tolist()
        stored = {"model": self.model, "looks": supports, "weights": self.weights.tolist()}
        return json.dumps({"format": _FORMAT, **stored})

    @classmethod
    def from_json(cls, text: str) -> "Lesson":
        try:
            stored = json.loads(text)
            supports, weights = (np.array(stored[key], np.float32) for key in ("looks", "weights"))
            fits = supports.ndim == 2 and weights.shape == supports.shape[:1]
            if stored["format"] != _FORMAT or not fits or not np.isfinite(weights @ supports).all():
                raise ValueError("it is not in a format that this version knows")
            return cls(str(stored["model"]), supports, weights)
        except (ValueError, KeyError, TypeError) as error:
            raise EyesignError(f"What was taught cannot be read: {error}") from error


@dataclass(frozen=True)
class Effect:
    kept: int
    """How many of the `confirmed` episodes alert."""
    confirmed: int
    removed: int
    """How many of the `false` episodes do not."""
    false: int

    @property
    def errors(self) -> int:
        return self.confirmed - self.kept + self.false - self.removed


class Refusal(StrEnum):
    TOO_FEW = "too few examples"
    SLEEP = "would alert on relaxed sleep"
    WORSE = "worse"


@dataclass(frozen=True)
class Proposal:
    lesson: Lesson | None
    """None when there are too few examples to learn from."""
    effect: Effect
    """Each example as judged by a lesson that was not taught it."""
    before: Effect
    refusal: Refusal | None


def effect(examples: Sequence[Example], lesson: Lesson | None, threshold: float) -> Effect:
    """What a lesson and a threshold make of the examples."""
    return _tally(examples, [_alerts(example, lesson, threshold) for example in examples])


def alerts_in_sleep(calm: Floats, lesson: Lesson | None, threshold: float) -> bool:
    """Whether relaxed, shut eyes (`calm`: steps x features) would reach the threshold."""
    return len(calm) > 0 and (_scores(calm, lesson) >= threshold).mean() > _SLEEP_TOLERANCE


def teach(
    examples: Sequence[Example], calm: Floats, threshold: float, current: Lesson | None, model: str
) -> Proposal:
    """Propose a lesson for the detector `model`, from examples in order of age, newest last.

    `calm` holds the features of steps on which this person's eyes were shut and nothing alerted.
    """
    examples = [example for example in examples if example.features.size][-_MOST_EXAMPLES:]
    before = effect(examples, current, threshold)
    if len(examples) < FEWEST_EXAMPLES:
        return Proposal(None, before, before, Refusal.TOO_FEW)
    lesson = _learn(examples, calm, threshold, model)
    alerts = np.zeros(len(examples), bool)
    for fold in range(min(_FOLDS, len(examples))):
        others = [example for n, example in enumerate(examples) if n % _FOLDS != fold]
        blind = _learn(others, calm, threshold, model)
        alerts[fold::_FOLDS] = [_alerts(each, blind, threshold) for each in examples[fold::_FOLDS]]
    validated = _tally(examples, alerts.tolist())

    # Sleep that was confirmed by mistake may be all the sleep on record, so it is checked too.
    steps = np.concatenate([example.features for example in examples if example.real] or [calm])
    asleep = steps[plainly_relaxed(steps[:, 1:])] if len(steps) else steps
    refusal = None
    if any(alerts_in_sleep(sleep, lesson, threshold) for sleep in (calm, asleep)):
        refusal = Refusal.SLEEP
    # The current lesson may have been taught these examples, so only like is compared with like.
    elif (
        validated.errors > effect(examples, None, threshold).errors
        or effect(examples, lesson, threshold).errors > before.errors
    ):
        refusal = Refusal.WORSE
    return Proposal(lesson, validated, before, refusal)


def _kernel(features: Floats, supports: Floats) -> NDArray[np.float64]:
    scale = np.zeros(supports.shape[1])
    scale[1 : 1 + EYE_SIGNALS] = 1
    scale[1 + EYE_SIGNALS : 1 + SIGNALS] = 0.5
    scale[1 + SIGNALS :] = _EMBEDDING_WEIGHT
    new, known = features * scale, supports * scale
    distances = (new**2).sum(1)[:, None] + (known**2).sum(1) - 2 * new @ known.T
    return np.asarray(_SPREAD**2 * np.exp(-0.5 * distances / _REACH**2))


def _spaced(rows: Floats, count: int) -> Floats:
    return np.asarray(rows[np.linspace(0, len(rows) - 1, count).round().astype(int)], np.float32)


def _telling_steps(example: Example) -> Floats:
    """A few steps from the half that looks most like a squeeze: its edges may be anything."""
    features = example.features.astype(np.float32)
    order = np.argsort(-features[:, 0])[: max(_STEPS_PER_EXAMPLE, len(features) // 2)]
    return _spaced(features[order], _STEPS_PER_EXAMPLE)


def _learn(examples: Sequence[Example], calm: Floats, threshold: float, model: str) -> Lesson:
    supports = np.concatenate([_telling_steps(example) for example in examples])
    real = np.repeat([example.real for example in examples], _STEPS_PER_EXAMPLE)
    if len(calm):
        supports = np.concatenate([supports, _spaced(calm[np.argsort(calm[:, 0])], _CALM_STEPS)])
        real = np.concatenate([real, np.zeros(_CALM_STEPS, bool)])
    kernel, margins = (
        _kernel(supports, supports),
        supports[:, 0] - np.log(threshold / (1 - threshold)),
    )
    weights = np.zeros(len(supports))
    for _ in range(30):
        # Newton's method for the posterior's mode, damped, as it starts far out on the sigmoid.
        chances = expit(margins + kernel @ weights)
        curvature = np.eye(len(supports)) + (chances * (1 - chances) + 0.02)[:, None] * kernel
        weights += 0.5 * np.linalg.solve(curvature, real - chances - weights)
    return Lesson(model, supports, weights.astype(np.float32))


def _scores(features: Floats, lesson: Lesson | None) -> Floats:
    return lesson.scores(features) if lesson else expit(features[:, 0].astype(np.float32))


def _alerts(example: Example, lesson: Lesson | None, threshold: float) -> bool:
    scores = _scores(example.features, lesson) if example.features.size else example.scores
    finder = EventFinder(threshold, _STEP_S)
    for index, score in enumerate(scores):
        finder.step(index * _STEP_S, float(score))
        if finder.episode:
            return True
    return False


def _tally(examples: Sequence[Example], alerts: Sequence[bool]) -> Effect:
    real = [alert for example, alert in zip(examples, alerts, strict=True) if example.real]
    false = [alert for example, alert in zip(examples, alerts, strict=True) if not example.real]
    return Effect(sum(real), len(real), len(false) - sum(false), len(false))
