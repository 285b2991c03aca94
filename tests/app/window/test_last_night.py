from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, Qt, QTime
from PySide6.QtGui import QImage, QPainter
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication, QFileDialog

from eyesign.app.present import night_strip, night_words
from eyesign.app.present.colours import DAY
from eyesign.app.services import nights
from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.window.context import AppContext
from eyesign.app.window.night.page import NightPage
from eyesign.app.window.notes import NoteDialog
from eyesign.app.window.review.player import Player
from eyesign.core import settings
from eyesign.core.journal import clips, events, evidence, notes
from eyesign.core.records import Care, Note, Verdict, Who
from eyesign.core.stats.night import summarise
from eyesign.core.types import GapReason
from support import logs, printed
from support.videos import numbered, write_video

HOUR = 3600


def at(day, hour):
    return datetime(2026, 5, day, hour).timestamp()


@pytest.fixture
def cameras(journal):
    """Two on Aiko, of which the second sees only her first squeeze."""
    blind = [(6 * HOUR, 8 * HOUR, GapReason.NO_FACE)]
    first = logs.watch(journal, at(20, 20), 12 * HOUR, [HOUR, 3 * HOUR, 5 * HOUR], blind)
    second = logs.watch(journal, at(20, 20), 2 * HOUR, [HOUR + 1], name="Door")
    logs.watch(journal, at(19, 20), 36 * HOUR, [HOUR], person="Ben")
    notes.add(journal, Note("Aiko", at(21, 5), Care.FEEDING, "<b>150 ml"))
    eyes = evidence.jpeg(np.full((32, 64, 3), 200, np.uint8))
    journal.run("INSERT INTO evidence VALUES (?, ?, ?, ?, NULL)", first.id, HOUR, eyes, eyes)
    return first, second


@pytest.fixture
def page(cameras, qtbot):
    app = AppContext(WatchOptions(supervised=False))
    app.monitor.clock.wall = lambda: at(21, 9)
    made = NightPage(app)
    made.resize(1250, 600)
    with qtbot.waitActive(made):
        made.show()
        made.activateWindow()
    qtbot.waitUntil(lambda: bool(made.night))
    yield made
    made.close()
    app.close()
    made.deleteLater()


def press(qtbot, *keys):
    for key in keys:
        qtbot.keySequence(QApplication.focusWidget(), key)


def wait_for(qtbot, page, person, day):
    def shown():
        return bool(page.night) and (page.night.who.person, page.night.shift.day.day) == (
            person,
            day,
        )

    qtbot.waitUntil(shown)


def verdicts(journal, recording):
    return [event.verdict for event in events.reviewed(journal, recording) if not event.reason]


def written(journal):
    return [(note.person, note.text) for note in notes.handovers_between(journal, 0, 2e9)]


def test_one_key_judges_each_episode_on_all_its_cameras_and_undo_goes_back(
    page, cameras, journal, qtbot
):
    assert "3 episodes (3 not reviewed)" in page.summary.text()
    assert not page.episodes.eyes.during.pixmap().isNull()
    press(qtbot, "F", "R", "Space")
    assert page.episodes.eyes.during.text() == "No picture"
    assert [verdicts(journal, each) for each in cameras] == [["false", "real", None], ["false"]]
    assert "2 episodes (1 confirmed; 1 not reviewed; 1 marked false" in page.summary.text()
    press(qtbot, "Ctrl+Z", "Ctrl+Z")
    assert [verdicts(journal, each) for each in cameras] == [[None] * 3, [None]]
    press(qtbot, "N", "U", "R")
    assert (page.episodes.list.currentRow(), page.episodes.left.text()) == (0, "Left to review: 1")


def test_a_verdict_from_a_phone_is_not_overwritten_unseen(page, cameras, journal, qtbot):
    logs.annotate(journal, cameras[0], 0, Verdict.REAL)
    press(qtbot, "F")
    assert verdicts(journal, cameras[0]) == ["real", None, None]
    assert page.episodes.list.currentItem().text().endswith("Real")
    press(qtbot, "F")
    assert verdicts(journal, cameras[0]) == ["false", None, None]


