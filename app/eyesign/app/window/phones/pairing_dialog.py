"""The QR code that pairs a phone, with what to expect and what to check."""

import io

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QWidget

from eyesign.app.phone import paired
from eyesign.app.phone.addresses import Address
from eyesign.app.phone.pairing import Offer
from eyesign.app.phone.unit import ParentUnit, pairing_address
from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.window.common.layout import column, frame, row
from eyesign.app.window.common.widgets import button, label, named
from eyesign.app.window.context import AppContext

_SIDE = 300


class PairingDialog(QDialog):
    """Opening it switches phones on. It is not modal, so that an alert can still be answered."""

    def __init__(self, parent: QWidget, app: AppContext, unit: ParentUnit) -> None:
        super().__init__(parent)
        self._app, self._unit = app, unit
        if not unit.is_on:
            app.settings.phones = True
            app.save_settings()
            unit.update()
        self._offer: Offer | None = None
        self._turn = 0
        self.code = named(label(), tr("QR code"))
        self.code.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.code.setFixedSize(_SIDE, _SIDE)
        self.outcome = label(role="heading", wrap=True)
        self.address, self.fingerprint = label(role="faint"), label(role="faint")
        self.address.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._checks = label(wrap=True)
        self._other = button(tr("Try another address"), self._next_address)
        self._again = button(tr("New code"), self._renew)
        scan = tr("1. Scan the code with the phone's camera.")
        warning = tr(
            "2. The browser warns that the connection is not private, because this computer made "
            "its own certificate. Choose Advanced or Show Details, and go on. To be sure that it "
            "is this computer, compare the certificate's SHA-256 fingerprint:"
        )
        if app.settings.phone_certificate:
            warning = tr("2. If the browser warns, compare the certificate's SHA-256 fingerprint:")
        steps = column(
            label(tr("Pair a phone"), "title"),
            label(scan, wrap=True),
            label(warning, wrap=True),
            self.fingerprint,
            label(tr("3. Tap “Turn sound on”, and keep the page open."), wrap=True),
            label(tr("If no page opens"), "heading"),
            self._checks,
            None,
        )
        left = frame(column(self.code, self.outcome, None), width=_SIDE)
        buttons = row(self._other, self._again, None, button(tr("Close"), self.accept, "primary"))
        layout = column((row(left, (steps, 1), spacing=24), 1), self.address, buttons, spacing=12)
        layout.setContentsMargins(24, 24, 24, 20)
        self.setLayout(layout)
        self.setWindowTitle("eyesign")
        self.resize(880, 520)
        self._timer = QTimer(self, interval=250)
        self._timer.timeout.connect(self._refresh)
        self._timer.start()
        self._pairing = unit.pairing
        self._refresh()

    def _renew(self) -> None:
        self._offer = None
        self._refresh()

    def _next_address(self) -> None:
        self._turn += 1
        self._refresh()

    def _refresh(self) -> None:
        unit, now = self._unit, self._app.monitor.clock.now()
        if unit.pairing is not self._pairing:
            # Other settings have brought another server, which does not know the old code.
            self._pairing, self._offer = unit.pairing, None
        serving = unit.serving
        if not (serving and serving.addresses):
            waiting = tr("Starting") if unit.is_on else tr("Phones are switched off.")
            self._show("", strings.notice(unit.problem) if unit.problem else waiting)
            self._other.hide()
            self._again.hide()
            return
        self._offer = offer = self._offer or unit.pairing.offer(now)
        address = serving.addresses[self._turn % len(serving.addresses)]
        self._explain(address, serving.fingerprint)
        self._other.setVisible(offer.is_open(now) and len(serving.addresses) > 1)
        self._again.setVisible(not offer.is_open(now))
        if offer.is_open(now):
            left = tr("It works once, for another {left}.")
            link = pairing_address(address, offer)
            self._show(link, left.format(left=strings.countdown(offer.ends - now)))
        elif offer.phone and (phone := paired.get(offer.phone)):
            self._show("", tr("{name} is paired.").format(name=phone.name))
        else:
            self._show("", tr("This code has expired."))

    def _explain(self, address: Address, fingerprint: str) -> None:
        half = len(fingerprint) // 2
        self.fingerprint.setText(f"{fingerprint[:half]}\n{fingerprint[half:].strip()}")
        checks = (
            tr("The phone must be on this computer's network: not on guest Wi-Fi or a VPN."),
            tr("This computer's firewall must let port {port} in.").format(port=address.port),
            tr("On Windows, allow eyesign when asked, and set the network to Private."),
            tr("Some phones cannot find a computer by name. Try another address, if offered."),
        )
        self._checks.setText("\n".join(f"• {check}" for check in checks))

    def _show(self, link: str, outcome: str) -> None:
        self.outcome.setText(outcome)
        if link != self.address.text():
            self.address.setText(link)
            self.code.setPixmap(_code(link) if link else QPixmap())
        self.code.setVisible(bool(link))


def _code(link: str) -> QPixmap:
    """Black on white even at night, since not every camera reads the reverse."""
    import segno

    code, png, pixmap = segno.make_qr(link), io.BytesIO(), QPixmap()
    code.save(png, kind="png", scale=_SIDE // code.symbol_size()[0])
    pixmap.loadFromData(png.getvalue())
    return pixmap
