import os
import random
import zipfile

import pytest

from eyesign.core import settings
from eyesign.core.errors import JournalError
from eyesign.core.journal import backup, clips, damage, erase, job_queue, notes, people, recordings
from eyesign.core.journal.database import Journal, journal_path
from eyesign.core.records import Note, Verdict
from eyesign.core.requests import Job
from eyesign.core.settings import Camera, Settings
from support import logs


def fill(journal):
    """Two people's rows, mixed on the same pages. Returns the recording that is not Zebedee's."""
    chance = random.Random(0)
    gone = logs.record(journal, 0, 10, [(1, 2)], person="Zebedee")
    logs.annotate(journal, gone, 0, Verdict.REAL, note="Zebedee winced")
    with journal.transaction():
        for moment in range(300):
            name = chance.choice(["Zebedee", "Aiko"])
            notes.add(journal, Note(name, moment, "other", f"{name} " * chance.randrange(1, 40)))
    clips.path_for(gone.id, 0).parent.mkdir(parents=True)
    clips.path_for(gone.id, 0).write_bytes(b"Zebedee")
    return logs.record(journal, 0, 10, [(1, 2)])


def holding(home, text=b"Zebedee"):
    def content(path):
        if path.suffix != ".zip":
            return path.read_bytes()
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    return [path.name for path in home.rglob("*") if path.is_file() and text in content(path)]


def test_a_deleted_person_leaves_no_trace_on_the_disk(journal, home):
    stays = fill(journal)
    assert erase.erase_person(journal, "Zebedee") == []
    assert recordings.everything(journal) == [stays] and not holding(home)


@pytest.mark.parametrize("obstacle", ["full disk", "reader"])
def test_a_deletion_stands_if_compacting_fails_and_is_finished_later(obstacle, home):
    with Journal(wait_s=0) as journal, Journal() as reader:
        stays, run = fill(journal), journal.run

        def full(sql, *values):
            if sql == "VACUUM":
                raise JournalError("database or disk is full")
            return run(sql, *values)

        if obstacle == "reader":
            reader.run("BEGIN")
            assert len(people.everyone(reader)) == 2
        else:
            journal.run = full
        assert erase.erase_person(journal, "Zebedee") == []
        assert recordings.everything(journal) == [stays] and (home / "uncompacted").exists()
        reader.connection.rollback()
        erase.sweep()
        assert not (home / "uncompacted").exists() and not holding(home)


def test_a_person_goes_from_the_older_copies_too_and_the_others_stay(home, tmp_path):
    settings.save(Settings([Camera("rtsp://cot", "Cot", "Zebedee")]))
    with Journal() as journal:
        stays = fill(journal)
        backup.back_up(journal, tmp_path / "backup.zip")
        before_restore = backup.restore(journal, tmp_path / "backup.zip")
    made = backup.made_at(before_restore)
    journal_path().write_bytes(bytes(4096) + journal_path().read_bytes()[4096:])
    assert "Nothing was lost" in damage.repair_if_damaged()
    settings.replace_unreadable(Settings())
    assert len(holding(home)) == 5
    with Journal() as journal:
        assert erase.erase_person(journal, "Zebedee") == []
        assert not holding(home) and backup.made_at(before_restore) == made
        backup.restore(journal, before_restore)
        assert recordings.everything(journal) == [stays] and holding(home, b"rtsp://cot")
    [damaged] = home.glob("journal.sqlite.damaged-*")
    with Journal(damaged) as old:
        assert recordings.everything(old) == [stays]


def test_an_older_copy_gives_up_a_person_under_their_earlier_name(home):
    with Journal() as journal:
        fill(journal)
    damage.repair()
    with Journal() as journal:
        people.rename(journal, "Zebedee", "Zeb")
        erase.erase_person(journal, "Zeb")
    assert not holding(home)


def test_a_deleted_recording_goes_from_a_damaged_journal_too(home):
    with Journal() as journal:
        fill(journal)
    damage.repair()
    with Journal() as journal:
        [gone] = [each for each in recordings.everything(journal) if each.person == "Zebedee"]
        erase.erase_recording(journal, gone.id)
    assert not holding(home, b"winced") and len(holding(home)) == 2


@pytest.mark.parametrize("what", ["person", "recording"])
def test_no_waiting_job_brings_a_deleted_video_back(what, journal, tmp_path):
    video, other = logs.video(journal, tmp_path / "Zebedee.mp4"), Job(tmp_path / "other.mp4")
    for job in (Job(video.file), other):
        job_queue.add(journal, job)
    if what == "person":
        erase.erase_person(journal, video.person)
    else:
        erase.erase_recording(journal, video.id)
    assert job_queue.jobs(journal) == [other]


def test_what_a_deletion_that_was_cut_short_leaves_can_be_deleted_again(journal, home, monkeypatch):
    def crash(_):
        raise KeyboardInterrupt

    fill(journal)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(clips, "discard", crash)
        erase.erase_person(journal, "Zebedee")
    assert people.find(journal, "Zebedee")
    (half_written := home / ".abcd1234.part").write_text('{"person": "Zebedee"')
    os.utime(half_written, (0, 0))
    assert erase.erase_person(journal, "Zebedee") == [] and not holding(home)


@pytest.mark.posix
def test_a_folder_and_files_that_were_made_by_hand_become_private(home):
    files = [home / "settings.json", home / "journal.sqlite"]
    files[0].write_text("{}")
    files[1].touch()
    for path in (home, *files):
        path.chmod(0o777)
    settings.load()
    with Journal():
        assert {path.stat().st_mode & 0o077 for path in (home, *home.iterdir())} == {0}
