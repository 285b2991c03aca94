"""GC²SA-Net (Ng et al., IEEE TIFS 19, 2024): MobileFaceNet with gated channel attention.

Attribute names follow the keys of the published checkpoint, so that it loads.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from eyesign.training.networks import resnet
from eyesign.training.networks.layers import Residual, named


@dataclass(frozen=True)
class Level:
    """The layers at one resolution."""

    width: int
    repeats: int = 0
    attended: bool = True
    """Whether a GC²SA block ends it."""


@dataclass(frozen=True)
class EncoderSize:
    side: int
    """Pixels of the square input, a multiple of 16."""
    colours: int
    front: tuple[Level, Level, Level] | None
    """The levels before the last. None puts the first three stages of ResNet-18 in their place."""
    last: Level
    heads: int
    embedding: int


PUBLISHED = EncoderSize(
    112, 3, (Level(64), Level(64, 4), Level(128, 6)), Level(128, 2, False), 8, 512
)
COMPACT = EncoderSize(
    48, 1, (Level(16, 0, False), Level(24, 1, False), Level(48, 2)), Level(64, 1, False), 4, 64
)
GRAFTED = EncoderSize(64, 1, None, Level(96), 4, 64)


class PReLU(nn.PReLU):
    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return super().forward(input)
        # The same function. On a CPU, the built-in one's gradient takes a third of a training step.
        return torch.lerp(input.relu(), input, self.weight.view(-1, 1, 1))


def _unit(conv: nn.Conv2d, linear: bool = False) -> nn.Module:
    """Convolution, batch norm and, unless it is `linear`, PReLU."""
    prelu = nn.Identity() if linear else PReLU(conv.out_channels)
    return named(conv=conv, bn=nn.BatchNorm2d(conv.out_channels), prelu=prelu)


def _pointwise(inputs: int, outputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 1, bias=False)


def _depthwise(channels: int, stride: int = 1) -> nn.Conv2d:
    return nn.Conv2d(channels, channels, 3, stride, 1, groups=channels, bias=False)


def _bottleneck(inputs: int, inner: int, outputs: int, stride: int) -> nn.Module:
    """Halves the resolution, or with a stride of 1 adds its result to its input."""
    return named(
        Residual if stride == 1 else nn.Sequential,
        conv=_unit(_pointwise(inputs, inner)),
        conv_dw=_unit(_depthwise(inner, stride)),
        project=_unit(_pointwise(inner, outputs), linear=True),
    )


def _stage(level: Level) -> nn.Module:
    width = level.width
    blocks = (_bottleneck(width, 2 * width, width, 1) for _ in range(level.repeats))
    return named(model=nn.Sequential(*blocks))


class MHCA(nn.Module):
    """Multi-head channel-wise attention: channels attend to each other, not places.

    Like `GCFN`, it adds its result to its input.
    """

    def __init__(self, channels: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.temperature = nn.Parameter(torch.ones(1, heads, 1, 1))
        self.qkv = _pointwise(channels, 3 * channels)
        self.qkv_conv = _depthwise(3 * channels)
        self.project_out = _pointwise(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        _, channels, height, width = x.shape
        shape = (-1, 3, self.heads, channels // self.heads, height * width)
        q, k, v = self.qkv_conv(self.qkv(x)).reshape(shape).unbind(1)
        q, k = functional.normalize(q, dim=-1), functional.normalize(k, dim=-1)
        mixed = (q @ k.transpose(2, 3) * self.temperature).softmax(-1) @ v
        return x.add(self.project_out(mixed.reshape(-1, channels, height, width)))


class GCFN(nn.Module):
    """Gated convolutional feed-forward network."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        inner = int(2.66 * channels)
        self.project_in = _pointwise(channels, 2 * inner)
        self.conv = _depthwise(2 * inner)
        self.project_out = _pointwise(inner, channels)

    def forward(self, x: Tensor) -> Tensor:
        gate, value = self.conv(self.project_in(x)).chunk(2, 1)
        return x.add(self.project_out(functional.gelu(gate) * value))


def _gc2sa(level: Level, heads: int) -> nn.Module:
    if not level.attended:
        return nn.Identity()
    return named(attn=MHCA(level.width, heads), ffn=GCFN(level.width))


class GC2SANet(nn.Sequential):
    """Batch x colours x side x side, to embeddings of unit length."""

    def __init__(self, size: EncoderSize) -> None:
        super().__init__()
        channels, last = size.last.width, 4 * size.last.width
        if size.front:
            self._add_front(size.front, size.colours, size.heads)
            inputs = size.front[-1].width
            self.conv_45 = _bottleneck(inputs, 4 * inputs, channels, 2)
        else:
            self.resnet = resnet.ResNetFront()
            self.conv_45 = _unit(_pointwise(resnet.CHANNELS, channels), linear=True)
        self.conv_5 = _stage(size.last)
        self.encoder_last = _gc2sa(size.last, size.heads)
        self.conv_6_sep = _unit(_pointwise(channels, last))
        whole = nn.Conv2d(last, last, size.side // 16, groups=last, bias=False)
        self.conv_6_dw = _unit(whole, linear=True)
        self.flatten = nn.Flatten()
        self.dropout = nn.Dropout(0.1)
        self.linear = nn.Linear(last, size.embedding, bias=False)
        self.bn = nn.BatchNorm1d(size.embedding)

    def _add_front(self, front: tuple[Level, Level, Level], colours: int, heads: int) -> None:
        stem, first, second = front
        self.conv1 = _unit(nn.Conv2d(colours, stem.width, 3, 2, 1, bias=False))
        self.conv2_dw = _unit(_depthwise(stem.width))
        self.encoder_64_1 = _gc2sa(stem, heads)
        self.conv_23 = _bottleneck(stem.width, 2 * stem.width, first.width, 2)
        self.conv_3 = _stage(first)
        self.encoder_64_2 = _gc2sa(first, heads)
        self.conv_34 = _bottleneck(first.width, 4 * first.width, second.width, 2)
        self.conv_4 = _stage(second)
        self.encoder_ori = _gc2sa(second, heads)

    def forward(self, input: Tensor) -> Tensor:
        return functional.normalize(super().forward(input))  # type: ignore[no-untyped-call]
