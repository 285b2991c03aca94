"""What caregivers write: care notes, handover notes, dated changes, duties and sound pauses.

A note is never overwritten or removed without keeping what it said, until its person is deleted.
"""

from dataclasses import astuple, replace

from eyesign.core import settings
from eyesign.core.errors import EyesignError
from eyesign.core.journal import people
from eyesign.core.journal.database import Journal
from eyesign.core.records import MAX_CHANGE, MAX_HANDOVER, Change, Handover, Note, Who

_SAID = "person, moment, care, text, bed, dose"
_SAME_HANDOVER = "person IS ? AND bed IS ? AND moment = ?"


def add(journal: Journal, note: Note) -> None:
    """Store a note, unless one with its id is there."""
    with journal.transaction():
        row = dict(vars(note), person=people.named(journal, note.person).name)
        journal.put("notes", row, keeping=row)


def correct(journal: Journal, note: Note, now: float) -> None:
    """Make the note with this id read so. One that has gone with its person stays gone."""
    with journal.transaction():
        if not (before := get(journal, note.id)):
            return
        note = replace(note, person=people.named(journal, note.person).name)
        if note != before:
            kept = f"(note, replaced, {_SAID}) SELECT id, ?, {_SAID} FROM notes WHERE id = ?"
            # What a deleted note said was kept as it was deleted.
            journal.run(f"INSERT INTO earlier_notes {kept} AND NOT deleted", now, note.id)
            journal.put("notes", vars(note), keeping=["id"])


def delete(journal: Journal, note_id: str, now: float) -> None:
    with journal.transaction():
        if note := get(journal, note_id):
            correct(journal, replace(note, deleted=True), now)


def get(journal: Journal, note_id: str) -> Note | None:
    return next(iter(_where(journal, "id = ?", note_id)), None)


def between(journal: Journal, start: float, end: float, deleted_too: bool = False) -> list[Note]:
    wanted = "moment >= ? AND moment < ? AND deleted <= ? ORDER BY moment"
    return _where(journal, wanted, start, end, deleted_too)


def corrected(journal: Journal, start: float, end: float) -> list[Note]:
    """Return the notes of this time that have an earlier wording."""
    wanted = "moment >= ? AND moment < ? AND NOT deleted AND id IN (SELECT note FROM earlier_notes)"
    return _where(journal, f"{wanted} ORDER BY moment", start, end)


def earlier(journal: Journal, note_id: str) -> list[tuple[float, Note]]:
    """Return each earlier wording, the oldest first, with when it was replaced or deleted."""
    query = f"SELECT replaced, {_SAID} FROM earlier_notes WHERE note = ? ORDER BY rowid"
    rows = journal.run(query, note_id)
    return [(when, replace(Note(*said), id=note_id, dose=dose)) for when, *said, dose in rows]


def last_medicines(journal: Journal, who: Who, most: int) -> list[Note]:
    """Return the latest note of each medicine that they were given, the newest first."""
    # With max(), SQLite takes the other columns from the same row.
    wanted = (
        "person IS ?1 AND (?1 IS NOT NULL OR bed IS ?2) AND care = 'medicine' AND text != '' "
        "AND NOT deleted GROUP BY lower(text) HAVING max(moment) ORDER BY moment DESC LIMIT ?3"
    )
    return _where(journal, wanted, who.person, who.bed, most)


def _where(journal: Journal, condition: str, *values: object) -> list[Note]:
    return journal.read(Note, f"SELECT * FROM notes WHERE {condition}", *values)


def assign_unnamed(journal: Journal, bed: str, since: float, name: str) -> None:
    """Give a person the notes that were made at their bed before they were named."""
    with journal.transaction():
        person, unnamed = people.named(journal, name).name, "person IS NULL AND bed = ?"
        for table in ("notes", "earlier_notes"):
            query = f"UPDATE {table} SET person = ? WHERE {unnamed} AND moment >= ?"
            journal.run(query, person, bed, since)
        _move_handovers(journal, bed, since, Who(person))


def rename_bed(journal: Journal, bed: str, since: float, new_name: str) -> None:
    for table in ("notes", "earlier_notes"):
        query = f"UPDATE {table} SET bed = ? WHERE bed = ? AND moment >= ?"
        journal.run(query, new_name, bed, since)
    _move_handovers(journal, bed, since, Who(bed=new_name))


