import json
from datetime import date, datetime, time

import pytest

from eyesign.app.present import history_words, night_words
from eyesign.app.services import nights
from eyesign.app.services.exporting import Extras, export
from eyesign.core.config import Format
from eyesign.core.journal import events
from eyesign.core.records import Untaught, Who
from eyesign.core.requests import Selection
from eyesign.core.stats import visit
from eyesign.core.stats.comparison import Question
from eyesign.core.stats.full_log import FullLog
from eyesign.core.system.intervals import Hours
from eyesign.core.types import Event, GapReason, TaughtSign
from support import logs, printed
from support.running import read_csv

pytestmark = pytest.mark.usefixtures("qapp")
AIKO, HOURS, TAUGHT = Who("Aiko"), Hours(time(20), time(8)), date(2026, 3, 6)
FROWN = TaughtSign("<b>Frown", TAUGHT)
NAMED = "<b>Frown (taught on 2026-03-06)"


@pytest.fixture
def taught(journal):
    """Two squeezes on each of ten nights, and from the sixth three frowns and a look held back."""
    for day in range(1, 11):
        settings = json.dumps(json.loads(logs.SETTINGS) | {"lesson": "abc" * (day >= 6)})
        started = datetime(2026, 3, day, 21).timestamp()
        night = logs.watch(journal, started, 7200, [100, 3000], settings=settings)
        if day >= 6:
            events.save(journal, night.id, Event(50, 51, 0.7, quietened=True))
            for at in (1000, 2000, 5000):
                events.save(journal, night.id, Event(at, at + 1, 0.9, sign=FROWN))


def test_a_taught_sign_is_named_apart_in_lists_reports_and_exports(journal, taught, tmp_path):
    night = nights.summarise(AIKO, HOURS, TAUGHT, 2e9)
    said = " ".join(night_words.sentences(night))
    assert f"Strong eye closure: 2; {NAMED}: 3." in said and "held back one look" in said
    listed = [night_words.episode(each).rpartition(" · ")[2] for each in night.to_review[:3]]
    assert listed == ["Held back by teaching", "Not reviewed", "<b>Frown"]
    assert night_words.entry(night.episodes[1]).startswith("<b>Frown")
    apart = logs.history(journal, Selection()).apart
    assert {k: v.total.episodes for k, v in apart.items()} == {Untaught.SQUEEZE: 20, FROWN: 15}
    assert [each.total.observed_s / 3600 for each in apart.values()] == [20, 10]

    for form in (Format.PDF, Format.VISIT):
        export(form, Selection(), path := tmp_path / "report.pdf", Extras(HOURS))
        first = printed.pages(path)[0]
        assert first.startswith("Episodes: Aiko") and f"{NAMED} 15 (0 confirmed)" in first
    export(Format.CSV, Selection(), path := tmp_path / "log.csv")
    rows = [(r["kind"], r["sign"], r["sign_taught"], r["counted"]) for r in read_csv(path)]
    assert rows[10:13] == [
        ("quietened", "", "", "0"),
        ("closure", "", "", "1"),
        ("closure", "<b>Frown", "2026-03-06", "1"),
    ]


def test_teaching_a_sign_does_not_pass_for_more_episodes(taught):
    found = nights.compare(Question.split(AIKO, date(2026, 3, 1), TAUGHT, date(2026, 3, 10)), HOURS)
    assert (found.before.total.episodes, found.after.total.episodes) == (10, 10)
    assert history_words.table(found)[-1] == [NAMED, "0 (0 confirmed)", "15 (0 confirmed)"]
    assert history_words.cautions(found)[-1].endswith(NAMED)
    later = Question.split(AIKO, date(2026, 3, 7), date(2026, 3, 9), date(2026, 3, 10))
    assert nights.compare(later, HOURS).after.total.episodes == 10


def test_a_new_sign_makes_neither_a_night_unusual_nor_the_doctors_trend_rise(journal, taught):
    night = nights.summarise(AIKO, Hours(time(21), time(23)), TAUGHT, 2e9)
    assert (
        "Without <b>Frown, which eyesign did not know on every night, that leaves 2. "
        "That is within the usual ups and downs: 1.0 an observed hour, against 1.0 on 5 earlier"
    ) in night_words.sentences(night)[1]
    report = visit.prepare(journal, Selection(), AIKO, HOURS, None, False)
    assert [count.episodes for _, count in report.nights] == [2] * 10


@pytest.mark.parametrize("instead", [None, TaughtSign("Wink", date(2026, 3, 11))])
def test_a_sign_that_was_forgotten_or_replaced_does_not_pass_for_a_fall(journal, taught, instead):
    settings = json.dumps(json.loads(logs.SETTINGS) | {"lesson": instead and "def"})
    for day in (11, 12, 13):
        started = datetime(2026, 3, day, 21).timestamp()
        night = logs.watch(journal, started, 7200, [100, 3000], settings=settings)
        if instead:
            events.save(journal, night.id, Event(50, 51, 0.9, sign=instead))
    days = (date(2026, 3, day) for day in (8, 11, 13))
    found = nights.compare(Question.split(AIKO, *days), HOURS)
    assert (found.before.total.episodes, found.after.total.episodes) == (6, 6)
    assert FROWN in found.left_out


def test_a_long_log_that_is_read_in_parts_loses_and_splits_nothing(journal):
    started, blind = datetime(2026, 6, 1).timestamp(), GapReason.NO_FACE
    midnights = [(86400 * day - 6, 86400 * day + 6, blind) for day in range(1, 60)]
    logs.watch(journal, started, 60 * 86400 - 7200, range(60, 59 * 86400, 3600), midnights)
    log = FullLog(journal, Selection(), AIKO)
    assert (log.episode_count, len(log.episodes)) == (log.history.total.episodes, 1000)
    assert (log.episode_count, log.unobserved_ms[blind]) == (59 * 24, 59 * 12_000)
    assert [gap.end - gap.start for gap in log.gaps] == [12] * log.gap_count == [12] * 59
