"""One head, followed over time, and what it has been seen to do."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np

from eyesign.core.face.change import EyeView
from eyesign.core.face.geometry import cut, spans_between, view_matrix
from eyesign.core.types import FacePose, Floats, Grey, Head

OTHER_LOOK, SAME_LOOK = 0.4, 0.7
"""Two people's likeness is mostly under the first, as after a turn, and almost never the second."""

STARING_S = 20.0
"""Open eyes that have not moved for this long may be a doll's, and are asked about."""

PRESENT_S = 1.0
"""A head is in view for this long after it was last seen, since following may miss some steps."""

# A head has moved once it is this far from where it had settled, and has come in from this far.
_STEP_SPANS, _JOURNEY_SPANS = 0.8, 1.5
_SHUT, _WIDE_OPEN = 0.5, 0.15
# Eyes that stay shut for this long are asleep.
_ASLEEP_S = 5.0
_SETTLING_S = 0.5
# Lids are read this often: while it is in doubt whose they are, as a rule, and once all is known.
_DOUBTED_S, _USUAL_S, _KNOWN_S = 0.09, 0.9, 3.5
# Stirs count if they are this far apart. So many prove that a face lives.
_STIR_S, _STIRS = 1.0, 3
# After this long out of view, a head may be somebody else's, and a visit is a new one.
_LONG_GONE_S = 10.0
_LOOK_SIZE, _LOOKS_KEPT, _FAMILIAR = (48, 56), 60, 0.93
# A face is somebody else's if it is this unlike its own for so many of its next few looks.
_STRANGE, _STRANGE_LOOKS, _SUDDEN_LOOKS = 0.55, 3, 8


