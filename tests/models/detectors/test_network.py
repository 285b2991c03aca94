from contextlib import closing
from dataclasses import replace
from importlib.resources import files
from itertools import islice

import cv2
import numpy as np
import pytest

from eyesign.core.config import GateKind
from eyesign.core.detection.pipeline import FaceSampler, Pipeline
from eyesign.core.face.following import FaceFollower
from eyesign.core.types import EventKind, Eyes, Face, FaceSample, GapReason, TrackedFace
from eyesign.core.video.reader import VideoReader
from eyesign.models.detectors import stillness
from eyesign.models.detectors.folder import Model
from eyesign.models.detectors.lesson import Lesson
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.detectors.rule import RuleDetector
from eyesign.models.trackers.mediapipe import MediaPipeTracker
from support.videos import there_and_back

# A step of the routine on which her eyes are shut without effort.
ASLEEP = 86


def tracked_faces_in(path, count=None):
    with closing(MediaPipeTracker()) as tracker, VideoReader(path) as reader:
        sampler = FaceSampler(FaceFollower(tracker), 15, Model().crop)
        steps = (step for frame in reader.frames() for step in sampler.sample(frame))
        return [step.seen for step in islice(steps, count)]


@pytest.fixture(scope="module")
def routine(data, bundle):
    """A real woman who squints, winks, shuts her eyes, and squeezes them from 6.5 to 8.2 s."""
    return tracked_faces_in(data / "clips" / "woman_eye_routine.mp4")


@pytest.fixture(scope="module")
def awake(routine):
    return routine[:8] * 4


@pytest.fixture(scope="module")
def squeeze(routine):
    return routine[105:117]


@pytest.fixture(scope="module")
def tense(routine, squeeze):
    """One step of her sleeping face, with just so much of the squeeze in it that it alerts."""
    asleep, squeezed = routine[ASLEEP], squeeze[5]
    for share in np.linspace(0, 1, 41):
        shapes = (1 - share) * asleep.face.blendshapes + share * squeezed.face.blendshapes
        crop = cv2.addWeighted(asleep.crop, 1 - share, squeezed.crop, share, 0)
        if NetworkDetector().step(crop, shapes).score > 0.65:
            return [TrackedFace(replace(asleep.face, blendshapes=shapes), crop)]
    pytest.fail("the squeeze itself does not alert")


def spans(tracked_faces, detector=None, kind=EventKind.CLOSURE):
    pipeline = Pipeline.of(detector or NetworkDetector())
    samples = (FaceSample(n / 15, tracked) for n, tracked in enumerate(tracked_faces))
    events = pipeline.events(pipeline.score(samples))
    assert all(event.reason in (None, GapReason.EYES_COVERED) for event in events)
    return [(event.start_s, event.end_s) for event in events if event.kind is kind]


def near(*expected):
    return [pytest.approx(span, abs=0.3) for span in expected]


def without_shapes(tracked_faces):
    return [TrackedFace(Face(tracked.face.points), tracked.crop) for tracked in tracked_faces]


def painted(tracked_faces, columns, colour):
    crops = [tracked.crop.copy() for tracked in tracked_faces]
    for crop in crops:
        crop[16:53, columns] = colour
    return [
        TrackedFace(tracked.face, crop) for tracked, crop in zip(tracked_faces, crops, strict=True)
    ]


@pytest.mark.parametrize("prepare", [list, without_shapes])
def test_a_real_squeeze_is_the_only_episode(routine, prepare):
    assert spans(prepare(routine)) == near((6.5, 8.2))


def test_the_rule_finds_it_too(routine):
    assert spans(routine, RuleDetector()) == near((6.5, 8.2))


def test_the_demo_has_two_squeezes(bundle):
    tracked_faces = tracked_faces_in(files("eyesign.models") / "demo.mp4")
    assert spans(tracked_faces) == near((5.0, 7.0), (17.2, 19.1))
    assert spans(without_shapes(tracked_faces)) == near((5.0, 7.0), (17.2, 19.1))


def test_a_squeeze_of_four_tenths_of_a_second_is_found(awake, squeeze):
    assert spans(awake + squeeze[:6] + awake) == near((2.13, 2.53))


def test_a_long_squeeze_is_one_episode_and_never_becomes_the_resting_look(awake, squeeze):
    assert spans(awake + squeeze * 75 + awake + squeeze) == near((2.1, 62.1), (64.3, 65.1))


def test_watching_may_start_in_mid_squeeze(awake, squeeze):
    assert spans(squeeze * 5 + awake) == near((0, 4))


def test_a_tense_sleeper_is_learned_as_rest_and_hides_no_squeeze(tense, squeeze):
    found = spans(tense * 450 + squeeze + tense * 450 + squeeze + tense * 30)
    assert found == near((0, 10), (30, 30.8), (60.8, 61.6))


