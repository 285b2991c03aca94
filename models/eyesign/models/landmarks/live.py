"""Fits each frame of a video, starting from the fit of the frame before."""

import math
from dataclasses import dataclass

import numpy as np

from eyesign.core.face.geometry import mapped, pose_of
from eyesign.core.types import Floats, Image
from eyesign.models.landmarks.bank import Bank, shipped_bank
from eyesign.models.landmarks.doubt import doubt_of, is_lost
from eyesign.models.landmarks.features import Hog
from eyesign.models.landmarks.fitter import FINE, View, use_one_blas_thread
from eyesign.models.landmarks.motion import carried, steadied
from eyesign.models.landmarks.refitter import Refitter
from eyesign.models.landmarks.responses import Responses, grid
from eyesign.models.landmarks.shapes import ALL, CANVAS, PAPER_49, POINTS, Indices

# Test places around each point. Of the last round's, the first gives the point's variance.
_RING = np.delete(grid(4, 3), 4, axis=0)
_CROSS = np.array([(0, 0), (-3, 0), (3, 0), (0, -3), (0, 3)], np.float32)
_ROUNDS = (_RING, _CROSS)
_FIRST_ROUNDS = (grid(6, 3), _RING, _CROSS)
_MEAN_SHIFT_STEPS = 2
# Each point's variance is refreshed once in this many frames.
_VARIANCE_TURNS = 3
_USUAL_VARIANCE = 2.0
# After a move of this many canvas pixels, the face is registered again before it is fitted.
_FAR_MOVE = 6
# The fit has drifted once its inner points have been this many spans from the hint's for so long.
_DRIFT_SPANS, _DRIFT_FRAMES = 0.09, 3


@dataclass(frozen=True)
class Fit:
    points: Floats
    """68 x 2 pixels of the frame."""
    doubt: Floats
    """68 values from 0, sure, to 1, doubtful."""
    responses: Responses
    to_frame: Floats
    """The 2 x 3 map from the canvas, which `responses` refers to, to the frame."""

    def response_map(self) -> tuple[Floats, Floats]:
        """A small picture, 0-1, of all points' response maps, and its 2 x 3 map to the frame."""
        steps = np.broadcast_to(np.arange(CANVAS, dtype=np.float32), (POINTS, CANVAS))
        peak = 1 / (2 * math.pi * float(np.quantile(self.responses.variances, 0.25)))
        picture = np.sqrt(self.responses.maps(steps, steps).max(axis=0) / peak)
        return picture.clip(0, 1), self.to_frame


class LiveFitter:
    """One thread owns it. The first frame takes as long as about twenty others."""

    def __init__(self, bank: Bank | None = None) -> None:
        use_one_blas_thread()
        self._bank = shipped_bank() if bank is None else bank
        self._refitter = Refitter(self._bank, FINE.scale)
        self._variances = np.empty((POINTS, 1), np.float32)
        self.reset()

    def reset(self) -> None:
        """Forget where the face was. The processes stay, since it is likely to come back."""
        self._last: View | None = None
        self._frames = self._frames_adrift = 0

    def fit(self, image: Image, hint: Floats | None = None) -> Fit | None:
        """Fit one frame, or return None if there is no `hint` and no face where the last one was.

        `hint` is another tracker's 68 points. It only ever places a first shape.
        """
        self._frames += 1
        if self._last is None:
            return None if hint is None else self._start(image, hint)
        fit = self._follow(image, self._last)
        if hint is None:
            if not is_lost(fit.doubt):
                return fit
            self.reset()
            return None
        distance = np.linalg.norm(fit.points - hint, axis=1)[PAPER_49].mean() / pose_of(hint).span
        self._frames_adrift = self._frames_adrift + 1 if distance > _DRIFT_SPANS else 0
        if self._frames_adrift >= (1 if is_lost(fit.doubt) else _DRIFT_FRAMES):
            return self._start(image, hint)
        return fit

    def _start(self, image: Image, points: Floats) -> Fit:
        view = View.of(image, points, self._bank.mean)
        # Drifting can recur every few frames on a covered face, so it must not cost a whole refit.
        if self._last is None:
            self._refitter.catch_up(view)
        self._frames_adrift = 0
        self._variances[:] = _USUAL_VARIANCE
        return self._keep(view, *self._climb(view, _FIRST_ROUNDS, ALL))

    def _follow(self, image: Image, last: View) -> Fit:
        view = View.of(image, mapped(last.shape, last.to_image), self._bank.mean)
        expected = carried(last.canvas, last.shape, view.canvas, view.shape)
        if np.abs(expected - view.shape).max() > _FAR_MOVE:
            view = View.of(image, mapped(expected, view.to_image), self._bank.mean)
        else:
            view = View(view.canvas, expected, view.to_image)
        self._refitter.advance(view)
        due = ALL[self._frames % _VARIANCE_TURNS :: _VARIANCE_TURNS]
        shape, responses = self._climb(view, _ROUNDS, due)
        return self._keep(view, steadied(view.shape, shape), responses)

    def _climb(
        self, view: View, rounds: tuple[Floats, ...], refresh: Indices
    ) -> tuple[Floats, Responses]:
        experts = self._refitter.experts
        hog, shape = Hog(view.canvas, experts.scale.patch), view.shape
        for places in rounds:
            votes, covariances = experts.vote(hog, shape[:, None] + places)
            if places is rounds[-1]:
                self._variances[refresh] = experts.variances(refresh, covariances[:, :1])
            responses = Responses(votes, self._variances.repeat(len(places), axis=1))
            shape = self._bank.distribution.fit(responses, shape, places.max(), _MEAN_SHIFT_STEPS)
        return shape, responses

    def _keep(self, view: View, shape: Floats, responses: Responses) -> Fit:
        self._last = View(view.canvas, shape, view.to_image)
        doubt = doubt_of(responses, _CROSS, self._bank.mean)
        return Fit(mapped(shape, view.to_image), doubt, responses, view.to_image)
