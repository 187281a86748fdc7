"""Sums, series and integrals: one linear operator.

The body is expanded, what does not depend on the variable is pulled out, and each remaining monomial becomes an
atom. Nested operators merge into one atom with canonically named variables, so their order does not matter. Finite
sums are first shifted and peeled to run from 1. For a symbolic size these atoms are algebraically independent.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, permutations, product
from math import factorial, prod

from flint import fmpq

from olsproof.terms import Apply, Var

from .chains import Chain, Delta, Letter, Word, chain, delta, transposed, width
from .closed_forms import closed_form
from .elementary import Indicator, Log, Special, alternating, exp, log, parity
from .poly import UNKNOWN, Atom, Exponent, LimitError, Monomial, Poly, UndecidedError, memoised, without
from .quotients import Reciprocal, proper_fractions
from .signs import in_domain, level, require_nonnegative
from .transform import Domain, Dummy, Symbol, Transform, closing, fresh, opened, substitute, up_to

MAX_WRITTEN_OUT = 2000  # terms of a sum with numbers as limits
MAX_PEELED = 50
MAX_NAMINGS = 48


class Total(Atom):
    """The sum or integral of a monomial over one or more variables, whose domains do not depend on each other."""

    bound: tuple[Dummy, ...]

    def define(self, variables: tuple[Dummy, ...], body: Poly) -> None:
        self.bound = variables
        self.parts = (body, *[limit for variable in variables for limit in variable.domain.polys])
        self.integer = body.is_integer and all(variable.domain.finite for variable in variables)

    def rebuild(self, change: Transform) -> Poly:
        if change.deep and not all(runs_forward(variable.domain) for variable in self.bound):
            raise UndecidedError("a sum may run backwards, and then has terms outside its variable's range")
        variables, inside = change.enter(self)
        body = inside(self.parts[0])
        if change.deep and len(variables) > 1:
            # What is known of a sum over one of the variables is only seen when that one is innermost.
            for variable in variables:
                inner = total(variable, body)
                changed = inside.finish(inner)
                if changed != inner:
                    return totals([other for other in variables if other != variable], changed)
        return totals(variables, body)

    def level(self) -> int:
        # The parts of a convergent series or integral need not converge, so they have no sign.
        if not all(variable.domain.finite for variable in self.bound):
            return UNKNOWN
        return min(level(self.parts[0]), *[level(_count(variable.domain)) for variable in self.bound])


class Order(Atom):
    """The sign of a difference of indices: −1, 0 or 1."""

    reducible = integer = True

    def rebuild(self, change: Transform) -> Poly:
        return order(change(self.parts[0]))

    def reduce(self, exponent: Exponent) -> Poly | None:
        return None if exponent == 1 else self.poly if exponent % 2 else self.ring.one - delta(self.parts[0])


def order(difference: Poly) -> Poly:
    ring = difference.ring
    if difference.constant is not None:
        return ring.number((difference.offset > 0) - (difference.offset < 0))
    if difference.terms[max(difference.terms)] < 0:
        return -order(-difference)
    return ring.atom(Order, difference).poly


def _count(domain: Domain) -> Poly:
    assert domain.lower is not None and domain.upper is not None
    return domain.upper - domain.lower + 1


def totals(variables: Sequence[Dummy], body: Poly) -> Poly:
    for variable in variables:
        body = total(variable, body)
    return body


@memoised
def total(variable: Dummy, body: Poly) -> Poly:
    """The sum or integral over a variable's domain. A sum from a down to b is minus that from b + 1 to a − 1."""

    def varies(atom: Atom) -> bool:
        return variable in atom.free

    ring, domain = body.ring, variable.domain
    if not domain.integer and domain.lower is not None and domain.lower == domain.upper:
        return ring.zero
    return proper_fractions(body, varies).linear(varies, lambda monomial: _monomial(variable, monomial))


def _at(body: Poly, variable: Dummy, value: Poly) -> Poly:
    return substitute(body, {variable: value})


def _written_out(variable: Dummy, body: Poly, start: Poly, count: int) -> Poly:
    """The `count` terms from `start`, or minus the terms just before it if the count is negative."""
    if abs(count) > MAX_WRITTEN_OUT:
        raise LimitError("a sum has too many terms")
    steps = range(count) if count > 0 else range(count, 0)
    return body.ring.sum([_at(body, variable, start + step) for step in steps]) * (1 if count > 0 else -1)


