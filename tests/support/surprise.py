"""A rendered head that raises its brows three times, which raises no alert. Tracked only once."""

import uuid
from dataclasses import replace
from functools import cache
from itertools import takewhile
from types import SimpleNamespace

from eyesign.core.config import PipelineConfig
from eyesign.core.detection.alarm_rules import RuleCounter
from eyesign.core.journal import recordings, writes
from eyesign.core.journal.recorder import EventRecorder
from eyesign.core.monitor.recording import LiveRecording
from eyesign.core.person import AlarmRules, Person
from eyesign.core.records import Recording
from eyesign.core.types import Target
from eyesign.core.video.fingerprint import fingerprint
from eyesign.core.video.reader import VideoReader
from eyesign.models.loading import load_pipeline
from support.sample import SIGNS_VIDEO

SIGNS = [(4.3, 5.7), (7.9, 9.7), (11.3, 13.7)]
STARTED = 1_780_000_000.0


@cache
def pipeline():
    return load_pipeline(PipelineConfig(), Person("Aiko"))


@cache
def steps():
    with VideoReader(SIGNS_VIDEO) as reader:
        frames = takewhile(lambda frame: frame.time_s < 14.4, reader.frames())
        return list(pipeline().score(pipeline().track(frames)))


def which(moment):
    """The numbers of the signs that it overlaps."""
    return [n for n, (a, b) in enumerate(SIGNS) if a < moment.end_s and moment.start_s < b]


def recording(**about):
    made = (uuid.uuid4().hex, "Cot", "Aiko", STARTED, True, None, pipeline().model)
    return replace(Recording(*made, pipeline().settings(Target())), **about)


def analysed(journal, **about):
    """Unless it is given another `id`, the file is known to be unchanged."""
    path = SIGNS_VIDEO
    as_a_file = {"id": fingerprint(path), "live": False, "name": path.name, "path": str(path)}
    recorder = EventRecorder(recording(**as_a_file | about), pipeline().event_finder())
    for step in steps():
        recorder.add(step)
    recorder.finish()
    recorder.write(journal)
    return recordings.get(journal, recorder.written.id)


class SeeingCamera:
    """As much of a `CameraMonitor` as marking and keeping read, fed with steps already scored."""

    def __init__(self, journal, **about):
        self.journal, self.recording = journal, recording(**about)
        self.recordings = (LiveRecording(self.recording, pipeline(), 0.0, RuleCounter()),)
        self.recorder, self.until_s = self.recordings[0].recorder, 0.0
        self.camera, self.worker = SimpleNamespace(title="Aiko"), SimpleNamespace(is_file=False)
        self.recorder.write(journal)

    def see(self, steps):
        for step in steps:
            self.recordings[-1].add(replace(step, time_s=self.until_s), AlarmRules(), STARTED)
            self.until_s += 1 / pipeline().rate_hz
        self.recorder.write(self.journal)


class AtOnce:
    """Stands for the `Writer`: each write goes through its stored form, but on this thread."""

    problem = None

    def __init__(self, journal):
        self.journal = journal

    def put(self, write, *arguments):
        writes.apply(self.journal, writes.encode(write, arguments))

    def promise(self, _subject, *call):
        self.put(*call)

    def catch_up(self, _timeout_s):
        pass
