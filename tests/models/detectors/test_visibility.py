"""Covered and unsure eyes, on made-up estimates that pass through the real detector."""

import numpy as np
import pytest

from eyesign.app.present import strings
from eyesign.core.face.blendshapes import NAMES
from eyesign.core.monitor.states import cause_of, state_for
from eyesign.core.person import Eyes
from eyesign.core.types import GapReason
from eyesign.models.detectors.network import NetworkDetector
from support import dials
from support.dials import RATE, crop

SQUEEZE = {"closure": 4, "shut": 6, "blink": 6}
RIGHT_SQUEEZE = {"closure": (4, -6), "shut": (6, -6), "blink": (6, -6)}
OBSTACLES = {
    "hair": GapReason.HAIR,
    "glasses": GapReason.GLASSES,
    "kit": GapReason.MASK_OR_TUBE,
    "bars": GapReason.BARS,
    "poor": GapReason.POOR_PICTURE,
}
OPEN = np.zeros(len(NAMES), np.float32)
"""The tracker's BlendShapes, which keep the gate shut."""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return dials.write_model(tmp_path_factory.mktemp("dials"))


def found(model, crops, eyes=Eyes.BOTH, blendshapes=None):
    """Each event's reason, if it is a gap, and its first and last step."""
    events = dials.events(NetworkDetector(model, eyes=eyes), crops, blendshapes)
    return [(e.reason, round(e.start_s * RATE), round(e.end_s * RATE)) for e in events]


@pytest.mark.parametrize("blendshapes", [None, OPEN])
@pytest.mark.parametrize("covered", [0.6, 6])
def test_one_eye_is_judged_alone_only_where_the_other_is_covered(model, covered, blendshapes):
    wink, beside_cover = crop(**RIGHT_SQUEEZE), crop(**RIGHT_SQUEEZE, covered=(-6, covered))
    assert found(model, [wink] * 20, blendshapes=blendshapes) == []
    assert found(model, [beside_cover] * 20, blendshapes=blendshapes) == [(None, 0, 20)]


def test_nothing_is_read_from_a_covered_eye(model):
    assert found(model, [crop(**RIGHT_SQUEEZE, covered=(6, -6), unsure=(6, -6))] * 20) == []


def test_the_one_eye_that_a_profile_asks_for_has_no_stand_in(model):
    crops = [crop(**SQUEEZE, covered=(6, -6), hair=(3, -6), bars=(-6, 6))] * 20
    assert found(model, crops, Eyes.RIGHT) == [(GapReason.HAIR, 0, 20)]
    assert found(model, crops, Eyes.LEFT) == [(None, 0, 20)]


@pytest.mark.parametrize("blendshapes", [None, OPEN])
@pytest.mark.parametrize("how", ["covered", "unsure"])
@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_a_gap_names_what_is_in_the_way(model, obstacle, how, blendshapes):
    crops = [crop()] * 8 + [crop(**{how: 4, obstacle: 2})] * 32 + [crop()] * 8
    assert found(model, crops, blendshapes=blendshapes) == [(OBSTACLES[obstacle], 10, 42)]


def test_a_gap_with_no_known_obstacle_guesses_at_none(model):
    assert found(model, [crop(covered=4, hair=-2)] * 9) == [(GapReason.EYES_COVERED, 0, 9)]
    assert found(model, [crop(unsure=4, hair=-2)] * 9) == [(GapReason.POOR_PICTURE, 0, 9)]


def test_being_unsure_begins_over_a_half_and_ends_well_under_it(model):
    crops = [crop(unsure=logit) for logit in (-0.3, 0.3, -0.7, -1.5) for _ in range(10)]
    assert found(model, crops) == [(GapReason.POOR_PICTURE, 12, 32)]
    assert found(model, ([crop()] * 2 + [crop(unsure=4)] * 2) * 9) == []


@pytest.mark.parametrize("seed", range(5))
def test_the_named_obstacle_does_not_flicker_but_follows_a_change(model, seed):
    rng = np.random.default_rng(seed)
    alike = [crop(unsure=4, hair=a, glasses=b) for a, b in rng.normal(1, 0.7, (300, 2))]
    reasons = [reason for reason, *_ in found(model, alike + [crop(unsure=4, bars=4)] * 60)]
    assert reasons in ([GapReason.HAIR, GapReason.BARS], [GapReason.GLASSES, GapReason.BARS])


@pytest.mark.parametrize("seed", range(10))
def test_being_unsure_changes_no_episode_and_leaves_no_calm_step(model, seed):
    rng = np.random.default_rng(seed)
    logits = np.repeat(rng.choice([-5, -0.3, 0.3, 3], 60), rng.integers(1, 7, 60))

    def night(unsure):
        return [crop(closure=logit, blink=6, unsure=unsure) for logit in logits]

    events = found(model, night(4))
    episodes = [event for event in events if not event[0]]
    assert episodes and episodes == found(model, night(-6))
    explained = {step for _, first, last in events for step in range(first, last)}
    assert all(logits[step] > 0 for step in set(range(len(logits))) - explained)


def test_an_older_encoder_is_never_unsure(tmp_path):
    older = dials.write_model(tmp_path, estimates=8)
    assert found(older, [crop(unsure=6, hair=6)] * 9) == []
    assert found(older, [crop(covered=6, hair=6)] * 9) == [(GapReason.EYES_COVERED, 0, 9)]


@pytest.mark.parametrize("reason", list(OBSTACLES.values())[:4])
def test_an_obstacle_is_a_fault_like_covered_eyes_and_says_what_to_do(reason):
    covered = GapReason.EYES_COVERED
    assert (state_for(reason), cause_of(reason)) == (state_for(covered), cause_of(covered))
    assert "in the way" in strings.reason(reason) and strings.remedy(reason)


def test_a_squeeze_that_alerts_is_followed_by_no_gap_however_unsure_it_looked(model):
    crops = [crop()] * 15 + [crop(**SQUEEZE, unsure=4, poor=4)] * 15 + [crop()] * 15
    assert found(model, crops) == [(None, 15, 30)]
