"""Polynomials over ℚ in atoms: the normal form of every scalar.

An atom is whatever is not a sum or a product: a symbol, or an operator applied to normal forms. Exponents may be
negative, and for roots and exponentials fractional. Equal forms have equal values; unequal forms show nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar

from flint import fmpq

from olsproof.terms import Fact

if TYPE_CHECKING:
    from .signs import Bound
    from .transform import Transform

Exponent = int | Fraction
Monomial = tuple[tuple["Atom", Exponent], ...]  # sorted by atom
Sources = frozenset[Fact]
A = TypeVar("A", bound="Atom")
R = TypeVar("R")

NOUGHT, UNIT = fmpq(0), fmpq(1)
_NO_ATOMS: frozenset[Atom] = frozenset()
WORK_LIMIT = 120_000  # products of two monomials, or their equal in other work, for one attempt at one step
MAX_EXPONENT = 20_000
MAX_BITS = 200_000
BITS_PER_WORK = 256
MAX_ALIKE = 24

# What is known of a sign. The level of a product is the least of its factors' levels.
UNKNOWN, NONNEGATIVE, POSITIVE = range(3)


class UndecidedError(Exception):
    """A term is undefined or outside the kernel's reach."""


class LimitError(UndecidedError):
    """A step needs more work than it is allowed."""


