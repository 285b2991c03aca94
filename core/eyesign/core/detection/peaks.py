"""Finds the moments in a run of looks: the stretches over which some measure stands out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eyesign.core.types import FeatureLayout, Floats

Times = NDArray[np.float64]

# Looks come about four times a second. Between two that are further apart, the face was not seen.
_NEXT_S = 0.55
# Each look stands for this long on either side of it.
_HALF_S = 0.13
# A moment lasts while its measure is nearer its peak than its usual value, up to so many looks
# each way.
_REACH = 60
# What lasts only as long as a blink counts for this share of what is held.
_BRIEF = 0.3


@dataclass(frozen=True)
class Peak:
    start_s: float
    end_s: float
    looks: slice
    """The few in a row at which it is strongest."""
    strength: float


def held(times: Times, measure: Floats, count: int) -> Floats:
    """At each look, the least of it and the next ones, `count` in all. It is 0 before a gap."""
    least, joined = measure.copy(), np.append(np.diff(times) <= _NEXT_S, False)
    for _ in range(count - 1):
        least = np.minimum(least, np.roll(least, -1)) * joined
    return least


def peaks(times: Times, measure: Floats, strength: Floats, floor: float = 0) -> Iterator[Peak]:
    """The strongest first, and none touching another. `strength` ranks each look as a start."""
    taken, values = np.zeros(len(times), bool), measure.tolist()
    usual = float(np.median(measure)) if values else 0
    joined = [*(np.diff(times) <= _NEXT_S).tolist(), False]
    for index in np.argsort(-strength, kind="stable").tolist():
        if strength[index] <= floor:
            return
        if taken[index]:
            continue
        first = last = index
        level = min(values[index], (values[index] + usual) / 2)
        while index - first < _REACH and first and joined[first - 1] and values[first - 1] >= level:
            first -= 1
            if taken[first]:
                break
        while last - index < _REACH and joined[last] and values[last + 1] >= level:
            last += 1
            if taken[last]:
                break
        # Otherwise it is only the shoulder of a stronger one.
        apart = not taken[first : last + 1].any()
        taken[first : last + 1] = True
        if apart:
            edges = max(0.0, float(times[first]) - _HALF_S), float(times[last]) + _HALF_S
            yield Peak(*edges, slice(index, min(index + 2, last + 1)), float(strength[index]))


def departures(looks: Floats, ordinary: Floats, layout: FeatureLayout) -> Floats:
    """How far each look is from the usual one among `ordinary`."""
    return layout.distances(looks, np.median(ordinary, axis=0)[None])[:, 0]


def striking(times: Times, measure: Floats) -> Iterator[Peak]:
    """A blink departs further from the usual look than a frown does, but is not held."""
    strength = np.maximum(held(times, measure, 3), _BRIEF * held(times, measure, 2))
    return peaks(times, measure, strength)
