"""Tells a frozen camera from a child who lies still."""

import numpy as np

from eyesign.core.types import Frame, Image

FROZEN_S = 2.5
"""A picture has stood this long by the time that it is called frozen."""
# An encoder goes on refining a still picture by up to about this many levels.
_REFINEMENT = 24


class FreezeCheck:
    """A living sensor's noise makes every fresh picture differ from the last.

    Predicted frames prove nothing by being equal, since an encoder drops that noise from them.
    """

    def __init__(self) -> None:
        self._sample: Image | None = None
        self._since_s = 0.0
        self._frozen = False

    def is_frozen(self, frame: Frame) -> bool:
        sample, kept = frame.image[::7, ::7, 1], self._sample
        if kept is None or kept.shape != sample.shape:
            changed = True
        elif frame.key:
            changed = not np.array_equal(sample, kept)
        else:
            changed = bool(np.abs(sample.astype(np.int16) - kept).max() > _REFINEMENT)
        if changed:
            self._sample, self._since_s, self._frozen = sample.copy(), frame.time_s, False
        elif frame.key:
            self._frozen = frame.time_s - self._since_s >= FROZEN_S
        return self._frozen
