from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import pytest

from eyesign.core import settings
from eyesign.core.errors import EyesignError, JournalError
from eyesign.core.journal import backup, clips, erase, events, people, places, recordings
from eyesign.core.journal.damage import repair_if_damaged
from eyesign.core.journal.database import Journal, journal_path
from eyesign.core.records import Verdict
from eyesign.core.system.owners import this_process
from eyesign.core.types import Event
from support import logs


@pytest.mark.posix
def test_the_journal_is_private_and_in_wal_mode(journal, home):
    logs.record(journal, 0, 10)
    assert journal.run("PRAGMA journal_mode")[0][0] == "wal"
    assert journal.run("PRAGMA fullfsync")[0][0] == 1
    assert {path.stat().st_mode & 0o077 for path in home.iterdir()} == {0}


def test_copies_that_start_and_write_together_lose_nothing():
    with ProcessPoolExecutor(3, mp_context=get_context("spawn")) as pool:
        list(pool.map(logs.record_many, [20] * 3))
    with Journal() as journal:
        assert len(recordings.everything(journal)) == 60
        assert len(people.everyone(journal)) == 1
    assert repair_if_damaged() is None


def test_a_newer_journal_is_left_alone():
    with Journal() as journal:
        journal.run("PRAGMA user_version = 99")
    with pytest.raises(JournalError, match="newer eyesign"):
        repair_if_damaged()
    assert journal_path().exists()


def test_a_name_is_one_person_in_any_case_and_stays_text(journal):
    name = "Émi'); DROP TABLE people; --"
    recording = logs.record(journal, 0, 10, person=name)
    assert people.named(journal, f" {name.upper()} ").name == name
    people.rename(journal, name, "Emi")
    assert recordings.get(journal, recording.id).person == "Emi"


@pytest.mark.parametrize(("typed", "name"), [("null", "null"), ("7", "7"), (" A\n B ", "A B")])
def test_a_name_comes_back_as_one_line_of_text(typed, name, journal):
    assert logs.record(journal, 0, 10, person=typed).person == name


def test_a_backup_restores_everything_and_keeps_what_it_replaces(journal, tmp_path):
    recording = logs.record(journal, 0, 10, [(1, 2)])
    logs.annotate(journal, recording, 0, Verdict.REAL)
    clip = clips.path_for(recording.id, 0)
    clip.parent.mkdir(parents=True)
    clip.write_bytes(b"clip")
    settings.save(settings.Settings(night=True))
    before = events.reviewed(journal, recording)
    backup.back_up(journal, tmp_path / "backup.zip")
    erase.erase_everything(journal)
    assert not recordings.everything(journal) and not clip.exists() and not settings.load()[0].night
    later = logs.record(journal, 50, 10, person="Ben")
    kept = backup.restore(journal, tmp_path / "backup.zip")
    assert (
        recordings.everything(journal) == [recording]
        and events.reviewed(journal, recording) == before
    )
    assert clip.read_bytes() == b"clip" and settings.load()[0].night
    backup.restore(journal, kept)
    assert recordings.everything(journal) == [later]


def test_a_watch_that_was_running_at_a_backup_ends_there_once_it_is_restored(journal, tmp_path):
    running = logs.watch(journal, 0, 10, [1], owner=this_process())
    places.raise_alarm(journal, "cot", running.id, 1)
    backup.back_up(journal, tmp_path / "backup.zip")
    recordings.save(journal, ended := replace(running, owner=None))
    backup.restore(journal, tmp_path / "backup.zip")
    assert recordings.everything(journal) == [ended] and not places.unanswered(journal, "cot")


def test_restoring_something_else_changes_nothing(journal, tmp_path):
    recording = logs.record(journal, 0, 10)
    (tmp_path / "other.zip").write_bytes(b"not a zip")
    with pytest.raises(EyesignError, match="not an eyesign backup"):
        backup.restore(journal, tmp_path / "other.zip")
    assert recordings.everything(journal) == [recording]


@pytest.mark.parametrize(
    ("verdict", "added", "stays"),
    [
        (Verdict.REAL, False, True),
        (Verdict.UNSURE, True, True),
        (Verdict.UNSURE, False, False),
        (None, False, False),
    ],
)
def test_an_episode_that_is_no_longer_found_stays_only_on_a_persons_word(
    journal, verdict, added, stays
):
    recording = logs.record(journal, 0, 10, [(1, 2)])
    logs.annotate(journal, recording, 0, verdict, added=added, note="a wince")
    assert len(events.detected(journal, recording)) == 1
    recordings.forget_results(journal, recording.id, 0)
    assert len(events.reviewed(journal, recording)) == stays
    events.save(journal, recording.id, Event(1, 2, 0.9))
    assert [each.note for each in events.reviewed(journal, recording)] == ["a wince"]
