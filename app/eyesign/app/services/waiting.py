"""The window's queue of files to analyse, and the worker process that goes through it."""

import math
import sys
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import psutil

from eyesign.app.services.batch import cause_of
from eyesign.app.services.pipelines import pipeline_for
from eyesign.app.services.storage import PATIENT_S, changing, with_journal
from eyesign.core.analysis.analysis import StillCopyingError, analyse
from eyesign.core.analysis.neighbours import Neighbours
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import RefusedError
from eyesign.core.journal import job_queue
from eyesign.core.journal.database import Journal
from eyesign.core.requests import Job
from eyesign.core.video.discovery import videos_in

MAX_FILES = 10_000
_CHECK_EVERY_S = 0.3

jobs = with_journal(job_queue.jobs)
fail_first = with_journal(job_queue.fail_first)


def enqueue(given: list[Path], like: Job) -> None:
    """Queue files and folders for analysis, with the person and target of `like`."""
    videos = [video for path in given for video in videos_in(path, MAX_FILES)]
    if not videos:
        raise RefusedError("There is no video in that folder.")
    if len(videos) > MAX_FILES:
        raise RefusedError("That is more than 10,000 videos. Open fewer at a time.")
    with changing(PATIENT_S) as journal:
        for video in videos:
            job_queue.add(journal, replace(like, path=video))


def withdraw(unwanted: list[Job]) -> None:
    with changing() as journal:
        for job in unwanted:
            job_queue.remove(journal, job)


def work(parent: int) -> None:
    """Analyse the queue while the window's process lives, at a priority that spares watching.

    Progress goes to standard output, a line at a time: the share done, a tab and the file's URI.
    """
    own, window, among = psutil.Process(), psutil.Process(parent), Neighbours()
    if sys.platform == "win32":
        own.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        own.nice(max(10, own.nice()))
    with Journal() as journal:
        while window.is_running() and (waiting := job_queue.waiting(journal)):
            among.expect(journal, waiting)
            with suppress(CancelledError):
                _work_on(waiting[0], journal, window, among)


def _work_on(job: Job, journal: Journal, window: psutil.Process, among: Neighbours) -> None:
    checked, again = -math.inf, None

    def progress(share: float) -> None:
        nonlocal checked
        if time.monotonic() - checked > _CHECK_EVERY_S:
            checked = time.monotonic()
            if job not in job_queue.jobs(journal, job.path) or not window.is_running():
                raise CancelledError
            print(f"{share:.5f}\t{job.path.as_uri()}", flush=True)

    try:
        progress(0)
        analyse(job, journal, partial(pipeline_for, PipelineConfig()), progress, among)
    except CancelledError:
        raise
    except StillCopyingError:
        # It goes to the back of the queue.
        again = job
        time.sleep(1)
    except Exception as error:
        again = replace(job, problem=cause_of(error))
    with journal.transaction():
        if job in job_queue.jobs(journal, job.path):
            job_queue.remove(journal, job)
            if again:
                job_queue.add(journal, again)
