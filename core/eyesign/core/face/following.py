"""Gives the child's face in each picture, or the reason why it cannot."""

import math

from eyesign.core.face.blendshapes import both_sides
from eyesign.core.face.change import EyeView
from eyesign.core.face.geometry import agree, carried, eyes_in_view, outline, pose_of
from eyesign.core.face.heads import Heads
from eyesign.core.face.selection import Hints, select
from eyesign.core.face.tracks import Track
from eyesign.core.types import Area, Face, Frame, GapReason, Head, Image, Target, Tracker

# Landmarks are fitted again once the eyes have changed this much, and in any case now and then.
_REFIT, _FIT_EVERY_S = 0.2, 1.5
# The mesh costs as much as six looks of the encoder, which can stand in for its BlendShapes. It
# then waits until a change has outlasted a blink, and rests between fits. Unchanged eyes get few.
_LASTING_S, _REST_S, _SELDOM_S = 0.19, 2.5, 6.0
# Past this `eyeBlink`, a fit that is this old may have caught the eyes half way into a squeeze.
_CLOSING, _SETTLED_S = 0.3, 0.19
_IN_VIEW = 0.3


class FaceFollower:
    """Handed the pictures of one camera in order. One thread owns it.

    Unless it fits at `every_change`, eyes that differ from the last fit's have no BlendShapes.
    """

    def __init__(
        self, tracker: Tracker, target: Target | None = None, every_change: bool = True
    ) -> None:
        self._tracker, self._target, self._every_change = tracker, target or Target(), every_change
        self._shape: tuple[int, ...] = ()
        self._time_s = self._alike_s = -math.inf
        """The present time, and when the eyes last looked as they did at the fit."""
        self._child: Track | None = None
        self._fitted: tuple[EyeView, Face | None] | None = None
        self._given: tuple[Head, Face] | None = None
        self._occupant: tuple[Track, int] | None = None
        self.occupant = 0
        """Goes up whenever the face that is given becomes another person's."""

    def locate(self, frame: Frame) -> Face | GapReason:
        """Return the child's face: the very same object for as long as its eyes are unchanged."""
        time_s = frame.time_s
        if frame.grey.shape != self._shape or time_s < self._time_s:
            self._start(frame)
        self._time_s = time_s
        tracks = self._heads.update(frame, self._child)
        child = select(tracks, self._child if self._child in tracks else None, self._hints, time_s)
        if isinstance(child, GapReason):
            return child
        if child is not self._child:
            self._child, self._fitted = child, None
        if child.seen_s < time_s:
            return GapReason.NO_FACE
        child.keep_company(tracks)
        if max(child.head.seen) < _IN_VIEW:
            return GapReason.EYES_COVERED
        self.occupant += self._occupant not in (None, (child, child.occupants))
        self._occupant = child, child.occupants
        if not self._given or self._given[0] is not child.head:
            self._given = child.head, self._face(frame, child)
        return self._given[1]

    def _start(self, frame: Frame) -> None:
        self._shape, target = frame.grey.shape, self._target
        spot = target.spot and (target.spot[0] * self._shape[1], target.spot[1] * self._shape[0])
        self._hints = Hints(spot, target.area != Area(), not target.remembered)
        self._heads = Heads(self._tracker, target.area, self._hints, frame)
        self._child = None

    def _face(self, frame: Frame, child: Track) -> Face:
        """The last fit, moved with the head. Where none fits, as in profile, an outline."""
        head, time_s = child.head, self._time_s
        now = child.eyes or EyeView(frame.grey, head.pose, time_s)
        then, face = self._fitted or (now, None)
        age_s = time_s - then.time_s if self._fitted else math.inf
        hurried = self._every_change or (face and face.blendshapes is None)
        enough = _enough_change(face, age_s) if face and hurried else _REFIT
        if not face or then.reference.change(now.pixels) <= enough:
            self._alike_s = time_s
        lasting = time_s - self._alike_s >= _LASTING_S and age_s >= _REST_S
        outdated = self._alike_s < time_s and (hurried or lasting)
        if outdated or age_s >= (_FIT_EVERY_S if hurried or not face else _SELDOM_S):
            self._fitted = then, face = now, self._fit(frame.image, head)
            self._alike_s = time_s
        if face is None:
            return Face(outline(head))
        points = carried(face.points, then.pose, now.pose)
        return Face(points, face.blendshapes if self._alike_s == time_s else None)

    def _fit(self, image: Image, head: Head) -> Face | None:
        # A mesh that is laid over a hidden eye lands on a tube or a pillow as readily as on a face.
        face = self._tracker.track(image, head.pose) if min(head.seen) > _IN_VIEW else None
        if face and min(eyes_in_view(face.points)) == 1 and agree(pose_of(face.points), head.pose):
            return face
        self._tracker.reset()
        return None


def _enough_change(fit: Face, age_s: float) -> float:
    """Return how far the eyes must change for this fit to be made again."""
    # The trackers that lack BlendShapes climb from their last fit, and need the steps between.
    if fit.blendshapes is None:
        return _REFIT / 3
    closing = both_sides(fit.blendshapes, "eyeBlink") > _CLOSING
    return _REFIT / 3 if closing and age_s >= _SETTLED_S else _REFIT
