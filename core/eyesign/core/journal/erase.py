"""Deletes what eyesign has stored, unless it is still being written.

A file may be open in another program, so each function that deletes files returns those left.
"""

import math
from pathlib import Path

from eyesign.core.errors import EyesignError
from eyesign.core.journal import clips, moments, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.settings import settings_path
from eyesign.core.system import paths, removal

BEFORE_RESTORE = "before-restore"
SCRATCH = "eyesign-scratch-"
# The rest go with these.
_TABLES = (
    "people",
    "recordings",
    "notes",
    "handovers",
    "changes",
    "sound_pauses",
    "queue",
    "cameras",
)


class InUseError(EyesignError):
    pass


def check_idle(journal: Journal, name: str | None = None, recording_id: str | None = None) -> None:
    """Refuse while any process is writing all that is stored, or the part of it that is named."""
    for each in recordings.everything(journal):
        named = name in (None, each.person) and recording_id in (None, each.id)
        if named and each.is_being_written:
            raise InUseError("Stop watching and analysing first.")


def erase_person(journal: Journal, name: str) -> list[Path]:
    """The person's profile, lessons, notes, log and clips. Their video files are not eyesign's."""
    with journal.transaction():
        check_idle(journal, name)
        theirs = [each for each in recordings.everything(journal) if each.person == name]
        journal.run("DELETE FROM people WHERE name = ?", name)
    left = clips.discard({each.id for each in theirs})
    _compact(journal)
    return left


def erase_recording(journal: Journal, recording_id: str) -> list[Path]:
    check_idle(journal, recording_id=recording_id)
    recordings.delete(journal, recording_id)
    left = clips.discard({recording_id})
    _empty_the_log(journal)
    return left


def erase_kept_moments(journal: Journal) -> None:
    """Those that nobody has answered. It does not compact, which would hold up live watching."""
    for id in moments.filmed_before(journal, math.inf):
        moments.delete(journal, id)
    _empty_the_log(journal)


def erase_everything(journal: Journal) -> list[Path]:
    with journal.transaction():
        check_idle(journal)
        for table in _TABLES:
            journal.run(f"DELETE FROM {table}")
    left = clips.discard({each.name for each in clips.folder().glob("*")})
    left += removal.remove([paths.phones(), settings_path(), *leftovers()])
    # It is emptied and not removed, since it may be open.
    for log in paths.home().glob("eyesign.log*"):
        try:
            log.write_bytes(b"")
        except OSError:
            left.append(log)
    _compact(journal)
    return left


def leftovers() -> list[Path]:
    """Old copies that eyesign kept for safety, or could not clear up. They may hold anybody."""
    patterns = (f"{BEFORE_RESTORE}-*.zip", "*.damaged-*", f"{SCRATCH}*")
    return [path for pattern in patterns for path in paths.home().glob(pattern)]


def _compact(journal: Journal) -> None:
    journal.run("VACUUM")
    _empty_the_log(journal)


def _empty_the_log(journal: Journal) -> None:
    # Deleted rows would otherwise linger in the write-ahead log.
    journal.run("PRAGMA wal_checkpoint(TRUNCATE)")
