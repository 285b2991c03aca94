import pytest
from PySide6.QtCore import QPoint, Qt

from eyesign.app.window.common.video_view import VideoView
from eyesign.core import settings
from eyesign.core.journal import events, recordings
from eyesign.core.settings import Camera
from eyesign.core.types import Target
from support.servers import mjpeg_camera
from support.videos import there_and_back


def test_the_guide_leads_from_the_camera_to_a_trial_that_leaves_no_episode(
    user, calm, squeeze, journal
):
    window, interlude = user.start(), []
    with mjpeg_camera(there_and_back(calm, 88), interlude=interlude) as address:
        guide = window.show_guide()
        user.look("guide-language", guide)
        user.click("Next")
        user.look("guide-camera", guide)
        assert guide.focusWidget() is guide.sources.buttons[0]
        user.add_stream(guide.sources, f"http://{address}/video")
        user.wait(lambda: guide.advice.text() == "The camera is well placed.")
        user.look("guide-placement", guide)
        user.click("Next")
        user.look("guide-sound", guide)
        user.click("Next")
        user.qtbot.keyClicks(guide.name, "Aiko")
        guide.bed.setText("rtsp://cot")
        user.click("Next")
        assert "holds no address" in guide.problem.text()
        guide.bed.setText("Cot")
        user.click("Next")
        guide.begin.setFocus()
        user.click("Begin the trial")
        user.wait(lambda: "Relax" in guide.outcome.text())
        user.wait(lambda: not guide.begin.isEnabled())
        assert guide.focusWidget() is guide.next
        # A busy computer may miss a squeeze, so there are as many as it takes.
        seen, acted = lambda: "saw it" in guide.outcome.text(), (calm + squeeze)[::2]
        user.wait(lambda: not interlude and (seen() or interlude.extend(acted)))
        user.look("guide-trial", guide)
        user.wait(lambda: any(window.watch.side.events.eyes.values()))
        user.click("Next")
        user.wait(lambda: not any(window.watch.side.events.eyes.values()))
        guide.clips.click()
        user.look("guide-clips", guide)
        user.click("Next")
        user.wait(lambda: not guide.next.isEnabled())
        view = guide.findChild(VideoView)
        user.qtbot.mousePress(view, Qt.LeftButton, pos=QPoint(view.width() // 5, 5))
        user.qtbot.mouseRelease(view, Qt.LeftButton, pos=view.rect().bottomRight())
        user.wait(lambda: guide.confirmed.text() == "That is who will be watched.")
        user.look("guide-bed", guide)
        user.click("Next")
        user.wait(lambda: guide.check.advice.text() == "Try the test alarm from where you sleep.")
        user.look("guide-check", guide)
        user.click("Finish")
        user.wait(lambda: window.app.monitor.health().cameras[0].label == "Aiko · Cot")
        user.wait(
            lambda: not episodes(journal) and not window.app.monitor.health().cameras[0].alerts
        )
        user.close()
    stored = settings.load()[0]
    assert stored.guided and stored.clips and stored.cameras[0].person == "Aiko"
    assert stored.cameras[0].target != Target()


def episodes(journal):
    found = (e for each in recordings.everything(journal) for e in events.detected(journal, each))
    return [event for event in found if not event.reason]


def choose_japanese(guide):
    box = guide.language
    box.setCurrentIndex(box.findData("ja"))
    box.activated.emit(box.currentIndex())


@pytest.mark.parametrize("came_back", [False, True])
def test_choosing_a_language_reopens_the_window_with_the_guide_still_due(user, came_back):
    window = user.start()
    guide = window.show_guide()
    if came_back:
        dict(guide.sources.options())["Demo video"]()
        user.settle()
    choose_japanese(guide)
    user.wait(lambda: window.reopening)
    # As Qt does when its loop ends.
    guide.close()
    stored = settings.load()[0]
    assert (stored.language, stored.guided, window.isVisible()) == ("ja", False, False)


def test_closing_eyesign_does_not_skip_the_guide(user):
    window = user.start()
    guide = window.show_guide()
    window.quit()
    guide.close()
    assert not settings.load()[0].guided


def test_choosing_again_never_stops_a_bed_that_was_already_watched(user):
    window = user.start()
    first, second = (Camera(f"rtsp://127.0.0.1:1/{n}", "Recorder") for n in (1, 2))
    window.app.monitor.add_camera(first)
    user.settle()
    guide = window.show_guide()
    picker = guide.sources
    for source in (first, second):
        window.app.monitor.add_camera(source)
        picker.picked.emit(source)
    user.settle()
    choose_japanese(guide)
    user.settle()
    assert list(window.app.monitor.cameras.values()) == [first, second]
    assert "next time" in guide.language_waits.text()
