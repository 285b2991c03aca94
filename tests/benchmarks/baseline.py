"""What a user would write instead of eyesign: OpenCV reads every frame, and MediaPipe scores it."""

import os
import sys

import cv2
import mediapipe as mp
from mediapipe.tasks.python import BaseOptions, vision

if __name__ == "__main__":
    options = vision.FaceLandmarkerOptions(
        BaseOptions(f"{os.environ['EYESIGN_MODELS']}/face_landmarker.task"),
        vision.RunningMode.VIDEO,
        output_face_blendshapes=True,
    )
    capture = cv2.VideoCapture(sys.argv[1])
    with vision.FaceLandmarker.create_from_options(options) as landmarker:
        while (bgr := capture.read()[1]) is not None:
            image = mp.Image(mp.ImageFormat.SRGB, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))
            time_ms = round(capture.get(cv2.CAP_PROP_POS_MSEC))
            for shapes in landmarker.detect_for_video(image, time_ms).face_blendshapes:
                scores = {shape.category_name: shape.score for shape in shapes}
                print(time_ms, scores["eyeBlinkLeft"] * scores["browDownLeft"])
