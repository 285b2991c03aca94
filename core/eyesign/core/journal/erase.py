"""Deletes what eyesign has stored, unless it is still being written."""

import math
import shutil
from pathlib import Path

from eyesign.core.errors import EyesignError
from eyesign.core.journal import clips, moments, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.settings import settings_path
from eyesign.core.system import paths

BEFORE_RESTORE = "before-restore"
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


def erase_person(journal: Journal, name: str) -> None:
    """The person's profile, lessons, notes, log and clips. Their video files are not eyesign's."""
    with journal.transaction():
        check_idle(journal, name)
        theirs = [each for each in recordings.everything(journal) if each.person == name]
        journal.run("DELETE FROM people WHERE name = ?", name)
    for recording in theirs:
        shutil.rmtree(clips.folder() / recording.id, ignore_errors=True)
    _compact(journal)


def erase_recording(journal: Journal, recording_id: str) -> None:
    check_idle(journal, recording_id=recording_id)
    recordings.delete(journal, recording_id)
    shutil.rmtree(clips.folder() / recording_id, ignore_errors=True)
    _empty_the_log(journal)


def erase_kept_moments(journal: Journal) -> None:
    """Those that nobody has answered. It does not compact, which would hold up live watching."""
    for id in moments.filmed_before(journal, math.inf):
        moments.delete(journal, id)
    _empty_the_log(journal)


def erase_everything(journal: Journal) -> None:
    with journal.transaction():
        check_idle(journal)
        for table in _TABLES:
            journal.run(f"DELETE FROM {table}")
    for folder in (clips.folder(), paths.phones()):
        shutil.rmtree(folder, ignore_errors=True)
    for path in [settings_path(), *leftovers()]:
        path.unlink(missing_ok=True)
    # It is emptied and not removed, since it may be open.
    for log in paths.home().glob("eyesign.log*"):
        log.write_bytes(b"")
    _compact(journal)


def leftovers() -> list[Path]:
    """Old copies that eyesign kept for safety. They may hold anybody's data."""
    return [*paths.home().glob(f"{BEFORE_RESTORE}-*.zip"), *paths.home().glob("*.damaged-*")]


def _compact(journal: Journal) -> None:
    journal.run("VACUUM")
    _empty_the_log(journal)


def _empty_the_log(journal: Journal) -> None:
    # Deleted rows would otherwise linger in the write-ahead log.
    journal.run("PRAGMA wal_checkpoint(TRUNCATE)")
