"""What the tile says against what the journal keeps, through the real threads and alarm loop."""

import itertools
import random
from functools import partial

import numpy as np
import pytest

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.config import DetectorKind, PipelineConfig
from eyesign.core.detection.pipeline import FaceSampler
from eyesign.core.monitor.alarms import GapAlarm, Tone
from eyesign.core.monitor.states import Coverage, State
from eyesign.core.types import Event, Frame, GapReason
from eyesign.models.loading import load_pipeline
from support.bedside import Bedside
from support.running import wait_until

FACE, PILLOW = np.full((2, 8, 8, 3), [[[[200]]], [[[100]]]], np.uint8)


class Night:
    """A bright picture is a calm face and a dull one is none, so that minutes take no time."""

    def __init__(self, bedside):
        self.bedside, self.cot, self.shown = bedside, bedside.plug_in(), []

    def play(self, seconds, fps=15, pictures=(FACE,)):
        self.bedside.fps, pictures = fps, itertools.cycle(pictures)
        end = self.bedside.clock.time + seconds
        while self.bedside.clock.time < end:
            batch = list(itertools.islice(pictures, max(1, round(fps / 2))))
            self.bedside.show(self.cot, batch)
            self.look()

    def stall(self, seconds):
        for _ in range(round(seconds * 2)):
            self.bedside.clock.time += 0.5
            self.look()

    def look(self):
        self.bedside.sync()
        self.shown.append((self.bedside.clock.wall(), self.bedside.status(self.cot).state))

    def unobserved_s(self, start, end):
        gaps = [(r.started + e.start_s, r.started + e.end_s) for r, es in self.log for e in es]
        return sum(max(0, min(end, b) - max(start, a)) for a, b in gaps)


@pytest.fixture(scope="module")
def calm_eyes(calm):
    [sample] = load_pipeline(PipelineConfig(DetectorKind.RULE)).track([Frame.of(calm[0])])
    return sample.seen


@pytest.fixture
def night(monkeypatch, calm_eyes):
    monkeypatch.setattr(
        FaceSampler,
        "find_eyes",
        lambda _, frame: calm_eyes if frame.image.mean() > 150 else GapReason.NO_FACE,
    )
    load = partial(pipeline_for, PipelineConfig(DetectorKind.RULE))
    bedside = Bedside(monkeypatch, load_pipeline=load)
    yield Night(bedside)
    bedside.close()


@pytest.mark.parametrize("seed", range(6))
def test_no_five_seconds_are_both_shown_as_watching_and_logged_as_unobserved(night, seed):
    chance = random.Random(seed)
    for _ in range(14):
        seconds, kind = chance.uniform(0.5, 9), chance.randrange(6)
        if kind == 0:
            night.stall(min(seconds, 6))
        elif kind == 1:
            night.play(seconds, chance.choice([0.4, 0.7, 1, 1.5, 1.75]))
        elif kind == 2:
            night.play(seconds, 6, [FACE] * chance.randrange(9) + [PILLOW] * chance.randint(1, 9))
        elif kind == 3:
            night.bedside.monitor.pause_watching(night.bedside.status(night.cot).id, seconds)
        else:
            night.play(seconds, 6)
    night.play(6, 6)
    night.log = night.bedside.log()
    assert night.shown[-1][1] is State.WATCHING
    for watching, spell in itertools.groupby(night.shown, lambda seen: seen[1] is State.WATCHING):
        for moment in [moment for moment, _ in spell][5:] if watching else []:
            assert night.unobserved_s(moment - 2.5, moment) < 2
    # The other way round, too: time that was all judged is not called blind for long.
    for moment, state in night.shown[12:]:
        assert state is State.WATCHING or night.unobserved_s(moment - 6, moment) > 0


@pytest.mark.parametrize("fps", [0.5, 1, 1.5])
@pytest.mark.parametrize("first_s", [0, 3])
def test_a_slow_camera_is_named_logged_and_sounded(night, fps, first_s):
    night.play(first_s)
    night.play(2, fps)
    night.shown.clear()
    night.play(8, fps)
    assert {state for _, state in night.shown[1:]} == {State.BEHIND}
    assert night.bedside.status(night.cot).reason is GapReason.FEW_FRAMES
    assert night.bedside.events() == [Tone.FAULT]
    assert night.bedside.unobserved_s(GapReason.FEW_FRAMES) > 7


@pytest.mark.parametrize("frame_s", [0.7, 1.2, 2.5])
def test_a_computer_that_is_too_slow_is_named_logged_and_sounded(night, frame_s, monkeypatch):
    bedside, find, slow = night.bedside, FaceSampler.find_eyes, [True]

    def slowly(sampler, frame):
        done = bedside.clock.time + frame_s
        wait_until(lambda: bedside.clock.time >= done or not slow)
        return find(sampler, frame)

    night.play(3)
    monkeypatch.setattr(FaceSampler, "find_eyes", slowly)
    bedside.frames_per_sync = 1
    bedside.show(night.cot, [FACE] * 150, scored=False)
    camera = bedside.status(night.cot)
    slow.clear()
    assert (camera.state, camera.reason) == (State.BEHIND, GapReason.TOO_SLOW)
    assert Tone.FAULT in bedside.events() and bedside.unobserved_s(GapReason.TOO_SLOW) > 6


def test_a_face_that_is_only_glimpsed_is_not_watched_and_sounds_once_it_adds_up(night):
    night.bedside.settings.face_grace_s = 20
    for _ in range(4):
        night.shown.clear()
        night.play(2.5, 4)
        night.play(8, 4, [PILLOW])
    assert {state for _, state in night.shown} == {State.FACE_NOT_VISIBLE}
    assert night.bedside.events() == [Tone.FAULT]


def test_hiccups_in_a_good_stream_make_no_sound(night):
    for _ in range(4):
        night.play(8, 6)
        night.stall(1)
    assert night.bedside.events() == []


@pytest.mark.parametrize(("seen_s", "sounds"), [(3, True), (12, True), (30, False)])
def test_a_face_must_be_seen_for_a_third_of_the_time(seen_s, sounds):
    fault, heard = GapAlarm(), []
    for now in range(1800):
        fault.see(None if now % 60 < seen_s else GapReason.NO_FACE, now, now, 60, 3)
        heard.append(fault.due(now))
    assert any(heard) == sounds


@pytest.mark.parametrize("excuse", [GapReason.STARTING, GapReason.PAUSED, GapReason.ASLEEP])
def test_a_start_a_pause_or_a_sleep_that_is_over_is_not_shown_again(excuse):
    coverage, shown = Coverage(), []
    coverage.add(3, Event(0, 3, reason=excuse))
    for step in range(1, 30):
        until_s = 3 + step / 15
        coverage.add(until_s, Event(3, until_s, reason=GapReason.NO_FACE))
        shown.append(coverage.reason)
    assert set(shown) == {GapReason.NO_FACE}
