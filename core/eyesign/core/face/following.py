"""Keeps the tracker on the chosen face, and says so when it cannot tell which that is."""

import math
from collections.abc import Callable

from eyesign.core.face import quality, search
from eyesign.core.face.choice import Choice
from eyesign.core.face.fit_cache import CachedFit
from eyesign.core.face.geometry import eyes_shut, pose_of, turn_of
from eyesign.core.face.memory import KnownFace
from eyesign.core.face.recognition import Recogniser
from eyesign.core.face.reid import DOUBTFUL, STRANGE
from eyesign.core.face.spot import SpotChoice
from eyesign.core.types import Area, Face, FacePose, GapReason, Image, Tracker

_WHOLE = Area()
_TRY_EVERY_S, _VIEWS_PER_TRY = 0.19, 6
_FULL_SEARCH_EVERY_S = 2.0
# Recovery takes a quarter of a second, so its pauses double up to this while it finds nobody.
_LONGEST_RECOVERY_PAUSE_S = 16.0
# A face that looks at the camera, and like nobody known, for this long is a new occupant.
_STRANGE_S, _FRONTAL = 1.0, 0.45
# A newcomer's similarity falls by this much at once. One person's changes by degrees.
_SUDDEN = 0.3
# A face that could be either of two people keeps the question open for this long.
_PUZZLE_S = 2.5


