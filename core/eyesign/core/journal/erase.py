"""Deletes what eyesign has stored, from the journal and from every older copy that it keeps.

A file may be open in another program, so each deletion returns the files that are left.
"""

import json
import logging
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from eyesign.core.errors import EyesignError, JournalError, RefusedError
from eyesign.core.journal import clips, cuts, face_clips, outbox, people, recordings
from eyesign.core.journal.database import JOURNAL, Journal, explained
from eyesign.core.journal.salvage import salvage
from eyesign.core.person import same_person
from eyesign.core.settings import settings_path
from eyesign.core.system import locks, paths, removal
from eyesign.core.system.atomic import SCRATCH, remove_unfinished, replacing, scratch_folder

BEFORE_RESTORE = "before-restore"
Deletion = Callable[[Journal], object]


def check_idle(journal: Journal, name: str | None = None, recording_id: str | None = None) -> None:
    """Refuse while any process is writing all that is stored, or the part of it that is named."""
    for each in recordings.everything(journal):
        named = name in (None, each.person) and recording_id in (None, each.id)
        if named and each.is_being_written:
            raise RefusedError("Stop watching and analysing first.")


def erase_person(journal: Journal, name: str) -> list[Path]:
    """Delete a person's profile, lessons, notes, log and clips, but not their video files."""

    def delete(copy: Journal) -> None:
        # An older copy may know them by an earlier name, or have their video under nobody's.
        names = {each.person for each in recordings.everything(copy) if each.id in theirs}
        names |= {each.name for each in people.everyone(copy) if same_person(each.name, name)}
        _delete_recordings(copy, theirs)
        for each in names - others:
            copy.run("DELETE FROM people WHERE name = ?", each)

    with _deleting(journal):
        check_idle(journal, name)
        theirs = {each.id for each in recordings.everything(journal) if each.person == name}
        others = {person.name for person in people.everyone(journal)} - {name}
        return _erase_everywhere(journal, delete, name) + clips.discard(theirs)


def erase_recording(journal: Journal, recording_id: str) -> list[Path]:
    with _deleting(journal):
        check_idle(journal, recording_id=recording_id)
        left = _erase_everywhere(journal, partial(_delete_recordings, ids={recording_id}))
        return left + clips.discard({recording_id})


def erase_kept_moments(journal: Journal) -> list[Path]:
    """Delete the kept moments that nobody has answered."""
    with _deleting(journal):
        return _erase_everywhere(journal, face_clips.delete_unanswered)


def erase_everything(journal: Journal) -> list[Path]:
    with _deleting(journal):
        check_idle(journal)
        for (table,) in journal.run("SELECT name FROM sqlite_master WHERE type = 'table'"):
            # Without its receipts, a running watch would deliver again what has just been deleted.
            if table != "receipts":
                journal.run(f"DELETE FROM {table}")
        left = clips.discard({each.name for each in clips.folder().glob("*")})
        copies = _found(f"{BEFORE_RESTORE}-*.zip", "*.damaged-*", f"{SCRATCH}*")
        known = [paths.phones(), paths.certificates(), paths.computer_id()]
        left += removal.remove([*known, settings_path(), *copies])
        # It is emptied and not removed, since it may be open.
        for log in _found("eyesign.log*"):
            try:
                log.write_bytes(b"")
            except OSError:
                left.append(log)
        return left


def sweep() -> None:
    """Finish any deletion that an open file, a full disk or a crash held up."""
    clips.sweep()
    remove_unfinished(paths.home())
    if _uncompacted().exists():
        with suppress(JournalError), Journal() as journal:
            _compact(journal)


@contextmanager
def _deleting(journal: Journal) -> Iterator[None]:
    """Open a transaction after which the journal is compacted, at once or by a later `sweep`.

    Files are deleted inside it, so that what a crash leaves is still listed, to be deleted again.
    """
    # Rows that wait in the outbox, or that a repair is carrying over, would come back.
    outbox.deliver(journal)
    with explained(), locks.waiting_for("repair"), journal.transaction():
        yield
        remove_unfinished(paths.home())
        with suppress(OSError):
            _uncompacted().touch(mode=0o600)
    _compact(journal)


