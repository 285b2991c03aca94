"""Keeps the selected feed's frames supplied with landmarks, unless that would slow detection."""

import threading
import time

from eyesign.app.window.common.overlay import OverlayFitter, Shown
from eyesign.app.window.context import AppContext, explain
from eyesign.core.monitor.camera import CameraMonitor

_POLL_S = 0.004
_OVERLOADED = 0.9
_REST_S = 20.0
# If the latest fit is older than this, plain frames are shown, so that the picture stays live.
_FRESH_S = 0.2


class LiveOverlay:
    def __init__(self, context: AppContext) -> None:
        self.selected: CameraMonitor | None = None
        self._context = context
        self._latest: tuple[CameraMonitor, Shown] | None = None
        self._resting_until = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="overlay", daemon=True)
        self._thread.start()

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._resting_until

    def shown_for(self, watch: CameraMonitor) -> Shown | None:
        """The newest fitted frame of this feed, if it is fresh."""
        latest, frame = self._latest, watch.feed.latest
        if (
            latest
            and frame
            and latest[0] is watch
            and frame.time_s - latest[1].frame.time_s < _FRESH_S
        ):
            return latest[1]
        return None

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(5)

    def _run(self) -> None:
        fitter = OverlayFitter()
        try:
            while not self._stopping.wait(_POLL_S if self.selected else 0.1):
                self._fit_newest(fitter)
        except Exception as error:
            self._latest = None
            self._context.noticed.emit(explain(error))

    def _fit_newest(self, fitter: OverlayFitter) -> None:
        watch, mode, watches = (
            self.selected,
            self._context.settings.overlay,
            self._context.monitor.snapshot.watches,
        )
        if mode != "off" and any(w.feed.load > _OVERLOADED and not w.finished for w, _ in watches):
            self._resting_until = time.monotonic() + _REST_S
        frame = watch and watch.feed.latest
        if not watch or not frame or mode == "off" or self.is_resting:
            self._latest = None
            fitter.reset()
        elif not self._latest or self._latest[1].frame is not frame:
            if self._latest and self._latest[0] is not watch:
                fitter.reset()
            tracked = next((status.tracked for w, status in watches if w is watch), None)
            self._latest = (
                watch,
                fitter.show(frame, tracked.face.points if tracked else None, mode),
            )
