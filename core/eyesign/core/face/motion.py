"""Tells a face that moves from a picture of one, whatever the noise and the light do."""

import cv2
import numpy as np

from eyesign.core.face.geometry import cut, view_matrix
from eyesign.core.types import FacePose, Floats, Image

# A view from the brows to the mouth, and the margin within which a shaking camera may shift it.
_SIDE, _MARGIN, _PIXELS_PER_SPAN = 36, 4, 28
_SIZE = (_SIDE + 2 * _MARGIN,) * 2
_SPANS = (_SIZE[0] / _PIXELS_PER_SPAN,) * 2
# Noise differs all over the face, and a movement in one part. That part must differ this many
# times more than is usual, and by this share of the face's own detail.
_ABOVE_NOISE, _OF_DETAIL = 4.5, 0.75
# Below this correlation the whole face has changed.
_ALIKE = 0.7


class Pattern:
    """How one face looked at one moment, to compare with later pictures of the same place."""

    def __init__(self, image: Image, pose: FacePose) -> None:
        self._matrix = view_matrix(pose, _SIZE, _SPANS, 0.25)
        self._detail = _detail(image, self._matrix)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]

    def differs_in(self, image: Image) -> bool:
        now, then = _detail(image, self._matrix), self._detail
        _, alike, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED))
        if alike < _ALIKE:
            return True
        now = now[y : y + _SIDE, x : x + _SIDE]
        # What a change of light or a shift by part of a pixel would explain is taken out.
        causes = np.stack([then, *np.gradient(then)]).reshape(3, -1)
        shares = np.linalg.solve(causes @ causes.T + 1e-6 * np.eye(3), causes @ now.ravel())
        rest = (now - (shares @ causes).reshape(now.shape)).astype(np.float32)
        local = np.sqrt(np.maximum(cv2.blur(rest * rest, (5, 5)), 0))
        return bool(local.max() > max(_ABOVE_NOISE * np.median(local), _OF_DETAIL * now.std()))


def _detail(image: Image, matrix: Floats) -> Floats:
    grey = cv2.cvtColor(cut(image, matrix, _SIZE), cv2.COLOR_RGB2GRAY).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 3))