@dataclass(eq=False)
class Track:
    """Its looks stay in memory and are never stored."""

    head: Head
    first_s: float
    seen_s: float
    entry: FacePose
    """Where it was first seen."""
    home: FacePose
    settled_s: float
    """Since when it has stayed about `home`."""
    shut: float = 0.0
    """The chance that the eyes in view are shut, as it was at `lids_s`."""
    lids_s: float = -math.inf
    shut_since_s: float | None = None
    staring_s: float = 0.0
    """For how long it has been seen with wide open eyes, and no proof that it lives."""
    stirs: int = 0
    """How often its eyes have moved or shut, which those of a doll or a photo never do."""
    stirred_s: float = -math.inf
    slept: bool = False
    visitor: bool = False
    """It was in view while the child was watched, so it is somebody else."""
    eyes: EyeView | None = None
    """As they were when it was last followed."""
    look_due_s: float = -math.inf
    """When it is followed again though they have not changed."""
    looks: deque[Floats] = field(default_factory=lambda: deque(maxlen=_LOOKS_KEPT))
    looked_s: float = -math.inf
    looks_ago: float = math.inf
    """Since it last looked like itself from the front."""
    strange_looks: int = 0
    occupants: int = 1
    """How many different faces it has shown."""

    @classmethod
    def of(cls, head: Head, time_s: float) -> "Track":
        return cls(head, time_s, time_s, head.pose, head.pose, time_s)

    @property
    def came_in(self) -> bool:
        """It walked or was carried to where it is."""
        return spans_between(self.entry, self.head.pose) > _JOURNEY_SPANS

    @property
    def lives(self) -> bool:
        return self.stirs > 0

    @property
    def surely_lives(self) -> bool:
        """A hand that passes over a doll stirs its eyes too, but only as it comes and goes."""
        return self.stirs >= _STIRS

    @property
    def shut_s(self) -> float:
        """For how long its eyes have been shut."""
        return 0.0 if self.shut_since_s is None else self.seen_s - self.shut_since_s

    def present(self, time_s: float) -> bool:
        return time_s - self.seen_s <= PRESENT_S

    def lids_every_s(self, rival: bool) -> float:
        """Return how often to read its lids. A `rival`'s squeeze would raise a question."""
        shut = self.shut_since_s is not None
        # One blink that was still taken to last would count as several signs of life, or as sleep.
        unproven = not self.surely_lives and (shut or self.staring_s >= STARING_S)
        if rival or self.strange_looks or unproven:
            return _DOUBTED_S
        known = self.surely_lives and not self.looks_ago and (self.slept or not shut)
        return _KNOWN_S if known else _USUAL_S

    def see(self, head: Head, time_s: float, eyes_moved: bool = False) -> None:
        """Record a sighting."""
        if spans_between(head.pose, self.home) > _STEP_SPANS:
            self.home, self.settled_s = head.pose, time_s
        if self.shut < _SHUT:
            self.shut_since_s = None
        elif self.shut_since_s is None:
            self.shut_since_s = time_s
        if (eyes_moved or self.shut >= _SHUT) and time_s - self.stirred_s >= _STIR_S:
            self.stirs, self.stirred_s = self.stirs + 1, time_s
        if self.surely_lives:
            self.staring_s = 0
        elif self.shut < _WIDE_OPEN:
            self.staring_s += min(time_s - self.seen_s, PRESENT_S)
        self.head, self.seen_s = head, time_s
        self.slept |= self.shut_s >= _ASLEEP_S

    def resume(self, head: Head, time_s: float, look: Floats) -> None:
        """Record that a search has found it again."""
        if time_s - self.seen_s >= _LONG_GONE_S:
            if self.visitor:
                self.first_s = self.settled_s = time_s
            elif self.likeness(look) < _STRANGE:
                self._change_occupant()
        self.see(head, time_s)

    def _change_occupant(self) -> None:
        self.occupants, self.looks_ago = self.occupants + 1, math.inf
        self.stirs, self.slept = 0, False

    def keep_company(self, tracks: Iterable["Track"]) -> None:
        """Mark as visitors those that are in view beside this one, the child's.

        While it moves, it may have slipped on to a carer, and the other be the child.
        """
        for track in tracks:
            beside = track is not self and track.seen_s == self.seen_s
            track.visitor |= beside and self.settled_s + _SETTLING_S < track.first_s

    def likeness(self, look: Floats) -> float:
        """Return the correlation with the closest look that it has had."""
        return max((float(known @ look) for known in self.looks), default=0.0)

    def remember(self, look: Floats) -> None:
        """Learn its present look, and notice if that has suddenly become somebody else's.

        A turn or a squeeze changes a look as much, so only open eyes from the front can tell.
        """
        likeness, self.looked_s = self.likeness(look), self.seen_s
        frontal = min(self.head.seen) > 0.9
        self.looks_ago = 0 if frontal and likeness >= SAME_LOOK else self.looks_ago + 1
        if likeness < _STRANGE and self.looks_ago <= _SUDDEN_LOOKS:
            self.strange_looks += frontal and self.shut < _WIDE_OPEN
            if self.strange_looks < _STRANGE_LOOKS:
                return
            self._change_occupant()
        self.strange_looks = 0
        if likeness < _FAMILIAR:
            self.looks.append(look)


def appearance_of(grey: Grey, pose: FacePose) -> Floats:
    """Return a unit vector of a face's mid-sized detail: enough to tell two people apart."""
    view = cut(grey, view_matrix(pose, _LOOK_SIZE, (1.8, 2.1), 0.2), _LOOK_SIZE)
    light = np.log(view.astype(np.float32) + 8)
    detail = cv2.GaussianBlur(light, (0, 0), 0.8) - cv2.GaussianBlur(light, (0, 0), 3)
    # Evened out, or the dark eyes and nostrils that everybody has would outweigh the rest.
    energy = detail * detail
    detail /= np.sqrt(cv2.GaussianBlur(energy, (0, 0), 3) + 0.1 * energy.mean() + 1e-9)
    return np.asarray(detail.ravel() / (math.sqrt((detail * detail).sum()) + 1e-6), np.float32)
