import cv2
import numpy as np
import pytest

from eyesign.core.config import PipelineConfig
from eyesign.core.face.quality import PictureCheck
from eyesign.core.types import Frame, GapReason, TrackedFace
from eyesign.models.loading import load_pipeline
from support.running import closures, events_in

# Her outer eye corners are this many pixels apart in the clip.
SPAN = 177


def filmed(images, gain=1.0, blur=0.0, noise=2):
    """At half the size, with blur in eye spans and then noise in grey levels."""
    cv2.setRNGSeed(0)
    for image in images:
        small = cv2.convertScaleAbs(cv2.pyrDown(image), alpha=gain)
        soft = cv2.GaussianBlur(small, (0, 0), blur * SPAN / 2) if blur else small
        grain = cv2.randn(np.empty(soft.shape[:2], np.int16), 0, noise)
        yield cv2.add(soft, cv2.merge([grain] * 3), dtype=cv2.CV_8U)


@pytest.mark.parametrize(
    "way", [{"gain": 0.1}, {"gain": 0.25, "noise": 6}, {"blur": 0.02}, {"gain": 1.7}], ids=str
)
def test_a_poor_picture_that_still_shows_the_squeeze_is_observed(way, real_squeeze):
    events = events_in(filmed(real_squeeze, **way))
    assert len(events) == len(closures(events)) == 1


@pytest.mark.parametrize(
    "way",
    [
        {"gain": 0.05},
        {"gain": 0.08, "noise": 6},
        {"blur": 0.05},
        {"blur": 0.05, "noise": 6},
        {"gain": 5},
    ],
    ids=str,
)
def test_a_useless_picture_is_unobserved_and_raises_no_alert(way, real_squeeze):
    events = events_in(filmed(real_squeeze, **way))
    assert GapReason.POOR_PICTURE in {event.reason for event in events} and not closures(events)
    assert sum(event.end_s - event.start_s for event in events) > 2.8


def test_a_moment_of_glare_changes_nothing_and_nor_does_a_moment_without(calm):
    [sample] = load_pipeline(PipelineConfig()).track([Frame.of(calm[0])])
    good = sample.seen
    glaring = TrackedFace(good.face, cv2.convertScaleAbs(good.crop, alpha=6))
    check = PictureCheck()
    verdicts = (check.too_poor(glaring if step == "x" else good) for step in ".xx.xxxx..x....")
    assert "".join(".x"[poor] for poor in verdicts) == "......xxxxxxx.."
