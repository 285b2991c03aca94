"""A person's own sign, which need not be a squeeze: a frown, a wink, raised brows.

It is told from their usual face by one step's look alone, so it needs no gate and no history.
"""

from collections.abc import Sequence
from datetime import date
from functools import cached_property, partial
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, structs
from numpy.lib.stride_tricks import sliding_window_view

from eyesign.core.lessons import Refusal
from eyesign.core.types import Floats, TaughtSign
from eyesign.models.detectors.guard import STEPS_PER_EXAMPLE
from eyesign.models.detectors.process import (
    Doubles,
    check_fit,
    fitted_weights,
    kernel,
    scaled,
    spaced,
    squared_distances,
    thinned,
)
from eyesign.models.detectors.signals import EYE_SIGNALS, both_shut, expit, gently_shut

# The logits of a squeeze say little about open eyes, and the mouth must say nothing.
_scaled = partial(scaled, scale=((0.3,) * 3 + (1.3,) * 8 + (0.0,), 1.8, 0.35))
_FORMAT_2_SCALE = ((0.7,) * 3 + (1.0,) * 4 + (1.5,) * 4 + (0.0,), 0.7, 0.2)
# Stored signs depend on these two. A look is `_PRIOR` logits under the threshold until examples
# raise it. Half way, the gate opens.
_SPREAD, _PRIOR = 4.0, 2.0

# The metric damps the ways in which like examples differ, and evens out the face's other movements.
_DAMPING, _EVENING = 10.0, 0.25
# The fit's reach, where the sign lies 1 from rest.
_REACH = 1.6
# Each example gives a few steps, and each of those again, this share of the way back to rest.
_STEPS, _MILDER = 8, 0.25
# Each step's move from rest is also made, this much stronger, from another of the face's usual
# looks. A few examples then stand for other poses too.
_STRONGER = 1.5
# This much of the way back is no longer the sign, however little unmarked time there is.
_RESTING, _RESTING_TRUST = 0.7, 0.1
# Nobody marks every instance, so an unmarked look counts for less than a verdict. It is dropped if
# a first fit puts it over this logit.
_SIGN_TRUST, _UNMARKED_TRUST, _UNMARKED_SIGN = 0.5, 0.7, -0.8
_MOST_LOOKS, _USUAL_LOOKS, _SHUT_LOOKS, _NEAR_LOOKS, _NEAR_TRUST = 4000, 160, 30, 40, 0.1
_FEWEST_LOOKS, _MOST_EXAMPLES, _MOST_STEPS = 4, 30, 120
# A sign lasts while it goes this share of the way to its peak.
_TELLING, _HELD_STEPS = 0.55, 3
# The cosine from which two examples depart from rest in the same way.
_ALIKE = 0.3
# Distances from rest: of the faintest sign, and of one so plain that it may fill this share.
_FAINTEST, _PLAIN, _MOST_SHARE = 0.35, 0.7, 0.5
# In a short video a plain sign may fill this many more looks, and a faint one this many fewer.
_SPARED_LOOKS, _DOUBTED_LOOKS = 15, 5
_LONGEST_BLINK_STEPS = 6
# In a wink, the two eyes' signals of being shut are this far apart.
_LOPSIDED = 0.7


