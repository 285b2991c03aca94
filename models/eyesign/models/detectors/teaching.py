"""Learns a lesson from a caregiver's verdicts, on features that were stored earlier, or refuses."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.lessons import Example, Refusal
from eyesign.core.types import SHUT_GATE_LOGIT, FeatureLayout, Floats, Prediction, Step
from eyesign.models.detectors.guard import STEPS_PER_EXAMPLE
from eyesign.models.detectors.lesson import Lesson, covariance
from eyesign.models.detectors.process import fitted_weights, spaced
from eyesign.models.detectors.sign import UsualFace, gentle_closure, middle
from eyesign.models.detectors.signals import both_shut, expit

# Fewer would remove false alerts too, but then one wrong verdict could silence real squeezes.
FEWEST_EXAMPLES = 5
FEWEST_SIGNS = 2
"""So many examples of a sign that the detector misses are enough by themselves."""

_CALM_STEPS, _MOST_OF_A_KIND, _FOLDS = 12, 60, 10
# Sleep may touch the threshold on this share of its steps and a few more: an alert takes several in
# a row.
_SLEEP_TOLERANCE, _SLEEP_SLIPS = 0.02, 3
# A squeeze with this logit is never silenced, so long as it is this much stronger than what any
# false alert held. The confirmed ones may all be milder, and unlike it.
_UNMISTAKABLE, _STRONGER = 5.0, 0.5
# Nor is a milder one, if it is this much stronger.
_FAR_STRONGER = 1.0
# Up to this share of the examples may be mistakes. More, and it is the sign that cannot be learned.
_MOST_ODD = 1 / 3
# A verdict is outvoted by this many times as many opposite ones within this distance.
_OUTVOTED, _SAME = 3, 0.8


@dataclass(frozen=True)
class Effect:
    kept: int
    """How many of the `confirmed` episodes alert."""
    confirmed: int
    removed: int
    """How many of the `false` episodes do not."""
    false: int

    @classmethod
    def of(cls, outcomes: Collection[tuple[bool, bool]]) -> "Effect":
        """Count episodes by whether each is real, and whether it alerts."""
        real, false = (
            [alerts for each, alerts in outcomes if each is kind] for kind in (True, False)
        )
        return cls(sum(real), len(real), len(false) - sum(false), len(false))

    @property
    def errors(self) -> int:
        return self.confirmed - self.kept + self.false - self.removed


@dataclass(frozen=True)
class Proposal:
    lesson: Lesson | None
    """None when nothing could be learned."""
    effect: Effect | None
    """Each example as judged by a lesson that was not taught it."""
    refusal: Refusal | None
    odd: tuple[int, ...] = ()
    """Which of the given examples look like mistakes, because the others contradict them."""


def effect(examples: Sequence[Example], lesson: Lesson | None, pipeline: Pipeline) -> Effect:
    """Count the examples that alert, with `lesson` in place of the pipeline's own."""
    return Effect.of([(each.real, alerts(each, lesson, pipeline)) for each in examples])


