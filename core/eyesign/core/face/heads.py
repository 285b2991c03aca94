"""Finds the heads in a picture and keeps a track of each."""

import math
from itertools import cycle

import numpy as np

from eyesign.core.face.change import UNCHANGED, EyeView, Reference
from eyesign.core.face.geometry import agree, middle, pose_of, spans_between
from eyesign.core.face.selection import Hints
from eyesign.core.face.tracks import OTHER_LOOK, SAME_LOOK, Track, appearance_of
from eyesign.core.types import Area, FacePose, Floats, Frame, Grey, Head, Tracker

# Confidences: to begin the only track or resume one, to begin a further one, to keep one, and to
# ask the landmarks.
_NEW, _FURTHER, _KEPT, _DOUBTFUL = 2.8, 5.5, 0.8, 0.8
# The eyes in a picture of a face cannot change this much. Noise differs all over, so a movement
# must also stand this far above the usual cell.
_MOVED, _ABOVE_NOISE = 0.17, 7.0
# Eyes that have stopped changing get one more look this soon, and then one seldom.
_SOON_S, _SELDOM_S = 0.19, 0.9
# A room that begins to stir is searched at every angle. Then it is searched one quarter turn at a
# time, mostly upright as visitors are, until it has been calm for two rounds. A sweep, for heads of
# any size, is owed to each quarter turn as a stir begins, and while nobody is seen.
_ROOM_CELLS, _STIRRED = (32, 18), 0.12
_SEARCH_EVERY_S, _TURNS = 0.19, (0, 0, 1, 0, 3, 0, 2)
_SWEEP_EVERY_S, _IDLE_SWEEP_EVERY_S = 3.0, 12.0
# A room that has stirred for this long would cost too much to search so often.
_RESTLESS_S, _RESTLESS_SEARCH_EVERY_S = 3.0, 0.75
# Whoever may step in front of a head is at least this share of its size.
_COMPARABLE = 0.45
# Anything within the first distance is part of one head. A lost one is expected within the second.
_HEAD_SPANS, _NEAR_SPANS = 1.2, 2.0
# A child's head keeps within this leeway of `agree` from one picture to the next, for each second
# between them: three quarters of a span in a tenth. Closer pictures count as that far apart.
_LEEWAY, _CLOSEST_S = 30.0, 0.1
# A head that leapt is the child's after all once it looks this much like them. The likeness of a
# stranger is seldom as high, and their own is often little higher after a cut.
_HEIR_LOOK = 0.5
_MOST_TRACKS = 8


