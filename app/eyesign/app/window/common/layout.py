"""Rows, columns and cards."""

from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from eyesign.app.window.common.widgets import label

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""Something to lay out, perhaps with a stretch factor. None is stretchable space."""
Box = TypeVar("Box", bound=QBoxLayout)


def row(*parts: Part, spacing: int = 8) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing)


def column(*parts: Part, spacing: int = 8) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing)


def frame(layout: QLayout, role: str = "", margin: int = 0, width: int | None = None) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    layout.setContentsMargins(margin, margin, margin, margin)
    if width:
        made.setFixedWidth(width)
    return made


def card(title: str, *parts: Part) -> QFrame:
    return frame(column(label(title, "heading"), *parts), "card", 14)


def _fill(box: Box, parts: tuple[Part, ...], spacing: int) -> Box:
    box.setContentsMargins(0, 0, 0, 0)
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
