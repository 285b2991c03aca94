"""Says whether a night had more episodes than the nights before it."""

import numpy as np

from eyesign.core.stats.counting import Count
from eyesign.core.stats.rates import SHORTEST_S, Trend

FEWEST_EARLIER = 5
_ENOUGH_S = 3600


def comparable(nights: list[Count], length_s: float) -> list[Count]:
    """Return those that were observed for long enough, of nights that last `length_s`."""
    enough_s = max(min(_ENOUGH_S, length_s / 2), SHORTEST_S)
    return [each for each in nights if each.observed_s >= enough_s]


def trend(night: Count, length_s: float, so_far_s: float, earlier: list[Count]) -> Trend | None:
    """Rank a night among the same part of `comparable` earlier ones, unless they are too few."""
    if not comparable([night], length_s):
        return Trend.TOO_LITTLE
    if len(earlier) < FEWEST_EARLIER:
        return None
    found = _trend(night, earlier)
    # Episodes that were seen did happen. Calm that was not seen may not have.
    return found if found is Trend.MORE or night.observed_s >= so_far_s / 2 else Trend.TOO_LITTLE


def per_hour(nights: list[Count]) -> float | None:
    observed_s = sum(each.observed_s for each in nights)
    return sum(each.episodes for each in nights) / observed_s * 3600 if nights else None


def _trend(night: Count, known: list[Count]) -> Trend:
    """Place a night against the middle 95% of a negative binomial fitted to earlier ones."""
    # Slow to import, and the window starts without it. scipy.stats takes five times as long.
    from scipy.special import betainc, ndtr, stdtrit

    counts, seen_s = np.array([(each.episodes, each.observed_s) for each in known], float).T
    # The half keeps nights without any episode from making the first one impossible.
    rate = (counts.sum() + 0.5) / seen_s.sum()
    means, mean, freedom = rate * seen_s, rate * night.observed_s, len(known) - 1
    squares = (counts - means) ** 2 * len(known) / freedom
    # Bursts widen the spread in step with the mean; good and bad nights, with its square.
    # A few nights cannot tell the two apart, so the wider stands.
    in_bursts = mean * np.mean(squares / means)
    by_night = mean + mean**2 * (squares - means).sum() / (means**2).sum()
    variance = max(mean, in_bursts, by_night) * (1 + night.observed_s / seen_s.sum())
    # The spread is itself a guess, so the tails are Student's.
    tail = ndtr(stdtrit(freedom, 0.025))
    size, chance = mean**2 / (variance - mean), mean / variance
    # The incomplete beta function gives the chances of at least, and of at most, this many.
    if night.episodes and betainc(night.episodes, size, 1 - chance) < tail:
        return Trend.MORE
    return Trend.FEWER if betainc(size, night.episodes + 1, chance) < tail else Trend.ALIKE
