"""Finds and fits the face in a photograph."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import cv2

from eyesign.core.face import search
from eyesign.core.face.geometry import mapped, pose_of
from eyesign.core.types import Area, FacePose, Floats, Image, Tracker
from eyesign.models.landmarks.bank import Bank
from eyesign.models.landmarks.fitter import FINE, FINEST, MIDDLE, Fitter
from eyesign.models.landmarks.placing import SURE, Placed, Placer, surest
from eyesign.models.landmarks.shapes import PAPER_49, similarity
from eyesign.models.landmarks.templates import templates_of
from eyesign.models.landmarks.viola_jones import ViolaJones

_SEARCH_SIDE = 640
_SMALLEST_BOX = 30
# A box with less than this share of the surest box's votes is a false one, however large.
_RIVAL_SHARE = 0.3
# Templates look for spans down to this share of the picture's longer side, and so many pixels.
_SMALLEST_SHARE, _SMALLEST_SPAN = 0.12, 16
# So many of their guesses are ranked, and so many of those are placed.
_GUESSES, _FINALISTS = 16, 4
# A face that another model has seen is this much less doubtful.
_VOUCHED = 0.3
# So is one that Viola-Jones has seen, by less, when it is larger than the surest.
_LARGER = 0.05
# A fit this many times smaller than such a box lies on only a part of the face.
_PART = 1.6


class StillFitter:
    """A `scout` is another tracker. It only ever gives the mean shape a place, size and angle."""

    def __init__(self, bank: Bank, scout: Tracker | None = None) -> None:
        self._bank, self._scout, self._finder = bank, scout, ViolaJones()
        self._fitter = Fitter(bank, (MIDDLE, FINE, FINEST))
        self._placer = Placer(bank, self._fitter)

    def fit(self, image: Image) -> Floats | None:
        """The 68 points of the largest face, if the fit is believed."""
        best = self.best(image)
        return best.points if best and best.believed else None

    def best(self, image: Image) -> Placed | None:
        """The best fit, however doubtful, or None if nothing looks like a face."""
        grey = cast(Image, cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
        box = self._largest_box(grey)
        fits: list[Placed] = []
        for start, credit in self._starts(image, grey, box):
            fits.append(self._finished(grey, start, credit))
            if fits[-1].doubt < SURE:
                break
        if not fits:
            return None
        best = surest(fits)
        # Doubt alone would prefer a clear bystander to a larger face that is turned or bearded.
        if box and _is_larger_face(box, pose_of(best.points)):
            larger = self._finished(grey, self._placer.place(grey, box).points, _LARGER)
            return larger if larger.believed else best
        return best

    def _finished(self, grey: Image, start: Floats, credit: float) -> Placed:
        points = self._fitter.fit(grey, start)
        return Placed(points, self._placer.doubt(grey, points) - credit)

    def _starts(
        self, image: Image, grey: Image, box: FacePose | None
    ) -> Iterator[tuple[Floats, float]]:
        """First shapes and the doubt that each is let off. Later ones cost more to find."""
        if (scouted := self._scouted(image)) is not None:
            yield scouted, _VOUCHED
        placed = [self._placer.place(grey, box)] if box else []
        if placed and placed[0].doubt < SURE:
            yield placed.pop().points, 0
        placed += [self._placer.place(grey, pose) for pose in self._finalists(grey)]
        if placed:
            yield surest(placed).points, 0

    def _scouted(self, image: Image) -> Floats | None:
        if self._scout is None:
            return None
        poses = search.faces_in(self._scout, image, search.sweep(image, Area()))
        faces = []
        for pose in poses:
            self._scout.reset()
            if face := self._scout.track(image, pose):
                faces.append(face.points)
        if not faces:
            return None
        largest, mean = max(faces, key=lambda points: pose_of(points).span), self._bank.mean
        return mapped(mean, similarity(mean[PAPER_49], largest[PAPER_49]))

    def _largest_box(self, grey: Image) -> FacePose | None:
        height, width = grey.shape
        shrink = max(1, max(height, width) / _SEARCH_SIDE)
        size = math.ceil(width / shrink), math.ceil(height / shrink)
        # The detector's window must fit around a face that fills the picture.
        margin = min(size) // 6
        small = cv2.copyMakeBorder(
            cv2.resize(grey, size, interpolation=cv2.INTER_AREA),
            margin,
            margin,
            margin,
            margin,
            cv2.BORDER_REPLICATE,
        )
        found = self._finder.places(cast(Image, small), _SMALLEST_BOX)
        if not found:
            return None
        rivals = [pose for pose, votes in found if votes >= _RIVAL_SHARE * found[0][1]]
        best = max(rivals, key=lambda pose: pose.span)
        x, y = (best.x - margin) * shrink, (best.y - margin) * shrink
        return replace(best, x=x, y=y, span=best.span * shrink)

    def _finalists(self, grey: Image) -> list[FacePose]:
        smallest = max(_SMALLEST_SHARE * max(grey.shape), _SMALLEST_SPAN)
        guesses = templates_of(self._bank).places(grey, smallest, _GUESSES)
        return [pose for pose, _ in self._placer.ranked(grey, guesses)[:_FINALISTS]]


def _is_larger_face(box: FacePose, fitted: FacePose) -> bool:
    return box.span > fitted.span * (_PART if search.same_face(box, fitted) else 1)
