"""What a face looks like at rest, learned while watching."""

from collections import deque

import numpy as np

from eyesign.core.types import Floats

# Looks arrive about four times a second, so this is the last minute of rest.
_KEPT = 240
# With this many looks, the resting look is trusted by half.
_HALF_TRUST = 8


class NeutralBaseline:
    """The median of recent looks. The caller keeps squeezes out, however long they last."""

    def __init__(self) -> None:
        self._looks: deque[Floats] = deque(maxlen=_KEPT)
        self._median: Floats | None = np.zeros(1, np.float32)

    def add(self, look: Floats) -> None:
        self._looks.append(look)
        self._median = None

    @property
    def median(self) -> Floats:
        if self._median is None:
            self._median = np.median(self._looks, axis=0)
        return self._median

    @property
    def trust(self) -> float:
        """From 0, for a stranger, towards 1."""
        return len(self._looks) / (len(self._looks) + _HALF_TRUST)