def alerts_in_sleep(calm: Floats, lesson: Lesson | None, pipeline: Pipeline) -> bool:
    """Whether relaxed, shut eyes (`calm`: steps x features) would reach the threshold."""
    if not len(calm):
        return False
    layout, scores = pipeline.layout, _scores(calm, lesson, pipeline.layout)
    if lesson and lesson.sign:
        # Narrowed eyes were quiet too, and among them are instances of the sign that nobody marked.
        scores = np.where(both_shut(layout.looks(calm)), scores, lesson.corrected(calm, layout))
    return bool((scores >= pipeline.threshold).sum() > _SLEEP_SLIPS + _SLEEP_TOLERANCE * len(calm))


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
    # Each kind has its own room, so that no number of false alerts pushes the real ones out.
    kinds = [[n for n, e in enumerate(examples) if e.features.size and e.real == r] for r in (0, 1)]
    usable = {n: examples[n] for n in sorted(n for kind in kinds for n in kind[-_MOST_OF_A_KIND:])}
    missed = {n for n, each in usable.items() if each.real and _is_missed(each, pipeline)}
    if len(usable) < FEWEST_EXAMPLES and len(missed) < FEWEST_SIGNS:
        return Proposal(None, None, Refusal.TOO_FEW)
    teacher = _Teacher(usable, missed, calm, calm[:0] if unmarked is None else unmarked, pipeline)
    if flaw := teacher.common_flaw:
        return Proposal(None, None, flaw)
    lesson, numbers = teacher.learn(usable), list(usable)
    blindly: dict[int, bool] = {}
    for fold in range(min(_FOLDS, len(numbers))):
        blind = teacher.learn(set(numbers) - set(numbers[fold::_FOLDS]))
        blindly |= {n: alerts(usable[n], blind, pipeline) for n in numbers[fold::_FOLDS]}

    trusted = {n: each for n, each in usable.items() if n not in teacher.odd}
    kept, refusal = list(trusted.values()), teacher.refusal(lesson)
    # The current lesson may have been taught these examples, so the blind ones are compared with
    # no lesson. But a false alert that it raises already is not the new lesson's mistake.
    without = [
        (e.real, alerts(e, None, pipeline) or (not e.real and alerts(e, current, pipeline)))
        for e in kept
    ]
    if not refusal and (
        Effect.of([(e.real, blindly[n]) for n, e in trusted.items()]).errors
        > Effect.of(without).errors
        or effect(kept, lesson, pipeline).errors > effect(kept, current, pipeline).errors
    ):
        refusal = Refusal.WORSE
    validated = Effect.of([(each.real, blindly[n]) for n, each in usable.items()])
    return Proposal(lesson, validated, refusal, tuple(sorted(teacher.odd)))


