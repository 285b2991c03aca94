from contextlib import closing

import numpy as np
import pytest

from eyesign.core.errors import EyesignError
from eyesign.core.face.geometry import pose_of
from eyesign.core.types import CropShape
from eyesign.models.trackers.mediapipe import MediaPipeTracker
from eyesign.training.detector import footage, material, synthesis
from eyesign.training.detector.classes import FrameClass
from eyesign.training.detector.photos import labelled_photos
from eyesign.training.detector.proposals import placed, proposer
from eyesign.training.detector.takes import PATCH, Origin
from eyesign.training.detector.viewing import Viewing
from eyesign.training.rendering import expressions
from eyesign.training.rendering.faces import random_face
from eyesign.training.rendering.rig import Rig


@pytest.fixture(scope="module")
def rig(data):
    return Rig(data / "rigs")


def test_missing_rigs_are_named(tmp_path):
    with pytest.raises(EyesignError, match="head rigs"):
        Rig(tmp_path)


def test_mediapipe_finds_the_eyes_where_the_renderer_says_they_are(rig, bundle):
    rng = np.random.default_rng(0)
    with closing(MediaPipeTracker()) as tracker:
        for _ in range(4):
            image, points = random_face(rig, rng, expression=expressions.awake(rng))
            errors = np.linalg.norm(footage.face_in(tracker, image).points - points, axis=1)
            assert errors[36:48].mean() < 0.05 * pose_of(points).span


def test_lids_meet_in_any_squeeze_and_only_one_pair_in_a_wink(rig):
    rng = np.random.default_rng(0)
    for _ in range(10):
        head = rig.random_head(rng)
        for expression, shut in [(expressions.squeezed(rng, 1), 2), (expressions.winking(rng), 1)]:
            y = rig.pose(head, expression)[rig.landmarks, 1]
            gaps = np.array(
                [y[[37, 38]].mean() - y[[40, 41]].mean(), y[[43, 44]].mean() - y[[46, 47]].mean()]
            )
            assert (np.abs(gaps) < 0.06).sum() == shut


def test_training_never_draws_the_demo_skin(rig):
    rng, demo = np.random.default_rng(0), rig.skin("Hispanic_M_2")
    assert not any(rig.random_head(rng).skin is demo for _ in range(100))
    assert any(rig.random_head(rng, held_out=True).skin is demo for _ in range(30))


def test_a_rendered_person_acts_every_class(rig):
    take = synthesis.rendered_person(rig, np.random.default_rng(0), "someone")
    assert set(take.classes) == set(FrameClass)
    assert take.closure[take.classes == FrameClass.INTENSE].all()
    assert not take.closure[take.classes == FrameClass.BLINK].any()


def test_props_seldom_hide_both_eyes_unless_asked_to():
    rng, patch = np.random.default_rng(0), np.full(PATCH[::-1], 120, np.uint8)
    shape = CropShape((84, 48))
    bare = [Viewing(rng, shape, patch).hidden.min() for _ in range(300)]
    dressed = [Viewing(rng, shape, patch, patch[None]).hidden.min() for _ in range(300)]
    # Only two of a cot's bars can, by chance.
    assert np.mean(np.array(bare) > 0.8) < 0.015
    assert 0.02 < np.mean(np.array(dressed) > 0.8) < 0.2


def test_real_photos_are_given_squeezes(data, bundle):
    photos = labelled_photos(data, "train")
    labels = ("closed", "squeeze", "open", "looking_down")
    chosen = [next(p for p in photos if p.label == label) for label in labels]
    with closing(MediaPipeTracker()) as tracker:
        faces = list(placed(chosen, proposer(None), tracker))
    takes = material.photo_material(faces, np.random.default_rng(0)).takes
    by_day_and_night = [take.closure[0] for take in takes if take.origin is Origin.PHOTO]
    assert by_day_and_night == [0, 0, 1, 1, 0, 0, 0, 0]
    warped = [take for take in takes if take.origin is Origin.WARPED]
    frowns = [take for take in warped if FrameClass.BROWS_LOWERED in take.classes]
    assert frowns and not any(take.closure.any() for take in frowns)
    warped = [take for take in warped if take.closure.any()]
    assert {take.person for take in warped} >= {f"warped {photo.person}" for photo in chosen[:2]}
    from_rest = [take for take in warped if FrameClass.CLOSED in take.classes]
    assert from_rest
    for take in from_rest:
        relaxed, squeezed = (take.samples[n].patch.astype(float) for n in (0, 5))
        assert take.closure[[0, 5]].tolist() == [0, 1]
        assert np.abs(relaxed - squeezed).mean() > 2
