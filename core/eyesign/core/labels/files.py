"""Labelled intervals of videos, as `evaluate` and `train` take them: a table or an ELAN file."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path, PureWindowsPath
from typing import Self
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

from eyesign.core.errors import EyesignError, SourceError
from eyesign.core.labels import boris, exported
from eyesign.core.labels.tables import Rows, check_limit, folded, read_limited, read_table
from eyesign.core.system.intervals import Cover, Interval

_CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?((?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d\d?)?) ?s?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
# Beside a decimal mark of another kind, this can only mark thousands.
_GROUPED = re.compile(r"^([1-9]\d{0,2})([,. ])(?=\d{3}(?!\2)[,.]\d+$)")
_COLUMNS = ("video", "start_s", "end_s", "label")
_OPTIONAL = ("person", "split", *boris.OPTIONAL, *exported.OPTIONAL)
_FROM_VERDICT = {"real": "closure", "false": "none", "unreviewed": "unsure"}
# ELAN's tiers depend on one another no deeper than this.
_DEEPEST = 16


@dataclass
class LabelledVideo:
    """All time outside `closures` and `unsure` is negative."""

    path: Path
    person: str
    split: str
    closures: list[Interval] = field(default_factory=list)
    unsure: list[Interval] = field(default_factory=list)

    def joined(self, other: Self) -> Self:
        """Return it with the labels that another file, or another copy of the video, was given."""
        closures, unsure = {*self.closures, *other.closures}, {*self.unsure, *other.unsure}
        return replace(self, closures=sorted(closures), unsure=sorted(unsure))

    def check_length(self, length_s: float) -> None:
        # A spreadsheet may have read 1:15 as an hour and a quarter.
        if late := [start for start, _ in self.closures + self.unsure if start >= length_s]:
            raise SourceError(f"a label starts at {late[0]:g} s, after its end at {length_s:.1f} s")

    def add(self, label: str, start: str, end: str, offset: str = "") -> None:
        """Add one label as it was written. `offset` is what its times have over the video's."""
        label = folded(label)
        label = _FROM_VERDICT.get(label, label)
        if label not in ("closure", "unsure", "none"):
            raise ValueError(f"the label “{label}” is not closure, unsure or none")
        if label == "none":
            return
        if offset_s := _signed(offset) if folded(offset) not in ("", "na") else 0:
            start_s, end_s = (round(_signed(text) - offset_s, 6) for text in (start, end))
            start_s = max(start_s, 0)
        else:
            start_s, end_s = seconds(start), seconds(end)
        if end_s <= start_s:
            raise ValueError(
                f"it ends at {end_s:g} s, which is not after its start at {start_s:g} s"
            )
        (self.closures if label == "closure" else self.unsure).append((start_s, end_s))


def read_labels(path: Path, split: str | None = None) -> list[LabelledVideo]:
    """Read the labelled videos of a file. They are looked for relative to its folder."""
    videos = [_from_elan(path)] if path.suffix.lower() == ".eaf" else _from_table(path)
    if not videos:
        raise EyesignError(f"{path.name} has no rows of labels.")
    for video in videos:
        video.closures = list(dict.fromkeys(video.closures))
        video.unsure = list(dict.fromkeys(video.unsure))
    chosen = [video for video in videos if split is None or video.split == folded(split)]
    if not chosen:
        known = ", ".join(sorted({video.split for video in videos}))
        raise EyesignError(f"{path.name} has no split named {split}, only {known}.")
    return chosen


def seconds(text: str) -> float:
    """Read a time such as `75.5`, `75,5`, `7.55E+01`, `1:15.5` or `0:01:15.5`."""
    match = _CLOCK.fullmatch(_GROUPED.sub(r"\1", folded(text)).replace(",", "."))
    if not match:
        raise ValueError(f"“{text}” is not a time such as 75.5 or 1:15.5")
    hours, minutes, rest = (float(part or 0) for part in match.groups())
    if (match[2] and rest >= 60) or (match[1] and minutes >= 60):
        raise ValueError(f"“{text}” has more than 59 minutes or seconds")
    return round(hours * 3600 + minutes * 60 + rest, 6)


def _signed(text: str) -> float:
    return -seconds(text[1:]) if text.startswith(("-", "−")) else seconds(text.removeprefix("+"))


def _rows(path: Path) -> Rows:
    """Return the rows of any kind of file but ELAN's, in the columns of labels."""
    if read := {".vtt": exported.from_vtt, ".json": exported.from_json}.get(path.suffix.lower()):
        return read(path)
    of_boris = boris.COLUMNS, boris.EXPORTED_EVENTS, boris.EXPORTED_VIDEO
    rows = read_table(path, [_COLUMNS, *of_boris, exported.COLUMNS], _OPTIONAL)
    if rows and all(set(_COLUMNS) <= row.keys() for _, row in rows):
        return rows
    is_log = all(set(exported.COLUMNS) <= row.keys() for _, row in rows)
    return (exported.from_log if is_log else boris.labels)(path, rows)