def test_a_mild_squeeze_that_was_taken_for_sleep_alerts_again_once_the_eyes_open(awake, tense):
    found = spans(tense * 180 + there_and_back(awake, 90) + tense * 30)
    assert found == near((0, 10), (18, 20))


def test_a_tense_look_after_a_calm_face_is_never_learned_as_rest(awake, tense, squeeze):
    assert spans(awake[:12] + squeeze[:4] + tense * 300) == near((0.8, 21.1))


def test_a_child_who_cries_for_two_minutes_from_the_start_alerts_throughout(data, bundle):
    crying = tracked_faces_in(data / "spontaneous" / "clips" / "newborn_crying_pink_hat.mp4", 120)
    assert spans(there_and_back(crying, 1800)) == near((0, 120))


def test_a_child_who_calmly_shuts_their_eyes_raises_no_alert(data, bundle):
    seen = tracked_faces_in(data / "spontaneous" / "clips" / "child_eyes_shut_calm_bubbles.mp4")
    faces = [each for each in seen if isinstance(each, TrackedFace)]
    assert len(faces) > len(seen) / 2
    assert spans(faces) == []


@pytest.mark.parametrize("colour", [(10, 10, 20), (190, 140, 120), (240, 240, 240)])
def test_covered_eyes_are_unobserved_though_the_gate_is_shut(awake, colour):
    tracked_faces = awake + painted(awake, slice(None), colour) + awake
    assert spans(tracked_faces, kind=EventKind.UNOBSERVED) == near((2.3, 4.4))
    assert spans(tracked_faces) == []


def test_a_squeeze_is_seen_in_the_eye_that_is_not_covered(awake, squeeze):
    tracked_faces = painted(awake + squeeze + awake, slice(0, 48), (190, 140, 120))
    assert spans(tracked_faces, kind=EventKind.UNOBSERVED) == []
    assert spans(tracked_faces) == near((2.1, 2.9))


def test_one_eye_can_be_judged_alone(awake, squeeze):
    # The person's right eye is on the left of the picture.
    crops = [np.hstack([tracked.crop[:, :56], awake[0].crop[:, 56:]]) for tracked in squeeze]
    wink = without_shapes(awake) + [TrackedFace(Face(awake[0].face.points), crop) for crop in crops]
    found = {eyes: len(spans(wink, NetworkDetector(eyes=eyes))) for eyes in Eyes}
    assert found == {Eyes.RIGHT: 1, Eyes.LEFT: 0, Eyes.BOTH: 0}


def test_the_encoder_mostly_rests_while_the_eyes_are_open(awake, monkeypatch):
    calls, encode = [], Model.encode
    monkeypatch.setattr(Model, "encode", lambda *given: calls.append(1) or encode(*given))
    spans(awake)
    assert len(calls) == len(awake) / 4


def test_a_lesson_changes_scores_but_not_features_and_only_for_its_own_model(squeeze):
    def prediction(lesson):
        detector = NetworkDetector(gate=GateKind.OFF, lesson=lesson)
        return detector.step(squeeze[0].crop, squeeze[0].face.blendshapes)

    plain = prediction(None)
    lesson = plain.features[None], np.array([-1], np.float32)
    taught = prediction(Lesson(NetworkDetector().identity, *lesson))
    assert taught.score < 0.1 < 0.5 < plain.score
    assert np.array_equal(taught.features, plain.features)
    assert prediction(Lesson("another model", *lesson)).score == plain.score


@pytest.mark.parametrize("onset_steps", [1, 6, 45])
def test_sleep_spares_the_encoder_and_delays_no_squeeze(routine, squeeze, onset_steps, monkeypatch):
    asleep, squeezed, rng = routine[ASLEEP], squeeze[5], np.random.default_rng(onset_steps)
    night = []
    for share in [*[0] * 41, *np.linspace(0, 1, onset_steps + 1), *[1] * 8]:
        crop = (1 - share) * asleep.crop + share * squeezed.crop
        shapes = (1 - share) * asleep.face.blendshapes + share * squeezed.face.blendshapes
        noisy = cv2.convertScaleAbs(crop + rng.normal(0, 2, crop.shape))
        night.append(TrackedFace(replace(asleep.face, blendshapes=shapes), noisy))
    looks, encode = [], Model.encode
    monkeypatch.setattr(Model, "encode", lambda *given: looks.append(1) or encode(*given))
    assert spans(night[:40]) == [] and len(looks) == 10
    found = spans(night)
    monkeypatch.setattr(stillness, "_SAME", -1)
    assert len(found) == 1 and found == spans(night)
