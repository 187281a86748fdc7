"""The numbers that one side of a step works out to, and that therefore belong on the other."""

from __future__ import annotations

from fractions import Fraction

from olsproof.repair.bench import Bench
from olsproof.terms import Definition, Sum, Term, as_term, free_variables, substitute, subterms

MAX_SUMMANDS = 30
MAX_PARTS = 60


def part_values(bench: Bench, side: Term) -> frozenset[Fraction]:
    """The values of the parts of a side, and of its definition."""
    roots = [side, *(fact.body for fact in bench.given if isinstance(fact, Definition) and fact.head == side)]
    parts = [part for root in roots for part in subterms(root) if _has_no_free_index(part)][:MAX_PARTS]
    return frozenset(value for part in parts for value in bench.samples.entries(part) or ())


def summand_values(bench: Bench, side: Term) -> list[Fraction]:
    """The value of each summand, if the side is a short sum."""
    if not isinstance(side, Sum) or not side.lower:
        return []
    lower, upper = bench.samples.entries(side.lower), bench.samples.entries(side.upper)
    if not lower or not upper or upper[0] - lower[0] >= MAX_SUMMANDS:
        return []
    summands = (substitute(side.body, {side.variable: as_term(at)}) for at in range(int(lower[0]), int(upper[0]) + 1))
    return [value for summand in summands for value in bench.samples.entries(summand) or ()]


def _has_no_free_index(term: Term) -> bool:
    return all(variable.sort != "integer" for variable in free_variables(term))
