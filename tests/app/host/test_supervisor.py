import io
import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from unittest.mock import Mock

import psutil
import pytest

from eyesign.app.host import supervisor
from eyesign.app.services.monitoring import WatchOptions
from eyesign.core import settings
from eyesign.core.journal import events, outbox, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.settings import Camera, Settings
from eyesign.core.types import Area, GapReason, Target
from support.running import PROGRAM, wait_until
from support.servers import inbox, mjpeg_camera


def processes_of(url):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            process.info = {"cmdline": process.cmdline()}
            host = url.split("/")[2].rpartition("@")[2]
            found += [process] if f"{host}/" in " ".join(process.info["cmdline"]) else []
    return found


def guards_of(url):
    return [process for process in processes_of(url) if "guard" in process.info["cmdline"]]


def read_until_alert(output):
    assert any("ALERT" in line for line in output)


@contextmanager
def watching(images, form="http://{}/video", **options):
    with mjpeg_camera(images) as address:
        url = form.format(address)
        command = [*PROGRAM, "watch", url, "--headless", "--duration", "3000"]
        watcher = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
        try:
            yield watcher, url
        finally:
            for process in guards_of(url) + processes_of(url):
                with suppress(psutil.Error):
                    process.kill()
            watcher.wait()
            watcher.stdout.close()


def test_after_kill_9_watching_restarts_and_nothing_that_was_shown_is_lost(squeeze):
    def command_lines():
        wait_until(lambda: guards_of(url))
        return " ".join(word for each in processes_of(url) for word in each.info["cmdline"])

    with watching(squeeze, "http://nurse:s3cret@{}/video?pwd=hunter2") as (watcher, url):
        with Journal() as journal, journal.transaction():
            read_until_alert(watcher.stdout)
            shown = command_lines()
            watcher.kill()
            watcher.wait()
            killed = time.time()
        read_until_alert(watcher.stdout)
        shown += command_lines()
        assert os.name != "posix" or ("s3cret" not in shown and "hunter2" not in shown)
        wait_until(lambda: not list(outbox.folder().glob("*.json")))
        with Journal() as journal:
            first, second = recordings.everything(journal)
            found = events.detected(journal, first)
        assert any(not item.reason for item in found)
        assert found[-1].reason is GapReason.NOT_RUNNING
        # The gap reaches to the new start, however long that took.
        assert killed < first.ended <= second.started


def test_a_lost_guard_is_replaced_and_a_stop_on_purpose_restarts_nothing(calm):
    with watching(calm) as (watcher, url):
        [first] = wait_until(lambda: guards_of(url))
        first.kill()
        wait_until(lambda: [other for other in guards_of(url) if other.pid != first.pid])
        assert any("watching" in line for line in watcher.stdout)
        if os.name != "posix":
            pytest.skip("only Unix can ask another process to stop")
        watcher.terminate()
        assert watcher.wait(60) == 0
        wait_until(lambda: not processes_of(url))
        with Journal() as journal:
            assert [recording.owner for recording in recordings.everything(journal)] == [None]


@pytest.mark.posix
def test_a_closed_terminal_stops_nothing_and_other_rooms_hear_of_a_restart_and_an_exit(calm):
    gone, stderr = os.pipe()
    os.close(gone)
    with inbox() as (phone, bodies):
        settings.save(Settings(notify_urls=[f"json://{phone}"]))
        with watching(calm, stderr=stderr, start_new_session=True) as (watcher, url):
            os.close(stderr)
            assert any("watching" in line for line in watcher.stdout)
            wait_until(lambda: guards_of(url))
            os.killpg(watcher.pid, signal.SIGHUP)
            watcher.kill()
            # The first signal that is fatal gives the status.
            assert watcher.wait() == -signal.SIGKILL
            assert any("watching" in line for line in watcher.stdout)
            wait_until(lambda: b"unexpectedly" in b"".join(bodies))
            # For a moment, a child that it is starting has its command line.
            watchers = [p for p in processes_of(url) if "guard" not in p.info["cmdline"]]
            min(watchers, key=psutil.Process.create_time).terminate()
            wait_until(lambda: b"was closed" in b"".join(bodies))
    # With no loudspeaker, a slow run tells of that too.
    restart, end = (body for body in bodies if b"may not wake you" not in body)
    assert b"unexpectedly" in restart and b"(camera 1)" in restart and b"was closed" in end


def test_a_restart_brings_back_the_cameras_that_were_added_since(monkeypatch):
    first = Camera("rtsp://a:secret@127.0.0.1:1/a", "A")
    added = Camera("camera:b", "B", "愛子", Target(Area(0, 0, 0.5, 1), (0.2, 0.3)), 4)
    lines = [supervisor.line_of([first]), "", supervisor.line_of([first, added]), "", '[["cut']
    stdin = io.TextIOWrapper(io.BytesIO("\n".join(lines).encode()))
    monkeypatch.setattr("sys.stdin", stdin)
    monkeypatch.setenv(supervisor.CAMERAS_VARIABLE, supervisor.left_behind(os.getpid()))
    sources = supervisor.taking_over(WatchOptions([first])).resolve(Settings())
    assert sources == [first, added] and sources[1].number == 4
    assert supervisor.CAMERAS_VARIABLE not in os.environ


def test_a_supervisor_knows_the_cameras_though_the_watcher_dies_before_its_first_line(monkeypatch):
    cameras = [Camera("rtsp://a:secret@127.0.0.1:1/a", "A", number=2)]
    monkeypatch.setattr(subprocess, "Popen", started := Mock())
    supervisor.Supervisor(None).beat(cameras)
    assert "secret" not in str(started.call_args.args)
    monkeypatch.setattr(os, "environ", started.call_args.kwargs["env"])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))
    assert supervisor.cameras_in(supervisor.left_behind(os.getpid())) == cameras


def test_the_tone_of_a_crash_is_as_loud_as_an_alarm(computer, qapp):
    for volume in (20, 40):
        settings.save(Settings(alarm_volume=volume))
        supervisor._sound_fault()
    assert computer.played[1] == pytest.approx(2 * computer.played[0])


@pytest.mark.posix
def test_a_hung_watcher_is_killed(monkeypatch):
    monkeypatch.setattr(supervisor, "HUNG_S", 1)
    silent = [PROGRAM[0], "-c", "import time; time.sleep(60)"]
    with subprocess.Popen(silent, stdout=subprocess.PIPE, text=True) as hung:
        monkeypatch.setattr("sys.stdin", hung.stdout)
        assert supervisor.left_behind(hung.pid) == ""
        assert hung.wait() == -9
