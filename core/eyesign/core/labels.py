"""Labelled intervals of videos, as `evaluate` and `train` take them."""

import csv
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class LabelledVideo:
    """All time outside `closures` and `unsure` is negative."""

    path: Path
    person: str
    split: str
    closures: list[tuple[float, float]] = field(default_factory=list)
    unsure: list[tuple[float, float]] = field(default_factory=list)


def read_labels(path: Path, split: str | None = None) -> list[LabelledVideo]:
    videos: dict[str, LabelledVideo] = {}
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            video = videos.setdefault(
                row["video"], LabelledVideo(path.parent / row["video"], row["person"], row["split"])
            )
            if row["label"] != "none":
                spans = video.closures if row["label"] == "closure" else video.unsure
                spans.append((float(row["start_s"]), float(row["end_s"])))
    return [video for video in videos.values() if split in (None, video.split)]
