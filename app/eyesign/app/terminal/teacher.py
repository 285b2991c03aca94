"""Teaches from a terminal: the preview, and then the lesson or the reason why not."""

import shlex
import sys
import threading
from collections import Counter
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from eyesign.app.present import teaching as words
from eyesign.app.services import labelling, people
from eyesign.app.services.batch import Batch
from eyesign.app.services.episodes import Edit
from eyesign.app.services.previewer import sharing
from eyesign.app.services.teaching import TeachingService
from eyesign.app.terminal.analysing import analyze
from eyesign.app.terminal.printer import progress_bar
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import EyesignError
from eyesign.core.monitor.snapshot import stale_notice
from eyesign.core.records import Verdict
from eyesign.core.teaching.replay import Replay

_JOBS = 2


def teach(
    config: PipelineConfig,
    name: str,
    labels: Path | None,
    split: str | None,
    dry_run: bool,
    sign: str | None,
) -> None:
    """Print the preview and apply the lesson, or raise if there is none that can be used."""
    reviews, stopped = None, threading.Event()
    with ThreadPoolExecutor(_JOBS) as pool, ExitStack() as leaving:
        leaving.callback(stopped.set)
        replay = Replay(pool.map)
        if labels:
            batch = Batch(config, name, adapt=partial(sharing, replay))
            analyse = partial(analyze, batch, jobs=_JOBS)
            telling = partial(_print_verdicts, dry_run), partial(print, file=sys.stderr)
            reviews = labelling.label(config, name, labels, split, not dry_run, analyse, *telling)
        else:
            people.known(name)
        service = TeachingService(config, name, reviews, not dry_run, replay)
        show = leaving.enter_context(progress_bar("Preview"))

        def progress(share: float) -> None:
            # Ctrl+C reaches only the main thread, which then waits for the pool.
            if stopped.is_set():
                raise CancelledError
            show(share)

        preview = service.previewer.lesson(progress)
    said = [words.headline(preview), words.wanted(preview), *map(words.odd_one, preview.odd)]
    for line in filter(None, said + words.details(preview)):
        print(line, flush=True)
    if preview.refusal:
        if service.stale:
            print(stale_notice(service.name, service.stale), file=sys.stderr)
        raise EyesignError(f"Nothing was taught. {words.refusal(preview)}")
    if not service.is_new(preview, sign):
        print(f"This lesson is in use for {service.name} already.")
    elif dry_run:
        print("This was a dry run: the lesson was not applied.")
    else:
        service.teach(preview, sign)
        print(f"The lesson is now in use for {service.name}, also on cameras that are running.")
        again = f"eyesign analyze PATH... --person {shlex.quote(service.name)}"
        print(f"To analyse their videos again with it: {again}")


def _print_verdicts(dry_run: bool, edits: list[Edit]) -> None:
    added = sum(before is None and after.added for before, after in edits)
    given = Counter(after.verdict for _, after in edits)
    overruled = sum(bool(was and was.verdict not in (None, now.verdict)) for was, now in edits)
    counts = (
        f"Verdicts {'that the labels would give' if dry_run else 'from the labels'}: "
        f"{given[Verdict.REAL] - added} confirmed, {added} added, {given[Verdict.FALSE]} false, "
        f"{given[Verdict.UNSURE]} unsure."
        + (f" Earlier verdicts overruled: {overruled}." if overruled else "")
    )
    print(counts if edits else "The verdicts agree with the labels already.", flush=True)
