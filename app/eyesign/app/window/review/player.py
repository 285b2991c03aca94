"""The video player: play, step, loop, speed and volume."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSlider, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import recordings
from eyesign.app.window.common import overlay
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.common.widgets import button, choice, label, named, refill, timer, toggle
from eyesign.app.window.context import AppContext
from eyesign.app.window.review.loader import FrameLoader, FrameRequest
from eyesign.app.window.review.sound import Spell
from eyesign.core.records import Recording
from eyesign.core.system.dates import clock
from eyesign.core.system.intervals import Interval

_TICK_MS = 15
# One slow frame must not put the next ones this much further ahead of their sound.
_MOST_LEAD_S = 0.06
_SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)


class Player(QWidget):
    moved = Signal(float)

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self.position_s = 0.0
        self.loop_interval: Interval | None = None
        self._recording: Recording | None = None
        self._following: Recording | None = None
        self._request: FrameRequest | None = None
        self.loader = FrameLoader(app)
        self._spell: Spell | None = None
        self.view = VideoView(app)
        self.playing = toggle(tr("Play (space)"))
        self.playing.toggled.connect(lambda: self.seek(self.position_s))
        self.looping = toggle(tr("Loop (L)"))
        self.looping.setChecked(True)
        speeds: dict[str, object] = {f"{speed:g}×": speed for speed in _SPEEDS}
        self.speed = choice(tr("Speed"), speeds)
        refill(self.speed, speeds, 1.0)
        self._mode = choice(tr("Overlay"), overlay.modes(), self._set_mode)
        self._mode.setMinimumContentsLength(8)
        self.muted = toggle(tr("Mute (S)"))
        self.volume = named(QSlider(Qt.Orientation.Horizontal), tr("Volume"))
        self.volume.setMaximum(100)
        self.volume.setFixedWidth(80)
        self.volume.setValue(app.settings.video_volume)
        saving = timer(
            self, 500, lambda: app.save_settings(video_volume=self.volume.value()), once=True
        )
        self.volume.valueChanged.connect(lambda: saving.start())
        self._time = label(role="faint")
        back = named(button("‹", lambda: self.step(-1)), tr("One frame back"))
        forward = named(button("›", lambda: self.step(1)), tr("One frame forward"))
        for each in (back, forward):
            each.setAutoRepeat(True)
        buttons = (back, self.playing, forward, self.looping, self.speed, self.muted, self.volume)
        controls = row(*buttons, None, self._time, self._mode, spacing=4)
        self.setLayout(column((self.view, 1), controls, spacing=6))
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        app.closing.connect(self.stop)

    def open(self, recording: Recording | None) -> None:
        was, self._recording, self._request = self._recording, recording, None
        if not (recording and was and recording.id == was.id):
            self.position_s, self.loop_interval = 0.0, None
            self.playing.setChecked(False)
            invitation = tr("Open or drop videos here to analyse them.")
            self.view.present(None, caption="" if recording else invitation)
            self._time.clear()
        if recording:
            self._following = recordings.after(recording)
            self.view.target = recording.target
            self.seek(self.position_s)

    def seek(self, time_s: float, frames: int = 0) -> None:
        self._end_spell()
        if self._recording:
            time_s = min(max(time_s, 0.0), self._end_s(self._recording))
            if self.playing.isChecked():
                speed = self.speed.currentData()
                self._spell = Spell(self._app.speaker, time_s, speed, self._is_audible())
            self._ask(self._recording, time_s, frames)

    def change_speed(self, by: int) -> None:
        self.speed.setCurrentIndex(min(max(self.speed.currentIndex() + by, 0), len(_SPEEDS) - 1))

    def step(self, frames: int) -> None:
        self.playing.setChecked(False)
        # Steps that come faster than they are served add up.
        self.seek(self.position_s, frames + (self._request.frames if self._request else 0))

    def stop(self) -> None:
        self._timer.stop()
        self._end_spell()
        self.loader.stop()

    def showEvent(self, event: QShowEvent) -> None:
        refill(self._mode, overlay.modes(), self._app.settings.overlay)
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self.playing.setChecked(False)
        self._timer.stop()
        # While a video is open, Windows lets nobody move or delete it.
        self.loader.close_file()

    def _end_spell(self) -> None:
        if self._spell:
            self._spell.silence()
        self._spell = None

    def _end_s(self, recording: Recording) -> float:
        """Return where playing ends. An episode that goes on in the next file plays whole."""
        if not (self._following and self.loop_interval):
            return recording.duration_s
        most_s = recording.duration_s + self._following.duration_s
        return min(max(recording.duration_s, self.loop_interval[1]), most_s)

    def _is_audible(self) -> bool:
        """Return whether sound may play. A live alarm must never have to be heard over it."""
        health = self._app.monitor.health()
        alarm = health.stalled or health.test_in_s == 0 or any(c.trouble for c in health.cameras)
        return not (alarm or self.muted.isChecked())

    def _ask(self, recording: Recording, time_s: float, frames: int = 0) -> None:
        self._move_to(time_s)
        self._request = FrameRequest(recording, time_s, frames, self._following, self._spell)
        self.loader.ask(self._request)

    def _move_to(self, time_s: float) -> None:
        assert self._recording
        self.position_s = time_s
        self._time.setText(
            f"{clock(time_s)} · {strings.time_of_day(self._recording.started + time_s)}"
        )
        self.moved.emit(time_s)

    def _set_mode(self) -> None:
        self._app.save_settings(overlay=self._mode.currentData())
        self.seek(self.position_s)

    def _tick(self) -> None:
        if not self._recording:
            return
        if (answer := self.loader.answered) and answer.recording.id == self._recording.id:
            missing = tr("No video was kept of this moment.")
            if self._recording.path:
                missing = tr(
                    "The video is not there. If it was moved, open it again from its new place."
                )
            past_end = self.position_s >= self._recording.covered_s - 1
            caption = answer.problem or ("" if answer.shown or past_end else missing)
            self.view.present(answer.shown, caption=caption)
            if answer is self._request and answer.frames:
                self._request = None
                self._move_to(answer.shown.frame.time_s if answer.shown else self.position_s)
        if self._spell and self._spell.ready:
            self._advance(self._recording, self._spell)

    def _advance(self, recording: Recording, spell: Spell) -> None:
        due_s = spell.advance(self.volume.value() / 100)
        # The frame that is asked for now is shown at the tick after it has been fitted.
        lead_s = _TICK_MS / 1000 + min(self.loader.took_s, _MOST_LEAD_S)
        due_s = max(self.position_s, due_s + spell.speed * lead_s)
        loop, looping, end_s = self.loop_interval, self.looping.isChecked(), self._end_s(recording)
        if loop and looping and self.position_s <= min(loop[1], end_s) <= due_s:
            self.seek(loop[0])
        elif due_s >= end_s:
            self._move_to(end_s)
            self.playing.setChecked(False)
        elif (spell.speed, spell.audible) != (self.speed.currentData(), self._is_audible()):
            self.seek(due_s)
        else:
            self._ask(recording, due_s)
