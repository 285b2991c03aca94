"""The whole of `eyesign train detector`: material, encoder, head, export."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from rich.progress import Progress

from eyesign.core.errors import EyesignError
from eyesign.core.records import Floats
from eyesign.training.detector.encoder_training import EyeSampler, train_encoder
from eyesign.training.detector.export import export
from eyesign.training.detector.head_training import train_head
from eyesign.training.detector.material import Sources, gather
from eyesign.training.detector.windows import WindowMaker
from eyesign.training.networks import gc2sa, head
from eyesign.training.networks.checkpoint import load_published
from eyesign.training.networks.encoder import Encoder

_MOST_HEAD_STEPS = 1000
_WINDOWS_PER_STEP = 30


def train(
    sources: Sources, out: Path, steps: int, seed: int, published: bool, checkpoint: Path | None
) -> None:
    """`steps` is the encoder's number of batches. `published` is the size that `checkpoint` needs."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    encoder = Encoder(gc2sa.PUBLISHED if published else gc2sa.COMPACT)
    window_head = head.Head(head.PUBLISHED if published else head.COMPACT)
    if checkpoint:
        load_published(encoder.net, checkpoint)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EyesignError(f"Cannot make the folder {out}: {error.strerror}") from error
    material = gather(sources, rng)

    @torch.no_grad()
    def encode(crops: Floats) -> tuple[Floats, Floats]:
        parts = [encoder(batch) for batch in torch.from_numpy(crops).split(32)]
        embeddings, estimates = (torch.cat(column).numpy() for column in zip(*parts, strict=True))
        return embeddings, estimates

    head_steps = min(steps, _MOST_HEAD_STEPS)
    with Progress() as progress:
        encoder_task = progress.add_task("Training the encoder", total=steps)
        head_task = progress.add_task("Training the head", total=head_steps)
        sampler = EyeSampler(material.takes, material.cloths, encoder.crop_size, rng)
        train_encoder(encoder, sampler, steps, partial(progress.advance, encoder_task))
        maker = WindowMaker(material.takes, encode, encoder.crop_size, rng)
        windows = maker.windows(head_steps * _WINDOWS_PER_STEP)
        train_head(window_head, windows, head_steps, partial(progress.advance, head_task))
    export(encoder, window_head, out)
