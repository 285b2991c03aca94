"""The default detector: an encoder for each step, and a head over the last 20."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from eyesign.core.config import GateKind
from eyesign.core.detection.gate import Gate
from eyesign.core.types import Eyes, Floats, Image, Prediction
from eyesign.models.detectors.baseline import NeutralBaseline
from eyesign.models.detectors.features import LAYOUT
from eyesign.models.detectors.folder import SHIPPED, Model
from eyesign.models.detectors.signals import (
    WINDOW,
    Estimate,
    combine,
    expit,
    eye_shapes,
    head_inputs,
)
from eyesign.models.detectors.teaching import Lesson

# While the gate is shut, one step in this many is encoded: for cover, and for the resting look.
_GLANCE_EVERY = 4
# Steps in a row that it takes to call the eyes covered, or seen again.
_COVER_STEPS = 3
# A step scored above this, and the second after it, stay out of the resting look.
_RESTLESS, _SETTLING_STEPS = 0.5, 15
_SIDES = {Eyes.BOTH: [0, 1], Eyes.RIGHT: [0, 0], Eyes.LEFT: [1, 1]}


@dataclass(frozen=True)
class _Encoding:
    """What the encoder made of one step."""

    embedding: Floats
    signals: Floats
    chances: Floats
    """Each `Estimate`, 0-1, for the two judged eyes."""


@dataclass
class _Step:
    crop: Image
    blendshapes: Floats | None
    encoding: _Encoding | None = None


class NetworkDetector:
    """`folder` is one written by `eyesign train`. A lesson for another model is ignored."""

    def __init__(
        self,
        folder: Path | None = None,
        gate: GateKind = GateKind.ADAPTIVE,
        eyes: Eyes = Eyes.BOTH,
        lesson: Lesson | None = None,
    ) -> None:
        self._model = model = Model(folder or SHIPPED)
        self.rate_hz, self.threshold = model.rate_hz, model.threshold
        self.crop_size, self.identity, self.layout = model.crop_size, model.identity, LAYOUT
        self._gate, self._sides = Gate(gate), _SIDES[eyes]
        self._lesson = lesson if lesson and lesson.model == self.identity else None
        self.reset()

    def reset(self) -> None:
        self._rest = NeutralBaseline()
        self._settling = 0
        self.interrupt()

    def interrupt(self) -> None:
        self._gate.interrupt()
        self._window: deque[_Step] = deque(maxlen=WINDOW)
        self._count = 0
        self._covered = self._suspicious = False
        self._dissent = 0

    def step(self, crop: Image, blendshapes: Floats | None) -> Prediction:
        step = _Step(crop, None if blendshapes is None else eye_shapes(blendshapes)[self._sides])
        glance = self._count % _GLANCE_EVERY == 0
        self._count += 1
        self._settling = max(0, self._settling - 1)
        self._window.append(step)
        if glance or step.blendshapes is None or self._suspicious or self._covered or self._dissent:
            self._suspicious = self._encode(step).chances[:, Estimate.CLOSURE].min() > 0.3
        scores = (
            self._encode(step).chances[:, Estimate.BLINK :]
            if step.blendshapes is None
            else step.blendshapes
        )
        blink, brow_down = scores[:, :2].mean(0).tolist()
        gate = self._gate.step(blink, brow_down, self._suspicious)
        if not (gate or step.encoding):
            return Prediction(blink, gate, 0.0)

        encoding = self._encode(step)
        if self._hidden(encoding):
            self._window.clear()
            return Prediction(blink, gate, 0.0, self._covered)
        logit = self._logit(tracked=blendshapes is not None) if gate else -np.inf
        if expit(logit) > _RESTLESS:
            self._settling = _SETTLING_STEPS
        if glance and not self._settling:
            self._rest.add(encoding.signals)
        if not gate:
            return Prediction(blink, gate, 0.0)
        features = self.layout.join(logit, encoding.signals, encoding.embedding)
        lesson = self._lesson
        score = lesson.scores(features[None], self.layout)[0] if lesson else expit(logit)
        return Prediction(blink, gate, float(score), features=features)

    def _hidden(self, encoding: _Encoding) -> bool:
        """Whether this step cannot be judged. Only a few such steps in a row count as covered."""
        hidden = bool(encoding.chances[:, Estimate.COVERED].min() > (0.3 if self._covered else 0.6))
        self._dissent = self._dissent + 1 if hidden != self._covered else 0
        if self._dissent >= _COVER_STEPS:
            self._covered, self._dissent = hidden, 0
        return hidden or self._covered

    def _logit(self, tracked: bool) -> float:
        encodings = [self._encode(step) for step in self._window]
        encodings = encodings[:1] * (WINDOW - len(encodings)) + encodings
        signals = np.array([encoding.signals for encoding in encodings])
        inputs = head_inputs(signals, self._rest.median, self._rest.trust, tracked)
        return self._model.logit(np.array([encoding.embedding for encoding in encodings]), inputs)

    def _encode(self, step: _Step) -> _Encoding:
        if step.encoding is None:
            grey = cv2.cvtColor(step.crop, cv2.COLOR_RGB2GRAY).astype(np.float32)
            embeddings, estimates = (
                part[0, self._sides] for part in self._model.encode(grey[None])
            )
            step.encoding = _Encoding(
                *combine(embeddings, estimates, step.blendshapes), expit(estimates)
            )
        return step.encoding
