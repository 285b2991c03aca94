"""The Settings page and its cards. Every change is saved as it is made."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QLayout, QScrollArea, QSpinBox, QWidget

from eyesign.app.host import autostart
from eyesign.app.phone.unit import ParentUnit
from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import storage
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.fields import clips_switch, setting_box, switch
from eyesign.app.window.common.layouts import Cell, card, column, frame, grid, row
from eyesign.app.window.common.widgets import (
    button,
    confirm,
    entry,
    label,
    named,
    tick_box,
    timer,
    toggle,
)
from eyesign.app.window.context import AppContext
from eyesign.app.window.home_assistant import HomeAssistantCard
from eyesign.app.window.locked_phones import LockedPhonesCard
from eyesign.app.window.phones import PhonesCard
from eyesign.app.window.shell.bedtime import VolumeRow
from eyesign.core import settings
from eyesign.core.errors import JournalError
from eyesign.core.monitor import notifier
from eyesign.core.monitor.recipients import Outcome
from eyesign.core.records import Care, care_buttons
from eyesign.core.settings import LIMITS, MAX_BUTTON_TEXT, MAX_BUTTONS, Settings
from eyesign.core.system import dates, paths


class SettingsPage(QScrollArea):
    def __init__(
        self,
        app: AppContext,
        unit: ParentUnit,
        show_guide: Callable[[], object],
        show_pairing: Callable[[], object],
    ) -> None:
        super().__init__(widgetResizable=True)
        self._app, self._unit, self._guide, self._pair = app, unit, show_guide, show_pairing
        self.setAccessibleName(tr("Settings"))
        self._build()

    def _build(self) -> None:
        app = self._app
        self.volume, self.data = VolumeRow(app), DataCard(app)
        self.data.replaced.connect(self._build)
        self.phones = PhonesCard(app, self._unit, self._pair)
        self.locked_phones, self.moments = LockedPhonesCard(app), MomentsCard(app)
        sound = card(
            tr("Sound"),
            self.volume,
            label(tr("An alarm begins at this volume, and rises until it is answered."), "faint"),
            switch(app, tr("Keep this computer quiet while a phone can ring"), "phones_only"),
        )
        at_login = tick_box(tr("Start eyesign when I log in"), autostart.switch, autostart.is_on())
        again = button(tr("Show the guide again"), self._guide)
        language = row(label(tr("Language")), dialogs.language_box(app), None, again)
        general = card(tr("General"), at_login, clips_switch(app), language)
        folded = frame(self._expert_cards())
        folded.hide()
        self.expert = toggle(tr("Expert settings"), partial(self._unfold, folded))
        left = (sound, self.phones, self.locked_phones, None, row(self.expert, None))
        usual = _side_by_side(left, (general, _care_card(app), self.moments, self.data, None))
        self.setWidget(frame(column(usual, folded, None)))

    def _expert_cards(self) -> QLayout:
        elsewhere = tr("Sensitivity is set for each person, on the People page.")
        waits = card(
            tr("Alarms"),
            self._number(tr("Sound when the face is out of sight for"), "face_grace_s", tr(" s")),
            self._number(tr("Sound when the camera is lost for"), "camera_grace_s", tr(" s")),
            self._number(tr("A sound pause lasts"), "sound_pause_min", tr(" min")),
            self._number(tr("A watching pause lasts"), "watch_pause_min", tr(" min")),
            label(elsewhere, "faint", wrap=True),
        )
        limits = card(
            tr("Storage"),
            self._number(tr("Keep clips for"), "clip_days", tr(" days")),
            self._number(tr("Clips take at most"), "clip_gigabytes", " GB"),
            self._number(tr("Keep moments that did not alert for"), "moment_days", tr(" days")),
            self._number(tr("Each night's moments take at most"), "moment_megabytes", " MB"),
        )
        calls = tr(
            "Call this address every 30 s while watching, "
            "so that another device can notice when the calls stop."
        )
        heartbeat = setting_box(self._app, tr("Heartbeat address"), "heartbeat_url")
        heartbeat.setPlaceholderText("https://…")
        call = button(tr("Send a test"), lambda: self._call(heartbeat.text().strip()))
        beating = card(tr("Heartbeat address"), label(calls, wrap=True), row(heartbeat, call))
        self.home_assistant = HomeAssistantCard(self._app)
        return _side_by_side((waits, limits, None), (self.home_assistant, beating, None))

    def _call(self, url: str) -> None:
        def say(outcome: Outcome) -> None:
            failed = tr("The heartbeat address did not answer.")
            sent = tr("Sent. Check that it arrived.")
            self._app.noticed.emit(failed if outcome is Outcome.FAILED else sent)

        self._app.in_background(partial(notifier.beat, url), say)

    def _unfold(self, folded: QWidget) -> None:
        folded.setVisible(self.expert.isChecked())
        # The page grows only once the events that wait have been handled.
        timer(self, 50, partial(self.ensureWidgetVisible, folded), once=True).start()

    def _number(self, text: str, name: str, unit: str) -> QLayout:
        box = named(QSpinBox(suffix=unit), text)
        box.setKeyboardTracking(False)
        box.setRange(*LIMITS[name])
        box.setValue(getattr(self._app.settings, name))
        box.setFixedWidth(110)
        box.valueChanged.connect(lambda value: self._app.save_settings(**{name: value}))
        return row(label(text), None, box)


def _side_by_side(left: Iterable[Cell], right: Iterable[Cell]) -> QLayout:
    return row((column(*left), 1), (column(*right), 1))


def _care_card(app: AppContext) -> QWidget:
    """Make a box for each of the user's care buttons, laid out as the buttons are."""

    def show() -> None:
        cares = iter(care_buttons(app.settings.care_buttons))
        for box in boxes:
            box.setText(strings.care(next(cares, "")))

    def keep() -> None:
        # The usual ones are stored by their own names, so that they follow the language.
        usual = {strings.care(care).casefold(): care.value for care in Care}
        typed = [box.text().strip() for box in boxes]
        app.save_settings(care_buttons=care_buttons(usual.get(t.casefold(), t) for t in typed))

    def reset() -> None:
        app.save_settings(care_buttons=Settings().care_buttons)
        show()

    name = tr("Care button {number}")
    boxes = [entry(name.format(number=n + 1), longest=MAX_BUTTON_TEXT) for n in range(MAX_BUTTONS)]
    for box in boxes:
        box.textEdited.connect(keep)
    show()
    how = tr("Type the words for each button, or empty a box. Earlier notes stay as they are.")
    pairs = grid(*zip(boxes[::2], boxes[1::2], strict=True))
    back = row(button(tr("Use the usual four"), reset), None)
    return card(tr("Care buttons"), label(how, "faint", wrap=True), pairs, back)


