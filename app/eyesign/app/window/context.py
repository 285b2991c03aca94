"""What all pages share: the settings, the station, and ways to tell each other and the user."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from eyesign.app.present import colours, strings
from eyesign.app.qt import tr
from eyesign.core import settings
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import EyesignError
from eyesign.core.journal import people
from eyesign.core.journal.database import Journal, JournalError
from eyesign.core.monitor.monitor import Monitor
from eyesign.core.settings import Settings, SourceConfig
from eyesign.core.video.sources import is_file
from eyesign.models import loading

T = TypeVar("T")


class AppContext(QObject):
    changed = Signal()
    """The journal's people or recordings are no longer what the pages last read."""
    noticed = Signal(str)
    restyled = Signal()
    _done = Signal(object)

    def __init__(self, stored: Settings, config: PipelineConfig) -> None:
        super().__init__()
        self.settings, self.config = stored, config
        self.monitor = Monitor(stored, partial(loading.load_pipeline, config))
        self._threads: list[threading.Thread] = []
        self._closed = False
        self._done.connect(self._finish)

    @property
    def colours(self) -> colours.Colours:
        return colours.NIGHT if self.settings.night else colours.DAY

    @property
    def sources(self) -> list[SourceConfig]:
        return [status.source for _, status in self.monitor.snapshot.watches]

    def journal(self) -> Journal:
        """For quick reads and writes on the window's own thread."""
        return Journal(wait_s=2)

    def person_options(self) -> dict[str, object]:
        """Everybody's name, and None, as a combo box takes them."""
        try:
            with self.journal() as journal:
                names = [person.name for person in people.everyone(journal)]
        except JournalError:
            names = [source.person for source in self.sources]
        return {strings.person(name): name for name in [None, *names]}

    def save_settings(self) -> None:
        try:
            settings.save(self.settings)
        except EyesignError as error:
            self.noticed.emit(str(error))

    def watch(self, source: SourceConfig) -> None:
        """Start a feed, or change one that is running."""
        addresses = [known.address for known in self.sources]
        for _, status in self.monitor.snapshot.watches:
            if status.finished and not status.alerts:
                self.drop(status.source)
                addresses.remove(status.source.address)
        self.monitor.watch(source)
        if not is_file(source.address) and len({*addresses, source.address}) <= settings.MAX_FEEDS:
            self.settings.remember(source)
            self.settings.watching = list(dict.fromkeys([*self.settings.watching, source.address]))
            self.save_settings()
        self.once_settled(self.changed.emit)

    def drop(self, source: SourceConfig) -> None:
        self.monitor.drop(source.address)
        if source.address in self.settings.watching:
            self.settings.watching.remove(source.address)
            self.save_settings()
        self.once_settled(self.changed.emit)

    def person_changed(self, name: str, new_name: str | None) -> None:
        """Their profile or name has changed. A new name of None means that they were deleted."""
        stored = self.settings.sources
        stored[:] = [replace(c, person=new_name) if c.person == name else c for c in stored]
        self.save_settings()
        for source in self.sources:
            if source.person == name:
                self.monitor.watch(replace(source, person=new_name))
        self.changed.emit()

    def once_settled(self, action: Callable[[], object]) -> None:
        settled = self.monitor.settled()
        self.in_background(partial(settled.wait, 60), lambda _: action())

    def in_background(
        self,
        work: Callable[[], T],
        then: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Run `work` on another thread, then one of the other two on the window's."""

        def run() -> None:
            try:
                self._done.emit(partial(then, work()))
            except Exception as error:
                self._done.emit(partial(failed or self.noticed.emit, explain(error)))

        thread = threading.Thread(target=run, name="background", daemon=True)
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()

    def close(self) -> None:
        self._closed = True
        self.monitor.stop()
        for thread in self._threads:
            thread.join(10)

    def _finish(self, action: Callable[[], object]) -> None:
        if not self._closed:
            action()


def explain(error: BaseException) -> str:
    """An error as the user should read it. The traceback of an unforeseen one goes to the log."""
    if isinstance(error, EyesignError | OSError):
        return str(error)
    logging.getLogger(__name__).error("The window met an error", exc_info=error)
    return tr("Something went wrong inside eyesign ({error}).").format(error=type(error).__name__)
