"""Says whether a picture is good enough to watch, and what would make it better."""

import math
from enum import Enum, auto

import cv2
import numpy as np

from eyesign.core.face.change import median
from eyesign.core.face.geometry import pose_of, turn_of
from eyesign.core.types import Floats, Frame, GapReason, TrackedFace

# Where the detector begins to miss squeezes or imagine them: see tests/benchmarks/poor_pictures.py.
_MIN_SPAN, _MIN_CONTRAST, _MIN_CONTRAST_TO_NOISE = 17, 9, 8
_MIN_SHARPNESS, _MIN_UNBLEACHED = 0.41, 0.2
# A verdict changes after this many steps against it, which are too few to make an episode. A poor
# picture must clear the limits by this factor, so that one on their edge does not flicker.
_STEPS, _RECOVERY = 3, 1.06
_GOOD_SPAN, _GOOD_CONTRAST, _GOOD_TURN = 55, 22, 0.45
_BLACK, _DARK, _WHITE = 8, 30, 245
# Detail is measured in pixels of a crop this wide.
_WIDTH = 112
# Noise puts this share of its level into the fine detail, where it would pass for sharpness.
_NOISE_IN_DETAIL = 0.35


class Advice(Enum):
    CLOSER = auto()
    MORE_LIGHT = auto()
    FROM_THE_FRONT = auto()


def why_faceless(frame: Frame, reason: GapReason) -> GapReason:
    """Blame the picture, if it is too dark for a face to be found."""
    # Not the very brightest, because a dead camera may still print the time in one corner.
    brightness = np.percentile(frame.picture.stretched(frame.grey[::16, ::16]), 99)
    if brightness > _DARK:
        return reason
    return GapReason.BLACK if brightness <= _BLACK else GapReason.POOR_PICTURE


class PictureCheck:
    """Handed one face step by step, it says when the eyes are not shown well enough to judge."""

    def __init__(self) -> None:
        self._poor: bool | None = None
        self._dissent = 0
        self._last: tuple[TrackedFace, float] | None = None

    def too_poor(self, tracked: TrackedFace) -> bool:
        if not self._last or self._last[0] is not tracked:
            self._last = tracked, _headroom(tracked)
        poor = self._last[1] < (_RECOVERY if self._poor else 1)
        self._dissent = self._dissent + 1 if poor != self._poor else 0
        if self._poor is None or self._dissent >= _STEPS:
            self._poor, self._dissent = poor, 0
        return self._poor


def advice_for(tracked: TrackedFace) -> list[Advice]:
    """What to change about the camera's placement. Empty when it is fine."""
    points = tracked.face.points
    checks = {
        Advice.CLOSER: pose_of(points).span < _GOOD_SPAN,
        Advice.MORE_LIGHT: _contrast(tracked.crop.astype(np.float32)) < _GOOD_CONTRAST,
        Advice.FROM_THE_FRONT: abs(turn_of(points)) > _GOOD_TURN,
    }
    return [advice for advice, needed in checks.items() if needed]


def _headroom(tracked: TrackedFace) -> float:
    """The worst of the picture's measures, as a multiple of its limit."""
    grey = tracked.crop.astype(np.float32)
    pixel = grey.shape[1] / _WIDTH
    soft, softer, softest = (cv2.GaussianBlur(grey, (0, 0), n * pixel) for n in (1, 2, 4))
    contrast, noise = _contrast(grey), median(np.abs(grey - soft)[::3, ::3])
    bands = (soft - softer, softer - softest)
    fine, coarse = (cv2.meanStdDev(band[4:-4, 4:-4])[1].item() ** 2 for band in bands)
    sharpness = math.sqrt(max(0, fine - (_NOISE_IN_DETAIL * noise) ** 2) / (coarse + 1e-6))
    return min(
        pose_of(tracked.face.points).span / _MIN_SPAN,
        contrast / max(_MIN_CONTRAST, _MIN_CONTRAST_TO_NOISE * noise),
        sharpness / _MIN_SHARPNESS,
        int(np.count_nonzero(tracked.crop < _WHITE)) / grey.size / _MIN_UNBLEACHED,
    )


def _contrast(grey: Floats) -> float:
    """Grey levels between the darkest and brightest parts, with the noise averaged away."""
    darkest, brightest, *_ = cv2.minMaxLoc(cv2.resize(grey, (16, 8), interpolation=cv2.INTER_AREA))
    return brightest - darkest
