"""Which cameras are wanted, under what names, and with whose profile."""

import itertools
import math
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

from eyesign.core import settings as stored
from eyesign.core.detection.alarm_rules import MINUTES
from eyesign.core.detection.pipeline import LessonError, Pipeline, PipelineLoader, ProfileError
from eyesign.core.errors import EyesignError
from eyesign.core.journal import events, notes, people, places, recordings
from eyesign.core.journal.database import Journal, look_up
from eyesign.core.monitor import beds
from eyesign.core.monitor.loop import AlarmLoop, attempt
from eyesign.core.monitor.snapshot import Notice, Publish, stale_notice
from eyesign.core.monitor.wanted import WantedCamera
from eyesign.core.person import same_person
from eyesign.core.settings import MAX_CAMERAS, Camera, Settings
from eyesign.core.system import locks
from eyesign.core.system.clock import Clock
from eyesign.core.types import CropShape, FeatureLayout, Target
from eyesign.core.video.sources import former_place_of, is_file, place_of

_CATCH_UP_S = 2.0


class Roster:
    """Commands edit `wanted`, and `reconcile` has the alarm loop run just that.

    Only the monitor's chores thread calls its methods. Any thread may read `wanted`.
    """

    def __init__(
        self,
        settings: Settings,
        load: PipelineLoader,
        clock: Clock,
        loop: AlarmLoop,
        publish: Publish,
    ) -> None:
        self.wanted: dict[int, WantedCamera] = {}
        """By id. It is replaced whole, since other threads read it."""
        self._settings, self._load, self._clock = settings, load, clock
        self._loop, self._writer, self._publish = loop, loop.writer, publish
        self._ids = itertools.count(1)

    def reconcile(self) -> None:
        """Bring each camera up to date with the journal, and hand them all to the alarm loop."""
        for id in self.wanted:
            attempt(partial(self._follow_profile, id), self._publish)
        self.wanted = {id: self._with_history(each) for id, each in self.wanted.items()}
        self._loop.ask(self._loop.reconcile, self.wanted)

    def watch(self, camera: Camera, aimed: bool = False) -> None:
        """Want a camera, or start its watch afresh if it is wanted already."""
        if (id := self._id_of(camera.address)) is None:
            self._add(camera, aimed)
        else:
            self._change(id, camera, aimed)
            self._set(id, starts=self.wanted[id].starts + 1)

    def name_bed(self, address: str, name: str) -> None:
        if (id := self._id_of(address)) is not None:
            before, others = self.wanted[id].camera, self._others(address)
            camera = replace(before, chosen=beds.checked(name, before, others))
            camera = beds.told_apart(camera, [other.bed for other in others])
            self._set(id, camera=replace(camera, twin=camera.twin or before.twin))
            self._store(self.wanted[id].camera, aimed=False, renamed=True)

    def remember(self, address: str) -> None:
        """Have the camera watched again at the next start."""
        if (id := self._id_of(address)) is not None and not is_file(address):
            # An earlier password of this camera is of no more use, and should not be kept.
            known, place = self._settings.cameras, place_of(address)
            self._settings.cameras = [s for s in known if place_of(s.address) != place]
            self._settings.remember(self.wanted[id].camera)
            stored.save(self._settings)

    def remove(self, id: int) -> None:
        if gone := self.wanted.get(id):
            self.wanted = {key: each for key, each in self.wanted.items() if key != id}
            if gone.lock:
                gone.lock.release()
            if (address := gone.camera.address) in self._settings.watching:
                self._settings.watching = [a for a in self._settings.watching if a != address]
                stored.save(self._settings)

    def person_changed(self, name: str, new_name: str | None) -> None:
        self._settings.cameras = [
            replace(s, person=new_name) if same_person(s.person, name) else s
            for s in self._settings.cameras
        ]
        for id, each in self.wanted.items():
            if same_person(each.camera.person, name):
                theirs = replace(each.camera, person=new_name)
                attempt(partial(self._change, id, theirs), self._publish)
        stored.save(self._settings)

    def release(self) -> None:
        for each in self.wanted.values():
            if each.lock:
                each.lock.release()

    def _add(self, camera: Camera, aimed: bool) -> None:
        if len(self.wanted) >= MAX_CAMERAS:
            raise EyesignError(f"eyesign watches at most {MAX_CAMERAS} feeds at a time.")
        place, others = place_of(camera.address), self._others(camera.address)
        for each in (camera, *self._settings.cameras):
            if place_of(each.address) == place != former_place_of(each.address):
                self._writer.put(places.move, former_place_of(each.address), place)
        self._writer.catch_up(_CATCH_UP_S)
        new = self._loaded(camera)
        try:
            # Two copies of eyesign on one camera would log every squeeze twice.
            lock = None if is_file(camera.address) else locks.take(f"camera-{place}")
        except TimeoutError:
            about = {"name": camera.name, "pid": locks.holder(f"camera-{place}").read_text()}
            self._publish(
                Notice("Another eyesign (process {pid}) is already watching {name}.", about)
            )
            return
        names, given = look_up(places.names) or {}, bool(camera.chosen)
        camera = beds.numbered(camera, others, look_up(places.numbers) or {}, names)
        camera = beds.named(camera if aimed else _aimed(camera), others, names)
        new = replace(new, camera=camera, lock=lock, unnamed_since=self._clock.wall())
        self.wanted = self.wanted | {next(self._ids): new}
        self._store(camera, aimed, renamed=given)

    def _change(self, id: int, camera: Camera, aimed: bool = False) -> None:
        """Give a camera the person and target of `camera`, and load their profile anew."""
        before, new = self.wanted[id], self._loaded(camera)
        was = before.camera
        camera = replace(camera, number=was.number, chosen=was.chosen, twin=was.twin)
        if not before.has_profile and not camera.chosen:
            camera = beds.named(camera, self._others(camera.address), look_up(places.names) or {})
        if not aimed and (camera.person != was.person or not before.has_profile):
            camera = _aimed(camera)
        if camera.person and not was.person and not camera.is_demo:
            self._writer.put(notes.assign_unnamed, was.bed, before.unnamed_since, camera.person)
        since = self._clock.wall() if was.person else before.unnamed_since
        new = replace(new, lock=before.lock, starts=before.starts, unnamed_since=since)
        self.wanted = self.wanted | {id: replace(new, camera=camera)}
        self._store(camera, aimed, renamed=False)

    def _loaded(self, camera: Camera) -> WantedCamera:
        # The profile is read first, so that a change during the loading is not missed.
        name = camera.person
        file, profile = look_up(partial(self._profile, name=name)) or (None, None)
        loaded = partial(WantedCamera, camera, profile=profile, journal_file=file)
        try:
            pipeline = self._load(name)
        except LessonError as error:
            return loaded(error.stand_in, has_lesson=False)
        except ProfileError as error:
            # Watching with the usual settings is better than not watching.
            return WantedCamera(camera, error.stand_in, has_profile=False)
        except Exception as error:
            if is_file(camera.address):
                raise
            # It is wanted all the same, so that it sounds as any camera does that cannot see.
            return WantedCamera(camera, _failing(name, error))
        told = [each.pipeline.stale for each in self.wanted.values() if each.camera.person == name]
        if pipeline.stale and pipeline.stale not in told:
            self._publish(stale_notice(pipeline.person.name, pipeline.stale))
        return loaded(pipeline)

    def _follow_profile(self, id: int) -> None:
        """Take up a lesson, rule or name that `eyesign teach` or another window has stored."""
        each = self.wanted[id]
        if not each.pipeline.model and self._loaded(each.camera).pipeline.model:
            self._change(id, each.camera)
        if not each.camera.person:
            return
        name = look_up(partial(self._present_name, id=id)) or each.camera.person
        file, profile = look_up(partial(self._profile, name=name)) or (None, None)
        if not profile or (profile, file) == (each.profile, each.journal_file):
            return
        self._set(id, profile=profile, journal_file=file)
        # What a replaced journal took with it is still in use, and is better than nothing.
        if each.journal_file in (None, file):
            self._change(id, replace(each.camera, person=name))

    def _present_name(self, journal: Journal, id: int) -> str | None:
        """Return what a camera's person is called now. Their recordings take a new name too."""
        name, monitor = self.wanted[id].camera.person, self._loop.monitors.get(id)
        row = monitor.recording.row if monitor else None
        # Until the loop has taken up a new person, its recording is still the last one's.
        if name and row and same_person(row.person, name) and not people.find(journal, name):
            return (recordings.get(journal, row.id) or row).person
        return name

    def _profile(self, journal: Journal, name: str | None) -> tuple[object, object]:
        """Return what tells this journal from another, and all that a pipeline is built from."""
        person = (name and people.find(journal, name)) or people.unknown(name)
        lessons = hash(tuple(people.lessons_of(journal, person.name).items()))
        return (journal.path.stat().st_ino, self._writer.journals), (person, lessons)

    def _with_history(self, each: WantedCamera) -> WantedCamera:
        """Add what the journal has of the alarm. After a crash, that may arrive at any time."""
        camera, person, earlier, unanswered = each.camera, each.pipeline.person, None, None
        if person.alarm_rules.may_hold_back:
            since = self._clock.wall() - 60 * MINUTES[-1]
            earlier = look_up(lambda j: events.sightings(j, person.name, since, math.inf, True))
        if not camera.is_demo:
            unanswered = look_up(lambda j: places.unanswered(j, place_of(camera.address)))
        return replace(each, earlier=earlier or (), unanswered=unanswered or {})

    def _store(self, camera: Camera, aimed: bool, renamed: bool) -> None:
        if not is_file(camera.address):
            # A stream's usual name is kept too, so that the recorder's next bed gets another.
            name = camera.bed if camera.chosen or not places.is_chosen(camera.bed) else None
            place = place_of(camera.address)
            self._writer.put(places.save_camera, place, camera.number, name, renamed)
        if aimed or camera.target != Target():
            self._writer.put(places.save_target, camera.person, _bed_place(camera), camera.target)

    def _set(self, id: int, **changes: Any) -> None:
        self.wanted = self.wanted | {id: replace(self.wanted[id], **changes)}

    def _id_of(self, address: str) -> int | None:
        return next((id for id, c in self.wanted.items() if c.camera.address == address), None)

    def _others(self, address: str) -> list[Camera]:
        return [each.camera for each in self.wanted.values() if each.camera.address != address]


def _failing(name: str | None, error: Exception) -> Pipeline:
    """Return a pipeline with no model, which fails with the reason why none would load."""
    cause = str(error) if isinstance(error, EyesignError | OSError) else type(error).__name__

    def fail() -> NoReturn:
        raise EyesignError(f"the detector cannot be loaded: {cause}")

    shape, person = CropShape((1, 1)), people.unknown(name)
    return Pipeline(fail, fail, "", 15, shape, 0.5, FeatureLayout(), False, person=person)


def _bed_place(camera: Camera) -> str:
    return places.VIDEOS if is_file(camera.address) else place_of(camera.address)


def _aimed(camera: Camera) -> Camera:
    """Return it with the area and the face that were last chosen for its person there."""
    target = look_up(lambda j: places.target_of(j, camera.person, _bed_place(camera)))
    return replace(camera, target=target or camera.target)
