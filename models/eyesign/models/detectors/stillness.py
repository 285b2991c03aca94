"""Notices that the eyes look just as they did, so that the networks need not look again."""

import cv2

from eyesign.core.types import Floats

# Cells are about as wide as an iris. Averaging over one leaves little of a camera's noise.
_CELLS = (28, 16)
# No cell may differ by more than this share of the contrast. On real clips, that moved no edge of
# an episode, and no score by over 0.06.
_SAME = 0.08


class Stillness:
    def __init__(self) -> None:
        self.steps = 0
        """For so many steps in a row, the eyes have not changed."""
        self._cells: cv2.typing.MatLike | None = None
        self._tolerance = 0.0

    def repeats(self, grey: Floats, allowed: bool) -> bool:
        """Whether this crop may be taken for the last one that was not.

        Comparing with that one, and not with the step before, lets no slow change slip through.
        """
        cells = cv2.resize(grey, _CELLS, interpolation=cv2.INTER_AREA)
        last = self._cells
        same = last is not None and cv2.norm(cells, last, cv2.NORM_INF) <= self._tolerance
        self.steps = self.steps + 1 if same else 0
        if not (same and allowed):
            darkest, brightest, _, _ = cv2.minMaxLoc(cells)
            self._cells, self._tolerance = cells, _SAME * (brightest - darkest)
        return same and allowed
