"""Starts the encoder from weights that others have published."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from eyesign.core.errors import EyesignError, reading
from eyesign.training.networks.gc2sa import GC2SANet

_Weights = dict[str, Tensor]


def load_published(net: GC2SANet, path: Path) -> None:
    """Load the authors' flat state dict. Its 1024-wide last layer gives way to a fresh one."""
    weights = _read(
        path, "PyTorch", lambda data: torch.load(BytesIO(data), "cpu", weights_only=True)
    )
    own = net.state_dict()
    if "linear.weight" in weights and len(weights["linear.weight"]) != len(own["linear.weight"]):
        weights |= {key: own[key] for key in own if key.startswith(("linear.", "bn."))}
    _fill(net, weights, f"{path} is not a GC²SA-Net checkpoint")


def load_resnet(net: GC2SANet, path: Path) -> None:
    """Load the first three stages of timm's ResNet-18, with its colour filters summed for grey."""
    weights = _read(path, "safetensors", safetensors.torch.load)
    if "conv1.weight" in weights:
        weights["conv1.weight"] = weights["conv1.weight"].sum(1, keepdim=True)
    _fill(net.resnet, weights, f"{path} is not a ResNet-18 checkpoint")
    # Its edge filters need no teaching, and would take a fifth of the time.
    net.resnet.conv1.requires_grad_(False)
    net.resnet.bn1.requires_grad_(False)


def _read(path: Path, kind: str, parse: Callable[[bytes], _Weights]) -> _Weights:
    with reading(path):
        data = path.read_bytes()
    try:
        return {key: value for key, value in parse(data).items() if torch.is_tensor(value)}
    # These libraries raise half a dozen kinds of error for a file that is not their own.
    except Exception as error:
        raise EyesignError(f"{path} is not a {kind} checkpoint.") from error


def _fill(net: nn.Module, weights: _Weights, complaint: str) -> None:
    own = net.state_dict()
    for key, value in own.items():
        if key not in weights or weights[key].shape != value.shape:
            raise EyesignError(f"{complaint}: {key} is missing or misshapen.")
    net.load_state_dict({key: weights[key] for key in own})
