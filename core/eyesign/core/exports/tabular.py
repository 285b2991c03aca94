"""The exports that may hold many recordings: CSV, XLSX, JSON and training labels."""

import json
import time
from pathlib import Path

from eyesign.core.errors import EyesignError
from eyesign.core.exports import rows, sheets
from eyesign.core.journal.events import Verdict
from eyesign.core.journal.query import Log
from eyesign.core.system import dates

JSON_VERSION = 1
_LABELS = {Verdict.REAL: "closure", Verdict.UNSURE: "unsure", None: "unsure"}


def write_csv(log: Log, path: Path) -> None:
    sheets.write_csv(path, (rows.COLUMNS, (row.values() for row in rows.table(log))))


def write_xlsx(log: Log, path: Path) -> None:
    recordings = [rows.recording_row(*recording) for recording in log.whole_recordings]
    sheets.write_xlsx(
        path,
        {
            "Log": (rows.COLUMNS, (row.values() for row in rows.table(log))),
            "Recordings": (
                list(recordings[0]) if recordings else [],
                (r.values() for r in recordings),
            ),
        },
    )


def write_json(log: Log, path: Path) -> None:
    def plain(row: rows.Row) -> dict[str, object]:
        settings = row["settings"] and json.loads(str(row["settings"]))
        return {**row, "settings": settings}

    content = {
        "version": JSON_VERSION,
        "time_zone": dates.zone_at(time.time()),
        "recordings": [plain(rows.recording_row(*recording)) for recording in log.whole_recordings],
        "events": [plain(row) for row in rows.table(log)],
    }
    text = json.dumps(content, indent=2, ensure_ascii=False, default=str)
    path.write_text(text + "\n", encoding="utf-8")


def write_labels(log: Log, path: Path) -> None:
    """Labels call all other time negative, so only files that somebody has reviewed are listed."""
    table: list[list[rows.Cell]] = []
    for entry, items in log.whole_recordings:
        if not entry.path or not any(item.verdict for item in items):
            continue
        video: list[rows.Cell] = [entry.path, entry.person, "train"]
        table += [
            [*video, round(item.start_s, 3), round(item.end_s, 3), _LABELS[item.verdict]]
            for item in items
            if item.verdict is not Verdict.FALSE
        ] or [[*video, None, None, "none"]]
    if not table:
        raise EyesignError("No video file has a reviewed episode yet, so there are no labels.")
    sheets.write_csv(path, (("video", "person", "split", "start_s", "end_s", "label"), table))
