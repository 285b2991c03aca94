"""`eyesign analyze` beside the baseline, start-up included. It needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from care_videos import LENGTH_S, SCENES, arguments, care_video, fresh_home, repeated

from eyesign.core.video.reader import VideoReader
from support.running import PROGRAM, closures, events_in, read_csv

BASELINE = [sys.executable, Path(__file__).with_name("baseline.py")]


def measured(command, home):
    """Seconds, and the peak memory in MB."""
    # Linux counts the memory of whoever forks, so a small process stands between.
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    began = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", script, *command], env=fresh_home(home))
    return time.perf_counter() - began, int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


def analysed(video):
    with tempfile.TemporaryDirectory() as home:
        seconds, megabytes = measured([*PROGRAM, "analyze", video, "--out", home], home)
        rows = read_csv(Path(home) / f"{video.name}.events.csv")
    found = [(float(r["start_s"]), float(r["end_s"])) for r in rows if r["kind"] == "closure"]
    return seconds, megabytes, found


def main():
    options = arguments(__doc__).parse_args()
    print(f"{os.cpu_count()} cores")
    for scene in reversed(SCENES):
        video = care_video(options, scene)
        baseline_s, _ = measured([*BASELINE, video], options.cache)
        seconds, megabytes, found = sorted(analysed(video) for _ in range(3))[1]
        print(
            f"{scene}: baseline {baseline_s:.1f} s, eyesign {seconds:.1f} s and {megabytes:.0f} MB:"
            f" {baseline_s / seconds:.1f} times as fast, {LENGTH_S / seconds:.0f} times real time",
            flush=True,
        )
    with VideoReader(video) as reader:
        plain = closures(events_in(reader.frames()))
    print(f"Episodes: {len(found)}, and {len(plain)} in a plain run on one thread")
    print(f"Edges differ by at most {np.abs(np.subtract(found, plain)).max():.3f} s")
    long_s, long_megabytes, _ = analysed(repeated(video, 10))
    print(
        f"Ten times the length: {long_s / seconds:.1f} times the time, "
        f"{long_megabytes / megabytes:.2f} times the memory"
    )


if __name__ == "__main__":
    main()
