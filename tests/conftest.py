import gc
import hashlib
import os
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"

# Set before anything is imported: with EYESIGN_MODELS set, nothing is ever downloaded.
os.environ.setdefault("EYESIGN_MODELS", str(SHARED / "models"))
os.environ["QT_QPA_PLATFORM"] = "offscreen"
if os.name == "nt":
    # There, the offscreen platform finds no fonts by itself.
    os.environ["QT_QPA_FONTDIR"] = str(Path(os.environ["WINDIR"], "Fonts"))
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# No test may search a real network.
os.environ["EYESIGN_SEARCH_PORT"] = "none"
# Keeps tests from asking the desktop not to sleep.
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"
# Tests run side by side, one to a core.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"


def pytest_collection_finish():
    """Each window's end collects garbage, and would go through all of torch and SciPy for it."""
    gc.freeze()


def pytest_runtest_setup(item):
    if os.name != "posix" and (item.get_closest_marker("posix") or "zone" in item.fixturenames):
        pytest.skip("it needs a Unix system")


def needed(path):
    if not path.exists():
        required = os.environ.get("EYESIGN_REQUIRE_DATA") == "1"
        (pytest.fail if required else pytest.skip)(f"{path} is missing")
    return path


@pytest.fixture(scope="session")
def data():
    return needed(SHARED / "data")


@pytest.fixture(scope="session")
def bundle():
    return needed(Path(os.environ["EYESIGN_MODELS"]) / "face_landmarker.task")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("EYESIGN_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def computer(monkeypatch):
    """The loudspeaker, battery and disk that a monitor's host finds, whatever this one has."""
    from eyesign.app.host import host, mixer, speaker

    found = SimpleNamespace(device="Speakers", level=mixer.Volume(80, False), battery=None)
    found.free, found.played = 50e9, []
    monkeypatch.setattr(speaker.Speaker, "device", lambda _: found.device)
    monkeypatch.setattr(speaker.Speaker, "_start", lambda _, wave: found.played.append(wave))
    monkeypatch.setattr(
        speaker.Speaker, "_read_level", lambda s, _: setattr(s, "level", found.level)
    )
    monkeypatch.setattr("psutil.sensors_battery", lambda: found.battery, raising=False)
    monkeypatch.setattr(host, "shutil", SimpleNamespace(disk_usage=lambda _: found))
    return found


@pytest.fixture
def patient(monkeypatch):
    """However slow this computer is, no camera is given up on, and no picture counts as late."""
    from eyesign.core.video import onvif
    from eyesign.core.video.network import hls, jpegs, receiving, relay, rtsp, timing, tls, web

    for module in (hls, jpegs, onvif, receiving, relay, rtsp, tls, web):
        for limit in {"OPEN_S", "READ_S", "ANSWER_S"} & set(vars(module)):
            monkeypatch.setattr(module, limit, 120)
    for module in (hls, timing):
        monkeypatch.setattr(module, "LATE_S", 1000)
    monkeypatch.setattr(timing, "_unstamped_s", lambda _: 0)
    # Another test's camera may have had the same port.
    monkeypatch.setattr(rtsp, "_worked", {})


@pytest.fixture
def slept(monkeypatch):
    """The clock of those who pace a stream's pictures. Only their sleeping moves it."""
    from eyesign.core.video.network import jpegs, receiving
    from support.bedside import HandClock

    clock = HandClock()

    def sleep(seconds):
        clock.time += seconds

    for module in (jpegs, receiving):
        monkeypatch.setattr(module, "time", SimpleNamespace(sleep=sleep, monotonic=clock.now))
    return clock


@pytest.fixture(scope="session", autouse=True)
def _models_do_nothing_twice():
    """Most tests show the same few pictures to the same model, whose graphs keep no state."""
    from eyesign.models.detectors import folder

    known, encode = {}, folder.Model.encode

    def remembering(model, crops):
        key = model.identity, crops.shape, crops.dtype, hashlib.sha256(crops.tobytes()).digest()
        if key not in known:
            known[key] = encode(model, crops)
        return tuple(each.copy() for each in known[key])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folder.Model, "encode", remembering)
        yield


@pytest.fixture(scope="session")
def squeeze(bundle):
    """Three seconds of the rendered sample at 30 fps, squeezing from 0.65 s to 2.3 s."""
    from support import sample

    return sample.squeeze()


@pytest.fixture(scope="session")
def calm(bundle):
    """The same face with its eyes open."""
    from support import sample

    return sample.calm()


@pytest.fixture(scope="session")
def real_squeeze(data, bundle):
    """As `squeeze`, of a real face and with the same size and times."""
    from support.videos import read_frames

    return read_frames(data / "clips/woman_eye_routine.mp4", 5.9, 9.0)


@pytest.fixture(scope="session")
def real_calm(data, bundle):
    from support.videos import read_frames

    return read_frames(data / "clips/woman_eye_routine.mp4", 0.0, 1.5)


@pytest.fixture(scope="session")
def squeeze_video(squeeze, tmp_path_factory):
    from support.videos import write_video

    return write_video(tmp_path_factory.mktemp("video") / "squeeze.mp4", squeeze)


@pytest.fixture
def browser():
    from support.phones import chromium

    with chromium() as started:
        yield started


@pytest.fixture
def journal():
    from eyesign.core.journal.database import Journal

    with Journal() as opened:
        yield opened


@pytest.fixture
def zone():
    """Call it to move the computer to another time zone."""
    with pytest.MonkeyPatch.context() as patch:

        def move(name):
            patch.setenv("TZ", name)
            time.tzset()

        yield move
    time.tzset()
