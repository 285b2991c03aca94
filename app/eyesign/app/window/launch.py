"""Opens the window and runs it until it is closed."""

import ctypes
import gc
import os
import signal
import sys

from eyesign.app.host.supervisor import outlive_terminal, taking_over
from eyesign.app.services.monitoring import WatchOptions, unstored_lines
from eyesign.core.errors import EyesignError


def open_window(options: WatchOptions | None = None) -> int:
    options = taking_over(options or WatchOptions())
    _check_desktop()
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from eyesign.app import qt
    from eyesign.app.qt import collected_here
    from eyesign.app.terminal.invitation import Invitation
    from eyesign.app.terminal.printer import Printer
    from eyesign.app.window.context import AppContext, explain
    from eyesign.app.window.main_window import MainWindow

    outlive_terminal()
    qt.prepare()
    application = QApplication(["eyesign"])
    application.setStyle("Fusion")
    application.setDesktopFileName("eyesign")
    printer = Printer()
    # Otherwise each full collection goes through all the modules, and the picture stands still.
    gc.freeze()

    def opened() -> MainWindow:
        app = AppContext(options)
        qt.set_language(app.settings.language)
        window = MainWindow(app)
        sys.excepthook = lambda _, error, __: app.noticed.emit(explain(error))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: QTimer.singleShot(0, window.quit))
        window.show()
        if not options.resolve(app.settings) and not app.settings.guided:
            window.show_guide()
        invitation = Invitation(window.host.phones, app.monitor, printer)
        window.timer.timeout.connect(lambda: invitation.poll())
        if options.phone and not window.host.phones.phones:
            window.show_pairing()
        return window

    while True:
        window = opened()
        with collected_here():
            status = application.exec()
            window.quit()
        if not window.reopening:
            break
        window.deleteLater()
    lost = unstored_lines(window.app.monitor)
    for line in lost:
        printer.say(line, error=True)
    printer.close()
    return status or int(bool(lost))


def _check_desktop() -> None:
    """Raise if there is no screen or no cursor library, over which Qt would abort."""
    chosen = os.environ.get("QT_QPA_PLATFORM") or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform != "linux" or chosen:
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
