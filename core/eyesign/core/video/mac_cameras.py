"""What OpenCV leaves undone on macOS: asking for permission, and saying which camera is which."""

import threading

from eyesign.core.errors import SourceError

# The watchdog gives a camera 30 s to open. The question stays on the screen for the next try.
_ANSWER_S = 20.0


def ask_permission() -> None:
    """Any thread may ask. Qt cannot: outside an app bundle it is refused without a question."""
    import AVFoundation

    devices, video = AVFoundation.AVCaptureDevice, AVFoundation.AVMediaTypeVideo
    status = devices.authorizationStatusForMediaType_
    if status(video) == AVFoundation.AVAuthorizationStatusNotDetermined:
        answered = threading.Event()
        devices.requestAccessForMediaType_completionHandler_(video, lambda _: answered.set())
        answered.wait(_ANSWER_S)
    if status(video) != AVFoundation.AVAuthorizationStatusAuthorized:
        raise SourceError(
            "macOS has not allowed the camera: answer its question, "
            "or open System Settings, Privacy & Security, Camera"
        )


def numbers() -> dict[str, int]:
    """OpenCV's number for each unique id. It counts kinds of device that the enumerator skips."""
    import AVFoundation

    kinds = (AVFoundation.AVMediaTypeVideo, AVFoundation.AVMediaTypeMuxed)
    of_kind = AVFoundation.AVCaptureDevice.devicesWithMediaType_
    ids = sorted(str(device.uniqueID()) for kind in kinds for device in of_kind(kind))
    return {id: number for number, id in enumerate(ids)}
