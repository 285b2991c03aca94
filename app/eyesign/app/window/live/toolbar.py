"""The row under the pictures, for what concerns all the beds."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from eyesign.app.present import status
from eyesign.app.qt import tr
from eyesign.app.services import notes
from eyesign.app.window.common import dialogs, overlay
from eyesign.app.window.common.layouts import row
from eyesign.app.window.common.widgets import (
    Elided,
    add_action,
    button,
    elided,
    menu_button,
    while_shown,
)
from eyesign.app.window.context import AppContext
from eyesign.app.window.live.source_list import SourceList
from eyesign.core.monitor.snapshot import CameraSnapshot, Health
from eyesign.core.settings import MAX_CAMERAS

# Advice that changed with every glance could not be read.
_ADVICE_MS = 1000
# A phone can change who is on duty.
_DUTY_MS = 10_000


class Toolbar(QWidget):
    def __init__(self, app: AppContext, sources: SourceList) -> None:
        super().__init__()
        self._app, self._sources = app, sources
        self._camera: CameraSnapshot | None = None
        self.add = menu_button(tr("Add a camera"), self._offer_cameras)
        self.view = menu_button(tr("View"), self._offer_views)
        self.duty = button("", self._ask_duty)
        self.placement = Elided("faint")
        self.silence = button(tr("Silence all alarms…"), partial(dialogs.ask_to_silence, self, app))
        self.setLayout(row(self.add, self.view, self.duty, (self.placement, 1), self.silence))
        for control in (self.add, self.view, self.duty, self.silence):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._show_duty(None)
        while_shown(self, self._advise, every_ms=_ADVICE_MS)
        while_shown(self, self._read_duty, every_ms=_DUTY_MS)

    def refresh(self, health: Health, camera: CameraSnapshot) -> None:
        self.add.setEnabled(len(health.cameras) < MAX_CAMERAS)
        self.silence.setEnabled(not health.sound_pause_left_s)
        self._camera = camera

    def _advise(self) -> None:
        if camera := self._camera:
            _, tracked = self._app.monitor.picture(camera.id)
            self.placement.show_text("" if camera.is_stale else status.placement(camera, tracked))

    def _read_duty(self) -> None:
        read = partial(notes.on_duty, self._app.monitor)
        self._app.in_background(read, self._show_duty, owner=self)

    def _offer_cameras(self, menu: QMenu) -> None:
        for text, action in self._sources.options():
            add_action(menu, text, action)

    def _offer_views(self, menu: QMenu) -> None:
        stored, save = self._app.settings, self._app.save_settings
        add_action(menu, tr("Plot"), partial(save, plot=not stored.plot), stored.plot)
        menu.addSeparator()
        for text, mode in overlay.modes().items():
            add_action(menu, text, partial(save, overlay=mode), mode == stored.overlay)

    def _show_duty(self, name: str | None) -> None:
        text = tr("On duty: {name}").format(name=name) if name else tr("On duty…")
        self.duty.setText(elided(self, text, 180).replace("&", "&&"))

    def _ask_duty(self) -> None:
        monitor = self._app.monitor
        question = tr("Who is on duty? Answers and notes carry the name.")
        names = list(dict.fromkeys([notes.on_duty(monitor) or "", *notes.staff(monitor), ""]))
        name, accepted = QInputDialog.getItem(self, "eyesign", question, names)
        if accepted and self._app.attempt(partial(notes.go_on_duty, monitor, name, names[0])):
            self._read_duty()
