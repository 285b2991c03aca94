"""Trains the window head on cached embeddings."""

from collections.abc import Callable

import torch
from torch.nn import functional

from eyesign.training.detector.windows import Windows
from eyesign.training.networks.head import Head

BATCH = 48


def train_head(head: Head, windows: Windows, steps: int, advance: Callable[[], None]) -> None:
    """`advance` is called after each step."""
    arrays = (windows.embeddings, windows.inputs, windows.labels)
    embeddings, inputs, labels = map(torch.from_numpy, arrays)
    optimiser = torch.optim.AdamW(head.parameters(), 2e-3, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 20, 1 - step / steps)
    )
    head.train()
    for _ in range(steps):
        picks = torch.randint(len(labels), (BATCH,))
        logits = head(embeddings[picks], inputs[picks])
        optimiser.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(logits, labels[picks] * 0.99 + 0.005)
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
        advance()
    head.eval()
