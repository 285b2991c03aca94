"""Consensus of Exemplars: the mean of the training shapes that best explain the response maps.

After Belhumeur, Jacobs, Kriegman and Kumar, "Localizing parts of faces using a consensus of
exemplars", 2011.
"""

import math

import cv2
import numpy as np

from eyesign.core.types import Floats
from eyesign.models.landmarks.responses import Responses, bell
from eyesign.models.landmarks.shapes import ALL, POINTS

_TRIALS, _ANCHORS, _BEST, _MODES = 1000, 6, 20, 2
# The maps extend this many pixels beyond the test places.
_MARGIN = 8
# Density added to the maps when a shape is scored, so that a few hidden points cannot veto it.
_FLOOR = 5e-3
# Square pixels by which a point may differ from the consensus even if its exemplars all agree.
_SLACK = 3.0


def consensus(exemplars: Floats, responses: Responses, shape: Floats, reach: float) -> Floats:
    """The best shape within about `reach` of `shape`. Equal inputs give equal results."""
    half = math.ceil(reach) + _MARGIN
    grid = np.add(shape[..., None], np.arange(-half, half + 1), dtype=np.float32)
    maps = responses.maps(grid[:, 0], grid[:, 1])
    corners = grid[..., 0]

    trials = _trials(exemplars, *_modes(maps, corners))
    cells = np.rint(trials - corners).clip(0, 2 * half).astype(np.intp)
    scores = np.log(maps[ALL, cells[..., 1], cells[..., 0]] + _FLOOR).sum(axis=1)
    best = trials[scores.argsort()[-_BEST:]]

    # As in the original method, each point then weighs the consensus against its own map.
    prior = bell(grid - best.mean(axis=0)[..., None], best.var(axis=0)[..., None] + _SLACK)
    belief = (maps + _FLOOR / 50) * prior[:, 1, :, None] * prior[:, 0, None, :]
    margins = np.stack([belief.sum(axis=1), belief.sum(axis=2)], axis=1)
    return np.asarray((margins * grid).sum(axis=2) / margins.sum(axis=2), np.float32)


def _modes(maps: Floats, corners: Floats) -> tuple[Floats, Floats]:
    """The places (68 x modes x 2) and heights (68 x modes) of each map's highest peaks."""
    around = np.array([cv2.dilate(one, np.ones((3, 3), np.uint8)) for one in maps])
    peaks = np.where(maps == around, maps, 0).reshape(POINTS, -1)
    best = np.argsort(-peaks, axis=1)[:, :_MODES]
    rows, columns = np.divmod(best, maps.shape[2])
    places = np.dstack([columns, rows]).astype(np.float32) + corners[:, None]
    return places, np.take_along_axis(peaks, best, axis=1)


def _trials(exemplars: Floats, modes: Floats, heights: Floats) -> Floats:
    """Random exemplars, each laid by an affine map on to modes of a few random landmarks."""
    random = np.random.default_rng(0)
    anchors = random.random((_TRIALS, POINTS), np.float32).argsort(axis=1)[:, :_ANCHORS]
    odds = heights.cumsum(axis=1) / heights.sum(axis=1, keepdims=True)
    picks = (random.random((*anchors.shape, 1)) > odds[anchors, :-1]).sum(axis=-1)
    chosen = exemplars[random.integers(len(exemplars), size=_TRIALS)]
    chosen = np.dstack([chosen - exemplars[0].mean(axis=0), np.ones(chosen.shape[:2], np.float32)])
    sources = chosen[np.arange(_TRIALS)[:, None], anchors]
    transposed = sources.transpose(0, 2, 1)
    # Anchors may all lie on one line, such as shut lips, and must still give a solution.
    normal = transposed @ sources + np.diag(np.array([0.1, 0.1, 0], np.float32))
    return np.asarray(chosen @ np.linalg.solve(normal, transposed @ modes[anchors, picks]))
