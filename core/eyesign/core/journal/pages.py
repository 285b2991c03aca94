"""Reads an SQLite file page by page, without SQLite, which gives up at the first damaged page.

The layout is that of https://www.sqlite.org/fileformat2.html.
"""

import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, BinaryIO, NamedTuple, TypeVar

T = TypeVar("T")
INDEX_BRANCH, TABLE_BRANCH, INDEX_LEAF, TABLE_LEAF = 2, 5, 10, 13
SCHEMA = "sqlite_master"
_SIZES = [2**power for power in range(9, 16)]
_USUAL_SIZE = 4096
_FILE_HEADER, _LOG_HEADER, _FRAME_HEADER = 100, 32, 24
# SQLite leaves the page at this offset empty.
_LOCK_OFFSET = 2**30
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_UNREADABLE = (ValueError, LookupError, OSError, struct.error)


class Cell(NamedTuple):
    child: int | None
    """On a branch, the page that holds the rows before this cell."""
    rowid: int | None
    """None in an index, and in a table without row ids."""
    values: list[Any] | None
    """None if the cell only points to a child, and empty if it cannot be read."""


class Pages:
    """The pages of one file, as the last commit in its write-ahead log left them."""

    def __init__(self, file: BinaryIO, log: BinaryIO) -> None:
        self._file, self._log, self._size = file, log, _USUAL_SIZE
        self._in_log: dict[int, int] = {}
        self._understood: set[int] = set()
        self._branches: dict[int, tuple[int, Cell | None, Cell]] = {}
        """By page: the branch above it, and the cells on either side of it there."""
        self._sound: set[int] = set()
        """The pages that gave cells."""
        self.roots = {1: SCHEMA}
        """By its top page, each table and index. The caller adds those that the schema names."""
        if (size := self._header_field(16) >> 16) in _SIZES:
            self._size = size
        self._count = file.seek(0, 2) // self._size
        self._read_log()
        self.user_version = self._header_field(60)
        """0 if the header is lost."""

    def __iter__(self) -> Iterator[tuple[int, list[Cell]]]:
        """Yield the number and cells of each page of a table or index that is in use."""
        free = self._free()
        self._understood |= {*free, _LOCK_OFFSET // self._size + 1}
        for number in range(1, self._count + 1):
            with suppress(*_UNREADABLE):
                if number not in free:
                    cells = self._cells(number)
                    self._sound.add(number)
                    before = None
                    for cell in cells:
                        if cell.child:
                            self._branches[cell.child], before = (number, before, cell), cell
                    yield number, cells

    def missing(self) -> set[int]:
        """Return the pages of a known table, index or branch that iterating could not read."""
        return {*self._branches, *self.roots} - self._sound

    def has_strays(self) -> bool:
        """Return whether iterating left pages that are neither understood nor `missing`."""
        return bool({*range(1, self._count + 1)} - self._understood - self._sound - self.missing())

    def place(
        self, page: int, key: Callable[[Cell], T | None]
    ) -> tuple[str | None, T | None, T | None]:
        """Return the table or index of a page, and the keys between which its rows lie."""
        low = high = None
        seen = set()
        while page in self._branches and page not in seen:
            seen.add(page)
            page, before, after = self._branches[page]
            low, high = low or (key(before) if before else None), high or key(after)
        return self.roots.get(page), low, high

    def _read_log(self) -> None:
        header, written = self._log.read(_LOG_HEADER), {}
        # A frame with another salt is left over from before the log was last emptied.
        while len(frame := self._log.read(_FRAME_HEADER + self._size)) > self._size:
            number, count_at_commit, salt = struct.unpack_from(">II8s", frame)
            if salt == header[16:24]:
                written[number] = self._log.tell() - self._size
                if count_at_commit:
                    self._in_log.update(written)
                    self._count = min(count_at_commit, self._count + len(written))
                    written = {}

    def _read(self, number: int) -> bytes:
        source = self._log if number in self._in_log else self._file
        source.seek(self._in_log.get(number, (number - 1) * self._size))
        return source.read(self._size)

    def _header_field(self, offset: int) -> int:
        with suppress(OSError):
            if (page := self._read(1)).startswith(b"SQLite format 3\0"):
                return int.from_bytes(page[offset : offset + 4])
        return 0

    def _free(self) -> set[int]:
        """Return the pages that are not in use, and may still hold deleted rows."""
        free, trunk = set(), self._header_field(32)
        with suppress(*_UNREADABLE):
            while trunk and trunk not in free:
                following, count = struct.unpack_from(">II", page := self._read(trunk))
                free.update([trunk, *struct.unpack_from(f">{count}I", page, 8)])
                trunk = following
        return free

    def _cells(self, number: int) -> list[Cell]:
        page, start = self._read(number), _FILE_HEADER if number == 1 else 0
        kind, _, count, _, _, last_child = struct.unpack_from(">BHHHBI", page, start)
        header = {INDEX_BRANCH: 12, TABLE_BRANCH: 12, INDEX_LEAF: 8, TABLE_LEAF: 8}[kind]
        offsets = struct.unpack_from(f">{count}H", page, start + header)
        cells = [self._cell(page, kind, offset) for offset in offsets]
        return cells + [Cell(last_child, None, None)] * (kind < INDEX_LEAF)

    def _cell(self, page: bytes, kind: int, at: int) -> Cell:
        child = rowid = None
        try:
            if kind < INDEX_LEAF:
                child, at = int.from_bytes(page[at : at + 4]), at + 4
            size, at = _varint(page, at)
            if kind == TABLE_BRANCH:
                return Cell(child, size, None)
            if kind == TABLE_LEAF:
                rowid, at = _varint(page, at)
            return Cell(child, rowid, _values(self._payload(page, kind, at, size)))
        except _UNREADABLE:
            return Cell(child, rowid, None if kind == TABLE_BRANCH else [])

    def _payload(self, page: bytes, kind: int, at: int, size: int) -> bytes:
        """Return a cell's record, with the part that overflows onto a chain of other pages."""
        most = self._size - 35 if kind == TABLE_LEAF else (self._size - 12) * 64 // 255 - 23
        if size <= most:
            return page[at : at + size]
        least = (self._size - 12) * 32 // 255 - 23
        here = least + (size - least) % (self._size - 4)
        here = here if here <= most else least
        parts, number = [page[at : at + here]], int.from_bytes(page[at + here : at + here + 4])
        for _ in range(here, min(size, self._count * self._size), self._size - 4):
            if not (page := self._read(number)).strip(b"\0"):
                raise ValueError("An overflow page is blank")
            parts.append(page[4:])
            self._understood.add(number)
            number = int.from_bytes(page[:4])
        if number:
            raise ValueError("A chain of overflow pages does not end")
        return b"".join(parts)[:size]


def _values(record: bytes) -> list[Any]:
    start, at = _varint(record, 0)
    layout, readers = _layout(record[at:start])
    return [
        read(raw) if read else raw
        for read, raw in zip(readers, layout.unpack(record[start:]), strict=True)
    ]


@lru_cache(4096)
def _layout(header: bytes) -> tuple[struct.Struct, list[Any]]:
    """Return how to split a record with this header, and what turns each part into a value."""
    at, fields = 0, []
    while at < len(header):
        code, at = _varint(header, at)
        fields.append(_field(code))
    return struct.Struct(">" + "".join(form for form, _ in fields)), [read for _, read in fields]


def _field(code: int) -> tuple[str, Any]:
    if code >= 12:
        return f"{(code - 12) // 2}s", bytes.decode if code % 2 else None
    if code == 7:
        return "d", None
    if code in _CONSTANTS:
        return "0s", lambda _: _CONSTANTS[code]
    return f"{_INTEGER_BYTES[code]}s", lambda raw: int.from_bytes(raw, signed=True)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Return the number, and where it ends. No journal has one that needs a ninth byte."""
    value = 0
    for end in range(at + 1, at + 9):
        value = value << 7 | data[end - 1] & 0x7F
        if data[end - 1] < 0x80:
            return value, end
    raise ValueError("A number does not end")
