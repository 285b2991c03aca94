"""Backs up and restores all that eyesign has stored."""

import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from eyesign.core.errors import EyesignError, JournalError, RefusedError
from eyesign.core.journal import clips, erase, face_clips, outbox
from eyesign.core.journal.damage import check_pages
from eyesign.core.journal.database import JOURNAL, Journal, explained
from eyesign.core.settings import settings_path
from eyesign.core.system import paths, removal
from eyesign.core.system.atomic import replacing, scratch_folder
from eyesign.core.system.owners import NOBODY


def back_up(journal: Journal, target: Path) -> None:
    """Write the journal, settings and clips into one zip file."""
    outbox.deliver(journal)
    home = paths.home()
    with (
        replacing(target) as temporary,
        zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as archive,
        scratch_folder() as scratch,
    ):
        journal.run("VACUUM INTO ?", str(scratch / JOURNAL))
        with Journal(scratch / JOURNAL, reading=True) as copy:
            # In a backup they would outlive the days that the caregiver agreed to.
            if face_clips.sizes(copy):
                face_clips.delete_unanswered(copy)
                copy.run("VACUUM")
        archive.write(scratch / JOURNAL, JOURNAL)
        if settings_path().exists():
            archive.write(settings_path(), settings_path().name)
        for clip in clips.everything():
            archive.write(clip, clip.relative_to(home), zipfile.ZIP_STORED)


def made_at(backup: Path) -> float:
    """Return when a backup was made, from inside it: copying changes a file's own date."""
    with _opened(backup) as archive:
        return datetime(*archive.getinfo(JOURNAL).date_time).timestamp()


def restore(journal: Journal, backup: Path) -> Path:
    """Replace what is stored with a backup, wholly or not at all.

    Returns the backup made of what was there.
    """
    erase.check_idle(journal)
    home = paths.home()
    with explained(), scratch_folder() as unpacked, scratch_folder() as replaced:
        with _opened(backup) as archive:
            archive.extractall(unpacked)
        with closing(sqlite3.connect(unpacked / JOURNAL)) as source:
            try:
                check_pages(source)
            except JournalError as error:
                raise EyesignError(f"{backup.name} cannot be restored: {error}.") from error
            kept = home / f"{erase.BEFORE_RESTORE}-{datetime.now():%Y%m%d-%H%M%S-%f}.zip"
            back_up(journal, kept)
            for part in unpacked.rglob("*"):
                part.chmod(0o700 if part.is_dir() else 0o600)
            # The files go first, since one may be open and only their moves can be taken back.
            with ExitStack() as undo:
                for path in (clips.folder(), settings_path()):
                    restored = unpacked / path.name
                    if restored.exists() or path == clips.folder():
                        _move(path, replaced / path.name, undo)
                        _move(restored, path, undo)
                source.backup(journal.connection)
                undo.pop_all()
        journal.migrate()
    # A backup may be made in mid-watch. That watch ends there: it neither goes on nor has crashed.
    with journal.transaction():
        journal.run("UPDATE recordings SET owner = iif(live, NULL, ?) WHERE owner NOTNULL", NOBODY)
        journal.run("DELETE FROM alarms")
    return kept


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    if source.exists():
        try:
            removal.patiently(partial(source.rename, target))
        except PermissionError as error:
            raise RefusedError(
                "Nothing was restored, because a clip or the settings file is open in another "
                "program. Close it and try again."
            ) from error
        undo.callback(removal.patiently, partial(target.rename, source))


@contextmanager
def _opened(backup: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(backup) as archive:
            archive.getinfo(JOURNAL)
            yield archive
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise EyesignError(f"{backup.name} is not an eyesign backup, or is damaged.") from error
