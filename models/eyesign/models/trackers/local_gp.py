"""The tracker that needs no download: the local GP fits the landmarks."""

import math

import numpy as np

from eyesign.core.face.geometry import pose_of
from eyesign.core.types import Face, FacePose, Floats, Image
from eyesign.models.landmarks.bank import shipped_bank
from eyesign.models.landmarks.doubt import is_lost
from eyesign.models.landmarks.live import LiveFitter
from eyesign.models.landmarks.shapes import JAW, eye_opening
from eyesign.models.landmarks.still import place
from eyesign.models.trackers.finder import Finder

# MediaPipe, whose crops the detector learned from, puts the eye corners this much further apart.
_WIDENING = 1.04
# How fast the distance between the corners is relearned, per fit, with open and with narrow eyes.
_OPEN_RATE, _NARROW_RATE, _NARROW_OPENING = 0.3, 0.01, 0.2


class LocalGpTracker(Finder):
    def __init__(self) -> None:
        super().__init__()
        self._live = LiveFitter()
        self._pose: FacePose | None = None
        self._span_per_jaw: float | None = None

    def track(self, image: Image, pose: FacePose) -> Face | None:
        last = self._pose
        following = last and math.dist((last.x, last.y), (pose.x, pose.y)) < last.span / 2
        fit = self._live.fit(image) if following else None
        if fit is None:
            # A jerk of the head can outrun the fine processes, but not the coarse ones.
            self._live.reset()
            placed = place(shipped_bank(), image, pose)
            fit = self._live.fit(image, placed.points) if placed.believed else None
            if fit is None or is_lost(fit.doubt):
                self.reset()
                return None
        points = self._with_steady_corners(fit.points)
        self._pose = pose_of(points)
        return Face(points)

    def reset(self) -> None:
        self._pose = self._span_per_jaw = None

    def close(self) -> None:
        """It holds nothing but memory."""

    def _with_steady_corners(self, fitted: Floats) -> Floats:
        """Keep the outer eye corners at their usual share of the jaw's width while eyes are narrow.

        A squeeze buries them, so their fit slides inwards and would zoom the crop.
        """
        across = fitted[45] - fitted[36]
        span = float(np.linalg.norm(across))
        jaw = float((fitted[JAW] @ across).std()) / span
        rate = _NARROW_RATE if eye_opening(fitted).min() < _NARROW_OPENING else _OPEN_RATE
        known = self._span_per_jaw or span / jaw
        self._span_per_jaw = known + rate * (span / jaw - known)
        outwards = across * (_WIDENING * self._span_per_jaw * jaw / span - 1) / 2
        points = fitted.copy()
        points[36] -= outwards
        points[45] += outwards
        return points
