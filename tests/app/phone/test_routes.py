"""What a paired phone sees and does."""

import json
from datetime import datetime

import cv2
import numpy as np
import pytest

from eyesign.app.services import storage
from eyesign.app.services.episodes import Editor
from eyesign.app.services.exporting import export
from eyesign.core import settings
from eyesign.core.config import Format
from eyesign.core.journal import events
from eyesign.core.records import Verdict
from eyesign.core.requests import Selection
from eyesign.core.types import EventKind
from support import logs
from support.running import read_csv, wait_until


@pytest.fixture
def phone(ward):
    """It is far from either end of the night, whenever the test runs."""
    now = ward.bedside.clock.wall()
    start, end = (f"{datetime.fromtimestamp(now + hours * 3600):%H:%M}" for hours in (-3, 3))
    ward.settings.shift_start, ward.settings.shift_end = start, end
    return ward.phone()


@pytest.fixture
def cot(ward, calm, squeeze):
    """Its alarm is up."""
    device = ward.bedside.plug_in()
    ward.bedside.play(device, calm[:16] + squeeze)
    return device


def answer(phone, bed):
    reply = phone.post(f"/api/beds/{bed['number']}/acknowledge", alarm=bed["alarm"])
    return json.loads(reply.body)["answered"]


def exported(tmp_path, kind):
    export(Format.CSV, Selection(), tmp_path / "log.csv")
    return [row for row in read_csv(tmp_path / "log.csv") if row["kind"] == kind]


def picture(answer):
    return cv2.imdecode(np.frombuffer(answer.body, np.uint8), cv2.IMREAD_COLOR)


def test_an_alert_is_shown_answered_and_judged(ward, phone, cot, tmp_path):
    state = phone.read()
    [bed] = state["beds"]
    assert (bed["name"], bed["state"], bed["headline"]) == ("Aiko", "alert", "Strong eye closure")
    assert [each["tone"] for each in state["tones"]] == ["chime"]
    assert phone.read(Accept_Language="ja-JP,ja")["beds"][0]["headline"] != bed["headline"]
    before, during = (
        picture(phone.get(f"/api/episodes/{bed['episode']}/{when}"))
        for when in ("before", "during")
    )
    assert before.shape == during.shape and (before != during).any()

    assert phone.post("/api/phone/name", name=" =夜勤\n<b> ").status == 200
    assert answer(phone, bed)
    assert phone.post(f"/api/episodes/{bed['episode']}/verdict", verdict="real").status == 200
    ward.bedside.sync()
    [row] = exported(tmp_path, "closure")
    assert (row["acknowledged_by"], row["verdict"]) == ("'=夜勤 <b>", "real")
    assert phone.read()["beds"][0]["alarm"] is None
    tonight = phone.read("/api/tonight")
    [entry] = tonight["entries"]
    assert entry["id"] == bed["episode"] and entry["text"].endswith("on =夜勤 <b>")
    assert tonight["totals"] == ["Aiko · episodes: 1 · observed: 4 s"]


def test_a_second_or_late_press_answers_no_other_alarm(ward, phone, cot, calm, squeeze):
    [alert] = phone.read()["beds"]
    assert answer(phone, alert)
    ward.bedside.play(cot, calm[:16] + squeeze)
    assert not answer(phone, alert)
    cot.unplug()
    ward.bedside.idle(6)
    assert answer(phone, phone.read()["beds"][0])
    # It comes before the snapshot shows the first answer.
    ward.monitor.acknowledge(ward.bedside.status(cot).id, only=EventKind.CLOSURE)
    ward.bedside.sync()
    [fault] = phone.read()["beds"]
    assert (fault["state"], fault["alarm"]) == ("camera lost", "fault") and answer(phone, fault)
    ward.bedside.sync()
    assert not ward.bedside.status(cot).fault


