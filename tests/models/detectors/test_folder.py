import json
import shutil
from importlib.resources import files

import numpy as np
import pytest

from eyesign.core.config import PipelineConfig
from eyesign.core.errors import EyesignError
from eyesign.core.types import Frame
from eyesign.models.detectors.folder import SHIPPED, Model
from eyesign.models.loading import load_pipeline
from support.videos import read_frames

MANIFEST = json.loads((SHIPPED / "manifest.json").read_text())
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
    ("manifest.json", manifest(format=4), "another version"),
    ("manifest.json", manifest(rate_hz=0), ">= 1.0 - at `..rate_hz`"),
    ("manifest.json", manifest(threshold="0.5"), "got `str` - at `..threshold`"),
    ("manifest.json", manifest(input={"width": 112}), "missing required field `height`"),
    ("manifest.json", with_input(width=9), "wrong input size"),
    ("manifest.json", with_input(window=45), "<= 20 - at `..input.window`"),
    ("manifest.json", with_input(colour="rgb"), "'rgb' - at `..input.colour`"),
    ("manifest.json", with_input(spans=[1.5, 0]), ">= 0.25 - at `..input.spans"),
    ("manifest.json", with_input(spans=[1.5]), "array.* - at `..input.spans`"),
    ("manifest.json", with_input(spans=1.5), "array.* - at `..input.spans`"),
    ("manifest.json", with_input(rise=2), "<= 1.0 - at `..input.rise`"),
    ("manifest.json", with_input(rise=float("nan")), "not a model's manifest"),
    ("manifest.json", manifest(sha256={}), "missing required field `encoder.onnx`"),
    (
        "manifest.json",
        manifest(format=1, input=INPUT | {"window": 45}),
        "<= 20 - at `..input.window`",
    ),
]


@pytest.mark.parametrize(("name", "content", "cause"), BROKEN, ids=range(len(BROKEN)))
def test_a_broken_model_folder_is_named(tmp_path, name, content, cause):
    folder = shutil.copytree(SHIPPED, tmp_path / "モデル")
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    with pytest.raises(EyesignError, match=cause):
        Model(folder)


def test_the_manifest_says_what_part_of_the_face_is_cropped(tmp_path, bundle):
    (image,) = read_frames(files("eyesign.models") / "demo.mp4", 0, 0.01)

    def crop(**changes):
        folder = shutil.copytree(SHIPPED, tmp_path / "model", dirs_exist_ok=True)
        (folder / "manifest.json").write_text(with_input(**changes))
        (sample,) = load_pipeline(PipelineConfig(model=folder)).track([Frame.of(image)])
        return sample.seen.crop.astype(float)

    usual, raised = crop(), crop(rise=0.04 + 0.75 / 4)
    assert np.abs(raised[16:] - usual[:-16]).mean() < 2 < np.abs(raised - usual).mean()
