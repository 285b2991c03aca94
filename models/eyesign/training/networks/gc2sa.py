"""GC²SA-Net (Ng et al., IEEE TIFS 19, 2024): MobileFaceNet with gated channel attention.

Attribute names follow the keys of the published checkpoint, so that it loads.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from eyesign.training.networks import resnet


@dataclass(frozen=True)
class Level:
    """The layers at one resolution."""

    width: int
    repeats: int = 0
    attended: bool = True
    """Whether a GC²SA block ends it."""


@dataclass(frozen=True)
class Front:
    stem: Level
    first: Level
    second: Level


@dataclass(frozen=True)
class EncoderSize:
    side: int
    """Pixels of the square input, a multiple of 16."""
    colours: int
    front: Front | None
    """None puts the first three stages of ResNet-18 in its place."""
    last: Level
    heads: int
    embedding: int


PUBLISHED = EncoderSize(
    112, 3, Front(Level(64), Level(64, 4), Level(128, 6)), Level(128, 2, False), 8, 512
)
COMPACT = EncoderSize(
    48, 1, Front(Level(16, 0, False), Level(24, 1, False), Level(48, 2)), Level(64, 1, False), 4, 64
)
GRAFTED = EncoderSize(64, 1, None, Level(96), 4, 64)


class PReLU(nn.PReLU):
    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return super().forward(input)
        # The same function. On a CPU, the built-in one's gradient takes a third of a training step.
        return torch.lerp(input.relu(), input, self.weight.view(-1, 1, 1))


class Unit(nn.Module):
    """Convolution, batch norm and, unless it is `linear`, PReLU."""

    def __init__(self, conv: nn.Conv2d, linear: bool = False) -> None:
        super().__init__()
        self.conv = conv
        self.bn = nn.BatchNorm2d(conv.out_channels)
        self.prelu = nn.Identity() if linear else PReLU(conv.out_channels)

    def forward(self, x: Tensor) -> Tensor:
        out: Tensor = self.prelu(self.bn(self.conv(x)))
        return out


def _pointwise(inputs: int, outputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 1, bias=False)


def _depthwise(channels: int, stride: int = 1) -> nn.Conv2d:
    return nn.Conv2d(channels, channels, 3, stride, 1, groups=channels, bias=False)


class Bottleneck(nn.Module):
    """Halves the resolution, or with a stride of 1 adds its result to its input."""

    def __init__(self, inputs: int, inner: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.conv = Unit(_pointwise(inputs, inner))
        self.conv_dw = Unit(_depthwise(inner, stride))
        self.project = Unit(_pointwise(inner, outputs), linear=True)
        self.residual = stride == 1

    def forward(self, x: Tensor) -> Tensor:
        out: Tensor = self.project(self.conv_dw(self.conv(x)))
        return x + out if self.residual else out


class Stage(nn.Module):
    def __init__(self, channels: int, repeats: int) -> None:
        super().__init__()
        blocks = (Bottleneck(channels, 2 * channels, channels, 1) for _ in range(repeats))
        self.model = nn.Sequential(*blocks)

    def forward(self, x: Tensor) -> Tensor:
        out: Tensor = self.model(x)
        return out


class MHCA(nn.Module):
    """Multi-head channel-wise attention: channels attend to each other, not places."""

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
        similarity = functional.normalize(q, dim=-1) @ functional.normalize(k, dim=-1).transpose(
            2, 3
        )
        mixed = (similarity * self.temperature).softmax(-1) @ v
        out: Tensor = self.project_out(mixed.reshape(-1, channels, height, width))
        return out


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
        out: Tensor = self.project_out(functional.gelu(gate) * value)
        return out


class GC2SABlock(nn.Module):
    def __init__(self, channels: int, heads: int) -> None:
        super().__init__()
        self.attn = MHCA(channels, heads)
        self.ffn = GCFN(channels)

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attn(x)
        out: Tensor = x + self.ffn(x)
        return out


class GC2SANet(nn.Sequential):
    """Batch x colours x side x side, to embeddings of unit length."""

    def __init__(self, size: EncoderSize) -> None:
        super().__init__()
        channels, last = size.last.width, 4 * size.last.width
        if size.front:
            self._add_front(size.front, size.colours, size.heads)
            inputs = size.front.second.width
            self.conv_45: nn.Module = Bottleneck(inputs, 4 * inputs, channels, 2)
        else:
            self.resnet = resnet.ResNetFront()
            self.conv_45 = Unit(_pointwise(resnet.CHANNELS, channels), linear=True)
        self.conv_5 = Stage(channels, size.last.repeats)
        self.encoder_last = _attention(size.last, size.heads)
        self.conv_6_sep = Unit(_pointwise(channels, last))
        whole = nn.Conv2d(last, last, size.side // 16, groups=last, bias=False)
        self.conv_6_dw = Unit(whole, linear=True)
        self.flatten = nn.Flatten()
        self.dropout = nn.Dropout(0.1)
        self.linear = nn.Linear(last, size.embedding, bias=False)
        self.bn = nn.BatchNorm1d(size.embedding)

    def _add_front(self, front: Front, colours: int, heads: int) -> None:
        stem, first, second = front.stem.width, front.first.width, front.second.width
        self.conv1 = Unit(nn.Conv2d(colours, stem, 3, 2, 1, bias=False))
        self.conv2_dw = Unit(_depthwise(stem))
        self.encoder_64_1 = _attention(front.stem, heads)
        self.conv_23 = Bottleneck(stem, 2 * stem, first, 2)
        self.conv_3 = Stage(first, front.first.repeats)
        self.encoder_64_2 = _attention(front.first, heads)
        self.conv_34 = Bottleneck(first, 4 * first, second, 2)
        self.conv_4 = Stage(second, front.second.repeats)
        self.encoder_ori = _attention(front.second, heads)

    def forward(self, input: Tensor) -> Tensor:
        return functional.normalize(super().forward(input))  # type: ignore[no-untyped-call]


def _attention(level: Level, heads: int) -> nn.Module:
    return GC2SABlock(level.width, heads) if level.attended else nn.Identity()
