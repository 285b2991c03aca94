from dataclasses import replace
from functools import partial
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from eyesign.core.config import PipelineConfig
from eyesign.core.face.following import FaceFollower
from eyesign.core.face.geometry import eye_crop, pose_of
from eyesign.core.face.quality import Advice, advice_for
from eyesign.core.types import Area, CropShape, Frame, GapReason, Target, TrackedFace, greyed
from eyesign.models.detectors.rule import RuleDetector
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.loading import load_pipeline
from eyesign.models.trackers.mediapipe import MediaPipeTracker
from support.running import closures, events_in
from support.videos import read_frames, there_and_back

# Her outer eye corners are this many pixels apart in the clip.
SPAN = 177


@pytest.fixture(scope="module")
def plain(real_squeeze):
    return closures(events_in(real_squeeze))[0]


@pytest.fixture(scope="module")
def man(data):
    return read_frames(data / "clips/man_talking.mp4", 0, 1.5)


def room(*faces, size=(720, 1280)):
    """Each face is an image, its scale, and where its top left corner goes."""
    picture = np.full((*size, 3), 120, np.uint8)
    for image, scale, x, y in faces:
        small = cv2.resize(
            np.ascontiguousarray(image), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
        )
        picture[y : y + small.shape[0], x : x + small.shape[1]] = small
    return picture


def later(*faces):
    """Only every other frame is looked at, so the rest need not be drawn."""
    return partial(room, *faces)


def dim(image):
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) * 0.25
    noisy = grey + np.random.default_rng(int(image.sum())).normal(0, 4, grey.shape)
    return cv2.cvtColor(noisy.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)


BEDSIDES = {
    "on one side": lambda image: np.ascontiguousarray(np.rot90(image)),
    "upside down": lambda image: np.ascontiguousarray(np.rot90(image, 2)),
    "far": lambda image: room((image, 60 / SPAN, 1400, 700), size=(1080, 1920)),
    "far, on the other side": lambda i: room(
        (np.rot90(i, 3), 60 / SPAN, 300, 150), size=(1080, 1920)
    ),
    "dim, grey and noisy": dim,
}


@pytest.mark.parametrize("name", BEDSIDES)
def test_a_bedside_view_gives_the_same_episode(name, real_squeeze, plain):
    events = events_in(partial(BEDSIDES[name], image) for image in real_squeeze)
    assert len(events) == 1
    assert closures(events)[0] == pytest.approx(plain, abs=0.21)


def test_a_visitor_who_squeezes_neither_alerts_nor_takes_over(man, real_squeeze):
    child = there_and_back(man, 200)
    alone = [later((face, 0.6, 100, 200)) for face in child[:30]]
    both = [
        later((face, 0.6, 100, 200), (visitor, 1, 700, 50))
        for face, visitor in zip(child[30:], real_squeeze, strict=False)
    ]
    hidden = [later((visitor, 1, 700, 50)) for visitor in real_squeeze]
    back = [later((face, 0.6, 100, 200), (real_squeeze[-1], 1, 700, 50)) for face in child[:30]]
    events = events_in(alone + both + hidden + back)
    assert closures(events) == []
    # Nothing says that the face which squeezes is not the child's, so that is asked.
    assert events[0].reason is GapReason.WHICH_FACE
    assert events[0].start_s == pytest.approx(1.9, abs=0.3)
    assert sum(event.end_s - event.start_s for event in events) == pytest.approx(6.3, abs=0.4)


def test_the_child_still_alerts_beside_a_visitor(man, real_calm, real_squeeze):
    alone = [later((face, 0.6, 100, 200)) for face in real_calm[:30]]
    visitors = there_and_back(man, len(real_squeeze))
    both = [
        later((a, 0.6, 100, 200), (b, 1, 700, 50))
        for a, b in zip(real_squeeze, visitors, strict=True)
    ]
    assert closures(events_in(alone + both, Target(spot=(0.2, 0.55)))) == [
        pytest.approx((1.65, 3.33), abs=0.25)
    ]


def test_a_stranger_elsewhere_is_not_taken_for_a_child_who_vanished(man, real_squeeze):
    frames = [later((face, 0.6, 100, 200)) for face in man] + [
        later((face, 0.6, 800, 200)) for face in real_squeeze
    ]
    events = events_in(frames)
    assert closures(events) == []
    assert events[-1].reason is GapReason.WHICH_FACE


