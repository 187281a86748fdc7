"""The order in which proofs are tried, and how much work each try may take.

Nearly every proof takes little work, and a search for one that does not exist takes all it is given. So the large
budgets are spent only once a sample shows that the claim may be true.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from olsproof.evaluate import probe
from olsproof.kernel import LimitError, Proof, RejectedError, Theory, UndecidedError
from olsproof.prove import ContradictionError, as_multiple, by_normal_form, from_equations, may_follow
from olsproof.terms import (
    Covariance,
    Definition,
    Derivative,
    Expect,
    Fact,
    Relation,
    ShapeError,
    bound_variables,
    definitions_by_symbol,
    free_variables,
    subterms,
    symbol_of,
    symbols_in,
)

from .selection import Selection

# Budgets, in products of two monomials.
NORMAL_FORM, QUICK_SEARCH, BLIND_SEARCH, LIKELY = 12_000, 800, 3_000, 120_000
FEW = 3  # a step most often follows from the last equation or few, and then needs no others
FAILURES = (UndecidedError, ContradictionError, RejectedError)


class Attempt(NamedTuple):
    theory: Theory
    proof: Proof | None
    rearranges: Fact | None = None


def attempts(claim: Relation, selection: Selection) -> Iterator[Attempt]:
    """Symbols that both sides use stay folded at first, which gives a shorter and more general proof."""
    likely = cache(lambda: probe(claim, selection.facts))
    defined = symbols_in(claim) & definitions_by_symbol(selection.definitions).keys()
    shared = defined & symbols_in(claim.left) & symbols_in(claim.right)
    if shared:
        others = [fact for fact in selection.definitions if symbol_of(fact.head) in defined - shared]
        if all(_ignores_definitions(fact, selection) for fact in (claim, *others)):
            with suppress(UndecidedError, ShapeError):
                yield Attempt(theory := Theory(claim, others, NORMAL_FORM), by_normal_form(theory))
    equations = selection.equations
    try:
        theory = Theory(claim, selection.facts, NORMAL_FORM)
        yield Attempt(theory, by_normal_form(theory))
    except LimitError:
        if likely() is False:
            raise
        yield from _folded(claim, selection, equations[:FEW])
        theory = Theory(claim, selection.facts, LIKELY if likely() else 3 * NORMAL_FORM)
        yield Attempt(theory, by_normal_form(theory))
    if not may_follow(theory, equations, selection.definitions):
        return
    yield from _search(theory, equations[:1], QUICK_SEARCH)
    if likely() is False:
        return
    has_more = len(equations) > 1 or theory.ring.budget < 0
    few = equations[:FEW]
    if defined and defined <= set().union(*map(symbols_in, few)):
        yield from _folded(claim, selection, few)
    if likely() and few != equations:
        yield from _search(theory, few, BLIND_SEARCH)
    if likely() or has_more:
        yield from _search(theory, equations, LIKELY if likely() else BLIND_SEARCH)


def _search(theory: Theory, equations: Sequence[Fact], budget: int) -> Iterator[Attempt]:
    theory.ring.budget = budget
    with suppress(*FAILURES):
        if len(equations) == 1:
            yield Attempt(theory, as_multiple(theory, equations[0]), equations[0])
        yield Attempt(theory, from_equations(theory, equations, thorough=budget == LIKELY))


def _folded(claim: Relation, selection: Selection, equations: Sequence[Fact]) -> Iterator[Attempt]:
    if equations and _ignores_definitions(claim, selection):
        plain = [fact for fact in (*selection.constraints, *equations) if _ignores_definitions(fact, selection)]
        with suppress(UndecidedError):
            theory = Theory(claim, plain, NORMAL_FORM)
            yield from _search(theory, [fact for fact in equations if fact in plain], BLIND_SEARCH)


def _ignores_definitions(fact: Fact, selection: Selection) -> bool:
    """Whether a fact means the same if its defined symbols are taken for unknowns. Some operators see through them."""
    parts = subterms(fact)
    if getattr(fact, "varying", ()) or any(isinstance(term, Derivative | Expect | Covariance) for term in parts):
        return False
    bound = {variable for term in parts for variable in bound_variables(term)}
    bound.update(fact.parameters if isinstance(fact, Definition) else [r.variable for r in getattr(fact, "each", ())])
    return all(bound.isdisjoint(free_variables(d.body) - set(d.parameters)) for d in selection.definitions)
