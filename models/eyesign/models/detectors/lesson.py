"""What one person has taught one model, and its stored form.

A lesson has two parts. A Gaussian-process correction to the network's logit acts near the closures
that it was taught and fades elsewhere, and lowers no squeeze that is well above every false alert.
A `Sign`, if there is one, alerts on a look that the network ignores.
"""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from eyesign.core.errors import EyesignError
from eyesign.core.types import SHUT_GATE_LOGIT, FeatureLayout, Floats
from eyesign.models.detectors.process import Doubles, kernel
from eyesign.models.detectors.sign import Sign
from eyesign.models.detectors.signals import expit

_FORMAT = 2
# The correction's prior spread in logits, and the distance in features over which it fades.
_SPREAD, _REACH = 6.0, 1.0


def covariance(features: Floats, supports: Floats, layout: FeatureLayout) -> Doubles:
    return kernel(layout.weighted(features), layout.weighted(supports), _SPREAD, _REACH)


@dataclass(frozen=True, eq=False)
class Lesson:
    model: str
    """The identity of the detector whose features it was learned from."""
    supports: Floats
    weights: Floats
    sign: Sign | None = None
    ceiling: float | None = None
    """No logit above this is lowered."""
    format: int = _FORMAT
    """In format 1, what the detector takes for the resting look follows the taught scores."""

    def corrected(self, features: Floats, layout: FeatureLayout) -> Floats:
        """Each step's score as a squeeze. Behind a shut gate there is none to correct."""
        logits = layout.logits(features)
        if not len(self.weights):
            return expit(logits)
        change = covariance(features, self.supports, layout) @ self.weights
        if self.ceiling is not None:
            change[(logits > self.ceiling) & (change < 0)] = 0
        return expit(logits + change * (logits != SHUT_GATE_LOGIT))

    def scores(self, features: Floats, layout: FeatureLayout) -> Floats:
        """The taught score of each step."""
        scores = self.corrected(features, layout)
        return np.maximum(scores, self.sign.scores(layout.looks(features))) if self.sign else scores

    def to_json(self) -> str:
        stored = {"format": self.format, "model": self.model} | _rows(self.supports, self.weights)
        if self.ceiling is not None:
            stored["ceiling"] = self.ceiling
        if sign := self.sign:
            described = {"reach": sign.reach, "level": sign.level}
            stored["sign"] = described | _rows(sign.looks, sign.weights)
        return json.dumps(stored)

    @classmethod
    def from_json(cls, text: str) -> "Lesson":
        try:
            stored = json.loads(text)
            if stored["format"] not in range(1, _FORMAT + 1):
                raise ValueError("it is not in a format that this version knows")
            sign = _sign_of(stored["sign"]) if "sign" in stored else None
            ceiling = float(stored["ceiling"]) if "ceiling" in stored else None
            return cls(str(stored["model"]), *_arrays(stored), sign, ceiling, stored["format"])
        except (ValueError, KeyError, TypeError) as error:
            raise EyesignError(f"What was taught cannot be read: {error}") from error


def _rows(looks: Floats, weights: Floats) -> dict[str, Any]:
    return {"looks": looks.astype(float).round(4).tolist(), "weights": weights.tolist()}


def _arrays(stored: Any) -> tuple[Floats, Floats]:
    looks, weights = (np.array(stored[key], np.float32) for key in ("looks", "weights"))
    fits = looks.ndim == (2 if weights.size else 1) and weights.shape == looks.shape[:1]
    if not fits or not np.isfinite(weights @ looks).all():
        raise ValueError("its looks and weights are damaged")
    return looks, weights


def _sign_of(stored: Any) -> Sign:
    sign = Sign(*_arrays(stored), float(stored["reach"]), float(stored["level"]))
    if not (sign.weights.size and sign.reach > 0 and np.isfinite(sign.reach + sign.level)):
        raise ValueError("its sign is damaged")
    return sign
