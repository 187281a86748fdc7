"""What users are told about a step. One record feeds the terminal, JSON, SARIF, the editor and the reports.

Findings are plain data that imports no engine, so showing a cached result costs nothing.
"""

from typing import Literal, NamedTuple

Verdict = Literal["proved", "tested", "refuted", "assumed", "unchecked"]
Direction = Literal["equivalence", "one way"]

INTERNAL_ERROR = "internal-error"  # the rule of a finding or a problem that a fault in olsproof caused


class Span(NamedTuple):
    """A stretch of a file. Lines and columns count from 1, in code points, and the end is exclusive.

    In a notebook they count within `cell`, which counts all cells from 1.
    """

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None


class Formula(NamedTuple):
    """A term or a fact for a reader: as Unicode text, and as LaTeX."""

    text: str
    latex: str


class Premise(NamedTuple):
    formula: Formula
    label: str = ""  # its tag or name, or the convention that it comes from
    span: Span | None = None


class Remark(NamedTuple):
    """A place that explains a finding, such as the stray symbol or the definition that it departs from."""

    span: Span
    message: str


class Example(NamedTuple):
    """A counterexample: the value of each symbol, and each side worked out from its formula to its value."""

    values: tuple[Formula, ...]
    left: tuple[Formula, ...]
    right: tuple[Formula, ...]
    note: str = ""  # such as how the values of random variables are listed


class Edit(NamedTuple):
    span: Span
    old: str
    new: str


class Fix(NamedTuple):
    """Edits after which the step was checked again and held. `--fix` applies it only if it is `certain`."""

    message: str
    edits: tuple[Edit, ...]
    certain: bool


class Finding(NamedTuple):
    span: Span
    verdict: Verdict
    rule: str  # a stable name for the kind of slip or of gap, such as `wrong-symbol`; empty if the step holds
    message: str
    statement: Formula | None = None
    premises: tuple[Premise, ...] = ()
    conditions: tuple[Formula, ...] = ()
    direction: Direction | None = None  # of a step from one equation to another
    counterexample: Example | None = None
    remarks: tuple[Remark, ...] = ()
    fix: Fix | None = None
    help: str = ""  # the right result, or the comment that would settle the step
    required: bool = False  # the author demands that this step holds

    @property
    def holds(self) -> bool:
        return self.verdict in ("proved", "tested")

    @property
    def proved(self) -> bool:
        return self.verdict == "proved"

    @property
    def fails(self) -> bool:
        return self.verdict == "refuted" or (self.required and self.verdict == "unchecked")

    def _repr_html_(self) -> str:
        from olsproof.report import notebook_html

        return notebook_html(self)


class Problem(NamedTuple):
    """Trouble that is no step: a missing include or a misspelt comment, or an `error` such as an unreadable file."""

    span: Span
    rule: str
    message: str
    error: bool = False


class Result(NamedTuple):
    """All that was found in one document or derivation."""

    path: str
    steps: tuple[Finding, ...]
    problems: tuple[Problem, ...] = ()
    title: str = ""

    @property
    def ok(self) -> bool:
        return not any(step.fails for step in self.steps) and not any(problem.error for problem in self.problems)

    def __bool__(self) -> bool:
        """A plain tuple would let `assert verify_file(...)` pass on any slip."""
        return self.ok

    def _repr_html_(self) -> str:
        from olsproof.report import notebook_html

        return notebook_html(self)
