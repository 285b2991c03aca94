import random
import shutil
import sqlite3
import struct
from collections import Counter
from contextlib import closing
from datetime import date, time
from pathlib import Path

import pytest

from eyesign.app.services.exporting import export
from eyesign.core.config import Format
from eyesign.core.errors import JournalError
from eyesign.core.journal import (
    damage,
    events,
    evidence,
    face_clips,
    job_queue,
    looks,
    notes,
    outbox,
    people,
    recordings,
    writes,
)
from eyesign.core.journal.database import Journal, journal_path
from eyesign.core.journal.salvage import salvage
from eyesign.core.journal.schema import MIGRATIONS
from eyesign.core.records import Change, Handover, Note, Verdict
from eyesign.core.requests import Job, Selection
from eyesign.core.system.intervals import Cover
from eyesign.core.types import GapReason, Target
from support import logs
from support.running import read_csv

PAGE = 4096
STORED = Path(__file__).parents[2] / "stored"
STARTED = 1_780_000_000


def rows_of(path):
    with closing(sqlite3.connect(path)) as file:
        tables = file.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return Counter((t, *row) for (t,) in tables for row in file.execute(f"SELECT * FROM {t}"))


def overwrite(path, page, content):
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(content)


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    """Every kind of row, with enough events for three levels of pages."""
    path = Path(shutil.copy(STORED / "3/journal.sqlite", tmp_path_factory.mktemp("nights")))
    with Journal(path) as journal, journal.transaction():
        for night in range(36):
            started, gaps = STARTED + night * 86400, [(40, 50, GapReason.NO_FACE)]
            made = logs.watch(journal, started, 9000, range(100, 8000, 80), gaps, "Ben")
            logs.annotate(journal, made, 0, Verdict.REAL, note="長い" * 50 * night)
            for n in range(8):
                notes.add(journal, Note("Ben", started + n, "feeding", f"{n} ml"))
    return path


@pytest.fixture(scope="module")
def layout(nights):
    """Each page's number, table, kind and count of rows, by SQLite's own account."""
    with closing(sqlite3.connect(nights)) as file:
        try:
            return file.execute("SELECT pageno, name, pagetype, ncell FROM dbstat").fetchall()
        except sqlite3.OperationalError:
            pytest.skip("this SQLite does not describe its pages")


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_every_row_of_every_version_is_read_from_the_pages(version, tmp_path):
    sample = Path(shutil.copy(STORED / f"{version}/journal.sqlite", tmp_path))
    assert not salvage(sample, tmp_path / "new").tables
    with Journal(sample) as journal:
        damage.check(journal.connection)

    def rows(path):
        # The third version gave each note a random id.
        return Counter(row[2:] if row[0] == "notes" else row for row in rows_of(path).elements())

    assert rows(tmp_path / "new") == rows(sample)


@pytest.mark.parametrize("person", [None, "Aiko"])
def test_no_row_is_taken_for_one_of_a_table_that_is_like_its_own(person, journal, tmp_path):
    for at, target, problem in [(None, None, None), (time(9), Target(), "damaged")]:
        notes.add_change(journal, Change(person, date(2026, 5, 1), f"both {at}", at))
        job_queue.add(journal, Job(tmp_path / f"{at}.mp4", person, target, problem))
    notes.save_handover(journal, Handover(person, None if person else "Cot", STARTED, "left"))
    assert not salvage(journal.path, tmp_path / "new").tables
    assert rows_of(tmp_path / "new") == rows_of(journal.path)


