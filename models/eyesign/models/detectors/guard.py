"""Decides which looks false verdicts may quieten. It guards squeezes and taught signs alike."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from eyesign.core.types import FeatureLayout, Floats
from eyesign.models.detectors.process import scaled
from eyesign.models.detectors.signals import one_eyed

SurelyFalse = Callable[[Floats], NDArray[np.bool_]]
"""Says of each look whether the verdicts tell it from the real episodes."""
STEPS_PER_EXAMPLE = 4
"""How many looks stand for each verdict."""
# A look is quietened only if it lies this many standard deviations from the confirmed ones, and
# this share of the way to the false alerts. It must be nearer to one of those by this ratio too.
_EVIDENCE, _FARTHER, _NEARER = 5.8, 2 / 3, 0.95
# The detector's own variation counts as this many verdicts. Without one, each value is taken to
# vary this much, and with one at least this much.
_PRIOR_VERDICTS, _UNKNOWN_VARIANCE, _LEAST_VARIANCE = 5, 0.012, 1e-6
# What the evidence is weighed on: the encoder's signals, not the tracker's, and the embedding.
_SCALE = ((1.0,) * 7 + (0.0,) * 5, 0.5, 0.3)


def boundary(real: Floats, false: Floats, calm: Floats, layout: FeatureLayout) -> SurelyFalse:
    """Learn to tell one person's `false` alerts from their `real` episodes, as far as verdicts can.

    The two are compared along Fisher's discriminant, on which differences of pose and light count
    for next to nothing. `calm` looks are not the real thing either, but they never alerted.
    """
    if not (len(real) and len(false)):
        return lambda looks: np.zeros(len(looks), bool)
    scale = scaled(np.ones((1, real.shape[1])), _SCALE)[0]
    prior = np.eye(len(scale)) * _UNKNOWN_VARIANCE
    if layout.variation is not None:
        prior = layout.variation * np.outer(scale, scale) + np.eye(len(scale)) * _LEAST_VARIANCE
    strays = np.concatenate([real - real.mean(0), false - false.mean(0)]) * scale
    spread = strays.T @ strays / STEPS_PER_EXAMPLE + _PRIOR_VERDICTS * prior
    spread /= len(strays) / STEPS_PER_EXAMPLE - 2 + _PRIOR_VERDICTS
    apart = (false.mean(0) - real.mean(0)) * scale
    axis = np.linalg.solve(spread, apart)
    distance = float(np.sqrt(axis @ apart)) + 1e-9
    # The fewer episodes were confirmed, the less surely their own mean is known.
    needed = max(_FARTHER * distance, _EVIDENCE * np.sqrt(1 + STEPS_PER_EXAMPLE / len(real)))
    axis = axis * scale / distance
    bar, others = float(real.mean(0) @ axis + needed), np.concatenate([false, calm])

    def surely_false(looks: Floats) -> NDArray[np.bool_]:
        if not (beyond := np.asarray(looks @ axis > bar)).any():
            return beyond
        # With one eye in view a face looks different, so that view needs two of its own confirmed.
        seen = (one_eyed(looks)[:, None] == one_eyed(real)).sum(1) > STEPS_PER_EXAMPLE
        to_real, to_false = (layout.distances(looks, known).min(1) for known in (real, others))
        return np.asarray(beyond & seen & (to_false < _NEARER * to_real))

    return surely_false