@memoised
def _monomial(variable: Dummy, monomial: Monomial) -> Poly:
    ring, domain = variable.ring, variable.domain
    plain = all(type(atom) is Symbol and atom.parts == (variable.poly,) for atom, _ in monomial)
    if monomial and plain and domain.finite and domain.lower == ring.one and domain.upper and domain.upper.atom:
        return _bind([variable], monomial)  # the commonest case, which none of the rules below changes
    body = ring.monomial(monomial)
    found = _eliminate(variable, monomial)
    if found is not None:
        return found
    if domain.finite:
        assert domain.lower is not None
        count = _count(domain).whole_number
        if count is not None:
            return _written_out(variable, body, domain.lower, count)
        try:
            found = _from_one(variable, body)
        except LimitError:
            raise
        except UndecidedError:
            found = None  # a term that peeling adds is undefined
    return _merge(variable, monomial) if found is None else found


def _eliminate(variable: Dummy, monomial: Monomial) -> Poly | None:
    """The total, where a rule does away with the variable."""
    ring, domain = variable.ring, variable.domain
    for atom, _ in monomial:
        if isinstance(atom, Delta) and domain.integer:
            value = _solved(atom.parts[0], variable)
            if value is not None and in_domain(value, domain):
                return _at(ring.monomial(monomial), variable, value)
        if isinstance(atom, Order) and domain.finite and all(other in (atom, variable) for other, _ in monomial):
            value = _solved(atom.parts[0], variable)
            if value is not None and in_domain(value, domain):
                return (
                    _either_side(variable, ring.monomial(without(monomial, atom)), value)
                    * atom.parts[0].terms[((variable, 1),)]
                )
    contracted = _contract(variable, monomial)
    return closed_form(variable, monomial) if contracted is None else contracted


def _either_side(variable: Dummy, body: Poly, middle: Poly) -> Poly:
    """The terms above the middle, less those below it."""
    lower, upper = variable.domain.lower, variable.domain.upper
    return over(variable, body, Domain(True, middle + 1, upper)) - over(variable, body, Domain(True, lower, middle - 1))


def over(variable: Dummy, body: Poly, domain: Domain) -> Poly:
    """The total of a body over another domain."""
    other = fresh(body.ring, domain, body.free.union(*[limit.free for limit in domain.polys]) - {variable})
    return total(other, _at(body, variable, other.poly))


def _solved(difference: Poly, variable: Dummy) -> Poly | None:
    """The value of the variable that makes ±variable + rest zero."""
    slope = difference.terms.get(((variable, 1),))
    if slope not in (1, -1):
        return None
    value = variable.poly - difference * slope
    return None if variable in value.free else value


def _contract(variable: Dummy, monomial: Monomial) -> Poly | None:
    """Σₖ Aᵢₖ Bₖⱼ is (AB)ᵢⱼ, and Σₖ Aₖₖ is the trace."""
    ends: list[tuple[Poly | None, Word]] = []
    for atom, exponent in monomial:
        if not isinstance(atom, Chain) or exponent < 0 or any(variable in letter.free for letter, _ in atom.word):
            return None
        for far, word, near in atom.readings():
            if near == variable.poly and variable.domain == up_to(width(word) or variable.ring.one):
                ends += [(far, word)] * int(exponent)
            elif near is not None and variable in near.free:
                return None
    if len(ends) != 2:
        return None
    (row, first), (column, second) = ends
    if row == variable.poly:
        return chain(None, first, None)
    return chain(row, first + transposed(second), column)


def _from_one(variable: Dummy, body: Poly) -> Poly | None:
    """Shift the index to a bare subscript, and write the sum as a difference of sums from 1. None if it is one."""
    ring, (_, lower, upper, _) = variable.ring, variable.domain
    assert lower is not None and upper is not None
    subscript = _lowest_subscript(variable, body)
    if subscript != variable.poly:
        first, last = _at(subscript, variable, lower), _at(subscript, variable, upper)
        forward = subscript.terms[((variable, 1),)] == 1
        rest = subscript - variable.poly * (1 if forward else -1)
        domain = Domain(True, first, last) if forward else Domain(True, last, first)
        other = fresh(ring, domain, body.free)
        return total(other, _at(body, variable, other.poly - rest if forward else rest - other.poly))
    if lower == ring.one and not upper.offset:
        return None

    varying = [atom for atom in body.contents if variable in atom.free]
    if any(isinstance(atom, Letter) and not isinstance(atom.name, Var | Apply) for atom in varying):
        return None  # an inverse need not exist outside the range

    def from_one(end: Poly) -> Poly:
        extra = end.offset
        if extra.q != 1 or abs(extra) > MAX_PEELED:
            raise UndecidedError("a limit is far from a plain size")
        size = end - int(extra.p)
        if any(isinstance(atom, Indicator | Special | Log) for atom in varying) and not require_nonnegative(size):
            raise UndecidedError("a sum from 1 may run backwards, where its index is not positive")
        return _written_out(variable, body, size + 1, int(extra.p)) + (over(variable, body, up_to(size)) if size else 0)

    return from_one(upper) - from_one(lower - 1)


