"""How eyesign starts another copy of itself."""

import sys


def command(*arguments: str) -> list[str]:
    # -P keeps a folder called `eyesign` in the working directory from being imported instead.
    program = [] if getattr(sys, "frozen", False) else ["-P", "-m", "eyesign.app"]
    return [sys.executable, *program, *arguments]
