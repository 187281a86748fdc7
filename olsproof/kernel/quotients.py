"""Division and factorisation. Every caller of `reciprocal` must know that its argument is not zero."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_mpoly_ctx

from .poly import Atom, Exponent, LimitError, Monomial, Poly, UndecidedError, without

if TYPE_CHECKING:
    from .transform import Transform

Factors = tuple[fmpq, dict[Poly, Exponent]]
MAX_FACTORED_DEGREE = 200


class Reciprocal(Atom):
    """1/f, for an irreducible f of several terms whose leading coefficient is 1."""

    reducible = True

    def rebuild(self, change: Transform) -> Poly:
        return change.divide(self.parts[0], change(self.parts[0]))

    def reduce(self, exponent: Exponent) -> Poly | None:
        return self.parts[0] ** int(-exponent) if exponent < 0 else None

    def never_zero(self) -> bool:
        return True


def _reciprocals(poly: Poly) -> list[Reciprocal]:
    return sorted([atom for atom in poly.atoms if type(atom) is Reciprocal])


def numerator(poly: Poly) -> tuple[Poly, dict[Poly, Exponent]]:
    """A polynomial with no `Reciprocal`, and the powers of the divisors that were cleared to get it."""
    cleared: dict[Poly, Exponent] = {}
    for atom in _reciprocals(poly):
        groups = poly.by_powers(atom)
        top = max(groups, default=0)
        poly = poly.ring.sum([part * atom.parts[0] ** int(top - power) for power, part in groups.items()])
        cleared[atom.parts[0]] = top
    return poly, cleared


def factors(poly: Poly) -> Factors:
    """A number, and the powers of atoms and of irreducible polynomials whose product with it is the argument."""
    known = poly.ring.factorisations
    if poly not in known:
        top, cleared = numerator(poly)
        number, powers = _factor_polynomial(top) if top.terms else (fmpq(0), {})
        for divisor, power in cleared.items():
            powers[divisor] = powers.get(divisor, 0) - power
        known[poly] = number, {factor: power for factor, power in powers.items() if power and number}
    return known[poly]  # type: ignore[no-any-return]


def _factor_polynomial(poly: Poly) -> Factors:
    if len(poly.terms) == 1:
        ((monomial, number),) = poly.terms.items()
        return number, {atom.poly: power for atom, power in monomial}
    common, core = _common_part(poly)
    powers: dict[Poly, Exponent] = {atom.poly: power for atom, power in common.items()}
    number, found = (fmpq(1), [(core, 1)]) if _has_lone_atom(core) else _irreducibles(core)
    for factor, power in found:
        leading = factor.terms[max(factor.terms)]
        number *= leading**power
        powers[factor * (1 / leading)] = power
    return number, powers


def _common_part(poly: Poly) -> tuple[dict[Atom, Exponent], Poly]:
    """The lowest power of each atom, and the polynomial with those taken out."""
    powers: dict[Atom, list[Exponent]] = {}
    for monomial in poly.terms:
        for atom, power in monomial:
            powers.setdefault(atom, []).append(power)
    lowest = {atom: min(own) if len(own) == len(poly.terms) else min(0, *own) for atom, own in sorted(powers.items())}
    common = {atom: power for atom, power in lowest.items() if power}
    if not common:
        return common, poly
    terms = {}
    for monomial, coefficient in poly.terms.items():
        row = dict(monomial)
        row.update([(atom, row.get(atom, 0) - power) for atom, power in common.items()])
        terms[tuple(sorted([power for power in row.items() if power[1]]))] = coefficient
    return common, poly.ring.poly(terms)


def _has_lone_atom(core: Poly) -> bool:
    """If some atom occurs once only, to the first power, then a polynomial with no common part is irreducible."""
    lone: dict[Atom, bool] = {}
    for monomial in core.terms:
        for atom, power in monomial:
            lone[atom] = power == 1 and atom not in lone
    return any(lone.values())


def _irreducibles(core: Poly) -> tuple[fmpq, list[tuple[Poly, int]]]:
    steps = dict.fromkeys(sorted(core.atoms), 1)  # fractional exponents become whole ones in a root of the atom
    for monomial in core.terms:
        for atom, power in monomial:
            steps[atom] = lcm(steps[atom], power.denominator)
    vectors = {}
    for monomial, coefficient in core.terms.items():
        row = dict.fromkeys(steps, 0) | {atom: int(power * steps[atom]) for atom, power in monomial}
        vectors[tuple(row.values())] = coefficient
    if max(map(sum, vectors)) > MAX_FACTORED_DEGREE:
        raise LimitError("a polynomial's degree is too high")
    core.ring.spend(len(vectors) * len(steps))
    number, found = fmpq_mpoly_ctx.get(("x", len(steps))).from_dict(vectors).factor()
    if len(found) == 1 == found[0][1]:
        return fmpq(1), [(core, 1)]

    def monomial_of(vector: Sequence[int]) -> Monomial:
        degrees = zip(steps.items(), map(int, vector), strict=True)
        return tuple([(atom, n if step == 1 else Fraction(n, step)) for (atom, step), n in degrees if n])

    return number, [
        (core.ring.poly({monomial_of(vector): value for vector, value in factor.terms()}), int(power))
        for factor, power in found
    ]


def factor_power(factor: Poly, exponent: Exponent) -> Poly:
    """A power of one of the `factors`."""
    if factor.atom is not None:
        return factor.ring.monomial([(factor.atom, exponent)])
    return (factor if exponent > 0 else factor.ring.atom(Reciprocal, factor).poly) ** abs(int(exponent))


def reciprocal(poly: Poly) -> Poly:
    number, powers = factors(poly)
    if not number:
        raise UndecidedError("it divides by zero")
    return poly.ring.product(factor_power(factor, -power) for factor, power in powers.items()) * (1 / number)


def whole_power(poly: Poly, exponent: int) -> Poly:
    return poly**exponent if exponent >= 0 else reciprocal(poly) ** -exponent


def lowest_terms(poly: Poly) -> Poly:
    """The one form of a quotient, for use as an argument."""
    if not _reciprocals(poly):
        return poly
    number, powers = factors(poly)
    return poly.ring.product(factor_power(factor, power) for factor, power in powers.items()) * number


def proper_fractions(poly: Poly, varies: Callable[[Atom], bool]) -> Poly:
    """Divide out each `Reciprocal` in its last varying atom t, so that t/(1 + t) becomes 1 − 1/(1 + t)."""
    ring = poly.ring
    ends = {atom: _ends(atom, varies) for atom in _reciprocals(poly)}
    if not any(ends.values()):
        return poly
    done = []
    while poly:
        rewritten = []
        for monomial, coefficient in poly.terms.items():
            term = ring.term(monomial, coefficient)
            found = _division(dict(monomial), ends)
            if found is None:
                done.append(term)
            else:
                divisor, end = found
                # With f = end + rest, the term equals (term·f − term·rest)/end, and f cancels in the first part.
                cancelled = ring.term(without(monomial, divisor), coefficient)
                rewritten.append((cancelled - term * (divisor.parts[0] - end)) * reciprocal(end))
        poly = ring.sum(rewritten)
    return ring.sum(done)


Ends = tuple[Atom, Exponent, Poly | None, Poly | None]


def _ends(divisor: Atom, varies: Callable[[Atom], bool]) -> Ends | None:
    """A divisor's main atom, its degree, and its highest and lowest parts where it is safe to divide by them."""
    main = max(filter(varies, divisor.parts[0].atoms), default=None)
    if main is None or main.reducible:
        return None
    parts = divisor.parts[0].by_powers(main)

    def unit(degree: Exponent) -> Poly | None:
        part = parts[degree]
        safe = len(part.terms) == 1 and all(atom.never_zero() for atom in part.atoms)
        return part * divisor.ring.monomial([(main, degree)]) if safe else None

    return main, max(parts), unit(max(parts)), unit(0)


def _division(powers: dict[Atom, Exponent], ends: dict[Reciprocal, Ends | None]) -> tuple[Atom, Poly] | None:
    for divisor, found in ends.items():
        if found and divisor in powers:
            main, degree, highest, lowest = found
            end = highest if powers.get(main, 0) >= degree else lowest if powers.get(main, 0) < 0 else None
            if end is not None:
                return divisor, end
    return None


def divisors(monomial: Monomial) -> list[Poly]:
    """What a monomial divides by."""
    return [
        atom.parts[0] if isinstance(atom, Reciprocal) else atom.poly
        for atom, exponent in monomial
        if exponent < 0 or isinstance(atom, Reciprocal)
    ]
