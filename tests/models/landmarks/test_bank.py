import numpy as np
import pytest

from eyesign.core.errors import EyesignError
from eyesign.models.landmarks.bank import SHIPPED, Bank, load_bank, shipped_bank
from eyesign.models.landmarks.experts import nearest
from eyesign.models.landmarks.fitter import FINE
from eyesign.models.landmarks.shapes import ALL


@pytest.fixture
def saved(tmp_path):
    whole, path = shipped_bank(), tmp_path / "顔.npz"
    histograms = [region[:12] for region in whole.histograms]
    Bank(whole.crops[:12], whole.shapes[:12], histograms, whole.kernels).save(path)
    return path


def test_the_shipped_bank_is_small_and_covers_shut_eyes_and_turned_heads():
    bank = shipped_bank()
    nose = (bank.shapes[:, 30, 0] - bank.shapes[:, 0, 0]) / np.ptp(
        bank.shapes[:, [0, 16], 0], axis=1
    )
    assert SHIPPED.stat().st_size <= 25e6
    assert min(bank.shut.sum(), (nose < 0.25).sum(), (nose > 0.75).sum()) > 200


def test_a_saved_bank_gives_the_same_examples(saved):
    asked = ([3, 11], ALL, FINE.scale, 15)
    features, offsets = load_bank(saved).examples(*asked)
    assert features.shape == (68, 30, 81)
    assert np.abs(offsets).max() < FINE.scale.radius + 1
    np.testing.assert_array_equal(features, shipped_bank().examples(*asked)[0])


def test_a_small_bank_repeats_its_faces_and_makes_do_with_few_shut_eyes(saved):
    faces = nearest(load_bank(saved), np.arange(12, dtype=np.float32), 20, half_shut=True)
    assert len(faces) == 20
    assert set(faces) == set(range(12))


@pytest.mark.parametrize("keep", [0, 100, -30])
def test_a_cut_file_is_refused(saved, keep):
    saved.write_bytes(saved.read_bytes()[:keep])
    with pytest.raises(EyesignError, match="not a landmark bank"):
        load_bank(saved)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 2}, "another version"), ({"shapes": np.zeros(5)}, "damaged")],
)
def test_other_contents_are_refused(saved, change, message):
    with np.load(saved) as stored:
        contents = {**stored, **change}
    np.savez(saved, **contents)
    with pytest.raises(EyesignError, match=message):
        load_bank(saved)
