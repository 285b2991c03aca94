import json
import random
from dataclasses import replace
from datetime import datetime
from itertools import permutations
from pathlib import Path

import pytest

from eyesign.app.services.episodes import Editor
from eyesign.app.services.exporting import export
from eyesign.core.analysis import retiming
from eyesign.core.analysis.neighbours import Neighbours, draft
from eyesign.core.config import Format
from eyesign.core.detection.episodes import EventFinder
from eyesign.core.errors import RefusedError
from eyesign.core.exports import rows
from eyesign.core.journal import damage, erase, events, notes, query, recordings
from eyesign.core.journal.recorder import EventRecorder
from eyesign.core.records import Note, Recording, Verdict
from eyesign.core.requests import Job, Selection
from eyesign.core.system.times import Filmed, TimeDoubt, TimeSource
from eyesign.core.types import GapReason, Prediction, Step
from support import logs
from support.running import read_csv
from support.videos import numbered, tagged, write_video

T = 1_740_868_200
SQUEEZE = [0.0] * 20 + [0.9] * 20 + [0.0] * 20


def analysed(journal, path, started, scores, source=TimeSource.NAME, person=None, doubt=None):
    """Ten scores a second. None is a step with no face."""
    path = Path("/videos", path).absolute()
    about = (path.name, person, started, False, str(path), "model", logs.SETTINGS)
    recording = Recording(str(path), *about, time_source=source, time_doubt=doubt)
    recorder = EventRecorder(recording, EventFinder(0.5, 0.1))
    for n, score in enumerate(scores):
        seen = GapReason.NO_FACE if score is None else Prediction(score, True, score)
        recorder.add(Step(n / 10, seen))
    recorder.finish()
    recorder.write(journal)
    Neighbours().link(journal, recording.id)


def episodes(journal):
    found = sorted(
        (r.started + e.start_s - T, r.started + e.start_s - T + e.end_s - e.start_s)
        for r in query.each_recording(journal, Selection())
        for e in events.reviewed(journal, r)
        if not e.reason
    )
    assert len(found) == sum(count for count, _ in recordings.episode_counts(journal).values())
    return [(round(start, 2), round(end, 2)) for start, end in found]


def links(journal):
    every = recordings.everything(journal)
    return {(Path(each.follows).stem, Path(each.id).stem) for each in every if each.follows}


def test_files_cut_anywhere_and_in_any_order_give_the_episodes_of_one_file(journal):
    chance = random.Random(0)
    for _ in range(30):
        runs = [
            [chance.choice([0.0, 0.0, 0.4, 0.9, 0.9, None])] * chance.randint(1, 6)
            for _ in range(30)
        ]
        scores = [score for run in runs for score in run][:75]
        analysed(journal, "whole.mp4", T, scores)
        right = episodes(journal)
        journal.run("DELETE FROM recordings")
        cuts = [0, chance.randint(22, 26), chance.randint(48, 52), len(scores)]
        for n in chance.sample(range(3), 3):
            analysed(journal, f"{n}.mp4", T + cuts[n] / 10, scores[cuts[n] : cuts[n + 1]])
        assert episodes(journal) == right, (scores, cuts)
        for each in recordings.everything(journal):
            Neighbours().link(journal, each.id)
        assert episodes(journal) == right
        journal.run("DELETE FROM recordings")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("names", [("025957", "020000"), ("025957", "030000")])
def test_a_squeeze_cut_in_the_hour_that_the_clocks_repeat_counts_once(journal, zone, names, order):
    zone("Europe/Berlin")
    for name, scores in list(zip(names, (SQUEEZE[:30], SQUEEZE[30:]), strict=True))[::order]:
        started = datetime.strptime(f"20251026{name}", "%Y%m%d%H%M%S").timestamp()
        doubt = TimeDoubt.CLOCK_CHANGE if name < "03" else None
        analysed(journal, f"20251026_{name}.mp4", started, scores, doubt=doubt)
    assert [round(end - start, 1) for start, end in episodes(journal)] == [2]


