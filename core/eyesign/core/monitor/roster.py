"""Which cameras are watched, under what names, and with whose profile."""

import itertools
from contextlib import suppress
from dataclasses import replace
from functools import partial

from eyesign.core import settings as stored
from eyesign.core.detection.pipeline import PipelineLoader
from eyesign.core.errors import EyesignError
from eyesign.core.journal import notes, people, places
from eyesign.core.monitor import beds, recall
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.loop import AlarmLoop, Publish, attempt
from eyesign.core.monitor.notebook import Notebook
from eyesign.core.monitor.profiles import ProfileError, Profiles
from eyesign.core.monitor.snapshot import (
    Notice,
    previous_model_notice,
)
from eyesign.core.settings import MAX_CAMERAS, Settings, SourceConfig
from eyesign.core.system.clock import Clock
from eyesign.core.system.locks import Lock, LockedError
from eyesign.core.types import Target
from eyesign.core.video.sources import is_file, place_of


class Roster:
    """Only the monitor's chores thread calls its methods. Any thread may read `sources`."""

    def __init__(
        self,
        settings: Settings,
        load: PipelineLoader,
        clock: Clock,
        loop: AlarmLoop,
        notebook: Notebook,
        publish: Publish,
    ) -> None:
        self.sources: dict[int, SourceConfig] = {}
        self._settings, self._load, self._clock = settings, load, clock
        self._loop, self._notebook, self._publish = loop, notebook, publish
        self._ids, self._profiles = itertools.count(1), Profiles()
        self._locks: dict[int, Lock] = {}
        self._since: dict[int, float] = {}
        """From when a camera's notes that name nobody belong to the next person named there."""
        self._on_defaults: set[int] = set()

    def watch(self, source: SourceConfig, aimed: bool = False) -> None:
        known = [id for id, other in self.sources.items() if other.address == source.address]
        if not known and len(self.sources) >= MAX_CAMERAS:
            raise EyesignError(f"eyesign watches at most {MAX_CAMERAS} feeds at a time.")
        id = known[0] if known else next(self._ids)
        self._profiles.loading(id, source.person)
        try:
            pipeline, on_defaults = self._load(source.person), False
        except ProfileError as error:
            # Watching with the usual settings is better than not watching.
            pipeline, on_defaults = error.stand_in, True
        if before := self.sources.get(id):
            source = replace(source, number=before.number, chosen=before.chosen, twin=before.twin)
        elif self._claim(id, source):
            source = recall.numbered(source, self.sources.values())
            self._since[id] = self._clock.wall()
        else:
            return
        given = not before and bool(source.chosen)
        if not before or (id in self._on_defaults and not source.chosen):
            source = recall.named(source, self.sources.values())
        if before and source.person and not before.person and not source.is_demo:
            theirs = partial(notes.assign_unnamed, bed=before.bed, name=source.person)
            self._notebook.later(partial(theirs, since=self._since[id]))
        if before and before.person and not source.person:
            self._since[id] = self._clock.wall()
        if not aimed and not (known and self.sources[id].person == source.person):
            source = recall.aimed(source)
        told = any(other.person == source.person for other in self.sources.values())
        if pipeline.on_previous_model and not told:
            self._publish(previous_model_notice(pipeline.person.name))
        # It is replaced whole, since other threads read it.
        self.sources = self.sources | {id: source}
        self._warn_of_defaults(id, on_defaults)
        squeezes = [] if known else recall.unanswered(source)
        self._loop.ask(self._loop.watch, id, source, pipeline)
        if squeezes:
            self._loop.ask(self._loop.restore_alarm, id, squeezes)
        self._store(source, aimed, given)

    def name_bed(self, address: str, name: str) -> None:
        for id, before in self.sources.items():
            if before.address == address:
                others = [other for other in self.sources.values() if other is not before]
                source = replace(before, chosen=beds.checked(name, before, others))
                source = beds.told_apart(source, [other.bed for other in others])
                source = replace(source, twin=source.twin or before.twin)
                self.sources = self.sources | {id: source}
                self._loop.ask(self._loop.tell, id, partial(self._rename, source=source))
                self._store(source, aimed=False, renamed=True)

    def _rename(self, camera: CameraMonitor, source: SourceConfig) -> None:
        """The present recording takes the name, and so do its notes. Earlier ones keep theirs."""
        since, before = camera.recorder.written.started, camera.source.bed
        camera.rename(source)
        self._notebook.later(
            partial(notes.rename_bed, bed=before, since=since, new_name=source.bed)
        )

    def _claim(self, id: int, source: SourceConfig) -> bool:
        """Two copies of eyesign on one camera would log every squeeze twice."""
        try:
            if not is_file(source.address):
                self._locks[id] = Lock(f"camera-{place_of(source.address)}")
        except LockedError as error:
            about = {"name": source.name, "pid": error.pid}
            self._publish(
                Notice("Another eyesign (process {pid}) is already watching {name}.", about)
            )
            return False
        return True

    def _store(self, source: SourceConfig, aimed: bool, renamed: bool) -> None:
        later = partial(self._loop.ask, self._loop.writer.later)
        if not is_file(source.address):
            later(partial(places.save_number, place=place_of(source.address), number=source.number))
            later(partial(recall.save_name, source=source, replacing=renamed))
        if aimed or source.target != Target():
            save = partial(places.save_target, name=source.person, target=source.target)
            later(partial(save, place=recall.bed_place(source)))

    def _warn_of_defaults(self, id: int, on_defaults: bool) -> None:
        self._on_defaults = self._on_defaults | {id} if on_defaults else self._on_defaults - {id}
        self._loop.standing = tuple(
            Notice(
                "The journal cannot be read, so {name} is watched with the usual eyes and "
                "sensitivity, and without teaching.",
                {"name": name},
            )
            for name in {self.sources[each].person for each in self._on_defaults}
        )

    def retry_profiles(self) -> None:
        for source in [self.sources[id] for id in self._on_defaults]:
            with suppress(ProfileError):
                self._load(source.person)
                self.watch(recall.aimed(source))

    def follow_profiles(self) -> None:
        """A lesson may be applied by `eyesign teach`, or in another eyesign's window."""
        for id, source in self.sources.items():
            camera = self._loop.cameras.get(id)
            if id in self._on_defaults or not camera:
                continue
            # Until the loop has taken up a new person, its recording is still the last one's.
            recording = camera.recents[-1].recording
            if people.same(recording.person, source.person) and (
                name := self._profiles.to_load(id, source.person, recording.id)
            ):
                self.watch(replace(source, person=name))

    def remember(self, address: str) -> None:
        for source in self.sources.values():
            if source.address == address and not is_file(address):
                # An earlier password of this camera is of no more use, and should not be kept.
                self._settings.sources = [
                    each
                    for each in self._settings.sources
                    if place_of(each.address) != place_of(address)
                ]
                self._settings.remember(source)
                stored.save(self._settings)

    def remove(self, id: int) -> None:
        if source := self.sources.get(id):
            self.sources = {key: other for key, other in self.sources.items() if key != id}
            self._loop.ask(self._loop.drop, id)
            self._warn_of_defaults(id, False)
            del self._since[id]
            if lock := self._locks.pop(id, None):
                lock.release()
            if source.address in self._settings.watching:
                self._settings.watching = [
                    a for a in self._settings.watching if a != source.address
                ]
                stored.save(self._settings)

    def person_changed(self, name: str, new_name: str | None) -> None:
        self._settings.sources = [
            replace(s, person=new_name) if people.same(s.person, name) else s
            for s in self._settings.sources
        ]
        for source in (s for s in self.sources.values() if people.same(s.person, name)):
            attempt(partial(self.watch, replace(source, person=new_name)), self._publish)
        stored.save(self._settings)

    def release(self) -> None:
        for lock in self._locks.values():
            lock.release()
