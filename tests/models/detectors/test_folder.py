import json
import shutil

import numpy as np
import pytest

from eyesign.core.config import PipelineConfig
from eyesign.core.errors import EyesignError
from eyesign.core.types import Frame
from eyesign.models.detectors.folder import SHIPPED, Model
from eyesign.models.loading import load_pipeline

MANIFEST = json.loads((SHIPPED / "manifest.json").read_text()) | {"format": 2}
INPUT = MANIFEST["input"] | {"spans": [1.5, 0.75], "rise": 0.04}


def manifest(**changes):
    return json.dumps(MANIFEST | {"input": INPUT} | changes)


def with_input(**changes):
    return manifest(input=INPUT | changes)


BROKEN = [
    ("head.onnx", "cut short", "head.onnx is damaged"),
    ("encoder.onnx", None, "Cannot read the model"),
    ("manifest.json", "[", "not a model's manifest"),
    ("manifest.json", "[]", "not a model's manifest"),
    ("manifest.json", manifest(format=3), "another version"),
    ("manifest.json", manifest(rate_hz=0), "rate_hz is out of range"),
    ("manifest.json", manifest(threshold="0.5"), "threshold is out of range"),
    ("manifest.json", manifest(input={"width": 112}), "it has no 'colour'"),
    ("manifest.json", with_input(width=9), "wrong input size"),
    ("manifest.json", with_input(window=45), "window is 45"),
    ("manifest.json", with_input(colour="rgb"), "colour is 'rgb'"),
    ("manifest.json", with_input(spans=[1.5, 0]), "spans is out of range"),
    ("manifest.json", with_input(spans=[1.5]), "spans are not two numbers"),
    ("manifest.json", with_input(spans=1.5), "spans are not two numbers"),
    ("manifest.json", with_input(rise=float("nan")), "rise is out of range"),
    ("manifest.json", manifest(format=1, input=INPUT | {"window": 45}), "window is 45"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BROKEN, ids=range(len(BROKEN)))
def test_a_broken_model_folder_is_named(tmp_path, name, content, cause):
    folder = shutil.copytree(SHIPPED, tmp_path / "モデル")
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    with pytest.raises(EyesignError, match=cause):
        Model(folder)


def test_the_manifest_says_what_part_of_the_face_is_cropped(tmp_path, squeeze):
    def crop(**changes):
        folder = shutil.copytree(SHIPPED, tmp_path / "model", dirs_exist_ok=True)
        (folder / "manifest.json").write_text(with_input(**changes))
        (sample,) = load_pipeline(PipelineConfig(model=folder)).track([Frame(0, squeeze[0].copy)])
        return sample.seen.crop.astype(float)

    usual, raised = crop(), crop(rise=0.04 + 0.75 / 4)
    assert np.abs(raised[16:] - usual[:-16]).mean() < 2 < np.abs(raised - usual).mean()
