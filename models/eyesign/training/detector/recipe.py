"""The whole of `eyesign train detector`: material, encoder, head, export."""

from pathlib import Path

import numpy as np
import torch

from eyesign.core.errors import EyesignError
from eyesign.core.types import Floats
from eyesign.training.detector import learning
from eyesign.training.detector.export import export
from eyesign.training.detector.eye_sampler import EyeSampler
from eyesign.training.detector.material import Sources, gather
from eyesign.training.detector.variation import HEADS, write_variation
from eyesign.training.detector.windows import WindowMaker
from eyesign.training.networks import gc2sa
from eyesign.training.networks.checkpoint import load_published, load_resnet
from eyesign.training.networks.encoder import Encoder
from eyesign.training.networks.head import WindowHead
from eyesign.training.rendering.rig import Rig

# Larger steps would wipe out what published weights know.
_RATE_FROM_SCRATCH, _RATE_FROM_WEIGHTS = 4e-3, 1e-3
_CALIBRATING_CROPS = 128


def _new_encoder(published: bool, checkpoint: Path | None, resnet: Path | None) -> Encoder:
    """The compact encoder, unless weights to start from or `published` call for another."""
    if resnet:
        encoder = Encoder(gc2sa.GRAFTED)
        load_resnet(encoder.net, resnet)
        return encoder
    encoder = Encoder(gc2sa.PUBLISHED if published or checkpoint else gc2sa.COMPACT)
    if checkpoint:
        load_published(encoder.net, checkpoint)
    return encoder


def train(
    sources: Sources,
    out: Path,
    steps: int,
    seed: int = 0,
    published: bool = False,
    checkpoint: Path | None = None,
    resnet: Path | None = None,
) -> None:
    """`steps` counts the encoder's batches."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    encoder = _new_encoder(published, checkpoint, resnet)
    window_head = WindowHead(encoder.size.embedding)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EyesignError(f"Cannot make the folder {out}: {error.strerror}") from error
    material = gather(sources, rng)

    @torch.no_grad()
    def encode(crops: Floats) -> tuple[Floats, Floats]:
        parts = [encoder(batch) for batch in torch.split(torch.from_numpy(crops), 32)]
        embeddings, estimates = (torch.cat(column).numpy() for column in zip(*parts, strict=True))
        return embeddings, estimates

    sampler = EyeSampler(material.takes, material.cloths, encoder.crop, rng)
    rate = _RATE_FROM_WEIGHTS if checkpoint or resnet else _RATE_FROM_SCRATCH
    learning.train_encoder(encoder, sampler, steps, rate)
    learning.train_unsure(encoder, sampler, min(learning.UNSURE_EYES, 2 * steps))
    head_steps = min(steps, learning.HEAD_STEPS)
    maker = WindowMaker(material.takes, encode, encoder.crop, rng)
    windows = maker.windows(head_steps * learning.WINDOWS_PER_STEP)
    learning.train_head(window_head, windows, head_steps)
    export(encoder, window_head, sampler.crops(_CALIBRATING_CROPS), out)
    if sources.data:
        write_variation(out, Rig(sources.data / "rigs"), min(HEADS, 1 + steps))
