"""What eyesign showed or was told is in the journal, or the caregiver is told that it is not."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from eyesign.app.services import exporting
from eyesign.app.services import notes as care_notes
from eyesign.app.services.exporting import export
from eyesign.app.services.monitoring import unstored_lines
from eyesign.core.config import Format
from eyesign.core.journal import (
    backup,
    damage,
    erase,
    notes,
    outbox,
    people,
    recordings,
)
from eyesign.core.journal.database import Journal, journal_path
from eyesign.core.monitor.snapshot import Alert, Notice
from eyesign.core.records import Note
from eyesign.core.requests import Selection
from eyesign.core.types import GapReason
from support import journal_faults
from support.bedside import Bedside
from support.journal_faults import FULL, full, locked
from support.running import read_csv
from support.shades import AWAY, CALM, TIGHT, load, score_by_shade


@pytest.fixture(autouse=True)
def _faults(monkeypatch):
    journal_faults.prepare(monkeypatch)
    score_by_shade(monkeypatch)


class Night:
    """A watch in which things happen at random, and all that its caregiver saw and did."""

    def __init__(self, monkeypatch, seed):
        self.chance, self.bedside = random.Random(seed), Bedside(monkeypatch, load_pipeline=load)
        self.monitor, self.cot = self.bedside.monitor, self.bedside.plug_in()
        self.bedside.frames_per_sync = 100
        self.answers, self.notes, self.told, self.blind_s = {}, {}, [], 0.0
        """`answers` has each alert, and when it was answered."""
        self.show([CALM] * 2)

    def show(self, pictures):
        self.bedside.show(self.cot, pictures)
        for event in self.bedside.events():
            if isinstance(event, Alert) and event.sounds:
                self.answers[event.episode] = None
            elif isinstance(event, Notice):
                self.told.append(str(event))

    def go_on(self, least=1, most=5):
        for _ in range(self.chance.randint(least, most)):
            self.chance.choice([self.squeeze, self.answer, self.note, self.turn_away])()

    def squeeze(self):
        self.show([TIGHT] * 5 + [CALM] * 7)

    def answer(self):
        self.monitor.acknowledge(self.bedside.status(self.cot).id)
        self.bedside.sync()
        now = self.bedside.clock.wall()
        self.answers = {episode: moment or now for episode, moment in self.answers.items()}

    def note(self):
        if self.notes and self.chance.random() < 0.5:
            note = self.chance.choice(list(self.notes.values()))
            care_notes.write(self.monitor, note := replace(note, text=f"{note.text}!"))
        else:
            care_notes.write(
                self.monitor,
                note := Note("Aiko", self.bedside.clock.wall(), "turning"),
                is_new=True,
            )
        self.notes[note.id] = note

    def turn_away(self):
        self.show([AWAY] * 6 + [CALM] * 4)
        self.blind_s += 6 / 15

    def logged(self):
        """The journal's answers and notes, in the same form."""
        log = self.bedside.log()
        answers = {
            (recording.id, recording.started + event.start_s): event.acknowledged
            for recording, found in log
            for event in found
            if not event.reason
        }
        with Journal() as journal:
            return answers, {note.id: note for note in notes.between(journal, 0, 1e10)}


@pytest.fixture
def night(monkeypatch, seed):
    made = Night(monkeypatch, seed)
    yield made
    made.bedside.close()


@pytest.mark.parametrize("seed", range(4))
def test_a_locked_or_full_journal_only_delays_the_log(night):
    for _ in range(4):
        night.go_on(0, 2)
        night.bedside.sync()
        with night.chance.choice([locked, full])():
            night.go_on()
            night.squeeze()
            assert night.bedside.status(night.cot).alerts
            assert "Logging has stopped" in str(night.monitor.health().warnings[0])
            assert {kept for _, kept in night.monitor.writer.unstored()} == {not FULL.is_set()}
            assert {
                note.id: note for note in care_notes.between(night.monitor, 0, 1e10)
            } == night.notes
    assert night.logged() == (night.answers, night.notes)
    assert night.bedside.unobserved_s(GapReason.NO_FACE) == pytest.approx(night.blind_s, abs=0.01)
    assert not (night.monitor.health().warnings or night.told or unstored_lines(night.monitor))
    assert not list(outbox.folder().iterdir())


@pytest.mark.posix
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("fault", ["folder deleted", "journal deleted", "restored", "moved over"])
def test_a_journal_that_loses_entries_is_reported_and_takes_all_that_follows(
    fault, night, home, tmp_path
):
    night.go_on()
    with Journal() as journal:
        journal.run("VACUUM INTO ?", str(tmp_path / "earlier"))
    night.go_on()
    night.squeeze()
    lost = max(night.answers, key=lambda episode: episode[1])
    if fault == "folder deleted":
        shutil.move(home, tmp_path / "bin")
        shutil.rmtree(tmp_path / "bin")
    elif fault == "restored":
        with closing(sqlite3.connect(tmp_path / "earlier")) as earlier, Journal() as journal:
            earlier.backup(journal.connection)
    else:
        for suffix in ("-wal", "-shm"):
            Path(f"{journal_path()}{suffix}").unlink()
        moved = fault == "moved over"
        (tmp_path / "earlier").replace(journal_path()) if moved else journal_path().unlink()
    before, night.notes = set(night.answers), {}
    night.go_on()
    night.squeeze()
    answers, stored_notes = night.logged()
    later = {episode: moment for episode, moment in night.answers.items() if episode not in before}
    assert later.items() <= answers.items() and night.notes.items() <= stored_notes.items()
    [warning] = night.monitor.health().warnings
    assert "may be missing" in str(warning) and unstored_lines(night.monitor) == [str(warning)]
    # The time of what was lost does not pass for calm time.
    [(recording, found)] = night.bedside.log()
    [gap] = [event for event in found if event.reason is GapReason.LOG_DAMAGED]
    assert lost not in answers and gap.start_s < lost[1] + 0.1 - recording.started < gap.end_s


