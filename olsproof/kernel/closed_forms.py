"""The table of sums, series, integrals and limits that the kernel takes as axioms.

A monomial is recognised by its logarithm, which is linear in x, x², log x and a few more. An entry applies only where
its conditions are known to hold, so each part that gets a value converges by itself.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import factorial

from flint import fmpq, fmpz

from .elementary import Alternating, Exp, Gamma, Log, Pi, Root, absolute_power, exp, gamma, log, power, sign, special
from .poly import POSITIVE, Atom, LimitError, Monomial, Poly, UndecidedError
from .quotients import Reciprocal, divisors, factors, lowest_terms, reciprocal, whole_power
from .signs import factored_level, is_nonzero
from .transform import Domain, Dummy, Symbol, array, fresh, substitute

MAX_DEGREE = 12
HALF = Fraction(1, 2)


def positive(poly: Poly) -> bool:
    return factored_level(poly) == POSITIVE


class Shape:
    """A monomial in x as ± xᵃ e^(bx + cx²), with the coefficients of any other terms of its logarithm in `rest`."""

    def __init__(self, x: Dummy, monomial: Monomial) -> None:
        ring = x.ring
        self.x, self.body = x, ring.monomial(monomial)
        parts = log(self.body).separate(lambda atom: x in atom.free)
        self.rest = {ring.monomial(key): coefficient for key, coefficient in parts.items()}
        self.a, self.b, self.c = (self.rest.pop(key, ring.zero) for key in (log(x.poly), x.poly, x.poly**2))
        # The natural power of x, if that is all that x contributes, with its sign.
        self.degree = self.a.whole_number if dict(monomial).get(x, 0) == self.a.whole_number else None
        if self.degree is not None and not 0 <= self.degree <= MAX_DEGREE:
            self.degree = None

    def at(self, value: Poly) -> Poly:
        return substitute(self.body, {self.x: value})


def is_polynomial(poly: Poly, x: Dummy) -> bool:
    return all(x not in atom.free or (atom == x and power > 0) for monomial in poly.terms for atom, power in monomial)


def _is_elementary(x: Dummy, monomial: Monomial) -> bool:
    inner = [atom for outer, _ in monomial for atom in outer.contents if x in atom.free and atom != x]
    return all(isinstance(atom, Exp | Log | Root | Reciprocal | Gamma | Alternating) for atom in inner)


def closed_form(x: Dummy, monomial: Monomial) -> Poly | None:
    """The sum or integral of a monomial over the domain of x."""
    if x.domain.within is not None or not _is_elementary(x, monomial):
        return None
    lower, upper = x.domain.lower, x.domain.upper
    if not monomial:
        return None if lower is None or upper is None else upper - lower + x.integer
    try:
        shape = Shape(x, monomial)
        for entry in (_power_sum, _log_sum, _series) if x.integer else (_euler, _antiderivative, _in_logs):
            found = entry(shape)
            if found is not None:
                return found
    except LimitError:
        raise
    except UndecidedError:
        pass
    return None


def _falling(poly: Poly, count: int) -> Poly:
    return poly.ring.product(poly - step for step in range(count))


def _by_falling_powers(shape: Shape, value: Callable[[int], Poly]) -> Poly:
    """A sum with the factor xᵈ, from its values with each factor x(x − 1)…(x − j + 1)."""
    degree = shape.degree or 0
    return shape.x.ring.sum(value(j) * fmpq(fmpz.stirling_s2(degree, j)) for j in range(degree + 1))


def _power_sum(shape: Shape) -> Poly | None:
    """Σ xᵈ, and the finite geometric sum."""
    x, (_, lower, upper, _) = shape.x, shape.x.domain
    if lower is None or upper is None or shape.degree is None or shape.c or shape.rest:
        return None
    if shape.body == x.poly**shape.degree:
        return _by_falling_powers(
            shape, lambda j: (_falling(upper + 1, j + 1) - _falling(lower, j + 1)) * fmpq(1, j + 1)
        )
    ratio = shape.at(x.ring.one)
    if shape.degree or not _has_ratio(shape, ratio) or not is_nonzero(ratio - 1):
        return None
    return (shape.at(upper + 1) - shape.at(lower)) * reciprocal(ratio - 1)


def _has_ratio(shape: Shape, ratio: Poly) -> bool:
    """Whether the sign of the terms alternates with x just as the ratio says."""
    return sign(shape.body) == sign(power(ratio, shape.x.poly))


def _log_sum(shape: Shape) -> Poly | None:
    """Σ log x is a difference of log-factorials."""
    _, lower, upper, _ = shape.x.domain
    if shape.body != log(shape.x.poly) or lower is None or upper is None or not positive(lower):
        return None
    return log(gamma(upper + 1)) - log(gamma(lower))


def _series(shape: Shape) -> Poly | None:
    """The geometric, exponential and binomial series in r, each times a power of x."""
    x, ring, (_, lower, upper, _) = shape.x, shape.x.ring, shape.x.domain
    start = None if lower is None else lower.whole_number
    if start is None or not 0 <= start <= MAX_DEGREE or shape.degree is None:
        return None
    factorials = {atom.poly: exponent for atom, exponent in next(iter(shape.body.terms)) if isinstance(atom, Gamma)}
    geometric = shape.body * ring.monomial(
        [(x, -shape.degree), *[(f.atom, -e) for f, e in factorials.items() if f.atom]]
    )
    r = substitute(geometric, {x: ring.one})
    if geometric != power(r, x.poly):
        return None
    head = ring.sum(shape.at(ring.number(k)) for k in range(start))
    if upper is None and not factorials and positive(ring.one - r) and positive(r + 1):
        return _by_falling_powers(shape, lambda j: r**j * whole_power(ring.one - r, -j - 1) * factorial(j)) - head
    if upper is None and factorials == {gamma(x.poly + 1): -1}:
        return _by_falling_powers(shape, lambda j: r**j * exp(r)) - head
    if upper is None or not upper.is_integer or factorials != {gamma(x.poly + 1): -1, gamma(upper - x.poly + 1): -1}:
        return None
    whole = _by_falling_powers(shape, lambda j: r**j * power(r + 1, upper - j) * _falling(upper, j))
    return whole * gamma(upper + 1, -1) - head


def _euler(shape: Shape) -> Poly | None:
    """The beta integral over (0, 1), and the gamma integral over (0, ∞) in x or in x²."""
    x, ring, (_, lower, upper, _) = shape.x, shape.x.ring, shape.x.domain
    first, signed = shape.a + 1, sign(shape.body)
    if lower != ring.zero or not positive(first) or signed.constant is None:
        return None
    if upper == ring.one and not shape.b and not shape.c and set(shape.rest) == {log(x.poly - 1)}:
        second = shape.rest[log(x.poly - 1)] + 1
        return signed * gamma(first) * gamma(second) * gamma(first + second, -1) if positive(second) else None
    rate, scale = (-shape.c, fmpq(1, 2)) if shape.c else (-shape.b, fmpq(1))
    if shape.rest or (shape.b and shape.c) or not positive(rate):
        return None
    if upper is None:
        return signed * gamma(first * scale) * power(rate, -first * scale) * scale
    if shape.b and shape.degree is None:
        return (
            signed
            * ring.atom(Symbol, "lower incomplete gamma", first, lowest_terms(rate * upper)).poly
            * power(rate, -first)
        )
    return None


def _in_logs(shape: Shape) -> Poly | None:
    """A Gaussian in log x, by the change of variable x = eᵗ."""
    x, ring, (_, lower, upper, _) = shape.x, shape.x.ring, shape.x.domain
    if lower != ring.zero or log(x.poly) ** 2 not in shape.rest or (upper is not None and not positive(upper)):
        return None
    t = fresh(ring, Domain(False, None, None if upper is None else log(upper)), shape.body.free)

    def integral(monomial: Monomial) -> Poly:
        found = closed_form(t, monomial)
        if found is None:
            raise UndecidedError("an integral is not in the table")
        return found

    return (shape.at(exp(t.poly)) * exp(t.poly)).linear(lambda atom: t in atom.free, integral)


def needs_to_converge(x: Dummy, body: Poly) -> list[Poly]:
    """What must be positive for the total of one exponential or power, times a polynomial, to converge."""
    ring, (_, lower, upper, within) = x.ring, x.domain
    parts = body.separate(lambda atom: x in atom.free)
    cores = {tuple(power for power in monomial if power[0] != x) for monomial in parts}
    if within is not None or len(cores) != 1 or not _is_elementary(x, core := cores.pop()):
        return []
    shape = Shape(x, core)
    if x.integer:
        ratio = shape.at(ring.one)
        geometric = lower is not None and upper is None and shape.body == power(ratio, x.poly)
        return [ring.one - ratio, ring.one + ratio] if geometric else []
    needed = []
    if not shape.rest and (shape.c or shape.b) and None in (lower, upper):
        needed += [-shape.c] if shape.c else [shape.b * side for side, end in ((1, lower), (-1, upper)) if end is None]
    if lower == ring.zero and set(shape.rest) <= {log(x.poly - 1)}:
        needed.append(shape.a + ring.number(min(dict(monomial).get(x, 0) for monomial in parts)) + 1)
    return needed


def _antiderivative(shape: Shape) -> Poly | None:
    """∫ xᵃ, and ∫ xᵈ e^(bx + cx²) by parts. Each antiderivative is continuous on the whole interval."""
    ring, (_, lower, upper, _) = shape.x.ring, shape.x.domain
    b, c = shape.b, shape.c
    if shape.rest:
        return None
    if shape.degree is None:
        return None if b or c or lower is None else _of_power(shape.a + 1, lower, upper)

    def across(degree: int) -> Poly:
        """xᵈ e^(bx + cx²) at the upper limit, less its value at the lower one."""
        values = []
        for end, outward in ((upper, 1), (lower, -1)):
            if end is None and not positive(-c if c else b * -outward):
                raise UndecidedError("an integral may diverge")
            values.append(ring.zero if end is None else end**degree * exp(b * end + c * end**2))
        return values[0] - values[1]

    def integral(degree: int) -> Poly:
        if not b and not c:
            return across(degree + 1) * fmpq(1, degree + 1)
        if not c:
            return (across(degree) - (integral(degree - 1) * degree if degree else 0)) * reciprocal(b)
        if degree:
            lesser = integral(degree - 2) * (degree - 1) if degree > 1 else 0
            return (across(degree - 1) - b * integral(degree - 1) - lesser) * reciprocal(c * 2)
        root, centre = absolute_power(c, HALF), -b * reciprocal(c * 2)
        ends = [
            ring.number(far) if end is None else special("erf", root * (end - centre))
            for end, far in ((upper, 1), (lower, -1))
        ]
        area = absolute_power(ring.atom(Pi).poly, HALF) * reciprocal(root * 2)
        return area * exp(b * centre * fmpq(1, 2)) * (ends[0] - ends[1])

    return integral(shape.degree) if (positive(-c) if c else not b or is_nonzero(b)) else None


def _of_power(raised: Poly, lower: Poly, upper: Poly | None) -> Poly | None:
    """The integral of x to one less than a power, over positive numbers."""

    def at(end: Poly | None) -> Poly:
        if end is not None and positive(end):
            return power(end, raised) * reciprocal(raised) if raised else log(end)
        if positive(-raised) if end is None else not end and positive(raised):
            return raised.ring.zero
        raise UndecidedError("an integral may diverge")

    return at(upper) - at(lower) if not raised or is_nonzero(raised) else None


def limit(x: Dummy, body: Poly, point: Poly | None, direction: int) -> Poly:
    """The limit at a point, or at infinity if there is none, from below (1), above (−1) or both sides (0)."""
    ring = body.ring

    def varies(atom: Atom) -> bool:
        return x in atom.free

    try:
        if point is None:
            return lowest_terms(body).linear(varies, lambda monomial: _at_infinity(x, monomial, direction))
        return lowest_terms(body).linear(varies, lambda monomial: _at_point(x, monomial, point))
    except LimitError:
        raise
    except UndecidedError:
        where = () if point is None else (point,)
        return ring.atom(Symbol, ("limit", direction), array([x], body).poly, *where).poly


def _at_point(x: Dummy, monomial: Monomial, point: Poly) -> Poly:
    """Exponentials and quotients are continuous wherever no divisor is zero, and so are logs and roots."""
    body = x.ring.monomial(monomial)
    inner = [atom for atom in body.contents if x in atom.free]
    watched = [atom.parts[0] for atom in inner if isinstance(atom, Log)]
    watched += [d for poly in (body, *[p for a in inner for p in a.parts]) for m in poly.terms for d in divisors(m)]
    smooth = all(isinstance(atom, Dummy | Exp | Log | Root | Reciprocal) for atom in inner)
    if not smooth or not all(is_nonzero(substitute(poly, {x: point})) for poly in watched if x in poly.free):
        raise UndecidedError("a limit is not in the table")
    return substitute(body, {x: point})


def _at_infinity(x: Dummy, monomial: Monomial, direction: int) -> Poly:
    """A rational function tends to the ratio of its leading terms, and exponential decay beats any power."""
    ring, degree, exponent = x.ring, 0, x.ring.zero
    leading = ring.one
    for atom, count in monomial:
        if isinstance(atom, Exp):
            exponent += atom.parts[0] * ring.number(count)
            continue
        base, count = (atom.parts[0], -int(count)) if isinstance(atom, Reciprocal) else (atom.poly, int(count))
        top, coefficient = _leading_term(x, base)
        degree += top * count
        leading *= whole_power(coefficient, count)
    if exponent:
        top, coefficient = _leading_term(x, exponent)
        if top > 0 and positive(coefficient * -(direction**top)):
            return ring.zero
    elif degree <= 0:
        return ring.zero if degree else leading
    raise UndecidedError("a limit is not in the table")


def leading_coefficient(x: Dummy, body: Poly, point: Poly | None, direction: int) -> Poly | None:
    """A constant with the sign that a rational function has near a point or infinity, on one side of it."""
    far = x.poly * direction
    try:
        number, powers = factors(substitute(body, {x: far if point is None else point - reciprocal(far)}))
        return (
            x.ring.product(_leading_term(x, factor)[1] ** int(power % 2) for factor, power in powers.items()) * number
        )
    except LimitError:
        raise
    except UndecidedError:
        return None


def _leading_term(x: Dummy, poly: Poly) -> tuple[int, Poly]:
    parts = poly.separate(lambda atom: x in atom.free)
    top = max(parts, key=lambda monomial: dict(monomial).get(x, 0))
    if any(atom != x for monomial in parts for atom, _ in monomial) or not is_nonzero(parts[top]):
        raise UndecidedError("a limit is not in the table")
    return int(dict(top).get(x, 0)), parts[top]
