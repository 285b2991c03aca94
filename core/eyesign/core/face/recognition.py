"""Says whose each fitted face is, checks on the other faces, and keeps the memory of them true."""

import math
from collections.abc import Callable
from weakref import WeakKeyDictionary

from eyesign.core.face import search
from eyesign.core.face.geometry import eyes_shut, pose_of
from eyesign.core.face.memory import FaceMemory, KnownFace, spans_between
from eyesign.core.face.motion import Pattern
from eyesign.core.face.reid import DOUBTFUL, descriptor_of
from eyesign.core.face.scanning import PastFrame, Scanner, surroundings
from eyesign.core.types import Area, Face, FacePose, Floats, Image, Tracker

_GLANCE_EVERY_S, _LEARN_EVERY_S = 0.5, 0.5
# Other faces are checked often enough to see a short squeeze, and fitted if they have changed.
_CHECK_EVERY_S, _FIT_EVERY_S = 0.09, 2.0
# Whoever was on the move this near a face when it was lost may now be in front of it.
_APPROACH_SPANS = 3.5
_APPROACH_CHECK_EVERY_S = 1.0
# For this long, an unrecognised face where two people met is not taken for a third.
_PUZZLED_S = 5.0
# Beside a much larger face, one of so few pixels is a toy, a picture or a trick of the light.
_SPECK_SPAN = 36
# Anything this near a face's middle is part of the same head.
_HEAD_SPANS = 1.3


