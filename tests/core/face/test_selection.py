"""The rules by themselves, on heads that are only places and eyelids."""

import numpy as np
import pytest

from eyesign.core.face.selection import Hints, select
from eyesign.core.face.tracks import STARING_S, Track
from eyesign.core.types import FacePose, GapReason, Head

BED, BESIDE, DOOR = 200, 500, 780
ASK, STILL, NOBODY = GapReason.WHICH_FACE, GapReason.EYES_STILL, GapReason.NO_FACE
UNTOLD, DRAWN, CLICKED = Hints(), Hints(bed_drawn=True), Hints((BED, 200))


def actor(path, **more):
    return {"path": path, "moves_from": 0, "shut": (0, 0), "hidden": (0, 0)} | more


def lying(start_s=0, place=BED, **more):
    return actor({start_s: place, 999: place}, **more)


def walking_in(to=BESIDE, **more):
    return actor({6: DOOR, 8: to, 999: to}, **more)


def watched(hints, length_s, **actors):
    """For each tenth of a second, the name of the face that is watched, or why none is."""
    tracks, child, verdicts = {}, None, []
    for time_s in np.arange(length_s * 10) / 10:
        for name, part in actors.items():
            times, (hides, shows) = list(part["path"]), part["hidden"]
            if times[0] <= time_s <= times[-1] and not hides <= time_s < shows:
                pose = FacePose(np.interp(time_s, times, list(part["path"].values())), 180, 60, 0)
                head = Head(pose, 5, (1, 1))
                track = tracks.setdefault(name, Track.of(head, time_s))
                track.shut = float(part["shut"][0] <= time_s < part["shut"][1])
                track.see(head, time_s, time_s > max(part["moves_from"], times[0]))
        verdict = select(list(tracks.values()), child, hints, time_s)
        if isinstance(verdict, Track):
            child = verdict
            child.keep_company(tracks.values())
            names = [name for name, each in tracks.items() if each is child]
            verdict = names[0] if child.seen_s == time_s else NOBODY
        verdicts.append(verdict)
    return verdicts


def test_a_lone_sleeper_is_watched_however_still():
    assert set(watched(UNTOLD, 200, child=lying(moves_from=999, shut=(0, 999)))) == {"child"}


@pytest.mark.parametrize("hints", [UNTOLD, DRAWN, CLICKED])
def test_open_eyes_that_never_move_are_asked_about_until_they_do(hints):
    found = watched(hints, 60, child=lying(moves_from=50))
    assert STARING_S < 30
    assert set(found[:190]) == set(found[525:]) == {"child"} and set(found[210:500]) == {STILL}


def test_a_click_says_that_a_still_face_is_a_child():
    told = Hints((BED, 200), just_clicked=True)
    assert set(watched(told, 60, child=lying(moves_from=999))) == {"child"}


@pytest.mark.parametrize("hints", [UNTOLD, DRAWN])
def test_a_carer_who_was_there_first_does_not_keep_the_place_of_a_child_who_is_carried_in(hints):
    found = watched(hints, 30, carer=lying(0, BESIDE), child=walking_in(BED, moves_from=999))
    assert set(found[100:]) == {ASK}


def test_two_faces_from_the_start_are_asked_about_even_if_one_is_still():
    found = watched(UNTOLD, 30, child=lying(moves_from=999), carer=lying(0, BESIDE))
    assert set(found) == {ASK}


def test_a_sleeper_whom_the_carer_has_put_down_and_left_is_watched():
    carer = actor({0: BESIDE, 14: BESIDE, 16: 900})
    found = watched(DRAWN, 30, carer=carer, child=walking_in(BED, shut=(12, 99)))
    assert set(found[100:160]) == {ASK} and set(found[180:]) == {"child"}


def test_a_parent_who_sleeps_beside_the_child_does_not_stand_in_for_them():
    parent = walking_in(shut=(9, 99))
    hints = Hints((BED, 200), bed_drawn=True)
    assert "parent" not in watched(hints, 60, child=lying(hidden=(20, 99)), parent=parent)


