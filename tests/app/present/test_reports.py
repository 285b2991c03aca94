import json
import unicodedata
from dataclasses import replace
from datetime import date, datetime, time, timedelta

import numpy as np
import openpyxl
import pytest
from PySide6.QtGui import QPalette
from typer.testing import CliRunner

from eyesign.app import cli, qt
from eyesign.app.present import history_words, night_words
from eyesign.app.present.colours import NIGHT
from eyesign.app.services.exporting import SUFFIXES, Extras, export
from eyesign.core.config import Format
from eyesign.core.journal import events, evidence, notes
from eyesign.core.records import Care, Change, Handover, Note, Verdict, Who, new_annotation
from eyesign.core.requests import Selection
from eyesign.core.stats import night
from eyesign.core.stats.comparison import Question, compare
from eyesign.core.system.intervals import Hours
from support import logs, printed
from support.running import read_csv

HOURS = Hours(time(20), time(8))
DAY = date(2026, 3, 3)
EVENING = datetime(2026, 3, 3, 22).timestamp()

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def save(tmp_path):
    def run(form, selection, **extras):
        path = tmp_path / f"{form}{SUFFIXES[form]}"
        export(form, selection, path, Extras(**extras))
        return path

    return run


def command(path, *arguments):
    return CliRunner().invoke(cli.app, ["export", "--out", str(path), "--format", *arguments])


def test_every_screen_report_and_export_gives_the_same_numbers(journal, save):
    """Two cameras from 22:00 to 02:00, and both blind from 23:45 to 00:15. So 3.5 hours."""
    seen = [(100, 102), (900, 901), (3000, 3001), (9000, 9002), (12000, 12001)]
    cot = logs.record(journal, EVENING, 14400, seen, [(5400, 8100)], live=True, name="Cot")
    also = [(100.5, 102), (3000, 3001), (13000, 13001)]
    door = logs.record(journal, EVENING, 14400, also, [(6300, 8700)], live=True, name="Door")
    logs.annotate(journal, door, 0, Verdict.REAL)
    logs.annotate(journal, cot, 1, Verdict.FALSE)
    logs.annotate(journal, cot, 2, Verdict.FALSE)
    logs.annotate(journal, door, 1, Verdict.UNSURE)
    logs.annotate(journal, cot, 3, Verdict.UNSURE)
    added = replace(new_annotation(cot.id, 10000, 10003), added=True, verdict=Verdict.REAL)
    events.save_annotation(journal, added)
    logs.record(journal, EVENING, 600, [(100, 102)], person="Ben", live=True)
    days = Selection("Aiko", None, date(2026, 3, 2), date(2026, 3, 4))

    history = logs.history(journal, days)
    last_night = night.summarise(journal, Who("Aiko"), HOURS, DAY, EVENING + 86400)
    comparison = compare(journal, Question.split(Who("Aiko"), days.first_day, DAY, DAY), HOURS)
    for count in (history.total, last_night.count, comparison.after.total):
        assert (count.confirmed, count.unreviewed) == (2, 4)
        assert count.observed_s == pytest.approx(3.5 * 3600)

    _, figures, bases = zip(*history_words.headlines(history), strict=True)
    assert figures[:3] == ("0.6", "1.1", "3 h 30 min")
    assert bases[0].startswith("2 in all; 1 marked false")
    headlines = [" ".join(figures), *bases]
    shift = Selection("Aiko", since=last_night.shift.start, until=last_night.shift.end)
    for selection in (days, shift):
        log = " ".join(printed.pages(save(Format.PDF, selection)))
        assert all(line in log for line in headlines[:3])
        assert "No face in view 30 min" in log
        verdicts = ("Real", "False", "Unsure", "Not reviewed")
        assert [log.count(f" s {verdict} ") for verdict in verdicts] == [2, 1, 2, 2]

    [visit, _] = printed.pages(save(Format.VISIT, days, compared=DAY))
    assert all(line in visit for line in headlines)
    table = {row[0]: row[2] for row in history_words.table(comparison)}
    rows = {
        "Observed": "3 h 30 min",
        "Episodes": "6 (2 confirmed)",
        "Episodes per observed hour": "1.7",
    }
    assert rows.items() <= table.items()
    assert "0 s 3 h 30 min Episodes – 6 (2 confirmed)" in visit and "hour – 1.7" in visit

    [handover] = printed.pages(save(Format.HANDOVER, Selection(first_day=DAY)))
    sentences = " ".join(night_words.sentences(last_night))
    assert sentences in handover and "Ben" in handover
    for figure in ("3 h 30 min", "6 episodes (2 confirmed", "1 marked false", "1.7 an", "(30 min)"):
        assert figure in sentences

    header, *cells = openpyxl.load_workbook(save(Format.XLSX, days))["Log"].values
    for table in (
        read_csv(save(Format.CSV, days)),
        json.loads(save(Format.JSON, days).read_bytes())["events"],
        [dict(zip(header, row, strict=True)) for row in cells],
    ):
        counted = [row["verdict"] for row in table if str(row["counted"]) == "1"]
        assert (len(counted), counted.count("real")) == (6, 2)


