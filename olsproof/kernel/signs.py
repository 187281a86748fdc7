"""What is known of signs, from the kinds of the atoms and from facts that were learnt. Unknown means no."""

from collections.abc import Iterator
from typing import NamedTuple

from olsproof.terms import ZERO, Relation, Term, Var, as_term

from .poly import NONNEGATIVE, POSITIVE, UNKNOWN, Atom, Monomial, Poly, Sources, UndecidedError, as_exponent
from .quotients import Reciprocal, divisors, factors
from .transform import Domain, Dummy, Symbol, substitute

SEARCH_DEPTH = 3  # how many known bounds one answer may combine


class Bound(NamedTuple):
    poly: Poly
    level: int
    sources: Sources


def _general_form(poly: Poly) -> Poly:
    """The polynomial as a fact about it is stored: for all values of its dummies' domains."""
    dummies = sorted([atom for atom in poly.free if isinstance(atom, Dummy)])
    if any(limit.free for dummy in dummies for limit in dummy.domain.polys):
        return poly  # one's limits may depend on another
    return substitute(poly, {old: poly.ring.atom(Dummy, old.domain, place).poly for place, old in enumerate(dummies)})


def _stored_forms(poly: Poly) -> Iterator[Poly]:
    """The forms under which something may be known of a polynomial: for its dummies' domains, or for all indices."""
    ring = poly.ring
    yield _general_form(poly) if poly.free and ring.quantified else poly
    if poly.free and ring.unranged:
        indices = enumerate(sorted(poly.free))
        yield substitute(poly, {old: ring.atom(Dummy, Domain(old.integer), place).poly for place, old in indices})


def level(poly: Poly, depth: int = SEARCH_DEPTH) -> int:
    """`POSITIVE`, `NONNEGATIVE` or `UNKNOWN`."""
    memo = poly.ring.levels
    found, searched = memo.get(poly, (UNKNOWN, -1))
    if found == POSITIVE or searched >= depth:
        return found
    if not poly.atoms:
        found = NONNEGATIVE if not poly.terms else POSITIVE if poly.offset.p > 0 else UNKNOWN
        memo[poly] = found, SEARCH_DEPTH
        return found
    memo[poly] = found, depth  # a question that leads back to itself gets the answer so far
    found = max(found, _termwise(poly, depth)[0])
    for form in _stored_forms(poly) if found < POSITIVE and depth else ():
        found = max(found, _from_bounds(form, depth, _termwise(form, depth)[1] if len(form.terms) > 1 else None))
    memo[poly] = found, depth
    return found


def _termwise(poly: Poly, depth: int) -> tuple[int, Monomial | None]:
    """The level that the signs of the terms give, or else a term that may be negative."""
    if poly.atom is not None:
        atom = poly.atom
        return (level(atom.parts[0], depth) and POSITIVE if isinstance(atom, Reciprocal) else atom.level()), None
    best, offset = UNKNOWN, poly.offset
    for monomial, coefficient in poly.terms.items():
        if monomial:
            found = _monomial_level(monomial, coefficient.p < 0, depth)
            if not found:
                return UNKNOWN, monomial
            best = max(best, found)
    return (best if not offset else POSITIVE if offset.p > 0 else UNKNOWN), None


def _monomial_level(monomial: Monomial, negated: bool, depth: int) -> int:
    found = POSITIVE
    for atom, exponent in monomial:
        own = level(atom.poly, depth)
        if not own and exponent % 2:
            own = level(-atom.poly, depth) if (len(monomial), exponent) != (1, 1) else _from_bounds(-atom.poly, depth)
            negated = not negated
            if not own:
                return UNKNOWN
        if own < POSITIVE and not _stated_nonzero(atom.poly):
            found = NONNEGATIVE
    return UNKNOWN if negated else found


