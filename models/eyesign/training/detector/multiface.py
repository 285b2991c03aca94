"""Reads a Multiface folder whose frames have been labelled with the paper's 14 classes."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from eyesign.core.errors import EyesignError
from eyesign.core.types import Tracker
from eyesign.models.landmarks.pts import read_picture
from eyesign.training.detector.classes import POSITIVE, FrameClass
from eyesign.training.detector.footage import face_in
from eyesign.training.detector.takes import Origin, Sample, Take, Truth, patch_of
from eyesign.training.tables import table_rows

_COLUMNS = "subject, segment, first_frame, last_frame, class"
_TRUTHS = {
    FrameClass.CLOSED: Truth(0, 1, 0),
    FrameClass.CLOSED_MODERATE: Truth(shut=1),
    FrameClass.MODERATE: Truth(1, 1, 0.6),
    FrameClass.MODERATE_INTENSE: Truth(1, 1, 0.8),
    FrameClass.INTENSE: Truth(1, 1, 1),
    FrameClass.SQUINT_CLOSED: Truth(0),
    FrameClass.BLINK: Truth(0),
}


def _labelled_frames(folder: Path) -> dict[tuple[str, str], list[tuple[Path, FrameClass]]]:
    """For each subject and camera, its labelled pictures in the order of `labels.csv`."""
    table = folder / "labels.csv"
    views = defaultdict(list)
    for number, row in enumerate(table_rows(table), start=2):
        try:
            segment = folder / row["subject"] / "images" / row["segment"]
            frames = range(int(row["first_frame"]), int(row["last_frame"]) + 1)
            frame_class = FrameClass(int(row["class"]))
        except (KeyError, ValueError) as error:
            raise EyesignError(f"{table}, row {number}: expected {_COLUMNS} (1-14).") from error
        # Frame numbers have gaps, and not every camera has every frame.
        pictures = sorted(segment.glob("*/*.png"))
        paths = [path for path in pictures if path.stem.isdecimal() and int(path.stem) in frames]
        if not paths:
            raise EyesignError(f"{table}, row {number}: {segment} has none of those frames.")
        for path in paths:
            views[row["subject"], path.parent.name].append((path, frame_class))
    return views


def multiface_takes(tracker: Tracker, folder: Path) -> Iterator[Take]:
    """One take for each subject and camera. Cameras that do not show the face give none."""
    for (subject, _), frames in _labelled_frames(folder).items():
        samples = []
        for path, frame_class in frames:
            image = read_picture(path)
            if face := face_in(tracker, image):
                truth, closure = _TRUTHS.get(frame_class, Truth(0, 0)), frame_class in POSITIVE
                patch = patch_of(image, face)
                samples.append(
                    Sample(patch, face.blendshapes, (truth, truth), closure, frame_class)
                )
        if samples:
            yield Take(subject, Origin.MULTIFACE, samples)
