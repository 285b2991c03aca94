"""Spares the tracker while the eyes look as they did at its last fit, which is most of the time."""

from dataclasses import replace

import cv2
import numpy as np

from eyesign.core.faces import cut, place_of, view_matrix
from eyesign.core.records import Face, Floats, Image

# A view of the eyes and brows, and the margin around it within which they may have moved.
_WIDTH, _HEIGHT, _MARGIN, _PIXELS_PER_SPAN = 48, 22, 5, 40
_SIZE = (_WIDTH + 2 * _MARGIN, _HEIGHT + 2 * _MARGIN)
_SPANS = (_SIZE[0] / _PIXELS_PER_SPAN, _SIZE[1] / _PIXELS_PER_SPAN)
# Correlation above which the look is unchanged. A lid that starts to move falls below it.
_UNCHANGED = 0.98
_LONGEST_S = 0.3


class Coast:
    """Carries one fit forward over the next few frames, moving it with the head."""

    def __init__(self, image: Image, face: Face, time_s: float) -> None:
        self._face, self._until_s, self._shape = face, time_s + _LONGEST_S, image.shape
        self._matrix = view_matrix(place_of(face.points), _SIZE, _SPANS, -0.04)
        self._eyes = self._detail(image)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]

    def face_in(self, image: Image, time_s: float) -> Face | None:
        """The same face, moved, or None if it is time for a new fit."""
        if time_s > self._until_s or image.shape != self._shape:
            return None
        match = cv2.matchTemplate(self._detail(image), self._eyes, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(match)
        if best < _UNCHANGED or not (0 < x < 2 * _MARGIN and 0 < y < 2 * _MARGIN):
            return None
        rows = np.asarray(match, np.float32)
        shift = (x + _peak(rows[y, x - 1 : x + 2]), y + _peak(rows[y - 1 : y + 2, x]))
        moved = self._matrix[:, :2] @ (np.array(shift, np.float32) - _MARGIN)
        return replace(self._face, points=self._face.points + moved)

    def _detail(self, image: Image) -> Floats:
        view = cv2.cvtColor(cut(image, self._matrix, _SIZE), cv2.COLOR_RGB2GRAY).astype(np.float32)
        # Without the shading, which would correlate whatever the eyes did.
        detail = cv2.GaussianBlur(view, (0, 0), 0.8) - cv2.GaussianBlur(view, (0, 0), 4)
        return detail.astype(np.float32)


def _peak(three: Floats) -> float:
    """Where a parabola through three values peaks, relative to the middle one."""
    before, middle, after = three.tolist()
    return float((after - before) / (2 * (2 * middle - before - after) + 1e-9))
