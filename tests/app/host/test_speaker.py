"""The real audio path: Qt, a PulseAudio server of the test's own, and a sink that is recorded."""

import os
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from PySide6.QtMultimedia import QAudioFormat

from eyesign.app.host import mixer, speaker
from eyesign.app.present.tones import RATE, samples_of
from eyesign.core.monitor.alarms import Tone
from support.running import wait_until
from support.servers import free_port, loudspeaker, program

pytestmark = pytest.mark.posix
# Before the `computer` fixture replaces it.
START = speaker.Speaker._start

# Qt chooses its sound server once, so this needs a process of its own.
PLAYER = """
import sys
from eyesign.app.host.speaker import Speaker
from eyesign.app.qt import offscreen_application
from eyesign.core.monitor.alarms import Tone
from eyesign.core.settings import Settings

# However busy the computer is, each sound learns first whether its server is there.
sys.modules[Speaker.__module__]._FRESH_S = 100
application, speaker = offscreen_application(), Speaker()
for line in sys.stdin:
    if "probe" in line:
        speaker.probe()
    elif "chime" in line:
        speaker.play([Tone.CHIME])
    elif "check" in line:
        application.processEvents()
        print(speaker.check(Settings(), wait_s=100).words, flush=True)
        continue
    application.processEvents()
    print(speaker.device(), speaker.failed, flush=True)
"""


def client(clients, variables, *command, **options):
    started = clients.enter_context(
        subprocess.Popen(command, env=os.environ | variables, **options)
    )
    clients.callback(started.kill)
    return started


@pytest.fixture
def pulse(tmp_path):
    with loudspeaker(tmp_path, "cot") as variables, ExitStack() as clients:
        yield partial(client, clients, variables)


def player_on(pulse):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    player = pulse(sys.executable, "-c", PLAYER, text=True, **pipes)

    def ask(what):
        print(what, file=player.stdin, flush=True)
        return player.stdout.readline().strip()

    return ask


def listed(pulse, kind):
    return pulse("pactl", "list", "short", kind, stdout=subprocess.PIPE).stdout.readlines()


def record(pulse, sink, folder):
    heard, form = folder / "heard.raw", ["--format=s16le", "--channels=1", f"--rate={RATE}"]
    with heard.open("wb") as file:
        pulse(program("parec"), "-d", f"{sink}.monitor", "--latency-msec=50", *form, stdout=file)
    wait_until(lambda: listed(pulse, "source-outputs"))
    return heard


def test_the_chime_comes_out_of_the_sound_server(pulse, tmp_path):
    heard = record(pulse, "cot", tmp_path)
    ask = player_on(pulse)
    assert ask("probe") == ask("chime") == "cot False"

    def since_it_began():
        assert ask("go on") == "cot False"
        wave = np.trim_zeros(np.fromfile(heard, np.int16), "f")
        return len(wave) > RATE and [wave]

    [wave] = wait_until(since_it_began)
    spectrum, hertz = np.abs(np.fft.rfft(wave)), np.fft.rfftfreq(len(wave), 1 / RATE)
    low, high, other = (spectrum[np.abs(hertz - pitch) < 5].max() for pitch in (659, 880, 523))
    assert wave.max() > 10_000 and min(low, high) > 20 * other
    for command, said in (
        ("set-sink-mute cot 1", "The sound is muted on cot. Turn it up."),
        ("set-sink-mute cot 0", "Sound plays on cot, at 100%."),
        ("set-sink-volume cot 8%", "cot: only 8% volume. Turn it up."),
        ("set-sink-volume cot 0%", "The sound is muted on cot. Turn it up."),
    ):
        assert pulse("pactl", *command.split()).wait() == 0
        wait_until(lambda said=said: ask("check") == said)


@pytest.mark.parametrize("seen_gone", [True, False])
def test_a_sound_server_that_dies_is_a_fault_and_plays_again_once_it_is_back(
    seen_gone, tmp_path, monkeypatch
):
    monkeypatch.setattr("support.servers.free_port", Mock(return_value=free_port()))
    with ExitStack() as clients:
        with loudspeaker(tmp_path, "cot") as variables:
            pulse = partial(client, clients, variables)
            ask = player_on(pulse)
            wait_until(lambda: ask("check") == "Sound plays on cot, at 100%.")
        if seen_gone:
            wait_until(lambda: ask("check").startswith("There is no loudspeaker"))
            assert ask("chime").startswith("None")
        with loudspeaker(tmp_path, "other"):
            # Qt has not found it again, however soon it came back, and would abort at a sound.
            assert seen_gone or ask("chime").startswith("None")
            wait_until(lambda: ask("check") == "Sound plays on other, at 100%.")
            heard = record(pulse, "other", tmp_path)
            assert ask("chime") == "other False"
            wait_until(lambda: np.fromfile(heard, np.int16).max(initial=0) > 10_000)


