import csv
import shutil

import numpy as np
import pytest

from eyesign.models.landmarks.shapes import PAPER_49
from eyesign.training.landmarks.datasets import borrowed_box, read_set
from eyesign.training.landmarks.experiments import Boxes, Experiments, Method, Run
from eyesign.training.landmarks.paper import summary


@pytest.fixture
def small_lfpw(data, tmp_path):
    folder = tmp_path / "landmarks"
    for split, count in (("trainset", 300), ("testset", 12)):
        source, target = data / "landmarks" / "lfpw" / split, folder / "lfpw" / split
        lines = source.with_suffix(".csv").read_text().splitlines()[: count + 1]
        target.mkdir(parents=True)
        target.with_suffix(".csv").write_text("\n".join(lines))
        for row in csv.DictReader(lines):
            for suffix in (".jpg", ".pts"):
                shutil.copy(source / f"{row['name']}{suffix}", target)
    shutil.copy(data / "landmarks" / "near_duplicates.csv", folder)
    return folder


def test_local_beats_global_under_both_fitters_and_runs_are_kept(small_lfpw, tmp_path, monkeypatch):
    monkeypatch.setattr("eyesign.training.landmarks.experiments._DETECTED_FACES", 40)
    # Only the coarse-to-fine method uses other scales than the paper's.
    monkeypatch.setattr("eyesign.training.landmarks.experiments.SCALES", ())
    experiments = Experiments(small_lfpw, tmp_path)
    runs = {method: Run("lfpw", "lfpw", method) for method in list(Method)[:4]}
    errors = {method: experiments.errors(run) for method, run in runs.items()}
    medians = {method: np.median(each[:, PAPER_49].mean(axis=1)) for method, each in errors.items()}
    assert medians[Method.LOCAL_EXEMPLARS] < min(0.058, medians[Method.GLOBAL_EXEMPLARS])
    assert medians[Method.LOCAL_CLM] < min(0.063, medians[Method.GLOBAL_CLM])

    without_photos = Experiments(tmp_path / "nowhere", tmp_path)
    kept = without_photos.errors(Run("lfpw", "lfpw", Method.LOCAL_CLM, Boxes.VIOLA_JONES))
    np.testing.assert_array_equal(kept, errors[Method.LOCAL_CLM])


def test_the_three_test_photos_that_lfpw_repeats_are_not_trained_on(data):
    assert len(read_set(data / "landmarks", "lfpw", "trainset")) == 805 - 3


def test_a_missed_face_borrows_the_box_of_the_most_alike_shape():
    alike, other = np.random.default_rng(0).random((2, 68, 2), np.float32)
    box = np.float32([[0, 0], [1, 1]])
    borrowed = borrowed_box(3 * alike + 10, [(other, box + 5), (alike, box)])
    np.testing.assert_allclose(borrowed, 3 * box + 10, atol=1e-4)


def test_the_summary_leaves_out_the_jaw_and_the_inner_mouth_corners():
    errors = np.full((3, 68), 0.05)
    errors[:, [60, 64]], errors[:, :17] = 9, 0.05 + 0.066
    assert summary(errors) == ["0.050/0.067", "0.000/0.000", "0.050/0.067"]