def test_an_alarm_lapses_only_while_nobody_could_answer_it(ward, cot):
    for latching, alerts in [(True, 1), (False, 0)]:
        ward.monitor.set_latching(latching)
        ward.bedside.idle(130 if latching else 2, 2)
        assert ward.bedside.status(cot).alerts == alerts


def test_the_most_urgent_bed_comes_first_and_is_answered_alone(ward, phone, calm, squeeze):
    ward.bedside.plug_in("Door", "Ben").unplug()
    ward.bedside.play(ward.bedside.plug_in(), calm[:16] + squeeze)
    beds = phone.read()["beds"]
    assert [bed["name"] for bed in beds] == ["Aiko", "Ben"] and "usb:" not in str(beds)
    ward.bedside.idle(25, 1)
    assert answer(phone, beds[0])
    ward.bedside.sync()
    assert [bed["alarm"] for bed in phone.read()["beds"]] == ["fault", "fault"]


def test_a_verdict_during_a_squeeze_does_not_cut_it_short(ward, phone, calm, squeeze, tmp_path):
    cot = ward.bedside.plug_in()
    ward.bedside.play(cot, calm[:16] + squeeze[:50])
    path = f"/api/episodes/{phone.read()['beds'][0]['episode']}/verdict"
    assert phone.post(path, verdict="false").status == 200
    [early] = exported(tmp_path, "closure")
    ward.bedside.play(cot, squeeze[50:] + calm[:16])
    for verdict, logged in [("false", "false"), ("real", "real"), ("", "unreviewed")]:
        assert phone.post(path, verdict=verdict).status == 200
        [row] = exported(tmp_path, "closure")
        assert row["verdict"] == logged and float(row["end_s"]) > float(early["end_s"])
    assert phone.post(path, verdict="perhaps").status == 400


def test_taking_a_verdict_back_leaves_a_newer_one_alone(ward, phone, journal, tmp_path):
    cot = logs.record(journal, ward.bedside.clock.wall() - 600, 60, [(5, 7)], live=True)
    path = f"/api/episodes/{phone.read('/api/tonight')['entries'][0]['id']}/verdict"
    phone.post(path, verdict="false")
    Editor().judge(events.reviewed(journal, cot)[0], Verdict.REAL)
    for was, status, logged in [("false", 409, "real"), ("real", 200, "unreviewed")]:
        assert phone.post(path, verdict="", was=was).status == status
        assert [row["verdict"] for row in exported(tmp_path, "closure")] == [logged]


def test_only_live_episodes_of_tonight_are_listed(ward, phone, journal):
    now = ward.bedside.clock.wall()
    logs.record(journal, now - 17 * 3600, 2 * 3600, [(60, 61), (7000, 7002)], live=True)
    video = logs.record(journal, now - 600, 60, [(5, 6)])
    tonight = phone.read("/api/tonight")
    assert [entry["text"] for entry in tonight["entries"]] == [
        "Strong eye closure · 2 s · The alarm was not answered"
    ]
    # These are Last night's numbers, which count a video of that night.
    assert tonight["totals"] == ["Aiko · episodes: 1 · observed: 1 min · outside these hours: 1"]
    for id in (f"{video.id}-{round((video.started + 5) * 1000)}", "nothing"):
        assert phone.post(f"/api/episodes/{id}/verdict", verdict="real").status == 409


def test_tonight_lists_and_judges_a_squeeze_on_two_cameras_once(ward, phone, journal, tmp_path):
    started = ward.bedside.clock.wall() - 600
    cot = logs.record(journal, started, 60, [(5, 7), (20, 22), (40, 42)], live=True)
    logs.record(journal, started, 60, [(6, 8)], live=True)
    logs.annotate(journal, cot, 1, Verdict.FALSE)
    tonight = phone.read("/api/tonight")
    assert len(tonight["entries"]) == 3
    assert tonight["totals"] == ["Aiko · episodes: 2 · observed: 1 min"]
    phone.post(f"/api/episodes/{tonight['entries'][-1]['id']}/verdict", verdict="false")
    assert phone.read("/api/tonight")["totals"] == ["Aiko · episodes: 1 · observed: 1 min"]
    assert [row["verdict"] for row in exported(tmp_path, "closure")][:2] == ["false", "false"]


