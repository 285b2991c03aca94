"""Reads a CSV or XLSX table the way spreadsheets save it."""

import csv
import io
import re
import zipfile
from collections.abc import Collection
from pathlib import Path
from xml.etree.ElementTree import ParseError

from eyesign.core.errors import EyesignError

MAX_BYTES = 20_000_000
MAX_ROWS = 200_000
_SEPARATORS = ",;\t|"

Row = dict[str, str]
_Sheet = tuple[list[list[str]], bool]
"""Rows of cells, and whether an open quote has swallowed some."""


def read_table(path: Path, *layouts: Collection[str]) -> list[tuple[int, Row]]:
    """Each row that is not empty with its number, by column name in lower case.

    The header is the first row that has all the columns of one of the `layouts`, so titles above it
    are fine. Every sheet that has such a header is read.
    """
    content = read_limited(path)
    sheets = _sheets(path, content) if content.startswith(b"PK") else _readings(path, content)
    missing = list(layouts[0])
    tables = []
    for sheet, is_broken in sheets:
        if len(sheet) > MAX_ROWS:
            raise EyesignError(f"{path.name} has more than {MAX_ROWS:,} rows.")
        for index, cells in enumerate(sheet):
            header = [_column(cell) for cell in cells]
            lacking = ([name for name in layout if name not in header] for layout in layouts)
            if not (nearest := min(lacking, key=len)):
                if is_broken:
                    raise EyesignError(f"{path.name} has a quotation mark that is never closed.")
                tables.append(_rows(path, header, list(enumerate(sheet, 1))[index + 1 :]))
                break
            missing = min(missing, nearest, key=len)
    if tables:
        return [row for table in tables for row in table]
    raise EyesignError(f"{path.name} has no column named {', '.join(missing)}.")


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise EyesignError(f"Cannot read {path}: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise EyesignError(f"{path.name} is over the limit of {MAX_BYTES // 1_000_000} MB.")
    return content


def _rows(
    path: Path, header: list[str], body: list[tuple[int, list[str]]]
) -> list[tuple[int, Row]]:
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise EyesignError(f"{path.name} has two columns named {repeated[0]}.")
    rows = []
    for number, cells in body:
        cells = [cell.strip() for cell in cells] + [""] * (len(header) - len(cells))
        if any(cells[len(header) :]):
            raise EyesignError(
                f"{path.name}, row {number}: it has more cells than the header. "
                "A decimal comma needs quotes around the number, or semicolons between cells."
            )
        if any(cells) and [_column(cell) for cell in cells] != header:
            rows.append((number, dict(zip(header, cells, strict=False))))
    return rows


def _column(cell: str) -> str:
    return "_".join(re.findall(r"\w+", cell.casefold()))


def _readings(path: Path, content: bytes) -> list[_Sheet]:
    """The text as each separator would split it. Only the right one yields the header."""
    try:
        text = content.decode("utf-8-sig")
        return [_split(text, mark) for mark in _SEPARATORS]
    except UnicodeDecodeError as error:
        raise EyesignError(
            f"{path.name} is not UTF-8 text. Save it as “CSV UTF-8” or as an .xlsx workbook."
        ) from error
    except csv.Error as error:
        raise EyesignError(f"{path.name} is not a table: {error}") from error


def _split(text: str, mark: str) -> _Sheet:
    def rows(strict: bool) -> list[list[str]]:
        lines = io.StringIO(text, newline="")
        return list(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=strict))

    try:
        return rows(strict=True), False
    except csv.Error:
        # A stray quote, as in a title, does no harm unless it runs on past the end of its line.
        sheet = rows(strict=False)
        return sheet, any("\n" in cell or "\r" in cell for row in sheet for cell in row)


def _sheets(path: Path, content: bytes) -> list[_Sheet]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > 10 * MAX_BYTES:
                raise EyesignError(f"{path.name} is too large a workbook.")
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        return [
            ([["" if cell is None else str(cell) for cell in row] for row in sheet.values], False)
            for sheet in workbook.worksheets
        ]
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, ParseError) as error:
        raise EyesignError(f"{path.name} is not an .xlsx workbook, or is damaged.") from error
