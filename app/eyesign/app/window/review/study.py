"""The recordings by folder and person, with what is left to review."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QProgressBar, QTreeWidget, QTreeWidgetItem, QWidget
from shiboken6 import delete

from eyesign.app.present import strings
from eyesign.app.present.strings import dotted
from eyesign.app.qt import tr
from eyesign.app.services import recordings
from eyesign.app.services.recordings import Group, Listed
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.layouts import column, frame, row
from eyesign.app.window.common.widgets import button, entry, label, named, tick_box
from eyesign.app.window.context import AppContext, Latest
from eyesign.app.window.review.analyser import Analyser
from eyesign.app.window.review.details import show_times
from eyesign.core.labels.tables import folded
from eyesign.core.records import Recording
from eyesign.core.requests import Job
from eyesign.core.system import dates

_MOST_UNFOLDED = 100
_ALONE = QItemSelectionModel.SelectionFlag.ClearAndSelect
_KEY = Qt.ItemDataRole.UserRole
# A hidden column has each row's place, so Qt moves rows with their selection and folding.
_PLACE = 1


class StudyPanel(QWidget):
    opened = Signal(object)
    """The open `Recording` or None, whenever it or its content may have changed."""

    def __init__(self, app: AppContext, analyser: Analyser) -> None:
        super().__init__()
        self._app, self._analyser, self._reading = app, analyser, Latest(app, self)
        self._groups: dict[Group, list[Listed]] = {}
        self._known: dict[str, Listed] = {}
        self._items: dict[str, QTreeWidgetItem] = {}
        self._headings: dict[Group, QTreeWidgetItem] = {}
        self._shown: list[str] = []
        """The ids that the search and the filter leave, in order."""
        self._open, self._adding = "", False
        self.person = dialogs.person_box(app, tr("Person in the videos to open"))
        self.person.setMinimumContentsLength(6)
        self.search = entry(tr("Search"), hint=tr("Search"))
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._narrow)
        self.only_left = tick_box(tr("Left to review"), lambda _: self._narrow())
        self.list = named(QTreeWidget(columnCount=2), tr("Recordings"))
        self.list.setIndentation(12)
        self.list.setHeaderHidden(True)
        self.list.hideColumn(_PLACE)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.currentItemChanged.connect(self._follow)
        self.list.itemSelectionChanged.connect(self._offer_times)
        self.search.returnPressed.connect(self.list.setFocus)
        self.times = button(tr("Set times…"), lambda: show_times(self, app, self._settled()))
        self.times.setToolTip(tr("Hold Shift or Ctrl to select several recordings"))
        self.progress, self._bar = label(), named(QProgressBar(textVisible=False), tr("Review"))
        self.foot = frame(row(self.progress, (self._bar, 1)), margin=6)
        """How much is reviewed of what was searched for. The page shows it under every panel."""
        whose = row(label(tr("Add videos of"), "faint"), (self.person, 1))
        files = button(tr("Open files…"), lambda: self.add(dialogs.ask_videos(self)))
        openers = row(files, button(tr("Open folder…"), self._ask_folder), spacing=4)
        adding = frame(column(whose, openers, spacing=4), "card", 6)
        listed = (row((self.search, 1), self.only_left), (self.list, 1), self.times)
        self.setLayout(column(adding, analyser, *listed, spacing=6))
        app.deleting.connect(self._reading.cancel)

    @property
    def selected(self) -> Recording | None:
        """The recording that is open."""
        return self._known[self._open].recording if self._open in self._known else None

    @property
    def chosen(self) -> list[Recording]:
        """All that are selected, or whose folder is."""
        picked = {key for item in self.list.selectedItems() for key in _keys(item)}
        return [self._known[key].recording for key in self._shown if key in picked]

    def add(self, given: Sequence[str | Path]) -> None:
        if given:
            self._adding = True
            self.search.clear()
            self._analyser.add(
                [Path(path) for path in given], Job(Path(), self.person.currentData())
            )

    def open(self, recording_id: str) -> None:
        self._open = recording_id
        self._filter()
        if item := self._items.get(recording_id):
            self.list.setCurrentItem(item, 0, _ALONE)
        self.opened.emit(self.selected)

    def with_episodes_left(self) -> list[Recording]:
        """Return those shown that have something to review, from the open one on and round."""
        at = self._shown.index(self._open) if self._open in self._shown else 0
        listed = (self._known[key] for key in self._shown[at:] + self._shown[:at])
        return [each.recording for each in listed if each.left]

    def move_by(self, direction: int) -> None:
        """Go to the next recording down or up the list that has an episode."""
        keys = self._shown[::direction]
        for key in keys[keys.index(self._open) + 1 if self._open in keys else 0 :]:
            if self._known[key].alerts or self._known[key].reviewed:
                self.open(key)
                return

    def reload(self, at_once: bool = False) -> None:
        dialogs.fill_people(self.person, self._app, self.person.currentData())
        if at_once:
            self._reading.cancel()
            self._take(recordings.listing())
        else:
            self._reading.run(recordings.listing, self._take)

    def recount(self, recording_id: str, left: int, reviewed: int) -> None:
        """Show a recording's new verdicts without reading the whole study again."""
        listed = self._known.get(recording_id)
        if listed and (listed.left, listed.reviewed) != (left, reviewed):
            listed.left, listed.reviewed = left, reviewed
            self._items[recording_id].setText(0, _describe(listed))
            self._filter()

    def _take(self, groups: dict[Group, list[Listed]]) -> None:
        before, self._groups = self._known, groups
        self._known = {each.recording.id: each for rows in groups.values() for each in rows}
        row_was = self._items.get(self._open)
        with QSignalBlocker(self.list):
            self._arrange(before)
        new = [key for key, e in self._known.items() if not (key in before or e.recording.live)]
        old, now = before.get(self._open), self._known.get(self._open)
        # Whoever has gone on to review another video must not find it changed under their keys.
        arrived = self._adding and new and self.isVisible()
        self._adding = self._adding and not new
        if arrived or not (old and now) or self._items[self._open] is not row_was:
            self.open(new[0] if arrived else self._open if now else next(iter(self._known), ""))
            return
        self._filter()
        if old.recording == now.recording and old.alerts != now.alerts:
            # A neighbour has been joined to it, which changes its episodes and not its row.
            self.opened.emit(None)
        self.opened.emit(self.selected)

    def _arrange(self, before: dict[str, Listed]) -> None:
        """Add, remove, reword and sort the rows to match the groups."""
        stale, self._items, bold = self._items, {}, self.list.font()
        bold.setBold(True)
        for place, (group, rows) in enumerate(self._groups.items()):
            if not (heading := self._headings.get(group)):
                heading = self._headings[group] = QTreeWidgetItem(self.list)
                heading.setFont(0, bold)
                heading.setExpanded(len(self._known) <= _MOST_UNFOLDED)
            heading.setData(_PLACE, Qt.ItemDataRole.DisplayRole, place)
            for row_place, listed in enumerate(rows):
                key = listed.recording.id
                kept = key in stale and stale[key].parent() is heading
                item = self._items[key] = stale.pop(key) if kept else QTreeWidgetItem(heading)
                if not kept or listed != before[key]:
                    item.setText(0, _describe(listed))
                    item.setData(0, _KEY, key)
                item.setData(_PLACE, Qt.ItemDataRole.DisplayRole, row_place)
        empty = [self._headings.pop(group) for group in self._headings.keys() - self._groups]
        for item in (*stale.values(), *empty):
            delete(item)
        self.list.sortItems(_PLACE, Qt.SortOrder.AscendingOrder)

    def _narrow(self) -> None:
        self._filter()
        if len(self._shown) <= _MOST_UNFOLDED:
            self.list.expandAll()

    def _filter(self) -> None:
        """Show what the search and the filter leave. The open recording stays till it is left."""
        words, only_left = folded(self.search.text()).split(), self.only_left.isChecked()
        self._shown, reviewed, left = [], 0, 0
        for group, rows in self._groups.items():
            found = [each for each in rows if all(word in each.words for word in words)]
            wanted = (e for e in found if e.left or not only_left or e.recording.id == self._open)
            kept = dict.fromkeys(each.recording.id for each in wanted)
            for each in rows:
                self._items[each.recording.id].setHidden(each.recording.id not in kept)
            self._headings[group].setHidden(not kept)
            self._headings[group].setText(0, _summarise(group, found))
            self._shown += kept
            reviewed += sum(each.reviewed for each in found)
            left += sum(each.left for each in found)
        self._offer_times()
        text = tr("{done} of {count} reviewed").format(done=reviewed, count=reviewed + left)
        done = "✓ " * bool(reviewed) + tr("Nothing left to review")
        self.progress.setText(text if left else done)
        self._bar.setRange(0, max(1, reviewed + left))
        self._bar.setValue(reviewed)

    def _follow(self, item: QTreeWidgetItem | None) -> None:
        if (keys := _keys(item) if item else []) and self._open not in keys:
            self._open = keys[0]
            self.opened.emit(self.selected)

    def _settled(self) -> list[Recording]:
        """Return the chosen, save any that is being watched: its time is the clock's."""
        return [each for each in self.chosen if not (each.live and each.is_being_written)]

    def _offer_times(self) -> None:
        count = len(self._settled())
        self.times.setEnabled(bool(count))
        several = tr("Set times of {count}…").format(count=count)
        self.times.setText(several if count > 1 else tr("Set times…"))

    def _ask_folder(self) -> None:
        if folder := dialogs.ask_folder(self, tr("Open a folder of videos")):
            self.add([folder])


