"""Fits a face that has no earlier fit. The finder gives only a place, a size and an angle."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from eyesign.core.types import Area, FacePose, Floats, Image, greyed
from eyesign.models.landmarks.bank import Bank
from eyesign.models.landmarks.doubt import doubt_of_shape
from eyesign.models.landmarks.experts import global_experts
from eyesign.models.landmarks.fitter import COARSE, COARSE_TO_FINE, FINE, FINEST, MIDDLE, fitted
from eyesign.models.landmarks.shapes import shape_at
from eyesign.models.trackers.finder import Finder

# Over the first doubt, a shape too often lies on no face. Under the second, none better is sought.
_BELIEVED, _SURE = 0.55, 0.28
# Global processes are fitted only once, so they place a shape quickly.
_NEAR = replace(MIDDLE, faces=None)
# From there, one local stage fits as well as three, in a third of the time.
_CLOSE = (FINE, replace(FINEST, faces=None))
# A baby's face is much shorter for its width.
_BABY = np.array([1, 0.72], np.float32)
# Confidences of the finder: of a head at all, and of one that is surely a face.
_ANY_HEAD, _SURE_HEAD = 1.5, 5.0
# A face that the finder is sure of, with both eyes in view, is this much less doubtful.
_VOUCHED = 0.3
# Faces are looked for down to this share of the picture's longer side.
_SMALLEST_SHARE = 1 / 24


class Placed(NamedTuple):
    points: Floats
    doubt: float

    @property
    def believed(self) -> bool:
        return self.doubt <= _BELIEVED


def place(bank: Bank, image: Image, pose: FacePose) -> Placed:
    """Return the surest of a short and a long climb from the mean shape, or from a baby's.

    The long one mends a bad guess, but often pulls a good one off a baby's soft features.
    """
    usual, baby = (shape_at(pose, bank.mean * each) for each in (1, _BABY))
    placed = []
    for start, stages in ((usual, [_NEAR]), (usual, [COARSE, _NEAR]), (baby, [_NEAR])):
        points = fitted(bank, image, start, stages)
        placed.append(Placed(points, doubt_of_shape(bank, image, points)))
        if placed[-1].doubt < _SURE:
            break
    return min(placed, key=lambda each: each.doubt)


class StillFitter:
    """Finds and fits the largest face of a photograph. Threads may share it."""

    def __init__(self, bank: Bank) -> None:
        self._bank, self._finder = bank, Finder()
        # The global processes take as long as ten photos, so they are learned side by side.
        with ThreadPoolExecutor() as pool:
            list(pool.map(partial(global_experts, bank), (each.scale for each in COARSE_TO_FINE)))

    def fit(self, image: Image) -> Floats | None:
        """Return the 68 points, if the fit is believed."""
        best = self.best(image)
        return best.points if best and best.believed else None

    def best(self, image: Image) -> Placed | None:
        """Return the best fit, however doubtful, or None if nothing looks like a face."""
        bank, grey = self._bank, greyed(image)
        for smallest in (_SMALLEST_SHARE * max(image.shape), 0):
            heads = self._finder.search(grey, Area(), range(4), smallest)
            if heads and heads[0].confidence > _ANY_HEAD:
                break
        else:
            return None
        sure = [head for head in heads if head.confidence > _SURE_HEAD]
        head = max(sure, key=lambda head: head.pose.span, default=heads[0])
        rough, doubt = place(bank, grey, head.pose)
        points = fitted(bank, grey, rough, _CLOSE)
        # The close stages move a shape too little to make a sure one unbelievable.
        if doubt >= _SURE:
            doubt = doubt_of_shape(bank, grey, points)
        vouched = bool(sure) and min(head.seen) > 0.5
        return Placed(points, doubt - _VOUCHED * vouched)
