import numpy as np
import pytest

from eyesign.core.face.geometry import cut, mapped, view_matrix
from eyesign.core.types import FacePose


@pytest.mark.parametrize("seed", range(40))
def test_a_view_shows_the_place_that_its_matrix_names_at_any_scale(seed):
    rng, size = np.random.default_rng(seed), (24, 16)
    # Each pixel of this picture holds its own x and y.
    ramps = np.indices((401, 603), np.float32)[::-1].transpose(1, 2, 0).copy()
    pose = FacePose(*rng.uniform(-50, 550, 2), rng.uniform(10, 300), rng.uniform(0, 6.3))
    matrix = view_matrix(pose, size, (1.5, 1), 0)
    wanted = mapped(np.indices(size).T.reshape(-1, 2), matrix)
    shown = cut(ramps, matrix, size).reshape(-1, 2)
    pixel = np.linalg.norm(matrix[:, 0])
    within = ((wanted > 2 * pixel) & (wanted < np.array([600, 400]) - 2 * pixel)).all(axis=1)
    assert np.abs(shown - wanted)[within].max(initial=0) < 0.05 + 0.02 * pixel
    assert np.abs(shown - wanted.clip(0, (602, 400))).max() < 1 + 2 * pixel
