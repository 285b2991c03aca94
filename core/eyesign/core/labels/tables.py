"""Reads a CSV or XLSX table the way spreadsheets save it, and holds the limits on label files."""

import csv
import io
import math
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import ParseError

from eyesign.core.errors import EyesignError, reading
from eyesign.core.person import caseless

MAX_BYTES = 20_000_000
_LIMITS = {
    "rows": 200_000,
    "columns": 256,
    "cells": 6_000_000,
    "tags": 1_000_000,
    "characters in a line": 100_000,
}
_TITLE_ROWS = 100
_ROW_TAG = re.compile(rb'<row\b(?: r="(\d+))?')
# A cell past IV, the 256th column.
_FAR_CELL = re.compile(rb'<c r="(?:[A-Z]{3}|[J-Z][A-Z]|I[W-Z])')
_CELL_TAGS = (b"<c ", b"<c>", b"<c/")
# Opening and closing tags: a cell's own, and those of its formula and value, or of its text.
_TAGS_IN_A_CELL = 6
_SEPARATORS = ",;\t|"

Cells = dict[str, str]
"""One row, by column name in lower case."""
Rows = list[tuple[int, Cells]]
"""Each with its number in the file."""
_Sheet = Iterator[Sequence[str]]


def read_table(path: Path, layouts: Sequence[Collection[str]], optional: Collection[str]) -> Rows:
    """Return each row that is not empty, without the columns that are named in neither argument.

    The header is the first row that has all the columns of one of the `layouts`, so titles above it
    are fine. Every sheet that has such a header is read.
    """
    content, missing, tables = read_limited(path), list(layouts[0]), []
    is_workbook, wanted = content.startswith(b"PK"), set(optional).union(*layouts)
    try:
        for sheet in _sheets(path, content) if is_workbook else _readings(path, content):
            rows = ((number, cells) for number, cells in enumerate(sheet, 1) if any(cells))
            for _, cells in islice(rows, _TITLE_ROWS):
                header = [_column(cell) for cell in cells[: _LIMITS["columns"]]]
                lacking = [[name for name in layout if name not in header] for layout in layouts]
                if not all(lacking):
                    tables.append(_rows(path, header, wanted, rows))
                    break
                # The first layout is taken to be meant, unless most of another is there.
                likely = (a for a, b in zip(lacking, layouts, strict=True) if 2 * len(a) < len(b))
                missing = min(missing, lacking[0], *likely, key=len)
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, OSError, ParseError) as error:
        problem = "is not UTF-8 text. Save it as “CSV UTF-8” or as an .xlsx workbook"
        problem = "is not an .xlsx workbook, or is damaged" if is_workbook else problem
        raise EyesignError(f"{path.name} {problem}.") from error
    except csv.Error as error:
        raise EyesignError(f"{path.name} is not a table: {error}") from error
    if not tables:
        raise EyesignError(f"{path.name} has no column named {', '.join(missing)}.")
    return [row for table in tables for row in table]


def read_limited(path: Path) -> bytes:
    with reading(path), path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise EyesignError(f"{path.name} is over the limit of {MAX_BYTES // 1_000_000} MB.")
    return content


def check_limit(path: Path, what: str, amount: float) -> None:
    """Refuse a file that has too many of something. Count before parsing, which is far slower."""
    if amount > _LIMITS[what]:
        raise EyesignError(f"{path.name} has more than {_LIMITS[what]:,} {what}.")


def check_lines(path: Path, content: bytes) -> None:
    check_limit(path, "rows", max(content.count(b"\n"), content.count(b"\r")))


def folded(text: str) -> str:
    """Return the one spelling of a word, whatever its case, width or way of writing accents."""
    return caseless(text).strip()


@lru_cache(1024)
def _column(cell: str) -> str:
    return "_".join(re.findall(r"\w+", folded(cell)))


