"""The order in which proofs are tried, and how much work each try may take.

Nearly every proof takes little work, and a search for one that does not exist takes all it is given. So the large
budgets are spent only once a sample shows that the claim may be true.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from olsproof.kernel import LimitError, Proof, RejectedError, Theory, UndecidedError
from olsproof.prove import ContradictionError, as_multiple, by_normal_form, from_equations, is_left_in, may_follow
from olsproof.terms import (
    Covariance,
    Definition,
    Derivative,
    Expect,
    Fact,
    Relation,
    ShapeError,
    Symbol,
    bound_variables,
    definitions_by_symbol,
    free_variables,
    subterms,
    symbol_of,
    symbols_in,
)

from .loners import has_loner, one_sided_names
from .selection import Selection

# Budgets, in products of two monomials.
BLIND_FORM, NORMAL_FORM, LIKELY_FORM = 4_000, 12_000, 120_000
QUICK_SEARCH, BLIND_SEARCH, LIKELY_SEARCH = 800, 3_000, 24_000
FEW = 3  # a step most often follows from the last equation or few, and then needs no others
FAILURES = (UndecidedError, ContradictionError, RejectedError)


class Attempt(NamedTuple):
    theory: Theory
    proof: Proof | None
    rearranges: Fact | None = None


def attempts(claim: Relation, selection: Selection, likely: bool | None) -> Iterator[Attempt]:
    """`likely` is what a sample made of the claim."""
    if claim.operator == "=" and not likely and has_loner(claim, selection):
        return
    yield from _with_shared_symbols_folded(claim, selection)
    try:
        theory = Theory(claim, selection.facts, NORMAL_FORM if likely else BLIND_FORM)
        yield Attempt(theory, by_normal_form(theory))
    except LimitError:
        if likely is not False:
            yield from _folded(claim, selection, selection.equations[:FEW])
        if not likely:
            raise
        theory = Theory(claim, selection.facts, LIKELY_FORM)
        yield Attempt(theory, by_normal_form(theory))
    if may_follow(theory, selection.equations, selection.definitions):
        yield from _search(theory, selection.equations[:1], QUICK_SEARCH)
        if likely or (likely is None and not is_left_in(theory, one_sided_names(claim, selection))):
            yield from _longer_searches(theory, selection, bool(likely))


def _defined_in(claim: Relation, selection: Selection) -> set[Symbol]:
    return definitions_by_symbol(selection.definitions).keys() & symbols_in(claim)


def _with_shared_symbols_folded(claim: Relation, selection: Selection) -> Iterator[Attempt]:
    """Leaving folded the symbols that both sides use gives a shorter and more general proof."""
    defined = _defined_in(claim, selection)
    if shared := defined & symbols_in(claim.left) & symbols_in(claim.right):
        others = [fact for fact in selection.definitions if symbol_of(fact.head) in defined - shared]
        if all(_ignores_definitions(fact, selection) for fact in (claim, *others)):
            with suppress(UndecidedError, ShapeError):
                yield Attempt(theory := Theory(claim, others, NORMAL_FORM), by_normal_form(theory))


def _longer_searches(theory: Theory, selection: Selection, is_likely: bool) -> Iterator[Attempt]:
    equations, few = selection.equations, selection.equations[:FEW]
    was_exhaustive = len(equations) <= 1 and theory.ring.budget >= 0
    defined = _defined_in(theory.claim, selection)
    if defined and defined <= set().union(*map(symbols_in, few)):
        yield from _folded(theory.claim, selection, few)
    if is_likely and few != equations:
        yield from _search(theory, few, BLIND_SEARCH)
    if is_likely or not was_exhaustive:
        yield from _search(theory, equations, LIKELY_SEARCH if is_likely else BLIND_SEARCH, thorough=is_likely)


def _search(theory: Theory, equations: Sequence[Fact], budget: int, thorough: bool = False) -> Iterator[Attempt]:
    theory.ring.budget = budget
    with suppress(*FAILURES):
        if len(equations) == 1:
            yield Attempt(theory, as_multiple(theory, equations[0]), equations[0])
        yield Attempt(theory, from_equations(theory, equations, thorough))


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
