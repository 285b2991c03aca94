"""One night at a glance: its sentences and its strip."""

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from eyesign.app.present import night_strip, night_words
from eyesign.app.present.colours import Colours
from eyesign.app.qt import tr
from eyesign.app.window.common.fields import Chart
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.widgets import label, named, tell
from eyesign.app.window.context import AppContext
from eyesign.core.records import Gap, Note
from eyesign.core.stats.night import Night


class Summary(QWidget):
    """A title over the night's sentences and its strip. A click picks what is on the strip."""

    clicked = Signal(object)
    """With the episode, care note or gap."""
    note_opened = Signal()
    """A care note was double-clicked."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._night: Night | None = None
        self.marked: night_strip.Item | None = None
        self.title, self.picked = label(role="heading"), label(role="faint")
        self.strip = Chart[Night](app, self._draw)
        named(self.strip, tr("Strip of the night")).setFixedHeight(night_strip.HEIGHT)
        self._lines = [label(wrap=True) for _ in range(3)]
        heading = row(self.title, None, self.picked)
        self.setLayout(column(heading, *self._lines, None, self.strip, spacing=5))

    def text(self) -> str:
        return "\n".join(line.text() for line in self._lines).strip()

    def show_night(self, night: Night | None, title: str, problem: str = "") -> None:
        # Between two nights it keeps its room, so that the page does not jump.
        self.setMinimumHeight(0 if night or not self.isVisible() else self.height())
        self._night = night
        self.title.setText(title)
        self.strip.present(night)
        texts = night_words.sentences(night) if night else [problem]
        for line, text in zip(self._lines, [*texts, "", ""], strict=False):
            warns = line is self._lines[0] and (not night or night.is_mostly_unobserved)
            line.setStyleSheet(f"font-size: 11pt; font-weight: {600 if warns else 400}")
            tell(line, text)

    def mark(self, item: night_strip.Item | None) -> None:
        """Outline an item on the strip. A gap also gives its reason."""
        self.marked = item
        self.strip.update()
        self.picked.setText(night_words.gap(item) if isinstance(item, Gap) else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if item := self._under(event):
            self.mark(item)
            self.clicked.emit(item)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if isinstance(self._under(event), Note):
            self.note_opened.emit()

    def _draw(self, painter: QPainter, box: QRectF, night: Night, colours: Colours) -> None:
        night_strip.draw(painter, box, night, colours, self.marked)

    def _under(self, event: QMouseEvent) -> night_strip.Item | None:
        box, point = QRectF(self.strip.geometry()), event.position()
        if not (self._night and box.contains(point)):
            return None
        return night_strip.item_at(box, self._night, point)
