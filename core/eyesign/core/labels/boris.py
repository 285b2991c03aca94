"""BORIS's aggregated events, and eyesign's own export for BORIS, as rows of labels."""

import re
from pathlib import Path, PureWindowsPath

from eyesign.core.errors import EyesignError
from eyesign.core.labels.tables import Cells, Rows, folded

COLUMNS = ("media_file_name", "behavior", "start_s", "stop_s")
EXPORTED_EVENTS, EXPORTED_VIDEO = ("time", "subject", "code", "modifier"), ("video_file", "person")
"""The columns of two sheets of `eyesign export --format boris`."""
OPTIONAL = ("subject", "modifier_1", "modifiers", "time_offset_s", "media_duration_s")
_LABELS = {"closure": "closure", "unsure": "unsure", "none": "none", "unobserved": "unsure"}
_VERDICTS = ("false", "unsure", "unreviewed")


def labels(path: Path, rows: Rows) -> Rows:
    """Return the rows in the columns of labels. Other behaviours only list their video."""
    if any(set(EXPORTED_EVENTS) <= row.keys() or "video_file" in row for _, row in rows):
        rows = _aggregated(path, rows)
    if not all(set(COLUMNS) <= row.keys() for _, row in rows):
        raise EyesignError(f"{path.name} has sheets from BORIS beside others. Keep one kind.")
    behaviours = sorted({_behaviour(row) for _, row in rows})
    if not _LABELS.keys() & behaviours:
        raise EyesignError(
            f"{path.name} has no behaviour called closure, unsure or none, "
            f"only {', '.join(behaviours[:10])}."
        )
    offset = {row["media_file_name"] for _, row in rows if row.get("time_offset_s")}
    for number, row in rows:
        if row["media_file_name"] in offset and not row.get("time_offset_s"):
            raise EyesignError(
                f"{path.name}, row {number}: it has no time offset, and others of its video do."
            )
        # The lengths of one player's videos are listed with `;`, and the players with `|`.
        if ";" in row.get("media_duration_s", "").split("|")[0]:
            raise EyesignError(
                f"{path.name}, row {number}: this observation plays several videos, and its times "
                "run on through them. Make one observation for each video."
            )
    # Another behaviour may be a carer's, or eyesign's own `about`.
    watched = {
        row["media_file_name"]: row.get("subject", "")
        for _, row in reversed(rows)
        if _behaviour(row) in _LABELS
    }
    return [(number, row | _own(row, path.parent, watched)) for number, row in rows]


def _aggregated(path: Path, rows: Rows) -> Rows:
    """Pair the exported rows of each code in turn, as BORIS does: a start, and then a stop."""
    video = next((row for _, row in rows if row.get("video_file")), None)
    if video is None:
        raise EyesignError(
            f"{path.name} does not name its video. Export a video's recording again, or export "
            "the aggregated events from BORIS."
        )
    about = {"media_file_name": video["video_file"], "subject": video.get("person", "")}
    paired = [(1, about | {"behavior": "none", "start_s": "", "stop_s": ""})]
    begun: dict[str, tuple[int, Cells]] = {}
    for number, row in rows:
        if (code := folded(row.get("code", ""))) in begun:
            first, start = begun.pop(code)
            edges = {"start_s": start["time"], "stop_s": row["time"]}
            said = {"behavior": code, "modifiers": start["modifier"]}
            paired.append((first, about | edges | said))
        elif code in ("closure", "unobserved", "unsure"):
            begun[code] = (number, row)
    for code, (number, _) in begun.items():
        raise EyesignError(f"{path.name}, row {number}: this {code} has no row for its stop.")
    return paired


def _behaviour(row: Cells) -> str:
    """Return its words alone. A stray mark must not make a closure pass for another behaviour."""
    return " ".join(re.findall(r"\w+", folded(row["behavior"])))


def _own(row: Cells, folder: Path, watched: dict[str, str]) -> Cells:
    label = _LABELS.get(_behaviour(row), "none")
    # eyesign's own export puts the verdict there.
    modifier = folded(row.get("modifier_1") or row.get("modifiers") or "")
    video = row["media_file_name"]
    subject = watched.get(video, row.get("subject", ""))
    # The path is often that on the observer's computer.
    moved = not (folder / video.replace("\\", "/")).exists()
    return {
        "video": PureWindowsPath(video).name if moved else video,
        "person": "" if subject.casefold() == "no focal subject" else subject,
        "end_s": row["stop_s"],
        "label": modifier if label == "closure" and modifier in _VERDICTS else label,
    }
