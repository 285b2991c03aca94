"""One camera on screen: its picture, whose it is, and its state in words, icon and colour."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from eyesign.app.present import status, strings
from eyesign.app.qt import tr
from eyesign.app.window.common.layout import column, frame, row
from eyesign.app.window.common.overlay import Shown
from eyesign.app.window.common.theme import state_icon
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.common.widgets import label
from eyesign.app.window.context import AppContext
from eyesign.core.monitor.snapshot import CameraSnapshot
from eyesign.core.monitor.states import State, state_for
from eyesign.core.types import GapReason, Target


class Tile(QFrame):
    chosen = Signal(object)
    targeted = Signal()

    def __init__(self, app: AppContext, id: int) -> None:
        super().__init__()
        self.setObjectName("tile")
        self._app, self.id = app, id
        self.view = VideoView(app)
        self.view.pressed.connect(lambda: self.chosen.emit(id))
        self.view.targeted.connect(self._retarget)
        self._icon, self.state, self._name = label(), label(role="heading"), label()
        self._name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar = frame(row(self._icon, self.state, (self._name, 1)), margin=4)
        self._bar.setObjectName("bar")
        self.setLayout(column(self.view, self._bar, spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._stale, self._caption = False, ""
        self._styled_for: tuple[object, ...] = ()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.chosen.emit(self.id)

    def refresh(
        self, camera: CameraSnapshot, outlined: bool, choosing: bool, stalled: bool
    ) -> None:
        state = State.CAMERA_LOST if stalled else camera.state
        blind = state_for(camera.reason)
        self._stale = stalled or camera.is_stale
        explained = self._stale or blind in (State.STARTING, State.BEHIND)
        self._caption = status.detail(camera) if explained else ""
        self.view.target = camera.target
        self.view.set_choosing(choosing or camera.reason is GapReason.WHICH_FACE)
        also = f" · {strings.state(blind)}" if camera.alerts and camera.reason else ""
        self.state.setText(tr("Not watching") if stalled else status.headline(camera) + also)
        number = tr("camera {number}").format(number=camera.number)
        called = number if self._app.settings.notify_urls else None
        name = " · ".join(filter(None, (camera.person, called, camera.name)))
        # Too long a text would be cut at its beginning, which is what tells the beds apart.
        metrics, room = self._name.fontMetrics(), self._name.width()
        self._name.setText(metrics.elidedText(name, Qt.TextElideMode.ElideRight, room))
        self.setAccessibleName(f"{camera.title}: {self.state.text()}")
        background, ink = self._app.colours.of_state(state)
        if (state, background, outlined) != self._styled_for:
            self._styled_for = (state, background, outlined)
            self._icon.setPixmap(state_icon(state, ink, 20))
            outline = self._app.colours.text if outlined else background
            self.setStyleSheet(
                f"#tile {{ border: 2px solid {outline}; border-radius: 4px }} "
                f"#bar {{ background: {background} }} QLabel {{ color: {ink} }}"
            )

    def show_frame(self, fitted: Shown | None) -> None:
        latest, shown = self._app.monitor.picture(self.id)[0], self.view.shown
        if fitted and (not shown or fitted.frame.time_s >= shown.frame.time_s):
            shown = fitted
        elif not fitted and not (shown and shown.frame is latest and shown.points is None):
            shown = Shown(latest) if latest else None
        self.view.present(shown, self._stale, self._caption)

    def _retarget(self, target: Target) -> None:
        self._app.monitor.change_camera(self.id, target=target)
        self.targeted.emit()
