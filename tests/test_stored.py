"""What each release stored must open whole in every later one. Never regenerate `stored/`."""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import date, time
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest

from eyesign.app.phone import paired
from eyesign.app.services.exporting import export
from eyesign.app.services.monitoring import demo_source
from eyesign.app.services.pipelines import pipeline_for
from eyesign.core import settings
from eyesign.core.config import Format, GateKind, PipelineConfig
from eyesign.core.journal import (
    events,
    evidence,
    face_clips,
    job_queue,
    notes,
    people,
    places,
    recordings,
)
from eyesign.core.journal.database import Journal
from eyesign.core.journal.schema import MIGRATIONS
from eyesign.core.lessons import Stale
from eyesign.core.person import AlarmRules, Eyes, Person, Rule, RuleKind
from eyesign.core.requests import Selection
from eyesign.core.settings import Camera
from eyesign.core.system.times import TimeDoubt, TimeSource
from eyesign.core.teaching import replay
from eyesign.core.types import Area, GapReason, Target, TaughtSign, greyed
from eyesign.core.video.reader import VideoReader
from eyesign.core.video.sources import place_of
from eyesign.models import loading
from eyesign.models.detectors.folder import RELEASED, Model
from eyesign.models.detectors.lesson import Lesson, covariance
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.detectors.signals import LAYOUT, expit
from eyesign.models.landmarks.bank import load_bank
from eyesign.models.landmarks.fitter import fitted
from support import dials
from support.running import read_csv

FIRST = Path(__file__).parent / "stored" / "1"
SECOND, THIRD, FOURTH = map(FIRST.with_name, "234")
SECOND_LESSON = (FOURTH / "lesson.json").read_text("utf-8")
RELEASED_RESULTS = json.loads((FOURTH / "scores.json").read_bytes())
"""What the second release made of `footage.npz`, which it had kept of the demo."""


@pytest.fixture
def stored(home):
    shutil.copy(FIRST / "journal.sqlite", home)
    with Journal() as journal:
        yield journal


def test_the_log(stored, tmp_path, zone):
    zone("UTC")
    export(Format.CSV, Selection("Demo"), tmp_path / "log.csv")
    rows = read_csv(tmp_path / "log.csv")
    columns = ("kind", "start_s", "duration_s", "verdict", "found_by", "reason", "note")
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("closure", "5.067", "1.867", "real", "eyesign", "", "'=1+1 日本語"),
        ("closure", "10.0", "1.0", "unsure", "person", "", ""),
        ("closure", "17.067", "2.133", "false", "eyesign", "", ""),
        ("closure", "100.0", "1.5", "unreviewed", "eyesign", "", ""),
        ("unobserved", "200.0", "60.0", "", "eyesign", "no face", ""),
        ("care_note", "", "", "", "", "suction", "a little"),
        ("sound_pause", "", "100.0", "", "", "", ""),
    ]
    assert rows[3]["acknowledged_time"] == "2026-05-30T00:15:05.000+00:00"
    assert [(job.path.name, job.person) for job in job_queue.jobs(stored)] == [("next.mp4", "Demo")]


def test_the_profile_its_lesson_and_the_evidence(stored):
    assert people.everyone(stored) == [Person("Demo", Eyes.LEFT, 1)]
    video = recordings.everything(stored)[0]
    assert len(evidence.trace_of(stored, video.id)) == 375
    lesson = Lesson.from_json(people.lessons_of(stored, "Demo")[video.model])
    crop, _, packed = evidence.of_episode(
        stored, video.id, events.detected(stored, video)[0].start_s
    )
    assert crop.startswith(b"\xff\xd8")
    features = evidence.unpack(packed)[0]
    change = covariance(features, lesson.supports, LAYOUT) @ lesson.weights
    assert expit(LAYOUT.logits(features) + change).max() == pytest.approx(0.767, abs=0.002)


def test_each_person_runs_the_newest_model_that_they_taught(stored):
    def running():
        pipeline = pipeline_for(PipelineConfig(), "Demo")
        return pipeline.model, pipeline.lesson, pipeline.stale

    models = [Model(folder).identity for folder in RELEASED]
    assert models[:2] == ["network 04dcc3a82894", "network 1c937d1f8cae"]
    assert running() == (models[0], people.lessons_of(stored, "Demo")[models[0]], Stale.MODEL)
    people.add_lesson(stored, "Demo", models[1], SECOND_LESSON)
    people.add_lesson(stored, "Demo", models[0], "")
    assert running() == (models[1], SECOND_LESSON, Stale.MODEL)
    for untaught in (models[-1], models[1]):
        people.add_lesson(stored, "Demo", untaught, "")
        assert running() == (models[-1], None, None)
        people.drop_lesson(stored, "Demo", untaught)


def test_a_lesson_that_names_no_eyes_goes_stale_with_other_eyes_and_not_with_its_own(journal):
    person, config = people.named(journal, "Aiko"), PipelineConfig(model=RELEASED[1])
    people.add_lesson(journal, "Aiko", "network 1c937d1f8cae", SECOND_LESSON)
    for eyes, stale in ((Eyes.LEFT, Stale.EYES), (Eyes.BOTH, None)):
        people.save(journal, replace(person, eyes=eyes))
        assert pipeline_for(config, "Aiko").stale is stale


