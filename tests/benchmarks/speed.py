"""Times every feature through the command, the window and the phone. It needs Linux and a screen.

Commands are timed with their start-up, on a usual input and on one of ten times the size. With
`--against`, another checkout runs them too. The other parts are scripts that also run alone.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from care_videos import LENGTH_S, arguments, care_video, fresh_home, repeated

from eyesign.core.analysis.reading import frames_from
from eyesign.core.types import RATE_HZ
from eyesign.core.video.reader import VideoReader
from support.photos import lfpw_paths
from support.running import closures, events_in, read_csv
from support.videos import aged

HERE = Path(__file__).parent
CLIPS = 20
# Linux counts the memory of whoever forks, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True).returncode in (0, 1) or sys.exit("It failed.")
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def measured(checkout, home, *command):
    """Return the seconds on the clock, the processor seconds and the peak megabytes."""
    path = os.pathsep.join(str(checkout / folder) for folder in ("app", "core", "models"))
    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, command)]
    began = time.perf_counter()
    used = subprocess.check_output(command, env=fresh_home(home) | {"PYTHONPATH": path}, cwd=home)
    return time.perf_counter() - began, *map(float, used.split())


def row(options, name, *command, plain_s=None):
    """Print a line for each checkout, and return the episodes that this one wrote."""
    for label, checkout in {" before": options.against, "": HERE.parents[1]}.items():
        if checkout:
            with tempfile.TemporaryDirectory() as home:
                seconds, used_s, megabytes = measured(checkout, home, "-m", "eyesign.app", *command)
                rows = [row for path in Path(home).glob("*.events.csv") for row in read_csv(path)]
            ratio = f", {plain_s / seconds:.1f} times the plain loop" if plain_s else ""
            figures = f"{seconds:.1f} s, {used_s:.1f} processor s, {megabytes:.0f} MB{ratio}"
            print(f"{name}{label}: {figures}", flush=True)
    return [(float(r["start_s"]), float(r["end_s"])) for r in rows if r["kind"] == "closure"]


def analysis(options):
    for scene in ("awake", "asleep", "lively"):
        video = care_video(options, scene)
        plain_s, *_ = measured(HERE, options.cache, HERE / "baseline.py", video)
        print(f"The plain loop, {scene}: {plain_s:.1f} s")
        found = row(options, f"analyze, {scene}", "analyze", video, "--out", ".", plain_s=plain_s)
        if scene == "awake":
            with VideoReader(video) as reader:
                events = events_in(frames_from(reader, 0, RATE_HZ))
            plain = [(round(start_s, 3), round(end_s, 3)) for start_s, end_s in closures(events)]
            print(f"Its {len(found)} episodes equal those of one thread: {found == plain}")


def inputs(options):
    for scene in ("one of them", "two faces"):
        video, bed = care_video(options, scene), ("--area", 0, 0, 0.5, 1)
        row(options, f"analyze, {scene}, with the bed drawn", "analyze", video, *bed)
    for scene in ("two faces", "H.265", "noisy", "empty room"):
        row(options, f"analyze, {scene}", "analyze", care_video(options, scene))
    long = care_video(options, "asleep", 10 * LENGTH_S)
    row(options, "analyze, asleep for 20 minutes", "analyze", long)
    (folder := options.cache / "recorder").mkdir(exist_ok=True)
    piece = repeated(options.cache / "asleep.mp4", 10).read_bytes()
    for start_s in range(0, LENGTH_S, 10):
        path = folder / f"20260321_22{start_s // 60:02}{start_s % 60:02}.mp4"
        path.write_bytes(piece + b"\0\0\0\x0cfree%04d" % start_s)
        aged(path)
    row(options, "analyze, asleep in a recorder's files of 10 s", "analyze", folder)


def batches(options):
    care_video(options, "awake")
    short = repeated(options.cache / "awake.mp4", 5).read_bytes()
    for count in (20, 200)[: 1 + options.large]:
        folder = options.cache / f"{count} files"
        folder.mkdir(exist_ok=True)
        for number in range(count):
            # Equal files would be analysed once, and files of one hour taken for one recording.
            (path := folder / f"{number}.mp4").write_bytes(short + b"\0\0\0\x0cfree%04d" % number)
            os.utime(path, (1.7e9 + 3600 * number,) * 2)
        row(options, f"analyze, {count} files of 5 s", "analyze", folder)
        photos = lfpw_paths(options.data, count)
        row(options, f"landmarks, {count} photos", "landmarks", *photos, "--out", ".")


def labels_of(options):
    """Write the labels of the `dev` clips that show a squeeze, and of others up to the number."""
    folder = options.data.absolute() / "clips"
    rows = [each for each in read_csv(folder / "labels.csv") if each["split"] == "dev"]
    squeezes_first = sorted(rows, key=lambda each: (each["label"] != "closure", each["video"]))
    videos = list(dict.fromkeys(each["video"] for each in squeezes_first))[:CLIPS]
    options.cache.mkdir(parents=True, exist_ok=True)
    with (path := options.cache.absolute() / "teach.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["video", "start_s", "end_s", "label"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(r | {"video": folder / r["video"]} for r in rows if r["video"] in videos)
    return path


def teaching(options):
    command = ("teach", labels_of(options), "--person", "Aiko", "--dry-run")
    row(options, f"teach --dry-run, {CLIPS} clips", *command)


def script(name, needs_footage, options):
    given = [options.data, options.cache] if needs_footage else []
    subprocess.run([sys.executable, HERE / f"{name}.py", *given], check=True)


PARTS = {
    "analysis": analysis,
    "inputs": inputs,
    "batches": batches,
    "teaching": teaching,
    "exports": partial(script, "export_speed", False),
    "window": partial(script, "window_speed", True),
    "nights": partial(script, "last_night_speed", False),
    "study": partial(script, "study_speed", False),
    "phone": partial(script, "phone_cost", True),
}


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--against", type=Path, help="another checkout")
    parser.add_argument("--small", dest="large", action="store_false", help="skip large batches")
    chosen = parser.parse_args()
    for part in chosen.parts:
        PARTS[part](chosen)
