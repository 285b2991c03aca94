"""Marking a sign, keeping quiet moments and finding more like them, on one rendered face."""

import random
import zipfile
from collections import Counter
from dataclasses import replace
from datetime import datetime
from itertools import product

import numpy as np
import pytest

from eyesign.app.services.similar import Search, latest_signs
from eyesign.core.config import DetectorKind, PipelineConfig
from eyesign.core.detection.alarm_rules import RuleCounter
from eyesign.core.errors import RefusedError
from eyesign.core.journal import (
    backup,
    damage,
    erase,
    events,
    face_clips,
    job_queue,
    looks,
    query,
    recordings,
)
from eyesign.core.journal.database import Journal
from eyesign.core.journal.face_clips import QuietClip
from eyesign.core.monitor.face_clips import keep, night_of, prune, surplus
from eyesign.core.monitor.marks import Finding, Marks
from eyesign.core.monitor.recording import LiveRecording
from eyesign.core.person import Person
from eyesign.core.records import ReviewedEvent, Verdict
from eyesign.core.requests import Selection
from eyesign.core.settings import Settings
from eyesign.core.system.owners import this_process
from eyesign.core.teaching import eye_loops, replay
from eyesign.core.types import Event, FaceSample, GapReason, Step
from eyesign.core.video.reader import VideoReader
from eyesign.models.detectors.folder import RELEASED
from eyesign.models.loading import load_pipeline
from support import logs, surprise
from support.sample import SIGNS_VIDEO
from support.surprise import SIGNS, STARTED, AtOnce, SeeingCamera, pipeline, which


@pytest.fixture
def steps(bundle):
    return surprise.steps()


@pytest.fixture
def camera(journal):
    return SeeingCamera(journal)


@pytest.fixture
def signs(camera):
    return Marks({1: camera}, AtOnce(camera.journal))


def between(steps, start_s, end_s):
    return [step for step in steps if start_s <= step.time_s < end_s]


def episodes(journal, recording):
    return [event for event in events.reviewed(journal, recording) if not event.reason]


def example(recording, span=SIGNS[0]):
    return [ReviewedEvent(*span, recording_id=recording.id)]


def previous_model():
    return load_pipeline(PipelineConfig(model=RELEASED[0]), Person("Aiko"))


def keep_a_night(camera, steps, **limits):
    """It makes the first two signs, and then the second once more."""
    for second in [*range(11), 1, 2, 3, 7, 8, 9, 10, 1, 2, 3, 1, 2]:
        keep([camera], Settings(moments=True, **limits), AtOnce(camera.journal))
        camera.see(between(steps, second, second + 1))
    return face_clips.of_recording(camera.journal, camera.recording.id)


def test_a_mark_finds_the_sign_and_can_be_corrected_and_undone(journal, camera, signs, steps):
    camera.see(between(steps, 0, 10.8))
    mark = signs.mark(1)
    assert signs.mark(1) == mark and mark.choice.finding is Finding.STANDS_OUT
    assert sorted(map(which, mark.choices[:2])) == [[0], [1]]
    for chosen in (0, 1):
        signs.choose(mark.id, chosen)
        (event,) = episodes(journal, camera.recording)
        assert (event.start_s, event.verdict) == (mark.choices[chosen].start_s, Verdict.REAL)
        assert event.annotation.added and all(face_clips.eyes_of(journal, event))

    camera.see(between(steps, 10.8, 15))
    assert which(second := signs.mark(1).choice) == [2]
    signs.undo(mark.id)
    assert [event.start_s for event in episodes(journal, camera.recording)] == [second.start_s]
    assert len(face_clips.spans_in(journal, camera.recording.id)) == 1


def test_a_mark_says_when_nothing_stood_out_or_the_face_was_not_seen(camera, signs, steps):
    assert signs.mark(1) is None and signs.mark(2) is None
    camera.see(between(steps, 0, 3.6))
    assert signs.mark(1).choice.finding is Finding.FAINT
    camera.see([Step(0, GapReason.NO_FACE)] * 145)
    assert signs.mark(1) is None


