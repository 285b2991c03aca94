"""Things between the eyes and the camera, drawn flat over a grey, levelled view of the eyes.

Positions are in spans (the distance between the outer eye corners) from between the eyes, y down.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyesign.core.types import Floats

EYE_X = 0.35
"""How far the middle of each eye is from the origin."""


class Prop:
    """Props to lay over every frame of one take."""

    def __init__(self, size: tuple[int, int], origin: tuple[float, float], span: float) -> None:
        self._origin, self._span = np.array(origin), span
        self._alpha = np.zeros(size[::-1], np.float32)
        self._paint = np.zeros_like(self._alpha)

    def over(self, view: Floats) -> Floats:
        return np.asarray(view * (1 - self._alpha) + self._paint, np.float32)

    def hidden(self) -> Floats:
        """The share of the right eye and of the left that cannot be seen."""
        shares = []
        for x in (-EYE_X, EYE_X):
            (left, top), (right, bottom) = self._pixels([(x - 0.15, -0.06), (x + 0.15, 0.06)])
            shares.append(np.clip((self._alpha[top:bottom, left:right] - 0.6) / 0.3, 0, 1).mean())
        return np.array(shares, np.float32)

    def _pixels(self, points: ArrayLike) -> NDArray[np.int32]:
        return np.asarray(np.rint(np.asarray(points) * self._span + self._origin), np.int32)

    def line(self, points: ArrayLike, width: float) -> Floats:
        mask = np.zeros(self._alpha.shape, np.uint8)
        thickness = max(1, round(width * self._span))
        cv2.polylines(mask, [self._pixels(points)], False, 255, thickness, cv2.LINE_AA)
        return np.asarray(mask / np.float32(255), np.float32)

    def area(self, points: ArrayLike) -> Floats:
        mask = np.zeros(self._alpha.shape, np.uint8)
        cv2.fillPoly(mask, [self._pixels(points)], 255, cv2.LINE_AA)
        return np.asarray(mask / np.float32(255), np.float32)

    def add(self, mask: Floats, paint: Floats | float) -> None:
        self._paint = self._paint * (1 - mask) + paint * mask
        self._alpha = self._alpha * (1 - mask) + mask


def _rounded(x: float, y: float, half_width: float, half_height: float, square: float) -> Floats:
    """The outline of an ellipse that turns into a rectangle as `square` goes from 0 to 1."""
    turn = np.linspace(0, 2 * np.pi, 33)
    unit = np.column_stack([np.cos(turn), np.sin(turn)])
    unit = np.sign(unit) * np.abs(unit) ** (1 - 0.95 * square)
    return np.asarray(unit * (half_width, half_height) + (x, y), np.float32)


def glasses(layer: Prop, rng: np.random.Generator) -> None:
    y, half_height, square = rng.normal(0.05, 0.04), rng.uniform(0.15, 0.25), rng.uniform(0, 0.6)
    width, shade, shift = rng.uniform(0.01, 0.05), 220 * rng.random() ** 3, rng.normal(0, 0.03)
    for side in (-1, 1):
        rim = _rounded(side * 0.37 + shift, y, 0.28, half_height, square)
        layer.add(layer.area(rim) * rng.uniform(0, 0.2), rng.uniform(0, 255))
        if rng.random() < 0.3:
            glint = _rounded(
                side * 0.37 + rng.normal(0, 0.1), y + rng.normal(0, 0.08), 0.05, 0.03, 0.5
            )
            layer.add(layer.area(glint) * rng.uniform(0.2, 0.7), 255)
        layer.add(layer.line(rim, width), shade)
        layer.add(layer.line([(side * 0.65 + shift, y - 0.08), (side, y - 0.1)], width), shade)
    layer.add(layer.line([(shift - 0.09, y - 0.08), (shift + 0.09, y - 0.08)], width), shade)


def tube(layer: Prop, rng: np.random.Generator) -> None:
    """A feeding or oxygen tube from the nose to one ear, taped to the cheek."""
    side, height = rng.choice([-1, 1]), rng.uniform(0.15, 0.35)
    path = [(0.05 * side, 0.5), (0.4 * side, height + 0.08), (0.7 * side, height), (side, 0.0)]
    width = rng.uniform(0.03, 0.06)
    layer.add(layer.line(path, width + 0.025) * 0.35, 0)
    layer.add(layer.line(path, width) * 0.85, rng.uniform(130, 250))
    layer.add(layer.area(_rounded(0.45 * side, height + 0.08, 0.12, 0.08, 0.9)) * 0.8, 215)


def hair(layer: Prop, rng: np.random.Generator) -> None:
    """A fringe, or loose strands."""
    lean, shade, end = rng.normal(0, 0.25), 170 * rng.random() ** 2, rng.uniform(-0.35, -0.1)
    for x in rng.normal(rng.normal(0, 0.4), 0.3, rng.integers(3, 18)):
        strand = [(x, -0.6), (x + lean * 0.3, -0.35), (x + lean, end + rng.normal(0, 0.06))]
        layer.add(layer.line(strand, rng.uniform(0.01, 0.07)) * 0.8, shade + rng.uniform(0, 30))


def hand(layer: Prop, rng: np.random.Generator, tip: Sequence[float], skin: float) -> None:
    """Four fingers that reach `tip` from the side of the face on which it lies, or from below."""
    angle = rng.uniform(-0.4, 1.6)
    back = np.array([np.cos(angle) * (1 if tip[0] > 0 else -1), np.sin(angle)])
    across, width = np.array([-back[1], back[0]]), rng.uniform(0.15, 0.23)
    skin *= rng.uniform(0.8, 1.25)
    fingers = []
    for finger in range(4):
        end = tip + across * (finger - 1.5) * width * 0.92 + back * rng.uniform(0, 0.15)
        fingers.append(layer.line([end, end + 2 * back], width))
    layer.add(np.asarray(cv2.blur(np.max(fingers, axis=0), (9, 9)) * 0.4, np.float32), 0)
    roundness = rng.uniform(0.2, 1.1)
    for mask in fingers:
        bulge, shade = cv2.blur(mask, (9, 9)), skin * rng.uniform(0.93, 1.07)
        layer.add(mask, np.asarray(shade * (1 - roundness * (1 - bulge)), np.float32))


def cover(layer: Prop, rng: np.random.Generator, paint: Floats | float) -> None:
    """A cloth, a sleep mask, dark glasses or an eye patch."""
    y, half_height, square = rng.normal(0, 0.04), rng.uniform(0.13, 0.6), rng.random()
    kind = rng.integers(5)
    if kind == 0:
        edge, slope = rng.uniform(0.12, 0.6), rng.normal(0, 0.08)
        way = rng.choice([-1, 1])
        corners = [(-2, edge - slope), (2, edge + slope), (2, -2), (-2, -2)]
        outlines = [np.array(corners, np.float32) * (1, way)]
    elif kind == 1:
        sides = [-1, 1] if rng.random() < 0.6 else [rng.choice([-1, 1])]
        outlines = [_rounded(s * 0.37, y, 0.29, min(half_height, 0.27), square) for s in sides]
    else:
        outlines = [_rounded(0, y, rng.uniform(0.58, 1.1), half_height, square)]
    for outline in outlines:
        layer.add(layer.area(outline), paint)
