"""Changes the eyes in a real photo: shuts them, and squeezes shut ones."""

import cv2
import numpy as np

from eyesign.core.types import Floats, Image
from eyesign.training.rendering import wrinkles
from eyesign.training.rendering.expressions import Expression
from eyesign.training.rendering.wrinkles import bump

# For the right eye and the left: the lid's landmarks, the brow's, and the sign of x on that side.
_SIDES = ((slice(36, 42), slice(18, 22), -1), (slice(42, 48), slice(22, 26), 1))
# Where the middle of a shut eye is on the sheet of wrinkles, in cm.
_EYE_CM = (3.15, -0.4)


def with_lids_of(
    image: Image, points: Floats, donor: Image, donor_points: Floats
) -> tuple[Image, Floats]:
    """A face with a donor's lids, and its new points. Both faces are level and to one scale."""
    points = points.copy()
    for lid, _, _ in _SIDES:
        corners, donor_corners = points[lid][[0, 3]], donor_points[lid][[0, 3]]
        width = float(np.linalg.norm(corners[1] - corners[0]))
        shift = corners.mean(0) - donor_corners.mean(0)
        moved = cv2.warpAffine(
            donor,
            np.column_stack([np.eye(2), shift]),
            image.shape[1::-1],
            borderMode=cv2.BORDER_REPLICATE,
        )
        mask = np.zeros(image.shape[:2], np.uint8)
        centre = np.rint(corners.mean(0) - (0, 0.05 * width)).astype(int).tolist()
        cv2.ellipse(mask, centre, (round(0.72 * width), round(0.4 * width)), 0, 0, 360, 255, -1)
        # Blending keeps the donor's contrast, so that is first brought to this skin's.
        gain = (cv2.blur(image, (25, 25))[mask > 0].mean() + 5) / (moved[mask > 0].mean() + 5)
        left, top, across, down = cv2.boundingRect(mask)
        middle = (left + across // 2, top + down // 2)
        lids = cv2.convertScaleAbs(moved, alpha=float(gain))
        image = np.asarray(cv2.seamlessClone(lids, image, mask, middle, cv2.NORMAL_CLONE), np.uint8)
        points[lid] = donor_points[lid] + shift
    return image, points


class Warper:
    """One made-up way of squeezing, for an upright face with those 68 points."""

    def __init__(self, image: Image, points: Floats, rng: np.random.Generator) -> None:
        self._image, self._points = image, points
        self._wrinkles = wrinkles.Wrinkles.random(rng, youth=0.8 * rng.random())
        self._lamp = rng.normal(0, 1.0), rng.normal(1.0, 0.7)
        self._hood, self._arch, self._lift, self._shadow = rng.uniform(0.4, 1.3, 4)
        self._eyes = np.array([points[lid].mean(0) for lid, _, _ in _SIDES])
        self._cm = float(self._eyes[1][0] - self._eyes[0][0]) / (2 * _EYE_CM[0])
        self._rows, self._columns = np.unstack(np.indices(image.shape[:2], np.float32))

    def warp(self, expression: Expression) -> Image:
        shade = self._creases(expression)
        # For each pixel of the result: how many cm to the right and up its skin has come.
        right, up = np.zeros((2, *shade.shape), np.float32)
        for side, (_, brow, sign) in enumerate(_SIDES):
            squeeze, frown = expression.squeeze[side], expression.frown[side]
            eye_x, eye_y = self._eyes[side]
            out = (self._columns[:1] - eye_x) * sign / self._cm
            height = (eye_y - self._rows[:, :1]) / self._cm
            brow_cm = float(np.clip((eye_y - self._points[brow, 1].mean()) / self._cm, 1.2, 3.2))
            arch = (0.25 * squeeze + 0.2 * expression.smile) * self._arch * bump(out, 0, 1.1)
            above = np.tanh((height - arch) / 0.45)
            over, under = np.maximum(above, 0), np.maximum(-above, 0)
            drop = brow_cm * (0.2 * squeeze * self._hood - 0.12 * expression.brows_up)
            up -= drop * over * bump(out, 0.2, 2.3) * bump(height, 0.9, 2.0)
            knit = frown * bump(out, -1.6, 1.4) * bump(height, brow_cm * 0.8, 1.5) * over
            up -= 0.27 * brow_cm * knit
            right -= sign * 0.4 * knit
            cheek = 0.55 * squeeze * self._lift + 0.15 * expression.sneer[side]
            cheek += 0.25 * expression.smile
            up += cheek * under * bump(out, 0, 2.2) * bump(height, -1.0, 1.9)
            up += arch * bump(height, 0, 1.0)
            right -= sign * 0.3 * squeeze * bump(out, 1.0, 1.8) * bump(height, 0, 1.5)
            socket = 0.3 * squeeze * bump(out, -0.3, 2.0) * bump(height, 0.4, 0.7)
            socket += 0.25 * frown * bump(out, -1.7, 0.8) * bump(height, 0.9, 0.8)
            shade *= 1 - self._shadow * socket
        shaded = cv2.convertScaleAbs(self._image * shade[..., None])
        columns, rows = self._columns - right * self._cm, self._rows + up * self._cm
        moved = cv2.remap(shaded, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return np.asarray(moved, np.uint8)

    def _creases(self, expression: Expression) -> Floats:
        depth = self._wrinkles.depth(expression)
        slopes = [cv2.Sobel(depth, cv2.CV_32F, *axis, scale=0.07) for axis in ((1, 0), (0, 1))]
        change = self._lamp[0] * slopes[0] + self._lamp[1] * slopes[1] - 0.3 * depth
        middle = (self._eyes[0] + self._eyes[1]) / 2 + (0, _EYE_CM[1] * self._cm)
        scale = self._cm / wrinkles.PIXELS_PER_CM
        matrix = np.column_stack([np.eye(2) * scale, middle - np.array(wrinkles.SHEET) / 2 * scale])
        placed = cv2.warpAffine(change, matrix, self._image.shape[1::-1])
        return np.asarray(np.clip(1 + placed, 0.4, 1.3), np.float32)
