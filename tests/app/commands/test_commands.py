import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from eyesign.core.journal import events, recordings
from eyesign.core.journal.database import Journal
from support.running import eyesign, read_csv
from support.servers import free_port, inbox
from support.videos import aged, read_frames, there_and_back, write_video


def episodes(path):
    return [
        (float(r["start_s"]), float(r["end_s"])) for r in read_csv(path) if r["kind"] == "closure"
    ]


def test_the_squeeze_alerts_and_no_blink_clip_does(data, bundle, tmp_path):
    blinks = sorted((data / "clips").glob("blinks_zju_*"))
    done = eyesign(
        "analyze", data / "clips/woman_eye_routine.mp4", *blinks, "--out", tmp_path, "--frames"
    )
    assert (done.returncode, len(blinks)) == (0, 20)
    warnings = [line.partition(", may be wrong: ")[2] for line in done.stderr.splitlines()]
    assert warnings == ["only the file's date is known. --start sets it."] * 21
    assert episodes(tmp_path / "woman_eye_routine.mp4.events.csv") == [
        pytest.approx((6.5, 8.2), abs=0.3)
    ]
    assert [clip.name for clip in blinks if episodes(tmp_path / f"{clip.name}.events.csv")] == []
    steps = read_csv(tmp_path / "woman_eye_routine.mp4.frames.csv")
    assert list(steps[0]) == ["time_s", "face", "blink", "gate", "score"]
    assert (steps[110]["time_s"], steps[110]["gate"]) == ("7.333", "1") and float(
        steps[110]["score"]
    ) > 0.5


def test_a_batch_names_what_failed_and_does_the_rest(squeeze_video, calm, tmp_path):
    for folder in ("in/a", "in/b"):
        (tmp_path / folder).mkdir(parents=True)
    aged(shutil.copy(squeeze_video, tmp_path / "in/a/night.mp4"))
    write_video(tmp_path / "in/b/night.mp4", calm)
    (tmp_path / "in/empty.mp4").touch()
    out = tmp_path / "out"
    done = eyesign("analyze", tmp_path / "in", "--out", out, "--person", "Aiko")
    assert done.returncode == 1 and "empty.mp4: the file is empty" in done.stderr
    assert "empty" not in done.stdout
    # Later and alone, the namesake still keeps to its own file.
    assert eyesign("analyze", tmp_path / "in/b/night.mp4", "--out", out).returncode == 0
    counts = {path.name: len(episodes(path)) for path in out.iterdir()}
    assert counts == {"night.mp4.events.csv": 1, "night (2).mp4.events.csv": 0}
    assert eyesign("analyze", tmp_path / "in/a", "--out", tmp_path / "again").returncode == 0
    assert len(episodes(tmp_path / "again/night.mp4.events.csv")) == 1
    assert (
        eyesign(
            "export", "--format", "csv", "--out", out / "log.csv", "--person", "aiko"
        ).returncode
        == 0
    )
    assert len(episodes(out / "log.csv")) == 1


def test_a_file_scores_the_same_alone_and_after_another(squeeze_video, calm, tmp_path, monkeypatch):
    other = write_video(tmp_path / "other.mp4", [image[:, ::-1].copy() for image in calm])
    os.utime(other, (1.7e9, 1.7e9))
    for name, videos in {"alone": [squeeze_video], "after": [other, squeeze_video]}.items():
        monkeypatch.setenv("EYESIGN_HOME", str(tmp_path / f"{name} home"))
        done = eyesign("analyze", *videos, "--jobs", 1, "--frames", "--out", tmp_path / name)
        assert done.returncode == 0
    file = f"{squeeze_video.name}.frames.csv"
    alone, after = (read_csv(tmp_path / name / file) for name in ("alone", "after"))
    assert alone and alone == after


def test_a_video_without_a_face_never_reads_as_calm(data, bundle, tmp_path):
    bottles = read_frames(data / "clips/no_face_bottles.mp4", 0, 5)
    video = write_video(tmp_path / "no_face_bottles.mp4", bottles)
    done = eyesign("analyze", video, "--out", tmp_path)
    assert "nothing could be observed" in done.stdout
    assert {row["kind"] for row in read_csv(tmp_path / "no_face_bottles.mp4.events.csv")} == {
        "unobserved"
    }


def test_evaluate_scores_the_rule_and_names_a_missing_video(squeeze_video, tmp_path):
    rows = f"video;start_s;end_s;label\n{squeeze_video};0,65;2,33;closure\ngone.mp4;;;none\n"
    (tmp_path / "labels.csv").write_text(rows)
    done = eyesign("evaluate", tmp_path / "labels.csv", "--detector", "rule")
    assert done.returncode == 1 and "gone.mp4: cannot be opened" in done.stderr
    assert "Episodes found: 1 of 1\nFalse alerts: 0" in done.stdout


