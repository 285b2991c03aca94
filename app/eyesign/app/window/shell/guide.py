"""The first-run guide: language, camera, placement, sound, name, a trial, phone, bed and check."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from eyesign.app.present import status, strings
from eyesign.app.qt import tr
from eyesign.app.services import storage
from eyesign.app.services.monitoring import name_bed
from eyesign.app.services.trial import Trial
from eyesign.app.window.common.dialogs import Dialog, language_box
from eyesign.app.window.common.fields import clips_switch
from eyesign.app.window.common.layouts import Cell, column, frame, row
from eyesign.app.window.common.widgets import button, entry, label, timer
from eyesign.app.window.context import AppContext
from eyesign.app.window.live.source_list import SourceList, bed_box
from eyesign.app.window.live.tile import Tile
from eyesign.app.window.shell.bedtime import BedtimePanel, play, volume_row
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.snapshot import CameraSnapshot, Topic
from eyesign.core.records import MAX_NAME
from eyesign.core.settings import Camera
from eyesign.core.types import QUESTIONS, Target

_CAMERA, _PLACEMENT, _NAME, _TRIAL, _BED, _CHECK = 1, 2, 4, 5, 7, 8


class Guide(Dialog):
    """Leads from no camera to a bed that is watched, and an alarm that has been heard."""

    def __init__(self, parent: QWidget, app: AppContext, pair: Callable[[], object]) -> None:
        super().__init__(parent, app)
        self._window = parent
        self._address: str | None = None
        self._watched_before = {source.address for source in app.monitor.cameras.values()}
        self._tile: Tile | None = None
        self.sources = SourceList(app, naming=False)
        self.sources.picked.connect(self._picked)
        self._stages = {_PLACEMENT: column(), _TRIAL: column(), _BED: column()}
        self.advice, self._device = label(role="heading", wrap=True), label(wrap=True)
        self.language, self.trial = language_box(app), Trial(app.monitor, partial(_forget, app))
        self.outcome = label(role="heading", wrap=True)
        self.begin = button(tr("Begin the trial"), self.trial.begin)
        self._answer = button(tr("I'm coming"), self.trial.end, "primary")
        self.language.activated.connect(self._language_chosen)
        self.language_waits = label(wrap=True)
        self.clips = clips_switch(app)
        self.name, (self.bed, bed_advice) = entry(tr("Name"), longest=MAX_NAME), bed_box()
        self.problem = label(role="heading", wrap=True)
        self._steps = QStackedWidget()
        self._add(
            tr("Welcome to eyesign"),
            strings.limits(),
            label(tr("No picture leaves this computer unless you set that up."), wrap=True),
            # In both languages, since the reader may know only the other one.
            row(label("Language · 言語", "heading"), self.language, None),
            self.language_waits,
            None,
        )
        self._add(
            tr("Choose a camera"), tr("You can add up to seven more later."), self.sources, None
        )
        self._add(
            tr("Place the camera"),
            tr("It should see an eye however they lie, in the light that the room has at night."),
            (self._stages[_PLACEMENT], 1),
            self.advice,
        )
        self._add(
            tr("Test the sound"),
            tr("Set the volume so that you hear both tones from where you will be."),
            button(tr("Rising tone: a strong eye closure"), partial(play, app)),
            button(tr("Falling tone: eyesign cannot see"), partial(play, app, Tone.FAULT)),
            volume_row(app),
            self._device,
            None,
        )
        self._add(
            tr("Who is being watched?"),
            tr("The name keeps their log apart from other people's. A nickname will do."),
            self.name,
            label(tr("What is this bed called?"), "heading"),
            self.bed,
            bed_advice,
            self.problem,
            None,
        )
        self._add(
            tr("Try a squeeze"),
            tr("Put your own face where theirs will be, to see and hear what an alert is like."),
            (self._stages[_TRIAL], 1),
            row((self.outcome, 1), self.begin, self._answer),
        )
        self._add(
            tr("Phone and clips"),
            tr("Will you be in another room? A phone can ring there too."),
            button(tr("Pair a phone…"), pair),
            label(tr("Clips let you see afterwards what happened. They stay on this computer.")),
            self.clips,
            None,
        )
        self.confirmed = label(role="heading", wrap=True)
        self._add(
            tr("Draw the bed"),
            tr("Drag a box around where they lie, so that nobody else is watched in their place."),
            (self._stages[_BED], 1),
            self.confirmed,
        )
        self.check = BedtimePanel(app)
        self._steps.addWidget(self.check)
        self._back = button(tr("Back"), lambda: self._go(self._steps.currentIndex() - 1))
        self.next = button("", lambda: self._go(self._steps.currentIndex() + 1), "primary")
        self.next.setDefault(True)
        self._count = label(role="faint")
        controls = row(
            button(tr("Skip the guide"), self.reject), None, self._count, self._back, self.next
        )
        self.lay_out((self._steps, 1), controls, spacing=16)
        # A button that is disabled hands the keyboard on, and one more Space must not skip it all.
        self.setTabOrder(self._answer, self.next)
        self._timer = timer(self, 66, self._refresh)
        self._timer.start()
        self.finished.connect(self._finish)
        app.reopen_wanted.connect(self._come_back)
        self._go(0)
        self.appear(640, 560)

    def _add(self, title: str, text: str, *parts: Cell) -> None:
        self._steps.addWidget(
            frame(column(label(title, "title"), label(text, wrap=True), *parts, spacing=14))
        )

    def _language_chosen(self) -> None:
        """Reopen the window in that language, if only the guide's own camera must stop for it."""
        watched, own = self._app.monitor.cameras, {self._address} - self._watched_before
        if any(source.address not in own for source in watched.values()):
            self.language_waits.setText(
                tr("The language changes the next time that eyesign starts.")
            )
        elif watched:
            self._app.monitor.remove_camera(*watched)
            self._app.once_settled(partial(self._app.set_language, self.language.currentData()))

    def _picked(self, source: Camera) -> None:
        for id, earlier in self._app.monitor.cameras.items():
            replaced = earlier.address == self._address != source.address
            if replaced and earlier.address not in self._watched_before:
                self._app.monitor.remove_camera(id)
        self._address = source.address
        self._go(_PLACEMENT)

    def _go(self, step: int) -> None:
        if step > _CHECK:
            self.accept()
            return
        source = self._app.monitor.cameras.get(self._tile.id) if self._tile else None
        if source and self._steps.currentIndex() == _NAME and (typed := self.bed.text().strip()):
            self.problem.clear()
            name = partial(name_bed, self._app.monitor, source, typed)
            if not self._app.attempt(name, self.problem.setText):
                return
        self.trial.end()
        self._steps.setCurrentIndex(step)
        self._count.setText(f"{step + 1} / {_CHECK + 1}")
        self._back.setEnabled(step > 0)
        self.next.setEnabled(step != _CAMERA or self._address is not None)
        self.next.setText(tr("Finish") if step == _CHECK else tr("Next"))
        first = self.next if self.next.isEnabled() else self.sources.buttons[0]
        (self.name if step == _NAME else first).setFocus()
        if step == _CHECK:
            self._take_name()

    def _refresh(self) -> None:
        health, sources = self._app.monitor.health(), self._app.monitor.cameras
        sound = (each for each in health.checks if each.topic is Topic.SOUND)
        self._device.setText(" ".join(strings.notice(each.words) for each in sound))
        for camera in health.cameras:
            if camera.id in sources and sources[camera.id].address == self._address:
                self.trial.follow(camera)
                self._show(camera, self._staged_tile(camera))
        self.outcome.setText(strings.notice(self.trial.words) if self.trial.words else "")
        self.begin.setEnabled(self.trial.can_begin)
        self._answer.setVisible(bool(self.trial.tried))

    def _staged_tile(self, camera: CameraSnapshot) -> Tile:
        """Return the camera's tile, having moved it to the step that is open."""
        if not self._tile or self._tile.id != camera.id:
            if self._tile:
                self._tile.deleteLater()
            self._tile = Tile(self._app, camera)
            self._tile.login_wanted.connect(self.sources.ask_login)
        stage = self._stages.get(self._steps.currentIndex(), self._stages[_PLACEMENT])
        if stage.indexOf(self._tile) < 0:
            stage.addWidget(self._tile)
        return self._tile

    def _show(self, camera: CameraSnapshot, tile: Tile) -> None:
        """Show its picture, and the advice that its tile does not give already."""
        drawing, detail = self._steps.currentIndex() == _BED, status.detail(camera)
        tile.refresh(camera, outlined=False, choosing=drawing)
        tile.show_frame(None)
        said = camera.reason in QUESTIONS or tile.says(detail)
        advice = status.placement(camera, self._app.monitor.picture(camera.id)[1])
        self.advice.setText("" if said and advice == detail else advice)
        if drawing:
            drawn = camera.target != Target()
            # Without a picture there is nothing to draw on.
            may_go_on = drawn or camera.is_stale
            if self.focusWidget() is self.next and not may_go_on:
                tile.view.setFocus()
            self.next.setEnabled(may_go_on)
            confirms = drawn and not (said and camera.reason)
            self.confirmed.setText(status.confirmation(camera) if confirms else "")

    def _come_back(self) -> None:
        """Have the guide open again with the new window, and not count as skipped."""
        self.finished.disconnect(self._finish)
        self._timer.stop()
        self._app.save_settings(guided=False)

    def _finish(self) -> None:
        self._timer.stop()
        self.trial.end()
        # Whoever closes eyesign to go and see to the camera has not skipped the guide.
        self._app.save_settings(guided=self._app.settings.guided or self._window.isVisible())
        self._take_name()

    def _take_name(self) -> None:
        monitor, name = self._app.monitor, self.name.text().strip()
        camera = monitor.cameras.get(self._tile.id) if self._tile else None
        if self._tile and camera and name and name != camera.person:
            monitor.change_camera(self._tile.id, person=name)


def _forget(app: AppContext, recording_id: str) -> None:
    app.once_settled(partial(app.attempt, partial(storage.erase_recording, recording_id)))
    app.once_settled(partial(app.tried.emit, recording_id))
