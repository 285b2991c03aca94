"""A few seconds of one face's eye crops and BlendShapes, which any detector can score again."""

import io
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from eyesign.core.journal.looks import CORNERS
from eyesign.core.types import CropShape, Floats, Image, Step

_FORMAT = 1
_JPEG_QUALITY = 92


@dataclass(frozen=True)
class Footage:
    """Only the steps at which the face was seen."""

    times: NDArray[np.float64]
    greys: NDArray[np.uint8]
    """Steps x height x width."""
    blendshapes: Floats
    """Steps x 52. A row is NaN where the tracker gave none."""
    corners: Floats
    shape: CropShape
    rate_hz: float

    def crop(self, index: int) -> Image:
        return np.repeat(self.greys[index, ..., None], 3, axis=2)

    def crop_at(self, time_s: float) -> Image:
        return self.crop(int(np.abs(self.times - time_s).argmin()))


def pack(steps: Iterable[Step], shape: CropShape, rate_hz: float, exact: bool) -> bytes:
    """`exact` crops give the very scores that the camera's gave, at twice the size."""
    times, seen = zip(*((s.time_s, s.tracked) for s in steps if s.tracked), strict=True)
    strip = cv2.cvtColor(np.concatenate([each.crop for each in seen]), cv2.COLOR_RGB2GRAY)
    quality = [] if exact else [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY]
    shapes = [each.face.blendshapes for each in seen]
    buffer = io.BytesIO()
    np.savez(
        buffer,
        about=np.array([_FORMAT, rate_hz, *shape.spans, shape.rise]),
        times=np.array(times),
        strip=cv2.imencode(".png" if exact else ".jpg", strip, quality)[1],
        blendshapes=np.array(
            [np.full(52, np.nan) if each is None else each for each in shapes],
            np.float32 if exact else np.float16,
        ),
        corners=np.array([each.face.points[CORNERS] for each in seen], np.float32),
    )
    return buffer.getvalue()


def unpack(packed: bytes) -> Footage:
    with np.load(io.BytesIO(packed)) as stored:
        _, rate_hz, wide, high, rise = stored["about"].tolist()
        strip = np.asarray(cv2.imdecode(stored["strip"], cv2.IMREAD_GRAYSCALE), np.uint8)
        greys = strip.reshape(len(times := stored["times"]), -1, strip.shape[1])
        shape = CropShape((greys.shape[2], greys.shape[1]), (wide, high), rise)
        shapes = stored["blendshapes"].astype(np.float32)
        return Footage(times, greys, shapes, stored["corners"], shape, rate_hz)
