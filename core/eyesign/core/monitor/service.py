"""The one way in to live watching: commands go in, and snapshots and events come out."""

import itertools
import math
import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from eyesign.core import settings as stored
from eyesign.core.detection.pipeline import Pipeline, PipelineLoader
from eyesign.core.errors import EyesignError
from eyesign.core.journal import clips, damage, evidence, notes, people, places, recordings
from eyesign.core.journal.database import JournalError, journal_path
from eyesign.core.journal.events import COMPUTER
from eyesign.core.monitor import beds, recall
from eyesign.core.monitor.alarms import Trouble
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.keeper import Keeper
from eyesign.core.monitor.loop import AlarmLoop, Command, attempt
from eyesign.core.monitor.notebook import Notebook
from eyesign.core.monitor.profiles import Profiles
from eyesign.core.monitor.signs import Mark
from eyesign.core.monitor.snapshot import (
    MonitorEvent,
    MonitorSnapshot,
    Notice,
    previous_model_notice,
)
from eyesign.core.settings import MAX_CAMERAS, Settings, SourceConfig
from eyesign.core.system.clock import Clock
from eyesign.core.system.locks import Lock, LockedError
from eyesign.core.types import Frame, Target, TrackedFace
from eyesign.core.video.sources import is_file, place_of

_PRUNE_EVERY_S = 60.0
_STALLED_S = 5.0
_EVENTS_KEPT = 200
_PROFILE_RETRY_S = 3.0
# A small journal is checked at once, and briefly waited for. A large one's check would compete
# with the cameras as they start, so it comes later.
_CHECK_WAIT_S, _LARGE_BYTES, _CHECK_LARGE_AFTER_S = 0.2, 20_000_000, 10.0


class ProfileError(JournalError):
    """A person's settings cannot be read. `stand_in` has the usual ones."""

    def __init__(self, cause: str, stand_in: Pipeline) -> None:
        super().__init__(f"The settings of {stand_in.person.name} cannot be read. {cause}")
        self.stand_in = stand_in