def _lowest_subscript(variable: Dummy, body: Poly) -> Poly:
    """The least of the subscripts that hold the variable, if they differ only by numbers."""
    found: set[Poly] = set()
    for atom in body.contents:
        if variable in atom.free and isinstance(atom, Symbol | Chain):
            found.update(part for part in atom.parts if variable in part.atoms)
    if not found and len(body.atoms) == 1:
        found.update(atom.parts[0] for atom in body.atoms if isinstance(atom, Reciprocal | Log))
    lowest = min(found, key=lambda subscript: (subscript.offset, subscript.order), default=variable.poly)
    alike = all((subscript - lowest).constant is not None for subscript in found)
    closed = lowest.free <= body.free
    return lowest if alike and closed and lowest.is_integer and _solved(lowest, variable) is not None else variable.poly


def _merge(variable: Dummy, monomial: Monomial) -> Poly:
    """Open the inner totals that depend on the variable, and bind all the variables at once."""
    ring = variable.ring
    variables, body = [variable], ring.one
    taken = set(ring.monomial(monomial).free)
    for atom, exponent in monomial:
        if isinstance(atom, Total) and exponent > 0 and all(_can_open(inner, variable) for inner in atom.bound):
            for _ in range(int(exponent)):
                inner, part = opened(atom, taken)
                taken.update(inner)
                for index in inner:
                    if index.domain == up_to(variable.poly):
                        # A triangle is the whole square, times 1 where the inner index is at most the outer one.
                        whole, gap = fresh(ring, variable.domain, taken), variable.poly - index.poly
                        part = _at(part * (order(gap) + delta(gap) + 1) * fmpq(1, 2), index, whole.poly)
                        taken.add(index := whole)
                    variables.append(index)
                body *= part
        else:
            body *= ring.monomial([(atom, exponent)])
    return body.linear(lambda atom: not atom.free.isdisjoint(variables), lambda part: _bind(variables, part))


def _can_open(inner: Dummy, outer: Dummy) -> bool:
    if inner.domain == up_to(outer.poly):
        return outer.domain.finite and outer.domain.lower == outer.ring.one
    return all(outer not in limit.free for limit in inner.domain.polys)


def _bind(variables: list[Dummy], monomial: Monomial) -> Poly:
    ring = variables[0].ring
    for variable in variables if len(variables) > 1 else ():
        own = tuple([power for power in monomial if variable in power[0].free])
        found = _eliminate(variable, own)
        if found is not None:
            rest = ring.monomial(power for power in monomial if power not in own)
            return totals([other for other in variables if other != variable], found * rest)

    linked: set[Atom] = {variables[0]}
    for _ in variables[1:]:
        linked.update(*[atom.free.intersection(variables) for atom, _ in monomial if not atom.free.isdisjoint(linked)])
    if len(linked) < len(variables):
        return ring.product(
            totals(
                [variable for variable in variables if (variable in linked) == first],
                ring.monomial(power for power in monomial if power[0].free.isdisjoint(linked) != first),
            )
            for first in (True, False)
        )

    def signature(variable: Dummy) -> str:
        uses = [(type(a).__name__, e, _names(a)) for a, e in monomial if variable in a.free]
        return repr((variable.integer, [limit.order for limit in variable.domain.polys], sorted(uses)))

    ranked = sorted(variables, key=signature) if len(variables) > 1 else variables
    ties = [list(group) for _, group in groupby(ranked, key=signature)] if len(ranked) > 1 else [ranked]
    body = ring.monomial(monomial)
    names = closing(body, [variable.domain for variable in ranked])
    few = prod(factorial(len(tie)) for tie in ties) <= MAX_NAMINGS
    namings = []
    for choice in product(*[permutations(tie) if few else [tie] for tie in ties]):
        chosen = [variable for tie in choice for variable in tie]
        namings.append(substitute(body, {old: new.poly for old, new in zip(chosen, names, strict=True)}))
    # Namings that give the same monomials are averaged, so that a body which changes sign under a swap cancels.
    least = min(sorted(naming.terms) for naming in namings)
    best = [naming for naming in namings if sorted(naming.terms) == least]
    return (ring.sum(best) * fmpq(1, len(best)) if len(best) > 1 else best[0]).linear(
        lambda atom: not atom.free.isdisjoint(names), lambda part: ring.atom(Total, names, ring.monomial(part)).poly
    )


def _names(atom: Atom) -> list[str]:
    return sorted({getattr(inner.name, "name", "") for inner in atom.contents if isinstance(inner, Symbol)})


def multiply(variable: Dummy, body: Poly) -> Poly:
    """The product over a finite domain, as an exponential of a sum of logs and a power of −1."""
    signs = parity(body)
    return exp(total(variable, log(body))) * alternating(total(variable, signs))


def runs_forward(domain: Domain) -> bool:
    """Whether the upper limit of a sum is at least the lower one less 1, if need be as a listed condition."""
    return not domain.finite or require_nonnegative(_count(domain))
