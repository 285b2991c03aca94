"""Google's mesh network by itself, for the faces that its Face Landmarker gives up on.

The landmarker tries one box, which on a turned, half-buried or foreshortened head is often the
wrong way round. The network also says how sure it is of a face, so here many boxes compete.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from eyesign.core.face import search
from eyesign.core.face.geometry import VIEW, cut, mapped, pose_of, view_matrix
from eyesign.core.types import FacePose, Floats, Image

# The mesh vertices nearest to the 68 iBUG points: jaw, brows, nose, eyes, outer and inner lips.
# fmt: off
IBUG = [
    127, 234, 93, 58, 172, 136, 149, 148, 152, 377, 378, 365, 397, 288, 323, 454, 356,
    70, 63, 105, 66, 107, 336, 296, 334, 293, 300,
    168, 197, 5, 4, 75, 97, 2, 326, 305,
    33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380,
    61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181, 78, 82, 13, 312, 308, 317, 14, 87,
]
# fmt: on
_SIZE = (VIEW, VIEW)
# A camera that looks along the bed squashes the face, so the picture is also tried stretched.
_STRETCHES = ((1.0, 1.0), (1.4, 1.0), (1.0, 1.4))
_TURNS, _BOXES_PER_STRETCH = 8, 4
# Logits of the network's belief in a face. Ears and fists reach 8, so a new face must pass that.
_SURE, _NEW, _FOLLOWED, _HOPELESS = 16.0, 9.0, 2.0, -14.0
# Folds of cloth can be believed too, and look squeezed. But fitted again and again, only a real
# face keeps its eyes in place.
_REFITS, _DRIFT_SPANS = 3, 0.1

Find = Callable[[Image], list[tuple[FacePose, float]]]


@dataclass(frozen=True)
class MeshFit:
    belief: float
    vertices: Floats
    """In pixels of the picture."""
    stretch: Floats

    @property
    def points(self) -> Floats:
        return self.vertices[IBUG]


class Mesh:
    def __init__(self, tflite: bytes, find: Find) -> None:
        self._net, self._find = cv2.dnn.readNetFromTFLite(np.frombuffer(tflite, np.uint8)), find

    def search(self, image: Image, region: FacePose) -> MeshFit | None:
        """The surest face in the square around `region` whose side is its span."""
        best = None
        for stretch in np.array(_STRETCHES, np.float32):
            for box in self._boxes(image, region, stretch):
                fit = self._fit(image, view_matrix(box, _SIZE, (2.6, 2.6), 0.3), stretch)
                if fit.belief > _HOPELESS:
                    fit = self._refit(image, fit)
                if fit.belief > (best.belief if best else _NEW):
                    best = fit
            if best and best.belief > _SURE:
                break
        return best if best and self._settles(image, best) else None

    def follow(self, image: Image, last: MeshFit) -> MeshFit | None:
        fit = self._refit(image, last)
        return fit if fit.belief > _FOLLOWED else None

    def _settles(self, image: Image, fit: MeshFit) -> bool:
        again = fit
        for _ in range(_REFITS):
            again = self._refit(image, again)
        drift = np.abs(again.points - fit.points)[36:48].max()
        return bool(drift < _DRIFT_SPANS * pose_of(fit.points).span)

    def _boxes(self, image: Image, region: FacePose, stretch: Floats) -> list[FacePose]:
        """The face detector's best guesses in the stretched picture, at different angles."""
        x, y = (stretch * (region.x, region.y)).tolist()
        guesses = []
        for turn in range(_TURNS):
            # A diagonal view must be wider to hold as much.
            side = region.span * float(stretch.max()) * (1.3 if turn % 2 else 1)
            view = view_matrix(FacePose(x, y, side, math.tau * turn / _TURNS), _SIZE, (1, 1), 0)
            found = self._find(cut(image, view / stretch[:, None], _SIZE, smooth=False))
            guesses += [(search.in_picture(pose, view), sureness) for pose, sureness in found]
        boxes: list[FacePose] = []
        for guess, _ in sorted(guesses, key=lambda guess: -guess[1]):
            if not any(
                search.same_face(guess, box) and math.cos(guess.angle - box.angle) > 0.9
                for box in boxes
            ):
                boxes.append(guess)
        return boxes[:_BOXES_PER_STRETCH]

    def _refit(self, image: Image, last: MeshFit) -> MeshFit:
        """Fit again in the view that the network was trained on: level, with half again around."""
        vertices = (last.vertices * last.stretch) @ (1, 1j)
        across = vertices[IBUG[45]] - vertices[IBUG[36]]
        level = across / abs(across)
        xs, ys = (vertices / level).real, (vertices / level).imag
        centre = complex(xs.min() + xs.max(), ys.min() + ys.max()) / 2 * level
        side = 1.5 * max(np.ptp(xs), np.ptp(ys))
        pose = FacePose(centre.real, centre.imag, side, float(np.angle(level)))
        return self._fit(image, view_matrix(pose, _SIZE, (1, 1), 0), last.stretch)

    def _fit(self, image: Image, view: Floats, stretch: Floats) -> MeshFit:
        matrix = view / stretch[:, None]
        self._net.setInput(cv2.dnn.blobFromImage(cut(image, matrix, _SIZE, smooth=False), 1 / 255))
        belief, vertices = self._net.forward(["Identity_1", "Identity"])
        flat = np.asarray(vertices, np.float32).reshape(-1, 3)[:, :2]
        return MeshFit(float(belief.item()), mapped(flat - 0.5, matrix), stretch)
