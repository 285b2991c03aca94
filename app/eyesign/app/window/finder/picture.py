"""A camera's picture before it is watched, in the stream that suits the face."""

from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import finding
from eyesign.app.services.viewfinder import Viewfinder
from eyesign.app.window.common.layout import column, row
from eyesign.app.window.common.overlay import Shown
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.common.widgets import choice, label, refill
from eyesign.app.window.context import AppContext
from eyesign.core.errors import LoginError
from eyesign.core.face.quality import advice_for
from eyesign.core.types import Frame, GapReason, TrackedFace
from eyesign.core.video.devices import Stream


class Picture(QWidget):
    changed = Signal(object)
    """A stream is being opened or has shown itself, or has failed with this error."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._streams: list[Stream] = []
        self._at = 0
        self._failed: set[str] = set()
        self._let_in = False
        self._viewfinder: Viewfinder | None = None
        self._judged: TrackedFace | GapReason | None = None
        self.opening = False
        self.view, self.advice = VideoView(app), label(role="heading", wrap=True)
        self.view.setMinimumSize(480, 270)
        self.advice.setMinimumHeight(2 * self.advice.fontMetrics().lineSpacing() + 4)
        self.channel = choice(tr("Channel"), {}, self._change_channel)
        self.size_box = choice(tr("Picture size"), {}, self._change_size)
        self._hint = label(
            tr("Put the camera where it will stay first, since the size is chosen for the face."),
            "faint",
            wrap=True,
        )
        choices = row(self.channel, (self.size_box, 1))
        self.setLayout(column((self.view, 1), choices, self._hint, self.advice))
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._refresh)
        self.open([])

    @property
    def stream(self) -> Stream | None:
        return self._streams[self._at] if self._streams else None

    def open(self, streams: list[Stream]) -> None:
        """With none, it only lets go of the camera."""
        self._stop()
        self._streams, self._at = list(streams), 0
        self._failed, self._let_in = set(), False
        numbers = sorted({each.channel for each in streams})
        refill(self.channel, {tr("Channel {number}").format(number=n): n for n in numbers}, None)
        self.channel.setVisible(len(numbers) > 1)
        self._change_channel()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._stop()

    def _choices(self) -> list[Stream]:
        return [each for each in self._streams if each.channel == self.channel.currentData()]

    def _working(self) -> list[Stream]:
        return [each for each in self._choices() if each.url not in self._failed]

    def _change_channel(self) -> None:
        self.size_box.clear()
        for each in (self.size_box, self._hint):
            each.setVisible(len(self._choices()) > 1)
        self.view.present(None, caption=tr("The camera's picture will appear here."))
        self.advice.clear()
        self._change_size()

    def _change_size(self) -> None:
        if (chosen := self.size_box.currentData()) is not None:
            self._show(self._streams[chosen])
        elif self._streams:
            self._show(finding.first_choice(self._working() or self._choices()))

    def _show(self, stream: Stream) -> None:
        self._stop()
        self._at = self._streams.index(stream)
        self._viewfinder = viewfinder = Viewfinder(stream.url, self._app.config)
        self.destroyed.connect(lambda: viewfinder.stop())
        self._timer.start()
        self.view.present(self.view.shown, True, tr("Opening the picture…"))
        self.advice.clear()
        self._set_opening(True)

    def _stop(self) -> None:
        self._timer.stop()
        if self._viewfinder:
            self._viewfinder.stop()
        self._viewfinder, self.opening = None, False

    def _set_opening(self, opening: bool, error: Exception | None = None) -> None:
        self.opening = opening
        options: dict[str, object] = {}
        for each in self._choices():
            index = self._streams.index(each)
            # Two streams may be alike in all that is said of them.
            name = _described(each)
            options[f"{name} ({index + 1})" if name in options else name] = index
        chosen = self.size_box.currentData()
        suited = tr("To suit the face")
        if self.stream and chosen is None:
            suited += f": {_size(self.stream)}"
        refill(self.size_box, {suited: None} | options, chosen)
        # Until one stream has taken the password, no other is tried with it.
        for box in (self.channel, self.size_box):
            box.setEnabled(self._let_in or not opening)
        self.changed.emit(error)

    def _refresh(self) -> None:
        if not (viewfinder := self._viewfinder):
            return
        if error := viewfinder.error:
            self._fail(error)
        elif frame := viewfinder.frame:
            if self.opening:
                self._opened(frame)
            if viewfinder.has_stalled:
                self.view.present(self.view.shown, True, strings.reason(GapReason.CAMERA_LOST))
                self.advice.clear()
            elif not self.view.shown or self.view.shown.frame is not frame:
                self.view.present(Shown(frame))
            if (seen := viewfinder.seen) and seen is not self._judged:
                self._judge(seen)

    def _fail(self, error: Exception) -> None:
        never_opened = self.opening
        self._stop()
        if never_opened:
            self._failed.add(self._streams[self._at].url)
        if isinstance(error, LoginError):
            self.open([])
        elif never_opened and self._working() and self.size_box.currentData() is None:
            # Cameras list streams that are switched off.
            self._change_size()
            return
        self.view.present(None, caption=strings.reason(GapReason.CAMERA_LOST))
        self.advice.clear()
        self._set_opening(False, error)

    def _opened(self, frame: Frame) -> None:
        # What a camera says of its sizes is not always so.
        height, width = frame.image.shape[:2]
        self._streams[self._at] = replace(self._streams[self._at], width=width, height=height)
        self._failed.discard(self._streams[self._at].url)
        self._judged, self._let_in = None, True
        self.advice.setText(tr("Looking for the face…"))
        self._set_opening(False)

    def _judge(self, seen: TrackedFace | GapReason) -> None:
        self._judged, shown = seen, self._streams[self._at]
        face = seen if isinstance(seen, TrackedFace) else None
        best = finding.suiting(self._working(), shown, face)
        if self.size_box.currentData() is None and best != shown:
            self._show(best)
        else:
            self.advice.setText(_advice(seen))


def _size(stream: Stream) -> str:
    return f"{stream.width}×{stream.height}" if stream.width else tr("Unknown size")


def _described(stream: Stream) -> str:
    rate = tr("{count} frames a second").format(count=stream.rate_hz)
    return f"{_size(stream)} · {rate}" if stream.rate_hz else _size(stream)


def _advice(seen: TrackedFace | GapReason) -> str:
    if isinstance(seen, TrackedFace):
        return " ".join(map(strings.advice, advice_for(seen))) or tr("The camera is well placed.")
    if seen is GapReason.WHICH_FACE:
        return tr("Several faces are in view. You can choose one once the camera is watched.")
    if seen is GapReason.NO_FACE:
        return tr("No face is in view, so the size may not suit. You can aim the camera later.")
    return strings.reason(seen)
