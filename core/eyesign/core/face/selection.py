"""Says which track is the child's, or that the caregiver must be asked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from eyesign.core.face.geometry import middle
from eyesign.core.face.tracks import STARING_S, Track
from eyesign.core.types import GapReason

# A click lands this close to a face's middle. On another night the child may lie this far from it.
_CLICK_SPANS, _REACH_SPANS = 0.9, 2.5
# Of two faces near the spot, one is meant if the other is this many times as far.
_PLAINLY = 1.5
# Heads that are found within this time of each other may both have been there from the start.
_TOGETHER_S = 1.0
# A newcomer who has stopped for the first of these times may be the child, carried in. Beside a
# face that has been asleep, they are a visitor until the second.
_STAYS_S, _VISIT_S = 2.0, 120.0
# Beside a much larger face, one of so few pixels is far in the background.
_SPECK_SPAN = 26
# Eyes that are shut for this long are not blinking.
_SQUEEZE_S = 0.19
# A child who vanished is waited for this long, before a face elsewhere may be theirs.
_WAIT_S = 10.0


@dataclass(frozen=True)
class Hints:
    """What the caregiver has said of where the child is."""

    spot: tuple[float, float] | None = None
    """The click, in pixels."""
    bed_drawn: bool = False
    just_clicked: bool = False
    """The click was on the face that is there now, and not on another night."""

    def spans_to(self, track: Track) -> float:
        """Return its distance from the click. Without one, every face is as near."""
        pose = track.head.pose
        return math.dist(middle(pose), self.spot) / pose.span if self.spot else _REACH_SPANS / 2

    def prefers(self, track: Track, other: Track) -> bool:
        near, far = self.spans_to(track), self.spans_to(other)
        return far > _PLAINLY * near or near < min(far, _CLICK_SPANS)


def select(
    tracks: Sequence[Track], child: Track | None, hints: Hints, time_s: float
) -> Track | GapReason:
    """Return the track to watch, or why there is none. `child` is the one watched last."""
    others = [track for track in tracks if track.present(time_s) and track is not child]
    if child is None or not child.present(time_s):
        return _successor(others, child, hints, time_s)
    confirmed = hints.just_clicked and child.occupants == 1 and hints.spans_to(child) < _CLICK_SPANS
    if child.staring_s >= STARING_S and child.shut_since_s is None and not confirmed:
        return GapReason.EYES_STILL
    if any(_may_be_the_child(track, child, hints, time_s) for track in others):
        return GapReason.WHICH_FACE
    return child


def _may_be_the_child(track: Track, child: Track, hints: Hints, time_s: float) -> bool:
    speck = track.head.pose.span < min(_SPECK_SPAN, child.head.pose.span / 2.5)
    if speck or hints.prefers(child, track):
        return False
    if track.shut_s >= _SQUEEZE_S or track.first_s - child.first_s < _TOGETHER_S:
        return True
    # What has only come into view, and has never moved, is a picture on the wall.
    if not (track.lives or track.came_in):
        return False
    lay_there = child.slept and child.settled_s < track.first_s
    if lay_there and not hints.prefers(track, child):
        return time_s - track.first_s >= _VISIT_S
    return time_s - track.settled_s >= _STAYS_S


def _successor(
    present: list[Track], child: Track | None, hints: Hints, time_s: float
) -> Track | GapReason:
    """Choose with no child in view: at the start, or after they were hidden or moved."""
    reach = math.inf if hints.bed_drawn else _REACH_SPANS
    # Whoever walked off and left a sleeper behind was the carer.
    left = child is not None and child.came_in and child.seen_s - child.settled_s < _STAYS_S
    candidates = [
        each
        for each in present
        if (not each.visitor or (left and each.slept)) and hints.spans_to(each) < reach
    ]
    hidden_s = time_s - child.seen_s if child else math.inf
    if not candidates:
        # Whoever is in view may be the child after all, and one click would say so.
        asks = hidden_s > _WAIT_S and any(child is None or each.lives for each in present)
        return GapReason.WHICH_FACE if asks else GapReason.NO_FACE
    # A picture does not stand in for a hidden child, nor in the way of one who has come back.
    if child and any(each.lives for each in candidates):
        candidates = [each for each in candidates if each.lives]
    nearest, *rest = sorted(candidates, key=hints.spans_to)
    if not all(hints.prefers(nearest, other) for other in rest):
        return GapReason.WHICH_FACE
    if child is None or hints.prefers(nearest, child):
        return nearest
    # A carer who comes to a child under the covers neither sleeps nor appears out of nowhere.
    waited = time_s - max(child.seen_s, nearest.first_s) > _WAIT_S
    rolled_over = waited and nearest.lives and not nearest.came_in
    return nearest if nearest.slept or rolled_over else GapReason.WHICH_FACE
