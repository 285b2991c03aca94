"""The built-in tracker's search: `python tests/benchmarks/landmark_search.py DATA`.

A photo counts if the pipeline's follower sees a face in it at the first try. Times are CPU times.
"""

import argparse
import csv
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from eyesign.core.face.following import FaceFollower
from eyesign.core.types import Face
from eyesign.core.video.reader import VideoReader
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.trackers.local_gp import LocalGpTracker

RATE_HZ, ROOM_S = 15, 12


def photos(folder, tracker):
    with (folder / "labels.csv").open(newline="") as file:
        rows = [r for r in csv.DictReader(file) if r["split"] == "dev" and r["label"] != "unsure"]
    seen, shown, started = Counter(), Counter(), time.thread_time()
    for row in rows:
        face = FaceFollower(tracker).locate(read_picture(folder / row["image"]), 0)
        groups = ("all", row["age"], row["label"])
        shown.update(groups)
        seen.update(groups if isinstance(face, Face) else ())
    print(", ".join(f"{group} {seen[group]} of {shown[group]}" for group in sorted(shown)))
    print(f"{(time.thread_time() - started) / len(rows):.2f} s a photo")


def empty_room(name, images, tracker):
    follower, spent_s, seen = FaceFollower(tracker), 0, 0
    for step, image in enumerate(images):
        noise = np.empty(image.shape, np.int16)
        cv2.randn(noise.reshape(len(image), -1), 0, 3)
        noisy, started = cv2.add(image, noise, dtype=cv2.CV_8U), time.thread_time()
        seen += isinstance(follower.locate(noisy, step / RATE_HZ), Face)
        spent_s += time.thread_time() - started
    print(f"{name}: {spent_s / ROOM_S:.0%} of a core, a face in {seen} frames")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rooms-only", action="store_true")
    options, tracker = parser.parse_args(), LocalGpTracker()
    cv2.setNumThreads(1)
    folder = options.data / "spontaneous" / "stills"
    # The first face pays for fitting the global processes.
    FaceFollower(tracker).locate(read_picture(folder / "dmsir_0000.jpg"), 0)
    with VideoReader(options.data / "clips" / "no_face_bottles.mp4") as reader:
        room = [frame.image for frame in islice(reader.frames(), 0, 2 * RATE_HZ * ROOM_S, 2)]
    empty_room("A still room", room[:1] * len(room), tracker)
    empty_room("A hand moves bottles", room, tracker)
    if not options.rooms_only:
        photos(folder, tracker)
