"""Retouched portraits must keep their labels true, as judged by MediaPipe looking at the result."""

import cv2
import numpy as np
import pytest

from eyesign.models.landmarks.bank import shipped_bank
from eyesign.models.landmarks.shapes import eye_opening
from eyesign.training.landmarks.labelling import ibug_points, mesh_finder
from eyesign.training.landmarks.retouching import Portrait, gaping, relit, shut, turned
from support.photos import inner_error, lfpw_paths, photo_and_points

RETOUCHES = {
    "left": lambda face, _: turned(face, 20, 8),
    "right": lambda face, _: turned(face, -20, -8),
    "relaxed": lambda face, rng: shut(face, 0, rng),
    "squeezed": lambda face, rng: shut(face, 1, rng),
    "gaping": lambda face, _: gaping(face, 18),
    "relit": relit,
}


@pytest.fixture(scope="module")
def find(bundle):
    with mesh_finder() as finder:
        yield finder


def test_labels_follow_the_ibug_convention(data, find):
    photos = map(photo_and_points, lfpw_paths(data, 15))
    assert np.median([inner_error(ibug_points(find(im)), true) for im, true in photos]) < 0.042


@pytest.mark.parametrize("name", RETOUCHES)
def test_points_move_with_the_picture(calm, find, name):
    image = calm[0]
    mesh = find(image)
    before = Portrait.of(image, mesh, ibug_points(mesh), shipped_bank().mean)
    grey, points = RETOUCHES[name](before, np.random.default_rng(1)).example()
    seen = ibug_points(find(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)))

    assert inner_error(points, seen) < 0.05
    assert (eye_opening(seen).max() < 0.2) == (name in ("relaxed", "squeezed"))
    if name in ("left", "right", "gaping"):
        assert inner_error(before.points, seen) > 1.5 * inner_error(points, seen)
