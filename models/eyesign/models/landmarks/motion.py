"""How a face moved between two frames, and how to keep its points from trembling."""

import cv2
import numpy as np

from eyesign.core.faces import mapped
from eyesign.core.records import Floats
from eyesign.models.landmarks.features import Grey
from eyesign.models.landmarks.shapes import BROWS, JAW, LEFT_EYE, MOUTH, NOSE, RIGHT_EYE

# Eye corners, brows, nose and the corners of the mouth: they have texture and move with the head.
_LANDMARKS = [18, 20, 23, 25, 27, 29, 31, 33, 35, 36, 39, 42, 45, 48, 51, 54]
_FEWEST_FOLLOWED = 4
# Points that move together, and the shift in canvas pixels below which it is mostly noise.
_GROUPS = [
    (JAW, 2.0), (BROWS, 1.3), (NOSE, 1.0), (MOUTH, 1.0), (RIGHT_EYE, 0.7), (LEFT_EYE, 0.7),
]  # fmt: skip
_LEAST_SHARE = 0.12


def carried(before: Grey, shape: Floats, after: Grey, unmoved: Floats) -> Floats:
    """`shape` moved rigidly with its face from one canvas to the next, by optical flow.

    `unmoved` is where it would be on the next canvas if the face had kept still.
    """
    start = shape[_LANDMARKS]
    end, found, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        start,
        unmoved[_LANDMARKS],
        winSize=(16, 16),
        maxLevel=3,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    followed = found.ravel() == 1
    if followed.sum() >= _FEWEST_FOLLOWED:
        matrix = cv2.estimateAffinePartial2D(start[followed], end[followed], method=cv2.LMEDS)[0]
        if matrix is not None and 0.8 < np.linalg.norm(matrix[:, 0]) < 1.25:
            return mapped(shape, matrix.astype(np.float32))
    return unmoved


def steadied(expected: Floats, fitted: Floats) -> Floats:
    """`fitted`, but shifts from `expected` as small as the fit's noise are mostly ignored."""
    shift = fitted - expected
    for points, noise in _GROUPS:
        size = float((shift[points] ** 2).sum(axis=1).mean()) / noise**2
        shift[points] *= max(_LEAST_SHARE, size / (1 + size))
    return expected + shift
