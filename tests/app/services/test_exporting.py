import html
import json
import os
import random
import tempfile
from dataclasses import replace
from datetime import date, datetime

import openpyxl
import pympi
import pytest
import webvtt
from PySide6.QtPdf import QPdfDocument

from eyesign.app.services.exporting import export
from eyesign.core.config import Format
from eyesign.core.errors import EyesignError
from eyesign.core.exports import sheets
from eyesign.core.journal import events, notes, query
from eyesign.core.journal.database import Journal
from eyesign.core.labels.files import read_labels
from eyesign.core.records import Care, Note, Verdict, new_annotation
from eyesign.core.requests import Selection
from eyesign.core.system import dates
from eyesign.core.types import GapReason
from support import logs
from support.running import read_csv

NAME = "=愛子 <b>&"
EPISODES = [(10.0 * n, 10.0 * n + 1.5) for n in range(1, 10)]


@pytest.fixture
def night(journal, zone, tmp_path):
    zone("Asia/Tokyo")
    started = datetime(2026, 5, 1, 23, 59).timestamp()
    logs.record(journal, started - 86400, 60, [(5, 6)], person="Ben", name="earlier.mp4")
    video = tmp_path / "夜 #1.mp4"
    video.touch()
    recording = logs.record(
        journal, started, 200, EPISODES, [(120, 150)], NAME, live=True, path=str(video)
    )
    for index, note in enumerate(logs.AWKWARD):
        logs.annotate(
            journal, recording, index, Verdict.FALSE if index == 1 else Verdict.REAL, note=note
        )
    added = replace(
        new_annotation(recording.id, 91, 93),
        anchor_start_s=92,
        added=True,
        verdict=Verdict.REAL,
        note="bell\x0b",
    )
    events.save_annotation(journal, added)
    journal.run("UPDATE events SET acknowledged = ? WHERE start_s = 10", started + 15)
    notes.add(journal, Note(NAME, started + 100, Care.SUCTION, "@home"))
    notes.save_pause(journal, started + 30, started + 90)
    return recording


def exported(form, tmp_path, selection=None):
    path = tmp_path / f"out.{'xlsx' if form is Format.BORIS else form}"
    export(form, selection or Selection(NAME), path)
    return path


def sheet_rows(sheet):
    header, *body = sheet.values
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    return [dict(zip(header, row, strict=True)) for row in body]


def check_table(rows, text=lambda note: note):
    kinds = [row["kind"] for row in rows]
    assert [kinds.count(k) for k in ("closure", "unobserved", "care_note", "sound_pause")] == [
        10,
        1,
        1,
        1,
    ]
    episodes = [row for row in rows if row["kind"] == "closure"]
    assert [row["note"] for row in episodes[:8]] == [text(note) for note in logs.AWKWARD]
    assert [row["verdict"] for row in episodes[:2] + episodes[-2:]] == [
        "real",
        "false",
        "unreviewed",
        "real",
    ]
    first = episodes[0]
    assert (float(first["start_s"]), float(first["end_s"]), first["person"]) == (
        10,
        11.5,
        text(NAME),
    )
    assert first["start_time"] == "2026-05-01T23:59:10.000+09:00"
    assert first["acknowledged_time"] == "2026-05-01T23:59:15.000+09:00"
    assert (first["model"], first["time_zone"]) == ("model-1", "JST (UTC+09:00)")
    assert episodes[-1]["found_by"] == "person"