def test_the_second_journal_has_beds_numbers_and_an_unanswered_alarm(home):
    shutil.copy(SECOND / "journal.sqlite", home)
    place = place_of("rtsp://nurse:secret@cot.local/live")
    with Journal() as journal:
        assert places.numbers(journal) == {place: 3}
        assert places.target_of(journal, "Aiko", place) == Target(Area(0, 0, 0.5, 1), (0.2, 0.3))
        assert [moment for _, moment in places.unanswered(journal, place)] == [1_780_000_002]
        answered, _ = events.detected(journal, recordings.everything(journal)[0])
        assert answered.acknowledged_by == "夜勤"


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_every_row_of_every_version_migrates(home, version):
    sample = FIRST.with_name(str(version)) / "journal.sqlite"
    shutil.copy(sample, home / "before.sqlite")
    shutil.copy(sample, home)
    with closing(sqlite3.connect(home / "before.sqlite")) as before, Journal() as journal:
        assert journal.version == version and not journal.run("PRAGMA foreign_key_check")
        for (table,) in before.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            rows = before.execute(f"SELECT * FROM {table}")
            columns = ", ".join(column for column, *_ in rows.description)
            after = journal.run(f"SELECT {columns} FROM {table}")
            assert Counter(map(tuple, after)) == Counter(rows), table


def test_the_seventh_journal_has_signs_doses_and_who_was_on_duty(home):
    shutil.copy(FIRST.with_name("7") / "journal.sqlite", home)
    with Journal() as journal:
        squeeze, frown = events.detected(journal, recordings.everything(journal)[0])
        assert (squeeze.sign, squeeze.on_duty) == (None, "夜勤")
        assert (frown.sign.name, frown.sign.taught) == ("Frown", date(2026, 5, 1))
        [note] = notes.between(journal, 0, 1e10)
        assert (note.text, note.dose, note.on_duty) == ("Baclofen", "10 mg", "夜勤")
        assert [each.dose for _, each in notes.earlier(journal, note.id)] == ["5 mg"]
        assert [str(each.at) for each in notes.changes_of(journal, "Aiko")] == ["14:30:00"]


def test_the_third_journal_has_rules_corrections_and_clock_times(home):
    shutil.copytree(THIRD, home, dirs_exist_ok=True)
    rules = (Rule(RuleKind.LONG, seconds=1), Rule(RuleKind.REPEATED, 4, 10))
    with Journal() as journal:
        assert people.find(journal, "Aiko").alarm_rules == AlarmRules(*rules, time(21), time(6, 30))
        live, first, second = recordings.everything(journal)
        held = [(e.held_back, e.sounded_s) for e in events.detected(journal, live)]
        assert held == [(True, None), (False, 101)]
        assert (first.time_source, second.follows) == (TimeSource.USER, first.id)
        assert second.time_doubt is TimeDoubt.DISAGREE
        assert list(places.chosen_names(journal).values()) == ["Cot"]
        [note] = notes.between(journal, live.started, live.ended)
        [(_, earlier)] = notes.earlier(journal, note.id)
        assert (note.care, earlier.care, note.bed) == ("おむつ", "suction", "Cot")
        assert (
            notes.handovers_between(journal, live.started, live.ended)[0].text
            == "Restless at first"
        )
        assert notes.changes_of(journal, "Aiko")[0].day == date(2026, 5, 20)
        assert job_queue.jobs(journal)[0].fps == 12.5
    stored, problem = settings.load()
    assert (stored.care_buttons, stored.shift_end, problem) == (
        ["turning", "おむつ"],
        "06:00",
        None,
    )


def test_a_lesson_with_a_sign_gives_the_scores_that_it_gave():
    lesson = Lesson.from_json(SECOND_LESSON)
    assert lesson.scores(lesson.supports, LAYOUT)[0] == pytest.approx(0.9992, abs=1e-4)
    scores = lesson.scores(LAYOUT.unjudged(lesson.sign.looks), LAYOUT)
    assert scores[[0, 4, -1]] == pytest.approx([0.944, 0.936, 0], abs=0.002)


def test_a_paired_phone(home):
    shutil.copytree(SECOND / "phones", home / "phones")
    phone = paired.holder_of("sample")
    assert (phone.name, phone.address) == ("夜勤", "cot.local:8770")


def test_the_settings(home):
    shutil.copy(FIRST / "settings.json", home)
    target = Target(Area(0, 0, 0.5, 1), (0.2, 0.3))
    cot = Camera("rtsp://cot.local/live", "rtsp://cot.local", "Demo", target)
    wanted = settings.Settings(
        cameras=[cot],
        watching=[cot.address],
        face_grace_s=5,
        camera_grace_s=4,
        sound_pause_min=3,
        watch_pause_min=2,
        clips=True,
        clip_days=90,
        clip_gigabytes=7,
        notify_urls=["json://127.0.0.1"],
        notify_with_name=True,
        notify_with_picture=True,
        heartbeat_url="http://127.0.0.1/alive",
        overlay="points",
        night=True,
        language="ja",
        guided=True,
    )
    assert settings.load() == (wanted, None)


