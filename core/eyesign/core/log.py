"""The part of the journal that is to be exported or summarised."""

import math
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from eyesign.core import moments
from eyesign.core.errors import EyesignError
from eyesign.core.journal import entries, items, notes, people
from eyesign.core.journal.database import Journal
from eyesign.core.journal.entries import Entry
from eyesign.core.journal.items import Item


@dataclass(frozen=True)
class Selection:
    """None leaves that filter off."""

    person: str | None = None
    recording: str | None = None
    """An entry's id, name or path."""
    first_day: date | None = None
    last_day: date | None = None

    @property
    def start(self) -> float:
        return moments.start_of(self.first_day) if self.first_day else -math.inf

    @property
    def end(self) -> float:
        return moments.end_of(self.last_day) if self.last_day else math.inf


@dataclass(frozen=True)
class Log:
    selection: Selection
    recordings: list[tuple[Entry, list[Item]]]
    notes: list[notes.Note]
    sound_pauses: list[tuple[float, float]]


def gather(journal: Journal, selection: Selection, only_latest: bool = False) -> Log:
    """An episode belongs to the day on which it starts; unobserved time, to all it touches."""
    start, end = selection.start, selection.end
    chosen = [e for e in _named(journal, selection) if e.started < end and e.ended >= start]
    if only_latest and chosen:
        order = entries.latest_first(journal)
        chosen = [min(chosen, key=lambda entry: order.index(entry.id))]
    recordings = [
        (entry, [i for i in items.reviewed(journal, entry) if _is_in(entry, i, start, end)])
        for entry in chosen
    ]
    kept_notes = notes.between(journal, start, end)
    pauses = notes.pauses_between(journal, start, end)
    if selection.person:
        person = people.find(journal, selection.person)
        kept_notes = [note for note in kept_notes if person and note.person == person.name]
    if selection.recording or only_latest:
        kept_notes = [
            note
            for note in kept_notes
            if any(e.started <= note.moment <= e.ended and e.person == note.person for e in chosen)
        ]
    if selection.person or selection.recording or only_latest:
        live = [entry for entry in chosen if entry.live]
        pauses = [p for p in pauses if any(e.started < p[1] and p[0] < e.ended for e in live)]
    return Log(selection, recordings, kept_notes, pauses)


def of_person(log: Log, name: str | None) -> Log:
    """Just one person's part of a log. None picks what has been given no name."""
    recordings = [(entry, found) for entry, found in log.recordings if entry.person == name]
    return replace(log, recordings=recordings, notes=[n for n in log.notes if n.person == name])


def _is_in(entry: Entry, item: Item, start: float, end: float) -> bool:
    last_s = item.end_s - 1e-3 if item.reason else item.start_s
    return entry.started + item.start_s < end and entry.started + last_s >= start


def _named(journal: Journal, selection: Selection) -> list[Entry]:
    """A name that matches nothing is a mistake, and must not pass for a quiet night."""
    found = entries.everything(journal)
    if selection.person:
        if not (person := people.find(journal, selection.person)):
            raise EyesignError(f"The journal has nobody called {selection.person}.")
        found = [entry for entry in found if entry.person == person.name]
    if wanted := selection.recording:
        path = str(Path(wanted).absolute())
        found = [e for e in found if wanted == e.id or path == e.path] or [
            e for e in found if wanted.casefold() in (e.name.casefold(), e.id[:12])
        ]
        if not found:
            raise EyesignError(f"The journal has no recording called {wanted}.")
    return found
