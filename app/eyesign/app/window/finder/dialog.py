"""Finds a network camera or takes its address, logs in, and shows its picture."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QWidget
from shiboken6 import isValid

from eyesign.app.phone.addresses import on_networks
from eyesign.app.qt import tr
from eyesign.app.services import finding
from eyesign.app.window.common.layout import column, frame, row
from eyesign.app.window.common.widgets import button, label, listing, named, relist
from eyesign.app.window.context import AppContext, explain
from eyesign.app.window.finder.picture import Picture
from eyesign.core.errors import LoginError, SourceError
from eyesign.core.video import addresses, network_search
from eyesign.core.video.devices import Device, Stream

T = TypeVar("T")


class CameraDialog(QDialog):
    """It is not modal, so that an alarm can be answered while it is open."""

    chosen = Signal(str)
    """A stream's address, with its login."""

    def __init__(self, parent: QWidget, app: AppContext) -> None:
        super().__init__(parent)
        self._app = app
        self._devices: list[Device] = []
        self._connecting = self._refused = False
        self._edits = 0
        self.search_button = button(tr("Search my network"), self.search)
        self.found = listing(tr("Cameras found"))
        self.found.setMinimumHeight(80)
        # Not the current row, which Tab alone would change.
        self.found.itemSelectionChanged.connect(self._take_found)
        self.note = label(
            tr(
                "Switch the camera on, on the same network as this computer. "
                "Search for it, or type its IP address or its stream's address below."
            ),
            wrap=True,
        )
        self.address = QLineEdit(placeholderText=tr("192.168.1.20, or rtsp://…"))
        self.address.textEdited.connect(self.found.clearSelection)
        self.user, self.password = QLineEdit(), QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.found.itemClicked.connect(lambda: self.user.setFocus())
        self.reveal = QCheckBox(tr("Show the password"))
        self.reveal.toggled.connect(self._reveal)
        self.connect_button = button(tr("Connect"), self._connect)
        self.problem = label(wrap=True)
        self._warning = frame(column(self.problem), "warning", 10)
        self.picture = Picture(app)
        self.picture.changed.connect(self._tell)
        self.watch = button(tr("Watch this camera"), self._watch)
        self._lay_out()
        self.setWindowTitle(tr("Network camera"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(940, 540)
        self.found.hide()
        self._tell(None)
        self.address.setFocus()

    def search(self) -> None:
        self.search_button.setEnabled(False)
        self.note.setText(tr("Searching…"))
        self._in_background(lambda: network_search.search(on_networks()), self._list)

    def fill_in(self, url: str) -> None:
        """All but the password."""
        self.address.setText(addresses.bare(url))
        self.address.setCursorPosition(0)
        self.user.setText(addresses.login_of(url)[0].decode(errors="replace"))
        self.note.setText(tr("Type the camera's user name and password, and press Connect."))
        (self.password if self.user.text() else self.user).setFocus()

    def _lay_out(self) -> None:
        form = QFormLayout()
        boxes = {tr("Address"): self.address, tr("User name"): self.user}
        for name, box in (boxes | {tr("Password"): self.password}).items():
            form.addRow(label(name), named(box, name))
            box.textChanged.connect(self._edited)
        form.addRow("", row(self.reveal, None, self.connect_button))
        left = column(self.search_button, self.note, (self.found, 9), form, None, spacing=12)
        layout = column(
            (row(frame(left, width=400), (self.picture, 1), spacing=18), 1),
            self._warning,
            row(None, button(tr("Cancel"), self.reject), self.watch),
            spacing=12,
        )
        layout.setContentsMargins(18, 18, 18, 14)
        self.setLayout(layout)

    def _in_background(self, work: Callable[[], T], then: Callable[[T | Exception], None]) -> None:
        def tried() -> T | Exception:
            try:
                return work()
            except Exception as error:
                return error

        def done(outcome: T | Exception) -> None:
            if isValid(self) and self.isVisible():
                then(outcome)

        self._app.in_background(tried, done)

    def _list(self, found: list[Device] | Exception) -> None:
        self.search_button.setEnabled(True)
        self._devices = [] if isinstance(found, Exception) else found
        # The address comes first, where no name can push it out of sight.
        relist(self.found, [f"{each.host}  {each.name}".strip() for each in self._devices], -1)
        self.found.setVisible(bool(self._devices))
        if isinstance(found, Exception):
            self.note.setText(_sentence(found))
        elif found:
            self.note.setText(tr("Click your camera, and type its user name and password."))
        else:
            self.note.setText(
                tr(
                    "No camera answered. That is common, and does not mean that yours is broken."
                    "\n\nMany cameras are sold with ONVIF switched off. Switch it on in the "
                    "camera's own app, and search again.\n\nGuest Wi-Fi, a VPN or a firewall can "
                    "also hide a camera. Find its IP address in its app or your router, and type "
                    "it below."
                )
            )

    def _take_found(self) -> None:
        for index in self.found.selectedIndexes():
            self.address.setText(str(self._devices[index.row()]))

    def _reveal(self, shown: bool) -> None:
        modes = QLineEdit.EchoMode
        self.password.setEchoMode(modes.Normal if shown else modes.Password)

    def _edited(self) -> None:
        """What is shown, or is still to come, is of another camera or login."""
        self._edits += 1
        self._connecting = self._refused = False
        self.picture.open([])
        self._tell(None)

    def _connect(self) -> None:
        typed = self.address.text()
        found = next((each for each in self._devices if str(each) == typed), None)
        ask = partial(finding.streams_at, typed, self.user.text(), self.password.text(), found)
        self._in_background(ask, partial(self._connected, self._edits))
        self._connecting = True
        self.picture.open([])
        self.picture.view.present(None, caption=tr("Asking the camera…"))
        self._tell(None)

    def _connected(self, edits: int, streams: list[Stream] | Exception) -> None:
        if edits == self._edits:
            self._connecting = False
            self.picture.open([] if isinstance(streams, Exception) else streams)
            self._tell(streams if isinstance(streams, Exception) else None)

    def _tell(self, error: Exception | None) -> None:
        text = _sentence(error) if error else ""
        if isinstance(error, LoginError):
            self._refused = True
            text += "\n" + tr(
                "Type them and connect again. They may differ from those of the maker's app: look "
                "there for a camera account or an ONVIF user. A camera may lock itself after a "
                "few wrong tries, so eyesign does not try again by itself."
            )
            box = self.password if self.user.text() else self.user
            box.setFocus()
            box.selectAll()
        self.problem.setText(text)
        self._warning.setVisible(bool(text))
        busy = self._connecting or self.picture.opening
        can_connect = bool(self.address.text().strip()) and not busy and not self._refused
        if self.connect_button.hasFocus() and not can_connect:
            # It would hand the keyboard to Cancel.
            self.password.setFocus()
        self.connect_button.setEnabled(can_connect)
        # A camera that is switched off just now may be watched too. It is tried until it answers.
        self.watch.setEnabled(bool(self.picture.stream) and not busy)
        self._lead_with(self.watch if self.watch.isEnabled() and not error else self.connect_button)

    def _lead_with(self, first: QWidget) -> None:
        """Enter presses it."""
        for each in (self.connect_button, self.watch):
            each.setDefault(each is first)
            each.setProperty("role", "primary" if each is first else "")
            each.style().polish(each)

    def _watch(self) -> None:
        if stream := self.picture.stream:
            self.accept()
            self.chosen.emit(stream.url)


def _sentence(error: Exception) -> str:
    text = tr(str(error)) if isinstance(error, SourceError) else explain(error)
    return text[:1].upper() + text[1:] + "." * bool(re.search(r"[a-z)]$", text))