def _from_table(path: Path) -> list[LabelledVideo]:
    videos: dict[Path, LabelledVideo] = {}
    rows = _rows(path)
    find = cache(partial(_found, path.parent))
    has_points = any("." in row["start_s"] + row["end_s"] for _, row in rows)
    for number, row in rows:
        try:
            for text in (row["start_s"], row["end_s"]):
                if has_points and _THOUSANDS.fullmatch(text):
                    raise ValueError(f"the comma in “{text}” could mark thousands or decimals")
            file, split = find(row["video"]), folded(row.get("split") or "train")
            person = unicodedata.normalize("NFC", row.get("person", "").removeprefix("'"))
            video = videos.setdefault(file, LabelledVideo(file, person or file.name, split))
            if row.get("split") and video.split != split:
                raise ValueError(f"an earlier row puts this video in the split {video.split}")
            video.add(row["label"], row["start_s"], row["end_s"], row.get("time_offset_s", ""))
        except ValueError as error:
            raise EyesignError(f"{path.name}, row {number}: {error}.") from error
    return list(videos.values())


def _found(folder: Path, name: str) -> Path:
    """Return a video's path as its folder spells it, so that two spellings give one video."""
    if not name:
        raise ValueError("it names no video")
    path = folder
    for part in Path(name.replace("\\", "/")).parts:
        if not (path / part).exists() and path.is_dir():
            alike = [each.name for each in path.iterdir() if folded(each.name) == folded(part)]
            part = alike[0] if len(alike) == 1 else unicodedata.normalize("NFC", part)
        path /= part
    return path


def _from_elan(path: Path) -> LabelledVideo:
    content = read_limited(path)
    check_limit(path, "tags", content.count(b"<"))
    if b"<!ENTITY" in content:
        raise EyesignError(f"{path.name} is not an ELAN file: it defines entities")
    try:
        document = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise EyesignError(f"{path.name} is not an ELAN file: {error}") from error
    # A sound file may be linked before the video, with an offset of its own.
    linked = document.iterfind("HEADER/MEDIA_DESCRIPTOR")
    media = min(linked, key=lambda each: "audio" in each.get("MIME_TYPE", ""), default=None)
    if media is None:
        raise EyesignError(f"{path.name} is not linked to a video.")
    video = LabelledVideo(_linked(media, path.parent), path.stem, "train")
    origin_ms = media.get("TIME_ORIGIN", "0")
    slots = {
        slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in document.iter("TIME_SLOT")
    }
    tiers = {tier.get("TIER_ID", "").casefold(): tier for tier in document.iter("TIER")}
    annotations = {each.get("ANNOTATION_ID"): each for each in document.iterfind(".//ANNOTATION/*")}
    decided: list[Interval] = []
    for name, tier in _label_tiers(path, tiers).items():
        judged = Cover(decided)
        video.person = tier.get("PARTICIPANT") or video.person
        for number, annotation in enumerate(tier.iterfind("ANNOTATION/*"), 1):
            # An annotation on a dependent tier takes its times from the one that it refers to.
            timed = annotation
            for _ in range(_DEEPEST):
                timed = annotations.get(timed.get("ANNOTATION_REF", ""), timed)
            try:
                start, end = (
                    (int(slots.get(timed.get(ref)) or "") + int(origin_ms)) / 1000
                    for ref in ("TIME_SLOT_REF1", "TIME_SLOT_REF2")
                )
                if name.startswith("verdicts"):
                    decided.append((start, end))
                elif start < end and judged.holes(start, end) != [(start, end)]:
                    continue
                said = annotation.findtext("ANNOTATION_VALUE") or name
                unseen = "verdicts" in tiers and name.startswith("unobserved")
                video.add("unsure" if unseen else said, str(start), str(end))
            except ValueError as error:
                where = f"{path.name}, tier {name}, annotation {number}"
                raise EyesignError(f"{where}: {error}.") from error
    return video


def _label_tiers(
    path: Path, tiers: dict[str, ElementTree.Element]
) -> dict[str, ElementTree.Element]:
    """Return eyesign's own verdicts, episodes and gaps, or else every tier that has labels."""
    if "verdicts" in tiers:
        own = ("verdicts", "episodes", "unobserved")
        return {name: tiers[name] for kind in own for name in tiers if name.startswith(kind)}
    words = {"closure", "unsure", "none"}
    chosen = {
        name: tier
        for name, tier in tiers.items()
        if words & {folded(value.text or name) for value in tier.iter("ANNOTATION_VALUE")}
    }
    annotated = any(tier.find("ANNOTATION") is not None for tier in tiers.values())
    if annotated and not chosen:
        raise EyesignError(f"{path.name} has no annotation that reads closure, unsure or none.")
    return chosen


def _linked(media: ElementTree.Element, folder: Path) -> Path:
    """Return the video at ELAN's relative or absolute link, or else beside the labels."""
    urls = [url for key in ("RELATIVE_MEDIA_URL", "MEDIA_URL") if (url := media.get(key))]
    # ELAN writes a path as it stands. Other programs escape it.
    urls = [spelling for url in urls for spelling in (quote(url, "/:\\"), url)]
    places = [folder / url2pathname(urlsplit(url, allow_fragments=False).path) for url in urls]
    places += [folder / PureWindowsPath(place).name for place in places]
    return next((place for place in places if place.is_file()), places[0] if places else folder)
