"""The default detector: an encoder for each step, a model of rest, and a head over the last 20."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from eyesign.core.config import GateKind
from eyesign.core.detection.episodes import RELEASE, EventFinder
from eyesign.core.detection.gate import Gate
from eyesign.core.person import Eyes
from eyesign.core.types import Floats, GapReason, Grey, Prediction
from eyesign.models.detectors.folder import SHIPPED, Model
from eyesign.models.detectors.lesson import Lesson
from eyesign.models.detectors.rest import Rest
from eyesign.models.detectors.signals import (
    LAYOUT,
    SIGNALS,
    WINDOW,
    Estimate,
    combine,
    expit,
    eye_shapes,
    head_inputs,
    imitated_shapes,
)
from eyesign.models.detectors.visibility import Visibility, judged_sides

# One step in this many is encoded though the gate is shut, to check the eyes and to learn rest.
_GLANCE_EVERY = 4
# The encoder's own chance of a squeeze, in every judged eye, that opens the gate.
_SUSPECTED = 0.3
# A step that could be part of an episode, and this many after it, stay out of rest.
_SETTLING_STEPS = 15
# Eyes that have been shut for this many steps are resting, not blinking.
_ASLEEP_STEPS = 8
# A lesson that raises a logit by this much has recognised what it was taught.
_RAISED = 0.5
# The head is not asked again about the very crop to which it gave less than this.
_CALM_LOGIT = -3.0
_SIDES = {Eyes.BOTH: [0, 1], Eyes.RIGHT: [0, 0], Eyes.LEFT: [1, 1]}


@dataclass(frozen=True)
class _EyePair:
    """What the encoder makes of one step's eyes."""

    estimates: Floats
    """The `Estimate` logits of the right eye and the left."""
    sides: list[int]
    """Which of them is judged as the right eye, and which as the left."""
    chances: Floats
    """The two judged eyes x `Estimate`."""
    look: Floats
    """The face's signals, and then its embedding."""


