"""Chooses the writer for a format, for both the window and the command."""

from collections.abc import Callable
from pathlib import Path

from eyesign.core.config import Format
from eyesign.core.errors import EyesignError
from eyesign.core.exports import tabular, timelines
from eyesign.core.journal import recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.query import Extract, Selection, gather
from eyesign.core.settings import settings_path
from eyesign.core.system import paths
from eyesign.core.system.atomic import replacing

ONE_RECORDING = (Format.EAF, Format.BORIS, Format.VTT)
SUFFIXES = {form: f".{form}" for form in Format} | {Format.BORIS: ".xlsx", Format.LABELS: ".csv"}


def _write_pdf(extract: Extract, path: Path) -> None:
    from eyesign.app.present.report import write_report

    write_report(extract, path)


_WRITERS: dict[Format, Callable[[Extract, Path], None]] = {
    Format.CSV: tabular.write_csv,
    Format.XLSX: tabular.write_xlsx,
    Format.JSON: tabular.write_json,
    Format.LABELS: tabular.write_labels,
    Format.EAF: timelines.write_eaf,
    Format.BORIS: timelines.write_boris,
    Format.VTT: timelines.write_vtt,
    Format.PDF: _write_pdf,
}


def export(form: Format, selection: Selection, path: Path) -> Extract:
    with Journal() as journal:
        extract = gather(journal, selection, only_latest=form in ONE_RECORDING)
        precious = [Path(each.path) for each in recordings.everything(journal) if each.path]
        precious += [*paths.home().glob(f"{journal.path.name}*"), settings_path()]
    if path.exists() and any(other.exists() and path.samefile(other) for other in precious):
        raise EyesignError(f"{path} is a video or one of eyesign's own files. Choose another name.")
    if form in ONE_RECORDING and not extract.recordings:
        raise EyesignError("There is no recording in this selection.")
    with replacing(path) as temporary:
        _WRITERS[form](extract, temporary)
    return extract
