"""One camera on screen: its picture, whose it is, and its state in words, icon and colour."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QMenu

from eyesign.app.present import status, strings
from eyesign.app.qt import tr
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.overlay import Shown
from eyesign.app.window.common.seen import ENTER, guard
from eyesign.app.window.common.theme import state_icon
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.common.widgets import (
    Elided,
    add_action,
    button,
    confirm,
    label,
    menu_button,
    named,
    remark,
    show_if,
    tell,
    tint,
)
from eyesign.app.window.context import AppContext
from eyesign.app.window.live.source_list import ask_whose_bed
from eyesign.core.monitor.snapshot import CameraSnapshot
from eyesign.core.monitor.states import State, state_for
from eyesign.core.types import QUESTIONS
from eyesign.core.video.network import tls


class Tile(QFrame):
    """A camera's picture under its name and state. Once it is `offer`ed, it has its controls."""

    chosen = Signal(int)
    enlarged = Signal(int)
    choice_wanted = Signal(int)
    login_wanted = Signal(int)

    def __init__(self, app: AppContext, camera: CameraSnapshot) -> None:
        super().__init__()
        guard(self).setObjectName("tile")
        self._app, self.id, self.camera, self.about = app, camera.id, camera, False
        self.view = VideoView(app, zooming=True)
        self.view.targeted.connect(lambda new: app.monitor.change_camera(camera.id, target=new))
        self._icon, self.name, self.state = label(), Elided("name"), Elided("heading")
        self.rule = remark()
        self.login = button(tr("Type the password again…"), lambda: self.login_wanted.emit(self.id))
        self.answer = button("", lambda: None, "primary")
        self.menu = named(menu_button("⋯", self._fill_menu), tr("More for this bed"))
        self.menu.setObjectName("menu")
        # The space bar must stay with the alarm.
        self.login.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.answer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        top = row(self._icon, (column(self.name, self.state, spacing=0), 1), self.menu, spacing=6)
        bar = column(top, self.rule, self.login, spacing=2, margins=(6, 2, 0, 2))
        self.view.setLayout(column(None, row(None, self.answer), margins=(6, 6, 6, 6)))
        self.setLayout(column(bar, (self.view, 1), spacing=0))
        show_if(False, self.login, self.answer, self.menu)
        self._stale, self._caption = False, ""
        self._drawn: object = None

    def refresh(self, camera: CameraSnapshot, outlined: bool, choosing: bool) -> None:
        # With no live picture there is nothing to choose on, and the caption must say why.
        live = not camera.is_stale and self._app.monitor.picture(self.id)[0] is not None
        self.view.set_choosing(live and (choosing or camera.reason in QUESTIONS))
        numbered = bool(self._app.settings.notify_urls) and not camera.named
        if (looks := (camera, outlined, numbered, self._app.colours)) != self._drawn:
            self._drawn = looks
            self._say(camera, outlined, numbered)
            self._colour(camera.state, outlined)

    def show_frame(self, fitted: Shown | None) -> None:
        """Show a frame that has its overlay, or else the newest, but never go back in time."""
        latest, shown = self._app.monitor.picture(self.id)[0], self.view.shown
        if fitted and (not shown or fitted.frame.time_s >= shown.frame.time_s):
            shown = fitted
        elif not fitted and not (shown and shown.frame is latest and shown.points is None):
            shown = Shown(latest) if latest else None
        self.view.present(shown, self._stale, self._caption)

    def says(self, text: str) -> bool:
        return bool(text) and text in (self._caption, self.rule.text())

    def offer(self, camera: CameraSnapshot, chosen: bool, ringing: bool, asking: bool) -> None:
        """Show the answer to a `ringing` alarm, or the way back to the question about it."""
        self.camera, self.answer.about = camera, (camera.trouble, camera.alerted)
        self.answer.setText(tr("I'm coming") if ringing else tr("Was it real?"))
        self.menu.show()
        self.answer.setVisible(ringing or (asking and not chosen))
        # A second tap on the answer, which has gone since, must not enlarge the tile.
        self.about = self.answer.isHidden()
        # Tab must reach the care buttons without selecting the beds on its way.
        for control in (self, self.menu):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus if chosen else Qt.FocusPolicy.NoFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(self.id)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.enlarged.emit(self.id)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Coming back to the window is no choice of a bed.
        if event.reason() is not Qt.FocusReason.ActiveWindowFocusReason:
            self.chosen.emit(self.id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.hasFocus() and event.key() in ENTER:
            self.enlarged.emit(self.id)
        else:
            super().keyPressEvent(event)

    def _say(self, camera: CameraSnapshot, outlined: bool, numbered: bool) -> None:
        blind, self._stale = state_for(camera.reason), camera.is_stale
        captioned = self._stale or blind is State.STARTING
        self._caption = status.detail(camera) if captioned else ""
        self.view.target = camera.target
        also = strings.state(blind) if camera.alerts and camera.reason else ""
        self.state.show_text(strings.dotted(status.headline(camera), also))
        called = tr("camera {number}").format(number=camera.number) if numbered else ""
        self.name.show_text("▶ " * outlined + strings.dotted(camera.person, called, camera.name))
        # What to do about a live picture goes above it, since a caption would hide the eyes.
        advised = not captioned and (strings.remedy(camera.reason) or blind is State.BEHIND)
        tell(self.rule, status.detail(camera) if advised else status.rule(camera))
        self.login.setVisible(camera.retry_in_s is not None or camera.problem == tls.CHANGED)
        self.setAccessibleName(f"{camera.label}: {self.state.whole}")

    def _colour(self, state: State, outlined: bool) -> None:
        colours = self._app.colours
        wash, ink = colours.of_state(state)
        border = f"border: 3px solid {colours.text if outlined else wash}; border-radius: 4px"
        tint(self, (wash, ink), f"#tile {{ {border} }} #menu {{ color: {ink} }}")
        self._icon.setPixmap(state_icon(state, colours, 24))

    def _fill_menu(self, menu: QMenu) -> None:
        camera, monitor = self.camera, self._app.monitor
        add_action(menu, tr("Enlarge, or show all beds"), partial(self.enlarged.emit, self.id))
        if not camera.finished and (source := monitor.cameras.get(self.id)):
            name = partial(ask_whose_bed, self.window(), self._app, source)
            add_action(menu, tr("Person and bed…"), name)
            add_action(menu, tr("Choose face"), partial(self.choice_wanted.emit, self.id))
            minutes = 0 if camera.pause_left_s else self._app.settings.watch_pause_min
            pause = tr("Pause watching for {minutes} min") if minutes else tr("Resume")
            act = partial(monitor.pause_watching, self.id, 60 * minutes)
            add_action(menu, pause.format(minutes=minutes), act)
        add_action(menu, tr("Close") if camera.finished else tr("Stop watching…"), self._stop)

    def _stop(self) -> None:
        camera = self.camera
        question = tr("Stop watching {name}? There will be no alerts.").format(name=camera.label)
        if camera.finished or confirm(self.window(), question, tr("Stop")):
            self._app.monitor.remove_camera(camera.id)
