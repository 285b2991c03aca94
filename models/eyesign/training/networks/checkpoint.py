"""Starts GC²SA-Net from its authors' published weights."""

from pathlib import Path

import torch

from eyesign.core.errors import EyesignError
from eyesign.training.networks.gc2sa import GC2SANet


def load_published(net: GC2SANet, path: Path) -> None:
    """Load a flat state dict. The authors' 1024-wide last layer gives way to a fresh one."""
    try:
        with path.open("rb") as file:
            weights = dict(torch.load(file, map_location="cpu", weights_only=True))
    except OSError as error:
        raise EyesignError(f"Cannot read {path}: {error.strerror}") from error
    # torch raises half a dozen kinds of error for a file that is not its own.
    except Exception as error:
        raise EyesignError(f"{path} is not a PyTorch checkpoint.") from error
    own = net.state_dict()
    if (
        weights.keys() == own.keys()
        and weights["linear.weight"].shape != own["linear.weight"].shape
    ):
        weights |= {key: own[key] for key in own if key.startswith(("linear.", "bn."))}
    wrong = [key for key in own if getattr(weights.get(key), "shape", None) != own[key].shape]
    if wrong:
        raise EyesignError(
            f"{path} is not a GC²SA-Net checkpoint: {wrong[0]} is missing or misshapen."
        )
    net.load_state_dict({key: weights[key] for key in own})
