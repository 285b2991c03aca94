"""The baseline: eyes shut times brows down, straight from MediaPipe's BlendShapes."""

from eyesign.core.config import GateKind
from eyesign.core.detection.gate import Gate
from eyesign.core.face.blendshapes import NAMES, both_sides
from eyesign.core.types import Eyes, Floats, Image, Reading


class RuleDetector:
    rate_hz = 15.0
    threshold = 0.3
    crop_size = (128, 64)
    identity = "rule"

    def __init__(self, gate: GateKind = GateKind.ADAPTIVE, eyes: Eyes = Eyes.BOTH) -> None:
        self._gate, self._eyes = Gate(gate), eyes

    def step(self, crop: Image, shapes: Floats | None) -> Reading:
        assert shapes is not None
        blink, brow_down = self._value(shapes, "eyeBlink"), self._value(shapes, "browDown")
        gate = self._gate.step(blink, brow_down)
        return Reading(blink, gate, blink * brow_down if gate else 0.0)

    def interrupt(self) -> None:
        self._gate.interrupt()

    def reset(self) -> None:
        self.interrupt()

    def _value(self, shapes: Floats, name: str) -> float:
        if self._eyes is Eyes.BOTH:
            return both_sides(shapes, name)
        return float(shapes[NAMES.index(name + self._eyes.title())])
