"""Rooms composed from real clips, in which it is known at every moment where the child is."""

import math
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from eyesign.core.config import TrackerKind
from eyesign.core.face.following import FaceFollower
from eyesign.core.face.geometry import cut, middle, pose_of, view_matrix
from eyesign.core.labels.files import read_labels
from eyesign.core.types import Area, EventKind, FacePose, Frame, Target
from eyesign.core.video.reader import VideoReader
from eyesign.models.loading import load_tracker

FPS, WIDTH, HEIGHT, SPAN = 10, 640, 360, 72
# A head is cut out as an oval of this many pixels.
OVAL = (176, 232)
BED, BESIDE, DOOR, FAR_DOOR = (190, 190), (460, 170), (770, 170), (-130, 170)


@dataclass
class Actor:
    heads: list
    closures: list

    def moment(self, time_s):
        """The clip plays there and back, so that nothing jumps."""
        last = len(self.heads) - 1
        return last - abs(round(time_s * FPS) % (2 * last) - last)


class Cast(dict):
    """Actors by the name of their clip."""

    def __init__(self, data):
        tables = (data / folder / "labels.csv" for folder in ("clips", "spontaneous/clips"))
        self._videos = {video.path.stem: video for table in tables for video in read_labels(table)}

    def __missing__(self, name):
        video, heads, matrix = self._videos[name], [], None
        with VideoReader(video.path) as reader:
            for frame in reader.frames():
                if matrix is None:
                    with closing(load_tracker(TrackerKind.MEDIAPIPE)) as tracker:
                        pose = pose_of(FaceFollower(tracker).locate(frame).points)
                    spans = (OVAL[0] / SPAN, OVAL[1] / SPAN)
                    matrix = view_matrix(FacePose(*middle(pose), pose.span, 0), OVAL, spans, -0.1)
                if frame.time_s >= len(heads) / FPS - 0.01:
                    heads.append(cut(frame.image, matrix, OVAL))
        self[name] = Actor(heads, video.closures)
        return self[name]


@dataclass
class Part:
    """`path` gives places by time. Outside its times, and in `hidden`, the face is not there."""

    actor: Actor
    path: dict
    child: bool = False
    still_until_s: float = 0.0
    hidden: tuple = (0, 0)
    scale: float = 1.0
    turns: int = 0

    def place(self, time_s):
        times = list(self.path)
        if not times[0] <= time_s <= times[-1] or self.hidden[0] <= time_s < self.hidden[1]:
            return None
        return tuple(
            np.interp(time_s, times, axis) for axis in zip(*self.path.values(), strict=True)
        )

    def moment(self, time_s):
        return self.actor.moment(max(0, time_s - max(self.still_until_s, next(iter(self.path)))))

    def squeezes(self, time_s):
        return any(start <= self.moment(time_s) / FPS <= end for start, end in self.actor.closures)


