"""What the finder learns from: small views of photos and renders, with a target for each cell."""

import cmath
import math
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from rich.progress import track

from eyesign.core.face.geometry import cut, eyes_in_view, pose_of, view_matrix
from eyesign.core.types import Area, FacePose, Floats, Grey, greyed
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.trackers.finder import (
    CELL,
    CLOSE_SPAN,
    CLOSE_VIEW,
    Finder,
    Output,
    levelled_light,
)
from eyesign.training.detector.photos import FACELESS, Photo, eye_truths
from eyesign.training.rendering import expressions, props
from eyesign.training.rendering.rig import Rig
from eyesign.training.rendering.scene import Shot, render
from eyesign.training.rendering.sensor import Sensor

_SIZE = (CLOSE_VIEW, CLOSE_VIEW)
_MIDDLES = (np.arange(CLOSE_VIEW // CELL) + 0.5) * CELL - 0.5
_CELLS = _MIDDLES + 1j * _MIDDLES[:, None]
# Pictures are kept with about this many pixels across the eyes.
_KEPT_SPAN = 56
# Mistakes are searched for in views of this size.
_HUNTED = (208, 208)
# Each kind of picture's share of the heads. Faces that the mesh does not fit are the hard ones.
_SHARES = {"child": 0.3, "no mesh": 0.11, "expression": 0.2, "portrait": 0.19, "render": 0.2}


@dataclass(frozen=True)
class Scene:
    """One grey picture, and what is known of the faces in it."""

    kind: str
    grey: Grey
    head: FacePose | None
    suspects: Sequence[FacePose] = ()
    seen: Sequence[float] = ()
    """Whether the right eye and the left are in view: 1, 0 or NaN."""

    @property
    def people(self) -> Sequence[FacePose]:
        """The places that may show somebody, and so are no background."""
        return () if self.kind in FACELESS else self.suspects


def photo_scenes(photos: Iterable[Photo]) -> Iterator[Scene]:
    """Yield the photos as scenes, but for unplaced faces, which would pass for background."""
    for photo in photos:
        face = photo.face
        if photo.label == "doll" or not (face or photo.label in (*FACELESS, "unknown")):
            continue
        grey = greyed(read_picture(photo.path))
        scale = min(1, _KEPT_SPAN / pose_of(face.points).span) if face else 1
        small = np.asarray(cv2.resize(grey, None, None, scale, scale, cv2.INTER_AREA), np.uint8)
        suspects = [_scaled(pose, scale) for pose in photo.suspects]
        if face is None:
            yield Scene(photo.label, small, None, suspects)
            continue
        kinds = {"": "portrait", "spontaneous": "child", "bedside": "child"}
        kind = "no mesh" if face.blendshapes is None else kinds.get(photo.set_name, "expression")
        seen = [1 - eye.covered for eye in eye_truths(photo, face)]
        yield Scene(kind, small, _scaled(pose_of(face.points), scale), suspects, seen)


def _scaled(pose: FacePose, scale: float) -> FacePose:
    x, y = ((each + 0.5) * scale - 0.5 for each in (pose.x, pose.y))
    return FacePose(x, y, pose.span * scale, pose.angle)


def rendered_scenes(
    rig: Rig, rooms: Sequence[Scene], count: int, rng: np.random.Generator
) -> Iterator[Scene]:
    """Render heads before parts of `rooms`, most of them from the side."""
    for _ in track(range(count), "Rendering whole heads"):
        shot = Shot.from_the_side(rng) if rng.random() < 0.7 else Shot.random(rng)
        behind = np.dstack([_any_part(rooms, (176, 176), rng)] * 3)
        expression = expressions.any_expression(rng)
        image, points = render(rig, rig.random_head(rng), expression, shot, behind, (88, 80), 38)
        seen = [each if each in (0, 1) else math.nan for each in eyes_in_view(points)]
        grey = greyed(image)
        yield Scene("render", grey, pose_of(points), (), seen)


def _any_square(scene: Scene, rng: np.random.Generator) -> FacePose:
    height, width = scene.grey.shape
    side = math.exp(
        rng.uniform(math.log(30 if scene.head else 60), math.log(max(height, width, 80)))
    )
    return FacePose(rng.uniform(0, width), rng.uniform(0, height), side, rng.uniform(0, math.tau))


def _any_part(scenes: Sequence[Scene], size: tuple[int, int], rng: np.random.Generator) -> Grey:
    scene = scenes[int(rng.integers(len(scenes)))]
    return cut(scene.grey, view_matrix(_any_square(scene, rng), size, (1, 1), 0), size)


class ViewSampler:
    """Draws views of heads as a search or as following meets them, and views of anything else."""

    def __init__(self, scenes: Sequence[Scene], rng: np.random.Generator) -> None:
        self._rng = rng
        self._heads = [scene for scene in scenes if scene.head]
        self._faceless = [scene for scene in scenes if not scene.head]
        counts = Counter(scene.kind for scene in self._heads)
        self._odds = np.cumsum([_SHARES[scene.kind] / counts[scene.kind] for scene in self._heads])
        rooms = [scene for scene in self._faceless if scene.kind == "empty"]
        self._cloths = [_any_part(rooms, _SIZE, rng) for _ in range(40 * len(rooms))]
        self._roomy = [scene for scene in self._heads if scene.kind in ("child", "no mesh")]
        self._mistakes: deque[tuple[Scene, FacePose]] = deque(maxlen=3000)
        self._drawn: list[tuple[Scene, FacePose]] = []

    def draw(self, count: int) -> tuple[Floats, Floats]:
        """Return count x 1 x side x side views, and count x `Output` x cells targets or NaN."""
        self._drawn = [self._square() for _ in range(count)]
        views, targets = zip(*(self._view(*each) for each in self._drawn), strict=True)
        return np.array(views, np.float32)[:, None], np.array(targets, np.float32)

    def note(self, mistaken: Iterable[int]) -> None:
        """Keep the views of the last draw in which a head was imagined, to show them again."""
        self._mistakes.extend(self._drawn[index] for index in mistaken)

    def hunt(self, finder: Finder) -> None:
        """Search part of some picture, and keep the heads that it imagines."""
        rng = self._rng
        scenes = (self._faceless, self._faceless, self._roomy, self._heads)[rng.integers(4)]
        scene = scenes[rng.integers(len(scenes))]
        (height, width), turn = scene.grey.shape, rng.uniform(0, math.tau)
        x, y = rng.uniform(0.2, 0.8, 2) * (width, height)
        side = max(height, width) * math.exp(rng.uniform(-1.2, 0.1))
        matrix = view_matrix(FacePose(x, y, side, turn), _HUNTED, (1, 1), 0)
        view = cut(scene.grey, matrix, _HUNTED)
        real = [*scene.people, *filter(None, [scene.head])]
        for head in finder.search(view, Area(), [0]):
            pose = _in_view(head.pose, matrix, mirrored=False)
            apart = all(math.hypot(pose.x - p.x, pose.y - p.y) > 0.6 * p.span for p in real)
            if apart and head.confidence > -0.5:
                self._mistakes.append(
                    (scene, replace(pose, span=pose.span * CLOSE_VIEW / CLOSE_SPAN))
                )

    def _square(self) -> tuple[Scene, FacePose]:
        rng, pick = self._rng, self._rng.random()
        scene = self._heads[int(np.searchsorted(self._odds, rng.random() * self._odds[-1]))]
        if pick < 0.25 and self._mistakes:
            scene, square = self._mistakes[rng.integers(len(self._mistakes))]
            return scene, self._near(
                replace(square, span=square.span * CLOSE_SPAN / CLOSE_VIEW), 0.5
            )
        if pick < 0.31:
            scene = self._faceless[rng.integers(len(self._faceless))]
            if scene.suspects and rng.random() < 0.4:
                return scene, self._near(scene.suspects[int(rng.integers(len(scene.suspects)))])
        if pick < 0.34:
            return scene, _any_square(scene, rng)
        assert scene.head
        if pick < 0.37:
            return scene, self._near(
                replace(scene.head, angle=scene.head.angle + rng.uniform(2, 4.3))
            )
        if pick < 0.67:
            return scene, self._near(scene.head)
        side = scene.head.span * CLOSE_VIEW / math.exp(rng.uniform(math.log(14), math.log(34)))
        x, y = (scene.head.x, scene.head.y) + side * rng.uniform(-0.17, 0.17, 2)
        return scene, FacePose(x, y, side, scene.head.angle + rng.uniform(-1, 1))

    def _near(self, pose: FacePose, far: float = 1) -> FacePose:
        """The close view of a head that has moved a little."""
        x, y, zoom, turn = far * self._rng.normal(0, (0.12, 0.12, 0.12, 0.17))
        side = pose.span * math.exp(zoom) * CLOSE_VIEW / CLOSE_SPAN
        return FacePose(pose.x + x * pose.span, pose.y + y * pose.span, side, pose.angle + turn)

    def _view(self, scene: Scene, square: FacePose) -> tuple[Floats, Floats]:
        rng = self._rng
        across, down = np.exp(rng.normal(0, 0.08, 2))
        down *= rng.uniform(1.15, 1.9) if rng.random() < 0.14 else 1
        mirrored = rng.random() < 0.5
        matrix = view_matrix(square, _SIZE, (-across if mirrored else across, down), 0)
        if rng.random() < 0.25:
            # A camera at a slant shears the face.
            slant = rng.normal(0, 0.2) * matrix[:, 0]
            matrix[:, 1:] += np.outer(slant, (1, -CLOSE_VIEW / 2))
        inverse = np.asarray(cv2.invertAffineTransform(matrix), np.float32)
        view = cut(scene.grey, matrix, _SIZE).astype(np.float32)
        head = _in_view(scene.head, inverse, mirrored) if scene.head else None
        shown = head is not None and 9 < head.span < 55 and abs(head.angle) < 1.9
        # Props and pasting come to backgrounds too, or they would give a head away.
        anchor = (
            head
            if head and shown
            else FacePose(rng.uniform(25, 55), rng.uniform(25, 55), 24, rng.normal(0, 0.5))
        )
        layer = self._dressed(anchor, down / across, float(view.mean()))

        targets = np.full((len(Output), *_CELLS.shape), np.nan, np.float32)
        targets[Output.HEAD] = 0
        for pose in scene.people:
            suspect = _in_view(pose, inverse, mirrored)
            near = np.abs(_CELLS - complex(suspect.x, suspect.y)) < CELL + 0.5 * suspect.span
            targets[Output.HEAD, near & (suspect.span < 55)] = np.nan
        if head and shown:
            _mark(targets, head, scene.seen[:: -1 if mirrored else 1], layer)
        return levelled_light(
            Sensor(rng, _SIZE, anchor.span * 1.3, 0.6).film(layer.over(view))
        ), targets

    def _dressed(self, head: FacePose, squashed: float, skin: float) -> props.PropLayer:
        rng = self._rng
        turn = cmath.rect(head.span, head.angle)
        matrix = [
            [turn.real, -turn.imag / squashed, head.x],
            [turn.imag, turn.real / squashed, head.y],
        ]
        layer = props.PropLayer(_SIZE, np.array(matrix, np.float32))
        behind, cloth = (
            self._cloths[n].astype(np.float32) for n in rng.integers(len(self._cloths), size=2)
        )
        if rng.random() < 0.25:
            props.surroundings(layer, rng, behind)
        props.dress(layer, rng, skin, cloth, 0.75)
        return layer


def _in_view(pose: FacePose, inverse: Floats, mirrored: bool) -> FacePose:
    (a, b, x), (c, d, y) = inverse.tolist()
    cos, sin = math.cos(pose.angle), math.sin(pose.angle)
    across = complex(a * cos + b * sin, c * cos + d * sin) * (-1 if mirrored else 1)
    down = complex(b * cos - a * sin, d * cos - c * sin)
    span = pose.span * max(abs(across), 0.85 * abs(down))
    return FacePose(
        a * pose.x + b * pose.y + x, c * pose.x + d * pose.y + y, span, cmath.phase(across)
    )


def _mark(targets: Floats, head: FacePose, facing: Sequence[float], layer: props.PropLayer) -> None:
    """Write a head into the cells around it."""
    offsets = (complex(head.x, head.y) - _CELLS) / CELL
    reach = np.maximum(np.abs(offsets.real), np.abs(offsets.imag))
    targets[Output.HEAD, reach < 1.3] = np.nan
    if not (13 < head.span < 38 and abs(head.angle) < 1.1):
        return
    if (hidden := layer.face_hidden()) > 0.66:
        targets[Output.HEAD, reach < 1.3] = 0 if hidden > 0.9 else np.nan
        return
    covered = layer.hidden()
    seen = np.where(covered > 0.8, 0, np.where(covered > 0.4, np.nan, facing))
    targets[Output.HEAD, reach < 0.62] = 1
    near = reach < 0.9
    targets[Output.X, near], targets[Output.Y, near] = offsets.real[near], offsets.imag[near]
    rest = [math.log(head.span / CLOSE_SPAN), head.angle, *seen]
    targets[Output.SPAN :, near] = np.array(rest)[:, None]