def test_typing_judges_nothing_and_the_note_stays_with_its_night(page, cameras, journal, qtbot):
    press(qtbot, "T")
    qtbot.keyClicks(QApplication.focusWidget(), "fun RUF pt")
    page.chooser.previous.click()
    wait_for(qtbot, page, "Aiko", 19)
    assert verdicts(journal, cameras[0]) == [None] * 3
    assert (written(journal), page.note.text.toPlainText()) == ([("Aiko", "fun RUF pt")], "")
    assert page.summary.text().startswith("Nothing was observed")
    page.chooser.next.click()
    wait_for(qtbot, page, "Aiko", 20)
    assert not page.chooser.next.isEnabled()
    page.note.text.appendPlainText("Last words")
    page.close()
    assert written(journal) == [("Aiko", "fun RUF pt\nLast words")]


def test_a_note_that_cannot_be_saved_says_so_and_is_saved_later(page, journal, qtbot):
    with journal.transaction():
        page.note.text.setPlainText("Restless")
        page.person.setCurrentIndex(1)
        page.person.activated.emit(1)
        wait_for(qtbot, page, "Ben", 20)
        assert page.note.status.text().startswith("Not saved")
    qtbot.waitUntil(lambda: written(journal) == [("Aiko", "Restless")])


def test_what_a_phone_writes_meanwhile_is_shown_and_never_overwritten(page, journal, qtbot):
    notes.save_handover(journal, replace(page.night.handover, text="Fed at 5"))
    page.chooser.go_to(page.chooser.day)
    qtbot.waitUntil(lambda: page.note.text.toPlainText() == "Fed at 5")
    page.note.text.setPlainText("Fed at 5:10")
    notes.save_handover(journal, replace(page.night.handover, text="Fed at 5\nTemperature 37.9"))
    page.note.save()
    both = "Fed at 5:10\nTemperature 37.9"
    assert (written(journal), page.note.text.toPlainText()) == ([("Aiko", both)], both)


def test_the_handover_shows_saves_and_prints_every_child_with_the_words_just_typed(
    page, journal, tmp_path, monkeypatch, qtbot
):
    notes.save_duty(journal, "Sato", at(20, 20), at(21, 8))
    page.views.tabs[1].click()
    view, saved, sent = page.handover, tmp_path / "saved.pdf", tmp_path / "sent.pdf"
    qtbot.waitUntil(lambda: view.status.text() == "On duty: Sato")
    aiko, ben = view.cards.values()
    assert (aiko.summary.title.text(), ben.summary.title.text()) == (
        "Aiko · Cot · Door",
        "Ben · Cot",
    )
    assert night_words.overview([page.night])[1][1:] == ["10 h", "3", "3", "3", "0", "–"]
    qtbot.waitUntil(lambda: aiko.summary.text() == page.summary.text())

    def choose_printer(dialog):
        dialog.printer().setOutputFileName(str(sent))
        return 1

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(saved), ""))
    monkeypatch.setattr(QPrintDialog, "exec", choose_printer)
    ben.note.text.setPlainText("Restless")
    view.print.click()
    qtbot.waitUntil(lambda: "sent to the printer" in view.status.text())
    view.save.click()
    qtbot.waitUntil(saved.exists)
    for [text] in map(printed.pages, (saved, sent)):
        for words in ("On duty: Sato", "Aiko · Cot · Door", "3 episodes", "Ben · Cot", "Restless"):
            assert words in text
    assert written(journal) == [("Ben", "Restless")]


def test_the_handover_follows_the_night_that_is_chosen(page, qtbot):
    page.views.tabs[1].click()
    cards = page.handover.cards
    qtbot.waitUntil(lambda: len(cards) == 2)
    page.chooser.previous.click()
    assert not any(card.isVisible() for card in cards.values())
    assert [scope.since for scope in page.scopes().values()] == [at(19, 20)]
    qtbot.waitUntil(cards[Who("Ben")].isVisible)
    assert not cards[Who("Aiko")].isVisible()
    page.views.tabs[0].click()
    wait_for(qtbot, page, "Aiko", 19)


