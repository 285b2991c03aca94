"""An alert from its ring to its end, by real clicks and keys, on clocks that are turned by hand."""

import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDateEdit, QInputDialog, QSpinBox

from eyesign.app.services import episodes, notes, tonight
from eyesign.app.window.common.overlay import Shown
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.live.alert_card import AlarmStage
from eyesign.app.window.live.page import AWAKE_S, columns_for
from eyesign.app.window.main_window import HISTORY, REVIEW, SETTINGS, WATCH
from eyesign.app.window.notes import NoteDialog
from eyesign.core import settings
from eyesign.core.records import Care, Gap, Verdict
from eyesign.core.settings import Camera, Settings
from eyesign.core.types import Area, Frame, Target
from support import logs
from support.bedside import Bedside

LEFT = Qt.MouseButton.LeftButton


class Ward:
    """The window with a bed for each name. Beds that are not being played to raise no fault."""

    def __init__(self, user, bedside, hand, squeeze):
        self.user, self.bedside, self.hand = user, bedside, hand
        self._squeeze = [image[::2, ::2] for image in squeeze]
        self.window = user.start()
        self.page, self.side = self.window.watch, self.window.watch.side
        self.card = self.side.alert

    def ring(self, device):
        self.bedside.play(device, self._squeeze)
        self.user.settle()

    def read(self):
        """Let the layout come to rest, and then take the time to read it."""
        for _ in range(2):
            self.user.settle()
            QApplication.processEvents()
            self.user.settle()
            self.hand.time += 1

    def tap(self, control, twice=False):
        place = control.mapTo(self.window, control.rect().center())
        for _ in range(1 + twice):
            self.user.qtbot.mouseClick(self.window.windowHandle(), LEFT, pos=place)
            self.user.settle()
            self.user.settle()
            self.hand.time += 0.25

    def ringing(self):
        self.user.settle()
        return [c.person for c in self.bedside.monitor.health().cameras if c.alerts]

    def verdicts(self):
        rows = [(r.person, e) for r, found in self.bedside.log() for e in found if not e.reason]
        return sorted((person, event.verdict or "") for person, event in rows)

    def care(self):
        found = notes.between(self.bedside.monitor, 0, 1e10)
        return [(note.person, note.care, note.text, note.dose) for note in found]


@pytest.fixture
def ward(user, hand, squeeze, monkeypatch):
    patient = Settings(camera_grace_s=600, face_grace_s=600)
    with closing(Bedside(monkeypatch, patient)) as bedside:
        monkeypatch.setattr("eyesign.app.services.monitoring.start", lambda _: bedside.monitor)
        yield Ward(user, bedside, hand, squeeze)


def test_double_taps_take_an_alert_one_step_at_a_time(ward):
    ward.ring(ward.bedside.plug_in())
    banner, card = ward.window.banner, ward.card
    assert banner.who.text() == "Aiko" and card.replay.isVisible() and card.replay.shown
    ward.tap(banner.button)
    assert ward.ringing() == ["Aiko"], "it had only just appeared"
    ward.read()
    assert not ward.side.sign.isVisible()
    ward.tap(banner.button, twice=True)
    ward.read()
    assert card.question.text() == "Was it real?" and "whole alarm" in card.scope.text()
    ward.tap(card.verdicts[Verdict.FALSE], twice=True)
    assert (ward.verdicts(), card.shown) == ([("Aiko", "false")], None)
    ward.read()
    ward.tap(ward.side.done.undo)
    ward.read()
    ward.tap(card.verdicts[Verdict.REAL], twice=True)
    assert card.question.text() == "What did you do?"
    ward.side.note.setText("left side")
    ward.read()
    ward.tap(ward.side.cares[Care.TURNING], twice=True)
    assert (ward.verdicts(), card.shown) == ([("Aiko", "real")], None)
    assert ward.care() == [("Aiko", "turning", "left side", "")]


