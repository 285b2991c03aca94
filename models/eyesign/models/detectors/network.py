"""The default detector: an encoder for each step, and a head over the last 20."""

from collections import deque
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from eyesign.core.config import GateKind
from eyesign.core.detection.episodes import RELEASE
from eyesign.core.detection.gate import Gate
from eyesign.core.types import Eyes, Floats, Image, Prediction
from eyesign.models.detectors.baseline import NeutralBaseline
from eyesign.models.detectors.features import LAYOUT
from eyesign.models.detectors.folder import SHIPPED, Model
from eyesign.models.detectors.lesson import Lesson
from eyesign.models.detectors.signals import (
    EYE_SIGNALS,
    SIGNALS,
    WINDOW,
    Estimate,
    combine,
    expit,
    eye_shapes,
    head_inputs,
)
from eyesign.models.detectors.stillness import Stillness
from eyesign.models.detectors.tense_start import TenseStart

# One step in this many is always encoded: for cover, for the resting look, and in case of a change
# too faint for `Stillness`.
_GLANCE_EVERY = 4
# Steps in a row that it takes to call the eyes covered, or seen again.
_COVER_STEPS = 3
_HIDDEN, _STILL_HIDDEN = 0.6, 0.3
# A step that could be part of an episode, and this many after it, stay out of the resting look.
_SETTLING_STEPS = 15
# Eyes that have been shut for this many steps are resting, not blinking.
_ASLEEP_STEPS = 8
# A face is calm under this share of the threshold. A sleeper who hovers just under it is not.
_CALM = 0.4
# However tense a face looks asleep, that look is held this many logits under an even score.
_SLEEP_MARGIN = 2.0
_SIDES = {Eyes.BOTH: [0, 1], Eyes.RIGHT: [0, 0], Eyes.LEFT: [1, 1]}


@dataclass(frozen=True)
class _Encoding:
    """What the encoder made of one step."""

    look: Floats
    """The face's signals, and then its embedding."""
    chances: Floats
    """Each `Estimate`, 0-1, for the two judged eyes."""


@dataclass
class _Picture:
    """Eyes that one step or several are shown."""

    grey: Floats
    encoded: tuple[Floats, Floats] | None = None


