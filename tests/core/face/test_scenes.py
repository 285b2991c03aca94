"""A few of the benchmark's scenes, through the whole pipeline."""

import pytest

from eyesign.core.config import PipelineConfig
from eyesign.models.loading import load_pipeline
from support.scenes import KINDS, UNSETTLED, Cast, judge


@pytest.fixture(scope="module")
def people(data, bundle):
    cast = Cast(data)
    return cast["man_eye_routine"], cast["woman_eye_routine"]


@pytest.mark.parametrize(
    ("kind", "variation"),
    [("leaning over", 0), ("quick lean", 3), ("photo first", 2), ("photo uncovered", 1)],
)
def test_the_child_is_watched_and_nobody_else_alerts(kind, variation, people):
    counts, strip = judge(KINDS[kind](*people).varied(variation), load_pipeline(PipelineConfig()))
    assert counts["found"] >= 1 and counts["silent"] == counts["wrong alerts"] == 0, strip
    assert counts["watched"] > 0.85 * counts["clear"], strip


def test_a_child_who_comes_second_is_asked_about(people):
    scene = UNSETTLED["other face first"](*people)
    counts, strip = judge(scene, load_pipeline(PipelineConfig()))
    assert counts["squeezes"] and not counts["silent"] and strip.endswith("www"), strip
