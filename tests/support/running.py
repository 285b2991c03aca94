"""Runs eyesign as its users do."""

import csv
import io
import subprocess
import sys
import time

from eyesign.core.config import PipelineConfig
from eyesign.core.types import EventKind, Frame, Target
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
    return loading.load_pipeline(PipelineConfig()).run(timed, target or Target())


def closures(events):
    return [(event.start_s, event.end_s) for event in events if event.kind is EventKind.CLOSURE]


def wait_until(condition, timeout_s=60):
    """The limit only keeps a broken test from hanging: it is no measure of speed."""
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.001)
    return result
