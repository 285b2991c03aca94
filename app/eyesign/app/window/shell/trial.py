"""The guide's trial squeeze. It raises a real alarm, and is then taken out of the log."""

from functools import partial

from PySide6.QtWidgets import QWidget

from eyesign.app.qt import tr
from eyesign.app.window.common.layout import row
from eyesign.app.window.common.widgets import button, label
from eyesign.app.window.context import AppContext
from eyesign.core.journal import erase
from eyesign.core.monitor.alarms import Trouble
from eyesign.core.monitor.snapshot import CameraSnapshot

_LONGEST_S = 45.0


class Trial(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._camera: CameraSnapshot | None = None
        self._until: float | None = None
        self._recordings: set[str] = set()
        self.outcome = label(role="heading", wrap=True)
        self._begin = button(tr("Begin the trial"), self._start)
        self._answer = button(tr("Acknowledge"), self.end, "primary")
        self.setLayout(row((self.outcome, 1), self._begin, self._answer))
        self._answer.hide()

    def refresh(self, camera: CameraSnapshot) -> None:
        self._camera = camera
        # An alarm that already waits is a real one, which the trial must not answer.
        self._begin.setEnabled(self._until is None and not camera.alerts and not camera.finished)
        if self._until is None:
            return
        if camera.episode:
            self._recordings.add(camera.episode[0])
            self.outcome.setText(tr("eyesign saw it. The alarm sounds until you acknowledge it."))
            self._answer.show()
        elif self._recordings or self._app.monitor.clock.now() > self._until:
            self.end()

    def end(self) -> None:
        if self._until is None or not self._camera:
            return
        tried, self._recordings, self._until = self._recordings, set(), None
        self._answer.hide()
        if tried:
            self._app.monitor.acknowledge(self._camera.id, only=Trouble.ALERT)
        self._start_afresh()
        for id in tried:
            forget = partial(erase.erase_recording, recording_id=id)
            self._app.once_settled(partial(self._app.attempt, forget))
        self.outcome.setText(
            tr("It works. The trial is not kept in the log.")
            if tried
            else tr("No squeeze was seen. Face the camera, add light, and squeeze harder.")
        )

    def _start(self) -> None:
        self._until = self._app.monitor.clock.now() + _LONGEST_S
        self._start_afresh()
        self.outcome.setText(tr("Relax for three seconds, then squeeze your eyes shut for two."))

    def _start_afresh(self) -> None:
        """The trial gets a recording of its own, and the carer's resting look is not kept."""
        monitor = self._app.monitor
        if self._camera and (source := monitor.sources.get(self._camera.id)):
            monitor.watch(source)
