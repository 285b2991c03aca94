"""The training faces that a local Gaussian process keeps, in place of trained weights."""

import zipfile
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, cast

import cv2
import numpy as np

from eyesign.core.errors import EyesignError, reading
from eyesign.core.system.atomic import replacing
from eyesign.core.types import Floats, Grey
from eyesign.models.landmarks.clm import PointDistribution
from eyesign.models.landmarks.features import LBP_SIZES, Counts, Hog
from eyesign.models.landmarks.shapes import CANVAS, POINTS, Indices, eye_opening

SHIPPED = Path(__file__).parent.parent / "weights" / "landmarks" / "bank.npz"
_VERSION = 1
_CACHED_FACES = 400
_SHUT_OPENING = 0.12
_LEVELS = 400
"""Cached HOG values are whole numbers of this many parts, a quarter of the memory of floats."""


class Scale(NamedTuple):
    """How a process sees the face, in canvas pixels."""

    patch: int
    radius: int
    """Examples lie up to this far from their landmark, across and down."""


class Bank:
    """Registered faces with their shapes and LBP histograms, and the processes' hyperparameters.

    Faces are kept as JPEG crops, a twentieth of the size of their features, which are computed when
    a face is first chosen. Threads may share a bank.
    """

    def __init__(
        self,
        crops: Sequence[bytes],
        shapes: Floats,
        histograms: Sequence[Counts],
        kernels: dict[Scale, Floats],
        cached_faces: int = _CACHED_FACES,
    ) -> None:
        self.crops = crops
        self.shapes = shapes
        """Faces x 68 x 2, in canvas pixels."""
        self.histograms = histograms
        """For each of `features.REGIONS`, faces x bins."""
        self.kernels = kernels
        """For each scale, a `gp.Kernel` per point."""
        self.mean: Floats = shapes.mean(axis=0)
        self.shut = eye_opening(shapes).max(axis=1) < _SHUT_OPENING
        """Which faces have both eyes shut."""
        self.distribution = PointDistribution(shapes)
        self.samples = lru_cache(cached_faces)(self._samples)

    def __len__(self) -> int:
        return len(self.crops)

    def canvas(self, face: int) -> Grey:
        canvas = cv2.imdecode(np.frombuffer(self.crops[face], np.uint8), cv2.IMREAD_GRAYSCALE)
        if canvas is None or canvas.shape != (CANVAS, CANVAS):
            raise EyesignError(f"Face {face} of the landmark bank is damaged")
        return cast(Grey, canvas)

    def examples(
        self, faces: Sequence[int], points: Indices, scale: Scale, each: int
    ) -> tuple[Floats, Floats]:
        """Points x examples x 81 features and points x examples x 2 offsets, `each` from a face."""
        samples = [self.samples(face, scale, each) for face in faces]
        features = np.concatenate([features[points] for features, _ in samples], axis=1)
        offsets = np.concatenate([offsets[points] for _, offsets in samples], axis=1)
        return features * np.float32(1 / _LEVELS), offsets

    def _samples(self, face: int, scale: Scale, each: int) -> tuple[Counts, Floats]:
        random = np.random.default_rng(face)
        shape = self.shapes[face][:, None]
        away = random.uniform(-scale.radius, scale.radius, (POINTS, each, 2)).astype(np.float32)
        features, places = Hog(self.canvas(face), scale.patch, shape + away).at(shape + away)
        return np.minimum(features * _LEVELS + 0.5, 255).astype(np.uint8), shape - places

    def save(self, path: Path) -> None:
        with replacing(path) as temporary, temporary.open("wb") as file:
            np.savez_compressed(
                file,
                version=_VERSION,
                crops=np.frombuffer(b"".join(self.crops), np.uint8),
                crop_ends=np.cumsum([len(crop) for crop in self.crops]),
                shapes=self.shapes,
                histograms=np.hstack(self.histograms),
                scales=np.array(list(self.kernels)),
                kernels=np.array(list(self.kernels.values())),
            )


def load_bank(path: Path, cached_faces: int = _CACHED_FACES) -> Bank:
    """Each of the `cached_faces` whose features are kept takes about 90 kB."""
    try:
        with reading(path), path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            if stored["version"] != _VERSION:
                raise EyesignError(f"{path} is a landmark bank for another version of eyesign")
            crops, ends = stored["crops"].tobytes(), stored["crop_ends"]
            histograms = stored["histograms"].reshape(len(ends), sum(LBP_SIZES))
            return Bank(
                [crops[start:end] for start, end in zip([0, *ends[:-1]], ends, strict=True)],
                stored["shapes"].reshape(len(ends), POINTS, 2),
                [part.copy() for part in np.hsplit(histograms, np.cumsum(LBP_SIZES)[:-1])],
                {
                    Scale(*map(int, scale)): kernels.reshape(POINTS, 3)
                    for scale, kernels in zip(stored["scales"], stored["kernels"], strict=True)
                },
                cached_faces,
            )
    except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise EyesignError(f"{path} is not a landmark bank, or is damaged") from error


@cache
def shipped_bank() -> Bank:
    return load_bank(SHIPPED)
