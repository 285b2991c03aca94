"""Fits each frame of a video, starting from the fit of the frame before."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from eyesign.core.face.change import UNCHANGED, Reference
from eyesign.core.face.geometry import mapped, pose_of
from eyesign.core.types import Floats, Grey, Image
from eyesign.models.landmarks.bank import shipped_bank
from eyesign.models.landmarks.doubt import doubt_of, is_lost
from eyesign.models.landmarks.experts import (
    EXAMPLES,
    EYE_PART,
    PARTS,
    Part,
    PatchExperts,
    nearest,
    similarities,
)
from eyesign.models.landmarks.features import Hog, View, registered
from eyesign.models.landmarks.fitter import FINE
from eyesign.models.landmarks.motion import motion, steadied
from eyesign.models.landmarks.responses import Responses, grid
from eyesign.models.landmarks.shapes import CANVAS, PAPER_49, POINTS, aligned

# Test places around each point. Of the last round's, the first gives the point's variance.
_RING = np.delete(grid(4, 3), 4, axis=0)
_CROSS = np.array([(0, 0), (-3, 0), (3, 0), (0, -3), (0, 3)], np.float32)
_ROUNDS = (_RING, _CROSS)
_FIRST_ROUNDS = (grid(6, 3), _RING, _CROSS)
_MEAN_SHIFT_STEPS = 2
# Each point's variance is refreshed once in this many fits.
_VARIANCE_TURNS, _USUAL_VARIANCE = 3, 2.0
# A face is registered again once it lies this many canvas pixels from where it should.
_ASKEW = 3
# The fit has drifted once its inner points have been this many spans from the hint's for so long.
_DRIFT_SPANS, _DRIFT_FITS = 0.09, 3
# A part learns from new faces once `_STALE` of its own are no longer among the `_NEAR` nearest.
_FACES, _STALE, _NEAR = 20, 4, 60
_POINTS_PER_FIT, _RESTING_FITS = 3, 8
# A face that has only moved may differ this much, in cells about as wide as half an iris.
_SAME, _CELLS = 0.09, (24, 24)
# A fit improves with each try, so an unchanged face is still fitted once in this many frames:
# often at first, and seldom once it has been still for the longer time.
_SETTLING, _SETTLED = 15, 60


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
        return self.responses.picture, self.to_frame


class LiveFitter:
    """Follows one face, on one thread. The first frame takes as long as about twenty others.

    A `thrifty` one is for showing a video: while a face only moves, it moves the last fit with it.
    """

    def __init__(self, thrifty: bool = False) -> None:
        self._thrifty, self._bank = thrifty, shipped_bank()
        self._experts = PatchExperts(self._bank, FINE.scale)
        self._faces: dict[Part, list[int]] = {part: [] for part in PARTS}
        self._learning: Iterator[bool] = iter(())
        self._variances = np.empty((POINTS, 1), np.float32)
        self.reset()

    def reset(self) -> None:
        """Forget where the face was. The processes stay, since it is likely to come back."""
        self._last: tuple[View, Fit] | None = None
        self._reference: Reference | None = None
        self._fits = self._fits_adrift = self._frames_unchanged = 0

    def fit(self, image: Image, hint: Floats | None = None) -> Fit | None:
        """Fit one frame, or return None if there is no `hint` and no face where the last one was.

        `hint` is another tracker's 68 points. It only ever places a first shape.
        """
        if self._last is None or (hint is not None and _are_apart(self._last[1].points, hint)):
            return None if hint is None else self._start(image, hint)
        last, fit = self._last
        canvas = registered(image, last.to_image)
        still = self._thrifty and self._change(last, canvas) < UNCHANGED
        move = None if still else motion(last.canvas, last.shape, canvas)
        unchanged = still or (self._thrifty and self._change(last, canvas, move) < _SAME)
        self._frames_unchanged = self._frames_unchanged + 1 if unchanged else 0
        view = View(canvas, last.shape if move is None else mapped(last.shape, move), last.to_image)
        if self._frames_unchanged % (_SETTLED if self._frames_unchanged > _SETTLED else _SETTLING):
            if move is None:
                return fit
            to_frame = last.to_image @ np.vstack([move, (0, 0, 1)], dtype=np.float32)
            return replace(fit, points=view.points, to_frame=to_frame)

        fit = self._follow(image, view)
        lost, adrift = is_lost(fit.doubt), hint is not None and _is_adrift(fit.points, hint)
        self._fits_adrift = self._fits_adrift + 1 if adrift else 0
        if hint is None and lost:
            self.reset()
            return None
        if hint is not None and self._fits_adrift >= (1 if lost else _DRIFT_FITS):
            return self._start(image, hint)
        return fit

    def _change(self, last: View, canvas: Grey, move: Floats | None = None) -> float:
        """Return how far the face differs from when it was last fitted, a `move` aside."""
        if move is not None:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            canvas = np.asarray(cv2.warpAffine(canvas, move, (CANVAS, CANVAS), flags=flags))
        x, y, width, height = cv2.boundingRect(last.shape[PAPER_49].clip(0, CANVAS - 1))
        inner = np.s_[y : y + height, x : x + width]
        self._reference = self._reference or Reference(last.canvas[inner], _CELLS)
        return self._reference.change(canvas[inner])

    def _start(self, image: Image, points: Floats) -> Fit:
        view = View.of(image, points, self._bank.mean)
        # Drifting can recur every few frames on a covered face, so it must not cost a whole refit.
        if self._last is None:
            self._learning = self._learn(view)
            all(self._learning)
        self._fits_adrift = self._frames_unchanged = 0
        self._variances[:] = _USUAL_VARIANCE
        return self._keep(view, *self._climb(view, _FIRST_ROUNDS, 1))

    def _follow(self, image: Image, view: View) -> Fit:
        if np.abs(aligned(view.shape, self._bank.mean) - view.shape).max() > _ASKEW:
            view = View.of(image, view.points, self._bank.mean)
        if not next(self._learning, False):
            self._learning = self._learn(view)
        shape, responses = self._climb(view, _ROUNDS, _VARIANCE_TURNS)
        return self._keep(view, steadied(view.shape, shape), responses)

    def _learn(self, view: View) -> Iterator[bool]:
        """Refit the processes to the faces nearest to this one, yielding each millisecond or so."""
        bank = self._bank
        alike = similarities(bank, view)
        yield True
        for part in PARTS:
            # Lids shut faster than faces can be swapped, so their processes know both states.
            half_shut = part is EYE_PART
            near = nearest(bank, alike[part.region], _NEAR, half_shut)
            if sum(face in near for face in self._faces[part]) > _FACES - _STALE:
                continue
            faces = nearest(bank, alike[part.region], _FACES, half_shut)
            for face in sorted(set(faces) - set(self._faces[part])):
                bank.samples(face, FINE.scale, EXAMPLES // _FACES)
                yield True
            for first in range(0, len(part.points), _POINTS_PER_FIT):
                self._experts.learn(part.points[first : first + _POINTS_PER_FIT], faces)
                yield True
            self._faces[part] = faces
        yield from [True] * _RESTING_FITS

    def _climb(
        self, view: View, rounds: tuple[Floats, ...], turns: int
    ) -> tuple[Floats, Responses]:
        """Return the likeliest shape nearby. One point in `turns` has its variance refreshed."""
        self._fits += 1
        shape, due = view.shape, np.s_[self._fits % turns :: turns]
        hog = Hog(view.canvas, FINE.scale.patch, shape[:, None] + 2 * rounds[0])
        for places in rounds:
            votes, covariances = self._experts.vote(hog, shape[:, None] + places)
            if places is rounds[-1]:
                self._variances[due] = self._experts.variances(covariances[:, :1], due)
            responses = Responses(votes, self._variances.repeat(len(places), axis=1))
            shape = self._bank.distribution.fit(responses, shape, places.max(), _MEAN_SHIFT_STEPS)
        return shape, responses

    def _keep(self, view: View, shape: Floats, responses: Responses) -> Fit:
        view = replace(view, shape=shape)
        doubt = doubt_of(responses, _CROSS, self._bank.mean)
        fit = Fit(view.points, doubt, responses, view.to_image)
        self._last, self._reference = (view, fit), None
        return fit


def _are_apart(points: Floats, hint: Floats) -> bool:
    """Whether the noses are further apart than the hint's eyes and chin, as on two faces."""
    return math.dist(points[30], hint[30]) > math.dist(hint[27], hint[8])


def _is_adrift(points: Floats, hint: Floats) -> bool:
    distance = np.linalg.norm(points - hint, axis=1)[PAPER_49].mean()
    return bool(distance > _DRIFT_SPANS * pose_of(hint).span)