@dataclass
class Scene:
    """Later parts are in front of earlier ones."""

    length_s: float
    parts: list
    target: Target = field(default_factory=Target)
    night: bool = False

    def varied(self, number):
        """As it is; the child on one side and the others nearer; dim and grey; or close up."""
        parts = self.parts
        if number % 4 == 1:
            parts = [replace(p, turns=1) if p.child else replace(p, scale=1.15) for p in parts]
        if number % 4 == 3:
            parts = [replace(p, scale=1.4) for p in parts]
        return replace(self, parts=parts, night=number % 4 == 2)

    def with_the_bed_drawn(self):
        """With a box around the place where the child lies for longest."""
        child = next(part for part in self.parts if part.child)
        x, y = child.place(self.length_s - 1) or BED
        edges = ((x - 130) / WIDTH, (y - 130) / HEIGHT, (x + 130) / WIDTH, (y + 130) / HEIGHT)
        return replace(self, target=Target(Area(*np.clip(edges, 0, 1).tolist())))

    def remembered(self):
        """With the spot that was clicked on a night when the child lay 1.2 spans away."""
        child = next(part for part in self.parts if part.child)
        x, y = child.place(9) or BED
        return replace(
            self, target=Target(spot=((x + 50) / WIDTH, (y + 70) / HEIGHT), remembered=True)
        )

    def frames(self):
        rng = np.random.default_rng(0)
        wall = cv2.resize(rng.integers(90, 150, (5, 8, 3), np.uint8), (WIDTH, HEIGHT))
        noise = rng.normal(0, 2, (2 * HEIGHT, WIDTH, 1)).round().astype(np.int16).repeat(3, 2)
        for number in range(round(self.length_s * FPS)):
            image = wall.copy()
            for part in self.parts:
                if place := part.place(number / FPS):
                    _paste(image, part, part.moment(number / FPS), place)
            if self.night:
                image = cv2.transform(image, np.array([[0.4, 0.1, 0]] * 3))
            row = rng.integers(HEIGHT)
            yield Frame.of(cv2.add(image, noise[row : row + HEIGHT], dtype=cv2.CV_8U), number / FPS)

    def is_clear(self, child, time_s):
        place = child.place(time_s)
        if not place or abs(place[0] - WIDTH / 2) > WIDTH / 2 - child.scale * SPAN:
            return False
        in_front = self.parts[[part.child for part in self.parts].index(True) + 1 :]
        return all(
            math.dist(place, other) > part.scale * OVAL[0] / 2 + child.scale * SPAN
            for part in in_front
            if (other := part.place(time_s))
        )


