"""Keeps a worker process going while the journal's queue has files, and follows its progress."""

import os
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Signal

from eyesign.app.host import launcher
from eyesign.app.qt import tr
from eyesign.app.services import waiting
from eyesign.app.window.context import AppContext
from eyesign.core.errors import JournalError
from eyesign.core.records import Job
from eyesign.core.video.fingerprint import state_of


class Analyser(QObject):
    progressed = Signal()
    finished = Signal()
    """The last file of the queue has been analysed, or has failed."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self.waiting: list[Job] = []
        self.failed: list[Job] = []
        self.current: Job | None = None
        self.share = 0.0
        """Of the current file."""
        self._sizes: dict[Path, int] = {}
        self._pace: tuple[float, float] | None = None
        self._process = QProcess(self)
        self._process.setStandardErrorFile(QProcess.nullDevice())
        self._process.readyReadStandardOutput.connect(self._read_progress)
        self._process.finished.connect(self._finished)
        self._stopped = False

    @property
    def left_s(self) -> float | None:
        """The time left, estimated from the bytes got through so far."""
        if not self._pace:
            return None
        spent_s, done = time.monotonic() - self._pace[0], self._pace[1] - self._bytes_left()
        return spent_s * self._bytes_left() / done if done > 0 and spent_s > 2 else None

    def add(self, paths: list[Path], like: Job) -> None:
        """Queue files and folders, with the person and target of `like`."""
        self._app.in_background(partial(waiting.enqueue, paths, like), lambda _: self.resume())

    def withdraw(self, jobs: list[Job]) -> None:
        waiting.withdraw(jobs)
        self.resume()

    def resume(self) -> None:
        self._read_queue()
        self._pace = None
        idle = self._process.state() is QProcess.ProcessState.NotRunning
        if self.waiting and idle and not self._stopped:
            program, *arguments = launcher.command("work", str(os.getpid()))
            self._process.start(program, arguments)
        self.progressed.emit()

    def stop(self) -> None:
        """End the worker. The queue stays in the journal, and the next start goes on with it."""
        self._stopped = True
        self._process.kill()
        self._process.waitForFinished(3000)

    def _read_queue(self) -> None:
        try:
            jobs = waiting.jobs()
        except JournalError:
            # The monitor reports this.
            jobs = []
        self.waiting = [job for job in jobs if not job.problem]
        self.failed = [job for job in jobs if job.problem]
        self.current = self.current if self.current in self.waiting else None
        paths = (job.path for job in self.waiting)
        self._sizes = {each: self._sizes.get(each) or (state_of(each) or (0,))[0] for each in paths}

    def _bytes_left(self) -> float:
        current = self._sizes.get(self.current.path, 0) if self.current else 0
        return sum(self._sizes.values()) - self.share * current

    def _read_progress(self) -> None:
        while self._process.canReadLine():
            share, uri = bytes(self._process.readLine().data()).decode().split()
            self.share = min(1.0, float(share))
            if not self.current or self.current.path.as_uri() != uri:
                self._read_queue()
                self.current = next((job for job in self.waiting if job.path.as_uri() == uri), None)
                self._app.changed.emit()
            elif self.share and not self._pace:
                self._pace = (time.monotonic(), self._bytes_left())
                self._app.changed.emit()
        self.progressed.emit()

    def _finished(self, code: int, status: QProcess.ExitStatus) -> None:
        if self._stopped:
            return
        if code or status is QProcess.ExitStatus.CrashExit:
            problem = tr("the analysis stopped unexpectedly")
            self._app.attempt(partial(waiting.fail_first, problem=problem))
        self.current, cancelled = None, not self.waiting
        self.resume()
        self._app.changed.emit()
        if not (self.waiting or cancelled):
            self.finished.emit()