@pytest.mark.parametrize("hints", [UNTOLD, DRAWN])
def test_a_sleeper_is_kept_through_a_short_visit(hints):
    found = watched(hints, 130, child=lying(shut=(0, 999)), carer=walking_in())
    assert set(found[:1200]) == {"child"} and found[-1] is ASK


def test_somebody_who_only_passes_raises_no_question():
    assert set(watched(UNTOLD, 20, child=lying(), carer=actor({4: DOOR, 9: -400}))) == {"child"}


def test_a_picture_that_comes_into_view_raises_no_question():
    found = watched(UNTOLD, 200, child=lying(), photo=lying(5, BESIDE, moves_from=999))
    assert set(found) == {"child"}


@pytest.mark.parametrize("hints", [UNTOLD, DRAWN, CLICKED])
@pytest.mark.parametrize("hides_s", [2, 7])
def test_a_visitor_does_not_stand_in_for_a_hidden_child(hints, hides_s):
    found = watched(hints, 60, child=lying(hidden=(hides_s, 99)), carer=walking_in())
    assert "carer" not in found and found[-1] is ASK


def test_a_child_who_rolls_over_unseen_is_found_again():
    found = watched(UNTOLD, 20, before=actor({0: BED, 3: BED}), after=lying(5, 400, shut=(0, 99)))
    assert (found[60], found[-1]) == (ASK, "after")


@pytest.mark.parametrize("place", [BED - 100, BED, BED + 100])
def test_a_remembered_spot_settles_it_when_the_child_lies_differently(place):
    found = watched(CLICKED, 20, child=lying(3, place), sibling=lying(0, BESIDE, shut=(0, 99)))
    assert set(found[:30]) == {ASK} and set(found[30:]) == {"child"}


def test_a_spot_halfway_between_two_faces_settles_nothing():
    hints = Hints((350, 200), bed_drawn=True)
    assert set(watched(hints, 5, one=lying(), other=lying(0, BESIDE))) == {ASK}


def test_whoever_is_carried_to_the_remembered_spot_past_a_sitter_is_asked_about():
    found = watched(
        Hints((BESIDE, 200)), 20, sitter=lying(0, BESIDE - 140), child=walking_in(shut=(8, 9))
    )
    assert set(found[:60]) == {"sitter"} and set(found[82:90] + found[100:]) == {ASK}


def random_actor(rng, places):
    times = np.cumsum(rng.uniform(0.5, 8, 6)) - 4
    shuts, hides = rng.uniform(0, 25, 2)
    return actor(
        dict(zip(times, rng.choice(places, 6), strict=True)),
        moves_from=rng.choice([0, 10, 99]),
        shut=(shuts, shuts + rng.uniform(0, 4)),
        hidden=(hides, hides + rng.uniform(0, 4)),
    )


@pytest.mark.parametrize("seed", range(40))
def test_whoever_comes_and_goes_a_squeeze_in_the_bed_is_never_spent_watching_another(seed):
    rng = np.random.default_rng(seed)
    start, moves_from = rng.choice([0, 4, 9]), rng.choice([0, 15, 99])
    squeeze = rng.integers(start + 1, 28)
    actors = {
        "child": lying(start, moves_from=moves_from, shut=(squeeze, squeeze + 1)),
        "one": random_actor(rng, [BESIDE, BESIDE, DOOR, 650]),
        "two": random_actor(rng, [BESIDE, DOOR, 650]),
    }
    for hints in (UNTOLD, DRAWN):
        during = watched(hints, 30, **actors)[squeeze * 10 + 2 : squeeze * 10 + 10]
        assert set(during) <= {"child", ASK, NOBODY}
    told = watched(Hints((BED + 30, 200), just_clicked=True), 30, **actors)
    assert set(told[start * 10 :]) == {"child"} and not {"one", "two"} & set(told)
