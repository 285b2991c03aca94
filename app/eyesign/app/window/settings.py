"""The Settings page and its cards. Every change is saved as it is made."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QGridLayout,
    QLayout,
    QLineEdit,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from eyesign.app.host import autostart
from eyesign.app.host.host import Host
from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import storage
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.fields import switch
from eyesign.app.window.common.widgets import (
    Cell,
    button,
    card,
    column,
    confirm,
    frame,
    label,
    named,
    row,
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
        show_guide: Callable[[], object],
        host: Host,
        show_pairing: Callable[[], object],
    ) -> None:
        super().__init__(widgetResizable=True)
        self._app, self._guide = app, show_guide
        self._host, self._show_pairing = host, show_pairing
        self.setAccessibleName(tr("Settings"))
        self._build()

    def _build(self) -> None:
        stored = self._app.settings
        heartbeat = named(
            QLineEdit(stored.heartbeat_url, placeholderText="https://…"), tr("Heartbeat address")
        )
        heartbeat.editingFinished.connect(
            lambda: self._app.save_settings(heartbeat_url=heartbeat.text().strip())
        )
        language = dialogs.language_box(self._app)
        self.at_login = QCheckBox(tr("Start eyesign when I log in"))
        self.at_login.setChecked(autostart.is_on())
        self.at_login.toggled.connect(autostart.switch)
        self.data = DataCard(self._app)
        self.data.replaced.connect(self._build)
        self.volume = VolumeRow(self._app, self._host.speaker)
        sound = card(
            tr("Sound"),
            self.volume,
            label(tr("An alarm begins at this volume, and rises until it is answered."), "faint"),
            switch(self._app, tr("Keep this computer quiet while a phone can ring"), "phones_only"),
        )
        self.phones = PhonesCard(self._app, self._host.phones, self._show_pairing)
        self.locked_phones, self.care = LockedPhonesCard(self._app), CareCard(self._app)
        general = card(
            tr("General"),
            self.at_login,
            switch(
                self._app, tr("Save a clip of each episode, with 5 s before and after"), "clips"
            ),
            row(
                label(tr("Language")),
                language,
                None,
                button(tr("Show the guide again"), self._guide),
            ),
        )
        self.moments, self.home_assistant = MomentsCard(self._app), HomeAssistantCard(self._app)
        waits = card(
            tr("Alarms"),
            self._number(tr("Sound when the face is out of sight for"), "face_grace_s", tr(" s")),
            self._number(tr("Sound when the camera is lost for"), "camera_grace_s", tr(" s")),
            self._number(tr("A sound pause lasts"), "sound_pause_min", tr(" min")),
            self._number(tr("A watching pause lasts"), "watch_pause_min", tr(" min")),
            label(
                tr("Sensitivity is set for each person, on the People page."), "faint", wrap=True
            ),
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
        call = button(tr("Send a test"), lambda: self._call(heartbeat.text().strip()))
        beating = card(tr("Heartbeat address"), label(calls, wrap=True), row(heartbeat, call))
        folded = frame(_side_by_side((waits, limits, None), (self.home_assistant, beating, None)))
        folded.hide()
        self.expert = toggle(tr("Expert settings"), partial(self._unfold, folded))
        left = (sound, self.phones, self.locked_phones, None, row(self.expert, None))
        usual = _side_by_side(left, (general, self.care, self.moments, self.data, None))
        self.setWidget(frame(column(usual, folded, None)))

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


class CareCard(QWidget):
    """A box for each of the user's care buttons, laid out as the buttons are."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, grid = app, QGridLayout()
        self.boxes = [QLineEdit(maxLength=MAX_BUTTON_TEXT) for _ in range(MAX_BUTTONS)]
        for index, box in enumerate(self.boxes):
            named(box, tr("Care button {number}").format(number=index + 1))
            box.textEdited.connect(self._keep)
            grid.addWidget(box, *divmod(index, 2))
        how = tr("Type the words for each button, or empty a box. Earlier notes stay as they are.")
        self.usual = button(tr("Use the usual four"), self._reset)
        parts = (label(how, "faint", wrap=True), grid, row(self.usual, None))
        self.setLayout(column(card(tr("Care buttons"), *parts)))
        self._show()

    def _show(self) -> None:
        cares = care_buttons(self._app.settings.care_buttons)
        for index, box in enumerate(self.boxes):
            box.setText(strings.care(cares[index]) if index < len(cares) else "")

    def _keep(self) -> None:
        # The usual ones are stored by their own names, so that they follow the language.
        usual = {strings.care(care).casefold(): care.value for care in Care}
        typed = [box.text().strip() for box in self.boxes]
        cares = care_buttons(usual.get(words.casefold(), words) for words in typed)
        self._app.save_settings(care_buttons=cares)

    def _reset(self) -> None:
        self._app.save_settings(care_buttons=Settings().care_buttons)
        self._show()


class MomentsCard(QWidget):
    """The agreement to keep live moments that did not alert, and what is kept now."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self.switch = QCheckBox(tr("Keep the eyes of some live moments that did not alert"))
        self.switch.clicked.connect(self._switch)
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
        where = label(
            tr("The log, settings and clips are kept in {path}").format(path=paths.home()),
            "faint",
            wrap=True,
        )
        self.mend = button(tr("Replace the settings file that cannot be read"), self._mend)
        buttons = row(self.back_up, self.restore, None, self.erase)
        self.setLayout(column(card(tr("Your data"), where, self.mend, buttons)))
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
