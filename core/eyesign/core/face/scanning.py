"""Says where to look for faces other than the followed one, at a few views a second."""

import math
from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from eyesign.core.face import search
from eyesign.core.face.geometry import VIEW, view_matrix
from eyesign.core.types import Area, FacePose, Floats, Image

# A view of this many spans shows a face well, together with whatever is beside it.
_SURROUNDING_SPANS = 6.5
# A cell of the room's thumbnail has changed if it differs by this many grey levels from a memory
# that fades by this share at each glance.
_CELLS, _CHANGED, _FADING = (32, 18), 12, 0.3
# The last few pictures are kept, to see who came up to a face just before it was lost.
_KEEP_EVERY_S, _KEPT = 0.19, 4


class PastFrame(NamedTuple):
    time_s: float
    image: Image
    faces: list[FacePose]
    """Where the known faces were."""


class Scanner:
    def __init__(self, image: Image, area: Area) -> None:
        self.sweep = search.sweep(image, area)
        self._turn = 0
        self._background = _thumbnail(image)
        self._recent: deque[PastFrame] = deque(maxlen=_KEPT)

    def remember(self, frame: PastFrame) -> None:
        if not self._recent or frame.time_s - self._recent[-1].time_s >= _KEEP_EVERY_S:
            self._recent.append(frame)

    def before(self, time_s: float) -> list[PastFrame]:
        """Frames of the last second, the latest first."""
        return [kept for kept in reversed(self._recent) if 0 < time_s - kept.time_s < 1]

    def glance(self, image: Image, known: list[FacePose]) -> list[Floats]:
        """The next view of the sweep, which is slow to come round, and wherever something stirs."""
        self._turn += 1
        views = [self.sweep[0 if self._turn % 2 else self._turn // 2 % len(self.sweep)]]
        if stirring := self._stirring(image, known):
            turns = (0, search.QUARTER_TURNS[1 + self._turn % 3])
            views += [surroundings(stirring, turn) for turn in turns]
        return views

    def scan(self, count: int) -> list[Floats]:
        """The whole area, and the next few views of the sweep."""
        self._turn += count - 1
        turns = {0} | {(self._turn + n) % len(self.sweep) for n in range(count - 1)}
        return [self.sweep[n] for n in sorted(turns)]

    def _stirring(self, image: Image, known: list[FacePose]) -> FacePose | None:
        now = _thumbnail(image)
        change = np.abs(now - self._background)
        self._background += _FADING * (now - self._background)
        rows, columns = np.indices(change.shape) + 0.5
        xs, ys = columns * image.shape[1] / _CELLS[0], rows * image.shape[0] / _CELLS[1]
        for pose in known:
            x, y = search.middle(pose)
            change[np.hypot(xs - x, ys - y) < 1.5 * pose.span] = 0
        _, most, _, (column, row) = cv2.minMaxLoc(cv2.blur(change, (3, 3)))
        if most < _CHANGED or not known:
            return None
        return FacePose(float(xs[row, column]), float(ys[row, column]), known[0].span, 0)


def surroundings(pose: FacePose, angle: float = 0) -> Floats:
    square = FacePose(pose.x, pose.y, pose.span * _SURROUNDING_SPANS, angle)
    return view_matrix(square, (VIEW, VIEW), (1, 1), 0)


def _thumbnail(image: Image) -> Floats:
    stride = math.ceil(image.shape[1] / (4 * _CELLS[0]))
    sparse = image[::stride, ::stride, 1].astype(np.float32)
    return np.asarray(cv2.resize(sparse, _CELLS, interpolation=cv2.INTER_AREA), np.float32)
