"""Real roots of a function of one unknown: exact if they are simple rationals, and otherwise as balls."""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from olsproof.evaluate.values.arithmetic import NIL, Map, Value, middle, rational, sign_of
from olsproof.evaluate.values.failures import Undefined

_SCANS = [
    [fmpq(0), fmpq(1), fmpq(-1), fmpq(1, 8), fmpq(4), fmpq(-4)],
    [fmpq(1, 1000), fmpq(1, 2), fmpq(7, 8), fmpq(2), fmpq(20), fmpq(10**5), fmpq(-1, 8), fmpq(-20), fmpq(-(10**5))],
]
MAX_ROUNDS = 60
WIDTH = fmpq(1, 2**150)
SIMPLE_DENOMINATOR = 10**12


class Bracket(NamedTuple):
    low: Value
    high: Value
    at_low: Value
    at_high: Value


def brackets(function: Map, start: Value, every: bool) -> list[Bracket]:
    """The roots that a scan finds. Unless `every` root is wanted, it ends as soon as it has one."""
    samples = _sampled(function, [start, start + 1, start - 1])
    if len(samples) == 3 and len(set(map(middle, samples.values()))) == 1:
        return []  # it does not depend on this unknown
    found: list[Bracket] = []
    for points in (_near_parabola(samples, start), *_SCANS):
        samples |= _sampled(function, points)
        found = list(_sign_changes(samples))
        if found and not every:
            break
    return found


def _sign_changes(samples: dict[Value, Value]) -> Iterator[Bracket]:
    points = sorted(samples)
    for point, following in itertools.zip_longest(points, points[1:]):
        sign = sign_of(samples[point])
        if sign == 0:
            yield Bracket(point, point, NIL, NIL)
        elif sign and following is not None and sign_of(samples[following]) == -sign:
            yield Bracket(point, following, samples[point], samples[following])


def _sampled(function: Map, points: list[Value]) -> dict[Value, Value]:
    samples = {}
    for point in points:
        try:
            samples[point] = function(point)
        except Undefined:
            continue
    return samples


def _near_parabola(samples: dict[Value, Value], centre: Value) -> list[Value]:
    """The turning point of the parabola through three samples, which separates the two roots of a quadratic."""
    if any(point not in samples for point in (centre - 1, centre, centre + 1)):
        return []
    left, value, right = (middle(samples[centre + step]) for step in (-1, 0, 1))
    bend = left - 2 * value + right
    return [centre - (right - left) / (2 * bend)] if bend else []


def root_in(function: Map, bracket: Bracket) -> Value | None:
    """By the secant method; None at a pole or a jump. A change of sign proves a root if all between is finite."""
    low, high, at_low, at_high = bracket
    if low == high:
        return low
    rising = sign_of(at_high)
    (older, at_older), (guess, at_guess) = (low, middle(at_low)), (high, middle(at_high))
    try:
        for _ in range(MAX_ROUNDS):
            step = at_guess * (guess - older) / (at_guess - at_older) if at_guess != at_older else high - low
            if abs(step) < WIDTH * (1 + abs(guess)) / 16:
                return _certified(function, guess)
            older, at_older = guess, at_guess
            guess = middle(arb(guess - step if low < guess - step < high else (low + high) / 2))
            at_guess = middle(function(guess))
            low, high = (low, guess) if sign_of(at_guess) == rising else (guess, high)
    except Undefined:
        return None
    return None


def _certified(function: Map, guess: Value) -> Value | None:
    simple = rational(Fraction(int(guess.p), int(guess.q)).limit_denominator(SIMPLE_DENOMINATOR))
    width = WIDTH * (1 + abs(guess))
    if abs(simple - guess) < width and function(simple) == 0:
        return simple
    below, above = (sign_of(function(guess + step)) for step in (-width, width))
    ball = arb(guess - width).union(guess + width)
    return ball if below and above == -below and arb(function(ball)).is_finite() else None
