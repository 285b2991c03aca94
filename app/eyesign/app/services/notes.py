"""The rules for what caregivers write: care notes, handover notes, dated changes and duties."""

import threading
from dataclasses import replace
from datetime import date, datetime

from eyesign.app.services.storage import QUICK_S, changing, with_journal
from eyesign.core.errors import RefusedError
from eyesign.core.journal import notes, people, places
from eyesign.core.journal.database import Journal, look_up, storable
from eyesign.core.monitor.service import MonitorService
from eyesign.core.records import MAX_NAME, Care, Change, Handover, Note, Subject, Who
from eyesign.core.stats import night
from eyesign.core.system import dates
from eyesign.core.system.intervals import DAY, Hours, Shift

_MEDICINES_OFFERED = 5
# Somebody who arrives this long before a shift begins or ends has come for what follows.
_EARLY_S = 2 * 3600
_NAMES_OFFERED_S = 28 * 86400
# The window and the phones write from different threads.
_writing = threading.Lock()

earlier_wordings = with_journal(notes.earlier)
read_handover = with_journal(notes.handover_now)
changes_of = with_journal(notes.changes_of)
delete_change = with_journal(notes.delete_change)


def save(monitor: MonitorService, note: Note, was: Note | None = None) -> Note:
    """Add a care note, or correct or restore the one that `was`. Return it as it is stored.

    A new note that is sent twice is added once. A correction is refused if the note has changed
    since `was`.
    """
    text, dose = (storable(each).strip() for each in (note.text, note.dose))
    name = was.on_duty if was else on_duty(monitor)
    note = replace(note, text=text, dose=dose, deleted=False, on_duty=name)
    if note.moment > monitor.clock.wall() and not (was and was.moment == note.moment):
        raise RefusedError("That time is still to come. Check the day.")
    if note.care == Care.OTHER and not note.text:
        raise RefusedError("Choose the care, or type a note.")
    with _writing:
        stored = find(monitor, note.id)
        if not was and stored:
            return stored
        if stored not in (None, was, note):
            raise RefusedError("Somebody has changed this note since, so it was left as it is.")
        write(monitor, note, is_new=not was)
    return note


def delete(monitor: MonitorService, was: Note) -> None:
    """Delete a care note, unless somebody has changed it since it read as `was`."""
    with _writing:
        if (stored := find(monitor, was.id) or was).deleted:
            return
        # Naming a bed or its person moves the note too, but changes nothing that it says.
        if replace(stored, bed=was.bed, person=was.person and stored.person) != was:
            raise RefusedError("Somebody has changed this note since, so it was left as it is.")
        write(monitor, replace(stored, deleted=True))


def write(monitor: MonitorService, note: Note, is_new: bool = False) -> None:
    """Give a note to the writer, which keeps it while the journal is locked or full."""
    # A name that the journal would refuse is refused now, while the caregiver can correct it.
    people.unknown(note.person)
    what = "deletion of the care note" if note.deleted else "care note"
    subject = Subject(what, note.person or note.bed or "", note.moment, note)
    if is_new:
        monitor.writer.promise(subject, notes.add, note)
    elif note.deleted:
        monitor.writer.promise(subject, notes.delete, note.id, monitor.clock.wall())
    else:
        monitor.writer.promise(subject, notes.correct, note, monitor.clock.wall())
    monitor.publish(note)


def find(monitor: MonitorService, id: str) -> Note | None:
    """Return a note as the journal will have it, once it has taken those that wait."""
    return _waiting(monitor).get(id) or look_up(lambda journal: notes.get(journal, id))


def between(
    monitor: MonitorService, start: float, end: float, deleted_too: bool = False
) -> list[Note]:
    """Return the notes of this time in order, each as `find` gives it."""
    # In this order, a note that is stored meanwhile is seen twice rather than never.
    waiting = _waiting(monitor)
    stored = look_up(lambda journal: notes.between(journal, start, end, deleted_too)) or []
    latest = ({note.id: note for note in stored} | waiting).values()
    wanted = [n for n in latest if start <= n.moment < end and (deleted_too or not n.deleted)]
    return sorted(wanted, key=lambda note: note.moment)


def _waiting(monitor: MonitorService) -> dict[str, Note]:
    return {each.note.id: each.note for each in monitor.writer.waiting if each.note}


def last_medicines(who: Who) -> list[Note]:
    """Return the latest note of each medicine that they had lately, the newest first."""
    return look_up(lambda journal: notes.last_medicines(journal, who, _MEDICINES_OFFERED)) or []


def on_duty(monitor: MonitorService) -> str | None:
    """Return who is on duty now. Answers and new notes carry that name."""
    now = monitor.clock.wall()
    return next(iter(look_up(lambda journal: notes.on_duty(journal, now)) or []), None)


def staff(monitor: MonitorService) -> list[str]:
    """Return who has been on duty lately, the latest first."""
    now = monitor.clock.wall()
    names = look_up(lambda journal: notes.on_duty(journal, now - _NAMES_OFFERED_S, now + 1))
    return (names or [])[::-1]


def go_on_duty(monitor: MonitorService, name: str, was: str | None = None) -> None:
    """Put somebody on duty until the night next begins or ends. An empty name is nobody.

    `was` is whom the screen showed. If it is given, refuse to replace somebody who came since.
    """
    if was is not None and on_duty(monitor) not in (None, was, name):
        raise RefusedError("Somebody else has gone on duty since. Save again to replace them.")
    now, hours = monitor.clock.wall(), monitor.settings.hours
    if len(name := " ".join(storable(name).split())) > MAX_NAME:
        raise RefusedError(f"A name has at most {MAX_NAME} characters.")
    today = dates.local(now).date()
    edges = [
        datetime.combine(today + days * DAY, edge).timestamp()
        for days in range(3)
        for edge in (hours.start, hours.end)
    ]
    with changing() as journal:
        notes.save_duty(journal, name, now, min(e for e in edges if e > now + _EARLY_S))


@with_journal
def add_change(journal: Journal, change: Change, today: date) -> Change:
    """Store a change of today or earlier, and return it as it was stored."""
    if change.day > today:
        raise RefusedError("That time is still to come. Check the day.")
    return notes.add_change(journal, change)


@with_journal
def bed_names(journal: Journal) -> list[str]:
    return sorted(places.chosen_names(journal).values())


@with_journal
def handover_of(journal: Journal, who: Who, hours: Hours, shift: Shift) -> Handover:
    return night.handovers_of(journal, who, hours, shift)[0]


def save_handover(was: Handover, text: str, wait_s: float = QUICK_S) -> Handover:
    """Save what was typed over `was`, and keep any lines that another device has added since."""
    with Journal(wait_s=wait_s) as journal:
        return notes.rewrite_handover(journal, was, storable(text))
