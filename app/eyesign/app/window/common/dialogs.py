"""What every dialog is built on, and the questions that more than one page asks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QInputDialog, QPushButton, QWidget

from eyesign.app.present import status
from eyesign.app.qt import LANGUAGES, tr
from eyesign.app.services import people
from eyesign.app.window.common.layouts import Cell, column, row
from eyesign.app.window.common.seen import outwait_double_tap
from eyesign.app.window.common.widgets import button, choice, confirm, refill, remark, tell, tint
from eyesign.app.window.context import AppContext, Failed
from eyesign.core.monitor.snapshot import CameraSnapshot
from eyesign.core.video.discovery import SUFFIXES

_NEW = 0


class Dialog(QDialog):
    """A dialog that is deleted once closed. It is not modal, so that an alarm can be answered."""

    def __init__(self, parent: QWidget | None, app: AppContext, title: str = "eyesign") -> None:
        super().__init__(parent)
        self._app = app
        self.alarm = remark("warning")
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def name_alarms(self, waiting: list[CameraSnapshot]) -> None:
        """Show these, in the colour of the first, in place of the banner that the dialog covers."""
        tell(self.alarm, *(f"{each.label}: {status.headline(each)}" for each in waiting))
        if waiting:
            tint(self.alarm, self._app.colours.of_state(waiting[0].state), "* { font-weight: 600 }")

    def lay_out(self, *parts: Cell, spacing: int = 10) -> None:
        self.setLayout(column(self.alarm, *parts, spacing=spacing, margins=(18, 16, 18, 14)))

    def cancel_or(self, first: QPushButton, *left: QWidget) -> Cell:
        """Return the last row of a dialog: any others, Cancel, and the button for Enter."""
        first.setDefault(True)
        return row(*left, None, button(tr("Cancel"), self.reject), first)

    def appear(self, width: int = 0, height: int = 0, alone: str = "") -> None:
        """Show it, at this size or more. Another that was shown as the same `alone` is closed."""
        if alone and (parent := self.parentWidget()):
            for other in parent.findChildren(Dialog, alone):
                other.close()
        self.setObjectName(alone)
        self.resize(width or self.sizeHint().width(), height or self.sizeHint().height())
        self.show()
        self.activateWindow()


def ask_videos(parent: QWidget) -> list[Path]:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(SUFFIXES))
    kinds, hide = f"{tr('Videos')} ({patterns})", QFileDialog.Option.HideNameFilterDetails
    return ask_files(parent, tr("Open videos"), kinds, options=hide)


def ask_files(parent: QWidget, title: str, kinds: str, start: str = "", **more: Any) -> list[Path]:
    ask, kinds = QFileDialog.getOpenFileNames, f"{kinds};;{tr('All files')} (*)"
    names = outwait_double_tap(parent) and ask(parent, title, start, kinds, **more)[0]
    return [Path(name) for name in names or []]


def ask_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _ask_path(parent, lambda: QFileDialog.getOpenFileName(parent, title, "", kinds)[0])


def ask_folder(parent: QWidget, title: str, start: str = "") -> Path | None:
    return _ask_path(parent, lambda: QFileDialog.getExistingDirectory(parent, title, start))


def ask_target(parent: QWidget, suggestion: str) -> Path | None:
    """Ask where to save. A name gets the suggestion's ending, which not every prompt adds."""
    suffix = Path(suggestion).suffix
    asked = tr("Save as"), str(Path.home() / suggestion), f"*{suffix}"
    typed = _ask_path(parent, lambda: QFileDialog.getSaveFileName(parent, *asked)[0])
    if not typed or typed.suffix.lower() == suffix:
        return typed
    # The prompt has not asked about replacing a file of the longer name.
    whole = Path(f"{typed}{suffix}")
    return ask_target(parent, str(whole)) if whole.exists() else whole


def _ask_path(parent: QWidget, prompt: Callable[[], str]) -> Path | None:
    return Path(name) if outwait_double_tap(parent) and (name := prompt()) else None


def ask_name(parent: QWidget, current: str = "") -> str | None:
    name, accepted = QInputDialog.getText(parent, "eyesign", tr("Name"), text=current)
    return name.strip() if accepted and name.strip() else None


def ask_to_keep(parent: QWidget, app: AppContext) -> bool:
    question = tr(
        "Keep some moments that did not alert, so that “Find more like this” can search live "
        "nights? Each is a few seconds of small grey pictures of the eyes and brows, with the "
        "face's movements as numbers. They stay on this computer: at most {megabytes} MB for each "
        "night, for {days}. Those that you answer stay with their recording."
    )
    stored = app.settings
    days = tr("1 day") if stored.moment_days == 1 else f"{stored.moment_days}{tr(' days')}"
    limits = {"megabytes": stored.moment_megabytes, "days": days}
    if agreed := confirm(parent, question.format(**limits), tr("Keep them")):
        app.save_settings(moments=True)
    return agreed


def ask_to_silence(parent: QWidget, app: AppContext) -> None:
    minutes = app.settings.sound_pause_min
    question = tr("Silence every alarm, on the computer and on phones, for {minutes} min?")
    if confirm(parent, question.format(minutes=minutes), tr("Silence")):
        app.monitor.pause_sound(60 * minutes)


def language_box(app: AppContext) -> QComboBox:
    options: dict[str, object] = {tr("The computer's"): ""}
    options |= {name: code for code, name in LANGUAGES.items()}
    box: QComboBox = choice(tr("Language"), options, lambda: app.set_language(box.currentData()))
    refill(box, options, app.settings.language)
    return box


def person_box(
    app: AppContext, name: str, action: Callable[[], object] = bool, failed: Failed = None
) -> QComboBox:
    """Make a box for `fill_people`. Its last choice asks for a new person, before `action` runs."""

    def add(previous: str | None) -> None:
        fill_people(box, app, previous)
        fill_people(box, app, people.add(ask_name(box) or previous).name)

    def pick() -> None:
        if box.currentData() == _NEW:
            app.attempt(partial(add, box.property("person")), failed)
        box.setProperty("person", box.currentData())
        action()

    box = choice(name, {}, pick)
    return box


def fill_people(box: QComboBox, app: AppContext, current: str | None) -> None:
    refill(box, app.person_options() | {tr("Add a person…"): _NEW}, current)
    box.setProperty("person", box.currentData())
