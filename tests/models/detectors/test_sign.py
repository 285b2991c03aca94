"""Teaching on real faces, through the pipeline that watches."""

import json
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from eyesign.core.config import PipelineConfig
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import EyesignError
from eyesign.core.lessons import Refusal
from eyesign.core.types import FaceSample, GapReason
from eyesign.core.video.reader import VideoReader
from eyesign.models.detectors.lesson import Lesson
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.detectors.teaching import teach
from eyesign.models.loading import load_pipeline
from support.lessons import Clip, episodes, touches

SHOUT, FROWN, MILD_FROWN = (0.5, 1.4), (3.1, 4.5), (7.0, 7.9)
WINK, SHUT, BLINK, SQUEEZE = (3.6, 4.4), (5.4, 5.95), (4.45, 4.8), (6.5, 8.3)
WIDE_EYES, AT_REST = (9.6, 10.1), [(0.1, 0.6), (0.8, 1.3), (1.4, 1.9)]


@pytest.fixture(scope="module")
def pipeline(bundle):
    return load_pipeline(PipelineConfig())


def clip_of(path, pipeline):
    with VideoReader(path) as reader:
        return Clip(list(pipeline.track(reader.frames())))


@pytest.fixture(scope="module")
def frowning(data, pipeline):
    return clip_of(data / "clips" / "woman_shout_frown.mp4", pipeline)


@pytest.fixture(scope="module")
def routine(data, pipeline):
    return clip_of(data / "clips" / "woman_eye_routine.mp4", pipeline)


def taught(clip, pipeline, real, false=()):
    examples = [clip.example(span) for span in real] + [clip.example(span, False) for span in false]
    marked = [*real, *false]
    return teach(examples, clip.calm(marked), None, pipeline, clip.unmarked(marked))


def shown(faces):
    return [FaceSample(n / 15, each.seen) for n, each in enumerate(faces)]


@pytest.fixture(scope="module")
def frown_lesson(frowning, pipeline):
    proposal = taught(frowning, pipeline, [SHOUT, MILD_FROWN])
    assert (proposal.refusal, proposal.odd) == (None, ())
    return proposal.lesson


def test_two_frowns_open_the_gate_for_a_third(frowning, frown_lesson):
    assert frowning.episodes == []
    found = episodes(frowning.samples, frown_lesson)
    shout, frown, mild = found
    # The shout fades for 0.3 s, which the labels call unsure.
    assert [shout, mild] == [pytest.approx(s, abs=0.3) for s in ((0.5, 1.7), MILD_FROWN)]
    # Only the onset of the third is like the two that were taught.
    assert frown[0] == pytest.approx(FROWN[0], abs=0.3) and frown[1] < FROWN[1] + 0.3


def test_what_false_verdicts_take_from_a_sign_is_held_back_until_disproved(frowning, pipeline):
    lesson = taught(frowning, pipeline, [SHOUT, MILD_FROWN], [(3.1, 3.5)] * 2).lesson
    stored = Lesson.from_json(lesson.to_json())
    steps = Pipeline.of(NetworkDetector(lesson=stored)).score(frowning.samples[45:55])
    assert max(step.prediction.untaught for step in steps) > pipeline.threshold
    found = episodes(frowning.samples, lesson)
    assert touches(SHOUT, found) and touches(MILD_FROWN, found) and not touches((3.2, 3.5), found)
    assert touches((3.2, 3.5), episodes(frowning.samples[:75], replace(lesson, disproved=True)))


@pytest.mark.parametrize("phase", range(4))
def test_a_sign_of_four_tenths_of_a_second_slips_between_no_glances(frowning, frown_lesson, phase):
    rest, frown = frowning.samples[36:37], frowning.samples[108:114]
    found = episodes(shown(rest * (4 + phase) + frown + rest * 4), frown_lesson)
    assert found == [pytest.approx(((4 + phase) / 15, (10 + phase) / 15))]


def test_a_sign_opens_the_gate_and_changes_no_look(frowning, frown_lesson):
    def predictions(lesson):
        steps = Pipeline.of(NetworkDetector(lesson=lesson)).score(frowning.samples[:75])
        return [step.prediction for step in steps]

    pairs = list(zip(predictions(None), predictions(frown_lesson), strict=True))
    seen = [(plain.look, taught.look) for plain, taught in pairs if plain.look is not None]
    assert seen and all(np.array_equal(*looks) for looks in seen)
    assert all(taught.gate for _, taught in pairs if taught.score)
    assert any(taught.gate and not plain.gate for plain, taught in pairs)


def test_six_marks_are_enough_where_as_many_frowns_are_left_unmarked(frowning, pipeline):
    once = frowning.within([(0, 5)])
    unmarked = np.tile(frowning.unmarked([(5.5, 99)]), (6, 1))
    unmarked = np.concatenate([unmarked, np.tile(frowning.unmarked([FROWN, (5.5, 99)]), (6, 1))])
    proposal = teach([frowning.example(FROWN)] * 6, frowning.calm([]), None, pipeline, unmarked)
    assert proposal.refusal is None
    assert pytest.approx(FROWN, abs=0.45) in episodes(
        frowning.samples[: once.sum()], proposal.lesson
    )