class FaceFollower:
    """`area` limits where the face may be. `spot`, in fractions of the picture, picks a face.

    `spare` gives a second tracker for other people's faces, so that fitting them does not disturb
    the first. It is called only once there is another face.
    """

    def __init__(
        self,
        tracker: Tracker,
        area: Area = _WHOLE,
        spot: tuple[float, float] | None = None,
        spare: Callable[[], Tracker] | None = None,
    ) -> None:
        self._tracker, self._spare = tracker, spare or (lambda: tracker)
        self._area, self._spot = area, spot
        self._shape: tuple[int, ...] = ()
        self._time_s = -math.inf
        self._given: KnownFace | None = None
        self.occupant = 0
        """Goes up whenever the face that is given becomes another person's."""

    def locate(self, image: Image, time_s: float) -> Face | GapReason:
        if image.shape != self._shape or time_s < self._time_s:
            self._start(image)
        self._time_s = time_s
        recogniser, choice = self._recogniser, self._choice
        face = self._follow(image, time_s) or self._acquire(image, time_s)
        recogniser.survey(image, time_s, self._held)
        verdict = choice.decide(recogniser.memory.faces, time_s)
        if choice.chosen is not self._held:
            face = self._take(image, time_s, choice.chosen)
        if verdict is GapReason.WHICH_FACE:
            return verdict
        if face is None:
            return (
                GapReason.WHICH_FACE
                if time_s - recogniser.puzzled_s < _PUZZLE_S
                else GapReason.NO_FACE
            )
        self.occupant += self._given not in (None, self._held)
        self._given = self._held
        return face

    def _start(self, image: Image) -> None:
        self._shape, spot = image.shape, self._spot
        self._recogniser = Recogniser(image, self._area, self._tracker, self._fit_other)
        self._choice: Choice | SpotChoice = Choice()
        if spot:
            pixels = spot[0] * image.shape[1], spot[1] * image.shape[0]
            self._choice = SpotChoice(pixels, drawn_area=self._area != _WHOLE)
        self._given = None
        self._held: KnownFace | None = None
        """The face that the tracker is on."""
        self._cached: CachedFit | None = None
        self._strange_since_s: float | None = None
        self._similarity = 1.0
        self._searched_s = self._fitted_s = self._tried_s = self._recovered_s = -math.inf

    def _follow(self, image: Image, time_s: float) -> Face | None:
        held, recogniser = self._held, self._recogniser
        if held is None or self._cached is None:
            return None
        if face := self._cached.face_in(image, time_s):
            self._fitted_s = held.seen_s = time_s
            return face
        face = self._tracker.track(image, held.pose)
        if face and not _leapt(pose_of(face.points), held.pose) and self._keep(image, face, time_s):
            self._fitted_s, self._cached = time_s, CachedFit(image, face, time_s, self._cached)
            return face
        self._held = self._cached = None
        recogniser.check_approach(held, time_s)
        return None

    def _keep(self, image: Image, face: Face, time_s: float) -> bool:
        """Record this fit, if the tracker is still on the same person."""
        held, recogniser, pose = self._held, self._recogniser, pose_of(face.points)
        assert held
        known, descriptor = recogniser.recognise(image, face, time_s)
        similarity = held.gallery.similarity(descriptor)
        if known is held and similarity < DOUBTFUL:
            recogniser.check_approach(held, time_s)
            known, descriptor = recogniser.recognise(image, face, time_s)
        if known is not held or not recogniser.inside(pose):
            return False
        # A squeeze changes a face, and must not be what a new resting look begins with.
        familiar = similarity >= (STRANGE if eyes_shut(face.points) else DOUBTFUL)
        sudden, self._similarity = self._similarity - similarity > _SUDDEN, similarity
        if familiar or abs(turn_of(face.points)) > _FRONTAL:
            self._strange_since_s = None
        elif self._strange_since_s is None:
            self._strange_since_s = time_s if sudden else None
        elif time_s - self._strange_since_s >= _STRANGE_S and held.jerks():
            self._strange_since_s = None
        elif time_s - self._strange_since_s >= _STRANGE_S:
            self._held = held = recogniser.memory.replace(held, pose, time_s)
            self._strange_since_s = None
        recogniser.note(
            held, image, face, descriptor if self._strange_since_s is None else None, time_s
        )
        return True

    def _acquire(self, image: Image, time_s: float) -> Face | None:
        long_gone = time_s - self._fitted_s > 1
        resting = long_gone and time_s - self._tried_s < _TRY_EVERY_S
        if resting or quality.is_black(image):
            return None
        self._tried_s, chosen = time_s, self._choice.chosen
        if chosen and (near := search.upright(self._tracker, image, chosen.pose)):
            face = self._hold(image, self._fit(image, near), time_s)
            if face and self._held is chosen:
                return face
        if time_s - self._searched_s >= _FULL_SEARCH_EVERY_S and self._worth_searching(image):
            self._searched_s = time_s
            return self._search(image, time_s)
        return self._recover(image, time_s, chosen.pose) if chosen else None

    def _worth_searching(self, image: Image) -> bool:
        """A full search is slow, so an empty room is scanned a few views at a time."""
        if self._searched_s == -math.inf:
            return True
        return bool(
            search.faces_in(self._tracker, image, self._recogniser.scanner.scan(_VIEWS_PER_TRY))
        )

    def _search(self, image: Image, time_s: float) -> Face | None:
        recogniser, chosen = self._recogniser, self._choice.chosen
        found = search.faces_in(self._tracker, image, recogniser.scanner.sweep)
        faces = [face for pose in found if (face := self._fit(image, pose))]
        poses = [pose_of(face.points) for face in faces]
        if not any(map(recogniser.inside, poses)):
            hints = [*found, chosen.pose] if chosen else found
            return self._recover(image, time_s, next(iter(hints), None))
        if len(found) == 1:
            return self._hold(image, faces[0], time_s)
        # The surest come first, and any other must be believable beside them.
        real: list[int] = []
        for number, pose in enumerate(poses):
            if recogniser.believable(image, pose, [poses[n] for n in real]):
                real.append(number)
        self._held = None
        for number in real or [next(n for n, pose in enumerate(poses) if recogniser.inside(pose))]:
            recogniser.meet(image, faces[number], time_s)
        return None

    def _recover(self, image: Image, time_s: float, hint: FacePose | None) -> Face | None:
        """The face that the quick search cannot fit, as when it is turned into the pillow."""
        lost_for_s = self._recovered_s - max(self._fitted_s, 0)
        pause_s = min(max(lost_for_s, 1.0), _LONGEST_RECOVERY_PAUSE_S)
        self._held = None
        if time_s - self._recovered_s < pause_s:
            return None
        self._recovered_s = time_s
        face = self._tracker.recover(image, search.around(hint, image, self._area))
        return self._hold(image, face, time_s)

    def _take(self, image: Image, time_s: float, chosen: KnownFace | None) -> Face | None:
        """Move the tracker to the chosen face, if that has only just been seen."""
        self._held = None
        if chosen is None or time_s - chosen.seen_s > _TRY_EVERY_S:
            return None
        face = self._hold(image, self._fit(image, chosen.pose), time_s)
        if self._held is not chosen:
            self._held = face = None
        return face

    def _hold(self, image: Image, face: Face | None, time_s: float) -> Face | None:
        """Record the tracker's new fit, and go on from it."""
        self._held = self._cached = self._strange_since_s = None
        self._similarity = 1.0
        if face is None or not self._recogniser.inside(pose_of(face.points)):
            return None
        known = self._recogniser.meet(image, face, time_s)
        if known is None:
            return None
        self._held, self._cached = known, CachedFit(image, face, time_s, None)
        if self._choice.chosen in (None, known):
            self._fitted_s = time_s
        return face

    def _fit(self, image: Image, pose: FacePose) -> Face | None:
        self._tracker.reset()
        return self._tracker.track(image, pose)

    def _fit_other(self, image: Image, pose: FacePose) -> Face | None:
        spare = self._spare()
        spare.reset()
        face = spare.track(image, pose)
        if spare is self._tracker:
            spare.reset()
        return face


def _leapt(pose: FacePose, last: FacePose) -> bool:
    """Heads do not leap: the tracker has slipped, perhaps on to somebody else."""
    return not search.same_face(pose, last) or not 0.7 < pose.span / last.span < 1.4
