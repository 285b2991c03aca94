"""Stale lessons, such as the previous detector's, from the terminal to the People page."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from eyesign.app.services.batch import Batch
from eyesign.app.services.episodes import Editor
from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.services.people import set_eyes
from eyesign.app.services.pipelines import pipeline_for
from eyesign.app.services.teaching import TeachingService, relearn, stale_lessons
from eyesign.app.terminal.analysing import analyze
from eyesign.app.terminal.headless import watch_headless
from eyesign.app.window.main_window import PEOPLE
from eyesign.core.config import DetectorKind, PipelineConfig
from eyesign.core.journal import events, people, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.lessons import Stale
from eyesign.core.person import Eyes, Person
from eyesign.core.records import Verdict
from eyesign.core.settings import Camera
from eyesign.core.types import Event
from eyesign.models import loading
from eyesign.models.detectors.folder import RELEASED
from support import logs, sample, signs

USUAL = PipelineConfig()
STAYS = "Aiko stays on the previous detector"


def identity(folder=None):
    return loading.load_detector(PipelineConfig(model=folder)).identity


@pytest.fixture(scope="module")
def previous():
    return RELEASED[-2]


@pytest.fixture(scope="module")
def taught(previous, squeeze, tmp_path_factory):
    """A home with five confirmed squeezes, and the lesson that they taught the previous model."""
    home, config = tmp_path_factory.mktemp("taught"), PipelineConfig(model=previous)
    path = signs.five_squeezes(home / "week.mp4", squeeze)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EYESIGN_HOME", str(home))
        with Journal() as journal:
            recording = signs.analysed(journal, path, config=config)
            for index in range(5):
                logs.annotate(journal, recording, index, Verdict.REAL)
            people.save(journal, Person("Aiko", sensitivity=1))
            service = TeachingService(config, "Aiko")
            service.teach(service.previewer.lesson())
    return home


@pytest.fixture
def video(taught, journal, tmp_path):
    with Journal(taught / "journal.sqlite") as original:
        original.connection.backup(journal.connection)
    path = Path(shutil.copy2(taught / "week.mp4", tmp_path))
    journal.run("UPDATE recordings SET path = ?", str(path))
    return path


def verdicts(journal):
    return [e.verdict for e in events.reviewed(journal, recordings.everything(journal)[0])]


def test_they_stay_on_it_in_analysis_and_watching_and_are_told_once(
    video, previous, journal, squeeze, qapp, capsys, monkeypatch, tmp_path
):
    squeeze_video = signs.film(tmp_path / "squeeze.mp4", signs.small(squeeze))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert analyze(Batch(USUAL, "Aiko"), [video, squeeze_video], 1)
    assert capsys.readouterr().err.count(STAYS) == 1
    source = Camera(str(squeeze_video), "Cot", "Aiko")
    assert watch_headless(WatchOptions([source], supervised=False)) == 0
    printed = capsys.readouterr()
    assert printed.err.count(STAYS) == 1 and "ALERT" in printed.out
    made = recordings.everything(journal)
    assert [recording.model for recording in made] == [identity(previous)] * 3
    assert all(json.loads(recording.settings)["lesson"] for recording in made)

    other = Path(__file__).parents[2] / "stored/1/detector"
    for config, name, model, stale in [
        (USUAL, "Ben", identity(), None),
        (PipelineConfig(model=other), "Aiko", identity(other), Stale.UNUSED),
        (PipelineConfig(DetectorKind.RULE), "Aiko", "rule", Stale.UNUSED),
    ]:
        pipeline = pipeline_for(config, name)
        assert (pipeline.model, pipeline.lesson, pipeline.stale) == (model, None, stale)
    assert analyze(Batch(PipelineConfig(model=other), "Aiko"), [squeeze_video], 1)
    assert "Aiko was taught on another detector" in capsys.readouterr().err


def test_the_window_moves_them_over_and_going_back_is_respected(user, video, previous, journal):
    window = user.start()
    user.wait(lambda: "learned again" in window.notices.notice.text())
    pipeline = pipeline_for(USUAL, "Aiko")
    assert pipeline.model == json.loads(pipeline.lesson)["model"] == identity()
    assert pipeline.person.sensitivity == 1 and verdicts(journal) == [Verdict.REAL] * 5
    signs.analysed(journal, video)
    found = events.reviewed(journal, recordings.everything(journal)[0])
    assert [each.detected_s is not None for each in found] == [True] * 5
    panel = window.open_page(PEOPLE).teaching
    user.wait(panel.go_back.isEnabled)
    user.click("Go back")
    assert pipeline_for(USUAL, "Aiko").model == identity(previous)
    assert stale_lessons(USUAL) == [("Aiko", Stale.MODEL, False)]
    user.wait(lambda: panel.stale.isVisible() and panel.teach.isEnabled())
    user.look("upgrade")
    assert window.minimumSizeHint().height() < 600
    assert "keeps 5 of 5" in panel.glance.headline.text()
    panel.teach.click()
    assert pipeline_for(USUAL, "Aiko").model == identity()


def test_without_the_video_they_are_told_and_no_old_features_are_used(user, video, journal):
    video.unlink()
    window = user.start()
    user.wait(lambda: STAYS in window.notices.notice.text())
    user.wait(lambda: stale_lessons(USUAL) == [("Aiko", Stale.MODEL, False)])
    panel = window.open_page(PEOPLE).teaching
    user.wait(lambda: user.button("Go on with nothing taught"))
    user.look("upgrade without video")
    assert "5 of 5 verdicts could not be tried" in panel.glance.details.text()
    user.click("Go on with nothing taught")
    pipeline = pipeline_for(USUAL, "Aiko")
    assert (pipeline.model, pipeline.lesson) == (identity(), None)
    cases = TeachingService(USUAL, "Aiko").previewer.material().cases
    assert [case.example for case in cases] == [None] * 5
    assert verdicts(journal) == [Verdict.REAL] * 5


def test_sleep_is_read_again_for_the_new_model(previous, journal, bundle, tmp_path):
    asleep = signs.film(tmp_path / "a.mp4", signs.small(sample.close_up(12, 15)))
    assert analyze(Batch(PipelineConfig(model=previous), "Aiko"), [asleep], 1)
    old = TeachingService(PipelineConfig(model=previous), "Aiko").previewer.material().calm
    assert len(old) and recordings.everything(journal)[0].model != identity()
    read = TeachingService(USUAL, "Aiko").previewer.material().calm
    assert len(read) >= len(np.unique(old, axis=0))
    assert pipeline_for(USUAL, "Aiko").layout.logits(read).max() < 0
    asleep.unlink()
    assert not len(TeachingService(USUAL, "Aiko").previewer.material().calm)


def test_a_lesson_of_the_first_detector_is_learned_again(journal, squeeze, tmp_path):
    config = PipelineConfig(model=RELEASED[0])
    path = signs.five_squeezes(tmp_path / "a.mp4", squeeze)
    recording = signs.analysed(journal, path, config=config)
    for index in range(5):
        logs.annotate(journal, recording, index, Verdict.REAL)
    service = TeachingService(config, "Aiko")
    service.teach(service.previewer.lesson())
    assert pipeline_for(USUAL, "Aiko").model == identity(RELEASED[0])
    assert relearn(USUAL, "Aiko")
    pipeline = pipeline_for(USUAL, "Aiko")
    assert pipeline.model == json.loads(pipeline.lesson)["model"] == identity()
    assert not pipeline.stale


def test_other_eyes_or_a_real_episode_held_back_make_it_stale_until_relearned(video, journal):
    assert relearn(USUAL, "Aiko") and not stale_lessons(USUAL)
    set_eyes("Aiko", Eyes.LEFT)
    assert stale_lessons(USUAL) == [("Aiko", Stale.EYES, True)]
    assert relearn(USUAL, "Aiko") and not stale_lessons(USUAL)

    night = logs.watch(journal, 0, 100)
    for start_s in (10, 20):
        events.save(journal, night.id, Event(start_s, start_s + 1, 0.6, quietened=True))
    false, real = events.quietened(journal, night)
    Editor().judge(false, Verdict.FALSE)
    assert not stale_lessons(USUAL)
    Editor().judge(real, Verdict.REAL)
    assert stale_lessons(USUAL) == [("Aiko", Stale.DISPROVED, True)]
    # Nothing is stored of those two, so only the caregiver may replace the lesson.
    assert not relearn(USUAL, "Aiko")
    service = TeachingService(USUAL, "Aiko")
    service.teach(service.previewer.lesson())
    Editor().note(real, "It was real")
    assert not stale_lessons(USUAL)
