"""Response maps: kernel density estimates over where the processes say each landmark is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eyesign.core.types import Floats
from eyesign.models.landmarks.shapes import CANVAS, POINTS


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

    @cached_property
    def picture(self) -> Floats:
        """All the points' maps on the canvas, 0-1, for showing."""
        steps = np.broadcast_to(np.arange(CANVAS, dtype=np.float32), (POINTS, CANVAS))
        peak = 1 / (2 * np.pi * float(np.quantile(self.variances, 0.25)))
        return np.asarray(np.sqrt(self.maps(steps, steps).max(axis=0) / peak).clip(0, 1))


def bell(distances: Floats, variances: Floats) -> Floats:
    """A Gaussian of height 1."""
    # Products of smaller values are subnormal numbers, which are very slow.
    return np.asarray(np.exp(np.maximum(distances**2 / (-2 * variances), -25)))


def grid(reach: float, side: int) -> Floats:
    """The side² x 2 offsets of a square of test places that extends `reach` pixels each way."""
    steps = np.linspace(-reach, reach, side, dtype=np.float32)
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
