"""Turns pictures with known landmarks into a bank."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from eyesign.core.errors import EyesignError
from eyesign.core.types import Floats, Grey, Image
from eyesign.models.landmarks.bank import Bank, Scale
from eyesign.models.landmarks.experts import EXAMPLES, spread
from eyesign.models.landmarks.features import View
from eyesign.models.landmarks.fitter import COARSE_TO_FINE
from eyesign.models.landmarks.gp import learn_kernel
from eyesign.models.landmarks.pts import read_picture, read_pts
from eyesign.models.landmarks.shapes import ALL, OPPOSITE, mean_shape, mirrored

Example = tuple[Image, Floats]
"""An RGB or grey picture and its 68 points."""

FEWEST_FACES = 10
SCALES = tuple(stage.scale for stage in COARSE_TO_FINE)
_PICTURES = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
_JPEG_QUALITY = 82


def build_bank(
    examples: Iterable[Example],
    mean: Floats,
    scales: Iterable[Scale] = SCALES,
) -> Bank:
    """Register each face to `mean`, from `shapes.mean_shape`, and learn the hyperparameters."""
    crops, shapes, histograms = [], [], []
    for image, points in examples:
        view = View.of(image, points, mean)
        crops.append(_jpeg(view.canvas))
        shapes.append(view.shape)
        histograms.append(view.histograms())
    bank = Bank(crops, np.array(shapes), [np.array(h) for h in zip(*histograms, strict=True)], {})
    faces = spread(bank)
    for scale in scales:
        features, offsets = bank.examples(faces, ALL, scale, EXAMPLES // len(faces))
        kernels = np.array(list(map(learn_kernel, features, offsets)), np.float32)
        # A point and its mirror image pose one problem, so together they give a steadier estimate.
        bank.kernels[scale] = np.sqrt(kernels * kernels[OPPOSITE])
    return bank


def bank_from_folder(folder: Path) -> Bank:
    """A bank of the pictures in and under `folder` that have a `.pts` file beside them."""
    pictures = [path for path in pictures_in(folder) if path.with_suffix(".pts").is_file()]
    if len(pictures) < FEWEST_FACES:
        raise EyesignError(
            f"{folder} has {len(pictures)} pictures with a .pts file of the same name, "
            f"and a bank needs at least {FEWEST_FACES}"
        )
    shapes = np.array([read_pts(path.with_suffix(".pts")) for path in pictures])
    examples = zip(map(read_picture, pictures), shapes, strict=True)
    return build_bank(with_mirror_images(examples), mean_shape(shapes))


def pictures_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise EyesignError(f"{folder} is not a folder")
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in _PICTURES)


def mirror_image(example: Example) -> Example:
    image, points = example
    return np.ascontiguousarray(image[:, ::-1]), mirrored(points, image.shape[1])


def with_mirror_images(examples: Iterable[Example]) -> Iterator[Example]:
    for example in examples:
        yield example
        yield mirror_image(example)


def _jpeg(canvas: Grey) -> bytes:
    options = [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    return cv2.imencode(".jpg", canvas, options)[1].tobytes()