def test_a_squeeze_may_outlast_a_whole_file(journal):
    for n, scores in enumerate([SQUEEZE[:30], [0.9] * 30, SQUEEZE[30:]]):
        analysed(journal, f"{n}.mp4", T + 3 * n, scores)
    assert episodes(journal) == [(2, 7)]
    last = events.continued(journal, recordings.everything(journal)[-1])
    assert (last.start_s, last.end_s) == (0, pytest.approx(1))


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_file_shorter_than_the_slack_is_not_passed_over(journal, order):
    cuts = [0, 25, 35, 60]
    for n in order:
        analysed(journal, f"{n}.mp4", T + cuts[n] / 10, SQUEEZE[cuts[n] : cuts[n + 1]])
    assert (links(journal), episodes(journal)) == ({("0", "1"), ("1", "2")}, [(2, 4)])


@pytest.mark.parametrize(
    ("first", "second", "about", "joined"),
    [
        ("a.mp4", "b.mp4", {"started": T + 5}, True),
        ("a.mp4", "b.mp4", {"started": T + 1}, True),
        ("a.mp4", "b.mp4", {"started": T + 5.2}, False),
        ("1.mp4", "2.mp4", {"source": TimeSource.FILE_DATE}, False),
        ("1.mp4", "2.mp4", {"person": "Ben"}, False),
        ("ch1_20250301223000.mp4", "ch2_20250301223003.mp4", {}, False),
        ("D01_20250301223000.mp4", "D02_20250301223003.mp4", {}, False),
        ("192.168.1.64_01_20250301223000.mp4", "192.168.1.64_02_20250301223003.mp4", {}, False),
        ("192.168.1.64_20250301223000.mp4", "192.168.1.65_20250301223003.mp4", {}, False),
        ("2025-03-01/10.30.15.123.mp4", "2025-03-01/10.30.18.123.mp4", {}, True),
        ("cot_20250301223000.mp4", "door_20250301223003.mp4", {}, False),
        ("aiko/1.mp4", "ben/2.mp4", {}, False),
        ("2025-03-01/23/23.59.57[M].dav", "2025-03-02/00/00.00.00[R].dav", {}, True),
        ("Rec_20250301_223000_1A468F9.mp4", "Rec_20250301_223003_BC2210.mp4", {}, True),
    ],
)
def test_what_joins(journal, first, second, about, joined):
    analysed(journal, first, T, SQUEEZE[:30])
    analysed(journal, second, **({"started": T + 3, "scores": SQUEEZE[30:]} | about))
    assert len(episodes(journal)) == (1 if joined else 2)


@pytest.mark.parametrize("cameras", [("ch1", "ch2"), ("cot", "door"), ("10.0.0.5", "10.0.0.6")])
def test_two_cameras_in_one_folder_keep_apart(journal, cameras):
    files = [(f"{camera}_2025030122300{n}", n) for camera in cameras for n in (0, 3)]
    for seed in range(6):
        for name, n in random.Random(seed).sample(files, 4):
            analysed(journal, f"{name}.mp4", T + n, SQUEEZE[10 * n :][:30])
        assert links(journal) == {(files[0][0], files[1][0]), (files[2][0], files[3][0])}
        journal.run("DELETE FROM recordings")


def test_times_that_a_user_sets_join_and_part_files(journal):
    analysed(journal, "10.mp4", T, SQUEEZE[39:] + [0.0] * 9, TimeSource.FILE_DATE)
    analysed(journal, "9.mp4", T + 500, SQUEEZE[:39], TimeSource.FILE_DATE)
    retiming.set_starts(journal, recordings.everything(journal), T + 100, back_to_back=True)
    assert episodes(journal) == [(102, 104)]
    retiming.set_starts(journal, recordings.everything(journal), T + 101, back_to_back=False)
    assert episodes(journal) == [(103, 105)]
    retiming.set_starts(journal, recordings.everything(journal)[1:], T + 900, back_to_back=False)
    assert (episodes(journal), links(journal)) == ([(103, 104.9)], set())


def test_a_mistyped_year_is_refused_and_not_later_taken_for_damage(journal):
    analysed(journal, "1.mp4", T, SQUEEZE)
    in_7025 = T + 5000 * 365.25 * 86400
    with pytest.raises(RefusedError, match="still to come"):
        retiming.set_starts(journal, recordings.everything(journal), in_7025, back_to_back=False)
    assert [each.started for each in recordings.everything(journal)] == [T]
    assert not damage.is_damaged()


