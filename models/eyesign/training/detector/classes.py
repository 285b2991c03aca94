"""The paper's 14 frame classes, and pseudo-videos assembled from frames labelled with them."""

from collections import defaultdict
from enum import IntEnum
from itertools import groupby

import numpy as np
from numpy.typing import NDArray


class FrameClass(IntEnum):
    """Numbered as in the paper: seven states, six transitions and one action."""

    BROWS_RAISED = 1
    BROWS_LOWERED = 2
    OPEN = 3
    SQUINT = 4
    CLOSED = 5
    MODERATE = 6
    INTENSE = 7
    RAISED_OPEN = 8
    LOWERED_OPEN = 9
    OPEN_SQUINT = 10
    SQUINT_CLOSED = 11
    CLOSED_MODERATE = 12
    MODERATE_INTENSE = 13
    BLINK = 14


_C = FrameClass
ENDS = {
    _C.RAISED_OPEN: (_C.BROWS_RAISED, _C.OPEN),
    _C.LOWERED_OPEN: (_C.BROWS_LOWERED, _C.OPEN),
    _C.OPEN_SQUINT: (_C.OPEN, _C.SQUINT),
    _C.SQUINT_CLOSED: (_C.SQUINT, _C.CLOSED),
    _C.CLOSED_MODERATE: (_C.CLOSED, _C.MODERATE),
    _C.MODERATE_INTENSE: (_C.MODERATE, _C.INTENSE),
    _C.BLINK: (_C.OPEN, _C.OPEN),
}
"""The states that each run of frames joins, when played forward."""
POSITIVE = frozenset({_C.MODERATE, _C.INTENSE, _C.CLOSED_MODERATE, _C.MODERATE_INTENSE})

# From each state, the weights of the ways out. Everything else is forbidden.
_EXITS = {
    _C.BROWS_RAISED: {_C.RAISED_OPEN: 1},
    _C.BROWS_LOWERED: {_C.LOWERED_OPEN: 1},
    _C.OPEN: {_C.RAISED_OPEN: 1, _C.LOWERED_OPEN: 2, _C.OPEN_SQUINT: 6, _C.BLINK: 2},
    _C.SQUINT: {_C.OPEN_SQUINT: 2, _C.SQUINT_CLOSED: 3},
    _C.CLOSED: {_C.SQUINT_CLOSED: 1, _C.CLOSED_MODERATE: 1},
    _C.MODERATE: {_C.CLOSED_MODERATE: 1, _C.MODERATE_INTENSE: 1},
    _C.INTENSE: {_C.MODERATE_INTENSE: 1},
}
# A quick squeeze goes from open to intense without resting in the states between.
_PASSING = {_C.SQUINT: 0.7, _C.CLOSED: 0.45, _C.MODERATE: 0.35}
_STAY = 0.97
# Widths in frames of the Gaussian by which staying decays. Sleep lasts longest.
_DECAY = {_C.CLOSED: 70.0, _C.MODERATE: 40.0, _C.INTENSE: 40.0}
_USUAL_DECAY = 22.0


def transition_matrix() -> NDArray[np.float64]:
    """P(next class | class) on a class's first frame. Row and column 0 are unused.

    A transition's row covers both of its ends; `pseudo_video` keeps the end that it is heading for.
    """
    matrix = np.zeros((len(_C) + 1, len(_C) + 1))
    for state, exits in _EXITS.items():
        matrix[state, state] = _STAY
        for way, weight in exits.items():
            matrix[state, way] = (1 - _STAY) * weight / sum(exits.values())
    for way, ends in ENDS.items():
        for state in ends:
            passing = _PASSING.get(state, 0.0)
            matrix[way, state] += (1 - passing) / 2
            if passing:
                (onward,) = set(_EXITS[state]) - {way}
                matrix[way, onward] += passing / 2
    return matrix


_MATRIX = transition_matrix()


def _pools(classes: NDArray[np.int64]) -> dict[int, list[list[int]]]:
    """Each class's runs of frame numbers. Transitions are turned to run forward."""
    pools = defaultdict(list)
    for number, group in groupby(range(len(classes)), key=lambda index: int(classes[index])):
        run = list(group)
        before, after = classes[max(run[0] - 1, 0)], classes[min(run[-1] + 1, len(classes) - 1)]
        start, end = ENDS.get(_C(number), (None, None)) if number else (None, None)
        backward = start != end and (before == end or after == start)
        pools[number].append(run[::-1] if backward else run)
    return pools


def pseudo_video(classes: NDArray[np.int64], length: int, rng: np.random.Generator) -> list[int]:
    """Frame numbers for a plausible video of one person, or none if no frame shows a state.

    State frames are drawn at random. Transitions and blinks are played forward or backward.
    """
    pools = _pools(classes)
    states = [state for state in _EXITS if state in pools]
    if not states:
        return []
    usable = np.zeros(len(_MATRIX))
    usable[states] = 1
    usable[[way for way, ends in ENDS.items() if way in pools and set(ends) <= set(states)]] = 1
    frames: list[int] = []
    now = at = states[rng.integers(len(states))]
    held = 0
    while len(frames) < length:
        run = pools[now][rng.integers(len(pools[now]))]
        chances = _MATRIX[now] * usable
        if now in ENDS:
            start, end = ENDS[now]
            forward = rng.random() < 0.5 if start == end else at == start
            frames += run if forward else run[::-1]
            at = end if forward else start
            chances *= np.isin(np.arange(len(chances)), [at, *_EXITS[at]])
        else:
            frames.append(run[rng.integers(len(run))])
            stay = _STAY * np.exp(-0.5 * (held / _DECAY.get(now, _USUAL_DECAY)) ** 2)
            chances *= (1 - stay) / (1 - _STAY)
            chances[now] = stay + 1e-9
        following = _C(
            int(np.searchsorted(chances.cumsum(), rng.random() * chances.sum(), "right"))
        )
        now, held = following, held + 1 if following == now else 0
    return frames[:length]