@dataclass
class _Step:
    picture: _Picture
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
        self.crop, self.identity, self.layout = model.crop, model.identity, LAYOUT
        self._gate, self._sides = Gate(gate), _SIDES[eyes]
        lesson = lesson if lesson and lesson.model == self.identity else None
        self._early_lesson = lesson if lesson and lesson.format == 1 else None
        self._lesson = None if self._early_lesson else lesson
        self.reset(self.threshold)

    def reset(self, threshold: float) -> None:
        self._alert_at = threshold
        self._forget_rest()
        self.interrupt()

    def _forget_rest(self) -> None:
        self._rest, self._asleep = NeutralBaseline(), NeutralBaseline()
        self._tense_start = TenseStart(self.rate_hz)
        self._allowance = 0.0
        self._settling = self._shut_steps = 0

    def interrupt(self) -> None:
        self._gate.interrupt()
        self._window: deque[_Step] = deque(maxlen=WINDOW)
        self._crop: Image | None = None
        self._stillness, self._may_skip = Stillness(), False
        self._last_logit: float | None = None
        self._count = 0
        self._covered = self._suspicious = False
        self._dissent = 0

    def step(self, crop: Image, blendshapes: Floats | None) -> Prediction:
        glance = self._count % _GLANCE_EVERY == 0
        self._count += 1
        shapes = None if blendshapes is None else eye_shapes(blendshapes)[self._sides]
        step = _Step(self._picture_of(crop, glance), shapes)
        prediction = self._predict(step, glance)
        # A face that may be near an episode gets every step's full attention.
        self._may_skip = prediction.score < self._alert_at * _CALM and self._model.format > 1
        return self._taught(prediction, step, self._lesson) if self._lesson else prediction

    def _picture_of(self, crop: Image, glance: bool) -> _Picture:
        """The last step's, if a calm face has not changed. That is most of a night."""
        grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.float32)
        # A camera slower than the detector gives the very same crop to several steps.
        repeats = self._stillness.repeats(grey, self._may_skip and not glance) or crop is self._crop
        self._crop = crop
        return self._window[-1].picture if repeats and self._window else _Picture(grey)

    def _taught(self, prediction: Prediction, step: _Step, lesson: Lesson) -> Prediction:
        """It changes nothing that later steps depend on, so stored looks can try a lesson."""
        if prediction.features is not None:
            score = float(lesson.corrected(prediction.features[None], self.layout)[0])
            prediction = replace(prediction, score=score)
        if not lesson.sign or self._covered:
            return prediction
        # A sign may be over between two glances, so every step is looked at.
        encoding = self._encode(step)
        if encoding.chances[:, Estimate.COVERED].min() > _HIDDEN:
            return prediction
        score = float(lesson.sign.scores(encoding.look[None])[0])
        gate = prediction.gate or score > 0
        return replace(
            prediction, gate=gate, score=max(prediction.score, score), look=encoding.look
        )

    def _predict(self, step: _Step, glance: bool) -> Prediction:
        known_logit, self._last_logit = self._last_logit, None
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
        tracked, look = step.blendshapes is not None, encoding.look
        logit, score, features = -np.inf, 0.0, None
        # Models of format 1 must give the scores that they always gave.
        first = self._model.format == 1
        if gate:
            # A held squeeze scores more as it lasts, so the whole window must have stood still.
            steady = self._may_skip and self._stillness.steps >= WINDOW and not glance
            if known_logit is None or not steady:
                looks = [self._encode(each).look for each in self._window]
                known_logit = self._logit(looks, tracked)
            self._last_logit, logit = known_logit, known_logit - self._allowance
            features = self.layout.join(logit, look[:SIGNALS], look[SIGNALS:])
            lesson = self._early_lesson
            score = float(lesson.scores(features[None], self.layout)[0] if lesson else expit(logit))
        alerting = score >= self._alert_at * (RELEASE if self._settling else 1)
        if logit > 0 if first else alerting:
            self._settling = _SETTLING_STEPS
        resting = [look] if glance and not self._settling else []
        if not first:
            # A shut gate is looked behind only now and then, and each look stands for those steps.
            steps = 1 if gate else _GLANCE_EVERY
            calm = score < self._alert_at * _CALM
            resting += self._tense_start.step(logit, look, steps if calm else 0)
            shut = encoding.chances[:, Estimate.SHUT].mean() > 0.5
            self._shut_steps = self._shut_steps + 1 if gate and shut else 0
            if self._tense_start.woke(0 if shut else steps):
                self._forget_rest()
        self._learn(resting, tracked)
        return Prediction(blink, gate, score, features=features, look=look)

    def _learn(self, resting: list[Floats], tracked: bool) -> None:
        """Take these looks as the face's rest, and allow for how tense it looks asleep."""
        for look in resting:
            self._rest.add(look[:EYE_SIGNALS])
            if self._shut_steps >= _ASLEEP_STEPS or len(resting) > 1:
                self._asleep.add(look)
        if resting and self._asleep.trust:
            excess = self._logit([self._asleep.median], tracked) + _SLEEP_MARGIN
            self._allowance = self._asleep.trust * max(0.0, excess)

    def _hidden(self, encoding: _Encoding) -> bool:
        """Whether this step cannot be judged. Only a few such steps in a row count as covered."""
        limit = _STILL_HIDDEN if self._covered else _HIDDEN
        hidden = bool(encoding.chances[:, Estimate.COVERED].min() > limit)
        self._dissent = self._dissent + 1 if hidden != self._covered else 0
        if self._dissent >= _COVER_STEPS:
            self._covered, self._dissent = hidden, 0
        return hidden or self._covered

    def _logit(self, looks: list[Floats], tracked: bool) -> float:
        window = np.array(looks[:1] * (WINDOW - len(looks)) + looks)
        inputs = head_inputs(window[:, :SIGNALS], self._rest.median, self._rest.trust, tracked)
        return self._model.logit(window[:, SIGNALS:], inputs)

    def _encode(self, step: _Step) -> _Encoding:
        if step.encoding is None:
            picture = step.picture
            picture.encoded = picture.encoded or self._model.encode(picture.grey[None])
            embeddings, estimates = (part[0, self._sides] for part in picture.encoded)
            embedding, signals = combine(embeddings, estimates, step.blendshapes)
            look = np.concatenate([signals, embedding], dtype=np.float32)
            step.encoding = _Encoding(look, expit(estimates))
        return step.encoding
