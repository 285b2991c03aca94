import cv2
import numpy as np
import pytest

from eyesign.core.face.change import Reference
from eyesign.core.types import greyed
from support import sample

CELLS = (28, 16)


@pytest.fixture(scope="module")
def eyes():
    images = sample.squeeze()
    return [cv2.resize(greyed(images[n])[200:330, 120:380], (112, 64)) for n in (0, 45)]


def test_light_noise_and_a_slight_shift_are_no_change(eyes):
    calm, reference = eyes[0], Reference(eyes[0], CELLS)
    noise = np.random.default_rng(0).normal(0, 3, calm.shape)
    for view in (
        calm * 0.8 + 10,
        calm + noise,
        np.pad(calm, ((0, 0), (1, 0)), "edge")[:, :-1],
    ):
        assert reference.change(view.clip(0, 255).astype(np.uint8)) < 0.06


def test_a_squeeze_and_a_blank_view_are_a_change(eyes):
    reference = Reference(eyes[0], CELLS)
    assert reference.change(eyes[1]) > 0.25
    for shade in (0, 128, 255):
        assert reference.change(np.full_like(eyes[0], shade)) > 0.25


def test_a_lamp_beside_a_dim_face_hides_no_squeeze(eyes):
    calm, squeezed = (each // 5 + 15 for each in eyes)
    calm[:14, -12:] = squeezed[:14, -12:] = 250
    assert Reference.of_eyes(calm).change(squeezed) > 0.12


def test_a_change_is_where_it_happened(eyes):
    marked = eyes[0].copy()
    marked[40:44, 80:84] = 255
    changes = Reference(eyes[0], CELLS).changes(marked)
    assert np.unravel_index(changes.argmax(), changes.shape) == (10, 20)