class Heads:
    """Handed the pictures of one camera in order. One thread owns it."""

    def __init__(self, tracker: Tracker, area: Area, hints: Hints, frame: Frame) -> None:
        grey, time_s = frame.grey, frame.time_s
        self._tracker, self._area, self._hints = tracker, area, hints
        self._height, self._width = grey.shape[:2]
        self._tracks: list[Track] = []
        self._child: Track | None = None
        # A few pixels are enough for each cell of the room.
        self._stride = math.ceil(self._width / (5 * _ROOM_CELLS[0]))
        self._room = Reference(grey[:: self._stride, :: self._stride], _ROOM_CELLS)
        self._turns, self._idle_turns = cycle(_TURNS), cycle(range(4))
        self._searches_owed, self._stirred_s = 0, -math.inf
        self._time_s = self._searched_s = self._swept_s = time_s
        self._meet(frame, tracker.search(grey, area, range(4)))

    def update(self, frame: Frame, child: Track | None) -> list[Track]:
        """Return the tracks in the area. The `child` is looked for as long as it is lost."""
        self._child, self._leeway = child, _LEEWAY * max(frame.time_s - self._time_s, _CLOSEST_S)
        self._time_s = time_s = frame.time_s
        # Whoever has moved last is in front, and has the first claim to a head.
        for track in sorted(self._tracks, key=lambda track: -track.settled_s):
            if track.seen_s < time_s and (track.present(time_s) or track is child):
                self._follow(track, frame)
        restless = self._searches_owed and time_s - self._stirred_s > _RESTLESS_S
        if time_s - self._searched_s >= (_RESTLESS_SEARCH_EVERY_S if restless else _SEARCH_EVERY_S):
            self._searched_s = time_s
            self._search(frame)
        if len(self._tracks) > _MOST_TRACKS:
            others = (track for track in self._tracks if track is not child)
            self._tracks.remove(min(others, key=lambda track: track.seen_s))
        return self._in_area()

    def _in_area(self) -> list[Track]:
        return [track for track in self._tracks if self._inside(track.head.pose)]

    def _follow(self, track: Track, frame: Frame) -> None:
        last, child, grey, time_s = track.eyes, self._child, frame.grey, self._time_s
        change = last.change_in(grey) if last else math.inf
        if (still := change < UNCHANGED) and time_s < track.look_due_s:
            track.see(track.head, time_s)
            return
        track.look_due_s = time_s + (_SELDOM_S if still and not track.strange_looks else _SOON_S)
        head, track.eyes = self._tracker.follow(grey, track.head.pose), None
        if head.confidence < (_KEPT if track.present(time_s) else _NEW) or self._holder_of(head):
            return
        if self._is_anothers(head, track, grey):
            self._meet(frame, [head])
            return
        track.eyes = EyeView(grey, head.pose, time_s)
        rival = child and track is not child and not self._hints.prefers(child, track)
        if time_s - track.lids_s >= track.lids_every_s(bool(rival and self._inside(head.pose))):
            track.shut, track.lids_s = self._tracker.shut(grey, head.pose), time_s
        moved = False
        # Neither the finder's own jitter nor a picture that is shifted may pass for moving eyes.
        stayed = last and spans_between(head.pose, last.pose) < 0.1
        if last and stayed and change > _MOVED and not track.surely_lives:
            changes = last.reference.changes(track.eyes.pixels)
            moved = bool(changes.max() > max(_MOVED, _ABOVE_NOISE * np.median(changes)))
        track.see(head, time_s, moved)
        if time_s - track.looked_s >= _SOON_S:
            track.remember(look := appearance_of(grey, head.pose))
            # The leap that began this track may have been the child's own, or a cut in a video.
            heir = child and child.seen_s < track.first_s and child.likeness(look) > _HEIR_LOOK
            if child and heir and spans_between(child.head.pose, track.entry) < _NEAR_SPANS:
                self._tracks.remove(track)
                child.see(head, time_s)

    def _search(self, frame: Frame) -> None:
        heads = [track.head for track in self._tracks if track.seen_s == self._time_s]
        poses = [head.pose for head in heads]
        spans = [pose.span for pose in poses if self._inside(pose)]
        smallest = _COMPARABLE * min(spans, default=0)
        quiet, stirs = not self._searches_owed, self._stirs(frame.grey, poses)
        self._searches_owed = 2 * len(_TURNS) if stirs else max(0, self._searches_owed - 1)
        owed = not spans or self._time_s - self._stirred_s < 4 * _SWEEP_EVERY_S
        if stirs and quiet:
            turns, self._turns, self._stirred_s = [0, 1, 2, 3], cycle(_TURNS), self._time_s
        elif self._time_s - self._swept_s >= (_SWEEP_EVERY_S if owed else _IDLE_SWEEP_EVERY_S):
            turns, smallest, self._swept_s = [next(self._idle_turns)], 0, self._time_s
        elif quiet:
            return
        else:
            turns = [next(self._turns)]
        # Beside a head, whoever stirs outside the area may be about to lean over it.
        area = Area() if smallest else self._area
        known = [head.pose for head in heads if head.confidence >= _FURTHER]
        self._meet(frame, self._tracker.search(frame.grey, area, turns, smallest, known))

    def _stirs(self, grey: Grey, poses: list[FacePose]) -> bool:
        """Whether the room has changed since it last did, apart from the heads at `poses`."""
        room = grey[:: self._stride, :: self._stride]
        changes = self._room.changes(room)
        rows, columns = np.indices(changes.shape) + 0.5
        xs, ys = columns * self._width / _ROOM_CELLS[0], rows * self._height / _ROOM_CELLS[1]
        for pose in poses:
            x, y = middle(pose)
            changes[np.hypot(xs - x, ys - y) < _NEAR_SPANS * pose.span] = 0
        if stirs := bool(changes.max() > _STIRRED):
            self._room = Reference(room, _ROOM_CELLS)
        return stirs

    def _meet(self, frame: Frame, heads: list[Head]) -> None:
        """Give each head that was found, the surest first, to its track or to a new one."""
        for head in heads:
            holder, sure = self._holder_of(head), head.confidence >= _FURTHER
            # A search may first have seen a head the wrong way up, or only a part of it.
            if holder and head.confidence <= holder.head.confidence + 1:
                continue
            if holder and not (sure and self._is_anothers(head, holder, frame.grey)):
                holder.see(head, self._time_s)
                holder.eyes = None
            elif self._is_real(frame, head):
                look = appearance_of(frame.grey, head.pose)
                first = not any(track.present(self._time_s) for track in self._in_area())
                if lost := self._lost_one_like(head, look, frame.grey):
                    lost.resume(head, self._time_s, look)
                elif sure or (first and self._inside(head.pose)):
                    self._tracks.append(Track.of(head, self._time_s))

    def _is_real(self, frame: Frame, head: Head) -> bool:
        """With nobody else in view, a doubtful head is believed if landmarks fit it."""
        alone = not any(track.present(self._time_s) for track in self._tracks)
        if not (alone and _DOUBTFUL <= head.confidence < _NEW):
            return head.confidence >= _NEW
        self._tracker.reset()
        face = self._tracker.track(frame.image, head.pose)
        return face is not None and agree(pose_of(face.points), head.pose, 1.5)

    def _holder_of(self, head: Head) -> Track | None:
        seen = (track for track in self._tracks if track.seen_s == self._time_s)
        return next((t for t in seen if spans_between(t.head.pose, head.pose) < _HEAD_SPANS), None)

    def _is_anothers(self, head: Head, track: Track, grey: Grey) -> bool:
        """Return whether a track would slip on to somebody else by taking this head.

        A turn changes a look as much as another face does, so the child's must have leapt too.
        """
        time_s, child = self._time_s, self._child
        others = (t for t in self._tracks if t is not track and (t is child or t.present(time_s)))
        near = [each for each in others if spans_between(each.head.pose, head.pose) < _NEAR_SPANS]
        guarded = track is child and track.looks and (near or track.present(time_s))
        leapt = guarded and not agree(head.pose, track.head.pose, self._leeway)
        if not (near or leapt):
            return False
        look = appearance_of(grey, head.pose)
        own = track.likeness(look)
        claimed = any(each.likeness(look) > max(SAME_LOOK, own) for each in near)
        return claimed or bool(leapt and own < OTHER_LOOK)

    def _lost_one_like(self, head: Head, look: Floats, grey: Grey) -> Track | None:
        """The lost track that looks like this head or, since a turn changes a look, lay there."""

        def claim(track: Track) -> tuple[bool, float]:
            return track.likeness(look) >= SAME_LOOK, -spans_between(track.head.pose, head.pose)

        lost = [track for track in self._tracks if track.seen_s < self._time_s]
        # A visitor has no place of their own, and the child may turn up where one stood.
        lost = [t for t in lost if not t.visitor or t.present(self._time_s) or claim(t)[0]]
        lost = [track for track in lost if not self._is_anothers(head, track, grey)]
        best = max(lost, key=claim, default=None)
        return best if best and claim(best) > (False, -_NEAR_SPANS) else None

    def _inside(self, pose: FacePose) -> bool:
        (x, y), area = middle(pose), self._area
        x, y = min(max(x / self._width, 0), 1), min(max(y / self._height, 0), 1)
        return area.left <= x <= area.right and area.top <= y <= area.bottom
