"""The large banner: the most pressing state among the feeds, and the button that answers it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QSizePolicy

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.window.common.theme import state_icon
from eyesign.app.window.common.widgets import button, column, label, row
from eyesign.app.window.context import AppContext
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.snapshot import CameraSnapshot, State
from eyesign.core.types import GapReason

_URGENCY = [
    State.ALERT,
    State.CAMERA_LOST,
    State.POOR_PICTURE,
    State.FACE_NOT_VISIBLE,
    State.PAUSED,
    State.STARTING,
    State.WATCHING,
    State.FINISHED,
]


def headline(status: CameraSnapshot) -> str:
    if status.state is State.FINISHED and status.problem:
        return tr("The video cannot be played")
    if status.state is State.CAMERA_LOST and status.reason in (
        GapReason.FAILED,
        GapReason.TOO_SLOW,
    ):
        return tr("Not watching")
    return strings.state(status.state)


def detail(status: CameraSnapshot) -> str:
    """Why a feed is not being observed, and what to do about it."""
    if status.reason is GapReason.PAUSED:
        left = strings.countdown(status.pause_left_s)
        return tr("Not watching. Resumes in {left}").format(left=left)
    if status.reason is GapReason.WHICH_FACE:
        return tr("Cannot tell who is who. Click the face to watch")
    if status.problem:
        problem = tr(status.problem)
        return problem[0].upper() + problem[1:]
    return strings.reason(status.reason) if status.reason else ""


class Banner(QFrame):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._context = context
        self._icon, self.title, self.text = label(), label(role="title"), label()
        for part in (self.title, self.text):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.button = button(tr("Acknowledge (space)"), self._acknowledge, "big")
        # A text field takes the space bar for itself, so typing never acknowledges.
        self._space = QShortcut(QKeySequence(Qt.Key.Key_Space), self, self._acknowledge)
        self._space.setContext(Qt.ShortcutContext.ApplicationShortcut)
        self._space.setAutoRepeat(False)
        layout = row(
            self._icon, (column(self.title, self.text, spacing=0), 1), self.button, spacing=16
        )
        layout.setContentsMargins(18, 8, 10, 8)
        self.setLayout(layout)
        self.setFixedHeight(74)
        self.state: State | None = None
        self._waiting: list[CameraMonitor] = []
        self._look: tuple[object, ...] = ()

    def refresh(self, stalled: bool) -> None:
        watches = self._context.monitor.snapshot.watches
        ranked = sorted(
            (status for _, status in watches),
            key=lambda s: (not s.alerts, not s.fault, _URGENCY.index(s.state), s.alerted or 0),
        )
        first = ranked[0] if ranked and not stalled else None
        self._waiting = [w for w, status in watches if first and _answered_together(first, status)]
        self.button.setVisible(bool(self._waiting))
        self._space.setEnabled(bool(self._waiting))
        if first:
            self._show(first.state, headline(first), _story(first, ranked))
        elif stalled:
            self._show(State.CAMERA_LOST, tr("Not watching"), tr("eyesign has stopped working"))
        else:
            self._show(
                None, tr("Not watching"), tr("Choose a camera, a stream or a video to begin")
            )

    def _show(self, state: State | None, title: str, text: str) -> None:
        self.state = state
        self.title.setText(title)
        self.text.setText(text)
        background, ink = self._context.colours.of_state(state)
        if (state, background) != self._look:
            self._look = (state, background)
            self.setStyleSheet(
                f"#banner {{ background: {background}; border-radius: 12px }} "
                f"QLabel {{ color: {ink} }}"
            )
            self._icon.setPixmap(state_icon(state or State.FACE_NOT_VISIBLE, ink, 44))

    def _acknowledge(self) -> None:
        for watch in self._waiting:
            self._context.monitor.acknowledge(watch)
        self._waiting = []


def _answered_together(first: CameraSnapshot, other: CameraSnapshot) -> bool:
    """One press answers one person, on however many cameras saw them."""
    if other is first:
        return bool(first.alerts or first.fault)
    same_person = first.source.person is not None and first.source.person == other.source.person
    return same_person and bool(first.alerts and other.alerts)


def _story(first: CameraSnapshot, ranked: list[CameraSnapshot]) -> str:
    if first.state is State.WATCHING:
        return " · ".join(status.title for status in ranked if status.state is State.WATCHING)
    parts = [first.title]
    if first.alerted:
        at = strings.time_of_day(first.alerted)
        once, often = tr("at {time}"), tr("{count} times since {time}")
        parts.append((often if first.alerts > 1 else once).format(time=at, count=first.alerts))
    parts.append(detail(first))
    calm = (State.WATCHING, State.FINISHED)
    parts += [
        f"{other.title}: {headline(other)}" for other in ranked[1:] if other.state not in calm
    ]
    return " · ".join(part for part in parts if part)
