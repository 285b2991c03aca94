"""The window's look: style sheet and state icons."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from eyesign.app.present.colours import ICONS, Colours
from eyesign.core.monitor.states import State


@cache
def state_icon(state: State | None, colours: Colours, size: int, path: str = "") -> QPixmap:
    """Draw a state's icon, or another `path`, on its background. None is for no camera at all."""
    background, ink = colours.of_state(state)
    path = path or ICONS[state or State.FACE_NOT_VISIBLE]
    svg = (
        f'<svg viewBox="-2 -2 28 28"><rect x="-2" y="-2" width="28" height="28" rx="6" '
        f'fill="{background}"/><path d="{path}" fill="none" stroke="{ink}" '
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
        QLabel[role=warning] {{ padding: 8px; }}
        QFrame[role=state] {{ border-radius: 10px; }}
        QLabel[role=state] {{ border-radius: 7px; padding: 0 8px; }}
        QFrame[role=notice] {{ background: {c.line}; border-radius: 8px; }}
        QFrame[role=silent] {{ background: {c.blind}; border-radius: 8px; }}
        QLabel[role=silent] {{ color: {c.on_accent}; font-size: 14pt; font-weight: 600; }}
        QLabel[role=name] {{ font-size: 11pt; font-weight: 600; }}
        QLabel[role=question] {{ font-size: 15pt; font-weight: 600; }}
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
        QPushButton[role=link] {{ background: none; border-color: transparent; color: {c.accent};
            text-decoration: underline; }}
        QPushButton[role=tab] {{ background: none; border-color: transparent; padding: 6px 14px; }}
        QPushButton[role=tab]:checked {{ background: {c.accent_wash}; color: {c.accent}; }}
        QPushButton[role=answer] {{ font-size: 12pt; font-weight: 600; padding: 9px 12px;
            border-color: {c.faint}; }}
        QPushButton#menu {{ background: none; border-color: transparent; font-size: 14pt;
            padding: 2px 6px; }}
        QPushButton#menu:focus {{ border-color: {c.text}; }}
        QPushButton#menu::menu-indicator {{ width: 0; }}
        QPushButton:focus {{ border-color: {c.text}; }}
        QPushButton[role=primary]:focus {{ border: 3px double {c.on_accent}; padding: 4px 8px; }}
        QPushButton:disabled {{ background: {c.page}; color: {c.faint}; border-color: {c.line}; }}
        QLineEdit, QPlainTextEdit {{ background: {c.card}; border: 1px solid {c.line};
            border-radius: 7px; padding: 5px; }}
        QLineEdit:focus, QPlainTextEdit:focus, QListWidget:focus {{ border-color: {c.accent}; }}
        QCheckBox::indicator:unchecked {{ background: {c.card}; border: 1px solid {c.faint};
            border-radius: 2px; }}
        QComboBox, QAbstractSpinBox {{ min-height: 26px; }}
        QListWidget, QTreeWidget {{ background: {c.card}; border: 1px solid {c.line};
            border-radius: 8px; padding: 3px; outline: none; }}
        QListWidget::item {{ padding: 4px; border-radius: 5px; }}
        QTreeWidget::item {{ padding: 4px; }}
        QListWidget::item:selected, QTreeWidget::item:selected {{
            background: {c.accent_wash}; color: {c.text}; }}
        QProgressBar {{ background: {c.line}; border: none; border-radius: 3px; max-height: 6px; }}
        QProgressBar::chunk {{ background: {c.accent}; border-radius: 3px; }}
        QScrollArea {{ border: none; }}
    """)
