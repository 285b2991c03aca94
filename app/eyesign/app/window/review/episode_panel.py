"""The recording's episodes, why the selected one fired, and the verdicts, notes and undo."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.window.common.trace_plot import TracePlot
from eyesign.app.window.common.widgets import (
    button,
    column,
    eyes_picture,
    frame,
    label,
    listing,
    named,
    row,
    toggle,
)
from eyesign.app.window.context import Desk
from eyesign.core.journal import events, evidence
from eyesign.core.journal.events import Item, Mark, Verdict
from eyesign.core.journal.recordings import Entry
from eyesign.core.system.dates import clock

_CONTEXT_S = 2.0
_ADDED_S = 1.0
_SHORTEST_S = 0.05


class EpisodePanel(QWidget):
    selected = Signal(object)
    """The user has gone to this `Item`, or to None."""
    edited = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._entry: Entry | None = None
        self._trace: evidence.Trace = np.zeros(0, evidence.TRACE)
        self.items: list[Item] = []
        self._episodes: list[Item] = []
        self._undo: list[tuple[Mark | None, Mark]] = []
        self._heading = label(role="heading")
        self.list = listing(tr("Episodes"))
        self.list.currentRowChanged.connect(self._go)
        self.before, self.during = named(label(), tr("Before")), named(label(), tr("During"))
        for picture in (self.before, self.during):
            picture.setFixedSize(132, 66)
            picture.setScaledContents(True)
        self._plot = TracePlot(desk, compact=True)
        self._plot.setFixedHeight(92)
        crops = row(
            column(label(tr("Before"), "faint"), self.before, spacing=1),
            column(label(tr("During"), "faint"), self.during, spacing=1),
        )
        keys = {Verdict.REAL: "R", Verdict.FALSE: "F", Verdict.UNSURE: "U"}
        self.verdicts = {
            verdict: toggle(f"{strings.verdict(verdict)} ({key})", partial(self.judge, verdict))
            for verdict, key in keys.items()
        }
        self.note = named(QLineEdit(placeholderText=tr("Note on this episode (T)")), tr("Note"))
        self.note.editingFinished.connect(self._save_note)
        self.note.returnPressed.connect(self.list.setFocus)
        self._noting: Item | None = None
        self.add = button(tr("Add missed (A)"), lambda: None)
        self._undo_button = button(tr("Undo"), self.undo)
        self._why = frame(column(crops, self._plot, spacing=4), "card", 8)
        verdicts = row(*self.verdicts.values(), spacing=4)
        self.setLayout(
            column(
                self._heading,
                (self.list, 1),
                self._why,
                verdicts,
                self.note,
                row(self.add, self._undo_button),
                spacing=6,
            )
        )

    @property
    def current(self) -> Item | None:
        return self._episodes[self.list.currentRow()] if self.list.currentRow() >= 0 else None

    def open(self, entry: Entry | None, trace: evidence.Trace) -> None:
        self._save_note()
        same = entry and self._entry and entry.id == self._entry.id
        kept = self.current if same else None
        self._entry, self._trace = entry, trace
        self._undo = self._undo if same else []
        self._reload(kept.start_s if kept else None)
        if not kept:
            self.selected.emit(self.current)

    def move_by(self, episodes: int) -> None:
        if self._episodes:
            self.list.setCurrentRow(
                min(max(self.list.currentRow() + episodes, 0), len(self._episodes) - 1)
            )

    def judge(self, verdict: Verdict) -> None:
        self._save_note()
        if item := self.current:
            self._save(item.mark, replace(item.as_mark(), verdict=verdict))
            self.move_by(1)

    def add_at(self, time_s: float) -> None:
        if self._entry and self._entry.duration_s > _SHORTEST_S:
            start_s = max(0.0, min(time_s, self._entry.duration_s - _ADDED_S))
            end_s = min(start_s + _ADDED_S, self._entry.duration_s)
            mark = replace(
                events.new_mark(self._entry.id, start_s, end_s), verdict=Verdict.REAL, added=True
            )
            self._save(None, mark)

    def set_edges(self, start_s: float | None = None, end_s: float | None = None) -> None:
        if not (item := self.current):
            return
        start_s, end_s = (
            item.start_s if start_s is None else start_s,
            item.end_s if end_s is None else end_s,
        )
        mark = replace(item.as_mark(), start_s=start_s, end_s=end_s)
        if item.detected_s is None:
            mark = replace(mark, anchor_start_s=start_s, anchor_end_s=end_s)
        if end_s - start_s >= _SHORTEST_S:
            self._save(item.mark, mark)
        else:
            self._desk.noticed.emit(tr("An episode must end after it starts."))
            self.edited.emit()

    def undo(self) -> None:
        if not self._undo:
            return
        before, after = self._undo[-1]
        with self._desk.journal() as journal:
            events.save_mark(journal, before) if before else events.delete_mark(journal, after)
        self._undo.pop()
        self._reload(before.start_s if before else after.anchor_start_s)
        self.selected.emit(self.current)

    def _save(self, before: Mark | None, after: Mark) -> None:
        with self._desk.journal() as journal:
            events.save_mark(journal, after)
        self._undo.append((before, after))
        self._reload(after.start_s)

    def _save_note(self) -> None:
        item, self._noting = self._noting, None
        if item and self.note.text() != item.note:
            self._save(item.mark, replace(item.as_mark(), note=self.note.text()))
        else:
            self._noting = item

    def _reload(self, near_s: float | None) -> None:
        """Select the episode nearest to `near_s`, or else the first that has no verdict."""
        self.items = []
        if self._entry:
            with self._desk.journal() as journal:
                self.items = events.reviewed(journal, self._entry)
        self._episodes = [item for item in self.items if not item.reason]
        ranks = [
            bool(e.verdict) if near_s is None else abs(e.start_s - near_s) for e in self._episodes
        ]
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems([_describe(episode) for episode in self._episodes])
        self.list.setCurrentRow(ranks.index(min(ranks)) if ranks else -1)
        self.list.blockSignals(False)
        done = sum(bool(episode.verdict) for episode in self._episodes)
        self._heading.setText(
            tr("Episodes reviewed: {done} of {count}").format(done=done, count=len(ranks))
        )
        self._undo_button.setEnabled(bool(self._undo))
        self.add.setEnabled(bool(self._entry))
        self._explain()
        self.edited.emit()

    def _go(self) -> None:
        self._explain()
        self.selected.emit(self.current)

    def _explain(self) -> None:
        self._noting = item = self.current
        self._why.setVisible(bool(item))
        self.note.setEnabled(bool(item))
        self.note.setText(item.note if item else "")
        for verdict, made in self.verdicts.items():
            made.setEnabled(bool(item))
            made.setChecked(item is not None and item.verdict is verdict)
        if not item or not self._entry:
            return
        with self._desk.journal() as journal:
            crops = evidence.crops_of(
                journal, item.recording, -1 if item.detected_s is None else item.detected_s
            )
        for picture, crop in zip((self.before, self.during), crops, strict=True):
            picture.setPixmap(eyes_picture(crop)) if crop else picture.setText(tr("Not detected"))
        span = (item.start_s - _CONTEXT_S, item.end_s + _CONTEXT_S)
        near = self._trace[slice(*np.searchsorted(self._trace["time_s"], span))]
        threshold = json.loads(self._entry.settings)["threshold"]
        shown = (-_CONTEXT_S, span[1] - item.start_s)
        self._plot.plot(near, [(item.start_s, item.end_s)], threshold, item.start_s, shown)


def _describe(episode: Item) -> str:
    parts = [
        clock(episode.start_s),
        strings.span(episode.end_s - episode.start_s),
        strings.verdict(episode.verdict),
    ]
    return "  ·  ".join(filter(None, [*parts, " ".join(episode.note.split())]))
