"""Namesakes, exports of several videos, and labels held against the journal."""

import random
import signal
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import numpy as np
import pytest
from typer.testing import CliRunner

from eyesign.app.cli import app
from eyesign.app.services import evaluating
from eyesign.app.services.exporting import SUFFIXES, export, suggestion
from eyesign.core.config import Format
from eyesign.core.errors import EyesignError
from eyesign.core.exports.results import write_results
from eyesign.core.journal import events, recordings
from eyesign.core.journal.schema import MIGRATIONS
from eyesign.core.labels.evaluation import Tally
from eyesign.core.records import Verdict
from eyesign.core.requests import Selection
from support import logs
from support.running import eyesign, read_csv

SPANS = [(5, 6), (10, 11), (15, 16)]


@pytest.fixture
def study(journal, tmp_path):
    """Two children's videos of one name, and then a third child's live watch."""
    videos = [
        logs.video(journal, tmp_path / folder / "s1.mp4", SPANS, [(20, 30)], person)
        for folder, person in (("before", "Aiko"), ("after", "Ben"))
    ]
    logs.annotate(journal, videos[0], 0, Verdict.REAL)
    logs.annotate(journal, videos[0], 1, Verdict.FALSE)
    logs.watch(journal, 1_780_100_000, 60, [5], person="Chie")
    return [recordings.get(journal, video.id) for video in videos]


def test_files_of_one_name_are_told_apart(study, journal, tmp_path):
    recordings.save(journal, study[0])
    export(Format.CSV, Selection(recording="s1.mp4"), tmp_path / "log.csv")
    named = {(row["person"], row["recording"]) for row in read_csv(tmp_path / "log.csv")}
    assert named == {("Aiko", "before/s1.mp4"), ("Ben", "after/s1.mp4")}
    newer = logs.video(journal, study[0].file, content=b"the recorder used the name again")
    assert newer.name == "before/s1.mp4"
    assert recordings.get(journal, study[0].id).name == f"before/s1.mp4 ({study[0].id[:6]})"


def test_a_folder_gets_each_chosen_video_and_keeps_what_it_had(study, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "Ben-after-s1.eaf").write_text("coded since")
    both = Selection(recording=tuple(video.id for video in study))
    assert suggestion(Format.EAF, both) is None
    assert suggestion(Format.CSV, Selection(recording=study[0].id)) == "Aiko-before-s1.csv"
    assert suggestion(Format.XLSX, Selection("Ben")).startswith("eyesign-Ben-")
    export(Format.EAF, both, out)
    assert (out / "Ben-after-s1.eaf").read_text() == "coded since"
    written = [out / "Aiko-before-s1.eaf", out / "Ben-after-s1 (2).eaf"]
    assert [video.path for video in evaluating.read(written)] == [video.file for video in study]
    assert len(list(out.iterdir())) == 3


def test_one_file_never_silently_holds_another_recording(study, tmp_path):
    with pytest.raises(EyesignError, match=r"after/s1.mp4 \(Ben\), before/s1.mp4 \(Aiko\)"):
        export(Format.VTT, Selection(recording="s1.mp4"), tmp_path / "a.vtt")
    assert "latest of 3 recordings: Cot (Chie)" in export(Format.VTT, Selection(), tmp_path / "a")


@pytest.mark.parametrize("form", ["csv", "xlsx", "json", "eaf", "boris", "vtt", "labels"])
def test_every_export_is_read_back_as_labels(form, study, tmp_path):
    (path := tmp_path / "elsewhere" / f"out{SUFFIXES[Format(form)]}").parent.mkdir()
    export(Format(form), Selection(recording=study[0].id), path)
    [video] = evaluating.read([path])
    assert (video.path, video.person) == (study[0].file, "Aiko")
    assert (video.closures, video.unsure) == ([(5, 6)], [(15, 16), (20, 30)])


