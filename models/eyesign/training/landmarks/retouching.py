"""Makes a frontal, open-eyed portrait turn its head or shut its eyes, keeping its points exact."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.interpolate import griddata
from scipy.ndimage import map_coordinates

from eyesign.core.face.geometry import cut, mapped
from eyesign.core.types import Floats, Image, greyed
from eyesign.models.landmarks.shapes import CANVAS, JAW, LEFT_EYE, RIGHT_EYE, Indices, similarity
from eyesign.training.rendering.wrinkles import blurred

_SIDE, _ZOOM = 256, 1.3
_YS, _XS = np.mgrid[:_SIDE, :_SIDE].astype(np.float32)
_DEPTH_STEP = 4


@dataclass(frozen=True)
class Portrait:
    """A levelled face. Lengths are in its pixels, of which about 26 span an eye."""

    grey: Floats
    depth: Floats
    """Distance behind the face's mean depth."""
    points: Floats

    @classmethod
    def of(cls, image: Image, mesh: Floats, points: Floats, mean: Floats) -> "Portrait":
        matrix = similarity(points, np.asarray((mean - CANVAS / 2) * _ZOOM + _SIDE / 2, np.float32))
        to_image = np.asarray(cv2.invertAffineTransform(matrix), np.float32)
        grey = greyed(cut(image, to_image, (_SIDE, _SIDE)))
        depths = (mesh[:, 2] - mesh[:, 2].mean()) * np.linalg.norm(matrix[:, 0])
        middles = np.s_[_DEPTH_STEP // 2 :: _DEPTH_STEP, _DEPTH_STEP // 2 :: _DEPTH_STEP]
        # Hair and background take the depth of the nearest part of the outline, and move with it.
        vertices = mapped(mesh[:, :2], matrix)
        depth = griddata(vertices, depths, (_XS[middles], _YS[middles]), "nearest")
        face = np.zeros(depth.shape, np.uint8)
        cv2.fillConvexPoly(face, cv2.convexHull((vertices / _DEPTH_STEP).astype(np.int32)), (1,))
        inside = (blurred(face, 2) * 2).clip(0, 1)
        depth = blurred(depth, 1) * inside + blurred(depth, 4) * (1 - inside)
        depth = cv2.resize(depth, (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC)
        return cls(grey.astype(np.float32), depth.astype(np.float32), mapped(points, matrix))

    def example(self) -> tuple[Image, Floats]:
        return self.grey.clip(0, 255).astype(np.uint8), self.points


def turned(portrait: Portrait, yaw: float, pitch: float) -> Portrait:
    """The face seen from another side. Angles are in degrees, and hold up to about 35."""
    nodded = _transposed(_swung(_transposed(portrait), pitch, outline=False))
    return _swung(nodded, yaw, outline=True)


def _transposed(portrait: Portrait) -> Portrait:
    return Portrait(portrait.grey.T, portrait.depth.T, portrait.points[:, ::-1])


def _swung(portrait: Portrait, degrees: float, outline: bool) -> Portrait:
    """Turn about the vertical axis, row by row."""
    angle = np.radians(degrees)
    moved = _SIDE / 2 + (_XS - _SIDE / 2) * np.cos(angle) + portrait.depth * np.sin(angle)
    # Where a row folds over, what is nearer hides what is behind it.
    if degrees > 0:
        seen = np.minimum.accumulate(moved[:, ::-1], axis=1)[:, ::-1]
    else:
        seen = np.maximum.accumulate(moved, axis=1)
    sources = np.array([np.interp(_XS[0], row, _XS[0]) for row in seen], np.float32)
    points = portrait.points.copy()
    points[:, 0] = map_coordinates(moved, portrait.points.T[::-1], order=1)
    if outline:
        # iBUG's jaw points stay on the visible outline.
        points[JAW, 0] = map_coordinates(seen, portrait.points[JAW].T[::-1], order=1)
    return Portrait(
        _sampled(portrait.grey, sources, _YS), _sampled(portrait.depth, sources, _YS), points
    )


def shut(portrait: Portrait, squeeze: float, rng: np.random.Generator) -> Portrait:
    """Both eyes closed: gently if `squeeze` is 0, and as hard as can be if it is 1."""
    lashes = rng.uniform(0.4, 0.85), rng.uniform(0.9, 1.9 + 0.8 * squeeze)
    lid_light = rng.uniform(0.85 - 0.3 * squeeze, 1.05)
    for eye in (RIGHT_EYE, LEFT_EYE):
        portrait = _closed(portrait, eye, squeeze, lid_light, *lashes)
    if squeeze:
        portrait = _bunched(_creased(portrait, squeeze, rng), squeeze, rng)
    return portrait


def _closed(
    portrait: Portrait,
    eye: Indices,
    squeeze: float,
    light: float,
    darkness: float,
    thickness: float,
) -> Portrait:
    """Paint a lid over the eye, in the colour of the skin around it, and a line of lashes."""
    points = portrait.points.copy()
    left, upper, right, lower = eye[0], eye[[1, 2]], eye[3], eye[[5, 4]]
    opening = np.zeros((_SIDE, _SIDE), np.uint8)
    cv2.fillConvexPoly(opening, np.rint(points[eye] - (0, 1)).astype(np.int32), (1,))
    opening = np.asarray(cv2.dilate(opening, np.ones((7, 7), np.uint8)), np.uint8)
    skin = blurred(portrait.grey * (1 - opening), 5) / (blurred(1 - opening, 5) + 1e-6)
    cover = blurred(opening, 1.5)
    grey = portrait.grey * (1 - cover) + skin * cover * (light + 0.05)

    # A relaxed lid comes down to the lower one. In a squeeze, the lower one rises to meet it.
    seam = points[lower] + (points[upper] - points[lower]) * (0.45 * squeeze)
    points[[left, right], 1] += 1 - squeeze
    points[upper], points[lower] = seam - (0, 0.2), seam + np.array([0, 0.2])
    line = np.vstack([points[left], seam, points[right]])
    middle, half = line[[0, 3]].mean(axis=0)[0], (line[3, 0] - line[0, 0]) / 2
    curve = np.polyval(np.polyfit(line[:, 0], line[:, 1], 2), _XS[0].clip(line[0, 0], line[3, 0]))
    along = ((1.2 + 0.2 * squeeze - np.abs(_XS[0] - middle) / half) * 3).clip(0, 1)
    grey *= 1 - darkness * along * np.exp(-(((_YS - curve - 0.5) / thickness) ** 2) / 2)
    return replace(portrait, grey=grey.astype(np.float32), points=points)


def _creased(portrait: Portrait, squeeze: float, rng: np.random.Generator) -> Portrait:
    """Draw the folds that fan out from the corners of the eyes, and those along the lids."""
    folds = np.zeros((_SIDE, _SIDE), np.uint8)
    for corner, outward in ((36, -1), (39, 1), (42, -1), (45, 1)):
        for angle in rng.uniform(-0.9, 0.9, rng.integers(1, 4)):
            way = np.array([outward * np.cos(angle), np.sin(angle)])
            start = portrait.points[corner] + (-2 * outward, 5 * angle)
            ends = np.rint([start, start + way * rng.uniform(6, 14)]).astype(np.int32)
            cv2.polylines(folds, [ends], False, (int(rng.integers(90, 255)),), 1, cv2.LINE_AA)
    for seam in ([36, 41, 40, 39], [42, 47, 46, 45]):
        for below in (rng.uniform(6, 10), -rng.uniform(4, 7)):
            line = np.rint(portrait.points[seam] + np.outer([0.7, 1, 1, 0.7], (0, below)))
            depth = int(rng.integers(0, 200))
            cv2.polylines(folds, [line.astype(np.int32)], False, (depth,), 2, cv2.LINE_AA)
    return replace(portrait, grey=portrait.grey * (1 - squeeze * blurred(folds, 1) / 400))


def _bunched(portrait: Portrait, squeeze: float, rng: np.random.Generator) -> Portrait:
    """Pull the brows down and in, and the cheeks and the upper lip up."""
    points = portrait.points
    drop, lift, sneer = squeeze * rng.uniform((2, 2, 0), (10, 8, 6))
    pulls = [(points[33], (0, -sneer), (22, 14))]
    for brow, eye, inward in ((points[19:22], RIGHT_EYE, 1), (points[22:25], LEFT_EYE, -1)):
        pulls.append((brow.mean(axis=0) - (0, 3), (inward * drop / 3, drop), (16, 8)))
        pulls.append((points[eye].mean(axis=0) + np.array([0, 17]), (0, -lift), (16, 9)))

    def shift(places: Floats) -> Floats:
        total = np.zeros_like(places)
        for centre, pull, size in pulls:
            nearness = np.exp(-(((places - centre) / size) ** 2).sum(axis=-1, keepdims=True) / 2)
            total += nearness * pull
        return total

    moved = points
    for _ in range(8):  # Solves moved - shift(moved) = points, to match how pixels are fetched.
        moved = points + shift(moved)
    places = np.dstack([_XS, _YS])
    coarse = shift(np.asarray(cv2.resize(places, None, fx=0.25, fy=0.25), np.float32))
    xs, ys = np.moveaxis(places - cv2.resize(coarse, (_SIDE, _SIDE)), -1, 0)
    return replace(portrait, grey=_sampled(portrait.grey, xs, ys), points=moved)


def gaping(portrait: Portrait, drop: float) -> Portrait:
    """The jaw lowered by `drop` pixels, with a dark mouth."""
    points = portrait.points.copy()
    lip = points[[60, 67, 66, 65, 64]]
    seam = np.interp(_XS[0], lip[:, 0], lip[:, 1]) - 0.5
    middle, half = lip[[0, 4], 0].mean(), (lip[4, 0] - lip[0, 0]) / 2
    parted = np.sqrt((1 - ((_XS[0] - middle) / half) ** 2).clip(0))
    # The cheeks stretch where the lips do not part.
    stretch = ((_YS - seam + 10) / 30).clip(0, 1) * (1 - blurred(parted[None], 3))
    above, below = _YS + drop * stretch, _YS + drop * (stretch + blurred(parted[None], 3))
    moved = np.where(seam < _YS, below, above)
    sources = np.array([np.interp(_XS[0], column, _XS[0]) for column in moved.T], np.float32).T
    inside = blurred((np.abs(sources - np.floor(seam) - 0.5) < 0.45) & (parted > 0), 1)

    lower = np.r_[JAW[4:13], 55:60, 65:68]
    fallen = map_coordinates(below, points[lower].T[::-1], order=1)
    points[:, 1] = map_coordinates(above, points.T[::-1], order=1)
    points[lower, 1] = fallen
    grey = _sampled(portrait.grey, _XS, sources) * (1 - 0.75 * inside)
    return Portrait(grey, _sampled(portrait.depth, _XS, sources), points)


def relit(portrait: Portrait, rng: np.random.Generator) -> Portrait:
    """Lit from another side, and seen by a poorer camera."""
    down, across = np.gradient(blurred(portrait.depth, 1.5))
    lamp = rng.normal((0, 0.1), (0.35, 0.2))
    shade = (1 + (across * lamp[0] + down * lamp[1]) / np.sqrt(1 + across**2 + down**2)).clip(0.25)
    grey = blurred(
        portrait.grey * shade / max(1, np.abs(lamp).max() + 0.8), 0.2 + rng.random() ** 3
    )
    return replace(portrait, grey=grey)


def _sampled(plane: Floats, xs: Floats, ys: Floats) -> Floats:
    sampled = cv2.remap(plane, xs, ys, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(sampled, np.float32)
