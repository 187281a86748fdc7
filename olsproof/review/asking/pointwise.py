"""A second look at a link that cannot be evaluated: each integral is taken at one point, and each series cut short.

A difference there refutes nothing by itself. It guides the search for an edit, which the kernel must then prove.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from olsproof.checking import glance
from olsproof.review.facts.mentions import quantities_in
from olsproof.terms import INFINITY, Distributed, Fact, Integral, Mul, Relation, Sum, Term, call, map_children, subterms


def at_one_point(claim: Relation) -> Relation | None:
    """None unless both sides integrate over the same domains, so that the step only works on the integrands."""

    def domains(side: Term) -> set[tuple[Term | None, ...]]:
        return {(term.variable, term.lower, term.upper) for term in subterms(side) if isinstance(term, Integral)}

    def simpler(term: Term) -> Term:
        if isinstance(term, Sum) and term.lower and term.upper == INFINITY and has_series:
            return replace(term, upper=term.lower + 2, body=simpler(term.body))
        return simpler(term.body) if isinstance(term, Integral) else map_children(term, simpler)

    has_series = all(INFINITY in subterms(side) for side in (claim.left, claim.right))
    return map_children(claim, simpler) if domains(claim.left) == domains(claim.right) else None


def differ_by_a_factor(claim: Relation, given: Sequence[Fact]) -> bool:
    """Whether each side is a multiple of one integral, and the two are proportional at every point."""
    integrals = [_sole_integral(side) for side in (claim.left, claim.right)]
    simpler = at_one_point(claim)
    if simpler is None or None in integrals:
        return False
    varying = tuple(dict.fromkeys(term.variable for term in subterms(claim) if isinstance(term, Integral)))
    return glance(replace(simpler, operator="∝", varying=varying), tuple(given)) is True


def _sole_integral(side: Term) -> Term | None:
    factors = side.factors if isinstance(side, Mul) else (side,)
    integrating = [factor for factor in factors if any(isinstance(term, Integral) for term in subterms(factor))]
    return integrating[0] if len(integrating) == 1 and isinstance(integrating[0], Integral) else None


def without_equations(given: Sequence[Fact]) -> tuple[Fact, ...]:
    """The facts that a sample meets without solving anything."""
    return tuple(filter(_needs_no_solving, given))


def _needs_no_solving(fact: Fact) -> bool:
    if not isinstance(fact, Relation):
        return not isinstance(fact, Distributed)
    return fact.left == call("transpose", fact.right) if fact.operator == "=" else bool(quantities_in(fact))
