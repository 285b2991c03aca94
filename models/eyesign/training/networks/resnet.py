"""The first three stages of ResNet-18, whose ImageNet weights know skin and hair that renders lack.

Attribute names follow the keys of timm's checkpoint, so that it loads.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

CHANNELS = 256
# 16-bit arithmetic halves the time on processors that have it, and is far slower on the others.
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential()
        if stride > 1:
            shortcut = nn.Conv2d(inputs, outputs, 1, stride, bias=False)
            self.downsample = nn.Sequential(shortcut, nn.BatchNorm2d(outputs))

    def forward(self, x: Tensor) -> Tensor:
        inner = self.bn1(self.conv1(x)).relu()
        return torch.relu(self.bn2(self.conv2(inner)) + self.downsample(x))


class ResNetFront(nn.Module):
    """One grey plane to `CHANNELS` planes of a sixteenth of the size."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(_Block(64, 64), _Block(64, 64))
        self.layer2 = nn.Sequential(_Block(64, 128, 2), _Block(128, 128))
        self.layer3 = nn.Sequential(_Block(128, CHANNELS, 2), _Block(CHANNELS, CHANNELS))

    def forward(self, x: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=self.training and _HAS_BFLOAT16):
            x = functional.max_pool2d(self.bn1(self.conv1(x)), 3, 2, 1).relu()
            planes: Tensor = self.layer3(self.layer2(self.layer1(x)))
        return planes.float()
