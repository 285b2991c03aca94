"""The strips under the banner: warnings that hold now, and notices that wait to be dismissed."""

from functools import partial

from PySide6.QtWidgets import QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import pipelines
from eyesign.app.window.common.layout import column, frame, row
from eyesign.app.window.common.widgets import button, label
from eyesign.app.window.context import AppContext
from eyesign.core.config import TrackerKind
from eyesign.core.monitor.snapshot import previous_model_notice
from eyesign.models import loading
from eyesign.models.trackers import bundle

_KEPT = 20


class Notices(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._waiting: list[str] = []
        self.warning, self.notice = label(wrap=True), label(wrap=True)
        self._download = button(tr("Download it (4 MB)"), self._fetch_bundle)
        fallback = tr(
            "Google's face model is missing, so the built-in tracker is used. It is less accurate."
        )
        self.understood = button(tr("I know"), lambda: None)
        self._warning = frame(row((self.warning, 1), self.understood), "warning", 7)
        self._notice = frame(row((self.notice, 1), button(tr("OK"), self._dismiss)), "notice", 5)
        self.fallback = frame(row((label(fallback, wrap=True), 1), self._download), "notice", 5)
        self.setLayout(column(self._warning, self.fallback, self._notice, spacing=4))
        for strip in (self._warning, self._notice, self.fallback):
            strip.hide()
        app.noticed.connect(self.add)
        self._check_bundle()
        # Analysis runs in another process, so this cannot wait until they are watched.
        kept_back = partial(pipelines.on_previous_model, app.config)
        app.once_settled(lambda: app.in_background(kept_back, self._tell_of_models, lambda _: None))

    def add(self, text: str) -> None:
        self._waiting = [text, *(other for other in self._waiting if other != text)][:_KEPT]
        self._show()

    def warn(self, warnings: list[str], answerable: bool) -> None:
        self.understood.setVisible(answerable)
        self.warning.setText("  ".join(warnings))
        self._warning.setVisible(bool(warnings))
        self.setVisible(bool(warnings or self._waiting or not self.fallback.isHidden()))

    def _tell_of_models(self, names: list[str | None]) -> None:
        for name in names:
            self.add(strings.notice(previous_model_notice(name)))

    def _dismiss(self) -> None:
        del self._waiting[:1]
        self._show()

    def _show(self) -> None:
        self.notice.setText(tr(self._waiting[0]) if self._waiting else "")
        self._notice.setVisible(bool(self._waiting))

    def _check_bundle(self) -> None:
        config = self._app.config
        missing = config.tracker is TrackerKind.MEDIAPIPE and loading.usable(config)[1] is not None
        self.fallback.setVisible(missing)
        self._download.setEnabled(True)

    def _fetch_bundle(self) -> None:
        def fetched(_: None) -> None:
            self._check_bundle()
            for source in self._app.monitor.sources.values():
                self._app.monitor.watch(source)

        def failed(cause: str) -> None:
            self._check_bundle()
            self.add(cause)

        self._download.setEnabled(False)
        self._app.in_background(bundle.ensure, fetched, failed)
