import cv2
import numpy as np

from eyesign.models.trackers.view_cache import ViewCache


def searches(views):
    searched = []
    cache = ViewCache(lambda view: searched.append(view) or [])
    for view in views:
        cache.find(view)
    return len(searched)


def room(seed=0):
    blotches = np.random.default_rng(seed).integers(40, 200, (8, 8), np.uint8)
    return cv2.resize(blotches, (256, 256))


def test_still_noisy_views_are_searched_again_but_seldom():
    rng = np.random.default_rng(0)
    views = (cv2.convertScaleAbs(room(n % 4) + rng.normal(0, 8, (256, 256))) for n in range(128))
    assert 4 < searches(views) <= 12


def test_a_change_the_size_of_a_small_face_is_searched_at_once():
    changed = room()
    changed[110:150, 110:150] += 20
    assert searches([room(), room(), changed]) == 2
