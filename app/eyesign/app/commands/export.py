"""`eyesign export`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from eyesign.core.config import Format
from eyesign.core.errors import EyesignError


def export(
    form: Annotated[
        Format,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="eaf, boris and vtt hold one recording: the latest, unless named.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="The file to write.")],
    person: Annotated[str | None, typer.Option(metavar="NAME", help="Only this person.")] = None,
    recording: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this video's name, path or id.")
    ] = None,
    first: Annotated[
        str | None,
        typer.Option("--from", metavar="DATE", help="The first day, such as 2026-03-31."),
    ] = None,
    last: Annotated[
        str | None, typer.Option("--to", metavar="DATE", help="The last day, included.")
    ] = None,
) -> None:
    """Export the journal."""
    from eyesign.app.services import exporting
    from eyesign.core.journal.query import Selection

    first_day, last_day = _day(first), _day(last)
    if first_day and last_day and last_day < first_day:
        raise typer.BadParameter("--to is before --from.")
    if form is Format.PDF:
        from eyesign.app.qt import offscreen_application

        offscreen_application()
    extract = exporting.export(form, Selection(person, recording, first_day, last_day), out)
    if not extract.recordings:
        typer.echo("Nothing was watched or analysed in this selection.", err=True)
    typer.echo(f"Wrote {out}")


def _day(text: str | None) -> date | None:
    from eyesign.core.system.dates import parse_day

    try:
        return None if text is None else parse_day(text)
    except EyesignError as error:
        raise typer.BadParameter(str(error)) from error
