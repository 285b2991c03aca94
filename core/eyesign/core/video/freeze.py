"""Tells a frozen picture from a child who lies still."""

import math
from collections import deque

import cv2
import numpy as np

from eyesign.core.types import FacePose, Frame, Grey, SourceKind

FROZEN_S = 2.5
"""A camera's picture has stood this long by the time that it is called frozen."""
RECORDED_FROZEN_S = 10.0
"""The same for a file, in which an editor may have repeated frames."""
# An encoder goes on refining a still picture by up to about this many levels, over 3 x 3 pixels.
_REFINEMENT = 16
# Between keyframes, a sensor's noise changes over two thirds of a face's pixels. Those of a frozen
# picture differ too, but only until the encoder settles, which takes about this many of them.
_FRESH_SHARE, _SETTLING_KEYS = 0.3, 8
# Keyframes further apart than this come too seldom to judge a recording by. There, noise must show
# in this share of a predicted frame, and not while the encoder is refining a keyframe.
_RARE_KEYS_S, _NOISY_SHARE, _REFINING_S = 5.0, 0.05, 1.0
# The region reaches this far from between the eyes, and is moved when they are this far off.
_REACH_SPANS, _STRAY_SPANS = 0.7, 0.35
# Of a large face, at most this many pixels are read across the eyes.
_MOST_SAMPLES = 100
_WHOLE = (slice(None, None, 7), slice(None, None, 7))


class FreezeCheck:
    """A living sensor's noise makes every fresh picture differ from the last.

    Only the face is looked at, so a clock in the corner proves nothing. Predicted frames prove
    little by being equal, since an encoder drops the noise from them.
    """

    def __init__(self) -> None:
        self.still_since_s = 0.0
        """The picture may have been frozen since this time."""
        self._pose: FacePose | None = None
        self._region = _WHOLE
        self._anchor: Grey | None = None
        self._last: Grey | None = None
        self._keys: deque[Grey] = deque(maxlen=_SETTLING_KEYS)
        self._fresh_keys_s: deque[float] = deque(maxlen=_SETTLING_KEYS)
        self._key_s, self._predicted_s, self._key_gap_s = -math.inf, -math.inf, math.inf
        self._frozen = self._repeated = False

    def aim(self, pose: FacePose | None) -> None:
        """Watch this face. Without one, only a picture that repeats all over is frozen."""
        old = self._pose
        if pose and old and math.dist((pose.x, pose.y), (old.x, old.y)) < _STRAY_SPANS * old.span:
            return
        if pose or old:
            self._pose, self._region, self._anchor = pose, _region_of(pose), None

    def is_frozen(self, frame: Frame) -> bool:
        sample, time_s = frame.grey[self._region].copy(), frame.time_s
        anchor, last, self._last = self._anchor, self._last, sample
        if frame.key:
            self._key_gap_s, self._key_s = time_s - self._key_s, time_s
        else:
            self._predicted_s = time_s
        if last is None or anchor is None or _differ_plainly(sample, anchor):
            self._anchor, self.still_since_s, self._frozen = sample, time_s, False
            self._repeated = False
            self._keys.clear()
            self._fresh_keys_s.clear()
            if frame.key:
                self._keys.append(sample)
            return False
        live = frame.source is SourceKind.CAMERA
        rare_keys = max(self._key_gap_s, time_s - self._key_s) > _RARE_KEYS_S
        if rare_keys and self._pose and not live and self._predicted_s > time_s - _RARE_KEYS_S:
            if time_s - self._key_s > _REFINING_S and _changed(sample, last) > _NOISY_SHARE:
                self.still_since_s = time_s
            repeats = True
        else:
            repeats = self._repeats(sample, time_s) if frame.key else self._frozen
        stood_s = time_s - self.still_since_s
        self._frozen = repeats and stood_s >= (FROZEN_S if live else RECORDED_FROZEN_S)
        return self._frozen

    def _repeats(self, key: Grey, time_s: float) -> bool:
        """Return whether it repeats. One repeat stands until several fresh keyframes come."""
        settles = self._predicted_s > time_s - self._key_gap_s
        allowed = _FRESH_SHARE if settles and self._pose else 0
        if any(_changed(key, earlier) <= allowed for earlier in self._keys):
            self._repeated = True
            self._fresh_keys_s.clear()
        else:
            self._fresh_keys_s.append(time_s)
            self._keys.append(key)
            if not settles:
                self._repeated, self.still_since_s = False, time_s
            elif len(self._fresh_keys_s) == _SETTLING_KEYS:
                self._repeated = False
                self.still_since_s = max(self.still_since_s, self._fresh_keys_s[0])
        return self._repeated


def _region_of(pose: FacePose | None) -> tuple[slice, slice]:
    if pose is None:
        return _WHOLE
    reach, stride = _REACH_SPANS * pose.span, math.ceil(pose.span / _MOST_SAMPLES)
    rows, columns = (
        slice(max(0, int(c - reach)), max(1, int(c + reach)), stride) for c in (pose.y, pose.x)
    )
    return rows, columns


def _differ_plainly(one: Grey, other: Grey) -> bool:
    if one.shape != other.shape or not one.size:
        return True
    sums = cv2.boxFilter(cv2.subtract(one, other, dtype=cv2.CV_16S), -1, (3, 3), normalize=False)
    return cv2.norm(sums, cv2.NORM_INF) > 9 * _REFINEMENT


def _changed(one: Grey, other: Grey) -> float:
    return np.count_nonzero(one != other) / one.size
