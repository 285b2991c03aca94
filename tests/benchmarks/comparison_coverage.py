"""How often the 95% intervals of "Did it help?" hold the truth, on simulated bursty nights."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.bursts import World

TRIALS = 4000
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
    "Halved, 60 and 60 nights": World((60, 60), ratio=0.5),
    "From 0.5 to 0.025 an hour: often none after": World(per_hour=0.5, ratio=0.05),
    "Consecutive nights correlated at 0.3": World(carry=0.3),
    "Correlated at 0.6": World(carry=0.6),
    "Correlated at 0.6, 60 and 60 nights": World((60, 60), carry=0.6),
    "Correlated at 0.9": World(carry=0.9),
}

if __name__ == "__main__":
    print("| Nights | Rate held | Change held | Change given | Called different | Runs noted |")
    print("|---|---|---|---|---|---|")
    for name, world in WORLDS.items():
        shares = world.trials(TRIALS, seed=2026).values()
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)