def _own_bounds(atom: Atom) -> list[Bound]:
    margins = atom.margins()
    if not isinstance(atom, Dummy) or atom.integer:
        return [Bound(margin, NONNEGATIVE, frozenset()) for margin in margins]
    # An integral does not see its end points, and its variable lies between them only if they are in order.
    ordered = len(margins) < 2 or level(margins[0] + margins[1])
    return [Bound(margin, POSITIVE, frozenset()) for margin in margins if ordered]


def _from_bounds(poly: Poly, depth: int, obstacle: Monomial | None = None) -> int:
    """The level of c·bound + rest, for a known bound that shares a term with the polynomial.

    Some bound must take away the obstacle, so only those are tried, and those that lead on to another dummy.
    """
    ring, best = poly.ring, UNKNOWN
    for monomial, coefficient in poly.terms.items() if depth else ():
        own = _own_bounds(monomial[0][0]) if len(monomial) == 1 else ()
        for bound in (*own, *ring.bounds.get(monomial, ())):
            terms = bound.poly.terms
            if monomial not in terms or (obstacle and obstacle not in terms and bound.poly.free <= poly.free):
                continue
            if any(_may_be_empty(atom.domain) for atom in bound.poly.free - poly.free if isinstance(atom, Dummy)):
                continue
            scale = coefficient / terms[monomial]
            rest = level(poly + bound.poly * -scale, depth - 1) if scale.p > 0 else UNKNOWN
            if rest and max(rest, bound.level) > best:
                best = max(rest, bound.level)
                if bound.sources:
                    ring.consult(bound.sources)
                if best == POSITIVE:
                    return best
    return best


def _may_be_empty(domain: Domain) -> bool:
    return domain.lower is not None and domain.upper is not None and not level(domain.upper - domain.lower, 1)


def _stated_nonzero(factor: Poly) -> bool:
    ring = factor.ring
    if factor.atom is not None and factor.atom.never_zero():
        return True
    for form in _stored_forms(factor) if ring.nonzero else ():
        parts = [factor] if form is factor else list(factors(form)[1])
        if parts and all(part in ring.nonzero for part in parts):
            ring.consult(fact for part in parts for fact in ring.nonzero[part])
            return True
    return False


def is_nonzero(poly: Poly) -> bool:
    number, powers = factors(poly)
    return bool(number) and all(
        level(factor) == POSITIVE or _stated_nonzero(factor) or level(-factor) == POSITIVE
        for factor, power in powers.items()
    )


def has_no_pole(poly: Poly) -> bool:
    """Whether each factor has a value, so that what holds of the factors holds of their product, and conversely.

    A normal form may divide by more than its term does: the product to n − 1 is written as that to n over xₙ.
    """
    below = (divisor for monomial in poly.terms for divisor in divisors(monomial))
    return all(atom.is_finite() for atom in poly.atoms) and all(map(is_nonzero, below))


def refuse_zero_divisor(poly: Poly) -> None:
    """A normal form may divide by what is seldom zero, but not by δ: as δ(1 − δ) = 0, that would wipe out terms."""
    if any(atom.reducible and atom.integer for atom in poly.atoms) and not is_nonzero(poly):
        raise UndecidedError("it has a general power, or a product, of what is zero in one of several cases")


def factored_level(poly: Poly) -> int:
    """As `level`, but from the signs of the factors too."""
    if level(poly) == POSITIVE:
        return POSITIVE
    number, powers = factors(poly)
    negative = number < 0
    for factor, power in powers.items():
        if power % 2 and not level(factor):
            if not level(-factor):
                return level(poly) and (POSITIVE if is_nonzero(poly) else NONNEGATIVE)
            negative = not negative
    return level(poly) if negative or not has_no_pole(poly) else POSITIVE if is_nonzero(poly) else NONNEGATIVE


def learn_nonzero(poly: Poly, sources: Sources) -> None:
    number, powers = factors(_general_form(poly))
    if not number:
        raise UndecidedError("it divides by zero")
    if not has_no_pole(poly):
        return
    for factor in powers:
        for part in factors(_general_form(factor))[1]:
            poly.ring.nonzero.setdefault(part, sources)
    _forget_signs(poly)


