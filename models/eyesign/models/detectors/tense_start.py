"""Tells a sleeper who merely looks tense from a child who was crying before watching began.

At first nothing can, so both alert. But crying comes in waves, and a sleeper's face holds still.
"""

from collections import deque

import numpy as np

from eyesign.core.types import Floats

# A face that has been calm for this long has shown its rest, and nothing tenser can replace it.
_CALM_S = 0.5
# How long a face must hold still: a doubtful one, and one that is plainly squeezed.
_STILL_S, _PLAIN_STILL_S, _PLAIN_LOGIT = 10.0, 150.0, 1.5
# The spread of logits within which a face is still.
_STILL_SPREAD = 1.0
# Eyes that stay open for this long are awake, and what was taken for sleep may have been a squeeze.
_AWAKE_S = 2.0


class TenseStart:
    def __init__(self, rate_hz: float) -> None:
        self._rate_hz, self._calm_steps = rate_hz, 0
        self._steps: deque[tuple[float, Floats]] = deque(maxlen=round(_PLAIN_STILL_S * rate_hz))
        self._decided = self._learned = False
        self._open_steps = 0

    def step(self, logit: float, look: Floats, calm_steps: int) -> list[Floats]:
        """Returns the looks to learn as rest, at the one step where they turn out to be that."""
        self._calm_steps = self._calm_steps + calm_steps if calm_steps else 0
        self._decided |= self._calm_steps >= _CALM_S * self._rate_hz
        if self._decided:
            self._steps.clear()
            return []
        self._steps.append((logit, look))
        # One milder step in a steady cry must not shorten the wait.
        plain = np.median([each for each, _ in self._steps]) > _PLAIN_LOGIT
        needed = round((_PLAIN_STILL_S if plain else _STILL_S) * self._rate_hz)
        if len(self._steps) < needed:
            return []
        logits, looks = zip(*list(self._steps)[-needed:], strict=True)
        low, high = np.percentile(logits, [10, 90], method="nearest")
        self._decided = self._learned = bool(high - low < _STILL_SPREAD)
        return list(looks[::4]) if self._learned else []

    def woke(self, open_steps: int) -> bool:
        """Whether the looks that were learned must now be forgotten."""
        self._open_steps = self._open_steps + open_steps if open_steps else 0
        return self._learned and self._open_steps >= _AWAKE_S * self._rate_hz
