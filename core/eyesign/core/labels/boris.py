"""BORIS's aggregated events, as rows of labels."""

from pathlib import Path, PureWindowsPath

from eyesign.core.errors import EyesignError
from eyesign.core.labels.tables import Row

COLUMNS = ("media_file_name", "behavior", "start_s", "stop_s")
_LABELS = {"closure": "closure", "unsure": "unsure", "none": "none", "unobserved": "unsure"}
_VERDICTS = ("false", "unsure", "unreviewed")


def labels(path: Path, rows: list[tuple[int, Row]]) -> list[tuple[int, Row]]:
    """Observers code other behaviours too. Those only list their video."""
    if not all(set(COLUMNS) <= row.keys() for _, row in rows):
        raise EyesignError(f"{path.name} has sheets from BORIS beside others. Keep one kind.")
    behaviours = sorted({row["behavior"].casefold() for _, row in rows})
    if not _LABELS.keys() & behaviours:
        raise EyesignError(
            f"{path.name} has no behaviour called closure, unsure or none, "
            f"only {', '.join(behaviours[:10])}."
        )
    for number, row in rows:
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
        if row["behavior"].casefold() in _LABELS
    }
    return [(number, row | _own(row, path.parent, watched)) for number, row in rows]


def _own(row: Row, folder: Path, watched: dict[str, str]) -> Row:
    label = _LABELS.get(row["behavior"].casefold(), "none")
    # eyesign's own export puts the verdict there.
    modifier = (row.get("modifier_1") or row.get("modifiers") or "").casefold()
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
