"""Starts the monitor on what the command line asked for, with or without a window."""

import time
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self

import eyesign.models
from eyesign.app.services import handover
from eyesign.app.services.pipelines import pipeline_for
from eyesign.core import settings
from eyesign.core.config import PipelineConfig
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Notice
from eyesign.core.settings import DEMO, Settings, SourceConfig
from eyesign.core.system import dates
from eyesign.core.system.clock import Clock


@dataclass(frozen=True)
class WatchOptions:
    sources: list[SourceConfig] = field(default_factory=list)
    """None at all means those that were being watched last time."""
    config: PipelineConfig = field(default_factory=PipelineConfig)
    until: float | None = None
    supervised: bool = True
    aimed: bool = False
    """The sources' targets were given, and replace those that are remembered."""
    phone: str | None = None
    """Where to serve phones, whatever the settings say."""

    def taking_over(self) -> Self:
        """With the cameras of the eyesign that this one was started to replace, if any."""
        sources = handover.received()
        return replace(self, sources=sources, aimed=True) if sources else self

    @property
    def is_overdue(self) -> bool:
        return self.until is not None and time.time() >= self.until

    def resolve(self, stored: Settings) -> list[SourceConfig]:
        """The sources, each with the person and target that it had before unless told otherwise."""
        if not self.sources:
            return [s for each in stored.watching for s in stored.sources if s.address == each]
        if self.aimed:
            return [replace(s, person=s.person or stored.recall(s).person) for s in self.sources]
        recalled = [(asked, stored.recall(asked)) for asked in self.sources]
        return [
            replace(known.of(asked.person or known.person), chosen=asked.chosen)
            for asked, known in recalled
        ]


def start(options: WatchOptions, latching: bool = True) -> MonitorService:
    stored, notice = settings.load()
    monitor = MonitorService(stored, partial(pipeline_for, options.config), Clock(), latching)
    if notice:
        monitor.publish(Notice(notice))
    for source in options.resolve(stored):
        monitor.watch(source, options.aimed)
    return monitor


def unstored_alerts(monitor: MonitorService) -> list[str]:
    """Once it has stopped, these lines are all that is left of them, and of such care notes."""
    alerts = [
        f"{title}: the strong eye closure at {dates.local(moment):%Y-%m-%d %H:%M:%S} "
        "could not be stored in the journal"
        for title, moment in monitor.snapshot.unstored
    ]
    return alerts + [
        f"{note.person or note.bed}: {'deleting ' * note.deleted}the care note of "
        f"{dates.local(note.moment):%Y-%m-%d %H:%M:%S} could not be stored in the journal: "
        f"{note.care} {note.text}".rstrip()
        for note in monitor.notebook.unstored
    ]


def demo_source() -> SourceConfig:
    """It has a person of its own, so that it stays out of everybody's history."""
    video = Path(eyesign.models.__file__).parent / "demo.mp4"
    return SourceConfig(str(video), *DEMO)
