"""Real photos and videos as takes, seen through the product's own tracker."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from eyesign.core.detection.pipeline import FaceSampler
from eyesign.core.errors import EyesignError
from eyesign.core.face import blendshapes
from eyesign.core.face.following import FaceFollower
from eyesign.core.face.geometry import cut, pose_of, view_matrix
from eyesign.core.labels.evaluation import MARGIN_S
from eyesign.core.labels.files import LabelledVideo
from eyesign.core.types import Face, FacePose, Frame, Image, TrackedFace, Tracker
from eyesign.core.video.reader import VideoReader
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

RATE_HZ = 15

_BLINKS = [blendshapes.NAMES.index(f"eyeBlink{side}") for side in ("Right", "Left")]
_OPEN, _RELAXED, _SQUEEZED = Truth(0, 0), Truth(0, 1, 0), Truth(1, 1)
# `eyeBlink` scores beyond which an eye is surely open or shut, or its face winks.
_OPEN_BELOW, _SHUT_ABOVE, _WINK_GAP = 0.3, 0.62, 0.25


@dataclass(frozen=True)
class Photo:
    path: Path
    person: str
    label: str
    """One of the labels of `stills/labels.csv`, or empty."""


def labelled_photos(data: Path, split: str) -> list[Photo]:
    table = data / "stills" / "labels.csv"
    try:
        with table.open(newline="", encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if row["split"] == split]
    except OSError as error:
        raise EyesignError(f"Cannot read {table}: {error.strerror}") from error
    return [Photo(table.parent / row["image"], row["person"], row["label"]) for row in rows]


def unlabelled_photos(data: Path) -> list[Photo]:
    """Portraits and snapshots, nearly all open-eyed, which teach the BlendShapes."""
    paths = [*data.glob("portraits/**/*.jpg"), *data.glob("landmarks/*/trainset/*.jpg")]
    return [Photo(path, path.relative_to(data).as_posix(), "") for path in sorted(paths)]


def face_in(tracker: Tracker, image: Image) -> Face | None:
    """The one face in a photo."""
    seen = (
        FaceSampler(FaceFollower(tracker), RATE_HZ, PATCH).sample(Frame(0, lambda: image))[0].seen
    )
    return seen.face if isinstance(seen, TrackedFace) else None


def _unsqueezed(face: Face) -> tuple[Truth, Truth]:
    """Each eye of a face that is known not to squeeze both."""
    assert face.blendshapes is not None
    blinks = face.blendshapes[_BLINKS]

    def truth(blink: float) -> Truth:
        if blink - blinks.min() > _WINK_GAP:
            return Truth()
        return Truth(0, 0 if blink < _OPEN_BELOW else 1 if blink > _SHUT_ABOVE else UNKNOWN)

    return truth(blinks[0]), truth(blinks[1])


def photo_sample(image: Image, face: Face, label: str) -> Sample:
    assert face.blendshapes is not None
    blinks = face.blendshapes[_BLINKS]
    eyes, closure = (_OPEN, _OPEN), 0.0
    if label == "squeeze":
        eyes, closure = (_SQUEEZED, _SQUEEZED), 1.0
    elif label == "closed":
        eyes = _RELAXED, _RELAXED
    elif label == "wink":
        eyes = (_OPEN, Truth(shut=1)) if blinks[0] < blinks[1] else (Truth(shut=1), _OPEN)
    elif label == "unsure":
        # So few real faces lie near the boundary that these are worth a half-hearted label.
        eyes, closure = (Truth(0.4), Truth(0.4)), UNKNOWN
    elif label in ("side_view", ""):
        eyes = _unsqueezed(face)
    return Sample(patch_of(image, face), face.blendshapes, eyes, closure)


def video_takes(tracker: Tracker, video: LabelledVideo) -> Iterator[Take]:
    """One take for each stretch in which the face is followed."""
    sampler = FaceSampler(FaceFollower(tracker), RATE_HZ, PATCH)
    samples: list[Sample] = []
    with VideoReader(video.path) as reader:
        for frame in reader.frames():
            for step in sampler.sample(frame):
                if isinstance(step.seen, TrackedFace):
                    samples.append(_video_sample(frame, step.seen.face, video))
                elif samples:
                    yield Take.of(video.person, Origin.VIDEO, samples)
                    samples = []
    if samples:
        yield Take.of(video.person, Origin.VIDEO, samples)


def _video_sample(frame: Frame, face: Face, video: LabelledVideo) -> Sample:
    time_s, labelled = frame.time_s, video.closures + video.unsure
    if any(start <= time_s <= end for start, end in video.closures):
        eyes, closure = (_SQUEEZED, _SQUEEZED), 1.0
    elif any(start - MARGIN_S <= time_s <= end + MARGIN_S for start, end in labelled):
        eyes, closure = (Truth(), Truth()), UNKNOWN
    else:
        eyes, closure = _unsqueezed(face), 0.0
    return Sample(patch_of(frame.image, face), face.blendshapes, eyes, closure)


def cloth_in(image: Image, face: Face, rng: np.random.Generator) -> Grey:
    """A patch from beside or below the face: hair, clothes or a wall, with which to hide eyes."""
    eyes = pose_of(face.points)
    angle = rng.uniform(-0.5, np.pi + 0.5)
    x, y = eyes.x + 1.4 * eyes.span * np.cos(angle), eyes.y + 1.9 * eyes.span * np.sin(angle)
    pose = FacePose(x, y, eyes.span, rng.uniform(0, 2 * np.pi))
    view = cut(image, view_matrix(pose, PATCH, (0.9, 0.5), 0), PATCH)
    return np.asarray(cv2.cvtColor(view, cv2.COLOR_RGB2GRAY), np.uint8)