@pytest.mark.parametrize("earlier_score", [0, 0.9])
def test_a_face_that_does_not_move_at_all_is_marked_in_its_last_second(
    earlier_score, journal, camera, signs, steps
):
    still = between(steps, 1, 2)[0]
    camera.see([replace(still, outcome=replace(still.outcome, score=earlier_score))] * 15)
    camera.see([replace(still, outcome=replace(still.outcome, score=0))] * 165)
    (choice,) = signs.mark(1).choices
    assert choice.finding is Finding.FAINT
    assert (choice.start_s, choice.end_s) == pytest.approx((11, 12), abs=0.1)
    assert episodes(journal, camera.recording)[-1].verdict is Verdict.REAL


def test_a_mark_confirms_a_detected_episode_and_undo_restores_its_verdict(
    journal, camera, signs, steps
):
    alerting = [replace(s, outcome=replace(s.outcome, score=0.9)) for s in between(steps, 1, 2)]
    camera.see([*alerting, *between(steps, 2, 7)])
    logs.annotate(journal, camera.recording, 0, Verdict.UNSURE, note="hiccup?")
    mark = signs.mark(1)
    assert mark.choice.finding is Finding.DETECTED
    for verdict in (Verdict.REAL, Verdict.UNSURE):
        (event,) = episodes(journal, camera.recording)
        assert (event.verdict, event.note, event.annotation.added) == (verdict, "hiccup?", False)
        signs.undo(mark.id)


def test_a_sign_just_before_a_new_recording_is_marked_in_the_old(camera, signs, steps):
    camera.see(between(steps, 0, 7))
    camera.recordings += (
        LiveRecording(surprise.recording(), pipeline(), camera.until_s, RuleCounter()),
    )
    mark = signs.mark(1)
    assert mark.recording == camera.recording and which(mark.choice) == [0]


def test_a_sign_just_after_a_new_recording_began_is_marked_in_the_new(
    journal, camera, signs, steps
):
    camera.see(between(steps, 1, 1.3) * 24)
    (later := SeeingCamera(journal)).see(between(steps, 3, 6.2))
    later.recordings[0].origin_s = camera.until_s
    camera.recordings += later.recordings
    camera.until_s += later.until_s
    mark = signs.mark(1)
    assert mark.recording == later.recording and mark.choice.finding is Finding.STANDS_OUT
    assert mark.seen_s == pytest.approx(10, abs=0.2)


def test_a_marked_sign_that_grows_into_a_squeeze_keeps_its_length(journal, camera, signs, steps):
    alerting = [replace(s, outcome=replace(s.outcome, score=0.9)) for s in between(steps, 5, 5.3)]
    camera.see([*between(steps, 0, 5), *alerting[:3]])
    assert signs.mark(1).choice.finding is not Finding.DETECTED
    camera.see(alerting * 30)
    (event,) = episodes(journal, camera.recording)
    assert event.verdict is Verdict.REAL and event.end_s == pytest.approx(camera.until_s)


def test_the_rule_detector_marks_too(camera, signs, steps):
    rule = load_pipeline(PipelineConfig(detector=DetectorKind.RULE))
    camera.see(rule.score(FaceSample(s.time_s, s.tracked) for s in between(steps, 0, 7)))
    assert signs.mark(1).choice.eyes.startswith(b"\xff\xd8")


def test_a_marks_footage_scores_as_the_camera_did_and_serves_another_model(
    journal, camera, signs, steps
):
    camera.see(seen := between(steps, 0, 7))
    mark = signs.mark(1)
    footage = face_clips.at(journal, camera.recording.id, mark.choice.start_s)
    again = list(pipeline().score(replay.samples_of(footage, pipeline())))
    assert [step.value for step in again] == [step.value for step in seen]
    assert np.array_equal(looks.Looks.of_steps(again).looks, looks.Looks.of_steps(seen).looks)

    other = previous_model()
    assert other.crop != pipeline().crop
    with VideoReader(SIGNS_VIDEO) as reader:
        true = next(other.track(reader.frames())).seen.crop
    made = replay.samples_of(footage, other)[0].seen.crop
    assert np.corrcoef(true.ravel(), made.ravel())[0, 1] > 0.98


