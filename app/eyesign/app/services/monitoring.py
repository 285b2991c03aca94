"""What the command line asked to have watched."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import eyesign.models
from eyesign.core.config import Method
from eyesign.core.settings import DEMO, Channel, Settings


@dataclass(frozen=True)
class Plan:
    channels: list[Channel] = field(default_factory=list)
    """None at all means those that were being watched last time."""
    method: Method = field(default_factory=Method)
    until: float | None = None
    guarded: bool = True

    def resolve(self, settings: Settings) -> list[Channel]:
        """The channels, each with the person and aim that it had before unless told otherwise."""
        if not self.channels:
            return [
                c
                for address in settings.watching
                for c in settings.channels
                if c.address == address
            ]
        recalled = [(asked, settings.recall(asked)) for asked in self.channels]
        return [replace(known, person=asked.person or known.person) for asked, known in recalled]


def demo_channel() -> Channel:
    """It has a person of its own, so that it stays out of everybody's history."""
    video = Path(eyesign.models.__file__).parent / "demo.mp4"
    return Channel(str(video), *DEMO)