def _rows(
    path: Path, header: list[str], wanted: set[str], body: Iterable[tuple[int, Sequence[str]]]
) -> Rows:
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise EyesignError(f"{path.name} has two columns named {repeated[0]}.")
    places, rows = {name: n for n, name in enumerate(header) if name in wanted}, []
    for number, cells in body:
        check_limit(path, "columns", len(cells))
        if "".join(cells[len(header) :]).strip():
            raise EyesignError(
                f"{path.name}, row {number}: it has more cells than the header. "
                "A decimal comma needs quotes around the number, or semicolons between cells."
            )
        row = {name: cells[n].strip() if n < len(cells) else "" for name, n in places.items()}
        # Tables that were pasted together repeat their header.
        if "".join(cells).strip() and any(_column(cell) != name for name, cell in row.items()):
            rows.append((number, row))
    return rows


def _readings(path: Path, content: bytes) -> list[_Sheet]:
    """Return the text as each separator would split it. Only the right one yields the header."""
    check_lines(path, content)
    return [_split(path, content, mark) for mark in _SEPARATORS]


def _split(path: Path, content: bytes, mark: str) -> _Sheet:
    record: list[str] = []

    def lines() -> Iterator[str]:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")
        while line := text.readline(_LIMITS["characters in a line"] + 1):
            check_limit(path, "characters in a line", len(line))
            record.append(line)
            yield line

    for cells in csv.reader(lines(), delimiter=mark, skipinitialspace=True):
        # A stray quote, as in a title, does no harm unless it runs on past the end of its line.
        if len(cells) > 1 and len(record) > 1:
            try:
                next(csv.reader(record, delimiter=mark, skipinitialspace=True, strict=True))
            except csv.Error as error:
                problem = f"{path.name} has a quotation mark that is never closed."
                raise EyesignError(problem) from error
        record.clear()
        yield cells


def _sheets(path: Path, content: bytes) -> list[_Sheet]:
    _measure_workbook(path, content)
    import openpyxl

    counted = count(1)

    def rows(sheet: Any) -> _Sheet:
        # Every row would otherwise be filled out to the size that the sheet claims.
        sheet.reset_dimensions()
        for row in sheet.values:
            check_limit(path, "rows", next(counted))
            check_limit(path, "columns", len(row))
            yield ["" if cell is None else str(cell) for cell in row]

    workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return [rows(sheet) for sheet in workbook.worksheets]


def _measure_workbook(path: Path, content: bytes) -> None:
    """Refuse a workbook that is past a limit once it is unpacked."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        in_sheets = sum(part.file_size for part in parts if "worksheets/" in part.filename)
        in_others = sum(part.file_size for part in parts) - in_sheets
        if in_sheets > 10 * MAX_BYTES or in_others > MAX_BYTES:
            raise EyesignError(f"{path.name} has too much in it, once it is unpacked.")
        all_rows = all_cells = other_tags = 0
        for block in (block for part in parts for block in _blocks(path, archive.open(part))):
            numbers, cells = _ROW_TAG.findall(block), sum(map(block.count, _CELL_TAGS))
            all_rows, all_cells = all_rows + len(numbers), all_cells + cells
            other_tags += max(0, block.count(b"<") - _TAGS_IN_A_CELL * cells - 2 * len(numbers))
            check_limit(path, "rows", max(all_rows, int((numbers and numbers[-1]) or 0)))
            widest = math.inf if _FAR_CELL.search(block) else cells // (len(numbers) + 1)
            check_limit(path, "columns", widest)
            check_limit(path, "cells", all_cells)
            check_limit(path, "tags", other_tags)


def _blocks(path: Path, file: IO[bytes]) -> Iterator[bytes]:
    """Yield XML a block at a time, cut between its tags. Rows and cells lose any prefix."""
    rest = b""
    with file:
        while block := file.read(2**18):
            whole, _, rest = (rest + block).rpartition(b">")
            check_limit(path, "characters in a line", len(rest))
            yield re.sub(rb"<\w+:", b"<", whole) if b":row" in whole else whole
