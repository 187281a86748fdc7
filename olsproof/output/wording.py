"""How a finding is put into words, whatever the format. The text is raw: each format escapes it in its own way."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from olsproof.findings import Finding, Formula, Premise, Problem, Result, Span
from olsproof.project.run import Run, is_derivation, tally


class Note(NamedTuple):
    """One line under a headline. A `part` belongs to the note before it."""

    label: str
    text: str
    part: bool = False


class Alert(NamedTuple):
    """A failing step or a problem, for the formats that list only what needs attention."""

    span: Span
    level: Literal["error", "warning"]
    rule: str
    message: str
    step: Finding | None = None

    def with_notes(self) -> list[str]:
        return described(self.step, self.message) if self.step else [self.message]


def alerts(result: Result, run: Run) -> list[Alert]:
    return [
        *(Alert(step.span, "error", step.rule, message_of(step), step) for step in result.steps if run.fails(step)),
        *(Alert(problem.span, level(problem), problem.rule, problem.message) for problem in result.problems),
    ]


def message_of(step: Finding) -> str:
    """An unchecked step of a document fails only on demand, so its message says so."""
    is_demanded = step.fails and step.verdict == "unchecked" and not is_derivation(step.span.path)
    return f"{step.message}; a `prove` comment demands a proof" if is_demanded else step.message


def level(problem: Problem) -> Literal["error", "warning"]:
    return "error" if problem.error else "warning"


def place(span: Span) -> str:
    cell = f":cell {span.cell}" if span.cell else ""
    return f"{span.path}{cell}:{span.line}:{span.column}"


def focus(step: Finding) -> Span:
    """The smallest place that shows the fault: a remark or an edit inside the step, or else the step."""
    edits = step.fix.edits if step.fix else ()
    places = [*(remark.span for remark in step.remarks), *(edit.span for edit in edits)]
    return next((span for span in places if contains(step.span, span)), step.span)


def contains(outer: Span, inner: Span) -> bool:
    return (
        (outer.path, outer.cell) == (inner.path, inner.cell)
        and (outer.line, outer.column) <= (inner.line, inner.column)
        and (inner.end_line, inner.end_column) <= (outer.end_line, outer.end_column)
    )


def notes(step: Finding) -> list[Note]:
    """All that is known of a step beyond its message. The fix comes last, so that its edits can follow it."""
    found = [Note("given", _premise(premise, step.span)) for premise in step.premises]
    if step.conditions:
        found.append(Note("holds if" if step.verdict == "unchecked" else "where", _joined(step.conditions, ", ")))
    if step.direction:
        found.append(Note("direction", step.direction))
    if example := step.counterexample:
        values = _joined(example.values, ", ")
        found.append(Note("counterexample", values) if values else Note("worked out", "the two sides differ"))
        if example.note:
            found.append(Note("note", example.note, part=True))
        sides = {"left": example.left, "right": example.right}
        found += [Note(name, _joined(side, " = "), part=True) for name, side in sides.items() if side]
    if step.help:
        found.append(Note("help", step.help))
    if step.fix:
        found.append(Note("fix" if step.fix.certain else "possible fix", step.fix.message))
    return found


def described(step: Finding, headline: str) -> list[str]:
    return [headline, *(f"{note.label}: {note.text}" for note in notes(step))]


def _premise(premise: Premise, step: Span) -> str:
    origin = [premise.label] if premise.label else []
    if span := premise.span:
        origin.append(f"line {span.line}" if (span.path, span.cell) == (step.path, step.cell) else place(span))
    return premise.formula.text + (f"  [{', '.join(origin)}]" if origin else "")


def _joined(formulas: Iterable[Formula], separator: str) -> str:
    return separator.join(formula.text for formula in formulas)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def totals(run: Run) -> str:
    counts, files = tally(run.steps()), len({result.path for result in run.results})
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
    return f"{counted(sum(counts.values()), 'step')} in {counted(files, 'file')}: {verdicts}"


def fixes_made(run: Run) -> str:
    return f"{counted(sum(rewrite.fixes for rewrite in run.rewrites), 'step')} in {counted(len(run.rewrites), 'file')}"
