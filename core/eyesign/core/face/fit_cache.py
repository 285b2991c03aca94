"""Spares the tracker while the eyes look as they did at its last fit, which is most of the time."""

from dataclasses import replace

import cv2
import numpy as np

from eyesign.core.face.geometry import cut, pose_of, view_matrix
from eyesign.core.types import Face, Floats, Image

# A view of the eyes and brows, and the margin around it within which they may have moved.
_WIDTH, _HEIGHT, _MARGIN, _PIXELS_PER_SPAN = 48, 22, 5, 40
_SIZE = (_WIDTH + 2 * _MARGIN, _HEIGHT + 2 * _MARGIN)
_SPANS = (_SIZE[0] / _PIXELS_PER_SPAN, _SIZE[1] / _PIXELS_PER_SPAN)
# A fit stands for a moment while the eyes correlate with it this well. A blink is far below that.
_ALIKE, _MOMENT_S = 0.94, 0.3
# It stands longer if nothing at all changes. The tracker smooths, so its first fit after a change
# lags, and is not trusted for that long.
_UNCHANGED, _LONGEST_S = 0.98, 1.0


class CachedFit:
    """Carries one fit forward over the next few frames, moving it with the head."""

    def __init__(self, image: Image, face: Face, time_s: float, last: "CachedFit | None") -> None:
        self._face, self._fitted_s, self._shape = face, time_s, image.shape
        self._settled = last is not None and last._correlation >= _UNCHANGED
        self._correlation: float = 0.0
        self._matrix = view_matrix(pose_of(face.points), _SIZE, _SPANS, -0.04)
        self._eyes = self._detail(image)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]

    def face_in(self, image: Image, time_s: float) -> Face | None:
        """The same face, moved, or None if it is time for a new fit."""
        if image.shape != self._shape:
            return None
        match = cv2.matchTemplate(self._detail(image), self._eyes, cv2.TM_CCOEFF_NORMED)
        _, self._correlation, _, (x, y) = cv2.minMaxLoc(match)
        age_s, steady = time_s - self._fitted_s, self._settled and self._correlation >= _UNCHANGED
        # The trackers that lack BlendShapes climb from their last fit, and need the steps between.
        needed = _UNCHANGED if self._face.blendshapes is None else _ALIKE
        stands = self._correlation >= needed and age_s <= (_LONGEST_S if steady else _MOMENT_S)
        if not (stands and 0 < x < 2 * _MARGIN and 0 < y < 2 * _MARGIN):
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
