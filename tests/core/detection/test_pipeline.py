import pickle
from dataclasses import replace

import pytest

from eyesign.core.config import PipelineConfig
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.person import Person
from eyesign.core.types import Frame
from eyesign.models import loading
from eyesign.models.detectors.rule import RuleDetector
from support.running import closures


def test_tracked_samples_can_be_kept_and_scored_again(squeeze):
    frames = [Frame.of(image, n / 30) for n, image in enumerate(squeeze)]
    whole = loading.load_pipeline(PipelineConfig())
    samples = pickle.loads(pickle.dumps(list(whole.track(frames))))
    scoring = Pipeline.of(loading.load_detector(PipelineConfig()))
    first, second = (scoring.events(scoring.score(samples)) for _ in range(2))
    assert first == second == whole.run(frames) and len(closures(first)) == 1
    assert replace(scoring, usual_threshold=1.1).events(scoring.score(samples)) == []


@pytest.mark.parametrize(
    ("usual", "expected"),
    [(0.5, [0.7, 0.5, 0.3]), (0.3, [0.42, 0.3, 0.18]), (0.8, [0.88, 0.8, 0.72])],
)
def test_sensitivity_counts_from_the_models_own_threshold(usual, expected):
    pipeline = replace(Pipeline.of(RuleDetector()), usual_threshold=usual)
    found = [replace(pipeline, person=Person(sensitivity=n)).threshold for n in (-2, 0, 2)]
    assert found == pytest.approx(expected)
