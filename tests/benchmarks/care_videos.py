"""Recordings at 30 fps for the speed benchmarks, made from real clips.

Importing this file also lets a benchmark import the tests' `support` package.
"""

import argparse
import math
import os
import sys
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.videos import aged, read_frames, there_and_back, write_video

LENGTH_S, FPS = 120, 30
# A longer video repeats this much.
_LAP_S = 24


class Scene(NamedTuple):
    """A stretch of a clip that is played to and fro."""

    clip: str
    start_s: float
    end_s: float
    height: int = 720
    codec: str = "h264"
    noise: float = 3
    shown: float = 1
    """The share of its width, from the left, that is not painted over."""


SCENES = {
    "awake": Scene("woman_eye_routine.mp4", 0.0, 12.0),
    "asleep": Scene("woman_eye_routine.mp4", 5.55, 5.85),
    "lively": Scene("woman_pulling_faces.mp4", 4, 16, 1080),
    "two faces": Scene("two_faces.mp4", 0, 6),
    "one of them": Scene("two_faces.mp4", 0, 6, shown=0.5),
    "H.265": Scene("man_eye_routine_104.mp4", 0, 6, 1080, "hevc"),
    "noisy": Scene("man_glasses_sad_smile.mp4", 0, 6, noise=10),
    "empty room": Scene("no_face_bottles.mp4", 0, 12),
}


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path, help="a folder for the videos, which are reused")
    return parser


def fresh_home(folder):
    """The environment of an eyesign that has never run, and that downloads nothing."""
    assert "EYESIGN_MODELS" in os.environ, "Set EYESIGN_MODELS to the folder of Google's bundle."
    return os.environ | {"EYESIGN_HOME": str(folder), "ORT_DISABLE_TELEMETRY": "1"}


def care_video(options, name, seconds=LENGTH_S):
    scene, lap = SCENES[name], options.cache / f"{name}.mp4"
    if not lap.exists():
        options.cache.mkdir(parents=True, exist_ok=True)
        images = read_frames(options.data / "clips" / scene.clip, scene.start_s, scene.end_s)
        images = there_and_back([_filmed(each, scene) for each in images], _LAP_S * FPS)
        coding = {"crf": "23", "g": str(2 * FPS), "preset": "veryfast"}
        write_video(lap, images, codec=scene.codec, options=coding)
    return repeated(lap, seconds)


def repeated(path, seconds):
    """Return a video of so many seconds that plays this one over and over."""
    longer = path.with_stem(f"{path.stem}-{seconds}")
    with av.open(str(longer), "w") as out:
        for lap in range(math.ceil(seconds / _LAP_S)):
            with av.open(str(path)) as source:
                video = source.streams.video[0]
                stream = out.streams.video[0] if lap else out.add_stream_from_template(video)
                shift = round(lap * _LAP_S / video.time_base)
                for packet in (each for each in source.demux(video) if each.size):
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = stream
                    if packet.dts * video.time_base < seconds:
                        out.mux(packet)
    return aged(longer)


def _filmed(image, scene):
    height, width = scene.height, scene.height * 16 // 9
    scale = min(width / image.shape[1], height / image.shape[0])
    image = cv2.resize(image, None, fx=scale, fy=scale)
    rows, columns = height - image.shape[0], width - image.shape[1]
    margins = ((rows // 2, rows - rows // 2), (columns // 2, columns - columns // 2), (0, 0))
    image = np.pad(image, margins, "edge")
    image[:, round(scene.shown * width) :] = 90
    # A sensor's noise, without which both decoding and tracking would have it too easy.
    noise = cv2.randn(np.empty(image.shape, np.int16), (0, 0, 0), (scene.noise,) * 3)
    return cv2.add(image, noise, dtype=cv2.CV_8U)
