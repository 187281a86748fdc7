"""Symbols, bound variables, and substitution that rebuilds each atom in normal form."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from itertools import count
from typing import NamedTuple

from olsproof.terms import Var

from .poly import POSITIVE, UNKNOWN, Atom, Poly, Ring
from .quotients import lowest_terms, reciprocal


class Domain(NamedTuple):
    """The values of a bound variable. A missing limit is infinite; `within` names a set that has no limits."""

    integer: bool
    lower: Poly | None = None
    upper: Poly | None = None
    within: Poly | None = None

    @property
    def polys(self) -> tuple[Poly, ...]:
        return tuple([poly for poly in (self.lower, self.upper, self.within) if poly is not None])

    @property
    def finite(self) -> bool:
        return self.integer and self.lower is not None and self.upper is not None


class Dummy(Atom):
    """A variable that stands for every value of its domain. None comes from a term, so none is captured."""

    domain: Domain
    label: Hashable

    def define(self, domain: Domain, label: Hashable) -> None:
        self.domain, self.label, self.integer = domain, label, domain.integer
        self.free = frozenset([self])

    def rebuild(self, change: Transform) -> Poly:
        return self.poly

    def margins(self) -> tuple[Poly, ...]:
        lower, upper = self.domain.lower, self.domain.upper
        return (*([] if lower is None else [self.poly - lower]), *([] if upper is None else [upper - self.poly]))


class Symbol(Atom):
    """A variable at some indices, or an arbitrary function at some arguments."""

    name: Hashable

    def define(self, name: Hashable, *arguments: Poly) -> None:
        self.name, self.names, self.parts = name, frozenset([name]), arguments
        self.random = getattr(name, "random", False)
        if isinstance(name, Var):
            self.integer = name.sort != "real"
            if name.sort == "integer" and not arguments:
                self.free = frozenset([self])

    def rebuild(self, change: Transform) -> Poly:
        return self.ring.atom(type(self), self.name, *change.arguments(self)).poly

    def level(self) -> int:
        return POSITIVE if self.margins() else UNKNOWN

    def margins(self) -> tuple[Poly, ...]:
        return (self.poly - 1,) if isinstance(self.name, Var) and self.name.sort == "size" else ()


def up_to(size: Poly) -> Domain:
    return Domain(True, size.ring.one, size)


def fresh(ring: Ring, domain: Domain, taken: Iterable[Atom]) -> Dummy:
    """The first dummy of a domain that is not taken. Reusing dummies lets results be remembered."""
    labels, pending = set(), [*taken, *[atom for limit in domain.polys for atom in limit.free]]
    while pending:  # a variable in the limits of another is taken too
        if isinstance(atom := pending.pop(), Dummy):
            labels.add(atom.label)
            pending += [inner for limit in atom.domain.polys for inner in limit.free]
    return ring.atom(Dummy, domain, next(label for label in count() if label not in labels))


def closing(body: Poly, domains: Iterable[Domain]) -> tuple[Dummy, ...]:
    """The names under which a binder stores its variables. They differ from those of every binder in the body."""
    height = max([atom.height for atom in body.atoms], default=0)
    return tuple([body.ring.atom(Dummy, domain, (height, place)) for place, domain in enumerate(domains)])


class Transform:
    """Replaces free variables. A subclass that is `deep` may change any part."""

    deep = False

    def __init__(self, values: Mapping[Atom, Poly]) -> None:
        self.values = values
        self.done: dict[Atom, Poly] = dict(values)
        self.results: dict[Poly, Poly] = {}

    def __call__(self, poly: Poly) -> Poly:
        found = self.results.get(poly)
        if found is None:
            found = self.results[poly] = self.finish(self._rebuilt(poly))
        return found

    def _rebuilt(self, poly: Poly) -> Poly:
        ring, touched = poly.ring, set(filter(self.touches, poly.atoms))
        if not touched:
            return poly
        ring.spend(len(poly.terms))
        if poly.atom is not None:
            return poly.atom.raised(self, 1)
        terms = []
        for monomial, coefficient in poly.terms.items():
            term = ring.term(tuple([power for power in monomial if power[0] not in touched]), coefficient)
            for atom, exponent in monomial:
                if atom in touched:
                    term *= atom.raised(self, exponent)
            terms.append(term)
        return ring.sum(terms)

    def touches(self, atom: Atom) -> bool:
        return not atom.free.isdisjoint(self.values)

    def finish(self, poly: Poly) -> Poly:
        return poly

    def power(self, atom: Atom, exponent: int) -> Poly:
        if atom not in self.done:
            self.done[atom] = self.finish(atom.rebuild(self)) if self.touches(atom) else atom.poly
        value = self.done[atom]
        return value if exponent == 1 else (value if exponent > 0 else self.divide(atom.poly, value)) ** abs(exponent)

    def divide(self, old: Poly, new: Poly) -> Poly:
        return reciprocal(new)

    def arguments(self, symbol: Symbol) -> list[Poly]:
        return [lowest_terms(self(part)) for part in symbol.parts]

    def extended(self, values: Mapping[Atom, Poly]) -> Transform:
        return _substitution(values) if values else Transform({})

    def enter(self, binder: Atom) -> tuple[list[Dummy], Transform]:
        """Fresh variables for a binder, and the transform to apply to its body."""
        values = {atom: value for atom, value in self.values.items() if atom in binder.free}
        taken = set(binder.free).union(*[value.free for value in values.values()])
        opened = []
        for variable in binder.bound:
            assert isinstance(variable, Dummy)
            limits = [None if limit is None else self(limit) for limit in variable.domain[1:]]
            opened.append(fresh(binder.ring, Domain(variable.integer, *limits), taken))
            taken.add(opened[-1])
            values[variable] = opened[-1].poly
        return opened, self.extended(values)


def substitute(poly: Poly, values: Mapping[Atom, Poly]) -> Poly:
    if poly.free.isdisjoint(values):
        return poly
    changed = {atom: value for atom, value in values.items() if value.atom != atom}
    return _substitution(changed)(poly) if changed else poly


def _substitution(values: Mapping[Atom, Poly]) -> Transform:
    """The same transform each time, as it remembers its results."""
    key, memo = tuple(values.items()), next(iter(values)).ring.memo
    found: Transform | None = memo.get(key)
    if found is None:
        found = memo[key] = Transform(values)
    return found


def opened(binder: Atom, taken: Iterable[Atom]) -> tuple[list[Dummy], Poly]:
    """A binder's body, which is its first part, in fresh variables."""
    avoid = {*taken, *binder.free}
    variables = []
    for variable in binder.bound:
        assert isinstance(variable, Dummy)
        variables.append(fresh(binder.ring, variable.domain, avoid))
        avoid.add(variables[-1])
    return variables, substitute(
        binder.parts[0], {old: new.poly for old, new in zip(binder.bound, variables, strict=True)}
    )


class Array(Atom):
    """A whole function of some variables, as the argument of an operator: a matrix, or the body of a limit."""

    bound: tuple[Dummy, ...]

    def define(self, variables: tuple[Dummy, ...], body: Poly) -> None:
        self.bound = variables
        self.parts = (body, *[limit for variable in variables for limit in variable.domain.polys])

    def rebuild(self, change: Transform) -> Poly:
        variables, inside = change.enter(self)
        return array(variables, inside(self.parts[0])).poly


def array(variables: Iterable[Dummy], body: Poly) -> Array:
    old = list(variables)
    names = closing(body, [variable.domain for variable in old])
    renamed = substitute(body, {variable: name.poly for variable, name in zip(old, names, strict=True)})
    return body.ring.atom(Array, names, lowest_terms(renamed))
