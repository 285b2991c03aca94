"""The shipped detector, on the rendered demo and on real faces."""

from dataclasses import replace
from importlib.resources import files
from itertools import islice

import cv2
import numpy as np
import pytest

from eyesign.core.config import GateKind, PipelineConfig
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.person import Eyes
from eyesign.core.types import EventKind, FaceSample, TrackedFace
from eyesign.core.video.reader import VideoReader
from eyesign.models.detectors.folder import Model
from eyesign.models.detectors.lesson import Lesson
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.detectors.rule import RuleDetector
from eyesign.models.loading import load_pipeline
from support.videos import there_and_back

SKIN = 153


def tracked_faces_in(path, count=None):
    with VideoReader(path) as reader:
        pipeline = replace(load_pipeline(PipelineConfig()), needs_blendshapes=True)
        samples = pipeline.track(reader.frames())
        return [sample.seen for sample in islice(samples, count)]


@pytest.fixture(scope="module")
def demo(bundle):
    return tracked_faces_in(files("eyesign.models") / "demo.mp4", 300)


@pytest.fixture(scope="module")
def routine(data, bundle):
    """A real woman who squints, winks, shuts her eyes, and squeezes them from 6.5 to 8.2 s."""
    return tracked_faces_in(data / "clips" / "woman_eye_routine.mp4")


@pytest.fixture(scope="module")
def awake(demo):
    return demo[4:12] * 4


@pytest.fixture(scope="module")
def squeeze(demo):
    return demo[84:96]


@pytest.fixture
def encodings(monkeypatch):
    calls, encode = [], Model.encode
    monkeypatch.setattr(Model, "encode", lambda *given: calls.append(1) or encode(*given))
    return calls


def spans(tracked_faces, detector=None, kind=EventKind.CLOSURE):
    pipeline = Pipeline.of(detector or NetworkDetector())
    samples = (FaceSample(n / 15, tracked) for n, tracked in enumerate(tracked_faces))
    events = pipeline.events(pipeline.score(samples))
    return [(event.start_s, event.end_s) for event in events if event.kind is kind]


def near(*expected):
    return [pytest.approx(span, abs=0.3) for span in expected]


def without_shapes(tracked_faces):
    return [replace(each, face=replace(each.face, blendshapes=None)) for each in tracked_faces]


def painted(tracked_faces, columns, colour):
    copies = [replace(each, crop=each.crop.copy()) for each in tracked_faces]
    for each in copies:
        each.crop[16:53, columns] = colour
    return copies


@pytest.mark.parametrize("prepare", [list, without_shapes])
def test_a_real_squeeze_is_the_only_episode(routine, prepare):
    assert spans(prepare(routine)) == near((6.5, 8.2))


def test_the_rule_finds_it_too(routine):
    assert spans(routine, RuleDetector()) == near((6.5, 8.2))


@pytest.mark.parametrize("prepare", [list, without_shapes])
def test_the_demo_has_two_squeezes_and_is_all_observed(demo, prepare):
    assert spans(prepare(demo)) == near((5.0, 7.0), (17.1, 19.1))
    assert spans(prepare(demo), kind=EventKind.UNOBSERVED) == []


def test_a_squeeze_of_four_tenths_of_a_second_is_found(awake, squeeze):
    assert spans(awake + squeeze[:6] + awake) == near((2.13, 2.53))


def test_a_long_squeeze_is_one_episode_and_never_becomes_the_resting_look(awake, squeeze):
    assert spans(awake + squeeze[:1] * 900 + awake + squeeze) == near((2.1, 62.1), (64.3, 65.1))


def test_watching_may_start_in_mid_squeeze(awake, squeeze):
    assert spans(squeeze * 5 + awake) == near((0, 4))


def test_a_tense_sleeper_alerts_once_and_hides_no_squeeze(demo, awake, squeeze):
    def blend(share):
        asleep, squeezed = demo[200], demo[270]
        shapes = (1 - share) * asleep.face.blendshapes + share * squeezed.face.blendshapes
        crop = cv2.addWeighted(asleep.crop, 1 - share, squeezed.crop, share, 0)
        return replace(asleep, face=replace(asleep.face, blendshapes=shapes), crop=crop)

    def first_score(tracked):
        detector.reset(detector.threshold)
        return detector.step(tracked.crop, tracked.face.blendshapes).score

    # The middle of the mild looks, whichever network this is.
    detector, blends = NetworkDetector(), map(blend, np.linspace(0, 1, 81))
    tense = [next(each for each in blends if first_score(each) > 0.62)]
    night = tense * 525 + squeeze + tense * 30 + awake * 3 + tense * 60 + awake + squeeze
    assert spans(night) == near((0, 29.7), (35, 35.8), (50.3, 51.1))


