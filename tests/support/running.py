"""Runs eyesign as its users do."""

import csv
import io
import subprocess
import sys
import time
from contextlib import closing

from eyesign.core.config import PipelineConfig
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.types import EventKind, Frame
from eyesign.models import loading

PROGRAM = [sys.executable, "-m", "eyesign.app"]


def eyesign(*arguments, **options):
    command = [*PROGRAM, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def read_csv(path):
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def events_in(frames, target=None):
    """Of `Frame`s, or of images at 30 fps."""
    timed = (
        frame if isinstance(frame, Frame) else Frame(n / 30, lambda image=frame: image)
        for n, frame in enumerate(frames)
    )
    with closing(loading.load_tracker(PipelineConfig().tracker)) as tracker:
        pipeline = Pipeline(tracker, loading.load_detector(PipelineConfig()))
        if target:
            pipeline.sampler.follower.retarget(target.area, target.spot)
        return pipeline.run(timed)[1]


def closures(events):
    return [(event.start_s, event.end_s) for event in events if event.kind is EventKind.CLOSURE]


def wait_until(condition, timeout_s=60):
    """The limit only keeps a broken test from hanging: it is no measure of speed."""
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.001)
    return result
