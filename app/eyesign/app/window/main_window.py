"""The window's frame: tabs, the banner and notices that every page shows, and the tray icon."""

from collections.abc import Callable
from functools import partial
from typing import cast

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QButtonGroup, QSizePolicy, QStackedLayout, QWidget

from eyesign.app.host.host import Host
from eyesign.app.present import status, strings
from eyesign.app.qt import RESOURCES, tr
from eyesign.app.window.common import seen, theme
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.widgets import bind, button, confirm, label, show_if, timer, toggle
from eyesign.app.window.context import AppContext
from eyesign.app.window.history import HistoryPage
from eyesign.app.window.live.page import WatchPage
from eyesign.app.window.night.page import NightPage
from eyesign.app.window.people.page import PeoplePage
from eyesign.app.window.people.previewing import keep_lessons_fresh
from eyesign.app.window.phones import PairingDialog, show_listeners
from eyesign.app.window.review.analyser import Analyser
from eyesign.app.window.review.page import ReviewPage
from eyesign.app.window.settings import settings_page
from eyesign.app.window.shell.banner import Banner, Tray
from eyesign.app.window.shell.bedtime import show_bedtime
from eyesign.app.window.shell.export_dialog import ExportDialog
from eyesign.app.window.shell.guide import Guide
from eyesign.app.window.shell.help import show_help
from eyesign.app.window.shell.notices import Notices, saved_strip
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, Health, Notice
from eyesign.core.monitor.states import State

WATCH, NIGHT, REVIEW, HISTORY, PEOPLE, SETTINGS = range(6)
# Each tick plays sound and shows frames. The rest is drawn if it has changed, or every few ticks.
_TICK_MS, _TICKS_A_DRAWING = 66, 5
_UNSTORED_SHOWN = 12


