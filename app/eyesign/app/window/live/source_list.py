"""Offers the cameras, a network camera, a video file and the demo, and asks whose bed it is."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtMultimedia import QMediaDevices
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services.monitoring import (
    demo_source,
    known_streams,
    make_way_for_stream,
    name_bed,
)
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.layouts import column, empty, row
from eyesign.app.window.common.widgets import (
    button,
    entry,
    label,
    remark,
    tell,
    while_shown,
)
from eyesign.app.window.context import AppContext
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
        while_shown(self, self._fill, QMediaDevices(self).videoInputsChanged)

    def options(self) -> list[tuple[str, Callable[[], object]]]:
        plugged = list(cameras.cameras().values())
        streams = list(known_streams(self._app.settings).values())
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
                ask_whose_bed(self.window(), self._app, source)

    def _ask_camera(self, mended: Camera | None = None) -> "CameraDialog":
        from eyesign.app.window.finder import CameraDialog

        dialog = CameraDialog(self.window(), self._app)
        dialog.chosen.connect(partial(self._pick_stream, mended))
        return dialog

    def _pick_stream(self, mended: Camera | None, address: str) -> None:
        self._pick(make_way_for_stream(self._app.monitor, address, mended))

    def _ask_file(self) -> None:
        for path in dialogs.ask_videos(self.window()):
            self._pick(self._app.settings.recall(sources.source_for(str(path))))


def ask_whose_bed(parent: QWidget, app: AppContext, source: Camera) -> None:
    """Ask who is watched in a bed, and what it is called."""

    def save() -> None:
        if app.attempt(partial(name_bed, app.monitor, source, name.text()), partial(tell, problem)):
            for id, each in app.monitor.cameras.items():
                if each.address == source.address and person.currentData() != source.person:
                    app.monitor.change_camera(id, person=person.currentData())
            dialog.accept()

    dialog, problem, (name, advice) = Dialog(parent, app), remark("heading"), bed_box(source.chosen)
    name.selectAll()
    person = dialogs.person_box(app, tr("Person"), failed=partial(tell, problem))
    dialogs.fill_people(person, app, source.person)
    saving = button(tr("Save"), save, "primary")
    saving.setDefault(True)
    dialog.lay_out(
        label(tr("What is this bed called?"), "heading"),
        label(source.name, "faint", wrap=True),
        name,
        problem,
        advice,
        label(tr("Who is being watched?"), "heading"),
        person,
        row(None, button(tr("Not now"), dialog.reject), saving),
    )
    dialog.appear(420, 280)


def bed_box(name: str = "") -> tuple[QLineEdit, QLabel]:
    """Make the box for a bed's name, and the advice that goes under it."""
    advice = tr(
        "The name is shown here, on phones and in exports, and is sent in messages to other "
        "rooms. Leave the person's name out of it."
    )
    return entry(tr("Bed"), name, tr("Such as Cot or Room 3")), label(advice, "faint", wrap=True)
