"""A person who taught the previous detector, from the terminal to the People page."""

import hashlib
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.services.pipelines import pipeline_for
from eyesign.app.services.teaching import TeachingService
from eyesign.app.terminal.batch import Batch
from eyesign.app.terminal.headless import watch_headless
from eyesign.app.window.main_window import PEOPLE
from eyesign.core.config import DetectorKind, GateKind, PipelineConfig
from eyesign.core.journal import events, people, recordings
from eyesign.core.journal.events import Verdict
from eyesign.core.review import examples
from eyesign.core.settings import SourceConfig
from eyesign.core.types import Person
from eyesign.models import loading
from support import logs
from support.videos import write_video

USUAL = PipelineConfig()
STAYS = "Aiko stays on the previous detector"


def identity(folder=None):
    return loading.load_detector(PipelineConfig(model=folder)).identity


@pytest.fixture
def previous(tmp_path, monkeypatch):
    """The previous model under another hash, so that it is never the shipped one."""
    folder = shutil.copytree(loading.PREVIOUS, tmp_path / "previous")
    # An ONNX model's field 6 is its description.
    head = (folder / "head.onnx").read_bytes() + b"\x32\x01x"
    (folder / "head.onnx").write_bytes(head)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    manifest["sha256"]["head.onnx"] = hashlib.sha256(head).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))
    monkeypatch.setattr(loading, "PREVIOUS", folder)
    return folder


@pytest.fixture
def video(previous, journal, calm, squeeze, tmp_path):
    """Five confirmed squeezes, and the lesson that they taught the previous model."""
    path = write_video(tmp_path / "week.mp4", (calm[:30] + squeeze) * 5)
    config = PipelineConfig(model=previous)
    assert Batch(config, "Aiko", None, None, False).run([path], 1)
    for index in range(5):
        logs.annotate(journal, recordings.everything(journal)[0], index, Verdict.REAL)
    people.save(journal, Person("Aiko", sensitivity=1))
    TeachingService(config, "Aiko").teach(journal)
    return path


def verdicts(journal):
    return [e.verdict for e in events.reviewed(journal, recordings.everything(journal)[0])]


def test_they_stay_on_it_in_analysis_and_watching_and_are_told_once(
    video, previous, journal, squeeze_video, qapp, capsys, monkeypatch
):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert Batch(USUAL, "Aiko", None, None, False).run([video, squeeze_video], 1)
    assert capsys.readouterr().err.count(STAYS) == 1
    source = SourceConfig(str(squeeze_video), "Cot", "Aiko")
    assert watch_headless(WatchOptions([source], supervised=False)) == 0
    printed = capsys.readouterr()
    assert printed.err.count(STAYS) == 1 and "ALERT" in printed.out
    made = recordings.everything(journal)
    assert [recording.model for recording in made] == [identity(previous)] * 3
    assert all(json.loads(recording.settings)["lesson"] for recording in made)

    other = Path(__file__).parents[2] / "stored/1/detector"
    for config, name, model in [
        (USUAL, "Ben", identity()),
        (PipelineConfig(model=other), "Aiko", identity(other)),
        (PipelineConfig(DetectorKind.RULE), "Aiko", "rule"),
    ]:
        pipeline = pipeline_for(config, name)
        assert (pipeline.model, pipeline.lesson, pipeline.on_previous_model) == (model, None, False)


def test_a_preview_teaches_the_new_detector_and_only_accepting_it_changes_anything(
    user, video, previous, journal
):
    window = user.start()
    user.wait(lambda: STAYS in window.notices.notice.text())
    panel = window.open_page(PEOPLE).teaching.upgrade
    user.wait(panel.isVisible)
    assert not user.button("Use the new detector")
    stored = list(journal.connection.iterdump())
    user.click("Try it")
    user.wait(lambda: user.button("Use the new detector"))
    user.look("upgrade")
    assert window.minimumSizeHint().height() < 600
    assert "Taught again" in panel.text.text() and "keeps 5 of 5" in panel.text.text()
    assert "could not be tried" not in panel.text.text()
    assert list(journal.connection.iterdump()) == stored
    user.click("Use the new detector")
    assert "now in use" in window.notices.notice.text()
    pipeline = pipeline_for(USUAL, "Aiko")
    assert pipeline.model == json.loads(pipeline.lesson)["model"] == identity()
    assert pipeline.person.sensitivity == 1 and verdicts(journal) == [Verdict.REAL] * 5
    user.wait(lambda: user.button("Go back"))
    assert not panel.isVisible()
    user.click("Go back")
    assert pipeline_for(USUAL, "Aiko").model == identity(previous)


def test_without_the_video_the_preview_says_so_and_uses_no_old_features(user, video, journal):
    video.unlink()
    panel = user.start().open_page(PEOPLE).teaching.upgrade
    user.click("Try it")
    user.wait(lambda: user.button("Use the new detector"))
    user.look("upgrade without video")
    assert "5 of 5 verdicts could not be tried" in panel.text.text()
    assert "start with nothing taught" in panel.text.text()
    user.click("Use the new detector")
    pipeline = pipeline_for(USUAL, "Aiko")
    assert (pipeline.model, pipeline.lesson) == (identity(), None)
    assert TeachingService(USUAL, "Aiko").examples == [] and verdicts(journal) == [Verdict.REAL] * 5


def test_sleep_is_read_again_for_the_new_model(previous, journal, data, bundle):
    asleep = data / "clips/long_closure_man_beard.mp4"
    assert Batch(PipelineConfig(model=previous), "Aiko", None, None, False).run([asleep], 1)
    old = pipeline_for(PipelineConfig(model=previous, gate=GateKind.OFF), "Aiko")
    new = pipeline_for(replace(old.config, model=None), "Aiko")
    assert len(examples.calm(journal, old)) and not len(examples.calm(journal, new))
    read = examples.calm_from_video(journal, new)
    assert len(read) >= len(examples.calm(journal, old)) and new.layout.logits(read).max() < 0