class NetworkDetector:
    """`folder` is one written by `eyesign train`. A lesson for another model is ignored.

    Detectors that are to score the same crops may share `known`, the networks' results so far.
    """

    def __init__(
        self,
        folder: Path | None = None,
        gate: GateKind = GateKind.ADAPTIVE,
        eyes: Eyes = Eyes.BOTH,
        lesson: Lesson | None = None,
        known: dict[int, Any] | None = None,
    ) -> None:
        self._known = known
        self._model = model = Model(folder or SHIPPED)
        self.rate_hz, self.threshold = model.rate_hz, model.threshold
        self.crop, self.identity = model.crop, model.identity
        self.layout = replace(LAYOUT, variation=model.variation)
        self.needs_blendshapes = model.reads_blendshapes or gate is GateKind.PAPER
        self._gate, self._wanted = Gate(gate), _SIDES[eyes]
        self._lesson = lesson.judging(eyes) if lesson and lesson.model == self.identity else None
        self.reset(self.threshold)

    def reset(self, threshold: float) -> None:
        self._episodes = EventFinder(threshold, 1 / self.rate_hz)
        self._rest = Rest(self._head, self.rate_hz / _GLANCE_EVERY, self._model.sleep_margin)
        self._visibility = Visibility()
        self._steps = self._settling = self._shut_steps = 0
        self.interrupt()

    def interrupt(self) -> None:
        self._gate.interrupt()
        self._visibility.interrupt()
        self._window: deque[Callable[[], _EyePair]] = deque(maxlen=WINDOW)
        """Each step's eyes. The encoder runs when they are first asked for."""
        self._crop: Grey | None = None
        self._read: Floats | None = None
        self._logit = -np.inf
        self._resumed, self._suspected, self._sides = self._steps, False, self._wanted

    def step(self, crop: Grey, blendshapes: Floats | None) -> Prediction:
        glance = (self._steps - self._resumed) % _GLANCE_EVERY == 0
        self._steps += 1
        self._settling = max(0, self._settling - 1)
        read = blendshapes if self._model.reads_blendshapes else None
        # Tracking hands over the very same crop while nothing changes, which is encoded once.
        if not (repeated := crop is self._crop and read is self._read):
            self._crop, self._read = crop, read
            self._eyes = cache(
                partial(self._once, self._pair, crop, None if read is None else eye_shapes(read))
            )
        self._window.append(self._eyes)

        # A taught sign may be over between two glances.
        always = blendshapes is None or bool(self._lesson and self._lesson.sign)
        looked = glance or always or self._suspected or self._visibility.needs_a_look
        if looked:
            self._suspected = bool(self._eyes().chances[:, Estimate.CLOSURE].min() > _SUSPECTED)
            self._sides = self._eyes().sides
        shapes = (
            imitated_shapes(self._eyes().estimates)
            if blendshapes is None
            else eye_shapes(blendshapes)
        )
        blink, brow_down = shapes[self._sides, :2].mean(0).tolist()
        gate = self._gate.step(blink, brow_down, self._suspected)
        if not (gate or looked):
            return Prediction(blink, gate, 0.0, self._unobserved(0.0))

        eyes = self._eyes()
        self._visibility.look(eyes.chances, alerting=self._settling == _SETTLING_STEPS - 1)
        if self._visibility.is_hidden:
            self._window.clear()
            return Prediction(blink, gate, 0.0, self._unobserved(0.0))

        logit, features = -np.inf, None
        if gate:
            rests = repeated and -np.inf < self._logit < _CALM_LOGIT
            logit = (
                self._logit if rests else self._rest.logit([each().look for each in self._window])
            )
            features = LAYOUT.join(logit, eyes.look[:SIGNALS], eyes.look[SIGNALS:])
        self._logit = logit
        seen, blind = Prediction(blink, gate, float(expit(logit)), None, features, eyes.look), None
        if lesson := self._lesson:
            seen = lesson.applied(seen, self._episodes.threshold, self.layout)
            if eyes.sides != self._wanted and lesson.needs_both_eyes(eyes.look):
                blind = GapReason.EYES_COVERED
        shut = gate and eyes.chances[:, Estimate.SHUT].mean() > 0.5
        self._shut_steps = self._shut_steps + 1 if shut else 0
        self._learn(eyes.look, logit, seen.score, glance)
        reason = self._unobserved(seen.score, blind)
        return replace(seen, reason=reason) if reason else seen

    def _pair(self, crop: Grey, shapes: Floats | None) -> _EyePair:
        """Run the encoder. `shapes` are the tracker's `eye_shapes`, if the model reads them."""
        embeddings, estimates = (
            each[0] for each in self._model.encode(crop[None].astype(np.float32))
        )
        chances = expit(estimates)
        sides = judged_sides(chances, self._wanted)
        shapes = None if shapes is None else shapes[sides]
        embedding, signals = combine(embeddings[sides], estimates[sides], shapes)
        look = np.concatenate([signals, embedding], dtype=np.float32)
        return _EyePair(estimates, sides, chances[sides], look)

    def _head(self, looks: Sequence[Floats], usual: Floats, trust: float) -> float:
        """The first look stands for any steps before it."""
        window = np.array([looks[0]] * (WINDOW - len(looks)) + list(looks))
        inputs = head_inputs(window[:, :SIGNALS], usual, trust, self._read is not None)
        return float(self._once(self._model.logit, window[:, SIGNALS:], inputs))

    def _once(self, network: Callable[..., Any], *inputs: Any) -> Any:
        """Run a network, unless a detector that shares `known` has run it on the same inputs."""
        if self._known is None:
            return network(*inputs)
        key = hash((*self._wanted, *(each.tobytes() for each in inputs if each is not None)))
        if key not in self._known:
            self._known[key] = network(*inputs)
        return self._known[key]

    def _learn(self, look: Floats, logit: float, score: float, glance: bool) -> None:
        """Give a glance to the model of rest. `logit` is the untaught one, and `score` is final."""
        bar = self._episodes.threshold * (RELEASE if self._settling else 1)
        alerting = max(score, float(expit(logit))) >= bar
        if alerting:
            self._settling = _SETTLING_STEPS
        if not glance:
            return
        clear = self._visibility.is_clear
        if clear and not self._settling:
            self._rest.add(look, asleep=self._shut_steps >= _ASLEEP_STEPS)
        else:
            taught = score > expit(logit + _RAISED)
            may_be_sleep = clear and alerting and self._shut_steps and not taught
            self._rest.hold_out(look, bool(may_be_sleep))

    def _unobserved(self, score: float, blind: GapReason | None = None) -> GapReason | None:
        """Why this step cannot be called calm, unless it starts or continues an episode."""
        episodes = self._episodes
        episodes.step(self._steps * episodes.step_s, score)
        bar = episodes.threshold * (RELEASE if episodes.episode else 1)
        return (self._visibility.reason or blind) if score < bar else None
