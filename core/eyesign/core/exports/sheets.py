"""CSV and XLSX in which users' text stays text."""

import csv
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from eyesign.core.exports.rows import Cell, xml_safe

# Japanese spreadsheets start formulas with the full-width signs too.
_FORMULA = tuple("=+-@＝＋－＠")

Table = tuple[Sequence[str], Iterable[Iterable[Cell]]]


def write_csv(path: Path, table: Table, for_excel: bool = True) -> None:
    """Without the byte-order mark, Excel would take the text for the local code page."""
    with path.open("w", encoding="utf-8-sig" if for_excel else "utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(table[0])
        writer.writerows([_defused(cell) for cell in row] for row in table[1])


def write_xlsx(path: Path, sheets: dict[str, Table]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    for title, (header, rows) in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.freeze_panes = "A2"
        for column, name in enumerate(header, 1):
            cell = sheet.cell(1, column, name)
            cell.font = Font(bold=True)
            sheet.column_dimensions[cell.column_letter].width = 13 if name.endswith("_s") else 22
        for number, row in enumerate(rows, 2):
            for column, value in enumerate(row, 1):
                if isinstance(value, str):
                    sheet.cell(number, column, xml_safe(value)).data_type = "s"
                elif value is not None:
                    sheet.cell(number, column, value)
    with path.open("wb") as file:
        workbook.save(file)


def _defused(cell: Cell) -> Cell:
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%d %H:%M:%S}"
    if isinstance(cell, str) and (
        cell.lstrip().startswith(_FORMULA) or cell.startswith(("\t", "\r", "\n"))
    ):
        return "'" + cell
    return cell
