"""The tracker that needs no download: the local GP chooses among guesses, and follows the face."""

import math
from typing import cast

import cv2
import numpy as np

from eyesign.core.face.geometry import VIEW, pose_of
from eyesign.core.types import Face, FacePose, Floats, Image
from eyesign.models.landmarks.bank import shipped_bank
from eyesign.models.landmarks.doubt import is_lost
from eyesign.models.landmarks.fitter import Fitter
from eyesign.models.landmarks.live import LiveFitter
from eyesign.models.landmarks.placing import Placer
from eyesign.models.landmarks.shapes import JAW, eye_opening
from eyesign.models.landmarks.templates import USUAL_SCORE, templates_of
from eyesign.models.landmarks.viola_jones import ViolaJones
from eyesign.models.trackers.view_cache import Found, ViewCache

# Views are searched at half size, where a span of a tenth of the view makes a box this wide.
_SMALLEST_BOX = 22
# A quick and credulous search will do, because `track` rejects whatever is no face.
_SIZE_STEP, _FEWEST_VOTES = 1.2, 2
# Templates cost most on small faces, which are left to Viola-Jones and to closer views.
_SMALLEST_SPAN, _GUESSES, _TILT = 0.2 * VIEW, 3, math.pi / 4
# A guess with a lower score or a higher doubt seldom becomes a fit that is believed.
_LEAST_SCORE, _PROMISING = 4.0, 0.63
# MediaPipe, whose crops the detector learned from, puts the eye corners this much further apart.
_WIDENING = 1.04
# How fast the distance between the corners is relearned, per fit, with open and with narrow eyes.
_OPEN_RATE, _NARROW_RATE, _NARROW_OPENING = 0.3, 0.01, 0.2


class LocalGpTracker:
    def __init__(self) -> None:
        self._bank = shipped_bank()
        self._finder = ViolaJones()
        self._placer = Placer(self._bank, Fitter(self._bank))
        self._views = ViewCache(self._search)
        self._live = LiveFitter(self._bank)
        self._pose: FacePose | None = None
        self._span_per_jaw: float | None = None

    def find(self, view: Image) -> Found:
        return self._views.find(cast(Image, cv2.cvtColor(view, cv2.COLOR_RGB2GRAY)))

    def track(self, image: Image, pose: FacePose) -> Face | None:
        last = self._pose
        following = last and math.dist((last.x, last.y), (pose.x, pose.y)) < last.span / 2
        fit = self._live.fit(image) if following else None
        if fit is None:
            # A jerk of the head can outrun the fine processes, but not the coarse ones.
            self._live.reset()
            placed = self._placer.place(image, pose)
            fit = self._live.fit(image, placed.points) if placed.believed else None
            if fit is None or is_lost(fit.doubt):
                self.reset()
                return None
        points = self._with_steady_corners(fit.points)
        self._pose = pose_of(points)
        return Face(points)

    def recover(self, image: Image, region: FacePose) -> Face | None:
        """`find` and `track` already try all that this tracker has."""
        return None

    def reset(self) -> None:
        self._pose = self._span_per_jaw = None

    def close(self) -> None:
        """It holds nothing but memory."""

    def _search(self, grey: Image) -> Found:
        half = cast(Image, cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        guesses = [
            (FacePose(2 * pose.x, 2 * pose.y, 2 * pose.span, pose.angle), USUAL_SCORE)
            for pose, _ in self._finder.places(half, _SMALLEST_BOX, _SIZE_STEP, _FEWEST_VOTES)
        ]
        suggested = templates_of(self._bank).places(grey, _SMALLEST_SPAN, _GUESSES, _TILT)
        guesses += [(pose, score) for pose, score in suggested if score > _LEAST_SCORE]
        ranked = self._placer.ranked(grey, guesses)
        return [(pose, 1 - doubt) for pose, doubt in ranked if doubt < _PROMISING]

    def _with_steady_corners(self, fitted: Floats) -> Floats:
        """A squeeze buries the outer eye corners, whose fit slides inwards and would zoom the crop.

        So while the eyes are narrow, the corners keep their distance relative to the jaw's width.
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
