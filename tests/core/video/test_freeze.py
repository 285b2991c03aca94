from dataclasses import replace

import cv2
import numpy as np
import pytest

from eyesign.core.config import PipelineConfig
from eyesign.core.types import GapReason, SourceKind, Target
from eyesign.core.video.reader import VideoReader
from eyesign.models.loading import load_pipeline
from support.videos import write_video

FPS = 10
ENCODINGS = {
    "a camera's H.264": {"options": {"crf": "28", "g": "10", "bf": "0"}},
    "a thrifty camera's H.264": {"options": {"crf": "35", "g": "20", "bf": "0"}},
    "an editor's H.264": {},
    "Motion JPEG": {"codec": "mjpeg", "pixels": "yuvj420p", "options": {"b": "4M"}},
}


@pytest.fixture
def gaps(calm, tmp_path):
    """The gaps in a video of a motionless face, with a clock in its corner."""
    face = cv2.resize(calm[0], (200, 248), interpolation=cv2.INTER_AREA)

    def run(encoding, length_s, frozen_s=(0, 0), source=SourceKind.FILE, spot=None):
        rng, images, times = np.random.default_rng(0), [], np.arange(length_s * FPS) / FPS
        for time_s in times:
            if not frozen_s[0] < time_s < frozen_s[1]:
                noisy = (face + rng.normal(0, 3, (248, 200, 1))).clip(0, 255).astype(np.uint8)
            images.append(cv2.putText(noisy.copy(), f"{time_s:.0f}", (2, 14), 0, 0.5, (0, 0, 0)))
        path = write_video(tmp_path / "bed.mov", images, list(times), **ENCODINGS[encoding])
        with VideoReader(path) as reader:
            frames = (replace(frame, source=source) for frame in reader.frames())
            events = load_pipeline(PipelineConfig()).run(frames, Target(spot=spot))
        return [(event.reason, event.start_s, event.end_s) for event in events]

    return run


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_still_sleeper_is_not_frozen(encoding, gaps):
    assert gaps(encoding, 13) == []


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_long_freeze_in_a_recording_counts_from_its_beginning(encoding, gaps):
    [(reason, start_s, end_s)] = gaps(encoding, 16, frozen_s=(2, 99))
    assert reason is GapReason.FROZEN and start_s < 3 and end_s == pytest.approx(16, abs=0.2)


def test_a_short_freeze_counts_for_a_camera_only(gaps):
    assert gaps("Motion JPEG", 11, frozen_s=(1, 9)) == []
    [(reason, *times)] = gaps("Motion JPEG", 11, frozen_s=(1, 9), source=SourceKind.CAMERA)
    assert reason is GapReason.FROZEN and times == pytest.approx([3.5, 9], abs=0.4)


def test_open_eyes_in_a_frozen_picture_are_not_taken_for_a_dolls(gaps):
    found = gaps("a camera's H.264", 23, (1, 99), SourceKind.CAMERA)
    assert [reason for reason, *_ in found] == [GapReason.FROZEN]


def test_a_compressed_camera_that_freezes_is_noticed_and_so_is_its_return(gaps):
    # Without the click, eyes that stare for this long would be asked about.
    [(reason, *times)] = gaps("a camera's H.264", 22, (1, 12), SourceKind.CAMERA, spot=(0.5, 0.5))
    assert reason is GapReason.FROZEN and times[0] < 9 and 12 <= times[1] < 21
