"""The Watch page: up to four tiles, the selected one's plot, and the sound controls."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QStackedLayout, QWidget

from eyesign.app.host.speaker import Speaker
from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.window.common import overlay
from eyesign.app.window.common.trace_plot import TracePlot
from eyesign.app.window.common.widgets import button, choice, column, frame, label, refill, row
from eyesign.app.window.context import AppContext
from eyesign.app.window.live.live_overlay import LiveOverlay
from eyesign.app.window.live.side_panel import SidePanel
from eyesign.app.window.live.source_list import SourceList
from eyesign.app.window.live.tile import Tile
from eyesign.core.journal.query import Selection
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.session import PLOTTED_S
from eyesign.core.settings import MAX_FEEDS

_FRAME_MS = 8
# Tiles that are not selected are redrawn 15 times a second, which spares time for detection.
_OTHERS_EVERY = 8
_PLOT_EVERY_S = 0.12


class WatchPage(QWidget):
    def __init__(self, context: AppContext, speaker: Speaker) -> None:
        super().__init__()
        self._context = context
        self.tiles: dict[CameraMonitor, Tile] = {}
        self.selected: CameraMonitor | None = None
        self.overlay = LiveOverlay(context)
        self.sources, self.side, self.plot = (
            SourceList(context),
            SidePanel(context),
            TracePlot(context),
        )
        self.side.choosing.toggled.connect(self._focus_view)
        self._add = QPushButton(tr("Add a camera"))
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._add.setMenu(self._menu)
        self.mode = choice(tr("Overlay"), overlay.modes(), self._set_mode)
        self.sound_pause = button("", self._pause_sound)
        test = button(tr("Test sound"), lambda: speaker.play([Tone.CHIME, Tone.FAULT]))
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        plot = frame(column(self.plot), "card", 8)
        plot.setFixedHeight(124)
        left = column(
            (self._grid, 1), plot, row(self._add, self.mode, None, self.sound_pause, test)
        )
        welcome = column(
            label(tr("What would you like to watch?"), "title"), self.sources, spacing=16
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(
            frame(column(None, row(None, frame(welcome, "card", 28), None), None))
        )
        self._stack.addWidget(
            frame(row((left, 1), frame(column(self.side), width=300), spacing=14))
        )
        self._rounds, self._plotted_at = 0, 0.0
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._show_frames)

    def scopes(self) -> dict[str, Selection]:
        name = self.selected.source.person if self.selected else None
        return {tr("Everything about {name}").format(name=name): Selection(name)} if name else {}

    def refresh(self, stalled: bool) -> None:
        snapshot = self._context.monitor.snapshot
        self._arrange([watch for watch, _ in snapshot.watches])
        on_screen = self.isVisible() and not self.window().isMinimized() and bool(self.tiles)
        self.overlay.selected = self.selected if on_screen else None
        if on_screen != self._timer.isActive():
            self._timer.start() if on_screen else self._timer.stop()
        if self.mode.currentData() != self._context.settings.overlay:
            refill(self.mode, overlay.modes(), self._context.settings.overlay)
        left = strings.countdown(snapshot.sound_pause_left_s)
        self.sound_pause.setText(
            tr("Turn sound back on ({left})").format(left=left)
            if snapshot.sound_pause_left_s
            else tr("Pause sound for {minutes} min").format(
                minutes=self._context.settings.sound_pause_min
            )
        )
        for watch, status in snapshot.watches:
            chosen = watch is self.selected
            choosing = chosen and self.side.choosing.isChecked()
            self.tiles[watch].refresh(status, chosen and len(self.tiles) > 1, choosing, stalled)
            if chosen:
                self.side.refresh(watch, status)
            if chosen and on_screen and time.monotonic() - self._plotted_at > _PLOT_EVERY_S:
                self._plotted_at = time.monotonic()
                trace, episodes = watch.session.recent()
                self.plot.plot(
                    trace, episodes, status.threshold, watch.session.until_s, (-PLOTTED_S, 0)
                )

    def _arrange(self, watches: list[CameraMonitor]) -> None:
        if watches == list(self.tiles):
            return
        for watch, tile in list(self.tiles.items()):
            self._grid.removeWidget(tile)
            if watch not in watches:
                self.tiles.pop(watch).deleteLater()
        for index, watch in enumerate(watches):
            if watch not in self.tiles:
                self.tiles[watch] = Tile(self._context, watch)
                self.tiles[watch].chosen.connect(self._select)
                self.tiles[watch].targeted.connect(lambda: self.side.choosing.setChecked(False))
            self._grid.addWidget(self.tiles[watch], *divmod(index, 2))
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, int(len(watches) > 1))
        if self.selected not in watches:
            self.selected = watches[0] if watches else None
        self._add.setEnabled(len(watches) < MAX_FEEDS)
        self._stack.setCurrentIndex(int(bool(watches)))

    def _select(self, watch: CameraMonitor) -> None:
        self.selected = watch

    def _focus_view(self, choosing: bool) -> None:
        if choosing and self.selected:
            self.tiles[self.selected].view.set_choosing(True)
            self.tiles[self.selected].view.setFocus()

    def _show_frames(self) -> None:
        self._rounds += 1
        for watch, tile in self.tiles.items():
            if watch is self.selected or self._rounds % _OTHERS_EVERY == 0:
                tile.show_frame(self.overlay.shown_for(watch))

    def _fill_menu(self) -> None:
        self._menu.clear()
        for text, action in self.sources.picker.options():
            self._menu.addAction(text.replace("&", "&&"), action)

    def _set_mode(self) -> None:
        self._context.settings.overlay = self.mode.currentData()
        self._context.save_settings()

    def _pause_sound(self) -> None:
        paused = self._context.monitor.snapshot.sound_pause_left_s
        self._context.monitor.pause_sound(
            0 if paused else 60 * self._context.settings.sound_pause_min
        )
