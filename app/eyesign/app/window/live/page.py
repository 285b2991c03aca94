"""The Watch page: up to eight tiles, the selected one's plot, and the panel beside them."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QKeyEvent, QPalette
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QStackedLayout, QWidget

from eyesign.app.qt import tr
from eyesign.app.window.common import seen
from eyesign.app.window.common.fields import Chart
from eyesign.app.window.common.layouts import column, frame, row
from eyesign.app.window.common.overlay import LiveOverlay
from eyesign.app.window.common.trace_plot import Plotted, trace_plot
from eyesign.app.window.common.widgets import label, named, show_if, while_shown
from eyesign.app.window.context import AppContext
from eyesign.app.window.live.side_panel import SidePanel
from eyesign.app.window.live.source_list import SourceList
from eyesign.app.window.live.tile import Tile
from eyesign.app.window.live.toolbar import Toolbar
from eyesign.core.monitor.camera import PLOTTED_S
from eyesign.core.monitor.snapshot import CameraSnapshot, Health
from eyesign.core.requests import Selection
from eyesign.core.settings import MAX_CAMERAS
from eyesign.core.types import EventKind, Target
from eyesign.core.video.sources import is_file

# One tile shows every frame. Of several, the selected one is redrawn 15 times a second, and at
# each of the window's ticks one in four of the others is, which leaves the processor to detection.
_ALONE_S, _SHARED_S, _TURNS = 0.011, 0.066, 4
_PLOT_MS = 250
_BAR_PX = 46
AWAKE_S = 20.0
"""For how long Night view keeps its controls after they were last used."""


class WatchPage(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self.tiles: dict[int, Tile] = {}
        self.selected: int | None = None
        """The bed on which the space bar and the care buttons act."""
        self.enlarged = self.choosing = False
        """Both are about the selected bed."""
        self.is_dark = False
        """Night view shows pictures and states alone."""
        self._troubles: set[tuple[int, EventKind | None]] = set()
        self._returning = {source.address for source in app.options.resolve(app.settings)}
        self.overlay = LiveOverlay(app)
        self.sources, self.side = SourceList(app), SidePanel(app, self)
        self.plot = named(Chart(app, trace_plot), tr("Plot of the last seconds"))
        self.toolbar = Toolbar(app, self.sources)
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self._beds, self._plot = frame(self._grid), frame(column(self.plot), "card", 6)
        # The grid follows the room that there is, and must not widen the window.
        self._beds.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._plot.setFixedHeight(96)
        # Opaque, so that redrawing it does not redraw the card and the window behind it.
        self.plot.setBackgroundRole(QPalette.ColorRole.Base)
        self.plot.setAutoFillBackground(True)
        self.side.setFixedWidth(280)
        left = column((self._beds, 1), self._plot, self.toolbar, spacing=6)
        question = label(tr("What would you like to watch?"), "title")
        welcome = frame(column(question, self.sources, spacing=16), "card", 28)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(frame(column(None, row(None, welcome, None), None)))
        self._stack.addWidget(frame(row((left, 1), self.side, spacing=10)))
        self._placed: object = None
        self._hands: object = None
        self._rounds, self._used_at = 0, -math.inf
        self.overlay.fitted.connect(self._show_selected)
        while_shown(self.plot, self._draw_plot, every_ms=_PLOT_MS)
        app.restyled.connect(self._rest)

    @property
    def looks(self) -> object:
        """What the user can change of it, to tell when it must be drawn again."""
        own = (self.selected, self.enlarged, self.choosing, self._used_at, self.size())
        return own, self.side.alert.looks

    def scopes(self) -> dict[str, Selection]:
        name = self.side.camera.person if self.selected and self.side.camera else None
        return {tr("Everything about {name}").format(name=name): Selection(name)} if name else {}

    def refresh(self, health: Health) -> None:
        self._keep_tiles({camera.id: camera for camera in health.cameras})
        self._turn_to_new_alarm(health)
        self._darken(health)
        shown = self._arrange()
        on_screen = self.isVisible() and not self.window().isMinimized() and bool(shown)
        followed = self.selected if on_screen and not self.is_dark else None
        self.overlay.follow(health, followed, _ALONE_S if len(shown) == 1 else _SHARED_S)
        for camera in health.cameras:
            tile, chosen = self.tiles[camera.id], camera.id == self.selected
            # Left on, it would let a stray click change who is watched.
            self.choosing &= not chosen or camera.target == tile.camera.target
            tile.refresh(camera, chosen and len(shown) > 1, chosen and self.choosing)
            # A single bed's answer is the banner's button, just above it.
            ringing = bool(camera.trouble) and len(self.tiles) > 1
            tile.offer(camera, chosen, ringing, self.side.alert.asks(camera))
            if chosen:
                self.side.refresh(health, camera)
            if camera.id == followed:
                self.toolbar.refresh(health, camera)

    def show_frames(self) -> None:
        """Give the tiles whose turn it is their newest frames."""
        if not self.isVisible() or self.window().isMinimized():
            return
        others = [t for t in self.tiles.values() if t.id != self.selected and t.isVisible()]
        self._rounds += 1
        for tile in others[self._rounds % min(_TURNS, len(others) or 1) :: _TURNS]:
            tile.show_frame(None)
        # Its frames come with their overlay, unless that is slow or in Night view.
        self._show_selected()

    def answer(self, camera: CameraSnapshot) -> None:
        """Answer the alarm that this snapshot shows, on all of its person's cameras."""
        monitor = self._app.monitor
        monitor.acknowledge(*monitor.health().answered_with(camera), only=camera.trouble)
        self.follow(camera.id)

    def follow(self, id: int) -> None:
        """Select this bed, so that care goes to it, unless a note is half written."""
        if not self.side.note.text():
            self.select(id)

    def select(self, id: int | None) -> None:
        self.choosing &= id == self.selected
        self.selected, self._used_at = id, seen.now()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self.selected:
            ids = list(self.tiles)
            self.select(id := ids[(ids.index(self.selected) + step) % len(ids)])
            self._arrange()
            self.tiles[id].setFocus()
        else:
            super().keyPressEvent(event)

    def _draw_plot(self) -> None:
        if (tile := self.tiles.get(self.selected or 0)) and not self.window().isMinimized():
            trace, episodes, until_s = self._app.monitor.recent(tile.id)
            threshold = tile.camera.threshold
            self.plot.present(Plotted(trace, episodes, threshold, until_s, (-PLOTTED_S, 0)))

    def _turn_to_new_alarm(self, health: Health) -> None:
        """Select the bed of a new alarm, so that it is the one that the space bar answers."""
        before, self._troubles = self._troubles, {(c.id, c.trouble) for c in health.cameras}
        if not (new := {id for id, trouble in self._troubles - before if trouble}):
            return
        self.enlarged &= new == {self.selected}
        if (first := health.ranked(self.selected)[0].id) in new:
            self.follow(first)
        seen.make_way()

    def _rest(self) -> None:
        self._used_at, self.choosing = -math.inf, False

    def _darken(self, health: Health) -> None:
        """In Night view, put the controls away unless they are needed or being used."""
        hands = self._app.settings.night and (QCursor.pos(), self.window().focusWidget())
        used = hands != self._hands and not self.is_dark and self._used_at > -math.inf
        if used or self.side.is_in_use or self.choosing or any(c.trouble for c in health.cameras):
            self._used_at = seen.now()
        self._hands, idle = hands, seen.now() - self._used_at > AWAKE_S
        self.is_dark = self._app.settings.night and idle and bool(self.tiles) and self.isVisible()
        show_if(not self.is_dark, self.side, self.toolbar)
        self._plot.setVisible(self._app.settings.plot and not self.is_dark)

    def _keep_tiles(self, cameras: dict[int, CameraSnapshot]) -> None:
        if list(cameras) == list(self.tiles):
            return
        # A control that goes would hand the keyboard to whichever comes next.
        if self.isVisible() and not self.side.note.hasFocus():
            self.setFocus()
        for id in self.tiles.keys() - cameras.keys():
            self.tiles[id].hide()
            self.tiles.pop(id).deleteLater()
        if self.selected not in cameras:
            self.selected, self.choosing = next(iter(cameras), None), False
        self.enlarged = False
        for id in [id for id in cameras if id not in self.tiles]:
            self._add_tile(cameras[id])
        self._stack.setCurrentIndex(int(bool(cameras)))

    def _add_tile(self, camera: CameraSnapshot) -> None:
        tile = self.tiles[camera.id] = Tile(self._app, camera)
        tile.setParent(self._beds)
        tile.chosen.connect(self.select)
        tile.answer.clicked.connect(lambda: self.answer(tile.camera))
        tile.answer.clicked.connect(lambda: self.setFocus())
        tile.enlarged.connect(self._enlarge)
        tile.choice_wanted.connect(self._choose_face)
        tile.view.targeted.connect(lambda: setattr(self, "choosing", False))
        tile.login_wanted.connect(self.sources.ask_login)
        # A new bed has yet to be set up, but not one that has come back.
        source = self._app.monitor.cameras.get(camera.id)
        if source and source.address in self._returning:
            self._returning.remove(source.address)
        elif source:
            self.follow(camera.id)
            # Setting up a camera ends with saying where the child is.
            new = source.target == Target() and not is_file(source.address)
            self.choosing |= new and camera.id == self.selected

    def _arrange(self) -> list[int]:
        """Lay out the tiles that are to be seen, and return their ids."""
        shown = [self.selected] if self.enlarged and self.selected else list(self.tiles)
        across = columns_for(len(shown), self._beds.width(), self._beds.height())
        if (shown, across, len(self.tiles)) != self._placed:
            self._placed = (shown, across, len(self.tiles))
            for id, tile in self.tiles.items():
                self._grid.removeWidget(tile)
                tile.setVisible(id in shown)
            for index, id in enumerate(shown):
                self._grid.addWidget(self.tiles[id], *divmod(index, across))
            for n in range(MAX_CAMERAS):
                self._grid.setColumnStretch(n, int(n < across))
                self._grid.setRowStretch(n, int(n * across < len(shown)))
        return shown

    def _enlarge(self, id: int) -> None:
        self.enlarged = not self.enlarged and len(self.tiles) > 1
        self.select(id)

    def _choose_face(self, id: int) -> None:
        self.select(id)
        self.choosing = not self.choosing
        self.tiles[id].view.set_choosing(self.choosing)
        (self.tiles[id].view if self.choosing else self).setFocus()

    def _show_selected(self) -> None:
        if tile := self.tiles.get(self.selected or 0):
            tile.show_frame(self.overlay.shown_for(tile.id))


def columns_for(count: int, width: int, height: int) -> int:
    """Return how many tiles abreast give the largest pictures of 4 by 3."""

    def picture_height(across: int) -> float:
        return min(width / across * 3 / 4, height / math.ceil(count / across) - _BAR_PX)

    return max(range(1, count + 1), key=picture_height, default=1)
