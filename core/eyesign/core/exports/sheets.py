"""Writes tables as CSV and XLSX, as their rows come, so that users' text stays text.

The XLSX is written here because the libraries take minutes over a year's log, and keep its sheets
in the system's temporary folder.
"""

import html
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain, count, islice
from string import ascii_uppercase
from typing import IO, TypeVar, cast

import msgspec

T = TypeVar("T")
Cell = str | float | None
Table = tuple[Sequence[str], Iterable[Sequence[Cell]]]
"""A header, and rows. A column whose name ends in `_s` holds seconds, and in `_time`, times."""

# Few enough rows to stay in the processor's cache.
_BATCH = 400
# Japanese spreadsheets start formulas with the full-width signs too.
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@＝＋－＠]")
_NOT_PLAIN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_QUOTED = re.compile('[",\r\n]')
_ORDINARY = re.compile(r"[0-9a-z][-+:. 0-9A-Za-z]*")

_SHEET_ROWS, _CELL_TEXT = 1_048_576, 32_767
_TIME_COLUMN, _DAY_ZERO = "local_time", datetime(1899, 12, 30)
_ESCAPE_LIKE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_FONT = '<sz val="11"/><name val="Calibri"/>'
# The second style of a cell is the header's, and the third is a time's.
_STYLES = (
    f'<styleSheet {_MAIN}><numFmts><numFmt numFmtId="164" formatCode="yyyy-mm-dd h:mm:ss"/>'
    f"</numFmts><fonts><font>{_FONT}</font><font><b/>{_FONT}</font></fonts><fills><fill>"
    '<patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    "</fills><borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/>"
    '<xf fontId="1" applyFont="1"/><xf numFmtId="164" applyNumberFormat="1"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def plain_text(text: str) -> str:
    """Turn control characters into spaces. One would break an XML file, or drive a terminal."""
    return _NOT_PLAIN.sub(" ", text)


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def write_csv(file: IO[bytes], table: Table, for_excel: bool = True) -> None:
    """Write UTF-8. Without the byte-order mark, Excel would take it for the local code page."""
    header, rows = table
    file.write(f"{','.join(header)}\r\n".encode("utf-8-sig" if for_excel else "utf-8"))
    for batch in batches(rows):
        columns = map(_csv_column, header, zip(*batch, strict=True))
        file.write("\r\n".join([*map(",".join, zip(*columns, strict=True)), ""]).encode())


def write_xlsx(file: IO[bytes], tables: dict[str, Table]) -> None:
    """Write a sheet for each table. One that is too long for Excel goes on in `TITLE 2`."""
    titles: list[str] = []
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for title, (header, rows) in tables.items():
            rest = iter(rows)
            for copy in count(1):
                titles.append(title if copy == 1 else f"{title} {copy}")
                with archive.open(f"xl/worksheets/sheet{len(titles)}.xml", "w") as sheet:
                    _write_sheet(sheet, (header, islice(rest, _SHEET_ROWS - 1)))
                if (following := next(rest, None)) is None:
                    break
                rest = chain([following], rest)
        for name, content in _workbook_parts(titles).items():
            archive.writestr(name, content)


def _once_each(spell: Callable[[Cell], str], cells: Sequence[Cell]) -> Iterable[str]:
    """Spell a column's cells. Most of its values repeat, and are spelled only once."""
    if len(distinct := set(cells)) == 1:
        return [spell(cells[0])] * len(cells)
    return map(dict(zip(distinct, map(spell, distinct), strict=True)).__getitem__, cells)


def _csv_column(name: str, cells: Sequence[Cell]) -> Iterable[str]:
    # Seconds, times and ids seldom repeat, and hold nobody's text.
    if name.endswith("_s"):
        # Python spells numbers several times more slowly.
        return msgspec.json.encode(cells)[1:-1].decode().replace("null", "").split(",")
    if name.endswith("_time") or name == "id":
        return [cell or "" for cell in cast(Sequence[str | None], cells)]
    return _once_each(_csv_cell, cells)


def _csv_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else repr(cell)
    if _ORDINARY.fullmatch(cell):
        return cell
    text = "'" * bool(_FORMULA.match(text := plain_text(cell))) + text
    return '"' + text.replace('"', '""') + '"' if _QUOTED.search(text) else text


def _xlsx_cell(cell: Cell) -> str:
    """Return what follows a cell's address."""
    if not isinstance(cell, str) or not cell:
        return "/>" if cell in (None, "") else f"><v>{cell:.16g}</v></c>"
    if _ORDINARY.fullmatch(cell) and cell[-1] != " " and len(cell) <= _CELL_TEXT:
        return f' t="inlineStr"><is><t>{cell}</t></is></c>'
    text = html.escape(plain_text(cell[:_CELL_TEXT]), quote=False).replace("\r", "&#13;")
    text = _ESCAPE_LIKE.sub("_x005F_", text)
    return f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _xlsx_time(cell: Cell) -> str:
    return f' s="2"><v>{(datetime.fromisoformat(str(cell)) - _DAY_ZERO) / timedelta(1)!r}</v></c>'


def _write_sheet(sheet: IO[bytes], table: Table) -> None:
    header, rows = table
    widths = "".join(
        f'<col min="{n}" max="{n}" width="{13 if name.endswith("_s") else 22}" customWidth="1"/>'
        for n, name in enumerate(header, 1)
    )
    letters = [a + b for a in ["", *ascii_uppercase] for b in ascii_uppercase][: len(header)]
    # Each # becomes the row's number, and then each %s its cell.
    row = '<row r="#">' + "".join(f'<c r="{letter}#"%s' for letter in letters) + "</row>"
    sheet.write(
        f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" '
        'topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{widths}</cols><sheetData>".encode()
    )
    bold = tuple(f' s="1"{_xlsx_cell(name)}' for name in header)
    sheet.write((row.replace("#", "1") % bold).encode())
    spellers = [_xlsx_time if name == _TIME_COLUMN else _xlsx_cell for name in header]
    numbers = map(str, count(2))
    for batch in batches(rows):
        spelled = zip(*map(_once_each, spellers, zip(*batch, strict=True)), strict=True)
        lines = [row.replace("#", next(numbers)) % cells for cells in spelled]
        sheet.write("".join(lines).encode())
    sheet.write(b"</sheetData></worksheet>")


def _workbook_parts(titles: list[str]) -> dict[str, str]:
    """Return the files that tie the sheets together, by their names in the archive."""
    sheets = {f"worksheets/sheet{n}.xml": "worksheet" for n in range(1, len(titles) + 1)}
    linked = sheets | {"styles.xml": "styles"}
    listed = "".join(
        f'<sheet name="{title}" sheetId="{n}" r:id="rId{n}"/>' for n, title in enumerate(titles, 1)
    )
    types = "".join(
        f'<Override PartName="/xl/{name}" ContentType="{_TYPES}.{kind}+xml"/>'
        for name, kind in (linked | {"workbook.xml": "sheet.main"}).items()
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default '
        'Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _links({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}"><bookViews><workbookView/>'
        f"</bookViews><sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _links(linked),
        "xl/styles.xml": _STYLES,
    }


def _links(kinds: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_LINKS}/{kind}" Target="{name}"/>'
        for n, (name, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'
