"""Beds' names and care notes, through the monitor. No camera here gives a picture."""

import hashlib
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from types import SimpleNamespace

import pytest

from eyesign.app.host import supervisor
from eyesign.app.services import notes as care_notes
from eyesign.app.services.monitoring import WatchOptions, unstored_lines
from eyesign.app.services.pipelines import pipeline_for
from eyesign.app.terminal.headless import _Lines
from eyesign.core import settings
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import SourceError
from eyesign.core.journal import notes, places, recordings
from eyesign.core.journal.database import journal_path
from eyesign.core.monitor import beds, messages, writer
from eyesign.core.records import Care, Note
from eyesign.core.settings import Settings
from eyesign.core.types import Area, Target
from eyesign.core.video.sources import source_for
from support.bedside import Bedside

HOST = "rtsp://127.0.0.1:1"
FIRST, SECOND, THIRD = (
    source_for(f"rtsp://nurse:s3cr%65t@127.0.0.1:1/ch{n}?pwd=hunter2") for n in (1, 2, 3)
)


@pytest.fixture
def restart(monkeypatch):
    running, load = [], cache(partial(pipeline_for, PipelineConfig()))

    def start(*sources, stored=None):
        while running:
            running.pop().close()
        running.append(bedside := Bedside(monkeypatch, stored, load))
        for source in WatchOptions(list(sources)).resolve(bedside.settings):
            bedside.monitor.watch(source)
        bedside.sync()
        return bedside

    yield start
    running.pop().close()


def names(bedside):
    bedside.sync()
    return [camera.name for camera in bedside.monitor.health().cameras]


def test_beds_of_one_recorder_differ_and_keep_their_names(restart, journal):
    assert names(restart(FIRST, SECOND)) == [HOST, f"{HOST} (2)"]
    bedside = restart(SECOND, THIRD)
    assert names(bedside) == [f"{HOST} (2)", f"{HOST} (3)"]
    care_notes.write(
        bedside.monitor,
        Note(None, bedside.clock.wall(), Care.TURNING, bed=f"{HOST} (2)"),
        is_new=True,
    )
    bedside.monitor.name_bed(SECOND.address, " Room  3 ")
    bedside.monitor.name_bed(THIRD.address, "ROOM ３")
    assert names(bedside) == ["Room 3", f"{HOST} (3)"]
    assert [str(event) for event in bedside.events()][1:] == ["Another bed has that name."]
    # The recording that was running goes on under the new name.
    logged = sorted(each.name for each in recordings.everything(journal))
    assert logged == ["Room 3", HOST, f"{HOST} (2)", f"{HOST} (3)"]
    assert [note.bed for note in notes.between(journal, 0, 1e10)] == ["Room 3"]
    new_password = source_for(SECOND.address.replace("s3cr%65t", "other"))
    assert names(restart(new_password, FIRST)) == ["Room 3", HOST]


def test_a_name_passes_to_the_camera_that_replaces_another(restart):
    assert names(restart(replace(FIRST, chosen="Cot"))) == ["Cot"]
    assert names(restart(replace(SECOND, chosen="cot"))) == ["cot"]
    bedside = restart(FIRST, SECOND)
    assert names(bedside) == [HOST, "cot"]
    bedside.monitor.name_bed(SECOND.address, "")
    assert names(bedside) == names(restart(FIRST, SECOND)) == [HOST, f"{HOST} (2)"]


@pytest.mark.parametrize(
    "address",
    [
        "rtsp://nurse:{}@127.0.0.1:1/ch{}",
        "http://127.0.0.1:1/video.cgi?user=nurse&pwd={}&channel={}",
        "http://127.0.0.1:1/video.cgi?loginpas={}&token=ch{}",
        "rtsp://127.0.0.1:1/user=nurse_password={}_channel={}_stream=0.sdp",
    ],
)
def test_a_new_password_keeps_the_name_person_and_area_of_that_camera_only(address, restart):
    old, new, other = (source_for(address.format(*each)) for each in (("a", 1), ("b", 1), ("a", 2)))
    bedside, left = restart(), Target(Area(0, 0, 0.5, 1))
    bedside.monitor.add_camera(replace(old, person="Aiko", chosen="Cot", target=left), aimed=True)
    bedside.sync()
    first, second = restart(new, other, stored=settings.load()[0]).monitor.health().cameras
    assert (first.name, first.number, first.person, first.target) == ("Cot", 1, "Aiko", left)
    assert (second.named, second.number, second.person) == (False, 2, None)


