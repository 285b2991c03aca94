"""Keeps the processes fitted to the nearest faces while a face moves, a little work per frame."""

from collections.abc import Iterator

import numpy as np

from eyesign.core.types import Floats
from eyesign.models.landmarks.bank import Bank, Scale
from eyesign.models.landmarks.experts import (
    EXAMPLES,
    EYE_PART,
    PARTS,
    Part,
    PatchExperts,
    nearest,
    similarities,
)
from eyesign.models.landmarks.fitter import View

_FACES = 20
# A chosen face keeps its place for as long as it is among this many of the nearest.
_STILL_NEAR = 60
# A part is refitted once the first number of its faces are stale, and swaps at most the second.
_FEWEST_SWAPS, _MOST_SWAPS = 4, 8
_REFITS_PER_FRAME = 3
_RESTING_FRAMES = 8


class Refitter:
    def __init__(self, bank: Bank, scale: Scale) -> None:
        self._bank = bank
        self.experts = PatchExperts(bank, scale)
        self._chosen: dict[Part, list[int]] = {part: [] for part in PARTS}
        self._work: Iterator[None] = iter(())

    def catch_up(self, view: View) -> None:
        """Do all the refitting that this face calls for, now."""
        self._work = iter(())
        for _ in self._refits(view, _FACES):
            pass

    def advance(self, view: View) -> None:
        """Do one frame's share."""
        try:
            next(self._work)
        except StopIteration:
            self._work = self._refits(view, _MOST_SWAPS)

    def _refits(self, view: View, most_swaps: int) -> Iterator[None]:
        """Yields after every millisecond or so of work."""
        alike = similarities(self._bank, view.canvas, view.shape)
        yield
        for part in PARTS:
            faces = self._choice(part, alike[part.region], most_swaps)
            new = [face for face in faces if face not in self._chosen[part]]
            if not new:
                continue
            for face in new:
                self._bank.samples(face, self.experts.scale, EXAMPLES // _FACES)
                yield
            for first in range(0, len(part.points), _REFITS_PER_FRAME):
                self.experts.learn(part.points[first : first + _REFITS_PER_FRAME], faces)
                yield
            self._chosen[part] = faces
        yield from [None] * _RESTING_FRAMES

    def _choice(self, part: Part, similarity: Floats, most_swaps: int) -> list[int]:
        # Lids shut faster than faces can be swapped, so their processes always know both states.
        half_shut = part is EYE_PART
        best = nearest(self._bank, similarity, _FACES, half_shut)
        chosen = self._chosen[part]
        if not chosen:
            return best
        near = set(nearest(self._bank, similarity, _STILL_NEAR, half_shut))
        stale = sorted(
            (face for face in chosen if face not in near), key=lambda face: similarity[face]
        )
        if len(stale) < _FEWEST_SWAPS:
            return chosen
        faces = list(chosen)
        for face in stale[:most_swaps]:
            unused = [other for other in best if other not in faces]
            same_lids = np.equal(self._bank.shut[unused], self._bank.shut[face])
            faces[faces.index(face)] = unused[int(same_lids.argmax()) if half_shut else 0]
        return faces
