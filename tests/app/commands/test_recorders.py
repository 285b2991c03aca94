import subprocess
import sys

import pytest

from eyesign.core.journal import recordings
from support.running import eyesign, read_csv
from support.videos import aged, write_video

NAMES = ["NVR_ch1_main_20250301223000.mp4", "NVR_ch1_main_20250301223001.mp4"]


def parts(out, name):
    return [(float(r["start_s"]), float(r["end_s"])) for r in read_csv(out / f"{name}.events.csv")]


def test_frigates_files_are_placed_in_utc_and_joined_across_the_hour(squeeze, tmp_path, zone):
    zone("Asia/Tokyo")
    for name, images in {"21/cot/59.59": squeeze[:30], "22/cot/00.00": squeeze[30:]}.items():
        (path := tmp_path / "in" / "2025-03-01" / f"{name}.mp4").parent.mkdir(parents=True)
        write_video(path, images)
    assert eyesign("analyze", tmp_path / "in").returncode == 0
    eyesign("export", "--format", "csv", "--out", tmp_path / "log.csv")
    [row] = [row for row in read_csv(tmp_path / "log.csv") if row["kind"] == "closure"]
    assert row["local_time"] in ("2025-03-02 06:59:59", "2025-03-02 07:00:00")
    assert float(row["duration_s"]) == pytest.approx(1.65, abs=0.25) and not row["time_doubt"]


def test_a_squeeze_that_starts_just_before_a_cut_is_one_episode(squeeze, journal, tmp_path):
    first = write_video(tmp_path / NAMES[0], squeeze[:26])
    second = write_video(tmp_path / NAMES[1], squeeze[26:])
    (tmp_path / "broken.mp4").touch()
    out = tmp_path / "out"
    done = eyesign("analyze", second, tmp_path / "broken.mp4", first, "--out", out, "--jobs", 2)
    assert done.stderr == f"{tmp_path / 'broken.mp4'}: the file is empty\n"
    assert f"{first}: 1 episode" in done.stdout and f"{second}: 0 episodes" in done.stdout
    [(start_s, cut_s)] = parts(out, NAMES[0])
    assert cut_s == pytest.approx(26 / 30, abs=0.01) and cut_s - start_s < 0.25
    assert parts(out, NAMES[1]) == [(0, pytest.approx(1.45, abs=0.2))]
    eyesign("export", "--format", "csv", "--out", out / "log.csv")
    [row] = read_csv(out / "log.csv")
    assert row["local_time"] == "2025-03-01 22:30:00"
    assert float(row["duration_s"]) == pytest.approx(1.65, abs=0.25)
    assert [each.time_doubt for each in recordings.everything(journal)] == [None, None]


def test_analysis_loads_no_network_window_or_bars_and_opens_a_file_three_times(calm, tmp_path):
    script = """
import sys, av
from eyesign.app.cli import app
opened, real = [], av.open
av.open = lambda *given, **named: opened.append(given) or real(*given, **named)
app(["analyze", sys.argv[1], "--out", sys.argv[2]], standalone_mode=False)
print(len(opened), {"http", "m3u8", "PySide6", "rich", "scipy", "openpyxl"} & set(sys.modules))
"""
    video = aged(write_video(tmp_path / "a.mp4", calm[:3]))
    command = [sys.executable, "-c", script, video, tmp_path]
    assert subprocess.check_output(command, text=True).splitlines()[-1] == "3 set()"


def test_evaluate_counts_a_false_alert_across_a_cut_once(squeeze, tmp_path, home):
    aged(write_video(tmp_path / NAMES[0], squeeze[:45]))
    aged(write_video(tmp_path / NAMES[1], squeeze[45:]))
    rows = "".join(f"{name},,,none\n" for name in NAMES[::-1])
    (tmp_path / "labels.csv").write_text(f"video,start_s,end_s,label\n{rows}")
    done = eyesign("evaluate", tmp_path / "labels.csv")
    assert f"{NAMES[0]}: 0 of 0 found, 1 false" in done.stdout
    assert "\nFalse alerts: 1\n" in done.stdout
    assert not list(home.glob("*/evaluation*")) and not list(home.glob("*.sqlite"))
