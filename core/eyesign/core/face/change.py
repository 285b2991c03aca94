"""The one test of whether a picture has changed."""

import math
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from eyesign.core.face.geometry import eye_crop
from eyesign.core.types import CropShape, FacePose, Floats, Grey, TrackedFace

UNCHANGED = 0.06
"""A smaller change of the eyes is none to speak of."""
# Under this contrast, in grey levels, a view is taken to show nothing but noise.
_FLAT = 8.0
# A cell is about as wide as an iris.
_EYES, _EYE_CELLS = CropShape((56, 32), (1.5, 0.9), 0.01), (28, 16)
# More is a lamp or a white pillow beside a dim face, against which a squeeze would seem slight.
_GLARE = 3.0
_RIDGE, _SOFTENING = 1e-3 * np.eye(4), cv2.getGaussianKernel(3, 0.6, cv2.CV_32F)


def median(values: Floats) -> float:
    """Return the middle value. On so few, `np.median`'s own checks are costly."""
    ordered = np.sort(values, axis=None)
    return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


class Reference:
    """A view of something, to compare later views of it with.

    It is averaged into `cells`, across and down, which leaves little of a camera's noise. Its
    contrast counts as at most `glare` times the step from its darkest cell to its middle one.
    """

    def __init__(self, view: Grey, cells: tuple[int, int], glare: float = math.inf) -> None:
        self._size = cells
        then = self._cells(view)
        slopes = [cv2.Sobel(then, cv2.CV_32F, dx, 1 - dx) for dx in (0, 1)]
        causes = np.array([then - cv2.mean(then)[0], np.ones_like(then), *slopes])
        self._causes = causes.reshape(4, -1)
        inverse = cv2.invert(self._causes @ self._causes.T + _RIDGE)[1]
        self._explain = inverse.astype(np.float32) @ self._causes
        darkest, brightest, *_ = cv2.minMaxLoc(then)
        most = glare * max(median(then) - darkest, 1e-3)
        self._contrast = max(min(brightest - darkest, most), _FLAT)

    @classmethod
    def of_eyes(cls, view: Grey) -> Self:
        return cls(view, _EYE_CELLS, _GLARE)

    def changes(self, view: Grey) -> Floats:
        """Return how far each cell differs, as a share of the contrast.

        What a change of light or a shift by part of a cell would explain does not count.
        """
        now = self._cells(view)
        shares = self._explain @ now.ravel()
        # A view that has gone blank is not the same one in less light.
        shares[0] = max(shares[0], 0.7)
        explained = (shares @ self._causes).reshape(now.shape)
        return np.asarray(cv2.absdiff(now, explained) / self._contrast, np.float32)

    def change(self, view: Grey) -> float:
        """Return the greatest of `changes`."""
        return cv2.norm(self.changes(view), cv2.NORM_INF)

    def _cells(self, view: Grey) -> Floats:
        cells = cv2.resize(view.astype(np.float32), self._size, interpolation=cv2.INTER_AREA)
        # Softened, or a sharp edge that shifts could not be told from one that changes.
        return np.asarray(cv2.sepFilter2D(cells, -1, _SOFTENING, _SOFTENING), np.float32)


class EyeView:
    """How a head's eyes and brows looked at one moment."""

    def __init__(self, grey: Grey, pose: FacePose, time_s: float) -> None:
        self.pose, self.time_s = pose, time_s
        self.pixels = eye_crop(grey, pose, _EYES)

    @cached_property
    def reference(self) -> Reference:
        return Reference.of_eyes(self.pixels)

    def change_in(self, grey: Grey) -> float:
        """Return how far the same place in a later picture differs."""
        return self.reference.change(eye_crop(grey, self.pose, _EYES))


class Calm:
    """Eyes that scored as calm, which stand for later ones that have neither moved nor changed."""

    def __init__(self, tracked: TrackedFace) -> None:
        self.tracked = self._alike = tracked

    @cached_property
    def _reference(self) -> Reference:
        return Reference.of_eyes(self.tracked.crop)

    def stands_for(self, later: TrackedFace) -> bool:
        if later is not self._alike and np.array_equal(later.face.points, self.tracked.face.points):
            self._alike = later if self._reference.change(later.crop) < UNCHANGED else self._alike
        return later is self._alike
