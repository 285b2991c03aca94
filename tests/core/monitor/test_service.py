import json
import threading
from dataclasses import asdict

import pytest

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core import settings
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import RefusedError
from eyesign.core.journal import erase, people, recordings
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.snapshot import Alert
from eyesign.core.monitor.states import State
from eyesign.core.settings import Camera
from support.bedside import Bedside
from support.running import wait_until
from support.servers import free_port


def test_every_reader_gets_every_event_once(bedside, cot, squeeze):
    first, second = bedside.monitor.subscribe(), bedside.monitor.subscribe()
    bedside.play(cot, squeeze)
    heard = first()
    assert [type(event) for event in heard] == [Alert, Tone] and heard[0].sounds
    assert (second(), first(), second()) == (heard, [], [])


def test_a_snapshot_is_plain_data_without_the_password(bedside):
    bedside.monitor.watch(Camera(f"rtsp://nurse:secret@127.0.0.1:{free_port()}/a", "Cot"))
    wait_until(lambda: any(camera.problem for camera in bedside.monitor.health().cameras))
    text = json.dumps(asdict(bedside.monitor.health()))
    assert "cannot be reached" in text and "secret" not in text


def test_an_alarm_is_raised_and_answered_while_a_model_loads(monkeypatch, bundle, calm, squeeze):
    loading, release = threading.Event(), threading.Event()

    def load(name):
        if name == "Ben":
            loading.set()
            assert release.wait(90)
        return pipeline_for(PipelineConfig(), name)

    bedside = Bedside(monkeypatch, load_pipeline=load)
    try:
        cot = bedside.plug_in()
        bedside.play(cot, calm)
        bedside.monitor.watch(Camera("camera:other", "Other", "Ben"))
        assert loading.wait(90)
        monkeypatch.setattr(bedside, "sync", lambda: None)
        bedside.play(cot, squeeze)
        wait_until(lambda: bedside.status(cot).state is State.ALERT)
        bedside.monitor.acknowledge(bedside.status(cot).id)
        wait_until(lambda: bedside.status(cot).state is State.WATCHING)
    finally:
        release.set()
        bedside.close()


def test_one_press_answers_the_earliest_person_on_all_their_cameras(bedside, squeeze):
    devices = [bedside.plug_in(*each) for each in [("A", "Aiko"), ("B", "Ben"), ("C", "Ben")]]
    for device in devices[::-1]:
        bedside.play(device, squeeze[:45])
    snapshot = bedside.monitor.health()
    assert [camera.name for camera in snapshot.ranked() if camera.alerts][-1] == "A"
    bedside.monitor.acknowledge(*snapshot.answered_with(snapshot.ranked()[0]))
    bedside.sync()
    assert [camera.alerts for camera in bedside.monitor.health().cameras] == [1, 0, 0]


def test_an_added_camera_is_remembered_through_a_rename_until_it_is_removed(bedside, journal):
    monitor = bedside.monitor
    monitor.watch(Camera("camera:once", "Once"))
    monitor.add_camera(Camera("camera:kept", "Kept", "Aiko"))
    bedside.sync()
    people.rename(journal, "Aiko", "Emi")
    monitor.person_changed("Aiko", "Emi")
    bedside.sync()
    kept, stored = monitor.health().cameras[1], settings.load()[0]
    assert (kept.person, stored.cameras[0].person, stored.watching) == (
        "Emi",
        "Emi",
        ["camera:kept"],
    )
    monitor.remove_camera(kept.id)
    bedside.sync()
    monitor.acknowledge(kept.id)
    assert bedside.events() == [] and settings.load()[0].watching == []


def test_nothing_that_is_being_written_can_be_deleted(bedside, cot, journal):
    [live] = recordings.everything(journal)
    for delete, *what in [
        (erase.erase_person, "Aiko"),
        (erase.erase_recording, live.id),
        (erase.erase_everything,),
    ]:
        with pytest.raises(RefusedError):
            delete(journal, *what)
    erase.erase_person(journal, people.named(journal, "Ben").name)
    bedside.monitor.remove_camera(bedside.status(cot).id)
    bedside.sync()
    erase.erase_person(journal, "Aiko")
    assert recordings.everything(journal) == [] == people.everyone(journal)
