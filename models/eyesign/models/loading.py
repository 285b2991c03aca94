"""Builds the tracker, the detector and the pipeline that a configuration names."""

from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from eyesign.core.config import DetectorKind, PipelineConfig, TrackerKind
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.errors import EyesignError
from eyesign.core.lessons import Stale
from eyesign.core.person import Eyes, Person
from eyesign.core.types import Detector, Tracker
from eyesign.models.trackers import bundle


def usable(config: PipelineConfig) -> tuple[PipelineConfig, str | None]:
    """What can run on this computer, and a notice if that is not what was asked for."""
    notice = None
    if config.tracker is TrackerKind.MEDIAPIPE:
        try:
            bundle.read()
        except EyesignError as error:
            if config.detector is DetectorKind.RULE:
                raise
            config = replace(config, tracker=TrackerKind.LOCAL_GP)
            notice = f"Using the built-in local-gp face tracker, which is less accurate. {error}"
    elif config.detector is DetectorKind.RULE:
        raise EyesignError("The rule detector needs the BlendShapes of --tracker mediapipe.")
    return config, notice


def load_tracker(kind: TrackerKind) -> Tracker:
    # Each of these imports takes a second or more, so only the one that is needed is made.
    if kind is TrackerKind.MEDIAPIPE:
        from eyesign.models.trackers.mediapipe import MediaPipeTracker

        return MediaPipeTracker()
    if kind is TrackerKind.LOCAL_GP:
        from eyesign.models.trackers.local_gp import LocalGpTracker

        return LocalGpTracker()
    from eyesign.models.trackers.fan import FanTracker

    return FanTracker()


def load_detector(
    config: PipelineConfig,
    eyes: Eyes = Eyes.BOTH,
    lesson: str | None = None,
    known: dict[int, Any] | None = None,
) -> Detector:
    """`lesson` is what teaching stored for this person, if anything."""
    if config.detector is DetectorKind.RULE:
        from eyesign.models.detectors.rule import RuleDetector

        return RuleDetector(config.gate, eyes)
    from eyesign.models.detectors.network import NetworkDetector

    if lesson is None:
        return NetworkDetector(config.model, config.gate, eyes, None, known)
    from eyesign.models.detectors.lesson import Lesson

    return NetworkDetector(config.model, config.gate, eyes, Lesson.from_json(lesson), known)


def load_pipeline(
    config: PipelineConfig, person: Person | None = None, lessons: Mapping[str, str] | None = None
) -> Pipeline:
    """Build a person's pipeline. `lessons` are theirs, by the identity of the model taught.

    A lesson fits no other model, so each person runs the newest one that they have taught. An
    empty lesson sets aside those of all earlier models.
    """
    (config, notice), person, lessons = usable(config), person or Person(), lessons or {}
    plain = Pipeline.of(load_detector(config))
    shipped = config.detector is DetectorKind.NETWORK and config.model is None
    stale = Stale.UNUSED if any(lessons.values()) and plain.model not in lessons else None
    if shipped and stale:
        from eyesign.models.detectors.folder import RELEASED

        for folder in reversed(RELEASED[:-1]):
            older = replace(config, model=folder)
            if (detector := load_detector(older)).identity in lessons:
                stale = Stale.MODEL if lessons[detector.identity] else None
                if stale:
                    config, plain = older, Pipeline.of(detector)
                break
    lesson = lessons.get(plain.model) or None
    return replace(
        plain,
        open_tracker=lambda: closing(load_tracker(config.tracker)),
        make_detector=partial(load_detector, config, person.eyes, lesson),
        config=config,
        person=person,
        lesson=lesson,
        # What was taught is faint, and is lost in a crop that an outdated mesh has placed.
        needs_blendshapes=plain.needs_blendshapes or bool(lesson),
        stand_in=notice is not None,
        stale=stale or (_doubt(lesson, person.eyes) if lesson else None),
    )


def _doubt(stored: str, eyes: Eyes) -> Stale | None:
    from eyesign.models.detectors.lesson import Lesson

    # A damaged lesson is reported by whoever uses it.
    with suppress(EyesignError):
        return Lesson.from_json(stored).doubt(eyes)
    return None
