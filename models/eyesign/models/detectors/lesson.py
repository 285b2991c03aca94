"""What one person has taught one model, and its stored form.

A lesson has two parts. A Gaussian-process correction to the network's logit acts near the closures
that it was taught and fades elsewhere. A `Sign`, if there is one, alerts on a look that the network
ignores. In both, false verdicts quieten only what lies beyond a `boundary`.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct, field, structs

from eyesign.core.errors import EyesignError
from eyesign.core.lessons import Stale
from eyesign.core.person import Eyes
from eyesign.core.types import SHUT_GATE_LOGIT, FeatureLayout, Floats, Prediction, TaughtSign
from eyesign.models.detectors.guard import STEPS_PER_EXAMPLE, SurelyFalse, boundary
from eyesign.models.detectors.process import Doubles, check_fit, kernel
from eyesign.models.detectors.sign import Sign
from eyesign.models.detectors.signals import expit, gently_shut

# The correction's prior spread in logits, and the distance in features over which it fades.
_SPREAD, _REACH = 6.0, 1.0
# A support under this logit is calm sleep, and not a false alert.
_CALM_LOGIT = -1.0


def covariance(features: Floats, supports: Floats, layout: FeatureLayout) -> Doubles:
    return kernel(layout.weighted(features), layout.weighted(supports), _SPREAD, _REACH)


class Lesson(Struct, frozen=True, eq=False):
    """It is stored as these fields. Format 2 added the sign and the ceiling, and 3 the rest."""

    model: str
    """The identity of the detector whose features it was learned from."""
    supports: Floats = field(name="looks")
    weights: Floats
    """Positive for the supports of real episodes, and negative for the others."""
    sign: Sign | None = None
    ceiling: float | None = None
    """No logit above this is lowered."""
    eyes: Eyes | None = None
    """Those that were judged when it was learned, if that is known."""
    disproved: bool = False
    """It has held back an episode that proved real, and so now holds back nothing."""
    format: Literal[1, 2, 3] = 3

    def __post_init__(self) -> None:
        check_fit(self.supports, self.weights)

    @classmethod
    def from_json(cls, text: str) -> "Lesson":
        """Read a lesson of any released format."""
        try:
            return msgspec.json.decode(text, type=cls, dec_hook=_array)
        except ValueError as error:
            raise EyesignError(f"What was taught cannot be read: {error}") from error

    def to_json(self) -> str:
        return msgspec.json.encode(self, enc_hook=_listed).decode()

    @property
    def knows_real_squeezes(self) -> bool:
        """Whether two or more were confirmed. Until then, it lowers nothing."""
        return bool((self.weights > 0).sum() > STEPS_PER_EXAMPLE)

    def doubt(self, eyes: Eyes) -> Stale | None:
        """Say why it cannot be trusted on these eyes, if it cannot."""
        if self.disproved:
            return Stale.DISPROVED
        return None if self.eyes in (None, eyes) else Stale.EYES

    def judging(self, eyes: Eyes) -> "Lesson":
        """Return it as it may be used on these eyes. One that is in doubt holds back nothing."""
        return structs.replace(self, disproved=True) if self.doubt(eyes) else self

    def called(self, called: TaughtSign) -> "Lesson":
        return structs.replace(self, sign=self.sign and structs.replace(self.sign, **vars(called)))

    def applied(self, plain: Prediction, threshold: float, layout: FeatureLayout) -> Prediction:
        """Return what the untaught network's prediction for one step becomes with this lesson."""
        score, unquietened, fired = plain.score, plain.score, None
        if plain.features is not None:
            score = float(self.corrected(plain.features[None], layout)[0])
        if self.sign and plain.look is not None:
            whole, as_sign = (float(each[0]) for each in self._as_sign(plain.look[None], layout))
            unquietened = max(unquietened, whole)
            if as_sign > score:
                score, fired = as_sign, self.sign.called if score < threshold else None
        gate = plain.gate or score > 0
        return replace(plain, gate=gate, score=score, sign=fired, untaught=unquietened)

    def needs_both_eyes(self, look: Floats) -> bool:
        """Whether a taught wink could be missed with one eye hidden. Gently shut, it is asleep."""
        return bool(self.sign and self.sign.needs_both_eyes and not gently_shut(look[None])[0])

    def corrected(self, features: Floats, layout: FeatureLayout) -> Floats:
        """Score each step as a squeeze. Behind a shut gate there is none to correct."""
        logits = layout.logits(features)
        if not len(self.weights):
            return expit(logits)
        change = covariance(features, self.supports, layout) @ self.weights
        mild = logits <= (np.inf if self.ceiling is None else self.ceiling)
        false = _around_squeezes(self, layout)(layout.looks(features))
        change[(change < 0) & ~(mild & false & (not self.disproved))] = 0
        return expit(logits + change * (logits != SHUT_GATE_LOGIT))

    def scores(self, features: Floats, layout: FeatureLayout) -> Floats:
        """Score each step as a squeeze or as the sign, whichever is higher."""
        scores = self.corrected(features, layout)
        if not self.sign:
            return scores
        return np.maximum(scores, self._as_sign(layout.looks(features), layout)[1])

    def _as_sign(self, looks: Floats, layout: FeatureLayout) -> tuple[Floats, Floats]:
        """Score each look as the sign: without the false verdicts, and with them."""
        assert self.sign
        whole = self.sign.whole.scores(looks)
        if self.disproved:
            return whole, whole
        if self.sign.wider is not None:
            return whole, self.sign.scores(looks)
        return whole, whole * ~_around_sign(self.sign, layout)(looks)


@lru_cache(16)
def _around_squeezes(lesson: Lesson, layout: FeatureLayout) -> SurelyFalse:
    looks, false = layout.looks(lesson.supports), lesson.weights < 0
    alerted = layout.logits(lesson.supports) > _CALM_LOGIT
    return boundary(
        looks[lesson.weights > 0], looks[false & alerted], looks[false & ~alerted], layout
    )


@lru_cache(16)
def _around_sign(sign: Sign, layout: FeatureLayout) -> SurelyFalse:
    return boundary(sign.confirmed, sign.denied, sign.looks[:0], layout)


def _array(_type: type, rows: Any) -> Floats:
    return np.array(rows, np.float32)


def _listed(array: Floats) -> Any:
    """Turn an array into lists. Matrices are large, so they are rounded."""
    return (array.astype(float).round(4) if array.ndim > 1 else array).tolist()
