"""Finds a network camera or takes its address, logs in, and shows its picture."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from eyesign.app.phone.addresses import on_networks
from eyesign.app.present import status, strings
from eyesign.app.qt import tr
from eyesign.app.services import finding
from eyesign.app.services.finding import Viewfinder
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.layouts import column, form, frame, row
from eyesign.app.window.common.overlay import Shown
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.common.widgets import (
    Listing,
    button,
    choice,
    entry,
    label,
    refill,
    remark,
    show_if,
    tell,
    tick_box,
    timer,
)
from eyesign.app.window.context import AppContext, Latest, explain
from eyesign.core.errors import LoginError
from eyesign.core.types import GapReason, TrackedFace
from eyesign.core.video import addresses, network_search
from eyesign.core.video.devices import Device, Stream
from eyesign.core.video.network.tls import CertificateError

T = TypeVar("T")


class CameraDialog(Dialog):
    """Asks for a network camera."""

    chosen = Signal(str)
    """A stream's address, with its login."""

    def __init__(self, parent: QWidget, app: AppContext) -> None:
        super().__init__(parent, app, tr("Network camera"))
        self._searches, self._connections = Latest(app, self), Latest(app, self)
        self._connecting = self._refused = False
        self.search_button = button(tr("Search my network"), self.search)
        # The address comes first, where no name can push it out of sight.
        self.found = Listing[Device](tr("Cameras found"), lambda d: f"{d.host}  {d.name}".strip())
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
        self.address = entry(tr("Address"), hint=tr("192.168.1.20, or rtsp://…"))
        self.address.textEdited.connect(self.found.clearSelection)
        self.user, self.password = entry(tr("User name")), entry(tr("Password"))
        self.found.itemClicked.connect(lambda: self.user.setFocus())
        self.reveal = tick_box(tr("Show the password"), self._reveal)
        self._reveal(False)
        self.connect_button = button(tr("Connect"), self._connect)
        self.problem = remark("warning")
        self.trust = button(tr("Trust the new certificate"), self._trust)
        self._changed: CertificateError | None = None
        self.picture = StreamPreview(app)
        self.picture.changed.connect(self._tell)
        self.watch = button(tr("Watch this camera"), self._watch)
        self._lay_out()
        self.found.hide()
        self._tell(None)
        self.address.setFocus()
        self.appear(940, 540, alone="camera")

    def search(self) -> None:
        self.search_button.setEnabled(False)
        self.note.setText(tr("Searching…"))
        self._searches.run(
            partial(_tried, lambda: network_search.search(on_networks())), self._list
        )

    def fill_in(self, url: str) -> None:
        """Fill in a camera's address and user name, but not its password."""
        self.address.setText(addresses.bare(url))
        self.address.setCursorPosition(0)
        self.user.setText(addresses.login_of(url)[0].decode(errors="replace"))
        self.note.setText(tr("Type the camera's user name and password, and press Connect."))
        (self.password if self.user.text() else self.user).setFocus()

    def _lay_out(self) -> None:
        boxes = (self.address, self.user, self.password)
        for box in boxes:
            box.textChanged.connect(self._edited)
        fields = form(*boxes)
        fields.addRow("", row(self.reveal, None, self.connect_button))
        left = column(self.search_button, self.note, (self.found, 9), fields, None, spacing=12)
        self.lay_out(
            (row(frame(left, width=400), (self.picture, 1), spacing=18), 1),
            self.problem,
            self.cancel_or(self.watch, self.trust),
            spacing=12,
        )

    def _list(self, found: list[Device] | Exception) -> None:
        self.search_button.setEnabled(True)
        self.found.select(-1)
        self.found.fill([] if isinstance(found, Exception) else found)
        self.found.setVisible(bool(self.found.values))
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
            self.address.setText(str(self.found.values[index.row()]))

    def _reveal(self, shown: bool) -> None:
        modes = QLineEdit.EchoMode
        self.password.setEchoMode(modes.Normal if shown else modes.Password)

    def _edited(self) -> None:
        """Drop what is shown or still to come, which is of another camera or login."""
        self._connections.cancel()
        self._connecting = self._refused = False
        self.picture.open([])
        self._tell(None)

    def _connect(self) -> None:
        typed = self.address.text()
        found = next((each for each in self.found.values if str(each) == typed), None)
        ask = partial(finding.streams_at, typed, self.user.text(), self.password.text(), found)
        self._connections.run(partial(_tried, ask), self._connected)
        self._connecting = True
        self.picture.open([])
        self.picture.view.present(None, caption=tr("Asking the camera…"))
        self._tell(None)

    def _connected(self, streams: list[Stream] | Exception) -> None:
        self._connecting = False
        self._tell(streams if isinstance(streams, Exception) else None)
        # Last, since a stream may fail at once and say why.
        self.picture.open([] if isinstance(streams, Exception) else streams)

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
        self._changed = error if isinstance(error, CertificateError) else None
        if self._changed:
            text += "\n" + tr(
                "That is normal after a camera is reset, updated or replaced. If it was not, "
                "another device may be posing as it.\nSHA-256: {fingerprint}"
            ).format(fingerprint=self._changed.fingerprint)
        self.trust.setVisible(bool(self._changed))
        tell(self.problem, text)
        busy = self._connecting or self.picture.opening
        can_connect = bool(self.address.text().strip()) and not busy and not self._refused
        if self.connect_button.hasFocus() and not can_connect:
            # It would hand the keyboard to Cancel.
            self.password.setFocus()
        self.connect_button.setEnabled(can_connect)
        # A camera that is switched off just now may be watched too. It is tried until it answers.
        self.watch.setEnabled(bool(self.picture.stream) and not busy)
        self._lead_with(self.watch if self.watch.isEnabled() and not error else self.connect_button)

    def _trust(self) -> None:
        if self._changed and self._app.attempt(self._changed.trust, partial(tell, self.problem)):
            self._connect()

    def _lead_with(self, first: QWidget) -> None:
        """Make this the button that Enter presses."""
        for each in (self.connect_button, self.watch):
            each.setDefault(each is first)
            each.setProperty("role", "primary" if each is first else "")
            each.style().polish(each)

    def _watch(self) -> None:
        if stream := self.picture.stream:
            self.accept()
            self.chosen.emit(stream.url)


