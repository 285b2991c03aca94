import numpy as np
import pytest

from eyesign.models.detectors.tense_start import TenseStart

RATE = 15


def learned_at(logits):
    """The times at which looks are handed over. Logits under -1.5 are a calm face."""
    start, look = TenseStart(RATE), np.zeros(1, np.float32)
    steps = (start.step(logit, look, int(logit < -1.5)) for logit in logits)
    return [(number + 1) / RATE for number, looks in enumerate(steps) if looks]


@pytest.mark.parametrize(("logit", "time_s"), [(0.5, 10), (1.2, 10), (2.5, 150), (5, 150)])
def test_a_still_face_is_learned_once_and_later_if_it_is_plainly_squeezed(logit, time_s):
    assert learned_at(np.random.default_rng(0).normal(logit, 0.1, 200 * RATE)) == [time_s]


def test_a_milder_moment_in_a_steady_cry_does_not_make_it_rest():
    assert learned_at(np.r_[np.full(20 * RATE, 3.0), 1.0, np.full(20 * RATE, 3.0)]) == []


@pytest.mark.parametrize("seed", range(10))
def test_nothing_is_learned_after_a_calm_face(seed):
    rng = np.random.default_rng(seed)
    before = np.full(rng.integers(9 * RATE), rng.uniform(0, 6))
    calm = np.full(rng.integers(8, 60), -5.0)
    assert learned_at(np.r_[before, calm, np.full(200 * RATE, rng.uniform(0, 6))]) == []


@pytest.mark.parametrize("seed", range(5))
def test_crying_in_waves_is_never_learned(seed):
    rng = np.random.default_rng(seed)
    waves = np.sin(np.arange(160 * RATE) / RATE * 2 * np.pi / rng.uniform(1, 8))
    assert learned_at(rng.uniform(1, 4) + rng.uniform(1, 2) * waves) == []
