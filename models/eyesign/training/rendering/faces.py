"""Whole random faces with their exact landmarks."""

import cv2
import numpy as np

from eyesign.core.types import Floats, Image
from eyesign.training.rendering.expressions import Expression, any_expression
from eyesign.training.rendering.rig import Rig
from eyesign.training.rendering.scene import Shot, render


def random_background(rng: np.random.Generator, size: tuple[int, int]) -> Image:
    """Soft patches of one muted colour, of that width and height."""
    cells = rng.integers(2, 9)
    patches = rng.uniform(30, 220) + rng.normal(0, 15, 3) + rng.normal(0, 25, (cells, cells, 1))
    small = np.clip(patches, 0, 255).astype(np.uint8)
    return np.asarray(cv2.resize(small, size, interpolation=cv2.INTER_CUBIC), np.uint8)


def random_face(
    rig: Rig, rng: np.random.Generator, side: int = 256, expression: Expression | None = None
) -> tuple[Image, Floats]:
    """A square picture of a new person under a new light, and the 68 points in iBUG order."""
    return render(
        rig,
        rig.random_head(rng),
        expression or any_expression(rng),
        Shot.random(rng),
        random_background(rng, (side, side)),
        centre=(side * 0.5, side * 0.4),
        span=side * 0.33,
    )
