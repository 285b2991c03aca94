"""The recipe of the bank that eyesign ships: portraits, retouched portraits and renders."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from eyesign.core.errors import EyesignError
from eyesign.core.face.geometry import mapped
from eyesign.core.types import Floats, Image
from eyesign.models.landmarks.bank import Bank
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.landmarks.shapes import EYES, mean_shape, similarity
from eyesign.training.landmarks.building import (
    FEWEST_FACES,
    Example,
    build_bank,
    mirror_image,
    pictures_in,
)
from eyesign.training.landmarks.labelling import ibug_points, mesh_finder
from eyesign.training.landmarks.retouching import Portrait, gaping, relit, shut, turned
from eyesign.training.rendering.faces import random_face
from eyesign.training.rendering.rig import Rig

_RENDERS_PER_PORTRAIT = 0.65
_RENDER_SIDE = 200
_RENDERS_COMPARED = 100
# The mesh's vertices at the sides of the face.
_SIDES = [234, 454]


def bank_from_portraits_and_rigs(data: Path) -> Bank:
    rng = np.random.default_rng(0)
    rig = Rig(data / "rigs")
    images = map(read_picture, pictures_in(data / "portraits"))
    with mesh_finder() as find:
        labelled = [(image, mesh) for image in images if (mesh := find(image)) is not None]
    if len(labelled) < FEWEST_FACES:
        raise EyesignError(f"{data / 'portraits'} holds fewer than {FEWEST_FACES} faces")
    mean = mean_shape(np.array([ibug_points(mesh) for _, mesh in labelled]))
    count = round(len(labelled) * _RENDERS_PER_PORTRAIT)
    renders = [random_face(rig, rng, _RENDER_SIDE) for _ in range(count)]
    examples = chain(_portraits(labelled, mean, rng), _in_ibug_convention(renders, mean))
    return build_bank((mirror_image(one) if rng.random() < 0.5 else one for one in examples), mean)


def _portraits(
    labelled: Sequence[tuple[Image, Floats]], mean: Floats, rng: np.random.Generator
) -> Iterator[Example]:
    """Each portrait as it is, then turned, then with its eyes shut."""
    for image, mesh in labelled:
        points = ibug_points(mesh)
        yield image, points
        portrait = Portrait.of(image, mesh, points, mean)
        across = mesh[_SIDES[1]] - mesh[_SIDES[0]]
        yaw = -math.degrees(math.atan2(across[2], across[0]))
        squeeze = rng.uniform(0.4, 1) if rng.random() < 0.6 else 0
        for face, turn in ((portrait, 24), (shut(portrait, squeeze, rng), 14)):
            posed = gaping(face, rng.uniform(4, 24)) if rng.random() < 0.25 else face
            further = np.clip(rng.normal(0, turn) - yaw, -30, 30)
            yield relit(turned(posed, further, rng.normal(0, 8)), rng).example()


def _in_ibug_convention(renders: Sequence[Example], mean: Floats) -> Iterator[Example]:
    """Move each of the rig's points by its usual distance from where a portrait would have it."""
    differences = []
    with mesh_finder() as find:
        for image, points in renders[:_RENDERS_COMPARED]:
            if (mesh := find(image)) is not None:
                matrix = similarity(points, mean)
                differences.append(mapped(ibug_points(mesh), matrix) - mapped(points, matrix))
    usual = np.median(differences, axis=0)
    # The rig knows the height of its lids better than MediaPipe does.
    usual[EYES, 1] = 0
    for image, points in renders:
        yield image, points + usual @ similarity(mean, points)[:, :2].T
