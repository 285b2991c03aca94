import numpy as np
import pytest

from eyesign.core.stats import usual
from eyesign.core.stats.counting import Count
from eyesign.core.stats.rates import Trend

HOUR = 3600
STEADY, ERRATIC = [9, 11, 10, 12, 8, 10, 10], [0, 2, 40, 1, 22, 0, 5]


@pytest.mark.parametrize(
    ("episodes", "hours", "earlier", "trend"),
    [
        (30, 10, STEADY, Trend.MORE),
        (30, 10, ERRATIC, Trend.ALIKE),
        (12, 10, STEADY, Trend.ALIKE),
        (0, 10, STEADY, Trend.FEWER),
        (0, 10, ERRATIC, Trend.ALIKE),
        (1, 10, [0] * 7, Trend.ALIKE),
        (6, 10, [0] * 7, Trend.MORE),
        (30, 10, STEADY[:4], None),
        (3, 0.5, STEADY, Trend.TOO_LITTLE),
        (0, 5, STEADY, Trend.TOO_LITTLE),
        (5, 5, STEADY, Trend.TOO_LITTLE),
        (30, 5, STEADY, Trend.MORE),
    ],
)
def test_a_night_is_set_against_how_much_nights_vary(episodes, hours, earlier, trend):
    before = [Count(0, count, 10 * HOUR) for count in earlier] + [Count(0, 9, 60)] * 3
    known = usual.comparable(before, 12 * HOUR)
    found = usual.trend(Count(episodes, 0, hours * HOUR), 12 * HOUR, 12 * HOUR, known)
    assert (found, len(known)) == (trend, len(earlier))
    assert usual.per_hour(known) == pytest.approx(np.mean(earlier) / 10)


@pytest.mark.parametrize("nights", [5, 14])
def test_an_ordinary_bursty_night_is_seldom_called_unusual(nights):
    chance, trends = np.random.default_rng(nights), []
    for _ in range(600):
        hours = chance.uniform(6, 12, nights + 1)
        bursts = chance.poisson(0.5 * hours * chance.gamma(3, 1 / 3, nights + 1))
        counts = bursts + chance.poisson(2 * bursts)
        night, *earlier = (Count(0, n, h * HOUR) for n, h in zip(counts, hours, strict=True))
        trends.append(usual.trend(night, 12 * HOUR, 12 * HOUR, earlier))
    assert 0.92 < trends.count(Trend.ALIKE) / len(trends) < 0.99
