"""What all pages share: the settings, the monitor, and ways to tell each other and the user."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from eyesign.app.host.speaker import Speaker
from eyesign.app.present import colours, strings
from eyesign.app.qt import tr
from eyesign.app.services import monitoring, people, storage
from eyesign.core.errors import EyesignError, JournalError

T = TypeVar("T")
Failed = Callable[[str], object] | None
"""Is told why something failed. With None, the window's notices are."""
_CLOSING_S, _LONGEST_REST_S = 10.0, 2.0


class AppContext(QObject):
    changed = Signal()
    """The journal's people or recordings are no longer what the pages last read."""
    queued = Signal()
    """Files have been put in the journal's queue for analysis."""
    deleting = Signal()
    """Pages must close their files, now or `in_background`, and leave them until `changed`."""
    deleted = Signal()
    """That work is over, and the journal has every recording that is left."""
    closing = Signal()
    """Pages must end their threads and processes."""
    tried = Signal(str)
    """This recording was the guide's trial, and its squeezes were nobody's sign."""
    noticed = Signal(str)
    restyled = Signal()
    file_saved = Signal(Path)
    reopen_wanted = Signal()
    _done = Signal(object)

    def __init__(self, options: monitoring.WatchOptions) -> None:
        super().__init__()
        self.options, self.monitor = options, monitoring.start(options)
        self.settings, self.config = self.monitor.settings, options.config
        self.speaker = Speaker()
        self._threads: list[threading.Thread] = []
        self._closed = False
        self._done.connect(self._finish)
        self.in_background(storage.sweep, lambda _: None)

    @property
    def colours(self) -> colours.Colours:
        return colours.NIGHT if self.settings.night else colours.DAY

    def attempt(self, action: Callable[[], object], failed: Failed = None) -> bool:
        """Call a service for something quick, and return whether it worked. If not, say why."""
        try:
            action()
        except EyesignError as error:
            (failed or self.noticed.emit)(explain(error))
            return False
        return True

    def person_options(self) -> dict[str, object]:
        """Return everybody's name, and None, as a combo box takes them."""
        try:
            names = [person.name for person in people.everyone()]
        except JournalError:
            names = [camera.person for camera in self.monitor.health().cameras]
        return {strings.person(name): name for name in [None, *names]}

    def save_settings(self, **changes: object) -> None:
        self.attempt(partial(self.settings.change, **changes))

    def set_language(self, code: str) -> None:
        """Save the language, and reopen the window in it unless that would interrupt watching."""
        self.save_settings(language=code)
        if self.monitor.cameras or self.options.resolve(self.settings) or self.settings.unreadable:
            self.noticed.emit(tr("The language changes the next time that eyesign starts."))
        else:
            self.reopen_wanted.emit()

    def person_changed(self, name: str, new_name: str | None) -> None:
        self.monitor.person_changed(name, new_name)
        self.changed.emit()

    def once_settled(self, action: Callable[[], object], owner: QObject | None = None) -> None:
        settled = self.monitor.settled()
        self.in_background(partial(settled.wait, 60), lambda _: action(), owner=owner)

    def in_background(
        self,
        work: Callable[[], T],
        then: Callable[[T], object],
        failed: Failed = None,
        owner: QObject | None = None,
    ) -> None:
        """Run `work` on another thread, and `then` or `failed` on this one if `owner` is left."""

        def run() -> None:
            try:
                self.post(partial(then, work()), owner)
            except Exception as error:
                self.post(partial(failed or self.noticed.emit, explain(error)), owner)

        thread = threading.Thread(target=run, name="background", daemon=True)
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()

    def post(self, action: Callable[[], object], owner: QObject | None) -> None:
        """From any thread, have the window's own run an action, if `owner` is left by then."""
        self._done.emit((action, owner))

    def with_files_closed(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Run work that deletes or replaces files once pages have closed them, as Windows needs."""
        self.deleting.emit()
        readers = list(self._threads)

        def run() -> T:
            until = time.monotonic() + _CLOSING_S
            for thread in readers:
                thread.join(max(0, until - time.monotonic()))
            self.monitor.writer.secure()
            return work()

        def finish(action: Callable[[Any], object], result: object) -> None:
            action(result)
            self.deleted.emit()
            self.changed.emit()

        self.in_background(run, partial(finish, then), partial(finish, self.noticed.emit))

    def tell_if_left(self, left: list[Path]) -> None:
        if left:
            text = tr("These could not be deleted, and may be open in another program: {paths}")
            self.noticed.emit(text.format(paths=", ".join(map(str, left))))

    def close(self) -> None:
        self._closed = True
        self.closing.emit()
        self.monitor.stop()
        for thread in self._threads:
            thread.join(10)

    def _finish(self, done: tuple[Callable[[], object], QObject | None]) -> None:
        action, owner = done
        if not self._closed and (owner is None or isValid(owner)):
            action()


class Latest:
    """Runs work in the background, and delivers only the outcome of what was asked last."""

    def __init__(self, app: AppContext, owner: QObject) -> None:
        self._app, self._owner, self._cancelled = app, owner, threading.Event()
        self.is_running = False
        self.share = 0.0
        """How much of the work of `run_long` is done."""

    def run(
        self, work: Callable[[], T], then: Callable[[T], object], failed: Failed = None
    ) -> None:
        self.run_long(lambda _: work(), then, failed)

    def run_long(
        self,
        work: Callable[[Callable[[float], None]], T],
        then: Callable[[T], object],
        failed: Failed = None,
        rest: Callable[[], float] = lambda: 0.0,
    ) -> None:
        """Run work that calls its argument with the share that is done.

        That call raises once the work is cancelled. Otherwise it waits for `rest()` seconds for
        each second of work, to leave the processor to the cameras.
        """
        self.cancel()
        self._cancelled = cancelled = threading.Event()
        self.share, self.is_running, resumed = 0.0, True, time.monotonic()

        def progress(share: float) -> None:
            nonlocal resumed
            if cancelled.wait(min(_LONGEST_REST_S, (time.monotonic() - resumed) * rest())):
                raise EyesignError("The work was stopped.")
            self.share, resumed = share, time.monotonic()

        def deliver(action: Callable[[Any], object], outcome: object) -> None:
            if not cancelled.is_set():
                self.is_running = False
                action(outcome)

        outcomes = partial(deliver, then), partial(deliver, failed or self._app.noticed.emit)
        self._app.in_background(partial(work, progress), *outcomes, self._owner)

    def cancel(self) -> None:
        self.is_running = False
        self._cancelled.set()


def explain(error: BaseException) -> str:
    """Word an error for the user. The traceback of an unforeseen one goes to the log."""
    if isinstance(error, EyesignError | OSError):
        return tr(str(error))
    logging.getLogger(__name__).error("The window met an error", exc_info=error)
    return tr("Something went wrong inside eyesign ({error}).").format(error=type(error).__name__)
