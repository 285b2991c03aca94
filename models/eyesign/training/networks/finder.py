"""The head finder: a grey view of any size in, `Output` for each of its cells out."""

from torch import nn

from eyesign.models.trackers.finder import Output
from eyesign.training.networks.layers import Residual


def _layer(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Module:
    # Even kernels keep each cell centred on its own pixels.
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def finder_net() -> nn.Sequential:
    out = nn.Conv2d(192, len(Output), 1)
    nn.init.zeros_(out.weight)
    return nn.Sequential(
        _layer(1, 32, 8, 4),
        _layer(32, 64, 4, 2),
        Residual(_layer(64, 64, 3)),
        _layer(64, 112, 4, 2),
        Residual(_layer(112, 112, 3)),
        Residual(_layer(112, 112, 3)),
        _layer(112, 192, 1),
        out,
    )