class MonitorService:
    """Any thread may call it, and commands return at once.

    Those that load models or save settings wait their turn on a thread of their own, so that they
    delay no alarm. Unless `latching`, alarms end by themselves.
    """

    def __init__(
        self, settings: Settings, load: PipelineLoader, clock: Clock, latching: bool = True
    ) -> None:
        self.settings, self.clock = settings, clock
        self._sources: dict[int, SourceConfig] = {}
        self._load, self._ids = load, itertools.count(1)
        self._events: deque[tuple[int, MonitorEvent]] = deque(maxlen=_EVENTS_KEPT)
        self._serials, self._events_lock = itertools.count(1), threading.Lock()
        self._loop = AlarmLoop(settings, self.publish, clock, latching)
        self.signs, self._keeper = self._loop.signs, Keeper(settings)
        self.notebook = Notebook()
        self._loop.writer.regular.append(self.notebook.write)
        self._locks: dict[int, Lock] = {}
        self._since: dict[int, float] = {}
        """From when a camera's notes that name nobody belong to the next person named there."""
        self._on_defaults: set[int] = set()
        self._profiles = Profiles()
        self._chores: SimpleQueue[Command | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._do_chores, name="chores", daemon=True)
        self._thread.start()

    @property
    def snapshot(self) -> MonitorSnapshot:
        return self._loop.snapshot

    @property
    def sources(self) -> Mapping[int, SourceConfig]:
        """By camera id. Addresses hold passwords, so these are for this computer's eyes only."""
        return self._sources

    @property
    def is_stalled(self) -> bool:
        """The alarm loop has stopped, so the snapshot cannot be believed."""
        stale = self.clock.now() - self.snapshot.at > _STALLED_S
        return self._loop.failed or (stale and bool(self.snapshot.cameras))

    def subscribe(self) -> Callable[[], list[MonitorEvent]]:
        """A reader: each call gives the events that it has not had, of the latest 200."""
        had = 0

        def read() -> list[MonitorEvent]:
            nonlocal had
            with self._events_lock:
                new = [pair for pair in self._events if pair[0] > had]
            had = new[-1][0] if new else had
            return [event for _, event in new]

        return read

    def publish(self, event: MonitorEvent) -> None:
        with self._events_lock:
            self._events.append((next(self._serials), event))

    def picture(self, id: int) -> tuple[Frame | None, TrackedFace | None]:
        """A camera's newest frame, and the face that was last followed in it."""
        camera = self._loop.cameras.get(id)
        return (camera.worker.latest, camera.tracked) if camera else (None, None)

    def recent(self, id: int) -> tuple[evidence.Trace, list[tuple[float, float]], float]:
        """A camera's latest steps and episodes, and the time that they reach."""
        if camera := self._loop.cameras.get(id):
            trace = np.array(list(camera.trace), evidence.TRACE)
            return trace, list(camera.episodes), camera.until_s
        return np.zeros(0, evidence.TRACE), [], 0.0

    def watch(self, source: SourceConfig, aimed: bool = False) -> None:
        """Watch it this once or, if it is watched already, pick up its profile and lesson anew.

        If `aimed`, its target has just been chosen. Otherwise its person's last one there is used.
        """
        self._chores.put(partial(self._watch, source, aimed))

    def add_camera(self, source: SourceConfig, aimed: bool = False) -> None:
        """Watch it in place of videos that have ended, and again at the next start."""
        for camera in self.snapshot.cameras:
            if camera.finished and not camera.alerts:
                self.remove_camera(camera.id)
        self.watch(source, aimed)
        self._chores.put(partial(self._remember, source.address))

    def change_camera(self, id: int, **changes: Any) -> None:
        """Give it another `person` or `target`."""
        if source := self._sources.get(id):
            changed = source.of(changes.get("person", source.person))
            self.add_camera(replace(changed, **changes), "target" in changes)

    def name_bed(self, address: str, name: str) -> None:
        """Watching goes on unbroken. `beds.checked` tells beforehand whether the name will do."""
        self._chores.put(partial(self._name_bed, address, name))

    def remove_camera(self, id: int) -> None:
        self._chores.put(partial(self._remove, id))

    def person_changed(self, name: str, new_name: str | None) -> None:
        """Their profile or name has changed. A new name of None means that they were deleted."""
        self._chores.put(partial(self._person_changed, name, new_name))

    def acknowledge(self, *ids: int, by: str = COMPUTER, only: Trouble | None = None) -> None:
        """With `only`, an answer that comes too late is not spent on a camera's other alarm."""
        for id in ids:
            self._command(self._loop.tell, id, partial(CameraMonitor.acknowledge, by=by, only=only))

    def set_latching(self, latching: bool) -> None:
        self._loop.latching = latching

    def pause_watching(self, id: int, seconds: float) -> None:
        self._command(self._loop.tell, id, partial(CameraMonitor.pause, seconds=seconds))

    def pause_sound(self, seconds: float) -> None:
        self._command(self._loop.pause_sound, seconds)

    def add_note(self, note: notes.Note) -> None:
        self.notebook.add(note)
        self._noted(note)

    def correct_note(self, note: notes.Note) -> None:
        """Make the note with this id read so. The journal keeps what it said before."""
        self.notebook.correct(note, self.clock.wall())
        self._noted(note)

    def delete_note(self, note: notes.Note) -> None:
        """It also undoes `add_note`, whether or not the journal has taken that yet."""
        gone = replace(note, deleted=True)
        self.notebook.later(partial(notes.delete, note_id=note.id, now=self.clock.wall()), gone)
        self._noted(gone)

    def mark_sign(self, id: int) -> Mark | None:
        """Unlike the other commands it takes a moment. None if the face was not seen."""
        return None if self.is_stalled else self.signs.mark(id)

    def settled(self) -> threading.Event:
        """Is set once all that was asked so far shows in the snapshot and the journal."""
        done = threading.Event()
        self._chores.put(partial(self._settle, done))
        return done

    def stop(self) -> None:
        """Finish the journal and wait for the threads, except any that a driver has hung."""
        self._chores.put(None)
        self._thread.join(30)

    def _command(self, method: Callable[..., object], *arguments: object) -> None:
        self._loop.commands.put(partial(method, *arguments))

    def _noted(self, note: notes.Note) -> None:
        # Any command makes the loop write at once.
        self._command(lambda: None)
        self.publish(note)

    def _settle(self, done: threading.Event) -> None:
        self._command(self._loop.after_tick.append, done)
        if self._loop.failed:
            done.set()

    def _do_chores(self) -> None:
        checker = self._start_journal_check()
        self._loop.writer.later(partial(recordings.close_abandoned, now=self.clock.wall()))
        self._loop.thread.start()
        pruned = thinned = retried = -math.inf
        while True:
            if self.settings.may_prune and self.clock.now() - pruned >= _PRUNE_EVERY_S:
                pruned, settings = self.clock.now(), self.settings
                with suppress(OSError):
                    clips.prune(self.clock.wall(), settings.clip_days, settings.clip_gigabytes)
            if self.settings.may_prune_moments and self.clock.now() - thinned >= _PRUNE_EVERY_S:
                thinned = self.clock.now()
                self._keep(partial(self._keeper.prune, self.clock.wall()))
            self._keep(partial(self._keeper.tick, list(self._loop.cameras.values())))
            if self.clock.now() - retried >= _PROFILE_RETRY_S:
                retried = self.clock.now()
                attempt(self._retry_profiles, self.publish)
                attempt(self._follow_profiles, self.publish)
            with suppress(Empty):
                if (chore := self._chores.get(timeout=1)) is None:
                    break
                attempt(chore, self.publish)
        checker.cancel()
        self._command(self._loop.stop)
        self._loop.thread.join()
        for lock in self._locks.values():
            lock.release()

    def _keep(self, work: Command) -> None:
        def quietly() -> None:
            # The alarm loop reports a journal that fails.
            with suppress(JournalError):
                work()

        attempt(quietly, self.publish)

    def _start_journal_check(self) -> threading.Timer:
        large = False
        with suppress(OSError):
            large = journal_path().stat().st_size > _LARGE_BYTES
        checker = threading.Timer(_CHECK_LARGE_AFTER_S if large else 0, self._check_journal)
        checker.daemon = True
        checker.start()
        checker.join(0 if large else _CHECK_WAIT_S)
        return checker

    def _check_journal(self) -> None:
        with suppress(JournalError):
            if damage.is_damaged():
                self._command(self._loop.writer.report_damage)

    def _watch(self, source: SourceConfig, aimed: bool = False) -> None:
        known = [id for id, other in self._sources.items() if other.address == source.address]
        if not known and len(self._sources) >= MAX_CAMERAS:
            raise EyesignError(f"eyesign watches at most {MAX_CAMERAS} feeds at a time.")
        id = known[0] if known else next(self._ids)
        self._profiles.loading(id, source.person)
        try:
            pipeline, on_defaults = self._load(source.person), False
        except ProfileError as error:
            # Watching with the usual settings is better than not watching.
            pipeline, on_defaults = error.stand_in, True
        if before := self._sources.get(id):
            source = replace(source, number=before.number, chosen=before.chosen, twin=before.twin)
        elif self._claim(id, source):
            source = recall.numbered(source, self._sources.values())
            self._since[id] = self.clock.wall()
        else:
            return
        given = not before and bool(source.chosen)
        if not before or (id in self._on_defaults and not source.chosen):
            source = recall.named(source, self._sources.values())
        if before and source.person and not before.person and not source.is_demo:
            theirs = partial(notes.assign_unnamed, bed=before.bed, name=source.person)
            self.notebook.later(partial(theirs, since=self._since[id]))
        if before and before.person and not source.person:
            self._since[id] = self.clock.wall()
        if not aimed and not (known and self._sources[id].person == source.person):
            source = recall.aimed(source)
        told = any(other.person == source.person for other in self._sources.values())
        if pipeline.on_previous_model and not told:
            self.publish(previous_model_notice(pipeline.person.name))
        # It is replaced whole, since other threads read it.
        self._sources = self._sources | {id: source}
        self._warn_of_defaults(id, on_defaults)
        squeezes = [] if known else recall.unanswered(source)
        self._command(self._loop.watch, id, source, pipeline)
        if squeezes:
            self._command(self._loop.restore_alarm, id, squeezes)
        self._store(source, aimed, given)

    def _name_bed(self, address: str, name: str) -> None:
        for id, before in self._sources.items():
            if before.address == address:
                others = [other for other in self._sources.values() if other is not before]
                source = replace(before, chosen=beds.checked(name, before, others))
                source = beds.told_apart(source, [other.bed for other in others])
                source = replace(source, twin=source.twin or before.twin)
                self._sources = self._sources | {id: source}
                self._command(self._loop.tell, id, partial(self._rename, source=source))
                self._store(source, aimed=False, renamed=True)

    def _rename(self, camera: CameraMonitor, source: SourceConfig) -> None:
        """The present recording takes the name, and so do its notes. Earlier ones keep theirs."""
        since, before = camera.recorder.written.started, camera.source.bed
        camera.rename(source)
        self.notebook.later(partial(notes.rename_bed, bed=before, since=since, new_name=source.bed))

    def _claim(self, id: int, source: SourceConfig) -> bool:
        """Two copies of eyesign on one camera would log every squeeze twice."""
        try:
            if not is_file(source.address):
                self._locks[id] = Lock(f"camera-{place_of(source.address)}")
        except LockedError as error:
            about = {"name": source.name, "pid": error.pid}
            self.publish(
                Notice("Another eyesign (process {pid}) is already watching {name}.", about)
            )
            return False
        return True

    def _store(self, source: SourceConfig, aimed: bool, renamed: bool) -> None:
        later = partial(self._command, self._loop.writer.later)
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
            for name in {self._sources[each].person for each in self._on_defaults}
        )

    def _retry_profiles(self) -> None:
        for source in [self._sources[id] for id in self._on_defaults]:
            with suppress(ProfileError):
                self._load(source.person)
                self._watch(recall.aimed(source))

    def _follow_profiles(self) -> None:
        """A lesson may be applied by `eyesign teach`, or in another eyesign's window."""
        for id, source in self._sources.items():
            camera = self._loop.cameras.get(id)
            if id in self._on_defaults or not camera:
                continue
            # Until the loop has taken up a new person, its recording is still the last one's.
            recording = camera.recents[-1].recording
            if people.same(recording.person, source.person) and (
                name := self._profiles.to_load(id, source.person, recording.id)
            ):
                self._watch(replace(source, person=name))

    def _remember(self, address: str) -> None:
        for source in self._sources.values():
            if source.address == address and not is_file(address):
                # An earlier password of this camera is of no more use, and should not be kept.
                self.settings.sources = [
                    each
                    for each in self.settings.sources
                    if place_of(each.address) != place_of(address)
                ]
                self.settings.remember(source)
                stored.save(self.settings)

    def _remove(self, id: int) -> None:
        if source := self._sources.get(id):
            self._sources = {key: other for key, other in self._sources.items() if key != id}
            self._command(self._loop.drop, id)
            self._warn_of_defaults(id, False)
            del self._since[id]
            if lock := self._locks.pop(id, None):
                lock.release()
            if source.address in self.settings.watching:
                self.settings.watching = [a for a in self.settings.watching if a != source.address]
                stored.save(self.settings)

    def _person_changed(self, name: str, new_name: str | None) -> None:
        self.settings.sources = [
            replace(s, person=new_name) if people.same(s.person, name) else s
            for s in self.settings.sources
        ]
        for source in (s for s in self._sources.values() if people.same(s.person, name)):
            attempt(partial(self._watch, replace(source, person=new_name)), self.publish)
        stored.save(self.settings)
