"""Two-minute 720p, 30 fps recordings for the speed benchmarks, made from real clips.

Importing this file also lets a benchmark import the tests' `support` package.
"""

import argparse
import os
import sys
from pathlib import Path

import av
import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.videos import aged, read_frames, there_and_back, write_video

LENGTH_S, FPS = 120, 30
SCENES = {
    "awake": ("woman_eye_routine.mp4", 0.0, 12.3),
    "asleep": ("woman_eye_routine.mp4", 5.55, 5.85),
}
"""Each scene's clip and the stretch of it that is played to and fro."""


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path, help="a folder for the videos, which are reused")
    return parser


def fresh_home(folder):
    """The environment of an eyesign that has never run, and that downloads nothing."""
    assert "EYESIGN_MODELS" in os.environ, "Set EYESIGN_MODELS to the folder of Google's bundle."
    return os.environ | {"EYESIGN_HOME": str(folder), "ORT_DISABLE_TELEMETRY": "1"}


def care_video(options, scene):
    path = options.cache / f"{scene}.mp4"
    if not path.exists():
        options.cache.mkdir(parents=True, exist_ok=True)
        name, start_s, end_s = SCENES[scene]
        images = [_in_720p(i) for i in read_frames(options.data / "clips" / name, start_s, end_s)]
        coding = {"crf": "23", "g": str(2 * FPS)}
        write_video(path, there_and_back(images, LENGTH_S * FPS), options=coding)
    return path


def repeated(path, times):
    longer = path.with_stem(f"{path.stem}-{times}")
    with av.open(str(longer), "w") as out:
        for lap in range(times):
            with av.open(str(path)) as source:
                video = source.streams.video[0]
                stream = out.streams.video[0] if lap else out.add_stream_from_template(video)
                shift = round(lap * LENGTH_S / video.time_base)
                for packet in (each for each in source.demux(video) if each.size):
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = stream
                    out.mux(packet)
    return aged(longer)


def _in_720p(image):
    scale = min(1280 / image.shape[1], 720 / image.shape[0])
    image = cv2.resize(image, None, fx=scale, fy=scale)
    rows, columns = 720 - image.shape[0], 1280 - image.shape[1]
    margins = ((rows // 2, rows - rows // 2), (columns // 2, columns - columns // 2), (0, 0))
    image = np.pad(image, margins, "edge")
    # A sensor's noise, without which both decoding and tracking would have it too easy.
    noise = cv2.randn(np.empty(image.shape, np.int16), (0, 0, 0), (3, 3, 3))
    return cv2.add(image, noise, dtype=cv2.CV_8U)