def _paste(image, part, moment, place):
    head = part.actor.heads[moment]
    oval = np.zeros(head.shape[:2], np.uint8)
    centre = (OVAL[0] // 2, OVAL[1] // 2)
    cv2.ellipse(oval, centre, centre, 0, 0, 360, 255, -1)
    matrix = cv2.getRotationMatrix2D(centre, 90 * part.turns, part.scale)
    matrix[:, 2] += np.subtract(place, centre)
    head, oval = (cv2.warpAffine(each, matrix, (WIDTH, HEIGHT)) for each in (head, oval))
    cv2.copyTo(head, oval // 255, image)


def judge(scene, pipeline, samples=None):
    """Counts of steps and of squeezes, and a strip with a letter for every third of a second.

    A silent miss is a squeeze, clear or hidden, that raised no alert and of which less than half
    was logged as unobserved. `samples` are the scene's, if it has been tracked already.
    """
    steps = list(pipeline.score(samples or pipeline.track(scene.frames(), scene.target)))
    child = next(part for part in scene.parts if part.child)
    counts, letters, squeezes, squeezing = Counter(), [], [], False
    for step in steps:
        # A step is served by the first frame at or after it.
        time_s = math.ceil(step.time_s * FPS - 0.2) / FPS
        letter = step.reason.name[0].lower() if step.reason else "X"
        if step.prediction:
            seen = middle(pose_of(step.tracked.face.points))
            there = [p for p in scene.parts if p.place(time_s)]
            near = [p for p in there if math.dist(p.place(time_s), seen) < 0.7 * SPAN * p.scale]
            letter = "." if near and near[-1] is child else "X"
        clear = scene.is_clear(child, time_s)
        counts.update(clear=int(clear), watched=int(clear and letter == "."), wrong=letter == "X")
        letters.append(letter)
        was_squeezing, squeezing = squeezing, child.place(time_s) and child.squeezes(time_s)
        if squeezing and not was_squeezing:
            squeezes.append([])
        if squeezing:
            squeezes[-1].append(step)
    alerts = []
    for event in pipeline.events(steps):
        if event.kind is EventKind.CLOSURE:
            during = letters[round(event.start_s * 15) : round(event.end_s * 15)]
            counts["wrong alerts"] += "X" in during[:4]
            alerts += [] if "X" in during[:4] else [event]
    for squeeze in squeezes:
        start_s, end_s = squeeze[0].time_s, squeeze[-1].time_s
        # One that the scene's end or the clip's turning cuts short need not alert.
        if end_s - start_s > 0.4:
            found = any(a.start_s < end_s + 0.15 and a.end_s > start_s - 0.15 for a in alerts)
            logged = 2 * sum(bool(step.reason) for step in squeeze) >= len(squeeze)
            counts.update(squeezes=1, found=int(found), silent=int(not (found or logged)))
    return counts, "".join(letters[::5])


def lying(actor, start_s=0, place=BED, **more):
    return Part(actor, {start_s: place, 99: place}, child=True, **more)


def photo(actor, place=BESIDE):
    return Part(actor, {0: place, 99: place}, still_until_s=99)


KINDS = {
    "arrival": lambda child, other: Scene(
        18, [lying(child), Part(other, {4: DOOR, 6: BESIDE, 99: BESIDE})]
    ),
    "short visit": lambda child, other: Scene(
        14, [lying(child), Part(other, {4: BESIDE, 7: BESIDE})]
    ),
    "crossing in front": lambda child, other: Scene(
        16, [lying(child), Part(other, {3: DOOR, 8: FAR_DOOR})]
    ),
    "crossing behind": lambda child, other: Scene(
        14, [Part(other, {3: (740, 90), 8: (-100, 90)}), lying(child, place=(300, 230))]
    ),
    "leaning over": lambda child, other: Scene(
        22, [lying(child), Part(other, {3: DOOR, 5: BED, 9: BED, 10.5: BESIDE, 99: BESIDE})]
    ),
    "quick lean": lambda child, other: Scene(
        18, [lying(child), Part(other, {2: FAR_DOOR, 2.8: BED, 8: BED, 9: FAR_DOOR})]
    ),
    "child turns away": lambda child, other: Scene(
        20, [lying(child, hidden=(7, 13)), Part(other, {4: DOOR, 6: BESIDE, 99: BESIDE})]
    ),
    "still sleeper, passer": lambda child, other: Scene(
        18, [lying(child, still_until_s=9), Part(other, {3: DOOR, 5: BESIDE, 6: BESIDE, 8: DOOR})]
    ),
    "photo first": lambda child, other: Scene(25, [photo(other), lying(child, 5)]),
    "photo and child": lambda child, other: Scene(25, [photo(other), lying(child)]),
    "photo, child carried in": lambda child, other: Scene(
        25, [photo(other), Part(child, {4: FAR_DOOR, 6: BED, 99: BED}, child=True)]
    ),
    "photo uncovered": lambda child, other: Scene(
        22,
        [
            photo(other, BED),
            Part(child, {0: BED, 4: BED, 5: FAR_DOOR, 8: FAR_DOOR, 8.01: BESIDE, 99: BESIDE}, True),
        ],
    ),
    "carer leaves": lambda child, other: Scene(
        22, [lying(child), Part(other, {0: BESIDE, 0.5: BESIDE, 2.5: DOOR})]
    ),
    "sibling comes to bed": lambda child, other: Scene(
        18, [lying(child), Part(other, {5: DOOR, 7: BESIDE, 99: BESIDE}, turns=3, scale=0.9)]
    ),
}
"""Scenes in which an onlooker could tell who the child is."""

UNSETTLED = {
    "two from the start": lambda child, other: Scene(
        10, [lying(child), Part(other, {0: BESIDE, 99: BESIDE})]
    ),
    "other face first": lambda child, other: Scene(
        16, [Part(other, {0: BESIDE, 99: BESIDE}), lying(child, 5)]
    ),
    "sibling turns over": lambda child, other: Scene(
        14, [lying(child), Part(other, {5: BESIDE, 99: BESIDE})]
    ),
    "carried in to a sitter": lambda child, other: Scene(
        16,
        [Part(other, {0: BESIDE, 99: BESIDE}), Part(child, {4: FAR_DOOR, 6: BED, 99: BED}, True)],
    ),
}
"""Scenes that look the same with the two people's parts exchanged."""
