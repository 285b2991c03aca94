"""Says that a file was saved, and offers to open it."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QWidget

from eyesign.app.qt import tr
from eyesign.app.window.common.layout import row
from eyesign.app.window.common.widgets import button, label

_SHOWN_MS = 20_000
_MARGIN, _WIDEST = 24, 760


class SavedBar(QFrame):
    """It floats over the foot of the page, which so stays put, and shows only the latest file."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._path = window, Path()
        self.text = label(wrap=True)
        layout = row(
            (self.text, 1),
            button(tr("Open"), lambda: self._open(self._path)),
            button(tr("Open its folder"), lambda: self._open(self._path.parent)),
            button(tr("Close"), self.hide),
        )
        layout.setContentsMargins(14, 8, 8, 8)
        self.setLayout(layout)
        self.setProperty("role", "floating")
        self._timer = QTimer(self, interval=_SHOWN_MS, singleShot=True)
        self._timer.timeout.connect(self.hide)
        window.installEventFilter(self)
        self.hide()

    def tell(self, path: Path) -> None:
        self._path = path.absolute()
        self.text.setText(tr("Saved {path}").format(path=path))
        self._place()
        self.show()
        self.raise_()
        self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._place()
        elif event.type() is QEvent.Type.LayoutRequest:
            # A page that is opened comes to the front.
            self.raise_()
        return False

    def _place(self) -> None:
        width = min(_WIDEST, self._window.width() - 2 * _MARGIN)
        height = self.heightForWidth(width)
        left, top = (self._window.width() - width) // 2, self._window.height() - height - _MARGIN
        self.setGeometry(left, top, width, height)

    def _open(self, path: Path) -> None:
        if QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self.hide()
        else:
            self.text.setText(tr("No program on this computer opens {path}").format(path=path))
            self._place()