def test_csv_opens_in_excel_without_running_formulas(night, tmp_path):
    path = exported(Format.CSV, tmp_path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfkind,")
    check_table(read_csv(path), lambda text: f"'{text}" if text[0] in "=＝-" else text)


def test_xlsx(night, tmp_path):
    workbook = openpyxl.load_workbook(exported(Format.XLSX, tmp_path))
    rows = sheet_rows(workbook["Log"])
    check_table(rows)
    assert rows[0]["local_time"] == datetime(2026, 5, 1, 23, 59, 10)
    assert sheet_rows(workbook["Recordings"])[0]["unobserved_s"] == 30


def test_json(night, tmp_path):
    content = json.loads(exported(Format.JSON, tmp_path).read_bytes())
    check_table(content["events"])
    assert content["recordings"][0]["settings"]["threshold"] == 0.5


def test_elan(night, tmp_path):
    path = exported(Format.EAF, tmp_path, Selection())
    document = pympi.Elan.Eaf(str(path), suppress_version_warning=True)
    tier = document.get_annotation_data_for_tier
    assert tier("verdicts")[:2] == [(10000, 11500, "real"), (20000, 21500, "false")]
    assert tier("verdicts 2") == [(91000, 93000, "real")]
    assert [text for *_, text in tier("notes")] == [*logs.AWKWARD, "bell "]
    assert tier("unobserved") == [(120000, 150000, "no face")]
    assert "model-1" in dict(document.properties)["eyesign"]
    [video] = read_labels(path)
    assert (str(video.path), len(video.closures)) == (night.path, 8)
    assert video.unsure == [(90, 91.5), (120, 150)]


def test_boris(night, tmp_path):
    rows = sheet_rows(openpyxl.load_workbook(exported(Format.BORIS, tmp_path)).worksheets[0])
    assert rows[0] == {
        "time": 10,
        "subject": NAME,
        "code": "closure",
        "modifier": "real",
        "comment": "=1+1",
    }
    times = [row["time"] for row in rows if row["code"] == "closure"]
    assert len(times) == len(set(times)) == 20 and times == sorted(times)
    assert [row["time"] for row in rows if row["code"] == "unobserved"] == [120, 150]


def test_webvtt(night, tmp_path):
    cues = webvtt.read(str(exported(Format.VTT, tmp_path))).captions
    assert (len(cues), cues[0].start, cues[0].end) == (12, "00:00:10.000", "00:00:11.500")
    assert html.unescape(cues[1].text) == "Strong eye closure (false)\n<b>&"
    assert cues[3].text.endswith("two\nlines")
    assert (cues[-1].start, cues[-1].text) == ("00:02:00.000", "Unobserved (no face)")


def test_every_timeline_gives_a_medicines_dose(night, journal, tmp_path):
    notes.add(journal, Note(NAME, night.started + 170, Care.MEDICINE, "Baclofen", dose="5 mg"))
    for form in (Format.EAF, Format.VTT):
        assert "Baclofen 5 mg" in exported(form, tmp_path).read_text("utf-8")
    rows = sheet_rows(openpyxl.load_workbook(exported(Format.BORIS, tmp_path)).worksheets[0])
    assert rows[-1]["comment"] == "Baclofen 5 mg"


def test_labels_go_back_into_training(night, tmp_path):
    [video] = read_labels(exported(Format.LABELS, tmp_path))
    assert (str(video.path), video.person) == (night.path, NAME)
    assert (20, 21.5) not in video.closures + video.unsure
    assert (len(video.closures), video.unsure) == (8, [(90, 91.5), (120, 150)])


def test_pdf(night, tmp_path, qapp):
    document = QPdfDocument()
    document.load(str(exported(Format.PDF, tmp_path, Selection())))
    text = " ".join(
        " ".join(document.getAllText(n).text() for n in range(document.pageCount())).split()
    )
    for wanted in (
        "<b>&",
        "=1+1",
        "23:59:15",
        "No face in view",
        "Sound pauses",
        "model-1",
        "JST",
        "Ben",
    ):
        assert wanted in text


def test_filters(night, tmp_path):
    def starts(selection):
        return [row["start_s"] for row in read_csv(exported(Format.CSV, tmp_path, selection))]

    assert starts(Selection(recording="EARLIER.mp4")) == starts(Selection("ben")) == ["5.0"]
    assert starts(Selection(first_day=date(2026, 5, 2)))[:2] == ["", "60.0"]
    with pytest.raises(EyesignError, match="nobody called “Aiko”"):
        starts(Selection("Aiko"))


def test_a_failed_export_leaves_the_old_file_and_never_replaces_a_video(night, tmp_path):
    (tmp_path / "out.labels").write_text("old")
    with pytest.raises(EyesignError, match="no labels"):
        exported(Format.LABELS, tmp_path, Selection("Ben"))
    with pytest.raises(EyesignError, match="is a video"):
        export(Format.CSV, Selection(), tmp_path / "夜 #1.mp4")
    assert (tmp_path / "out.labels").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_control_characters_reach_no_csv_and_hide_no_formula(journal, tmp_path):
    notes.add(journal, Note("Aiko", 1e9, "other", "\0=1+1\x1b[2J\x9b\x7f\tend"))
    [row] = read_csv(exported(Format.CSV, tmp_path, Selection()))
    assert row["note"] == "' =1+1 [2J  \tend"


def test_the_size_of_the_parts_changes_no_file(journal, tmp_path, zone, monkeypatch):
    zone("Australia/Lord_Howe")
    chance, hours = random.Random(0), 3600
    began = datetime(2026, 4, 3).timestamp()
    for n in range(14):
        started, person = began + n // 2 * 11 * hours, chance.choice(["Aiko", "Aiko", "Ben"])
        gaps = [(hours, chance.uniform(2, 9) * hours, GapReason.NO_FACE)]
        logs.watch(journal, started, 10 * hours, range(5, 36000, 3000), gaps, person)
        notes.add(journal, note := Note(person, started + chance.uniform(0, 9 * hours), "other"))
        notes.correct(journal, replace(note, text="a little"), started)
        notes.save_pause(journal, started - 100, started + 500)
    day = date(2026, 4, 5)
    for selection in (Selection(), Selection("Aiko", "Cot", day, day)):
        files = set()
        for part_s in (10**9, 5 * hours, 7001):
            monkeypatch.setattr(query, "_PART_S", part_s)
            files.add(exported(Format.JSON, tmp_path, selection).read_bytes())
        [log] = map(json.loads, files)
        assert {row["counted"] for row in log["events"]} == {None, 0, 1} and log["earlier_notes"]
        assert {row["start_time"][-6:] for row in log["events"]} == {"+11:00", "+10:30"}
        for row in log["events"]:
            assert (
                dates.iso(datetime.fromisoformat(row["start_time"]).timestamp())
                == row["start_time"]
            )


def test_a_gap_has_the_same_row_whether_or_not_it_sounded(journal, tmp_path):
    """The two are read apart. The first gap begins before the day, and the last after it."""
    spans = [(3000.0004, 3700.1), (4000.0005, 4001.5), (5000.25, 95_000), (96_000, 96_001)]
    started, day = datetime(2026, 4, 4, 23).timestamp(), date(2026, 4, 5)
    gaps = [(10, 20, GapReason.NO_FACE), *((*span, GapReason.LATE) for span in spans)]
    logs.watch(journal, started, 97_000, [], gaps, "Aiko")
    plain = read_csv(exported(Format.CSV, tmp_path, Selection(None, None, day, day)))
    journal.run("UPDATE events SET sounded_s = end_s")
    sounded = read_csv(exported(Format.CSV, tmp_path, Selection(None, None, day, day)))
    assert len(plain) == 3 and all(row.pop("sounded_time") for row in sounded)
    assert not any(row.pop("sounded_time") for row in plain) and plain == sounded


def test_a_log_too_long_for_one_sheet_goes_on_in_another(night, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "_SHEET_ROWS", 8)
    workbook = openpyxl.load_workbook(exported(Format.XLSX, tmp_path))
    assert workbook.sheetnames == ["Log", "Log 2", "Recordings"]
    check_table(sheet_rows(workbook["Log"]) + sheet_rows(workbook["Log 2"]))


@pytest.mark.parametrize("form", [Format.CSV, Format.XLSX, Format.JSON, Format.PDF, Format.VISIT])
def test_an_export_has_no_file_anywhere_until_it_is_whole(form, night, tmp_path, monkeypatch, qapp):
    """So a kill at that moment leaves nothing, and nor does stopping it."""
    (folder := tmp_path / "out").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))

    def stop(_):
        assert os.name == "nt" or not list(folder.iterdir())
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export(form, Selection(), folder / "log", progress=stop)
    assert not list(folder.iterdir())


@pytest.mark.parametrize("table", ["sqlite_master", "recordings", "notes"])
def test_a_damaged_journal_gives_all_that_can_be_read(table, tmp_path):
    with Journal() as journal:
        logs.record(journal, 1e9, 60, [(5, 6)], person=NAME)
        notes.add(journal, Note(NAME, 1e9, "other"))
        roots = dict(map(tuple, journal.run("SELECT name, rootpage FROM sqlite_master")))
    with journal.path.open("r+b") as file:
        file.seek((roots.get(table, 1) - 1) * 4096)
        file.write(b"\xaa" * 4096)
    remark = export(Format.CSV, Selection(), tmp_path / "log.csv")
    kinds = [row["kind"] for row in read_csv(tmp_path / "log.csv")]
    if table == "notes":
        assert kinds == ["closure"] and "were lost: care notes." in remark
    else:
        assert kinds == ["care_note", "closure"] and "Nothing was lost" in remark