def test_a_page_of_any_kind_costs_only_its_own_rows(nights, layout, tmp_path):
    chance, whole = random.Random(0), rows_of(nights)
    with Journal(nights, reading=True) as journal:
        tables = {n for (n,) in journal.run("SELECT name FROM sqlite_master WHERE type = 'table'")}
    kinds = {(name, kind): [] for _, name, kind, _ in layout}
    for page, name, kind, count in layout:
        kinds[name, kind].append((page, name, kind, count))
    big = {"sqlite_schema", "events", "recordings", "recordings_copy", "notes", "marks", "people"}
    chosen = [chance.choice(pages) for (name, _), pages in kinds.items() if name in big]
    for page, name, kind, count in chosen + kinds["receipts", "leaf"] + chance.sample(layout, 5):
        damaged, new = Path(shutil.copy(nights, tmp_path)), tmp_path / f"{chance.random()}"
        overwrite(damaged, page, chance.choice([bytes(PAGE), chance.randbytes(PAGE)]))
        loss, saved = salvage(damaged, new), rows_of(new)
        lost, invented = whole - saved, saved - whole
        assert {row[0] for row in lost} <= {name, *(["earlier_notes"] * (name == "notes"))}
        assert sum(row[0] == name for row in lost) <= (1 if kind == "overflow" else count), name
        # Nothing is left to show that a table's only page was empty.
        unknown = set() if count or kind != "leaf" else {name} & tables
        assert loss.tables == ({row[0] for row in lost} & {name}) | unknown, (name, kind)
        assert all(row[0] == name == "people" or "log damaged" in row for row in invented)
        assert not (lost and name == "recordings")


def test_many_damaged_pages_leave_a_journal_that_can_be_read(nights, tmp_path):
    whole = rows_of(nights)
    for seed in range(6):
        chance, damaged = random.Random(seed), Path(shutil.copy(nights, tmp_path))
        content = bytearray(damaged.read_bytes())
        for _ in range(12):
            at, size = chance.randrange(len(content) - PAGE), chance.choice([1, 40, 512, PAGE])
            content[at : at + size] = chance.randbytes(size)
        damaged.write_bytes(content[: -chance.randrange(1, 3 * PAGE)])
        assert salvage(damaged, tmp_path / f"{seed}").tables
        assert (rows_of(tmp_path / f"{seed}") & whole).total() > 0.75 * whole.total()
        with Journal(tmp_path / f"{seed}") as journal:
            damage.check(journal.connection)
            assert not journal.run("PRAGMA foreign_key_check") and people.everyone(journal)
            assert sum(len(events.reviewed(journal, e)) for e in recordings.everything(journal))


