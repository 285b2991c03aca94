import itertools
from contextlib import closing
from functools import partial

import pytest

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import SourceError
from eyesign.core.journal.evidence import jpeg
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Alert
from eyesign.core.monitor.states import State
from eyesign.core.settings import Settings
from eyesign.core.system.clock import Clock
from eyesign.core.types import EventKind, GapReason
from eyesign.core.video.network import jpegs, web
from eyesign.core.video.sources import source_for
from eyesign.core.video.streams import stream_frames
from support.running import eyesign, wait_until
from support.servers import free_port, mpegts_camera, reply, serving
from support.streams import rtsp_camera
from support.videos import numbered, write_video

PASSWORD = "s3cr@t!"


def test_an_rtsp_server_is_watched_lost_and_found_again(squeeze, tmp_path, home, patient):
    monitor = MonitorService(Settings(), partial(pipeline_for, PipelineConfig()), Clock())
    port = free_port()

    def camera():
        return monitor.health().cameras[0]

    def alerts():
        return sum(isinstance(event, Alert) and event.sounds for event in monitor.subscribe()())

    try:
        with rtsp_camera(tmp_path, port, squeeze, PASSWORD):
            monitor.watch(source_for(f"rtsp://nurse:{PASSWORD}@127.0.0.1:{port}/cot"))
            wait_until(alerts)
            with pytest.raises(SourceError, match="user name or password"):
                next(stream_frames(f"rtsp://nurse:wrong@127.0.0.1:{port}/cot", Clock()))
        # On a busy computer a fault may come sooner, and an alert after it.
        wait_until(lambda: camera().fault and camera().reason is GapReason.CAMERA_LOST)
        monitor.acknowledge(camera().id, only=EventKind.CLOSURE)
        wait_until(lambda: camera().state is State.CAMERA_LOST)
        before = alerts()
        with rtsp_camera(tmp_path, port, squeeze, PASSWORD):
            wait_until(lambda: alerts() > before)
    finally:
        monitor.stop()
    eyesign("export", "--format", "json", "--out", home / "log.json")
    assert "camera lost" in (home / "log.json").read_text()
    assert not any(b"s3cr" in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda request: request.rfile.read(), "does not answer"),
        (partial(reply, status=404), "no stream at this address"),
        (partial(reply, body=b"<html>Sign in</html>" * 50), "does not give video"),
        (partial(reply, body=jpeg(numbered(1)[0])), "gives one picture"),
    ],
)
def test_a_bad_server_is_given_up_on_with_the_cause(answer, cause, monkeypatch, patient, slept):
    monkeypatch.setattr(jpegs, "READ_S", 0.5)
    if cause == "does not answer":
        monkeypatch.setattr(web, "OPEN_S", 0.3)
    with serving(answer) as address, pytest.raises(SourceError, match=cause) as caught:
        next(stream_frames(f"http://nurse:secret@{address}/video", Clock()))
    assert "secret" not in str(caught.value)


def test_a_starved_stream_is_named_and_sounded_and_skips_to_the_present(calm, bundle):
    monitor = MonitorService(Settings(), partial(pipeline_for, PipelineConfig()), Clock())
    link = [100]

    def camera():
        return wait_until(lambda: monitor.health().cameras)[0]

    try:
        with mpegts_camera(calm, lambda: link[0]) as (address, connections):
            monitor.watch(source_for(f"http://{address}/video"))
            wait_until(lambda: camera().state is State.WATCHING)
            link[0] = 0.25
            wait_until(lambda: camera().fault and camera().reason is GapReason.LATE)
            wait_until(lambda: len(connections) > 1)
            link[0] = 100
            wait_until(lambda: camera().state is State.WATCHING and not camera().fault)
    finally:
        monitor.stop()


def test_a_file_on_a_web_server_keeps_its_own_pace(tmp_path, patient, slept):
    body = write_video(tmp_path / "a.mkv", numbered(30)).read_bytes()
    with (
        serving(partial(reply, body=body)) as address,
        closing(stream_frames(f"http://{address}/a.mkv", slept)) as frames,
    ):
        times = [frame.time_s for frame in itertools.islice(frames, 30)]
    assert times[-1] - times[0] == pytest.approx(29 / 30, abs=0.01)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("rtsp://admin:1234/abc@10.0.0.2/live", "rtsp://10.0.0.2"),
        ("rtsp://admin:p@ss/w#rd@cot:554/live", "rtsp://cot:554"),
        ("rtsp://me@mail.org:pw@[::1]:554/live", "rtsp://[::1]:554"),
        ("http://admin:pw@10.0.0.2/video?user=me@mail.org", "http://10.0.0.2"),
        ("rtsp://cot/user=admin&password=p@ss1&channel=1", "rtsp://cot"),
    ],
)
def test_the_host_is_told_from_a_password_on_either_side_of_it(typed, name):
    assert source_for(typed).name == name


@pytest.mark.parametrize("typed", ["admin:secret@10.0.0.2", "rtsp:/admin:secret@10.0.0.2/live"])
def test_a_mistyped_address_is_not_taken_for_a_file(typed):
    with pytest.raises(SourceError, match="starts with rtsp://"):
        source_for(typed)
