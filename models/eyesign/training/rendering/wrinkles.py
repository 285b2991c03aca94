"""Made-up wrinkles, drawn on a flat sheet that lies over the eyes of the rig's mean head."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from eyesign.core.types import Floats
from eyesign.training.rendering.expressions import Expression

PIXELS_PER_CM = 14
SHEET = (224, 160)
"""Width and height. Its centre lies midway between the eyes; columns run to the person's left."""

_Stroke = tuple[float, float, float, float, float]
"""Start x and y in cm (y up), direction in degrees, length, and turn in degrees along the way."""


def bump(values: Floats, centre: float, width: float) -> Floats:
    """A bell of height 1, for the reach of a fold or a pull."""
    return np.asarray(np.exp(-(((values - centre) / width) ** 2)), np.float32)


def blurred(plane: ArrayLike, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(np.asarray(plane, np.float32), (0, 0), sigma), np.float32)


def _crows_feet(rng: np.random.Generator) -> Iterator[_Stroke]:
    for angle in rng.uniform(-50, 30, rng.integers(2, 6)):
        x, length = rng.uniform(4.2, 4.8), rng.uniform(0.8, 2)
        yield x, angle / 90 - 0.1, angle, length, rng.normal(-15, 15)


def _lids(rng: np.random.Generator) -> Iterator[_Stroke]:
    for _ in range(rng.integers(1, 5)):
        below = rng.uniform(0.6, 1.6)
        x, length = rng.uniform(1.3, 2.4), rng.uniform(1.5, 3.2)
        yield x, -below + 0.2, rng.uniform(-40, 0), length, rng.uniform(0, 55)
    for _ in range(rng.integers(0, 4)):
        x, y = rng.uniform(1.2, 2.0), rng.uniform(0.0, 1.0)
        yield x, y, rng.uniform(10, 55), rng.uniform(0.8, 2.6), rng.uniform(-60, 0)


def _glabella(rng: np.random.Generator) -> Iterator[_Stroke]:
    for _ in range(rng.integers(1, 3)):
        x, y = rng.uniform(0.1, 1.0), rng.uniform(0.7, 1.5)
        yield x, y, rng.normal(92, 10), rng.uniform(1, 2.4), rng.normal(-10, 20)


def _nose(rng: np.random.Generator) -> Iterator[_Stroke]:
    for _ in range(rng.integers(0, 3)):
        yield 0.0, rng.uniform(0, 1.1), rng.normal(0, 8), rng.uniform(0.6, 1.4), rng.normal(-20, 20)
    for _ in range(rng.integers(1, 4)):
        x, y = rng.uniform(1.1, 1.8), rng.uniform(-1.0, 0.0)
        yield x, y, rng.uniform(-150, -105), rng.uniform(0.7, 1.6), rng.normal(10, 15)


def _forehead(rng: np.random.Generator) -> Iterator[_Stroke]:
    for y in rng.uniform(3.2, 5.2, rng.integers(1, 4)):
        yield 0.0, y, rng.normal(8, 5), rng.uniform(3, 5), rng.normal(-20, 8)


def _grooves(rng: np.random.Generator, strokes: Iterator[_Stroke], side: int) -> Floats:
    sheet = np.zeros(SHEET[::-1], np.uint8)
    along = np.linspace(0, 1, 9)
    for x, y, degrees, length, turn in strokes:
        heading = np.radians(degrees + turn * along + rng.normal(0, 5, 9))
        path = np.cumsum(np.column_stack([np.cos(heading), np.sin(heading)]), 0) * length / 9
        pixels = (path + np.array([x, y])) * (side, -1) * PIXELS_PER_CM + np.array(SHEET) / 2
        ends = np.rint(pixels * 16).astype(int).tolist()
        depth = rng.uniform(120, 255) * np.sin(np.pi * (0.15 + 0.8 * along))
        for index in range(8):
            cv2.line(sheet, ends[index], ends[index + 1], depth[index], 1, cv2.LINE_AA, 4)
    lines = sheet.astype(np.float32) / 255
    # A sharp crease at the bottom of a wider fold.
    crease, fold = blurred(lines, rng.uniform(0.7, 1.3)), blurred(lines, rng.uniform(2, 3.5))
    return np.asarray(crease * rng.uniform(0.4, 1.3) + fold * rng.uniform(1.5, 4.5), np.float32)


@dataclass(frozen=True)
class Wrinkles:
    layers: Floats
    """Depths: 2 sides x 5 regions x the sheet."""
    permanent: Floats
    """How much of each region shows at rest."""
    yielding: Floats
    """How much each region creases under tension. Children's skin barely does."""

    @classmethod
    def random(cls, rng: np.random.Generator, youth: float) -> "Wrinkles":
        regions = (_crows_feet, _lids, _glabella, _nose, _forehead)
        layers = np.array(
            [[_grooves(rng, each(rng), side) for each in regions] for side in (-1, 1)]
        )
        age = (1 - youth) * rng.random() ** 2
        permanent = age * rng.uniform(0.2, 0.9, 5) * (1, 1, 1, 0.4, 1)
        yielding = rng.uniform(0.3, 1.3, 5) * (1, 1, 1.4, 1.3, 1) * (1 - 0.4 * youth)
        return cls(layers, permanent.astype(np.float32), yielding.astype(np.float32))

    def depth(self, expression: Expression) -> Floats:
        """The sheet for one expression: 0 is smooth skin and 1 a deep crease."""
        e = expression
        tension = [
            [
                max(e.squeeze[side], 0.6 * e.smile),
                max(e.squeeze[side], 0.3 * e.smile),
                e.frown[side],
                max(e.sneer[side], 0.6 * e.squeeze[side]),
                e.brows_up,
            ]
            for side in (0, 1)
        ]
        weights = (self.permanent + self.yielding * np.array(tension)).astype(np.float32)
        return np.asarray(np.tensordot(weights, self.layers, 2), np.float32)
