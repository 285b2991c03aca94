"""The Last night page: how one person's night went, its episodes to review, and the handover."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial

from PySide6.QtCore import QDate, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from eyesign.app.present import night_words
from eyesign.app.present.night_strip import Item
from eyesign.app.qt import tr
from eyesign.app.services import nights
from eyesign.app.window.common.fields import DayEdit, Views, clock_box, clock_of, set_clock
from eyesign.app.window.common.layouts import column, frame, row, scrolling
from eyesign.app.window.common.verdicts import KEYS
from eyesign.app.window.common.widgets import bind, button, choice, label, named, refill, timer
from eyesign.app.window.context import AppContext, Latest
from eyesign.app.window.night.handover import HandoverView
from eyesign.app.window.night.quick_pass import QuickPass
from eyesign.app.window.night.summary import Summary
from eyesign.app.window.night.writing import CareList, HandoverNote
from eyesign.core.errors import EyesignError
from eyesign.core.records import Episode, Note, Who
from eyesign.core.requests import Selection
from eyesign.core.stats.night import Night
from eyesign.core.system.intervals import DAY, Hours, Shift

_REFRESH_MS = 30_000


class NightPage(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._now = app, app.monitor.clock.wall
        self.night: Night | None = None
        self._who: Who | None = None
        """None until there is somebody to stay with."""
        self._reads = Latest(app, self)
        self.person = choice(tr("Person"), {}, self._choose_person)
        self.chooser, self.handover = Chooser(app), HandoverView(app)
        self.summary, self.episodes = Summary(app), QuickPass(app)
        self.cares, self.note = CareList(app), HandoverNote(app)
        below = row((self.episodes, 3), (self.cares, 1), (self.note, 1))
        # Under an alarm and a few notices it scrolls, and so never pushes the window off a laptop.
        scroll = scrolling(frame(column(frame(column(self.summary), "card", 12), (below, 1))))
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for part in (self.episodes.list, self.cares.list, self.note.text):
            part.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.views = Views({tr("Each child"): scroll, tr("Handover"): self.handover}, self._load)
        controls = row(row(*self.views.tabs), self.person, None, self.chooser, spacing=16)
        self.setLayout(column(controls, (self.views, 1)))
        self.chooser.changed.connect(self._open)
        self.summary.clicked.connect(self._pick)
        self.summary.note_opened.connect(self.cares.correct)
        self.episodes.selected.connect(self.summary.mark)
        self.episodes.edited.connect(self._recount)
        self.cares.selected.connect(self.summary.mark)
        timer(self, _REFRESH_MS, self._load).start()
        app.changed.connect(self._load)
        self._bind(scroll)

    def scopes(self) -> dict[str, Selection]:
        if not (self.night or self.handover.isVisible()):
            return {}
        person = self.night.who.person if self.night and not self.handover.isVisible() else None
        shift = self.chooser.shift
        text = f"{person or tr('Everybody')}, {night_words.title(shift)}"
        return {text: Selection(person, since=shift.start, until=shift.end)}

    def show_last_night(self) -> None:
        self._who = None
        self.chooser.go_to_last_night()

    def showEvent(self, event: QShowEvent) -> None:
        self.show_last_night() if self.chooser.is_outdated else self._load()
        self.episodes.list.setFocus()

    def _bind(self, view: QWidget) -> None:
        actions: dict[str, Callable[[], object]] = {
            "N": partial(self.episodes.list.move_by, 1),
            "P": partial(self.episodes.list.move_by, -1),
            "K": self.episodes.play.click,
            "Ctrl+Z": self.episodes.undo,
            "T": self.note.text.setFocus,
            "Esc": self.episodes.list.setFocus,
        }
        actions |= {key: partial(self.episodes.judge, verdict) for verdict, key in KEYS.items()}
        # A text field takes these keys for itself, so typing the note judges nothing.
        bind(view, actions, once=actions.keys() - {"N", "P"})

    def _choose_person(self) -> None:
        self._who = self.person.currentData()
        self._open()
        self.episodes.list.setFocus()

    def _open(self) -> None:
        """Clear the page and read it, so that no key or note goes to the night shown before."""
        self._show(None)
        self._load()

    def _load(self) -> None:
        """Read what the view that is on show needs."""
        if not self.isVisible():
            return
        self.note.save()
        self.chooser.keep_up()
        self.person.setVisible(not self.handover.isVisible())
        asked = self.chooser.hours, self.chooser.day, self._now()
        self.handover.turn_to(self.chooser.shift)
        if self.handover.isVisible():
            work = partial(nights.of_everybody, *asked)
            self._reads.run(work, self.handover.show_nights, self.handover.say)
        else:
            self._reads.run(partial(nights.open_night, self._who, *asked), self._arrive, self._fail)

    def _arrive(self, read: tuple[Night, list[Who]]) -> None:
        night, choices = read
        if night.who != Who() or night.count.observed_s:
            self._who = night.who
        if not self.person.view().isVisible():
            refill(self.person, {night_words.option(who): who for who in choices}, night.who)
        self._show(night)

    def _fail(self, cause: str) -> None:
        self._show(None, tr("This night cannot be read. {cause}").format(cause=cause))

    def _recount(self) -> None:
        """Read the night again on this thread, so that the next key finds the next episode."""
        if night := self.night:
            self._reads.cancel()
            asked = night.who, self.chooser.hours, night.shift.day, night.until, night.earlier
            self._app.attempt(lambda: self._show(nights.summarise(*asked)))

    def _show(self, night: Night | None, problem: str = "") -> None:
        before, self.night, marked = self.night, night, self.summary.marked
        same = bool(before and night and (night.who, night.shift) == (before.who, before.shift))
        title = night_words.title(night.shift if night else self.chooser.shift)
        title = f"{night_words.placed(night)} · {title}" if night else title
        self.summary.show_night(night, title, problem)
        self.note.show_night(night)
        self.cares.show_night(night)
        self.episodes.show_episodes(night.to_review if night else [], same)
        if isinstance(marked, Note) and self.cares.list.hasFocus():
            self.summary.mark(self.cares.list.current)

    def _pick(self, item: Item) -> None:
        if isinstance(item, Episode):
            self.episodes.go_to(item)
        elif isinstance(item, Note):
            self.cares.go_to(item)


class Chooser(QWidget):
    """Chooses which night is on show, and the hours that every night has."""

    changed = Signal()

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._now = app, app.monitor.clock.wall
        self._last_night: date | None = None
        self._date = DayEdit(tr("The day on which the night starts"))
        self._date.setMinimumDate(QDate(1971, 3, 1))
        self._date.dateChanged.connect(lambda: self.go_to(self.day))
        self.previous = named(button("‹", partial(self._step, -1)), tr("Previous night"))
        self.next = named(button("›", partial(self._step, 1)), tr("Next night"))
        for arrow in (self.previous, self.next):
            arrow.setAutoRepeat(True)
            arrow.setToolTip(arrow.accessibleName())
            arrow.setFixedWidth(34)
        self.start = clock_box(tr("The night starts at"))
        self.end = clock_box(tr("The night ends at"))
        for edit in (self.start, self.end):
            edit.timeChanged.connect(self._set_hours)
            edit.setKeyboardTracking(False)
        days = row(self.previous, self._date, self.next, spacing=4)
        hours = row(label(tr("Hours"), "faint"), self.start, label("–"), self.end, spacing=4)
        self.setLayout(row(days, hours, spacing=16))

    @property
    def hours(self) -> Hours:
        return self._app.settings.hours

    @property
    def day(self) -> date:
        return self._date.day

    @property
    def shift(self) -> Shift:
        return self.hours.on(self.day)

    @property
    def is_outdated(self) -> bool:
        """Whether another night has more to say now, as each morning if the window stays open."""
        return self._to_open() != self._last_night

    def go_to_last_night(self) -> None:
        self._last_night = self._to_open()
        self.go_to(self._last_night)

    def go_to(self, day: date) -> None:
        self.keep_up(day)
        self.changed.emit()

    def keep_up(self, day: date | None = None) -> None:
        """Follow the clock, and settings that were restored meanwhile, without a signal."""
        hours, day = self.hours, day or self.day
        latest = hours.latest(self._now()).day
        with QSignalBlocker(self._date):
            self._date.setMaximumDate(QDate(latest.year, latest.month, latest.day))
        if day != self.day:
            self._date.day = day
        self.next.setEnabled(self.day < latest)
        for edit, clock in ((self.start, hours.start), (self.end, hours.end)):
            if clock_of(edit) != clock:
                with QSignalBlocker(edit):
                    set_clock(edit, clock)

    def _to_open(self) -> date:
        with suppress(EyesignError):
            return nights.to_open(self.hours, self._now()).day
        return self.hours.last_night(self._now()).day

    def _step(self, days: int) -> None:
        self.go_to(self.day + days * DAY)

    def _set_hours(self) -> None:
        at_last_night = self.day == self._last_night
        start, end = (f"{clock_of(edit):%H:%M}" for edit in (self.start, self.end))
        self._app.save_settings(shift_start=start, shift_end=end)
        self._last_night = self._to_open()
        self.go_to(self._last_night if at_last_night else self.day)
