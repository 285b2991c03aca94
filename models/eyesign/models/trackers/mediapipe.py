"""MediaPipe's Face Landmarker, run on an upright view around one face."""

import ctypes
import io
import math
import os
import sys
import threading
import weakref
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import numpy as np

from eyesign.core.face.geometry import VIEW, cut, mapped, view_matrix
from eyesign.core.types import RATE_HZ, Face, FacePose, Floats, Image
from eyesign.models.trackers import bundle
from eyesign.models.trackers.mesh import IBUG, Mesh, MeshFit

# MediaPipe would load matplotlib and PortAudio for helpers that eyesign never calls, and they
# take most of its start-up. So it is shown empty modules in their place.
_UNUSED = {"matplotlib", "matplotlib.pyplot", "sounddevice"} - set(sys.modules)
sys.modules.update({name: ModuleType(name) for name in _UNUSED})
try:
    import mediapipe as mp
    from mediapipe.tasks.python import BaseOptions, vision
    from mediapipe.tasks.python.vision.face_landmarker import FaceLandmarkerResultC
finally:
    for _name in _UNUSED:
        del sys.modules[_name]

# The view leaves the face room to move. At this size the mesh network gets its full 256 pixels.
_SIZE, _SPANS, _DROP = (384, 384), (3.6, 3.6), 0.35
# Eye centres, which the face detector gives, are this much closer than the outer corners.
_SPAN_PER_EYE_GAP = 1.45
# The landmarker smooths over time, so it is told the usual time between steps.
_TICK_MS = round(1000 / RATE_HZ)
# Only the landmarker gives BlendShapes, so it is offered a recovered face again: soon,
# and then after every so many fits.
_HAND_BACK_FIRST, _HAND_BACK_EVERY = 3, 16
_loading = threading.Lock()


@contextmanager
def _hushed() -> Iterator[None]:
    """Drop the notes that MediaPipe prints while it loads. No setting turns them off."""
    if sys.stderr is None:
        yield
        return
    with _loading, Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept, 2)
            os.close(kept)


class MediaPipeTracker:
    @_hushed()
    def __init__(self) -> None:
        model = bundle.read()
        with zipfile.ZipFile(io.BytesIO(model)) as parts:
            finder = BaseOptions(model_asset_buffer=parts.read("face_detector.tflite"))
            self._mesh = Mesh(parts.read("face_landmarks_detector.tflite"), self.find)
        self._finder = vision.FaceDetector.create_from_options(
            vision.FaceDetectorOptions(base_options=finder)
        )
        # More than one face would turn smoothing off, and so change the BlendShapes.
        self._landmarker = vision.FaceLandmarker.create_from_options(
            vision.FaceLandmarkerOptions(
                base_options=BaseOptions(model_asset_buffer=model),
                running_mode=vision.RunningMode.VIDEO,
                num_faces=1,
                output_face_blendshapes=True,
            )
        )
        # Were the tasks collected along with the tracker, their threads would end first, and
        # closing them would wait for ever. This keeps them alive until they are closed.
        self._close = weakref.finalize(self, _close, self._finder, self._landmarker)
        self._close.atexit = False
        self._clock_ms = 0
        self._anchor: FacePose | None = None
        self._holding = False
        self._recovered: MeshFit | None = None
        self._recovered_fits = 0

    def find(self, view: Image) -> list[tuple[FacePose, float]]:
        found = []
        for detection in self._finder.detect(mp.Image(mp.ImageFormat.SRGB, view)).detections:
            right, left = (complex(point.x, point.y) * VIEW for point in detection.keypoints[:2])
            centre, across = (right + left) / 2, left - right
            span = max(abs(across) * _SPAN_PER_EYE_GAP, detection.bounding_box.width * 0.55)
            pose = FacePose(centre.real, centre.imag, span, math.atan2(across.imag, across.real))
            found.append((pose, float(detection.categories[0].score)))
        return found

    def track(self, image: Image, pose: FacePose) -> Face | None:
        if self._recovered is None:
            return self._landmark(image, pose)
        self._recovered = fit = self._mesh.follow(image, self._recovered)
        self._recovered_fits += 1
        if fit and self._recovered_fits % _HAND_BACK_EVERY == _HAND_BACK_FIRST:
            self.reset()
            face = self._landmark(image, pose)
            if face and np.abs(face.points - fit.points)[36:48].max() < 0.15 * pose.span:
                return face
            self._recovered = fit
        return Face(fit.points) if fit else None

    def recover(self, image: Image, region: FacePose) -> Face | None:
        self.reset()
        self._recovered, self._recovered_fits = self._mesh.search(image, region), 0
        return Face(self._recovered.points) if self._recovered else None

    def _landmark(self, image: Image, pose: FacePose) -> Face | None:
        # The view stays put while it can: smoothing would take its every move for the face's.
        moved = self._anchor is None or _strayed(pose, self._anchor)
        if self._anchor is None or moved:
            self._anchor = pose
        matrix = view_matrix(self._anchor, _SIZE, _SPANS, _DROP)
        view = cut(image, matrix, _SIZE, smooth=False)
        # A first fit starts from a rough box. The second starts from the first, and is steadier.
        if moved:
            self._fit(view, matrix)
        return self._fit(view, matrix)

    def reset(self) -> None:
        self._anchor = self._recovered = None
        if self._holding:
            # The landmarker forgets a face only by losing it.
            self._fit(np.zeros((*_SIZE, 3), np.uint8), np.eye(2, 3, dtype=np.float32))

    def close(self) -> None:
        self._close()

    def _fit(self, view: Image, matrix: Floats) -> Face | None:
        self._clock_ms += _TICK_MS
        found = detected(self._landmarker, view, self._clock_ms)
        self._holding = found is not None
        return found and Face(mapped(found.points * _SIZE[0] - 0.5, matrix), found.blendshapes)


def detected(landmarker: vision.FaceLandmarker, view: Image, time_ms: int) -> Face | None:
    """What `detect_for_video` finds, with points in fractions of the view.

    That method spends a sixth of its time on making objects of 478 points, while no other thread
    can run. So the library behind it is called, which is safe while its version is pinned.
    """
    picture, library = mp.Image(mp.ImageFormat.SRGB, view), landmarker._lib
    result = FaceLandmarkerResultC()
    library.MpFaceLandmarkerDetectForVideo(
        landmarker._handle, picture._image_ptr, None, time_ms, ctypes.byref(result)
    )
    try:
        if not result.face_landmarks_count:
            return None
        mesh, shapes = result.face_landmarks[0].landmarks, result.face_blendshapes[0]
        points = [(mesh[n].x, mesh[n].y) for n in IBUG]
        scores = [shape.score for shape in shapes.categories[: shapes.categories_count]]
        return Face(np.array(points, np.float32), np.array(scores, np.float32))
    finally:
        library.MpFaceLandmarkerCloseResult(ctypes.byref(result))


def _close(finder: vision.FaceDetector, landmarker: vision.FaceLandmarker) -> None:
    finder.close()
    landmarker.close()


def _strayed(pose: FacePose, anchor: FacePose) -> bool:
    return (
        math.hypot(pose.x - anchor.x, pose.y - anchor.y) > 0.5 * anchor.span
        or not 0.75 < pose.span / anchor.span < 1.3
        or math.cos(pose.angle - anchor.angle) < math.cos(math.radians(30))
    )
