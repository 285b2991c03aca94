"""Keeps a worker process going while the journal's queue has files, and shows its progress."""

import os
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QProcess, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from eyesign.app.host import launcher
from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import waiting
from eyesign.app.window.common.layouts import column, frame, row
from eyesign.app.window.common.widgets import button, label, named, remark, tell
from eyesign.app.window.context import AppContext
from eyesign.core.errors import JournalError
from eyesign.core.requests import Job
from eyesign.core.system import paths
from eyesign.core.video.fingerprint import size_of

_FAILURES_SHOWN = 3


class Analyser(QWidget):
    """It works from the window's start, and is seen once the Review page has laid it out."""

    finished = Signal()
    """The last file of the queue has been analysed, or has failed."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._stopped = app, False
        self.waiting: dict[Job, int] = {}
        """With the size of each file."""
        self.current: Job | None = None
        self.share = 0.0
        """Of the current file."""
        self._failed: list[Job] = []
        self._pace: tuple[float, float] | None = None
        """When the work got going, and the bytes that were left then."""
        self._process = QProcess(self)
        self._process.setStandardErrorFile(QProcess.nullDevice())
        self._process.readyReadStandardOutput.connect(self._read_progress)
        self._process.finished.connect(self._ended)
        self.status, self.failures = label(role="faint", wrap=True), label(wrap=True)
        self.looking, self.done = remark("faint"), remark("faint")
        self._bar = named(QProgressBar(maximum=1000, textVisible=False), tr("Analysis"))
        cancel = button(tr("Cancel"), lambda: self._withdraw(list(self.waiting)))
        dismiss = button(tr("OK"), lambda: self._withdraw(self._failed))
        self._working = frame(column(self._bar, row((self.status, 1), cancel)))
        self._warning = frame(column(self.failures, row(None, dismiss)), "warning", 8)
        self.setLayout(column(self.looking, self._working, self.done, self._warning, spacing=6))
        self._draw()
        app.queued.connect(self.resume)
        app.closing.connect(self.stop)
        app.once_settled(self.resume, self)

    def add(self, given: list[Path], like: Job) -> None:
        """Queue files and folders, with the person and target of `like`."""

        def listed(refusal: str | None) -> None:
            self.looking.hide()
            self._app.noticed.emit(refusal) if refusal else self.resume()

        # A large folder on a network drive takes minutes.
        tell(self.looking, tr("Looking for videos…"))
        self._app.in_background(partial(waiting.enqueue, given, like), listed, listed)

    def resume(self) -> None:
        self._read_queue()
        self._pace = None
        idle = self._process.state() is QProcess.ProcessState.NotRunning
        if self.waiting and idle and not self._stopped:
            program, *arguments = launcher.command("work", str(os.getpid()))
            self._process.start(program, arguments)
        self._draw()

    def stop(self) -> None:
        """End the worker. The queue stays in the journal, and the next start goes on with it."""
        self._stopped = True
        self._process.kill()
        self._process.waitForFinished(3000)

    def _withdraw(self, jobs: list[Job]) -> None:
        self._app.attempt(partial(waiting.withdraw, jobs))
        self.resume()

    def _read_queue(self) -> None:
        try:
            jobs = waiting.jobs()
        except JournalError:
            # The monitor reports this.
            jobs = []
        self.waiting = {j: self.waiting.get(j) or size_of(j.path) for j in jobs if not j.problem}
        self._failed = [job for job in jobs if job.problem][:_FAILURES_SHOWN]
        self.current = self.current if self.current in self.waiting else None

    def _bytes_left(self) -> float:
        done = self.share * self.waiting[self.current] if self.current else 0
        return sum(self.waiting.values()) - done

    def _read_progress(self) -> None:
        while self._process.canReadLine():
            share, uri = bytes(self._process.readLine().data()).decode().split()
            self.share = float(share)
            if not self.current or self.current.path.as_uri() != uri:
                self._read_queue()
                self.current = next((job for job in self.waiting if job.path.as_uri() == uri), None)
                self._app.changed.emit()
            elif self.share and not self._pace:
                self._pace = (time.monotonic(), self._bytes_left())
                self._app.changed.emit()
        self._draw()

    def _ended(self, code: int, status: QProcess.ExitStatus) -> None:
        if self._stopped:
            return
        if code or status is QProcess.ExitStatus.CrashExit:
            problem = tr("the analysis stopped unexpectedly")
            self._app.attempt(partial(waiting.fail_first, problem=problem))
        self.current, cancelled = None, not self.waiting
        self.resume()
        self._app.changed.emit()
        if not (self.waiting or cancelled):
            tell(self.done, text := tr("Analysis has finished."))
            if not self.isVisible():
                self._app.noticed.emit(text)
            self.finished.emit()

    def _draw(self) -> None:
        self._working.setVisible(bool(self.waiting))
        if self.waiting:
            self.done.hide()
        self._bar.setValue(round(1000 * self.share) if self.current else 0)
        count = tr("Files to go: {count}").format(count=len(self.waiting))
        tell(self.status, count, self._time_left())
        self._warning.setVisible(bool(self._failed))
        names = paths.tails([str(job.path) for job in self._failed])
        tell(self.failures, *(f"{names[str(j.path)]}: {tr(j.problem or '')}" for j in self._failed))

    def _time_left(self) -> str:
        """Estimate it from the bytes that have been got through, once there is a pace to go by."""
        left = self._bytes_left()
        began, left_then = self._pace or (0, left)
        if left_then <= left or (spent_s := time.monotonic() - began) <= 2:
            return ""
        left_s = round(spent_s * left / (left_then - left))
        return tr("About {time} left").format(time=strings.duration(left_s))