class MomentsCard(QWidget):
    """The agreement to keep live moments that did not alert, and what is kept now."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        keep = tr("Keep the eyes of some live moments that did not alert")
        self.switch = tick_box(keep, self._switch)
        self.size_now = label(role="faint")
        self.delete = button(tr("Delete them now…"), self._delete)
        kept = row(self.size_now, None, self.delete)
        self.setLayout(column(card(tr("Find more like this"), self.switch, kept)))
        app.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        self.switch.setChecked(self._app.settings.moments)
        if self.isVisible():
            with suppress(JournalError):
                size = storage.kept_bytes()
                text = tr("Kept now: {megabytes} MB")
                self.size_now.setText(text.format(megabytes=f"{size / 1e6:.1f}"))
                self.delete.setEnabled(size > 0)

    def _switch(self, on: bool) -> None:
        if on:
            dialogs.ask_to_keep(self, self._app)
        else:
            self._app.save_settings(moments=False)
        self._refresh()

    def _delete(self) -> None:
        question = tr("Delete the kept moments? Those that you marked or answered stay.")
        if confirm(self, question, tr("Delete")):
            self._app.with_files_closed(storage.erase_kept_moments, self._app.tell_if_left)


class DataCard(QWidget):
    """Backs up, restores and deletes everything."""

    replaced = Signal()
    """The settings in memory have been replaced along with the journal."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self.back_up = button(tr("Back up…"), self._back_up)
        self.restore = button(tr("Restore…"), self._restore)
        self.erase = button(tr("Delete everything…"), self._erase)
        where = tr("The log, settings and clips are kept in {path}").format(path=paths.home())
        self.mend = button(tr("Replace the settings file that cannot be read"), self._mend)
        buttons = row(self.back_up, self.restore, None, self.erase)
        parts = (label(where, "faint", wrap=True), self.mend, buttons)
        self.setLayout(column(card(tr("Your data"), *parts)))
        self.mend.setVisible(app.settings.unreadable)

    def _mend(self) -> None:
        kept = settings.replace_unreadable(self._app.settings)
        self.mend.hide()
        self._app.noticed.emit(tr("The old file is kept as {path}").format(path=kept))

    def _back_up(self) -> None:
        if target := dialogs.ask_target(self, f"eyesign-backup-{date.today()}.zip"):
            work = partial(storage.back_up, target)
            self._app.in_background(work, lambda _: self._app.file_saved.emit(target))

    def _restore(self) -> None:
        if not self._app.attempt(storage.check_idle):
            return
        name, _ = QFileDialog.getOpenFileName(self, tr("Restore a backup"), filter="*.zip")
        if name:
            path = Path(name)
            self._app.in_background(partial(storage.made_at, path), partial(self._ask, path))

    def _ask(self, path: Path, made: float) -> None:
        question = tr(
            "This backup was made on {time}. Replace the log, settings and clips with it? "
            "What was logged since then will no longer be shown."
        )
        if confirm(self, question.format(time=dates.date_and_time(made)), tr("Restore")):
            self._app.with_files_closed(partial(storage.restore, backup=path), self._restored)

    def _restored(self, kept: Path) -> None:
        done = tr("The backup was restored. What it replaced is kept as {path}")
        self._app.noticed.emit(self._reload() or done.format(path=kept))

    def _erase(self) -> None:
        question = tr(
            "Delete every person, the whole log, all clips and the settings? "
            "This cannot be undone. "
            "Your own video files, exports and backups stay."
        )
        if self._app.attempt(storage.check_idle) and confirm(self, question, tr("Delete")):
            self._app.with_files_closed(storage.erase_everything, self._erased)

    def _erased(self, left: list[Path]) -> None:
        notice = self._reload()
        self._app.tell_if_left(left)
        if not left:
            self._app.noticed.emit(notice or tr("Everything was deleted."))

    def _reload(self) -> str | None:
        """Read the settings again, and return what is wrong with them, if anything."""
        stored, notice = settings.load()
        # The monitor holds this same object.
        vars(self._app.settings).update(vars(stored), night=self._app.settings.night)
        self.replaced.emit()
        return notice
