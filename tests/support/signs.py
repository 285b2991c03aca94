"""Short videos in which somebody repeats something, small and at the detector's own rate."""

import json
from dataclasses import replace
from functools import cache, partial

import cv2

from eyesign.app.services.pipelines import pipeline_for
from eyesign.core.analysis.analysis import analyse
from eyesign.core.config import PipelineConfig
from eyesign.core.journal import events, people, recordings
from eyesign.core.records import Verdict, new_annotation
from eyesign.core.requests import Job
from eyesign.core.video.fingerprint import fingerprint
from support import logs
from support.sample import SIGNS_VIDEO
from support.videos import read_frames, there_and_back, write_video

USUAL = PipelineConfig()
FPS = 15


def small(images):
    """From 30 frames a second."""
    scale = min(1, 320 / images[0].shape[0])
    size = [round(side * scale / 2) * 2 for side in images[0].shape[1::-1]]
    return [cv2.resize(image, size, interpolation=cv2.INTER_AREA) for image in images[::2]]


@cache
def cut(path, start_s, end_s):
    return small(read_frames(path, start_s, end_s))[: round((end_s - start_s) * FPS)]


def film(path, images):
    return write_video(path, images, [n / FPS for n in range(len(images))])


def five_squeezes(path, squeeze, calm_s=0.0):
    """Each is the same 1.7 s: calm, into the squeeze, and back."""
    into, calm = small(squeeze[6:32]), there_and_back(small(squeeze[:8]), round(calm_s * FPS))
    return film(path, calm + (into + into[::-1]) * 5)


def analysed(journal, path, name="Aiko", config=USUAL, start=None):
    job = Job(path, people.named(journal, name).name, start=start)
    return analyse(job, journal, partial(pipeline_for, config), lambda *_: None)


def without_episodes(journal, path, count):
    """Stands for the analysis of `count` frames in which nothing was found."""
    settings = json.dumps(json.loads(logs.SETTINGS) | {"lesson": None})
    about = {"id": fingerprint(path), "path": str(path), "live": False, "settings": settings}
    logs.watch(journal, 0, count / FPS, model=pipeline_for(USUAL, None).model, **about)
    return recordings.get(journal, about["id"])


def frown():
    """2.2 s: a frown for the first second, and then a smile."""
    return cut(SIGNS_VIDEO, 15.0, 17.2)


def add(journal, recording, start_s, end_s, verdict=Verdict.REAL):
    """A missed episode."""
    new = new_annotation(recording.id, start_s, end_s)
    events.save_annotation(journal, replace(new, verdict=verdict, added=True))
