"""Decides which face is the child's when nobody has said, or that somebody must be asked."""

import math
from dataclasses import dataclass

from eyesign.core.face.memory import WAIT_S, KnownFace, spans_between
from eyesign.core.face.search import same_face
from eyesign.core.types import GapReason

# A face is not just passing once it has kept its place for this long, or longer if it walked in.
_STAYS_S, _STOPS_S = 2.0, 3.0
# Another face's company is a reason to ask after this long.
_ASK_S = 4.5
# Company counts while the chosen face was seen within this time.
_IN_SIGHT_S = 0.3
# Somebody is walking for this long after their last step.
_STEP_S = 0.7
# Faces found within this time of each other were both there: looking for them takes that long.
_TOGETHER_S = 0.9
# Whoever walks up to a face that has lain in its place for the first of these times is a visitor.
# A child may be carried in, though, so a visit that outlasts the second is asked about.
_LAIN_S, _VISIT_S = 3.0, 120.0
# A face that comes this close to the chosen one, and stops for this long, is leaning over it.
_LEANING_SPANS, _LEANING_S = 1.3, 1.5


@dataclass
class _Standing:
    """What is held for or against one face."""

    host: KnownFace | None = None
    """The chosen face that was lying there when it came."""
    leaned: bool = False
    company_s: float = 0.0
    """For how long it has been in view beside the chosen face."""
    was_chosen: bool = False


class Choice:
    """A state machine that is handed the time and the faces."""

    def __init__(self) -> None:
        self.chosen: KnownFace | None = None
        """It is kept while it is hidden, and while the question is open."""
        self._standings: dict[KnownFace, _Standing] = {}
        self._time_s = -math.inf

    def decide(self, faces: list[KnownFace], time_s: float) -> KnownFace | GapReason:
        """The face to watch, which may be hidden at this moment, or why there is none."""
        passed_s, self._time_s = min(time_s - self._time_s, 1), time_s
        self._standings = {face: self._standings.get(face) or self._meet(face) for face in faces}
        present = [face for face in faces if face.inside and face.present(time_s)]
        others = [face for face in present if face is not self.chosen]
        if self.chosen:
            self._note_company(self.chosen, others, passed_s)
        if self.chosen in present:
            return self._beside(self.chosen, others)
        return self._without_chosen([face for face in faces if face not in present], others)

    def _meet(self, face: KnownFace) -> _Standing:
        chosen = self.chosen
        if chosen is None or face.first_s - chosen.first_s < _TOGETHER_S:
            return _Standing(company_s=math.inf)
        lay_there = face.first_s - chosen.settled_s >= _LAIN_S and not chosen.leaving
        return _Standing(chosen if lay_there else None)

    def _note_company(self, chosen: KnownFace, others: list[KnownFace], passed_s: float) -> None:
        for face in others:
            standing = self._standings[face]
            standing.company_s += passed_s * (self._time_s - chosen.seen_s < _IN_SIGHT_S)
            near = spans_between(face.pose, chosen.pose) < _LEANING_SPANS
            came = face.walked_in or spans_between(face.entry, chosen.pose) > _LEANING_SPANS
            if near and came and face.settled_s > chosen.settled_s + 1 and not standing.was_chosen:
                standing.host = chosen
                standing.leaned |= face.seen_s - face.settled_s >= _LEANING_S

    def _beside(self, chosen: KnownFace, others: list[KnownFace]) -> KnownFace | GapReason:
        living = [face for face in others if not face.is_picture]
        rivals = [face for face in living if not self._is_visitor(face)]
        if chosen.is_picture and len(rivals) == 1 and self._stays_and_moves(rivals[0]):
            return self._choose(rivals[0])
        # A face that gave way for being still has its place back from a visitor, once it moves.
        if (host := self._standings[chosen].host) in living and self._is_visitor(chosen):
            return self._choose(host)
        if any(self._standings[face].company_s >= _ASK_S for face in rivals):
            return GapReason.WHICH_FACE
        return GapReason.WHICH_FACE if any(map(self._may_be_squeezing_child, living)) else chosen

    def _without_chosen(
        self, absent: list[KnownFace], present: list[KnownFace]
    ) -> KnownFace | GapReason:
        chosen = self.chosen
        # While somebody who lives may only be hidden, a picture does not take their place.
        if chosen and chosen.may_live:
            present = [face for face in present if face.may_live or self._is_left_alone(face)]
        elif any(face.moved for face in present):
            present = [face for face in present if not face.is_picture]
        candidates = [face for face in present if not self._came_to_visit(face)]
        if not candidates:
            # The visitor may be the child after all, and one click would say so.
            long_hidden = chosen and present and self._time_s - chosen.seen_s > WAIT_S
            return GapReason.WHICH_FACE if long_hidden else chosen or GapReason.NO_FACE
        lone, *more = candidates
        if more or any(self._is_awaited(face, lone) for face in absent):
            return GapReason.WHICH_FACE
        return self._choose(lone)

    def _choose(self, face: KnownFace) -> KnownFace:
        if self.chosen in self._standings:
            # If it is seen again, or moves, it is weighed at once.
            self._standings[self.chosen].company_s = math.inf
        self.chosen, self._standings[face].was_chosen = face, True
        return face

    def _stays_and_moves(self, face: KnownFace) -> bool:
        standing = self._standings[face]
        stays = self._time_s - face.settled_s >= (_STOPS_S if face.walked_in else _STAYS_S)
        return face.moved and (standing.was_chosen or (stays and not standing.leaned))

    def _may_be_squeezing_child(self, face: KnownFace) -> bool:
        """Even a visitor may be the child, unless it walks about or has leaned over."""
        walks = self._is_visitor(face) and self._time_s - face.settled_s < _STEP_S
        return face.keeps_eyes_shut and not (walks or self._standings[face].leaned)

    def _is_left_alone(self, face: KnownFace) -> bool:
        assert self.chosen
        waited = self._time_s - self.chosen.seen_s >= WAIT_S
        return self.chosen.leaving and (waited or self._standings[face].was_chosen)

    def _is_awaited(self, face: KnownFace, lone: KnownFace) -> bool:
        """Whether a face that is out of sight may still be there, and be the child's."""
        if not face.inside or face.is_picture or self._came_to_visit(face):
            return False
        if face.leaving:
            return self._standings[lone].host is face and self._time_s - face.seen_s < WAIT_S
        if face is self.chosen:
            uncovered = not face.moved or same_face(face.pose, lone.pose)
            returned = self._standings[lone].was_chosen and uncovered
            return not returned and self._time_s - max(face.seen_s, lone.first_s) < WAIT_S
        # What was only glimpsed is soon given up.
        return self._time_s - face.seen_s < min(WAIT_S, face.seen_s - face.first_s)

    def _came_to_visit(self, face: KnownFace) -> bool:
        standing = self._standings[face]
        host = standing.host
        if host is None or not host.may_live:
            return False
        # A face that only changed in its place has not left the bed to the visitor.
        gone = host.leaving and not (host.replaced or host.present(self._time_s))
        return standing.leaned or (face.walked_in and not gone)

    def _is_visitor(self, face: KnownFace) -> bool:
        """Surely enough for the chosen face to be watched beside it, with no question."""
        brief = self._time_s - face.first_s < _VISIT_S
        return self._came_to_visit(face) and (brief or self._standings[face].leaned)
