"""Response maps: kernel density estimates over where the processes say each landmark is."""

from dataclasses import dataclass

import numpy as np

from eyesign.core.types import Floats


@dataclass(frozen=True)
class Responses:
    votes: Floats
    """68 x places x 2: each test place plus the offset predicted there, in canvas pixels."""
    variances: Floats
    """68 x places: the width of each vote's Gaussian kernel, in square pixels."""

    def maps(self, xs: Floats, ys: Floats) -> Floats:
        """68 x rows x columns densities, on a grid with 68 x columns `xs` and 68 x rows `ys`."""
        variances = self.variances[..., None]
        across = bell(xs[:, None] - self.votes[..., :1], variances)
        down = bell(ys[:, None] - self.votes[..., 1:], variances)
        down /= 2 * np.pi * variances * self.votes.shape[1]
        return down.transpose(0, 2, 1) @ across


def bell(distances: Floats, variances: Floats) -> Floats:
    """A Gaussian of height 1."""
    # Products of smaller values are subnormal numbers, which are very slow.
    return np.asarray(np.exp(np.maximum(distances**2 / (-2 * variances), -25)))


def grid(reach: float, side: int) -> Floats:
    """The side² x 2 offsets of a square of test places that extends `reach` pixels each way."""
    steps = np.linspace(-reach, reach, side, dtype=np.float32)
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
