"""A trained detector on disk: `encoder.onnx`, `head.onnx` and `manifest.json`."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from eyesign.core.errors import EyesignError
from eyesign.core.system.atomic import replacing
from eyesign.core.types import CropShape, Floats
from eyesign.models.detectors.signals import WINDOW

SHIPPED = Path(__file__).parents[1] / "weights" / "detector"

_FORMAT = 2
_MANIFEST = "manifest.json"
_GRAPHS = ("encoder.onnx", "head.onnx")
# Format 1 did not record the crop's geometry, since there was only this one.
_FIRST_CROP = {"spans": [1.5, 0.75], "rise": 0.04}


def write_model(
    folder: Path, encoder: bytes, head: bytes, crop: CropShape, rate_hz: float, threshold: float
) -> None:
    files = dict(zip(_GRAPHS, (encoder, head), strict=True))
    manifest = {
        "format": _FORMAT,
        "input": {
            "width": crop.size[0],
            "height": crop.size[1],
            "spans": crop.spans,
            "rise": crop.rise,
            "colour": "grey",
            "window": WINDOW,
        },
        "rate_hz": rate_hz,
        "threshold": threshold,
        "sha256": {name: hashlib.sha256(graph).hexdigest() for name, graph in files.items()},
    }
    files[_MANIFEST] = (json.dumps(manifest, indent=2) + "\n").encode()
    for name, content in files.items():
        with replacing(folder / name) as temporary:
            temporary.write_bytes(content)


def _within(name: str, value: Any, low: float, high: float) -> float:
    if type(value) not in (int, float) or not low <= value <= high:
        raise ValueError(f"its {name} is out of range: {value!r} is not from {low} to {high}")
    return float(value)


def _crop_of(given: dict[str, Any]) -> CropShape:
    for name, only in (("colour", "grey"), ("window", WINDOW)):
        if given[name] != only:
            raise ValueError(f"its {name} is {given[name]!r}, and eyesign knows only {only!r}")
    width, height = (int(_within(name, given[name], 1, 1024)) for name in ("width", "height"))
    if np.shape(given["spans"]) != (2,):
        raise ValueError(f"its spans are not two numbers: {given['spans']!r}")
    across, down = (_within("spans", span, 0.25, 4) for span in given["spans"])
    return CropShape((width, height), (across, down), _within("rise", given["rise"], -1, 1))


class Model:
    """The graphs of one folder, checked against its manifest and ready to run on one thread."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        try:
            manifest = json.loads((folder / _MANIFEST).read_bytes())
            self.format: int = manifest["format"]
            if self.format not in range(1, _FORMAT + 1):
                raise EyesignError(f"The model in {folder} is for another version of eyesign.")
            self.crop = _crop_of(manifest["input"] | (_FIRST_CROP if self.format == 1 else {}))
            self.rate_hz = _within("rate_hz", manifest["rate_hz"], 1, 120)
            self.threshold = _within("threshold", manifest["threshold"], 0.001, 0.999)
            graphs = [_checked(folder / name, manifest["sha256"][name]) for name in _GRAPHS]
        except OSError as error:
            raise EyesignError(
                f"Cannot read the model {error.filename}: {error.strerror}"
            ) from error
        except (ValueError, KeyError, TypeError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise EyesignError(
                f"{folder / _MANIFEST} is not a model's manifest: {cause}"
            ) from error
        self.identity = f"network {hashlib.sha256(b''.join(graphs)).hexdigest()[:12]}"
        self._encoder, self._head = map(_session, graphs)
        if self._encoder.get_inputs()[0].shape[:0:-1] != list(self.crop.size):
            raise EyesignError(f"{folder / _MANIFEST} gives the wrong input size for its encoder.")

    def encode(self, crops: Floats) -> tuple[Floats, Floats]:
        """N x height x width grey levels, to each eye's embedding and `Estimate` logits."""
        embeddings, estimates = self._encoder.run(None, {"crops": crops})
        return embeddings, estimates

    def logit(self, embeddings: Floats, inputs: Floats) -> float:
        """The logit of one window's last step."""
        feed = {"embeddings": embeddings[None], "inputs": inputs[None]}
        return float(self._head.run(None, feed)[0][0])


def _checked(path: Path, sha256: str) -> bytes:
    graph = path.read_bytes()
    if hashlib.sha256(graph).hexdigest() != sha256:
        raise EyesignError(f"{path} is damaged: its checksum is not the one in {_MANIFEST}.")
    return graph


def _session(graph: bytes) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
