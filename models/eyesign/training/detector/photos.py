"""Real photos as takes, with the labels of the project's data folder."""

import csv
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from eyesign.core.errors import EyesignError
from eyesign.core.face.blendshapes import both_sides
from eyesign.core.face.geometry import cut, pose_of, view_matrix
from eyesign.core.types import Face, FacePose, Image
from eyesign.training.detector.footage import OPEN, SQUEEZED, unsqueezed
from eyesign.training.detector.takes import (
    PATCH,
    UNKNOWN,
    Grey,
    Origin,
    Sample,
    Take,
    Truth,
    patch_of,
)

SETS = {"stills": ".", "spontaneous": "spontaneous"}
"""The folders of the data that hold `stills` and `clips`."""

_CORRECTIONS = Path(__file__).with_name("corrections.csv")
_RELAXED = Truth(0, 1, 0)


@dataclass(frozen=True)
class Photo:
    path: Path
    person: str
    label: str = ""
    source: str = ""
    """The site or study that it comes from."""
    age: str = "adult"
    """A guess: `infant`, `child` or `adult`."""
    set_name: str = ""


def _rows(table: Path) -> list[dict[str, str]]:
    try:
        with table.open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))
    except OSError as error:
        raise EyesignError(f"Cannot read {table}: {error.strerror}") from error


def labelled_photos(data: Path, split: str) -> list[Photo]:
    """Only `train` is corrected, so that no published figure gains from a label of ours."""
    corrections = {row["image"]: row["label"] for row in _rows(_CORRECTIONS) if split == "train"}
    return [
        Photo(
            data / folder / "stills" / row["image"],
            row["person"],
            corrections.get(row["image"], row["label"]),
            row.get("source", row["image"].split("_")[0]),
            row.get("age", "adult"),
            name,
        )
        for name, folder in SETS.items()
        if name == "stills" or (data / folder).is_dir()
        for row in _rows(data / folder / "stills" / "labels.csv")
        if row["split"] == split and corrections.get(row["image"]) != "left out"
    ]


def unlabelled_photos(data: Path) -> list[Photo]:
    """Portraits and snapshots, nearly all open-eyed, among them many a narrow-eyed laugh."""
    paths = [*data.glob("portraits/**/*.jpg"), *data.glob("landmarks/*/trainset/*.jpg")]
    return [Photo(path, path.relative_to(data).as_posix()) for path in sorted(paths)]


def photo_takes(photo: Photo, image: Image, face: Face) -> list[Take]:
    """By day and as if under infrared."""
    eyes, closure = (Truth(), Truth()), 0.0
    shut = face.blendshapes is not None and both_sides(face.blendshapes, "eyeBlink") > 0.52
    if photo.label == "squeeze":
        eyes, closure = (SQUEEZED, SQUEEZED), 1.0
    elif photo.label == "closed":
        eyes = _RELAXED, _RELAXED
    elif photo.label == "unsure":
        # Few real faces lie near the boundary, so those that may be shut get a half-hearted label.
        eyes, closure = (Truth(0.45), Truth(0.45)) if shut else eyes, UNKNOWN
    elif photo.label in ("side_view", "wink") or (shut and not photo.label):
        eyes = unsqueezed(face)
    else:
        eyes = OPEN, OPEN
    day = Sample(patch_of(image, face), face.blendshapes, eyes, closure)
    night = replace(day, patch=patch_of(image, face, infrared=True))
    infant = photo.age == "infant"
    return [Take.of(photo.person, Origin.PHOTO, [each], infant) for each in (day, night)]


def cloth_in(image: Image, face: Face, rng: np.random.Generator) -> Grey:
    """A patch from beside or below the eyes: hair, an ear, a chin, clothes or a wall."""
    eyes = pose_of(face.points)
    angle, reach = rng.uniform(-0.5, np.pi + 0.5), rng.uniform(0.65, 1)
    way = complex(1.4 * np.cos(angle), 1.9 * np.sin(angle)) * reach * np.exp(1j * eyes.angle)
    x, y = eyes.x + eyes.span * way.real, eyes.y + eyes.span * way.imag
    pose = FacePose(x, y, eyes.span, rng.uniform(0, 2 * np.pi))
    view = cut(image, view_matrix(pose, PATCH, (1.0, 0.65), 0), PATCH)
    return np.asarray(cv2.cvtColor(view, cv2.COLOR_RGB2GRAY), np.uint8)