def _delete_recordings(journal: Journal, ids: set[str]) -> None:
    for recording in filter(None, (recordings.get(journal, id) for id in ids)):
        # Its neighbours may hold a scrap of its squeeze, and a waiting job would bring it back.
        for each in filter(None, [recording, recordings.after(journal, recording)]):
            cuts.link(journal, None, each)
        query = "DELETE FROM queue WHERE path = ? AND (person IS NULL OR person = ?)"
        journal.run(query, recording.path, recording.person)
        recordings.delete(journal, recording.id)


def _compact(journal: Journal) -> None:
    """Clear the scraps of deleted rows. They are out of the journal even if this fails."""
    done = True
    for step in ("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
        try:
            done &= not any(busy for busy, *_ in journal.run(step))
        except JournalError as error:
            logging.getLogger(__name__).warning("Compacting the journal failed: %s", error)
            done = False
    if done:
        removal.remove([_uncompacted()])


def _uncompacted() -> Path:
    return paths.home() / "uncompacted"


def _found(*patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in paths.home().glob(pattern)]


def _erase_everywhere(journal: Journal, delete: Deletion, name: str | None = None) -> list[Path]:
    """Make a deletion in the journal, and in the damaged files and backups that eyesign kept."""
    delete(journal)
    left = removal.remove(_found(f"{SCRATCH}*", f"{outbox.GARBLED}.damaged-*"))
    for path in _found(f"{JOURNAL}.damaged-*[0-9]", f"{BEFORE_RESTORE}-*.zip", "*.json.damaged-*"):
        try:
            if path.suffix == ".zip":
                _erase_from_backup(path, delete, name)
            elif path.name.startswith(JOURNAL):
                _erase_from_journal(path, delete)
            else:
                path.write_bytes(_without_person(path.read_bytes(), name))
        except (EyesignError, OSError, zipfile.BadZipFile, zlib.error, KeyError):
            left.append(path)
    return left


def _erase_from_journal(path: Path, delete: Deletion) -> set[str]:
    """Leave only its readable rows, less the deleted ones. Return the recordings that went."""
    with scratch_folder() as scratch:
        salvage(path, scratch / JOURNAL)
        with Journal(scratch / JOURNAL) as copy:
            before = set(recordings.latest_first(copy))
            with copy.transaction():
                delete(copy)
            gone = before - set(recordings.latest_first(copy))
            with replacing(path) as temporary:
                copy.run("VACUUM INTO ?", str(temporary))
    for suffix in ("-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    return gone


def _erase_from_backup(path: Path, delete: Deletion, name: str | None) -> None:
    with (
        scratch_folder() as scratch,
        replacing(path) as temporary,
        zipfile.ZipFile(path) as old,
        zipfile.ZipFile(temporary, "w") as new,
    ):
        gone = _erase_from_journal(Path(old.extract(JOURNAL, scratch)), delete)
        for member in old.infolist():
            if member.filename == settings_path().name:
                new.writestr(member, _without_person(old.read(member), name))
            elif Path(member.filename).parent.name not in gone:
                is_journal = member.filename == JOURNAL
                source = (scratch / JOURNAL).open("rb") if is_journal else old.open(member)
                with source, new.open(member, "w", force_zip64=True) as target:
                    shutil.copyfileobj(source, target)


def _without_person(settings: bytes, name: str | None) -> bytes:
    """Take a person's name off the cameras in a settings file's text, which may be broken."""
    spellings = (re.escape(json.dumps(name, ensure_ascii=each)) for each in (True, False))
    return re.sub(rf'("person"\s*:\s*)(?:{"|".join(spellings)})'.encode(), rb"\1null", settings)
