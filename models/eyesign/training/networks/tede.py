"""Token-exchange-based difference evaluation, after DiFormer (Lin et al., IEEE GRSL 21, 2024)."""

import torch
from torch import Tensor, nn


class Layer(nn.Module):
    """A pre-norm Transformer layer: `asking` attends to `known` (batch x tokens x width).

    Its multi-head attention is in plain operations, which export to any ONNX runtime.
    """

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.out = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, asking: Tensor, known: Tensor) -> Tensor:
        parts = self.query(self.norm(asking)), *self.key_value(self.norm(known)).chunk(2, -1)
        q, k, v = (part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in parts)
        weights = (q @ k.transpose(2, 3) * q.shape[-1] ** -0.5).softmax(-1)
        mixed: Tensor = asking + self.out((weights @ v).transpose(1, 2).flatten(2))
        out: Tensor = mixed + self.feed_forward(mixed)
        return out


class TEDE(nn.Module):
    """The signed difference of two embeddings: 0 if they are equal, and negated if they swap."""

    TOKEN = 16
    even: Tensor

    def __init__(self, embedding: int, width: int, heads: int) -> None:
        super().__init__()
        tokens = embedding // self.TOKEN
        self.lift = nn.Linear(self.TOKEN, width)
        self.position = nn.Parameter(0.1 * torch.randn(tokens, width))
        self.tema = Layer(width, heads)
        self.merge = nn.Linear(width, self.TOKEN, bias=False)
        self.register_buffer("even", (torch.arange(tokens) % 2 == 0)[:, None], persistent=False)

    def forward(self, before: Tensor, now: Tensor) -> Tensor:
        """Both are batch x embedding, as is the result."""
        old, new = (
            self.lift(torch.unflatten(e, 1, (-1, self.TOKEN))) + self.position
            for e in (before, now)
        )
        seen_from_new = self.tema(torch.where(self.even, old, new), new)
        seen_from_old = self.tema(torch.where(self.even, new, old), old)
        out: Tensor = self.merge(seen_from_new - seen_from_old).flatten(1)
        return out
