"""Builders for the window's controls. None reads users' text as markup."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
    SignalInstance,
)
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QMenu,
    QMessageBox,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from eyesign.app.qt import tr
from eyesign.app.window.common.pictures import for_the_hour, untinted
from eyesign.app.window.common.seen import Button, Dial, guard

T = TypeVar("T")
Named = TypeVar("Named", bound=QWidget)


class Elided(QLabel):
    """A label that drops the middle of a long name, since either end may tell two beds apart."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.whole = ""

    def show_text(self, text: str) -> None:
        self.whole = text
        self.setText(elided(self, text, self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_text(self.whole)


class Listing(QListWidget, Generic[T]):
    """A list of values, each in the words of `describe`. `key` knows one again after a change."""

    def __init__(
        self,
        name: str,
        describe: Callable[[T], str] = str,
        key: Callable[[T], object] = lambda value: value,
    ) -> None:
        super().__init__()
        self.values: list[T] = []
        self._describe, self._key = describe, key
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setIconSize(QSize(84, 42))
        self.setItemDelegate(_Rows(self))

    @property
    def current(self) -> T | None:
        return self.values[self.currentRow()] if self.currentRow() >= 0 else None

    def row_of(self, wanted: T | None, otherwise: int = -1) -> int:
        keys = [self._key(value) for value in self.values]
        key = None if wanted is None else self._key(wanted)
        return keys.index(key) if key in keys else otherwise

    def fill(self, values: list[T], otherwise: int = -1) -> None:
        """Show these. The same one stays selected, or else the row `otherwise` is."""
        kept, self.values = self.current, values
        # Rows are changed in place, so that the list does not scroll away from its reader.
        with QSignalBlocker(self):
            while self.count() > len(values):
                self.takeItem(self.count() - 1)
            self.addItems([""] * (len(values) - self.count()))
            for index, value in enumerate(values):
                self.item(index).setText(self._describe(value))
        self.select(self.row_of(kept, otherwise))

    def move_by(self, rows: int) -> bool:
        """Go so many rows on, as the user would, and return whether there was one."""
        if found := 0 <= (wanted := self.currentRow() + rows) < self.count():
            self.setCurrentRow(wanted)
        return found

    def select(self, index: int) -> None:
        """Select a row, or with -1 none, without the signal that is for the user's own moves."""
        if index != self.currentRow():
            with QSignalBlocker(self):
                self.setCurrentRow(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)


class _Rows(QStyledItemDelegate):
    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        if not option.icon.isNull():
            option.icon = untinted(for_the_hour(option.icon.pixmap(option.decorationSize)))

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        """Allow for the style sheet's padding, or Qt would drop a row's last line."""
        padded = QStyleOptionViewItem(option)
        padded.rect = option.rect.adjusted(0, 0, -12, 0)
        size = super().sizeHint(padded, index)
        spare = option.fontMetrics.height() // 3 if "\n" in (index.data() or "") else 0
        return size + QSize(0, spare)


def elided(widget: QWidget, text: str, width: int) -> str:
    """Drop as much of the middle of a text as it takes to fit so many pixels of this widget."""
    return widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, width)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def remark(role: str = "") -> QLabel:
    """Make a label that is hidden until it has something to `tell`."""
    made = label(role=role, wrap=True)
    made.hide()
    return made


def button(text: str, action: Callable[[], object], role: str = "") -> Button:
    made = Button(text.replace("&", "&&"))
    made.setProperty("role", role)
    made.clicked.connect(lambda: action())
    return made


def toggle(text: str, action: Callable[[], object] = lambda: None, role: str = "") -> Button:
    made = button(text, action, role)
    made.setCheckable(True)
    return made


def menu_button(text: str, fill: Callable[[QMenu], object]) -> Button:
    """Make a button whose menu is filled afresh each time that it opens."""
    made = button(text, lambda: None)
    made.setMenu(menu := guard(QMenu(made)))
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return made


def add_action(
    menu: QMenu, text: str, action: Callable[[], object], checked: bool | None = None
) -> None:
    made = menu.addAction(text.replace("&", "&&"))
    made.setCheckable(checked is not None)
    made.setChecked(bool(checked))
    made.triggered.connect(lambda: action())


def named(widget: Named, name: str) -> Named:
    """Give a widget its name for screen readers. A box or slider comes under the rule for taps."""
    widget.setAccessibleName(name)
    if isinstance(widget, Dial | QCheckBox):
        guard(widget)
    return widget


def entry(name: str, text: str = "", hint: str = "", longest: int = 32767) -> QLineEdit:
    """Make a box for a line of text. `hint` shows while it is empty."""
    return named(QLineEdit(text, placeholderText=hint, maxLength=longest), name)


def tick_box(text: str, action: Callable[[bool], object] = bool, on: bool = False) -> QCheckBox:
    """Make a check box whose `action` runs when the user changes it, but not the program."""
    made = named(QCheckBox(text.replace("&", "&&")), text)
    made.setChecked(on)
    made.clicked.connect(lambda: action(made.isChecked()))
    return made


def choice(
    name: str, options: dict[str, object], action: Callable[[], object] = lambda: None
) -> QComboBox:
    """Make a combo box whose `action` runs when the user picks, but not the program."""
    made = named(QComboBox(), name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    # Qt allows each letter the width of an X, and one of Japanese is wider.
    width = made.fontMetrics().horizontalAdvance
    lengths = (max(len(text[:16]), width(text[:16]) // width("X")) for text in options)
    made.setMinimumContentsLength(max(lengths, default=12))
    refill(made, options, None)
    made.activated.connect(lambda: action())
    return made


def refill(combo: QComboBox, options: dict[str, object], current: object) -> None:
    combo.clear()
    for text, value in options.items():
        combo.addItem(text, value)
    values = list(options.values())
    combo.setCurrentIndex(values.index(current) if current in values else 0)


def confirm(parent: QWidget, question: str, yes: str) -> bool:
    """Ask a question, and return whether it was agreed to. A new alarm withdraws it."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "eyesign", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.addButton(agree := Button(yes), QMessageBox.ButtonRole.AcceptRole)
    box.addButton(cancel := Button(tr("Cancel")), QMessageBox.ButtonRole.RejectRole)
    cancel.setFocus()
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


def tell(widget: QLabel, *lines: str) -> None:
    """Show these lines, or hide the label if they are all empty."""
    widget.setText("\n".join(filter(None, lines)))
    widget.setVisible(any(lines))


def tint(widget: QWidget, colours: tuple[str, str], more: str = "") -> None:
    """Give a frame or label a background and its words a colour, with perhaps `more` style."""
    style = f"[tinted=true] {{ background: {colours[0]} }} QLabel {{ color: {colours[1]} }} {more}"
    # Qt is slow to take a style sheet, even the same one again.
    if style != widget.styleSheet():
        widget.setProperty("tinted", True)
        widget.setStyleSheet(style)


def show_if(wanted: object, *widgets: QWidget) -> None:
    for each in widgets:
        each.setVisible(bool(wanted))


def bind(
    owner: QWidget, actions: Mapping[str, Callable[[], object]], once: Iterable[str]
) -> list[QShortcut]:
    """Give each key its action. Holding one of `once` must not judge what nobody has seen."""
    shortcuts = {key: QShortcut(QKeySequence(key), owner, act) for key, act in actions.items()}
    for key in once:
        shortcuts[key].setAutoRepeat(False)
    return list(shortcuts.values())


def timer(owner: QObject, ms: int, action: Callable[[], object], once: bool = False) -> QTimer:
    """Make a timer, which is yet to be started."""
    made = QTimer(owner, interval=ms, singleShot=once)
    made.timeout.connect(action)
    return made


def while_shown(
    owner: QWidget, action: Callable[[], object], *signals: SignalInstance, every_ms: int = 0
) -> None:
    """Run an action when a widget appears and, while it shows, at these signals or so often."""
    refresher = _Refresher(owner, action)
    for signal in (refresher.timeout, *signals):
        signal.connect(refresher.run)
    if every_ms:
        refresher.start(every_ms)


class _Refresher(QTimer):
    """It is the widget's child, so its connections end with the widget."""

    def __init__(self, owner: QWidget, action: Callable[[], object]) -> None:
        super().__init__(owner)
        self._owner, self._action = owner, action
        owner.installEventFilter(self)

    def run(self) -> None:
        if self._owner.isVisible():
            self._action()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Show:
            self._action()
        return False
