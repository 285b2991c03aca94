"""The record of a camera that is to be watched. The roster makes it, and the alarm loop obeys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from eyesign.core.detection.alarm_rules import Sighting
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.monitor.alarms import Episodes
from eyesign.core.monitor.snapshot import Notice
from eyesign.core.settings import Camera

if TYPE_CHECKING:
    from filelock import BaseFileLock


@dataclass(frozen=True)
class WantedCamera:
    camera: Camera
    pipeline: Pipeline
    has_profile: bool = True
    """False while the person's settings cannot be read, and the usual ones stand in."""
    has_lesson: bool = True
    """False if what they taught cannot be read."""
    profile: object = None
    """With `journal_file`, what the pipeline was loaded from, to be compared for a change."""
    journal_file: object = None
    starts: int = 0
    """Raising it starts the watch afresh, though nothing else has changed."""
    lock: "BaseFileLock | None" = None
    unnamed_since: float = 0.0
    """Notes here that name nobody belong, from this moment, to the next person who is named."""
    earlier: Sequence[Sighting] = ()
    """The person's latest episodes in the journal, which their alarm rule counts."""
    unanswered: Episodes = field(default_factory=dict)
    """What an earlier run left its alarm ringing for."""

    @property
    def scoring(self) -> tuple[object, ...]:
        """All that needs a new recording when it changes. A bed's name or a rule does not."""
        settings = self.pipeline.settings(self.camera.target)
        return self.starts, self.pipeline.person.name, self.pipeline.model, settings

    def warnings(self) -> Iterator[Notice]:
        """Yield what had to be left out of its pipeline."""
        about = {"name": self.camera.title}
        if not self.has_profile:
            yield Notice(
                "The journal cannot be read, so {name} is watched with the usual eyes and "
                "sensitivity, and without teaching.",
                about,
            )
        if self.pipeline.person.alarm_rules.unreadable:
            yield Notice(
                "The alarm rule of {name} cannot be read, so every squeeze sounds. "
                "Set it again on the People page.",
                about,
            )
        if not self.has_lesson:
            yield Notice(
                "What was taught for {name} cannot be read, so the usual detector is watching. "
                "Teach again on the People page.",
                about,
            )