def test_the_doctor_is_told_why_days_and_nights_have_other_totals(journal, save):
    for day in (2, 3, 4):
        logs.watch(journal, datetime(2026, 3, day, 22).timestamp(), 14400, [100, 9000, 9900])
    whole = printed.pages(save(Format.VISIT, Selection("Aiko")))[0]
    assert "9 in all" in whole and "midnight" not in whole
    cut = printed.pages(save(Format.VISIT, Selection("Aiko", None, date(2026, 3, 2), DAY)))[0]
    assert "4 in all" in cut and "Episodes 3 (0 confirmed) 3 (0" in cut
    assert "from midnight to midnight" in cut


def test_the_full_log_counts_unwatched_time_as_unobserved(journal, save):
    logs.watch(journal, EVENING, 5400)
    for day, length in ((DAY, "22 h 30 min"), (date(2026, 3, 5), "24 h")):
        log = " ".join(printed.pages(save(Format.PDF, Selection("Aiko", None, day, day))))
        assert f"Unobserved time Reason Length Nothing was watching {length}" in log


def busy_bed(journal, name, words):
    episodes = [(200.0 * n + 9, 200.0 * n + 9.5) for n in range(40)]
    logs.record(journal, EVENING, 30000, episodes, [(9000, 12000)], name, live=True)
    for n in range(30):
        notes.add(journal, Note(name, EVENING + 900 * n, Care.SUCTION, words * 6))
    notes.add(journal, Note(name, EVENING - 3 * 3600, Care.MEDICINE, "Baclofen", dose="5 mg"))
    note = f"First words.\n{(words + chr(10)) * 150}"
    notes.save_handover(journal, Handover(name, None, HOURS.on(DAY).middle, note))


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "Slept <b>badly</b> & coughed. "), ("ja", "夜中に咳が多かった。")],
)
def test_four_busy_beds_fit_one_page_which_says_what_is_missing(journal, save, language, words):
    with journal.transaction():
        for name in ("Aiko", "Ben", "Chie", "Dai"):
            busy_bed(journal, name, words)
    with qt.speaking(language):
        [page] = printed.pages(save(Format.HANDOVER, Selection(first_day=DAY)))
        cut = (qt.tr("Left out:"), qt.tr("the end of the handover note"))
        for each in ("First words.", "Baclofen · 5 mg", *cut):
            assert page.replace(" ", "").count(_plain(each)) == 4
    assert _plain(words) in page.replace(" ", "")


def _plain(text):
    return unicodedata.normalize("NFKC", text).replace(" ", "")


def test_a_quiet_handover_leaves_nothing_out_and_a_crowd_is_named(journal, save):
    recording = logs.record(journal, EVENING, 3600, [(60, 62)])
    logs.annotate(journal, recording, 0, Verdict.REAL, note="Cried")
    notes.add(journal, Note("Aiko", EVENING + 120, Care.TURNING, "Left side"))
    [page] = printed.pages(save(Format.HANDOVER, Selection("aiko", last_day=date(2026, 3, 4))))
    assert "22:01:00 · 2 s · Real · Cried" in page and "22:02 · Turning · Left side" in page
    assert "Left out" not in page
    for n in range(35):
        logs.record(journal, EVENING, 10, person=f"Bed {n:02}")
    [page] = printed.pages(save(Format.HANDOVER, Selection(first_day=DAY)))
    assert "No room for" in page and all(f"Bed {n:02}" in page for n in range(35))


