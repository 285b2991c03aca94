"""A coder's labels against the detector: the figures, and the places where they disagree."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from eyesign.app.present import agreement
from eyesign.app.qt import tr
from eyesign.app.services import evaluating
from eyesign.app.services.evaluating import Scored
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.layouts import column, empty, frame, row
from eyesign.app.window.common.widgets import Listing, button, label, remark, tell
from eyesign.app.window.context import AppContext, Latest
from eyesign.app.window.review.analyser import Analyser
from eyesign.core.labels.evaluation import Disagreement
from eyesign.core.labels.files import LabelledVideo
from eyesign.core.records import Recording

_PROBLEMS_SHOWN = 2
_PATTERNS = "*.eaf *.csv *.tsv *.txt *.xlsx *.vtt *.json"


class LabelPanel(QWidget):
    """Labels change no verdict. They stay in their files, whose paths the settings keep."""

    selected = Signal(str, object)
    """The user has gone to this recording's id, and to this `Interval` in it."""
    scored = Signal()
    unanalysed = Signal(object)
    """The user wants these paths analysed."""

    def __init__(self, app: AppContext, analyser: Analyser) -> None:
        super().__init__()
        self._app, self._reading = app, Latest(app, self)
        self._results: list[Scored] = []
        self.status, self.problems = label(role="faint", wrap=True), remark()
        self._figures = column(spacing=1)
        self._card = frame(self._figures, "card", 8)
        self.list = Listing[tuple[Recording, Disagreement]](
            tr("Disagreements"), lambda each: f"{agreement.disagreement(each[1])} · {each[0].name}"
        )
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setUniformItemSizes(True)
        self.list.currentRowChanged.connect(self._go)
        self.analyse = button(tr("Analyse them"), lambda: self.unanalysed.emit(self._unanalysed()))
        self._heading = label(role="heading")
        importing = button(tr("Import labels…"), self._ask)
        self.forget = button(tr("Clear"), lambda: self._use([]))
        top = (
            row((importing, 1), self.forget),
            self.status,
            self.problems,
            self.analyse,
            self._card,
        )
        self.setLayout(column(*top, self._heading, (self.list, 1), spacing=6))
        analyser.finished.connect(self._score)
        app.deleted.connect(self._score)
        self._show([])
        self._score()

    def of(self, recording: Recording | None) -> LabelledVideo | None:
        wanted = recording and recording.id
        return next(
            (e.video for e in self._results if e.recording and e.recording.id == wanted), None
        )

    def move_by(self, rows: int) -> None:
        """Go to the next or previous disagreement, and round from the last to the first."""
        if count := self.list.count():
            self.list.select((max(self.list.currentRow(), -(rows > 0)) + rows) % count)
            self._go()

    def _ask(self) -> None:
        kinds, folder = f"{tr('Labels')} ({_PATTERNS})", self._app.settings.export_folder
        if files := dialogs.ask_files(self, tr("Import labels…"), kinds, folder):
            self._use([str(file) for file in files])

    def _use(self, names: list[str]) -> None:
        self._app.save_settings(label_files=names)
        self._score()

    def _score(self) -> None:
        files = [Path(name) for name in self._app.settings.label_files]
        if not files:
            self._reading.cancel()
            self._show([])
            return
        self.status.setText(tr("Comparing…"))
        self._reading.run(
            lambda: evaluating.against_journal(evaluating.read(files)),
            self._show,
            partial(self._show, []),
        )

    def _show(self, results: list[Scored], problem: str = "") -> None:
        self._results = results
        compared = [each for each in results if not each.problem]
        failed = [f"{each.video.path.name}: {tr(each.problem)}" for each in results if each.problem]
        tell(
            self.problems, problem, *failed[:_PROBLEMS_SHOWN], "…" * bool(failed[_PROBLEMS_SHOWN:])
        )
        counts = tr("Videos compared: {done} of {count}")
        hint = tr("Compare eyesign with labels from ELAN, BORIS or a spreadsheet.")
        self.status.setText(
            counts.format(done=len(compared), count=len(results)) if results else hint
        )
        self.forget.setVisible(bool(self._app.settings.label_files))
        self.analyse.setVisible(bool(self._unanalysed()))
        empty(self._figures)
        for name, value, meaning in agreement.figures(evaluating.total(compared)):
            self._figures.addWidget(
                frame(row(label(name, "heading"), None, label(value, "heading")))
            )
            self._figures.addWidget(label(meaning, "faint", wrap=True))
        self.list.fill(
            [(e.recording, d) for e in compared if e.recording for d in e.tally.disagreements]
        )
        heading = tr("Disagreements (D): {count}").format(count=self.list.count())
        tell(self._heading, heading if compared else "")
        self._card.setVisible(bool(compared))
        self.scored.emit()

    def _unanalysed(self) -> list[Path]:
        return [e.video.path for e in self._results if e.problem == evaluating.NOT_ANALYSED]

    def _go(self) -> None:
        if current := self.list.current:
            self.selected.emit(current[0].id, current[1].interval)
