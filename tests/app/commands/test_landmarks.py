import shutil
import struct

import cv2
import numpy as np
import pytest
import typer

from eyesign.app.commands.landmarks import landmarks
from eyesign.app.commands.train import train_bank
from eyesign.core.errors import EyesignError
from eyesign.models.landmarks.pts import read_picture, read_pts
from support.photos import inner_error, lfpw_paths, mediapipe_points
from support.running import eyesign


def errors_in(out, paths):
    return [
        inner_error(read_pts(out / f"{path.stem}.pts"), read_pts(path.with_suffix(".pts")))
        for path in paths
    ]


def test_fits_real_faces_without_googles_bundle(data, tmp_path, monkeypatch):
    monkeypatch.setenv("EYESIGN_MODELS", str(tmp_path))
    paths = lfpw_paths(data, 12)
    landmarks(paths, tmp_path / "new" / "点")
    assert np.mean(errors_in(tmp_path / "new" / "点", paths)) < 0.055


@pytest.mark.parametrize("name", ["mootaz_0794", "ramya_0504"], ids=["asleep", "crying"])
def test_fits_a_baby_who_lies_askew_without_googles_bundle(
    data, bundle, tmp_path, monkeypatch, name
):
    path = data / "spontaneous" / "stills" / f"{name}.jpg"
    reference = mediapipe_points(read_picture(path))
    monkeypatch.setenv("EYESIGN_MODELS", str(tmp_path))
    landmarks([path], tmp_path)
    assert inner_error(read_pts(tmp_path / f"{name}.pts"), reference) < 0.1


def test_a_full_profile_is_refused_as_doubtful(data, tmp_path, capsys):
    path = data / "spontaneous" / "stills" / "ramya_0146.jpg"
    with pytest.raises(typer.Exit) as stop:
        landmarks([path], tmp_path)
    complaint = capsys.readouterr().err
    assert stop.value.exit_code == 1
    assert complaint.startswith(f"No face found in {path}") and "doubtful" in complaint
    assert not any(tmp_path.iterdir())


def test_babies_are_fitted_from_where_the_finder_sees_them(data, bundle, tmp_path):
    names = ("ramya_0574", "mootaz_0794", "ramya_0504")
    paths = [data / "spontaneous" / "stills" / f"{name}.jpg" for name in names]
    landmarks(paths, tmp_path)
    errors = [
        inner_error(read_pts(tmp_path / f"{path.stem}.pts"), mediapipe_points(read_picture(path)))
        for path in paths
    ]
    # Nearer than this, the points would be MediaPipe's and not a fit.
    assert min(errors) > 0.02 and np.mean(errors) < 0.1, errors


def test_the_larger_face_is_fitted_though_a_bystander_is_clearer(data, tmp_path):
    path = data / "landmarks" / "lfpw" / "testset" / "image_0138.jpg"
    landmarks([path], tmp_path)
    assert errors_in(tmp_path, [path])[0] < 0.15


def test_points_are_in_the_pixels_of_a_large_picture(data, tmp_path):
    (path,) = lfpw_paths(data, 1)
    cv2.imwrite(tmp_path / "large.jpg", cv2.resize(cv2.imread(path), None, fx=7, fy=7))
    landmarks([tmp_path / "large.jpg"], tmp_path)
    true = (read_pts(path.with_suffix(".pts")) + 0.5) * 7 - 0.5
    assert inner_error(read_pts(tmp_path / "large.pts"), true) < 0.055


def test_each_failure_is_named_and_the_rest_are_still_done(data, tmp_path, capsys):
    first, second = lfpw_paths(data, 2)
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.png").write_text("not a picture")
    cv2.imwrite(tmp_path / "wall.png", np.full((200, 200), 128, np.uint8))
    cv2.imwrite(tmp_path / "dot.png", np.zeros((1, 1), np.uint8))
    bad = [tmp_path / name for name in ("empty.jpg", "text.png", "wall.png", "dot.png", "gone.jpg")]
    namesake = shutil.copy(second, tmp_path / first.name)

    with pytest.raises(typer.Exit) as stop:
        landmarks([*bad, first, namesake], tmp_path / "out")
    complaints = capsys.readouterr().err.splitlines()
    assert stop.value.exit_code == 1
    assert all(str(path) in line for path, line in zip([*bad, namesake], complaints, strict=True))
    assert errors_in(tmp_path / "out", [first])[0] < 0.055


def test_a_picture_over_8k_is_refused_by_its_header(tmp_path):
    """Its pixels are missing, so a reader that got as far as those would call it damaged."""
    small = cv2.imencode(".bmp", np.zeros((8, 8, 3), np.uint8))[1].tobytes()
    (path := tmp_path / "16k.bmp").write_bytes(
        small[:18] + struct.pack("<ii", 15360, 8640) + small[26:]
    )
    done = eyesign("landmarks", path, "--out", tmp_path)
    assert done.returncode == 1 and "over the limit of 8K" in done.stderr


def test_a_bank_of_ones_own_pictures_fits_other_faces(data, tmp_path):
    for path in lfpw_paths(data, 40, "trainset"):
        shutil.copy(path, tmp_path)
        shutil.copy(path.with_suffix(".pts"), tmp_path)
    train_bank(tmp_path, tmp_path / "own.npz")
    paths = lfpw_paths(data, 4)
    landmarks(paths, tmp_path / "out", tmp_path / "own.npz")
    assert np.median(errors_in(tmp_path / "out", paths)) < 0.06


@pytest.mark.parametrize(
    ("folder", "out", "message"),
    [
        (".", "bank", "needs at least"),
        ("gone", "bank", "not a folder"),
        (".", "a/b", "Cannot write"),
    ],
)
def test_a_bank_needs_pictures_and_somewhere_to_go(tmp_path, folder, out, message):
    with pytest.raises(EyesignError, match=message):
        train_bank(tmp_path / folder, tmp_path / out)
