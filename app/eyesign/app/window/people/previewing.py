"""Runs previews off the window's thread: with a bar when asked, or unseen for a stale lesson."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from eyesign.app.present import strings, teaching
from eyesign.app.present.preview import Preview
from eyesign.app.qt import tr
from eyesign.app.services.previewer import Previewer
from eyesign.app.services.teaching import relearn, rest_share, stale_lessons
from eyesign.app.window.common.layouts import column, empty, frame, row
from eyesign.app.window.common.pictures import EyesLabel
from eyesign.app.window.common.widgets import (
    button,
    label,
    named,
    remark,
    show_if,
    tell,
    timer,
    toggle,
    while_shown,
)
from eyesign.app.window.context import AppContext, Latest
from eyesign.core.exports.rows import Progress
from eyesign.core.lessons import Stale
from eyesign.core.monitor.snapshot import stale_notice

# A phone's verdict can make a lesson stale, and the window is not told of it.
_STALE_EVERY_MS = 60_000
_PICTURES = 5


class Glance(QWidget):
    """Runs a preview, and shows it as one sentence and the eyes that would ring or stay quiet."""

    changed = Signal()

    def __init__(self, app: AppContext, ask: str, refusal: Callable[[Preview], str]) -> None:
        super().__init__()
        self.job, self._refusal = Latest(app, self), refusal
        self._rest = partial(rest_share, app.monitor)
        self.preview: Preview | None = None
        self.headline, self.hint, self.problem = remark(), remark("faint"), remark("warning")
        self.details = remark("faint")
        """Its owner lays this out below its buttons, which it must not push off the screen."""
        self.link = toggle(tr("Details"), self._unfold, "link")
        self.run = button(ask, self._start, "primary")
        self.cancel = button(tr("Cancel"), self._offer)
        self._bar = named(QProgressBar(maximum=1000, textVisible=False), tr("Preview"))
        while_shown(self._bar, self._refresh, every_ms=200)
        self._eyes = column(spacing=4)
        top = row((self.headline, 1), (self.problem, 1), self.link)
        foot = row((self.hint, 1), self.run, self.cancel)
        self.setLayout(column(top, self._eyes, self._bar, foot))

    def ask(self, previewer: Previewer, work: Callable[[Progress], Preview]) -> None:
        """Run one of this previewer's previews, or offer to if it is slow."""
        self._work, self._length_s = work, previewer.length_s
        self._start() if previewer.is_quick else self._offer()

    def say(self, hint: str, problem: str = "", preview: Preview | None = None) -> None:
        """Show this in place of any preview, which is stopped."""
        self.job.cancel()
        show_if(False, self.run, self.cancel, self._bar)
        self.preview = preview
        lines = [teaching.headline(preview), *teaching.details(preview)] if preview else [""]
        tell(self.headline, "" if problem else lines.pop(0))
        tell(self.hint, hint)
        tell(self.problem, problem)
        self.details.setText("\n".join(filter(None, lines)))
        self.link.setVisible(any(lines))
        self._unfold()
        empty(self._eyes)
        for title, rings in ((tr("Would ring"), True), (tr("Would stay quiet"), False)):
            if shown := preview and teaching.pictures(preview, rings)[:_PICTURES]:
                cells = (
                    column(EyesLabel(caption, 96, eyes), label(caption, "faint"), spacing=0)
                    for eyes, caption in shown
                )
                heading = frame(column(label(title, wrap=True), None), width=90)
                self._eyes.addWidget(frame(row(heading, *cells, None, spacing=6)))
        self.changed.emit()

    def _offer(self, problem: str = "") -> None:
        self.say(teaching.long_preview(self._length_s), problem)
        self.run.show()

    def _start(self) -> None:
        self.say("")
        self.job.run_long(self._work, self._show, self._offer, self._rest)
        show_if(True, self._bar, self.cancel)

    def _show(self, preview: Preview) -> None:
        self.say(teaching.wanted(preview), self._refusal(preview), preview)

    def _refresh(self) -> None:
        self._bar.setValue(round(1000 * self.job.share))
        slow = tr("Running their video slowly, because watching comes first…")
        tell(self.hint, slow if self._rest() else tr("Running their video…"))

    def _unfold(self) -> None:
        self.details.setVisible(self.link.isChecked() and bool(self.details.text()))


def keep_lessons_fresh(app: AppContext, owner: QWidget) -> None:
    """Learn stale lessons again, one at a time, and tell the caregiver of those that stay so."""
    reads, job, told = Latest(app, owner), Latest(app, owner), set[tuple[str, Stale]]()
    rest = partial(rest_share, app.monitor)

    def look() -> None:
        looking.start()
        if not job.is_running:
            reads.run(partial(stale_lessons, app.config), found, str)

    def found(stale: list[tuple[str, Stale, bool]]) -> None:
        told.intersection_update((name, why) for name, why, _ in stale)
        for name, why, unasked in stale:
            if not unasked:
                warn(name, why)
            elif not job.is_running:
                # After a failure it is tried again in a minute.
                outcomes = partial(learned, name), partial(warn, name, why)
                job.run_long(partial(relearn, app.config, name), *outcomes, rest)

    def warn(name: str, why: Stale, _problem: str = "") -> None:
        if (name, why) not in told:
            told.add((name, why))
            app.noticed.emit(strings.notice(stale_notice(name, why)))

    def learned(name: str, replaced: bool) -> None:
        if replaced:
            text = tr("What {name} was taught has been learned again from their verdicts.")
            app.noticed.emit(text.format(name=name))
            app.person_changed(name, name)
        look()

    looking = timer(owner, _STALE_EVERY_MS, look)
    app.changed.connect(looking.timeout)
    for stop in (job.cancel, reads.cancel, looking.stop):
        app.deleting.connect(stop)
        app.closing.connect(stop)
    app.once_settled(look, owner)
