"""Runs eyesign as its users do."""

import csv
import io
import subprocess
import sys
import time
from itertools import starmap

from eyesign.core.config import PipelineConfig
from eyesign.core.types import EventKind, Frame, Picture, Target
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
    """Of `Frame`s, or at 30 fps of images or of functions that draw them if they are looked at."""

    def timed(number, frame):
        if isinstance(frame, Frame):
            return frame
        return Frame(number / 30, Picture(frame if callable(frame) else lambda: frame))

    pipeline = loading.load_pipeline(PipelineConfig())
    return pipeline.run(starmap(timed, enumerate(frames)), target or Target())


def closures(events):
    return [(event.start_s, event.end_s) for event in events if event.kind is EventKind.CLOSURE]


def wait_until(condition, timeout_s=120):
    """The limit only keeps a broken test from hanging: it is no measure of speed."""
    began = time.monotonic()
    while not (result := condition()):
        waited_s = time.monotonic() - began
        assert waited_s < timeout_s, "it never happened"
        # Asking less and less often leaves the processor to whatever is waited for.
        time.sleep(min(0.001 + waited_s / 50, 0.02))
    return result
