"""Hand a false step to the search for repairs, and name the symbols that look out of place in it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from olsproof.interpret import Occurrence, Reading
from olsproof.interpret.names import letter_of
from olsproof.read.tokens import Tokens
from olsproof.repair import Effort, Failure, Repair, find_repairs
from olsproof.review.asking.case import Case
from olsproof.review.asking.estimates import posed
from olsproof.review.asking.pointwise import at_one_point, without_equations
from olsproof.review.asking.trials import needed_facts
from olsproof.review.facts.mentions import (
    Head,
    derivatives_in,
    heads_in,
    is_operation,
    is_quantity,
    label_of,
    may_be_same,
)
from olsproof.terms import Derivative, Fact, Relation, Term, Var


class Stray(NamedTuple):
    tokens: Tokens
    reason: str


class _Setting:
    """A `pointwise` one takes each integral at one point."""

    def __init__(self, case: Case, pointwise: bool) -> None:
        self._case, self._pointwise = case, pointwise

    def claim(self, reading: Reading) -> Relation:
        claim = posed(self._case.step, reading, self._case.ledger).claim
        return (self._pointwise and at_one_point(claim)) or claim

    def support(self, reading: Reading) -> Sequence[Fact]:
        given = needed_facts(self._case.step, reading, self._case.ledger, self._case.barred)
        return without_equations(given) if self._pointwise else given

    def relates(self, symbol: Head) -> bool:
        ledger = self._case.ledger
        return bool(ledger.definitions_of(symbol) or ledger.equations_on(symbol))


def repairs_of(case: Case, effort: Effort, pointwise: bool = False) -> list[Repair]:
    step, left = case.step, case.claim.left
    editable = case.chain.editable and not case.chain.slip
    is_question = step.opens and (not step.line.adjacent or isinstance(left, Head) or is_operation(left))
    failure = Failure(
        step.left,
        step.sign.token,
        step.right,
        step.context,
        _Setting(case, pointwise),
        earlier=tuple(case.ledger.trail.sides),
        following=step.following,
        left_editable=editable,
        left_in_doubt=not is_question and case.claim.operator == "=",
        suspects=tuple(token for stray in strays(case) for token in stray.tokens),
    )
    return find_repairs(failure, effort)


def strays(case: Case) -> Iterator[Stray]:
    """The symbols on one side that the other side knows nothing of, and that are new, unbound or of the wrong kind."""
    step, claim = case.step, case.claim
    sides = ((step.right, claim.right, claim.left), (step.left, claim.left, claim.right))
    for tokens, own, other in sides[: 1 + case.chain.editable]:
        known = _known(case, other)
        for occurrence in step.context.occurrences(tokens):
            if reason := _out_of_place(case, occurrence, own, known):
                yield Stray(occurrence.tokens, reason)


def _known(case: Case, side: Term) -> list[Head]:
    conventions = [head for fact in case.reading.facts for head in heads_in(fact)]
    return [*case.ledger.reach(side), *conventions]


def _out_of_place(case: Case, occurrence: Occurrence, side: Term, known: Sequence[Head]) -> str:
    symbol, ledger = occurrence.term, case.ledger
    if not isinstance(symbol, Var) or symbol not in heads_in(side) or ledger.meaning_of(symbol):
        return ""
    written = "".join(token.text for token in occurrence.tokens)
    for term in derivatives_in(side):
        if isinstance(term, Derivative) and term.variable == symbol and not _depends_on(case, term.body, symbol):
            return f"what is differentiated does not depend on `{written}`"
    if (
        not case.opens
        and side is case.claim.right
        and all(token.text in {own.text for own in case.chain.first} for token in occurrence.tokens)
    ):
        return ""
    if any(may_be_same(symbol, head) for head in known) or ledger.equations_on(symbol):
        return ""
    if any(map(ledger.trail.is_new, occurrence.tokens)) and not any(
        _shares(case, token.text) for token in occurrence.tokens if ledger.trail.is_new(token)
    ):
        return f"first use of `{written}` in this file"
    if not is_quantity(symbol):
        return f"nothing binds `{written}` here" if symbol.sort == "integer" else ""
    kin = [head for head in known if letter_of(head.name) == letter_of(symbol.name) and label_of(head) != symbol.name]
    indexed = any(isinstance(head, Var) and head.indices for head in known if head.name == symbol.name)
    if (not symbol.indices and not symbol.shape and indexed) or (kin and not ledger.has_used(symbol)):
        return f"`{written}` has no meaning of its own here"
    return ""


def _depends_on(case: Case, body: Term, variable: Var) -> bool:
    """An undefined symbol that is differentiated may depend on anything."""
    is_opaque = isinstance(body, Head) and not case.ledger.meaning_of(body)
    return is_opaque or any(head.name == variable.name for head in case.ledger.reach(body))


def _shares(case: Case, letter: str) -> bool:
    return all(any(token.text == letter for token in side) for side in (case.step.left, case.step.right))
