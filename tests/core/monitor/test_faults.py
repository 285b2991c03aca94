"""Fault injection. Seconds here are the hand-turned clock's, so nothing depends on real speed."""

import os
import threading
from contextlib import closing, suppress
from dataclasses import replace
from queue import Queue
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import SourceError
from eyesign.core.journal import clips, database, notes
from eyesign.core.journal.database import Journal
from eyesign.core.monitor import clip_recorder, notifier
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.snapshot import Alert, Notice
from eyesign.core.monitor.states import State
from eyesign.core.settings import Camera
from eyesign.core.system import clock
from eyesign.core.types import GapReason, Target
from eyesign.core.video.reader import VideoReader
from eyesign.models import loading
from support.bedside import Bedside
from support.running import wait_until
from support.servers import inbox
from support.videos import there_and_back, write_video


def alerts(heard):
    return [item for item in heard if isinstance(item, Alert) and item.sounds]


def episodes(bedside):
    return [
        (recording, item) for recording, found in bedside.log() for item in found if not item.reason
    ]


def test_a_squeeze_alerts_while_it_lasts_and_stays_until_acknowledged(bedside, cot, squeeze, calm):
    bedside.play(cot, squeeze[:45])
    heard = bedside.events()
    assert alerts(heard)[0].eyes and Tone.CHIME in heard
    assert len(episodes(bedside)) == 1
    bedside.play(cot, squeeze[45:] + calm)
    assert bedside.status(cot).state is State.ALERT and not alerts(bedside.events())
    bedside.monitor.acknowledge(bedside.status(cot).id)
    [(_, episode)] = episodes(bedside)
    assert episode.acknowledged == bedside.clock.wall()
    assert bedside.status(cot).state is State.WATCHING


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("unplugged", GapReason.CAMERA_LOST),
        ("stalled", GapReason.CAMERA_LOST),
        ("frozen", GapReason.FROZEN),
        ("black", GapReason.BLACK),
    ],
)
def test_a_blind_camera_is_sounded_within_five_seconds_and_recovers(
    fault, reason, bedside, cot, calm, squeeze
):
    if fault == "unplugged":
        cot.unplug()
    if fault in ("unplugged", "stalled"):
        bedside.idle(5)
    else:
        bedside.play(cot, [calm[-1] * (fault == "frozen")], seconds=5, noisy=False)
    assert (bedside.status(cot).state, bedside.status(cot).reason) == (State.CAMERA_LOST, reason)
    assert Tone.FAULT in bedside.events()
    assert bedside.unobserved_s(reason) >= 2
    # It comes back under another number, as replugged cameras do.
    cot.plugged, cot.info.index = True, 7
    if fault == "stalled":
        bedside.idle(5)
        wait_until(lambda: cot.openings == 2)
    bedside.play(cot, calm + squeeze)
    assert len(alerts(bedside.events())) == 1
    assert not bedside.status(cot).fault and bedside.status(cot).reason is None


def test_a_child_lying_still_is_not_a_frozen_camera(bedside, cot, calm):
    bedside.play(cot, calm[-1:], seconds=8)
    assert bedside.status(cot).state is State.WATCHING and bedside.events() == []


def test_a_face_turned_away_has_its_own_grace_period(bedside, cot, calm):
    bedside.settings.face_grace_s = 6
    # A face seen for under two seconds is only a glimpse, which leaves start-up in the count.
    bedside.play(cot, calm, seconds=2)
    pillow = [np.full_like(calm[0], 150)]
    bedside.play(cot, pillow, seconds=5)
    assert bedside.status(cot).state is State.FACE_NOT_VISIBLE and bedside.events() == []
    bedside.play(cot, pillow, seconds=2)
    assert bedside.events() == [Tone.FAULT]


