"""Expectation: linear over what is not random, the tower rule, and products of independent variables.

Sums and matrix products are opened, so that each atom is the mean of a product of entries.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from olsproof.terms import Independent, Sample, family

from .chains import Chain, chain, delta
from .matrices import hole
from .poly import NONNEGATIVE, Atom, Poly, UndecidedError, memoised, without
from .quotients import proper_fractions
from .signs import level
from .sums import Total, totals
from .transform import Symbol, Transform, opened, substitute

Given = tuple[Poly, ...]
MAX_INDICES = 4  # of one sample in one product


class Mean(Atom):
    """The expectation of a monomial, given the values of some polynomials."""

    def define(self, body: Poly, *given: Poly) -> None:
        self.parts = (body, *given)

    def inherit(self) -> None:
        super().inherit()
        self.random = len(self.parts) > 1

    def rebuild(self, change: Transform) -> Poly:
        for index in self.free.intersection(change.values):
            if index.random or any(atom.random for atom in change.values[index].atoms):
                raise UndecidedError("it puts a random value inside an expectation")
        # What is given stays as it is unless an index changes: an equal value may carry the same name no more.
        given = tuple(substitute(part, change.values) for part in self.parts[1:])
        return expectation(change(self.parts[0]), given)

    def level(self) -> int:
        return min(level(self.parts[0]), NONNEGATIVE)


def _is_known(atom: Atom, given: Given) -> bool:
    """Whether the given values fix this one."""
    if not atom.random or atom.poly in given:
        return True
    if isinstance(atom, Symbol) and getattr(atom.name, "random", False):
        return False
    parts = atom.parts[1:] if isinstance(atom, Mean) else atom.parts
    return all(part in given or all(_is_known(inner, given) for inner in part.atoms) for part in parts)


@memoised
def expectation(body: Poly, given: Given) -> Poly:
    given = tuple(sorted({part for part in given if any(atom.random for atom in part.atoms)}, key=lambda p: p.order))

    def varies(atom: Atom) -> bool:
        return not _is_known(atom, given)

    return proper_fractions(body, varies).linear(
        varies, lambda monomial: _monomial(body.ring.monomial(monomial), given)
    )


def _monomial(body: Poly, given: Given) -> Poly:
    ring, (monomial,) = body.ring, body.terms
    if not monomial:
        return body
    taken = set(body.free).union(*[part.free for part in given])
    for atom, exponent in monomial:
        rest = ring.monomial(without(monomial, atom)) if exponent >= 1 else None
        if rest is None:
            continue
        if isinstance(atom, Total) and not any(inner.random for limit in atom.parts[1:] for inner in limit.atoms):
            variables, inner = opened(atom, taken)
            return totals(variables, expectation(rest * inner, given))
        if isinstance(atom, Chain) and (len(atom.word) > 1 or atom.cyclic):
            place = next(k for k, (letter, _) in enumerate(atom.word) if not _is_known(letter, given))
            ends, outside = hole(atom.row, atom.word, atom.column, place, place + 1, taken)
            row, column = (None if end is None else end.poly for end in ends)
            entry = chain(row, atom.word[place : place + 1], column)
            return totals([end for end in ends if end], expectation(rest * outside * entry, given))
        if isinstance(atom, Mean) and exponent == 1:
            finer = atom.parts[1:]
            if all(_is_known(other, finer) for part in (rest, *given) for other in part.atoms):
                return expectation(rest * atom.parts[0], given)
    found = _by_independence(body, given)
    return ring.atom(Mean, body, *given).poly if found is None else found


def _leaves(poly: Poly) -> set[Symbol]:
    """The random symbols that a value depends on."""
    found = set()
    for atom in poly.atoms:
        if isinstance(atom, Symbol) and getattr(atom.name, "random", False):
            found.add(atom)
        for part in (atom.parts[1:] if isinstance(atom, Mean) else atom.parts) if atom.random else ():
            found |= _leaves(part)
    return found


def _names(*polys: Poly) -> set[Hashable]:
    return {leaf.name for poly in polys for leaf in _leaves(poly)}


def _by_independence(body: Poly, given: Given) -> Poly | None:
    ring, (monomial,) = body.ring, body.terms
    for fact in ring.independence:
        found = None
        if isinstance(fact, Independent):
            groups: list[set[Hashable]] = [set(map(family, group)) for group in fact.groups]
            for group in groups:
                own = ring.monomial(power for power in monomial if _names(power[0].poly) <= group)
                rest = ring.monomial(power for power in monomial if power[0] not in own.atoms)
                others = set().union(*groups) - group
                if own.atoms and (rest.atoms or given) and _names(rest, *given) <= others:
                    found = expectation(own, ()) * expectation(rest, given)
                    break
        elif isinstance(fact, Sample) and not given and _names(body) <= set(map(family, fact.families)):
            found = _of_sample(body, fact.identical)
        if found is not None:
            ring.consult([fact])
            return found
    return None


class _Reindex(Transform):
    """Moves every random symbol to one index."""

    deep = True

    def __init__(self, index: Poly) -> None:
        super().__init__({})
        self.index = index

    def touches(self, atom: Atom) -> bool:
        return atom.random

    def arguments(self, symbol: Symbol) -> list[Poly]:
        moved = getattr(symbol.name, "random", False)
        return [self.index, *symbol.parts[1:]] if moved else super().arguments(symbol)


def _of_sample(body: Poly, identical: bool) -> Poly | None:
    """Members of a sample at different indices are independent. The first index is the one that counts them."""
    ring, (monomial,) = body.ring, body.terms
    members: dict[Poly, Poly] = {}
    for atom, exponent in monomial:
        indices = {leaf.parts[0] if leaf.parts else ring.zero for leaf in _leaves(atom.poly)}
        if len(indices) != 1 or any(inner.bound or isinstance(inner, Mean) for inner in atom.contents if inner.random):
            return None
        index = indices.pop()
        members[index] = members.get(index, ring.one) * ring.monomial([(atom, exponent)])
    if len(members) == 1:
        return expectation(_Reindex(ring.one)(body), ()) if identical and ring.one not in members else None
    if len(members) > MAX_INDICES:
        return None
    terms = []
    for blocks in _partitions(list(members)):
        term = ring.product(delta(block[0] - other) for block in blocks for other in block[1:])
        for place, block in enumerate(blocks):
            term *= ring.product(ring.one - delta(block[0] - earlier[0]) for earlier in blocks[:place])
            term *= expectation(_Reindex(block[0])(ring.product(members[index] for index in block)), ())
        terms.append(term)
    return ring.sum(terms)


def _partitions(items: Sequence[Poly]) -> Iterator[list[list[Poly]]]:
    if not items:
        yield []
        return
    for blocks in _partitions(items[1:]):
        yield [[items[0]], *blocks]
        for place, block in enumerate(blocks):
            yield [*blocks[:place], [items[0], *block], *blocks[place + 1 :]]
