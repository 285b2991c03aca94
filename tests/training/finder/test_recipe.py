import numpy as np
import pytest

from eyesign.app.commands.train import train_finder
from eyesign.core.errors import EyesignError
from eyesign.core.types import Area, greyed
from eyesign.models.runtime import session
from eyesign.models.trackers.finder import CELL, CLOSE_SPAN, Finder, Output
from eyesign.training.detector.photos import labelled_photos
from eyesign.training.finder import recipe
from eyesign.training.finder.views import Scene, ViewSampler
from support import sample


def test_a_views_targets_are_where_the_shipped_finder_sees_the_head():
    image = sample.calm()[0]
    pose = Finder().search(greyed(image), Area(), [0])[0].pose
    scenes = [
        Scene("render", image[..., 1].copy(), pose, (), (1, 1)),
        Scene("empty", np.random.default_rng(0).integers(90, 140, (200, 200), np.uint8), None),
    ]
    views, targets = ViewSampler(scenes, np.random.default_rng(0)).draw(64)
    cells = np.array([Finder().network(view[0]) for view in views])
    heads = targets[:, Output.HEAD] == 1
    errors = np.moveaxis(np.abs(cells - targets), 1, -1)[heads]
    assert heads.any((1, 2)).sum() > 24
    assert np.median(errors[:, [Output.X, Output.Y]]) * CELL < 0.05 * CLOSE_SPAN
    assert np.median(errors[:, [Output.SPAN, Output.ANGLE]]) < 0.08


def test_the_command_writes_a_graph_for_views_of_any_size(data, bundle, tmp_path, monkeypatch):
    photos = labelled_photos(data, "train")
    few = [next(p for p in photos if p.label == label) for label in ("closed", "empty", "toy")]
    monkeypatch.setattr(recipe, "labelled_photos", lambda *_: few)
    monkeypatch.setattr(recipe, "unlabelled_photos", lambda _: [])
    monkeypatch.setattr(recipe, "RENDERS", 2)
    train_finder(data, tmp_path / "finder.onnx", bundle.with_name("yunet.onnx"), steps=3)
    graph = session((tmp_path / "finder.onnx").read_bytes())
    [cells] = graph.run(None, {"views": np.ones((1, 1, 96, 160), np.float32)})
    assert cells.shape == (1, len(Output), 6, 10) and cells.any()


def test_a_file_that_is_not_yunet_is_named(data, bundle, tmp_path):
    (tmp_path / "yunet.onnx").write_text("not a model")
    with pytest.raises(EyesignError, match="YuNet"):
        train_finder(data, tmp_path / "finder.onnx", tmp_path / "yunet.onnx")
    assert [path.name for path in tmp_path.iterdir()] == ["yunet.onnx"]
