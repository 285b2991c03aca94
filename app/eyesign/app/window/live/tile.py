"""One feed on screen: its picture, whose it is, and its state in words, icon and colour."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.window.common.overlay import Shown
from eyesign.app.window.common.theme import state_icon
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.common.widgets import column, frame, label, row
from eyesign.app.window.context import AppContext
from eyesign.app.window.shell import banner
from eyesign.core.face.quality import advice_for
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.snapshot import CameraSnapshot, State, state_for
from eyesign.core.types import GapReason, Target


def placement(status: CameraSnapshot) -> str:
    """What to change about the camera, in plain words."""
    if status.tracked:
        advice = [strings.advice(each) for each in advice_for(status.tracked)]
        return " ".join(advice) or tr("The camera is well placed.")
    if status.reason is GapReason.POOR_PICTURE:
        return tr("Add more light, or move the camera closer.")
    if status.reason is GapReason.NO_FACE:
        return tr("Aim at the face from the front, from closer.")
    return banner.detail(status)


class Tile(QFrame):
    chosen = Signal(object)
    targeted = Signal()

    def __init__(self, context: AppContext, watch: CameraMonitor) -> None:
        super().__init__()
        self.setObjectName("tile")
        self._context, self.watch = context, watch
        self.view = VideoView(context)
        self.view.pressed.connect(lambda: self.chosen.emit(watch))
        self.view.targeted.connect(self._target)
        self._icon, self.state, self._name = label(), label(role="heading"), label()
        self._name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar = frame(row(self._icon, self.state, (self._name, 1)), margin=4)
        self._bar.setObjectName("bar")
        self.setLayout(column(self.view, self._bar, spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._stale, self._caption = False, ""
        self._look: tuple[object, ...] = ()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.chosen.emit(self.watch)

    def refresh(
        self, status: CameraSnapshot, outlined: bool, choosing: bool, stalled: bool
    ) -> None:
        state = State.CAMERA_LOST if stalled else status.state
        blind = state_for(status.reason)
        self._stale = stalled or status.finished or blind in (State.CAMERA_LOST, State.PAUSED)
        self._caption = (
            banner.detail(status) if self._stale or status.reason is GapReason.STARTING else ""
        )
        self.view.target = status.source.target
        self.view.set_choosing(choosing or status.reason is GapReason.WHICH_FACE)
        also = f" · {strings.state(blind)}" if status.alerts and status.reason else ""
        self.state.setText(tr("Not watching") if stalled else banner.headline(status) + also)
        self._name.setText(" · ".join(filter(None, (status.source.person, status.source.name))))
        self.setAccessibleName(f"{status.title}: {self.state.text()}")
        background, ink = self._context.colours.of_state(state)
        if (state, background, outlined) != self._look:
            self._look = (state, background, outlined)
            self._icon.setPixmap(state_icon(state, ink, 20))
            outline = self._context.colours.text if outlined else background
            self.setStyleSheet(
                f"#tile {{ border: 2px solid {outline}; border-radius: 4px }} "
                f"#bar {{ background: {background} }} QLabel {{ color: {ink} }}"
            )

    def show_frame(self, fitted: Shown | None) -> None:
        latest, shown = self.watch.feed.latest, self.view.shown
        if fitted and (not shown or fitted.frame.time_s >= shown.frame.time_s):
            shown = fitted
        elif not fitted and not (shown and shown.frame is latest and shown.points is None):
            shown = Shown(latest) if latest else None
        self.view.present(shown, self._stale, self._caption)

    def _target(self, target: Target) -> None:
        self._context.watch(replace(self.watch.source, target=target))
        self.targeted.emit()
