"""Exponentials, logarithms, powers, roots and the gamma function.

Logs and roots are taken of absolute values, so that they split over factors with no condition. The signs that this
leaves out are powers of −1, which vanish where the sign of a factor is known. A symbolic power is an exponential.
"""

from __future__ import annotations

from fractions import Fraction
from math import factorial, floor

from flint import fmpq

from .poly import (
    MAX_EXPONENT,
    NONNEGATIVE,
    POSITIVE,
    UNKNOWN,
    Atom,
    Exponent,
    LimitError,
    Poly,
    Ring,
    Sources,
    UndecidedError,
    as_exponent,
    memoised,
)
from .quotients import factors, lowest_terms, proper_fractions, whole_power
from .signs import factored_level, is_nonzero, learn_sign, level, refuse_zero_divisor
from .transform import Symbol, Transform

MAX_FACTORED_BITS = 90


class Exp(Atom):
    """The exponential of a monomial. Its exponent in a product is that monomial's coefficient."""

    def raised(self, change: Transform, exponent: Exponent) -> Poly:
        return exp(change(self.parts[0]) * self.ring.number(exponent))

    def level(self) -> int:
        return POSITIVE if self.never_zero() else NONNEGATIVE

    def never_zero(self) -> bool:
        # xⁿ and Π xᵢ are exponentials of logs, and vanish where x does.
        return all(is_nonzero(atom.parts[0]) for atom in self.contents if isinstance(atom, Log))

    def is_finite(self) -> bool:
        powers = [atom for atom in self.parts[0].atoms if not isinstance(atom, Log) and not atom.bound]
        return self.never_zero() or all(level(atom.poly) for atom in powers)


class Log(Atom):
    """log |f|, for a prime or an irreducible f."""

    def rebuild(self, change: Transform) -> Poly:
        return log(change(self.parts[0]))

    def level(self) -> int:
        return level(self.parts[0] - 1)

    def margins(self) -> tuple[Poly, ...]:
        base = self.parts[0]
        return (base - 1 - self.poly,) if level(base) else ()


class Root(Atom):
    """|f|, for a prime or an irreducible f. Its exponent in a product lies strictly between 0 and 1."""

    reducible = True

    def raised(self, change: Transform, exponent: Exponent) -> Poly:
        return absolute_power(change(self.parts[0]), exponent)

    def reduce(self, exponent: Exponent) -> Poly | None:
        if 0 < exponent < 1:
            return None
        base, whole = self.parts[0], floor(exponent)
        return whole_power(base, whole) * sign(base) ** (whole % 2) * self.ring.monomial([(self, exponent - whole)])

    def level(self) -> int:
        return POSITIVE if self.never_zero() else NONNEGATIVE

    def never_zero(self) -> bool:
        return is_nonzero(self.parts[0])


class Indicator(Atom):
    """An atom that is 0 or 1."""

    reducible = integer = True

    def reduce(self, exponent: Exponent) -> Poly | None:
        return None if exponent == 1 else self.poly

    def level(self) -> int:
        return NONNEGATIVE

    def margins(self) -> tuple[Poly, ...]:
        return (self.ring.one - self.poly,)


class Negative(Indicator):
    """1 where f < 0 and 0 where f > 0. At f = 0 it only ever multiplies a zero."""

    def rebuild(self, change: Transform) -> Poly:
        return parity(change(self.parts[0]))


class Alternating(Atom):
    """−1 to the power of a monomial that is a whole number."""

    reducible = integer = True

    def rebuild(self, change: Transform) -> Poly:
        return alternating(change(self.parts[0]))

    def reduce(self, exponent: Exponent) -> Poly | None:
        return None if exponent == 1 else self.poly ** int(exponent % 2)

    def never_zero(self) -> bool:
        return True


class Pi(Atom):
    def rebuild(self, change: Transform) -> Poly:
        return self.poly

    def level(self) -> int:
        return POSITIVE


class Gamma(Atom):
    """Γ(u), where the constant term of u is at least 1 and below 2. At a pole, its reciprocal is 0."""

    def raised(self, change: Transform, exponent: Exponent) -> Poly:
        return gamma(change(self.parts[0]), int(exponent))

    def level(self) -> int:
        return POSITIVE if self.is_finite() else UNKNOWN

    def is_finite(self) -> bool:
        return factored_level(self.parts[0]) == POSITIVE


class Special(Symbol):
    """A built-in function of which the kernel knows only what the tables below say."""

    reducible = True

    def rebuild(self, change: Transform) -> Poly:
        return special(str(self.name), change(self.parts[0]))

    def reduce(self, exponent: Exponent) -> Poly | None:
        if self.name != "cos" or exponent < 2:
            return None
        return (self.ring.one - special("sin", self.parts[0]) ** 2) * self.ring.monomial([(self, exponent - 2)])


ODD = {"sin", "erf", "arcsin", "arctan", "sign"}
AT_ZERO = {"cos": 1, "floor": 0, "ceiling": 0} | dict.fromkeys(ODD, 0)


def special(name: str, argument: Poly) -> Poly:
    ring, argument = argument.ring, lowest_terms(argument)
    if not argument and name in AT_ZERO:
        return ring.number(AT_ZERO[name])
    if name == "sign" and is_nonzero(argument):
        return sign(argument)
    if name in ("floor", "ceiling") and argument.is_integer:
        return argument
    if (name in ODD or name == "cos") and argument.terms[max(argument.terms)] < 0:
        return special(name, -argument) * (-1 if name in ODD else 1)
    return ring.atom(Special, name, argument).poly


