"""What a user asks for: a file to analyse, and a part of the log to read."""

import math
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from eyesign.core.system import dates
from eyesign.core.types import Target


@dataclass(frozen=True)
class Job:
    """A file that waits to be analysed."""

    path: Path
    person: str | None = None
    """With `target`, None keeps whatever an earlier analysis of this file, or person, had."""
    target: Target | None = None
    problem: str | None = None
    """Why it failed. A failed job stays listed until it is dismissed."""
    fps: float | None = None
    """The frame rate of a raw stream."""
    start: float | None = None
    """When the user says that it was filmed. The queue does not keep this."""


@dataclass(frozen=True)
class Selection:
    """Which part of the log to read. None leaves that filter off."""

    person: str | None = None
    recording: str | tuple[str, ...] | None = None
    """A recording's id, name or path, or several."""
    first_day: date | None = None
    last_day: date | None = None
    since: float | None = None
    """With `until`, moments that need not be midnights. They narrow the days, if both are given."""
    until: float | None = None

    @property
    def recordings(self) -> tuple[str, ...]:
        return (self.recording,) if isinstance(self.recording, str) else self.recording or ()

    @property
    def start(self) -> float:
        day = dates.start_of(self.first_day) if self.first_day else -math.inf
        return day if self.since is None else max(day, self.since)

    @property
    def end(self) -> float:
        day = dates.end_of(self.last_day) if self.last_day else math.inf
        return day if self.until is None else min(day, self.until)
