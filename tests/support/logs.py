"""Fills a journal through the same recorder that watching and analysis use."""

import json
import uuid
from dataclasses import replace

from eyesign.core.detection.episodes import EventFinder
from eyesign.core.journal import events, places, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.recorder import EventRecorder
from eyesign.core.records import Recording, Who
from eyesign.core.stats.history import history_of
from eyesign.core.types import Event, GapReason, Prediction, Step, Target
from eyesign.core.video.fingerprint import fingerprint

SETTINGS = json.dumps({"threshold": 0.5, "eyes": "both", "aim": json.loads(Target().to_json())})
RATE = 10
AWKWARD = [
    "=1+1",
    "<b>&",
    "日本語のメモ",
    "two\n\nlines",
    'a";=1+1',
    "＝1＋1",
    "- left side",
    "a --> b",
]


def record(journal, started, length_s, episodes=(), gaps=(), person="Aiko", **about):
    """A recording with these episodes and these stretches of no face, each a (start_s, end_s)."""
    recording = Recording(
        uuid.uuid4().hex, "night.mp4", person, started, False, None, "model-1", SETTINGS
    )
    recorder = EventRecorder(replace(recording, **about), EventFinder(0.5, 1 / RATE))
    for start_s, end_s in sorted([*episodes, *gaps]):
        if (start_s, end_s) in gaps:
            for time_s in (start_s, end_s - 1 / RATE):
                recorder.add(Step(time_s, GapReason.NO_FACE))
        else:
            for n in range(round((end_s - start_s) * RATE)):
                recorder.add(_seen(start_s + n / RATE, 0.9))
        if end_s + 1 < length_s:
            recorder.add(_seen(end_s + 0.9, 0.0))
    if not gaps or max(gaps)[1] < length_s:
        recorder.add(_seen(length_s - 1 / RATE, 0.0))
    recorder.finish()
    recorder.write(journal)
    return recordings.get(journal, recorder.written.id)


def video(journal, path, episodes=(), gaps=(), person="Aiko", content=None):
    """A minute's recording of a file, which is made up unless it is there already."""
    if content or not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content or bytes(path))
    about = {"id": fingerprint(path), "name": path.name, "path": str(path)}
    return record(journal, 1_780_000_000, 60, episodes, gaps, person, **about)


def watch(journal, started, length_s, episodes=(), gaps=(), person="Aiko", **about):
    """A live recording, quickly and with no trace. Each episode starts so many seconds in and lasts
    two, and each gap is a (start_s, end_s, reason)."""
    recording = Recording(
        uuid.uuid4().hex, "Cot", person, started, True, None, "model-1", SETTINGS, length_s
    )
    with journal.transaction():
        recordings.save(journal, replace(recording, **about))
        for start_s in episodes:
            events.save(journal, recording.id, Event(start_s, start_s + 2, 0.9))
        for start_s, end_s, reason in gaps:
            gap = Event(start_s, end_s, reason=reason)
            events.save(journal, recording.id, gap)
    return recordings.get(journal, recording.id)


def history(journal, selection):
    return history_of(journal, selection, Who("Aiko"))


def record_many(count):
    with Journal() as journal:
        for n in range(count):
            record(journal, n, 10, [(1, 2)])


def annotate(journal, recording, index, verdict, **changes):
    episode = [item for item in events.reviewed(journal, recording) if not item.reason][index]
    events.save_annotation(journal, replace(episode.as_annotation(), verdict=verdict, **changes))


def _seen(time_s, score):
    return Step(time_s, Prediction(score, score > 0, score))


def answer(journal, recording, until_s, moment):
    """Acknowledge, at the computer, all that sounded before then."""
    waiting = [
        (recording.id, recording.started + event.start_s)
        for event in events.detected(journal, recording)
        if event.start_s < until_s and not (event.held_back or event.reason or event.acknowledged)
    ]
    places.answer_alarm(journal, "", waiting, moment, "computer")