@pytest.mark.posix
@pytest.mark.parametrize("seed", range(3))
def test_a_journal_that_another_program_sets_aside_loses_nothing(night):
    night.go_on()
    night.bedside.sync()
    subprocess.run([sys.executable, "-c", SET_ASIDE], check=True)
    night.go_on()
    night.squeeze()
    assert night.logged() == (night.answers, night.notes)
    assert night.told == ["The journal was deleted or replaced. Logging goes on."]
    assert not unstored_lines(night.monitor)


SET_ASIDE = f"import {damage.__name__} as damage; damage.repair()"
# Prints each step once the writer has promised it, as a screen would show it.
TAKING_NOTES = """
import itertools
from eyesign.core.journal import notes
from eyesign.core.monitor.writer import Writer
from eyesign.core.records import Note, Subject
from eyesign.core.system.clock import Clock

writer, subject = Writer(lambda _: None, Clock(), lambda: True), Subject("note", "Aiko", 0)
writer.promise(subject, notes.add, Note("Aiko", 5, "turning", "0", id="a"))
for step in itertools.count(1):
    writer.promise(subject, notes.correct, Note("Aiko", 5, "turning", str(step), id="a"), step)
    print(step, flush=True)
"""


def killed_while_locked(steps):
    """Return how many steps had been shown."""
    command = [sys.executable, "-c", TAKING_NOTES]
    with locked(), subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        shown = [child.stdout.readline() for _ in range(steps)]
        child.kill()
        return len(shown) + len(child.stdout.readlines())


@pytest.mark.parametrize("seed", range(3))
def test_after_kill_9_under_a_lock_all_is_stored_once(seed, tmp_path):
    chance = random.Random(seed)
    shown = killed_while_locked(chance.randint(1, 300))
    files = sorted(shutil.copytree(outbox.folder(), tmp_path / "copy").glob("*.json"))
    with Journal() as journal:
        # As if each delivery had been killed in turn, before it removed its files.
        for count in (chance.randint(1, len(files)), len(files), chance.randint(1, len(files))):
            shutil.rmtree(outbox.folder())
            outbox.folder().mkdir()
            for path in files[:count]:
                shutil.copy(path, outbox.folder())
            assert outbox.deliver(journal) == outbox.Delivery()
        wordings = [note.text for _, note in notes.earlier(journal, "a")]
        wordings.append(notes.get(journal, "a").text)
    assert wordings == list(map(str, range(len(wordings)))) and len(wordings) > shown


def abandoned(monkeypatch, seed):
    """Return a night that ended while the journal was locked."""
    night = Night(monkeypatch, seed)
    night.go_on()
    night.bedside.sync()
    with locked():
        night.go_on()
        night.note()
        night.squeeze()
        night.bedside.close()
    assert all("waits for the next start" in line for line in unstored_lines(night.monitor))
    return night


def test_the_next_watch_stores_what_waited_and_rings_for_it(monkeypatch):
    first = abandoned(monkeypatch, 0)
    with locked():
        second = Night(monkeypatch, 1)
    with closing(second.bedside):
        second.bedside.sync()
        assert second.logged() == (first.answers, first.notes)
        assert second.bedside.status(second.cot).episodes[-1] == list(first.answers)[-1]
        second.answer()
        now = second.bedside.clock.wall()
        assert second.logged()[0] == {each: moment or now for each, moment in first.answers.items()}


def test_an_export_and_a_backup_have_what_waited(monkeypatch, tmp_path):
    night = abandoned(monkeypatch, 0)
    waiting = shutil.copytree(outbox.folder().parent, tmp_path / "home")
    monkeypatch.setattr(exporting, "Journal", partial(Journal, wait_s=0))
    with locked():
        assert "are left out" in export(Format.CSV, Selection(), tmp_path / "log.csv")
    assert export(Format.CSV, Selection(), tmp_path / "log.csv") == ""
    kinds = [row["kind"] for row in read_csv(tmp_path / "log.csv")]
    assert (kinds.count("closure"), kinds.count("care_note")) == (
        len(night.answers),
        len(night.notes),
    )
    monkeypatch.setenv("EYESIGN_HOME", str(waiting))
    with Journal() as journal:
        backup.back_up(journal, tmp_path / "backup.zip")
        erase.erase_everything(journal)
        backup.restore(journal, tmp_path / "backup.zip")
        assert len(notes.between(journal, 0, 1e10)) == len(night.notes)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("what", ["person", "recording", "everything"])
def test_what_is_deleted_does_not_come_back(what, seed, monkeypatch, home):
    [id] = {id for id, _ in abandoned(monkeypatch, seed).answers}
    with Journal() as journal:
        {
            "person": partial(erase.erase_person, name="Aiko"),
            "recording": partial(erase.erase_recording, recording_id=id),
            "everything": erase.erase_everything,
        }[what](journal)
    gone = (id if what == "recording" else "Aiko").encode()
    assert not [path for path in home.rglob("*") if path.is_file() and gone in path.read_bytes()]
    Bedside(monkeypatch).close()
    with Journal() as journal:
        assert not recordings.everything(journal)
        assert what == "recording" or not people.everyone(journal)
