"""Random claims that hold for large sizes and positive numbers, or look as if they did, and may fail at an edge.

Nothing is known of their truth. What the kernel proves of them is put to the test, under just the premises and
conditions that it lists.
"""

from dataclasses import replace
from random import Random

from olsproof.checking import simplified
from olsproof.terms import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Binder,
    Call,
    Definition,
    Integral,
    Pow,
    Range,
    Relation,
    Var,
    as_term,
    call,
    children,
    free_variables,
    map_children,
    substitute,
    subterms,
)

from ..kernel.builders import (
    D,
    P,
    S,
    a,
    absolute,
    b,
    binomial,
    c,
    delta,
    eq,
    exp,
    factorial,
    gamma,
    i,
    j,
    k,
    log,
    m,
    n,
    p,
    sign,
    t,
    x,
    y,
)

SIGNS = ("≥", ">", "≠", "≤", "<")


class Chooser:
    """Random terms. `bound` has the indices of the sums round the one being made; a nested sum may reuse one."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.pick = self.random.choice

    def one_of(self, *makers):
        return self.pick(makers)()

    def whole(self, bound=()):
        letter = self.pick([n, n, k, k, m, p, *bound, *bound, *bound, *bound])
        offset = self.pick([-2, -1, -1, 1, 1, 2])
        return self.pick([letter, letter, letter, letter + offset, n - letter, -letter, 2 * letter, as_term(offset)])

    def limits(self, bound=()):
        lower = self.pick([ONE, ONE, ONE, ZERO, as_term(2), self.whole(bound)])
        return lower, self.pick([n, n, n - 1, n + 1, self.whole(bound), self.whole(bound)])

    def exponent(self, bound=()):
        return self.pick(
            [2, 2, 3, -1, -2, HALF, HALF, -HALF, 3 * HALF, ONE / 3, b, self.whole(bound), self.whole(bound)]
        )

    def leaf(self, bound=()):
        index = self.pick([*bound, *bound, *bound, self.whole(bound)])
        number = as_term(self.pick([-2, -1, 1, 2]))
        return self.pick([a, a, b, number, a + number, x(index), self.pick([x, y])(index), self.whole(bound), index])

    def term(self, depth, bound=()):
        if depth <= 0:
            return self.leaf(bound)

        def part():
            return self.term(depth - self.pick([1, 1, 2]), bound)

        return self.one_of(
            lambda: part() + part(),
            lambda: part() - part(),
            lambda: part() * part(),
            lambda: part() * part(),
            lambda: part() / part(),
            lambda: part() ** self.exponent(bound),
            lambda: part() ** self.exponent(bound),
            lambda: self.pick([absolute, absolute, sign, log, log, exp])(part()),
            lambda: call(self.pick(["min", "max"]), part(), part()),
            lambda: self.count(bound),
            lambda: self.total(depth, bound),
            lambda: self.total(depth, bound),
            lambda: self.total(depth, bound),
            lambda: self.analytic(depth) if not bound else part(),
        )

    def count(self, bound=()):
        first, second = self.whole(bound), self.whole(bound)
        shifted = gamma(a + self.pick([1, 2, HALF]))
        return self.pick([factorial(first), binomial(first, second), delta(first, second), gamma(first), shifted])

    def total(self, depth, bound=()):
        index = self.pick([i, j][len(bound) % 2 :] + [[i, j][len(bound) % 2]] * 3)
        return self.pick([S, S, P])(self.term(depth - 1, (*bound, index)), index, *self.limits(bound))

    def analytic(self, depth):
        ends = [self.pick([ZERO, ONE, -ONE, a, b, absolute(a)]) for _ in "ab"]
        curve = self.pick([t, t**n, absolute(t), (t**2) ** HALF, sign(t), exp(a * t), t * exp(b * t), absolute(a * t)])
        weight = self.pick([ONE, i, 1 / factorial(i)])
        return self.one_of(
            lambda: Integral(t, *ends, curve),
            lambda: S(weight * self.pick([a, -a, a / 2, a**2]) ** i, i, self.pick([0, 1, k]), INFINITY),
            lambda: S(binomial(n, i) * self.pick([ONE, i]) * a**i * b ** (n - i), i, self.pick([0, 1])),
            lambda: D(self.term(depth - 1), a),
        )

    def premise(self):
        """Most are about signs, and those about data hold on a range that a claim may leave."""
        over = (Range(i, *self.limits()),)
        return self.one_of(
            lambda: Relation(self.pick(SIGNS), self.pick([a, a, b, k, a * b, a + 1, 1 - a**2, x(1)]), ZERO),
            lambda: Relation(self.pick(SIGNS), self.whole(), self.whole()),
            lambda: Relation(self.pick(SIGNS), self.term(1), ZERO),
            lambda: Relation(self.pick(SIGNS), self.pick([x(i), x(i), a * x(i)]), ZERO, over),
            lambda: Relation("=", x(i), self.pick([y(i), a, ZERO, ONE]), over),
            self.definition,
            self.definition,
        )

    def definition(self):
        """Of b, which may hide an index, or of y, in general or as an exception. Neither is in a body."""
        body = self.term(1, self.pick([(), (i,)]))
        if any(isinstance(part, Var) and part.name in "by" for part in subterms(body)):
            return self.definition()
        return self.pick([Definition(b, body), Definition(y(i), body, (i,)), Definition(y(1), a)])

    def neighbour(self, term):
        """The term with one limit, index or exponent moved, or one function dropped."""
        parts = [part for part in children(term) if any(map(self._changes, subterms(part)))]
        if self._changes(term) and (not parts or self.random.random() < 0.6):
            return self.pick(self._changes(term))
        chosen = self.pick(parts) if parts else None
        return map_children(term, lambda part: self.neighbour(part) if part is chosen else part)

    @staticmethod
    def _changes(term):
        match term:
            case Binder(_, lower, upper) if upper != INFINITY:
                ends = [(lower + 1, upper), (lower - 1, upper), (lower, upper + 1), (lower, upper - 1)]
                return [replace(term, lower=first, upper=last) for first, last in ends]
            case Pow(base, exponent):
                return [base, base ** (exponent - 1), base ** (exponent + 1), absolute(base) ** exponent]
            case Call("gamma" | "factorial" as name, (argument,)):
                return [call(name, argument + 1), call(name, argument - 1), argument]
            case Call(_, arguments):
                return [*arguments, -arguments[0], ONE]
            case Var(name, (index,)):
                return [Var(name, (index + 1,)), y(index)]
        return []


def _law_of_ranges(choose):
    """Splitting, peeling, shifting, reversing and swapping, with no regard for the order of the limits."""
    body, (lower, upper), middle = choose.term(choose.pick([0, 0, 1]), (i,)), choose.limits(), choose.whole()
    kind, joined = choose.pick([(S, lambda one, other: one + other), (P, lambda one, other: one * other)])
    whole, table = kind(body, i, lower, upper), choose.term(1, (i, j))

    def at(index):
        return substitute(body, {i: index})

    return choose.pick(
        [
            (whole, joined(kind(body, i, lower, middle), kind(body, i, middle + 1, upper))),
            (whole, joined(at(lower), kind(body, i, lower + 1, upper))),
            (whole, joined(kind(body, i, lower, upper - 1), at(upper))),
            (whole, kind(at(i - middle), i, lower + middle, upper + middle)),
            (whole, kind(at(lower + upper - i), i, lower, upper)),
            (S(at(i + 1) - body, i, lower, upper), at(upper + 1) - at(lower)),
            (P(at(i + 1) / body, i, lower, upper), at(upper + 1) / at(lower)),
            (S(delta(i, middle) * body, i, lower, upper), at(middle)),
            (S(S(table, j, lower, i), i, lower, upper), S(S(table, i, j, upper), j, lower, upper)),
            (log(P(body, i, lower, upper)), S(log(body), i, lower, upper)),
            (P(body, i, lower, upper) ** HALF, P(body**HALF, i, lower, upper)),
        ]
    )


def _law_of_powers(choose):
    first, second = choose.term(choose.pick([0, 1])), choose.term(choose.pick([0, 0, 1]))
    one, other = as_term(choose.exponent()), as_term(choose.exponent())
    return choose.pick(
        [
            ((first * second) ** one, first**one * second**one),
            ((first / second) ** one, first**one / second**one),
            ((first**one) ** other, first ** (one * other)),
            (first**one * first**other, first ** (one + other)),
            (first**one * first + choose.pick([delta(first, 0), absolute(first) - first]), first ** (one + 1)),
            (log(first * second), log(first) + log(second)),
            (log(first**one), one * log(first)),
            (exp(one * log(first)), first**one),
            (absolute(first), first * choose.pick([ONE, sign(first), sign(second)])),
            (gamma(first + 1), first * gamma(first)),
        ]
    )


def near_truth(seed):
    """A claim and its premises."""
    choose = Chooser(seed)
    given = [choose.premise() for _ in range(choose.pick([0, 0, 1, 1, 2]))]
    term = choose.term(choose.pick([1, 2, 2, 3]), choose.pick([(), (), (), (i,)]))
    near = choose.one_of(lambda: choose.neighbour(term), lambda: choose.pick(subterms(term)))
    claim, *source = choose.one_of(
        lambda: [eq(term, simplified(term, given) or term)],
        lambda: [eq(term, simplified(term, given) or near)],
        lambda: [eq(*_law_of_ranges(choose))],
        lambda: [eq(*_law_of_powers(choose))],
        lambda: [eq(term, near)],
        lambda: [Relation(choose.pick(SIGNS), choose.pick([term, term**2, absolute(term)]), ZERO)],
        lambda: [Relation(choose.pick(SIGNS), near, ZERO), Relation(choose.pick(SIGNS), term, ZERO)],
        lambda: [eq(near * c, 0), eq(term * c, 0)],
        lambda: [eq(term * c, 0), eq(near * c, 0)],
        lambda: [eq(c, 0), eq(term * c, 0), Relation(choose.pick(SIGNS), near, ZERO)],
    )
    if i in free_variables(claim) and choose.pick([False, True]):
        claim = replace(claim, each=(Range(i, *choose.limits()),))
    return claim, (*given, *source)
