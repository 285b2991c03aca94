"""What lies on a child's face and beside it, through the whole pipeline."""

from functools import partial

import cv2
import numpy as np
import pytest

from eyesign.core.config import PipelineConfig
from eyesign.core.face.geometry import pose_of
from eyesign.core.face.tracks import STARING_S
from eyesign.core.types import Area, Frame, GapReason, Picture, Target
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.loading import load_pipeline
from support import sample
from support.obstructions import OBSTRUCTIONS, banded
from support.running import closures, events_in
from support.videos import read_frames


def pose_in(image):
    [first] = load_pipeline(PipelineConfig()).track([Frame.of(image)])
    return pose_of(first.seen.face.points)


def held(image, length_s, fps=5):
    """With a camera's noise, so that it is not taken for frozen."""
    cv2.setRNGSeed(0)

    def noisy():
        noise = cv2.randn(np.empty(image.shape, np.int16), (0, 0, 0), (2, 2, 2))
        return cv2.add(image, noise, dtype=cv2.CV_8U)

    return [Frame(n / fps, Picture(noisy)) for n in range(round(length_s * fps))]


@pytest.mark.parametrize("name", OBSTRUCTIONS)
def test_a_squeeze_behind_something_alerts_and_open_eyes_do_not(name, real_squeeze):
    images = [cv2.pyrDown(real_squeeze[n]) for n in (3, 42)]
    calm, tight = (
        events_in(held(OBSTRUCTIONS[name](each, pose_in(images[0]), np.random.default_rng(0)), 1.6))
        for each in images
    )
    assert not closures(calm) and len(closures(tight)) == 1


@pytest.mark.xfail(reason="a known failure: on this squashed face, bands can pass for furrows")
def test_a_lamps_rolling_bands_raise_no_alert(data):
    images = read_frames(data / "clips/man_relaxed_closure.mp4", 0, 4)
    squashed = [cv2.resize(image, (480, 360)) for image in images]
    for phase_s in (0, 0.4, 0.8):
        frames = (partial(banded, each, phase_s + n / 30) for n, each in enumerate(squashed))
        assert closures(events_in(frames)) == []


@pytest.mark.parametrize(
    ("target", "asked"),
    [
        (Target(), True),
        (Target(Area(0, 0, 0.9, 1)), True),
        (Target(spot=(0.5, 0.5), remembered=True), True),
        (Target(spot=(0.5, 0.5)), False),
    ],
)
def test_a_photo_is_asked_about_until_it_is_clicked(target, asked):
    events = events_in(held(cv2.pyrDown(sample.calm()[0]), STARING_S + 2, fps=2), target)
    expected = [(GapReason.EYES_STILL, pytest.approx(STARING_S, abs=1))] if asked else []
    assert [(event.reason, event.start_s) for event in events] == expected


@pytest.mark.parametrize(("blinks", "reasons"), [(1, [GapReason.EYES_STILL]), (3, [])])
def test_whoever_has_blinked_a_few_times_may_then_stare(blinks, reasons):
    blinking = [cv2.pyrDown(image) for image in sample.close_up(0.9, 2.3)] * blinks
    staring = held(blinking[-1], STARING_S + 6, fps=2)[3 * blinks :]
    assert [event.reason for event in events_in([*blinking, *staring])] == reasons


@pytest.mark.parametrize("clip", ["man_talking.mp4", "blinks_zju_000001M_FBN.mp4"])
def test_a_small_face_that_talks_or_wears_glasses_raises_no_alert(clip, data):
    images = read_frames(data / "clips" / clip, 0, 3)
    scale = 34 / pose_in(images[0]).span
    assert (
        events_in(cv2.resize(each, None, None, scale, scale, cv2.INTER_AREA) for each in images)
        == []
    )


def test_a_sleeper_in_profile_with_a_tube_across_the_cheek_does_not_alert(data):
    image = read_picture(data / "bedside/jagdish_004.jpg")
    assert closures(events_in(held(image, 2))) == []
