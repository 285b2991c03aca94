"""The People page: each person's profile, alarm rule and teaching, and deleting their data."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from eyesign.app.qt import tr
from eyesign.app.services import people, storage
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.layouts import card, column, frame, row, scrolling
from eyesign.app.window.common.widgets import (
    Listing,
    button,
    choice,
    confirm,
    label,
    named,
    while_shown,
)
from eyesign.app.window.context import AppContext
from eyesign.app.window.people.rules_panel import RulesPanel
from eyesign.app.window.people.teach_panel import TeachPanel
from eyesign.core.person import Eyes, Person


class PeoplePage(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self.list = Listing[Person](tr("People"), lambda person: person.name or "")
        self.list.currentRowChanged.connect(self._open)
        self._name = label(role="title", wrap=True)
        sides: dict[str, object] = {
            tr("Both eyes"): Eyes.BOTH,
            tr("Their left eye only"): Eyes.LEFT,
            tr("Their right eye only"): Eyes.RIGHT,
        }
        self.eyes = choice(tr("Eyes to judge"), sides, self._set_eyes)
        self.rules, self.teaching = RulesPanel(app), TeachPanel(app)
        self.delete = button(tr("Delete all their data…"), self._delete)
        hint = tr("Choose one eye if the other is covered or does not close.")
        title = row((self._name, 1), button(tr("Rename…"), self._rename), self.delete)
        eyes = row(self.eyes, (label(hint, "faint", wrap=True), 1), spacing=16)
        cards = (self.teaching, self.rules, card(tr("Eyes to judge"), eyes))
        profile = frame(column(title, *cards, None, spacing=10))
        self._profile = named(scrolling(profile), tr("Person"))
        self._nobody = label(
            tr("Add a person to keep their log apart and to teach eyesign their sign."), "faint"
        )
        left = frame(column(button(tr("Add a person…"), self._add), (self.list, 1)), width=236)
        self.setLayout(row(left, (self._profile, 1), (self._nobody, 1), spacing=14))
        while_shown(self, self._reload, app.changed)

    def _reload(self, name: str | None = None) -> None:
        name = name or self._name.text()
        self.list.fill(everyone := people.everyone())
        self.list.select(next((n for n, each in enumerate(everyone) if each.name == name), 0))
        self._open()

    def _open(self) -> None:
        person = self.list.current
        self._profile.setVisible(bool(person))
        self._nobody.setVisible(not person)
        if person and person.name:
            self._name.setText(person.name)
            self.eyes.setCurrentIndex(list(Eyes).index(person.eyes))
            self.rules.open(person)
        self.teaching.open(person.name if person else None)

    def _add(self) -> None:
        if name := dialogs.ask_name(self):
            self._reload(people.add(name).name)

    def _rename(self) -> None:
        name = self._name.text()
        if new_name := dialogs.ask_name(self, name):
            people.rename(name, new_name)
            self._name.setText(new_name)
            self._app.person_changed(name, new_name)

    def _set_eyes(self) -> None:
        people.set_eyes(self._name.text(), Eyes(self.eyes.currentData()))
        self._app.person_changed(self._name.text(), self._name.text())

    def _delete(self) -> None:
        name, app = self._name.text(), self._app
        question = tr(
            "Delete the log, notes, clips and teaching of {name}? This cannot be undone. "
            "Your own video files, exports and backups stay."
        )
        idle = app.attempt(partial(storage.check_idle, name=name))
        if idle and confirm(self, question.format(name=name), tr("Delete")):
            work = partial(storage.erase_person, name=name)
            app.with_files_closed(work, partial(self._erased, name))

    def _erased(self, name: str, left: list[Path]) -> None:
        self._app.person_changed(name, None)
        self._app.tell_if_left(left)
