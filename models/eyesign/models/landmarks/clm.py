"""The constrained local model: a point distribution model fitted by regularised mean shift.

After Saragih, Lucey and Cohn, "Deformable model fitting by regularized landmark mean-shift", 2011.
"""

import numpy as np
from scipy.linalg import lapack

from eyesign.core.types import Floats
from eyesign.models.landmarks.responses import Responses

_MODES = 60
# How much the distribution counts against the responses.
_STIFFNESS = 0.5
# Density that is everywhere, so that a point far from all its votes stops pulling.
_STRAY = 1e-4


class PointDistribution:
    """The mean and the main modes of variation of registered shapes."""

    def __init__(self, shapes: Floats) -> None:
        flat = shapes.reshape(len(shapes), -1).astype(np.float64)
        mean = flat.mean(axis=0)
        variances, modes = np.linalg.eigh((flat - mean).T @ (flat - mean) / len(flat))
        variances, modes = variances[-_MODES:].clip(1e-4), modes[:, -_MODES:]
        # Shifting, turning and scaling are linear in the mean shape, so they join the modes as four
        # columns that cost nothing to use.
        x, y = (shapes.mean(axis=0) - shapes.mean(axis=(0, 1))).T
        one, zero = np.ones_like(x), np.zeros_like(x)
        rigid = np.array(
            [np.c_[pair].ravel() for pair in ((x, y), (-y, x), (one, zero), (zero, one))]
        )
        rigid /= np.linalg.norm(rigid, axis=1, keepdims=True)
        self._mean = mean.astype(np.float32)
        self._basis = np.c_[rigid.T, modes].astype(np.float32)
        self._penalty = np.diag(np.r_[np.full(4, 1e-6), _STIFFNESS / variances]).astype(np.float32)

    def fit(self, responses: Responses, shape: Floats, reach: float, steps: int) -> Floats:
        """Climb from `shape` to the likeliest shape within about `reach`, all in canvas pixels."""
        xs, ys = responses.votes[..., 0], responses.votes[..., 1]
        # The mean-shift kernel starts wide enough to feel distant votes, and narrows.
        for step in range(steps):
            sharpness = 1 / (responses.variances + (reach / 2) ** (2 - 2 * step / steps))
            distances = (xs - shape[:, :1]) ** 2 + (ys - shape[:, 1:]) ** 2
            shares = sharpness * np.exp(np.maximum(-0.5 * sharpness * distances, -30))
            shares *= sharpness / (shares.sum(axis=1, keepdims=True) + _STRAY * xs.shape[1])
            # A point pulls towards its mean-shift target as hard as its votes are sure.
            pull = shares.sum(axis=1)
            targets = (shares[:, None] @ responses.votes)[:, 0] / pull[:, None]
            weighted = self._basis.T * pull.repeat(2)
            parameters = lapack.sposv(
                weighted @ self._basis + self._penalty, weighted @ (targets.ravel() - self._mean)
            )[1]
            shape = (self._mean + self._basis @ parameters).reshape(-1, 2)
        return shape
