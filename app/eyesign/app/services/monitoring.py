"""Starts the monitor on what the command line asked for, with or without a window."""

import time
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import eyesign.models
from eyesign.app.services.pipelines import pipeline_for
from eyesign.core import settings
from eyesign.core.config import PipelineConfig
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Notice
from eyesign.core.settings import DEMO, Settings, SourceConfig
from eyesign.core.system.clock import Clock


@dataclass(frozen=True)
class WatchOptions:
    sources: list[SourceConfig] = field(default_factory=list)
    """None at all means those that were being watched last time."""
    config: PipelineConfig = field(default_factory=PipelineConfig)
    until: float | None = None
    supervised: bool = True

    @property
    def is_overdue(self) -> bool:
        return self.until is not None and time.time() >= self.until

    def resolve(self, stored: Settings) -> list[SourceConfig]:
        """The sources, each with the person and target that it had before unless told otherwise."""
        if not self.sources:
            return [s for each in stored.watching for s in stored.sources if s.address == each]
        recalled = [(asked, stored.recall(asked)) for asked in self.sources]
        return [replace(known, person=asked.person or known.person) for asked, known in recalled]


def start(options: WatchOptions, latching: bool = True) -> MonitorService:
    stored, notice = settings.load()
    monitor = MonitorService(stored, partial(pipeline_for, options.config), Clock(), latching)
    if notice:
        monitor.publish(Notice(notice))
    for source in options.resolve(stored):
        monitor.watch(source)
    return monitor


def demo_source() -> SourceConfig:
    """It has a person of its own, so that it stays out of everybody's history."""
    video = Path(eyesign.models.__file__).parent / "demo.mp4"
    return SourceConfig(str(video), *DEMO)
