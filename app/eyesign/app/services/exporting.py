"""Chooses the writer for a format, for both the window and the command."""

from collections.abc import Callable
from pathlib import Path

from eyesign.core.config import Format
from eyesign.core.errors import EyesignError
from eyesign.core.exports import tabular, timelines
from eyesign.core.journal import recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.query import Log, Selection, gather
from eyesign.core.system import paths
from eyesign.core.system.atomic import replacing

ONE_RECORDING = (Format.EAF, Format.BORIS, Format.VTT)
SUFFIXES = {form: f".{form}" for form in Format} | {Format.BORIS: ".xlsx", Format.LABELS: ".csv"}


def _write_pdf(log: Log, path: Path) -> None:
    from eyesign.app.present.report import write_report

    write_report(log, path)


_WRITERS: dict[Format, Callable[[Log, Path], None]] = {
    Format.CSV: tabular.write_csv,
    Format.XLSX: tabular.write_xlsx,
    Format.JSON: tabular.write_json,
    Format.LABELS: tabular.write_labels,
    Format.EAF: timelines.write_eaf,
    Format.BORIS: timelines.write_boris,
    Format.VTT: timelines.write_vtt,
    Format.PDF: _write_pdf,
}


def export(form: Format, selection: Selection, path: Path) -> Log:
    with Journal() as journal:
        log = gather(journal, selection, only_latest=form in ONE_RECORDING)
        precious = [Path(entry.path) for entry in recordings.everything(journal) if entry.path]
        precious += [*paths.home().glob(f"{journal.path.name}*"), paths.home() / "settings.json"]
    if path.exists() and any(other.exists() and path.samefile(other) for other in precious):
        raise EyesignError(f"{path} is a video or one of eyesign's own files. Choose another name.")
    if form in ONE_RECORDING and not log.recordings:
        raise EyesignError("There is no recording in this selection.")
    with replacing(path) as temporary:
        _WRITERS[form](log, temporary)
    return log