class Recogniser:
    """`fit` fits a face afresh, without the tracker that follows the chosen one if it can."""

    def __init__(
        self,
        image: Image,
        area: Area,
        finder: Tracker,
        fit: Callable[[Image, FacePose], Face | None],
    ) -> None:
        self._height, self._width = map(int, image.shape[:2])
        self._area, self._finder, self._fit = area, finder, fit
        self.memory, self.scanner = FaceMemory(self._width, self._height), Scanner(image, area)
        self._patterns: WeakKeyDictionary[KnownFace, tuple[float, Pattern]] = WeakKeyDictionary()
        self._learned_s: WeakKeyDictionary[KnownFace, float] = WeakKeyDictionary()
        self._glanced_s = self._checked_s = self._approach_checked_s = -math.inf
        self._puzzled_since_s = self.puzzled_s = -math.inf
        """When a face was last seen that could be either of two people."""

    def inside(self, pose: FacePose) -> bool:
        (x, y), area = search.middle(pose), self._area
        return (
            area.left <= x / self._width <= area.right
            and area.top <= y / self._height <= area.bottom
        )

    def recognise(self, image: Image, face: Face, time_s: float) -> tuple[KnownFace | None, Floats]:
        """Whose face this is, if it is in the memory, and its descriptor."""
        pose, faces = pose_of(face.points), self.memory.faces
        for known in faces:
            known.crowded |= known.present(time_s) and self.memory.in_a_crowd(known, time_s)
        elsewhere = [f for f in faces if f.seen_s == time_s and not search.same_face(f.pose, pose)]
        descriptor = descriptor_of(image, pose)
        return self.memory.identify(pose, descriptor, time_s, elsewhere), descriptor

    def meet(self, image: Image, face: Face, time_s: float) -> KnownFace | None:
        """Record a face, new or known, unless there is no telling whose it is."""
        (known, descriptor), pose = self.recognise(image, face, time_s), pose_of(face.points)
        if known is None:
            if self.memory.may_be_hidden_at(pose):
                if time_s - self.puzzled_s > _PUZZLED_S / 2:
                    self._puzzled_since_s = time_s
                self.puzzled_s = time_s
                if time_s - self._puzzled_since_s < _PUZZLED_S:
                    return None
            known = self.memory.add(pose, time_s, self._entry_of(pose, time_s))
        elif known.seen_s > time_s:
            return known
        # A stranger in a known face's place must not be learned as it.
        familiar = not known.gallery or known.gallery.similarity(descriptor) >= DOUBTFUL
        self.note(known, image, face, descriptor if familiar else None, time_s)
        return known

    def note(
        self, known: KnownFace, image: Image, face: Face, descriptor: Floats | None, time_s: float
    ) -> None:
        """Record a sighting. Without a `descriptor`, nothing is learned from it."""
        pose = pose_of(face.points)
        self.memory.see(known, pose, eyes_shut(face.points), time_s)
        known.inside, known.crowded = self.inside(pose), self.memory.in_a_crowd(known, time_s)
        due = time_s - self._learned_s.get(known, -math.inf) >= _LEARN_EVERY_S
        # In a crowd, a face's descriptor may be partly another's, and so may its movements.
        if descriptor is not None and due and not (known.crowded and known.gallery):
            known.gallery.add(descriptor)
            self._learned_s[known] = time_s
        if not known.moved and (known.crowded or known not in self._patterns):
            self._patterns[known] = time_s, Pattern(image, pose)
        elif not known.moved and descriptor is not None:
            known.moved = self._patterns[known][1].differs_in(image)

    def survey(self, image: Image, time_s: float, followed: KnownFace | None) -> None:
        """See what the other known faces are doing, and now and then look for more."""
        others = [f for f in self.memory.faces if f.present(time_s) and f is not followed]
        if others and time_s - self._checked_s >= _CHECK_EVERY_S:
            self._checked_s = time_s
            for known in others:
                self._check(known, image, time_s)
        if (followed or others) and time_s - self._glanced_s >= _GLANCE_EVERY_S:
            self._glanced_s = time_s
            seen = [f.pose for f in self.memory.faces if time_s - f.seen_s <= _CHECK_EVERY_S]
            self._meet_new_faces(image, self.scanner.glance(image, seen), seen, time_s)
        there = [f.pose for f in self.memory.faces if f.present(time_s)]
        self.scanner.remember(PastFrame(time_s, image, there))

    def check_approach(self, known: KnownFace, time_s: float) -> None:
        """This face is lost or has changed. Find out whether somebody came in front of it."""
        if time_s - self._approach_checked_s >= _APPROACH_CHECK_EVERY_S:
            self._approach_checked_s = time_s
            for then_s, image, faces in reversed(self.scanner.before(time_s)):
                if not self.memory.in_a_crowd(known, time_s, _APPROACH_SPANS):
                    self._meet_new_faces(image, [surroundings(known.pose)], faces, then_s)
        known.crowded |= self.memory.in_a_crowd(known, time_s, _APPROACH_SPANS)

    def believable(self, image: Image, pose: FacePose, beside: list[FacePose]) -> bool:
        """Whether this is a face of its own, and not a fist or an ear of one `beside` it."""
        if any(pose.span <= min(_SPECK_SPAN, other.span / 4) for other in beside):
            return False
        if any(spans_between(pose, other) < _HEAD_SPANS for other in beside):
            return False
        return search.is_convincing(self._finder, image, pose, beside)

    def _check(self, known: KnownFace, image: Image, time_s: float) -> None:
        if known.seen_s == time_s:
            return
        made_s, pattern = self._patterns.get(known, (-math.inf, None))
        fresh = not known.moved or time_s - made_s < _FIT_EVERY_S
        if pattern and fresh and not pattern.differs_in(image):
            self.memory.see(known, known.pose, known.shut_since_s is not None, time_s)
            return
        face = self._fit(image, known.pose)
        taken = [other.pose for other in self.memory.faces if other.seen_s == time_s]
        if face is None or any(search.same_face(pose_of(face.points), pose) for pose in taken):
            return
        found, descriptor = self.recognise(image, face, time_s)
        if found:
            self.note(found, image, face, descriptor, time_s)
            if found.moved:
                self._patterns[found] = time_s, Pattern(image, found.pose)

    def _meet_new_faces(
        self, image: Image, views: list[Floats], seen: list[FacePose], time_s: float
    ) -> None:
        for glimpse in search.faces_in(self._finder, image, views, besides=seen):
            face = self._fit(image, glimpse) if self.believable(image, glimpse, seen) else None
            if face and self.believable(image, pose_of(face.points), seen):
                self.meet(image, face, time_s)
                seen = [*seen, pose_of(face.points)]

    def _entry_of(self, pose: FacePose, time_s: float) -> FacePose:
        """Where a new face was just before it was noticed, which shows whether it walked in."""
        if not self.memory.faces:
            return pose
        for _, image, faces in self.scanner.before(time_s):
            earlier = search.upright(self._finder, image, pose)
            if earlier is None or any(search.same_face(earlier, other) for other in faces):
                break
            pose = earlier
        return pose
