"""The part of the journal that is to be exported or summarised."""

import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from eyesign.core.errors import EyesignError
from eyesign.core.journal import notes, people, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.records import Note, Recording, ReviewedEvent, Who, everybody_in
from eyesign.core.requests import Selection
from eyesign.core.system.intervals import Interval, overlaps

_PART_S = 28 * 86400
AROUND_S = 30 * 60
"""How long before and after a care note its episodes are counted."""


def everybody(journal: Journal, selection: Selection) -> list[Who]:
    """Return whoever has a recording or a care note in a selection."""
    kinds = {(r.who, r.person or r.name): r for r in each_recording(journal, selection)}
    return everybody_in(list(kinds.values()), each_note(journal, selection))


def while_watched(pauses: list[Interval], filmed: list[Recording]) -> list[Interval]:
    """Return the sound pauses during which one of these recordings was being watched."""
    live = [recording.interval for recording in filmed if recording.live]
    return [pause for pause in pauses if any(overlaps(pause, each) for each in live)]


def parts(journal: Journal, selection: Selection) -> list[Interval]:
    """Split all time into spans that each hold little enough of the selection to read at once."""
    rows = journal.run(
        "SELECT CAST(started / ?1 AS INT) * ?1 FROM recordings "
        "UNION SELECT CAST(moment / ?1 AS INT) * ?1 FROM notes ORDER BY 1",
        _PART_S,
    )
    edges = [edge for (edge,) in rows[1:] if selection.start < edge < selection.end]
    return list(pairwise([-math.inf, *edges, math.inf]))


def each_recording(journal: Journal, selection: Selection) -> Iterator[Recording]:
    """Yield a selection's recordings in the order in which they were filmed."""
    for start, end in parts(journal, selection):
        span = max(start, selection.start), min(end, selection.end)
        yield from (e for e in recordings_in(journal, selection, *span) if e.started >= start)


def known_name(journal: Journal, name: str | None) -> str | None:
    """Return a name as it is stored. An unknown one raises, or it would pass for a quiet night."""
    if name is None:
        return None
    if not (person := people.find(journal, name)):
        names = ", ".join(each.name or "" for each in people.everyone(journal))
        others = f" There is: {names}." if names else ""
        raise EyesignError(f"The journal has nobody called “{name}”.{others}")
    return person.name


def within(
    recording: Recording, found: list[ReviewedEvent], selection: Selection
) -> list[ReviewedEvent]:
    """Return the episodes that start in the selection's time, and the gaps that touch it."""
    start, end = selection.start, selection.end

    def is_in(event: ReviewedEvent) -> bool:
        last_s = event.end_s - 1e-3 if event.reason else event.start_s
        return recording.started + event.start_s < end and recording.started + last_s >= start

    return list(filter(is_in, found))


def each_note(journal: Journal, selection: Selection) -> Iterator[Note]:
    for start, end in parts(journal, selection):
        span = max(start, selection.start), min(end, selection.end)
        yield from their_notes(journal, selection, notes.between(journal, *span))


def their_notes(journal: Journal, selection: Selection, found: list[Note]) -> list[Note]:
    """Return those of these notes that are of the selection's person and recordings."""
    if name := known_name(journal, selection.person):
        found = [note for note in found if note.person == name]
    if selection.recording:
        chosen = recordings_in(journal, selection, selection.start, selection.end)
        found = [note for note in found if any(map(note.is_during, chosen))]
    return found


def recordings_in(
    journal: Journal, selection: Selection, start: float, end: float
) -> list[Recording]:
    """Return the recordings of the selection's person and name that touch this time."""
    name = known_name(journal, selection.person)
    found = [
        each for each in recordings.between(journal, start, end) if name in (None, each.person)
    ]
    if selection.recording is None:
        return found
    known = journal.run(
        "SELECT id, name, path FROM recordings WHERE ?1 IS NULL OR person = ?1", name
    )
    ids = {id for id, _, _ in known}.intersection(selection.recordings)
    for wanted in set(selection.recordings) - ids:
        path, folded = str(Path(wanted).absolute()), wanted.casefold()
        called = {id for id, _, video in known if path == video} or {
            id
            for id, title, video in known
            if folded in (title.casefold(), id[:12], Path(video or id).name.casefold())
        }
        if not called:
            raise EyesignError(f"The journal has no recording called “{wanted}”.")
        ids |= called
    return [each for each in found if each.id in ids]