def test_without_googles_bundle_the_built_in_tracker_runs_and_says_so(tmp_path):
    done = eyesign(
        "demo", "--headless", env=os.environ | {"EYESIGN_MODELS": str(tmp_path)}, cwd=tmp_path
    )
    assert (done.returncode, done.stdout.count("ALERT")) == (0, 2)
    assert "local-gp" in done.stderr and "doctor --download" in done.stderr
    with Journal() as journal:
        [recording] = recordings.everything(journal)
        assert (
            json.loads(recording.settings)["tracker"] == "local-gp"
            and "missing" in recording.settings
        )
        assert sum(not item.reason for item in events.detected(journal, recording)) == 2


def test_watching_names_sources_that_never_work(bundle, tmp_path):
    stream = f"rtsp://nurse:secret@127.0.0.1:{free_port()}/cot"
    # Windows is slow to refuse a connection.
    seconds = 4 if os.name == "posix" else 30
    done = eyesign("watch", tmp_path / "gone.mp4", stream, "--headless", "--duration", seconds)
    assert done.returncode == 1 and "secret" not in done.stdout + done.stderr
    assert "gone.mp4: cannot be opened" in done.stderr and "cannot be reached" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "analyze",
        "analyze a.mp4 --gate open",
        "analyze a.mp4 --jobs 0",
        "analyze a.mp4 --start 01/02/2026T22:30",
        "analyze a.mp4 --detector rule --tracker local-gp",
        "watch a b c d e f g h i --headless",
        "watch ftp://127.0.0.1/a --headless",
        "export --format doc --out a",
        "export --format csv --out a --from 01/02/2026",
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    assert eyesign(*arguments.split()).returncode == 2


def test_help_imports_nothing_heavy():
    script = (
        "import sys, eyesign.app.cli; print({'numpy', 'cv2', 'PySide6', 'av'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_utf8_is_analysed_and_exported(squeeze_video, tmp_path):
    video = aged(shutil.copy(squeeze_video, tmp_path / os.fsdecode(b"caf\xe9.mp4")))
    assert eyesign("analyze", video, "--out", tmp_path).returncode == 0
    assert len(episodes(tmp_path / f"{video.name}.events.csv")) == 1
    eyesign("export", "--format", "csv", "--out", tmp_path / "log.csv")
    assert read_csv(tmp_path / "log.csv")[0]["recording"] == "caf?.mp4"


def test_the_demo_alerts_twice_and_wakes_nobody_in_another_room(bundle, home):
    with inbox() as (address, messages):
        stored = {"notify_urls": [f"json://{address}"], "heartbeat_url": f"http://{address}"}
        (home / "settings.json").write_text(json.dumps(stored))
        assert eyesign("demo", "--headless").stdout.count("ALERT") == 2
    assert messages == []


def test_every_failed_input_is_named_while_trackers_load(calm, tmp_path):
    for n in range(3):
        aged(write_video(tmp_path / f"{n}-good.mp4", calm[: n + 2]))
    broken = [tmp_path / f"{n % 3}-{n}-z.mp4" for n in range(60)]
    for path in broken:
        path.write_bytes(b"rubbish" * 999)
        aged(path)
    done = eyesign("analyze", *sorted(tmp_path.glob("*good*")), *broken, "--jobs", 4)
    assert done.returncode == 1 and [path for path in broken if str(path) not in done.stderr] == []


def test_alerts_that_could_not_be_stored_are_printed(squeeze_video, journal):
    with journal.transaction():
        done = eyesign("watch", squeeze_video, "--headless", "--person", "Aiko")
    assert done.returncode == 1 and done.stdout.count("Aiko: ALERT") == 1
    assert re.search(r"Aiko: the strong eye closure at .* could not be stored", done.stderr)


def test_two_faces_are_answered_with_area_once_for_each_person(calm, squeeze, tmp_path):
    pairs = zip(there_and_back(calm, 93), squeeze, strict=True)
    both = [np.hstack([a[::2, ::2], b[::2, ::2]]) for a, b in pairs]
    video = aged(write_video(tmp_path / "two.mp4", both))
    assert "--area" in eyesign("analyze", video, "--person", "Aiko").stderr
    assert "--area" in eyesign("watch", video, "--headless").stderr
    assert "1 episode" in eyesign("analyze", video, "--area", 0.5, 0, 1, 1).stdout
    assert "ALERT" in eyesign("watch", video, "--headless", "--person", "Aiko").stdout


def test_a_window_whose_time_is_up_before_it_opens_still_ends(squeeze_video):
    assert eyesign("watch", squeeze_video, "--duration", 0).returncode == 0
