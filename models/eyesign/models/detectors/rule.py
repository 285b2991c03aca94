"""The baseline: eyes shut times brows down, straight from MediaPipe's BlendShapes."""

from eyesign.core.config import GateKind
from eyesign.core.detection.gate import Gate
from eyesign.core.face.blendshapes import NAMES, both_sides
from eyesign.core.person import Eyes
from eyesign.core.types import (
    RATE_HZ,
    CropShape,
    FeatureLayout,
    Floats,
    GapReason,
    Grey,
    Prediction,
)


class RuleDetector:
    rate_hz: float = RATE_HZ
    threshold = 0.3
    crop = CropShape((128, 64))
    identity = "rule"
    layout = FeatureLayout()
    needs_blendshapes = True

    def __init__(self, gate: GateKind = GateKind.ADAPTIVE, eyes: Eyes = Eyes.BOTH) -> None:
        self._gate, self._eyes = Gate(gate), eyes

    def step(self, crop: Grey, blendshapes: Floats | None) -> Prediction:
        if blendshapes is None:
            return Prediction(0.0, False, 0.0, GapReason.EYES_COVERED)
        blink, brow_down = (
            self._value(blendshapes, "eyeBlink"),
            self._value(blendshapes, "browDown"),
        )
        gate = self._gate.step(blink, brow_down)
        return Prediction(blink, gate, blink * brow_down if gate else 0.0)

    def interrupt(self) -> None:
        self._gate.interrupt()

    def reset(self, threshold: float) -> None:
        self.interrupt()

    def _value(self, blendshapes: Floats, name: str) -> float:
        if self._eyes is Eyes.BOTH:
            return both_sides(blendshapes, name)
        return float(blendshapes[NAMES.index(name + self._eyes.title())])
