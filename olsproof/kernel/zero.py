"""The test for zero. It never mistakes a value for zero, and may miss one that is."""

from __future__ import annotations

from collections.abc import Hashable

from .chains import Delta
from .elementary import Exp
from .expectations import Mean
from .poly import Atom, Exponent, LimitError, Poly, UndecidedError, as_exponent
from .quotients import Reciprocal, numerator
from .signs import is_nonzero
from .sums import Total
from .transform import Symbol, opened, substitute


def is_zero(poly: Poly) -> bool:
    poly, cleared = numerator(poly)
    if not poly:
        return True
    for atom in sorted(poly.atoms):
        if isinstance(atom, Delta):
            # Clearing a divisor such as i − j that may be zero would hide all that stands beside δᵢⱼ.
            return all(map(is_nonzero, cleared)) and _by_cases(poly, atom)
    aligned = _aligned(poly)
    return aligned is not None and not numerator(aligned)[0]


def _by_cases(poly: Poly, equal: Delta) -> bool:
    """Zero where two indices differ, and where they are equal."""
    if not is_zero(poly.separate(equal.__eq__).get((), poly.ring.zero)):
        return False
    difference = equal.parts[0]
    for index in sorted(difference.free & difference.atoms, reverse=True):
        slope = difference.terms.get(((index, 1),))
        if slope in (1, -1) and index not in (value := index.poly - difference * slope).free:
            try:
                return is_zero(substitute(poly, {index: value}))
            except LimitError:
                raise
            except UndecidedError:
                return False
    return False


def _aligned(poly: Poly) -> Poly | None:
    """Put the bodies of like sums, means or exponentials over one denominator, so that their numerators compare."""
    ring = poly.ring
    families: dict[Hashable, dict[Atom, Poly]] = {}
    inverted = {atom for monomial in poly.terms for atom, exponent in monomial if exponent < 0}
    for atom in sorted(poly.atoms):
        if isinstance(atom, Exp):
            families.setdefault(Exp, {})[atom] = atom.parts[0]
        elif isinstance(atom, Mean) and atom not in inverted:
            families.setdefault((Mean, atom.parts[1:]), {})[atom] = atom.parts[0]
        elif isinstance(atom, Total) and atom not in inverted:
            variables, body = opened(atom, poly.free)
            families.setdefault((Total, *variables), {})[atom] = body
    spread: dict[Atom, Poly] = {}
    for name, bodies in families.items():
        common: dict[Atom, int] = {}
        for body in bodies.values():
            for atom, exponent in next(iter(body.terms)):
                if isinstance(atom, Reciprocal):
                    common[atom] = max(common.get(atom, 0), int(exponent))
        for atom, body in bodies.items() if common else ():
            top, cleared = numerator(body)
            top *= ring.product(d.parts[0] ** (count - int(cleared.get(d.parts[0], 0))) for d, count in common.items())
            spread[atom] = top.linear(
                lambda inner, atom=atom, name=name: _varies(atom, name, inner),  # type: ignore[misc]
                lambda part, name=name: ring.atom(Symbol, (name, part)).poly,  # type: ignore[misc]
            )

    def replaced(atom: Atom, exponent: Exponent) -> Poly:
        if not isinstance(atom, Exp):
            return spread[atom] ** int(exponent)
        scaled = (spread[atom] * ring.number(exponent)).summands()
        return ring.monomial((ring.atom(Exp, part), as_exponent(coefficient)) for part, coefficient in scaled)

    return poly.linear(spread.__contains__, lambda m: ring.product(replaced(*power) for power in m)) if spread else None


def _varies(operator: Atom, name: tuple[Hashable, ...], inner: Atom) -> bool:
    if isinstance(operator, Total):
        return not inner.free.isdisjoint(name[1:])
    return inner.random or isinstance(operator, Exp)
