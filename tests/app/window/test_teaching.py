from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QPushButton

from eyesign.app.present import teaching as words
from eyesign.app.present.preview import Preview
from eyesign.app.services import previewer, teaching
from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.window.common.pictures import EyesLabel
from eyesign.app.window.context import AppContext
from eyesign.app.window.people.page import PeoplePage
from eyesign.core.journal import events, job_queue
from eyesign.core.lessons import Refusal
from eyesign.core.records import Verdict
from support import signs


@pytest.fixture
def page(qtbot):
    app = AppContext(WatchOptions(supervised=False))
    qtbot.addWidget(made := PeoplePage(app))
    yield made
    made.teaching.open(None)
    app.close()


def test_a_slow_preview_is_asked_for_and_shows_the_odd_one_out(
    page, qtbot, journal, bundle, tmp_path, monkeypatch
):
    def wait(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=180_000)

    monkeypatch.setattr(previewer, "_QUICK_S", 4)
    once = signs.frown()
    recording = signs.without_episodes(
        journal, path := signs.film(tmp_path / "a.mp4", once * 3), 99
    )
    # The last is no frown.
    for start_s in (0.1, 2.3, 4.5, 6.0):
        signs.add(journal, recording, start_s, start_s + 0.6)
    page.show()
    panel = page.teaching
    wait(panel.glance.run.isVisible)
    assert "runs 6.6 s" in panel.glance.hint.text() and not panel.glance.job.is_running
    panel.glance.run.click()
    panel.glance.cancel.click()
    assert panel.glance.run.isVisible() and not panel.teach.isEnabled()
    panel.glance.run.click()
    # Any change in the journal makes the page read it again.
    page._app.changed.emit()
    wait(lambda: not panel.glance.job.is_running)
    assert panel.teach.isEnabled(), panel.glance.problem.text()
    assert "change, eyesign keeps 3 of 4" in panel.glance.headline.text()
    wait(lambda: panel.teach.y() > panel.glance.y())
    [eyes] = panel.odd.findChildren(EyesLabel)
    assert not eyes.pixmap().isNull()
    next(b for b in panel.odd.findChildren(QPushButton) if "unsure" in b.text()).click()
    assert events.reviewed(journal, recording)[-1].verdict is Verdict.UNSURE
    wait(panel.glance.run.isVisible)
    panel.glance.run.click()
    wait(lambda: not panel.glance.job.is_running)
    assert panel.teach.isEnabled(), panel.glance.problem.text()
    assert "keeps 3 of 3" in panel.glance.headline.text() and not panel.odd.isVisible()
    assert not panel.analyse.isVisible()
    assert len(panel.glance.findChildren(EyesLabel)) >= 3 and not panel.glance.details.isVisible()
    panel.glance.link.click()
    assert "Without it, eyesign keeps 0 of 3" in panel.glance.details.text()
    assert panel.glance.details.isVisible()
    qtbot.keyClicks(panel.sign, "Frown")
    panel.teach.click()
    assert teaching.TeachingService(signs.USUAL, "Aiko").sign.name == "Frown"
    wait(panel.analyse.isVisible)
    panel.analyse.click()
    assert [(job.path, job.person) for job in job_queue.jobs(journal)] == [(path, "Aiko")]


def test_a_preview_rests_more_the_busier_a_camera_is():
    def share(*loads, finished=False):
        cameras = [SimpleNamespace(load=load, finished=finished) for load in loads]
        monitor = SimpleNamespace(health=lambda: SimpleNamespace(cameras=cameras))
        return teaching.rest_share(monitor)

    assert 0 == share() == share(0.9, finished=True) < share(0.2) < share(0.2, 0.9)


def test_each_refusal_has_words_of_its_own():
    usable = Preview([], [])
    refused = [replace(usable, refusal=each) for each in Refusal]
    assert len({words.refusal(each) for each in (usable, *refused)}) == len(refused) + 1
