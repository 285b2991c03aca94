"""Reads the CSV files that come with training data."""

import csv
from pathlib import Path

from eyesign.core.errors import reading


def table_rows(path: Path) -> list[dict[str, str]]:
    with reading(path), path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        return list(csv.DictReader(file, restval=""))