def _keys(item: QTreeWidgetItem) -> list[str]:
    """Return the id of a row's recording, or those of the rows shown under a heading."""
    rows = [item.child(index) for index in range(item.childCount())] or [item]
    return [each.data(0, _KEY) for each in rows if each and not each.isHidden()]


def _left(left: int, reviewed: int) -> str:
    if left:
        return tr("{left} of {count} left").format(left=left, count=left + reviewed)
    return "✓ " + tr("{count} reviewed").format(count=reviewed) if reviewed else ""


def _summarise(group: Group, rows: list[Listed]) -> str:
    where = tr("Live watches") if group.folder is None else group.folder
    count = tr("Recordings: {count}").format(count=len(rows))
    progress = _left(sum(each.left for each in rows), sum(each.reviewed for each in rows))
    return f"{dotted(strings.person(group.person), where)}\n{dotted(count, progress)}"


def _describe(listed: Listed) -> str:
    recording, states = listed.recording, [_left(listed.left, listed.reviewed)]
    if recording.owner:
        states.append(tr("being watched") if recording.live else tr("not finished"))
    elif recording.problem:
        states.append(tr("not read whole"))
    elif listed.unobserved_s >= recording.duration_s - 0.01:
        states.append(tr("nothing observed"))
    length = strings.duration(round(recording.duration_s))
    doubts = (strings.time_doubt(recording), strings.pace(recording))
    lines = [
        recording.name,
        f"{dates.date_and_time(recording.started)} · {length}",
        dotted(*states) or tr("no episode"),
    ]
    return "\n".join(lines + [f"⚠ {text}" for text in doubts if text])