def test_the_results_of_analyze_are_read_back_too(journal, tmp_path):
    for name, spans in (("s1.mp4", SPANS), ("s1 (2).mp4", [])):
        recording = logs.video(journal, tmp_path / f"{len(spans)}" / "s1.mp4", spans)
        write_results(journal, recording, tmp_path / name, frames=False)
        [video] = evaluating.read([tmp_path / f"{name}.events.csv"])
        assert (video.path, video.closures) == (recording.file, spans)


def test_the_command_scores_the_journal_and_lists_the_disagreements(study, tmp_path):
    rows = "video,start_s,end_s,label\nbefore/s1.mp4,5,6,closure\nbefore/s1.mp4,15,16,unsure\n"
    (tmp_path / "a.csv").write_text(rows + "before/s1.mp4,40,41,closure\ns1.mp4,,,none\n")
    done = eyesign("evaluate", tmp_path / "a.csv", "--journal")
    assert done.returncode == 1 and "s1.mp4: it is neither there nor in the journal" in done.stderr
    assert "  False alert at 0:10.0\n  Missed at 0:40.0\n" in done.stdout
    for figure in ("Hits: 1", "Misses: 1", "False alerts per hour: 72.0", "F1: 0.500"):
        assert f"\n{figure}\n" in done.stdout


@pytest.mark.parametrize("stop", [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP")])
def test_a_stopped_evaluation_leaves_no_journal(stop, bundle, home, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("video,start_s,end_s,label\na.mp4,,,none\n")
    monkeypatch.setattr(evaluating, "analyse", lambda *_: signal.raise_signal(stop))
    assert CliRunner().invoke(app, ["evaluate", str(tmp_path / "a.csv")]).exit_code == 130
    assert not [*home.glob("eyesign-scratch-*")]


def test_a_stopped_export_to_a_folder_takes_back_its_own_files(study, tmp_path):
    def stop_after_one(share):
        if share:
            raise KeyboardInterrupt

    (folder := tmp_path / "out").mkdir()
    export(Format.VTT, Selection(), folder)
    earlier = sorted(folder.iterdir())
    with pytest.raises(KeyboardInterrupt):
        export(Format.VTT, Selection(), folder, progress=stop_after_one)
    assert sorted(folder.iterdir()) == earlier and len(earlier) == 3


def test_kappa_is_cohens():
    for both, extra, lacking, neither in np.random.default_rng(0).integers(1, 900, (20, 4)):
        table = np.array([[both, extra], [lacking, neither]]) / (both + extra + lacking + neither)
        chance = table.sum(0) @ table.sum(1)
        tally = Tally(0, 0, 0, 0, 0, both, extra, lacking, neither)
        assert tally.kappa == pytest.approx((table.trace() - chance) / (1 - chance))
    assert Tally(true_negatives=9).kappa is None


def test_what_is_left_to_review_is_counted_as_the_episodes_show_it(journal, tmp_path):
    chance = random.Random(0)
    videos = [logs.video(journal, tmp_path / f"{n}.mp4", SPANS) for n in range(6)]
    for _ in range(12):
        verdict = chance.choice([*Verdict, None])
        logs.annotate(journal, chance.choice(videos), chance.randrange(3), verdict)
    for video in videos:
        judged = [bool(event.verdict) for event in events.reviewed(journal, video)]
        assert recordings.review_counts(journal)[video.id] == (judged.count(False), sum(judged))


def test_an_older_journals_namesakes_get_their_folders():
    paths = ["/v/before/s1.mp4", r"C:\v\after\s1.mp4", "/a/cot/2.mp4", "/b/cot/2.mp4", "/v/3.mp4"]
    with closing(sqlite3.connect(":memory:")) as old:
        old.execute("CREATE TABLE recordings (name, path, live)")
        rows = [(PureWindowsPath(path).name, path) for path in paths]
        old.executemany("INSERT INTO recordings VALUES (?, ?, 0)", rows)
        for statement in MIGRATIONS[6]:
            if statement.startswith("UPDATE recordings SET name"):
                old.execute(statement)
        names = [name for (name,) in old.execute("SELECT name FROM recordings")]
    assert names == ["before/s1.mp4", "after/s1.mp4", *paths[2:4], "3.mp4"]
