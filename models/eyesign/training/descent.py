"""The one training loop."""

from collections.abc import Callable

import torch
from rich.progress import track
from torch.optim.lr_scheduler import LambdaLR


def descend(
    title: str,
    loss: Callable[[], torch.Tensor],
    steps: int,
    *optimisers: torch.optim.Optimizer,
    warming: int = 1,
    cooling: float = 1,
) -> None:
    """Lower `loss`, which draws a new batch at each call.

    The rates rise over the first `warming` steps, and fall to 0 over the last 1/`cooling` of all.
    """
    schedules = [
        LambdaLR(optimiser, lambda step: min((step + 1) / warming, 1, cooling * (1 - step / steps)))
        for optimiser in optimisers
    ]
    for _ in track(range(steps), title):
        torch.autograd.backward(loss())
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
