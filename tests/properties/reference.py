"""A third opinion, which shares nothing with the kernel or the evaluator: plain floating point, at 50 digits."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from random import Random

import mpmath

from olsproof import terms as m

mp = mpmath.mp.clone()
mp.dps = 50
rough = mpmath.fp
STEP = mp.mpf(10) ** -15
OUTCOMES = 6
POINTS = 6
EDGE_POINTS = 40
EDGE_REALS = [(0, 1), (0, 1, -1), (1, 2, 0.5), (-1, -2, -0.5), (0, 0, 1, -1, 2, -2, 0.5, -0.5, -1.5, 3)]
SERIES_TERMS = 160
NOISE = 1e-40
UNDEFINED = (ArithmeticError, ValueError)  # mpmath raises the second at a pole of gamma
ORDERS = {"=": (0,), "≠": (-1, 1), "<": (-1,), "≤": (-1, 0), ">": (1,), "≥": (0, 1)}
FUNCTIONS = {name: getattr(mp, name) for name in ("exp", "log", "sin", "cos", "tanh", "sign", "gamma", "factorial")} | {
    "abs": abs,
    "min": min,
    "max": max,
    "binomial": mp.binomial,
    "delta": lambda first, second: mp.mpf(first == second),
    "transpose": lambda value: value.T if isinstance(value, mp.matrix) else value,
    "trace": lambda value: sum(value[k, k] for k in range(value.rows)) if isinstance(value, mp.matrix) else value,
    "det": lambda value: _determinant(value.tolist()) if isinstance(value, mp.matrix) else value,
    "norm": lambda value: mp.mnorm(value, "f") if isinstance(value, mp.matrix) else abs(value),
}


def _determinant(rows):
    """mpmath's own fails on some singular matrices."""
    minors = (_determinant([row[:k] + row[k + 1 :] for row in rows[1:]]) for k in range(len(rows)))
    return _total([(-1) ** k * rows[0][k] * minor for k, minor in enumerate(minors)]) if rows else mp.one


def _plain(value):
    return value[0, 0] if isinstance(value, mp.matrix) and value.rows == value.cols == 1 else value


def _times(first, second):
    return _plain(first * second)


def _total(values):
    """What cancels is zero exactly, so that its sign is right and nothing is divided by it."""
    total = reduce(lambda first, second: first + second, values)
    is_noise = not isinstance(total, mp.matrix) and abs(float(total)) < NOISE * max(abs(float(one)) for one in values)
    return mp.zero if is_noise else total


class OutOfReachError(Exception):
    """The reference cannot tell."""


