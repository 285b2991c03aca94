"""Says whether a picture is good enough to watch, and what would make it better."""

from enum import Enum, auto

import cv2
import numpy as np

from eyesign.core.face.geometry import pose_of, turn_of
from eyesign.core.types import GapReason, Image, TrackedFace

_MIN_SPAN, _GOOD_SPAN = 24, 55
_MIN_CONTRAST, _GOOD_CONTRAST = 6, 22
_BLACK, _DARK = 8, 30
_GOOD_TURN = 0.45


class Advice(Enum):
    CLOSER = auto()
    MORE_LIGHT = auto()
    FROM_THE_FRONT = auto()


def is_black(image: Image) -> bool:
    return _brightness(image) <= _BLACK


def why_faceless(image: Image, reason: GapReason) -> GapReason:
    """Blame the picture, if it is too dark for a face to be found."""
    if _brightness(image) > _DARK:
        return reason
    return GapReason.BLACK if is_black(image) else GapReason.POOR_PICTURE


def too_poor(tracked: TrackedFace) -> bool:
    return pose_of(tracked.face.points).span < _MIN_SPAN or _contrast(tracked.crop) < _MIN_CONTRAST


def advice_for(tracked: TrackedFace) -> list[Advice]:
    """What to change about the camera's placement. Empty when it is fine."""
    points = tracked.face.points
    checks = {
        Advice.CLOSER: pose_of(points).span < _GOOD_SPAN,
        Advice.MORE_LIGHT: _contrast(tracked.crop) < _GOOD_CONTRAST,
        Advice.FROM_THE_FRONT: abs(turn_of(points)) > _GOOD_TURN,
    }
    return [advice for advice, needed in checks.items() if needed]


def _contrast(crop: Image) -> float:
    """Grey levels between the darkest and brightest parts, with the noise averaged away."""
    coarse = cv2.resize(
        cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (16, 8), interpolation=cv2.INTER_AREA
    )
    return float(np.ptp(coarse))


def _brightness(image: Image) -> float:
    # Not the very brightest, because a dead camera may still print the time in one corner.
    return float(np.percentile(image[::16, ::16, 1], 99))