def learn_sign(poly: Poly, strength: int, sources: Sources) -> list[Poly]:
    """Learn that the level is at least `strength`. Returns the factors whose signs multiply to a known one."""
    if level(-poly) + strength > POSITIVE:
        raise UndecidedError("a condition that it needs is false")
    store_bound(poly, strength, sources)
    if strength == POSITIVE:
        learn_nonzero(poly, sources)
    number, powers = factors(poly)
    open_factors, negative = [], number < 0
    for factor, power in powers.items():
        settled = power % 2 == 0 or level(factor) or level(-factor)
        if not settled:
            open_factors.append(factor)
        elif not is_nonzero(factor):
            return []  # where it vanishes, the other factors may have any sign
        elif power % 2 and not level(factor):
            negative = not negative
    if len(open_factors) == 1:
        store_bound(open_factors[0] * (-1 if negative else 1), strength, sources)
    elif open_factors and all(map(is_nonzero, open_factors)):
        return [*open_factors, poly.ring.number(-1 if negative else 1)]
    return []


def store_bound(poly: Poly, strength: int, sources: Sources) -> None:
    form = _general_form(poly)
    for monomial in form.terms:
        known = poly.ring.bounds.setdefault(monomial, [])
        if monomial and not any(bound.poly == form and bound.level >= strength for bound in known):
            known.append(Bound(form, strength, sources))
    _forget_signs(poly)


def _forget_signs(poly: Poly) -> None:
    poly.ring.levels.clear()
    poly.ring.memo_relies = True
    poly.ring.quantified |= any(isinstance(atom, Dummy) for atom in poly.free)
    poly.ring.unranged |= any(isinstance(atom, Dummy) and not atom.domain.polys for atom in poly.free)


def require_nonnegative(margin: Poly) -> bool:
    """Whether a linear bound on whole numbers holds, or can be listed as a condition of the proof."""
    if level(margin):
        return True
    sides = plain_sides(margin)
    if sides is None or level(-margin) == POSITIVE:
        return False
    margin.ring.consult([Relation("≥", *sides)])
    return True


def plain_sides(poly: Poly) -> tuple[Term, Term] | None:
    """A polynomial in plain symbols as a difference of two terms, so that a condition can name it."""
    if not all(isinstance(atom, Symbol) and isinstance(atom.name, Var) and not atom.parts for atom in poly.atoms):
        return None
    plus, minus = (poly.ring.poly({m: c * sign for m, c in poly.terms.items() if c * sign > 0}) for sign in (1, -1))
    return _as_term(plus), _as_term(minus)


def _as_term(poly: Poly) -> Term:
    total: Term | None = None
    for monomial, coefficient in sorted(poly.terms.items(), reverse=True):
        term: Term | None = as_term(as_exponent(coefficient)) if coefficient != 1 or not monomial else None
        for atom, exponent in monomial:
            assert isinstance(atom, Symbol) and isinstance(atom.name, Var)
            factor = atom.name if exponent == 1 else atom.name ** as_term(exponent)
            term = factor if term is None else term * factor
        assert term is not None
        total = term if total is None else total + term
    return total or ZERO


def in_domain(value: Poly, domain: Domain) -> bool:
    """Whether a value lies in a domain. A free index such as j does, as a listed condition."""
    if isinstance(value.atom, Dummy) and value.atom.domain == domain:
        return True
    if domain.within is not None or (domain.integer and not value.is_integer):
        return False
    margins = [value - domain.lower] if domain.lower is not None else []
    margins += [domain.upper - value] if domain.upper is not None else []
    if all(map(level, margins)):
        return True
    if not domain.integer or any(level(-margin) == POSITIVE for margin in margins):
        return False
    unrelated = all(value.atoms.isdisjoint(limit.atoms) for limit in domain.polys)
    if not value.free and domain.lower is not None and not level(value - domain.lower):
        return False  # a list may be taken to be long enough, but not to start early enough
    return unrelated and all(map(require_nonnegative, margins))
