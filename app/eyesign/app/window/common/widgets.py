"""Small builders for the window's parts. None of them reads users' text as markup."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QMessageBox,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from eyesign.app.qt import tr

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""Something to lay out, perhaps with a stretch factor. None is stretchable space."""
Box = TypeVar("Box", bound=QBoxLayout)
Named = TypeVar("Named", bound=QWidget)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"), autoDefault=False)
    made.setProperty("role", role)
    made.clicked.connect(lambda: action())
    return made


def toggle(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = button(text, action, role)
    made.setCheckable(True)
    return made


def named(widget: Named, name: str) -> Named:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def choice(name: str, options: dict[str, object], action: Callable[[], object]) -> QComboBox:
    """`action` runs when the user picks, and not when the program does."""
    made = named(QComboBox(), name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(min(16, max(map(len, options), default=12)))
    refill(made, options, None)
    made.activated.connect(lambda: action())
    return made


def refill(combo: QComboBox, options: dict[str, object], current: object) -> None:
    combo.clear()
    for text, value in options.items():
        combo.addItem(text, value)
    values = list(options.values())
    combo.setCurrentIndex(values.index(current) if current in values else 0)


def listing(name: str) -> QListWidget:
    made = named(QListWidget(), name)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setIconSize(QSize(84, 42))
    return made


def eyes_picture(jpeg: bytes | None) -> QPixmap:
    """An eye crop in its true proportions, which the detector's may not have."""
    pixmap = QPixmap()
    if jpeg and pixmap.loadFromData(jpeg):
        smooth = Qt.TransformationMode.SmoothTransformation
        return pixmap.scaled(256, 128, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)
    return pixmap


def untinted(pixmap: QPixmap) -> QIcon:
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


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


def confirm(parent: QWidget, question: str, yes: str) -> bool:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "eyesign", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    agree = box.addButton(yes, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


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