def test_one_example_finds_the_others_and_only_a_yes_is_an_episode(journal, steps):
    video = surprise.analysed(journal)
    surprise.analysed(journal, id="his", person="Ben")
    search = Search(journal, pipeline(), example(video))
    first, second = search.ranked[:2]
    assert sorted(map(which, (first, second))) == [[1], [2]]
    assert {each.recording.id for each in search.ranked} == {video.id}
    loop = eye_loops.loop_of(journal, video, first.start_s, first.end_s)
    assert len(loop.pictures) > loop.during.stop > loop.during.start > 0

    search.answer(first, True)
    search.answer(second, False)
    [listed] = (
        events.reviewed(journal, e) for e in query.each_recording(journal, Selection("Aiko"))
    )
    assert [(e.start_s, e.verdict) for e in listed if not e.reason] == [(first.start_s, "real")]
    assert [event.start_s for event in events.denied(journal, video)] == [second.start_s]
    anew = Search(journal, pipeline(), latest_signs(journal, "Aiko"))
    assert [0] in map(which, anew.ranked[:2])
    for each, answered in product(anew.ranked, (first, second)):
        assert each.end_s <= answered.start_s or answered.end_s <= each.start_s

    # A later analysis that alerts there has been answered already.
    events.save(journal, video.id, Event(second.start_s, second.end_s, 0.9))
    assert Counter(e.verdict for e in episodes(journal, video)) == {"real": 1, "false": 1}
    assert not events.denied(journal, video)
    assert [search.undo(), search.undo()] == [second, first]
    assert [event.verdict for event in episodes(journal, video)] == [None]


def test_a_no_ranks_down_what_looks_like_it(journal, steps):
    video, _ = (surprise.analysed(journal, id=id) for id in "ab")
    search = Search(journal, pipeline(), example(video))
    no = next(each for each in search.ranked if which(each) == [1])
    twin = next(each for each in search.ranked if each.start_s == no.start_s and each is not no)
    search.answer(no, False)
    assert search.ranked[-1] is twin


def test_a_doubted_moment_is_offered_however_unlike(journal, steps):
    camera = SeeingCamera(journal, path=str(SIGNS_VIDEO))
    unsure = [replace(s, outcome=replace(s.outcome, score=0.45)) for s in between(steps, 1, 2)]
    camera.see([*between(steps, 0, 1), *unsure, *between(steps, 2, 11)])
    search = Search(journal, pipeline(), example(camera.recording))
    assert which(search.pick([], unsure=False)) == [1]
    assert search.pick([], unsure=True).start_s == pytest.approx(1, abs=0.3)


def test_what_cannot_be_searched_is_counted_and_can_be_queued(journal, steps, tmp_path):
    gone = surprise.analysed(journal, path=str(tmp_path / "gone.mp4"))
    old = surprise.analysed(journal, id="old", model="another")
    night = logs.watch(journal, STARTED, 600, [5])
    search = Search(journal, pipeline(), example(gone))
    found = search.found
    assert (search.ranked, found.gone, found.outdated, found.unkept) == ([], 1, [old], 1)
    search.analyse_outdated()
    assert [str(job.path) for job in job_queue.jobs(journal)] == [old.path]
    assert recordings.get(journal, old.id).settings != old.settings
    with pytest.raises(RefusedError):
        Search(journal, pipeline(), episodes(journal, night))


def test_a_file_that_was_written_over_shows_no_pictures(journal, steps):
    video = surprise.analysed(journal, id="what it held then")
    search = Search(journal, pipeline(), example(video))
    first, second = search.ranked[:2]
    assert not eye_loops.loop_of(journal, video, first.start_s, first.end_s).pictures
    search.drop(first)
    search.drop(second)
    assert (search.ranked, search.found.gone) == ([], 1)


def test_an_analysis_that_is_taken_up_again_keeps_the_index_before_that(journal, steps):
    video = surprise.analysed(journal)
    whole = looks.of(journal, video.id)
    assert np.diff(whole.times).min() >= looks.EVERY_S and len(whole) > 45
    recordings.forget_results(journal, video.id, 6)
    assert np.array_equal(looks.of(journal, video.id).looks, whole.between(0, 6).looks)


def test_nothing_of_a_camera_is_kept_unless_agreed(journal, camera, steps):
    for second in range(14):
        camera.see(between(steps, second, second + 1))
        keep([camera], Settings(), AtOnce(journal))
    assert not face_clips.sizes(journal) and not looks.indexed(journal)