def test_a_child_who_was_moved_is_found_again(calm, squeeze):
    moved = [later((face, 0.6, 800, 200)) for face in there_and_back(calm, 60) + squeeze]
    events = events_in([later((face, 0.6, 100, 200)) for face in calm] + moved)
    assert closures(events) == [pytest.approx((4.15, 5.83), abs=0.25)]


@pytest.mark.parametrize(
    ("target", "episodes", "reasons"),
    [
        (Target(), 0, {GapReason.WHICH_FACE}),
        (Target(spot=(0.7, 0.5)), 1, set()),
        (Target(spot=(0.2, 0.5)), 0, set()),
        (Target(Area(0.5, 0, 1, 1)), 1, set()),
    ],
)
def test_of_two_faces_the_caregiver_chooses(target, episodes, reasons, calm, squeeze):
    others = there_and_back(calm, len(squeeze))
    events = events_in(
        (
            later((a, 0.7, 80, 130), (b, 0.7, 720, 130))
            for a, b in zip(others, squeeze, strict=True)
        ),
        target,
    )
    assert len(closures(events)) == episodes
    assert {event.reason for event in events if event.reason} == reasons


@pytest.mark.parametrize("name", ["mootaz_0793", "mootaz_0798", "ramya_0474", "vishwa_0033"])
def test_a_fist_or_a_toy_is_not_a_second_face(name, data, bundle):
    events = events_in([read_picture(data / f"spontaneous/stills/{name}.jpg")] * 20)
    # Only this half-covered face takes a second try to fit.
    assert name == "mootaz_0798" or events == []
    assert all(event.reason is GapReason.NO_FACE and event.end_s < 0.3 for event in events)


@pytest.mark.parametrize(
    ("clip", "start_s", "end_s"),
    [
        ("spontaneous/clips/infant_laughing_on_sofa.mp4", 0, 6),
        ("spontaneous/clips/infant_laughing_green_hat.mp4", 2, 6),
        ("spontaneous/clips/infant_lying_flowered_sheet.mp4", 4, 9),
        ("clips/man_head_rotations.mp4", 0, 4),
    ],
)
def test_a_lone_restless_head_raises_no_question(clip, start_s, end_s, data, bundle):
    frames = read_frames(data / clip, start_s, end_s)
    assert GapReason.WHICH_FACE not in {event.reason for event in events_in(frames)}


def test_a_new_occupant_starts_a_new_resting_look(real_calm, man):
    pipeline, detector = load_pipeline(PipelineConfig()), Mock(wraps=RuleDetector())
    images = [
        room((face, 0.6, 100, 0), size=(380, 640)) for face in real_calm + there_and_back(man, 120)
    ]
    samples = pipeline.track(Frame.of(image, n / 30) for n, image in enumerate(images))
    steps = replace(pipeline, make_detector=lambda: detector).score(samples)
    resets = {round(step.time_s, 1): detector.reset.call_count for step in steps}
    assert (resets[1.4], resets[4.0], resets[5.4]) == (1, 2, 2)


def test_covered_eyes_and_a_black_picture_are_unobserved(real_calm):
    masked = [image.copy() for image in real_calm]
    for image in masked:
        image[205:300, 110:390] = (40, 50, 90)
    events = events_in(real_calm + masked + real_calm + [np.zeros_like(real_calm[0])] * 30)
    assert events[0].reason in (GapReason.EYES_COVERED, GapReason.NO_FACE)
    assert events[0].start_s == pytest.approx(1.5, abs=0.5)
    assert (events[-1].reason, events[-1].start_s) == (GapReason.BLACK, pytest.approx(4.5, abs=0.1))


def test_the_placement_check_says_what_to_change(real_calm, data):
    tracker = MediaPipeTracker()

    def advice(image):
        face = FaceFollower(tracker).locate(Frame.of(image))
        return advice_for(
            TrackedFace(face, eye_crop(greyed(image), pose_of(face.points), CropShape((84, 48))))
        )

    assert advice(real_calm[0]) == []
    assert advice(room((real_calm[0], 0.25, 100, 100), size=(360, 480))) == [Advice.CLOSER]
    assert advice(real_calm[0] // 9) == [Advice.MORE_LIGHT]
    assert Advice.FROM_THE_FRONT in advice(read_frames(data / "clips/man_side_view.mp4", 1, 1.1)[0])
    tracker.close()
