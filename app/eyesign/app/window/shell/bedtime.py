"""The bedtime check's screen, and the controls for the computer's own sound."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from eyesign.app.present import bedtime
from eyesign.app.qt import tr
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.layouts import column, empty, frame, row, scrolling
from eyesign.app.window.common.widgets import (
    button,
    label,
    named,
    show_if,
    tick_box,
    timer,
    tint,
    while_shown,
)
from eyesign.app.window.context import AppContext
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.snapshot import Grade, Way
from eyesign.core.monitor.states import State
from eyesign.core.settings import LIMITS


def play(app: AppContext, tone: Tone = Tone.CHIME) -> None:
    """Play a tone as its alarm would begin."""
    app.speaker.play([tone], app.settings.alarm_volume)


def volume_row(app: AppContext) -> QWidget:
    """Make a slider for eyesign's own volume, which follows any other, and a button to try it."""

    def show() -> None:
        if not slider.isSliderDown():
            with QSignalBlocker(slider):
                slider.setValue(app.settings.alarm_volume)

    slider = named(QSlider(Qt.Orientation.Horizontal), tr("Volume"))
    slider.setTracking(False)
    slider.setSingleStep(5)
    slider.setRange(*LIMITS["alarm_volume"])
    slider.valueChanged.connect(lambda volume: app.save_settings(alarm_volume=volume))
    while_shown(slider, show, every_ms=500)
    return frame(row(label(tr("Volume")), (slider, 1), button(tr("Play"), partial(play, app))))


class BedtimePanel(QWidget):
    """Says yes or the one thing to do, over all that was checked, and runs the test alarm."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, monitor = app, app.monitor
        self.title, self.advice = label(role="title", wrap=True), label(role="heading", wrap=True)
        self._answer = frame(column(self.title, self.advice, spacing=2), "state", 16)
        self._answer.setMinimumHeight(104)
        self._rows = column(spacing=7)
        self._shown: object = None
        self.boxes: dict[str, QCheckBox] = {}
        """By the key of each way, once the test has rung."""
        scroll = scrolling(frame(column(self._rows, None), margin=4))
        self._test = button(tr("Test alarm in 30 s"), monitor.test_alarm, "primary")
        self._cancel = button(tr("Cancel the test"), lambda: monitor.heard(None))
        self._nothing = button(tr("I heard nothing"), lambda: monitor.heard([]))
        self._save = button(
            tr("Save what I heard"), lambda: monitor.heard(self._ticked()), "primary"
        )
        self._volume = volume_row(app)
        self.buttons = row(self._test, self._cancel, None, self._nothing, self._save)
        self.setLayout(column(self._answer, (scroll, 1), self._volume, self.buttons, spacing=12))
        timer(self, 200, self._refresh).start()
        self._refresh()

    def _ticked(self) -> list[str]:
        return [key for key, box in self.boxes.items() if box.isChecked()]

    def _refresh(self) -> None:
        check, colours = self._app.monitor.bedtime(), self._app.colours
        idle, asking = check.test_in_s is None, check.test_in_s == 0
        self.title.setText(bedtime.headline(check))
        self.advice.setText(bedtime.advice(check))
        state = State.FACE_NOT_VISIBLE if check.to_do else State.WATCHING
        tint(self._answer, colours.of_state(state if idle else State.STARTING))
        self._test.setVisible(idle)
        self._cancel.setVisible(not idle)
        # What is recorded is the volume at which the test rang.
        self._volume.setVisible(not asking and not self._app.settings.phones_only)
        show_if(asking, self._nothing, self._save)
        self._save.setEnabled(bool(self._ticked()))
        lines = [(each.grade, bedtime.line(each)) for each in check.checks]
        # Boxes stay as they are under the pointer, whatever changes meanwhile.
        if (asking or lines) != self._shown:
            self._shown, self.boxes = asking or lines, {}
            empty(self._rows)
            self._ask(check.ways) if asking else self._list(lines)

    def _list(self, lines: list[tuple[Grade, str]]) -> None:
        for grade, text in lines:
            role = "heading" if grade.blocks else "" if grade is Grade.FINE else "faint"
            mark = label({"heading": "!", "": "✓", "faint": "–"}[role], role)
            mark.setFixedWidth(16)
            mark.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            self._rows.addWidget(frame(row(mark, (label(text, role, wrap=True), 1))))

    def _ask(self, ways: list[Way]) -> None:
        for way in ways:
            self.boxes[way.key] = tick_box(way.name)
            self._rows.addWidget(self.boxes[way.key])


def show_bedtime(parent: QWidget, app: AppContext) -> Dialog:
    dialog, panel = Dialog(parent, app, tr("Ready for tonight?")), BedtimePanel(app)
    panel.buttons.addWidget(close := button(tr("Close"), dialog.accept))
    dialog.lay_out(panel)
    close.setFocus()
    dialog.appear(600, 480, alone="bedtime")
    return dialog
