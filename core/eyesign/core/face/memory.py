"""The faces that have been seen in the room: who is who, and what each has done."""

import math
from dataclasses import dataclass, field

from eyesign.core.face.reid import SAME, Gallery
from eyesign.core.face.search import middle, same_face
from eyesign.core.types import FacePose, Floats

WAIT_S = 10.0
"""How long a face that vanished in its place is waited for, before another may be watched."""
# A lost face is expected back within this distance of where it was.
_NEAR_SPANS = 1.5
# A face is lost as it turns away, when its size is misjudged by up to this factor.
_GROWTH = 2.0
# A face that is in view for this long has had its chance to move.
_STILL_S = 2.5
# Eyes that are shut for this long are not blinking.
_SHUT_S = 0.19
# A face is in view for this long after a sighting, since one fit in several fails.
_PRESENT_S = 1.2
# A face is on the move for this long after it was last this far from where it is.
_MOVING_S, _STEP_SPANS = 1.5, 0.8
# Within this distance, a face on the move may hide another, or draw the tracker to itself.
_CROWD_SPANS = 2.2
# In a crowd, a place proves nothing, and a face needs this similarity. Elsewhere it is taken for
# whoever belongs there, unless it is this much more like somebody else.
_RECOGNISED, _PLACE_BONUS = 0.6, 0.12
# Somebody on the move may be this far on at the next sighting, if they are at least this alike.
_STRIDE_SPANS, _PLAUSIBLE = 4.0, 0.45
# Coming in is starting this near the picture's edge and getting further from it, or going this far.
_EDGE_SPANS, _INWARDS_SPANS, _JOURNEY_SPANS = 1.4, 0.6, 3.0
# A head does not go its own width in this time without being followed.
_LEAP_S = 0.5
# Going this far in this time is a jerk.
_JERK_SPANS, _JERK_S = 0.12, 0.1
_KEPT = 12


@dataclass(eq=False)
class KnownFace:
    """One face. Its descriptors stay in memory and are never stored."""

    pose: FacePose
    first_s: float
    seen_s: float
    entry: FacePose
    """Where it was first seen."""
    home: FacePose
    settled_s: float
    """Since when it has stayed about `home`."""
    gallery: Gallery = field(default_factory=Gallery)
    inside: bool = True
    """It is in the bed's area."""
    moved: bool = False
    """It has shown that it is no picture."""
    shut_since_s: float | None = None
    jerked_s: float = -math.inf
    """When it last moved so fast that the tracker may lose it, and it is blurred."""
    walked_in: bool = False
    leaving: bool = False
    """When last seen it was on the move, at the picture's edge."""
    replaced: bool = False
    crowded: bool = False
    """Somebody came close, and it has not been recognised apart from them since."""

    @property
    def may_live(self) -> bool:
        """A still face with shut eyes may well be asleep."""
        return self.moved or self.shut_since_s is not None

    @property
    def is_picture(self) -> bool:
        return not self.may_live and self.seen_s - self.first_s >= _STILL_S

    @property
    def keeps_eyes_shut(self) -> bool:
        return self.shut_since_s is not None and self.seen_s - self.shut_since_s >= _SHUT_S

    def present(self, time_s: float) -> bool:
        return time_s - self.seen_s <= _PRESENT_S

    def is_still_at(self, pose: FacePose, descriptor: Floats, time_s: float) -> bool:
        there = time_s - self.seen_s < _LEAP_S and same_face(pose, self.pose) and not self.crowded
        return there and self.gallery.similarity(descriptor) >= _PLAUSIBLE

    def jerks(self) -> bool:
        return self.seen_s - self.jerked_s < _LEAP_S and not self.crowded

    def on_the_move(self, time_s: float) -> bool:
        return time_s - self.settled_s < _MOVING_S


def spans_between(one: FacePose, other: FacePose) -> float:
    """In spans of the larger face."""
    return math.dist(middle(one), middle(other)) / max(one.span, other.span)