def test_lost_episodes_are_named_and_their_time_does_not_pass_for_calm(nights, layout, home):
    shutil.copy(nights, home)
    leaves = [page for page, name, kind, _ in layout if (name, kind) == ("events", "leaf")]
    overwrite(journal_path(), leaves[len(leaves) // 2], b"\xaa" * PAGE)
    content, notice = journal_path().read_bytes(), damage.repair_if_damaged()
    [kept] = home.glob("*.damaged-*[0-9]")
    assert str(kept) in notice and kept.read_bytes() == content
    assert "care notes: 289" in notice and "now counts as unobserved: 2026-" in notice
    saved = rows_of(journal_path())
    lost = rows_of(nights) - saved
    assert lost
    for _, recording, _, start_s, end_s, *_ in lost:
        gaps = [row[3:5] for row in saved if row[:3] == ("events", recording, "unobserved")]
        assert Cover(gaps).seconds(start_s, end_s) == pytest.approx(end_s - start_s)
    assert damage.repair_if_damaged() is None


def test_what_is_only_in_the_write_ahead_log_counts(journal, tmp_path):
    gone = logs.record(journal, STARTED, 10, [(1, 2)], person="Zebedee")
    journal.run("PRAGMA wal_checkpoint(TRUNCATE)")
    journal.run("DELETE FROM people WHERE name = ?", gone.person)
    stays = logs.record(journal, STARTED, 10, [(1, 2)])
    overwrite(journal_path(), 1, bytes(PAGE))
    salvage(journal_path(), tmp_path / "new")
    with Journal(tmp_path / "new") as new:
        assert recordings.everything(new) == [stays] and len(people.everyone(new)) == 1


def test_rows_that_another_program_deleted_do_not_come_back(nights, tmp_path):
    with closing(sqlite3.connect(shutil.copy(nights, tmp_path), isolation_level=None)) as file:
        file.executescript("PRAGMA secure_delete = OFF; DELETE FROM events")
    salvage(tmp_path / nights.name, tmp_path / "new")
    assert rows_of(tmp_path / "new") == rows_of(tmp_path / nights.name)


@pytest.mark.parametrize(
    ("sound", "garbled", "kinds", "lost"),
    [
        (b"left side", b"left\xffside", ["closure", "unobserved"], "care notes"),
        (b"no face", b"no fAce", ["care_note", "closure", "unobserved"], "episodes and unobserved"),
    ],
)
def test_a_garbled_value_on_a_sound_page_costs_only_its_row(sound, garbled, kinds, lost, tmp_path):
    with Journal() as journal:
        recording = logs.watch(journal, STARTED, 60, [5], [(20, 30, GapReason.NO_FACE)])
        notes.add(journal, Note("Aiko", STARTED, "turning", "left side"))
    journal_path().write_bytes(journal_path().read_bytes().replace(sound, garbled))
    assert damage.is_damaged()
    remark = export(Format.CSV, Selection(), tmp_path / "log.csv")
    assert sorted({row["kind"] for row in read_csv(tmp_path / "log.csv")}) == kinds
    assert f"were lost: {lost}" in remark
    with Journal() as journal:
        gaps = [each.interval for each in events.detected(journal, recording) if each.reason]
    assert Cover(gaps).seconds(20, 30) == 10


def test_an_index_that_hides_a_note_is_made_anew():
    with Journal() as journal:
        notes.add(journal, note := Note("Aiko", STARTED, "turning"))
        [(page,)] = journal.run("SELECT rootpage FROM sqlite_master WHERE name = 'notes_by_moment'")
    content = journal_path().read_bytes()[(page - 1) * PAGE :][:PAGE]
    overwrite(journal_path(), page, content.replace(STARTED.to_bytes(4), bytes(4)))
    assert "Nothing was lost" in damage.repair_if_damaged()
    with Journal() as journal:
        assert notes.between(journal, STARTED, STARTED + 1) == [note]


def test_a_time_that_no_clock_shows_is_damage():
    with Journal() as journal:
        notes.add(journal, Note("Aiko", STARTED + 0.25, "turning"))
    sound = struct.pack(">d", STARTED + 0.25)
    journal_path().write_bytes(journal_path().read_bytes().replace(sound, b"\x7f" * 8))
    assert "were lost: care notes" in damage.repair_if_damaged()


def test_a_garbled_blob_costs_only_its_row(home):
    shutil.copy(STORED / "4/journal.sqlite", home)
    with Journal() as journal:
        video = recordings.get(journal, min(looks.indexed(journal)))
        trace, seen = evidence.trace_of(journal, video.id), looks.of(journal, video.id)
        for row in ("traces VALUES (?1, 1e6, ?2)", "looks VALUES (?1, 1e6, 1e6, ?2)"):
            journal.run(f"INSERT INTO {row}", video.id, bytes(9))
        face_clips.add_marked(journal, "garbled", video.id, (0, 1), bytes(9))
        assert evidence.trace_of(journal, video.id).tobytes() == trace.tobytes()
        assert len(looks.of(journal, video.id)) == len(seen) > 0
        assert face_clips.get(journal, "garbled") is None


@pytest.mark.posix
def test_no_write_goes_unnoticed_into_a_journal_that_was_set_aside(journal):
    note = Note("Aiko", 5, "turning")
    damage.repair()
    outbox.save([outbox.Entry("killed", 1, writes.encode(notes.add, [note]))], 0)
    for write in (outbox.deliver, lambda journal: notes.save_pause(journal, 1, 2)):
        with pytest.raises(JournalError, match="deleted or replaced"):
            write(journal)
    with Journal() as new:
        outbox.deliver(new)
        assert notes.between(new, 0, 10) == [note]
