"""What the models package hands to core so that one person can be watched."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import astuple, dataclass

from eyesign.core.config import PipelineConfig
from eyesign.core.journal.people import Person
from eyesign.core.types import Detector, Target, Tracker


@dataclass(frozen=True)
class PipelineSpec:
    """The two makers are called on the thread that will use what they make."""

    make_tracker: Callable[[], Tracker]
    make_detector: Callable[[], Detector]
    config: PipelineConfig
    person: Person
    model: str
    lesson: str | None
    rate_hz: float
    threshold: float
    notice: str | None = None
    """Why `config` is not the one that was asked for."""

    def settings(self, target: Target) -> str:
        """For the journal. Equal text means that analysis would give an equal result."""
        described = {
            "detector": self.config.detector,
            "gate": self.config.gate,
            "tracker": self.config.tracker,
            "threshold": round(self.threshold, 4),
            "eyes": self.person.eyes,
            "lesson": self.lesson and hashlib.sha256(self.lesson.encode()).hexdigest()[:12],
            "aim": astuple(target),
        }
        if self.notice:
            described["notice"] = "Google's face model was missing, so the built-in tracker ran"
        return json.dumps(described)


PipelineLoader = Callable[[str | None], PipelineSpec]
"""Gives the equipment for the person of this name."""