class Ring:
    """The atoms and polynomials of one problem, and what is known about them. Nothing is shared between problems."""

    def __init__(self, budget: int) -> None:
        self.atoms: dict[tuple[Any, ...], Atom] = {}
        self.polys: dict[Hashable, list[Poly]] = {}
        self.sums: dict[tuple[Poly, ...], Poly] = {}
        self.products: dict[tuple[Poly, Poly], Poly] = {}
        self.negations: dict[Poly, Poly] = {}
        self.factorisations: dict[Poly, Any] = {}
        self.memo: dict[Hashable, Any] = {}  # results that may depend on what is known
        self.memo_relies = False
        self.bounds: dict[Monomial, list[Bound]] = {}
        self.levels: dict[Poly, tuple[int, int]] = {}  # each answer, and how deep the search for it went
        self.quantified = False  # whether some sign is known for all values of a dummy
        self.unranged = False  # whether some sign is known for all indices
        self.nonzero: dict[Poly, Sources] = {}
        self.parities: dict[Poly, tuple[Poly, Sources]] = {}
        self.symmetric: dict[Hashable, Fact] = {}
        self.independence: list[Fact] = []
        self.used: dict[Fact, None] = {}  # the premises and conditions that some simplification relied on
        self.budget = budget
        self.zero, self.one = self.poly({}), self.term(())

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise LimitError("it is too large to expand")

    def rely(self, facts: Iterable[Fact]) -> None:
        self.used.update(dict.fromkeys(facts))

    def consult(self, facts: Iterable[Fact]) -> None:
        """Rely on facts in a result that may be remembered."""
        self.rely(facts)
        self.memo_relies = True

    def poly(self, terms: dict[Monomial, fmpq]) -> Poly:
        """The one polynomial with these terms."""
        return self._interned(next(iter(terms)) if len(terms) == 1 else frozenset(terms), terms)

    def term(self, monomial: Monomial, coefficient: fmpq = UNIT) -> Poly:
        """A monomial that is in normal form already, times a number other than zero."""
        return self._interned(monomial, {monomial: coefficient})

    def _interned(self, monomials: Hashable, terms: dict[Monomial, fmpq]) -> Poly:
        alike = self.polys.setdefault(monomials, [])
        for found in alike:
            if found.terms == terms:
                return found
        if len(alike) >= MAX_ALIKE:  # hashing a rational is slow, so coefficients are left out of the key until now
            alike = self.polys.setdefault(frozenset(terms.items()), [])
            if alike:
                return alike[0]
        if (bits := sum(map(fmpq.height_bits, terms.values()))) > BITS_PER_WORK:
            self.spend(bits // BITS_PER_WORK)  # rewriting can square a coefficient at every pass
        alike.append(found := Poly(self, terms))
        return found

    def number(self, value: int | Fraction | fmpq) -> Poly:
        return self.one * (fmpq(value.numerator, value.denominator) if isinstance(value, Fraction) else value)

    def atom(self, kind: type[A], *key: Any) -> A:
        found = self.atoms.get((kind, key))
        if found is None:
            self.spend(3)
            found = self.atoms[kind, key] = kind(len(self.atoms) + 1)
            found.ring = self
            found.define(*key)
            found.inherit()
            found.poly = self.term(((found, 1),))
        return found  # type: ignore[return-value]

    def monomial(self, powers: Iterable[tuple[Atom, Exponent]]) -> Poly:
        """The product of powers of distinct atoms, with each brought into its own range of exponents."""
        kept, result = [], self.one
        for power in sorted(powers):
            atom, exponent = power
            reduced = atom.reduce(exponent) if atom.reducible and exponent else None
            if reduced is not None:
                result *= reduced
            elif exponent:
                kept.append(power)
        return result * self.term(tuple(kept)) if kept else result

    def sum(self, polys: Iterable[Poly]) -> Poly:
        parts = tuple([poly for poly in polys if poly.terms])
        if len(parts) < 2:
            return parts[0] if parts else self.zero
        found = self.sums.get(parts)
        if found is None:
            terms = dict(parts[0].terms)
            for poly in parts[1:]:
                for monomial, coefficient in poly.terms.items():
                    if monomial in terms:
                        _add_to(terms, monomial, coefficient)
                    else:
                        terms[monomial] = coefficient
            found = self.sums[parts] = self.poly(terms)
        return found

    def product(self, polys: Iterable[Poly]) -> Poly:
        result = self.one
        for poly in polys:
            result *= poly
        return result


class Atom(int):
    """An interned value. It is a number only so that monomials sort and hash at machine speed."""

    ring: Ring
    poly: Poly
    parts: tuple[Poly, ...] = ()
    bound: tuple[Atom, ...] = ()
    contents: frozenset[Atom]  # this atom and all that are in it, at any depth
    names: frozenset[Hashable] = frozenset()  # of the symbols among those, whatever their indices
    free: frozenset[Atom] = frozenset()  # the indices and integration variables that it depends on
    height = 0  # how deeply binders nest in it
    random = False
    integer = False
    reducible = False  # whether `reduce` can ever apply

    def define(self, *key: Any) -> None:
        self.parts = key

    def inherit(self) -> None:
        self.contents = frozenset([self])
        for part in self.parts:
            self.free |= part.free
            self.contents |= part.contents
            self.names |= part.names
            for atom in part.atoms:
                self.height = max(self.height, atom.height)
                self.random = self.random or atom.random
        if self.bound:
            self.free, self.height = self.free.difference(self.bound), self.height + 1

    def rebuild(self, change: Transform) -> Poly:
        """The same operator, applied to changed parts."""
        raise NotImplementedError

    def raised(self, change: Transform, exponent: Exponent) -> Poly:
        return change.power(self, int(exponent))

    def reduce(self, exponent: Exponent) -> Poly | None:
        """The normal form of this power, if the power itself is not one."""
        return None

    def level(self) -> int:
        """What is known of the sign from the atom's kind alone."""
        return UNKNOWN

    def margins(self) -> tuple[Poly, ...]:
        """Polynomials in this atom that are never negative."""
        return ()

    def never_zero(self) -> bool:
        return False

    def is_finite(self) -> bool:
        """Whether it has a value wherever the term does. Γ(a + 2) is written (a + 1) Γ(a + 1), even at a = −1."""
        return True


class Poly:
    """Immutable and interned, so that equal polynomials are one object. `terms` holds no zero coefficient."""

    __slots__ = ("_contents", "_names", "atom", "atoms", "free", "ring", "terms")

    def __init__(self, ring: Ring, terms: dict[Monomial, fmpq]) -> None:
        self.ring, self.terms = ring, terms
        self.atoms = atoms = frozenset([atom for monomial in terms for atom, _ in monomial])
        self.free = _NO_ATOMS
        for atom in atoms:
            if atom.free:
                self.free |= atom.free
        is_atom = len(terms) == 1 == len(atoms) and terms.get(((atom, 1),)) == UNIT
        self.atom = atom if is_atom else None  # the atom, if it is nothing more
        self._contents: frozenset[Atom] | None = None
        self._names: frozenset[Hashable] | None = None

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Poly | int) -> Poly:
        return self.ring.sum((self, other if isinstance(other, Poly) else self.ring.one * other))

    def __neg__(self) -> Poly:
        known = self.ring.negations
        if self not in known:
            known[self] = self.ring.poly({monomial: -value for monomial, value in self.terms.items()})
        return known[self]

    def __sub__(self, other: Poly | int) -> Poly:
        return self.ring.sum((self, -other if isinstance(other, Poly) else self.ring.one * -other))

    def __mul__(self, other: Poly | int | fmpq) -> Poly:
        ring = self.ring
        if not isinstance(other, Poly):
            return self._scaled(other)
        if self is ring.one or other is ring.one:
            return other if self is ring.one else self
        ring.spend(len(self.terms) * len(other.terms))
        found = ring.products.get((self, other))
        if found is not None:
            return found
        terms: dict[Monomial, fmpq] = {}
        is_lasting = True  # how a power reduces may depend on what is known
        for first, a in self.terms.items():
            for second, b in other.terms.items():
                monomial, settled = _merge(first, second) if first and second else (first or second, True)
                if not settled:
                    is_lasting = False
                    for reduced, c in ring.monomial(monomial).terms.items():
                        _add_to(terms, reduced, a * b * c)
                elif monomial in terms:
                    _add_to(terms, monomial, a * b)
                else:
                    terms[monomial] = a * b
        found = ring.poly(terms)
        if is_lasting:
            ring.products[self, other] = found
        return found

    def _scaled(self, number: int | fmpq) -> Poly:
        if number == 1:
            return self
        if number == -1:
            return -self
        return self.ring.poly({monomial: value * number for monomial, value in self.terms.items()} if number else {})

    def __pow__(self, exponent: int) -> Poly:
        if exponent < 2:
            assert exponent >= 0
            return self if exponent else self.ring.one
        if exponent > MAX_EXPONENT or any(c.height_bits() * exponent > MAX_BITS for c in self.terms.values()):
            raise LimitError("a power is too large")
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    @property
    def contents(self) -> frozenset[Atom]:
        if self._contents is None:
            self._contents = _NO_ATOMS.union(*[atom.contents for atom in self.atoms])
        return self._contents

    @property
    def names(self) -> frozenset[Hashable]:
        if self._names is None:
            self._names = frozenset[Hashable]().union(*[atom.names for atom in self.atoms])
        return self._names

    @property
    def constant(self) -> fmpq | None:
        """The value, if it is a number."""
        return None if self.atoms else self.offset

    @property
    def offset(self) -> fmpq:
        return self.terms.get((), NOUGHT)

    @property
    def whole_number(self) -> int | None:
        value = self.constant
        return int(value.p) if value is not None and value.q == 1 else None

    @property
    def is_integer(self) -> bool:
        return all(
            coefficient.q == 1 and all(atom.integer and exponent > 0 for atom, exponent in monomial)
            for monomial, coefficient in self.terms.items()
        )

    @property
    def order(self) -> list[tuple[Monomial, fmpq]]:
        """A key that orders the polynomials of one ring."""
        return sorted(self.terms.items())

    def separate(self, varies: Callable[[Atom], bool]) -> dict[Monomial, Poly]:
        """The coefficient of each monomial in the atoms that vary."""
        chosen = set(filter(varies, self.atoms))
        if not chosen:
            return {(): self} if self.terms else {}
        groups: dict[Monomial, dict[Monomial, fmpq]] = {}
        for monomial, coefficient in self.terms.items():
            varying: list[tuple[Atom, Exponent]] = []
            fixed: list[tuple[Atom, Exponent]] = []
            for power in monomial:
                (varying if power[0] in chosen else fixed).append(power)
            groups.setdefault(tuple(varying), {})[tuple(fixed)] = coefficient
        return {varying: self.ring.poly(terms) for varying, terms in groups.items()}

    def by_powers(self, atom: Atom) -> dict[Exponent, Poly]:
        """The coefficient of each power of one atom."""
        return {monomial[0][1] if monomial else 0: part for monomial, part in self.separate(atom.__eq__).items()}

    def linear(self, varies: Callable[[Atom], bool], operator: Callable[[Monomial], Poly]) -> Poly:
        """A linear operator applied to this: what does not vary is pulled out. Sums, integrals and means share it."""
        return self.ring.sum([fixed * operator(varying) for varying, fixed in self.separate(varies).items()])

    def summands(self) -> Iterator[tuple[Poly, fmpq]]:
        for monomial, coefficient in self.terms.items():
            yield self.ring.term(monomial), coefficient


