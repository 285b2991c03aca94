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
    return [(number, row | _own(row, path.parent)) for number, row in rows]


def _own(row: Row, folder: Path) -> Row:
    label = _LABELS.get(row["behavior"].casefold(), "none")
    # eyesign's own export puts the verdict there.
    modifier = (row.get("modifier_1") or row.get("modifiers") or "").casefold()
    subject, video = row.get("subject", ""), row["media_file_name"]
    # The path is often that on the observer's computer.
    moved = not (folder / video.replace("\\", "/")).exists()
    return {
        "video": PureWindowsPath(video).name if moved else video,
        "person": "" if subject.casefold() == "no focal subject" else subject,
        "end_s": row["stop_s"],
        "label": modifier if label == "closure" and modifier in _VERDICTS else label,
    }