class MainWindow(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self.app, self._new_events = app, app.monitor.subscribe()
        self._watched: object = []
        self._drawn: object = None
        self._ticks = 0
        theme.apply(app.colours)
        self.host = Host(app.monitor, app.options, app.speaker)
        self.notices = Notices(app, phones := self.host.phones, self._show_last_night)
        self.banner, self.watch = Banner(app, self._answer), WatchPage(app)
        keep_lessons_fresh(app, self)
        self.analyser = Analyser(app)
        self.destroyed.connect(self.analyser.deleteLater)
        # Pages other than the first are built when they are first opened, so the window is quick.
        self._makers: dict[str, Callable[[], QWidget]] = {
            tr("Watch"): lambda: self.watch,
            tr("Last night"): partial(NightPage, app),
            tr("Review"): partial(ReviewPage, app, self.analyser),
            tr("History"): partial(HistoryPage, app),
            tr("People"): partial(PeoplePage, app),
            tr("Settings"): partial(settings_page, app, phones, self.show_guide, self.show_pairing),
        }
        self._pages: dict[int, QWidget] = {}
        self._stack, self._tabs = QStackedLayout(), QButtonGroup(self)
        for index, name in enumerate(self._makers):
            tab = toggle(name, partial(self.open_page, index), "tab")
            bind(self, {f"Ctrl+{index + 1}": partial(self.open_page, index)}, once=())
            self._tabs.addButton(tab, index)
        self.night = toggle(tr("Night view"), self._set_night)
        self.night.setChecked(app.settings.night)
        self.export = button(tr("Export…"), self._export)
        self.help = button(tr("Help"), self.show_help)
        keys = {"Ctrl+E": self._export, "F1": self.show_help}
        bind(self, keys, once=keys)
        brand = label("eyesign  ", "brand")
        self.phones = label(role="state")
        bedtime = button(tr("Ready for tonight?"), partial(show_bedtime, self, app))
        tools = (self.phones, bedtime, self.night, self.export, self.help)
        header = row(brand, *self._tabs.buttons(), None, *tools, spacing=4)
        self.saved = saved_strip(app)
        parts = (header, self.banner, self.notices, (self._stack, 1), self.saved)
        self.setLayout(column(*parts, spacing=6, margins=(10, 6, 10, 8)))
        self.setWindowTitle("eyesign")
        self.setWindowIcon(QIcon(str(RESOURCES / "eyesign.svg")))
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        self._tray = Tray(self, app)
        app.reopen_wanted.connect(self._reopen, Qt.ConnectionType.QueuedConnection)
        # As Windows shuts down, it ends the program straight after this, with no window closed.
        cast(QApplication, QApplication.instance()).aboutToQuit.connect(self.quit)
        self._may_close = self._closed = False
        self.reopening = False
        """It closed only to be opened again in another language."""
        self.open_page(WATCH)
        self.timer = timer(self, _TICK_MS, self._tick)
        self.timer.start()
        self._tick()

    def open_page(self, index: int) -> QWidget:
        if index not in self._pages:
            self._pages[index] = list(self._makers.values())[index]()
            self._stack.addWidget(self._pages[index])
        if index == NIGHT:
            self.notices.dismiss_morning()
        # The stack would keep room for its tallest page, and could push the window off a laptop.
        policy = QSizePolicy.Policy
        for n, page in self._pages.items():
            page.setSizePolicy(policy.Preferred, policy.Preferred if n == index else policy.Ignored)
        self._tabs.button(index).setChecked(True)
        self._stack.setCurrentWidget(self._pages[index])
        return self._pages[index]

    def show_guide(self) -> Guide:
        self.open_page(WATCH)
        return Guide(self, self.app, self.show_pairing)

    def show_help(self) -> Dialog:
        page = self._tabs.checkedId()
        return show_help(self, self.app, page, list(self._makers)[page], self.show_guide)

    def show_pairing(self) -> PairingDialog:
        return PairingDialog(self, self.app, self.host.phones)

    def quit(self) -> None:
        """Close without asking."""
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        question = "" if self._may_close else self._closing_question()
        if question and not confirm(self, question, tr("Stop and close")):
            event.ignore()
        elif not self._closed:
            self.app.monitor.closed_by_hand = bool(question)
            self._closed = self._may_close = True
            self.timer.stop()
            self.hide()
            self._tray.hide()
            self.host.close()
            self.watch.overlay.stop()
            self.app.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        cast(ReviewPage, self.open_page(REVIEW)).recordings.add(files)

    def _answer(self, camera: CameraSnapshot) -> None:
        self.watch.answer(camera)
        if camera.alerts:
            self.open_page(WATCH)

    def _show_last_night(self) -> None:
        cast(NightPage, self.open_page(NIGHT)).show_last_night()

    def _reopen(self) -> None:
        self.reopening = True
        self.quit()

    def _closing_question(self) -> str:
        health, parts = self.app.monitor.health(), []
        if health.is_watching:
            parts.append(tr("eyesign is watching. Once it is closed, there will be no alerts."))
        unstored = self.app.monitor.writer.unstored()
        for kept, heading in (
            (False, tr("These could not be stored, and will be lost:")),
            (True, tr("These are not in the journal yet, and are stored at the next start:")),
        ):
            if lines := [status.subject(s) for s, saved in unstored if saved is kept]:
                parts += [heading, *["…"] * (len(lines) > _UNSTORED_SHOWN)]
                parts += lines[-_UNSTORED_SHOWN:]
        return "\n".join(parts)

    def _tick(self) -> None:
        self.host.poll()
        for event in self._new_events():
            self._drawn = None
            self.watch.side.hear(event)
            if isinstance(event, Notice):
                self.notices.add(strings.notice(event))
            elif isinstance(event, Alert) and event.sounds:
                self._tray.announce(event)
                QApplication.alert(self)
        self._ticks += 1
        health, page = self.app.monitor.health(), self._stack.currentIndex()
        looks = (health, page, self.watch.looks, self.isActiveWindow())
        due = self._ticks % _TICKS_A_DRAWING == 0
        if due or looks != self._drawn:
            self._drawn = looks
            self.draw(health)
        self.watch.show_frames()
        seen.look_again()
        if self.app.options.is_overdue:
            # If start-up outlasted --duration, no event loop is running yet that closing could end.
            QTimer.singleShot(0, self, self.quit)

    def draw(self, health: Health) -> None:
        """Make the banner, the notices, the tray and the Watch page show this health."""
        if (watched := [(c.id, c.person, c.target) for c in health.cameras]) != self._watched:
            self._watched = watched
            self.app.changed.emit()
        self.watch.refresh(health)
        on_watch, dark = self._stack.currentWidget() is self.watch, self.watch.is_dark
        self.banner.refresh(health, self.watch.selected, on_watch)
        idle = self.banner.state in (None, State.FINISHED)
        self.banner.setVisible((not idle or on_watch) and (not dark or health.unheard))
        show_if(not dark, *self._tabs.buttons(), self.export, self.help)
        self._tray.refresh(health)
        self.notices.refresh(health, self.watch.overlay.is_resting)
        show_listeners(self.phones, self.app, self.host.phones)
        self._keep_in_sight(health)

    def _keep_in_sight(self, health: Health) -> None:
        """Let no dialog hide a waiting alarm."""
        waiting = [each for each in health.ranked() if each.trouble]
        banner = self.banner.rect().translated(self.banner.mapToGlobal(QPoint()))
        for dialog in self.findChildren(Dialog):
            dialog.name_alarms(waiting if dialog.frameGeometry().intersects(banner) else [])

    def _set_night(self) -> None:
        self.app.save_settings(night=self.night.isChecked())
        theme.apply(self.app.colours)
        self.app.restyled.emit()

    def _export(self) -> None:
        page = self._stack.currentWidget()
        scoped = isinstance(page, WatchPage | NightPage | ReviewPage | HistoryPage) and page
        ExportDialog(self, self.app, scoped.scopes() if scoped else {})
