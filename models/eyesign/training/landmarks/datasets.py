"""LFPW and Helen: grey crops, their 68 points, and boxes from two face detectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from eyesign.core.types import Floats, Image, greyed
from eyesign.models.landmarks.pts import read_picture, read_pts
from eyesign.models.landmarks.shapes import PAPER_49
from eyesign.training.tables import table_rows

_SMALLEST_BOX = (60, 60)


@dataclass(frozen=True, eq=False)
class LandmarkPhoto:
    grey: Image
    points: Floats
    box: Floats
    """The given box: its top left and bottom right corners."""


def read_set(folder: Path, name: str, split: str) -> list[LandmarkPhoto]:
    """`name` is lfpw or helen. Training photos that repeat a test photo are left out."""
    pairs = [(row["a"], row["b"]) for row in table_rows(folder / "near_duplicates.csv")]
    leaks = {
        a for pair in pairs for a, b in (pair, pair[::-1]) if "trainset" in a and "testset" in b
    }
    photos = []
    for row in table_rows(folder / name / f"{split}.csv"):
        stem = f"{name}/{split}/{row['name']}"
        if stem not in leaks:
            grey = greyed(read_picture(folder / f"{stem}.jpg"))
            box = [[float(row[f"box_{axis}{n}"]) - 1 for axis in "xy"] for n in (1, 2)]
            points = read_pts(folder / f"{stem}.pts")
            photos.append(LandmarkPhoto(grey, points, np.array(box, np.float32)))
    return photos


def detected_box(photo: LandmarkPhoto) -> Floats | None:
    """The Viola-Jones box of the annotated face that most windows vote for, if there is one."""
    centre, size = photo.points[PAPER_49].mean(axis=0), np.ptp(photo.points, axis=0).max()
    boxes, votes = _viola_jones().detectMultiScale2(photo.grey, 1.1, 2, 0, _SMALLEST_BOX)
    for _, box in sorted(zip(votes, boxes, strict=True), key=lambda pair: -pair[0]):
        corner, side = np.array(box[:2], np.float32), float(box[2])
        if np.linalg.norm(corner + side / 2 - centre) < 0.3 * size and 0.7 < side / size < 1.6:
            return np.array([corner, corner + side])
    return None


@cache
def _viola_jones() -> cv2.CascadeClassifier:
    # Python reads the file, because on Windows OpenCV cannot open a path outside ASCII.
    path = Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"
    stored = cv2.FileStorage(path.read_text("utf-8"), cv2.FILE_STORAGE_MEMORY)
    cascade = cv2.CascadeClassifier()
    cascade.read(stored.getFirstTopLevelNode())
    return cascade


def borrowed_box(points: Floats, found: Sequence[tuple[Floats, Floats]]) -> Floats:
    """For a missed face, the box of the most alike of the `found` shapes, as in section 4.1."""
    centre, size = points.mean(axis=0), points.var(axis=0).sum() ** 0.5

    def moved(these: Floats, shape: Floats) -> Floats:
        scale = size / shape.var(axis=0).sum() ** 0.5
        return np.asarray((these - shape.mean(axis=0)) * scale + centre, np.float32)

    shape, box = min(
        found, key=lambda pair: float(np.linalg.norm(moved(pair[0], pair[0]) - points))
    )
    return moved(box, shape)
