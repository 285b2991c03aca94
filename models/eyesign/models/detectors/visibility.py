"""Decides from the encoder's estimates which eyes can be judged, and what is in their way."""

import numpy as np

from eyesign.core.types import Floats, GapReason
from eyesign.models.detectors.signals import Estimate

_COVERED, _UNSURE = 0.6, 0.5
# Looks in a row that it takes to change a state.
_STEADY_LOOKS = 3
_OBSTACLES = {
    Estimate.HAIR: GapReason.HAIR,
    Estimate.GLASSES: GapReason.GLASSES,
    Estimate.KIT: GapReason.MASK_OR_TUBE,
    Estimate.BARS: GapReason.BARS,
    Estimate.POOR: GapReason.POOR_PICTURE,
}
# Chances are averaged over so many looks. No obstacle at all competes with them at this chance, and
# the one that is named gives way only to one that leads it this far.
_AVERAGED_LOOKS, _NONE, _LEAD = 30, 0.25, 0.15


def judged_sides(chances: Floats, sides: list[int]) -> list[int]:
    """Of the two `sides` that the profile asks for, the one that is seen stands in for the other.

    `chances` is (right, left) x `Estimate`.
    """
    seen = [side for side in sides if chances[side, Estimate.COVERED] <= _COVERED]
    return seen * 2 if len(seen) == 1 else sides


class _Latch:
    """Goes on over a limit and off under half of it, after a few looks in a row."""

    def __init__(self, limit: float) -> None:
        self._limit = limit
        self.on: bool | None = None
        self.dissent = 0
        """How many looks in a row have disagreed with `on`."""

    @property
    def maybe(self) -> bool:
        return bool(self.on or self.dissent)

    def look(self, chance: float) -> None:
        over = bool(chance > self._limit / (2 if self.on else 1))
        self.dissent = 0 if over == self.on else self.dissent + 1
        if self.on is None or self.dissent >= _STEADY_LOOKS:
            self.on, self.dissent = over, 0


class Visibility:
    """Whether the judged eyes are covered, or seen too badly to be called calm, and why."""

    def __init__(self) -> None:
        self._average, self._looks = np.zeros(len(_OBSTACLES)), 0
        self._named: GapReason | None = None
        self.interrupt()

    def interrupt(self) -> None:
        """Let the next look decide at once. What was in the way is remembered."""
        self._covered, self._unsure = _Latch(_COVERED), _Latch(_UNSURE)

    @property
    def is_hidden(self) -> bool:
        """The last look cannot be scored."""
        return self._covered.maybe

    @property
    def is_clear(self) -> bool:
        return not (self._covered.maybe or self._unsure.maybe)

    @property
    def needs_a_look(self) -> bool:
        """The next step should be encoded, so that a change is confirmed without delay."""
        return self.is_hidden or bool(self._unsure.dissent)

    @property
    def reason(self) -> GapReason | None:
        """Why these eyes must not be called calm."""
        if not (self._covered.on or self._unsure.on):
            return None
        unnamed = GapReason.EYES_COVERED if self._covered.on else GapReason.POOR_PICTURE
        return self._named or unnamed

    def look(self, chances: Floats, alerting: bool = False) -> None:
        """Take one step's chances: the two judged eyes x `Estimate`.

        While a squeeze is `alerting` it is not being missed, whatever the encoder fears.
        """
        self._covered.look(chances[:, Estimate.COVERED].min())
        if not alerting:
            self._unsure.look(chances[:, Estimate.UNSURE].mean())
        if self.is_clear:
            # The longer the eyes are clear, the less the last obstacle says about the next.
            self._looks = max(0, self._looks - 1)
            return
        self._looks = min(self._looks + 1, _AVERAGED_LOOKS)
        self._average += (chances[:, list(_OBSTACLES)].mean(0) - self._average) / self._looks
        causes = dict(zip([None, *_OBSTACLES.values()], [_NONE, *self._average], strict=True))
        if max(causes.values()) > causes[self._named] + _LEAD:
            self._named = max(causes, key=causes.__getitem__)
