"""eyesign's own log, subtitles and results of `analyze`, as rows of labels."""

import html
import re
from pathlib import Path, PurePath
from typing import Any

import msgspec

from eyesign.core.errors import EyesignError
from eyesign.core.labels.tables import Rows, check_limit, check_lines, folded, read_limited
from eyesign.core.video.discovery import SUFFIXES

COLUMNS = ("kind", "start_s", "end_s", "peak_score")
OPTIONAL = ("recording", "verdict")
_ABOUT = re.compile(r"^NOTE (video|person): (.*)$", re.MULTILINE)
_CUE = re.compile(r"^(\S+) --> (\S+).*\n(.*)", re.MULTILINE)


class _Log(msgspec.Struct):
    events: list[dict[str, Any]]


def from_log(path: Path, rows: Rows) -> Rows:
    """Return the rows of video files in the columns of labels. Live watches have no video."""
    # `analyze` names its results after their video, and numbers a namesake.
    own = path.name.removesuffix(".events.csv")
    labels = [(1, {"video": own, "start_s": "", "end_s": "", "label": "none"})]
    for number, row in rows:
        kinds = {"closure": row.get("verdict") or "closure", "unobserved": "unsure"}
        if label := kinds.get(folded(row.get("kind", ""))):
            video = row.get("recording", own).removeprefix("'")
            labels.append((number, labels[0][1] | row | {"video": video, "label": label}))
    return [each for each in labels if PurePath(each[1]["video"]).suffix.lower() in SUFFIXES]


def from_json(path: Path) -> Rows:
    content = read_limited(path)
    check_limit(path, "rows", content.count(b"{") + content.count(b"["))
    try:
        log = msgspec.json.decode(content, type=_Log)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise EyesignError(f"{path.name} is not a JSON export of eyesign: {error}") from error
    rows = ({k: str(v) for k, v in each.items() if v is not None} for each in log.events)
    return from_log(path, list(enumerate(rows, 1)))


def from_vtt(path: Path) -> Rows:
    check_lines(path, content := read_limited(path))
    text = b"\n".join(content.splitlines()).decode("utf-8-sig", "replace")
    about = {key: html.unescape(value.strip()) for key, value in _ABOUT.findall(text)}
    if "video" not in about:
        raise EyesignError(f"{path.name} does not name its video. Add a line “NOTE video: NAME”.")
    labels = [(0, about | {"start_s": "", "end_s": "", "label": "none"})]
    for number, (start, end, words) in enumerate(_CUE.findall(text), 1):
        said = words if words.rstrip().endswith(")") else f"{words} (real)"
        title, _, verdict = folded(said).removesuffix(")").rpartition(" (")
        if title.startswith(("strong eye closure", "taught sign", "unobserved")):
            label = "unsure" if title == "unobserved" else verdict
            labels.append((number, about | {"start_s": start, "end_s": end, "label": label}))
    return labels
