import numpy as np
import pytest

from eyesign.core.config import GateKind
from eyesign.core.detection.gate import Gate


def test_the_paper_gate_is_the_mean_blink_of_twenty_steps():
    blinks, gate = np.random.default_rng(0).random(300), Gate(GateKind.PAPER)
    opened = [gate.step(blink, brow_down=1, suspected=True) for blink in blinks]
    assert opened == [blinks[max(0, n - 19) : n + 1].mean() >= 0.5 for n in range(300)]


def test_the_paper_gate_forgets_its_window_after_a_gap():
    gate = Gate(GateKind.PAPER)
    for _ in range(20):
        gate.step(1, 0)
    gate.interrupt()
    assert not gate.step(0.1, 0)


@pytest.mark.parametrize(
    ("blink", "brow_down", "suspected", "opens"),
    [
        (0.1, 0.9, False, False),
        (0.25, 0.1, False, False),
        (0.25, 0.7, False, True),
        (0.5, 0.0, False, True),
        (0.1, 0.0, True, True),
    ],
)
def test_the_adaptive_gate(blink, brow_down, suspected, opens):
    assert Gate(GateKind.ADAPTIVE).step(blink, brow_down, suspected) == opens


def test_a_gate_that_is_off_passes_open_eyes():
    assert Gate(GateKind.OFF).step(0, 0)
