"""What outlasts a restart, and what a troubled journal may not take away."""

import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from eyesign.core.journal import damage, database, erase, people, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.snapshot import Notice
from eyesign.core.monitor.states import State
from eyesign.core.person import Eyes, Person
from eyesign.core.settings import Camera
from eyesign.core.types import Area, Target
from support.bedside import Bedside
from support.running import wait_until

AIKO = Person("Aiko", Eyes.LEFT, 2)


@pytest.fixture
def start(monkeypatch):
    """Each call ends the last run and begins another."""
    runs = []

    def again():
        for run in runs[-1:]:
            run.close()
        runs.append(Bedside(monkeypatch))
        return runs[-1]

    yield again
    runs[-1].close()


@pytest.fixture
def aiko():
    with Journal() as journal:
        people.named(journal, "Aiko")
        people.save(journal, AIKO)


def notices(bedside):
    return " ".join(str(event) for event in bedside.events() if isinstance(event, Notice))


def test_an_unanswered_alarm_comes_back_until_it_is_answered(start, squeeze):
    bedside = start()
    bedside.play(bedside.plug_in(), squeeze)
    bedside = start()
    other, cot = bedside.plug_in("Other", "Ben"), bedside.plug_in()
    assert (bedside.status(cot).state, bedside.status(other).alerts) == (State.ALERT, 0)
    assert Tone.CHIME in bedside.events()
    bedside.monitor.acknowledge(bedside.status(cot).id)
    assert [bool(e.acknowledged) for _, es in bedside.log() for e in es if not e.reason] == [True]
    bedside = start()
    assert not bedside.status(bedside.plug_in()).alerts


def test_an_alarm_that_comes_back_keeps_the_name_of_its_sign(start, squeeze, journal):
    bedside = start()
    bedside.play(bedside.plug_in(), squeeze)
    bedside = start()
    journal.run("UPDATE events SET sign = 'Frown' WHERE kind = 'closure'")
    status = bedside.status(bedside.plug_in())
    assert (status.state, status.sign.name) == (State.ALERT, "Frown")


def test_a_camera_keeps_its_number(start):
    bedside = start()
    first, *rest = (bedside.plug_in(name, None) for name in "ABC")
    bedside.monitor.remove_camera(bedside.status(first).id)
    bedside.sync()
    assert [bedside.status(device).number for device in rest] == [2, 3]
    bedside = start()
    assert [bedside.status(bedside.plug_in(name, None)).number for name in "CDA"] == [3, 4, 1]


def test_each_persons_bed_is_remembered_for_that_camera_only(start):
    left, right = Target(Area(0, 0, 0.5, 1)), Target(spot=(0.8, 0.5))

    def change(**changes):
        bedside.monitor.change_camera(bedside.status(cot).id, **changes)
        bedside.sync()
        return bedside.status(cot).target

    bedside = start()
    cot = bedside.plug_in(person=None)
    assert change(target=left) == change(person="Aiko") == left
    assert (change(person="Ben"), change(target=right)) == (Target(), right)
    assert change(person="Aiko") == left
    bedside = start()
    cot = bedside.plug_in(person="ben")
    assert bedside.status(cot).target == right
    assert bedside.status(bedside.plug_in("Chair", "Ben")).target == Target()


def test_what_was_filmed_before_the_name_was_given_is_deleted_with_the_person(start, journal):
    bedside = start()
    cot = bedside.plug_in(person=None)
    bedside.monitor.change_camera(bedside.status(cot).id, person="Aiko")
    bedside.sync()
    start().sync()
    erase.erase_person(journal, "Aiko")
    assert recordings.everything(journal) == []


def test_a_second_copy_leaves_a_camera_to_the_first(start, monkeypatch):
    first = start()
    cot = first.plug_in()
    with closing(Bedside(monkeypatch)) as second:
        second.plug_in()
        assert "already watching Cot" in notices(second) and not second.monitor.health().cameras
        first.monitor.remove_camera(first.status(cot).id)
        first.sync()
        assert second.status(second.plug_in())


def test_a_writers_lock_changes_nobodys_settings(start, aiko, journal):
    with journal.transaction():
        bedside = start()
        bedside.plug_in()
    [(recording, _)] = bedside.log()
    assert recording.eyes is Eyes.LEFT


def test_settings_that_cannot_be_read_are_a_warning_until_they_can(start, aiko):
    with closing(sqlite3.connect(database.journal_path())) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        bedside = start()
        cot = bedside.plug_in()
        assert "Aiko is watched with the usual" in str(bedside.monitor.health().warnings[1])
        usual = bedside.status(cot).threshold
    bedside.idle(4, step_s=2)
    wait_until(lambda: bedside.status(cot).threshold < usual)
    wait_until(lambda: not bedside.monitor.health().warnings)


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        (b"CREATE TABLE notes", b"CREATE \xff\xfeBLE notes"),
        (b"peak_score", b"pXak_score"),
    ],
)
def test_damage_in_the_schemas_text_stops_no_alarm_and_is_reported(
    text, garbled, start, aiko, squeeze
):
    path = database.journal_path()
    path.write_bytes(path.read_bytes().replace(text, garbled))
    bedside = start()
    cot = bedside.plug_in()
    told = []
    wait_until(lambda: told.append(notices(bedside)) or "was damaged" in "".join(told))
    assert "Nothing was lost" in "".join(told)
    # Left to itself it would read the profile again in mid-squeeze, and drop a frame for that.
    bedside.monitor.watch(replace(cot.source, person="Aiko"))
    bedside.sync()
    bedside.play(cot, squeeze)
    assert bedside.status(cot).alerts and any(not e.reason for _, es in bedside.log() for e in es)


def test_watching_does_not_wait_for_the_journals_check(start, aiko, squeeze, monkeypatch):
    checked = threading.Event()
    monkeypatch.setattr(damage, "is_damaged", lambda: checked.wait(90))
    bedside = start()
    cot = bedside.plug_in()
    bedside.play(cot, squeeze)
    assert bedside.status(cot).alerts
    checked.set()
    wait_until(lambda: "carried over" in notices(bedside))
    [(recording, found)] = bedside.log()
    assert recording.eyes is Eyes.LEFT and sum(not event.reason for event in found) == 1
    with Journal() as journal:
        assert people.everyone(journal) == [AIKO]


def test_a_new_password_is_the_same_camera(start):
    bedside, source = start(), Camera("rtsp://a:old@127.0.0.1:1/cot", "Cot")
    bedside.monitor.watch(source)
    bedside.monitor.watch(replace(source, address="rtsp://a:new@127.0.0.1:1/cot"))
    assert "already watching" in notices(bedside)
