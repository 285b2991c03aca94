"""Holds small pictures of the head's last seconds in memory, to be replayed at an alert."""

import threading
from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from eyesign.core.journal.places import EpisodeKey
from eyesign.core.types import Floats, Frame, Image, TrackedFace

REPLAY_HZ = 6
REPLAY_SIZE = (320, 240)
_BEFORE_S, _AFTER_S = 3, 3
# Wide enough to show a hand or a blanket that has set the alarm off.
_FACES_WIDE = 2.3


@dataclass(frozen=True, eq=False)
class AlertReplay:
    """The seconds around one alert. It is never stored."""

    episode: EpisodeKey
    pictures: tuple[Image, ...]
    """Of `REPLAY_SIZE`, `REPLAY_HZ` to the second."""


class Replayer:
    """Makes one camera's replays. Its capture thread offers frames; any thread may read them."""

    def __init__(self) -> None:
        self.latest: AlertReplay | None = None
        """That of the latest alert. It is replaced by a longer one as its last seconds arrive."""
        self._held: deque[tuple[float, Image]] = deque(maxlen=_BEFORE_S * REPLAY_HZ)
        self._points: Floats | None = None
        self._tick = -1
        self._until_s = 0.0
        self._changing = threading.Lock()

    def offer(self, frame: Frame, tracked: TrackedFace | None) -> None:
        """Hold the part of a frame where the face was last seen, if a picture is due."""
        self._points = tracked.face.points if tracked else self._points
        if self._points is None or (tick := int(frame.time_s * REPLAY_HZ)) == self._tick:
            return
        self._tick, picture = tick, _around(frame, self._points)
        with self._changing:
            self._held.append((frame.time_s, picture))
            if self.latest and frame.time_s <= self._until_s:
                self.latest = replace(self.latest, pictures=(*self.latest.pictures, picture))

    def begin(self, episode: EpisodeKey, now_s: float) -> None:
        """Start the replay of an alert. Pictures from before a gap are left out."""
        with self._changing:
            pictures = tuple(each for time_s, each in self._held if now_s - time_s <= _BEFORE_S)
            self.latest, self._until_s = AlertReplay(episode, pictures), now_s + _AFTER_S


def _around(frame: Frame, points: Floats) -> Image:
    scale = REPLAY_SIZE[0] / (_FACES_WIDE * max(1.0, float(np.ptp(points, axis=0).max())))
    left, top = np.divide(REPLAY_SIZE, 2) - scale * points.mean(axis=0)
    to_picture = np.array([[scale, 0, left], [0, scale, top]])
    # Grey costs no conversion of the frame, and cannot pass for the live picture.
    grey = frame.picture.stretched(np.asarray(cv2.warpAffine(frame.grey, to_picture, REPLAY_SIZE)))
    return np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), np.uint8)
