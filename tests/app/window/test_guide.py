from PySide6.QtWidgets import QInputDialog

from eyesign.core import settings
from eyesign.core.journal import events, recordings
from support.servers import mjpeg_camera
from support.videos import there_and_back


def test_the_guide_leads_from_the_camera_to_a_trial_that_leaves_no_episode(
    user, calm, squeeze, journal, monkeypatch
):
    window, interlude = user.start(), []
    with mjpeg_camera(there_and_back(calm, 88), interlude=interlude) as address:
        monkeypatch.setattr(QInputDialog, "getText", lambda *_: (f"http://{address}/video", True))
        guide = window.show_guide()
        user.look("guide-language", guide)
        user.click("Next")
        user.look("guide-camera", guide)
        next(b for b in guide.sources.buttons if b.text().startswith("Network")).click()
        user.wait(lambda: guide.advice.text() == "The camera is well placed.")
        user.look("guide-placement", guide)
        user.click("Next")
        user.look("guide-sound", guide)
        user.click("Next")
        user.qtbot.keyClicks(guide.name, "Aiko")
        user.click("Next")
        user.click("Begin the trial")
        user.settle()
        # A busy computer may miss a squeeze, so there are as many as it takes.
        seen, acted = lambda: "saw it" in guide.trial.outcome.text(), (calm + squeeze)[::2]
        user.wait(lambda: not interlude and (seen() or interlude.extend(acted)))
        user.look("guide-trial", guide)
        user.click("Next")
        guide.clips.click()
        user.look("guide-clips", guide)
        user.click("Finish")
        user.wait(lambda: window.app.monitor.snapshot.cameras[0].person == "Aiko")
        user.wait(
            lambda: not episodes(journal) and not window.app.monitor.snapshot.cameras[0].alerts
        )
        user.close()
    stored = settings.load()[0]
    assert stored.guided and stored.clips and stored.sources[0].person == "Aiko"


def episodes(journal):
    found = (e for each in recordings.everything(journal) for e in events.detected(journal, each))
    return [event for event in found if not event.reason]


def test_choosing_a_language_reopens_the_window_with_the_guide_still_due(user):
    window = user.start()
    box = window.show_guide().language
    box.setCurrentIndex(box.findData("ja"))
    box.activated.emit(box.currentIndex())
    user.wait(lambda: window.reopening)
    stored = settings.load()[0]
    assert (stored.language, stored.guided, window.isVisible()) == ("ja", False, False)