@pytest.mark.parametrize(("cut", "deleted"), [(39, 0), (21, 1)])
def test_a_deleted_file_leaves_no_scrap_of_its_squeeze_in_the_next(cut, deleted, journal):
    analysed(journal, "1.mp4", T, SQUEEZE[:cut])
    analysed(journal, "2.mp4", T + cut / 10, SQUEEZE[cut:])
    assert episodes(journal) == [(2, 4)]
    erase.erase_recording(journal, recordings.everything(journal)[deleted].id)
    assert episodes(journal) == [] and not journal.run("SELECT * FROM evidence")


def test_one_verdict_holds_for_both_parts(journal, tmp_path):
    analysed(journal, "2.mp4", T + 3, SQUEEZE[30:])
    logs.annotate(journal, recordings.everything(journal)[0], 0, Verdict.UNSURE, note="a feed")
    analysed(journal, "1.mp4", T, SQUEEZE[:30])
    [whole] = events.reviewed(journal, recordings.everything(journal)[0])
    assert (whole.verdict, whole.note) == (Verdict.UNSURE, "a feed")
    Editor().judge(whole, Verdict.REAL)
    [row] = rows.log_rows(journal, Selection(), lambda _: None)
    assert (row.verdict, row.duration_s, row.time_source) == ("real", 2, "file name")
    export(Format.LABELS, Selection(), tmp_path / "labels.csv")
    labels = [(r["start_s"], r["end_s"], r["label"]) for r in read_csv(tmp_path / "labels.csv")]
    assert labels == [("2.0", "3.0", "closure"), ("0.0", "1.0", "closure")]


@pytest.mark.parametrize(
    ("known", "kept"),
    [
        (Filmed(T - 99, TimeSource.USER), True),
        (Filmed(T - 99, None), True),
        (Filmed(T - 99.25, None), False),
        (Filmed(T - 99, TimeSource.FILE_DATE, TimeDoubt.FILE_DATE), False),
    ],
)
def test_another_analysis_mends_only_a_time_that_is_not_the_users(known, kept, tmp_path):
    path = write_video(tmp_path / f"{T}.mp4", numbered(3))
    earlier = Recording("id", "", None, known.started, False, str(path), "", logs.SETTINGS)
    earlier = replace(earlier, time_source=known.source, time_doubt=known.doubt)
    right = Filmed(T - 99, TimeSource.USER) if kept else Filmed(T, TimeSource.NAME)
    assert draft(Job(path), earlier).filmed == right


def test_one_start_for_several_files(tmp_path):
    def starts(*names):
        jobs = [Job(tmp_path / name) for name in names]
        return [job.start and job.start - T for job in retiming.starting_at(jobs, T)]

    for name in ("9.mp4", "10.mp4", "12.mp4", "20250101_000000.mp4"):
        write_video(tmp_path / name, numbered(60))
    write_video(tmp_path / "b.mp4", numbered(3), **tagged(creation_time="2025-01-05T10:00:00Z"))
    write_video(tmp_path / "a.mp4", numbered(3), **tagged(creation_time="2025-01-05T11:00:00Z"))
    assert starts("10.mp4", "9.mp4") == [2, 0]
    assert starts("a.mp4", "broken.mp4", "b.mp4") == [3600, None, 0]
    assert starts("9.mp4", "10.mp4", "11.mp4", "12.mp4") == [0, 2, None, None]
    with pytest.raises(retiming.StartError, match="mp4 does not say"):
        starts("9.mp4", "20250101_000000.mp4")


def test_exports_say_why_a_time_is_in_doubt_and_what_a_note_said(journal, tmp_path):

    logs.record(journal, T, 9, [(1, 2)], time_source="file date", time_doubt=TimeDoubt.FILE_DATE)
    notes.add(journal, note := Note("Aiko", T + 5, "medicine", "5 ml", "Cot"))
    notes.correct(journal, replace(note, text="2 ml"), T + 60)
    export(Format.JSON, Selection(), tmp_path / "log.json")
    log = json.loads((tmp_path / "log.json").read_bytes())
    (episode, now), [before] = log["events"], log["earlier_notes"]
    assert episode["time_doubt"] == log["recordings"][0]["time_doubt"] == TimeDoubt.FILE_DATE
    assert (now["note"], now["recording"], before["note"]) == ("2 ml", "Cot", "5 ml")
    assert before["id"] == now["id"]
