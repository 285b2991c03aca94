import os
import socket
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QMessageBox,
    QPushButton,
    QWidget,
)

from eyesign.app.qt import collected_here
from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.window.common import seen
from eyesign.app.window.context import AppContext
from eyesign.app.window.main_window import MainWindow
from eyesign.core.video import devices, network_search

# It only keeps a broken test from hanging, and is no measure of speed.
PATIENCE_MS = 180_000


class User:
    """Works the real window. Only the system's file dialogs and questions are answered for it."""

    def __init__(self, qtbot, patch):
        self.qtbot, self._patch, self.window = qtbot, patch, None

    def start(self):
        self.window = MainWindow(AppContext(WatchOptions(supervised=False)))
        self.window.show()
        self.focus(self.window)
        return self.window

    def close(self):
        if self.window:
            self.window.quit()
            self.window.deleteLater()
            self.window = None
            self.qtbot.wait(10)

    def focus(self, widget):
        with self.qtbot.waitActive(widget.window()):
            widget.window().activateWindow()
        widget.setFocus()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()))

    def settle(self):
        """Wait until the window shows all that has been asked of the monitor so far."""
        monitor = self.window.app.monitor
        self.wait(monitor.settled().is_set)
        with self.qtbot.waitSignal(self.window.timer.timeout):
            pass
        self.window.draw(monitor.health())

    def tonight(self):
        """Return the words of each row in tonight's list."""
        listed = self.window.watch.side.events
        return [listed.item(n).text() for n in range(listed.count())]

    def button(self, text, within=None):
        buttons = (within or self.window).findChildren(QPushButton)
        return next(
            (b for b in buttons if b.text().startswith(text) and b.isVisible() and b.isEnabled()),
            None,
        )

    def field(self, name, within=None):
        """Return the control in sight that a screen reader calls this."""
        controls = (within or self.window).findChildren(QWidget)
        return next(c for c in controls if c.accessibleName() == name and c.isVisible())

    def shows(self, text, within=None):
        labels = (within or self.window).findChildren(QLabel)
        return any(text in each.text() and each.isVisible() for each in labels)

    def dialog(self, title):
        def shown():
            dialogs = self.window.findChildren(QDialog)
            return [each for each in dialogs if each.windowTitle() == title and each.isVisible()]

        self.wait(shown)
        return shown()[0]

    def click(self, text, within=None):
        self.wait(lambda: self.button(text, within))
        self.button(text, within).click()

    def press(self, *keys):
        for key in keys:
            self.qtbot.keySequence(QApplication.focusWidget() or self.window, key)

    def choose(self, control, text):
        """Pick from a button's menu."""
        control.menu().aboutToShow.emit()
        next(a for a in control.menu().actions() if a.text().startswith(text)).trigger()

    def will_pick(self, path):
        self._patch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: ([str(path)], ""))
        self._patch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(path), ""))
        self._patch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))
        self._patch.setattr(QFileDialog, "getExistingDirectory", lambda *_, **__: str(path))

    def will_answer(self, text):
        def answer(box):
            next(button for button in box.buttons() if button.text() == text).click()

        self._patch.setattr(QMessageBox, "exec", answer)

    def add_stream(self, picker, address):
        from eyesign.app.window.finder import CameraDialog

        dict(picker.options())["Network camera…"]()
        dialog = next(d for d in self.window.findChildren(CameraDialog) if d.isVisible())
        dialog.address.setText(address)
        self.click("Connect")
        self.click("Watch this camera")

    def export(self, form, path):
        from eyesign.app.window.shell.export_dialog import ExportDialog

        self.will_pick(path)
        self.click("Export")
        dialog = next(d for d in self.window.findChildren(ExportDialog) if d.isVisible())
        dialog.form.setCurrentIndex(dialog.form.findData(form))
        self.click("Save")
        self.wait(lambda: str(path) in self.window.saved.text())
        self.focus(self.window)

    def look(self, name, widget=None):
        """With EYESIGN_SCREENSHOTS set to a folder, each screen is saved there to be looked at."""
        if folder := os.environ.get("EYESIGN_SCREENSHOTS"):
            self.qtbot.wait(700)
            (widget or self.window).grab().save(str(Path(folder) / f"{name}.png"))


@pytest.fixture(autouse=True)
def silent_network(monkeypatch):
    """Any search reaches this socket alone, and a typed host is asked on no port but a mock's."""
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv(network_search.TARGET_VARIABLE, str(silent.getsockname()[1]))
        monkeypatch.setattr(network_search, "ROUND_S", 0.1)
        monkeypatch.setattr(devices, "USUAL_PORTS", ())
        yield silent


@pytest.fixture(autouse=True)
def quick_reader(monkeypatch):
    """A test reads a new button at once. Those of that rule turn its clock by hand."""
    monkeypatch.setattr(seen, "READING_S", 0)


@pytest.fixture
def hand(monkeypatch):
    clock = SimpleNamespace(time=0.0)
    monkeypatch.setattr(seen, "READING_S", 0.7)
    monkeypatch.setattr(seen, "now", lambda: clock.time)
    return clock


@pytest.fixture
def qtbot(qtbot):
    """pytest-qt gives up after five seconds, which a busy computer may need."""
    for name in ("waitUntil", "waitSignal", "waitActive", "waitExposed"):
        setattr(qtbot, name, partial(getattr(qtbot, name), timeout=PATIENCE_MS))
    return qtbot


@pytest.fixture
def user(qtbot, qapp, monkeypatch):
    qapp.setStyle("Fusion")
    made = User(qtbot, monkeypatch)
    with collected_here():
        yield made
        made.close()