class World:
    """Values for the symbols. Random variables share six equally likely outcomes, which W splits into three pairs."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.values = {"n": 4 + seed % 4, "p": 2 + seed % 2}
        self.definitions = []
        self.sign = (0, 1, -1, 0, 0, -4)[seed % 6]

    def _number(self, sort="real"):
        return mp.mpf(self.random.uniform(0.2, 2.5)) * (self.sign or self.random.choice((1, -1)))

    def _variable(self, term, local):
        if term.name in local:
            return local[term.name]
        for definition in self.definitions:
            if definition.head.name == term.name:
                indices = [self.value(index, local) for index in term.indices]
                inner = local | {name.name: index for name, index in zip(definition.parameters, indices, strict=False)}
                if indices == [self.value(index, inner) for index in definition.head.indices]:
                    return self.value(definition.body, inner)
        outcome = local["outcome"] // (2 if term.name == "W" else 1) if term.random else None
        key = (term.name, outcome, *(self.value(index, local) for index in term.indices))
        key = term.name if len(key) == 2 and outcome is None else key
        if key not in self.values:
            rows, columns = (int(self.value(size, local)) for size in term.shape or m.SCALAR)
            cells = [[self._number(term.sort) for _ in range(columns)] for _ in range(rows)]
            self.values[key] = _plain(mp.matrix(cells)) if term.shape else cells[0][0]
        return self.values[key]

    def _expect(self, body, given, local):
        def event(outcome):
            return [self.value(condition, {**local, "outcome": outcome}) for condition in given]

        outcomes = [one for one in range(OUTCOMES) if not given or event(one) == event(local["outcome"])]
        return sum(self.value(body, {**local, "outcome": one}) for one in outcomes) / len(outcomes)

    def _slope(self, body, variable, local):
        def along(direction):
            at = self.value(variable, local)
            sides = []
            for step in (STEP, -STEP):
                with suppress(*UNDEFINED):
                    sides.append(self.value(body, {**local, variable.name: at + step * direction}))
            if len(sides) < 2:
                raise OutOfReachError if sides else ArithmeticError  # a one-sided difference is too rough
            return (sides[0] - sides[1]) / (2 * STEP)

        if any(isinstance(part, m.Integral) for part in m.subterms(body)):
            raise OutOfReachError  # a quadrature is too rough to take differences of
        if not variable.shape:
            return along(1)
        size = int(self.value(variable.shape[0], local))
        return _plain(mp.matrix([along(_plain(mp.eye(size)[:, k])) for k in range(size)]))

    def _integral(self, term, local):
        lower, upper = (float(self.value(end, local)) for end in (term.lower, term.upper))
        breaks = [lower, 0, upper] if lower * upper < 0 else [lower, upper]
        return mp.mpf(
            rough.quad(lambda t: float(self.value(term.body, {**local, term.variable.name: mp.mpf(t)})), breaks)
        )

    def value(self, term, local):
        match term:
            case m.Num(value):
                return mp.mpf(value.numerator) / value.denominator
            case m.Const("infinity"):
                return mp.inf
            case m.Var():
                return self._variable(term, local)
            case m.Add(parts):
                return _total([self.value(part, local) for part in parts])
            case m.Mul():
                runs = [reduce(_times, [self.value(part, local) for part in run]) for run in m.product_runs(term)]
                return reduce(_times, runs)
            case m.Pow(base, exponent):
                base, exponent = self.value(base, local), _moderate(self.value(exponent, local))
                if isinstance(base, mp.matrix) and exponent < 0 and abs(FUNCTIONS["det"](base)) < STEP:
                    raise ZeroDivisionError
                return _real(base ** (int(exponent) if exponent == int(exponent) else exponent))
            case m.Const("pi"):
                return +mp.pi
            case m.Call(name, arguments) if name in FUNCTIONS:
                values = [self.value(argument, local) for argument in arguments]
                return _real(FUNCTIONS[name](*map(_moderate, values)))
            case m.Identity(size):
                return _plain(mp.eye(int(self.value(size, local))))
            case m.Derivative(body, variable):
                return self._slope(body, variable, local)
            case m.Integral():
                return self._integral(term, local)
            case m.Binder(variable, lower, upper, body):
                values = [self.value(body, inner) for inner in self._counting(variable, lower, upper, local)]
                if upper == m.INFINITY and abs(values[-1]) > STEP:
                    raise ArithmeticError  # the series that are generated converge geometrically, or not at all
                return _total([mp.zero, *values]) if isinstance(term, m.Sum) else math.prod(values, start=mp.one)
            case m.Expect(body, given):
                return self._expect(body, given, local)
            case m.Covariance(left, right, given):
                joint, first, second = (self._expect(body, given, local) for body in (left * right, left, right))
                return joint - first * second
        raise OutOfReachError

    def _counting(self, variable, lower, upper, local):
        first = int(self.value(lower, local))
        last = first + SERIES_TERMS if upper == m.INFINITY else int(self.value(upper, local))
        return [{**local, variable.name: mp.mpf(index)} for index in range(first, last + 1)]

    def gap(self, relation, local):
        """By how much the relation fails, relative to its sides."""
        left, right = (self.value(side, local) for side in (relation.left, relation.right))
        size = (lambda value: mp.mnorm(value, 1)) if isinstance(left, mp.matrix) else abs
        if size(left) + size(right) > 1e12:
            raise OutOfReachError  # too steep for finite differences
        excess = size(left - right) if relation.operator == "=" else max(left - right, 0)
        return excess / (1 + size(left) + size(right))

    def solutions(self, equation):
        """The values of t that meet an equation of degree at most 2 in t."""
        below, at, above = (self.value(equation.left - equation.right, {"t": mp.mpf(t)}) for t in (-1, 0, 1))
        square, slope = (above + below) / 2 - at, (above - below) / 2
        if abs(square) < STEP:
            return [-at / slope] if abs(slope) > STEP else [self._number()] if abs(at) < STEP else []
        root = _real(mp.sqrt(slope**2 - 4 * square * at))
        return [(-slope + root) / (2 * square), (-slope - root) / (2 * square)]


class EdgeWorld(World):
    """Few values, so that sizes are 1, ranges are empty or run backwards, and symbols vanish or coincide."""

    def __init__(self, seed, definitions):
        super().__init__(seed)
        self.definitions = sorted(definitions, key=lambda one: not one.parameters)[::-1]  # the winners first
        self.values = {}
        self.reals = EDGE_REALS[seed % len(EDGE_REALS)]

    def _number(self, sort="real"):
        choices = {"real": self.reals, "integer": (-3, -2, -1, 0, 0, 1, 2, 3, 5), "size": (1, 1, 2, 3, 4)}
        return mp.mpf(self.random.choice(choices[sort]))

    def holds(self, fact, local):
        """Raises `ArithmeticError` where the fact is undefined."""
        match fact:
            case m.Definition():
                return True
            case m.Relation(each=(over, *rest)) if over.variable.sort != "real" and over.lower:
                points = self._counting(over.variable, over.lower, over.upper or m.INFINITY, local)
                return all(self.holds(replace(fact, each=tuple(rest)), point) for point in points)
            case m.Relation(operator, left, right, ()):
                gap = self.gap(replace(fact, operator="="), local)
                if NOISE < gap < 1e-6:
                    raise OutOfReachError  # a quadrature or a finite difference is too rough to say
                if 0 < gap < NOISE**1.5:
                    raise OutOfReachError  # too small for a rounding error, so it may be a true value
                if gap <= NOISE or operator == "=":
                    return gap <= NOISE and 0 in ORDERS[operator]
                return mp.sign(self.value(left - right, local)) in ORDERS[operator]
            case m.Property("invertible", subject):
                return abs(FUNCTIONS["det"](self.value(subject, local))) > STEP
            case m.Property("converges", subject):
                return self.value(subject, local) is not None
        raise OutOfReachError


def at_the_edges(claim, facts):
    """Whether a claim is "true", "false" or "undefined" where the facts hold, or else "untried"; and the values."""
    verdict, definitions = "untried", [fact for fact in facts if isinstance(fact, m.Definition)]
    for seed in range(EDGE_POINTS):
        world, is_met = EdgeWorld(seed, definitions), False
        try:
            is_met = all(world.holds(fact, {"outcome": 0}) for fact in facts)
            if is_met and not world.holds(claim, {"outcome": 0}):
                return "false", world.values
            verdict = "true" if is_met else verdict
        except (OutOfReachError, OverflowError):
            continue
        except UNDEFINED:
            if is_met:
                return "undefined", world.values
    return verdict, {}


def _moderate(value):
    if not isinstance(value, mp.matrix) and abs(float(value)) > 1e4:
        raise OutOfReachError
    return value


def _real(value):
    if isinstance(value, mp.mpc) or (isinstance(value, mp.mpf) and not mp.isfinite(value)):
        raise ArithmeticError
    return value


def is_true(claim, given=(), points=POINTS):
    """True or False; None if it is defined at too few points, or fails by too little to be sure."""
    gaps = []
    for seed in range(points * (8 if claim.operator != "=" or given else 1)):
        world = World(seed)
        if given and seed >= POINTS:  # a step may have divided by a symbol that can be zero
            world.values["abcs"[seed % 4]] = mp.mpf(0)
        try:
            points = [{"t": root} for root in world.solutions(given[0])] if given else [{}]
            gaps += [world.gap(claim, {**point, "outcome": 0}) for point in points]
        except (ArithmeticError, OutOfReachError):
            continue
        if max(gaps, default=0) > 1e-5:
            return False
    return True if len(gaps) >= 2 and max(gaps) < 1e-9 else None
