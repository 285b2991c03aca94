"""Live watching's one way into the journal. A journal that fails never stops the watching."""

import itertools
import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Concatenate, ParamSpec

from eyesign.core.errors import DamagedJournalError, EyesignError, JournalError, RefusedError
from eyesign.core.journal import damage, outbox, writes
from eyesign.core.journal.database import Journal, identity, journal_path
from eyesign.core.journal.outbox import Entry
from eyesign.core.monitor.snapshot import Check, Grade, Notice, Publish, Topic
from eyesign.core.records import Subject
from eyesign.core.system import dates, locks
from eyesign.core.system.clock import Clock

P = ParamSpec("P")
_WAIT_S, _RETRY_S = 0.5, 1.0
# At the end, a locked journal is given this many more tries.
_LAST_TRIES = 6
# About three nights of one camera. Beyond it, old writes with no subject are left to the outbox.
_HELD_BYTES = 64_000_000
# A small journal is checked at once, and briefly waited for. A large one's check would compete
# with the cameras as they start, so it comes later.
_CHECK_WAIT_S, _LARGE_BYTES, _CHECK_LARGE_AFTER_S = 0.2, 20_000_000, 10.0


class Writer:
    """Takes writes from any thread, and stores them in order on a thread that owns the journal.

    A write stays in memory until the journal has it, and in the outbox too if it has a subject or
    the journal fails. A journal that loses earlier writes matters only while `is_watching`.
    """

    def __init__(self, publish: Publish, clock: Clock, is_watching: Callable[[], bool]) -> None:
        self.problem: str | None = None
        """Why logging has stopped, if it has."""
        self.loss: Notice | None = None
        """Says that the journal lacks writes that it once took, or that found no room."""
        self.journals = 0
        """How often the journal's file has been replaced."""
        self._publish, self._clock, self._is_watching = publish, clock, is_watching
        self._run_id, self._started_ns = uuid.uuid4().hex, time.time_ns()
        self._changed = threading.Condition()
        self._waiting: list[Entry] = []
        self._refused: list[Subject] = []
        self._flushes: list[threading.Event] = []
        self._serial = self._saved = self._held_bytes = 0
        self._journal: Journal | None = None
        self._file: tuple[int, int] | None = None
        self._was_watching = self._damaged = self._salvaged = self._stopping = False
        self._thread = threading.Thread(target=self._run, name="journal", daemon=True)
        self._thread.start()

    def put(
        self, write: Callable[Concatenate[Journal, P], object], *args: P.args, **_: P.kwargs
    ) -> None:
        """Have `write` called with the journal and these positional arguments."""
        self._add(writes.encode(write, args), None)

    def promise(
        self,
        subject: Subject,
        write: Callable[Concatenate[Journal, P], object],
        *args: P.args,
        **_: P.kwargs,
    ) -> None:
        """Like `put`, but it is on the disk on return, and is named if it cannot be stored."""
        self._add(writes.encode(write, args), subject)

    def flush(self, done: threading.Event) -> None:
        """Set the event once the journal has been offered all that was put so far."""
        with self._changed:
            done.set() if self._stopping else self._flushes.append(done)
            self._changed.notify()

    def catch_up(self, timeout_s: float) -> None:
        """Wait until the journal has all that was put so far, unless it is failing."""
        if not self.problem:
            self.flush(done := threading.Event())
            done.wait(timeout_s)

    def secure(self) -> None:
        """Put all that waits in the outbox, where a deletion finds it, or refuse."""
        with self._changed:
            self._save()
            if self._waiting and self._waiting[-1].serial > self._saved:
                raise RefusedError("Some entries are not stored yet. Free some disk space first.")

    @property
    def waiting(self) -> list[Subject]:
        with self._changed:
            return [entry.subject for entry in self._waiting if entry.subject]

    def unstored(self) -> list[tuple[Subject, bool]]:
        """Return what the journal lacks, each with whether the outbox has it for the next start."""
        with self._changed:
            waiting = [(e.subject, e.serial <= self._saved) for e in self._waiting if e.subject]
            return [*((subject, False) for subject in self._refused), *waiting]

    def checks(self) -> Iterator[Check]:
        if cause := self.problem:
            words = Notice("Logging has stopped, but alarms still sound. {cause}", {"cause": cause})
            yield Check(Topic.OTHER, Grade.TO_DO, words)
        if self.loss:
            yield Check(Topic.OTHER, Grade.WARNING, self.loss)

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join(60)

    def _add(self, write: str, subject: Subject | None) -> None:
        with self._changed:
            self._serial += 1
            self._waiting.append(Entry(self._run_id, self._serial, write, subject))
            self._held_bytes += len(write)
            if subject:
                self._save()
            if self._held_bytes > _HELD_BYTES:
                self._save()
                newer = self._waiting[len(self._waiting) // 4].serial
                self._keep(lambda entry: entry.serial > newer or entry.subject is not None)
            self._changed.notify()

    def _save(self) -> None:
        """Put in the outbox what is not there yet. A full disk leaves it in memory."""
        with self._changed, suppress(EyesignError, OSError):
            unsaved = (entry for entry in self._waiting if entry.serial > self._saved)
            while batch := list(itertools.islice(unsaved, outbox.BATCH)):
                outbox.save(batch, self._started_ns)
                self._saved = batch[-1].serial

    def _keep(self, wanted: Callable[[Entry], bool]) -> None:
        with self._changed:
            self._waiting = list(filter(wanted, self._waiting))
            self._held_bytes = sum(len(entry.write) for entry in self._waiting)

    def _run(self) -> None:
        checker = self._start_check()
        while not self._stopping:
            with self._changed:
                if not (self._flushes or self._stopping) and (self.problem or not self._waiting):
                    self._changed.wait(_RETRY_S)
                flushes, self._flushes = self._flushes, []
            if self._waiting or self._damaged:
                self._attempt()
            for done in flushes:
                done.set()
        checker.cancel()
        for _ in range(_LAST_TRIES):
            if self._waiting:
                self._attempt()
        self._close()
        for done in self._flushes:
            done.set()

    def _attempt(self) -> None:
        try:
            if self._damaged:
                self._salvage()
            self._deliver()
        except Exception as error:
            if self._notice_replacement():
                self._attempt()
                return
            # A garbled value can raise anything at all.
            if not isinstance(error, JournalError) and not self.problem:
                logging.getLogger(__name__).exception("Writing the journal failed")
            self._close()
            self._save()
            self.problem = str(error)
            self._was_watching |= self._is_watching()
            if isinstance(error, DamagedJournalError) and self._salvage():
                self._attempt()

    def _deliver(self) -> None:
        with self._changed:
            held, delivery = list(self._waiting), outbox.Delivery()
        self._notice_replacement()
        try:
            outbox.deliver(self._opened(), held, delivery)
        finally:
            self._report(delivery)
        self._keep(lambda entry: not held or entry.serial > held[-1].serial)
        self.problem, self._was_watching = None, self._is_watching()

    def _opened(self) -> Journal:
        if not self._journal:
            # A repair leaves no journal for a moment, and a new one made then would spoil it.
            with locks.waiting_for("repair"):
                self._journal = Journal(wait_s=_WAIT_S)
            self._file = self._journal.identity
        return self._journal

    def _report(self, delivery: outbox.Delivery) -> None:
        if self._run_id in delivery.incomplete and self._was_watching:
            self.loss = Notice(
                "The journal lost entries while eyesign was watching. Alerts, verdicts and notes "
                "from {time} and before may be missing.",
                {"time": dates.date_and_time(self._clock.wall())},
            )
        for subject in (each for each in delivery.refused if each not in self._refused):
            self._refused.append(subject)
            about = {"name": subject.whose, "time": f"{dates.local(subject.moment):%H:%M:%S}"}
            self._publish(Notice("{name}: the entry of {time} could not be stored.", about))
        for path in delivery.unreadable:
            about = {"path": str(path)}
            self._publish(Notice("Entries that waited for the journal are damaged: {path}", about))

    def _notice_replacement(self) -> bool:
        """Let go of a journal that was deleted or replaced, and return whether it was."""
        if self._file in (None, identity()):
            return False
        self._start_over()
        if self._was_watching:
            self._publish(Notice("The journal was deleted or replaced. Logging goes on."))
        return True

    def _salvage(self) -> bool:
        """Replace a damaged journal, and return whether that worked.

        It is done at most once, so that a failing disk does not fill up with damaged journals.
        """
        found, self._damaged = self._damaged, False
        if self._salvaged:
            return False
        # Another eyesign may have replaced it already.
        if not self._notice_replacement():
            self._save()
            self._start_over()
            try:
                self._publish(Notice(damage.repair()))
            except EyesignError:
                if found:
                    self._publish(
                        Notice(
                            "The journal is damaged, and could not be set aside. Close any other "
                            "program that has it open, and start eyesign again."
                        )
                    )
                return False
            self._salvaged = True
        return True

    def _start_over(self) -> None:
        """Forget the file. The outbox may have gone with it, so what waits is saved anew."""
        self.journals += 1
        self._close()
        with self._changed:
            self._file, self._saved = None, 0

    def _close(self) -> None:
        if self._journal:
            self._journal.close()
            self._journal = None

    def _start_check(self) -> threading.Timer:
        """Look for damage that no write would meet, on a thread of its own since it is slow."""

        def check() -> None:
            with suppress(JournalError):
                self._damaged = damage.is_damaged()

        large = False
        with suppress(OSError):
            large = journal_path().stat().st_size > _LARGE_BYTES
        checker = threading.Timer(_CHECK_LARGE_AFTER_S if large else 0, check)
        checker.daemon = True
        checker.start()
        checker.join(0 if large else _CHECK_WAIT_S)
        return checker
