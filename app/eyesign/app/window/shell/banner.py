"""Shows the cameras' most pressing state: in the banner, which answers it, and in the tray."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu, QSystemTrayIcon, QWidget

from eyesign.app.present import status, strings
from eyesign.app.present.colours import DAY, UNHEARD_ICON
from eyesign.app.qt import tr
from eyesign.app.window.common import dialogs, seen
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.theme import state_icon
from eyesign.app.window.common.widgets import Elided, button, elided, label, tell, tint
from eyesign.app.window.context import AppContext
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, Health
from eyesign.core.monitor.states import State

# For this long after an answer, a second Space is a slip, and must not reach another control.
_SLIP_S = 1.0
_WHO_PX = 480


class Banner(QFrame):
    def __init__(self, app: AppContext, answer: Callable[[CameraSnapshot], object]) -> None:
        super().__init__()
        self.setProperty("role", "state")
        self._app = app
        self._icon, self.who, self.title, self.text = label(), label(), label(), Elided()
        self.title.setObjectName("title")
        self.who.setObjectName("who")
        self.button = button("", lambda: self._waiting and answer(self._waiting))
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # A text field takes the space bar for itself, so typing never answers.
        self._space = QShortcut(QKeySequence(Qt.Key.Key_Space), self, self.button.press)
        self._space.setContext(Qt.ShortcutContext.ApplicationShortcut)
        self._space.setAutoRepeat(False)
        self._words = column(self.title, self.text)
        parts = (self._icon, self.who, (self._words, 1), self.button)
        self.setLayout(row(*parts, spacing=16, margins=(14, 4, 6, 4)))
        self.state: State | None = None
        self._waiting: CameraSnapshot | None = None
        self._waited = -math.inf
        self._styled_for: tuple[object, ...] = ()

    def refresh(self, health: Health, selected: int | None, on_watch: bool) -> None:
        """Show the health. `on_watch` it is large, and the space bar presses no other button."""
        ranked = health.ranked(selected)
        if self._waiting:
            self._waited = seen.now()
        self._waiting = first = ranked[0] if ranked and ranked[0].trouble else None
        self.button.setVisible(first is not None)
        if first:
            self.button.about = (first.id, first.trouble)
            name = elided(self.button, first.title, 160)
            words = tr("I'm coming to {name} (space)") if ranked[1:] else tr("I'm coming (space)")
            self.button.setText(words.format(name=name.replace("&", "&&")))
        at_bedside = on_watch and health.is_watching and self.isActiveWindow()
        self._space.setEnabled(bool(first) or at_bedside or seen.now() - self._waited < _SLIP_S)
        self.state, title, text = status.summary(health, selected)
        tell(self.who, elided(self.who, status.whose(ranked), _WHO_PX))
        self.title.setText(title)
        self.text.show_text(text)
        if (looks := (self.state, self._app.colours, on_watch, _icon(health))) != self._styled_for:
            self._styled_for = looks
            self._restyle(on_watch, _icon(health))

    def _restyle(self, large: bool, icon: str) -> None:
        height, who_pt, title_pt, padding = (64, 30, 15, 12) if large else (38, 16, 11, 4)
        self.setFixedHeight(height)
        ways = QBoxLayout.Direction
        self._words.setDirection(ways.TopToBottom if large else ways.LeftToRight)
        self._words.setStretch(1, int(not large))
        self._words.setSpacing(0 if large else 12)
        sizes = (
            f"#who {{ font-size: {who_pt}pt; font-weight: 700 }} "
            f"#title, QPushButton {{ font-size: {title_pt}pt; font-weight: 600 }} "
            f"QPushButton {{ padding: {padding}px 20px }}"
        )
        tint(self, self._app.colours.of_state(self.state), sizes)
        self._icon.setPixmap(state_icon(self.state, self._app.colours, height * 3 // 4, icon))


class Tray(QSystemTrayIcon):
    def __init__(self, window: QWidget, app: AppContext) -> None:
        super().__init__(window)
        self._window, self._app = window, app
        self._menu = seen.guard(QMenu(window))
        self._menu.addAction(tr("Show eyesign"), self._bring_forward)
        self._menu.addAction(tr("Silence all alarms…"), lambda: dialogs.ask_to_silence(window, app))
        self._menu.addAction(tr("Close"), window.close)
        self.setContextMenu(self._menu)
        self.activated.connect(self._bring_forward)
        self.messageClicked.connect(self._bring_forward)
        self._shown: tuple[State | None, str] | None = None

    def refresh(self, health: Health) -> None:
        """Show the most pressing state, and the beds that are in it, but no person's name."""
        state, title, _ = status.summary(health, None)
        beds = ", ".join(each.name for each in health.cameras if each.named and each.state is state)
        title = strings.dotted(title, beds)
        if (state, title) == self._shown:
            return
        self._shown = (state, title)
        self.setIcon(QIcon(state_icon(state, DAY, 22, _icon(health))))
        # Some desktops read a tooltip as markup.
        self.setToolTip(f"eyesign: {title}".replace("<", "‹"))
        self.setVisible(QSystemTrayIcon.isSystemTrayAvailable())

    def announce(self, alert: Alert) -> None:
        """Show an alert on the desktop. It names no person, since a locked screen may show it."""
        if self.isVisible() and not self._window.isActiveWindow():
            source = self._app.monitor.cameras.get(alert.camera_id)
            title = source.chosen if source and source.chosen else "eyesign"
            what = tr("Taught sign") if alert.sign else strings.state(State.ALERT)
            self.showMessage(title, what, self.icon())

    def _bring_forward(self) -> None:
        self._window.setWindowState(self._window.windowState() & ~Qt.WindowState.WindowMinimized)
        self._window.raise_()
        self._window.activateWindow()


def _icon(health: Health) -> str:
    """Return the icon to show in place of the state's own, if there is one."""
    return UNHEARD_ICON if status.is_only_unheard(health) else ""