def test_an_old_picture_never_passes_for_a_live_one(ward, phone, calm):
    cot = ward.bedside.plug_in()
    ward.bedside.play(cot, calm[:16])
    assert max(picture(phone.get("/api/beds/1/picture")).shape) <= 640
    cot.unplug()
    ward.bedside.idle(4)
    assert phone.get("/api/beds/1/picture").status == 204
    assert phone.get("/api/beds/2/picture").status == 409


def test_the_eyes_of_a_deleted_episode_are_gone(ward, phone, cot):
    path = f"/api/episodes/{phone.read()['beds'][0]['episode']}/during"
    assert phone.get(path).status == 200
    ward.monitor.remove_camera(*ward.monitor.cameras)
    ward.bedside.sync()
    assert phone.get(path).status == 200
    storage.erase_person(name="Aiko")
    assert phone.get(path).status == 409


def test_pictures_can_be_switched_off(ward, phone, cot):
    episode = phone.read()["beds"][0]["episode"]
    paths = ["/api/beds/1/picture", f"/api/episodes/{episode}/during"]
    assert [phone.get(path).status for path in paths] == [200, 200]
    ward.settings.phone_pictures = False
    assert [phone.get(path).status for path in paths] == [403, 403]
    assert phone.read()["pictures"] is False


@pytest.mark.parametrize("text", ['{"phone_pictures": "no"}', '{"phone_pictures": no}'])
def test_a_mistake_in_the_settings_switches_pictures_off(text):
    assert settings.load()[0].may_show_phones
    settings.settings_path().write_text(text)
    assert not settings.load()[0].may_show_phones


def test_care_notes_and_the_sound_pause(ward, phone, tmp_path):
    ward.bedside.plug_in()
    path = "/api/beds/1/note"
    assert phone.post(path, care="suction").status == 200
    ward.bedside.idle(1)
    assert phone.post(path, care="other", text="<i>'; --\ud800").status == 200
    assert phone.post(path, care="other", text=" ").status == 400
    for wrong in ({"care": 1}, {"care": "bath"}, {"care": "other", "text": "x" * 1001}):
        assert phone.post(path, **wrong).status == 400
    phone.post("/api/sound-pause", paused=True)
    ward.bedside.sync()
    assert ward.monitor.health().sound_pause_left_s == phone.read()["sound_pause_left_s"] == 600
    notes = [(r["person"], r["reason"], r["note"][:7]) for r in exported(tmp_path, "care_note")]
    assert notes == [("Aiko", "suction", ""), ("Aiko", "other", "<i>'; -")]
    assert phone.read("/api/tonight")["entries"][1]["text"] == "Suction"
    phone.post("/api/sound-pause", paused=False)
    ward.bedside.sync()
    assert ward.monitor.health().sound_pause_left_s == 0


def test_no_two_devices_share_a_name(ward, phone):
    ward.phone()
    for name in ("phone 2", "Computer", " ", "x" * 41):
        assert phone.post("/api/phone/name", name=name).status == 409
    assert phone.read()["phone"] == "Phone 1"


def test_a_dead_alarm_loop_is_not_shown_as_watching(ward, phone, calm):
    ward.bedside.play(ward.bedside.plug_in(), calm)
    assert phone.read()["beds"][0]["state"] == "watching"
    ward.settings.notify_urls = None
    wait_until(lambda: ward.monitor.health().stalled)
    [bed] = phone.read()["beds"]
    assert (bed["state"], bed["headline"]) == ("camera lost", "Not watching")
    assert phone.get("/api/beds/1/picture").status == 204