def test_a_bluetooth_speaker_is_woken_before_the_tone(tmp_path, monkeypatch, computer, qapp):
    with loudspeaker(tmp_path, "bluez_sink.cot") as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        playing = speaker.Speaker()
        playing.level = mixer.read()
    assert playing.level == mixer.Volume(100, is_bluetooth=True) and mixer.read() is None
    computer.level = playing.level
    playing.play([Tone.CHIME])
    hum, chime = np.split(computer.played[0], [round(speaker.WAKING_S * RATE)])
    assert 0 < hum.max() < 0.02
    assert np.allclose(chime * 32767, np.frombuffer(samples_of(Tone.CHIME), np.int16))


@pytest.mark.parametrize("admits_it", [True, False])
def test_a_device_that_refuses_mono_is_played_in_its_own_format(admits_it, qapp, monkeypatch):
    def sink(_, form):
        errors = speaker.QtAudio.Error
        error = errors.NoError if form == own else errors.OpenError
        return Mock(error=lambda: error, start=lambda buffer: given.append(buffer.readAll().data()))

    own, given = QAudioFormat(), []
    own.setSampleRate(44_100)
    own.setChannelCount(2)
    own.setSampleFormat(QAudioFormat.SampleFormat.Float)
    output = Mock(isFormatSupported=lambda _: not admits_it, preferredFormat=lambda: own)
    monkeypatch.setattr(speaker, "QMediaDevices", Mock(defaultAudioOutput=lambda: output))
    monkeypatch.setattr(speaker, "QAudioSink", sink)
    monkeypatch.setattr(speaker.Speaker, "_start", START)
    playing = speaker.Speaker()
    playing.play([Tone.CHIME, Tone.FAULT])
    both = samples_of(Tone.CHIME) + samples_of(Tone.FAULT)
    assert not playing.failed and given[:-1] == [both] * (not admits_it)
    left, right = np.frombuffer(given[-1], np.float32).reshape(-1, 2).T
    assert (left == right).all() and len(left) / 44_100 == pytest.approx(len(both) / 2 / RATE, 1e-3)
    assert np.abs(np.fft.rfft(left[:4410])).argmax() * 10 == pytest.approx(659, abs=10)


def test_windows_volume_is_read_through_pycaw(monkeypatch):
    volume = Mock(GetMute=lambda: 0, GetMasterVolumeLevelScalar=lambda: 0.34)
    device = Mock(EndpointVolume=volume, properties={"enumerator": "BTHENUM", "channels": 2})
    monkeypatch.setitem(sys.modules, "comtypes", Mock())
    library = Mock(AudioUtilities=Mock(GetSpeakers=lambda: device))
    monkeypatch.setitem(sys.modules, "pycaw.pycaw", library)
    monkeypatch.setattr(mixer, "sys", SimpleNamespace(platform="win32"))
    assert mixer.read() == mixer.Volume(34, is_bluetooth=True)
    volume.GetMute = lambda: 1
    assert mixer.read().percent == 0


def test_macos_volume_is_read_from_core_audio(monkeypatch):
    def get(owner, address, _size, _qualifier, _length, value):
        found = properties.get((owner, address[0].to_bytes(4)))
        value._obj.value = found or 0
        return found is None

    half = int(np.float32(0.5).view(np.uint32))
    properties = {(1, b"dOut"): 7, (7, b"vmvc"): half, (7, b"mute"): 0}
    properties[7, b"tran"] = int.from_bytes(b"bltn")
    monkeypatch.setattr("ctypes.CDLL", lambda _: Mock(AudioObjectGetPropertyData=get))
    monkeypatch.setattr(mixer, "sys", SimpleNamespace(platform="darwin"))
    assert mixer.read() == mixer.Volume(50, is_bluetooth=False)
    del properties[7, b"vmvc"]
    assert mixer.read() is None


def test_a_device_that_is_listed_but_cannot_be_opened_is_a_failure(pulse):
    # A sink takes 256 streams, and refuses the next.
    def fill():
        return pulse("pactl", "load-module", "module-sine", stdout=subprocess.DEVNULL).wait() == 0

    ask = player_on(pulse)
    while fill():
        pass
    ask("probe")
    wait_until(lambda: ask("go on") == "cot True")
    pulse("pactl", "unload-module", "module-sine").wait()
    ask("probe")
    wait_until(lambda: listed(pulse, "sink-inputs"))
    assert ask("go on") == "cot False"
