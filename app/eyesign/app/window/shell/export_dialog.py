"""Asks what to export, and exports it in the background."""

from datetime import date
from functools import partial

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from eyesign.app.qt import tr
from eyesign.app.services import exporting
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.layout import column, row
from eyesign.app.window.common.widgets import button, choice, label
from eyesign.app.window.context import AppContext
from eyesign.core.config import Format
from eyesign.core.journal.query import Selection


class ExportDialog(QDialog):
    """`scopes` are what the open page offers, by their descriptions. The whole log is added."""

    def __init__(self, parent: QWidget, app: AppContext, scopes: dict[str, Selection]) -> None:
        super().__init__(parent)
        self._app = app
        self._scopes = scopes | {tr("The whole log"): Selection()}
        formats: dict[str, object] = {
            tr("Spreadsheet (CSV)"): Format.CSV,
            tr("Excel workbook (XLSX)"): Format.XLSX,
            tr("Handover report (PDF)"): Format.PDF,
            "JSON": Format.JSON,
            "ELAN": Format.EAF,
            "BORIS": Format.BORIS,
            tr("Subtitles (WebVTT)"): Format.VTT,
            tr("Labels for training (CSV)"): Format.LABELS,
        }
        self.scope = choice(tr("What"), dict.fromkeys(self._scopes), self._explain)
        self.form = choice(tr("Format"), formats, self._explain)
        self._note = label(role="faint", wrap=True)
        self.save = button(tr("Save…"), self._save, "primary")
        self.save.setDefault(True)
        fields = QFormLayout()
        fields.addRow(tr("What"), self.scope)
        fields.addRow(tr("Format"), self.form)
        layout = column(
            fields, self._note, None, row(None, button(tr("Cancel"), self.reject), self.save)
        )
        layout.setContentsMargins(18, 18, 18, 18)
        self.setLayout(layout)
        self.setWindowTitle(tr("Export"))
        self.resize(480, 190)
        self._explain()

    def _explain(self) -> None:
        single = Format(self.form.currentData()) in exporting.ONE_RECORDING
        self._note.setText(
            tr(
                "This format holds one recording: the latest, "
                "unless you choose one on the Review page."
            )
            if single and not self._scopes[self.scope.currentText()].recording
            else tr("Unobserved time is included, so that silence is not read as calm.")
        )

    def _save(self) -> None:
        form, app = Format(self.form.currentData()), self._app
        target = dialogs.ask_target(self, f"eyesign-{date.today()}{exporting.SUFFIXES[form]}")
        if target is None:
            return
        export = partial(exporting.export, form, self._scopes[self.scope.currentText()], target)
        saved = tr("Saved {path}").format(path=target)
        # Settling first brings what is being watched right now into the journal.
        app.once_settled(lambda: app.in_background(export, lambda _: app.noticed.emit(saved)))
        self.accept()
