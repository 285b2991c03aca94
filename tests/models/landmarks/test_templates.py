import math

import cv2
import numpy as np
import pytest

from eyesign.core.face.geometry import pose_of
from eyesign.models.landmarks.bank import shipped_bank
from eyesign.models.landmarks.templates import alike, templates_of
from support.photos import lfpw_paths, photo_and_points


def turned(data, degrees):
    image, points = photo_and_points(lfpw_paths(data, 1)[0])
    matrix = cv2.getRotationMatrix2D(points[30], degrees, 1)
    matrix[:, 2] += 200 - points[30]
    grey = cv2.warpAffine(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), matrix, (400, 400))
    return grey, pose_of(cv2.transform(points[None], matrix)[0])


@pytest.mark.parametrize("degrees", [0, 55, 180, 260])
def test_a_face_at_any_angle_is_among_the_first_guesses(data, degrees):
    grey, true = turned(data, degrees)
    guesses = templates_of(shipped_bank()).places(grey, 50, 3)
    assert any(alike(true, pose) for pose, _ in guesses)


def test_guesses_keep_within_the_tilt_that_is_asked_for(data):
    guesses = templates_of(shipped_bank()).places(turned(data, 90)[0], 50, 10, math.pi / 4)
    assert max(abs(pose.angle) for pose, _ in guesses) <= math.pi / 4 + 1e-6


@pytest.mark.parametrize("size", [(200, 200), (1, 1), (3, 900)])
def test_a_plain_picture_gives_no_guess(size):
    assert templates_of(shipped_bank()).places(np.full(size, 90, np.uint8), 16, 3) == []
