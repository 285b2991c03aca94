"""Offers the cameras, a network camera, a video file and the demo, and asks whose bed it is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtMultimedia import QMediaDevices
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services.monitoring import demo_source
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.layouts import column, empty, row
from eyesign.app.window.common.widgets import button, choice, entry, label, remark, tell
from eyesign.app.window.context import AppContext
from eyesign.core.monitor import beds
from eyesign.core.settings import Camera
from eyesign.core.video import cameras, sources

if TYPE_CHECKING:
    from eyesign.app.window.finder import CameraDialog


# The search, a network camera, a file and the demo are always on offer.
_ALWAYS = 4


class SourceList(QWidget):
    """A button for each of its `options`, which a menu can show too. It starts what is picked."""

    picked = Signal(Camera)

    def __init__(self, app: AppContext, naming: bool = True) -> None:
        """If `naming`, it asks whose bed a new camera shows."""
        super().__init__()
        self._app, self._naming = app, naming
        self.buttons: list[QPushButton] = []
        self._none = label(tr("No webcam was found. Plug one in, or choose below."), "faint", True)
        self._column = column()
        self.setLayout(column(self._none, self._column))
        QMediaDevices(self).videoInputsChanged.connect(self._fill)

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def options(self) -> list[tuple[str, Callable[[], object]]]:
        plugged = list(cameras.cameras().values())
        streams = list(self._known_streams().values())
        watched = [source.address for source in self._app.monitor.cameras.values()]
        unused = [each for each in plugged + streams[-4:] if each.address not in watched]

        def called(source: Camera) -> str:
            return strings.dotted(self._app.monitor.bed_of(source), source.person)

        return [
            *((called(c), partial(self._pick, c)) for c in map(self._app.settings.recall, unused)),
            (tr("Search my network"), lambda: self._ask_camera().search()),
            (tr("Network camera…"), lambda: self._ask_camera()),
            (tr("Video file…"), self._ask_file),
            (tr("Demo video"), partial(self._pick, demo_source())),
        ]

    def ask_login(self, id: int) -> None:
        """Ask again for the login of a camera that has refused its password."""
        if source := self._app.monitor.cameras.get(id):
            self._ask_camera(source).fill_in(source.address)

    def _fill(self) -> None:
        empty(self._column)
        options = self.options()
        cameras = len(options) - _ALWAYS
        self._none.setVisible(not cameras)
        self.buttons = [
            button(text, action, "primary" if index < cameras else "")
            for index, (text, action) in enumerate(options)
        ]
        for made in self.buttons:
            made.setMinimumHeight(40)
            self._column.addWidget(made)
            # A button that is still hidden cannot be given the keyboard.
            made.show()

    def _pick(self, source: Camera) -> None:
        self._app.monitor.add_camera(source)
        self.picked.emit(source)
        if self._naming and not sources.is_file(source.address):
            self._app.once_settled(partial(self._ask_name, source.address), owner=self)

    def _ask_name(self, address: str) -> None:
        for source in self._app.monitor.cameras.values():
            if source.address == address and not source.chosen:
                NameDialog(self.window(), self._app, source)

    def _ask_camera(self, mended: Camera | None = None) -> "CameraDialog":
        from eyesign.app.window.finder import CameraDialog

        dialog = CameraDialog(self.window(), self._app)
        dialog.chosen.connect(partial(self._pick_stream, mended))
        return dialog

    def _pick_stream(self, mended: Camera | None, address: str) -> None:
        """Watch a stream. With a new password it is the same bed, and keeps its person."""
        monitor, source = self._app.monitor, sources.source_for(address)
        places = {sources.place_of(each.address): id for id, each in monitor.cameras.items()}
        id = places.get(place := sources.place_of(address))
        if id is None and mended:
            # The address itself may have been corrected, which makes it another place.
            id = places.get(sources.place_of(mended.address))
        known = self._known_streams().get(place, source) if id is None else monitor.cameras[id]
        failing = [camera.id for camera in monitor.health().cameras if camera.problem]
        # One that still plays on its old password would be refused when it next opens. One that is
        # waiting to try the same password again need wait no longer.
        if id is not None and (known.address != address or id in failing):
            monitor.remove_camera(id)
        self._pick(replace(known, address=address, name=source.name))

    def _known_streams(self) -> dict[str, Camera]:
        """By place, each with the login that was used last."""
        known = (each for each in self._app.settings.cameras if "://" in each.address)
        return {sources.place_of(each.address): each for each in known}

    def _ask_file(self) -> None:
        for path in dialogs.ask_videos(self.window()):
            self._pick(self._app.settings.recall(sources.source_for(str(path))))


class NameDialog(Dialog):
    """Asks who is watched in a bed, and what it is called."""

    def __init__(self, parent: QWidget, app: AppContext, source: Camera) -> None:
        super().__init__(parent, app)
        self._source = source
        self.name, advice = bed_box(source.chosen)
        self.name.selectAll()
        self.person = choice(tr("Person"), {}, self._pick_person)
        dialogs.fill_people(self.person, app, source.person)
        self.problem = remark("heading")
        self.save = button(tr("Save"), self._save, "primary")
        self.save.setDefault(True)
        self.lay_out(
            label(tr("What is this bed called?"), "heading"),
            label(source.name, "faint", wrap=True),
            self.name,
            self.problem,
            advice,
            label(tr("Who is being watched?"), "heading"),
            self.person,
            row(None, button(tr("Not now"), self.reject), self.save),
        )
        self.appear(420, 280)

    def _pick_person(self) -> None:
        pick = partial(dialogs.picked_person, self.person, self._app, self._source.person)
        if not self._app.attempt(pick, partial(tell, self.problem)):
            dialogs.fill_people(self.person, self._app, self._source.person)

    def _save(self) -> None:
        monitor, source, person = self._app.monitor, self._source, self.person.currentData()
        name = partial(name_bed, self._app, source, self.name.text())
        if self._app.attempt(name, partial(tell, self.problem)):
            for id, each in monitor.cameras.items():
                if each.address == source.address and person != source.person:
                    monitor.change_camera(id, person=person)
            self.accept()


def name_bed(app: AppContext, source: Camera, typed: str) -> None:
    app.monitor.name_bed(source.address, beds.checked(typed, source, app.monitor.cameras.values()))


def bed_box(name: str = "") -> tuple[QLineEdit, QLabel]:
    """Make the box for a bed's name, and the advice that goes under it."""
    advice = tr(
        "The name is shown here, on phones and in exports, and is sent in messages to other "
        "rooms. Leave the person's name out of it."
    )
    return entry(tr("Bed"), name, tr("Such as Cot or Room 3")), label(advice, "faint", wrap=True)
