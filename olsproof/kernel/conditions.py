"""The conditions under which a term is defined. Each is evident, or else listed and from then on known."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from olsproof.terms import ZERO, Fact, Operator, Range, Relation, Term, free_variables

from .elementary import Root, learn
from .poly import NONNEGATIVE, POSITIVE, Poly, Ring, Sources, UndecidedError
from .quotients import factors
from .signs import factored_level, is_nonzero, learn_nonzero, level, plain_sides
from .transform import Dummy, substitute

FAR = 20
LEVELS: dict[Operator, int] = {">": POSITIVE, "≥": NONNEGATIVE}


class Conditions:
    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self.premise: Sources = frozenset()  # the fact being read, which vouches for its own conditions
        self.learnt = 0

    def list(self, condition: Fact) -> Sources:
        self.ring.rely([condition])
        self.learnt += 1
        return self.premise | {condition}

    def require(
        self, operator: Operator, term: Term, value: Poly, ranges: tuple[Range, ...], bound: Term = ZERO
    ) -> None:
        """Require `term operator bound` for all values of the bound variables; `value` is their difference."""
        needed, each = free_variables(term) | free_variables(bound), []
        for quantified in reversed(ranges):
            if quantified.variable in needed:
                each.append(quantified)
                needed = (needed | free_variables(quantified)) - {quantified.variable}
        condition = Relation(operator, term, bound, tuple(reversed(each)))
        # One that is listed already is learnt again, since more may follow from it now.
        if condition not in self.ring.used and is_evident(operator, value):
            return
        if any(fails(operator, sample) for sample in _samples(value)):
            raise UndecidedError("it is undefined for some values of a bound variable")
        sources = self.list(condition).union(_inhabited(value))
        if operator != "≠":
            learn(value, LEVELS[operator], sources)
            return
        learn_nonzero(value, sources)
        for factor in factors(value)[1]:
            if isinstance(factor.atom, Root):
                learn_nonzero(factor.atom.parts[0], sources)


def _samples(value: Poly) -> Iterator[Poly]:
    """The value at the ends of each bound variable's domain, and at zero. A false condition would prove anything."""
    ring = value.ring
    for dummy in sorted(value.free):
        if isinstance(dummy, Dummy) and dummy.domain.within is None:
            _, lower, upper, _ = dummy.domain
            far = [(upper or ring.zero) - FAR] if lower is None else []
            far += [(lower or ring.zero) + FAR] if upper is None else []
            inner = (
                [ring.zero]
                if (lower is None or level(-lower) == POSITIVE) and (upper is None or level(upper) == POSITIVE)
                else []
            )
            for point in (*far, *inner, *(dummy.domain.polys if dummy.integer else ())):
                with suppress(UndecidedError):
                    yield substitute(value, {dummy: point})


def _inhabited(value: Poly) -> Iterator[Fact]:
    """That the ranges are not empty. Only then does a condition on each a·xᵢ say anything of a."""
    dummies = sorted(atom for atom in value.free if isinstance(atom, Dummy))
    if not dummies or not any(factor.free.isdisjoint(dummies) for factor in factors(value)[1]):
        return
    for dummy in dummies:
        _, lower, upper, _ = dummy.domain
        if dummy.integer and lower is not None and upper is not None and not level(upper - lower):
            sides = plain_sides(upper - lower)
            if sides is None:
                raise UndecidedError("it has a condition on what may be no terms")
            yield Relation("≥", *sides)


def is_evident(operator: Operator, value: Poly) -> bool:
    return is_nonzero(value) if operator == "≠" else factored_level(value) >= LEVELS[operator]


def fails(operator: Operator, value: Poly) -> bool:
    return not value if operator == "≠" else level(-value) + LEVELS[operator] > POSITIVE
