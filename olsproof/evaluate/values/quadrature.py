"""Integrals over a finite range or a half line: a quick estimate, and a slower enclosure that is rigorous."""

from __future__ import annotations

import heapq
import math
from functools import cache

from flint import arb, fmpq

from .arithmetic import NIL, UNIT, Map, Spend, Value, add, magnitude, multiply, subtract, total
from .asymptotics import expand
from .duals import derivative
from .failures import Undefined, Unsupported
from .functions import reciprocal

REACH, FINEST = 4, 128  # the rule's nodes lie in [-REACH, REACH], as little as 1/FINEST apart
NEGLIGIBLE = 1e-11
MAX_SPLITS = 400
THRESHOLDS = (8, 32, 128, 1024, 2**16)


@cache
def _node(step: int, half_line: bool) -> tuple[Value, Value]:
    """A node and weight of the double-exponential rule on (0, 1) or (0, ∞), which copes with singular ends."""
    u = arb(step) / FINEST
    stretch = arb.pi() / (2 if half_line else 1)
    growth, speed = (stretch * u.sinh()).exp(), stretch * u.cosh()
    place, weight = (
        (growth, growth * speed) if half_line else (growth / (1 + growth), growth * speed / (1 + growth) ** 2)
    )
    return place.mid(), weight.mid()


def estimate(function: Map, half_line: bool) -> tuple[Value, float]:
    """The integral over (0, 1) or (0, ∞), and a guess at its error."""

    def term(step: int) -> Value:
        place, weight = _node(step, half_line)
        return multiply(weight, function(place))

    stride = FINEST // 4
    terms = {0: term(0)}
    for direction in (stride, -stride):
        _extend(terms, term, direction)
    sizes = {step: magnitude(value) for step, value in terms.items()}
    scale = max(sizes.values())
    error = max(sizes[min(sizes)], sizes[max(sizes)])
    if not math.isfinite(scale) or error > 1e-6 * scale:
        raise Undefined
    felt = [step for step, size in sizes.items() if size > NEGLIGIBLE * scale] or [0]
    first, last = max(min(felt) - stride, min(sizes)), min(max(felt) + stride, max(sizes))
    result = multiply(fmpq(stride, FINEST), total(terms.values()))
    change = math.inf
    while stride > 1 and change > 1e-5 * scale:
        between = total(map(term, range(first + stride // 2, last, stride)))
        stride //= 2
        finer = add(multiply(fmpq(1, 2), result), multiply(fmpq(stride, FINEST), between))
        result, change = finer, magnitude(subtract(finer, result))
    if change > 1e-4 * scale:
        raise Undefined
    return result, error + change + NEGLIGIBLE * scale


def _extend(terms: dict[int, Value], term: Map, direction: int) -> None:
    """Add the coarse nodes on one side. Far out an integrand may overflow, which the caller judges by the last term."""
    largest = max(map(magnitude, terms.values()))
    for step in range(direction, (REACH * FINEST + 1) * (1 if direction > 0 else -1), direction):
        try:
            terms[step] = term(step)
        except Undefined:
            if abs(step) < 2 * FINEST:
                raise
            return
        largest = max(largest, size := magnitude(terms[step]))
        if abs(step) >= 2 * FINEST and size < NEGLIGIBLE * largest:
            return


def tail(function: Map, tolerance: float, spend: Spend) -> tuple[int, Value]:
    """A threshold, and a ball that holds the integral from there to ∞."""
    best = None
    for threshold in THRESHOLDS:
        try:
            best = threshold, expand(function, threshold, spend).integral()
        except Undefined:
            continue
        if best[1].rad() < tolerance:
            break
    if best is None:
        raise Unsupported("the tail of an integral has no bound")
    return best


def _singular_end(function: Map, end: Value, inward: Value, tolerance: float, spend: Spend) -> tuple[Value, Value]:
    """Where the regular part of the range starts, and the integral over the sliver before it."""
    try:
        function(arb(end, 1e-9))
    except Undefined:

        def inverted(t: Value) -> Value:
            step = reciprocal(t)
            return multiply(function(add(end, multiply(inward, step))), multiply(step, step))

        threshold, sliver = tail(inverted, tolerance, spend)
        return end + inward / threshold, sliver
    return end, NIL


def enclose(function: Map, half_line: bool, precision: float, spend: Spend) -> Value:
    """A ball that holds the integral over (0, 1) or (0, ∞), and whose relative radius aims at `precision`."""
    nodes = (_node(step, half_line) for step in range(-2 * FINEST, 2 * FINEST, FINEST // 4))
    tolerance = precision * max(1e-3, sum(magnitude(multiply(weight, function(x))) for x, weight in nodes) / 4)
    start, head = _singular_end(function, NIL, UNIT, tolerance / 4, spend)
    stop, rest = (
        tail(function, tolerance / 4, spend)
        if half_line
        else _singular_end(function, UNIT, -UNIT, tolerance / 4, spend)
    )
    pieces = [_piece(function, start, fmpq(stop))]
    for _ in range(MAX_SPLITS):
        if -sum(piece[0] for piece in pieces) < tolerance:
            break
        _, left, right, _ = heapq.heappop(pieces)
        for half in ((left, (left + right) / 2), ((left + right) / 2, right)):
            heapq.heappush(pieces, _piece(function, *half))
    return total([head, rest, *(piece[3] for piece in pieces)])


def _piece(function: Map, left: Value, right: Value) -> tuple[float, Value, Value, Value]:
    """The midpoint rule, whose error the spread of the slope bounds. The least certain piece sorts first."""
    width, centre = right - left, (left + right) / 2
    whole_piece = arb(left).union(right)
    try:
        slope = _scalar(derivative(function, whole_piece, UNIT))
        value = width * _scalar(function(arb(centre))) + arb(0, (slope.rad() * width * width / 4).upper())
    except Undefined:
        try:
            value = width * _scalar(function(whole_piece))
        except Undefined:
            value = arb(0, math.inf)
    return -float(value.rad()), left, right, value


def _scalar(value: Value) -> Value:
    if type(value) not in (fmpq, arb):
        raise Unsupported("an integral of this kind is only estimated")
    return arb(value)
