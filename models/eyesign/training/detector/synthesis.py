"""Takes of rendered people, and what is known of the eyes in any made-up expression."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from eyesign.core.types import Face, Floats, Grey, Image
from eyesign.training.detector.classes import ENDS, POSITIVE, FrameClass
from eyesign.training.detector.takes import (
    NO_CLASS,
    PATCH,
    PATCH_SPAN,
    UNKNOWN,
    Origin,
    Sample,
    Take,
    Truth,
    as_seen,
    patch_of,
)
from eyesign.training.rendering import expressions
from eyesign.training.rendering.expressions import Expression
from eyesign.training.rendering.faces import random_background
from eyesign.training.rendering.rig import Rig
from eyesign.training.rendering.scene import Shot, render

_C = FrameClass
VIEW = (PATCH[0] + 12, PATCH[1] + 12)
"""Faces are made at this size, and their patches are cut from that."""
_CENTRE = (VIEW[0] / 2, VIEW[1] / 2 + 3)
_FRAMES_PER_STATE = 2


def _truth(expression: Expression) -> tuple[Truth, Truth]:
    def eye(shut: float, squeeze: float, frown: float) -> Truth:
        tension = min(1.0, 0.8 * squeeze + 0.3 * frown)
        closed = float(np.clip((shut - 0.72) / 0.2, 0, 1))
        return Truth(closed * float(np.clip((tension - 0.27) / 0.4, 0, 1)), closed, tension)

    right, left = map(eye, expression.shut, expression.squeeze, expression.frown)
    return right, left


def acted(image: Image, points: Floats, expression: Expression, frame_class: int) -> Sample:
    """Return a picture of a made-up expression as a sample, which has no BlendShapes."""
    face = Face(points)
    closure = UNKNOWN if frame_class == NO_CLASS else float(frame_class in POSITIVE)
    eyes = as_seen(_truth(expression), face)
    return Sample(patch_of(image, face), None, eyes, closure, frame_class)


def _script(rng: np.random.Generator) -> Iterator[tuple[FrameClass, Expression]]:
    """Expressions for all 14 classes. Winks, smiles and downward gaze stand among the open eyes."""
    strength = rng.uniform(0.75, 1.15)
    intense, closed = expressions.squeezed(rng, strength), expressions.relaxed(rng)
    states = {
        _C.BROWS_RAISED: replace(expressions.awake(rng), brows_up=rng.uniform(0.5, 1)),
        _C.BROWS_LOWERED: expressions.frowning(rng),
        _C.OPEN: expressions.awake(rng),
        _C.SQUINT: expressions.squinting(rng),
        _C.CLOSED: closed,
        _C.MODERATE: closed.towards(intense, rng.uniform(0.45, 0.7) / strength),
        _C.INTENSE: intense,
    }
    for state, expression in states.items():
        for _ in range(1 if state is _C.BROWS_RAISED else _FRAMES_PER_STATE):
            yield state, expression
    yield _C.SQUINT, expressions.winking(rng)
    for way, (start, end) in ENDS.items():
        if way is _C.BLINK:
            blink = replace(states[start], shut=(1.0, 1.0), frown=(rng.uniform(0, 0.25),) * 2)
            yield from ((way, states[start].towards(blink, share)) for share in (0.6, 1, 0.9, 0.4))
        else:
            yield way, states[start].towards(states[end], 0.7 if way in POSITIVE else 0.5)


def rendered_person(rig: Rig, rng: np.random.Generator, name: str) -> Take:
    """One head acting all 14 classes in one place."""
    head, shot = rig.random_head(rng), replace(Shot.random(rng), roll=0)
    background = random_background(rng, VIEW)
    samples = []
    for frame_class, expression in _script(rng):
        moved = replace(shot, yaw=shot.yaw + rng.normal(0, 1), pitch=shot.pitch + rng.normal(0, 1))
        image, points = render(rig, head, expression, moved, background, _CENTRE, PATCH_SPAN)
        samples.append(acted(image, points, expression, frame_class))
    return Take(name, Origin.RENDER, samples)


def rendered_views(rig: Rig, rng: np.random.Generator, name: str, cloths: Grey) -> Take:
    """A few unrelated views of one head, mostly from the side, before some of `cloths`."""
    head, samples = rig.random_head(rng), []
    for _ in range(6):
        shot = replace(Shot.from_the_side(rng) if rng.random() < 0.8 else Shot.random(rng), roll=0)
        behind = np.dstack([cv2.resize(cloths[rng.integers(len(cloths))], VIEW)] * 3)
        expression = expressions.any_expression(rng)
        image, points = render(rig, head, expression, shot, behind, _CENTRE, PATCH_SPAN)
        samples.append(acted(image, points, expression, NO_CLASS))
    return Take(name, Origin.RENDER, samples)
