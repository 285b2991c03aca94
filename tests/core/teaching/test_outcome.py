from types import SimpleNamespace

import numpy as np
import pytest

from eyesign.app.services.labelling import with_unsure
from eyesign.core.journal import looks
from eyesign.core.person import Person
from eyesign.core.records import Verdict
from eyesign.core.teaching import excerpts, outcome
from eyesign.core.teaching.excerpts import Excerpt, Extent
from eyesign.core.teaching.replay import Replayed
from eyesign.core.types import FeatureLayout, Target
from support import logs


def test_only_time_without_a_verdict_counts_for_new_and_lost_alerts(journal):
    recording = logs.record(journal, 0, 100, [(10, 20), (30, 31), (40, 41)])
    logs.annotate(journal, recording, 0, Verdict.REAL)
    excerpt = Excerpt(recording, Extent.WHOLE, 0, 100, "", Target())

    def runs(*episodes):
        return {excerpt: Replayed(0.1, list(episodes), np.arange(0.05, 90, 0.1).tolist(), (0, 100))}

    now, after = runs((30, 31), (40, 41)), runs((9, 21), (30.5, 32), (50, 51), (70, 71))
    reviews = with_unsure(excerpts.reviews_of(journal, "Aiko"), {recording.id: [(60, 80)]})
    found = outcome.on_unmarked(reviews, now, now, after)
    assert (found.new, found.lost) == ([(recording, 50, None)], 1)
    assert (found.observed_s, found.per_hour) == pytest.approx((60, 60))


def test_the_index_of_a_long_video_counts_each_unmarked_look_alike_once(journal):
    recording = logs.record(journal, 0, 1800, [(100, 102)])
    times = np.arange(0, 1800, 0.25)
    alike = np.isin(times // 2 * 2, [100, 500, 898, 900]).astype(np.float32)
    corners = np.zeros((len(times), 4, 2), np.float32)
    looks.add(
        journal, recording.id, looks.Looks(times, alike, corners, np.tile(alike[:, None], 88))
    )
    pipeline = SimpleNamespace(
        model=recording.model, person=Person(), layout=FeatureLayout(), threshold=0.5
    )
    reviews = excerpts.reviews_of(journal, "Aiko")
    found = outcome.beyond(journal, reviews, [], pipeline, lambda rows: rows[:, 1])
    assert ([start_s for _, start_s, _ in found.new], round(found.per_hour)) == ([500, 898], 4)