def test_a_late_answer_to_which_face_sounds_no_fault(bedside, squeeze):
    both = [np.hstack([image[::2, ::2]] * 2) for image in squeeze]
    bedside.fps, cot = 3, bedside.plug_in()
    bedside.play(cot, both, seconds=22)
    assert bedside.status(cot).reason is GapReason.WHICH_FACE
    bedside.monitor.change_camera(bedside.status(cot).id, target=Target(spot=(0.25, 0.5)))
    bedside.sync()
    bedside.play(cot, both[:10], seconds=3)
    assert bedside.status(cot).state is State.WATCHING and Tone.FAULT not in bedside.events()


def test_finding_the_face_again_after_a_lost_camera_is_not_blamed_on_the_computer(
    bedside, cot, calm
):
    cot.unplug()
    bedside.idle(3)
    cot.plugged = True
    bedside.play(cot, calm[:2])
    # A stream's first frames come all at once, and most are dropped while the face is looked for.
    bedside.clock.time += 0.7
    bedside.play(cot, calm)
    reasons = {item.reason for _, found in bedside.log() for item in found}
    assert reasons - {GapReason.STARTING} == {GapReason.CAMERA_LOST}


def test_naming_the_person_in_a_playing_video_is_no_fault(bedside, calm, tmp_path):
    video = write_video(tmp_path / "cot.mp4", there_and_back(calm, 90), np.arange(90) / 15)
    monitor = bedside.monitor
    monitor.watch(Camera(str(video), "cot.mp4"))
    wait_until(lambda: monitor.recent(1)[2] > 1)
    monitor.change_camera(1, person="Aiko")
    bedside.sync()
    named_s, reasons = monitor.recent(1)[2], set()
    while monitor.recent(1)[2] < named_s + 0.5:
        bedside.sync()
        reasons.add(monitor.health().cameras[0].reason)
    assert reasons <= {None, GapReason.STARTING}


@pytest.mark.parametrize("failure", ["raises", "hangs"])
def test_a_dead_worker_is_noticed_and_replaced(failure, monkeypatch, calm, squeeze):
    broken, struck, release = threading.Event(), threading.Event(), threading.Event()

    def flaky_tracker():
        tracker = loading.load_tracker(PipelineConfig().tracker)
        follow = tracker.follow

        def maybe(image, place):
            if broken.is_set():
                struck.set()
                assert failure == "hangs" and release.wait(90)
            return follow(image, place)

        tracker.follow = maybe
        return closing(tracker)

    bedside = Bedside(
        monkeypatch,
        load_pipeline=lambda name: replace(
            pipeline_for(PipelineConfig(), name), open_tracker=flaky_tracker
        ),
    )
    try:
        cot = bedside.plug_in()
        bedside.play(cot, calm)
        broken.set()
        # Unchanged eyes are not looked at on every step.
        wait_until(lambda: bedside.play(cot, calm, seconds=0.2, scored=False) or struck.is_set())
        wait_until(lambda: failure == "hangs" or bedside.status(cot).problem)
        bedside.play(cot, calm, seconds=4, scored=False)
        assert bedside.status(cot).reason is GapReason.FAILED and Tone.FAULT in bedside.events()
        broken.clear()
        bedside.play(cot, calm, seconds=5, scored=False)
        bedside.play(cot, squeeze)
        assert len(alerts(bedside.events())) == 1
        assert bedside.unobserved_s(GapReason.FAILED) >= 1
    finally:
        release.set()
        bedside.close()


@pytest.mark.parametrize(
    ("reason", "told"), [(GapReason.ASLEEP, "was asleep"), (GapReason.TOO_SLOW, "stalled")]
)
def test_sleep_and_a_stall_are_sounded_and_told_apart(reason, told, bedside, cot, calm):
    bedside.clock.jump(8 * 3600, asleep=reason is GapReason.ASLEEP)
    notice, tone = bedside.events()[:2]
    assert told in str(notice) and tone is Tone.FAULT
    wait_until(lambda: cot.openings == 2)
    bedside.play(cot, calm)
    assert bedside.status(cot).state is State.WATCHING
    assert bedside.unobserved_s(reason) == pytest.approx(8 * 3600, abs=1)


