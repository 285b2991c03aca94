"""Ways of joining layers that several networks use."""

from collections import OrderedDict

from torch import Tensor, nn


class Residual(nn.Sequential):
    """Layers in a row, whose result is added to their input."""

    def forward(self, input: Tensor) -> Tensor:
        return input.add(super().forward(input))  # type: ignore[no-untyped-call]


def named(kind: type[nn.Sequential] = nn.Sequential, /, **layers: nn.Module) -> nn.Sequential:
    """Return layers in a row, under the names that a checkpoint has for them."""
    return kind(OrderedDict(layers))
