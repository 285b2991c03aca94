"""Asks what to export, and exports it in the background."""

import threading
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProgressBar, QProgressDialog, QWidget

from eyesign.app.present import history_words
from eyesign.app.qt import tr
from eyesign.app.services import exporting, nights, notes
from eyesign.app.services.exporting import Extras
from eyesign.app.window.common import dialogs, layouts
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.fields import DayEdit
from eyesign.app.window.common.layouts import frame, row
from eyesign.app.window.common.widgets import button, choice, label, named, refill, tick_box
from eyesign.app.window.context import AppContext
from eyesign.core.config import Format
from eyesign.core.errors import EyesignError
from eyesign.core.requests import Selection
from eyesign.core.stats.comparison import Question
from eyesign.core.stats.visit import midway
from eyesign.core.system.intervals import DAY, Shift

_VISIT_DAYS = 28


class ExportDialog(Dialog):
    """Offers `scopes`, the open page's selections by their descriptions, and the whole log.

    With a `question`, it opens on the report for a doctor.
    """

    def __init__(
        self,
        parent: QWidget,
        app: AppContext,
        scopes: dict[str, Selection],
        question: Question | None = None,
    ) -> None:
        super().__init__(parent, app, tr("Export"))
        self._question = question
        self._scopes = scopes | {tr("The whole log"): Selection()}
        self._comparable: list[Question | date] = []
        formats: dict[str, object] = {
            tr("Spreadsheet (CSV)"): Format.CSV,
            tr("Excel workbook (XLSX)"): Format.XLSX,
            tr("Handover of one night (PDF)"): Format.HANDOVER,
            tr("Report for a doctor's visit (PDF)"): Format.VISIT,
            tr("Full log with charts (PDF)"): Format.PDF,
            "JSON": Format.JSON,
            "ELAN": Format.EAF,
            "BORIS": Format.BORIS,
            tr("Subtitles (WebVTT)"): Format.VTT,
            tr("Labels for training (CSV)"): Format.LABELS,
        }
        self.form = choice(tr("Format"), formats)
        self.scope = choice(tr("What"), dict.fromkeys(self._scopes), self._explain)
        self.person = choice(tr("Person"), {}, self._offer_comparisons)
        self.night = DayEdit(tr("The night beginning"))
        self.first = DayEdit(tr("First day"), self._offer_comparisons)
        self.last = DayEdit(tr("Last day"), self._offer_comparisons)
        self._days = named(frame(row(self.first, label("–"), self.last, None)), tr("Days"))
        self.compared = choice(tr("Compare"), {})
        self.pictures = tick_box(tr("Add a few pictures of the eyes"))
        self._note = label(role="faint", wrap=True)
        self.save = button(tr("Save…"), self._save, "primary")
        fields = (self.form, self.scope, self.person, self.night, self._days, self.compared)
        self._fields = layouts.form(*fields)
        self._fields.addRow("", self.pictures)
        self.lay_out(self._fields, self._note, None, self.cancel_or(self.save))
        app.attempt(self._suggest)
        self.form.setCurrentIndex(self.form.findData(Format.VISIT if question else Format.CSV))
        self.form.currentIndexChanged.connect(self._explain)
        self.resize(520, 190)
        self._explain()
        self.appear(self.width(), self.height())

    def _suggest(self) -> None:
        """Start the reports on the person and the time that the open page shows."""
        shown, hours = next(iter(self._scopes.values())), self._app.settings.hours
        person, night = nights.night_to_report(shown, hours)
        names = {text: name for text, name in self._app.person_options().items() if name}
        refill(self.person, {tr("Everybody"): None, **names}, person)
        self.night.day = min(night, shown.last_day or night)
        self.last.day = shown.last_day or min(night + DAY, date.today())
        self.first.day = shown.first_day or self.last.day - (_VISIT_DAYS - 1) * DAY
        self._offer_comparisons()

    def _offer_comparisons(self) -> None:
        person, (first, last) = self.person.currentData(), sorted((self.first.day, self.last.day))
        options: dict[str, Question | date] = {}
        if (asked := self._question) and asked.who.person == person:
            options[tr("The nights chosen under “Did it help?”")] = asked

        def add_changes() -> None:
            for change in reversed(notes.changes_of(person)):
                if first < change.day <= last:
                    text = tr("Before and after: {change}")
                    options[text.format(change=history_words.change(change))] = change.day

        if person:
            self._app.attempt(add_changes)
        if first < last:
            options[tr("The first half with the second")] = midway(first, last)
        self._comparable = list(options.values())
        refill(self.compared, dict.fromkeys(options), None)

    def _explain(self) -> None:
        form = Format(self.form.currentData())
        handover, visit = form is Format.HANDOVER, form is Format.VISIT
        rows = {
            self.scope: not (handover or visit),
            self.person: handover or visit,
            self.night: handover,
        } | dict.fromkeys((self._days, self.compared, self.pictures), visit)
        for field, wanted in rows.items():
            self._fields.setRowVisible(field, wanted)
        each = tr("Each recording gets a file of its own.") * (form in exporting.ONE_RECORDING)
        unobserved = tr("Unobserved time is included, so that silence is not read as calm.")
        self._note.setText(f"{each} {unobserved}".strip())
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _save(self) -> None:
        form, person = Format(self.form.currentData()), self.person.currentData()
        selection, extras = self._scopes[self.scope.currentText()], Extras()
        if form is Format.HANDOVER:
            selection = Selection(person, first_day=self.night.day)
        elif form is Format.VISIT:
            first, last = sorted((self.first.day, self.last.day))
            selection = Selection(person, None, first, last)
            compared = self._comparable[self.compared.currentIndex()] if self._comparable else None
            extras = Extras(compared=compared, pictures=self.pictures.isChecked())
        if _ask_and_export(self, self._app, form, selection, extras):
            self.accept()


