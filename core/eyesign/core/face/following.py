"""Stays with one person's face, and says so when it cannot tell which that is."""

import math

from eyesign.core.face import quality, search
from eyesign.core.face.fit_cache import CachedFit
from eyesign.core.face.geometry import pose_of
from eyesign.core.face.reid import Gallery, descriptor_of
from eyesign.core.types import Area, Face, FacePose, Floats, GapReason, Image, Tracker

_WHOLE = Area()
_GLANCE_EVERY_S = 0.5
_TRY_EVERY_S, _VIEWS_PER_TRY = 0.19, 6
_FULL_SEARCH_EVERY_S = 2.0
# Recovery takes a quarter of a second, so its pauses double up to this while it finds nobody.
_LONGEST_RECOVERY_PAUSE_S = 16.0
# A lost face is expected back within this many spans of where it was.
_NEAR_SPANS = 1.5
# Likeness at which a face that turns up elsewhere is taken for the same person.
_SAME_PERSON = 0.8
# Beside a much larger face, one of so few pixels is a toy, a picture or a trick of the light.
_SPECK_SPAN = 36
# Whoever is alone in a drawn bed area for this long is its occupant.
_OCCUPANT_S = 60.0


class FaceFollower:
    """`area` limits where the face may be. `spot`, in fractions of the picture, picks a face."""

    def __init__(
        self, tracker: Tracker, area: Area = _WHOLE, spot: tuple[float, float] | None = None
    ) -> None:
        self._tracker = tracker
        self.retarget(area, spot)

    def retarget(self, area: Area, spot: tuple[float, float] | None) -> None:
        """Start again, on what may be another person."""
        self._area, self._spot = area, spot
        self._pose: FacePose | None = None
        self._tracking = False
        self._cached: CachedFit | None = None
        self._shape: tuple[int, ...] = ()
        self._own, self._visitors = Gallery(), Gallery()
        self._turn = 0
        self._glanced_s = self._searched_s = self._fitted_s = self._tried_s = -math.inf
        self._doubt_since_s: float | None = None
        self._recovered_s = -math.inf

    def locate(self, image: Image, time_s: float) -> Face | GapReason:
        if image.shape != self._shape:
            self._shape, self._views = image.shape, search.sweep(image, self._area)
            self._pose, self._tracking, self._searched_s = None, False, -math.inf
        if self._tracking and self._cached and (face := self._cached.face_in(image, time_s)):
            self._fitted_s = time_s
            return face
        face = self._keep(image) if self._tracking else None
        if face is None:
            self._tracking, self._cached = False, None
            found = self._acquire(image, time_s)
            if isinstance(found, GapReason):
                return found
            face, self._tracking, self._doubt_since_s = found, True, None
        self._pose, self._cached = (
            pose_of(face.points),
            CachedFit(image, face, time_s, self._cached),
        )
        self._fitted_s = time_s
        if time_s - self._glanced_s >= _GLANCE_EVERY_S:
            self._glanced_s = time_s
            self._glance(image, self._pose)
        return face if self._tracking else GapReason.WHICH_FACE

    def _keep(self, image: Image) -> Face | None:
        assert self._pose
        face = self._tracker.track(image, self._pose)
        if face is None:
            return None
        pose = pose_of(face.points)
        # Heads do not leap: the tracker has slipped, perhaps on to somebody else.
        leapt = (
            not search.same_face(pose, self._pose) or not 0.7 < pose.span / self._pose.span < 1.4
        )
        return None if leapt or not self._inside(pose) else face

    def _glance(self, image: Image, pose: FacePose) -> None:
        """Learn the looks of this face and of anybody else, a view at a time."""
        descriptor = descriptor_of(image, pose)
        if self._is_visitor(descriptor):
            self._tracking = False
            return
        self._own.add(descriptor)
        self._turn += 1
        view = self._views[0 if self._turn % 2 else self._turn // 2 % len(self._views)]
        for other in search.others_in(self._tracker, image, view, pose):
            self._visitors.add(descriptor_of(image, other))

    def _acquire(self, image: Image, time_s: float) -> Face | GapReason:
        long_gone = time_s - self._fitted_s > 1
        resting = long_gone and 0 <= time_s - self._tried_s < _TRY_EVERY_S
        if resting or quality.is_black(image):
            return self._absence()
        self._tried_s = time_s
        if self._pose and (near := search.upright(self._tracker, image, self._pose)):
            face = self._fit(image, near)
            if face and self._is_ours(image, pose_of(face.points)):
                return face
        if time_s - self._searched_s >= _FULL_SEARCH_EVERY_S and self._worth_searching(image):
            self._searched_s = time_s
            return self._search(image, time_s)
        if self._pose and self._doubt_since_s is None:
            return self._recover(image, time_s, self._pose) or GapReason.NO_FACE
        return self._absence()

    def _recover(self, image: Image, time_s: float, hint: FacePose | None) -> Face | None:
        """The face that the quick search cannot fit, as when it is turned into the pillow."""
        lost_for_s = self._recovered_s - max(self._fitted_s, 0)
        pause_s = min(max(lost_for_s, 1.0), _LONGEST_RECOVERY_PAUSE_S)
        if time_s - self._recovered_s < pause_s:
            return None
        self._recovered_s = time_s
        face = self._tracker.recover(image, search.around(hint, image, self._area))
        pose = pose_of(face.points) if face else None
        return face if pose and self._inside(pose) and self._is_ours(image, pose) else None

    def _absence(self) -> GapReason:
        return GapReason.NO_FACE if self._doubt_since_s is None else GapReason.WHICH_FACE

    def _worth_searching(self, image: Image) -> bool:
        """A full search is slow, so an empty room is scanned a few views at a time."""
        if self._searched_s == -math.inf or self._doubt_since_s is not None:
            return True
        self._turn += _VIEWS_PER_TRY - 1
        turns = {0} | {(self._turn + n) % len(self._views) for n in range(_VIEWS_PER_TRY - 1)}
        return bool(search.faces_in(self._tracker, image, [self._views[n] for n in sorted(turns)]))

    def _search(self, image: Image, time_s: float) -> Face | GapReason:
        found = search.faces_in(self._tracker, image, self._views)
        largest = max((pose.span for pose in found), default=0)
        fits = [self._fit(image, p) for p in found if p.span > min(_SPECK_SPAN, largest / 4)]
        poses = [pose_of(face.points) for face in fits if face]
        strangers = [pose for pose in poses if not self._is_visitor(descriptor_of(image, pose))]
        ours = [pose for pose in strangers if self._is_ours(image, pose)]
        if len(ours) > 1 and self._spot:
            ours = [min(ours, key=self._spans_from_spot)]
        waited = self._doubt_since_s is not None and time_s - self._doubt_since_s >= _OCCUPANT_S
        if not ours and waited and self._area != _WHOLE:
            ours = strangers
        # The tracker still holds the face that it fitted last.
        if len(ours) == 1 and (face := fits[0] if len(fits) == 1 else self._fit(image, ours[0])):
            for pose in poses:
                if not search.same_face(pose, ours[0]):
                    self._visitors.add(descriptor_of(image, pose))
            return face
        if not strangers:
            self._doubt_since_s = None
            hint = found[0] if found else self._pose
            return self._recover(image, time_s, hint) or GapReason.NO_FACE
        if self._doubt_since_s is None:
            self._doubt_since_s = time_s
        return GapReason.WHICH_FACE

    def _fit(self, image: Image, pose: FacePose) -> Face | None:
        self._tracker.reset()
        face = self._tracker.track(image, pose)
        return face if face and self._inside(pose_of(face.points)) else None

    def _is_ours(self, image: Image, pose: FacePose) -> bool:
        descriptor = descriptor_of(image, pose)
        if self._is_visitor(descriptor):
            return False
        if self._pose is None:
            return self._spot is None or self._spans_from_spot(pose) < _NEAR_SPANS
        moved = math.dist(search.middle(pose), search.middle(self._pose)) / self._pose.span
        if moved < _NEAR_SPANS and 0.65 < pose.span / self._pose.span < 1.5:
            return True
        return self._own.similarity(descriptor) >= _SAME_PERSON

    def _is_visitor(self, descriptor: Floats) -> bool:
        own = self._own.similarity(descriptor)
        return own > 0 and self._visitors.similarity(descriptor) > max(own + 0.1, 0.6)

    def _spans_from_spot(self, pose: FacePose) -> float:
        assert self._spot
        spot = (self._spot[0] * self._shape[1], self._spot[1] * self._shape[0])
        return math.dist(search.middle(pose), spot) / pose.span

    def _inside(self, pose: FacePose) -> bool:
        x, y = search.middle(pose)
        area = self._area
        return (
            area.left <= x / self._shape[1] <= area.right
            and area.top <= y / self._shape[0] <= area.bottom
        )
