"""How long Last night takes to open on many nights, and to take a verdict.

Four beds are watched from 19:00 to 09:00, in two recordings each. A night has about 30 episodes in
bursts, half of them judged, 400 gaps and 8 care notes. With `--files`, the first bed is filmed by a
recorder in five-minute files. It needs a screen, which may be Xvfb.
"""

import argparse
import os
import tempfile
import time
from datetime import date, timedelta
from itertools import pairwise

import numpy as np
from care_videos import fresh_home
from PySide6.QtWidgets import QApplication

from eyesign.app.qt import collected_here
from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.window.common import theme
from eyesign.app.window.context import AppContext
from eyesign.app.window.night.page import NightPage
from eyesign.core.journal import events, notes
from eyesign.core.journal.database import Journal
from eyesign.core.records import Annotation, Care, Note, Verdict
from eyesign.core.system import dates
from eyesign.core.types import GapReason
from support import logs

HOUR, GAPS = 3600, 400
REASONS = [GapReason.NO_FACE] * 4 + [GapReason.EYES_COVERED, GapReason.POOR_PICTURE]


def one_night(journal, person, started, cuts_s, chance):
    gap_starts = np.sort(chance.uniform(0, 14 * HOUR, GAPS))
    gap_ends = np.minimum(gap_starts + chance.lognormal(1.5, 1.8, GAPS), [*gap_starts[1:], 1e9])
    bursts = chance.uniform(0, 14 * HOUR, chance.poisson(chance.gamma(4, 2)))
    starts = [at + 5 + 90 * n for at in bursts for n in range(chance.geometric(0.25))]
    for first_s, last_s in pairwise(cuts_s):
        episodes = [at - first_s for at in sorted(starts) if first_s <= at < last_s - 2]
        gaps = [
            (a - first_s, min(b, last_s) - first_s, REASONS[n % len(REASONS)])
            for n, (a, b) in enumerate(zip(gap_starts.tolist(), gap_ends.tolist(), strict=True))
            if first_s <= a < last_s
        ]
        begins, live = started + first_s, len(cuts_s) == 3
        made = logs.watch(journal, begins, last_s - first_s, episodes, gaps, person, live=live)
        for at in episodes if live else []:
            logs.answer(journal, made, at + 1, begins + at + chance.gamma(2, 15))
        for at in episodes[::2]:
            span = (at, at + 2)
            events.save_annotation(
                journal, Annotation(f"{made.id}{at}", made.id, *span, *span, Verdict.REAL)
            )
    for at in chance.uniform(0, 14 * HOUR, 8):
        notes.add(journal, Note(person, started + at, str(chance.choice(list(Care)))))


def fill(nights, files):
    chance, last_day = np.random.default_rng(0), date.today() - timedelta(days=1)
    with Journal() as journal, journal.transaction():
        for person in ("Aiko", "Ben", "Chie", "Dan"):
            filmed = files and person == "Aiko"
            cuts_s = range(0, 14 * HOUR + 1, 300) if filmed else [0, 12 * HOUR, 14 * HOUR]
            for back in range(nights):
                started = dates.start_of(last_day - timedelta(days=back)) + 19 * HOUR
                one_night(journal, person, started, cuts_s, chance)
        print(
            *(
                f"{n} {kind}"
                for kind, n in journal.run("SELECT kind, count(*) FROM events GROUP BY 1")
            )
        )
    return dates.end_of(last_day) + 9 * HOUR


def timed(action, painted):
    """Seconds on the clock and of processor time, until it is shown."""
    began = np.array([time.perf_counter(), time.process_time()])
    action()
    painted()
    return [time.perf_counter(), time.process_time()] - began


def main(options):
    now, pages = fill(options.nights, options.files), []
    QApplication(["eyesign"]).setStyle("Fusion")
    app = AppContext(WatchOptions(supervised=False))
    theme.apply(app.colours)
    app.monitor.settled().wait()

    def painted():
        while not pages[-1].night:
            time.sleep(0.002)
            QApplication.processEvents()
        pages[-1].repaint()

    def open_page():
        for page in pages:
            page.hide()
        app.monitor.clock.wall = lambda: now
        pages.append(NightPage(app))
        pages[-1].resize(1250, 620)
        pages[-1].show()

    actions = {
        "Opening the page": open_page,
        "The night before": lambda: pages[-1].chooser.previous.click(),
        "A verdict": lambda: pages[-1].episodes.judge(Verdict.FALSE),
    }
    with collected_here():
        for name, action in actions.items():
            times = np.array([timed(action, painted) for _ in range(7)])
            first, median = (
                f"{a:.2f} s (CPU {b:.2f} s)" for a, b in (times[0], np.median(times, 0))
            )
            print(f"{name}: first {first}, median {median}")
    app.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", action="store_true")
    parser.add_argument("--nights", type=int, default=365)
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= fresh_home(folder)
        main(parser.parse_args())