def _tried(work: Callable[[], T]) -> T | Exception:
    """Return the error itself, since a refused login is treated apart."""
    try:
        return work()
    except Exception as error:
        return error


def _sentence(error: Exception) -> str:
    text = explain(error)
    return text[:1].upper() + text[1:] + "." * bool(re.search(r"[a-z)]$", text))


class StreamPreview(QWidget):
    """A camera's picture before it is watched, with a choice of its channel and size."""

    changed = Signal(object)
    """A stream is being opened or has shown itself, or has failed with this error."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._viewfinder: Viewfinder | None = None
        self.view, self.advice = VideoView(app), label(role="heading", wrap=True)
        self.view.setMinimumSize(480, 270)
        self.advice.setMinimumHeight(2 * self.advice.fontMetrics().lineSpacing() + 4)
        self.channel = choice(tr("Channel"), {}, self._show)
        self.size_box = choice(tr("Picture size"), {}, self._show)
        self._hint = label(
            tr("Put the camera where it will stay first, since the size is chosen for the face."),
            "faint",
            wrap=True,
        )
        choices = row(self.channel, (self.size_box, 1))
        self.setLayout(column((self.view, 1), choices, self._hint, self.advice))
        self._timer = timer(self, 80, self._refresh)
        self.open([])

    def open(self, streams: list[Stream]) -> None:
        """Show one of these streams. With none, only let go of the camera."""
        self._stop()
        self._streams, self._let_in = {each.url: each for each in streams}, False
        numbers = sorted({each.channel for each in streams})
        refill(self.channel, {tr("Channel {number}").format(number=n): n for n in numbers}, None)
        self.channel.setVisible(len(numbers) > 1)
        self.view.present(None, caption=tr("The camera's picture will appear here."))
        self._list_sizes()
        if streams:
            self._show()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._stop()

    def _choices(self) -> list[Stream]:
        return [s for s in self._streams.values() if s.channel == self.channel.currentData()]

    def _show(self) -> None:
        self._stop()
        chosen = [each for each in self._choices() if each.url == self.size_box.currentData()]
        self._viewfinder = viewfinder = Viewfinder(chosen or self._choices(), self._app.config)
        self.destroyed.connect(lambda: viewfinder.stop())
        self._timer.start()
        self._refresh()

    def _stop(self) -> None:
        self._timer.stop()
        if self._viewfinder:
            self._viewfinder.stop()
        self.stream: Stream | None = None
        self.opening = False
        self.advice.clear()

    def _refresh(self) -> None:
        if not (finder := self._viewfinder):
            return
        error, frame, stream = finder.error, finder.frame, finder.stream
        if error:
            self.open([]) if isinstance(error, finding.REFUSALS) else self._timer.stop()
            self.view.present(None, caption=strings.reason(GapReason.CAMERA_LOST))
        elif not frame:
            self.view.present(self.view.shown, True, tr("Opening the picture…"))
        elif finder.has_stalled:
            self.view.present(self.view.shown, True, strings.reason(GapReason.CAMERA_LOST))
        elif not self.view.shown or self.view.shown.frame is not frame:
            self.view.present(Shown(frame))
        playing = frame and not (error or finder.has_stalled)
        self.advice.setText(_advice(finder.seen) if playing else "")
        if error or (self.stream, self.opening) != (stream, not frame):
            if self._streams:
                self.stream = self._streams[stream.url] = stream
            self.opening, self._let_in = not (frame or error), self._let_in or bool(frame)
            self._list_sizes()
            self.changed.emit(error)

    def _list_sizes(self) -> None:
        options: dict[str, object] = {}
        for number, each in enumerate(self._choices(), 1):
            # Two streams may be alike in all that is said of them.
            name = _described(each)
            options[f"{name} ({number})" if name in options else name] = each.url
        chosen, suited = self.size_box.currentData(), tr("To suit the face")
        if self.stream and chosen not in options.values():
            suited += f": {_size(self.stream)}"
        refill(self.size_box, {suited: None} | options, chosen)
        show_if(len(options) > 1, self.size_box, self._hint)
        # Until one stream has taken the password, no other is tried with it.
        for box in (self.channel, self.size_box):
            box.setEnabled(self._let_in or not self.opening)


def _size(stream: Stream) -> str:
    return f"{stream.width}×{stream.height}" if stream.width else tr("Unknown size")


def _described(stream: Stream) -> str:
    rate = tr("{count} frames a second").format(count=stream.rate_hz)
    return f"{_size(stream)} · {rate}" if stream.rate_hz else _size(stream)


def _advice(seen: TrackedFace | GapReason | None) -> str:
    if not seen:
        return tr("Looking for the face…")
    if isinstance(seen, TrackedFace):
        return status.advice(seen)
    if seen is GapReason.WHICH_FACE:
        return tr("Several faces are in view. You can choose one once the camera is watched.")
    if seen is GapReason.NO_FACE:
        return tr("No face is in view, so the size may not suit. You can aim the camera later.")
    return strings.reason(seen)
