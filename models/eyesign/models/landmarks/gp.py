"""Gaussian-process regression from a patch's features to the way to its landmark.

The kernel is the squared exponential. Both coordinates share it, and so share one variance.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack
from threadpoolctl import threadpool_limits

from eyesign.core.types import Floats

# Keeps the kernel matrix positive definite in single precision, even if examples repeat.
_LEAST_NOISE = 1e-2
# Lengths and noises from which the search for the best ones starts.
_FIRST_GUESSES = ((0.5, 0.1), (0.7, 0.1), (0.5, 0.2))
# Rows of a Cholesky factor that are solved for at once.
_BLOCK = 30


class Kernel(NamedTuple):
    length: float
    signal: float
    """The prior variance of an offset, in square pixels."""
    noise: float
    """The variance of an example's noise, as a fraction of `signal`."""


@cache
def _use_one_blas_thread() -> None:
    """Matrices this small gain nothing from threads, which would spin on the cores of others."""
    threadpool_limits(1, "blas")


class Processes:
    """Independent processes, one per kernel, that are fitted one by one and asked all at once."""

    def __init__(self, kernels: Floats, examples: int, features: int) -> None:
        _use_one_blas_thread()
        self._length, self._signal, self._noise = kernels.astype(np.float32).T
        self._inputs = np.zeros((len(kernels), features + 2, examples), np.float32)
        self._weights = np.zeros((len(kernels), examples, 2), np.float32)
        self._factors = np.zeros((len(kernels), examples, examples), np.float32)

    def fit(self, index: int, features: Floats, offsets: Floats) -> None:
        """Give one process its examples x features and examples x 2 offsets."""
        rows = _extended(features, self._length[index])
        inputs, matrix = self._inputs[index], self._factors[index]
        inputs[:-2], inputs[-2], inputs[-1] = rows[:, :-2].T, rows[:, -1], rows[:, -2]
        np.exp(np.matmul(rows, inputs, out=matrix), out=matrix)
        np.fill_diagonal(matrix, 1 + self._noise[index])
        # The transpose is in Fortran's order, so LAPACK factorises it where it lies.
        lapack.spotrf(matrix.T, lower=True, overwrite_a=True)
        self._weights[index] = lapack.spotrs(matrix.T, offsets, lower=True)[0]
        # With the blocks of its diagonal inverted, `variances` needs only products. Those serve all
        # processes in one call and, unlike SciPy's solvers, let other threads run.
        for first in range(0, len(matrix), _BLOCK):
            block = matrix[first : first + _BLOCK, first : first + _BLOCK]
            block.T[:] = lapack.strtri(block.T, lower=True)[0]

    def covariances(self, features: Floats) -> Floats:
        """Between processes x places x features and each process's examples, over `signal`."""
        exponents = _extended(features, self._length[:, None, None]) @ self._inputs
        return np.asarray(np.exp(exponents, out=exponents))

    def means(self, covariances: Floats) -> Floats:
        """Processes x places x 2 predicted offsets: the paper's equation 2."""
        return covariances @ self._weights

    def variances(self, covariances: Floats, which: slice = np.s_[:]) -> Floats:
        """Processes x places variances, of all or some processes: equation 3."""
        factors, solved = self._factors[which], covariances[which].copy()
        for first in range(0, solved.shape[-1], _BLOCK):
            block = slice(first, first + _BLOCK)
            rest = solved[..., block] - solved[..., :first] @ factors[:, :first, block]
            solved[..., block] = rest @ factors[:, block, block]
        unexplained = 1 - np.einsum("...i,...i", solved, solved)
        return np.asarray(self._signal[which, None] * unexplained.clip(1e-4))


def _extended(features: Floats, length: Floats) -> Floats:
    """Rows (x, -x·x/2, 1): times (y, 1, -y·y/2) they give the kernel's exponent in one product."""
    rows = np.ones((*features.shape[:-1], features.shape[-1] + 2), np.float32)
    scaled = np.divide(features, length, out=rows[..., :-2])
    rows[..., -2] = -0.5 * np.einsum("...i,...i", scaled, scaled)
    return rows


def learn_kernel(features: Floats, offsets: Floats) -> Kernel:
    """The hyperparameters under which the examples have the greatest marginal likelihood."""
    from scipy.optimize import minimize  # Slow to import, and only training needs it.

    _use_one_blas_thread()
    norms = (features**2).sum(axis=1)
    distances = norms[:, None] + norms - 2 * features @ features.T

    def evidence(logs: Floats) -> tuple[float, Kernel]:
        length, noise = map(float, np.exp(logs))
        matrix = np.exp(distances * np.float32(-0.5 / length**2))
        np.fill_diagonal(matrix, 1 + noise)
        factor = lapack.spotrf(matrix.T, lower=True, overwrite_a=True, clean=False)[0]
        # For a given length and noise, the best signal variance has a closed form.
        signal = float((blas.strsm(1.0, factor, offsets, lower=True) ** 2).mean())
        cost = 0.5 * np.log(signal) + np.log(factor.diagonal()).mean()
        return float(cost), Kernel(length, signal, noise)

    best = minimize(
        lambda logs: evidence(logs)[0],
        np.log(_FIRST_GUESSES[0]),
        method="Nelder-Mead",
        bounds=np.log([(0.1, 10), (_LEAST_NOISE, 10)]),
        options={"xatol": 0.05, "fatol": 1e-4, "initial_simplex": np.log(_FIRST_GUESSES)},
    )
    return evidence(best.x)[1]
