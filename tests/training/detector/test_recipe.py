import shutil
from dataclasses import replace
from importlib.resources import files

import cv2
import numpy as np
import onnx
import pytest
import torch
from onnx.numpy_helper import to_array

from eyesign.app.commands.train import train_detector
from eyesign.core.config import GateKind, PipelineConfig
from eyesign.core.errors import EyesignError
from eyesign.core.video.reader import VideoReader
from eyesign.models.detectors.folder import SHIPPED, Model
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.loading import load_pipeline
from eyesign.training.detector.material import Sources, gather
from eyesign.training.detector.variation import write_variation
from eyesign.training.networks import gc2sa
from eyesign.training.rendering.rig import Rig

DEMO = files("eyesign.models") / "demo.mp4"
HEADER = "subject,segment,first_frame,last_frame,class\n"

pytestmark = pytest.mark.usefixtures("bundle")


@pytest.fixture(scope="module")
def multiface(tmp_path_factory):
    """The demo's eyes shut, squeezing and squeezed, from a camera in front and one behind."""
    folder = tmp_path_factory.mktemp("多面")
    with VideoReader(DEMO) as reader:
        images = [f.image for f in reader.frames(16) if 16.9 <= f.time_s < 17.5][::2]
    for camera in ("400002", "400055"):
        frames = folder / "002643814" / "images" / "E027_Scrunch_Face_Squeeze_Eyes" / camera
        frames.mkdir(parents=True)
        for index, image in enumerate(images if camera == "400002" else [images[0][:64, :64]]):
            cv2.imencode(".png", image[..., ::-1])[1].tofile(frames / f"{21 + 3 * index:06}.png")
    rows = ["21,24,5", "25,29,12", "30,40,6"]
    lines = "".join(f"002643814,E027_Scrunch_Face_Squeeze_Eyes,{row}\n" for row in rows)
    (folder / "labels.csv").write_text(HEADER + lines)
    return folder


def test_the_variation_of_looks_is_written_for_lessons(tmp_path, data):
    folder = shutil.copytree(SHIPPED, tmp_path / "model", ignore=shutil.ignore_patterns("*.npy"))
    assert Model(folder).variation is None
    write_variation(folder, Rig(data / "rigs"), heads=2)
    written, shipped = Model(folder).variation, Model().variation
    assert written.shape == shipped.shape
    assert 0.1 < written.trace() / shipped.trace() < 10


def test_a_multiface_folder_is_read(multiface):
    (take,) = gather(Sources(multiface=multiface), np.random.default_rng(0)).takes
    assert take.person == "002643814"
    assert take.classes.tolist() == [5, 5, 12, 6, 6, 6]
    assert take.closure.tolist() == [0, 0, 1, 1, 1, 1]


def test_a_users_videos_train_a_model_that_tells_their_squeeze(tmp_path, data, monkeypatch):
    monkeypatch.setattr("eyesign.training.detector.learning.EYE_BATCH", 24)
    monkeypatch.setattr("eyesign.training.detector.learning.WINDOWS_PER_STEP", 10)
    shutil.copy(data / "clips" / "woman_scream.mp4", tmp_path)
    (tmp_path / "labels.csv").write_text(
        "video,person,split,start_s,end_s,label\n"
        "woman_scream.mp4,a,train,1.5,3.75,closure\n"
        "never_opened.mp4,b,dev,,,none\n"
    )
    train_detector(tmp_path / "new" / "model", labels=tmp_path / "labels.csv", steps=100)
    config = PipelineConfig(model=tmp_path / "new" / "model", gate=GateKind.OFF)
    pipeline = load_pipeline(config)
    with VideoReader(tmp_path / "woman_scream.mp4") as reader:
        steps = [
            step for step in pipeline.score(pipeline.track(reader.frames())) if step.prediction
        ]
    squeezed = [step.value for step in steps if 1.7 < step.time_s < 3.5]
    before = [step.value for step in steps if step.time_s < 1]
    assert max(before) < pipeline.threshold < min(squeezed)


def test_the_published_checkpoint_trains_on_multiface(tmp_path, multiface, monkeypatch):
    monkeypatch.setattr("eyesign.training.detector.learning.EYE_BATCH", 2)
    monkeypatch.setattr("eyesign.training.detector.learning.WINDOW_BATCH", 2)
    net = gc2sa.GC2SANet(replace(gc2sa.PUBLISHED, embedding=1024))
    torch.save(net.state_dict(), tmp_path / "GC2SA-Net.pth")
    train_detector(tmp_path, multiface=multiface, checkpoint=tmp_path / "GC2SA-Net.pth", steps=1)
    assert NetworkDetector(tmp_path).crop.size == (196, 112)
    exported = [to_array(each) for each in onnx.load(tmp_path / "encoder.onnx").graph.initializer]
    # One small step leaves a layer near the checkpoint's, and far from a fresh one.
    layer = max((p.detach().numpy() for p in net.parameters() if p.ndim == 4), key=np.size)
    alike = [each.ravel() for each in exported if each.shape == layer.shape]
    assert max(np.corrcoef(layer.ravel(), each)[0, 1] for each in alike) > 0.9


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,b,1,2,15\n", "row 2: expected"),
        ("a,b,1\n", "row 2: expected"),
        ("a,b,1,2,5\n", "none of those frames"),
        ("", "Nothing to learn from"),
    ],
)
def test_bad_multiface_labels_are_named(tmp_path, rows, cause):
    (tmp_path / "labels.csv").write_text(HEADER + rows)
    with pytest.raises(EyesignError, match=cause):
        train_detector(tmp_path / "model", multiface=tmp_path)
