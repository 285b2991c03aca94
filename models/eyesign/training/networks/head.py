"""The window head: 20 steps of embeddings and signals in, one logit for the last step out."""

from enum import Enum, auto

import torch
from torch import Tensor, nn
from torch.nn import functional

from eyesign.models.detectors.signals import (
    CLOSURE_SIGNAL,
    EYE_SIGNALS,
    INPUTS,
    LOGIT_SCALE,
    WINDOW,
)
from eyesign.training.networks.gc2sa import PUBLISHED
from eyesign.training.networks.tede import TEDE, Layer

# Inputs are of the order of 1 and logits of 10, which small weights would be slow to bridge.
_DIRECT_GAIN = 4.0
_LAYERS = 2
# The tracker's BlendShapes only open the gate. Behind a mask or glasses they mislead, and a
# profile has none, so the head is not shown the last five of each eye's signals, or the flag.
_FROM_PIXELS = torch.tensor([*([1.0] * (EYE_SIGNALS - 5) + [0.0] * 5) * 3, 1.0, 0.0])


class Difference(Enum):
    """The three models of the paper's Table I."""

    NONE = auto()
    DELTA = auto()
    TEDE = auto()


class WindowHead(nn.Module):
    """The paper's head for the published encoder's `embedding`, and a compact one for others."""

    def __init__(self, embedding: int, difference: Difference = Difference.TEDE) -> None:
        super().__init__()
        published = embedding == PUBLISHED.embedding
        width, token_width, heads = (256, 64, 4) if published else (32, 16, 2)
        self.difference = difference
        if difference is Difference.TEDE:
            self.tede = TEDE(embedding, token_width, heads)
        parts = 1 if difference is Difference.NONE else 2
        self.from_pixels = nn.Linear(parts * embedding, width)
        self.from_signals = nn.Linear(INPUTS, width)
        self.position = nn.Parameter(0.3 * torch.randn(WINDOW, width))
        self.layers = nn.ModuleList(Layer(width, heads) for _ in range(_LAYERS))
        self.classifier = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 1))
        self.direct = nn.Linear(INPUTS, 1)
        nn.init.zeros_(self.direct.weight)
        self.gain = 1.0

    def forward(self, embeddings: Tensor, inputs: Tensor) -> Tensor:
        """Batch x `WINDOW` x values, twice, to a logit for each window."""
        return self.gain * (self.at_a_glance(inputs) + self.in_context(embeddings, inputs))

    @torch.no_grad()
    def calibrate(self, always: float, when_known: float, gain: float) -> None:
        """Lower the logit, always and once the face's resting look is known, and then scale it."""
        self.gain = gain
        self.direct.bias.sub_(always)
        self.direct.weight[0, -2] -= when_known / _DIRECT_GAIN

    def at_a_glance(self, inputs: Tensor) -> Tensor:
        """Return the last step's own logit. Being linear, it ranks even unfamiliar faces."""
        logits: Tensor = self.direct(_DIRECT_GAIN * _FROM_PIXELS * inputs[:, -1])
        return logits[:, 0] + LOGIT_SCALE * inputs[:, -1, CLOSURE_SIGNAL]

    def in_context(self, embeddings: Tensor, inputs: Tensor) -> Tensor:
        """What the Transformer adds from the whole window."""
        before = torch.cat([embeddings[:, :1], embeddings[:, :-1]], 1)
        parts = [embeddings]
        if self.difference is Difference.DELTA:
            parts.append(embeddings - before)
        elif self.difference is Difference.TEDE:
            change = self.tede(before.flatten(0, 1), embeddings.flatten(0, 1))
            parts.append(change.unflatten(0, (-1, WINDOW)))
        pixels = self.from_pixels(torch.cat(parts, -1))
        # Embeddings tell the few real squeezers apart, so the head must not lean on them alone.
        pixels = functional.dropout1d(pixels.flatten(1)[:, None], 0.4, self.training).view_as(
            pixels
        )
        steps = 0.3 * pixels + 3 * self.from_signals(_FROM_PIXELS * inputs) + self.position
        for layer in self.layers[:-1]:
            steps = layer(steps, steps)
        logits: Tensor = self.classifier(self.layers[-1](steps[:, -1:], steps))
        return logits[:, 0, 0]
