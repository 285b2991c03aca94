import numpy as np
import pytest

from eyesign.core.types import Target
from support.running import closures, events_in
from support.videos import there_and_back


def test_a_squeeze_does_not_pass_the_watch_to_a_twin(calm, squeeze):
    pairs = zip(there_and_back(calm, 80), squeeze, strict=False)
    both = [np.hstack([twin[::2, ::2], child[::2, ::2]]) for twin, child in pairs]
    found = closures(events_in(both, Target(spot=(0.766, 0.5))))
    assert found == [pytest.approx((0.65, 2.3), abs=0.2)]
