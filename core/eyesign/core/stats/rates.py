"""Episodes per observed hour, and the ratio of two such rates, with 95% intervals.

Episodes come in bursts and some nights are bad throughout, so a hundred episodes say far less than
a hundred independent events would. The scatter between nights tells how many episodes weigh as much
as one such event. Each count is divided by that, and then given the usual interval for a count.
That is widened by how far a spell of good or bad nights could have moved a whole period.
"""

import math
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product

import numpy as np
from numpy.typing import NDArray

FEWEST_NIGHTS = 4
"""Below this the scatter between nights is a guess. Nights count by their observed time."""
SHORTEST_S = 15 * 60
"""Less observed time than this gives no rate: one squeeze in 12 s would be 300 an hour."""
_TAIL, _NORMAL = 0.025, 1.959964
# A few nights with episodes often hide how bursty they are. So each period's own scatter is mixed
# with two nights' worth of a cautious figure: that of both periods, and bursts of three at least.
_USUAL_BURST, _CAUTIOUS_NIGHTS = 3, 2
# The ways in which nights may run, all as likely at first: how much of a spell carries on to the
# next night, the standard deviation that spells give the logarithm of the rate, and the burst.
_WAYS = product((0, 0.7, 0.94), (0.3, 0.5, 0.8, 1.2), (1, 2, 4, 8, 16))
_CARRY, _SWING, _BURST = np.array(list(_WAYS)).T[:, :, None]


class Trend(Enum):
    """How the episodes of a night or a period stand against earlier ones."""

    FEWER = auto()
    MORE = auto()
    ALIKE = auto()
    TOO_LITTLE = auto()
    """Too little is known to tell."""


@dataclass(frozen=True)
class IntervalEstimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Nights:
    """One period's observed nights, in order."""

    episodes: NDArray[np.float64]
    hours: NDArray[np.float64]

    @property
    def total(self) -> float:
        return float(self.episodes.sum())

    @property
    def effective(self) -> float:
        """How many equal nights these are worth. A whole night and five short videos make one."""
        return float(self.hours.sum() ** 2 / (self.hours**2).sum()) if len(self.hours) else 0

    @property
    def enough(self) -> bool:
        return round(self.effective) >= FEWEST_NIGHTS and self.hours.sum() * 3600 >= SHORTEST_S

    @property
    def surplus(self) -> NDArray[np.float64]:
        """Each night's episodes beyond what the period's rate would give it."""
        return np.asarray(self.episodes - self.total * self.hours / self.hours.sum())

    @property
    def variance(self) -> float:
        """The total's variance. The divisor makes up for a long night's pull on the rate."""
        return float((self.surplus**2 / (1 - self.hours / self.hours.sum())).sum())

    def continued(self, nights: int) -> "Nights":
        """Return them with this many more of the same kind, at the same rate."""
        episodes, hours = (np.resize(x, len(x) + nights) for x in (self.episodes, self.hours))
        total = self.total * hours.sum() / self.hours.sum()
        return Nights(episodes * total / (episodes.sum() or 1), hours)


def rate(nights: Nights, other: Nights) -> IntervalEstimate | None:
    """Estimate episodes per hour, or return None for too few nights.

    `other` only helps to tell how bursty this person's episodes are.
    """
    from scipy.special import gammaincinv  # Slow to import, and the window starts without it.

    if not nights.enough:
        return None
    burst = _burst(nights, other) * _doubt(nights.effective - 1)
    events, hours = nights.total / burst, float(nights.hours.sum())
    low = float(gammaincinv(events, _TAIL)) if events else 0
    high = float(gammaincinv(events + 1, 1 - _TAIL))
    plain = IntervalEstimate(nights.total / hours, low * burst / hours, high * burst / hours)
    return _widened(plain, (nights.total + 0.5) / hours, _spells(nights, other)[0])


def ratio(before: Nights, after: Nights) -> IntervalEstimate | None:
    """Estimate the rate after over that before. None for too few nights, or no episode."""
    from scipy.special import betaincinv

    if not (before.enough and after.enough and before.total + after.total):
        return None
    both = (before, after)
    bursts = np.array([_burst(before, after), _burst(after, before)])
    totals = np.array([each.total for each in both])
    spreads = bursts / np.maximum(totals, 1)
    # Welch and Satterthwaite's degrees of freedom.
    freedom = spreads.sum() ** 2 / (spreads**2 / [each.effective - 1 for each in both]).sum()
    earlier, later = (totals / bursts / _doubt(freedom)).tolist()
    exposures = [each.hours.sum() for each in both] / bursts
    scale = float(exposures[0] / exposures[1])
    low, high = betaincinv(later + 0.5, earlier + 0.5, [_TAIL, 1 - _TAIL]).tolist()
    value = later / earlier * scale if earlier else math.inf
    plain = IntervalEstimate(value, low / (1 - low) * scale, high / (1 - high) * scale)
    rates = (totals + 0.5) / [each.hours.sum() for each in both]
    return _widened(plain, float(rates[1] / rates[0]), sum(_spells(before, after)))


def _widened(plain: IntervalEstimate, middle: float, variance: float) -> IntervalEstimate:
    """Add a variance to the logarithm of an estimate. `middle` is its value, but never 0."""
    down, up = (
        math.hypot(math.log(edge / middle), _NORMAL * variance**0.5) if edge else math.inf
        for edge in (plain.low, plain.high)
    )
    low, high = (middle * np.exp([-down, up])).tolist()
    return IntervalEstimate(plain.value, min(low, plain.value), max(high, plain.value))


def _spells(*periods: Nights) -> list[float]:
    """Return the variance that runs of like nights add to the logarithm of each period's rate.

    Each way of running is bursts around a first-order autoregression. It is weighed by Whittle's
    likelihood, on the cosine transform of the nights, which leaves out each period's own rate.
    A few nights rule out few of them, and so get a wide interval.
    """
    likelihood, variances = np.zeros(len(_CARRY)), []
    for each in (each for each in periods if each.enough):
        count, steps = len(each.hours), np.arange(1, len(each.hours))
        # Square roots keep one very bad night from hiding the runs among the rest.
        roots = 2 * (np.sqrt(each.episodes) - np.sqrt(each.total * each.hours / each.hours.sum()))
        power = np.abs(np.fft.rfft([*roots, *roots[::-1]])[steps]) ** 2 / (2 * count)
        runs = (1 - _CARRY**2) / (1 + _CARRY**2 - 2 * _CARRY * np.cos(np.pi * steps / count))
        spectrum = _BURST + each.total / count * _SWING**2 * runs
        likelihood -= (np.log(spectrum) + power / spectrum).sum(1) / 2
        variances.append(2 * (_SWING**2 * _CARRY**steps * (1 - steps / count)).mean(1))
    weights = np.exp(likelihood - likelihood.max())
    return [float(np.average(each, weights=weights)) for each in variances]


def _burst(nights: Nights, other: Nights) -> float:
    """Return how many of this period's episodes weigh as much as one independent event."""
    known = [each for each in (nights, other) if each.enough]
    shared = sum(each.variance for each in known) / max(sum(each.total for each in known), 1)
    own, seen = nights.variance / max(nights.total, 1), int(np.count_nonzero(nights.episodes))
    cautious = max(own, shared, _USUAL_BURST)
    return max(1, (seen * own + _CAUTIOUS_NIGHTS * cautious) / (seen + _CAUTIOUS_NIGHTS))


def _doubt(freedom: float) -> float:
    """Return how far Student's t widens a variance that was measured on few nights."""
    from scipy.special import stdtrit

    return float((stdtrit(freedom, _TAIL) / _NORMAL) ** 2)
