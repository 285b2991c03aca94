"""The guide's trial squeeze, which raises a real alarm and is then taken out of the log."""

import math
import threading
from collections.abc import Callable
from dataclasses import replace

from eyesign.core.monitor.service import MonitorService
from eyesign.core.monitor.snapshot import CameraSnapshot, Notice
from eyesign.core.types import EventKind

_LONGEST_S = 45.0
_WAITING = Notice("An alarm is waiting. Answer it in the main window first.")


class Trial:
    """Call `follow` often. `forget` is given each recording that held only the trial's squeezes."""

    def __init__(self, monitor: MonitorService, forget: Callable[[str], object]) -> None:
        self.words: Notice | None = None
        """What to do now, or how it went."""
        self.tried: set[str] = set()
        """The recordings whose alarm sounds for it."""
        self._monitor, self._forget = monitor, forget
        self._camera: CameraSnapshot | None = None
        self._person: str | None = None
        self._until: float | None = None
        self._restarted = threading.Event()
        self._since = math.inf
        """An alarm that is raised before this moment is not the trial's."""

    @property
    def can_begin(self) -> bool:
        """An alarm that already waits is a real one, which the trial must not answer."""
        camera = self._camera
        return self._until is None and not (camera and (camera.alerts or camera.finished))

    def begin(self) -> None:
        """Start a recording of its own under no name, so that no alarm rule holds it back."""
        source = self._camera and self._monitor.cameras.get(self._camera.id)
        if source and self.can_begin:
            self._person, self._since, self.words = source.person, math.inf, None
            self._until = self._monitor.clock.now() + _LONGEST_S
            self._monitor.watch(replace(source, person=None))
            self._restarted = self._monitor.settled()

    def follow(self, camera: CameraSnapshot) -> None:
        self._camera, now = camera, self._monitor.clock.now()
        if self._until is None:
            if self.words in (None, _WAITING):
                self.words = _WAITING if camera.alerts else None
        elif not camera.episodes:
            if self.tried or now > self._until:
                self.end()
            elif self._since == math.inf and self._restarted.is_set():
                # Until now, the squeeze would fall in a recording that must not be erased.
                self._since = self._monitor.clock.wall()
                self.words = Notice("Relax for three seconds, then squeeze your eyes shut for two.")
        elif (camera.alerted or 0) < self._since or (self.tried and now > self._until):
            # Whoever is trying it answers at once, so this may be the person in the bed.
            self._leave(Notice("The trial has stopped. This alarm is treated as a real one."))
        else:
            self._until = self._until if self.tried else now + _LONGEST_S
            self.tried.add(camera.episodes[-1][0])
            self.words = Notice("eyesign saw it. The alarm sounds until you answer it.")

    def end(self) -> None:
        if self._until is None or not self._camera:
            return
        words = Notice("No squeeze was seen. Face the camera, add light, and squeeze harder.")
        if tried := self.tried:
            words = Notice("It works. The trial is not kept in the log.")
            self._monitor.acknowledge(self._camera.id, only=EventKind.CLOSURE)
        self._leave(words)
        for id in tried:
            self._forget(id)

    def _leave(self, words: Notice) -> None:
        """Start watching afresh, so that the carer's resting face is not kept."""
        self.tried, self._until, self.words = set(), None, words
        if self._camera and (source := self._monitor.cameras.get(self._camera.id)):
            self._monitor.watch(replace(source, person=source.person or self._person))
