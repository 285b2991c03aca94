"""Remembers what was found in recent views, so that a still room is not searched over and over."""

from collections.abc import Callable

import cv2
import numpy as np

from eyesign.core.types import FacePose, Image

Found = list[tuple[FacePose, float]]

# More views than cover a picture. A thumbnail's cell is narrower than the smallest face.
_VIEWS, _SIDE = 256, 12
# Grey levels by which a cell may differ. Averaging leaves far less of a camera's noise than this.
_SAME = 5
# A face that was narrowly missed may be found in other noise, so an answer is reused only so often.
_REUSES = 15


class ViewCache:
    def __init__(self, search: Callable[[Image], Found]) -> None:
        self._search = search
        self._thumbnails = np.zeros((_VIEWS, _SIDE * _SIDE), np.int16)
        self._answers: list[Found] = [[]] * _VIEWS
        self._reuses_left = np.zeros(_VIEWS, int)
        self._slot = 0

    def find(self, grey: Image) -> Found:
        thumbnail = cv2.resize(grey, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).ravel()
        same = np.abs(self._thumbnails - thumbnail).max(axis=1) <= _SAME
        for slot in np.flatnonzero(same & (self._reuses_left > 0)):
            self._reuses_left[slot] -= 1
            return self._answers[slot]
        found, self._slot = self._search(grey), (self._slot + 1) % _VIEWS
        self._thumbnails[self._slot], self._answers[self._slot] = thumbnail, found
        self._reuses_left[self._slot] = _REUSES
        return found
