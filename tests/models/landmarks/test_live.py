from itertools import takewhile

import cv2
import numpy as np
import pytest

from eyesign.core.face.geometry import mapped, pose_of
from eyesign.core.video.reader import VideoReader
from eyesign.models.landmarks.bank import shipped_bank
from eyesign.models.landmarks.gp import Processes
from eyesign.models.landmarks.live import LiveFitter
from eyesign.models.landmarks.shapes import EYES, MOUTH, PAPER_49, eye_opening
from eyesign.models.landmarks.still import StillFitter
from support.photos import inner_error, lfpw_paths, mediapipe_points, photo_and_points


@pytest.fixture
def face(data):
    return photo_and_points(lfpw_paths(data, 1)[0])


@pytest.fixture
def rendered(calm):
    """For tests that need no true points. These are MediaPipe's."""
    image = cv2.pyrDown(calm[0])
    return image, mediapipe_points(image)


def moved(face, degrees=0.0, shift=(0, 0)):
    image, points = face
    matrix = cv2.getRotationMatrix2D(points[30], degrees, 1)
    matrix[:, 2] += shift
    return cv2.warpAffine(image, matrix, image.shape[1::-1]), mapped(points, matrix)


def settled(live, image, hint, frames=4):
    return [live.fit(image, hint) for _ in range(frames)][-1]


def test_without_a_hint_there_is_nowhere_to_begin(rendered):
    assert LiveFitter().fit(rendered[0]) is None


def test_a_wrong_hint_is_corrected_not_echoed(face):
    image, true = face
    hint = true + np.float32([5, -5])
    assert inner_error(LiveFitter().fit(image, hint).points, true) < inner_error(hint, true) / 2


def test_follows_a_face_all_the_way_round_without_hints(face):
    live = LiveFitter()
    live.fit(*face)
    for step in range(1, 61):
        image, true = moved(face, 6 * step, (12 * np.sin(step / 2), 0))
        assert inner_error(live.fit(image).points, true) < 0.06


def test_the_hint_brings_it_back_after_a_cut(face):
    live = LiveFitter()
    live.fit(*face)
    image, true = moved(face, 150, (30, 0))
    assert inner_error(settled(live, image, true).points, true) < 0.06


def test_a_still_face_under_noise_keeps_its_points_and_its_factorisations(face, monkeypatch):
    (image, true), live, rng = face, LiveFitter(), np.random.default_rng(0)
    settled(live, image, true, 40)
    refits, fit = [], Processes.fit
    monkeypatch.setattr(Processes, "fit", lambda *given: refits.append(fit(*given)))
    frames = (cv2.convertScaleAbs(image + rng.normal(0, 3, image.shape)) for _ in range(40))
    track = np.array([live.fit(frame).points for frame in frames])

    assert np.linalg.norm(np.diff(track, axis=0), axis=2).mean() < 0.002 * pose_of(true).span
    assert len(refits) <= 68


@pytest.mark.parametrize("cover", ["sheet", "pattern"])
def test_a_covered_mouth_is_doubtful_and_the_eyes_above_it_are_not(face, cover):
    (image, true), live = face, LiveFitter()
    assert settled(live, image, true).doubt[PAPER_49].mean() < 0.1
    below = image[int(true[30, 1]) :]
    below[:] = 190
    if cover == "pattern":
        blotches = np.random.default_rng(0).integers(40, 220, (12, 24, 3), np.uint8)
        below[:] = cv2.resize(blotches, below.shape[1::-1], interpolation=cv2.INTER_CUBIC)

    doubt = settled(live, image, true).doubt
    assert doubt[MOUTH].mean() > 0.6
    assert doubt[EYES].mean() < 0.15


@pytest.mark.parametrize("size", [(300, 300), (2, 2)])
def test_a_face_that_is_gone_is_lost(rendered, size):
    live = LiveFitter()
    live.fit(*rendered)
    assert settled(live, np.full((*size, 3), 120, np.uint8), None) is None


def test_the_response_map_is_bright_at_the_points(rendered):
    fit = LiveFitter().fit(*rendered)
    picture, to_frame = fit.response_map()
    xs, ys = np.rint(mapped(fit.points, cv2.invertAffineTransform(to_frame))).astype(int).T
    assert np.median(picture[ys, xs]) > 0.5
    assert np.median(picture) < 0.01


def test_the_lids_follow_a_real_squeeze(data):
    with VideoReader(data / "clips" / "woman_eye_routine.mp4") as reader:
        frames = list(takewhile(lambda frame: frame.time_s < 9, reader.frames(6)))[::2]
    live = LiveFitter()
    live.fit(frames[0].image, StillFitter(shipped_bank()).fit(frames[0].image))
    track = np.array([live.fit(frame.image).points for frame in frames])
    times = np.array([frame.time_s for frame in frames])
    shut, opened = track[(times > 6.8) & (times < 8)], track[times > 8.7]

    assert eye_opening(shut).max() < 0.15
    assert eye_opening(opened).min() > 0.2


@pytest.mark.filterwarnings("error")
def test_any_picture_and_any_hint_give_finite_points():
    rng, live, mean = np.random.default_rng(0), LiveFitter(), shipped_bank().mean
    for _ in range(60):
        image = rng.integers(0, rng.choice([1, 4, 256]), (*rng.integers(1, 400, 2), 3), np.uint8)
        matrix = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 10 ** rng.uniform(-1.5, 1.2))
        fit = live.fit(image, mapped(mean, matrix) + rng.uniform(-300, 500, 2).astype(np.float32))
        assert np.isfinite(fit.points).all()
        assert ((fit.doubt >= 0) & (fit.doubt <= 1)).all()


def test_thrift_moves_a_fit_with_the_head_but_fits_a_face_that_has_changed(rendered):
    thrifty = LiveFitter(thrifty=True)
    first = settled(thrifty, *rendered, 31)
    image, true = moved(rendered, 2, (4, -3))
    carried = thrifty.fit(image, true)
    assert carried.responses is first.responses
    assert inner_error(carried.points, true) < inner_error(first.points, rendered[1]) + 0.005
    picture, to_frame = carried.response_map()
    xs, ys = np.rint(mapped(carried.points, cv2.invertAffineTransform(to_frame))).astype(int).T
    assert np.median(picture[ys, xs]) > 0.5

    cv2.fillConvexPoly(
        image, true[36:42].astype(np.int32), image[*true[28, ::-1].astype(int)].tolist()
    )
    assert thrifty.fit(image, true).responses is not first.responses


def test_thrift_seldom_fits_a_still_face_but_leaves_it_at_once_for_the_one_that_is_watched(face):
    (one, left), thrifty = face, LiveFitter(thrifty=True)
    image, right = np.hstack([one, one]), left + np.float32([one.shape[1], 0])
    settled(thrifty, image, left, 61)
    fits = [thrifty.fit(image, left) for _ in range(120)]
    assert len({id(fit.responses) for fit in fits}) <= 3
    assert inner_error(settled(thrifty, image, right, 1).points, right) < 0.06
