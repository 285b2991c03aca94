"""Beside the pictures: tonight's list or an alert's questions, and care for the selected bed."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QSizePolicy, QWidget

from eyesign.app.present import moments, strings
from eyesign.app.qt import tr
from eyesign.app.services import notes
from eyesign.app.window.common import seen
from eyesign.app.window.common.layouts import column, empty, frame, row
from eyesign.app.window.common.seen import Button
from eyesign.app.window.common.widgets import (
    Elided,
    add_action,
    bind,
    button,
    elided,
    entry,
    label,
    named,
    show_if,
)
from eyesign.app.window.context import AppContext
from eyesign.app.window.live.activity import Activity
from eyesign.app.window.live.alert_card import AlertCard
from eyesign.app.window.live.undo_box import UndoBox
from eyesign.app.window.notes import NoteDialog, show_notes
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, Health, MonitorEvent
from eyesign.core.records import MAX_NOTE, Care, Note, care_buttons

_BUTTON_TEXT_PX = 116


class SidePanel(QWidget):
    """What comes and goes is at the top, so that the care buttons at the foot never move."""

    def __init__(self, app: AppContext, owner: QWidget | None = None) -> None:
        """Its keys work while `owner` is in sight, since Night view puts the panel away."""
        super().__init__()
        self._app = app
        self.camera: CameraSnapshot | None = None
        self._news: object = None
        self.events, self.alert, self.done = Activity(app), AlertCard(app), UndoBox(app)
        self.events.opened.connect(self.alert.open_listed)
        self.alert.judged.connect(self.done.offer)
        all_notes = button(tr("All notes…"), self._list_notes)
        heading = row(label(tr("Tonight"), "heading"), None, all_notes)
        self._tonight = frame(column(heading, self.events, spacing=4))
        self.sign = button(tr("That was the sign"), self._mark_sign)
        self.sign.setToolTip(tr("Marks the sign in the last few seconds (Ctrl+T)"))
        keys = {"Ctrl+Z": self.done.take_back, "Ctrl+T": self._mark_sign}
        bind(owner or self, keys, once=keys)
        self.bed = Elided("heading")
        self.cares: dict[str, Button] = {}
        self._cares = QGridLayout()
        self._cares.setSpacing(6)
        self.note = entry(tr("Note"), hint=tr("Type a note, then Enter"), longest=MAX_NOTE)
        self.note.returnPressed.connect(lambda: self._care(Care.OTHER))
        self._missed = frame(row((label(tr("No alert came?"), "faint"), 1), self.sign))
        policy = self._missed.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._missed.setSizePolicy(policy)
        self._foot = frame(column(self.bed, self._cares, self.note, self._missed, spacing=6))
        top = ((self.alert, 1), (self._tonight, 1), self.done)
        self.setLayout(column(*top, self._foot, spacing=6))
        # The window must not grow for the instant in which the card and the list change places.
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        for control in self.findChildren(Button):
            self._give_keyboard_back(control)
        self._fill_cares()

    @property
    def is_in_use(self) -> bool:
        return bool(self.note.text() or self.alert.shown or not self.done.isHidden())

    def refresh(self, health: Health, camera: CameraSnapshot) -> None:
        """Show the selected camera."""
        if not self.camera or (self.camera.id, self.camera.person) != (camera.id, camera.person):
            seen.act_on(self._foot, (camera.id, camera.person))
        self.camera = camera
        monitor, beds = self._app.monitor, [(c.name, c.alerts, c.fault) for c in health.cameras]
        news = (beds, monitor.marks.latest, bool(monitor.writer.problem), self.done.undo.about)
        if news != self._news:
            self._news = news
            self.events.reload()
        focused = self.window().focusWidget()
        self._fill_cares()
        self.done.refresh()
        self.sign.setEnabled(not camera.finished)
        self.alert.refresh(health, camera)
        # Under a question about another child, a care button would be taken for its answer.
        self._foot.setEnabled(self.alert.awaits_care_of in (None, camera.title))
        show_if(not self.alert.shown, self._tonight, self._missed)
        # What is put away would hand the keyboard to a care button, which Enter then presses.
        if self.isAncestorOf(focused) and not focused.isVisibleTo(self):
            self.setFocus()
        self.bed.show_text(tr("Care for {name}").format(name=camera.label))

    def hear(self, event: MonitorEvent) -> None:
        """List a squeeze, or a note that was written, corrected or deleted on any device."""
        if isinstance(event, Alert | Note):
            self.events.reload()
        if isinstance(event, Alert) and event.sounds:
            # Beside a new alarm, the last verdict would pass for its own.
            self.done.offer()

    def _give_keyboard_back(self, control: Button) -> None:
        """Take the keyboard from a control after each use, or a stray key would work it again."""
        control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        control.clicked.connect(lambda: self.setFocus())

    def _fill_cares(self) -> None:
        if (wanted := care_buttons(self._app.settings.care_buttons)) == list(self.cares):
            return
        empty(self._cares)
        self.cares, before = {}, self.done.more
        for index, care in enumerate(wanted):
            words = strings.care(care)
            short = elided(self, words, _BUTTON_TEXT_PX)
            made = self.cares[care] = named(button(short, partial(self._care, care)), words)
            self._give_keyboard_back(made)
            self._cares.addWidget(made, *divmod(index, 2))
            self.setTabOrder(before, made)
            before = made

    def _draft(self, care: str = Care.OTHER, text: str = "") -> Note:
        assert self.camera
        now = self._app.monitor.clock.wall()
        return Note(self.camera.person, now, care, text, self.camera.name)

    def _care(self, care: str) -> None:
        """Note this care with whatever has been typed. A medicine needs its name first."""
        draft = self._draft(care, self.note.text().strip())
        if care == Care.MEDICINE and not draft.text:
            self._ask_medicine(draft)
        elif (care != Care.OTHER or draft.text) and self._app.attempt(partial(self._save, draft)):
            self.note.clear()
            # Left in the field, the space bar would type instead of answering.
            self.setFocus()

    def _ask_medicine(self, draft: Note) -> None:
        def ask() -> None:
            NoteDialog(self.window(), self._app, draft, new=True).saved.connect(self._noted)

        if not (last := notes.last_medicines(draft.who)):
            ask()
            return
        menu = seen.guard(QMenu(self))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for each in last:
            again = partial(self._save, replace(draft, text=each.text, dose=each.dose))
            add_action(menu, f"{each.text} {each.dose}".strip(), again)
        add_action(menu, tr("Another medicine…"), ask)
        menu.popup(self.cares[Care.MEDICINE].mapToGlobal(QPoint()))

    def _save(self, draft: Note) -> None:
        self._noted(notes.save(self._app.monitor, draft))

    def _noted(self, note: Note) -> None:
        said = f"{note.person or note.bed} · {strings.note(note)}"
        self.done.offer(said, partial(notes.delete, self._app.monitor, note))
        self.alert.cared()

    def _mark_sign(self) -> None:
        if camera := self.camera:
            show = partial(self.done.show_mark, otherwise=moments.unseen(camera.title))
            self._app.in_background(partial(self._app.monitor.mark_sign, camera.id), show)

    def _list_notes(self) -> None:
        draft = self._draft()
        show_notes(self.window(), self._app, draft.moment - 24 * 3600, draft.moment, draft)
