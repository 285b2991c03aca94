import random
from itertools import count, islice

import pytest

from eyesign.core.system.prefetch import prefetched


@pytest.mark.parametrize("seed", range(20))
def test_all_that_was_made_comes_in_order_before_a_failure(seed):
    rng, got = random.Random(seed), []
    length, ahead, batch = rng.randrange(40), rng.randint(1, 20), rng.randint(1, 8)

    def failing():
        yield from range(length)
        raise OSError

    with prefetched(range(length), ahead, batch) as items:
        assert list(items) == list(range(length))
    with pytest.raises(OSError), prefetched(failing(), ahead, batch) as items:
        got.extend(items)
    assert got == list(range(length))


@pytest.mark.parametrize("seed", range(20))
def test_leaving_early_closes_the_source_soon(seed):
    rng, made, closed = random.Random(seed), count(), []
    wanted, ahead, batch = rng.randrange(40), rng.randint(1, 20), rng.randint(1, 8)

    def endless():
        try:
            yield from made
        finally:
            closed.append(next(made))

    with prefetched(endless(), ahead, batch) as items:
        assert list(islice(items, wanted)) == list(range(wanted))
    assert wanted <= closed[0] <= wanted + ahead + 4 * batch
