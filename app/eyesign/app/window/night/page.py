"""The Last night page: how one person's night went, its episodes to review, and the handover."""

import time
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import cast

from PySide6.QtCore import QDate, QSignalBlocker, QTime, QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QDateEdit, QTimeEdit, QWidget

from eyesign.app.present import night_words, strings
from eyesign.app.present.night_strip import Item
from eyesign.app.qt import tr
from eyesign.app.window.common.layout import card, column, frame, row
from eyesign.app.window.common.widgets import (
    button,
    choice,
    label,
    listing,
    named,
    refill,
    relist,
)
from eyesign.app.window.context import AppContext
from eyesign.app.window.night.handover_note import HandoverNote
from eyesign.app.window.night.quick_pass import KEYS, QuickPass
from eyesign.app.window.night.strip import Strip
from eyesign.core.journal import people
from eyesign.core.journal.database import Journal
from eyesign.core.journal.notes import Note
from eyesign.core.journal.query import Selection
from eyesign.core.review.counting import Episode
from eyesign.core.review.night import Gap, Night, Who, everybody, summarise
from eyesign.core.review.shifts import DAY, Hours

_REFRESH_MS = 30_000


class NightPage(QWidget):
    def __init__(self, app: AppContext, now: Callable[[], float] = time.time) -> None:
        super().__init__()
        self._app, self._now = app, now
        self.night: Night | None = None
        self._who: Who | None = None
        """None until there is somebody to stay with."""
        self._last_night: date | None = None
        self._asked = 0
        self.person = choice(tr("Person"), {}, self._choose_person)
        self.day = named(QDateEdit(calendarPopup=True), tr("The day on which the night starts"))
        self.day.setDisplayFormat("yyyy-MM-dd")
        self.day.setMinimumDate(QDate(1971, 3, 1))
        self.day.dateChanged.connect(self._open)
        self.previous = named(button("‹", partial(self._step, -1)), tr("Previous night"))
        self.next = named(button("›", partial(self._step, 1)), tr("Next night"))
        for arrow in (self.previous, self.next):
            arrow.setToolTip(arrow.accessibleName())
            arrow.setFixedWidth(34)
        self.start = named(QTimeEdit(), tr("The night starts at"))
        self.end = named(QTimeEdit(), tr("The night ends at"))
        for edit in (self.start, self.end):
            edit.setDisplayFormat("HH:mm")
            edit.setWrapping(True)
            edit.timeChanged.connect(self._set_hours)
        for box in (self.day, self.start, self.end):
            box.setKeyboardTracking(False)
        self.handover = button(tr("Save the handover…"), self._save_handover, "primary")
        self.title, self.picked = label(role="heading"), label(role="faint")
        self.sentences = label(wrap=True)
        self.sentences.setStyleSheet("font-size: 11.5pt")
        self.strip, self.episodes, self.note = Strip(app), QuickPass(app), HandoverNote(app)
        self.cares = listing(tr("Care notes"))
        hours = row(label(tr("Hours"), "faint"), self.start, label("–"), self.end, spacing=4)
        days = row(self.previous, self.day, self.next, spacing=4)
        controls = row(self.person, days, hours, None, self.handover, spacing=16)
        summary = column(row(self.title, None, self.picked), self.sentences, self.strip, spacing=6)
        cares = card(tr("Care notes"), (self.cares, 1))
        below = row((self.episodes, 9), (cares, 4), (self.note, 5))
        self.setLayout(column(controls, frame(summary, "card", 14), (below, 1)))
        self.strip.picked.connect(self._pick)
        self.episodes.selected.connect(self._mark)
        self.episodes.edited.connect(self._recount)
        self.cares.currentRowChanged.connect(lambda: self._mark(self._care))
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._keep_up)
        app.changed.connect(self._load)
        self._bind()

    @property
    def hours(self) -> Hours:
        return Hours.of(self._app.settings)

    def scopes(self) -> dict[str, Selection]:
        if not (night := self.night):
            return {}
        person, shift = night.who.person, night.shift
        text = f"{person or tr('Everybody')}, {night_words.title(shift)}"
        return {text: Selection(person, since=shift.start, until=shift.end)}

    def show_last_night(self) -> None:
        self._last_night, self._who = self.hours.last_night(self._now()).day, None
        self.show_day(self._last_night)

    def show_day(self, day: date) -> None:
        with QSignalBlocker(self.day):
            self._limit_days()
            self.day.setDate(QDate(day.year, day.month, day.day))
        self._open()

    def showEvent(self, event: QShowEvent) -> None:
        for edit, clock in ((self.start, self.hours.start), (self.end, self.hours.end)):
            with QSignalBlocker(edit):
                edit.setTime(QTime(clock.hour, clock.minute))
        # The window stays open for days, and each morning there is another last night.
        if self.hours.last_night(self._now()).day != self._last_night:
            self.show_last_night()
        else:
            self._load()
        self.episodes.list.setFocus()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self.episodes.forget()

    @property
    def _day(self) -> date:
        return cast(date, self.day.date().toPython())

    @property
    def _care(self) -> Note | None:
        index = self.cares.currentRow()
        return self.night.notes[index] if self.night and index >= 0 else None

    def _bind(self) -> None:
        actions: dict[str, Callable[[], object]] = {
            "N": partial(self.episodes.move_by, 1),
            "P": partial(self.episodes.move_by, -1),
            "Ctrl+Z": self.episodes.undo,
            "T": self.note.text.setFocus,
            "Esc": self.episodes.list.setFocus,
        }
        actions |= {key: partial(self.episodes.judge, verdict) for verdict, key in KEYS.items()}
        # A text field takes these keys for itself, so typing the note judges nothing.
        for key, action in actions.items():
            shortcut = QShortcut(QKeySequence(key), self, action)
            # Holding a key down must not run a verdict over episodes that nobody has seen.
            shortcut.setAutoRepeat(key in ("N", "P"))

    def _step(self, days: int) -> None:
        self.show_day(self._day + days * DAY)

    def _limit_days(self) -> None:
        latest = self.hours.latest(self._now()).day
        self.day.setMaximumDate(QDate(latest.year, latest.month, latest.day))
        self.next.setEnabled(self._day < latest)

    def _choose_person(self) -> None:
        self._who = self.person.currentData()
        self._open()
        self.episodes.list.setFocus()

    def _set_hours(self) -> None:
        settings = self._app.settings
        settings.shift_start, settings.shift_end = (
            edit.time().toString("HH:mm") for edit in (self.start, self.end)
        )
        self._app.save_settings()
        at_last_night = self._day == self._last_night
        self._last_night = self.hours.last_night(self._now()).day
        self.show_day(self._last_night if at_last_night else self._day)

    def _open(self) -> None:
        """Until it is read, no key or note may go to the night that was on show before."""
        self._show(None)
        self._load()

    def _keep_up(self) -> None:
        self._limit_days()
        if self.night and self.night.is_running:
            self._load()

    def _load(self) -> None:
        if self.isVisible():
            self.note.save()
            self._limit_days()
            self._asked += 1
            work = partial(_read, self._who, self.hours, self._day, self._now())
            self._app.in_background(
                work, partial(self._arrive, self._asked), partial(self._fail, self._asked)
            )

    def _arrive(self, asked: int, read: tuple[Night, list[Who]]) -> None:
        if asked == self._asked:
            night, choices = read
            if night.who != Who() or night.count.observed_s:
                self._who = night.who
            refill(self.person, {_option(who): who for who in choices}, night.who)
            self._show(night)

    def _fail(self, asked: int, cause: str) -> None:
        if asked == self._asked:
            self._show(None)
            self.sentences.setText(tr("This night cannot be read. {cause}").format(cause=cause))

    def _recount(self) -> None:
        """At once, so that the next key finds the next episode. Earlier nights are as they were."""
        if night := self.night:
            self._asked += 1
            about = (night.who, self.hours, night.shift.day, min(night.until, self._now()))
            self._app.attempt(lambda journal: self._show(summarise(journal, *about, night.earlier)))

    def _show(self, night: Night | None) -> None:
        before, self.night, marked = self.night, night, self.strip.selected
        same = bool(before and night and (before.who, before.shift) == (night.who, night.shift))
        title = night_words.title(night.shift if night else self.hours.on(self._day))
        self.title.setText(f"{night_words.name(night.who)} · {title}" if night else title)
        # The old lines keep their room meanwhile, so that the page does not jump.
        self.sentences.setMinimumHeight(0 if night else self.sentences.height())
        self.sentences.setText("\n".join(night_words.sentences(night)) if night else "")
        self.handover.setEnabled(night is not None)
        self.strip.show_night(night)
        self.note.show_night(night)
        self.episodes.show_episodes(night.episodes if night else [], same)
        notes = night.notes if night else []
        kept = [
            n for n, note in enumerate(notes) if isinstance(marked, Note) and note.id == marked.id
        ]
        relist(self.cares, [night_words.care(note) for note in notes], kept[0] if kept else -1)
        if kept:
            self._mark(self._care)

    def _pick(self, item: Item) -> None:
        if isinstance(item, Episode):
            self.episodes.go_to(item)
            self.episodes.list.setFocus()
        elif isinstance(item, Note) and self.night:
            self.cares.setCurrentRow([note.id for note in self.night.notes].index(item.id))
            self.cares.setFocus()
        self._mark(item)

    def _mark(self, item: Item | None) -> None:
        self.strip.select(item)
        self.picked.setText(night_words.gap(item) if isinstance(item, Gap) else "")

    def _save_handover(self) -> None:
        if self.night and self.note.save():
            pass


def _option(who: Who) -> str:
    return f"{who.bed} · {strings.person(None)}" if who.bed else strings.person(who.person)


def _read(who: Who | None, hours: Hours, day: date, now: float) -> tuple[Night, list[Who]]:
    """The night of `who` or of the first who has one, and everybody who may be chosen."""
    with Journal() as journal:
        choices = everybody(journal, hours.on(day))
        named_people = [Who(person.name) for person in people.everyone(journal)]
        if who is None or (who.person and who not in named_people):
            who = next(iter(choices + named_people), Who())
        night = summarise(journal, who, hours, day, now)
    return night, list(dict.fromkeys([*choices, *named_people, who]))
