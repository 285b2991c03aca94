"""What the command line asked to have watched."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import eyesign.models
from eyesign.core.config import PipelineConfig
from eyesign.core.settings import DEMO, Settings, SourceConfig


@dataclass(frozen=True)
class WatchOptions:
    sources: list[SourceConfig] = field(default_factory=list)
    """None at all means those that were being watched last time."""
    config: PipelineConfig = field(default_factory=PipelineConfig)
    until: float | None = None
    supervised: bool = True

    def resolve(self, settings: Settings) -> list[SourceConfig]:
        """The channels, each with the person and aim that it had before unless told otherwise."""
        if not self.sources:
            return [
                c for address in settings.watching for c in settings.sources if c.address == address
            ]
        recalled = [(asked, settings.recall(asked)) for asked in self.sources]
        return [replace(known, person=asked.person or known.person) for asked, known in recalled]


def demo_source() -> SourceConfig:
    """It has a person of its own, so that it stays out of everybody's history."""
    video = Path(eyesign.models.__file__).parent / "demo.mp4"
    return SourceConfig(str(video), *DEMO)
