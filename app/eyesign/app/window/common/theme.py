"""The window's look: style sheet and state icons."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from eyesign.app.present.colours import Colours
from eyesign.core.monitor.states import State

_EYE = "M2 12c3-5 6.5-7 10-7s7 2 10 7c-3 5-6.5 7-10 7s-7-2-10-7z"
_PUPIL = "M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0"
_RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
_ICONS = {
    State.WATCHING: _EYE + _PUPIL,
    State.ALERT: "M5 17c2-2 1.5-4 1.5-7a5.5 5.5 0 0 1 11 0c0 3-.5 5 1.5 7zM10 20.5h4",
    State.FACE_NOT_VISIBLE: _EYE + "M4 21L20 3",
    State.POOR_PICTURE: "M3 5h18v14H3zM12 8.5v4M12 15.5v.1",
    State.CAMERA_LOST: "M2 7h14v11H2zM16 11l6-3v9l-6-3M3 22L18 3",
    State.BEHIND: "M6 3h12M6 21h12M7 3c0 7 10 11 10 18M17 3c0 7-10 11-10 18",
    State.PAUSED: _RING + "M10 9v6M14 9v6",
    State.STARTING: _RING + "M12 7v5l3 2",
    State.FINISHED: _RING + "M9.5 9.5h5v5h-5z",
}


@cache
def state_icon(state: State, colour: str, size: int) -> QPixmap:
    svg = (
        f'<svg viewBox="0 0 24 24"><path d="{_ICONS[state]}" fill="none" stroke="{colour}" '
        'stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    # Three pixels to a point is sharp on any screen.
    pixmap = QPixmap(3 * size, 3 * size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    pixmap.setDevicePixelRatio(3)
    return pixmap


def apply(c: Colours) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    font = application.font()
    font.setPointSizeF(max(font.pointSizeF(), 10))
    application.setFont(font)
    palette = QPalette(QColor(c.card), QColor(c.page))
    role = QPalette.ColorRole
    shades = {
        c.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        c.card: (role.Base, role.ToolTipBase),
        c.accent: (role.Highlight, role.Accent),
        c.on_accent: (role.HighlightedText,),
        c.faint: (role.PlaceholderText,),
    }
    for colour, roles in shades.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in shades[c.text]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.faint))
    application.setPalette(palette)
    application.setStyleSheet(f"""
        QFrame[role=card] {{ background: {c.card}; border: 1px solid {c.line};
            border-radius: 10px; }}
        QFrame[role=warning] {{ background: {c.blind_wash}; border-radius: 8px; }}
        QFrame[role=notice] {{ background: {c.line}; border-radius: 8px; }}
        QLabel[role=brand] {{ color: {c.accent}; font-size: 15pt; font-weight: 600; }}
        QLabel[role=title] {{ font-size: 18pt; font-weight: 600; }}
        QLabel[role=heading] {{ font-weight: 600; }}
        QLabel[role=faint] {{ color: {c.faint}; }}
        QPushButton {{ background: {c.card}; color: {c.text}; border: 1px solid {c.line};
            border-radius: 7px; padding: 6px 10px; outline: none; }}
        QPushButton:hover, QPushButton:checked {{ background: {c.accent_wash}; }}
        QPushButton:pressed {{ background: {c.line}; }}
        QPushButton[role=primary] {{ background: {c.accent}; color: {c.on_accent};
            border-color: {c.accent}; font-weight: 600; }}
        QPushButton[role=tab] {{ background: none; border-color: transparent; padding: 6px 14px; }}
        QPushButton[role=tab]:checked {{ background: {c.accent_wash}; color: {c.accent}; }}
        QPushButton[role=big] {{ font-size: 14pt; font-weight: 600; padding: 13px 30px; }}
        QPushButton:focus {{ border-color: {c.text}; }}
        QPushButton:disabled {{ background: {c.page}; color: {c.faint}; border-color: {c.line}; }}
        QLineEdit, QPlainTextEdit {{ background: {c.card}; border: 1px solid {c.line};
            border-radius: 7px; padding: 5px; }}
        QLineEdit:focus, QPlainTextEdit:focus, QListWidget:focus {{ border-color: {c.accent}; }}
        QComboBox, QAbstractSpinBox {{ min-height: 26px; }}
        QListWidget {{ background: {c.card}; border: 1px solid {c.line}; border-radius: 8px;
            padding: 3px; outline: none; }}
        QListWidget::item {{ padding: 4px; border-radius: 5px; }}
        QListWidget::item:selected {{ background: {c.accent_wash}; color: {c.text}; }}
        QProgressBar {{ background: {c.line}; border: none; border-radius: 3px; max-height: 6px; }}
        QProgressBar::chunk {{ background: {c.accent}; border-radius: 3px; }}
        QScrollArea {{ border: none; }}
    """)
