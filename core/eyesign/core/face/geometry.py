"""Face geometry: where a face is, and levelled views of it."""

import math
from typing import cast

import cv2
import numpy as np

from eyesign.core.types import CropShape, FacePose, Floats, Image

VIEW = 256
"""Side in pixels of the square views that trackers search."""

# Outer eye corners are about this much further apart than the eyes are from the mouth.
_SPAN_PER_DROP = 1.25
# An eye is shut when its height is less than this share of its width.
_SHUT = 0.13


def pose_of(points: Floats) -> FacePose:
    """The place of 68 landmarks."""
    right, left = points[36], points[45]
    centre = (right + left) / 2
    # A turned head's eyes draw together, but its mouth stays as far below them. The corners of the
    # mouth drop when it opens, so that measure is only a floor, set well under its usual value.
    drop = float(np.linalg.norm((points[48] + points[54]) / 2 - centre))
    span = max(float(np.linalg.norm(left - right)), 0.85 * _SPAN_PER_DROP * drop)
    angle = math.atan2(left[1] - right[1], left[0] - right[0])
    return FacePose(float(centre[0]), float(centre[1]), span, angle)


def turn_of(points: Floats) -> float:
    """How far the nose lies towards one eye, in half-spans: 0.45 is a turn of about 30 degrees."""
    across = points[45] - points[36]
    return 2 * float((points[30] - points[36]) @ across / (across @ across)) - 1


def eyes_shut(points: Floats) -> bool:
    """By the lids alone, which every tracker gives. It does not tell a squeeze from sleep."""
    eyes = points[36:48].reshape(2, 6, 2)
    heights = np.linalg.norm(eyes[:, 1:3].mean(axis=1) - eyes[:, 4:].mean(axis=1), axis=1)
    return bool((heights < _SHUT * np.linalg.norm(eyes[:, 0] - eyes[:, 3], axis=1)).all())


def view_matrix(
    pose: FacePose, size: tuple[int, int], spans: tuple[float, float], drop: float
) -> Floats:
    """The 2 x 3 map from pixels of a levelled view to pixels of the picture.

    The view has `size` pixels, covers `spans`, and is centred `drop` spans below the eye line.
    """
    cos, sin = math.cos(pose.angle), math.sin(pose.angle)
    turn = np.array([[cos, -sin], [sin, cos]]) * pose.span
    linear = turn * (np.array(spans) / size)
    centre = np.array([pose.x, pose.y]) + turn[:, 1] * drop
    return np.column_stack([linear, centre - linear @ ((np.array(size) - 1) / 2)]).astype(
        np.float32
    )


def cut(image: Image, matrix: Floats, size: tuple[int, int], smooth: bool = True) -> Image:
    """The view that `matrix` describes.

    A `smooth` view is averaged as it is reduced, so that fine detail does not alias, and repeats
    the picture's edge. Any other is black out there, where streaks would hide faces from trackers.
    """
    # On so few numbers, NumPy would take longer than the warp.
    to_x, to_y = matrix.tolist()
    (left, right), (top, bottom) = _reach(to_x, size), _reach(to_y, size)
    (height, width), reduction = image.shape[:2], math.hypot(to_x[0], to_y[0])
    if smooth and reduction > 2.25 and min(height, width) >= 2:
        # Halving the part that is needed is far quicker than sampling it finely.
        rows, columns = _even_part(top, bottom, height), _even_part(left, right, width)
        half = cv2.resize(image[rows, columns], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        to_x[2] -= columns.start + 0.5
        to_y[2] -= rows.start + 0.5
        return cut(cast(Image, half), np.divide([to_x, to_y], 2, dtype=np.float32), size)
    fine = 2 if smooth and reduction > 1.25 else 1
    finer = [(a / fine, b / fine, c - (a + b) / fine * (fine - 1) / 2) for a, b, c in (to_x, to_y)]
    repeats = smooth and (min(left, top) < 0 or right > width - 1 or bottom > height - 1)
    view = cv2.warpAffine(
        image,
        np.array(finer),
        (size[0] * fine, size[1] * fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        # Being ready to repeat the edge doubles the time.
        borderMode=cv2.BORDER_REPLICATE if repeats else cv2.BORDER_CONSTANT,
    )
    return cast(Image, view if fine == 1 else cv2.resize(view, size, interpolation=cv2.INTER_AREA))


def _reach(row: list[float], size: tuple[int, int]) -> tuple[float, float]:
    """The least and the most that one row of a map gives, just outside a view."""
    corners = [row[0] * x + row[1] * y + row[2] for x in (-1, size[0]) for y in (-1, size[1])]
    return min(corners), max(corners)


def _even_part(low: float, high: float, length: int) -> slice:
    """An even number of a picture's rows or columns, with a margin around `low` to `high`."""
    first = int(min(max(low - 4, 0), length - 2))
    return slice(first, first + (int(min(max(high + 6, first + 2), length)) - first) // 2 * 2)


def mapped(points: Floats, matrix: Floats) -> Floats:
    """N x 2 points through a 2 x 3 map."""
    return (points @ matrix[:, :2].T + matrix[:, 2]).astype(np.float32)


def eye_crop(image: Image, pose: FacePose, shape: CropShape) -> Image:
    return cut(image, view_matrix(pose, shape.size, shape.spans, -shape.rise), shape.size)
