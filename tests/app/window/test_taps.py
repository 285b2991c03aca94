"""The rule for taps and keys, on each kind of control. Its clock is turned by hand."""

import random
from datetime import date

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QLineEdit,
    QSpinBox,
    QTableView,
    QWidget,
)

from eyesign.app.window.common import dialogs, seen
from eyesign.app.window.common.fields import DayEdit
from eyesign.app.window.common.widgets import button, choice, named, tick_box

LEFT = Qt.MouseButton.LeftButton


@pytest.mark.parametrize("seed", range(3))
def test_a_tap_counts_only_on_a_button_that_has_stood_still(qtbot, hand, seed):
    chance, taken = random.Random(seed), []
    qtbot.addWidget(window := QWidget())
    holder = QWidget(window)
    made = button("0", lambda: taken.append(hand.time))
    made.setParent(holder)
    window.show()
    changes = [
        lambda: holder.move(holder.pos() + QPoint(0, 1)),
        lambda: made.setText(str(hand.time)),
        lambda: setattr(made, "about", hand.time),
        lambda: (made.hide(), made.show()),
    ]
    changed, expected = 0.0, []
    for _ in range(200):
        seen.look_again()
        hand.time += chance.choice([0.25, 0.5, 1])
        if chance.random() < 0.4:
            changed = hand.time
            chance.choice(changes)()
            continue
        chance.choice([lambda: qtbot.mouseClick(made, LEFT), made.press])()
        if hand.time - changed > 0.7:
            expected.append(changed := hand.time)
    assert taken == expected and len(taken) > 20


def test_a_double_tap_ticks_a_box_once_but_may_step_a_number_twice(qtbot, hand):
    ticks, number = [], named(QSpinBox(), "Days")
    for control in (box := tick_box("Send a picture", ticks.append), number):
        qtbot.addWidget(control)
        control.show()
    for wait_s in (0.25, 1, 0.25):
        hand.time += wait_s
        qtbot.mouseClick(box, LEFT, pos=QPoint(8, box.height() // 2))
        qtbot.mouseClick(number, LEFT, pos=QPoint(number.width() - 4, 4))
    assert (ticks, number.value()) == ([True], 2)


@pytest.mark.parametrize("key", [Qt.Key.Key_Down, Qt.Key.Key_T])
def test_nothing_is_picked_from_a_list_that_has_not_been_seen(qtbot, hand, key):
    picked, options = [], {"Both eyes": 0, "Their left eye": 1}
    qtbot.addWidget(box := choice("Eyes", options, lambda: picked.append(box.currentData())))
    box.show()
    hand.time += 1
    qtbot.keyClick(box, key)
    rows = box.view()
    assert rows.isVisible() and box.currentData() == 0
    rows.setCurrentIndex(second := box.model().index(1, 0))
    hand.time += 0.25
    qtbot.mouseClick(rows.viewport(), LEFT, pos=rows.visualRect(second).center())
    qtbot.keyClick(rows, Qt.Key.Key_Return)
    assert rows.isVisible() and not picked
    hand.time += 1
    qtbot.keyClick(rows, Qt.Key.Key_Return)
    assert picked == [1]


@pytest.mark.parametrize("typed", ["", "Be"])
@pytest.mark.parametrize("ask", [dialogs.ask_name, dialogs.ask_videos])
def test_a_prompt_makes_way_for_an_alarm_unless_it_has_been_typed_in(qtbot, ask, typed):
    qtbot.addWidget(window := QWidget())
    stayed = []

    def ring():
        prompt = QApplication.activeModalWidget()
        try:
            qtbot.keyClicks(prompt.findChild(QLineEdit), typed)
            seen.make_way()
            stayed.append(prompt.isVisible())
        finally:
            prompt.reject()

    QTimer.singleShot(0, ring)
    assert not ask(window) and stayed == [bool(typed)]


def test_a_double_tap_picks_no_day_from_a_calendar(qtbot, hand):
    qtbot.addWidget(box := DayEdit("Day", day=date(2026, 3, 1)))
    box.show()
    hand.time += 1
    qtbot.mouseClick(box, LEFT, pos=QPoint(box.width() - 6, box.height() // 2))
    days = box.calendarWidget().findChild(QTableView).viewport()
    for wait_s, picks in ((0.25, False), (1, True)):
        assert days.isVisible()
        hand.time += wait_s
        qtbot.mouseClick(days, LEFT, pos=days.rect().center())
        assert (box.day != date(2026, 3, 1)) is picks


@pytest.mark.parametrize(("wait_s", "waits"), [(0.25, True), (1, False)])
@pytest.mark.parametrize("alarm", [False, True])
def test_a_file_prompt_opens_only_once_a_double_tap_is_over(
    qtbot, hand, monkeypatch, wait_s, waits, alarm
):
    def meanwhile():
        modal.append(QApplication.activeModalWidget())
        if alarm:
            seen.make_way()

    modal = []
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "videos")
    qtbot.addWidget(made := button("Open…", lambda: None))
    made.show()
    hand.time += 1
    qtbot.mouseClick(made, LEFT)
    hand.time += wait_s
    QTimer.singleShot(0, meanwhile)
    assert bool(dialogs.ask_folder(made, "Open")) is not (waits and alarm)
    qtbot.waitUntil(lambda: bool(modal))
    assert (modal[0] is not None) is waits
