"""The paper's experiments. Each run's errors are kept in a folder, so work can be resumed."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np

from eyesign.core.system.atomic import replacing
from eyesign.core.types import Floats
from eyesign.models.landmarks.bank import Bank, Scale, load_bank
from eyesign.models.landmarks.fitter import COARSE_TO_FINE, FitStage, fitted
from eyesign.models.landmarks.shapes import mean_shape, point_errors
from eyesign.training.landmarks.building import SCALES, build_bank, with_mirror_images
from eyesign.training.landmarks.datasets import borrowed_box, detected_box, read_set

PAPER_SCALE = Scale(patch=16, radius=10)
PAPER_FACES = 20
# The paper gives no test places. These were chosen on held-out training faces.
_ROUNDS = (((24, 7),), ((18, 7), (12, 5)), ((6, 5),))
# This many training faces show where the mean shape lies in a Viola-Jones box.
_DETECTED_FACES = 300
_CACHED_FACES = 2000


class Method(StrEnum):
    LOCAL_EXEMPLARS = "Local GP + exemplars"
    GLOBAL_EXEMPLARS = "Global GP + exemplars"
    LOCAL_CLM = "Local GP + CLM"
    GLOBAL_CLM = "Global GP + CLM"
    COARSE_TO_FINE = "Local GP, coarse to fine"


class Boxes(StrEnum):
    VIOLA_JONES = "Viola-Jones"
    GIVEN = "given"


@dataclass(frozen=True)
class Run:
    train: str
    test: str
    method: Method
    boxes: Boxes = Boxes.VIOLA_JONES
    faces: int = PAPER_FACES

    def stages(self) -> tuple[FitStage, ...]:
        if self.method is Method.COARSE_TO_FINE:
            return COARSE_TO_FINE
        local = self.method in (Method.LOCAL_EXEMPLARS, Method.LOCAL_CLM)
        exemplars = self.method in (Method.LOCAL_EXEMPLARS, Method.GLOBAL_EXEMPLARS)
        faces = self.faces if local else None
        return tuple(FitStage(PAPER_SCALE, faces, rounds, exemplars) for rounds in _ROUNDS)


class Experiments:
    def __init__(self, landmarks: Path, kept: Path) -> None:
        self._kept = kept
        self.photos = cache(lambda name, split: read_set(landmarks, name, split))
        self._bank = cache(self._bank_of)
        self._detected = cache(detected_box)

    def errors(self, run: Run) -> Floats:
        """Test faces x 68 errors, as fractions of the distance between the pupils."""
        name = f"{run.train}-{run.test}-{run.method.name}-{run.boxes.name}-{run.faces}.npy"
        path = self._kept / name.lower()
        if not path.exists():
            bank, stages = self._bank(run.train), run.stages()
            photos = self.photos(run.test, "testset")
            errors = [
                point_errors(fitted(bank, photo.grey, first, stages), photo.points)
                for photo, first in zip(photos, self._first_shapes(run), strict=True)
            ]
            with replacing(path) as temporary, temporary.open("wb") as file:
                np.save(file, errors)
        return np.asarray(np.load(path))

    def _first_shapes(self, run: Run) -> list[Floats]:
        """The mean of the training shapes within their boxes, laid in each test box."""
        training, tests = self.photos(run.train, "trainset"), self.photos(run.test, "testset")
        if run.boxes is Boxes.GIVEN:
            known = [(photo.points, photo.box) for photo in training]
            boxes = [photo.box for photo in tests]
        else:
            detected = ((each.points, self._detected(each)) for each in training[:_DETECTED_FACES])
            known = [(points, box) for points, box in detected if box is not None]
            boxes = [
                borrowed_box(photo.points, known) if (box := self._detected(photo)) is None else box
                for photo in tests
            ]
        mean = np.mean([(points - box[0]) / (box[1] - box[0]) for points, box in known], axis=0)
        return [box[0] + mean * (box[1] - box[0]) for box in boxes]

    def _bank_of(self, name: str) -> Bank:
        path = self._kept / f"{name}.npz"
        if not path.exists():
            photos = self.photos(name, "trainset")
            examples = with_mirror_images((photo.grey, photo.points) for photo in photos)
            mean = mean_shape(np.array([photo.points for photo in photos]))
            build_bank(examples, mean, (PAPER_SCALE, *SCALES)).save(path)
        return load_bank(path, _CACHED_FACES)
