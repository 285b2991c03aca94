"""Real videos as takes, seen through the product's own tracker."""

from collections.abc import Iterator

from eyesign.core.detection.pipeline import FaceSampler
from eyesign.core.face import blendshapes
from eyesign.core.face.following import FaceFollower
from eyesign.core.labels.evaluation import MARGIN_S
from eyesign.core.labels.files import LabelledVideo
from eyesign.core.types import RATE_HZ, CropShape, Face, Frame, Image, TrackedFace, Tracker
from eyesign.core.video.reader import VideoReader
from eyesign.training.detector.takes import PATCH, UNKNOWN, Origin, Sample, Take, Truth, patch_of

OPEN, SQUEEZED = Truth(0, 0), Truth(1, 1)

_BLINKS = [blendshapes.NAMES.index(f"eyeBlink{side}") for side in ("Right", "Left")]
# `eyeBlink` scores beyond which an eye is surely open or shut, or its face winks.
_OPEN_BELOW, _SHUT_ABOVE, _WINK_GAP = 0.3, 0.62, 0.25


def _sampler(tracker: Tracker) -> FaceSampler:
    return FaceSampler(FaceFollower(tracker), RATE_HZ, CropShape(PATCH))


def face_in(tracker: Tracker, image: Image) -> Face | None:
    """The one face in a photo."""
    seen = _sampler(tracker).sample(Frame.of(image))[0].seen
    return seen.face if isinstance(seen, TrackedFace) else None


def unsqueezed(face: Face) -> tuple[Truth, Truth]:
    """Each eye of a face that is known not to squeeze both."""
    if face.blendshapes is None:
        return Truth(), Truth()
    blinks = face.blendshapes[_BLINKS]

    def truth(blink: float) -> Truth:
        if blink - blinks.min() > _WINK_GAP:
            return Truth()
        return Truth(0, 0 if blink < _OPEN_BELOW else 1 if blink > _SHUT_ABOVE else UNKNOWN)

    return truth(blinks[0]), truth(blinks[1])


def video_takes(tracker: Tracker, video: LabelledVideo) -> Iterator[Take]:
    """One take for each stretch in which the face is followed."""
    sampler = _sampler(tracker)
    samples: list[Sample] = []
    with VideoReader(video.path) as reader:
        for frame in reader.frames():
            for step in sampler.sample(frame):
                if isinstance(step.seen, TrackedFace):
                    samples.append(_video_sample(frame, step.seen.face, video))
                elif samples:
                    yield Take(video.person, Origin.VIDEO, samples)
                    samples = []
    if samples:
        yield Take(video.person, Origin.VIDEO, samples)


def _video_sample(frame: Frame, face: Face, video: LabelledVideo) -> Sample:
    time_s, labelled = frame.time_s, video.closures + video.unsure
    if any(start <= time_s <= end for start, end in video.closures):
        eyes, closure = (SQUEEZED, SQUEEZED), 1.0
    elif any(start - MARGIN_S <= time_s <= end + MARGIN_S for start, end in labelled):
        eyes, closure = (Truth(), Truth()), UNKNOWN
    else:
        eyes, closure = unsqueezed(face), 0.0
    return Sample(patch_of(frame.image, face), face.blendshapes, eyes, closure)