class _Teacher:
    """Sorts the examples into closures, signs and mistakes, and learns from any part of them."""

    def __init__(
        self,
        examples: dict[int, Example],
        missed: set[int],
        calm: Floats,
        unmarked: Floats,
        pipeline: Pipeline,
    ) -> None:
        self._examples, self._missed, self._pipeline = examples, missed, pipeline
        layout, width = pipeline.layout, next(iter(examples.values())).features.shape[1]
        self._calm = calm.reshape(-1, width)
        self._looks = {n: layout.looks(each.features) for n, each in examples.items()}
        quiet = layout.looks(self._calm)
        self._face = UsualFace(unmarked.reshape(-1, width - 1), quiet)
        if not self._face.known:
            # Marks that are too wide may leave nothing unmarked, but they end on the usual face.
            ends = [each[[0, -1]] for each in self._looks.values() if len(each) > pipeline.rate_hz]
            self._face = UsualFace(np.concatenate([quiet[:0], *ends]), quiet)
        self._signs: dict[int, Floats] = {}
        flaws = self._find_signs() if self._face.known else {}
        closures = missed - self._signs.keys() - flaws.keys()
        gentle = {n: flaw for n in closures if (flaw := gentle_closure(self._looks[n]))}
        if len(flaws | gentle) > _MOST_ODD * len(examples):
            # A weak squeeze may pass for sleep here. Their own sleep will show whether it differs.
            gentle = {n: flaw for n, flaw in gentle.items() if flaw is Refusal.BLINKS}
        flaws |= gentle
        self.common_flaw = None
        if len(flaws) > _MOST_ODD * len(examples):
            # Examples are often alone only because their fellows have some other flaw.
            causes = Counter(flaw for flaw in flaws.values() if flaw is not Refusal.UNALIKE)
            many = 2 * causes.total() >= len(flaws)
            self.common_flaw = causes.most_common(1)[0][0] if many else Refusal.UNALIKE
        # An outvoted verdict is named, but taught: it may be the one squeeze among near misses,
        # and if it is a mistake, the others outweigh it.
        self._left_out = set(flaws) | _too_strong(examples, layout)
        self.odd = self._left_out | self._outvoted([n for n in examples if n not in flaws])

    def learn(self, numbers: Collection[int]) -> Lesson:
        taught = {
            n: e for n, e in self._examples.items() if n in numbers and n not in self._left_out
        }
        closures = [e for n, e in taught.items() if n not in self._signs or n not in self._missed]
        shown = [self._signs[n] for n in taught if n in self._signs]
        false = [self._looks[n] for n, each in taught.items() if not each.real]
        sign = self._face.learn(shown, false, self._pipeline.threshold) if shown else None
        lesson = _correction(closures, self._calm, self._pipeline)
        return structs.replace(lesson, sign=sign, eyes=self._pipeline.person.eyes)

    def refusal(self, lesson: Lesson) -> Refusal | None:
        """Why a lesson from all of the examples must not be used, whatever it gets right."""
        pipeline = self._pipeline
        real = [e.features for n, e in self._examples.items() if e.real and n not in self.odd]
        # Sleep that was confirmed by mistake may be all the sleep on record, so it is checked too.
        asleep = pipeline.layout.relaxed(np.concatenate(real or [self._calm]))
        if any(alerts_in_sleep(sleep, lesson, pipeline) for sleep in (self._calm, asleep)):
            return Refusal.SLEEP
        shown = list(self._signs.values())
        if lesson.sign and self._face.often_shows(shown, lesson.sign, pipeline.threshold):
            return Refusal.ORDINARY
        unjudged = [n for n in self._missed if not _judged(self._examples[n], pipeline.layout)]
        if not self._face.known and len(unjudged) > _MOST_ODD * len(self._examples):
            return Refusal.NO_USUAL_FACE
        if not (self._missed or lesson.knows_real_squeezes):
            return Refusal.NO_REAL
        return None

    def _find_signs(self) -> dict[int, Refusal]:
        """Look for a sign in the real examples that are no closure.

        Return why each missed one that shows none cannot be learned.
        """
        layout = self._pipeline.layout
        closures = {
            n
            for n, each in self._examples.items()
            if _judged(each, layout) and both_shut(self._looks[n]).mean() > 0.5
        }
        # An instance that happened to alert shows the sign as well as one that was missed.
        numbers = [n for n, each in self._examples.items() if each.real and n not in closures]
        if not self._missed.intersection(numbers):
            return {}
        found = self._face.telling([self._looks[n] for n in numbers])
        if len(numbers) < FEWEST_SIGNS and not isinstance(found[0], Refusal):
            # With few others, the correction may yet learn it: it is a squeeze with narrowed eyes.
            [only] = numbers
            return {} if _judged(self._examples[only], layout) else {only: Refusal.UNALIKE}
        told = dict(zip(numbers, found, strict=True))
        self._signs = {n: each for n, each in told.items() if not isinstance(each, Refusal)}
        return {n: f for n, f in told.items() if isinstance(f, Refusal) and n in self._missed}

    def _outvoted(self, numbers: list[int]) -> set[int]:
        """Find the examples whose look-alikes mostly have the opposite verdict."""
        if not numbers:
            return set()
        layout = self._pipeline.layout
        steps = {
            n: layout.looks(_telling_steps(self._examples[n].features, layout)) for n in numbers
        }
        means = np.array([(steps | self._signs)[n].mean(0) for n in numbers])
        real = np.array([self._examples[n].real for n in numbers])
        near, agree = layout.distances(means, means) < _SAME, real[:, None] == real
        lost = (near & ~agree).sum(1) >= _OUTVOTED * (near & agree).sum(1)
        return {numbers[n] for n in np.flatnonzero(lost)}


