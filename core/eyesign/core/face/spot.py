"""Decides which face is the child's from the spot that was clicked, tonight or on another night."""

import math
from weakref import WeakSet

from eyesign.core.face.memory import WAIT_S, KnownFace
from eyesign.core.face.search import middle
from eyesign.core.types import GapReason

# A click lands this close to a face's middle. On another night the child may lie this far from it.
_CLICK_SPANS, _REACH_SPANS = 0.9, 2.5
# Of two faces within reach, one is meant if the other is this many times as far.
_PLAINLY = 1.5


class SpotChoice:
    """Stands in for `Choice`. `spot` is in pixels. In a `drawn_area`, no face is out of reach."""

    def __init__(self, spot: tuple[float, float], drawn_area: bool) -> None:
        self.chosen: KnownFace | None = None
        self._spot, self._reach = spot, math.inf if drawn_area else _REACH_SPANS
        self._others: WeakSet[KnownFace] = WeakSet()
        """Seen while the chosen face was nearer the spot, so surely other people."""

    def decide(self, faces: list[KnownFace], time_s: float) -> KnownFace | GapReason:
        chosen = self.chosen
        present = [face for face in faces if face.inside and face.present(time_s)]
        if chosen in present:
            self._others.update(face for face in present if self._is_other(face, chosen))
        # Among living faces, a picture is watched only if it was clicked.
        anybody = any(face.moved for face in faces)
        candidates = [
            face
            for face in present
            if face not in self._others
            and not (anybody and face.is_picture and self._spans(face) > _CLICK_SPANS)
        ]
        meant = self._meant(candidates)
        if meant and meant is not chosen and self._may_succeed(meant, time_s):
            self.chosen = meant
        if self.chosen in present:
            doubt = not meant and len([f for f in candidates if self._spans(f) < self._reach]) > 1
            rival = any(self._is_rival(face, self.chosen, time_s) for face in present)
            return GapReason.WHICH_FACE if doubt or rival else self.chosen
        # Away from the spot it may be a brother or sister, with the child's bed empty.
        long_hidden = chosen and time_s - chosen.seen_s > WAIT_S
        if candidates or (long_hidden and any(face.moved for face in present)):
            return GapReason.WHICH_FACE
        return chosen or GapReason.NO_FACE

    def _is_other(self, face: KnownFace, chosen: KnownFace) -> bool:
        # A face counts as present for a moment after it has gone, so both must be seen again.
        together = face is not chosen and min(face.seen_s, chosen.seen_s) > face.first_s
        settles = chosen.moved or self._spans(chosen) < _CLICK_SPANS
        return together and settles and self._spans(face) > _PLAINLY * self._spans(chosen)

    def _is_rival(self, face: KnownFace, chosen: KnownFace, time_s: float) -> bool:
        """Whoever stops nearer the spot may be a carer, or the child being put to bed by one."""
        nearer = self._spans(chosen) > max(_CLICK_SPANS, _PLAINLY * self._spans(face))
        return nearer and face.may_live and (face.keeps_eyes_shut or not face.on_the_move(time_s))

    def _meant(self, faces: list[KnownFace]) -> KnownFace | None:
        nearest, *rest = [*sorted(faces, key=self._spans), None]
        if nearest is None or self._spans(nearest) > self._reach:
            return None
        spans = self._spans(nearest)
        plain = rest[0] is None or self._spans(rest[0]) > _PLAINLY * spans
        return nearest if plain or spans < _CLICK_SPANS else None

    def _may_succeed(self, face: KnownFace, time_s: float) -> bool:
        chosen = self.chosen
        if chosen is None:
            return True
        if chosen.present(time_s):
            # It lies nearer the spot than a face that was taken for want of a better one.
            return not face.on_the_move(time_s) and (chosen.is_picture or not face.walked_in)
        if chosen.may_live and not face.may_live:
            return False
        in_its_place = self._spans(face) < _CLICK_SPANS and not face.walked_in
        waited = time_s - max(chosen.seen_s, face.first_s) > WAIT_S
        return chosen.leaving or (not chosen.crowded and (in_its_place or waited))

    def _spans(self, face: KnownFace) -> float:
        return math.dist(middle(face.pose), self._spot) / face.pose.span
