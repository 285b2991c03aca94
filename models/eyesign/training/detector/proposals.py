"""Places the faces in training photos, which come without boxes or points."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from rich.progress import track

from eyesign.core.errors import EyesignError
from eyesign.core.face.geometry import agree, cut, mapped, outline, pose_of, view_matrix
from eyesign.core.types import Area, Face, FacePose, Floats, Image, Tracker, greyed
from eyesign.models.detectors.signals import expit
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.trackers.finder import Finder
from eyesign.training.detector.photos import FACELESS, Photo
from eyesign.training.tables import table_rows

Propose = Callable[[Image], list[tuple[Floats, float]]]
"""Gives rough 68 points and a confidence for each face in a picture, the surest first."""

# A proposal that the mesh does not confirm is a label only if it is this sure.
_SURE = 0.8
_WHOLE, _CLOSE = (352, 352), (128, 128)
# Model-labelled eyes and mouths of the `train` photos that YuNet misses or places wrongly.
_PLACES = Path(__file__).with_name("places.csv")


def placed(photos: Sequence[Photo], propose: Propose, tracker: Tracker) -> Iterator[Photo]:
    """Fit the mesh to the surest proposal in each photo."""
    given = {row["image"]: _from_row(row) for row in table_rows(_PLACES)}
    for photo in track(photos, "Finding faces in photos"):
        if photo.path.name in given:
            yield replace(photo, face=Face(given[photo.path.name]))
            continue
        image = read_picture(photo.path)
        proposals, face = propose(image), None
        if proposals and photo.label not in FACELESS:
            points, confidence = proposals.pop(0)
            rough = pose_of(points)
            tracker.reset()
            face = tracker.track(image, rough)
            if not (face and agree(pose_of(face.points), rough, 1.25)):
                face = Face(points) if confidence >= _SURE else None
            if face is None:
                proposals.append((points, confidence))
        yield replace(photo, face=face, suspects=[pose_of(points) for points, _ in proposals])


def proposer(yunet: Path | None) -> Propose:
    """Return YuNet, if its file is given, or else the shipped finder."""
    if yunet:
        try:
            return partial(_by_yunet, cv2.FaceDetectorYN.create(str(yunet), "", _WHOLE, 0.4))
        except cv2.error as error:
            raise EyesignError(f"Cannot read {yunet} as YuNet's ONNX file.") from error
    finder = Finder()
    return lambda image: [
        (outline(head), float(expit(head.confidence)))
        for head in finder.search(greyed(image), Area(), range(4))
    ]


def _by_yunet(net: cv2.FaceDetectorYN, image: Image) -> list[tuple[Floats, float]]:
    """Propose faces at any angle with YuNet (Yu and others), which only training uses."""
    height, width = image.shape[:2]
    # Small pictures are tight crops, and a face is found only with some room around it.
    side = max(height, width) * (2.2 if max(height, width) < 130 else 1.15)
    found: list[tuple[Floats, float]] = []
    for turn in (0, 1, -1, 2):
        whole = FacePose(width / 2, height / 2, side, turn * math.pi / 2)
        for points, _ in _find(net, image, whole, 1, _WHOLE)[:4]:
            found.append(_refined(net, image, points))
        if any(confidence > 0.88 for _, confidence in found):
            break
    faces: list[tuple[Floats, float]] = []
    for points, confidence in sorted(found, key=lambda each: -each[1]):
        distances = (np.linalg.norm(points[30] - other[30]) for other, _ in faces)
        if all(distance > pose_of(points).span for distance in distances):
            faces.append((points, confidence))
    return faces


def _refined(net: cv2.FaceDetectorYN, image: Image, points: Floats) -> tuple[Floats, float]:
    """Look again from close by and at three tilts, since it places upright faces best."""
    pose = pose_of(points)
    tilted = (FacePose(pose.x, pose.y, pose.span, pose.angle + tilt) for tilt in (0, -0.5, 0.5))
    again = [face for each in tilted for face in _find(net, image, each, 4, _CLOSE)[:1]]
    return max(again, key=lambda face: face[1], default=(points, 0.0))


def _find(
    net: cv2.FaceDetectorYN, image: Image, pose: FacePose, spans: float, size: tuple[int, int]
) -> list[tuple[Floats, float]]:
    matrix = view_matrix(pose, size, (spans, spans), 0)
    net.setInputSize(size)
    view = cv2.cvtColor(cut(image, matrix, size, smooth=False), cv2.COLOR_RGB2BGR)
    rows = net.detect(view)[1]
    return [
        (mapped(_from_five(row[4:14].reshape(5, 2)), matrix), float(row[14]))
        for row in ([] if rows is None else rows)
    ]


def _from_row(row: dict[str, str]) -> Floats:
    right, left, mouth = (
        complex(int(row[f"{part}_x"]), int(row[f"{part}_y"])) for part in ("right", "left", "mouth")
    )
    down = mouth - (right + left) / 2
    nose = mouth - down * (0.4 + {"left": 0.3j, "right": -0.3j, "": 0}[row["hidden"]])
    five = [(point.real, point.imag) for point in (right, left, nose, mouth, mouth)]
    return _from_five(np.array(five, np.float32))


def _from_five(five: Floats) -> Floats:
    """Fill those of the 68 points that give a pose, from the eyes, nose and mouth corners."""
    right, left, nose, *mouth = five
    points = np.tile(nose, (68, 1))
    points[36:42], points[42:48], points[[48, 54]] = right, left, mouth
    points[[36, 42]] -= 0.22 * (left - right)
    points[[39, 45]] += 0.22 * (left - right)
    return points
