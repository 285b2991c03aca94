import json
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from scipy.special import expit

from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import EyesignError
from eyesign.core.lessons import Example, Refusal
from eyesign.core.person import Eyes
from eyesign.core.types import SHUT_GATE_LOGIT, Prediction
from eyesign.models.detectors.lesson import Lesson
from eyesign.models.detectors.rule import RuleDetector
from eyesign.models.detectors.signals import EYE_SIGNALS, LAYOUT, SIGNALS
from eyesign.models.detectors.teaching import Effect, alerts_in_sleep, effect, teach

FEATURES = 87
NO_CALM = np.zeros((0, FEATURES), np.float16)
SQUEEZE, WEAK, FROWN, ASLEEP = np.random.default_rng(0).normal(0, 0.6, (4, FEATURES))
SQUEEZE[:4], WEAK[:4], FROWN[:4] = (4, 1, 1, 0.3), (-1.5, -0.3, 1, -0.2), (1.5, 0.2, 0.2, 0)
ASLEEP[:4] = -5, -1.1, 1, -0.9


def at(threshold):
    """A pipeline for features that are made up, in the network's layout."""
    plain = Pipeline.of(RuleDetector())
    return replace(plain, model="model", layout=LAYOUT, usual_threshold=threshold)


@pytest.fixture
def episodes():
    rng = np.random.default_rng(1)

    def make(look, real, count):
        looks = (
            look
            + rng.normal(0, 0.04, (count, 1, FEATURES))
            + rng.normal(0, 0.02, (count, 10, FEATURES))
        )
        return [Example(each.astype(np.float16), expit(each[:, 0]), real) for each in looks]

    return make


def test_five_verdicts_mend_both_kinds_of_error(episodes):
    examples = episodes(WEAK, True, 2) + episodes(FROWN, False, 3)
    proposal = teach(examples, episodes(ASLEEP, False, 1)[0].features, None, at(0.5))
    assert proposal.refusal is None
    assert effect(examples, None, at(0.5)) == Effect(0, 2, 0, 3)
    assert proposal.effect == Effect(2, 2, 3, 3)
    stored = Lesson.from_json(proposal.lesson.to_json())
    assert stored.model == "model"
    assert effect(episodes(WEAK, True, 4) + episodes(FROWN, False, 4), stored, at(0.5)).errors == 0


@pytest.mark.parametrize("confirmed", [0, 1])
def test_false_alerts_are_not_silenced_until_two_real_squeezes_are_confirmed(episodes, confirmed):
    examples = episodes(FROWN, False, 8) + episodes(SQUEEZE, True, confirmed)
    proposal = teach(examples, NO_CALM, None, at(0.5))
    assert proposal.refusal is Refusal.NO_REAL
    # Earlier releases stored such lessons.
    stored = Lesson.from_json(proposal.lesson.to_json())
    assert effect(episodes(FROWN, True, 3), stored, at(0.5)).kept == 3


@pytest.mark.parametrize("seed", range(10))
def test_only_what_is_much_more_like_the_false_alerts_is_silenced(episodes, seed):
    rng = np.random.default_rng(seed)
    mild = FROWN + np.append(0, rng.normal(0, 0.3, FEATURES - 1))
    examples = episodes(FROWN, False, rng.integers(3, 20)) + episodes(mild, True, 2)
    lesson = Lesson.from_json(teach(examples, NO_CALM, None, at(0.5)).lesson.to_json())
    between = FROWN + rng.uniform(0.45, 0.6) * (mild - FROWN)
    later = episodes(between, True, 3) + episodes(mild, True, 3) + episodes(FROWN, False, 3)
    assert effect(later, lesson, at(0.5)) == Effect(6, 6, 3, 3)