@pytest.mark.parametrize(
    ("system", "stops_in_sleep"), [("linux", "CLOCK_MONOTONIC"), ("darwin", "CLOCK_UPTIME_RAW")]
)
def test_unix_has_one_clock_that_stops_in_sleep_and_one_that_does_not(
    system, stops_in_sleep, monkeypatch
):
    names = {name: name for name in ("CLOCK_MONOTONIC", "CLOCK_BOOTTIME", "CLOCK_UPTIME_RAW")}
    read = SimpleNamespace(clock_gettime=lambda name: 1 if name == stops_in_sleep else 9, **names)
    monkeypatch.setattr(clock, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(clock, "time", read)
    assert (clock.Clock().awake(), clock.Clock().now()) == (1, 9)


def test_windows_gives_its_waking_time_in_tenths_of_microseconds(monkeypatch):
    kernel = SimpleNamespace(QueryUnbiasedInterruptTime=lambda to: setattr(to._obj, "value", 10**8))
    monkeypatch.setattr(clock, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("ctypes.windll", SimpleNamespace(kernel32=kernel), raising=False)
    assert clock.Clock().awake() == 10


@pytest.mark.parametrize("change_s", [3600, -3600])
def test_a_changed_clock_gives_no_alarm_and_the_right_time(change_s, bedside, cot, calm, squeeze):
    bedside.clock.offset += change_s
    bedside.play(cot, calm)
    assert bedside.events() == []
    began = bedside.clock.wall()
    bedside.play(cot, squeeze)
    [(recording, episode)] = episodes(bedside)
    assert recording.started + episode.start_s == pytest.approx(began + 0.7, abs=0.3)
    assert sum(recording.duration_s for recording, _ in bedside.log()) == pytest.approx(
        6.2, abs=0.2
    )


def test_a_switch_to_infrared_gives_no_alert_and_squeezes_still_do(bedside, cot, calm, squeeze):
    def infrared(images):
        return [cv2.cvtColor(image[..., 0], cv2.COLOR_GRAY2RGB) for image in images]

    bedside.play(cot, [calm[0] // 5] * 6 + [255 - (255 - calm[0]) // 4] * 4 + infrared(calm))
    assert bedside.events() == []
    bedside.play(cot, infrared(squeeze))
    assert len(alerts(bedside.events())) == 1


def test_a_sound_pause_keeps_logging_and_ends_by_itself(bedside, cot, squeeze, calm):
    bedside.monitor.pause_sound(5)
    bedside.sync()
    bedside.play(cot, squeeze)
    assert [item.sounds for item in bedside.events()] == [True] and len(episodes(bedside)) == 1
    bedside.play(cot, calm, seconds=2.5)
    assert bedside.events() == [Tone.CHIME]
    with Journal() as journal:
        [(started, ended)] = notes.pauses_between(journal, 0, 1e10)
    assert ended - started == pytest.approx(5)


def test_a_watching_pause_is_unobserved_and_ends_by_itself(bedside, cot, squeeze, calm):
    bedside.monitor.pause_watching(bedside.status(cot).id, 5)
    bedside.sync()
    bedside.play(cot, squeeze + calm)
    assert bedside.status(cot).state is State.PAUSED and bedside.events() == []
    assert bedside.monitor.picture(bedside.status(cot).id) == (None, None)
    bedside.play(cot, calm)
    assert bedside.status(cot).state is State.WATCHING
    assert bedside.unobserved_s(GapReason.PAUSED) == pytest.approx(5, abs=0.4)


def test_one_failing_feed_leaves_the_others_running_and_a_ninth_is_refused(bedside, cot, squeeze):
    for n in range(8):
        bedside.monitor.watch(Camera(f"camera:gone{n}", f"gone{n}"))
    assert bedside.events() == [Notice("eyesign watches at most 8 feeds at a time.")]
    wait_until(lambda: all(camera.problem for camera in bedside.monitor.health().cameras[1:]))
    bedside.play(cot, squeeze)
    states = [camera.state for camera in bedside.monitor.health().cameras]
    assert states == [State.ALERT] + [State.CAMERA_LOST] * 7


def test_watching_starts_despite_a_damaged_journal(monkeypatch, squeeze):
    database.journal_path().write_bytes(b"rubbish" * 1000)
    bedside = Bedside(monkeypatch)
    try:
        bedside.play(bedside.plug_in(), squeeze)
        assert "was damaged" in bedside.events()[0].text and len(episodes(bedside)) == 1
    finally:
        bedside.close()


def test_a_clip_has_five_seconds_either_side_and_survives_a_crash(
    bedside, cot, calm, squeeze, tmp_path, monkeypatch
):
    # The clock is turned faster than life, so a bounded queue could drop the last seconds.
    monkeypatch.setattr(clip_recorder, "Queue", lambda _: Queue())
    bedside.play(cot, squeeze)
    assert clips.everything() == []
    bedside.settings.clips = True
    bedside.sync()

    def last_s(path):
        """Of a copy, as a crash would leave it."""
        (tmp_path / "crashed.mkv").write_bytes(path.read_bytes())
        with suppress(SourceError), VideoReader(tmp_path / "crashed.mkv") as reader:
            return list(reader.frames())[-1].time_s
        return 0

    bedside.play(cot, calm, 6)
    bedside.play(cot, squeeze)
    recording, episode = episodes(bedside)[1]
    [(start_s, path)] = wait_until(lambda: clips.clips_of(recording.id))
    assert start_s == pytest.approx(episode.start_s - 5, abs=0.2)
    wait_until(lambda: last_s(path) > 6)
    bedside.play(cot, calm, 6)
    wait_until(lambda: start_s + last_s(path) > episode.end_s + 4.8)
    bedside.close()
    assert start_s + last_s(path) == pytest.approx(episode.end_s + 5, abs=0.2)
    assert os.name != "posix" or path.stat().st_mode & 0o077 == 0
    clips.prune(path.stat().st_mtime, days=1, gigabytes=1)
    assert path.exists()
    clips.prune(path.stat().st_mtime, days=1, gigabytes=1e-6)
    assert not path.exists()


def test_other_rooms_hear_of_alerts_and_faults_without_name_or_picture(
    bedside, cot, squeeze, monkeypatch
):
    monkeypatch.setattr(notifier, "RETRY_AFTER_S", (0.3,))
    with inbox(refusals=1) as (phone, messages), inbox() as (monitor, beats):
        bedside.settings.notify_urls = [f"json://me:secret@{phone}"]
        bedside.settings.heartbeat_url = f"http://{monitor}/alive"
        bedside.play(cot, squeeze)
        wait_until(lambda: messages and beats)
        cot.unplug()
        bedside.idle(5)
        wait_until(lambda: len(messages) == 2)
        assert b"Strong eye closure at" in messages[0] and b"camera lost" in messages[1]
        assert b"Aiko" not in b"".join(messages) and b"image/jpeg" not in messages[0]
        bedside.settings.notify_with_name = bedside.settings.notify_with_picture = True
        bedside.monitor.acknowledge(bedside.status(cot).id)
        cot.plugged = True
        bedside.play(cot, squeeze)
        wait_until(lambda: any(b"Aiko" in body and b"image/jpeg" in body for body in messages))
    bedside.idle(31)
    problems = wait_until(lambda: bedside.monitor.health().warnings)
    assert "failed" in problems[0].text and "secret" not in str(problems)


def test_old_clips_are_deleted_only_by_the_users_own_settings(bedside):
    old = clips.path_for("night", 0)
    old.parent.mkdir(parents=True)
    old.touch()
    os.utime(old, (0, 0))
    bedside.idle(61)
    assert old.exists()
    bedside.settings.clips = True
    wait_until(lambda: not old.exists())
