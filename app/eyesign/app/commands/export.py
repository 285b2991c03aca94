"""`eyesign export`."""

import gc
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from eyesign.app.commands.options import clearing_up, warn
from eyesign.app.terminal.printer import progress_bar
from eyesign.core.config import Format
from eyesign.core.errors import EyesignError


def export(
    form: Annotated[
        Format,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="eaf, boris and vtt hold one recording: the latest, unless named. pdf is the full "
            "log, handover is one night on one page, and visit is a report for a doctor.",
        ),
    ],
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE",
            help="The file to write. For eaf, boris and vtt, a folder gets one for each recording.",
        ),
    ],
    person: Annotated[str | None, typer.Option(metavar="NAME", help="Only this person.")] = None,
    recording: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Only this video's name, path or id. It may be repeated."
        ),
    ] = None,
    first: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="DATE",
            help="The first day, such as 2026-03-31. A handover's night begins on it.",
        ),
    ] = None,
    last: Annotated[
        str | None, typer.Option("--to", metavar="DATE", help="The last day, included.")
    ] = None,
    change: Annotated[
        str | None,
        typer.Option(
            metavar="DATE",
            help="For visit: compare the nights before and from this day, or day and time.",
        ),
    ] = None,
    pictures: Annotated[
        bool, typer.Option("--pictures", help="For visit: add a few pictures of the eyes.")
    ] = False,
) -> None:
    """Export the journal."""
    from eyesign.app.services import exporting
    from eyesign.core.requests import Selection

    first_day, last_day = _day(first), _day(last)
    if first_day and last_day and last_day < first_day:
        raise typer.BadParameter("--to is before --from.")
    if form is not Format.VISIT and (change is not None or pictures):
        raise typer.BadParameter("--change and --pictures are for --format visit.")
    if form is Format.HANDOVER and first_day and last_day and (last_day - first_day).days > 1:
        raise typer.BadParameter("A handover is of one night. Give its first day with --from.")
    if out.is_dir() and form not in exporting.ONE_RECORDING:
        raise typer.BadParameter(f"{out} is a folder. Name a file.", param_hint="--out")
    selection = Selection(person, tuple(recording) if recording else None, first_day, last_day)
    extras = exporting.Extras(compared=_day(change, timed=True), pictures=pictures)
    if form in exporting.PRINTED:
        from eyesign.app import qt
        from eyesign.core import settings

        chosen, problem = settings.load()
        if problem:
            warn(problem)
        qt.offscreen_application()
        qt.set_language(chosen.language)
    with ExitStack() as undo, clearing_up(), progress_bar("Exporting") as progress:
        # The rows hold no cycles, and looking for some among so many is slow.
        gc.disable()
        undo.callback(gc.enable)
        remark = exporting.export(form, selection, out, extras, progress)
    if remark:
        warn(remark)
    typer.echo(f"Wrote {out}")


def _day(text: str | None, timed: bool = False) -> date | None:
    from eyesign.core.system.dates import parse_day, parse_day_and_time

    try:
        return None if text is None else (parse_day_and_time if timed else parse_day)(text)
    except EyesignError as error:
        raise typer.BadParameter(str(error)) from error
