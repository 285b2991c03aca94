"""The marked bed and its care notes. The cameras give no picture, so each alarm is a fault."""

import time
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from PySide6.QtCore import QDate, QPoint, Qt, QTime
from PySide6.QtWidgets import QInputDialog, QLineEdit

from eyesign.app.window.main_window import REVIEW, SETTINGS, WATCH
from eyesign.app.window.notes import MomentBox, NoteDialog
from eyesign.core import settings
from eyesign.core.journal import notes
from eyesign.core.settings import Camera
from eyesign.core.types import Area, Target
from support.logs import record

RECORDER = "rtsp://127.0.0.1:1"


def opened(user, kind):
    def shown():
        return [each for each in user.window.findChildren(kind) if each.isVisible()]

    user.wait(shown)
    return shown()[0]


def pick(combo, text):
    combo.setCurrentText(text)
    combo.activated.emit(combo.currentIndex())


def logged(user, journal):
    user.settle()
    return [(n.person, n.bed, n.care, n.text) for n in notes.between(journal, 0, 1e10)]


def test_space_and_care_act_on_the_marked_bed(user, journal, monkeypatch):
    window = user.start()
    monitor, page, side = window.app.monitor, window.watch, window.watch.side
    window.app.settings.camera_grace_s = window.app.settings.face_grace_s = 600
    monitor.add_camera(Camera(f"{RECORDER}/1", RECORDER, "Aiko", chosen="Cot"))
    user.add_stream(page.sources, f"{RECORDER}/2")
    naming = user.dialog("eyesign")
    user.look("name", naming)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Ben", True))
    pick(user.field("Person", naming), "Add a person…")
    for typed in ("cot", "Room <b>3 & 4"):
        assert naming.isVisible()
        user.field("Bed", naming).setText(typed)
        user.click("Save", naming)
    user.settle()
    assert side.bed.whole == "Care for Ben · Room <b>3 & 4"
    assert [tile.name.whole[0] for tile in page.tiles.values()] == ["A", "▶"]
    # Windows is slow to refuse a connection, and a new cause would raise the alarm again.
    user.wait(lambda: all(camera.problem for camera in monitor.health().cameras))
    window.app.settings.camera_grace_s = 0
    user.wait(lambda: all(camera.fault for camera in monitor.health().cameras))
    # Until the window has shown both alarms, the later one is new and would take the mark.
    user.settle()
    user.focus(page.tiles[2])
    user.wait(lambda: window.banner.button.text() == "I'm coming to Ben (space)")
    user.press("Space")
    user.click("Suction")
    assert logged(user, journal) == [("Ben", "Room <b>3 & 4", "suction", "")]
    assert [camera.fault for camera in monitor.health().cameras] == [True, False]
    user.choose(page.tiles[2].menu, "Person and bed")
    user.field("Bed", naming := user.dialog("eyesign")).setText("Room 5")
    user.click("Save", naming)
    user.wait(lambda: any(line.endswith("Ben · Room 5") for line in user.tonight()))

    # A new alarm takes the mark from a calm bed, unless a note is half written.
    now = monitor.health()
    calm = replace(now, cameras=tuple(replace(camera, fault=False) for camera in now.cameras))
    for typed, marked in (("was sick", 2), ("", 1)):
        side.note.setText(typed)
        page.refresh(calm)
        page.refresh(now)
        assert page.selected == side.camera.id == marked


def test_the_later_of_two_cameras_that_appear_together_is_marked(user):
    window = user.start()
    # An alarm would take the mark.
    window.app.settings.camera_grace_s = window.app.settings.face_grace_s = 600
    user.focus(user.button("Network camera"))
    for n in (1, 2):
        window.app.monitor.add_camera(Camera(f"{RECORDER}/{n}", RECORDER))
    # The window draws nothing meanwhile.
    assert window.app.monitor.settled().wait(90)
    user.settle()
    assert window.watch.selected == 2


def test_choosing_a_new_cameras_face_ends_with_its_choice_and_stays_off_other_beds(user):
    window = user.start()
    monitor, page = window.app.monitor, window.watch
    window.app.settings.camera_grace_s = window.app.settings.face_grace_s = 600
    monitor.add_camera(Camera(f"{RECORDER}/1", RECORDER))
    user.wait(lambda: page.choosing and page.side.camera.problem)
    user.settle()
    assert page.tiles[1].view.cursor().shape() is Qt.CursorShape.ArrowCursor
    # As the guide does.
    monitor.change_camera(1, target=Target(Area(0, 0, 0.5, 1)))
    user.settle()
    assert not page.choosing
    monitor.add_camera(Camera(f"{RECORDER}/2", RECORDER))
    user.settle()
    assert page.choosing
    user.focus(page.tiles[1])
    assert page.selected == 1 and not page.choosing