def _move_handovers(journal: Journal, bed: str, since: float, to: Who) -> None:
    """Move an unnamed bed's handover notes, of the shifts that had not ended by `since`."""
    hours = settings.load()[0].hours
    for note in journal.read(Handover, "SELECT * FROM handovers WHERE bed = ?", bed):
        if hours.latest(note.moment).end > since:
            _put_handover(journal, replace(note, text=""))
            theirs = handover_now(journal, replace(note, person=to.person, bed=to.bed))
            _put_handover(journal, replace(theirs, text=f"{theirs.text}\n{note.text}".strip()))


def handovers_between(journal: Journal, start: float, end: float) -> list[Handover]:
    query = "SELECT * FROM handovers WHERE moment >= ? AND moment < ? ORDER BY moment"
    return journal.read(Handover, query, start, end)


def save_handover(journal: Journal, note: Handover) -> None:
    """Replace the note at its moment, which outlives a change of hours. An empty one goes."""
    if len(note.text) > MAX_HANDOVER:
        raise EyesignError(f"A handover note has at most {MAX_HANDOVER:,} characters.")
    _put_handover(journal, note)


def _put_handover(journal: Journal, note: Handover) -> None:
    with journal.transaction():
        journal.run(f"DELETE FROM handovers WHERE {_SAME_HANDOVER}", *astuple(note)[:3])
        if note.text.strip():
            journal.put("handovers", vars(note))


def handover_now(journal: Journal, note: Handover) -> Handover:
    rows = journal.run(f"SELECT text FROM handovers WHERE {_SAME_HANDOVER}", *astuple(note)[:3])
    return replace(note, text=rows[0]["text"] if rows else "")


def rewrite_handover(journal: Journal, was: Handover, text: str) -> Handover:
    """Store new text, with the lines that another device has added or removed since `was`."""
    with journal.transaction():
        seen, stored = was.text.split("\n"), handover_now(journal, was).text.split("\n")
        gone, typed = {*seen} - {*stored, ""}, text.split("\n")
        lines = [line for line in typed if line not in gone]
        known = {*seen, *typed, ""}
        lines += [line for line in stored if line not in known]
        save_handover(journal, note := replace(was, text="\n".join(lines)))
    return note


def add_change(journal: Journal, change: Change) -> Change:
    """Store a change, once only, and return it as it was stored."""
    text = " ".join(change.text.split())
    if not 0 < len(text) <= MAX_CHANGE:
        raise EyesignError(f"Say what changed, in 1 to {MAX_CHANGE} characters.")
    with journal.transaction():
        stored = replace(change, person=people.named(journal, change.person).name, text=text)
        delete_change(journal, stored)
        row = (stored.person, stored.day.isoformat(), text, stored.at and f"{stored.at:%H:%M}")
        journal.run("INSERT INTO changes (person, day, text, at) VALUES (?, ?, ?, ?)", *row)
    return stored


def changes_of(journal: Journal, name: str | None) -> list[Change]:
    """Return a person's changes, the earliest first."""
    query = "SELECT person, day, text, at || ':00' AS at FROM changes WHERE person IS ?"
    return journal.read(Change, f"{query} ORDER BY day, at, text", name)


def delete_change(journal: Journal, change: Change) -> None:
    query = "DELETE FROM changes WHERE person IS ? AND day = ? AND text = ?"
    journal.run(query, change.person, change.day.isoformat(), change.text)


def save_duty(journal: Journal, name: str, started: float, ended: float) -> None:
    """Put somebody on duty in place of whoever was. With an empty name, nobody is."""
    journal.run("UPDATE duties SET ended = ?1 WHERE ended > ?1", started)
    journal.run("DELETE FROM duties WHERE ended <= started")
    if name:
        journal.run("INSERT INTO duties VALUES (?, ?, ?)", started, ended, name)


def on_duty(journal: Journal, start: float, end: float | None = None) -> list[str]:
    """Return who was on duty at a moment, or from it until `end`, the latest last."""
    wanted = "ended > ?1 AND (started <= ?1 OR started < ?2) GROUP BY name ORDER BY max(started)"
    return [name for (name,) in journal.run(f"SELECT name FROM duties WHERE {wanted}", start, end)]


def save_pause(journal: Journal, started: float, ended: float) -> None:
    journal.run("INSERT OR REPLACE INTO sound_pauses VALUES (?, ?)", started, ended)


def pauses_between(journal: Journal, start: float, end: float) -> list[tuple[float, float]]:
    query = "SELECT * FROM sound_pauses WHERE ended > ? AND started < ? ORDER BY started"
    return list(map(tuple, journal.run(query, start, end)))
