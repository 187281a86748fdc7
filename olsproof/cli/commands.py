"""The `olsproof` command. Each subcommand has a module, which imports what it needs only when it runs."""

from __future__ import annotations

from typing import Any

import click

from olsproof import __version__
from olsproof.cli import INTERRUPTED
from olsproof.cli.baseline import baseline
from olsproof.cli.console import Refusal
from olsproof.cli.explain import explain
from olsproof.cli.init import init
from olsproof.cli.report import report
from olsproof.cli.verify import verify
from olsproof.project.settings import SettingsError


class _Commands(click.Group):
    """Gives every subcommand the same exit status for bad settings, for a file in the way, and for Ctrl-C."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SettingsError as error:
            raise Refusal(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone, as after `| head`
        except OSError as error:
            raise Refusal(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[verify, report, explain, baseline, init],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Start with `olsproof init` and then `olsproof verify`, or with `olsproof verify notes.md`.",
)
@click.version_option(__version__, "-V", "--version", message="olsproof %(version)s")
def olsproof() -> None:
    """Prove each step of a derivation, or show a counterexample and the fix."""


@olsproof.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients always pass it
def server() -> None:
    """Run the language server for an editor.

    It speaks the Language Server Protocol on standard input and output.
    """
    from olsproof.server import serve

    serve()