def test_a_child_who_cries_for_two_minutes_from_the_start_alerts_throughout(data, bundle):
    crying = tracked_faces_in(data / "spontaneous" / "clips" / "newborn_crying_pink_hat.mp4", 120)
    assert spans(there_and_back(crying, 1800)) == near((0, 120))


def test_a_child_who_calmly_shuts_their_eyes_raises_no_alert(data, bundle):
    seen = tracked_faces_in(data / "spontaneous" / "clips" / "child_eyes_shut_calm_bubbles.mp4")
    faces = [each for each in seen if isinstance(each, TrackedFace)]
    assert len(faces) > len(seen) / 2
    assert spans(faces) == []


@pytest.mark.parametrize("colour", [11, SKIN, 240])
def test_covered_eyes_are_unobserved_though_the_gate_is_shut(awake, colour):
    tracked_faces = awake + painted(awake, slice(None), colour) + awake
    gaps = spans(tracked_faces, kind=EventKind.UNOBSERVED)
    assert [(gaps[0][0], gaps[-1][1])] == near((2.3, 4.4))
    assert sum(end_s - start_s for start_s, end_s in gaps) > 1.9
    assert spans(tracked_faces) == []


def test_a_squeeze_is_seen_in_the_eye_that_is_not_covered(awake, squeeze):
    tracked_faces = painted(awake + squeeze + awake, slice(0, 48), SKIN)
    assert spans(tracked_faces, kind=EventKind.UNOBSERVED) == []
    assert spans(tracked_faces) == near((2.1, 2.9))


def test_one_eye_can_be_judged_alone(awake, squeeze):
    # The person's right eye is on the left of the picture.
    crops = [np.hstack([tracked.crop[:, :56], awake[0].crop[:, 56:]]) for tracked in squeeze]
    wink = without_shapes(awake + [replace(awake[0], crop=crop) for crop in crops])
    found = {eyes: len(spans(wink, NetworkDetector(eyes=eyes))) for eyes in Eyes}
    assert found == {Eyes.RIGHT: 1, Eyes.LEFT: 0, Eyes.BOTH: 0}


def test_the_encoder_mostly_rests_while_the_eyes_are_open(awake, encodings):
    detector = NetworkDetector()
    for each in awake:
        detector.step(each.crop.copy(), each.face.blendshapes)
    assert len(encodings) == len(awake) / 4


def test_calm_eyes_are_not_encoded_again_until_they_change(demo, squeeze, encodings):
    asleep = [replace(demo[200], crop=demo[200].crop + np.uint8(n % 2)) for n in range(30)]
    assert spans(asleep) == [] and len(encodings) == 1
    in_place = [replace(demo[200], crop=each.crop) for each in squeeze]
    assert spans(asleep + in_place) == near((2, 2.8))


def test_the_very_same_crop_is_encoded_once_and_scored_as_its_copies_are(demo, encodings):
    def scores(night):
        detector = NetworkDetector()
        return [detector.step(each.crop, each.face.blendshapes).score for each in night]

    night = [demo[200]] * 40 + [demo[270]] * 10
    cached = scores(night)
    assert len(encodings) == 2
    copies = scores([replace(each, crop=each.crop.copy()) for each in night])
    # The head rests on the calm ones.
    assert cached[:40] == pytest.approx(copies[:40], abs=0.01)
    assert cached[40:] == copies[40:]


def test_a_lesson_changes_scores_but_not_features_and_only_for_its_own_model(demo):
    def prediction(lesson):
        detector = NetworkDetector(gate=GateKind.OFF, lesson=lesson)
        return detector.step(demo[200].crop, demo[200].face.blendshapes)

    plain = prediction(None)
    lesson = plain.features[None], np.array([1], np.float32)
    taught = prediction(Lesson(NetworkDetector().identity, *lesson))
    assert plain.score < 0.5 < 0.9 < taught.score
    assert np.array_equal(taught.features, plain.features)
    assert prediction(Lesson("another model", *lesson)).score == plain.score
