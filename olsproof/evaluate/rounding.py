"""Claims about decimals that may have been rounded, and `≈`."""

from __future__ import annotations

import contextlib
import itertools
from fractions import Fraction

from flint import arb, fmpq

from olsproof.terms import Num, Relation, Term, subterms

from .arithmetic import Value, add, magnitude, rational, subtract
from .comparison import compare, is_small, is_zero
from .evaluator import Evaluator
from .failures import Undefined, Unsupported
from .scope import Bound, Decimals, Scope

WIDEST_ROUNDING = 0.1  # overlapping balls that are wider than this, beside the sides, show nothing
ROUGHLY, FAR_OFF = 0.01, 0.03  # relative errors that ≈ surely covers, and surely does not
MAX_BOXES = 64
SHORT = 100  # a decimal with fewer units of its last place is nearly always meant exactly
NEARLY_ALL = Fraction(999, 1000)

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
    if holds is False and claim.operator == "≈" and is_small(gap, scale, FAR_OFF):
        has_digits = any(isinstance(side, Num) and side.slack for side in (claim.left, claim.right))
        return (is_small(gap, scale, ROUGHLY) and not has_digits) or None
    if holds is False and claim.operator == "≈" and _is_cut_to_a_whole(claim.right, exact[0]):
        return None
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
        return add(ball, _whole_slack(side)) if claim.operator == "≈" and isinstance(side, Num) else ball

    try:
        return value(claim.left), value(claim.right)
    except Undefined:
        return None


def _whole_slack(number: Num) -> Value:
    """After ≈, a whole number is rounded too: 1200 to the nearest hundred."""
    if number.slack or number.value.denominator != 1:
        return fmpq(0)
    digits = str(number.value)
    return arb(0, fmpq(10 ** (len(digits) - len(digits.rstrip("0") or "0")), 2))


def _overlap(scope: Scope, claim: Relation, exact: Sides, blurred: Sides) -> bool | None:
    gap = subtract(*blurred)
    if is_zero(gap) is False:
        return False
    sides = (claim.left, claim.right)
    for side, formula, value, ball in zip(sides, reversed(sides), reversed(exact), reversed(blurred), strict=True):
        if isinstance(side, Num) and _is_no_rounding_of(side, value if _has_short_inputs(scope, formula) else ball):
            return None
    for side, ball, other in zip(sides, blurred, reversed(exact), strict=True):
        if isinstance(side, Num) and type(ball) is arb and is_zero(subtract(ball, other)) is None:
            return True
    return is_small(gap, max(map(magnitude, exact)), WIDEST_ROUNDING) or None


def _has_short_inputs(scope: Scope, formula: Term) -> bool:
    return all(abs(number.value) < SHORT * number.slack for number in _decimals_behind(scope, formula))


def _is_no_rounding_of(result: Num, value: Value) -> bool:
    """Cutting digits off loses less than a unit in the last place, and rounding gains at most half of one."""
    if not result.slack or not result.value:
        return False
    unit = result.slack if result.value > 0 else -result.slack
    covered = arb(rational(result.value - unit / 2)).union(arb(rational(result.value + unit * NEARLY_ALL)))
    return is_zero(subtract(covered, value)) is False


def _is_cut_to_a_whole(result: Term, value: Value) -> bool:
    """As degrees of freedom are: 9.7 ≈ 9."""
    if not isinstance(result, Num) or result.slack or result.value.denominator != 1 or result.value < 1:
        return False
    return (
        is_zero(subtract(arb(rational(result.value), 1), value)) is None
        and compare(">", value, rational(result.value), None) is True
    )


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
