"""How unsure the detector was, for choosing which moments are worth a caregiver's verdict."""

import numpy as np

from eyesign.core.types import Floats


def doubt(scores: Floats, threshold: float) -> Floats:
    """1 at the threshold, falling to 0 at a score of 0 or 1."""
    below, above = scores / threshold, (1 - scores) / (1 - threshold)
    return np.asarray(np.minimum(below, above), np.float32)
