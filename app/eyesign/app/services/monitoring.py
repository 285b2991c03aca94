"""Starts the monitor on what the command line asked for, with or without a window."""

import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import eyesign.models
from eyesign.app.services.pipelines import for_watching
from eyesign.core import settings
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import EyesignError
from eyesign.core.monitor import beds
from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import Notice
from eyesign.core.settings import DEMO, Camera, Settings
from eyesign.core.system import dates
from eyesign.core.system.clock import Clock
from eyesign.core.video import addresses
from eyesign.core.video.sources import place_of, source_for


@dataclass(frozen=True)
class WatchOptions:
    cameras: list[Camera] = field(default_factory=list)
    """None at all means those that were being watched last time."""
    config: PipelineConfig = field(default_factory=PipelineConfig)
    until: float | None = None
    supervised: bool = True
    aimed: bool = False
    """The sources' targets were given, and replace those that are remembered."""
    phone: str | None = None
    """Where to serve phones, whatever the settings say."""

    @property
    def is_overdue(self) -> bool:
        return self.until is not None and time.time() >= self.until

    def resolve(self, stored: Settings) -> list[Camera]:
        """Return the sources, each with its earlier person and target unless told otherwise."""
        if not self.cameras:
            return [s for each in stored.watching for s in stored.cameras if s.address == each]
        # By place, since the password may have changed.
        known = {place_of(each.address): each for each in stored.cameras}
        resolved, hidden = [], _hidden(stored)
        for given in self.cameras:
            address = hidden.get(given.address.rpartition("-")[0], given.address)
            asked = replace(given, address=address)
            before = known.get(place_of(asked.address), asked)
            before = before.of(asked.person or before.person)
            target = asked.target if self.aimed else before.target
            resolved.append(replace(asked, person=before.person, target=target))
        return resolved


def keep_addresses(cameras: list[Camera], stored: Settings) -> None:
    """Store their passwords, for a restart of the computer that is given only stand-ins."""
    known = _hidden(stored).values()
    if new := [c for c in cameras if addresses.is_secret(c.address) and c.address not in known]:
        others = [each for each in stored.cameras if each.address not in {c.address for c in new}]
        # A file that cannot be saved was reported at the start, or is reported as a full disk.
        with suppress(EyesignError):
            stored.change(cameras=[*others, *(replace(c, chosen="", twin=False) for c in new)])


def _hidden(stored: Settings) -> dict[str, str]:
    """Return the latest stored address behind each stand-in."""
    secret = (each.address for each in stored.cameras if addresses.is_secret(each.address))
    return {addresses.stand_in(address): address for address in secret}


def start(options: WatchOptions, latching: bool = True) -> MonitorService:
    stored, notice = settings.load()
    monitor = MonitorService(stored, partial(for_watching, options.config), Clock(), latching)
    if notice:
        monitor.publish(Notice(notice))
    for source in options.resolve(stored):
        monitor.watch(source, options.aimed)
    return monitor


def reload_settings(monitor: MonitorService) -> str | None:
    """Read a settings file that was replaced, and return what is wrong with it, if anything."""
    stored, notice = settings.load()
    # Every part of the program holds this same object.
    vars(monitor.settings).update(vars(stored), night=monitor.settings.night)
    return notice


def known_streams(stored: Settings) -> dict[str, Camera]:
    """Return the streams that were watched before, by place, each with its latest login."""
    return {place_of(each.address): each for each in stored.cameras if "://" in each.address}


def make_way_for_stream(monitor: MonitorService, address: str, mended: Camera | None) -> Camera:
    """Return the camera to add for a stream, having stopped any that it replaces.

    With a new password it is the same bed, and keeps its person. So does the camera that was being
    `mended`, even if its address has been corrected to another place.
    """
    source, place = source_for(address), place_of(address)
    watched = {place_of(each.address): id for id, each in monitor.cameras.items()}
    id = watched.get(place, watched.get(place_of(mended.address)) if mended else None)
    earlier = known_streams(monitor.settings).get(place, source)
    known = earlier if id is None else monitor.cameras[id]
    failing = [camera.id for camera in monitor.health().cameras if camera.problem]
    # One that still plays on its old password would be refused when it next opens. One that is
    # waiting to try the same password again need wait no longer.
    if id is not None and (known.address != address or id in failing):
        monitor.remove_camera(id)
    return replace(known, address=address, name=source.name)


def name_bed(monitor: MonitorService, source: Camera, typed: str) -> None:
    """Name a camera's bed, or raise if no bed may have this name."""
    monitor.name_bed(source.address, beds.checked(typed, source, monitor.cameras.values()))


def unstored_lines(monitor: MonitorService) -> list[str]:
    """Return a line for each thing that the journal lacks, to print when watching is over."""
    lines = [str(monitor.writer.loss)] if monitor.writer.loss else []
    for subject, kept in monitor.writer.unstored():
        note, moment = subject.note, dates.date_and_time(subject.moment, seconds=True)
        line = f"{subject.whose}: the {subject.what} at {moment} could not be stored in the journal"
        line += " yet, and waits for the next start" * kept
        said = " ".join(filter(None, (note.care, note.text, note.dose))) if note else ""
        lines.append(f"{line}: {said}" if said else line)
    return lines


def demo_source() -> Camera:
    """Return the sample video. It has a person of its own, to stay out of everybody's history."""
    video = Path(eyesign.models.__file__).parent / "demo.mp4"
    return Camera(str(video), *DEMO)
