"""Finds and fits the face in a photograph."""

import math
from dataclasses import replace
from typing import cast

import cv2

from eyesign.core.types import Floats, Image
from eyesign.models.landmarks.bank import Bank
from eyesign.models.landmarks.fitter import Fitter
from eyesign.models.landmarks.viola_jones import ViolaJones, shape_at

_SEARCH_SIDE = 640
_SMALLEST_BOX = 30
# A box with less than this share of the surest box's votes is a false one, however large.
_RIVAL_SHARE = 0.3


class StillFitter:
    def __init__(self, bank: Bank) -> None:
        self._mean, self._fitter, self._finder = bank.mean, Fitter(bank), ViolaJones()

    def fit(self, image: Image) -> Floats | None:
        """The 68 points of the largest face, starting from the mean shape in its box."""
        grey = cast(Image, cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
        height, width = grey.shape
        shrink = max(1, max(height, width) / _SEARCH_SIDE)
        size = math.ceil(width / shrink), math.ceil(height / shrink)
        # The detector's window must fit around a face that fills the picture.
        margin = min(size) // 6
        small = cv2.copyMakeBorder(
            cv2.resize(grey, size, interpolation=cv2.INTER_AREA),
            margin,
            margin,
            margin,
            margin,
            cv2.BORDER_REPLICATE,
        )
        found = self._finder.places(cast(Image, small), _SMALLEST_BOX)
        if not found:
            return None
        rivals = [place for place, votes in found if votes >= _RIVAL_SHARE * found[0][1]]
        best = max(rivals, key=lambda place: place.span)
        x, y = (best.x - margin) * shrink, (best.y - margin) * shrink
        place = replace(best, x=x, y=y, span=best.span * shrink)
        return self._fitter.fit(grey, shape_at(place, self._mean))