def test_it_opens_on_the_night_and_the_child_that_have_something_to_say(journal):
    hours, now = settings.Settings().hours, at(21, 0) + 13 * 60

    def opened():
        day = nights.to_open(hours, now).day
        return day.day, nights.open_night(None, hours, day, now)[0].who.person

    logs.watch(journal, at(20, 20), 4 * HOUR)
    assert opened() == (20, "Aiko")
    logs.watch(journal, at(19, 20), 12 * HOUR)
    assert opened() == (19, "Aiko")
    logs.watch(journal, at(20, 20), 4 * HOUR, [HOUR], person="Ben")
    assert opened() == (20, "Ben")


def test_an_episode_with_a_clip_plays_it(page, cameras, qtbot):
    assert not page.episodes.play.isVisible()
    clip = clips.path_for(cameras[0].id, 3 * HOUR - 5)
    clip.parent.mkdir(parents=True)
    write_video(clip, numbered(300))
    page._app.settings.overlay = "off"
    press(qtbot, "N", "K")
    player = page.findChild(Player)
    qtbot.waitUntil(lambda: bool(player.view.shown))
    assert player.playing.isChecked() and abs(player.position_s - 3 * HOUR) < 5
    player.window().reject()


def test_the_hours_are_set_here_and_kept(page, qtbot):
    page.chooser.start.setTime(QTime(22, 30))
    wait_for(qtbot, page, "Aiko", 20)
    assert (page.night.count.episodes, settings.load()[0].shift_start) == (2, "22:30")


def test_a_click_on_the_strip_selects_what_is_there(page, qtbot):
    def click(moment, y):
        x = night_strip.x_of(QRectF(page.summary.strip.rect()), page.night.shift, moment)
        qtbot.mouseClick(page.summary.strip, Qt.MouseButton.LeftButton, pos=QPoint(round(x), y))

    click(at(20, 23), 30)
    assert page.episodes.list.currentItem().text() == "23:00:00 · 2 s · Not reviewed"
    click(at(21, 3), 60)
    assert page.summary.picked.text() == "02:00–04:00 · 2 h · No face in view"
    click(at(21, 5), 85)
    assert page.cares.list.currentItem().text() == "05:00 · Feeding · <b>150 ml"


def test_a_care_note_is_corrected_from_here(page, qtbot):
    page.cares.list.setCurrentRow(0)
    page.cares.edit.click()
    dialog = page.findChild(NoteDialog)
    dialog.text.setText("120 ml")
    dialog.save.click()
    qtbot.waitUntil(lambda: page.cares.list.item(0).text().endswith("120 ml"))


def test_the_strip_reads_in_black_and_white(cameras, journal, qapp):
    logs.annotate(journal, cameras[0], 1, Verdict.REAL)
    hours, box = settings.Settings().hours, QRectF(0, 0, 670, night_strip.HEIGHT)
    night = summarise(journal, Who("Aiko"), hours, date(2026, 5, 20), at(21, 9))
    image = QImage(670, night_strip.HEIGHT, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        night_strip.draw(painter, box, night, DAY)

    def black(moment, y, reach):
        x = round(night_strip.x_of(box, night.shift, moment))
        return np.mean([image.pixelColor(x + n, y).lightness() < 128 for n in range(-reach, reach)])

    assert black(at(21, 6), 60, 20) == 0 < 0.1 < black(at(21, 3), 60, 20) < 0.6
    assert black(at(21, 1), 26, 2) == 0 < black(at(20, 23), 26, 2) == 1


def test_a_night_that_is_not_read_yet_does_not_pass_for_reviewed(page):
    page.chooser.previous.click()
    assert (page.night, page.episodes.left.text()) == (None, "")
