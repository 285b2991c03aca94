"""Photographs a head: camera, light and skin."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from eyesign.core.types import Floats, Image
from eyesign.training.rendering import wrinkles
from eyesign.training.rendering.expressions import Expression
from eyesign.training.rendering.raster import FAR, cast_shadows, rasterise, vertex_normals
from eyesign.training.rendering.rig import HeadShape, Rig

_SPAN_CM = 9.0
_CAMERA_CM = 70.0
# Landmarks along each upper lid, in order of rising x.
_UPPER_LIDS = ([36, 37, 38, 39], [42, 43, 44, 45])


@dataclass(frozen=True)
class Shot:
    """How a head is seen. Angles are in degrees."""

    yaw: float = 0.0
    pitch: float = 0.0
    """Positive lowers the chin."""
    roll: float = 0.0
    light: tuple[float, float, float] = (0.25, 0.35, 1.0)
    """Towards the lamp: right, up, and towards the camera."""
    ambient: float = 0.5
    """The share of the light that comes from all around."""
    shine: float = 0.08

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Shot":
        return cls(
            yaw=float(np.clip(rng.normal(0, 17), -45, 45)),
            pitch=float(np.clip(rng.normal(0, 12), -30, 30)),
            roll=rng.normal(0, 6),
            light=(rng.normal(0, 0.7), rng.normal(0.45, 0.55), rng.uniform(0.4, 1.2)),
            ambient=rng.uniform(0.15, 0.7),
            shine=rng.uniform(0, 0.25),
        )

    @classmethod
    def from_the_side(cls, rng: np.random.Generator) -> "Shot":
        """From a three-quarter view to a full profile."""
        shot = cls.random(rng)
        return replace(shot, yaw=rng.choice([-1, 1]) * rng.uniform(40, 95), pitch=0.7 * shot.pitch)


def _lid_shade(
    x: Floats, y: Floats, points: Floats, head: HeadShape, expression: Expression
) -> Floats:
    """How much the lids' seam and the lashes darken the skin at posed positions `x`, `y`."""
    shade = np.ones_like(x)
    for side, lid in enumerate(_UPPER_LIDS):
        lid_x, lid_y = points[lid, 0], points[lid, 1]
        middle, reach = (lid_x[0] + lid_x[3]) / 2, (lid_x[3] - lid_x[0]) / 2
        near = (np.abs(x - middle) < reach + 0.8) & (np.abs(y - lid_y.mean()) < 1.3)
        across = (x[near] - middle) / reach
        curve = np.polyfit((lid_x - middle) / reach, lid_y, 2)
        above = y[near] - np.polyval(curve, np.clip(across, -1.1, 1.1))
        shut, squeeze = max(expression.shut[side], 0), min(expression.squeeze[side], 1)
        seam = np.exp(-((above / (0.07 + 0.06 * squeeze)) ** 2))
        seam *= np.clip((1.1 + 0.35 * squeeze - np.abs(across)) * 4, 0, 1)
        # Lashes point up from an open eye and down from a shut one, and a squeeze buries them.
        length = head.lashes * (1 - 0.55 * squeeze) * (0.6 - 1.6 * shut**2)
        out = above / np.copysign(max(abs(length), 0.08), length)
        hairs = 0.7 + 0.3 * np.sin(31 * (across - 0.15 * out * across)) * np.sin(13 * across)
        lashes = (out > 0) * np.clip(1.1 - out, 0, 1) * hairs * np.clip(2 - 2 * across**2, 0, 1)
        shade[near] *= (1 - 0.7 * seam) * (1 - 0.9 * lashes)
    return shade


def render(
    rig: Rig,
    head: HeadShape,
    expression: Expression,
    shot: Shot,
    background: Image,
    centre: tuple[float, float],
    span: float,
) -> tuple[Image, Floats]:
    """The head in front of `background`, and its 68 points.

    The point between the eyes lands on `centre`, and their outer corners are about `span` apart.
    """
    height, width = background.shape[:2]
    scale = span / _SPAN_CM
    posed = rig.pose(head, expression)
    angles = [shot.yaw, shot.pitch, shot.roll]
    turn = Rotation.from_euler("yxz", angles, degrees=True).as_matrix().astype(np.float32)
    turned = posed @ turn.T
    screen = turned.copy()
    magnified = scale * _CAMERA_CM / (_CAMERA_CM - turned[:, 2])
    screen[:, 0] = centre[0] + turned[:, 0] * magnified
    screen[:, 1] = centre[1] - turned[:, 1] * magnified
    on_sheet = rig.neutral[:, :2] * (1, -1) * wrinkles.PIXELS_PER_CM + np.array(wrinkles.SHEET) / 2
    per_vertex = [
        vertex_normals(turned, rig.triangles),
        rig.uv * head.skin.shape[1::-1],
        on_sheet,
        posed[:, :2],
        rig.is_eyeball,
    ]
    values = np.column_stack(per_vertex).astype(np.float32)
    depth, planes = rasterise(screen, rig.triangles, values, width, height)
    normal, (u, v, sheet_x, sheet_y, x, y, eyeball) = planes[:3], planes[3:]
    covered = depth > FAR
    depth = np.maximum(depth, -8)

    grooves = cv2.remap(head.wrinkles.depth(expression), sheet_x, sheet_y, cv2.INTER_LINEAR)
    grooves *= 1 - eyeball
    normal[0] += cv2.Sobel(grooves, cv2.CV_32F, 1, 0, scale=0.016 * scale)
    normal[1] -= cv2.Sobel(grooves, cv2.CV_32F, 0, 1, scale=0.016 * scale)
    normal /= np.sqrt((normal**2).sum(0)) + 1e-6

    light = np.array(shot.light, np.float32) / np.float32(np.linalg.norm(shot.light))
    halfway = light + np.array([0, 0, 1], np.float32)
    halfway /= np.linalg.norm(halfway)
    lit = wrinkles.blurred(cast_shadows(depth, light, scale), 0.12 * scale)
    direct = np.clip(np.tensordot(light, normal, 1) * 0.9 + 0.1, 0, 1) * lit
    hollow = np.clip(wrinkles.blurred(depth, 0.45 * scale) - depth, 0, 0.4)
    ambient = (0.75 + 0.25 * normal[2] + 0.15 * normal[1]) * (1 - 1.5 * hollow)
    shade = _lid_shade(x, y, posed[rig.landmarks], head, expression)
    shade *= np.clip(1 - 0.3 * grooves, 0.4, 1)
    diffuse = (shot.ambient * ambient + 1.2 * (1 - shot.ambient) * direct) ** 0.7 * shade
    facing = np.clip(np.tensordot(halfway, normal, 1), 0.5, 1)
    gloss = 255 * shot.shine * facing**24 * lit * shade

    colour = cv2.remap(head.skin, u, v, cv2.INTER_LINEAR) * diffuse[..., None] + gloss[..., None]
    image = np.where(covered[..., None], cv2.convertScaleAbs(colour), background)
    return np.asarray(cv2.GaussianBlur(image, (3, 3), 0.55), np.uint8), screen[rig.landmarks, :2]