def test_a_trained_detector_gives_the_scores_that_it_gave():
    """A tiny one with random weights, which heeds every one of the head's inputs."""
    detector, chance = NetworkDetector(FIRST / "detector", GateKind.OFF), np.random.RandomState(0)
    predictions = [
        detector.step(
            greyed(chance.randint(256, size=(16, 28, 3)).astype(np.uint8)), chance.rand(52)
        )
        for _ in range(30)
    ]
    scores = [prediction.score for prediction in predictions[::7]]
    assert scores == pytest.approx([0.4956, 0.3641, 0.4348, 0.4124, 0.2854], abs=0.002)


def test_a_detector_of_format_3_names_what_is_in_the_way():
    crops = [dials.crop(unsure=3, bars=3)] * 15 + [dials.crop(closure=4, shut=6, blink=6)] * 15
    found = dials.events(NetworkDetector(FIRST.with_name("6") / "detector"), crops)
    assert [(event.reason, event.start_s) for event in found] == [(GapReason.BARS, 0), (None, 1)]


def steps_of_kept_footage(pipeline):
    samples = replay.samples_of(face_clips.unpack((FOURTH / "footage.npz").read_bytes()), pipeline)
    return list(pipeline.score(samples))


def assert_alike(steps, scores):
    # 8-bit layers turn a processor's own rounding into a jump on the odd step, where the score is
    # steep. A change to the scoring moves runs of steps.
    errors = np.abs(np.array([step.value for step in steps]) - scores)
    assert (errors > 0.01).mean() <= 0.02 and errors.max() < 0.05 and errors.mean() < 0.002


def assert_as_released(pipeline, name):
    steps, released = steps_of_kept_footage(pipeline), RELEASED_RESULTS[name]
    episodes = [[event.start_s, event.end_s] for event in pipeline.events(steps)]
    assert episodes == [pytest.approx(each, abs=0.08) for each in released["episodes"]]
    assert_alike(steps, released["scores"])


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("1/detector", FIRST / "detector"),
        ("2/detector", SECOND / "detector"),
        ("detector-1", RELEASED[0]),
        ("detector-2", RELEASED[1]),
    ],
)
def test_a_trained_detector_gives_the_scores_and_episodes_that_it_gave(name, folder):
    assert_as_released(loading.load_pipeline(PipelineConfig(model=folder)), name)


def test_the_first_lesson_raises_what_it_raised_and_silences_no_squeeze(stored):
    """It has one real verdict and one false, which cut both of these squeezes short."""
    taught = pipeline_for(PipelineConfig(), "Demo")
    plain = steps_of_kept_footage(loading.load_pipeline(taught.config, taught.person))
    steps, untaught = steps_of_kept_footage(taught), [step.value for step in plain]
    assert_alike(steps, np.maximum(untaught, RELEASED_RESULTS["detector-1 taught"]["scores"]))
    assert max(step.value - score for step, score in zip(steps, untaught, strict=True)) > 0.01
    spans = [(event.start_s, event.end_s) for event in taught.events(steps)]
    assert spans == [pytest.approx(span, abs=0.15) for span in ((5.07, 6.93), (17.07, 19.2))]


def test_the_second_lesson_gives_the_scores_and_episodes_that_it_gave(journal):
    people.named(journal, "Aiko")
    people.add_lesson(journal, "Aiko", "network 1c937d1f8cae", SECOND_LESSON)
    taught = pipeline_for(PipelineConfig(), "Aiko")
    assert taught.lesson == SECOND_LESSON
    assert_as_released(taught, "detector-2 taught")


@pytest.mark.parametrize("folder", RELEASED[:-1], ids=lambda folder: folder.name)
def test_an_older_detector_finds_the_demos_squeezes_behind_todays_tracker(bundle, folder):
    with VideoReader(Path(demo_source().address)) as reader:
        frames = takewhile(lambda frame: frame.time_s < 20, reader.frames())
        found = loading.load_pipeline(PipelineConfig(model=folder)).run(frames)
    spans = [(event.start_s, event.end_s) for event in found]
    assert spans == [pytest.approx(span, abs=0.2) for span in ((5.07, 6.93), (17.1, 19.15))]


def test_the_third_lesson_has_its_signs_name_and_metric():
    lesson = Lesson.from_json((FIRST.with_name("7") / "lesson.json").read_text("utf-8"))
    assert (lesson.eyes, lesson.sign.called) == (
        Eyes.BOTH,
        TaughtSign("しかめ顔", date(2026, 3, 1)),
    )
    assert lesson.sign.scores(lesson.sign.looks).mean() == pytest.approx(0.5968, abs=0.001)


def test_a_landmark_bank_fits_its_own_face():
    bank = load_bank(FIRST / "bank.npz")
    points = fitted(bank, bank.canvas(0), bank.mean + 5)
    assert np.linalg.norm(points - bank.shapes[0], axis=1).mean() < 2
