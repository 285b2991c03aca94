"""Who a face is taken for, when it looks like nobody and only its place can say."""

import numpy as np
import pytest

from eyesign.core.face.memory import FaceMemory
from eyesign.core.types import FacePose

BED = 200
NOBODYS = np.zeros(1, np.float32)


def at(x):
    return FacePose(x, 180, 60, 0)


def hidden_child_and_carer(path):
    """The child is last seen at 5 s, with the carer close. `path` gives the carer's places."""
    memory = FaceMemory(800, 400)
    child, carer = memory.add(at(BED), 0), memory.add(at(path[5]), 4)
    memory.see(child, at(BED), False, 5)
    child.crowded = True
    for time_s in np.arange(50, 10 * max(path) + 1) / 10:
        memory.see(carer, at(np.interp(time_s, list(path), list(path.values()))), False, time_s)
    return memory, child, carer


def test_whoever_is_uncovered_is_not_taken_for_the_one_who_hurried_off():
    memory, child, carer = hidden_child_and_carer({5: BED, 8: BED, 8.2: BED + 100})
    assert memory.identify(at(BED), NOBODYS, 8.3, []) is None
    memory.faces.remove(child)
    assert memory.identify(at(BED), NOBODYS, 8.3, []) is carer


@pytest.mark.parametrize(
    ("path", "known"),
    [
        pytest.param({5: BED, 7: 500, 10: 500}, True, id="stands apart"),
        pytest.param({5: BED, 7: 790}, True, id="went out"),
        pytest.param({5: BED, 7: 500, 8: 500}, False, id="vanished in the room"),
        pytest.param({5: BED, 7: 600, 9: 600, 10: 400}, False, id="is coming back"),
        pytest.param({5: BED, 6: 310, 10: 310}, False, id="stays close"),
    ],
)
def test_after_an_overlap_the_place_counts_only_once_the_carer_is_surely_away(path, known):
    memory, child, _ = hidden_child_and_carer(path)
    assert (memory.identify(at(BED), NOBODYS, 10.1, []) is child) == known
