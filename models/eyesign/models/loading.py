"""Builds the tracker and detector that a method names."""

from dataclasses import replace
from functools import partial

from eyesign.core.config import DetectorKind, PipelineConfig, TrackerKind
from eyesign.core.detection.spec import PipelineSpec
from eyesign.core.errors import EyesignError
from eyesign.core.journal import people
from eyesign.core.journal.database import Journal, JournalError
from eyesign.core.types import Detector, Eyes, Tracker
from eyesign.models.trackers import bundle


def usable(config: PipelineConfig) -> tuple[PipelineConfig, str | None]:
    """The method that can run on this computer, and a notice if it is not the one asked for."""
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
    config: PipelineConfig, eyes: Eyes = Eyes.BOTH, lesson: str | None = None
) -> Detector:
    """`lesson` is what teaching stored for this person, if anything."""
    if config.detector is DetectorKind.RULE:
        from eyesign.models.detectors.rule import RuleDetector

        return RuleDetector(config.gate, eyes)
    from eyesign.models.detectors.network import NetworkDetector

    if lesson is None:
        return NetworkDetector(config.model, config.gate, eyes)
    from eyesign.models.detectors.teaching import Lesson

    return NetworkDetector(config.model, config.gate, eyes, Lesson.from_json(lesson))


def load_pipeline(config: PipelineConfig, name: str | None) -> PipelineSpec:
    """All that is needed to watch the person of this name, with their profile and lesson."""
    config, notice = usable(config)
    detector = load_detector(config)
    try:
        with Journal(wait_s=2) as journal:
            person = people.named(journal, name)
            lesson = people.lesson_of(journal, person.name, detector.identity)
    except JournalError:
        # Watching with the usual settings is better than not watching.
        person, lesson = people.Person(name), None
    return PipelineSpec(
        make_tracker=partial(load_tracker, config.tracker),
        make_detector=partial(load_detector, config, person.eyes, lesson),
        config=config,
        person=person,
        model=detector.identity,
        lesson=lesson,
        rate_hz=detector.rate_hz,
        threshold=person.threshold(detector.threshold),
        notice=notice,
    )
