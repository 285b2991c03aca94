import subprocess
import sys
from contextlib import closing

import cv2
import numpy as np

from eyesign.models.trackers.mediapipe import MediaPipeTracker, detected, mp
from eyesign.models.trackers.mesh import IBUG

DROPPED = """
import gc, threading
from eyesign.models.trackers.mediapipe import MediaPipeTracker
for _ in range(12):
    MediaPipeTracker()
    gc.collect()
print(threading.active_count())
"""


def test_a_tracker_that_is_never_closed_is_collected_without_a_deadlock(bundle):
    done = subprocess.run([sys.executable, "-c", DROPPED], capture_output=True, timeout=120)
    assert done.stdout.split() == [b"1"]


def test_the_short_cut_finds_what_the_public_method_finds(squeeze):
    views = [cv2.resize(image, None, fx=0.5, fy=0.5) for image in squeeze[10:40:10]]
    with closing(MediaPipeTracker()) as ours, closing(MediaPipeTracker()) as theirs:
        for time_ms, view in enumerate(views):
            face = detected(ours._landmarker, view, time_ms)
            told = theirs._landmarker.detect_for_video(mp.Image(mp.ImageFormat.SRGB, view), time_ms)
            mesh = told.face_landmarks[0]
            assert face.points.tolist() == [[mesh[n].x, mesh[n].y] for n in IBUG]
            assert face.blendshapes.tolist() == [shape.score for shape in told.face_blendshapes[0]]
        assert detected(ours._landmarker, np.zeros_like(view), 9) is None
