"""The cheap test that lets the detector rest while the eyes are open."""

from collections import deque

from eyesign.core.choices import GateKind

PAPER_WINDOW = 20


class Gate:
    def __init__(self, kind: GateKind) -> None:
        self._kind = kind
        self._blinks: deque[float] = deque(maxlen=PAPER_WINDOW)

    def step(self, blink: float, brow_down: float) -> bool:
        self._blinks.append(blink)
        if self._kind is GateKind.PAPER:
            return sum(self._blinks) / len(self._blinks) >= 0.5
        return self._kind is GateKind.OFF or blink >= 0.35 or (blink >= 0.2 and brow_down >= 0.5)

    def interrupt(self) -> None:
        self._blinks.clear()