class FaceMemory:
    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self.faces: list[KnownFace] = []

    def add(self, pose: FacePose, time_s: float, entry: FacePose | None = None) -> KnownFace:
        if len(self.faces) >= _KEPT:
            self.faces.remove(min(self.faces, key=lambda face: face.seen_s))
        self.faces.append(KnownFace(pose, time_s, time_s, entry or pose, pose, time_s))
        return self.faces[-1]

    def replace(self, face: KnownFace, pose: FacePose, time_s: float) -> KnownFace:
        """Somebody else has been in this face's place for a while, with nobody seen to go."""
        face.seen_s, face.leaving, face.replaced = time_s - 2 * _PRESENT_S, True, True
        return self.add(pose, time_s)

    def see(self, face: KnownFace, pose: FacePose, shut: bool, time_s: float) -> None:
        if spans_between(pose, face.home) > _STEP_SPANS:
            face.home, face.settled_s, face.moved = pose, time_s, True
        if spans_between(pose, face.pose) > _JERK_SPANS * max(1, (time_s - face.seen_s) / _JERK_S):
            face.jerked_s = time_s
        margin, entry_margin = self._margin(pose), self._margin(face.entry)
        came_inwards = entry_margin < _EDGE_SPANS and margin > entry_margin + _INWARDS_SPANS
        face.walked_in |= came_inwards or spans_between(pose, face.entry) > _JOURNEY_SPANS
        travelled = face.settled_s > face.first_s and face.on_the_move(time_s)
        face.leaving = travelled and margin < _EDGE_SPANS
        face.pose, face.seen_s, face.replaced = pose, time_s, False
        if not shut:
            face.shut_since_s = None
        elif face.shut_since_s is None:
            face.shut_since_s = time_s

    def in_a_crowd(self, face: KnownFace, time_s: float, spans: float = _CROWD_SPANS) -> bool:
        return any(
            other is not face
            and other.present(time_s)
            and (other.on_the_move(time_s) or face.on_the_move(time_s))
            and spans_between(other.pose, face.pose) < spans
            for other in self.faces
        )

    def may_be_hidden_at(self, pose: FacePose) -> bool:
        """Whether an unrecognised face here could be parts of two, or either of them."""
        return any(f.crowded and spans_between(f.pose, pose) < _CROWD_SPANS for f in self.faces)

    def identify(
        self, pose: FacePose, descriptor: Floats, time_s: float, elsewhere: list[KnownFace]
    ) -> KnownFace | None:
        """Whose face this is. Those `elsewhere` have just been seen, so it is none of theirs."""
        best, best_claim = None, -math.inf
        candidates = [face for face in self.faces if face not in elsewhere]
        stayed = any(face.is_still_at(pose, descriptor, time_s) for face in candidates)
        for face in candidates:
            similarity, spans = face.gallery.similarity(descriptor), spans_between(pose, face.pose)
            if stayed and face.present(time_s) and spans > _CROWD_SPANS:
                # In a squeeze, a child may look more like a twin across the room than like before.
                continue
            growth = pose.span / face.pose.span
            # Only a face that had settled is expected back in its place.
            expected = not face.replaced and (
                face.present(time_s) or not face.on_the_move(face.seen_s) or not face.walked_in
            )
            if face.jerks() and time_s - face.seen_s < _MOVING_S and spans < _CROWD_SPANS:
                # Whoever hurries past may just have uncovered somebody.
                needed = _RECOGNISED if self.may_be_hidden_at(pose) else -1.0
                claim = max(similarity, _PLAUSIBLE)
            elif expected and spans < _NEAR_SPANS and 1 / _GROWTH < growth < _GROWTH:
                leapt = time_s - face.seen_s < _LEAP_S and not same_face(pose, face.pose)
                mistakable = face.crowded and not self._others_are_away(face, time_s)
                needed = _RECOGNISED if mistakable or leapt else -1
                claim = max(similarity + _PLACE_BONUS * (1 - spans / 3), _RECOGNISED - spans / 10)
            elif face.present(time_s) and face.on_the_move(time_s) and spans < _STRIDE_SPANS:
                needed, claim = _RECOGNISED if face.crowded else _PLAUSIBLE, similarity
            else:
                needed, claim = SAME, similarity
            if similarity >= needed and claim > best_claim:
                best, best_claim = face, claim
        return best

    def _others_are_away(self, face: KnownFace, time_s: float) -> bool:
        """Everybody else stands apart or was seen to go, so none can be in this face's place."""
        return all(
            spans_between(other.pose, face.pose) >= _CROWD_SPANS
            and (
                time_s - other.seen_s < _LEAP_S and not other.on_the_move(time_s)
                if other.present(time_s)
                else other.leaving
            )
            for other in self.faces
            if other is not face
        )

    def _margin(self, pose: FacePose) -> float:
        x, y = middle(pose)
        return min(x, y, self._width - x, self._height - y) / pose.span
