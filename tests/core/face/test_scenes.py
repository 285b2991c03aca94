"""A few of the benchmark's scenes, through the whole pipeline."""

import pytest

from eyesign.core.config import PipelineConfig
from eyesign.models.loading import load_pipeline
from support.scenes import BED, FAR_DOOR, KINDS, SPAN, UNSETTLED, Cast, Part, Scene, judge, lying


@pytest.fixture(scope="module")
def people(data, bundle):
    cast = Cast(data)
    return cast["man_eye_routine"], cast["woman_eye_routine"]


def outcome(scene):
    counts, strip = judge(scene, load_pipeline(PipelineConfig()))
    assert counts["squeezes"] and not counts["silent"], strip
    return counts, strip


@pytest.mark.parametrize(
    ("kind", "variation"), [("leaning over", 0), ("quick lean", 3), ("photo first", 2)]
)
def test_in_a_drawn_bed_the_child_is_watched_and_nobody_else_alerts(kind, variation, people):
    counts, strip = outcome(KINDS[kind](*people).varied(variation).with_the_bed_drawn())
    assert counts["found"] >= 1 and not counts["wrong alerts"], strip
    assert counts["watched"] > 0.85 * counts["clear"], strip


@pytest.mark.parametrize(
    ("kind", "variation"),
    [("other face first", 0), ("carried in to a sitter", 0), ("photo uncovered", 1)],
)
def test_a_child_who_comes_second_is_asked_about(kind, variation, people):
    _, strip = outcome((KINDS | UNSETTLED)[kind](*people).varied(variation))
    assert strip.endswith("www"), strip


@pytest.mark.parametrize(("door", "variation"), [(FAR_DOOR, 1), ((190, -170), 1)])
def test_a_carer_who_leans_in_fast_is_not_watched_as_the_child(door, variation, people):
    carer = Part(people[1], {1.5: door, 2.3: BED, 4: BED, 4.8: door})
    counts, strip = outcome(Scene(7, [lying(people[0]), carer]).varied(variation))
    assert not counts["wrong"] and strip.endswith("..."), strip


@pytest.mark.parametrize("second", ["man_eye_routine_104", "man_eye_routine_306"])
def test_a_stranger_who_is_cut_in_beside_the_childs_place_is_asked_about(second, data, bundle):
    cast, beside = Cast(data), (BED[0] + 1.1 * SPAN, BED[1])
    child = Part(cast["woman_eye_routine"], {0: BED, 3: BED}, child=True)
    scene = Scene(8, [child, Part(cast[second], {3.01: beside, 8: beside})])
    counts, strip = judge(scene, load_pipeline(PipelineConfig()))
    assert not counts["wrong"] and strip.endswith("www"), strip


def test_a_passer_behind_the_bed_does_not_take_the_childs_head_away(data, bundle):
    cast = Cast(data)
    scene = KINDS["crossing behind"](cast["woman_eye_routine"], cast["man_eye_routine_104"])
    counts, strip = outcome(scene.varied(3).with_the_bed_drawn())
    assert counts["found"] == 1 and counts["watched"] > 0.85 * counts["clear"], strip
