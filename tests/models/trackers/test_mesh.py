from contextlib import closing

import numpy as np
import pytest

from eyesign.core.face.following import FaceFollower
from eyesign.core.face.geometry import pose_of
from eyesign.core.types import FacePose, GapReason
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.trackers.mediapipe import MediaPipeTracker
from support.videos import read_frames


@pytest.fixture
def tracker(bundle):
    with closing(MediaPipeTracker()) as opened:
        yield opened


# Each with the point between the eyes, in fractions of the picture, and the roll in degrees.
HARD = [
    ("mootaz_0773.jpg", 0.42, 0.4, 0),  # a dummy
    ("ramya_0837.jpg", 0.37, 0.58, -66),  # turned into the pillow
    ("ramya_0261.jpg", 0.62, 0.42, -86),  # on one side, and foreshortened
    ("mootaz_2274.jpg", 0.5, 0.31, 0),  # a crying newborn in grey
]


@pytest.mark.parametrize(("name", "x", "y", "roll"), HARD)
def test_a_child_whom_the_landmarker_misses_is_found_and_followed(data, tracker, name, x, y, roll):
    image, follower = read_picture(data / "spontaneous/stills" / name), FaceFollower(tracker)
    faces = [follower.locate(np.roll(image, step, axis=1), step / 3) for step in range(8)]
    assert faces[0].blendshapes is None
    for step, face in enumerate(faces):
        pose = pose_of(face.points)
        place = (pose.x - step) / image.shape[1], pose.y / image.shape[0]
        assert place == pytest.approx((x, y), abs=0.06)
        assert np.cos(pose.angle - np.radians(roll)) > np.cos(np.radians(20))


def test_a_recovered_face_goes_back_to_the_landmarker_for_its_blendshapes(tracker, squeeze):
    height, width = squeeze[0].shape[:2]
    faces = [tracker.recover(squeeze[0], FacePose(width / 2, height / 2, max(height, width), 0))]
    for image in squeeze[1:6]:
        faces.append(tracker.track(image, pose_of(faces[-1].points)))
    assert [face.blendshapes is not None for face in faces] == [False] * 3 + [True] * 3


def test_trying_harder_invents_no_face(data, tracker):
    for image in read_frames(data / "clips/no_face_bottles.mp4", 0, 8)[::40]:
        height, width = image.shape[:2]
        assert tracker.recover(image, FacePose(width / 2, height / 2, width, 0)) is None


def test_a_fit_that_is_believed_but_will_not_settle_is_no_face(data, tracker):
    image = read_picture(data / "spontaneous/stills/sleepweb_0124.jpg")
    assert FaceFollower(tracker).locate(image, 0) is GapReason.NO_FACE
