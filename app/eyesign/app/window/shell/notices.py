"""The bars that any page may show: warnings, notices, the morning's offer and a saved file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QWidget

from eyesign.app.phone.unit import ParentUnit
from eyesign.app.present import night_words, strings
from eyesign.app.qt import tr
from eyesign.app.services import nights
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.widgets import button, label, timer
from eyesign.app.window.context import AppContext
from eyesign.core.config import TrackerKind
from eyesign.core.monitor.snapshot import Health
from eyesign.core.system.intervals import Shift
from eyesign.models import loading
from eyesign.models.trackers import bundle

_KEPT = 20
_CHECK_MS = 60_000
_SHOWN_MS = 20_000


class Strip(QFrame):
    """A line of words and its buttons. It is hidden while it has nothing to say."""

    def __init__(self, role: str, *buttons: QWidget) -> None:
        super().__init__()
        self._words = label(role="silent" if role == "silent" else "", wrap=True)
        self.setProperty("role", role)
        self.setLayout(row((self._words, 1), *buttons, margins=(10, 5, 5, 5)))
        self.hide()

    def text(self) -> str:
        return self._words.text()

    def say(self, text: str = "") -> None:
        self._words.setText(text)
        self.setVisible(bool(text))


class Notices(QWidget):
    """The strips under the banner: warnings that hold now, notices, and last night's offer."""

    def __init__(
        self, app: AppContext, phones: ParentUnit, show_night: Callable[[], object]
    ) -> None:
        super().__init__()
        self._app, self._phones = app, phones
        self._waiting: list[str] = []
        self._download = button(tr("Download it (4 MB)"), self._fetch_bundle)
        self.understood = button(tr("I know"), phones.listeners.acknowledge)
        sound_on = button(tr("Turn sound back on"), partial(app.monitor.pause_sound, 0))
        self.silence, self.warning = Strip("silent", sound_on), Strip("warning", self.understood)
        self.fallback = Strip("notice", self._download)
        self.notice = Strip("notice", button(tr("OK"), lambda: self._show(self._waiting[1:])))
        see = button(tr("See how the night went"), show_night, "primary")
        self.morning = Strip("notice", see, button(tr("Not now"), self.dismiss_morning))
        self._offered: Shift | None = None
        self._strips = (self.silence, self.warning, self.fallback, self.notice, self.morning)
        self.setLayout(column(*self._strips, spacing=4))
        app.noticed.connect(self.add)
        self._check_bundle()
        timer(self, _CHECK_MS, self._check_morning).start()
        app.once_settled(self._check_morning)

    def add(self, text: str) -> None:
        self._show([text, *(other for other in self._waiting if other != text)][:_KEPT])

    def refresh(self, health: Health, overlay_rests: bool) -> None:
        left = strings.countdown(health.sound_pause_left_s)
        silent = tr("All alarms are silent for {left}").format(left=left)
        self.silence.say(silent if health.sound_pause_left_s else "")
        warnings = [strings.notice(warning) for warning in health.warnings]
        if health.test_in_s is not None:
            warnings.append(tr("The test alarm is on. Answer it under “Ready for tonight?”"))
        if overlay_rests:
            busy = tr("The computer is busy, so the overlay is off for now. Detection comes first.")
            warnings.append(busy)
        self.understood.setVisible(bool(self._phones.dropped))
        self.warning.say("  ".join(warnings))
        self.setVisible(any(each.text() for each in self._strips))

    def dismiss_morning(self) -> None:
        if self._offered:
            self._app.save_settings(night_offered=self._offered.day.isoformat())
        self._offer(None)

    def _check_morning(self) -> None:
        """Offer Last night once it is over, without taking the page from the beds."""
        stored, now = self._app.settings, self._app.monitor.clock.wall()
        due = partial(nights.to_offer, stored.hours, now, stored.night_offered)
        # The journal's troubles have a warning of their own.
        self._app.in_background(due, self._offer, lambda _: None)

    def _offer(self, shift: Shift | None) -> None:
        answered = shift and shift.day.isoformat() == self._app.settings.night_offered
        self._offered = shift = None if answered else shift
        words = tr("The night is over: {night}")
        self.morning.say(words.format(night=night_words.title(shift)) if shift else "")

    def _show(self, waiting: list[str]) -> None:
        self._waiting = waiting
        self.notice.say(tr(waiting[0]) if waiting else "")

    def _check_bundle(self) -> None:
        config = self._app.config
        missing = config.tracker is TrackerKind.MEDIAPIPE and loading.usable(config)[1] is not None
        words = tr(
            "Google's face model is missing, so the built-in tracker is used. It is less accurate."
        )
        self.fallback.say(words if missing else "")
        self._download.setEnabled(True)

    def _fetch_bundle(self) -> None:
        def fetched(_: None) -> None:
            self._check_bundle()
            for source in self._app.monitor.cameras.values():
                self._app.monitor.watch(source)

        def failed(cause: str) -> None:
            self._check_bundle()
            self.add(cause)

        self._download.setEnabled(False)
        self._app.in_background(bundle.ensure, fetched, failed)


def saved_strip(app: AppContext) -> Strip:
    """Make a strip that offers, for a while, to open the file that was last saved."""
    saved = Path()

    def offer(path: Path) -> None:
        nonlocal saved
        saved = path.absolute()
        strip.say(tr("Saved {path}").format(path=path))
        hiding.start()

    def show(path: Path) -> None:
        failed = tr("No program on this computer opens {path}").format(path=path)
        strip.say("" if QDesktopServices.openUrl(QUrl.fromLocalFile(path)) else failed)

    file = button(tr("Open"), lambda: show(saved))
    folder = button(tr("Open its folder"), lambda: show(saved.parent))
    strip: Strip = Strip("notice", file, folder, button(tr("Close"), lambda: strip.say()))
    hiding = timer(strip, _SHOWN_MS, strip.say, once=True)
    app.file_saved.connect(offer)
    return strip