@pytest.mark.parametrize("mistake", [SHUT, BLINK, AT_REST[0], WIDE_EYES])
def test_one_mistaken_mark_among_ten_is_named_and_not_learned(routine, pipeline, mistake):
    proposal = taught(routine, pipeline, [WINK] * 4 + [mistake] + [WINK] * 5)
    assert (proposal.refusal, proposal.odd) == (None, (4,))
    scores = proposal.lesson.scores(routine.example(mistake).features, pipeline.layout)
    assert (scores >= pipeline.threshold).sum() < 4
    assert proposal.effect.kept == 9


def test_one_sign_that_was_called_false_is_named(routine, pipeline):
    proposal = taught(routine, pipeline, [WINK] * 9, [WINK])
    assert (proposal.refusal, proposal.odd) == (None, (9,))
    found = episodes(routine.samples[45:130], proposal.lesson)
    assert found == [pytest.approx(span, abs=0.3) for span in (WINK, SQUEEZE)]


@pytest.mark.parametrize(
    ("marks", "refusal"),
    [
        ([WINK], Refusal.TOO_FEW),
        (AT_REST, Refusal.ORDINARY),
        ([BLINK] * 3, Refusal.BLINKS),
        ([SHUT] * 3, Refusal.SLEEP),
        ([WINK, WIDE_EYES], Refusal.UNALIKE),
    ],
)
def test_what_cannot_be_learned_is_refused_with_its_cause(routine, pipeline, marks, refusal):
    assert taught(routine, pipeline, marks).refusal is refusal


def test_a_sign_of_the_mouth_alone_is_refused(routine, pipeline):
    smiles = [routine.example(span) for span in AT_REST]
    for smile in smiles:
        # The tracker's `mouthSmile`, after the logit.
        smile.features[:, 12] = 1
    proposal = teach(smiles, routine.calm([]), None, pipeline, routine.unmarked(AT_REST))
    assert proposal.refusal is Refusal.ORDINARY


def test_a_night_of_sleep_does_not_make_open_eyes_the_sign(routine, pipeline):
    asleep = np.tile(pipeline.layout.looks(routine.example((5.5, 5.9)).features), (200, 1))
    examples, calm = [routine.example(WIDE_EYES)] * 3, routine.calm([WIDE_EYES])
    assert teach(examples, calm, None, pipeline, asleep).refusal is Refusal.NO_USUAL_FACE
    night = np.concatenate([asleep, routine.unmarked([WIDE_EYES])])
    lesson = teach(examples, calm, None, pipeline, night).lesson
    assert episodes(routine.samples, lesson) == [
        pytest.approx(s, abs=0.3) for s in (SQUEEZE, WIDE_EYES)
    ]


def test_marks_that_are_too_wide_teach_the_same_sign(frowning, pipeline):
    wide = [(start_s - 0.5, end_s + 0.5) for start_s, end_s in (SHOUT, MILD_FROWN)]
    found = episodes(frowning.samples, taught(frowning, pipeline, wide).lesson)
    assert touches(FROWN, found) and not touches((5, 6.3), found)


def test_a_taught_wink_is_unobserved_while_an_eye_is_hidden(routine, pipeline, frown_lesson):
    wink, seen = taught(routine, pipeline, [WINK] * 3).lesson, routine.samples[5].seen
    covered = seen.crop.copy()
    covered[:, : covered.shape[1] // 2] = 153

    def reason(lesson, crop):
        detector = NetworkDetector(lesson=lesson)
        return [detector.step(crop, None) for _ in range(12)][-1].reason

    assert reason(wink, seen.crop) is reason(None, covered) is None
    assert reason(wink, covered) is GapReason.EYES_COVERED
    assert not frown_lesson.sign.needs_both_eyes


def test_a_taught_sign_is_not_seen_in_covered_eyes(frowning, frown_lesson):
    everything = replace(frown_lesson.sign, reach=99.0, weights=abs(frown_lesson.sign.weights))
    lesson, seen = replace(frown_lesson, sign=everything), frowning.samples[36].seen
    covered = seen.crop.copy()
    covered[16:53] = 153
    detector = NetworkDetector(lesson=lesson)
    assert detector.step(seen.crop, seen.face.blendshapes).score > 0.5
    assert [detector.step(covered, seen.face.blendshapes).score for _ in range(8)] == [0] * 8


@pytest.mark.parametrize(
    "damage",
    [
        {"reach": 0},
        {"level": "high"},
        {"weights": [1]},
        {"looks": []},
        {"metric": [[1]]},
        {"wider": [1]},
    ],
)
def test_a_damaged_sign_is_named(damage):
    stored = json.loads((Path(__file__).parents[2] / "stored/7/lesson.json").read_bytes())
    assert Lesson.from_json(json.dumps(stored)).sign
    with pytest.raises(EyesignError, match="cannot be read"):
        Lesson.from_json(json.dumps(stored | {"sign": stored["sign"] | damage}))