def _is_missed(example: Example, pipeline: Pipeline) -> bool:
    """Say whether it does not alert untaught. An alert at a wide mark's edge is something else."""
    over = _scores(example.features, None, pipeline.layout) >= pipeline.threshold
    return not alerts(example, None, pipeline) or bool(middle(len(over)) @ over < 1 / 3)


def _judged(example: Example, layout: FeatureLayout) -> bool:
    """Whether the untaught gate was open for most of it."""
    return bool((layout.logits(example.features) != SHUT_GATE_LOGIT).mean() > 0.5)


def _held(features: Floats, layout: FeatureLayout) -> float:
    """The highest logit that it reaches on enough steps to alert."""
    return float(np.sort(layout.logits(features))[-STEPS_PER_EXAMPLE:][0])


def _too_strong(examples: dict[int, Example], layout: FeatureLayout) -> set[int]:
    """Find a lone unmistakable squeeze that was called false, with no verdict on one as strong.

    It may be a slip of the hand, and teaching it would silence them all.
    """
    held = {n: _held(each.features, layout) for n, each in examples.items()}
    strong = {n for n in held if held[n] > _UNMISTAKABLE and not examples[n].real}
    others = [held[n] for n in held if n not in strong]
    alone = len(strong) == 1 and max(others, default=0) < _UNMISTAKABLE - _STRONGER
    return strong if alone else set()


def _telling_steps(features: Floats, layout: FeatureLayout) -> Floats:
    """Pick a few steps from the half most like a squeeze, since its edges may be anything."""
    order = np.argsort(-layout.logits(features))[: max(STEPS_PER_EXAMPLE, len(features) // 2)]
    return spaced(features[order], STEPS_PER_EXAMPLE)


def _correction(examples: Sequence[Example], calm: Floats, pipeline: Pipeline) -> Lesson:
    """Fit the change to the network's logit that gives these closures their verdicts."""
    if not examples:
        return Lesson(pipeline.model, calm[:0], np.zeros(0, np.float32))
    layout, threshold = pipeline.layout, pipeline.threshold
    supports = np.concatenate([_telling_steps(example.features, layout) for example in examples])
    real = np.repeat([example.real for example in examples], STEPS_PER_EXAMPLE)
    if len(calm):
        calm = spaced(calm[np.argsort(layout.logits(calm))], _CALM_STEPS)
        supports = np.concatenate([supports, calm])
        real = np.concatenate([real, np.zeros(_CALM_STEPS, bool)])
    judged = layout.logits(supports) != SHUT_GATE_LOGIT
    supports, real = supports[judged], real[judged]
    margins = layout.logits(supports) - np.log(threshold / (1 - threshold))
    weights = fitted_weights(
        covariance(supports, supports, layout), margins, real, np.ones(len(real))
    )
    # The fit may stop short on a weight that is next to nothing, but its sign must be the verdict.
    weights = np.copysign(weights, real - 0.5, dtype=np.float32)
    false = [_held(each.features, layout) for each in examples if not each.real]
    return Lesson(pipeline.model, supports, weights, ceiling=_ceiling(false))


def _ceiling(false: list[float]) -> float:
    """The highest logit that may be lowered, given those that the false alerts held."""
    if not false:
        return _UNMISTAKABLE
    return max(max(false) + _STRONGER, min(max(false) + _FAR_STRONGER, _UNMISTAKABLE))


def _scores(features: Floats, lesson: Lesson | None, layout: FeatureLayout) -> Floats:
    return lesson.scores(features, layout) if lesson else expit(layout.logits(features))


def alerts(example: Example, lesson: Lesson | None, pipeline: Pipeline) -> bool:
    """Say whether its stored steps would be an episode, with `lesson` in place of its own."""
    features = example.features
    scores = _scores(features, lesson, pipeline.layout) if features.size else example.scores
    predictions = (Prediction(1.0, True, score) for score in scores.tolist())
    return bool(pipeline.events(Step(n / pipeline.rate_hz, p) for n, p in enumerate(predictions)))
