"""The phones' part of the Settings page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from eyesign.app.phone import paired
from eyesign.app.phone.addresses import Address
from eyesign.app.phone.paired import Phone
from eyesign.app.phone.unit import ParentUnit
from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.window.common.layout import card, column, frame, row
from eyesign.app.window.common.widgets import button, confirm, label, listing, named, relist, toggle
from eyesign.app.window.context import AppContext
from eyesign.core.errors import EyesignError


class PhonesCard(QWidget):
    def __init__(self, app: AppContext, unit: ParentUnit, pair: Callable[[], object]) -> None:
        super().__init__()
        self._app, self._unit = app, unit
        self._shown: list[tuple[str, str]] = []
        self.switch = QCheckBox(tr("Let paired phones on this network watch and answer alarms"))
        self.switch.clicked.connect(partial(self._set, "phones"))
        self.pictures = QCheckBox(tr("Show pictures on phones"))
        self.pictures.clicked.connect(self._set_pictures)
        self.list = listing(tr("Paired phones"))
        self.list.setFixedHeight(88)
        self.remove = button(tr("Remove"), self._remove)
        self.list.currentRowChanged.connect(lambda index: self.remove.setEnabled(index >= 0))
        self._where = label(role="faint", wrap=True)
        form = QFormLayout()
        self.address = self._field(form, tr("Listen on"), "phone_address")
        self.certificate = self._field(form, tr("Own certificate (PEM file)"), "phone_certificate")
        self.key = self._field(form, tr("Its key (PEM file)"), "phone_key")
        advanced = frame(form)
        more = toggle(tr("Advanced"), lambda: advanced.setVisible(advanced.isHidden()))
        buttons = row(button(tr("Pair a phone…"), pair, "primary"), self.remove, None, more)
        parts = (self.switch, self.pictures, self.list, self._where, buttons, advanced)
        self.setLayout(column(card(tr("Phones"), *parts)))
        advanced.hide()
        # The command line has the last word on these.
        for control in (self.switch, self.address):
            control.setEnabled(not unit.asked)
        self.address.setText(unit.asked or self.address.text())
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(self._refresh)
        self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _field(self, form: QFormLayout, text: str, name: str) -> QLineEdit:
        field = named(QLineEdit(getattr(self._app.settings, name)), text)
        field.editingFinished.connect(partial(self._keep, field, name))
        form.addRow(label(text), field)
        return field

    def _keep(self, field: QLineEdit, name: str) -> None:
        text = field.text().strip()
        try:
            self._set(name, str(Address.parse(text)) if field is self.address else text)
        except EyesignError as error:
            self._app.noticed.emit(str(error))
        field.setText(getattr(self._app.settings, name))

    def _set_pictures(self, shown: bool) -> None:
        # The tick replaces a wrong value in the file, which had switched them off.
        stored = self._app.settings
        stored.ignored = {k: v for k, v in stored.ignored.items() if k != "phone_pictures"}
        self._set("phone_pictures", shown)

    def _set(self, name: str, value: object) -> None:
        setattr(self._app.settings, name, value)
        self._app.save_settings()
        self._unit.update()
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self.switch.setChecked(self._unit.is_on)
        self.pictures.setChecked(self._app.settings.may_show_phones)
        serving = self._unit.serving
        address = f"https://{serving.addresses[0]}" if serving and serving.addresses else ""
        self._where.setText(address and tr("Paired phones open {address}").format(address=address))
        self._where.setVisible(bool(address))
        shown = [(phone.id, self._line(phone)) for phone in paired.everyone()]
        if shown != self._shown:
            selected, ids = self._selected(), [id for id, _ in shown]
            self._shown = shown
            index = ids.index(selected) if selected and selected in ids else -1
            relist(self.list, [line for _, line in shown], index)
        self.list.setVisible(bool(shown))
        self.remove.setVisible(bool(shown))
        self.remove.setEnabled(self._selected() is not None)

    def _line(self, phone: Phone) -> str:
        seen = tr("Last seen {time}").format(time=strings.date_and_time(phone.seen))
        listening = phone.id in self._unit.listeners.listening
        return f"{phone.name} · {tr('Listening') if listening else seen}"

    def _selected(self) -> str | None:
        index = self.list.currentRow()
        return self._shown[index][0] if index >= 0 else None

    def _remove(self) -> None:
        question = tr("Remove {name}? It is cut off at once, and will get no more alerts.")
        phone = paired.get(self._selected() or "")
        if phone and confirm(self, question.format(name=phone.name), tr("Remove")):
            paired.remove(phone)
            self._unit.update()
            self._refresh()
