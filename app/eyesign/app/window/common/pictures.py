"""Pictures of eyes, still or in a loop, for every page."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QLabel

from eyesign.app.qt import tr
from eyesign.core.teaching.eye_loops import RATE_HZ, EyeLoop
from eyesign.core.types import Image


class EyesLabel(QLabel):
    """Shows an eye crop, or plays a loop of them. Both are dimmed in Night view."""

    def __init__(self, name: str, width: int, jpeg: bytes | None = None) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter, textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName(name)
        self.setFixedSize(width, width // 2)
        self.pictures: list[QPixmap] = []
        """Those of its loop."""
        self._during, self._at = range(0), 0
        self._timer = QTimer(self, interval=1000 // RATE_HZ)
        self._timer.timeout.connect(self._advance)
        self.show_eyes(jpeg)

    def show_eyes(self, jpeg: bytes | None) -> None:
        self.setPixmap(eyes_picture(jpeg)) if jpeg else self.setText(tr("No picture"))

    def show_loop(self, loop: EyeLoop | None) -> None:
        """Play a loop, with a bar under the moment itself. With None, say that one is coming."""
        self.setFixedHeight(round(0.6 * self.width()))
        self.pictures, self._at = list(map(pixmap_of, loop.pictures if loop else [])), -1
        self._during = loop.during if loop else range(0)
        self.setText(tr("No picture") if loop else "…")
        self._timer.start()
        self._advance()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.pixmap().isNull():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(self.contentsRect(), for_the_hour(self.pixmap()))
            if self._at in self._during:
                painter.fillRect(0, self.height() - 4, self.width(), 4, self.palette().accent())

    def _advance(self) -> None:
        if self.pictures:
            self._at = (self._at + 1) % len(self.pictures)
            self.setPixmap(self.pictures[self._at])


def eyes_picture(jpeg: bytes | None, width: int = 256) -> QPixmap:
    """Decode an eye crop in its true proportions, which the detector's may not have."""
    pixmap = QPixmap()
    if jpeg and pixmap.loadFromData(jpeg):
        smooth = Qt.TransformationMode.SmoothTransformation
        return pixmap.scaled(width, width // 2, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)
    return pixmap


def pixmap_of(image: Image) -> QPixmap:
    height, width, _ = image.shape
    borrowed = QImage(image.data, width, height, image.strides[0], QImage.Format.Format_RGB888)
    return QPixmap.fromImage(borrowed.copy())


def untinted(pixmap: QPixmap) -> QIcon:
    """Make an icon that keeps its colours while its row is selected."""
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


def for_the_hour(pixmap: QPixmap) -> QPixmap:
    """Dim a picture if Night view is on."""
    if QGuiApplication.palette().window().color().lightnessF() > 0.5:
        return pixmap
    dimmed = pixmap.copy()
    with QPainter(dimmed) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        painter.fillRect(dimmed.rect(), QColor(0, 0, 0, 140))
    return dimmed