class Sign(Struct, eq=False, dict=True):
    """A Gaussian process over looks, which is stored as these fields."""

    looks: Floats
    weights: Floats
    """Positive for the sign and negative for the usual face. False verdicts' looks have 0."""
    reach: Annotated[float, Meta(gt=0)]
    level: float
    """The logit of the threshold that it was taught for."""
    metric: Floats | None = None
    """Looks are compared once multiplied by this matrix. Lessons of format 2 have none."""
    name: str = ""
    taught: date | None = None
    wider: Floats | None = None
    """The weights without the false verdicts, in a stored lesson whose `weights` include them."""

    def __post_init__(self) -> None:
        check_fit(self.looks, self.weights)
        check_fit(self.looks, self.weights if self.wider is None else self.wider)
        square = self.metric is None or self.metric.shape == self.looks.shape[1:] * 2
        if not (len(self.looks) and square):
            raise ValueError("its sign is damaged")

    @property
    def called(self) -> TaughtSign:
        return TaughtSign(self.name, self.taught)

    @cached_property
    def whole(self) -> "Sign":
        """The sign with no false verdict in its weights."""
        return self if self.wider is None else structs.replace(self, weights=self.wider, wider=None)

    @property
    def confirmed(self) -> Floats:
        """`STEPS_PER_EXAMPLE` looks for each example, drawn from its steps' three variants."""
        return self.looks[self.weights > 0][:: 3 * _STEPS // STEPS_PER_EXAMPLE]

    @property
    def denied(self) -> Floats:
        return self.looks.compress(self.weights == 0, axis=0)

    @cached_property
    def needs_both_eyes(self) -> bool:
        """Whether it lies in one eye being shut and the other open."""
        return bool(np.median(self.looks[self.weights > 0, EYE_SIGNALS + 1]) > _LOPSIDED)

    def scores(self, looks: Floats) -> Floats:
        """Score each look: 0 unless the sign is near, and always on eyes that are gently shut."""
        evidence = (
            kernel(_placed(looks, self.metric), self._points, _SPREAD, self.reach) @ self.weights
        )
        near = (evidence > _PRIOR / 2) & ~gently_shut(looks)
        return np.where(near, expit(self.level - _PRIOR + evidence), np.float32(0))

    @cached_property
    def _points(self) -> Doubles:
        return _placed(self.looks, self.metric)


def gentle_closure(looks: Floats) -> Refusal | None:
    """Say whether a mark is mostly a blink or sleep. Its middle counts most."""
    gentle = gently_shut(looks)
    if middle(len(looks)) @ gentle <= 1 / 3:
        return None
    return Refusal.SLEEP if gentle.sum() > _LONGEST_BLINK_STEPS else Refusal.BLINKS


class UsualFace:
    """How one person looks when nothing is marked."""

    def __init__(self, unmarked: Floats, calm: Floats) -> None:
        """`calm` holds further looks from quiet time, mostly of shut eyes."""
        shut = both_shut(unmarked)
        # A night is mostly sleep, and any open eyes would stand out from that.
        self._open = thinned(unmarked[~shut], _MOST_LOOKS)
        self._shut = thinned(np.concatenate([unmarked[shut], calm[both_shut(calm)]]), _SHUT_LOOKS)
        self.known = len(self._open) >= _FEWEST_LOOKS
        self._rest: Floats = np.median(self._open, axis=0) if self.known else self._open

    def telling(self, examples: Sequence[Floats]) -> list[Floats | Refusal]:
        """Find the few looks of each example that show the sign, or why none does."""
        # A mark is seldom exact, but the sign is mostly in its middle.
        shares = [middle(len(looks)) * (~gently_shut(looks) + 1e-3) for looks in examples]
        middles = [each @ looks / each.sum() for each, looks in zip(shares, examples, strict=True)]
        moves = _units(_scaled(np.array(middles) - self._rest))
        # What the examples share is the sign. A blink in only one of them is not.
        ways = np.maximum(moves @ moves.T, 0) @ moves
        found = [self._peak(looks, way) for looks, way in zip(examples, ways, strict=True)]
        shown = {n: each for n, each in enumerate(found) if not isinstance(each, Refusal)}
        if len(examples) > 1 and shown:
            for n, count in zip(shown, self._alike(list(shown.values())).sum(1), strict=True):
                found[n] = found[n] if count > 1 else Refusal.UNALIKE
        return found

    def learn(self, shown: Sequence[Floats], false: Sequence[Floats], threshold: float) -> Sign:
        """Learn from what `telling` gave, and the looks of episodes that were not the sign."""
        metric = self._metric(shown := shown[-_MOST_EXAMPLES:])
        signs = thinned(np.concatenate(shown), _MOST_STEPS)
        apart = squared_distances(_placed(self._open, metric), _placed(signs, metric)).min(1)
        # A rare look that is like the sign would be lost among a long recording's usual ones.
        nearest = self._open[np.argsort(apart)[: _NEAR_LOOKS * (len(apart) > _USUAL_LOOKS)]]
        stronger = spaced(self._open, len(signs)) + _STRONGER * (signs - self._rest)
        groups = [
            (
                np.concatenate([signs, signs + _MILDER * (self._rest - signs), stronger]),
                _SIGN_TRUST,
            ),
            (thinned(self._open, _USUAL_LOOKS), _UNMARKED_TRUST),
            (nearest, _NEAR_TRUST),
            (self._shut, _UNMARKED_TRUST),
            (signs + _RESTING * (self._rest - signs), _RESTING_TRUST),
        ]
        looks = np.concatenate([rows for rows, _ in groups], dtype=np.float32)
        trust = np.concatenate([np.full(len(rows), each) for rows, each in groups])
        group = np.repeat(range(len(groups)), [len(rows) for rows, _ in groups])
        points, margins = _placed(looks, metric), np.full(len(looks), -_PRIOR)
        covariance = kernel(points, points, _SPREAD, _REACH)
        first = margins + covariance @ fitted_weights(covariance, margins, group == 0, trust)
        trust[np.isin(group, (1, 2)) & (first > _UNMARKED_SIGN)] = 0
        weights = fitted_weights(covariance, margins, group == 0, trust)
        level = float(np.log(threshold / (1 - threshold)))
        sign = Sign(looks[trust > 0], weights[trust > 0], _REACH, level, metric)
        # False verdicts have no say in the fit. What would ring in them is kept for the guard.
        ringing = [each[sign.scores(each) >= threshold] for each in false[-_MOST_EXAMPLES:]]
        denied = [spaced(each, STEPS_PER_EXAMPLE) for each in ringing if len(each)]
        weights = np.pad(sign.weights, (0, STEPS_PER_EXAMPLE * len(denied)))
        return structs.replace(sign, looks=np.concatenate([sign.looks, *denied]), weights=weights)

    def often_shows(self, shown: Sequence[Floats], sign: Sign, threshold: float) -> bool:
        """Say whether the face looks like this for too much of the time that its eyes are open."""
        moves = self._moves(shown)
        # The fainter a look is, the rarer it must be to mean anything.
        size = float(np.median(np.linalg.norm(moves, axis=1)))
        as_far = _scaled(self._open - self._rest) @ moves.T > 0.8 * (moves**2).sum(1)
        share = max(np.median(as_far.mean(0)), (sign.scores(self._open) >= threshold).mean())
        share += (-_SPARED_LOOKS if size > _PLAIN else _DOUBTED_LOOKS) / len(self._open)
        return bool(share > _MOST_SHARE * min(1, size / _PLAIN) ** 3)

    def _metric(self, shown: Sequence[Floats]) -> Floats:
        """Learn what matters in this face and this sign. It puts the sign 1 from rest."""
        signs, alike = _scaled(np.concatenate(shown) - self._rest), self._alike(shown)
        # One person may have two signs, and the difference between those does matter.
        centres = alike @ self._moves(shown) / alike.sum(1, keepdims=True)
        strays = (signs - np.repeat(centres, _STEPS, axis=0)) / _size(signs)
        metric = _whitening(_DAMPING * strays.T @ strays / len(strays), 1, 0.5)
        seen = np.concatenate([_scaled(thinned(self._open, _USUAL_LOOKS) - self._rest), signs])
        spread = metric.T @ seen.T @ seen @ metric
        metric = metric @ _whitening(spread, 0.003 * np.linalg.norm(spread, 2), _EVENING)
        return np.asarray(_scaled(metric.T).T / _size(signs @ metric), np.float32)

    def _moves(self, examples: Sequence[Floats]) -> Doubles:
        return _scaled(np.array([looks.mean(0) for looks in examples]) - self._rest)

    def _alike(self, examples: Sequence[Floats]) -> Doubles:
        units = _units(self._moves(examples))
        return np.asarray(units @ units.T > _ALIKE, np.float64)

    def _peak(self, looks: Floats, way: Doubles) -> Floats | Refusal:
        """Find a mark's true edges: the one stretch, near its middle, that goes the sign's way."""
        if flaw := gentle_closure(looks):
            return flaw
        along = np.where(gently_shut(looks), -np.inf, _scaled(looks - self._rest) @ way)
        # Only a look that is held counts: a blink, or a slip of the tracker, may go further.
        width = min(_HELD_STEPS, len(along))
        held = sliding_window_view(along, width).min(1)
        peak = int(np.argmax(held * middle(len(held)) ** 0.25))
        stretches = np.cumsum(weak := held < min(held[peak], _TELLING * held[peak]))
        inside = np.convolve((stretches == stretches[peak]) & ~weak, np.ones(width)) > 0
        steps = spaced(looks[inside][np.argsort(along[inside])], _STEPS)
        if held[peak] == -np.inf:
            return Refusal.BLINKS
        return Refusal.ORDINARY if np.linalg.norm(self._moves([steps])) < _FAINTEST else steps


def _placed(looks: Floats, metric: Floats | None) -> Doubles:
    if metric is None:
        return scaled(looks, _FORMAT_2_SCALE)
    return np.asarray(looks @ metric, np.float64)


def _whitening(covariance: Doubles, floor: float, power: float) -> Doubles:
    variances, directions = np.linalg.eigh(covariance)
    return np.asarray(directions * (variances + floor) ** -power @ directions.T)


def middle(count: int) -> Doubles:
    """Return shares of 1 that are greatest in the middle."""
    bell = np.hanning(count + 2)[1:-1] ** 2
    return np.asarray(bell / bell.sum())


def _size(moves: Doubles) -> float:
    return float(np.median(np.linalg.norm(moves, axis=1)))


def _units(moves: Doubles) -> Doubles:
    return np.asarray(moves / (np.linalg.norm(moves, axis=1, keepdims=True) + 1e-9))
