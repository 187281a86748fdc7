"""What a step, or a whole chain, adds to the ledger."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from olsproof.findings import Span
from olsproof.interpret import Context, Reading
from olsproof.review.asking.case import Case
from olsproof.review.asking.claims import for_every_index
from olsproof.review.facts.ledger import Entry, Kind, Ledger, Standing
from olsproof.review.facts.lifetimes import Lifetimes
from olsproof.review.facts.mentions import Head, covers, is_constant, is_plain, mentions, unknowns
from olsproof.review.facts.rivals import rivals_of
from olsproof.review.text.steps import DERIVED, Step
from olsproof.terms import (
    INFINITY,
    ONE,
    Apply,
    Binder,
    Call,
    Definition,
    Distributed,
    Fact,
    Integral,
    Limit,
    Matrix,
    Relation,
    Term,
    Var,
    as_term,
    subterms,
)


class Recorder:
    def __init__(self, ledger: Ledger, lifetimes: Lifetimes) -> None:
        self._ledger, self._lifetimes = ledger, lifetimes

    def declare(self, fact: Fact, span: Span, cues: frozenset[str] = frozenset()) -> Entry:
        """Record what a sentence says."""
        kind: Kind = kind_of(fact) if isinstance(fact, Definition) else "declaration"
        if isinstance(fact, Definition):
            self._make_room(fact)
            cues -= {"conditional"}  # "if we call these A and b" names them for good
        rivals = [rival for rival in self.supersede(fact, cues) if type(rival.fact) is type(fact) is Distributed]
        # Laws side by side, as in "P: X ~ …" and "Q: X ~ …", are alternatives. Together they would equate parameters.
        is_alternative = any(span.line - rival.span.end_line in (0, 1) for rival in rivals)
        entry = self._ledger.add(Entry(fact, kind, span, "doubtful" if is_alternative else "firm"))
        self._lifetimes.note(entry, cues)
        return entry

    def supersede(self, fact: Fact, cues: frozenset[str]) -> list[Entry]:
        """End the facts that a new statement cannot stand beside."""
        rivals = rivals_of(fact, self._ledger, is_derived=bool(cues & DERIVED))
        self._ledger.retire(rivals)
        return rivals

    def define(self, case: Case, definition: Definition) -> Entry:
        for member in _data_in(definition, case.step.context):
            self.declare(member, case.step.span)
        self._make_room(definition)
        return self._stated(case.step, case.reading, definition, kind_of(definition))

    def suppose(self, step: Step, reading: Reading, claim: Relation, standing: Standing = "firm") -> Entry:
        if (
            isinstance(claim.left, Call)
            and claim.left.function == "norm"
            and not is_plain(claim.right)
            and not any(isinstance(term, Call) and term.function == "norm" for term in subterms(claim.right))
        ):
            self._ledger.trail.redefined.add("norm")
        if INFINITY in (claim.left, claim.right):
            standing = "doubtful"  # that something is finite goes without saying
        if step.statement.elided:
            claim = for_every_index(claim)
        return self._stated(step, reading, claim, "premise" if claim.operator == "=" else "declaration", standing)

    def assign(self, step: Step, reading: Reading, variable: Var, body: Term) -> None:
        """An assignment ends the value that a variable had, and what was supposed of it."""
        self._end_values(variable)
        supposed = self._ledger.relations_on([variable], lambda entry: entry.kind in ("premise", "declaration"))
        self._ledger.retire(supposed)
        if is_constant(body):
            self._stated(step, reading, Definition(variable, body), "value")

    def forget(self, unknowns: Iterable[Head]) -> None:
        """A new problem starts: what was found of its unknowns belongs to the last one."""
        for unknown in unknowns:
            self._ledger.retire(self._ledger.equations_on(unknown))
            self._end_values(unknown)

    def forget_laws(self, variables: Sequence[Var]) -> None:
        """They now have a law that is not known."""
        laws = self._ledger.relations_on(variables, lambda entry: entry.live)
        self._ledger.retire(law for law in laws if isinstance(law.fact, Distributed) and law.fact.subject in variables)

    def _end_values(self, head: Head) -> None:
        self._ledger.retire(entry for entry in self._ledger.definitions_of(head) if entry.kind == "value")

    def derive(
        self, step: Step, reading: Reading, fact: Fact, standing: Standing, rests_on: Iterable[Entry] = ()
    ) -> Entry:
        kind: Kind = "value" if isinstance(fact, Definition) and kind_of(fact) == "value" else "result"
        entry = self._ledger.add(Entry(fact, kind, step.span, standing, step.labels, reading.facts, rests_on))
        if standing != "firm" or kind == "value":
            self._lifetimes.note(entry, step.cues)
        return entry

    def _stated(self, step: Step, reading: Reading, fact: Fact, kind: Kind, standing: Standing = "firm") -> Entry:
        if standing == "firm" and not (step.line.adjacent or step.statement.system):
            self.supersede(fact, step.cues)
        entry = self._ledger.add(Entry(fact, kind, step.span, standing, step.labels, reading.facts))
        if not step.line.passage.granted:
            # A display is meant to be built on, even where it follows an "if".
            self._lifetimes.note(entry, step.cues - {"special case"} if step.line.passage.maths.display else step.cues)
        return entry

    def _make_room(self, definition: Definition) -> None:
        """Retire what a definition replaces. A value replaces only a value, and leaves the formula in place."""
        ledger, head = self._ledger, definition.head
        is_value = kind_of(definition) == "value"
        old = [
            entry
            for entry in ledger.definitions_of(head)
            if isinstance(entry.fact, Definition) and covers(definition, entry.fact.head)
            if entry.kind in ("value", "goal") or not is_value
        ]
        if any(entry.kind == "definition" for entry in old):
            old += [entry for entry in ledger.equations_on(head) if mentions(entry.fact, head)]
        if not is_value and isinstance(head, Var):
            old += ledger.about_namesakes(head)
        if ledger.would_loop(definition, lambda entry: entry.live):
            old += ledger.goals
        ledger.retire(old)


def _data_in(definition: Definition, context: Context) -> Iterator[Definition]:
    """`x = (3, 7, 4)` also gives x₁, x₂, x₃ and their count, if the text has an xᵢ."""
    head, body = definition.head, definition.body
    if not isinstance(head, Var) or head.indices or not isinstance(body, Matrix) or not is_constant(body):
        return
    cells = [cell for row in body.rows for cell in row]
    (over,) = context.ranges(Var(head.name, (Var("i", sort="integer"),)))
    if over.lower != ONE or len(cells) not in (len(body.rows), len(body.rows[0])):
        return
    yield from (Definition(Var(head.name, (as_term(place),)), cell) for place, cell in enumerate(cells, 1))
    if isinstance(over.upper, Var):
        yield Definition(over.upper, as_term(len(cells)))


def kind_of(definition: Definition) -> Kind:
    return "value" if is_constant(definition.body) and not definition.parameters else "definition"


def is_lemma(claim: Relation) -> bool:
    """Whether an identity is worth keeping. The normal form finds plain algebra again by itself."""
    return claim.operator != "=" or any(
        isinstance(term, Integral | Limit) or (isinstance(term, Binder) and term.upper == INFINITY)
        for term in subterms(claim)
    )


def standing_if_unchecked(case: Case) -> Standing:
    """An unchecked step that brings something new may be leant on. One that only rearranges its symbols is suspect."""
    main = case.trial.main
    if main.outcome.status != "false":
        return "doubtful" if main.outcome.holds or main.outcome.conditions else "open"
    left, right = case.unknowns
    opaque = any(isinstance(head, Apply) for head in unknowns(main.claim, main.given))
    return "open" if opaque or not main.reading.refutable or (left - right and right - left) else "doubtful"
