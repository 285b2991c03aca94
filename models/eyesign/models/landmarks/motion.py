"""How a face moved between two frames, and how to keep its points from trembling."""

import cv2
import numpy as np

from eyesign.core.types import Floats, Grey
from eyesign.models.landmarks.shapes import BROWS, JAW, LEFT_EYE, MOUTH, NOSE, POINTS, RIGHT_EYE

# Eye corners, brows, nose and the corners of the mouth: they have texture and move with the head.
_LANDMARKS = [18, 20, 23, 25, 27, 29, 31, 33, 35, 36, 39, 42, 45, 48, 51, 54]
_FEWEST_FOLLOWED = 4
_LEAST_SHARE = 0.12


def _weights() -> Floats:
    """68 x 68: from squared shifts to the mean of each point's group, in units of its noise."""
    noises = ((JAW, 2), (BROWS, 1.3), (NOSE, 1), (MOUTH, 1), (RIGHT_EYE, 0.7), (LEFT_EYE, 0.7))
    weights = np.zeros((POINTS, POINTS), np.float32)
    for points, pixels in noises:
        weights[np.ix_(points, points)] = 1 / (len(points) * pixels**2)
    return weights


_WEIGHTS = _weights()


def motion(before: Grey, shape: Floats, after: Grey) -> Floats:
    """Return the rigid 2 x 3 map of the face at `shape` from one canvas to the next, by flow."""
    start = shape[_LANDMARKS]
    end, found, _ = cv2.calcOpticalFlowPyrLK(before, after, start, start.copy(), winSize=(16, 16))
    followed = found.ravel() == 1
    if followed.sum() >= _FEWEST_FOLLOWED:
        matrix = cv2.estimateAffinePartial2D(start[followed], end[followed], method=cv2.LMEDS)[0]
        if matrix is not None and 0.8 < np.linalg.norm(matrix[:, 0]) < 1.25:
            return np.asarray(matrix, np.float32)
    return np.eye(2, 3, dtype=np.float32)


def steadied(expected: Floats, fitted: Floats) -> Floats:
    """`fitted`, but shifts from `expected` as small as the fit's noise are mostly ignored."""
    shift = fitted - expected
    sizes = _WEIGHTS @ (shift**2).sum(axis=1)
    return np.asarray(expected + shift * np.maximum(sizes / (1 + sizes), _LEAST_SHARE)[:, None])