def test_a_note_is_undone_back_dated_moved_deleted_and_restored(user, journal):
    window = user.start()
    monitor, side = window.app.monitor, window.watch.side
    for n, (person, bed) in enumerate((("Ben", "Room 3"), ("Aiko", "Cot"))):
        monitor.add_camera(Camera(f"{RECORDER}/{n}", RECORDER, person, chosen=bed))
    window.app.settings.camera_grace_s = window.app.settings.face_grace_s = 600
    boxes = {e.accessibleName(): e for e in window.open_page(SETTINGS).findChildren(QLineEdit)}
    user.qtbot.keyClicks(boxes["Care button 7"], "Nappy & wash")
    assert settings.load()[0].care_buttons[3:] == ["medicine", "Nappy & wash"]
    window.open_page(WATCH)
    user.settle()
    user.click("Turning")
    user.click("Undo")
    user.click("Nappy && wash")
    assert logged(user, journal) == [("Aiko", "Cot", "Nappy & wash", "")]

    user.click("All notes…")
    user.click("Add a note…")
    user.dialog("Care notes").close()
    dialog = opened(user, NoteDialog)
    dialog.save.click()
    assert "Choose the care" in dialog.problem.text()
    user.look("note", dialog)
    pick(dialog.care, "Feeding")
    dialog.when.day.setDate(QDate.currentDate().addDays(2))
    dialog.save.click()
    assert "still to come" in dialog.problem.text()
    dialog.when.day.setDate(QDate(2026, 3, 1))
    dialog.when.time.setTime(QTime(23, 50))
    dialog.save.click()
    user.settle()
    assert notes.between(journal, 0, 1e10)[0].moment == datetime(2026, 3, 1, 23, 50).timestamp()

    user.wait(lambda: side.events.count() == 1 and "Nappy" in side.events.item(0).text())
    side.events.setCurrentRow(0)
    user.focus(side.events)
    user.press("Return")
    dialog = opened(user, NoteDialog)
    pick(dialog.person, "Ben")
    dialog.text.setText("wet")
    dialog.save.click()
    assert logged(user, journal)[1] == ("Ben", "Room 3", "Nappy & wash", "wet")
    user.wait(lambda: "Ben · Room 3" in side.events.item(0).text())
    user.click("Undo")
    assert "changed this note since" in window.notices.notice.text()

    user.click("All notes…")
    listed = user.field("Care notes", user.dialog("Care notes"))
    user.click("Edit…")
    dialog = opened(user, NoteDialog)
    assert dialog.earlier.toPlainText().endswith("Aiko · Cot · Nappy & wash")
    dialog.delete.click()
    user.wait(lambda: listed.count() == side.events.count() == 0)
    user.field("Show deleted notes").setChecked(True)
    assert listed.item(1).text().endswith("Aiko · Cot · Turning (deleted)")
    user.click("Edit…")
    user.click("Restore")
    assert logged(user, journal)[1] == ("Ben", "Room 3", "Nappy & wash", "wet")


def test_review_adds_a_note_at_the_playhead_and_opens_one_from_the_timeline(user, journal):
    night = record(journal, time.time() // 60 * 60 - 7200, 3600, [(1799, 1801)])
    page = user.start().open_page(REVIEW)
    user.wait(lambda: page.player.position_s == pytest.approx(1800, abs=1))
    page.add_note.click()
    dialog = opened(user, NoteDialog)
    pick(dialog.care, "Turning")
    with user.qtbot.waitSignal(user.window.app.changed):
        dialog.save.click()
    user.wait(lambda: page.timeline._notes)
    [note] = notes.between(journal, 0, 1e10)
    assert note.is_during(night) and note.moment - night.started == pytest.approx(1800, abs=1)
    words = QPoint(page.timeline.width() // 2 + 20, 8)
    user.qtbot.mouseClick(page.timeline, Qt.MouseButton.LeftButton, pos=words)
    opened(user, NoteDialog).delete.click()
    user.wait(lambda: not page.timeline._notes)
    assert not logged(user, journal)


def test_the_nights_on_which_the_clocks_change(qtbot, zone):
    zone("Europe/Berlin")
    second = datetime(2025, 10, 26, 1, 30, 20, tzinfo=UTC).timestamp()
    qtbot.addWidget(box := MomentBox(second))
    assert box.moment == second and not box.fold.isHidden()
    box.fold.setCurrentIndex(0)
    assert box.moment == second - 3620
    box.day.setDate(QDate(2026, 3, 29))
    assert box.moment is None and box.fold.isHidden()
