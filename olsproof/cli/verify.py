"""`olsproof verify`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from olsproof.cli.console import (
    Refusal,
    files_to_check,
    jobs_option,
    no_cache_option,
    paths_argument,
    progress_bar,
    say,
    say_trouble,
)
from olsproof.output import FOR_PEOPLE, FORMATS, OF_FAILURES, render
from olsproof.project.baseline import with_baseline
from olsproof.project.discovery import is_excluded
from olsproof.project.run import Run, is_derivation
from olsproof.project.runner import Runner
from olsproof.project.settings import SettingsFinder
from olsproof.read.limits import FILE_BYTES


@click.command(
    short_help="Check documents and derivations.",
    epilog="Exit status: 0 if nothing failed, 1 if something did, 2 for bad usage or a file that cannot be used.",
)
@paths_argument
@click.option("--fix", is_flag=True, help="Rewrite each slip that has one clearly best fix.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and change nothing.")
@click.option("--format", "format_name", type=click.Choice(FORMATS), default="full", help="How to print the findings.")
@click.option("-v", "--verbose", is_flag=True, help="List every step with the reason for its verdict.")
@click.option(
    "--min-checked", type=click.FloatRange(0, 100), metavar="PERCENT", help="Fail if fewer steps are decided."
)
@click.option("--no-baseline", is_flag=True, help="Report the slips in the baseline too.")
@click.option("--force-exclude", is_flag=True, help="Apply the setting `exclude` to named files too.")
@click.option("--stdin-filename", default="-", metavar="PATH", help="The name, and so the format and settings, of `-`.")
@no_cache_option
@jobs_option
def verify(
    paths: tuple[str, ...],
    *,
    fix: bool,
    diff: bool,
    format_name: str,
    verbose: bool,
    min_checked: float | None,
    no_baseline: bool,
    force_exclude: bool,
    stdin_filename: str,
    no_cache: bool,
    jobs: int | None,
) -> None:
    """Check every step in documents and in Python derivations.

    A PATH is a file, a folder, or `-` for standard input. With none, the documents under the current folder are
    checked, and derivations/. A Python file is run only if it is named or is in derivations/.
    """
    finder = SettingsFinder()
    if min_checked is None:
        min_checked = finder.for_folder(Path()).min_checked
    piped = "-" in paths
    failures_only = format_name in OF_FAILURES and not verbose
    runner = Runner(
        finder, cached=not (no_cache or piped), failures_only=failures_only, jobs=jobs, progress=progress_bar
    )
    if piped:
        files = [stdin_filename]
        runner.files.replace(stdin_filename, _standard_input(paths, stdin_filename))
    else:
        files = [file for file in files_to_check(paths, finder) if not (force_exclude and is_excluded(file, finder))]

    if fix or diff:
        from olsproof.project.fixing import with_fixes

        run = with_fixes(runner, files, write=not (diff or piped))
    else:
        run = runner.run(files)
    if files and not run.results and not force_exclude:
        raise Refusal(f"nothing to check: no `Derivation` is made in {', '.join(files)}")
    run = (run if no_baseline else with_baseline(run, finder))._replace(min_checked=min_checked)

    if diff:
        sys.exit(_show_diff(run))
    # With `--fix -`, standard output is taken by the mended text.
    text_is_output = fix and piped
    if text_is_output:
        click.echo(run.files.content(stdin_filename), nl=False)
    findings = render(run, format_name, verbose=verbose)
    if format_name in FOR_PEOPLE:
        say(findings, error=text_is_output)
    else:
        click.echo(findings, err=text_is_output)
    say_trouble(run)
    sys.exit(run.exit_status())


def _standard_input(paths: tuple[str, ...], name: str) -> bytes:
    if len(paths) > 1:
        raise click.UsageError("`-` cannot be combined with other paths.")
    if is_derivation(name):
        raise click.UsageError("Standard input is read as a document, and never run as Python.")
    return sys.stdin.buffer.read(FILE_BYTES + 1)


def _show_diff(run: Run) -> int:
    from olsproof.output.diff import outlook, patch

    if run.rewrites:
        say("\n".join(map(patch, run.rewrites)))
    say(outlook(run), error=True)
    say_trouble(run)
    return max(run.exit_status(), 1 if run.rewrites else 0)
