"""Model-labelled landmarks: iBUG's 68 points, read off MediaPipe's face mesh."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import mediapipe as mp
import numpy as np
from mediapipe.tasks.python import BaseOptions, vision

from eyesign.core.types import Floats, Image
from eyesign.models.trackers import bundle

# Each point lies on the line through two vertices, this share of the way from the first. They are
# the pairs that came nearest to iBUG's own points on frontal faces of LFPW's training set.
# fmt: off
_POINTS = (
    (35, 127, 1.0), (93, 227, 0.7), (93, 177, 0.6), (192, 215, 1.2), (138, 192, -0.5),
    (136, 172, -0.3), (149, 208, -0.1), (148, 175, -0.4), (152, 175, -0.5), (377, 175, -0.4),
    (378, 428, -0.1), (365, 397, -0.3), (367, 416, -0.5), (416, 435, 1.2), (323, 401, 0.6),
    (323, 447, 0.7), (265, 356, 1.0),
    (30, 46, 1.4), (63, 105, 0.3), (66, 105, 0.5), (66, 107, 0.4), (55, 189, -0.5),
    (285, 413, -0.5), (296, 336, 0.4), (296, 334, 0.5), (293, 334, 0.3), (260, 276, 1.4),
    (193, 417, 0.5), (6, 195, 0.4), (3, 281, 0.5), (1, 4, 0.8),
    (75, 237, -0.1), (97, 242, 0.3), (1, 94, 1.5), (326, 462, 0.3), (305, 457, -0.1),
    (25, 161, 0.4), (158, 161, 0.6), (154, 158, 0.8), (133, 153, 0.3), (26, 144, 0.5),
    (23, 163, 0.7),
    (362, 380, 0.3), (381, 385, 0.8), (385, 388, 0.6), (255, 388, 0.4), (253, 390, 0.7),
    (256, 373, 0.5),
    (43, 61, 0.8), (40, 73, 0.6), (37, 82, 0.2), (11, 12, -0.4), (267, 312, 0.2), (270, 303, 0.6),
    (273, 291, 0.8), (314, 405, 1.3), (314, 315, -0.3), (14, 17, 1.1), (84, 85, -0.3),
    (84, 181, 1.3),
    (146, 191, 0.5), (37, 38, 1.5), (0, 13, 1.2), (267, 268, 1.5), (375, 415, 0.5),
    (315, 316, 1.4), (14, 16, 0.2), (85, 86, 1.5),
)
# fmt: on


@contextmanager
def mesh_finder() -> Iterator[Callable[[Image], Floats | None]]:
    """A function from a picture to its face's 468 x 3 vertices in pixels, if it has a face."""
    options = vision.FaceLandmarkerOptions(BaseOptions(model_asset_buffer=bundle.read()))

    def find(image: Image) -> Floats | None:
        faces = landmarker.detect(mp.Image(mp.ImageFormat.SRGB, image)).face_landmarks
        if not faces:
            return None
        height, width = image.shape[:2]
        mesh = np.array([(vertex.x, vertex.y, vertex.z) for vertex in faces[0][:468]])
        return np.asarray(mesh * (width, height, width) - 0.5, np.float32)

    with vision.FaceLandmarker.create_from_options(options) as landmarker:
        yield find


def ibug_points(mesh: Floats) -> Floats:
    points = [mesh[a, :2] + share * (mesh[b, :2] - mesh[a, :2]) for a, b, share in _POINTS]
    return np.array(points, np.float32)
