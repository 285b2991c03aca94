import shutil

import pytest
from typer.testing import CliRunner

from eyesign.app import cli
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import EyesignError
from eyesign.core.journal import events, people, recordings
from eyesign.core.records import Verdict
from eyesign.core.teaching import replay
from eyesign.core.video.fingerprint import fingerprint
from support import logs, signs
from support.running import read_csv
from support.videos import numbered, write_video

HEAD = "video,person,split,start_s,end_s,label\n"


def run(*arguments):
    """The status and all that is printed, with a failure's message as `main` gives it."""
    done = CliRunner().invoke(cli.app, list(map(str, arguments)))
    assert isinstance(done.exception, EyesignError | SystemExit | None), done.exception
    return done.exit_code, f"{done.output}{done.exception or ''}"


def verdicts(journal):
    every = recordings.everything(journal)
    return [e.verdict for r in every for e in events.reviewed(journal, r) if not e.reason]


def test_labels_teach_once_and_a_dry_run_changes_nothing(journal, bundle, tmp_path, monkeypatch):
    once = signs.frown()
    video = signs.film(tmp_path / "frown.mp4", once * 2)
    rows = "frown.mp4,aiko,,0.1,0.9,closure\nfrown.mp4,aiko,,2.3,3.1,closure\nben.mp4,Ben,,,,none\n"
    (labels := tmp_path / "labels.csv").write_text(HEAD + rows)

    with monkeypatch.context() as patch:
        # The preview takes over what the analysis has tracked and scored.
        patch.setattr(replay, "tracked", lambda *_: (each for each in ()))
        score, passes = Pipeline.score, []
        patch.setattr(Pipeline, "score", lambda own, each: passes.append(own) or score(own, each))
        status, said = run("teach", labels, "--person", "Aiko", "--dry-run")
    assert "change, eyesign keeps 2 of 2" in said, said
    assert [bool(each.lesson) for each in passes if each.config == signs.USUAL] == [False, True]
    assert status == 0 and "left out: Ben" in said
    assert "0.0 per hour" in said and "not applied" in said
    assert (verdicts(journal), people.lessons_of(journal, "Aiko")) == ([], {})
    status, said = run("teach", "--person", "Aiko")
    assert status == 1 and "too little to learn from" in said

    status, said = run("teach", labels, "--person", "AIKO", "--sign", " Frown ")
    assert status == 0 and "2 added" in said and "now in use for Aiko" in said
    status, said = run("teach", "--person", "Aiko")
    assert status == 0 and "in use for Aiko already" in said
    assert (
        verdicts(journal) == [Verdict.REAL] * 2 and len(journal.run("SELECT * FROM lessons")) == 1
    )
    assert run("analyze", video, "--person", "Aiko", "--out", tmp_path)[0] == 0
    assert [row["kind"] for row in read_csv(tmp_path / "frown.mp4.events.csv")] == ["closure"] * 2
    [recording] = recordings.everything(journal)
    assert [each.sign.name for each in events.detected(journal, recording)] == ["Frown"] * 2


@pytest.mark.parametrize(
    ("rows", "options", "why"),
    [
        ("a.mp4,,,1,2,closure\ngone.mp4,,,1,2,closure\nempty.mp4,,,,,none", (), "2 of 3 videos"),
        ("a.mp4,,,1,2,closure\nbens.mp4,,,1,2,closure", (), "it is a video of Ben"),
        ("a.mp4,Ben,,1,2,closure", (), "no video of Aiko, only of Ben"),
        ("a.mp4,p1,,1,2,closure\ncopy.mp4,p2,,,,none", (), "only of p1, p2"),
        ("a.mp4,,train,1,2,closure", ("--split", "dev"), "no split named dev"),
        ("a.mp4,p1,,1,2,closure\ncopy.mp4,p1,,1:15,1:16,closure", (), "after its end"),
    ],
)
def test_labels_that_cannot_be_used_change_no_verdict(
    rows, options, why, journal, bundle, tmp_path
):
    model = signs.pipeline_for(signs.USUAL, None).model
    for name, person, count in (("a.mp4", "Aiko", 3), ("bens.mp4", "Ben", 4)):
        path = write_video(tmp_path / name, numbered(count))
        about = {"id": fingerprint(path), "path": str(path), "model": model}
        logs.record(journal, 0, 10, [(1, 2)], person=person, **about)
    shutil.copy(tmp_path / "a.mp4", tmp_path / "copy.mp4")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "labels.csv").write_text(HEAD + rows)
    status, said = run("teach", tmp_path / "labels.csv", "--person", "Aiko", *options)
    assert status == 1 and why in said
    assert verdicts(journal) == [None, None]


def test_labels_where_no_eyes_were_seen_are_said_to_teach_nothing(bundle, tmp_path):
    signs.film(tmp_path / "a.mp4", numbered(20))
    rows = "a.mp4,,,0.1,0.5,closure\na.mp4,,,0.8,1.2,closure\n"
    (labels := tmp_path / "labels.csv").write_text(HEAD + rows)
    status, said = run("teach", labels, "--person", "Aiko")
    assert status == 1 and "not seen in 2 of 2 episodes" in said, said


def test_wrong_usage_and_an_unknown_person(journal, bundle):
    for arguments in ([], ["--person", " "], ["--person", "Aiko", "--split", "dev"]):
        assert run("teach", *arguments)[0] == 2
    people.named(journal, "Aiko")
    assert run("teach", "--person", "Akio") == (
        1,
        "The journal has nobody called “Akio”. There is: Aiko.",
    )
    assert len(people.everyone(journal)) == 1
