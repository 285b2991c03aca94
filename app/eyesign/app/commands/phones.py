"""`eyesign phones`."""

from typing import Annotated

import typer

from eyesign.core.errors import EyesignError


def phones(
    remove: Annotated[
        str | None, typer.Option(metavar="NAME", help="Cut this phone off, even while watching.")
    ] = None,
) -> None:
    """List the paired phones, or remove one."""
    from eyesign.app.phone import paired
    from eyesign.app.present import strings

    known = paired.everyone()
    if remove is None:
        lines = [f"{each.name}: last seen {strings.date_and_time(each.seen)}" for each in known]
        typer.echo("\n".join(lines) or "No phone is paired.")
    elif phone := next((each for each in known if each.name.casefold() == remove.casefold()), None):
        paired.remove(phone)
        typer.echo(f"{phone.name} was removed.")
    else:
        raise EyesignError(f"No paired phone is called “{remove}”.")
