"""Chooses the writer for a format, for both the window and the command."""

import re
import time
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path

from eyesign.app.services.storage import with_journal
from eyesign.core import settings
from eyesign.core.config import Format
from eyesign.core.errors import DamagedJournalError, EyesignError
from eyesign.core.exports import tabular, timelines
from eyesign.core.exports.rows import Progress
from eyesign.core.journal import damage, outbox, query, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.records import Recording, Who, everybody_in
from eyesign.core.requests import Selection
from eyesign.core.stats import night, visit
from eyesign.core.stats.comparison import Question
from eyesign.core.stats.full_log import FullLog
from eyesign.core.system import dates, paths
from eyesign.core.system.atomic import replacing, write, writing
from eyesign.core.system.intervals import Hours

ONE_RECORDING = {
    Format.EAF: timelines.write_eaf,
    Format.BORIS: timelines.write_boris,
    Format.VTT: timelines.write_vtt,
}
PRINTED = (Format.PDF, Format.HANDOVER, Format.VISIT)
SUFFIXES = (
    {form: f".{form}" for form in Format}
    | {Format.BORIS: ".xlsx", Format.LABELS: ".csv"}
    | dict.fromkeys(PRINTED, ".pdf")
)

_NOTHING = "Nothing was watched or analysed in this selection."
_TABLES = {
    Format.CSV: tabular.write_csv,
    Format.XLSX: tabular.write_xlsx,
    Format.JSON: tabular.write_json,
    Format.LABELS: tabular.write_labels,
}


@dataclass(frozen=True)
class Extras:
    """What only the handover and the doctor's report take."""

    hours: Hours | None = None
    """By default, those of the saved settings."""
    compared: Question | date | None = None
    pictures: bool = False


def export(
    form: Format,
    selection: Selection,
    path: Path,
    extras: Extras | None = None,
    progress: Progress = lambda _: None,
) -> str:
    """Write the file, or nothing at all. Return what the user should be told, if anything.

    A format that holds one recording may be given a folder, which gets a file for each.
    """
    if form in (Format.HANDOVER, Format.VISIT) and selection.recording is not None:
        raise EyesignError("This report covers nights, not one recording. Choose it by its dates.")
    attempt = partial(_export, form, selection, path, extras or Extras(), progress)
    try:
        return attempt()
    except (DamagedJournalError, ValueError, LookupError, TypeError, ArithmeticError):
        # A garbled row can be read without complaint, and fail only where it is used.
        if not (notice := damage.repair_if_damaged()):
            raise
    try:
        return f"{attempt()} {notice}".strip()
    except EyesignError as error:
        raise EyesignError(f"{error} {notice}") from error


def _export(
    form: Format, selection: Selection, path: Path, extras: Extras, progress: Progress
) -> str:
    hours = extras.hours or settings.load()[0].hours
    with Journal() as journal, ExitStack() as stack:
        lacking = outbox.deliver_for_reading(journal)
        stack.enter_context(journal.snapshot())
        _refuse_precious(journal, path)
        if form is Format.HANDOVER:
            remark = _handover(journal, selection, hours, path)
        elif form in ONE_RECORDING:
            remark = _timelines(journal, form, selection, path, progress)
        else:
            if form is Format.VISIT:
                write(path, _visit(journal, selection, hours, extras, progress))
            elif form is Format.PDF:
                write(path, _full_log(journal, selection, progress))
            else:
                with writing(path) as file:
                    _TABLES[form](journal, selection, file, progress)
            remark = "" if lacking or any(query.each_recording(journal, selection)) else _NOTHING
    return f"{remark} {lacking}".strip()


@with_journal
def suggestion(journal: Journal, form: Format, selection: Selection) -> str | None:
    """Return a file name that says whose the export is, or None if it needs a folder."""
    chosen = list(query.each_recording(journal, selection))
    if len(chosen) == 1 and (selection.recording or form in ONE_RECORDING):
        return _file_name(chosen[0].person, _title(chosen[0])) + SUFFIXES[form]
    if chosen and form in ONE_RECORDING:
        return None
    names = {selection.person} if selection.person else {each.person for each in chosen}
    when = {
        Format.HANDOVER: f"handover-{selection.first_day}",
        Format.VISIT: f"visit-{selection.last_day}",
    }.get(form, str(date.today()))
    return _file_name("eyesign", names.pop() if len(names) == 1 else None, when) + SUFFIXES[form]


