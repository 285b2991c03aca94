"""Face geometry: where a face is, and levelled views of it."""

import cmath
import math
from typing import cast

import cv2
import numpy as np

from eyesign.core.types import CropShape, FacePose, Floats, Head, Image

# Outer eye corners are about this much further apart than the eyes are from the mouth.
_SPAN_PER_DROP = 1.25
# In a three-quarter view, the eye corners are this share of their full distance apart.
_THREE_QUARTERS = 0.66
# Spans from the middle of a crop to the one eye of a profile.
_NEAR_EYE = 0.27
_MIDDLE, _JITTER = 0.35, 0.05
# The mean of the shipped landmark bank, in hundredths of a span from between the eyes.
# fmt: off
_USUAL_FACE = np.divide([
    -82, 3, -81, 26, -79, 48, -76, 71, -69, 94, -55, 112, -39, 126, -21, 139, 0, 141, 21, 139,
    39, 126, 55, 112, 69, 94, 76, 71, 79, 48, 81, 26, 82, 3, -67, -17, -56, -25, -41, -27, -27,
    -26, -14, -20, 14, -20, 27, -26, 41, -27, 56, -25, 67, -17, 0, -4, 0, 10, 0, 24, 0, 39, -17,
    48, -8, 51, 0, 54, 9, 51, 17, 48, -50, 0, -42, -3, -31, -3, -23, 1, -33, 2, -43, 2, 23, 1,
    31, -3, 42, -3, 50, 0, 43, 2, 33, 2, -35, 77, -21, 71, -10, 69, 0, 71, 10, 69, 22, 71, 35,
    77, 22, 90, 10, 96, 0, 97, -10, 96, -22, 90, -29, 77, -9, 76, 0, 76, 9, 76, 29, 77, 9, 85,
    0, 86, -9, 85,
], 100, dtype=np.float32).reshape(68, 2)
# fmt: on


def pose_of(points: Floats) -> FacePose:
    """Return the place of 68 landmarks, from the front view to a full profile."""
    right, left, down = _axes(points)
    # A turned head's eyes draw together, but its mouth stays as far below them. The corners of the
    # mouth drop when it opens, so that measure is only a floor, set well under its usual value.
    span = max(abs(left - right), 0.85 * _SPAN_PER_DROP * abs(down))
    centre, across = (right + left) / 2, left - right
    # In profile the eye line has no direction, and the near eye must keep its half of the crop.
    if side := _sideways(points):
        level, share = -1j * down / abs(down), abs(side)
        near = complex(*points[36:42].mean(0) if side > 0 else points[42:48].mean(0))
        centre += share * (near + math.copysign(_NEAR_EYE, side) * span * level - centre)
        across += share * (span * level - across)
    return FacePose(centre.real, centre.imag, span, cmath.phase(across))


def _axes(points: Floats) -> tuple[complex, complex, complex]:
    """The outer corners of the right eye and the left, and the way from them to the mouth."""
    right, left, *mouth = (complex(x, y) for x, y in points[[36, 45, 48, 54]].tolist())
    return right, left, (sum(mouth) - right - left) / 2


def _sideways(points: Floats) -> float:
    """0 up to a three-quarter view, then to 1 for the right profile or -1 for the left."""
    right, left, down = _axes(points)
    level = -1j * down / (abs(down) + 1e-6)
    width = ((left - right) * level.conjugate()).real / (_SPAN_PER_DROP * abs(down) + 1e-6)
    nose = ((complex(*points[30]) - (right + left) / 2) * level.conjugate()).real
    return math.copysign(min(max((_THREE_QUARTERS - width) / 0.25, 0), 1), nose)


def eyes_in_view(points: Floats) -> tuple[float, float]:
    """Return how far the right eye and the left face the camera: 1, or 0 behind the nose."""
    side = _sideways(points)
    return 1 + min(side, 0), 1 - max(side, 0)


def turn_of(points: Floats) -> float:
    """How far the nose lies towards one eye, in half-spans: 0.45 is a turn of about 30 degrees."""
    across = points[45] - points[36]
    return 2 * float((points[30] - points[36]) @ across / (across @ across)) - 1


def outline(head: Head) -> Floats:
    """Return a usual face's 68 points at a head's place, the nose towards an eye that is hidden."""
    points = _USUAL_FACE.copy()
    points[27:36, 0] += _NEAR_EYE * (head.seen[0] - head.seen[1])
    return mapped(points, view_matrix(head.pose, (1, 1), (1, 1), 0))


def carried(points: Floats, then: FacePose, now: FacePose) -> Floats:
    """Return points as they lie once their head has moved from one pose to another."""
    turn = cmath.rect(now.span / then.span, now.angle - then.angle)
    # Within this, a head's size and angle only seem to change, and following would shake the crop.
    turn = 1 + (turn - 1) * max(0.0, 1 - _JITTER / (abs(turn - 1) + 1e-9))
    shift = complex(now.x, now.y) - turn * complex(then.x, then.y)
    rows = [[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]]
    return mapped(points, np.array(rows, np.float32))


def middle(pose: FacePose) -> tuple[float, float]:
    """Return the middle of a face, which lies below its eyes."""
    drop = _MIDDLE * pose.span
    return pose.x - math.sin(pose.angle) * drop, pose.y + math.cos(pose.angle) * drop


def spans_between(one: FacePose, other: FacePose) -> float:
    """Return the distance between two faces, in spans of the larger."""
    return math.dist(middle(one), middle(other)) / max(one.span, other.span)


def agree(one: FacePose, other: FacePose, leeway: float = 1) -> bool:
    """Return whether two accounts of a face give it the same place, size and angle."""
    near = math.hypot(one.x - other.x, one.y - other.y) < 0.25 * leeway * other.span
    level = abs(math.remainder(one.angle - other.angle, math.tau)) < 0.5 * leeway
    return near and level and abs(math.log(one.span / other.span)) < 0.33 * leeway


def view_matrix(
    pose: FacePose, size: tuple[int, int], spans: tuple[float, float], drop: float
) -> Floats:
    """The 2 x 3 map from pixels of a levelled view to pixels of the picture.

    The view has `size` pixels, covers `spans`, and is centred `drop` spans below the eye line.
    """
    # On so few numbers, NumPy's arithmetic would take longer than the warp.
    turn = cmath.rect(pose.span, pose.angle)
    across, down = turn * spans[0] / size[0], turn * 1j * spans[1] / size[1]
    centre = complex(pose.x, pose.y) + turn * 1j * drop
    corner = centre - (across * (size[0] - 1) + down * (size[1] - 1)) / 2
    rows = [[across.real, down.real, corner.real], [across.imag, down.imag, corner.imag]]
    return np.array(rows, np.float32)


def cut(image: Image, matrix: Floats, size: tuple[int, int], smooth: bool = True) -> Image:
    """The view that `matrix` describes.

    A `smooth` view is averaged as it is reduced, so that fine detail does not alias, and repeats
    the picture's edge. Any other is black out there, where streaks would hide faces from trackers.
    """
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