def test_by_keys_two_alarms_are_answered_in_turn_and_a_skipped_one_waits_in_the_list(ward):
    user, card = ward.user, ward.card
    for device in [ward.bedside.plug_in(name, name) for name in ("Aiko", "Ben")]:
        ward.ring(device)
    ward.window.open_page(SETTINGS)
    ward.read()
    assert ward.window.banner.who.text() == "Aiko, Ben" and ward.window.banner.height() < 40
    user.press("Space", "Space")
    assert ward.ringing() == ["Ben"] and ward.page.isVisible()
    user.press("Space", "R")
    assert ward.ringing() == ["Ben"], "the banner had only just turned to him"
    ward.read()
    ward.tap(ward.page.tiles[2].answer)
    user.qtbot.mouseDClick(ward.page.tiles[2], LEFT)
    assert not ward.page.enlarged, "that was the second tap on its answer"
    ward.read()
    assert (card.shown.title, ward.page.tiles[1].answer.text()) == ("Ben", "Was it real?")
    user.press("Escape")
    user.press("Left")
    ward.read()
    assert card.shown.title == "Aiko" and card.shown.stage is AlarmStage.VERDICT
    episodes.Editor().judge_alarm(card.shown.ids, Verdict.REAL, None)
    user.press("F")
    assert ward.verdicts() == [("Aiko", "real"), ("Ben", "")], "a phone was first"
    card.check()
    user.wait(ward.side.events.isVisible)
    user.wait(lambda: ward.side.events.count() == 2)
    row = next(n for n, line in enumerate(user.tonight()) if "Ben" in line)
    user.focus(ward.side.events)
    ward.read()
    ward.side.events.setCurrentRow(row)
    user.press("Return")
    ward.read()
    user.press("F")
    assert ward.verdicts() == [("Aiko", "real"), ("Ben", "false")]
    user.press("Ctrl+Z")
    ward.read()
    user.press("R")
    ward.read()
    assert (card.awaits_care_of, ward.side.camera.person) == ("Ben", "Aiko")
    ward.tap(ward.side.cares[Care.SUCTION])
    assert not ward.care(), "it would have been logged for the wrong child"


def test_a_second_enter_on_a_listed_episode_notes_no_care(ward):
    ward.ring(ward.bedside.plug_in())
    ward.read()
    ward.user.press("Space")
    ward.bedside.sync()
    ward.read()
    ward.user.press("Escape")
    ward.user.wait(lambda: ward.side.events.isVisible() and ward.side.events.count())
    ward.user.focus(ward.side.events)
    for _ in range(2):
        ward.read()
        ward.side.events.setCurrentRow(0)
        ward.user.press("Return")
    assert ward.card.shown.listed and not ward.care()


def test_a_page_that_was_left_does_not_make_the_window_taller(ward):
    ward.bedside.plug_in()
    for page in (REVIEW, HISTORY, WATCH):
        ward.window.open_page(page)
        ward.read()
    assert ward.window._stack.minimumSize().height() == ward.page.minimumSizeHint().height()


def test_no_page_takes_the_space_bar_from_an_alarm(ward):
    pressed = []
    ward.ring(ward.bedside.plug_in())
    ward.page.answer = pressed.append
    for page in range(1, SETTINGS + 1):
        # A part that is shown before it has a parent is a window, and takes the keyboard.
        ward.window.open_page(page)
        ward.read()
        assert ward.window.isActiveWindow()
        ward.user.press("Space")
        assert len(pressed) == page and ward.page.isVisible()


def test_no_date_or_number_box_takes_the_space_bar_from_an_alarm(ward):
    pressed = []
    ward.ring(ward.bedside.plug_in())
    ward.page.answer = pressed.append
    for count, (page, kind) in enumerate([(HISTORY, QDateEdit), (SETTINGS, QSpinBox)], 1):
        opened = ward.window.open_page(page)
        if page == SETTINGS:
            ward.user.click("Expert settings")
        ward.read()
        ward.user.focus(next(box for box in opened.findChildren(kind) if box.isVisible()))
        ward.user.press("Space")
        assert len(pressed) == count


def test_a_question_takes_no_double_tap_and_gives_way_to_a_new_alarm(ward):
    cot, monitor, seen_open = ward.bedside.plug_in(), ward.bedside.monitor, []

    def ask(meanwhile):
        def act():
            box = QApplication.activeModalWidget()
            try:
                meanwhile(box, next(b for b in box.buttons() if b.text() == "Silence"))
                seen_open.append(box.isVisible())
            finally:
                box.reject()

        QTimer.singleShot(0, act)
        ward.page.toolbar.silence.click()
        ward.bedside.sync()
        return bool(monitor.health().sound_pause_left_s)

    def agree(box, yes):
        ward.read()
        ward.user.qtbot.keyClick(yes, Qt.Key.Key_Return)

    assert not ask(lambda _, yes: ward.user.qtbot.mouseClick(yes, LEFT))
    assert not ask(lambda *_: ward.ring(cot))
    assert ask(agree) and seen_open == [True, False, False]


