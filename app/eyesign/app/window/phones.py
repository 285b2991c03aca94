"""Pairs, lists and follows phones in the window."""

import io
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from eyesign.app.phone import paired
from eyesign.app.phone.addresses import Address
from eyesign.app.phone.paired import Offer, Phone
from eyesign.app.phone.unit import ParentUnit, pairing_address
from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.fields import setting_box, switch
from eyesign.app.window.common.layouts import card, column, form, frame, row
from eyesign.app.window.common.widgets import (
    Listing,
    button,
    confirm,
    elided,
    label,
    named,
    remark,
    show_if,
    tell,
    timer,
    tint,
    toggle,
    while_shown,
)
from eyesign.app.window.context import AppContext
from eyesign.core.monitor.states import State
from eyesign.core.system import dates

_WIDEST = 260
_SIDE = 300


def phones_card(app: AppContext, unit: ParentUnit, pair: Callable[[], object]) -> QWidget:
    """Make the phones' part of the Settings page."""

    def describe(phone: Phone) -> str:
        seen = tr("Last seen {time}").format(time=dates.date_and_time(phone.seen))
        return f"{phone.name} · {tr('Listening') if phone.id in unit.listeners.listening else seen}"

    def show() -> None:
        allow.setChecked(unit.is_on)
        pictures.setChecked(app.settings.may_show_phones)
        serving = unit.serving
        link = f"https://{serving.addresses[0]}" if serving and serving.addresses else ""
        tell(where, link and tr("Paired phones open {address}").format(address=link))
        listed.fill(phones := paired.everyone())
        show_if(phones, listed, removing)
        removing.setEnabled(listed.current is not None)

    def remove() -> None:
        question = tr("Remove {name}? It is cut off at once, and will get no more alerts.")
        if (phone := listed.current) and confirm(
            made, question.format(name=phone.name), tr("Remove")
        ):
            paired.remove(phone)
            unit.update()
            show()

    allow = switch(app, tr("Let paired phones on this network watch and answer alarms"), "phones")
    pictures = switch(app, tr("Show pictures on phones"), "phone_pictures")
    for box in (allow, pictures):
        box.clicked.connect(unit.update)
    listed = Listing[Phone](tr("Paired phones"), describe, lambda phone: phone.id)
    listed.setFixedHeight(88)
    removing, where = button(tr("Remove"), remove), remark("faint")
    listed.currentRowChanged.connect(lambda index: removing.setEnabled(index >= 0))
    address = setting_box(app, tr("Listen on"), "phone_address", Address.parse)
    certificate = setting_box(app, tr("Own certificate (PEM file)"), "phone_certificate")
    key = setting_box(app, tr("Its key (PEM file)"), "phone_key")
    advanced = frame(form(address, certificate, key))
    advanced.hide()
    more = toggle(tr("Advanced"), lambda: advanced.setVisible(advanced.isHidden()))
    # The command line has the last word on these.
    for control in (allow, address):
        control.setEnabled(not unit.asked)
    address.setText(unit.asked or address.text())
    buttons = row(button(tr("Pair a phone…"), pair, "primary"), removing, None, more)
    made = card(tr("Phones"), allow, pictures, listed, where, buttons, advanced)
    while_shown(made, show, every_ms=500)
    return made


def show_listeners(badge: QLabel, app: AppContext, unit: ParentUnit) -> None:
    """Say, while phones are switched on, whether one of them would ring."""
    names = ", ".join(phone.name for phone in unit.listening)
    text = tr("Listening: {names}").format(names=names) if names else tr("No phone is listening")
    tell(badge, elided(badge, text, _WIDEST) if unit.is_on else "")
    tint(badge, app.colours.of_state(State.WATCHING if names else State.FACE_NOT_VISIBLE))


class PairingDialog(Dialog):
    """Switches phones on and shows the code that pairs one."""

    def __init__(self, parent: QWidget, app: AppContext, unit: ParentUnit) -> None:
        super().__init__(parent, app)
        self._unit = unit
        if not unit.is_on:
            app.save_settings(phones=True)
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
            label(tr("3. Tap “Pair this phone”, then “Turn sound on”. Keep it open."), wrap=True),
            label(tr("If no page opens"), "heading"),
            self._checks,
            None,
        )
        left = frame(column(self.code, self.outcome, None), width=_SIDE)
        buttons = row(self._other, self._again, None, button(tr("Close"), self.accept, "primary"))
        self.lay_out((row(left, (steps, 1), spacing=24), 1), self.address, buttons)
        timer(self, 250, self._refresh).start()
        self._pairing = unit.pairing
        self._refresh()
        self.appear(880, 520, alone="pairing")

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
    """Draw the QR code, black on white even at night: not every camera reads the reverse."""
    import segno

    code, png, pixmap = segno.make_qr(link), io.BytesIO(), QPixmap()
    code.save(png, kind="png", scale=_SIDE // code.symbol_size()[0])
    pixmap.loadFromData(png.getvalue())
    return pixmap
