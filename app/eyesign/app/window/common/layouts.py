"""Builders for the window's rows, columns, forms and cards."""

from collections.abc import Iterable
from typing import TypeVar

from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from eyesign.app.window.common.widgets import label

Cell = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""Something to lay out, perhaps with a stretch factor. None is stretchable space."""
Margins = tuple[int, int, int, int]
"""Left, top, right and bottom."""
Box = TypeVar("Box", bound=QBoxLayout)


def empty(layout: QLayout) -> None:
    while (old := layout.takeAt(0)) and (widget := old.widget()):
        widget.hide()
        widget.deleteLater()


def row(*parts: Cell, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Cell, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margins)


def grid(*rows: Iterable[QWidget]) -> QGridLayout:
    return _place(QGridLayout(), rows)


def tabulate(table: QGridLayout, rows: Iterable[Iterable[str]]) -> None:
    """Make a grid show these rows, of which the first is the header."""
    empty(table)
    table.setVerticalSpacing(2)
    _place(table, ([label(c, "" if y else "faint") for c in cells] for y, cells in enumerate(rows)))


def form(*fields: QWidget) -> QFormLayout:
    """Lay out fields one to a row, each after the name that it has for screen readers."""
    made = QFormLayout()
    for field in fields:
        made.addRow(label(field.accessibleName()), field)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    made = QScrollArea(widgetResizable=True)
    made.setWidget(content)
    return made


def frame(layout: QLayout, role: str = "", margin: int = 0, width: int | None = None) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    layout.setContentsMargins(margin, margin, margin, margin)
    if width:
        made.setFixedWidth(width)
    return made


def card(title: str, *parts: Cell) -> QFrame:
    return frame(column(label(title, "heading"), *parts), "card", 14)


def _place(made: QGridLayout, rows: Iterable[Iterable[QWidget]]) -> QGridLayout:
    for y, cells in enumerate(rows):
        for x, cell in enumerate(cells):
            made.addWidget(cell, y, x)
    return made


def _fill(box: Box, parts: tuple[Cell, ...], spacing: int, margins: Margins) -> Box:
    box.setContentsMargins(*margins)
    box.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QWidget):
            box.addWidget(item, stretch)
        else:
            box.addLayout(item, stretch)
    return box
