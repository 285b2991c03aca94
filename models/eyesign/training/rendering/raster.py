"""A small software rasteriser."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from eyesign.core.types import Floats

FAR = -1000.0
"""The depth of pixels that no triangle covers. Nearer is greater."""


@njit(cache=True, fastmath=True)  # type: ignore[untyped-decorator]
def vertex_normals(vertices: Floats, triangles: NDArray[np.int32]) -> Floats:
    normals = np.zeros_like(vertices)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        for axis in range(3):
            i, j = (axis + 1) % 3, (axis + 2) % 3
            part = (vertices[b, i] - vertices[a, i]) * (vertices[c, j] - vertices[a, j])
            part -= (vertices[b, j] - vertices[a, j]) * (vertices[c, i] - vertices[a, i])
            normals[a, axis] += part
            normals[b, axis] += part
            normals[c, axis] += part
    for index in range(len(normals)):
        length = np.sqrt(normals[index, 0] ** 2 + normals[index, 1] ** 2 + normals[index, 2] ** 2)
        for axis in range(3):
            normals[index, axis] /= length + 1e-12
    return normals


@njit(cache=True, fastmath=True)  # type: ignore[untyped-decorator]
def rasterise(
    screen: Floats, triangles: NDArray[np.int32], values: Floats, width: int, height: int
) -> tuple[Floats, Floats]:
    """The depth (height x width) and K interpolated planes (K x height x width).

    `screen` is N x 3 (column, row, depth) and `values` is N x K.
    """
    depth = np.full((height, width), FAR, np.float32)
    planes = np.zeros((values.shape[1], height, width), np.float32)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        ax, ay, bx, by = screen[a, 0], screen[a, 1], screen[b, 0], screen[b, 1]
        cx, cy = screen[c, 0], screen[c, 1]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if area > -1e-9:
            continue
        left, right = max(0, int(np.ceil(min(ax, bx, cx)))), min(width, int(max(ax, bx, cx)) + 1)
        top, bottom = max(0, int(np.ceil(min(ay, by, cy)))), min(height, int(max(ay, by, cy)) + 1)
        for y in range(top, bottom):
            for x in range(left, right):
                wa = ((bx - x) * (cy - y) - (by - y) * (cx - x)) / area
                wb = ((cx - x) * (ay - y) - (cy - y) * (ax - x)) / area
                wc = 1 - wa - wb
                z = wa * screen[a, 2] + wb * screen[b, 2] + wc * screen[c, 2]
                if min(wa, wb, wc) < -1e-5 or z <= depth[y, x]:
                    continue
                depth[y, x] = z
                for k in range(values.shape[1]):
                    planes[k, y, x] = wa * values[a, k] + wb * values[b, k] + wc * values[c, k]
    return depth, planes


@njit(cache=True, fastmath=True)  # type: ignore[untyped-decorator]
def cast_shadows(depth: Floats, light: Floats, pixels_per_cm: float) -> Floats:
    """The share of a light (direction: right, up, forward) that reaches each pixel."""
    height, width = depth.shape
    lit = np.ones((height, width), np.float32)
    for cm in (0.3, 0.6, 1.0, 1.5, 2.2, 3.0):
        right, down = int(light[0] * cm * pixels_per_cm), int(-light[1] * cm * pixels_per_cm)
        for y in range(max(0, -down), min(height, height - down)):
            for x in range(max(0, -right), min(width, width - right)):
                blocked = depth[y + down, x + right] - depth[y, x] - light[2] * cm
                lit[y, x] = min(lit[y, x], max(0.0, 1 - blocked * 2.5))
    return lit
