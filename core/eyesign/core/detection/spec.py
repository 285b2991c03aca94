"""What the models package hands to core so that one person can be watched."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import astuple, dataclass

from eyesign.core.config import Method
from eyesign.core.journal.people import Person
from eyesign.core.types import Aim, Detector, Tracker


@dataclass(frozen=True)
class Equipment:
    """The two makers are called on the thread that will use what they make."""

    make_tracker: Callable[[], Tracker]
    make_detector: Callable[[], Detector]
    method: Method
    person: Person
    model: str
    lesson: str | None
    rate_hz: float
    threshold: float
    notice: str | None = None
    """Why `method` is not the one that was asked for."""

    def settings(self, aim: Aim) -> str:
        """For the journal. Equal text means that analysis would give an equal result."""
        described = {
            "detector": self.method.detector,
            "gate": self.method.gate,
            "tracker": self.method.tracker,
            "threshold": round(self.threshold, 4),
            "eyes": self.person.eyes,
            "lesson": self.lesson and hashlib.sha256(self.lesson.encode()).hexdigest()[:12],
            "aim": astuple(aim),
        }
        if self.notice:
            described["notice"] = "Google's face model was missing, so the built-in tracker ran"
        return json.dumps(described)


Equip = Callable[[str | None], Equipment]
"""Gives the equipment for the person of this name."""
