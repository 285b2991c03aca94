"""Turns guesses at where a face is into a first shape, and lets the processes' doubt choose."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eyesign.core.types import FacePose, Floats, Image
from eyesign.models.landmarks.bank import Bank, Scale
from eyesign.models.landmarks.doubt import doubt_of_shape
from eyesign.models.landmarks.fitter import COARSE, FINE, MIDDLE, Fitter, View
from eyesign.models.landmarks.templates import USUAL_SCORE
from eyesign.models.landmarks.viola_jones import shape_at

SURE = 0.45
"""Under this doubt a search can stop."""
# Over this doubt, a shape too often lies on no face.
_BELIEVED = 0.55
# Global processes are fitted only once, so they place a shape quickly.
_NEAR = replace(MIDDLE, faces=None)
_SCALES = (COARSE.scale, MIDDLE.scale, FINE.scale)
# What one standard deviation of a template's score is worth in doubt.
_SCORE_WEIGHT = 0.05


class Placed(NamedTuple):
    points: Floats
    doubt: float

    @property
    def believed(self) -> bool:
        return self.doubt <= _BELIEVED


class Placer:
    """One thread owns it."""

    def __init__(self, bank: Bank, fitter: Fitter) -> None:
        self._mean, self._fitter = bank.mean, fitter

    def ranked(
        self, image: Image, guesses: Sequence[tuple[FacePose, float]]
    ) -> list[tuple[FacePose, float]]:
        """Templates' guesses and scores in; the same guesses with their doubts out, surest first.

        They are judged as they stand, on patches so wide that they forgive a rough guess.
        """
        ranked = []
        for pose, score in guesses:
            doubt = self.doubt(image, shape_at(pose, self._mean), _SCALES[:1])
            ranked.append((pose, doubt - _SCORE_WEIGHT * (score - USUAL_SCORE)))
        return sorted(ranked, key=lambda pair: pair[1])

    def place(self, image: Image, pose: FacePose) -> Placed:
        """The surer of a short and a long climb from the mean shape.

        The long one mends a bad guess, but often pulls a good one off a baby's soft features.
        """
        start = shape_at(pose, self._mean)
        shapes = [self._fitter.fit(image, start, stages) for stages in ([_NEAR], [COARSE, _NEAR])]
        return surest([Placed(shape, self.doubt(image, shape)) for shape in shapes])

    def doubt(self, image: Image, points: Floats, scales: Sequence[Scale] = _SCALES) -> float:
        view = View.of(image, points, self._mean)
        experts = [self._fitter.global_experts(scale) for scale in scales]
        return float(np.mean([doubt_of_shape(each, view) for each in experts]))


def surest(shapes: Sequence[Placed]) -> Placed:
    return min(shapes, key=lambda placed: placed.doubt)
