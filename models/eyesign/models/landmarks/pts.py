"""Pictures, and iBUG's `.pts` files of their points. Files count pixels from 1, arrays from 0."""

from pathlib import Path
from typing import cast

import cv2
import numpy as np

from eyesign.core.errors import EyesignError, reading
from eyesign.core.system import atomic
from eyesign.core.types import Floats, Image
from eyesign.models.landmarks.shapes import POINTS


def read_picture(path: Path) -> Image:
    """RGB, and upright if the file says which way is up."""
    try:
        # It is mapped and not read, so that a huge file is refused from its header alone.
        with reading(path):
            image = cv2.imdecode(np.memmap(path, np.uint8, "r"), cv2.IMREAD_COLOR)
    except (cv2.error, ValueError) as error:
        if "CV_IO_MAX_IMAGE" in str(error):
            raise EyesignError(f"{path} is over the limit of 8K (8192×4320)") from error
        image = None
    if image is None:
        raise EyesignError(f"{path} is not a picture that eyesign can read")
    return cast(Image, cv2.cvtColor(image, cv2.COLOR_BGR2RGB))


def read_pts(path: Path) -> Floats:
    with reading(path):
        numbers = path.read_bytes().partition(b"{")[2].partition(b"}")[0].split()
    try:
        points = np.array([float(number) for number in numbers]).reshape(POINTS, 2)
    except ValueError as error:
        raise EyesignError(f"{path} does not hold {POINTS} points between braces") from error
    if not (np.abs(points) < 1e6).all() or (points[36] == points[45]).all():
        raise EyesignError(f"The points in {path} are not those of a face")
    return np.asarray(points - 1, np.float32)


def write_pts(path: Path, points: Floats) -> None:
    lines = ["version: 1", f"n_points: {POINTS}", "{", *(f"{x:.3f} {y:.3f}" for x, y in points + 1)]
    atomic.write(path, "\n".join([*lines, "}", ""]).encode())
