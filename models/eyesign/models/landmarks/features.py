"""What a registered face looks like: HOG around each point, and LBP over whole regions."""

import math
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from eyesign.core.face.geometry import cut, mapped
from eyesign.core.types import Floats, Grey, Image
from eyesign.models.landmarks.shapes import ALL, BROWS, CANVAS, EYES, MOUTH, NOSE, similarity

Counts = NDArray[np.uint8]

# Just outside the canvas, so that interpolation has its neighbours.
_CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32) * (CANVAS + 4) - 2

HOG_SIZE = 81
_PATCH, _BINS, _CELL = 16, 9, 5
_CELL_STEPS, _WRAPPED = np.array([-_CELL, 0, _CELL]), np.arange(_BINS + 2) % _BINS
_CELL_WINDOW = np.array([1, 2, 3, 4, 5, 4, 3, 2, 1], np.float32) / 25
# Added to a patch's gradient strength, so that noise on plain skin does not get full contrast.
_FLAT = 2.0

REGIONS = (
    (ALL, (6, 6)),
    (np.r_[BROWS, EYES], (7, 2)),
    (NOSE, (2, 3)),
    (MOUTH, (4, 2)),
)
"""The points that bound each region, and its columns and rows of LBP blocks. The face is first."""
# A block's side once its region is resampled. Its counts must fit in a byte.
_BLOCK = 10
# Canvas pixels around a region's points, and of smoothing against noise.
_PAD, _BLUR = 3, 0.8
_AROUND = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))
# Uniform patterns change at most twice on the way round. All the others share one bin.
_UNIFORM = [code for code in range(256) if (code ^ (code >> 1 | code << 7) & 255).bit_count() <= 2]
_PATTERNS = len(_UNIFORM) + 1
_PATTERN_OF = np.full(256, len(_UNIFORM))
_PATTERN_OF[_UNIFORM] = range(len(_UNIFORM))
LBP_SIZES = tuple(columns * rows * _PATTERNS for _, (columns, rows) in REGIONS)


@dataclass(frozen=True)
class View:
    """A face laid on the canvas by the Procrustes map from its shape to the bank's mean."""

    canvas: Grey
    shape: Floats
    to_image: Floats

    @classmethod
    def of(cls, image: Image, points: Floats, mean: Floats) -> "View":
        to_canvas = similarity(points, mean)
        to_image = np.asarray(cv2.invertAffineTransform(to_canvas), np.float32)
        return cls(registered(image, to_image), mapped(points, to_canvas), to_image)

    @property
    def points(self) -> Floats:
        """The shape in pixels of the picture."""
        return mapped(self.shape, self.to_image)

    def histograms(self) -> list[Counts]:
        """Return the LBP histograms of each of `REGIONS`."""
        return [lbp(self.canvas, self.shape, region) for region in range(len(REGIONS))]


def registered(image: Image, to_image: Floats) -> Grey:
    """The grey canvas whose pixels `to_image` maps into an RGB or grey picture."""
    corners = mapped(_CORNERS, to_image)
    last = np.array(image.shape[1::-1]) - 1
    left, top = corners.min(axis=0).clip(0, last).astype(int)
    right, bottom = corners.max(axis=0).clip(0, last).astype(int) + 1
    region = image[top:bottom, left:right]
    grey = region if region.ndim == 2 else cast(Grey, cv2.cvtColor(region, cv2.COLOR_RGB2GRAY))
    to_region = to_image - np.array([[0, 0, left], [0, 0, top]], np.float32)
    # `cut` would halve with a sharper filter than the one that stored banks were made with.
    while np.linalg.norm(to_region[:, 0]) > 1.9:
        grey, to_region = cast(Grey, cv2.pyrDown(grey)), to_region * np.float32(0.5)
    return cut(grey, to_region, (CANVAS, CANVAS))


