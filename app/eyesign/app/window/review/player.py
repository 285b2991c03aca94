"""The video player: play, step, loop and speed."""

import time

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.window.common import overlay
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.common.widgets import (
    button,
    choice,
    column,
    label,
    named,
    refill,
    row,
    toggle,
)
from eyesign.app.window.context import Desk
from eyesign.app.window.review.frame_loader import Reel, Request
from eyesign.core.journal.recordings import Entry
from eyesign.core.review.analysis import aim_of
from eyesign.core.system.dates import clock

_SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)


class Player(QWidget):
    moved = Signal(float)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.position_s = 0.0
        self.loop_span: tuple[float, float] | None = None
        self._entry: Entry | None = None
        self._request: Request | None = None
        self._reel = Reel(desk)
        self._ticked = 0.0
        self.view = VideoView(desk)
        self.playing = toggle(tr("Play (K)"), lambda: None)
        self.looping = toggle(tr("Loop (L)"), lambda: None)
        self.looping.setChecked(True)
        speeds: dict[str, object] = {f"{speed:g}×": speed for speed in _SPEEDS}
        self.speed = choice(tr("Speed"), speeds, lambda: None)
        refill(self.speed, speeds, 1.0)
        self._mode = choice(tr("Overlay"), overlay.modes(), self._set_mode)
        self._mode.setMinimumContentsLength(8)
        self._time = label(role="faint")
        back = named(button("‹", lambda: self.step(-1)), tr("One frame back"))
        forward = named(button("›", lambda: self.step(1)), tr("One frame forward"))
        controls = row(
            back,
            self.playing,
            forward,
            self.looping,
            self.speed,
            self._mode,
            None,
            self._time,
            spacing=4,
        )
        self.setLayout(column((self.view, 1), controls, spacing=6))
        self._timer = QTimer(self, interval=15, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def open(self, entry: Entry | None) -> None:
        same = entry and self._entry and entry.id == self._entry.id
        self._entry, self._request = entry, None
        if not same:
            self.playing.setChecked(False)
            self.position_s, self.loop_span = 0.0, None
            self.view.present(
                None, caption="" if entry else tr("Open or drop videos here to analyse them.")
            )
            self._time.clear()
        if entry:
            self.view.aim = aim_of(entry)
            self.seek(self.position_s)

    def seek(self, time_s: float, frames: int = 0) -> None:
        if self._entry:
            self._move_to(min(max(time_s, 0.0), self._entry.duration_s))
            self._request = Request(self._entry, self.position_s, frames)
            self._reel.ask(self._request)

    def step(self, frames: int) -> None:
        self.playing.setChecked(False)
        # Steps that come faster than they are served add up.
        self.seek(self.position_s, frames + (self._request.frames if self._request else 0))

    def stop(self) -> None:
        self._timer.stop()
        self._reel.stop()

    def showEvent(self, event: QShowEvent) -> None:
        refill(self._mode, overlay.modes(), self._desk.settings.overlay)
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self.playing.setChecked(False)
        self._timer.stop()

    def _move_to(self, time_s: float) -> None:
        assert self._entry
        self.position_s = time_s
        self._time.setText(f"{clock(time_s)} · {strings.time_of_day(self._entry.started + time_s)}")
        self.moved.emit(time_s)

    def _set_mode(self) -> None:
        self._desk.settings.overlay = self._mode.currentData()
        self._desk.save_settings()
        self.seek(self.position_s)
        self.view.update()

    def _tick(self) -> None:
        elapsed_s, self._ticked = min(0.1, time.monotonic() - self._ticked), time.monotonic()
        if not self._entry:
            return
        if (answer := self._reel.answer) and answer.request.entry.id == self._entry.id:
            missing = tr("No video was kept of this moment.")
            if self._entry.path:
                missing = tr(
                    "The video is not there. If it was moved, open it again from its new place."
                )
            past_end = self.position_s >= self._entry.covered_s - 1
            caption = answer.problem or ("" if answer.shown or past_end else missing)
            self.view.present(answer.shown, caption=caption)
            if answer.request is self._request and answer.request.frames:
                self._request = None
                self._move_to(answer.shown.frame.time_s if answer.shown else self.position_s)
        if self.playing.isChecked():
            self._advance(self._entry, elapsed_s * self.speed.currentData())

    def _advance(self, entry: Entry, by_s: float) -> None:
        wanted_s, span = self.position_s + by_s, self.loop_span
        if (
            span
            and self.looping.isChecked()
            and self.position_s <= min(span[1], entry.duration_s) <= wanted_s
        ):
            wanted_s = span[0]
        elif wanted_s >= entry.duration_s:
            self.playing.setChecked(False)
        self.seek(wanted_s)
