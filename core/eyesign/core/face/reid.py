"""A rough memory of how a face looks: enough to tell two people in one room apart, no more."""

from collections import deque

import cv2
import numpy as np

from eyesign.core.face.geometry import cut, view_matrix
from eyesign.core.types import FacePose, Floats, Image

SAME, DOUBTFUL, STRANGE = 0.7, 0.55, 0.45
"""Similarities. Two people almost never reach the first, and seldom the last. One person falls
below them with a new turn of the head, so a low similarity proves little by itself."""
_SIZE = (48, 56)
_KEPT = 60
# A descriptor this close to a remembered one adds nothing to the gallery.
_FAMILIAR = 0.93


def descriptor_of(image: Image, pose: FacePose) -> Floats:
    """A unit vector of the face's mid-sized detail, which changes little with the light."""
    view = cut(image, view_matrix(pose, _SIZE, (1.8, 2.1), 0.2), _SIZE)
    grey = np.log(cv2.cvtColor(view, cv2.COLOR_RGB2GRAY).astype(np.float32) + 8)
    detail = cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 3)
    # Evened out, or the dark eyes and nostrils that everybody has would outweigh the rest.
    energy = detail * detail
    detail /= np.sqrt(cv2.GaussianBlur(energy, (0, 0), 3) + 0.1 * energy.mean() + 1e-9)
    return np.asarray(detail.ravel() / (np.linalg.norm(detail) + 1e-6), np.float32)


class Gallery:
    """Descriptors of one face. It stays in memory and is never stored."""

    def __init__(self) -> None:
        self._descriptors: deque[Floats] = deque(maxlen=_KEPT)

    def __len__(self) -> int:
        return len(self._descriptors)

    def add(self, descriptor: Floats) -> None:
        if self.similarity(descriptor) < _FAMILIAR:
            self._descriptors.append(descriptor)

    def similarity(self, descriptor: Floats) -> float:
        """Correlation with the closest remembered descriptor, or 0 if there is none."""
        return max((float(known @ descriptor) for known in self._descriptors), default=0.0)
