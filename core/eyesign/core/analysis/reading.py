"""Runs a video file through the pipeline, having first watched what came before it."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from eyesign.core.detection.pipeline import Pipeline, step_due
from eyesign.core.errors import SourceError
from eyesign.core.records import Recording
from eyesign.core.system.prefetch import prefetched
from eyesign.core.types import QUESTIONS, Frame, Step, Target
from eyesign.core.video.reader import VideoReader

# Analysis that starts in mid-video, or after a recorder's cut, first watches this much, to find
# the face and learn its resting look.
WARM_UP_S = 30.0
# After a cut it goes back this far if that was too little: beyond a carer's visit or a tense start.
LONG_WARM_UP_S = 160.0
# Decoding runs this far ahead, to fill the time that the tracker spends on a moving face.
_PIXELS_AHEAD = 24_000_000
# Tracking runs well ahead too, since it is slowest on other stretches than scoring is.
_STEPS_AHEAD, _STEPS_A_BATCH = 256, 16
# A face has shown its rest once it has scored under this share of the threshold for a second.
_CALM = 0.4


def steps_from(
    reader: VideoReader,
    pipeline: Pipeline,
    target: Target,
    start_s: float,
    warm_up_s: float = WARM_UP_S,
) -> Generator[Step, None, None]:
    """Yield every step from `start_s` on, having watched `warm_up_s` before it."""
    frames = frames_from(reader, start_s - warm_up_s, pipeline.rate_hz)
    with closing(_steps(frames, reader.pixels, pipeline, target)) as steps:
        first_s = start_s - 0.5 / pipeline.rate_hz
        yield from (step for step in steps if step.time_s > first_s)


def frames_from(reader: VideoReader, start_s: float, rate_hz: float) -> Iterator[Frame]:
    return reader.frames(start_s if start_s > 0 else None, partial(step_due, rate_hz=rate_hz))


def steps_after(
    earlier: list[Recording],
    recording: Recording,
    pipeline: Pipeline,
    target: Target,
    tick: Callable[[], None],
) -> Generator[Step, None, None]:
    """Yield every step of a file that goes on from `earlier`, of which the latest is first."""

    def scored(lead_s: float) -> Generator[Step, None, None]:
        with VideoReader(recording.file, recording.fps) as reader:
            frames = frames_after(earlier, lead_s, reader, pipeline.rate_hz)
            yield from _steps(frames, reader.pixels, pipeline, target)

    return warmed_up(scored, earlier, pipeline, tick)


def warmed_up(
    scored: Callable[[float], Generator[Step, None, None]],
    earlier: Iterable[Recording],
    pipeline: Pipeline,
    tick: Callable[[], None] = lambda: None,
) -> Generator[Step, None, None]:
    """Yield a file's own steps, in its own seconds, once the files before it have been watched.

    `scored` runs `frames_after` with so many seconds of them, and `tick` is called meanwhile. If
    the usual time leaves open whose face it is or how it rests, it starts again from further back.
    """
    rate_hz, more = pipeline.rate_hz, sum(each.duration_s for each in earlier) > WARM_UP_S
    for lead_s, must_settle in ((WARM_UP_S, more), (LONG_WARM_UP_S, False)):
        first, calm, seen, asked = math.ceil(lead_s * rate_hz), 0, 0, False
        with closing(scored(lead_s)) as steps:
            for step in steps:
                if (number := round(step.time_s * rate_hz) - first) < 0:
                    tick()
                    asked = step.reason in QUESTIONS
                    if prediction := step.prediction:
                        seen += 1
                        calm += prediction.score < _CALM * pipeline.threshold
                elif must_settle and (asked or calm < min(seen, rate_hz)):
                    break
                else:
                    yield replace(step, time_s=number / rate_hz)
            else:
                return


def frames_after(
    earlier: list[Recording], warm_up_s: float, reader: VideoReader, rate_hz: float
) -> Iterator[Frame]:
    """Chain the end of `earlier` and the file, whose own frames begin at `warm_up_s`."""
    cut_s = math.ceil(warm_up_s * rate_hz) / rate_hz
    return chain(_ends_of(earlier, cut_s, rate_hz), _later(reader, cut_s, rate_hz))


def _ends_of(earlier: list[Recording], cut_s: float, rate_hz: float) -> Iterator[Frame]:
    """Yield their frames, timed so that the last ends at `cut_s`. Skip what is unreadable."""
    placed: list[tuple[Recording, float]] = []
    start_s = cut_s
    with suppress(SourceError):
        for video in earlier:
            if start_s > 0:
                start_s -= _exact_length_s(video)
                placed.append((video, start_s))
    for video, start_s in reversed(placed):
        with suppress(SourceError), VideoReader(video.file, video.fps, video.retimed) as reader:
            yield from (f for f in _later(reader, start_s, rate_hz) if 0 <= f.time_s < cut_s)


def _exact_length_s(video: Recording) -> float:
    """Measure a file's length: its header may give the sound's, or whole seconds."""
    with VideoReader(video.file, video.fps, video.retimed) as reader:
        for _ in reader.frames(video.duration_s - 1 if video.duration_s > 1 else None):
            pass
        return reader.end_s


def _later(reader: VideoReader, by_s: float, rate_hz: float) -> Iterator[Frame]:
    frames = reader.frames(-by_s if by_s < 0 else None, lambda t: step_due(t + by_s, rate_hz))
    return (replace(frame, time_s=frame.time_s + by_s) for frame in frames)


def _steps(
    frames: Iterable[Frame], pixels: int, pipeline: Pipeline, target: Target
) -> Generator[Step, None, None]:
    """Run frames through the pipeline. Decoding, tracking and scoring each have a thread."""
    ahead = max(2, min(32, _PIXELS_AHEAD // max(1, pixels)))
    with (
        prefetched(frames, ahead, max(1, ahead // 5)) as pictures,
        closing(pipeline.track(pictures, target)) as tracked,
        prefetched(tracked, _STEPS_AHEAD, _STEPS_A_BATCH) as samples,
    ):
        yield from pipeline.score(samples)
