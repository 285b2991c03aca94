"""The tracker that needs no download: Viola-Jones finds a face, and the local GP follows it."""

import math
from dataclasses import replace
from typing import cast

import cv2

from eyesign.core.faces import place_of
from eyesign.core.records import Face, Image, Place
from eyesign.models.landmarks.bank import shipped_bank
from eyesign.models.landmarks.doubt import is_lost
from eyesign.models.landmarks.fitter import COARSE, MIDDLE, Fitter
from eyesign.models.landmarks.live import LiveFitter
from eyesign.models.landmarks.viola_jones import ViolaJones, shape_at

# Views are searched at half size, where a span of a tenth of the view makes a box this wide.
_SMALLEST_BOX = 22
# A quick and credulous search will do, because `track` rejects whatever is no face.
_SIZE_STEP, _FEWEST_VOTES = 1.2, 2
# Global processes are fitted only once, so they place a first shape quickly.
_FIRST_STAGES = (COARSE, replace(MIDDLE, faces=None))


class LocalGpTracker:
    def __init__(self) -> None:
        self._bank = shipped_bank()
        self._finder = ViolaJones()
        self._placer = Fitter(self._bank, _FIRST_STAGES)
        self._live = LiveFitter(self._bank)
        self._place: Place | None = None

    def find(self, view: Image) -> list[tuple[Place, float]]:
        grey = cast(Image, cv2.cvtColor(view, cv2.COLOR_RGB2GRAY))
        half = cast(Image, cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return [
            (Place(2 * place.x, 2 * place.y, 2 * place.span, place.angle), votes)
            for place, votes in self._finder.places(half, _SMALLEST_BOX, _SIZE_STEP, _FEWEST_VOTES)
        ]

    def track(self, image: Image, place: Place) -> Face | None:
        last = self._place
        following = last and math.dist((last.x, last.y), (place.x, place.y)) < last.span / 2
        fit = self._live.fit(image) if following else None
        if fit is None:
            # A jerk of the head can outrun the fine processes, but not the coarse ones.
            self._live.reset()
            first = self._placer.fit(image, shape_at(place, self._bank.mean))
            fit = self._live.fit(image, first)
        if fit is None or is_lost(fit.doubt):
            self.reset()
            return None
        self._place = place_of(fit.points)
        return Face(fit.points)

    def reset(self) -> None:
        self._place = None

    def close(self) -> None:
        """It holds nothing but memory."""
