"""Which facts may support a claim, and which of those are needed to decide it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial

from olsproof.interpret import Reading
from olsproof.interpret.names import letter_of
from olsproof.review.facts.ledger import Accept, Entry, Ledger, Standing
from olsproof.review.facts.mentions import (
    Head,
    covers,
    derivatives_in,
    heads_in,
    is_constant,
    is_quantity,
    label_of,
    mentions,
)
from olsproof.review.facts.models import with_fixed_data
from olsproof.terms import Apply, Definition, Derivative, Expect, Fact, Num, Relation, Term, Var, children, subterms

TRUSTED: tuple[Standing, ...] = ("firm", "tested")
USABLE: tuple[Standing, ...] = (*TRUSTED, "open")
_LOOSE = ("≈", "∝", "≐")


def facts_of(reading: Reading, support: Sequence[Entry]) -> tuple[Fact, ...]:
    """Conventions come first, so that the document's own definitions override them."""
    implicit = (*reading.facts, *(fact for entry in support for fact in entry.implicit))
    stated = dict.fromkeys(entry.fact for entry in support)
    definitions = [fact for fact in stated if isinstance(fact, Definition)]
    kept = (fact for fact in dict.fromkeys(implicit) if fact not in stated and not _is_overruled(fact, definitions))
    return with_fixed_data(reading.sides, (*kept, *stated))


def _is_overruled(convention: Fact, definitions: Sequence[Definition]) -> bool:
    """Whether the document defines the same symbol, or defines a part of the convention in terms of it."""
    if not isinstance(convention, Definition):
        return False
    head, body = convention.head, convention.body
    return any(covers(own, head) or (mentions(body, own.head) and mentions(own.body, head)) for own in definitions)


def admitting(claim: Relation, ledger: Ledger, standings: Sequence[Standing], barred: frozenset[Entry]) -> Accept:
    puts_in_values = cache(partial(_puts_in_values, claim, ledger))

    def accept(entry: Entry) -> bool:
        if entry.standing not in standings or (entry.numeric and not puts_in_values()):
            return False
        if isinstance(entry.fact, Relation) and entry.fact.operator in _LOOSE and entry.fact.operator != claim.operator:
            return False
        return entry not in barred and barred.isdisjoint(entry.roots)

    return accept


def applicable(claim: Relation, ledger: Ledger, accept: Accept) -> Accept:
    """A link of a chain uses an equation by putting one side for the other, so it must have that side's letters."""
    reached = _letters(ledger.reach(claim))

    def applies(entry: Entry) -> bool:
        fact = entry.fact
        if not accept(entry) or not entry.is_equation or not isinstance(fact, Relation):
            return accept(entry)
        # A conditional mean also gives the plain one, so its conditions need not be there.
        left = fact.left.body if isinstance(fact.left, Expect) else fact.left
        sides = [_letters(heads_in(side)) for side in (left, fact.right)]
        if entry.standing == "open":
            return sides[0] | sides[1] <= reached or any(side in subterms(claim) for side in (fact.left, fact.right))
        return any(side and side <= reached for side in sides)

    return applies


def _letters(heads: Sequence[Head]) -> set[str]:
    return {letter_of(head.name) for head in heads if is_quantity(head)}


def essential(claim: Relation, ledger: Ledger, accept: Accept) -> Accept:
    """Fewer facts that say as much of the claim. Samples that meet redundant equations are hard to find."""
    reached = {label_of(head) for head in ledger.reach(claim)}

    def needed(entry: Entry) -> bool:
        if not accept(entry) or (entry.successor and accept(entry.successor)):
            return False
        if entry.kind == "result" and entry.standing == "firm" and not entry.essential:
            return False
        if not entry.is_equation:
            return True
        if is_about_unknown_function(entry, ledger):
            return False
        # An equation with unknowns of its own determines those, and leaves the data free.
        own = [head for head in entry.reach if _is_unknown(head) and not ledger.meaning_of(head)]
        return not (own and reached.isdisjoint(map(label_of, own)))

    return needed


def is_about_unknown_function(entry: Entry, ledger: Ledger) -> bool:
    """Samples meet such an equation by making the function trivial, so only the kernel may use it."""
    functions = (head for head in heads_in(entry.fact) if isinstance(head, Apply))
    return entry.is_equation and any(not ledger.meaning_of(function) for function in functions)


def stationary_conditions(ledger: Ledger, first_side: Term) -> list[Entry]:
    """The conditions that must not support working out a derivative.

    Where a derivative is set to zero, every multiple of it is zero too, so a wrong one would pass.
    """
    if not any(isinstance(term, Derivative) for term in derivatives_in(first_side)):
        return []
    reach = [head for head in ledger.reach(first_side) if is_quantity(head)]
    return ledger.relations_on(reach, _is_stationary)


def _is_stationary(entry: Entry) -> bool:
    fact = entry.fact
    is_condition = entry.kind == "premise" and isinstance(fact, Relation) and is_constant(fact.right)
    return is_condition and bool(derivatives_in(fact))


def _is_unknown(head: Term) -> bool:
    if not isinstance(head, Var) or head.sort != "real" or head.random or head.name.startswith(r"\bar"):
        return False
    return all(isinstance(index, Num) for index in head.indices)


def _puts_in_values(claim: Relation, ledger: Ledger) -> bool:
    """Whether a claim is a step of a worked example: one side has numbers where the other has symbols with values."""

    def valued(side: Term) -> set[str]:
        reach = ledger.reach(side, lambda entry: entry.live and entry.kind != "value")
        return {label_of(head) for head in reach if ledger.definitions_of(head, _is_value)}

    left, right = valued(claim.left), valued(claim.right)
    if not left or not right:
        return True
    poorer, richer = (claim.right, claim.left) if len(right) < len(left) else (claim.left, claim.right)
    return left != right and bool(_numbers_in(poorer) - _numbers_in(richer))


def _numbers_in(term: Term) -> set[Term]:
    """The numbers that are written in a term, other than indices and sizes."""
    if isinstance(term, Num | Var):
        return {term} if isinstance(term, Num) else set()
    return set().union(*map(_numbers_in, children(term)))


def _is_value(entry: Entry) -> bool:
    return entry.live and entry.kind == "value"
