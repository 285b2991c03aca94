"""OpenCV's Viola-Jones face detector, and the first shape that its boxes suggest."""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from eyesign.core.face.geometry import mapped
from eyesign.core.types import FacePose, Floats, Image
from eyesign.models.landmarks.shapes import similarity

# Where the outer eye corners usually are in a box, as fractions of its side.
_EYE_DROP, _SPAN = 0.39, 0.54
_TILTS = (0.0, math.radians(30), math.radians(-30))


class Box(NamedTuple):
    left: float
    top: float
    side: float
    votes: int
    """How many overlapping windows passed the cascade."""


class ViolaJones:
    """One thread owns it."""

    def __init__(self) -> None:
        # Python reads the file, because on Windows OpenCV cannot open a path outside ASCII.
        path = Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"
        stored = cv2.FileStorage(path.read_text("utf-8"), cv2.FILE_STORAGE_MEMORY)
        self._cascade = cv2.CascadeClassifier()
        self._cascade.read(stored.getFirstTopLevelNode())

    def boxes(self, grey: Image, smallest: int, step: float = 1.1, votes: int = 3) -> list[Box]:
        """Upright faces at least `smallest` pixels wide, trying sizes a factor of `step` apart."""
        boxes, counts = self._cascade.detectMultiScale2(
            grey, step, votes - 1, 0, (smallest, smallest)
        )
        return [
            Box(float(box[0]), float(box[1]), float(box[2]), int(count))
            for box, count in zip(boxes, counts, strict=True)
        ]

    def places(
        self, grey: Image, smallest: int, step: float = 1.1, votes: int = 3
    ) -> list[tuple[FacePose, float]]:
        """Faces tilted by up to 45 degrees, with their votes, surest first."""
        height, width = grey.shape
        found: list[tuple[FacePose, float]] = []
        for tilt in _TILTS:
            to_grey = cv2.getRotationMatrix2D((width / 2, height / 2), -math.degrees(tilt), 1)
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            level = np.asarray(
                cv2.warpAffine(grey, to_grey, (width, height), flags=flags), np.uint8
            )
            for box in self.boxes(level, smallest, step, votes):
                x, y = to_grey @ (box.left + box.side / 2, box.top + box.side * _EYE_DROP, 1)
                found.append((FacePose(float(x), float(y), box.side * _SPAN, tilt), box.votes))
        distinct: list[tuple[FacePose, float]] = []
        for pose, count in sorted(found, key=lambda pair: -pair[1]):
            if all(math.dist((pose.x, pose.y), (o.x, o.y)) > 0.7 * o.span for o, _ in distinct):
                distinct.append((pose, count))
        return distinct


def shape_at(pose: FacePose, mean: Floats) -> Floats:
    """The mean shape with its outer eye corners at `pose`."""
    half = np.array([math.cos(pose.angle), math.sin(pose.angle)]) * pose.span / 2
    corners = np.add((pose.x, pose.y), [-half, half]).astype(np.float32)
    return mapped(mean, similarity(mean[[36, 45]], corners))
