"""Augmentation: the eye crops that another camera, light and tracker would have given."""

import cv2
import numpy as np

from eyesign.core.types import CropShape, Floats
from eyesign.training.detector.takes import PATCH, PATCH_RISE, PATCH_SPAN, Grey
from eyesign.training.rendering import props

_CENTRE = (np.array(PATCH) - 1) / 2


class Viewing:
    """One random set of conditions. The frames of a take share it, as in a real video."""

    def __init__(
        self,
        rng: np.random.Generator,
        shape: CropShape,
        patch: Grey,
        cloths: Grey | None = None,
    ) -> None:
        """`patch` gives the skin's shade. Only with `cloths` may the eyes be hidden."""
        self._rng, self._shape, size = rng, shape, shape.size
        self._size = size
        self._layer = props.Prop(
            PATCH, (_CENTRE[0], _CENTRE[1] + PATCH_RISE * PATCH_SPAN), PATCH_SPAN
        )
        self._dress(patch, cloths)
        self.hidden: Floats = self._layer.hidden()
        """The share of the right eye and of the left that a prop hides."""
        # Turned heads, slanting cameras and trackers other than MediaPipe's place it loosely.
        self._sloppiness = 2.2 if rng.random() < 0.4 else 1.1
        self._placing = self._misplacement(self._sloppiness)
        # A gentle distortion makes another face of the same one.
        bends = rng.normal(0, rng.uniform(0, 2.2), (4, 6, 2)).astype(np.float32)
        self._bends = cv2.resize(bends, size, interpolation=cv2.INTER_CUBIC)
        self._grid = np.indices(size, np.float32).T.copy()
        self._gamma = np.exp(rng.normal(0, 0.25))
        slope = rng.normal(0, 0.17, (3, 4)).astype(np.float32)
        self._light = np.exp(cv2.resize(slope, size, interpolation=cv2.INTER_LINEAR))
        self._sharpening = rng.uniform(0, 1.5) if rng.random() < 0.3 else 0.0
        # A slit of an eye differs from a shut one by a pixel or two, so most views stay sharp.
        poor = rng.random() < 0.45

        def marred(chance: float) -> bool:
            return poor and rng.random() < chance

        self._gain = rng.uniform(0.15, 0.5) if marred(0.3) else rng.uniform(0.6, 1.15)
        self._shrinking = rng.uniform(0.35, 0.8) if marred(0.35) else 0.0
        self._blur = rng.uniform(0.5, 1.4, 2) if marred(0.25) else None
        self._noise = rng.uniform(0.02, 0.25) if marred(0.6) else 0.0
        self._grain = rng.uniform(0.5, 1.0)
        self._quality = int(rng.integers(25, 90)) if marred(0.5) else 0

    def _dress(self, patch: Grey, cloths: Grey | None) -> None:
        rng, layer, skin = self._rng, self._layer, float(patch[:, 40:-40].mean())
        for prop, chance in ((props.hair, 0.04), (props.tube, 0.05), (props.glasses, 0.05)):
            if rng.random() < chance:
                prop(layer, rng)
        side, pick = rng.choice([-1, 1]), rng.random()
        if pick < 0.04:
            props.hand(layer, rng, (side * rng.uniform(0.45, 0.8), rng.uniform(0.1, 0.45)), skin)
        elif cloths is None:
            return
        elif pick < 0.062:
            for each in [side, -side][: rng.integers(1, 3)]:
                props.hand(layer, rng, (each * rng.uniform(0.05, 0.3), rng.uniform(-0.3, 0)), skin)
        elif pick < 0.07:
            # Something too close to the lens to be in focus.
            smudge = cv2.blur(cv2.blur(patch, (int(rng.integers(21, 45)),) * 2), (21, 21))
            props.cover(layer, rng, smudge.astype(np.float32))
        elif pick < 0.11:
            plain = rng.choice(
                [skin * rng.uniform(0.8, 1.2), rng.uniform(0, 50), rng.uniform(0, 255)]
            )
            cloth = cloths[rng.integers(len(cloths))].astype(np.float32)
            cloth = plain + (cloth - cloth.mean()) * rng.choice([0, 0.15, 0.5, 1])
            props.cover(layer, rng, np.clip(cloth, 0, 255).astype(np.float32))

    def _misplacement(self, amount: float) -> Floats:
        """Shift in x and y, turn, zoom, stretch and shear."""
        spread = amount * np.array([0.022, 0.02, 0.035, 0.045, 0.05, 0.035])
        return np.asarray(self._rng.normal(0, spread), np.float32)

    def crop(self, patch: Grey) -> Floats:
        """Height x width, 0-255. Each call has its own noise and its own slight jitter."""
        view = self._layer.over(patch.astype(np.float32))
        if self._blur is not None:
            view = np.asarray(cv2.GaussianBlur(view, (0, 0), self._blur[0], sigmaY=self._blur[1]))
        if self._shrinking:
            small = cv2.resize(view, None, None, self._shrinking, self._shrinking, cv2.INTER_AREA)
            view = np.asarray(cv2.resize(small, PATCH), np.float32)
        jitter = self._misplacement(0.15 * self._sloppiness)
        x, y, turn, zoom, stretch, shear = self._placing + jitter
        scale = (
            np.array(self._shape.spans) * PATCH_SPAN / self._size * np.exp([zoom, zoom + stretch])
        )
        cos, sin = np.cos(turn), np.sin(turn)
        linear = np.array([[cos, shear - sin], [sin, cos]]) * scale
        offset = np.array([x, y + PATCH_RISE - self._shape.rise]) * PATCH_SPAN
        shift = _CENTRE + offset - linear @ (np.array(self._size) - 1) / 2
        places = cv2.transform(self._grid, np.column_stack([linear, shift])) + self._bends
        crop = cv2.remap(
            view, places[..., 0], places[..., 1], cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE
        )
        crop = (
            255 * self._gain * self._light * (np.maximum(crop, 0) / 255) ** np.float32(self._gamma)
        )
        if self._sharpening:
            crop += self._sharpening * (crop - cv2.blur(crop, (3, 3)))
        if self._noise:
            grains = [round(side * self._grain) for side in self._size[::-1]]
            noise = cv2.resize(self._rng.standard_normal(grains, np.float32), self._size)
            crop += noise * (self._noise * crop.std() + 1)
        grey = np.clip(crop, 0, 255).astype(np.uint8)
        if self._quality:
            packed = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, self._quality])[1]
            grey = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
        return np.asarray(grey, np.float32)