def test_nothing_hides_an_alarm_and_night_view_is_otherwise_bare(ward):
    user, page, window = ward.user, ward.page, ward.window
    _, ben = (ward.bedside.plug_in(name, name) for name in ("Aiko", "Ben"))
    user.wait(page.plot.isVisible)
    for shown in (False, True):
        user.choose(page.toolbar.view, "Plot")
        user.settle()
        assert page.plot.isVisible() is settings.load()[0].plot is shown
    user.click("Night view")
    user.wait(lambda: page.is_dark)
    assert not any(each.isVisible() for each in (page.side, page.plot, window.help))
    ward.read()
    user.qtbot.mouseDClick(page.tiles[1], LEFT)
    user.wait(lambda: page.side.isVisible() and not page.tiles[2].isVisible())
    user.settle()
    ward.hand.time += AWAKE_S + 1
    user.wait(lambda: page.is_dark)
    dialog = window.show_help()
    dialog.move(window.pos())
    ward.ring(ben)
    user.wait(dialog.alarm.isVisible)
    assert dialog.alarm.text() == "Ben: Strong eye closure"
    assert all(each.isVisible() for each in (page.tiles[2], ward.card, window.banner))


def test_medicine_takes_its_dose_and_is_offered_again_under_the_name_on_duty(ward, monkeypatch):
    user = ward.user
    ward.bedside.plug_in()
    monkeypatch.setattr(QInputDialog, "getItem", lambda *_: ("Night nurse", True))
    user.click("On duty")
    user.click("Medicine")
    dialog = ward.window.findChild(NoteDialog)
    dialog.text.setText("Baclofen")
    dialog.dose.setText("5 mg")
    dialog.save.click()
    user.settle()
    # Qt closes a menu that is clicked where the pointer was as it opened.
    user.qtbot.mouseMove(ward.window.windowHandle(), QPoint(5, 5))
    user.click("Medicine")
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions()] == ["Baclofen 5 mg", "Another medicine…"]
    assert ward.side.done.text.text() == "Aiko · Medicine: Baclofen 5 mg (Night nurse)"
    for given in (1, 2):
        user.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[0]).center())
        assert ward.care() == [("Aiko", "medicine", "Baclofen", "5 mg")] * given
        ward.hand.time += 1
    user.wait(lambda: ward.side.events.count() == 2)
    assert "Night nurse" in ward.side.events.item(0).text()


def test_tonights_list_outlasts_a_restart_with_its_faults_and_shows_the_newest(user, journal):
    logs.watch(journal, time.time() - 3000, 2000, range(10, 1900, 60))
    settings.save(Settings(camera_grace_s=0))
    lost = Camera("camera:gone", "Cot", "Aiko")
    monitor = user.start().app.monitor
    monitor.add_camera(lost)
    user.wait(lambda: any(isinstance(e, Gap) for e in tonight.read(monitor).entries))
    monitor.remove_camera(1)
    user.close()
    settings.save(Settings(camera_grace_s=600))
    monitor, listed = user.start().app.monitor, user.window.watch.side.events
    monitor.add_camera(lost)
    user.wait(lambda: listed.count() > 32 and listed.isVisible())
    assert isinstance(listed.values[0], Gap)
    listed.setCurrentRow(32)
    user.click("Suction")
    user.wait(lambda: listed.item(0).text().startswith("Suction"))
    assert listed.verticalScrollBar().value() == 0


def test_a_tile_fills_itself_with_the_bed_and_shows_the_room_for_choosing(qtbot):
    app = SimpleNamespace(settings=Settings(), colours=SimpleNamespace(screen="black"))
    qtbot.addWidget(view := VideoView(app, zooming=True))
    view.resize(300, 300)
    image = np.full((720, 1280, 3), (255, 0, 0), np.uint8)
    image[170:550, 790:1130] = (0, 255, 0)
    view.present(Shown(Frame.of(image)))
    view.target = Target(Area(0.625, 0.25, 0.875, 0.75))

    def colours():
        shot = view.grab().toImage()
        return {shot.pixelColor(x, 148).name() for x in (20, 225, 280)}

    assert colours() == {"#00ff00"}
    view.set_choosing(True)
    assert colours() == {"#00ff00", "#ff0000"}


def test_tiles_take_the_grid_that_makes_them_largest():
    assert [columns_for(count, 1050, 430) for count in (1, 2, 3, 8)] == [1, 2, 3, 4]
    assert columns_for(2, 700, 1200) == 1