def test_a_lesson_in_doubt_or_in_another_view_quietens_nothing(episodes):
    examples = episodes(FROWN, False, 3) + episodes(SQUEEZE, True, 2)
    lesson, later = teach(examples, NO_CALM, None, at(0.5)).lesson, episodes(FROWN, False, 3)
    assert effect(later, lesson.judging(Eyes.BOTH), at(0.5)).removed == 3
    for doubted in (lesson.judging(Eyes.LEFT), structs.replace(lesson, disproved=True)):
        assert effect(later, doubted, at(0.5)).removed == 0
    for each in later:
        each.features[:, 1 + EYE_SIGNALS : 1 + SIGNALS] = 0
    assert effect(later, lesson, at(0.5)).removed == 0


STEADY = replace(at(0.5), layout=replace(LAYOUT, variation=0.004 * np.eye(FEATURES - 1)))


@pytest.fixture
def with_a_sign(episodes):
    """Teach a sign of open eyes behind a shut gate. `look` gives it, or one so far to the side."""
    rng = np.random.default_rng(3)
    rest, (way, side) = np.zeros(FEATURES), rng.normal(0, 0.5, (2, FEATURES))
    rest[[0, 2]], way[:4], side[:4] = (SHUT_GATE_LOGIT, -1), 0, 0
    unmarked = (rest + rng.normal(0, 0.05, (100, FEATURES)))[:, 1:].astype(np.float32)

    def look(aside, real, count):
        made = episodes(rest + way + aside * side, real, count)
        for each in made:
            each.features[:, 0] = SHUT_GATE_LOGIT
        return made

    def taught(examples, current=None):
        proposal = teach(examples, NO_CALM, current, STEADY, unmarked)
        return Lesson.from_json(proposal.lesson.to_json()), proposal.refusal

    return look, taught


@pytest.mark.parametrize(("aside", "removed"), [(0.03, 0), (0.35, 3)])
def test_false_verdicts_take_from_a_sign_only_what_is_told_from_it(with_a_sign, aside, removed):
    look, taught = with_a_sign
    real = look(0, True, 3)
    later = look(0, True, 3) + look(aside / 3, True, 3) + look(aside, False, 3)
    first, _ = taught(real)
    assert effect(later, first, STEADY) == Effect(6, 6, 0, 3)
    # False alerts that ring already are no reason to refuse, though they outnumber the signs.
    lesson, refusal = taught(real + look(aside, False, 6), first)
    assert (refusal, effect(later, lesson, STEADY)) == (None, Effect(6, 6, removed, 3))
    assert effect(later, structs.replace(lesson, disproved=True), STEADY).removed == 0
    plain = Prediction(0.0, False, 0.0, look=LAYOUT.looks(later[-1].features)[0])
    held = lesson.applied(plain, 0.5, STEADY.layout)
    assert held.untaught > 0.5 and (held.score == 0) == bool(removed)


def test_a_sign_that_was_stored_narrowed_stays_so_until_disproved(with_a_sign):
    look, taught = with_a_sign
    stored = json.loads(taught(look(0, True, 2) + look(0.03, False, 3))[0].to_json())
    wider = stored["sign"]["weights"]
    stored["sign"] |= {"wider": wider, "weights": [each or -1 for each in wider]}
    for disproved, kept in ((False, 0), (True, 3)):
        lesson = Lesson.from_json(json.dumps(stored | {"disproved": disproved}))
        assert effect(look(0, True, 3), lesson, STEADY).kept == kept


def test_a_difference_that_pose_and_light_could_make_is_no_evidence(episodes):
    near = FROWN + np.append(0, np.random.default_rng(2).normal(0, 0.2, FEATURES - 1))
    examples, way = episodes(FROWN, False, 3) + episodes(near, True, 2), (near - FROWN)[1:]
    for variation, removed in ((np.zeros((len(way),) * 2), 3), (np.outer(way, way), 0)):
        variation += 0.002 * np.eye(len(way))
        pipeline = replace(at(0.5), layout=replace(LAYOUT, variation=variation))
        lesson = teach(examples, NO_CALM, None, pipeline).lesson
        assert effect(episodes(FROWN, False, 3), lesson, pipeline).removed == removed


def test_months_of_false_alerts_push_out_no_confirmed_squeeze(episodes):
    examples = episodes(SQUEEZE, True, 2) + episodes(FROWN, False, 120)
    proposal = teach(examples, NO_CALM, None, at(0.5))
    assert proposal.refusal is None and proposal.effect.confirmed == 2


