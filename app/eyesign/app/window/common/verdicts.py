"""The eyes before and during an episode, and the verdict buttons, for Last night and Review."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import episodes
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.pictures import EyesLabel
from eyesign.app.window.common.widgets import label, toggle
from eyesign.core.records import ReviewedEvent, Verdict

KEYS = {Verdict.REAL: "R", Verdict.FALSE: "F", Verdict.UNSURE: "U"}


class EyesPair(QWidget):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.before, self.during = (EyesLabel(n, width) for n in (tr("Before"), tr("During")))
        pair = (self.before, self.during)
        self.setLayout(
            row(*(column(label(p.accessibleName(), "faint"), p, spacing=1) for p in pair))
        )

    def open(self, event: ReviewedEvent) -> None:
        before = during = None
        try:
            before, during = episodes.eyes_of(event)
        finally:
            # If the journal cannot be read, another episode's eyes must not stay.
            self.before.show_eyes(before)
            self.during.show_eyes(during)


class VerdictButtons(QWidget):
    def __init__(self, judge: Callable[[Verdict], object]) -> None:
        super().__init__()
        self._buttons = {
            verdict: toggle(f"{strings.verdict(verdict)} ({key})", partial(judge, verdict))
            for verdict, key in KEYS.items()
        }
        self.setLayout(row(*self._buttons.values(), spacing=4))

    def open(self, enabled: bool, chosen: Verdict | None) -> None:
        for verdict, made in self._buttons.items():
            made.setEnabled(enabled)
            made.setChecked(verdict is chosen)
