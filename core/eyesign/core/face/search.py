"""Looks for faces of any size and orientation, which trackers by themselves do not find."""

import math
from collections.abc import Sequence

import numpy as np

from eyesign.core.face.geometry import VIEW, cut, mapped, view_matrix
from eyesign.core.types import Area, FacePose, Floats, Image, Tracker

QUARTER_TURNS = (0.0, math.pi / 2, -math.pi / 2, math.pi)
# In a tile this wide, eye corners 60 px apart are still found.
_SMALLEST_TILE = 480
_TILE_STRIDE = 0.68
# A close view covers this many spans, and a face's middle lies this far below its eyes.
_CLOSE_SPANS, _MIDDLE = 3.4, 0.35
# A glimpse may be of an ear or a fist, and the face beside it.
_RECOVERY_SPANS = 5
# Second views of a face, each with its tilt and its width in spans.
_SECOND_VIEWS = ((0.35, 4.5), (0.0, 3.4), (-0.35, 2.8))
# A small face right beside a larger one must be found nearly as surely.
_AS_SURE = 0.8
_SIZE = (VIEW, VIEW)


def sweep(image: Image, area: Area) -> list[Floats]:
    """Maps of the views that together cover an area. The first is all of it, upright."""
    height, width = image.shape[:2]
    left, right = area.left * width, area.right * width
    top, bottom = area.top * height, area.bottom * height
    whole = max(right - left, bottom - top)
    finest = min(whole, max(_SMALLEST_TILE, max(width, height) / 4))
    levels = 1 + math.ceil(math.log2(whole / finest) - 0.45)
    return [
        view_matrix(FacePose(x, y, side, angle), _SIZE, (1, 1), 0)
        for side in np.geomspace(whole, finest, levels)
        for angle in QUARTER_TURNS
        for y in _centres(top, bottom, side)
        for x in _centres(left, right, side)
    ]


def faces_in(
    tracker: Tracker, image: Image, views: list[Floats], besides: Sequence[FacePose] = ()
) -> list[FacePose]:
    """The distinct faces in some views, each the right way up, and the surest first."""
    glimpses = [glimpse for view in views for glimpse in _find_in(tracker, image, view)]
    examined = list(besides)
    faces: list[FacePose] = []
    for glimpse, _ in sorted(glimpses, key=lambda glimpse: -glimpse[1]):
        if any(same_face(glimpse, other) for other in examined + faces):
            continue
        examined.append(glimpse)
        pose = upright(tracker, image, glimpse)
        if pose and not any(same_face(pose, other) for other in [*faces, *besides]):
            faces.append(pose)
    return faces


def upright(tracker: Tracker, image: Image, glimpse: FacePose) -> FacePose | None:
    """Look closely from four sides. An upside-down face is found too, but less surely."""
    x, y = middle(glimpse)
    closer = [
        found
        for turn in QUARTER_TURNS
        for found in _find_in(
            tracker,
            image,
            view_matrix(
                FacePose(x, y, glimpse.span * _CLOSE_SPANS, glimpse.angle + turn), _SIZE, (1, 1), 0
            ),
        )
        if same_face(found[0], glimpse)
    ]
    return max(closer, key=lambda found: found[1])[0] if closer else None


def is_convincing(tracker: Tracker, image: Image, pose: FacePose, beside: list[FacePose]) -> bool:
    """A face is found however it is looked at. A fist or a toy passes for one only by luck."""
    sureness = _sureness(tracker, image, pose)
    within_reach = [
        other
        for other in beside
        if other.span > pose.span and math.dist(middle(pose), middle(other)) < 2 * other.span
    ]
    return sureness > 0 and all(
        sureness > _AS_SURE * _sureness(tracker, image, other) for other in within_reach
    )


def middle(pose: FacePose) -> tuple[float, float]:
    drop = _MIDDLE * pose.span
    return pose.x - math.sin(pose.angle) * drop, pose.y + math.cos(pose.angle) * drop


def same_face(one: FacePose, other: FacePose) -> bool:
    return math.dist(middle(one), middle(other)) < 0.9 * max(one.span, other.span)


def in_picture(pose: FacePose, view: Floats) -> FacePose:
    """A place in a view, as a place in the picture."""
    x, y = mapped(np.array([[pose.x, pose.y]], np.float32), view)[0].tolist()
    scale, turn = math.hypot(view[0, 0], view[1, 0]), math.atan2(view[1, 0], view[0, 0])
    return FacePose(x, y, pose.span * scale, pose.angle + turn)


def around(pose: FacePose | None, image: Image, area: Area) -> FacePose:
    """The square in which to try hard for a face that was glimpsed, or else the whole area."""
    height, width = image.shape[:2]
    whole = max((area.right - area.left) * width, (area.bottom - area.top) * height)
    if pose and _RECOVERY_SPANS * pose.span < 0.7 * whole:
        return FacePose(*middle(pose), _RECOVERY_SPANS * pose.span, 0)
    x, y = (area.left + area.right) * width / 2, (area.top + area.bottom) * height / 2
    return FacePose(x, y, whole, 0)


def _sureness(tracker: Tracker, image: Image, pose: FacePose) -> float:
    """The least confidence with which the second views find this very face."""
    least = math.inf
    for tilt, spans in _SECOND_VIEWS:
        square = FacePose(*middle(pose), pose.span * spans, pose.angle + tilt)
        agreeing = [
            confidence
            for found, confidence in _find_in(tracker, image, view_matrix(square, _SIZE, (1, 1), 0))
            if same_face(found, pose)
            and math.cos(found.angle - pose.angle) > 0.85
            and 0.65 < found.span / pose.span < 1.5
        ]
        if not agreeing:
            return 0.0
        least = min(least, max(agreeing))
    return least


def _find_in(tracker: Tracker, image: Image, view: Floats) -> list[tuple[FacePose, float]]:
    found = tracker.find(cut(image, view, _SIZE, smooth=False))
    return [(in_picture(pose, view), confidence) for pose, confidence in found]


def _centres(low: float, high: float, side: float) -> list[float]:
    if side >= 0.9 * (high - low):
        return [(low + high) / 2]
    count = 1 + math.ceil((high - low - side) / (side * _TILE_STRIDE))
    return [float(centre) for centre in np.linspace(low + side / 2, high - side / 2, count)]