def _primes(ring: Ring, number: fmpq) -> dict[Poly, Exponent]:
    found: dict[Poly, Exponent] = {}
    for whole, direction in ((abs(number.p), 1), (number.q, -1)):
        # A factor too large to split stays whole, which can only make equal forms look unequal.
        split = whole.factor() if whole.bit_length() <= MAX_FACTORED_BITS else whole.factor_smooth(12, 0)
        found |= {ring.number(int(prime)): int(power) * direction for prime, power in split}
    return found


@memoised
def exp(poly: Poly) -> Poly:
    ring, result = poly.ring, poly.ring.one
    for term, coefficient in proper_fractions(poly, lambda atom: not isinstance(atom, Log)).summands():
        if isinstance(term.atom, Log):
            result *= absolute_power(term.atom.parts[0], as_exponent(coefficient))
        else:
            result *= ring.monomial([(ring.atom(Exp, term), as_exponent(coefficient))])
    return result


@memoised
def log(poly: Poly) -> Poly:
    """log |poly|."""
    ring = poly.ring
    number, powers = factors(poly)
    if not number:
        raise UndecidedError("it takes the logarithm of zero")
    terms = []
    for factor, power in (_primes(ring, number) | powers).items():
        atom = factor.atom
        if isinstance(atom, Exp | Root):
            terms.append((atom.parts[0] if isinstance(atom, Exp) else log(atom.parts[0])) * ring.number(power))
        elif not isinstance(atom, Alternating):
            refuse_zero_divisor(factor)  # fⁿ⁻¹ is written as fⁿ over f
            terms.append(ring.atom(Log, factor).poly * ring.number(power))
    return ring.sum(terms)


def absolute_power(poly: Poly, exponent: Exponent) -> Poly:
    """|poly| to a rational power."""
    ring = poly.ring
    number, powers = factors(poly)
    if not number:
        return whole_power(ring.zero, 1 if exponent > 0 else -1)
    result = ring.one
    for factor, power in (_primes(ring, number) | powers).items():
        atom = factor.atom
        if not isinstance(atom, Alternating):
            result *= ring.monomial(
                [(atom if isinstance(atom, Exp | Root) else ring.atom(Root, factor), power * exponent)]
            )
    return result


def alternating(exponent: Poly) -> Poly:
    """−1 to a whole power."""
    if not exponent.is_integer:
        raise UndecidedError("a negative number has a power that may not be whole")
    ring, result = exponent.ring, exponent.ring.one
    for term, coefficient in exponent.summands():
        if coefficient.p % 2:
            result *= ring.atom(Alternating, term).poly if term.atoms else -1
    return result


def parity(poly: Poly) -> Poly:
    """A whole number that is odd where the polynomial is negative, and even where it is positive."""
    ring = poly.ring
    number, powers = factors(poly)
    parts = [ring.number(number < 0)]
    for factor, power in powers.items():
        if isinstance(factor.atom, Alternating):
            parts.append(factor.atom.parts[0])
        elif power % 2 == 0 or level(factor):
            continue
        elif level(-factor):
            parts.append(ring.one)
        elif factor in ring.parities:
            others, sources = ring.parities[factor]
            ring.consult(sources)
            parts.append(others)
        else:
            parts.append(ring.atom(Negative, factor).poly)
    return ring.sum(parts)


def sign(poly: Poly) -> Poly:
    """1 or −1; either of them where the polynomial is zero."""
    return alternating(parity(poly))


def learn(poly: Poly, strength: int, sources: Sources) -> None:
    """Learn a sign. If it does not settle each factor's, one of them is tied to the others."""
    ring = poly.ring
    tied = learn_sign(poly, strength, sources)
    if tied and not any(factor in ring.parities for factor in tied):
        ring.parities[tied[0]] = ring.sum(map(parity, tied[1:])), sources


def power(base: Poly, exponent: Poly) -> Poly:
    """Unless the exponent is a whole number, the caller knows that the base is not negative."""
    value = exponent.constant
    if value is not None:
        return whole_power(base, int(value.p)) if value.q == 1 else absolute_power(base, as_exponent(value))
    signs = alternating(exponent * parity(base)) if exponent.is_integer else base.ring.one
    return signs * exp(exponent * log(base))


def gamma(argument: Poly, exponent: int = 1) -> Poly:
    """A whole power of Γ(argument), by Γ(u + 1) = u Γ(u)."""
    ring, argument = argument.ring, lowest_terms(argument)
    shift = int(argument.offset.floor()) - 1
    base = argument - shift
    if abs(shift) > MAX_EXPONENT:
        raise LimitError("a factorial is too large")
    if base == ring.one and shift >= 0:
        return whole_power(ring.number(fmpq(factorial(shift))), exponent)
    if base.constant in (1, fmpq(3, 2)):
        half = absolute_power(ring.atom(Pi).poly, Fraction(1, 2)) * fmpq(1, 2)
        result = whole_power(ring.one if base == ring.one else half, exponent)
    else:
        result = ring.monomial([(ring.atom(Gamma, base), exponent)])
    for step in range(shift) if shift > 0 else range(shift, 0):
        result *= whole_power(base + step, exponent if shift > 0 else -exponent)
    return result
