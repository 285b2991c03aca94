"""How often the 95% intervals of "Did it help?" hold the truth, on simulated bursty nights."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from eyesign.core.stats.comparison import nights_needed, trend_of
from eyesign.core.stats.rates import Nights, Trend, ratio
from support.bursts import World

TRIALS = 2000
WORLDS = {
    "5 and 5 nights": World((5, 5)),
    "7 and 7 nights": World((7, 7)),
    "14 and 14 nights": World(),
    "60 and 60 nights": World((60, 60)),
    "60 and 7 nights": World((60, 7)),
    "Every night observed for 8 hours": World(hours=(8, 8)),
    "20 an hour": World(per_hour=20),
    "0.1 an hour": World(per_hour=0.1),
    "Bursts of 8, at 0.3 an hour": World(per_hour=0.3, burst=8),
    "No bursts and no bad nights": World(burst=1, swing=0),
    "Wilder nights (1.0), at 20 an hour": World(per_hour=20, swing=1),
    "Halved": World(ratio=0.5),
    "Halved, 28 and 28 nights": World((28, 28), ratio=0.5),
    "Halved, 60 and 60 nights": World((60, 60), ratio=0.5),
    "From 0.5 to 0.025 an hour: often none after": World(per_hour=0.5, ratio=0.05),
    "Consecutive nights correlated at 0.3": World(carry=0.3),
    "Correlated at 0.6": World(carry=0.6),
    "Correlated at 0.6, 60 and 60 nights": World((60, 60), carry=0.6),
    "Correlated at 0.9": World(carry=0.9),
    "Correlated at 0.9, 28 and 28 nights": World((28, 28), carry=0.9),
    "Correlated at 0.9, 60 and 60 nights": World((60, 60), carry=0.9),
    "Correlated at 0.9, at 20 an hour": World(per_hour=20, carry=0.9),
}
LENGTHS = (14, 28, 60)


def forecasts(world):
    """The share of open comparisons that were settled by as many more nights as eyesign asked."""
    chance, settled = np.random.default_rng(2026), []
    for _ in range(TRIALS // 5):
        before, after = replace(world, nights=(400, 400)).draw(chance)

        def first(more, before=before, after=after):
            a, b = (count + extra for count, extra in zip(world.nights, more, strict=True))
            earlier = Nights(before.episodes[-a:], before.hours[-a:])
            return earlier, Nights(after.episodes[:b], after.hours[:b])

        if more := nights_needed(*first((0, 0))):
            settled.append(trend_of(ratio(*first(more))) is not Trend.TOO_LITTLE)
    return np.mean(settled)


if __name__ == "__main__":
    print("| Nights | Rate held | Change held | Change given | Called different |")
    print("|---|---|---|---|---|")
    for name, world in WORLDS.items():
        shares = world.trials(TRIALS, seed=2026).values()
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)
    print(f"\nCalled different, with no true change, in {LENGTHS} nights each:")
    for runs in ("spells", "illness", "after-effects", "two speeds", "cycle"):
        for carry in (0.6, 0.9):
            worlds = (World((n, n), carry=carry, runs=runs) for n in LENGTHS)
            shares = (world.trials(TRIALS // 2, seed=7)["differs"] for world in worlds)
            print(f"| {runs}, {carry} | {' | '.join(f'{share:.1%}' for share in shares)} |")
    for factor in (0.5, 1):
        print(f"Settled as forecast, at a ratio of {factor}: {forecasts(World(ratio=factor)):.0%}")
