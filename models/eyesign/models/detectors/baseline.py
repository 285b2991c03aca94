"""A face's own resting look, learned while watching."""

import numpy as np

from eyesign.core.types import Floats
from eyesign.models.detectors.signals import EYE_SIGNALS

# Looks arrive about four times a second, so this is the last minute of rest.
_KEPT = 240
# With this many looks, the resting look is trusted by half.
_HALF_TRUST = 8


class NeutralBaseline:
    """The median of recent looks. The caller keeps squeezes out, however long they last."""

    def __init__(self) -> None:
        self._signals = np.zeros((_KEPT, EYE_SIGNALS), np.float32)
        self._count = 0
        self._median: Floats | None = self._signals[0].copy()

    def add(self, signals: Floats) -> None:
        self._signals[self._count % _KEPT] = signals[:EYE_SIGNALS]
        self._count += 1
        self._median = None

    @property
    def median(self) -> Floats:
        if self._median is None:
            self._median = np.median(self._signals[: self._count], axis=0)
        return self._median

    @property
    def trust(self) -> float:
        """From 0, for a stranger, towards 1."""
        known = min(self._count, _KEPT)
        return known / (known + _HALF_TRUST)
