"""A whole diagnostic for each failure: the place and its causes in the source, the counterexample and the fix."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from click import style

from olsproof.findings import Edit, Finding, Problem, Span
from olsproof.output.escaping import printable
from olsproof.output.terminal import authors_problems, coloured, explained_entry, headline, note_line, summary
from olsproof.output.window import window
from olsproof.output.wording import Note, contains, focus, level, message_of, notes, place
from olsproof.project.files import Files
from olsproof.project.run import Run, is_derivation


class _Mark(NamedTuple):
    span: Span
    message: str
    kind: str  # the verdict or level of the fault; empty for a place that only explains it


def render(run: Run, verbose: bool) -> str:
    lines: list[str] = []
    for result in run.results:
        for step in result.steps:
            if run.fails(step):
                lines += [*_diagnostic(step, run.files), ""]
            elif verbose:
                lines += [*explained_entry(step), ""]
        for problem in authors_problems(result):
            lines += [*_problem_diagnostic(problem, run.files), ""]
    return "\n".join([*lines, *summary(run, verbose)])


def _diagnostic(step: Finding, files: Files) -> Iterator[str]:
    main = focus(step)
    marks = [_Mark(span, message, step.verdict if contains(step.span, span) else "") for span, message in step.remarks]
    if not any(mark.span == main for mark in marks):
        marks.append(_Mark(main, "", step.verdict))
    edits = step.fix.edits if step.fix else ()
    gutter = len(str(max(span.end_line for span, *_ in (*marks, *edits))))
    yield headline(step.verdict, step.rule, message_of(step))
    yield from _excerpts(main, marks, files, gutter)
    if step.statement and is_derivation(step.span.path):
        yield note_line(Note("step", step.statement.text))
    shown = {_row(mark.span) for mark in marks if not mark.kind}
    premises = tuple(premise for premise in step.premises if not (premise.span and _row(premise.span) in shown))
    yield from map(note_line, notes(step._replace(premises=premises)))
    for _, on_one_line in groupby(sorted(edits, key=lambda edit: _order(edit.span)), lambda edit: _row(edit.span)):
        yield from _before_and_after(list(on_one_line), files, gutter)


def _problem_diagnostic(problem: Problem, files: Files) -> Iterator[str]:
    yield headline(level(problem), problem.rule, problem.message)
    mark = _Mark(problem.span, "", level(problem))
    yield from _excerpts(problem.span, [mark], files, len(str(problem.span.end_line)))


def _excerpts(main: Span, marks: list[_Mark], files: Files, gutter: int) -> Iterator[str]:
    """The marks in the fault's own file or cell, then those elsewhere under their own address."""
    yield f"{' ' * gutter}{_margin('-->')} {printable(place(main))}"
    here = (main.path, main.cell)
    for mark in sorted(marks, key=lambda mark: ((mark.span.path, mark.span.cell) != here, _order(mark.span))):
        if (mark.span.path, mark.span.cell) != here:
            yield f"{' ' * gutter}{_margin('-->')} {printable(place(mark.span))}"
        yield from _underlined(mark, files, gutter)


def _underlined(mark: _Mark, files: Files, gutter: int) -> Iterator[str]:
    span = mark.span
    rows = [(number, line) for number, line in enumerate(files.lines(span), span.line) if line.strip()]
    if len(rows) > 1 and rows[-1][0] == span.end_line and span.end_column == 1:
        rows.pop()  # the span stops before that line's first character
    if len(rows) > 3:
        rows = [rows[0], rows[-1]]
    for number, line in rows:
        start = span.column - 1 if number == span.line else len(line) - len(line.lstrip())
        shown = window(line, start, span.end_column - 1 if number == span.end_line else len(line.rstrip()))
        message = printable(mark.message) if number == rows[-1][0] else ""
        underline = f"{shown.underline('^' if mark.kind else '-')} {message}".rstrip()
        yield f"{_margin(f'{number:>{gutter}} |')} {''.join(shown)}"
        yield f"{_margin(' ' * gutter + ' |')} {coloured(underline, mark.kind) if mark.kind else _margin(underline)}"


def _before_and_after(edits: list[Edit], files: Files, gutter: int) -> Iterator[str]:
    """Edits that start on one line, shown as one change from the first to the last."""
    first, last = edits[0].span, edits[-1].span
    lines = files.lines(first._replace(end_line=last.end_line))
    text, start = " ".join(lines), first.column - 1
    end = len(text) - len(lines[-1]) + last.end_column - 1
    kept = [text[before.span.end_column - 1 : after.span.column - 1] for before, after in pairwise(edits)]
    new = "".join(edit.new + between for edit, between in zip(edits, [*kept, ""], strict=True))
    for sign, colour, marked in (("-", "red", None), ("+", "green", " ".join(new.splitlines()))):
        shown = window(text, start, end, marked=marked)
        changed = style(shown.marked, fg=colour, bold=True, underline=True)
        yield f"{_margin(f'{first.line:>{gutter}}')} {style(sign, fg=colour)} {shown.before}{changed}{shown.after}"


def _margin(text: str) -> str:
    return style(text, fg="blue", bold=True)


def _row(span: Span) -> tuple[str, int, int]:
    return span.path, span.cell or 0, span.line


def _order(span: Span) -> tuple[str, int, int, int]:
    return *_row(span), span.column
