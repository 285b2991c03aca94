"""Review's real audio path: Qt, a PulseAudio server of the test's own, and a recorded sink."""

import os
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest

from support.running import wait_until
from support.servers import loudspeaker, program
from support.videos import beeping, numbered, write_video

pytestmark = pytest.mark.posix

# Qt chooses its sound server once, so this needs a process of its own.
PLAYER = """
import sys, time
from pathlib import Path
from eyesign.app.host.speaker import Speaker
from eyesign.app.qt import offscreen_application
from eyesign.app.window.review.sound import Spell
from eyesign.core.settings import Settings
from eyesign.core.video.sound import SoundReader, at_speed

application, speaker = offscreen_application(), Speaker()
speaker.check(Settings(), wait_s=100)
blocks = at_speed(SoundReader(Path(sys.argv[1])).samples(0.95, 1.6), 0.25)
spell = Spell(speaker, 0.95, 0.25, True)
spell.blocks += blocks
while spell.advance(0.5) < 1.3:
    application.processEvents()
    time.sleep(0.01)
print("played")
sys.stdin.readline()
while speaker.is_there():
    time.sleep(0.01)
spell.silence()
spell = Spell(speaker, 0, 1, True)
spell.blocks += SoundReader(Path(sys.argv[1])).samples(0, 1)
while spell.advance(0.5) < 0.2:
    application.processEvents()
    time.sleep(0.01)
print("played in silence")
"""


def test_a_slowed_beep_keeps_its_pitch_and_volume_and_a_dead_server_stops_nothing(tmp_path):
    video = write_video(tmp_path / "a.mp4", numbered(60), adjust=beeping(2))
    heard, form = tmp_path / "heard.raw", ["--format=s16le", "--channels=1", "--rate=16000"]
    with ExitStack() as server, ExitStack() as clients:
        variables = server.enter_context(loudspeaker(tmp_path, "cot"))

        def client(*command, **options):
            started = subprocess.Popen(command, env=os.environ | variables, **options)
            clients.enter_context(started)
            clients.callback(started.kill)
            return started

        with heard.open("wb") as file:
            client(program("parec"), "-d", "cot.monitor", "--latency-msec=50", *form, stdout=file)
        wait_until(lambda: heard.stat().st_size)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        player = client(sys.executable, "-uc", PLAYER, video, **pipes)
        assert player.stdout.readline() == b"played\n"
        wait_until(lambda: (np.abs(np.fromfile(heard, np.int16)) > 1000).sum() > 2000)
        server.close()
        assert player.communicate(b"\n")[0] == b"played in silence\n"
    wave = np.fromfile(heard, np.int16)
    pitch = np.fft.rfftfreq(len(wave), 1 / 16000)[np.abs(np.fft.rfft(wave)).argmax()]
    assert pitch == pytest.approx(1000, abs=50) and 2000 < wave.max() < 5000