def test_the_doctor_sees_pictures_only_if_asked_and_doubtful_times_always(journal, save):
    recording = logs.record(journal, EVENING, 600, [(10 * n, 10 * n + 1) for n in range(1, 20)])
    journal.run("UPDATE recordings SET time_doubt = ?", "only the file's date is known")
    eyes = evidence.jpeg(np.full((32, 64, 3), 90, np.uint8))
    for index in range(19):
        row = (recording.id, 10.0 * index + 10, eyes, eyes)
        journal.run("INSERT OR REPLACE INTO evidence VALUES (?, ?, ?, ?, NULL)", *row)
        logs.annotate(journal, recording, index, Verdict.REAL if index % 2 else Verdict.FALSE)
    plain, pictured = (save(Format.VISIT, Selection(), pictures=p).read_bytes() for p in (0, 1))
    assert b"/Width 64" not in plain and b"/Width 64" in pictured
    text = " ".join(printed.pages(save(Format.VISIT, Selection(), pictures=True)))
    assert text.count("1 s · Real") == 6 and "· False" not in text
    for form in (Format.VISIT, Format.HANDOVER, Format.PDF):
        assert "is doubtful" in printed.pages(save(form, Selection()))[0]


@pytest.mark.parametrize("form", [Format.PDF, Format.HANDOVER, Format.VISIT])
def test_night_view_does_not_reach_the_paper(journal, save, qapp, form):
    logs.record(journal, EVENING, 600, [(60, 62)])
    by_day, usual = printed.grey(save(form, Selection())), qapp.palette()
    dark = QPalette(usual)
    for role in (QPalette.ColorRole.Text, QPalette.ColorRole.WindowText):
        dark.setColor(role, NIGHT.text)
    qapp.setPalette(dark)
    try:
        by_night = printed.grey(save(form, Selection()))
    finally:
        qapp.setPalette(usual)
    above_footer = slice(0, -60)
    assert by_night[:60].min() < 30 and (by_night == by_day)[above_footer].all()


def test_the_command_writes_both_reports_in_the_chosen_language(journal, home, tmp_path):
    for day in range(-2, 3):
        logs.record(journal, EVENING + 86400 * day, 600, [(60, 62)])
    notes.add_change(journal, Change("Aiko", date(2026, 3, 2), "New pillow"))
    path = tmp_path / "out.pdf"
    assert "night of 2026-03-05" in command(path, "handover").stderr
    assert "Nothing was watched" in command(path, "handover", "--from", "2026/4/1").stderr
    assert command(path, "visit").exit_code == 0
    assert "Before and after: 2026-03-02 · New pillow" in printed.pages(path)[0]
    assert command(path, "visit", "--person", "aiko", "--change", "4 March 2026").exit_code == 0
    assert "2026-03-01 – 2026-03-03 2026-03-04 – 2026-03-05" in printed.pages(path)[0]
    assert command(path, "visit", "--change", "2026-03-04 23:30").exit_code == 0
    assert "Episodes 4 (0 confirmed) 1 (0" in printed.pages(path)[0]
    assert "both sides" in str(command(path, "visit", "--change", "2026-04-01").exception)
    assert "nobody called" in str(command(path, "handover", "--person", "Ben").exception)
    assert "Nothing was watched" in command(path, "visit", "--from", "2990-01-01").stderr
    assert command(path, "csv", "--pictures").exit_code == 2
    assert command(path, "handover", "--from", "2026-03-01", "--to", "2026-03-05").exit_code == 2

    (home / "settings.json").write_text('{"language": "ja"}')
    try:
        for form in ("pdf", "handover", "visit"):
            assert command(path, form).exit_code == 0
            assert "医療機器" in printed.pages(path)[0].replace(" ", "")
    finally:
        qt.set_language("en")


def test_two_beds_with_no_name_are_two_children_in_every_report(journal, save):
    logs.watch(journal, EVENING, 3600, [100], person=None, name="Cot")
    logs.watch(journal, EVENING, 7200, [100, 900], person=None, name="Door")
    days = Selection(None, None, DAY, DAY + timedelta(1))
    rows = [row for row in read_csv(save(Format.CSV, days)) if row["kind"] == "closure"]
    assert sum(int(row["counted"]) for row in rows) == 3
    for form in (Format.PDF, Format.VISIT):
        cot, door = [page for page in printed.pages(save(form, days)) if "eye closures: " in page]
        assert "closures: Cot" in cot and "1 h 0 min" in cot and "1 in all, with" in cot
        assert "closures: Door" in door and "2 h 0 min" in door and "2 in all, with" in door


def test_each_child_gets_their_own_charts(journal, save):
    logs.watch(journal, EVENING, 3600, [100])
    logs.watch(journal, EVENING - 7200, 7200, [100, 4000], person="Ben")
    alone = printed.grey(save(Format.PDF, Selection("Ben")))
    both = save(Format.PDF, Selection())
    second = next(n for n, page in enumerate(printed.pages(both)) if "closures: Ben" in page)
    assert second and (printed.grey(both, second) == alone)[:-60].all()