class Hog:
    """Histograms of oriented gradients, 3 x 3 cells of 9 directions, on one canvas.

    Directions go all the way round, which tells a dark eye on light skin from the reverse.
    The canvas is scaled so that `patch` of its pixels become the 16 that a histogram covers.
    Only the box around the places `within` is worked out.
    """

    def __init__(self, canvas: Grey, patch: int, within: Floats = _CORNERS) -> None:
        self._side = side = round(CANVAS * _PATCH / patch)
        method = cv2.INTER_AREA if side < CANVAS else cv2.INTER_CUBIC
        grey = cv2.resize(canvas.astype(np.float32), (side, side), interpolation=method)
        pixels = self._pixels(within).reshape(-1, 2).clip(_CELL, side - 1 - _CELL)
        self._low, self._high = pixels.min(axis=0), pixels.max(axis=0)
        self._corner = left, top = (self._low - 2 * _CELL).clip(0).astype(np.intp)
        right, bottom = self._high.astype(np.intp) + 2 * _CELL + 1
        # A face in the dark must give the same histograms as a face in daylight.
        gain = 40 / (_contrast(canvas) + 2)
        directions = _directions(cast(Floats, grey[top:bottom, left:right]), gain)
        self._cells = cv2.sepFilter2D(directions, -1, _CELL_WINDOW, _CELL_WINDOW)

    def at(self, places: Floats) -> tuple[Floats, Floats]:
        """Histograms (... x 81) at the pixels nearest to `places` (... x 2), and those pixels."""
        pixels, width = self._pixels(places).clip(self._low, self._high), self._cells.shape[1]
        centres = (pixels.astype(np.intp) - self._corner) @ (1, width)
        cells = centres[..., None] + (_CELL_STEPS[:, None] * width + _CELL_STEPS).ravel()
        values = self._cells.reshape(-1, _BINS).take(cells, axis=0)
        # The root keeps one strong edge from drowning the rest of its patch.
        values = np.sqrt(values, out=values).reshape(*centres.shape, HOG_SIZE)
        values *= (np.einsum("...i,...i", values, values) + _FLAT)[..., None] ** -0.5
        return values, ((pixels + 0.5) / (self._side / CANVAS) - 0.5).astype(np.float32)

    def _pixels(self, places: Floats) -> Floats:
        return np.asarray(np.rint((places + 0.5) * (self._side / CANVAS) - 0.5))


def _directions(grey: Floats, gain: float) -> Floats:
    """Rows x columns x `_BINS`: each gradient, shared between its two nearest directions."""
    strength, angle = cv2.cartToPolar(
        cv2.Sobel(grey, cv2.CV_32F, 1, 0, ksize=1), cv2.Sobel(grey, cv2.CV_32F, 0, 1, ksize=1)
    )
    strength = strength.ravel() * np.float32(gain)
    position = angle.ravel() * np.float32(_BINS / math.tau)
    lower = np.floor(position)
    upper_share = strength * (position - lower)
    first, bins = np.arange(0, grey.size * _BINS, _BINS), lower.astype(np.intp)
    directions = np.zeros(grey.size * _BINS, np.float32)
    directions[first + _WRAPPED.take(bins)] = strength - upper_share
    directions[first + _WRAPPED[1:].take(bins)] = upper_share
    return directions.reshape(*grey.shape, _BINS)


def _contrast(canvas: Grey) -> float:
    middle = slice(CANVAS // 4, 3 * CANVAS // 4)
    return float(cv2.meanStdDev(canvas[middle, middle])[1][0, 0])


def lbp(canvas: Grey, shape: Floats, region: int) -> Counts:
    """Histograms of uniform local binary patterns, block by block, over one of `REGIONS`."""
    points, (columns, rows) = REGIONS[region]
    low, high = shape[points].min(axis=0) - _PAD, shape[points].max(axis=0) + _PAD
    width, height = columns * _BLOCK, rows * _BLOCK
    step = (high - low) / (width + 1, height + 1)
    patch = cv2.warpAffine(
        cv2.GaussianBlur(canvas.astype(np.float32), (0, 0), _BLUR),
        np.column_stack([np.diag(step), low]),
        (width + 2, height + 2),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    codes = np.zeros((height, width), np.uint8)
    for y, x in _AROUND:
        codes += codes + (patch[y : y + height, x : x + width] >= patch[1:-1, 1:-1])
    blocks = np.arange(height)[:, None] // _BLOCK * columns + np.arange(width) // _BLOCK
    bins = blocks * _PATTERNS + _PATTERN_OF[codes]
    return np.bincount(bins.ravel(), minlength=LBP_SIZES[region]).astype(np.uint8)


def intersection(histograms: Counts, one: Counts) -> Floats:
    """The intersection kernel, 0-1, between each row of `histograms` and `one`."""
    shared = cv2.reduce(np.minimum(histograms, one), 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)
    return np.asarray(shared[:, 0] / one.sum(), np.float32)
