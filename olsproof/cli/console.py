"""What the commands share: their common options, finding their files, and writing to the terminal."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import click

from olsproof.output.escaping import printable, without_commands
from olsproof.output.terminal import headline, trouble
from olsproof.project.discovery import find_files
from olsproof.project.run import Run
from olsproof.project.settings import SettingsFinder

_SECONDS_BEFORE_PROGRESS = 0.5
_ERASE_LINE_AND_SHOW_CURSOR = "\r\x1b[2K\x1b[?25h"

paths_argument = click.argument("paths", nargs=-1, metavar="[PATH]...")
no_cache_option = click.option("--no-cache", is_flag=True, help="Neither read nor write .olsproof_cache/.")
jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Use at most N processes.  [default: all cores]"
)


class Refusal(click.ClickException):
    """The command cannot be carried out as given."""

    exit_code = 2

    def show(self, file: IO[Any] | None = None) -> None:
        say(headline("error", "", self.message), error=True)


def say(text: str, *, error: bool = False) -> None:
    """Write text whose parts are already `printable`, in colour on a terminal unless NO_COLOR is set."""
    stream = sys.stderr if error else sys.stdout
    colour = not os.environ.get("NO_COLOR") and (bool(os.environ.get("FORCE_COLOR")) or _is_capable(stream))
    click.echo(without_commands(text if colour else click.unstyle(text)), err=error, color=colour)


def _is_capable(stream: IO[Any]) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def say_wrote(what: str) -> None:
    say(f"Wrote {printable(what)}")


def files_to_check(paths: Sequence[str], finder: SettingsFinder) -> list[str]:
    if files := find_files(paths, finder):
        return files
    raise Refusal(
        f"nothing to check in {', '.join(paths) or 'this folder'}: it has no documents or derivations, "
        "or all are hidden, ignored or excluded. `olsproof init` writes an example."
    )


def say_trouble(run: Run, *, errors_too: bool = False) -> None:
    for line in trouble(run, errors_too=errors_too):
        say(line, error=True)


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[], None]]:
    """On a terminal a bar appears once the run has proved long, and goes when it ends."""
    if total < 2 or not _is_capable(sys.stderr):
        yield lambda: None
        return
    bar = click.progressbar(length=total, label="Checking", show_pos=True, hidden=True, file=sys.stderr)
    shown_from = time.monotonic() + _SECONDS_BEFORE_PROGRESS

    def advance() -> None:
        bar.hidden = time.monotonic() < shown_from
        bar.update(1)

    try:
        yield advance
    finally:
        if not bar.hidden:
            click.echo(_ERASE_LINE_AND_SHOW_CURSOR, nl=False, err=True)
