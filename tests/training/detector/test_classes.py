from itertools import groupby, pairwise

import numpy as np
import pytest

from eyesign.training.detector.classes import ENDS, FrameClass, pseudo_video, transition_matrix

CLASSES = np.repeat(np.arange(1, 15), 3)


def test_the_matrix_is_one_of_probabilities_and_forbids_leaps():
    matrix = transition_matrix()
    np.testing.assert_allclose(matrix[1:].sum(1), 1)
    assert matrix[FrameClass.OPEN, FrameClass.INTENSE] == 0
    assert matrix[FrameClass.CLOSED, FrameClass.BLINK] == 0


@pytest.mark.parametrize("seed", range(5))
def test_a_pseudo_video_never_jumps(seed):
    frames = pseudo_video(CLASSES, 6000, np.random.default_rng(seed))
    matrix = transition_matrix()
    runs = [(FrameClass(n), list(run)) for n, run in groupby(frames, key=lambda f: CLASSES[f])][:-1]
    assert len(frames) == 6000
    assert {number for number, _ in runs} == set(FrameClass)
    assert all(matrix[a, b] > 0 for (a, _), (b, _) in pairwise(runs))
    at = runs[0][0]
    for number, run in runs:
        if number in ENDS:
            assert np.abs(np.diff(run)).tolist() == [1, 1]
            start, end = ENDS[number] if run[0] < run[-1] else ENDS[number][::-1]
            assert at == start
            at = end
        else:
            assert at == number


def test_staying_in_a_state_grows_less_likely():
    frames = pseudo_video(CLASSES, 30000, np.random.default_rng(0))
    stays = np.array(
        [len(list(run)) for n, run in groupby(CLASSES[frames]) if n == FrameClass.OPEN]
    )
    assert (stays[stays >= 12] < 16).mean() > 2 * (stays < 5).mean()


def test_only_the_classes_that_a_person_has_are_used():
    rng = np.random.default_rng(0)
    assert set(pseudo_video(np.array([5, 5, 13]), 500, rng)) == {0, 1}
    assert pseudo_video(np.array([12, 0]), 50, rng) == []


def test_a_transition_filmed_backward_is_turned_round():
    frames = pseudo_video(np.array([6, 12, 12, 5]), 2000, np.random.default_rng(0))
    assert {(a, b) for a, b in pairwise(frames) if a != b} == {
        (0, 1), (1, 2), (2, 3), (3, 2), (2, 1), (1, 0)
    }  # fmt: skip
