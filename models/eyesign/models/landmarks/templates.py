"""Suggests where a face may be, at any angle, with linear templates of the bank's own faces.

Viola-Jones knows upright adults with open eyes. The bank also has children, shut eyes and turned
heads. A template is the mean of their gradients, whitened as in Hariharan, Malik and Ramanan,
"Discriminative decorrelation for clustering and classification", 2012.
"""

import math
from functools import lru_cache
from typing import cast

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eyesign.core.face.geometry import cut, pose_of, view_matrix
from eyesign.core.types import FacePose, Floats, Image
from eyesign.models.landmarks.bank import Bank
from eyesign.models.landmarks.features import gradient_bins
from eyesign.models.landmarks.shapes import Indices

# A template is a disc of cells, centred this many spans below the eyes. It leaves out the outline
# of the head, which in the bank stands against a plain wall.
_SPAN, _CELL, _CELLS, _DROP = 24, 4, 9, 0.3
_DISC = np.hypot(*(np.mgrid[:_CELLS, :_CELLS] - _CELLS // 2)) <= _CELLS / 2 + 0.1
_CELL_WINDOW = np.array([1, 3, 5, 7, 7, 5, 3, 1], np.float32) / 32
_BINS = 8
# Added to the gradient strength around a cell, so that noise does not get full contrast.
_FLAT = 3.0
_ANGLES = np.arange(-7, 9) * math.tau / 16
# The share of the bank that counts as turned to each side.
_TURNED = 0.11
_FACES, _CLUTTER_FACES, _CLUTTER_EACH, _RIDGE = 60, 300, 25, 0.5
_SIZE_STEP, _LARGEST, _MARGIN = 1.17, 0.75, 8
_LEAST_SCORE = 3.0
USUAL_SCORE = 5.0
"""About what a real face scores."""


class Templates:
    """Threads may share them."""

    def __init__(self, bank: Bank) -> None:
        random = np.random.default_rng(0)
        clutter = _clutter(bank, random)
        usual = clutter.mean(axis=0)
        clutter -= usual
        covariance = clutter.T @ clutter / len(clutter)
        covariance[np.diag_indices(len(usual))] += _RIDGE * covariance.diagonal().mean() + 1e-9
        faces = np.hstack([_turned_means(bank, group, random) for group in _by_yaw(bank)])
        faces = (faces.reshape(-1, len(usual)) - usual).T
        weights = np.linalg.solve(covariance, faces)
        # Scores count standard deviations of clutter.
        self._weights = weights / np.sqrt((weights * faces).sum(axis=0) + 1e-9)
        self._offsets = usual @ self._weights
        self._angles = _ANGLES.repeat(faces.shape[1] // len(_ANGLES))

    def places(
        self, grey: Image, smallest: float, count: int, tilt: float = math.pi
    ) -> list[tuple[FacePose, float]]:
        """The best `count` guesses and their scores, for spans from `smallest` pixels up."""
        wanted = np.abs(self._angles) <= tilt + 1e-6
        weights, offsets = self._weights[:, wanted], self._offsets[wanted]
        angles = self._angles[wanted]
        found: list[tuple[FacePose, float]] = []
        span = _LARGEST * min(grey.shape)
        while span >= smallest:
            zoom = _SPAN / span
            small = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            padded = cast(Image, np.pad(small, _MARGIN, "edge"))
            windows = _windows(padded)
            scores = windows.reshape(-1, len(weights)) @ weights - offsets
            scores = scores.reshape(*windows.shape[:2], -1)
            best = scores.max(axis=2)
            peaks = (best == cv2.dilate(best, np.ones((3, 3), np.uint8))) & (best > _LEAST_SCORE)
            for row, column in np.argwhere(peaks):
                angle = float(angles[scores[row, column].argmax()])
                x, y = ((np.array([column, row]) + _CELLS / 2) * _CELL - _MARGIN) / zoom
                x, y = x + math.sin(angle) * _DROP * span, y - math.cos(angle) * _DROP * span
                found.append((FacePose(float(x), float(y), span, angle), float(best[row, column])))
            span /= _SIZE_STEP
        distinct: list[tuple[FacePose, float]] = []
        for pose, score in sorted(found, key=lambda pair: -pair[1]):
            if len(distinct) < count and not any(alike(pose, other) for other, _ in distinct):
                distinct.append((pose, score))
        return distinct


@lru_cache(1)
def templates_of(bank: Bank) -> Templates:
    return Templates(bank)


def alike(one: FacePose, other: FacePose) -> bool:
    """Whether fits from two poses would most likely end in the same place."""
    return (
        math.dist((one.x, one.y), (other.x, other.y)) < 0.4 * one.span
        and math.cos(one.angle - other.angle) > 0.8
        and 0.7 < one.span / other.span < 1.4
    )


def _windows(grey: Image) -> Floats:
    """Rows x columns x features of the discs in a picture, one cell apart."""
    directions = gradient_bins(grey.astype(np.float32), _BINS)
    cells = cv2.sepFilter2D(directions, -1, _CELL_WINDOW, _CELL_WINDOW)
    cells = cells[_CELL // 2 :: _CELL, _CELL // 2 :: _CELL]
    cells = cells / (cv2.blur(cells.sum(axis=2), (3, 3)) + _FLAT)[..., None]
    # An edge may be dark on either side, so opposite directions also count together.
    cells = np.sqrt(np.dstack([cells, cells[..., : _BINS // 2] + cells[..., _BINS // 2 :]]))
    squares = sliding_window_view(cells, (_CELLS, _CELLS, cells.shape[2]))[:, :, 0]
    return np.asarray(squares[:, :, _DISC].reshape(*squares.shape[:2], -1), np.float32)


def _by_yaw(bank: Bank) -> list[Indices]:
    """The faces that look to one side, ahead, and to the other side."""
    xs = bank.shapes[..., 0]
    order = np.argsort((xs[:, 30] - xs[:, 0]) / (xs[:, 16] - xs[:, 0]))
    turned = math.ceil(_TURNED * len(bank))
    return [order[:turned], order, order[-turned:]]


def _turned_means(bank: Bank, group: Indices, random: np.random.Generator) -> Floats:
    """Angles x features: the mean of some faces, each placed about as roughly as a search would."""
    pose, cells = pose_of(bank.mean), _CELLS + 2
    size = (cells * _CELL, cells * _CELL)
    chosen = random.permutation(group)[:_FACES]
    canvases = [cast(Image, cv2.GaussianBlur(bank.canvas(face), (0, 0), 1.3)) for face in chosen]
    means = []
    for angle in _ANGLES:
        tiles = []
        for canvas in canvases:
            x, y, zoom, turn = random.normal(0, (3, 3, 0.05, 0.1))
            side = pose.span * size[0] / _SPAN * (1 + zoom)
            rough = FacePose(pose.x + x, pose.y + _DROP * pose.span + y, side, turn - angle)
            tiles.append(cut(canvas, view_matrix(rough, size, (1, 1), 0), size, smooth=False))
        means.append(_windows(np.hstack(tiles))[1, 1::cells].mean(axis=0))
    return np.array(means)


def _clutter(bank: Bank, random: np.random.Generator) -> Floats:
    """Discs from anywhere in the bank's pictures, at any size and angle."""
    samples = []
    for face in np.resize(random.permutation(len(bank)), _CLUTTER_FACES).tolist():
        zoom = random.uniform(0.3, 0.7)
        small = cv2.resize(bank.canvas(face), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        side = len(small)
        turn = cv2.getRotationMatrix2D((side / 2, side / 2), random.uniform(0, 360), 1)
        turned = cv2.warpAffine(small, turn, (side, side), borderMode=cv2.BORDER_REFLECT)
        windows = np.vstack(list(_windows(cast(Image, turned))))
        samples.append(windows[random.permutation(len(windows))[:_CLUTTER_EACH]])
    return np.vstack(samples)