def _title(recording: Recording) -> str:
    if recording.live:
        return f"{recording.name}-{dates.local(recording.started):%Y-%m-%d-%H%M%S}"
    return recording.name.removesuffix(recording.file.suffix)


def _file_name(*parts: str | None) -> str:
    """Join the parts into a name that every system takes, and that hides nothing."""
    shortened = (part.encode()[-100:].decode(errors="ignore") for part in parts if part)
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.', "-", "-".join(shortened))


def _timelines(
    journal: Journal, form: Format, selection: Selection, path: Path, progress: Progress
) -> str:
    def save(recording: Recording, file: Path) -> None:
        with replacing(file) as temporary:
            ONE_RECORDING[form](journal, recording, selection, temporary)

    if not (chosen := {each.id: each for each in query.each_recording(journal, selection)}):
        raise EyesignError("There is no recording in this selection.")
    if path.is_dir():
        # Half a study would pass for a whole one, so a stop or a failure takes back every file.
        with ExitStack() as undo:
            for done, recording in enumerate(chosen.values()):
                progress(done / len(chosen))
                stem = _file_name(recording.person, _title(recording))
                # Somebody may have gone on coding in an earlier export.
                files = (path / f"{stem}{f' ({n})' * (n > 1)}{SUFFIXES[form]}" for n in count(1))
                save(recording, new := next(file for file in files if not file.exists()))
                undo.callback(new.unlink, missing_ok=True)
            undo.pop_all()
        return ""
    told = sorted({f"{e.name} ({e.person or 'no name'})" for e in chosen.values()})
    if selection.recording and (told[1:] or selection.recordings[1:]):
        raise EyesignError(
            f"This format holds one recording, and {len(chosen)} are meant: {', '.join(told[:5])}. "
            "Name one, or give a folder to get a file for each."
        )
    latest = next(chosen[id] for id in recordings.latest_first(journal) if id in chosen)
    save(latest, path)
    if len(chosen) == 1:
        return ""
    return (
        f"This is the latest of {len(chosen)} recordings: {latest.name} "
        f"({latest.person or 'no name'}). Give a folder to get a file for each."
    )


def _handover(journal: Journal, selection: Selection, hours: Hours, path: Path) -> str:
    from eyesign.app.present import handover_report

    shift = night.to_report(journal, selection, hours, now := time.time())
    person = query.known_name(journal, selection.person)
    beds = [Who(person)] if person else night.everybody(journal, hours, shift.day)
    nights = [night.summarise(journal, each, hours, shift.day, now) for each in beds]
    write(path, handover_report.laid_out(shift, nights).printed())
    if not any(n.count.observed_s or any(gap.reason for gap in n.gaps) for n in nights):
        when = (dates.date_and_time(moment) for moment in (shift.start, shift.end))
        return "Nothing was watched or analysed from {} to {}.".format(*when)
    if shift != hours.last_night(now) and not (selection.first_day or selection.last_day):
        return f"Last night was not watched, so this is the night of {shift.day}."
    return ""


def _full_log(journal: Journal, selection: Selection, progress: Progress) -> bytes:
    from eyesign.app.present import report

    everybody = query.everybody(journal, selection) or [Who(selection.person)]

    def read(done: int, who: Who) -> FullLog:
        progress(done / (len(everybody) + 2))
        return FullLog(journal, selection, who)

    return report.full_log(map(read, count(1), everybody))


def _visit(
    journal: Journal, selection: Selection, hours: Hours, extras: Extras, progress: Progress
) -> bytes:
    from eyesign.app.present import report

    everybody = everybody_in(list(query.each_recording(journal, selection)), [])
    if isinstance(extras.compared, Question):
        everybody = [extras.compared.who]
    everybody = everybody or [Who(query.known_name(journal, selection.person))]

    def prepare(done: int, who: Who) -> visit.Visit:
        progress(done / (len(everybody) + 2))
        return visit.prepare(journal, selection, who, hours, extras.compared, extras.pictures)

    return report.for_visit(map(prepare, count(1), everybody))


def _refuse_precious(journal: Journal, path: Path) -> None:
    precious = recordings.videos(journal) if path.exists() else []
    precious += [*paths.home().glob(f"{journal.path.name}*"), settings.settings_path()]
    if path.exists() and any(other.exists() and path.samefile(other) for other in precious):
        raise EyesignError(f"{path} is a video or one of eyesign's own files. Choose another name.")
