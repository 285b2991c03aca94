import cv2
import numpy as np
import pytest

from eyesign.core.face.geometry import mapped
from eyesign.models.landmarks.bank import shipped_bank
from eyesign.models.landmarks.exemplars import consensus
from eyesign.models.landmarks.responses import Responses
from eyesign.models.landmarks.shapes import MOUTH, aligned, mean_shape, mirrored, point_errors

FITTERS = {
    "clm": lambda bank, responses: bank.distribution.fit(responses, bank.mean, 10, 18),
    "exemplars": lambda bank, responses: consensus(bank.shapes[1:], responses, bank.mean, 10),
}


@pytest.mark.parametrize("fit", FITTERS.values(), ids=FITTERS)
def test_a_fitter_finds_the_voted_shape_and_fills_in_a_hidden_part(fit):
    bank, rng = shipped_bank(), np.random.default_rng(0)
    true = bank.shapes[0] + np.float32([5, -4])
    votes = true[:, None] + rng.normal(0, 1, (68, 25, 2))
    variances = np.full((68, 25), 3, np.float32)
    votes[MOUTH], variances[MOUTH] = true[MOUTH, None] + rng.uniform(-25, 25, (20, 25, 2)), 60

    distances = np.linalg.norm(fit(bank, Responses(votes.astype("f"), variances)) - true, axis=1)
    assert np.delete(distances, MOUTH).mean() < 0.8
    assert distances[MOUTH].mean() < 3.5


def test_a_response_map_is_a_density_whose_kernels_have_the_predicted_variance():
    responses = Responses(np.float32([[[10, 20], [40, 20]]]), np.float32([[2, 8]]))
    steps = np.arange(60, dtype=np.float32)[None]
    (density,) = responses.maps(steps, steps)
    assert density.sum() == pytest.approx(1, abs=1e-3)
    assert density[20, 10] / density[20, 40] == pytest.approx(4)


def test_procrustes_undoes_a_turn_and_the_mean_is_level_and_100_pixels_across():
    shapes = shipped_bank().shapes[:30]
    turned = np.array(
        [mapped(shape, cv2.getRotationMatrix2D((9, 2), 70, 3)) for shape in shapes], np.float32
    )
    np.testing.assert_allclose(aligned(turned[0], shapes[0]), shapes[0], atol=1e-3)
    mean = mean_shape(turned)
    assert np.ptp(mean, axis=0).max() == pytest.approx(100)
    assert mean[36, 1] == pytest.approx(mean[45, 1])


def test_the_mirror_image_of_the_mean_face_is_the_mean_face():
    mean = shipped_bank().mean
    assert point_errors(aligned(mirrored(mean, 160), mean), mean).max() < 0.025
