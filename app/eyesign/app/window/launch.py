"""Opens the window and runs it until it is closed."""

import ctypes
import os
import signal
import sys

from eyesign.app.host.supervisor import Guard
from eyesign.app.services.monitoring import Plan
from eyesign.core import settings
from eyesign.core.errors import EyesignError


def open_window(plan: Plan | None = None) -> int:
    plan = plan or Plan()
    _check_desktop()
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from eyesign.app import qt
    from eyesign.app.window.context import Desk, explain
    from eyesign.app.window.main_window import MainWindow

    qt.prepare()
    application = QApplication(["eyesign"])
    application.setStyle("Fusion")
    application.setDesktopFileName("eyesign")
    stored, notice = settings.load()
    qt.speak(stored.language)
    desk = Desk(stored, plan.method)
    window = MainWindow(desk, Guard(sys.argv[1:], plan.until) if plan.guarded else None, plan.until)
    sys.excepthook = lambda _, error, __: desk.noticed.emit(explain(error))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.quit))
    window.show()
    if notice:
        desk.noticed.emit(notice)
    channels = plan.resolve(stored)
    for channel in channels:
        # What the command line names is watched this once, and does not come back by itself.
        desk.station.watch(channel)
    desk.once_settled(desk.changed.emit)
    if not channels and not stored.guided:
        window.show_guide()
    status = application.exec()
    window.quit()
    return status


def _check_desktop() -> None:
    """Qt would abort, with advice to reinstall, over either of these."""
    if (
        sys.platform != "linux"
        or os.environ.get("QT_QPA_PLATFORM")
        or os.environ.get("WAYLAND_DISPLAY")
    ):
        return
    if not os.environ.get("DISPLAY"):
        raise EyesignError(
            "There is no screen. Use `eyesign watch --headless` or `eyesign demo --headless`."
        )
    try:
        ctypes.CDLL("libxcb-cursor.so.0")
    except OSError as error:
        raise EyesignError(
            "The window needs the system package libxcb-cursor0 (or xcb-util-cursor)."
        ) from error
