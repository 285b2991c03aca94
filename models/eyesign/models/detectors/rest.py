"""Learns how one face looks at rest, and judges each step against that."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from eyesign.core.types import Floats
from eyesign.models.detectors.signals import CLOSURE_SIGNAL, EYE_SIGNALS

Scorer = Callable[[Sequence[Floats], Floats, float], float]
"""The logit of the last of some looks, given the usual face and how well that is known, 0-1."""

# Looks arrive about four times a second. A median is of the last minute of them, and is trusted by
# half after two seconds.
_KEPT, _HALF_TRUST = 240, 8
# Logits as a stranger's face would get them, which nothing that is learned here can move. A look up
# to the first may be sleep. One over the second is a plain squeeze, and nothing is allowed for.
_MILD_LOGIT, _PLAIN_LOGIT = 1.25, 2.0
# Crying comes in waves. A sleeper's face stays within this spread of logits for this long, apart
# from this share of slips.
_STILL_SPREAD, _STILL_S, _SLIPS = 1.0, 30.0, 0.1
_STRANGER = np.zeros(EYE_SIGNALS, np.float32)


class _Median:
    """The median of recent looks, and how far to trust it."""

    def __init__(self) -> None:
        self._looks: deque[Floats] = deque(maxlen=_KEPT)
        self._median: Floats | None = _STRANGER
        self.trust = 0.0

    @property
    def look(self) -> Floats:
        if self._median is None:
            self._median = np.median(self._looks, axis=0)
        return self._median

    def add(self, look: Floats) -> None:
        self._looks.append(look)
        self._median = None
        self.trust = len(self._looks) / (len(self._looks) + _HALF_TRUST)


class Rest:
    """One face's usual look, its sleeping look, and the tense look that it may sleep with.

    Looks arrive `looks_hz` times a second, at `add` if they are calm and else at `hold_out`.
    Logits are lowered until sleep lies `sleep_margin` under an even score.
    """

    def __init__(self, head: Scorer, looks_hz: float, sleep_margin: float) -> None:
        self._head, self._sleep_margin = head, sleep_margin
        self._usual, self._asleep = _Median(), _Median()
        self._tense: Floats | None = None
        self._held: deque[tuple[Floats, float] | None] = deque(maxlen=round(_STILL_S * looks_hz))
        self._allowance: float | None = None

    def logit(self, looks: Sequence[Floats]) -> float:
        """The head's logit for the last of these looks, less what is allowed for sleep."""
        if self._allowance is None:
            tense = 0.0 if self._tense is None else self._excess(self._tense)
            asleep = self._asleep.trust and self._asleep.trust * self._excess(self._asleep.look)
            self._allowance = max(tense, asleep)
        logit = self._as_known(looks)
        # However tense the person sleeps, a plain squeeze alerts. Few looks need that checked.
        sleeps = self._tense is not None or self._asleep.trust
        if sleeps and (logit > 0 or looks[-1][CLOSURE_SIGNAL] > 0):
            stranger = self._as_stranger(looks)
            if stranger > _PLAIN_LOGIT:
                return logit if logit > 0 else stranger
        return logit - self._allowance

    def add(self, look: Floats, asleep: bool) -> None:
        """Learn a calm look as rest."""
        self._held.clear()
        self._usual.add(look[:EYE_SIGNALS])
        if asleep:
            self._asleep.add(look)
        self._allowance = None

    def hold_out(self, look: Floats, may_be_sleep: bool) -> None:
        """Keep a look out of rest, unless it is mild and holds still for long.

        That is how this person sleeps, and it is remembered through waking. Only the first such
        look is, or each stronger one could pass for sleep in its turn.
        """
        if self._tense is not None:
            return
        self._held.append((look, self._as_stranger([look])) if may_be_sleep else None)
        full = len(self._held) == self._held.maxlen
        if not full or self._held.count(None) > _SLIPS * len(self._held):
            return
        looks, logits = zip(*filter(None, self._held), strict=True)
        low, middle, high = np.quantile(logits, [_SLIPS, 0.5, 1 - _SLIPS])
        if middle <= _MILD_LOGIT and high - low < _STILL_SPREAD:
            self._tense, self._allowance = np.median(looks, axis=0), None

    def _as_known(self, looks: Sequence[Floats]) -> float:
        return self._head(looks, self._usual.look, self._usual.trust)

    def _as_stranger(self, looks: Sequence[Floats]) -> float:
        return self._head(looks, _STRANGER, 0.0)

    def _excess(self, look: Floats) -> float:
        return max(0.0, self._as_known([look]) + self._sleep_margin)
