"""What teaching needs of a tracked clip, without a journal."""

import numpy as np

from eyesign.core.config import GateKind
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.lessons import Example
from eyesign.core.types import EventKind
from eyesign.models.detectors.lesson import Lesson
from eyesign.models.detectors.network import NetworkDetector

CLEAR_S = 0.5


def episodes(samples, lesson=None, model=None):
    """Through the real pipeline, with the lesson as it would be stored."""
    stored = lesson and Lesson.from_json(lesson.to_json())
    pipeline = Pipeline.of(NetworkDetector(model, lesson=stored))
    events = pipeline.events(pipeline.score(samples))
    return [(each.start_s, each.end_s) for each in events if each.kind is EventKind.CLOSURE]


def touches(span, others, margin_s=0.0):
    return any(
        span[0] < end_s + margin_s and start_s - margin_s < span[1] for start_s, end_s in others
    )


class Clip:
    """One clip as the untaught detector sees it."""

    def __init__(self, samples, model=None):
        self.samples, self.episodes = samples, episodes(samples, model=model)
        gated, ungated = (
            Pipeline.of(NetworkDetector(model, kind)) for kind in (GateKind.ADAPTIVE, GateKind.OFF)
        )
        self._layout, rows = gated.layout, []
        for step, again in zip(gated.score(samples), ungated.score(samples), strict=True):
            if (seen := step.prediction) and again.prediction and again.prediction.look is not None:
                unjudged = self._layout.unjudged(again.prediction.look[None])[0]
                rows.append(
                    (
                        step.time_s,
                        seen.score,
                        seen.features is not None,
                        unjudged if seen.features is None else seen.features,
                    )
                )
        self.times, self._scores, self._judged, self._features = map(
            np.array, zip(*rows, strict=True)
        )

    def example(self, span, real=True):
        inside = self.within([span])
        return Example(self._features[inside], self._scores[inside], real)

    def unmarked(self, marked):
        """One look in four, away from these spans and from every alert."""
        return self._layout.looks(
            self._features[self._clear(marked) & (np.arange(len(self.times)) % 4 == 0)]
        )

    def calm(self, marked):
        return self._features[self._clear(marked) & self._judged & (self._scores < 0.25)]

    def within(self, spans, margin_s=0.0):
        inside = np.zeros(len(self.times), bool)
        for start_s, end_s in spans:
            inside |= (start_s - margin_s <= self.times) & (self.times < end_s + margin_s)
        return inside

    def _clear(self, marked):
        return ~self.within([*marked, *self.episodes], CLEAR_S)
