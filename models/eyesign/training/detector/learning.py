"""The three things that a detector learns in turn: the encoder, when it is unsure, and the head."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.optim import AdamW

from eyesign.models.detectors.signals import Estimate
from eyesign.training.descent import descend
from eyesign.training.detector.eye_sampler import EyeSampler
from eyesign.training.detector.windows import Windows
from eyesign.training.networks.encoder import Encoder
from eyesign.training.networks.head import WindowHead

EYE_BATCH = 48
_LOSS_WEIGHTS = torch.tensor([2.0, 5.0, 2.0, 1.0, 2.0, 2.5, 2.0, 1.0, 0.0, *[0.4] * 5])
# Labels are a model's, and some are wrong, so certainty is never asked for.
_DOUBT = 0.01

UNSURE_EYES, _UNSURE_STEPS = 9000, 1500
# Props come this many times as often as they did while the encoder learned.
_OFTEN = 2.0
# The encoder has seen these people. Its logits of a squeeze on strangers are this much further off.
_STRANGENESS = 1.5
# Calling a squeeze calm is this many times worse than calling a calm eye unobserved.
_COST = torch.tensor(2.5)

WINDOW_BATCH, HEAD_STEPS, WINDOWS_PER_STEP = 48, 400, 40
# Left free, the Transformer learns where made-up squeezes begin, and real frowns lie beyond that.
_RESTRAINT = 0.1
# The head meets only faces that the encoder knows. So it starts from the encoder's own opinion, and
# pays this for leaving it.
_ANCHOR = 0.003
# Training's share of squeezes is not a night's, so these logits are taken off: always, and once the
# face's resting look is known. Chosen on the `dev` splits. Hard examples come up so often that the
# encoder is seldom sure, so the rest is scaled to what `rest.py` and lessons call mild and plain.
_CAUTION = (1.0, 1.3, 1.8)


def train_encoder(encoder: Encoder, sampler: EyeSampler, steps: int, rate: float) -> None:
    """Fit the encoder to single eyes, and tell the sampler which of them it gets wrong."""

    def loss() -> Tensor:
        picks = sampler.draw(EYE_BATCH)
        pixels, targets = map(torch.from_numpy, sampler.eyes(picks))
        logits = encoder.eye(pixels)[1]
        errors = (logits.detach().sigmoid() - targets)[:, Estimate.CLOSURE]
        sampler.note(picks, errors.abs().nan_to_num().numpy())
        softened = targets.nan_to_num() * (1 - 2 * _DOUBT) + _DOUBT
        losses = cross_entropy(logits, softened, reduction="none")
        return (losses * ~targets.isnan() * _LOSS_WEIGHTS).mean()

    encoder.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    groups = [
        {"params": [p for p in encoder.parameters() if p.ndim > 1], "weight_decay": 0.08},
        {"params": [p for p in encoder.parameters() if p.ndim <= 1], "weight_decay": 0.0},
    ]
    adam = AdamW(groups, rate, betas=(0.9, 0.98), fused=True)
    descend("Training the encoder", loss, steps, adam, warming=100, cooling=1.3)
    encoder.eval()


def train_unsure(encoder: Encoder, sampler: EyeSampler, eyes: int) -> None:
    """Fit `encoder.unsure` to tell a squeeze missed behind something from any other calm score."""
    batches = [_through_props(encoder, sampler, 96) for _ in range(max(1, eyes // 96))]
    estimates, targets = map(torch.cat, zip(*batches, strict=True))
    blamed = ((targets[:, Estimate.CLOSURE] == 1) & targets[:, Estimate.HAIR :].any(1)).float()

    def loss() -> Tensor:
        picks = torch.randint(len(estimates), (512,))
        strangers = estimates[picks]
        strangers[:, Estimate.CLOSURE] += _STRANGENESS * torch.randn(len(picks))
        logits = encoder.unsure_of(strangers)[:, 0]
        losses = cross_entropy(logits, blamed[picks], reduction="none", pos_weight=_COST)
        return (losses * (strangers[:, Estimate.CLOSURE] < 1)).mean()

    adam = AdamW(encoder.unsure.parameters(), 1e-2, weight_decay=0.05)
    descend("Learning when to be unsure", loss, _UNSURE_STEPS, adam)


@torch.no_grad()
def _through_props(encoder: Encoder, sampler: EyeSampler, count: int) -> tuple[Tensor, Tensor]:
    """Draw eyes, and return the estimates and targets of those that are in view and labelled."""
    pixels, targets = sampler.eyes(sampler.draw(count), _OFTEN)
    known = (targets[:, Estimate.COVERED] != 1) & np.isin(targets[:, Estimate.CLOSURE], (0, 1))
    return encoder.eye(torch.from_numpy(pixels[known]))[1], torch.from_numpy(targets[known])


def train_head(head: WindowHead, windows: Windows, steps: int) -> None:
    """Fit the head to windows of the frozen encoder's outputs."""
    embeddings, inputs, labels = map(torch.from_numpy, windows)

    def loss() -> Tensor:
        picks = torch.randint(len(labels), (WINDOW_BATCH,))
        context = head.in_context(embeddings[picks], inputs[picks])
        wrong = cross_entropy(head.at_a_glance(inputs[picks]) + context, labels[picks])
        strayed = _RESTRAINT * context.square().mean() + _ANCHOR * head.direct.weight.square().sum()
        return torch.add(wrong, strayed)

    adam = AdamW(head.train().parameters(), 3e-3, weight_decay=0.1, fused=True)
    descend("Training the head", loss, steps, adam, warming=20)
    head.calibrate(*_CAUTION)
    head.eval()
