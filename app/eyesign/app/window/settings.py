"""The Settings page and its cards. Every change is saved as it is made."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout, QScrollArea, QSpinBox, QWidget

from eyesign.app.host import autostart
from eyesign.app.phone.unit import ParentUnit
from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import monitoring, storage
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
    toggle,
    while_shown,
)
from eyesign.app.window.context import AppContext
from eyesign.app.window.home_assistant import home_assistant_card
from eyesign.app.window.locked_phones import locked_phones_card
from eyesign.app.window.phones import phones_card
from eyesign.app.window.shell.bedtime import volume_row
from eyesign.core import settings
from eyesign.core.errors import JournalError
from eyesign.core.monitor import notifier
from eyesign.core.monitor.recipients import Outcome
from eyesign.core.records import Care, care_buttons
from eyesign.core.settings import LIMITS, MAX_BUTTON_TEXT, MAX_BUTTONS, Settings
from eyesign.core.system import dates, paths


def settings_page(
    app: AppContext, unit: ParentUnit, guide: Callable[[], object], pair: Callable[[], object]
) -> QScrollArea:
    page = named(QScrollArea(widgetResizable=True), tr("Settings"))

    def build() -> None:
        def unfold() -> None:
            folded.setVisible(expert.isChecked())
            # The page grows only once the events that wait have been handled.
            QTimer.singleShot(50, folded, partial(page.ensureWidgetVisible, folded))

        folded, expert = frame(_expert_cards(app)), toggle(tr("Expert settings"), unfold)
        folded.hide()
        waking = (_sound_card(app), phones_card(app, unit, pair), locked_phones_card(app))
        others = (
            _general_card(app, guide),
            _care_card(app),
            moments_card(app),
            _data_card(app, build),
        )
        usual = _side_by_side((*waking, None, row(expert, None)), (*others, None))
        page.setWidget(frame(column(usual, folded, None)))

    build()
    return page


def _sound_card(app: AppContext) -> QWidget:
    return card(
        tr("Sound"),
        volume_row(app),
        label(tr("An alarm begins at this volume, and rises until it is answered."), "faint"),
        switch(app, tr("Keep this computer quiet while a phone can ring"), "phones_only"),
    )


def _general_card(app: AppContext, guide: Callable[[], object]) -> QWidget:
    at_login = tick_box(tr("Start eyesign when I log in"), autostart.switch, autostart.is_on())
    again = button(tr("Show the guide again"), guide)
    language = row(label(tr("Language")), dialogs.language_box(app), None, again)
    return card(tr("General"), at_login, clips_switch(app), language)


def _expert_cards(app: AppContext) -> QLayout:
    def number(text: str, name: str, unit: str) -> QLayout:
        box = named(QSpinBox(suffix=unit), text)
        box.setKeyboardTracking(False)
        box.setRange(*LIMITS[name])
        box.setValue(getattr(app.settings, name))
        box.setFixedWidth(110)
        box.valueChanged.connect(lambda value: app.save_settings(**{name: value}))
        return row(label(text), None, box)

    waits = card(
        tr("Alarms"),
        number(tr("Sound when the face is out of sight for"), "face_grace_s", tr(" s")),
        number(tr("Sound when the camera is lost for"), "camera_grace_s", tr(" s")),
        number(tr("A sound pause lasts"), "sound_pause_min", tr(" min")),
        number(tr("A watching pause lasts"), "watch_pause_min", tr(" min")),
        label(tr("Sensitivity is set for each person, on the People page."), "faint", wrap=True),
    )
    limits = card(
        tr("Storage"),
        number(tr("Keep clips for"), "clip_days", tr(" days")),
        number(tr("Clips take at most"), "clip_gigabytes", " GB"),
        number(tr("Keep moments that did not alert for"), "moment_days", tr(" days")),
        number(tr("Each night's moments take at most"), "moment_megabytes", " MB"),
    )
    elsewhere = (home_assistant_card(app), _heartbeat_card(app), None)
    return _side_by_side((waits, limits, None), elsewhere)


def _heartbeat_card(app: AppContext) -> QWidget:
    def call() -> None:
        app.in_background(partial(notifier.beat, address.text().strip()), say)

    def say(outcome: Outcome) -> None:
        failed = tr("The heartbeat address did not answer.")
        sent = tr("Sent. Check that it arrived.")
        app.noticed.emit(failed if outcome is Outcome.FAILED else sent)

    about = tr(
        "Call this address every 30 s while watching, "
        "so that another device can notice when the calls stop."
    )
    address = setting_box(app, tr("Heartbeat address"), "heartbeat_url")
    address.setPlaceholderText("https://…")
    trying = row(address, button(tr("Send a test"), call))
    return card(tr("Heartbeat address"), label(about, wrap=True), trying)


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


def moments_card(app: AppContext) -> QWidget:
    """Show the agreement to keep live moments that did not alert, and what is kept now."""

    def show() -> None:
        agreed.setChecked(app.settings.moments)
        with suppress(JournalError):
            size = storage.kept_bytes()
            kept.setText(tr("Kept now: {megabytes} MB").format(megabytes=f"{size / 1e6:.1f}"))
            deleting.setEnabled(size > 0)

    def agree(on: bool) -> None:
        dialogs.ask_to_keep(made, app) if on else app.save_settings(moments=False)
        show()

    def delete() -> None:
        question = tr("Delete the kept moments? Those that you marked or answered stay.")
        if confirm(made, question, tr("Delete")):
            app.with_files_closed(storage.erase_kept_moments, app.tell_if_left)

    agreed = tick_box(tr("Keep the eyes of some live moments that did not alert"), agree)
    kept, deleting = label(role="faint"), button(tr("Delete them now…"), delete)
    made = card(tr("Find more like this"), agreed, row(kept, None, deleting))
    while_shown(made, show, app.changed)
    return made


def _data_card(app: AppContext, rebuild: Callable[[], object]) -> QWidget:
    """Back up, restore and delete everything. `rebuild` shows settings that were replaced."""

    def mend() -> None:
        kept = settings.replace_unreadable(app.settings)
        mending.hide()
        app.noticed.emit(tr("The old file is kept as {path}").format(path=kept))

    def back_up() -> None:
        if target := dialogs.ask_target(made, f"eyesign-backup-{date.today()}.zip"):
            work = partial(storage.back_up, target)
            app.in_background(work, lambda _: app.file_saved.emit(target))

    def choose_backup() -> None:
        idle = app.attempt(storage.check_idle)
        if idle and (path := dialogs.ask_file(made, tr("Restore a backup"), "*.zip")):
            app.in_background(partial(storage.made_at, path), partial(restore, path))

    def restore(path: Path, made_at: float) -> None:
        question = tr(
            "This backup was made on {time}. Replace the log, settings and clips with it? "
            "What was logged since then will no longer be shown."
        )
        if confirm(made, question.format(time=dates.date_and_time(made_at)), tr("Restore")):
            app.with_files_closed(partial(storage.restore, backup=path), restored)

    def restored(kept: Path) -> None:
        done = tr("The backup was restored. What it replaced is kept as {path}")
        app.noticed.emit(reload() or done.format(path=kept))

    def erase() -> None:
        question = tr(
            "Delete every person, the whole log, all clips and the settings? "
            "This cannot be undone. "
            "Your own video files, exports and backups stay."
        )
        if app.attempt(storage.check_idle) and confirm(made, question, tr("Delete")):
            app.with_files_closed(storage.erase_everything, erased)

    def erased(left: list[Path]) -> None:
        notice = reload()
        app.tell_if_left(left)
        if not left:
            app.noticed.emit(notice or tr("Everything was deleted."))

    def reload() -> str | None:
        notice = monitoring.reload_settings(app.monitor)
        rebuild()
        return notice

    where = tr("The log, settings and clips are kept in {path}").format(path=paths.home())
    mending = button(tr("Replace the settings file that cannot be read"), mend)
    backups = (button(tr("Back up…"), back_up), button(tr("Restore…"), choose_backup))
    buttons = row(*backups, None, button(tr("Delete everything…"), erase))
    made = card(tr("Your data"), label(where, "faint", wrap=True), mending, buttons)
    mending.setVisible(app.settings.unreadable)
    return made
