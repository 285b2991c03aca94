"""The recording's episodes, why the selected one fired, and the verdicts, notes and undo."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import episodes, recordings
from eyesign.app.services.episodes import Editor
from eyesign.app.window.common.fields import Chart
from eyesign.app.window.common.layouts import column, frame
from eyesign.app.window.common.trace_plot import Plotted, trace_plot
from eyesign.app.window.common.verdicts import EyesPair, VerdictButtons
from eyesign.app.window.common.widgets import Listing, button, entry, label, named
from eyesign.app.window.context import AppContext
from eyesign.app.window.similar import SimilarDialog
from eyesign.core.records import Recording, ReviewedEvent, Verdict
from eyesign.core.system.dates import clock
from eyesign.core.system.intervals import Interval, overlaps
from eyesign.core.types import Trace

_CONTEXT_S = 2.0


class EpisodePanel(QWidget):
    selected = Signal(object)
    """The user has gone to this `ReviewedEvent`, or to None."""
    edited = Signal()

    def __init__(self, app: AppContext, editor: Editor) -> None:
        super().__init__()
        self._app, self._editor = app, editor
        self._recording: Recording | None = None
        self._trace = recordings.trace_of(None)
        self.events: list[ReviewedEvent] = []
        self.continued = label(
            tr("It opens during a squeeze that is listed with the file before."), "faint", wrap=True
        )
        self.list = Listing[ReviewedEvent](tr("Episodes"), lambda e: _describe(e, self._recording))
        self.list.currentRowChanged.connect(self._go)
        self.eyes, self.verdicts = EyesPair(132), VerdictButtons(self.give_verdict)
        self._plot = named(Chart(app, trace_plot), tr("Plot of the last seconds"))
        self._plot.setFixedHeight(76)
        self.note = entry(tr("Note"), hint=tr("Note on this episode (T)"))
        self.note.editingFinished.connect(self._save_note)
        self.note.returnPressed.connect(self.list.setFocus)
        self._noting: ReviewedEvent | None = None
        self.add = button(tr("Add missed (A)"), lambda: None)
        self.more = button(tr("Find more like this (M)"), self._find_more)
        self.fired = label(wrap=True)
        self._why = frame(column(self.fired, self.eyes, self._plot, spacing=4), "card", 8)
        edits = (self.verdicts, self.note, self.add, self.more)
        self.setLayout(column(self.continued, (self.list, 1), self._why, *edits, spacing=6))

    @property
    def current(self) -> ReviewedEvent | None:
        return self.list.current

    @property
    def rows_left(self) -> list[int]:
        return [index for index, event in enumerate(self.list.values) if _is_left(event)]

    def open(self, recording: Recording | None, trace: Trace) -> None:
        self._save_note()
        same = recording and self._recording and recording.id == self._recording.id
        kept = self.current if same else None
        self._recording, self._trace = recording, trace
        self._reload(kept.start_s if kept else None)
        if not kept:
            self.selected.emit(self.current)

    def select_over(self, span: Interval) -> None:
        """Select the episode at this time, or none, so that no key judges one that is elsewhere."""
        self._save_note()
        found = (n for n, event in enumerate(self.list.values) if overlaps(event.interval, span))
        self.list.select(next(found, -1))
        self._go()

    def give_verdict(self, verdict: Verdict) -> None:
        self._save_note()
        event = self.current
        if event and self._edit(partial(self._editor.judge_all, [event], verdict)):
            self.list.move_by(1)

    def add_at(self, time_s: float) -> None:
        if self._recording:
            self._edit(partial(self._editor.add, self._recording, time_s))

    def set_edges(self, start_s: float | None = None, end_s: float | None = None) -> None:
        if event := self.current:
            self._edit(partial(self._editor.move, event, start_s, end_s))

    def undo(self) -> None:
        self._edit(self._editor.undo)
        self.selected.emit(self.current)

    def refresh(self) -> None:
        """Read the episodes again, in case they were marked or answered elsewhere."""
        if self._recording and episodes.of_recording(self._recording) != self.events:
            self.open(self._recording, self._trace)

    def _find_more(self) -> None:
        if self._recording and (event := self.current):
            SimilarDialog(self.window(), self._app, self._recording.person, [event])

    def _edit(self, edit: Callable[[], float]) -> bool:
        """Make an edit and select its episode. If that fails, show them as they are."""
        if not (saved := self._app.attempt(lambda: self._reload(edit()))):
            self._reload(self.current.start_s if self.current else None)
        return saved

    def _save_note(self) -> None:
        event, self._noting = self._noting, None
        if event and self.note.text() != event.note:
            self._edit(partial(self._editor.note, event, self.note.text()))
        else:
            self._noting = event

    def _reload(self, near_s: float | None) -> None:
        """Select the episode nearest to `near_s`, or else the first that has no verdict."""
        shown = self._recording
        self.events = episodes.of_recording(shown) if shown else []
        self.list.fill([event for event in self.events if not event.reason])
        self.continued.setVisible(bool(shown and episodes.continued(shown)))
        ranks = [
            not _is_left(e) if near_s is None else abs(e.start_s - near_s) for e in self.list.values
        ]
        self.list.select(ranks.index(min(ranks)) if ranks else -1)
        self.add.setEnabled(bool(self._recording))
        self._explain()
        self.edited.emit()

    def _go(self) -> None:
        self._explain()
        self.selected.emit(self.current)

    def _explain(self) -> None:
        self._noting = event = self.current
        self._why.setVisible(bool(event))
        self.note.setEnabled(bool(event))
        self.more.setEnabled(bool(event))
        self.note.setText(event.note if event else "")
        self.verdicts.open(bool(event), event.verdict if event else None)
        if not event or not self._recording:
            return
        self.eyes.open(event)
        interval = (event.start_s - _CONTEXT_S, event.end_s + _CONTEXT_S)
        near = self._trace[slice(*np.searchsorted(self._trace["time_s"], interval))]
        threshold = self._recording.threshold
        self.fired.setText(_why(event, threshold))
        shown = (-_CONTEXT_S, interval[1] - event.start_s)
        self._plot.present(Plotted(near, [event.interval], threshold, event.start_s, shown))


def _is_left(event: ReviewedEvent) -> bool:
    return not (event.verdict or event.quietened)


def _why(event: ReviewedEvent, threshold: float) -> str:
    if event.detected_s is None or event.peak_score is None:
        return tr("Marked by a person. eyesign did not alert here.")
    if event.quietened:
        return tr("It would have alerted, but teaching held it back.")
    text = tr("{sign}: the score reached {score}, and the threshold is {threshold}.")
    figures = {"score": f"{event.peak_score:.2f}", "threshold": f"{threshold:.2f}"}
    return text.format(sign=strings.fired_in_full(event.sign), **figures)


def _describe(episode: ReviewedEvent, recording: Recording | None) -> str:
    parts = [
        clock(episode.start_s),
        strings.duration(episode.end_s - episode.start_s),
        strings.verdict(episode.verdict),
    ]
    lines = ["  ·  ".join(filter(None, [*parts, " ".join(episode.note.split())]))]
    if episode.sign:
        lines.append(strings.fired(episode.sign))
    if episode.quietened:
        lines.append(tr("Held back by teaching"))
    if episode.held_back:
        lines.append(tr("The alarm rule kept it silent"))
    if recording and not recording.live and episode.end_s > recording.duration_s + 0.01:
        lines.append(tr("It ends in the next file"))
    return "\n".join(lines)
