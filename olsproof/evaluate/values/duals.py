"""Forward-mode differentiation. Nested dual numbers give derivatives of any order, exactly."""

from __future__ import annotations

from .arithmetic import NIL, Function, Lifted, Map, Value, add, linear, multiply, next_rank, rank_of, sign_of


class Dual(Lifted):
    """value + slope·ε with ε² = 0. Each differentiation has its own ε, named by `rank`. Parts may be matrices."""

    __slots__ = ("rank", "slope", "value")

    def __init__(self, rank: float, value: Value, slope: Value) -> None:
        self.rank, self.value, self.slope = rank, value, slope

    def plus(self, other: Value) -> Value:
        if rank_of(other) == self.rank:
            return Dual(self.rank, add(self.value, other.value), add(self.slope, other.slope))
        return Dual(self.rank, add(self.value, other), self.slope)

    def times(self, other: Value) -> Value:
        if rank_of(other) == self.rank:
            slope = add(multiply(self.slope, other.value), multiply(self.value, other.slope))
            return Dual(self.rank, multiply(self.value, other.value), slope)
        return Dual(self.rank, multiply(self.value, other), multiply(self.slope, other))

    def linear(self, change: Map) -> Value:
        return Dual(self.rank, change(self.value), change(self.slope))

    def through(self, function: Function) -> Value:
        return Dual(self.rank, function(self.value), multiply(function.slope(self.value), self.slope))

    def sign(self) -> int | None:
        return sign_of(self.value) or None  # at zero, the sign changes nearby


def derivative(function: Map, at: Value, direction: Value) -> Value:
    """The derivative of a function of one scalar or matrix, along `direction`."""
    rank = next_rank()
    return _slope(function(add(at, Dual(rank, multiply(NIL, direction), direction))), rank)


def _slope(value: Value, rank: float) -> Value:
    if rank_of(value) == rank:
        return value.slope
    if rank_of(value) > rank:
        return value.linear(lambda part: _slope(part, rank))
    return linear(lambda part: multiply(NIL, part), value)


def without_slopes(value: Value) -> Value:
    while isinstance(value, Dual):
        value = value.value
    return value