def _add_to(terms: dict[Monomial, fmpq], monomial: Monomial, coefficient: fmpq) -> None:
    if total := terms.get(monomial, NOUGHT) + coefficient:
        terms[monomial] = total
    else:
        del terms[monomial]


def _merge(first: Monomial, second: Monomial) -> tuple[Monomial, bool]:
    """The product of two monomials, and whether it is surely in normal form."""
    if first[-1][0] < second[0][0]:
        return first + second, True
    if second[-1][0] < first[0][0]:
        return second + first, True
    powers, settled = dict(first), True
    for atom, exponent in second:
        if atom not in powers:
            powers[atom] = exponent
        elif total := powers[atom] + exponent:
            powers[atom] = total
            settled = settled and not atom.reducible
        else:
            del powers[atom]
    return tuple(sorted(powers.items())), settled


def without(monomial: Monomial, atom: Atom) -> Monomial:
    """A monomial with one factor of the atom taken out."""
    return tuple([(other, power - (other == atom)) for other, power in monomial if (other, power) != (atom, 1)])


def as_exponent(value: fmpq) -> Exponent:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def memoised(function: Callable[..., R]) -> Callable[..., R]:
    """Remember results in the ring of the first argument, until more is learnt."""

    def remembered(first: Poly | Atom, *rest: Hashable) -> R:
        key, memo = (function, first, rest), first.ring.memo
        found: R | None = memo.get(key)
        if found is None:
            found = memo[key] = function(first, *rest)
        return found

    return remembered
