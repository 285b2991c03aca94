import pickle
from dataclasses import replace

from eyesign.core.config import PipelineConfig
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.types import Frame
from eyesign.models import loading
from support.running import closures


def test_tracked_samples_can_be_kept_and_scored_again(squeeze):
    frames = [Frame(n / 30, image.copy) for n, image in enumerate(squeeze)]
    whole = loading.load_pipeline(PipelineConfig())
    samples = pickle.loads(pickle.dumps(list(whole.track(frames))))
    scoring = Pipeline.of(loading.load_detector(PipelineConfig()))
    first, second = (scoring.events(scoring.score(samples)) for _ in range(2))
    assert first == second == whole.run(frames) and len(closures(first)) == 1
    assert replace(scoring, usual_threshold=1.1).events(scoring.score(samples)) == []
