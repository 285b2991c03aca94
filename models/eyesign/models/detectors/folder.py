"""A trained detector on disk: `encoder.onnx`, `head.onnx`, `manifest.json` and `variation.npy`."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from eyesign.core.errors import EyesignError
from eyesign.core.system import atomic
from eyesign.core.types import CropShape, Floats
from eyesign.models.detectors.signals import WINDOW, Estimate
from eyesign.models.runtime import session

CURRENT = 3
"""The number of the detector that eyesign runs. The older ones stay, for those who taught them."""
RELEASED = [Path(__file__).parents[1] / f"weights/detector-{n}" for n in range(1, CURRENT + 1)]
SHIPPED = RELEASED[-1]

VARIATION = "variation.npy"

_FORMAT = 3
_MANIFEST = "manifest.json"
_GRAPHS = ("encoder.onnx", "head.onnx")
# Encoders before format 3 estimate nothing from `Estimate.UNSURE` on, and are given this logit.
_NEVER = -20.0
# Models of format 1, and their lessons, were tuned with no allowance for a tense sleeper.
_SLEEP_MARGINS = {1: -np.inf, 2: 2.0, 3: 2.0}

_Pixels = Annotated[int, Meta(ge=1, le=1024)]
_Span = Annotated[float, Meta(ge=0.25, le=4)]


class _Versioned(Struct):
    format: int


class _Input(Struct, kw_only=True):
    """The defaults are the one crop of format 1, which did not record it."""

    width: _Pixels
    height: _Pixels
    spans: tuple[_Span, _Span] = (1.5, 0.75)
    rise: Annotated[float, Meta(ge=-1, le=1)] = 0.04
    colour: Literal["grey"]
    window: Annotated[int, Meta(ge=WINDOW, le=WINDOW)]


class _Checksums(Struct, rename=lambda name: f"{name}.onnx"):
    encoder: str
    head: str


class _Manifest(_Versioned):
    input: _Input
    rate_hz: Annotated[float, Meta(ge=1, le=120)]
    threshold: Annotated[float, Meta(ge=0.001, le=0.999)]
    sha256: _Checksums


def write_model(
    folder: Path, encoder: bytes, head: bytes, crop: CropShape, rate_hz: float, threshold: float
) -> None:
    width, height = crop.size
    given = _Input(
        width=width, height=height, spans=crop.spans, rise=crop.rise, colour="grey", window=WINDOW
    )
    checksums = _Checksums(*(hashlib.sha256(graph).hexdigest() for graph in (encoder, head)))
    manifest = msgspec.json.encode(_Manifest(_FORMAT, given, rate_hz, float(threshold), checksums))
    contents = (encoder, head, msgspec.json.format(manifest) + b"\n")
    for name, content in zip((*_GRAPHS, _MANIFEST), contents, strict=True):
        atomic.write(folder / name, content)


def _manifest_in(folder: Path) -> _Manifest:
    text = (folder / _MANIFEST).read_bytes()
    try:
        if not 1 <= msgspec.json.decode(text, type=_Versioned).format <= _FORMAT:
            raise EyesignError(f"The model in {folder} is for another version of eyesign.")
        return msgspec.json.decode(text, type=_Manifest)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise EyesignError(f"{folder / _MANIFEST} is not a model's manifest: {error}") from error


class Model:
    """The graphs of one folder of any format, checked and ready to run."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        try:
            manifest = _manifest_in(folder)
            self.identity, graphs = _checked(folder, msgspec.structs.astuple(manifest.sha256))
        except OSError as error:
            raise EyesignError(
                f"Cannot read the model {error.filename}: {error.strerror}"
            ) from error
        given = manifest.input
        self.crop = CropShape((given.width, given.height), given.spans, given.rise)
        self.rate_hz, self.threshold = manifest.rate_hz, manifest.threshold
        self.sleep_margin = _SLEEP_MARGINS[manifest.format]
        """How many logits stronger than the sleeping look a squeeze must be."""
        self.reads_blendshapes = manifest.format < 3
        """Its head and its lessons were given the tracker's, and not the encoder's imitation."""
        self.variation: Floats | None = None
        """The covariance of looks over pose and light. Without it, lessons quieten less."""
        with suppress(OSError, ValueError, EOFError):
            self.variation = np.load(folder / VARIATION)
        self._encoder, self._head = map(session, graphs)
        if self._encoder.get_inputs()[0].shape[:0:-1] != list(self.crop.size):
            raise EyesignError(f"{folder / _MANIFEST} gives the wrong input size for its encoder.")

    def encode(self, crops: Floats) -> tuple[Floats, Floats]:
        """N x height x width grey levels, to each eye's embedding and `Estimate` logits."""
        embeddings, estimates = self._encoder.run(None, {"crops": crops})
        padded = np.full((len(crops), 2, len(Estimate)), _NEVER, np.float32)
        padded[..., : estimates.shape[-1]] = estimates
        return embeddings, padded

    def logit(self, embeddings: Floats, inputs: Floats) -> float:
        """The logit of one window's last step."""
        feed = {"embeddings": embeddings[None], "inputs": inputs[None]}
        return float(self._head.run(None, feed)[0][0])


@lru_cache(CURRENT + 1)
def _checked(folder: Path, checksums: tuple[str, ...]) -> tuple[str, list[bytes]]:
    """Return a model's identity and its graphs, which a batch of files reads only once."""
    graphs = [(folder / name).read_bytes() for name in _GRAPHS]
    for name, graph, sha256 in zip(_GRAPHS, graphs, checksums, strict=True):
        if hashlib.sha256(graph).hexdigest() != sha256:
            raise EyesignError(
                f"{folder / name} is damaged: its checksum is not the one in {_MANIFEST}."
            )
    return f"network {hashlib.sha256(b''.join(graphs)).hexdigest()[:12]}", graphs
