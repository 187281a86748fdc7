"""Claims about decimals that may have been rounded, and `≈`."""

from __future__ import annotations

import contextlib
import itertools
from fractions import Fraction

from flint import arb

from olsproof.terms import Num, Relation, Term, subterms

from .points.evaluator import Evaluator
from .points.scope import Bound, Decimals, Scope
from .values.arithmetic import Value, add, magnitude, rational, subtract
from .values.comparison import compare, is_small, is_zero
from .values.failures import Undefined, Unsupported

WIDEST_ROUNDING = 0.1  # overlapping balls that are wider than this, beside the sides, show nothing
ROUGHLY, FAR_OFF = 0.01, 0.03  # relative errors that ≈ surely covers, and surely does not
MAX_BOXES = 64
SHORT = 100  # a decimal with fewer units of its last place is nearly always meant exactly
HALF, NEARLY_ALL = Fraction(1, 2), Fraction(999, 1000)

Sides = tuple[Value, Value]


def holds_when_rounded(scope: Scope, claim: Relation, bound: Bound, exact: Sides) -> bool | None:
    """Judge a claim that does not hold with its decimals taken exactly."""
    if claim.operator == "≈" and scope.point.cells:
        raise Unsupported("it is an approximation, with no bound on its error")
    blurred = _blurred(scope, claim, bound, _known_to_be_exact(scope))
    if claim.operator not in ("=", "≈"):
        return False if blurred and compare(claim.operator, *blurred, None) is False else None
    holds = _overlap(scope, claim, exact, blurred) if blurred else None
    gap, scale = subtract(*exact), max(map(magnitude, exact))
    if holds is None and not is_small(gap, scale, WIDEST_ROUNDING) and _fails_in_every_part(scope, claim, bound):
        return False
    if not holds and claim.operator == "≈" and is_small(gap, scale, FAR_OFF):
        has_digits = any(isinstance(side, Num) and side.slack for side in (claim.left, claim.right))
        return (is_small(gap, scale, ROUGHLY) and not has_digits) or None
    return holds


def _known_to_be_exact(scope: Scope) -> Decimals:
    """A decimal result that a premise equates exactly with a formula in whole numbers was not rounded."""
    if scope.point.cells:
        return {}
    pairs = [(fact.left, fact.right) for fact in scope.premises.equations if not fact.each]
    for definitions in scope.premises.definitions.values():
        restated = (pair for pair in itertools.pairwise(definitions) if pair[0].head == pair[1].head)
        pairs += [(later.body, earlier.body) for later, earlier in restated if not later.parameters]
    exact: Decimals = {}
    for sides in pairs:
        decimals = [_decimals_behind(scope, side) for side in sides]
        with contextlib.suppress(Undefined):
            if any(decimals) and not all(decimals) and is_zero(subtract(*map(scope.value, sides))):
                exact |= {number: rational(number.value) for numbers in decimals for number in numbers}
    return exact


def _decimals_behind(scope: Scope, side: Term) -> list[Num]:
    definitions = scope.premises.definitions
    bodies = [definition.body for symbol in scope.premises.reach(side) for definition in definitions.get(symbol, ())]
    return [term for root in (side, *bodies) for term in subterms(root) if isinstance(term, Num) and term.slack]


def _blurred(scope: Scope, claim: Relation, bound: Bound, decimals: Decimals) -> Sides | None:
    rounded = Evaluator(scope.point, decimals, scope.analyst.tolerance)
    rounded.sign = scope.sign

    def value(side: Term) -> Value:
        ball = rounded.value(side, bound)
        if isinstance(side, Num) and not side.slack and (unit := _last_place(side, claim)):
            # Its zeros may be exact, but a count may have been rounded up or down.
            return add(ball, arb(0, rational(max(unit / 2, NEARLY_ALL * (abs(side.value) > 1)))))
        return ball

    try:
        return value(claim.left), value(claim.right)
    except Undefined:
        return None


def _last_place(number: Num, claim: Relation) -> Fraction:
    """After ≈, a whole number is rounded too: 1200 to the nearest hundred."""
    if number.slack or claim.operator != "≈" or number.value.denominator != 1:
        return number.slack
    digits = str(number.value)
    return Fraction(10 ** (len(digits) - len(digits.rstrip("0") or "0")))


def _overlap(scope: Scope, claim: Relation, exact: Sides, blurred: Sides) -> bool | None:
    gap = subtract(*blurred)
    if is_zero(gap) is False:
        return False
    sides = (claim.left, claim.right)
    for side, formula, value, ball in zip(sides, reversed(sides), reversed(exact), reversed(blurred), strict=True):
        source = value if isinstance(side, Num) and _has_short_inputs(scope, formula) else ball
        if isinstance(side, Num) and not _is_rounding_of(side, _last_place(side, claim), source):
            return None
    for side, ball, other in zip(sides, blurred, reversed(exact), strict=True):
        if isinstance(side, Num) and type(ball) is arb and is_zero(subtract(ball, other)) is None:
            return True
    return is_small(gap, max(map(magnitude, exact)), WIDEST_ROUNDING) or None


def _has_short_inputs(scope: Scope, formula: Term) -> bool:
    return all(abs(number.value) < SHORT * number.slack for number in _decimals_behind(scope, formula))


def _is_rounding_of(result: Num, unit: Fraction, value: Value) -> bool:
    """Rounding is off by half a unit in the last place at most. Cutting digits off counts only if it loses little."""
    if not unit or not result.value:
        return True
    middle, step = result.value, unit if result.value > 0 else -unit
    is_cut = is_small(subtract(rational(middle), value), magnitude(value), FAR_OFF)
    covered = arb(rational(middle - step / 2)).union(arb(rational(middle + step * (NEARLY_ALL if is_cut else HALF))))
    return is_zero(subtract(covered, value)) is not False


def _fails_in_every_part(scope: Scope, claim: Relation, bound: Bound) -> bool:
    """Short decimals give wide balls. Halving their ranges uses that a repeated decimal is one number."""
    numbers = [term for term in subterms(claim) if isinstance(term, Num) and term.slack]
    pending = [{number: arb(rational(number.value), rational(number.slack)) for number in numbers}]
    for _ in range(MAX_BOXES if numbers else 0):
        box = pending.pop()
        blurred = _blurred(scope, claim, bound, box)
        if not blurred or is_zero(subtract(*blurred)) is not False:
            widest = max(box, key=lambda number: float(box[number].rad()) / float(abs(number.value) or 1))
            ball = box[widest]
            pending += [box | {widest: ball.mid().union(end)} for end in (ball.lower(), ball.upper())]
        if not pending:
            return True
    return False