def test_a_camera_that_was_stored_with_its_password_in_its_place_is_still_known(restart, journal):
    left = Target(Area(0, 0, 0.5, 1))
    place = hashlib.sha256(b"rtsp://127.0.0.1:1/ch1?pwd=hunter2").hexdigest()[:16]
    places.save_camera(journal, place, 3, "Cot", False)
    places.save_target(journal, "Aiko", place, left)
    new = source_for(FIRST.address.replace("hunter2", "other"))
    bedside = restart(replace(new, person="Aiko"), stored=Settings(cameras=[FIRST]))
    [camera] = bedside.monitor.health().cameras
    assert (camera.name, camera.number, camera.target) == ("Cot", 3, left)


@pytest.mark.parametrize(
    "typed", [FIRST.address, "nurse:x@cot", "Cot s3cret", "hunter2", "x" * 41, "Camera 2", "ｃｏｔ"]
)
def test_names_that_are_refused(typed):
    with pytest.raises(SourceError):
        beds.checked(typed, FIRST, [replace(SECOND, number=2), replace(THIRD, chosen="Cot")])


def test_headless_lines_add_a_number_only_where_two_beds_need_it(restart):
    def printed(bedside):
        said = []
        lines = _Lines(SimpleNamespace(say=lambda line, **_: said.append(line)), bedside.monitor)
        for camera in bedside.monitor.health().cameras:
            lines.show(camera)
        return [line.split(": ")[0] for line in said]

    bedside = restart(FIRST, SECOND, replace(THIRD, chosen="Cot"))
    assert printed(bedside) == [HOST, f"{HOST} (2)", "Cot"]
    for id in (1, 3):
        bedside.monitor.remove_camera(id)
    assert names(bedside) == [f"{HOST} (2)"] and printed(bedside) == [HOST]


def test_a_password_without_its_at_sign_reaches_no_name():
    assert source_for("rtsp://admin:secret10.0.0.2:554/live").bed == "rtsp://admin"


def test_messages_give_a_chosen_name_but_no_address_and_the_person_only_if_asked():
    sources = [replace(FIRST, person="Aiko", chosen="Cot"), replace(SECOND, number=2, twin=True)]
    sources = supervisor.cameras_in(supervisor.line_of(sources))
    assert messages.context(sources, 0, Settings()).endswith("(Cot, camera 2)")
    with_names = messages.context(sources, 0, Settings(notify_with_name=True))
    assert with_names.endswith("(Aiko · Cot, camera 2)")


def test_notes_from_before_the_person_was_named_become_theirs(restart, journal):
    bedside = restart(FIRST, SECOND)
    for ago_s, bed in ((9, HOST), (0, HOST), (0, f"{HOST} (2)")):
        care_notes.write(
            bedside.monitor,
            Note(None, bedside.clock.wall() - ago_s, Care.FEEDING, bed=bed),
            is_new=True,
        )
    bedside.monitor.change_camera(1, person="Aiko")
    bedside.sync()
    assert [note.person for note in notes.between(journal, 0, 1e10)] == [None, "Aiko", None]


def test_notes_and_their_undoing_outlast_a_locked_journal(restart, journal, monkeypatch):
    monkeypatch.setattr(writer, "_WAIT_S", 0.01)
    bedside = restart()
    monitor, kept, undone = bedside.monitor, Note("Aiko", 5, "Nappy"), Note("Aiko", 6, "suction")
    with closing(sqlite3.connect(journal_path())) as other:
        other.execute("BEGIN IMMEDIATE")
        care_notes.write(monitor, kept, is_new=True)
        care_notes.write(monitor, undone, is_new=True)
        care_notes.write(monitor, replace(undone, deleted=True))
        care_notes.write(monitor, kept := replace(kept, text="wet"))
        for _ in range(3):
            monitor.pause_sound(1)
        bedside.sync()
        assert care_notes.between(monitor, 0, 10) == [kept] and not notes.between(journal, 0, 10)
        assert unstored_lines(monitor)[-1].endswith("for the next start: Nappy wet")
    bedside.sync()
    assert notes.between(journal, 0, 10) == [kept] and not unstored_lines(monitor)
    assert [before for _, before in notes.earlier(journal, undone.id)] == [undone]
