"""Real photos as takes, with the labels of the project's data folder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eyesign.core.face.blendshapes import both_sides
from eyesign.core.face.geometry import cut, pose_of, view_matrix
from eyesign.core.types import Face, FacePose, Grey, Image, greyed
from eyesign.training.detector.footage import OPEN, SQUEEZED, unsqueezed
from eyesign.training.detector.takes import (
    PATCH,
    UNKNOWN,
    Origin,
    Sample,
    Take,
    Truth,
    as_seen,
    patch_matrix,
    patch_of,
)
from eyesign.training.tables import table_rows

SETS = {
    "stills": "stills",
    "spontaneous": "spontaneous/stills",
    "expressions": "expressions",
    "bedside": "bedside",
}
"""The folders of labelled photos in the data."""
FACELESS = ("empty", "toy")
"""The labels of photos that show nobody."""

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
    face: Face | None = None
    """The one that the label is about, once it is placed. Without BlendShapes, it is rough."""
    suspects: Sequence[FacePose] = ()
    """Whatever else may be a face, and so is no background."""


def labelled_photos(data: Path, split: str) -> list[Photo]:
    """Read one split. Only `train` is corrected, so that no figure gains from a label of ours."""
    corrections = {
        row["image"]: row["label"] for row in table_rows(_CORRECTIONS) if split == "train"
    }
    rows = [
        (name, _bedside_row(row) if name == "bedside" else row)
        for name, folder in SETS.items()
        if name == "stills" or (data / folder).is_dir()
        for row in table_rows(data / folder / "labels.csv")
        if row["split"] == split
    ]
    return [
        Photo(
            data / SETS[name] / row["image"],
            row["person"],
            corrections.get(row["image"], row["label"]),
            row.get("source", row["image"].split("_")[0]),
            row.get("age", "adult"),
            name,
        )
        for name, row in rows
        if corrections.get(row["image"]) != "left out" and not row["image"].endswith(".mp4")
    ]


def _bedside_row(row: dict[str, str]) -> dict[str, str]:
    """Give a row of `bedside` the columns of the other sets."""
    label = row["content"] if row["content"] in FACELESS else row["eyes"]
    # A doll's face is a child's. It is told apart by never moving, which no photo can show.
    label = "doll" if "doll" in row["note"] else label.replace("squeezed", "squeeze")
    age = "infant" if row["content"] == "child" else "adult"
    return row | {"image": row["file"], "person": row["file"], "label": label, "age": age}


def unlabelled_photos(data: Path) -> list[Photo]:
    """Portraits and snapshots, nearly all open-eyed, among them many a narrow-eyed laugh."""
    paths = [*data.glob("portraits/**/*.jpg"), *data.glob("landmarks/*/trainset/*.jpg")]
    return [Photo(path, path.relative_to(data).as_posix()) for path in sorted(paths)]


def eye_truths(photo: Photo, face: Face) -> tuple[Truth, Truth]:
    """Return what a photo's label says of the right eye and the left."""
    shut = face.blendshapes is not None and both_sides(face.blendshapes, "eyeBlink") > 0.52
    if photo.label == "squeeze":
        eyes = SQUEEZED, SQUEEZED
    elif photo.label == "closed":
        eyes = _RELAXED, _RELAXED
    elif photo.label == "unsure":
        # Few real faces lie near the boundary, so those that may be shut get a half-hearted label.
        eyes = (Truth(0.45), Truth(0.45)) if shut else (Truth(), Truth())
    elif photo.label in ("side_view", "wink", "unknown") or (shut and not photo.label):
        eyes = unsqueezed(face)
    else:
        eyes = OPEN, OPEN
    if face.blendshapes is None:
        # Often the mesh fails because one eye is in the pillow.
        eyes = replace(eyes[0], covered=UNKNOWN), replace(eyes[1], covered=UNKNOWN)
    return as_seen(eyes, face)


def photo_takes(photo: Photo, image: Image, face: Face) -> list[Take]:
    """Return the photo by day, and as if under infrared."""
    closure = UNKNOWN if photo.label == "unsure" else float(photo.label == "squeeze")
    day = Sample(patch_of(image, face), face.blendshapes, eye_truths(photo, face), closure)
    night = replace(day, patch=patch_of(image, face, infrared=True))
    infant = photo.age == "infant"
    return [Take(photo.person, Origin.PHOTO, [each], infant) for each in (day, night)]


def cloth_in(image: Image, face: Face, rng: np.random.Generator) -> Grey:
    """A patch from beside or below the eyes: hair, an ear, a chin, clothes or a wall."""
    eyes = pose_of(face.points)
    angle, reach = rng.uniform(-0.5, np.pi + 0.5), rng.uniform(0.65, 1)
    way = complex(1.4 * np.cos(angle), 1.9 * np.sin(angle)) * reach * np.exp(1j * eyes.angle)
    x, y = eyes.x + eyes.span * way.real, eyes.y + eyes.span * way.imag
    pose = FacePose(x, y, eyes.span, rng.uniform(0, 2 * np.pi))
    return greyed(cut(image, view_matrix(pose, PATCH, (1.0, 0.75), 0), PATCH))


def patches_at(image: Image, poses: Sequence[FacePose]) -> list[Grey]:
    """Return the patches that a tracker would give if it took these places for faces."""
    grey = greyed(image)
    return [cut(grey, patch_matrix(pose, rise=0), PATCH) for pose in poses]