def save_handover(parent: QWidget, app: AppContext, shift: Shift) -> None:
    """Ask where to save the handover of all beds, and save it."""
    _ask_and_export(parent, app, Format.HANDOVER, Selection(first_day=shift.day), Extras())


def _ask_and_export(
    parent: QWidget, app: AppContext, form: Format, selection: Selection, extras: Extras
) -> bool:
    """Ask where to save, and export in the background. Return whether that was started."""
    names: list[str | None] = []
    if not app.attempt(lambda: names.append(exporting.suggestion(form, selection))):
        return False
    if (target := _ask_where(parent, app, names[0])) is None:
        return False
    extras = replace(extras, hours=app.settings.hours)
    dialog, stopped = _progress_dialog(parent), threading.Event()
    dialog.canceled.connect(stopped.set)

    def progress(share: float) -> None:
        if stopped.is_set():
            raise EyesignError("The export was stopped.")
        app.post(partial(dialog.setValue, int(100 * share)), dialog)

    def finish(saved: bool, remark: str) -> None:
        dialog.reset()
        dialog.deleteLater()
        if saved:
            app.file_saved.emit(target)
        if remark and (saved or not stopped.is_set()):
            app.noticed.emit(remark)

    export = partial(exporting.export, form, selection, target, extras, progress)
    outcomes = partial(finish, True), partial(finish, False)
    # Settling first brings what is being watched right now into the journal.
    app.once_settled(lambda: app.in_background(export, *outcomes))
    return True


def _ask_where(parent: QWidget, app: AppContext, name: str | None) -> Path | None:
    """Ask for a file of about this name, or with None for a folder, starting at the last one."""
    last = Path(app.settings.export_folder)
    start = last if last.is_absolute() and last.is_dir() else Path.home()
    if name:
        target = dialogs.ask_target(parent, str(start / name))
    else:
        target = dialogs.ask_folder(parent, tr("Save in a folder"), str(start))
    if target:
        app.save_settings(export_folder=str(target.parent if name else target))
    return target


def _progress_dialog(parent: QWidget) -> QProgressDialog:
    """Make one that appears after a while, and never keeps an alarm from its answer."""
    window = parent.parentWidget() if isinstance(parent, QDialog) else parent
    made = QProgressDialog(tr("Exporting…"), tr("Cancel"), 0, 100, window)
    made.setWindowTitle(tr("Export"))
    made.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    made.setMinimumDuration(1000)
    made.setMinimumSize(320, 120)
    made.setBar(QProgressBar(textVisible=False))
    return made
