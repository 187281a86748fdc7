"""What the two formats for people share: colours, headlines, one-line entries and the summary."""

from __future__ import annotations

from collections.abc import Iterator

from click import style

from olsproof.findings import INTERNAL_ERROR, Finding, Problem, Result
from olsproof.output.escaping import printable
from olsproof.output.wording import Note, counted, fixes_made, focus, level, message_of, notes, place, totals
from olsproof.project.run import OPERATIONAL, Run, certain_edits, is_derivation, tally

_COLOURS = {
    "proved": "green",
    "tested": "cyan",
    "refuted": "red",
    "assumed": "blue",
    "unchecked": "yellow",
    "error": "red",
    "warning": "yellow",
}


def coloured(text: str, kind: str) -> str:
    """`kind` is a verdict or a level."""
    return style(text, fg=_COLOURS[kind], bold=True)


def headline(kind: str, rule: str, message: str) -> str:
    return f"{coloured(f'{kind}[{rule}]' if rule else kind, kind)}: {printable(message)}"


def _entry(where: str, kind: str, rule: str, message: str) -> str:
    return f"{style(printable(where), bold=True)}: {headline(kind, rule, message)}"


def step_entry(step: Finding) -> str:
    return _entry(place(focus(step) if step.fails else step.span), step.verdict, step.rule, message_of(step))


def problem_entry(problem: Problem) -> str:
    where = problem.span.path if problem.rule in OPERATIONAL and problem.error else place(problem.span)
    return _entry(where, level(problem), problem.rule, problem.message)


def note_line(note: Note) -> str:
    label = f"   {note.label:<6}" if note.part else style(f"{note.label}:", bold=True)
    return f"{label} {printable(note.text)}"


def explained_entry(step: Finding) -> Iterator[str]:
    yield step_entry(step)
    if step.statement:
        yield f"    {note_line(Note('step', step.statement.text))}"
    yield from (f"    {note_line(note)}" for note in notes(step))


def authors_problems(result: Result) -> list[Problem]:
    """The problems that belong with the findings. The others go to standard error."""
    return [problem for problem in result.problems if problem.rule not in OPERATIONAL]


def trouble(run: Run, *, errors_too: bool = False) -> Iterator[str]:
    """What goes to standard error, whatever the format. `errors_too` is for commands that list no findings."""
    for problem in run.problems():
        if problem.rule in OPERATIONAL or (errors_too and problem.error):
            yield problem_entry(problem)
    yield from (step_entry(step) for step in run.steps() if step.rule == INTERNAL_ERROR)


def summary(run: Run, verbose: bool) -> Iterator[str]:
    yield from (_derivation_line(result) for result in run.results if is_derivation(result.path) and result.steps)
    if run.rewrites:
        yield f"Fixed {fixes_made(run)}."
    yield coloured(totals(run), "refuted" if run.exit_status() else "proved")
    if run.known:
        yield f"The baseline excuses {counted(len(run.known), 'step')}."
    if fixable := sum(1 for step in run.steps() if run.fails(step) and certain_edits(step)):
        yield f"--fix can mend {counted(fixable, 'step')}; --diff shows how."
    if not verbose and any(step.verdict == "unchecked" for step in run.steps()):
        yield "--verbose says why a step is unchecked."
    if shortfall := run.shortfall():
        yield headline("error", "", shortfall)


def _derivation_line(result: Result) -> str:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in tally(result.steps).items() if count)
    name = printable(f"{result.path}: {result.title}" if result.title else result.path)
    return f"{style(name, bold=True)}: {counts}"
