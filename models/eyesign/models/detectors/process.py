"""The Gaussian-process classifier that lessons are made with."""

import numpy as np
from numpy.typing import NDArray

from eyesign.core.types import Floats
from eyesign.models.detectors.signals import SIGNALS, expit

Doubles = NDArray[np.float64]
Scale = tuple[tuple[float, ...], float, float]
"""How much each of an eye's signals counts, the two eyes' distance apart, and the embedding."""


def scaled(looks: Floats | Doubles, scale: Scale) -> Doubles:
    eye, apart, embedding = scale
    weights = np.r_[eye, apart * np.array(eye), np.full(looks.shape[1] - SIGNALS, embedding)]
    return np.asarray(looks * weights)


def squared_distances(new: Doubles, known: Doubles) -> Doubles:
    return np.asarray((new**2).sum(1)[:, None] + (known**2).sum(1) - 2 * new @ known.T)


def kernel(new: Doubles, known: Doubles, spread: float, reach: float) -> Doubles:
    """Return the prior covariance, of `spread` logits, which fades over the distance `reach`."""
    return np.asarray(spread**2 * np.exp(-0.5 * squared_distances(new, known) / reach**2))


def fitted_weights(
    covariance: Doubles, margins: Doubles, real: NDArray[np.bool_], trust: Doubles
) -> Floats:
    """Weights such that `margins + covariance @ weights` is positive on the real rows.

    `trust` is how many observations each row counts for.
    """
    weights = np.zeros(len(real))
    for _ in range(30):
        # Newton's method for the posterior's mode, damped, as it starts far out on the sigmoid.
        chances = expit(margins + covariance @ weights)
        slopes = trust * (chances * (1 - chances) + 0.02)
        curvature = np.eye(len(real)) + slopes[:, None] * covariance
        step = np.linalg.solve(curvature, trust * (real - chances) - weights)
        weights += 0.5 * step
        if np.abs(covariance @ step).max(initial=0) < 0.02:
            break
    return weights.astype(np.float32)


def check_fit(rows: Floats, weights: Floats) -> None:
    """Raise `ValueError` unless there is one weight for each row, and all are numbers."""
    shaped = weights.shape == rows.shape[:1] and (rows.ndim == 2 or not rows.size)
    if not (shaped and np.isfinite(weights @ rows).all()):
        raise ValueError("its looks and weights are damaged")


def spaced(rows: Floats, count: int) -> Floats:
    """Exactly `count` rows, evenly spread, and repeated if there are fewer."""
    return np.asarray(rows[np.linspace(0, len(rows) - 1, count).round().astype(int)], np.float32)


def thinned(rows: Floats, most: int) -> Floats:
    """Keep at most `most` rows, by a seeded draw, since even steps could beat with a habit."""
    return rows[np.sort(np.random.default_rng(0).permutation(len(rows))[:most])]
