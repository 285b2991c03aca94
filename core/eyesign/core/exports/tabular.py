"""The exports that may hold many recordings: CSV, XLSX, JSON and training labels.

Each goes from the journal to the file a part at a time, so its memory does not grow with the log.
"""

import time
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, TypeVar

import msgspec
from msgspec.structs import astuple

from eyesign.core.errors import EyesignError
from eyesign.core.exports import rows, sheets
from eyesign.core.exports.rows import LogRow, Progress, RecordingRow
from eyesign.core.journal import events, query
from eyesign.core.journal.database import Journal
from eyesign.core.records import Verdict
from eyesign.core.requests import Selection
from eyesign.core.system import dates

JSON_VERSION = 1
R = TypeVar("R", LogRow, RecordingRow)
_LABELS = {Verdict.REAL: "closure", Verdict.UNSURE: "unsure", None: "unsure"}


def write_csv(journal: Journal, selection: Selection, file: IO[bytes], progress: Progress) -> None:
    sheets.write_csv(file, _table(LogRow, rows.log_rows(journal, selection, progress)))


def write_xlsx(journal: Journal, selection: Selection, file: IO[bytes], progress: Progress) -> None:
    log = _table(LogRow, rows.log_rows(journal, selection, progress))
    listed = _table(RecordingRow, rows.recording_rows(journal, selection))
    sheets.write_xlsx(file, {"Log": log, "Recordings": listed})


def write_json(journal: Journal, selection: Selection, file: IO[bytes], progress: Progress) -> None:
    """Write one object, with a line for each row. Indenting the rows took a fifth of the time."""
    head = {"version": JSON_VERSION, "time_zone": dates.zone_at(time.time())}
    lists: dict[str, Iterable[object]] = {
        "recordings": rows.recording_rows(journal, selection, _as_json),
        "events": rows.log_rows(journal, selection, progress, _as_json),
        "earlier_notes": rows.earlier_note_rows(journal, selection),
    }
    encoder = msgspec.json.Encoder()
    file.write(encoder.encode(head).removesuffix(b"}"))
    for name, items in lists.items():
        file.write(f',\n"{name}":['.encode())
        for number, batch in enumerate(sheets.batches(items)):
            lines = memoryview(encoder.encode_lines(batch).replace(b"\n", b",\n"))
            file.writelines([b",\n" if number else b"\n", lines[:-2]])
        file.write(b"\n]")
    file.write(b"}\n")


def write_labels(
    journal: Journal, selection: Selection, file: IO[bytes], progress: Progress
) -> None:
    """Write only the files that somebody has reviewed, since labels call other time negative."""
    labels = _labels(journal, selection)
    if (first := next(labels, None)) is None:
        raise EyesignError("No video file has a reviewed episode yet, so there are no labels.")
    header = ("video", "person", "split", "start_s", "end_s", "label")
    sheets.write_csv(file, (header, chain([first], labels)))


def _labels(journal: Journal, selection: Selection) -> Iterator[list[sheets.Cell]]:
    for recording in (each for each in query.each_recording(journal, selection) if each.path):
        found = events.in_video(journal, recording)
        if any(event.verdict for event in found):
            video: list[sheets.Cell] = [recording.path, recording.person, "train"]
            yield from [
                [*video, round(event.start_s, 3), round(event.end_s, 3), _LABELS[event.verdict]]
                for event in found
                if event.verdict is not Verdict.FALSE
            ] or [[*video, None, None, "none"]]


def _table(kind: type[R], body: Iterable[R]) -> sheets.Table:
    return kind.__struct_fields__, map(astuple, body)


def _as_json(text: str) -> object:
    """Return stored JSON so that it is written as JSON, on one line, and not as text."""
    return text and msgspec.Raw(msgspec.json.format(text, indent=0))