def test_kept_moments_are_searched_by_any_model_and_outlast_their_days_if_answered(
    journal, camera, steps, tmp_path
):
    stored = keep_a_night(camera, steps)
    assert [each.start_s for each in stored] == pytest.approx([4.5, 8.1, 15.1], abs=0.5)
    for model in (previous_model(), pipeline()):
        search = Search(journal, model, example(camera.recording))
        assert {each.start_s for each in search.ranked} == {each.start_s for each in stored[1:]}
    best = search.ranked[0]
    assert eye_loops.loop_of(journal, camera.recording, best.start_s, best.end_s).pictures
    search.answer(best, False)

    def left(journal):
        return [each.start_s for each in face_clips.of_recording(journal, camera.recording.id)]

    backup.back_up(journal, tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        archive.extractall(tmp_path)
    with Journal(tmp_path / "journal.sqlite") as copy:
        assert left(copy) == [best.start_s]
    switched_off = Settings(moment_days=3)
    prune(STARTED + 3 * 86400, switched_off, AtOnce(journal))
    assert len(left(journal)) == 3
    prune(STARTED + 3 * 86400 + 60, switched_off, AtOnce(journal))
    assert left(journal) == [best.start_s]


def test_a_nights_size_holds_as_moments_come_and_when_it_is_lowered(journal, camera, steps):
    assert len(keep_a_night(camera, steps, moment_megabytes=0.3)) == 2
    assert sum(face_clips.sizes(journal).values()) <= 300_000
    prune(STARTED, Settings(moment_megabytes=0.2), AtOnce(journal))
    assert 0 < sum(face_clips.sizes(journal).values()) <= 200_000


@pytest.mark.parametrize("how", ["person", "recording", "everything", "kept"])
def test_deleting_removes_what_was_kept(journal, camera, steps, how):
    assert keep_a_night(camera, steps)
    {
        "person": lambda: erase.erase_person(journal, "Aiko"),
        "recording": lambda: erase.erase_recording(journal, camera.recording.id),
        "everything": lambda: erase.erase_everything(journal),
        "kept": lambda: erase.erase_kept_moments(journal),
    }[how]()
    assert not journal.run("SELECT id FROM moments")
    assert not any(b"strip.npy" in path.read_bytes() for path in journal.path.parent.glob("jour*"))


def test_the_present_watch_keeps_its_marks_when_the_journal_is_replaced(steps):
    with Journal() as journal:
        camera = SeeingCamera(journal, owner=this_process())
        camera.see(between(steps, 0, 7))
        Marks({1: camera}, AtOnce(journal)).mark(1)
    damage.repair()
    with Journal() as journal:
        (event,) = episodes(journal, camera.recording)
        assert which(event) == [0] and all(face_clips.eyes_of(journal, event))


def test_the_selection_spans_the_night_and_both_beds_and_keeps_what_is_rare(bundle):
    chance, noise, chosen = random.Random(1), np.random.default_rng(1), []
    common, rare = np.eye(88, dtype=np.float32)[[0, 5]]
    for n in range(480):
        is_rare, person = n % 90 == 41, "Ben" if n % 4 == 0 else "Aiko"
        look = (rare if is_rare else 2 * common) + noise.normal(0, 0.02, 88).astype(np.float32)
        about = ("model", look, 1 if is_rare else 2, 0, chance.randint(80, 120), person, 0)
        chosen.append(QuietClip("rare" if is_rare else "common", "r", 60 * n, 60 * n + 1, *about))
        gone = surplus(chosen, 4000, pipeline().layout)
        chosen = [each for each in chosen if each not in gone]
        assert sum(each.size for each in chosen) <= 4000
    hours = Counter((each.person, each.start_s // 3600) for each in chosen)
    assert len(hours) == 16 and max(hours.values()) <= 4
    assert sum(each.id == "rare" for each in chosen) == 5


def test_midnight_and_a_change_of_the_clocks_do_not_start_another_night(zone):
    zone("Europe/London")
    clocks = ("03-28 19:59", "03-28 20:00", "03-29 03:00", "03-29 19:59", "03-29 20:00")
    every = [datetime.fromisoformat(f"2026-{each}").timestamp() for each in clocks]
    assert [night_of(each, Settings())[-2:] for each in every] == ["27", "28", "28", "28", "29"]
