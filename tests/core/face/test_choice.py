"""The rules by themselves, on faces that are only places, movement and eyelids."""

import numpy as np
import pytest

from eyesign.core.face.choice import Choice
from eyesign.core.face.memory import FaceMemory
from eyesign.core.face.spot import SpotChoice
from eyesign.core.types import FacePose, GapReason

BED, BESIDE, DOOR = 200, 500, 780
ASK, NOBODY = GapReason.WHICH_FACE, GapReason.NO_FACE


def actor(path, **more):
    """At the time when it `changes`, a face is taken for a new occupant."""
    return {"path": path, "moves_from": 0, "shut": (0, 0), "hidden": (0, 0), "changes": None} | more


def watched(choice, length_s, **actors):
    """For each tenth of a second, the name of the face that is watched, or why none is."""
    memory, known, verdicts = FaceMemory(800, 400), {}, []
    for time_s in np.arange(length_s * 10) / 10:
        for name, part in actors.items():
            times, (hides, shows) = list(part["path"]), part["hidden"]
            if times[0] <= time_s <= times[-1] and not hides <= time_s < shows:
                pose = FacePose(np.interp(time_s, times, list(part["path"].values())), 180, 60, 0)
                if time_s == part["changes"]:
                    known[name] = memory.replace(known[name], pose, time_s)
                known[name] = face = known.get(name) or memory.add(pose, time_s)
                memory.see(face, pose, part["shut"][0] <= time_s < part["shut"][1], time_s)
                face.moved |= time_s > max(part["moves_from"], times[0])
        verdict = choice.decide(memory.faces, time_s)
        names = [name for name, face in known.items() if face is verdict and face.seen_s == time_s]
        verdicts.append(names[0] if names else ASK if verdict is ASK else NOBODY)
    return verdicts


def lying(start_s=0, place=BED, **more):
    return actor({start_s: place, 999: place}, **more)


def walking_in(**more):
    return actor({5: DOOR, 7: BESIDE, 999: BESIDE}, **more)


def test_a_lone_face_is_watched_however_still():
    assert set(watched(Choice(), 200, child=lying(moves_from=999))) == {"child"}


def test_a_still_sleeper_never_yields_and_a_long_visit_is_asked_about():
    found = watched(Choice(), 130, child=lying(moves_from=999, shut=(0, 999)), carer=walking_in())
    assert set(found[:1200]) == {"child"} and found[-1] is ASK


def test_a_visitor_does_not_stand_in_for_a_hidden_child():
    found = watched(Choice(), 100, child=lying(hidden=(10, 90)), carer=walking_in())
    assert "carer" not in found and (found[150], found[250], found[-1]) == (NOBODY, ASK, "child")


def test_a_visitor_stays_one_when_the_face_in_the_bed_changes_beyond_recognition():
    assert set(watched(Choice(), 30, child=lying(changes=12), carer=walking_in())) == {"child"}


def test_a_still_face_yields_to_one_that_stays_and_is_weighed_again_when_it_moves():
    found = watched(Choice(), 30, first=lying(moves_from=20), second=lying(5, BESIDE))
    assert (found[60], found[100], found[-1]) == ("first", "second", ASK)
    found = watched(Choice(), 30, child=lying(moves_from=20), carer=walking_in())
    assert (found[80], found[150], found[-1]) == ("child", "carer", "child")


def test_a_picture_does_not_stand_in_for_a_hidden_child():
    found = watched(
        Choice(), 60, child=lying(hidden=(5, 55)), photo=lying(0, BESIDE, moves_from=99)
    )
    assert "photo" not in found and found[40] == found[-1] == "child"


@pytest.mark.parametrize("place", [BED - 100, BED, BED + 100])
def test_a_remembered_spot_settles_it_when_the_child_lies_differently(place):
    choice = SpotChoice((BED, 200), drawn_area=False)
    found = watched(choice, 20, child=lying(3, place), sibling=lying(0, BESIDE, shut=(0, 99)))
    assert set(found[:30]) == {ASK} and set(found[30:]) == {"child"}


def test_a_spot_halfway_between_two_faces_settles_nothing():
    choice = SpotChoice((350, 200), drawn_area=True)
    assert set(watched(choice, 5, one=lying(), other=lying(0, BESIDE))) == {ASK}


def test_whoever_is_carried_to_the_remembered_spot_past_a_sitter_is_asked_about():
    choice = SpotChoice((BESIDE, 200), drawn_area=False)
    found = watched(choice, 20, sitter=lying(0, BESIDE - 140), child=walking_in(shut=(7, 8)))
    assert set(found[:50]) == {"sitter"} and set(found[72:80] + found[90:]) == {ASK}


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
    during = watched(Choice(), 30, **actors)[squeeze * 10 + 2 : squeeze * 10 + 10]
    assert set(during) <= {"child", ASK, NOBODY}
    told = watched(SpotChoice((BED + 30, 200), drawn_area=False), 30, **actors)
    assert set(told[start * 10 :]) == {"child"} and not {"one", "two"} & set(told)
