"""The button "That was the sign", the grid of similar moments, and the agreement to keep some."""

import sqlite3
from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication, QCheckBox

from eyesign.app.qt import collected_here
from eyesign.app.services import monitoring
from eyesign.app.services.episodes import Editor
from eyesign.app.window.context import AppContext
from eyesign.app.window.live.side_panel import SidePanel
from eyesign.app.window.night.quick_pass import QuickPass
from eyesign.app.window.review.episode_panel import EpisodePanel
from eyesign.app.window.settings import moments_card
from eyesign.app.window.similar import SimilarDialog
from eyesign.core import settings
from eyesign.core.journal import events, evidence, face_clips
from eyesign.core.journal.database import journal_path
from eyesign.core.monitor.marks import Marks
from eyesign.core.stats.counting import PersonLog
from support import surprise
from support.bedside import Bedside


@pytest.fixture
def bedside(monkeypatch):
    made = Bedside(monkeypatch)
    monkeypatch.setattr(monitoring, "start", lambda _: made.monitor)
    yield made
    made.close()


@pytest.fixture
def app(bedside, qapp):
    with collected_here():
        made = AppContext(monitoring.WatchOptions(supervised=False))
        yield made
        made.close()


def shown(user, widget):
    user.qtbot.addWidget(widget)
    widget.show()
    user.focus(widget)
    return widget


def test_a_press_confirms_the_squeeze_though_the_journal_is_locked(
    user, app, bedside, journal, calm, squeeze
):
    def listed():
        side.refresh(bedside.monitor.health(), bedside.status(cot))
        return " ".join(side.events.item(n).text() for n in range(side.events.count()))

    cot, side = bedside.plug_in(), shown(user, SidePanel(app))
    side.refresh(bedside.monitor.health(), bedside.status(cot))
    side.sign.click()
    user.wait(lambda: "the face was not seen" in side.done.text.text())
    bedside.play(cot, [image[::2, ::2] for image in calm[:16] + squeeze])

    with closing(sqlite3.connect(journal_path(), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        user.press("Ctrl+T")
        user.wait(lambda: "is confirmed" in side.done.text.text())
        bedside.sync()
        assert bedside.monitor.writer.unstored() and not side.done.eyes.during.pixmap().isNull()
        user.wait(lambda: "Not stored yet\nMarked as the sign" in listed())

    def verdicts():
        return [e.verdict for _, found in bedside.log() for e in found if not e.reason]

    assert verdicts() == ["real"] and len(face_clips.spans_in(journal, bedside.log()[0][0].id)) == 1
    user.wait(lambda: "Not stored yet" not in listed() and "Real" in listed())
    assert bedside.status(cot).alerts == 1, "a mark never answers an alarm"
    side.done.more.click()
    dialog = side.findChild(SimilarDialog)
    user.wait(lambda: "Nothing else" in dialog.status.text())
    assert dialog.keep.isVisible()
    dialog.close()
    user.focus(side)
    user.press("Ctrl+Z")
    assert verdicts() == [None] and not journal.run("SELECT id FROM moments")


def test_the_grid_is_answered_by_key_and_mouse(user, app, journal):
    video, panel = surprise.analysed(journal), shown(user, EpisodePanel(app, Editor()))
    panel.open(video, evidence.trace_of(journal, video.id))
    panel.add_at(4.6)
    panel.more.click()
    dialog = panel.findChild(SimilarDialog)
    first, second = dialog.tiles[:2]
    user.wait(lambda: first.is_open and second.is_open)
    asked = [first.candidate, second.candidate]
    assert sorted(map(surprise.which, asked)) == [[1], [2]] and len(first.eyes.pictures) > 10

    user.focus(first)
    user.press("Y")
    assert QApplication.focusWidget() is second
    first.no.click()
    second.no.click()
    user.wait(lambda: second.candidate is not asked[1])
    assert "Yes: 1 · No: 1" in dialog.status.text() and len(events.denied(journal, video)) == 1
    user.press("Ctrl+Z")
    assert second.candidate is asked[1] and not events.denied(journal, video)
    app.changed.connect(panel.refresh)
    dialog.close()
    assert [e.verdict for e in panel.events if not e.reason] == ["real", "real"]


def test_last_night_shows_the_eyes_of_a_marked_sign(user, app, journal):
    (camera := surprise.SeeingCamera(journal)).see(surprise.steps()[45:100])
    Marks({1: camera}, surprise.AtOnce(journal)).mark(1)
    log = PersonLog.of([(camera.recording, events.reviewed(journal, camera.recording))])
    quick = shown(user, QuickPass(app))
    quick.show_episodes(log.episodes, False)
    assert not quick.eyes.before.pixmap().isNull() and not quick.eyes.during.pixmap().isNull()


def test_a_person_without_examples_is_told_how_to_give_one(user, app):
    dialog = SimilarDialog(None, app, "Aiko")
    user.wait(lambda: "no example yet" in dialog.status.text())
    dialog.close()


def test_moments_are_kept_only_once_agreed_to(user, app):
    box = shown(user, moments_card(app)).findChild(QCheckBox)
    for answer, agreed in (("Cancel", False), ("Keep them", True)):
        user.will_answer(answer)
        box.click()
        assert box.isChecked() is settings.load()[0].moments is agreed
