"""ICT-FaceKit's head in VALID's skins. Units are cm: x to the person's left, y up, z forward."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from eyesign.core.errors import EyesignError
from eyesign.core.types import Floats, Image
from eyesign.training.rendering.expressions import Expression
from eyesign.training.rendering.wrinkles import Wrinkles, bump

HELD_OUT_FAMILY = 6
"""The skins of the demo video and of the benchmarks' rendered people. Training never sees them."""

_SKIN_MATERIALS, _EYE_MATERIALS = (0, 1), (4, 2)
# Landmarks in the middle of the upper and of the lower lid, for the right eye and the left.
_LIDS = (([37, 38], [41, 40]), ([43, 44], [47, 46]))
_EYE_X = 3.15


@dataclass(frozen=True)
class HeadShape:
    """One made-up person."""

    vertices: Floats
    skin: Image
    wrinkles: Wrinkles
    lashes: float
    """Their length in cm."""
    hooding: float
    """How far a squeeze pushes the skin under the brow over the lid, 0-1."""


class Rig:
    def __init__(self, folder: Path) -> None:
        """`folder` holds `ict/ict.npz`, `valid/valid.npz` and `valid/textures/`."""
        try:
            with np.load(folder / "ict" / "ict.npz") as file:
                ict = dict(file)
            with np.load(folder / "valid" / "valid.npz") as file:
                names, families = file["names"].tolist(), file["texture_family"].tolist()
        except (OSError, ValueError) as error:
            raise EyesignError(f"Cannot read the head rigs in {folder}: {error}") from error
        self._textures = folder / "valid" / "textures"
        self._skins: dict[str, Image] = {}
        self._families = dict(zip(names, families, strict=True))
        material = ict["face_material"]
        self.neutral: Floats = ict["neutral"]
        self.uv: Floats = ict["uv_valid"]
        self.landmarks: NDArray[np.int32] = ict["landmarks68"]
        self.triangles: NDArray[np.int32] = ict["faces"][
            np.isin(material, _SKIN_MATERIALS + _EYE_MATERIALS)
        ]
        self._eyeballs = [np.unique(ict["faces"][material == each]) for each in _EYE_MATERIALS]
        self.is_eyeball = np.zeros(len(self.neutral), np.float32)
        self.is_eyeball[np.concatenate(self._eyeballs)] = 1
        self._identities = ict["identity_basis"][:50].astype(np.float32)
        self._ages = ict["age_deltas"].astype(np.float32)
        deltas = ict["expression_deltas"].astype(np.float32)
        self._shapes = dict(zip(ict["expression_names"].tolist(), deltas, strict=True))
        self._bunching = [self._bunch(side) for side in (-1, 1)]

    def _bunch(self, side: int) -> Floats:
        """What the rig lacks: skin folding over the lid, the lower lid arching, brows knitting."""
        x, y, z = self.neutral.T
        near = bump(x, side * _EYE_X, 1.9) * (z > -1.5) * (1 - self.is_eyeball)
        above, below = near * bump(y, 1.15, 0.75), near * bump(y, -1.2, 0.7)
        hood = np.column_stack([-side * 0.2 * above, -0.55 * above, 0.3 * above])
        arch = bump(x, side * _EYE_X, 1.1) * near * bump(y, -0.2, 1.0)
        lift = np.column_stack([-side * 0.2 * below, 0.2 * below + 0.16 * arch, 0.25 * below])
        head = bump(x, side * 1.7, 1.3) * bump(y, 2.0, 1.1) * (z > 0) * np.tanh(2 * np.abs(x))
        knit = np.column_stack([-side * 0.4 * head, -0.3 * head, 0.25 * head])
        return np.array([hood, lift, knit], np.float32)

    def skin(self, name: str) -> Image:
        if name not in self._skins:
            encoded = np.fromfile(self._textures / f"{name}.jpg", np.uint8)
            full = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))
            smaller = cv2.resize(full, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
            self._skins[name] = np.asarray(smaller, np.uint8)
        return self._skins[name]

    def random_head(self, rng: np.random.Generator, held_out: bool = False) -> HeadShape:
        """An adult, or about half of the time a child or a baby."""
        names = [n for n, f in self._families.items() if (f == HELD_OUT_FAMILY) == held_out]
        youth = rng.uniform(0.5, 1) if rng.random() < 0.45 else 0.0
        baby = youth * rng.random() ** 2
        return self.head(rng, str(rng.choice(names)), youth - baby, baby)

    def head(
        self, rng: np.random.Generator, skin: str, child: float, baby: float, oddness: float = 0.9
    ) -> HeadShape:
        """`oddness` is the spread of its shape around the mean head, in standard deviations."""
        weights = rng.normal(0, oddness, len(self._identities)).astype(np.float32)
        vertices = self.neutral + np.tensordot(weights, self._identities, 1)
        vertices += child * self._ages[0] + baby * self._ages[1]
        # Low brows at rest are what misleads the BlendShapes, so heads differ widely there.
        brows = rng.normal(0, 0.3 * oddness)
        vertices += brows * (self._shapes["browDown_L"] + self._shapes["browDown_R"])
        wrinkles = Wrinkles.random(rng, child + baby)
        lashes, hooding = rng.uniform(0.12, 0.55), rng.uniform(0.3, 1.1)
        return HeadShape(vertices.astype(np.float32), self.skin(skin), wrinkles, lashes, hooding)

    def pose(self, head: HeadShape, expression: Expression) -> Floats:
        """The head's vertices with that expression."""
        e = expression
        vertices = head.vertices + e.jaw * 0.6 * self._shapes["jawOpen"]
        for side, suffix in enumerate(("_R", "_L")):
            squeeze, inward = e.squeeze[side], e.gaze[0] * (1 - 2 * side)
            weights = {
                "eyeSquint": squeeze,
                "cheekSquint": 0.7 * squeeze + 0.3 * e.smile,
                "cheekRaiser": 0.35 * squeeze + 0.3 * e.smile,
                "browDown": e.frown[side],
                "noseSneer": 0.7 * e.sneer[side],
                "mouthUpperUp": 0.3 * e.sneer[side],
                "browInnerUp": 0.8 * e.brows_up,
                "browOuterUp": 0.8 * e.brows_up,
                "mouthSmile": 0.8 * e.smile,
                "eyeLookDown" if e.gaze[1] > 0 else "eyeLookUp": abs(e.gaze[1]),
                "eyeLookIn" if inward > 0 else "eyeLookOut": abs(inward),
            }
            for name, weight in weights.items():
                if weight:
                    vertices += weight * self._shapes[name + suffix]
            hood, lift, knit = self._bunching[side]
            vertices += squeeze * head.hooding * hood + squeeze * lift + e.frown[side] * knit
            # The shapes add without correctives, so the lids are brought to their gap last.
            blink, shut = self._shapes["eyeBlink" + suffix], e.shut[side]
            wanted = (1 - shut) * self._gap(head.vertices, side) - 0.04 * shut
            vertices += (wanted - self._gap(vertices, side)) / self._gap(blink, side) * blink
            vertices[self._eyeballs[side], 2] -= 0.3 * max(shut, 0) ** 4
        return np.asarray(vertices, np.float32)

    def _gap(self, vertices: Floats, side: int) -> float:
        upper, lower = (vertices[self.landmarks[lid], 1].mean() for lid in _LIDS[side])
        return float(upper - lower)