def test_too_few_examples_are_refused(episodes):
    without_features = [Example(NO_CALM, np.ones(9), False)] * 5
    proposal = teach(episodes(FROWN, False, 4) + without_features, NO_CALM, None, at(0.5))
    assert (proposal.refusal, proposal.lesson) == (Refusal.TOO_FEW, None)


@pytest.mark.parametrize("on_record", [True, False])
def test_sleep_confirmed_by_mistake_is_refused(episodes, on_record):
    calm = episodes(ASLEEP, False, 1)[0].features if on_record else NO_CALM
    assert teach(episodes(ASLEEP, True, 6), calm, None, at(0.5)).refusal is Refusal.SLEEP


def test_contradictory_verdicts_silence_nothing(episodes):
    examples = episodes(FROWN, True, 3) + episodes(FROWN, False, 3)
    lesson = teach(examples, NO_CALM, None, at(0.5)).lesson
    assert effect(episodes(FROWN, True, 9), lesson, at(0.5)).kept == 9


def test_verdicts_that_would_add_mistakes_are_refused(episodes):
    examples = episodes(WEAK, True, 3) + episodes(WEAK, False, 3)
    assert teach(examples, NO_CALM, None, at(0.5)).refusal is Refusal.WORSE


def test_the_slider_shows_its_effect_and_minds_sleep(episodes):
    examples = episodes(WEAK, True, 2) + episodes(FROWN, False, 3)
    assert effect(examples, None, at(0.1)) == Effect(2, 2, 0, 3)
    assert effect(examples, None, at(0.9)) == Effect(0, 2, 3, 3)
    assert effect([Example(NO_CALM, np.full(9, 0.4), True)], None, at(0.3)).kept == 1
    calm = examples[0].features
    assert alerts_in_sleep(calm, None, at(0.1))
    assert not alerts_in_sleep(calm, None, at(0.5))


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"format": 2}', '{"format": 1, "model": "m", "looks": [[1]], "weights": [NaN]}'],
)
def test_a_damaged_lesson_is_named(text):
    with pytest.raises(EyesignError, match="cannot be read"):
        Lesson.from_json(text)


@pytest.mark.parametrize(("false_logit", "kept"), [(3, 3), (6, 0)])
def test_a_squeeze_that_is_stronger_than_every_false_alert_is_kept(episodes, false_logit, kept):
    false, strong = (np.append(logit, SQUEEZE[1:]) for logit in (false_logit, 6))
    lesson = Lesson.from_json(
        teach(
            episodes(false, False, 5) + episodes(WEAK, True, 2), NO_CALM, None, at(0.5)
        ).lesson.to_json()
    )
    later = episodes(strong, True, 3) + episodes(false, False, 3)
    assert effect(later, lesson, at(0.5)) == Effect(kept, 3, 3, 3)


def test_faint_false_alerts_do_not_silence_a_mild_squeeze(episodes):
    false, mild = (np.append(logit, SQUEEZE[1:]) for logit in (1.2, 2.8))
    lesson = teach(
        episodes(false, False, 5) + episodes(WEAK, True, 2), NO_CALM, None, at(0.5)
    ).lesson
    later = episodes(mild, True, 3) + episodes(false, False, 3)
    assert effect(later, lesson, at(0.5)) == Effect(3, 3, 3, 3)


def test_one_plain_squeeze_that_was_called_false_is_named_and_not_taught(episodes):
    strong = np.append(6, SQUEEZE[1:])
    examples = episodes(FROWN, False, 9) + episodes(strong, False, 1) + episodes(WEAK, True, 2)
    proposal = teach(examples, NO_CALM, None, at(0.5))
    assert (proposal.refusal, proposal.odd) == (None, (9,))
    later = episodes(strong, True, 3) + episodes(FROWN, False, 3)
    assert effect(later, proposal.lesson, at(0.5)) == Effect(3, 3, 3, 3)
