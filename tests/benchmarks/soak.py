"""Hours of video time through the live path, as fast as it will go, watching for leaks.

A fake webcam shows a real face that sleeps, wakes, squeezes, leaves and is unplugged, over and
over. Alarms, the journal and clips are all on. It needs Linux or macOS.

With --window it runs in real time instead, in the real window with four feeds: see soak_window.py.
"""

import os
import tempfile
from contextlib import closing

import cv2
import numpy as np
import pytest
from care_videos import SCENES, arguments, fresh_home
from soak_window import main as in_window
from soak_window import usage

from eyesign.core.monitor.snapshot import Alert
from eyesign.core.settings import Settings
from eyesign.core.system.memory import reuse_memory
from support.bedside import Bedside
from support.videos import read_frames

ROUND_S = 600
WARM_UP_ROUNDS = 3


def scenes(data):
    def small(name, start_s, end_s):
        images = read_frames(data / "clips" / name, start_s, end_s)
        scale = 320 / max(images[0].shape)
        return [cv2.resize(image, None, None, scale, scale, cv2.INTER_AREA) for image in images]

    name = SCENES["awake"][0]
    return small(*SCENES["asleep"][:3]), small(name, 0, 0.5), small(name, 5.9, 9)


def one_round(bedside, camera, asleep, awake, squeeze):
    began = bedside.clock.time
    bedside.play(camera, asleep, 120)
    bedside.play(camera, squeeze)
    bedside.play(camera, awake, 10)
    bedside.monitor.acknowledge(bedside.status(camera).id)
    bedside.play(camera, [np.ascontiguousarray(awake[0][::-1, ::-1] // 16 + 90)], 10)
    camera.unplug()
    bedside.idle(10)
    camera.plugged = True
    bedside.play(camera, awake, began + ROUND_S - bedside.clock.time)
    return sum(isinstance(item, Alert) and item.sounds for item in bedside.events())


def main(options):
    # As the command line arranges it.
    cv2.setNumThreads(1)
    reuse_memory()
    footage, alerts = scenes(options.data), 0
    if options.window:
        in_window(options.hours, *footage[1:])
        return
    with (
        pytest.MonkeyPatch.context() as patch,
        closing(Bedside(patch, Settings(clips=True))) as bedside,
    ):
        # Every wait for the station writes the journal, which would take most of the time.
        bedside.fps, bedside.frames_per_sync = 6, 15
        camera = bedside.plug_in()
        for done in range(1, round(options.hours * 3600 / ROUND_S) + 1):
            alerts += one_round(bedside, camera, *footage)
            if done % WARM_UP_ROUNDS == 0:
                hours = done * ROUND_S / 3600
                print(f"{hours} h: {alerts} alerts for {done} squeezes, {usage()}", flush=True)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--hours", type=float, default=8)
    parser.add_argument("--window", action="store_true", help="needs a screen, or Xvfb")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=given.cache) as home:
        os.environ |= fresh_home(home)
        main(given)
