"""Gathers everything that the detector learns from."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rich.progress import track

from eyesign.core.errors import EyesignError
from eyesign.core.face.geometry import eyes_in_view, pose_of, spans_between
from eyesign.core.labels.files import read_labels
from eyesign.core.types import Area, FacePose, Grey, Image, Tracker, greyed
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.trackers.finder import Finder
from eyesign.models.trackers.mediapipe import MediaPipeTracker
from eyesign.training.detector import footage, synthesis
from eyesign.training.detector.altering import Levelled, altered_takes
from eyesign.training.detector.multiface import multiface_takes
from eyesign.training.detector.photos import (
    FACELESS,
    Photo,
    cloth_in,
    labelled_photos,
    patches_at,
    photo_takes,
    unlabelled_photos,
)
from eyesign.training.detector.proposals import placed, proposer
from eyesign.training.detector.takes import PATCH, Take
from eyesign.training.rendering.faces import random_background
from eyesign.training.rendering.rig import Rig

_ACTORS, _HEADS = 90, 550
_PLAIN_CLOTHS = 50
_HELD_OUT_SPLITS = ("dev", "test")


@dataclass(frozen=True)
class Sources:
    data: Path | None = None
    """The project's data folder: clips, photos, portraits, landmark sets and rigs."""
    labels: Path | None = None
    """Labels of the user's own videos."""
    multiface: Path | None = None
    yunet: Path | None = None
    """YuNet's ONNX file, to propose the faces in photos in place of the shipped finder."""
    without: tuple[str, ...] = ()
    """Sources of photos to leave out, so that they can test what was learned from the others."""


@dataclass(frozen=True)
class Material:
    takes: list[Take]
    cloths: Grey
    """Patches that show no eyes, with which to hide eyes."""


def gather(sources: Sources, rng: np.random.Generator) -> Material:
    takes: list[Take] = []
    backgrounds = (random_background(rng, PATCH) for _ in range(_PLAIN_CLOTHS))
    cloths = [greyed(each) for each in backgrounds]
    with closing(MediaPipeTracker()) as tracker:
        # The user's own files come first, so that a mistake in them shows at once.
        if sources.labels:
            takes += _videos(tracker, sources.labels)
        if sources.multiface:
            takes += multiface_takes(tracker, sources.multiface)
        if sources.data:
            rig = Rig(sources.data / "rigs")
            takes += _videos(tracker, sources.data / "clips" / "labels.csv")
            photos = labelled_photos(sources.data, "train") + unlabelled_photos(sources.data)
            photos = [photo for photo in photos if photo.source not in sources.without]
            from_photos = photo_material(placed(photos, proposer(sources.yunet), tracker), rng)
            takes += [*from_photos.takes, *rendered_takes(rig, from_photos.cloths, rng)]
            cloths += list(from_photos.cloths)
    for label, missing in ((1, "strong eye closure"), (0, "time without a strong eye closure")):
        if not any((take.closure == label).any() for take in takes):
            raise EyesignError(f"Nothing to learn from: the training data shows no {missing}.")
    return Material(takes, np.array(cloths))


def _videos(tracker: Tracker, labels: Path) -> Iterator[Take]:
    videos = [video for video in read_labels(labels) if video.split not in _HELD_OUT_SPLITS]
    for video in track(videos, "Following faces in videos"):
        yield from footage.video_takes(tracker, video)


def rendered_takes(rig: Rig, cloths: Grey, rng: np.random.Generator) -> Iterator[Take]:
    for number in track(range(_ACTORS), "Rendering heads that act"):
        yield synthesis.rendered_person(rig, rng, f"actor {number}")
    for number in track(range(_HEADS), "Rendering heads from the side"):
        yield synthesis.rendered_views(rig, rng, f"head {number}", cloths)


def photo_material(photos: Iterable[Photo], rng: np.random.Generator) -> Material:
    """Return the photos as they are, and with their eyes shut and squeezed."""
    takes, cloths, levelled = [], [], []
    for photo in photos:
        face, image = photo.face, read_picture(photo.path)
        if photo.label in FACELESS:
            most = (*image.shape[1::-1], image.shape[1] / 4, 2 * np.pi)
            places = rng.uniform((0, 0, 30, 0), most, (8, 4)).tolist()
            cloths += patches_at(image, [*photo.suspects] * 6 + [FacePose(*at) for at in places])
        if photo.set_name == "bedside" and photo.label != "doll":
            cloths += patches_at(image, imagined(image, photo))
        if face is None or photo.label == "doll":
            continue
        takes += photo_takes(photo, image, face)
        # Beside a tight crop there is only its repeated edge.
        if min(image.shape[:2]) > 3 * pose_of(face.points).span:
            cloths.append(cloth_in(image, face, rng))
        if face.blendshapes is not None and min(eyes_in_view(face.points)) == 1:
            levelled.append(Levelled.of(photo, image, face.points, face.blendshapes))
    return Material([*takes, *altered_takes(levelled, rng)], np.array(cloths))


def imagined(image: Image, photo: Photo) -> list[FacePose]:
    """Return where the finder is tempted to see a head, away from any real one."""
    real = [*photo.suspects, *([pose_of(photo.face.points)] if photo.face else [])]
    poses = [head.pose for head in Finder().search(greyed(image), Area(), range(4))]
    if photo.label in FACELESS:
        return poses
    return [pose for pose in poses if all(spans_between(pose, other) > 0.8 for other in real)]
