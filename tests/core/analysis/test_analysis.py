import os
import shutil
from dataclasses import replace
from functools import partial

import pytest

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.analysis import analysis, reading
from eyesign.core.config import GateKind, PipelineConfig
from eyesign.core.errors import EyesignError
from eyesign.core.journal import erase, events, evidence, people, recordings
from eyesign.core.records import Verdict
from eyesign.core.requests import Job
from eyesign.core.types import Area, GapReason, Target
from eyesign.core.video.reader import VideoReader
from support import logs
from support.running import closures, events_in
from support.videos import aged, there_and_back, write_video


def analyse(journal, path, config=None, progress=lambda *_: None, **about):
    people.named(journal, about.get("person"))
    load_pipeline = partial(pipeline_for, config or PipelineConfig())
    return analysis.analyse(Job(path, **about), journal, load_pipeline, progress)


def never(*_):
    pytest.fail("it was analysed again")


def test_threads_give_what_the_plain_pipeline_gives(journal, squeeze_video):
    with VideoReader(squeeze_video) as reader:
        plain = closures(events_in(reader.frames()))
    recording = analyse(journal, squeeze_video)
    assert closures(events.detected(journal, recording)) == plain
    assert all(evidence.of_episode(journal, recording.id, plain[0][0]))


def test_verdicts_survive_a_move_and_another_analysis(journal, squeeze_video, tmp_path):
    recording = analyse(journal, squeeze_video, person="Aiko")
    logs.annotate(journal, recording, 0, Verdict.FALSE, note="a sneeze")
    moved = aged(shutil.copy(squeeze_video, tmp_path / "moved.mp4"))
    assert analyse(journal, moved, progress=never) == replace(
        recording, name="moved.mp4", path=str(moved)
    )
    again = analyse(journal, moved, PipelineConfig(gate=GateKind.OFF))
    assert '"off"' in again.settings and recordings.everything(journal) == [again]
    assert again.person == "Aiko"
    [item] = events.reviewed(journal, again)
    assert (item.verdict, item.note, item.detected_s is None) == (Verdict.FALSE, "a sneeze", False)


def test_a_stopped_analysis_goes_on_where_it_was(journal, calm, squeeze, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "WARM_UP_S", 1.0)
    monkeypatch.setattr(analysis, "WRITE_EVERY_S", 0)
    path = write_video(
        tmp_path / "long.mp4", squeeze + there_and_back(calm, 60) + squeeze, options={"g": "15"}
    )

    length_s = (2 * len(squeeze) + 60) / 30

    def stop_in_the_second_squeeze(share):
        if share * length_s > 6.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyse(journal, path, progress=stop_in_the_second_squeeze)
    assert (
        events.detected(journal, recordings.everything(journal)[0])[-1].reason
        is GapReason.NOT_ANALYSED
    )
    seen = []
    recording = analyse(journal, path, progress=seen.append)
    assert 3 < seen[0] * length_s < 5.5
    found = events.detected(journal, recording)
    assert [item.start_s for item in found] == pytest.approx([0.65, 5.75], abs=0.2)
    times = evidence.trace_of(journal, recording.id)["time_s"]
    assert list(times * 15) == pytest.approx(range(len(times)))


def test_a_file_that_is_still_arriving_is_not_taken_as_finished(journal, squeeze, tmp_path):
    whole = write_video(tmp_path / "whole.ts", squeeze).read_bytes()
    path = tmp_path / "arriving.ts"
    path.write_bytes(whole[: len(whole) // 2 // 188 * 188])

    def arrive(_):
        with path.open("ab") as file:
            file.write(whole[file.tell() :])

    with pytest.raises(analysis.StillCopyingError):
        analyse(journal, path, progress=arrive)
    assert "still being copied" in recordings.everything(journal)[0].problem
    recording = analyse(journal, aged(path))
    assert recordings.everything(journal) == [recording]
    assert recording.problem is None and recording.duration_s == pytest.approx(3.1, abs=0.1)


def test_a_file_whose_date_alone_changes_is_finished(journal, squeeze_video, tmp_path):
    path = aged(shutil.copy(squeeze_video, tmp_path / "synced.mp4"))
    assert analyse(journal, path, progress=lambda *_: os.utime(path, (5, 5))).problem is None


def test_a_person_deleted_as_their_video_is_opened_stays_deleted(journal, squeeze_video):
    def load(name):
        erase.erase_person(journal, name)
        return pipeline_for(PipelineConfig(), name)

    people.named(journal, "Aiko")
    with pytest.raises(EyesignError, match="deleted"):
        analysis.analyse(Job(squeeze_video, "Aiko"), journal, load, never)
    assert people.everyone(journal) == [] == recordings.everything(journal)


def test_a_persons_next_video_has_their_bed(journal, calm, tmp_path):
    one, two, three = (aged(write_video(tmp_path / f"{n}.mp4", calm[:n])) for n in (4, 6, 8))
    bed = Target(Area(0, 0, 0.9, 1))
    analyse(journal, one, person="Aiko", target=bed)
    assert analyse(journal, two, person="Aiko").target == bed
    assert analyse(journal, three, person="Ben").target == Target()


def test_the_rest_of_a_cut_file_is_unobserved(journal, squeeze, tmp_path):
    path = write_video(tmp_path / "cut.mkv", squeeze + squeeze)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    recording = analyse(journal, aged(path))
    last = events.detected(journal, recording)[-1]
    assert "incomplete" in recording.problem
    assert (last.reason, last.end_s) == (GapReason.DAMAGED, pytest.approx(6.2, abs=0.1))


def test_a_raw_stream_keeps_its_rate_its_start_and_its_verdicts(journal, squeeze, tmp_path):
    path = write_video(tmp_path / "raw.h264", squeeze[:60:2])
    guessed = analyse(journal, path, start=1_700_000_000)
    assert (guessed.assumed_fps, guessed.duration_s) == (25, pytest.approx(1.2, abs=0.1))
    logs.annotate(journal, guessed, 0, Verdict.REAL)
    told = analyse(journal, path, fps=15)
    [episode] = events.reviewed(journal, told)
    assert (episode.verdict, episode.start_s) == (Verdict.REAL, pytest.approx(0.7, abs=0.2))
    assert (told.assumed_fps, told.started) == (None, 1_700_000_000)
    assert analyse(journal, path, progress=never) == told


def test_the_next_file_scores_as_if_there_were_no_cut(journal, squeeze, tmp_path, monkeypatch):
    # So short a look back sees only the squeeze, and must be made longer.
    monkeypatch.setattr(reading, "WARM_UP_S", 0.4)

    def scores(name, images):
        path = write_video(tmp_path / name, images, options={"crf": "0", "preset": "ultrafast"})
        return evidence.trace_of(journal, analyse(journal, path).id)["score"].tolist()

    small = [image[::2, ::2][:308, :248] for image in squeeze[:90]]
    whole = scores("whole.mkv", small)
    scores("20250301_223000.mkv", small[:60])
    assert scores("20250301_223002.mkv", small[60:]) == whole[30:] and max(whole[30:]) > 0.9
