"""Writes a trained detector as two ONNX graphs and a manifest."""

import io
import warnings
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from eyesign.models.model_folder import write_model
from eyesign.models.signals import INPUTS, WINDOW
from eyesign.training.detector.footage import RATE_HZ
from eyesign.training.networks.encoder import Encoder
from eyesign.training.networks.head import Head

THRESHOLD = 0.5


def _graph(network: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # This exporter is deprecated, but its successor needs onnxscript and is ten times slower.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: "batch"} for name in [*inputs, *outputs]},
            opset_version=17,
            dynamo=False,
        )
    onnx.checker.check_model(buffer.getvalue())
    return buffer.getvalue()


def encoder_graph(encoder: Encoder) -> bytes:
    crops = torch.zeros(2, *encoder.crop_size[::-1])
    return _graph(encoder, {"crops": crops}, ["embeddings", "estimates"])


def head_graph(head: Head, embedding: int) -> bytes:
    inputs = {
        "embeddings": torch.zeros(2, WINDOW, embedding),
        "inputs": torch.zeros(2, WINDOW, INPUTS),
    }
    return _graph(head, inputs, ["logits"])


def export(encoder: Encoder, head: Head, folder: Path) -> None:
    graphs = encoder_graph(encoder), head_graph(head, encoder.size.embedding)
    write_model(folder, *graphs, encoder.crop_size, RATE_HZ, THRESHOLD)
