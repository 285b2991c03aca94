"""Learns one person's sign from a caregiver's verdicts, on features that were stored earlier.

A lesson is a Gaussian-process correction to the network's logit. It acts near the steps that it
was taught and fades elsewhere, so five false alerts do not dull the alerts on real squeezes.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import EyesignError
from eyesign.core.types import Example, FeatureLayout, Floats, Prediction, Step
from eyesign.models.detectors.signals import expit

FEWEST_EXAMPLES = 5
FEWEST_SIGNS = 2
"""So many examples of a sign that the detector misses are enough by themselves."""

_FORMAT = 1
# The correction's prior spread in logits, and the distance in features over which it fades.
_SPREAD, _REACH = 6.0, 1.0
_STEPS_PER_EXAMPLE, _CALM_STEPS, _MOST_EXAMPLES, _FOLDS = 4, 12, 120, 10
# Sleep may touch the threshold on this share of its steps: an alert takes several in a row.
_SLEEP_TOLERANCE = 0.02


@dataclass(frozen=True, eq=False)
class Lesson:
    model: str
    """The identity of the detector whose features it was learned from."""
    supports: Floats
    weights: Floats

    def scores(self, features: Floats, layout: FeatureLayout) -> Floats:
        """The taught score of each step."""
        change = _kernel(features, self.supports, layout) @ self.weights
        return expit(layout.logits(features) + change)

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
    BLINKS = "cannot be told from blinks"
    ORDINARY = "the eyes and brows look as they usually do"
    UNALIKE = "the examples are not like each other"


@dataclass(frozen=True)
class Proposal:
    lesson: Lesson | None
    """None when there are too few examples to learn from."""
    effect: Effect
    """Each example as judged by a lesson that was not taught it."""
    before: Effect
    refusal: Refusal | None
    odd: tuple[int, ...] = ()
    """Which of the given examples were left out, because the others contradict them."""


def effect(examples: Sequence[Example], lesson: Lesson | None, pipeline: Pipeline) -> Effect:
    """What the pipeline makes of the examples, with `lesson` in place of its own."""
    return _tally(examples, [_alerts(example, lesson, pipeline) for example in examples])


def alerts_in_sleep(calm: Floats, lesson: Lesson | None, pipeline: Pipeline) -> bool:
    """Whether relaxed, shut eyes (`calm`: steps x features) would reach the threshold."""
    alerting = len(calm) and (_scores(calm, lesson, pipeline.layout) >= pipeline.threshold).mean()
    return bool(alerting > _SLEEP_TOLERANCE)


def teach(
    examples: Sequence[Example],
    calm: Floats,
    current: Lesson | None,
    pipeline: Pipeline,
    unmarked: Floats | None = None,
) -> Proposal:
    """Propose a lesson for the pipeline's detector, from examples in order of age, newest last.

    `calm` holds the features of steps on which this person's eyes were shut and nothing alerted.
    `unmarked` holds their looks, evenly spread over time that has no episode and no verdict.
    """
    examples = [example for example in examples if example.features.size][-_MOST_EXAMPLES:]
    before = effect(examples, current, pipeline)
    if len(examples) < FEWEST_EXAMPLES:
        return Proposal(None, before, before, Refusal.TOO_FEW)
    lesson = _learn(examples, calm, pipeline)
    alerts = np.zeros(len(examples), bool)
    for fold in range(min(_FOLDS, len(examples))):
        others = [example for n, example in enumerate(examples) if n % _FOLDS != fold]
        blind = _learn(others, calm, pipeline)
        alerts[fold::_FOLDS] = [_alerts(each, blind, pipeline) for each in examples[fold::_FOLDS]]
    validated = _tally(examples, alerts.tolist())

    # Sleep that was confirmed by mistake may be all the sleep on record, so it is checked too.
    steps = np.concatenate([example.features for example in examples if example.real] or [calm])
    asleep = pipeline.layout.relaxed(steps) if len(steps) else steps
    refusal = None
    if any(alerts_in_sleep(sleep, lesson, pipeline) for sleep in (calm, asleep)):
        refusal = Refusal.SLEEP
    # The current lesson may have been taught these examples, so only like is compared with like.
    elif (
        validated.errors > effect(examples, None, pipeline).errors
        or effect(examples, lesson, pipeline).errors > before.errors
    ):
        refusal = Refusal.WORSE
    return Proposal(lesson, validated, before, refusal)


def _kernel(features: Floats, supports: Floats, layout: FeatureLayout) -> NDArray[np.float64]:
    new, known = layout.weighted(features), layout.weighted(supports)
    distances = (new**2).sum(1)[:, None] + (known**2).sum(1) - 2 * new @ known.T
    return np.asarray(_SPREAD**2 * np.exp(-0.5 * distances / _REACH**2))


def _spaced(rows: Floats, count: int) -> Floats:
    return np.asarray(rows[np.linspace(0, len(rows) - 1, count).round().astype(int)], np.float32)


def _telling_steps(features: Floats, layout: FeatureLayout) -> Floats:
    """A few steps from the half that looks most like a squeeze: its edges may be anything."""
    order = np.argsort(-layout.logits(features))[: max(_STEPS_PER_EXAMPLE, len(features) // 2)]
    return _spaced(features[order], _STEPS_PER_EXAMPLE)


def _learn(examples: Sequence[Example], calm: Floats, pipeline: Pipeline) -> Lesson:
    layout, threshold = pipeline.layout, pipeline.threshold
    supports = np.concatenate([_telling_steps(example.features, layout) for example in examples])
    real = np.repeat([example.real for example in examples], _STEPS_PER_EXAMPLE)
    if len(calm):
        calm = _spaced(calm[np.argsort(layout.logits(calm))], _CALM_STEPS)
        supports = np.concatenate([supports, calm])
        real = np.concatenate([real, np.zeros(_CALM_STEPS, bool)])
    kernel, weights = _kernel(supports, supports, layout), np.zeros(len(supports))
    margins = layout.logits(supports) - np.log(threshold / (1 - threshold))
    for _ in range(30):
        # Newton's method for the posterior's mode, damped, as it starts far out on the sigmoid.
        chances = expit(margins + kernel @ weights)
        curvature = np.eye(len(supports)) + (chances * (1 - chances) + 0.02)[:, None] * kernel
        weights += 0.5 * np.linalg.solve(curvature, real - chances - weights)
    return Lesson(pipeline.model, supports, weights.astype(np.float32))


def _scores(features: Floats, lesson: Lesson | None, layout: FeatureLayout) -> Floats:
    return lesson.scores(features, layout) if lesson else expit(layout.logits(features))


def _alerts(example: Example, lesson: Lesson | None, pipeline: Pipeline) -> bool:
    features = example.features
    scores = _scores(features, lesson, pipeline.layout) if features.size else example.scores
    predictions = (Prediction(1.0, True, score) for score in scores.tolist())
    return bool(pipeline.events(Step(n / pipeline.rate_hz, p) for n, p in enumerate(predictions)))


def _tally(examples: Sequence[Example], alerts: Sequence[bool]) -> Effect:
    real = [alert for example, alert in zip(examples, alerts, strict=True) if example.real]
    false = [alert for example, alert in zip(examples, alerts, strict=True) if not example.real]
    return Effect(sum(real), len(real), len(false) - sum(false), len(false))
