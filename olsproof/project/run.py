"""What a whole run found, and whether that passes. Every output format is made from this."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from olsproof.findings import INTERNAL_ERROR, Edit, Finding, Problem, Result, Span, Verdict
from olsproof.project.files import Files
from olsproof.project.settings import SettingsError
from olsproof.read.limits import ReadError

UNREADABLE = "unreadable-file"
NOT_WRITTEN = "fix-not-written"
OPERATIONAL = (UNREADABLE, NOT_WRITTEN, INTERNAL_ERROR)  # rules for trouble with the run, and not with the maths


class Rewrite(NamedTuple):
    """A file as it was read, and with its fixes."""

    path: str
    old: bytes
    new: bytes
    fixes: int


class Run(NamedTuple):
    results: tuple[Result, ...]
    files: Files
    known: frozenset[Finding] = frozenset()  # failing steps that a baseline excuses
    rewrites: tuple[Rewrite, ...] = ()
    min_checked: float = 0

    def steps(self) -> Iterator[Finding]:
        return (step for result in self.results for step in result.steps)

    def problems(self) -> Iterator[Problem]:
        return (problem for result in self.results for problem in result.problems)

    def fails(self, step: Finding) -> bool:
        return step.fails and step not in self.known

    def share_checked(self) -> float:
        share = share_decided(tally(self.steps()))
        return 100.0 if share is None else share

    def shortfall(self) -> str:
        """Why the run is below the floor for the share of steps checked; empty if it is not."""
        if not self.min_checked or (share := self.share_checked()) >= self.min_checked:
            return ""
        return f"only {int(share * 10) / 10:g}% of the steps were checked, and `min-checked` is {self.min_checked:g}%"

    def exit_status(self) -> int:
        errors = {problem.rule for problem in self.problems() if problem.error}
        if errors & {UNREADABLE, NOT_WRITTEN}:
            return 2
        return 1 if errors or any(map(self.fails, self.steps())) or self.shortfall() else 0


def tally(steps: Iterable[Finding]) -> dict[Verdict, int]:
    counts = Counter(step.verdict for step in steps)
    verdicts: tuple[Verdict, ...] = ("proved", "tested", "refuted", "assumed", "unchecked")
    return {verdict: counts[verdict] for verdict in verdicts}


def share_decided(counts: dict[Verdict, int]) -> float | None:
    """Of the steps that claim something, the percentage that was decided. None if there are none."""
    claims = sum(counts.values()) - counts["assumed"]
    return 100 * (claims - counts["unchecked"]) / claims if claims else None


def certain_edits(step: Finding) -> tuple[Edit, ...]:
    """What `--fix` changes for this step. It never edits code, nor two files for one step."""
    if not (step.fix and step.fix.certain) or is_derivation(step.span.path):
        return ()
    return step.fix.edits if all(edit.span.path == step.span.path for edit in step.fix.edits) else ()


def failed(path: str, rule: str, message: str) -> Result:
    """The result of a file that could not be checked at all."""
    return Result(path, (), (Problem(Span(path, 1, 1, 1, 1), rule, message, error=True),))


def stopped_by(error: Exception, path: str) -> Result:
    if isinstance(error, ReadError | SettingsError):
        return failed(path, UNREADABLE, str(error))
    return failed(path, INTERNAL_ERROR, f"olsproof failed on this file: {error!r}")


def is_derivation(path: str | PurePath) -> bool:
    return str(path).lower().endswith(".py")
