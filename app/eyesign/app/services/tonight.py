"""Tonight's list: what has lately happened at every bed, as the journal has it."""

import math
from dataclasses import dataclass

from eyesign.app.services import episodes, notes, storage
from eyesign.core.journal import recordings
from eyesign.core.monitor.service import MonitorService
from eyesign.core.records import Gap, Happening, Note, Who, everybody_in, moment_of
from eyesign.core.stats.counting import Count, PersonLog
from eyesign.core.system.intervals import Shift

HOURS = 16
"""The list goes back this long, or to the start of the night if that is earlier."""
_LISTED = 200


@dataclass(frozen=True)
class Tonight:
    shift: Shift
    """The last to have begun."""
    counts: dict[Who, Count]
    """For whoever was watched, the `Night.count` of that shift."""
    outside: dict[Who, Count]
    """The same for the rest of the time that is listed."""
    entries: list[Happening]
    """The newest first. Episodes marked false are among them, and those of videos are not."""


def read(monitor: MonitorService) -> Tonight:
    """Read the list. It raises `JournalError` if the journal cannot be read."""
    now = monitor.clock.wall()
    shift = monitor.settings.hours.latest(now)
    since, until = min(shift.start, now - HOURS * 3600), min(shift.end, now)
    with storage.opened() as journal:
        live = [each for each in recordings.between(journal, since, math.inf) if each.live]
        spans = [(since, now + 1)]
        logs = {who: PersonLog.read(journal, who, spans) for who in everybody_in(live, [])}
    entries: list[Happening] = [*notes.between(monitor, since, math.inf)]
    for log in logs.values():
        entries += [e for e in log.listed(since, math.inf) if any(r.live for r, _ in e.rows)]
        entries += log.faults(since, math.inf)
    return Tonight(
        shift,
        {who: log.count((shift.start, until)) for who, log in logs.items()},
        {who: log.count((since, shift.start), (until, now)) for who, log in logs.items()},
        sorted(entries, key=moment_of, reverse=True)[:_LISTED],
    )


def key_of(what: Happening) -> str:
    """Name an entry, so that a screen finds it again in the next reading. It is an episode's id."""
    if isinstance(what, Note):
        return what.id
    if isinstance(what, Gap):
        return f"{what.alarm and what.alarm.id} {what.start}"
    return episodes.id_of(*(what.watched or [row for row in what.rows if row[0].live])[0])
