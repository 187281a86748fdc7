"""A proof lists just the conditions that its step needs, and none that is false."""

import pytest

from olsproof.checking import prove_claim
from olsproof.terms import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Derivative,
    Expect,
    Integral,
    Limit,
    Property,
    Range,
    Relation,
    as_term,
)

from .builders import TWO, A, B, S, U, a, absolute, b, binomial, eq, exp, gamma, i, j, k, log, n, p, positive, t, x

NEAR_ZERO = Range(t, within=Apply(r"\operatorname{near}", (ZERO,)))
NEEDS = {
    "a divisor": (1 / a, [Relation("≠", a, ZERO)]),
    "a log under a sum": (S(log(x(i))), [Relation(">", x(i), ZERO, (Range(i, ONE, n),))]),
    "a log that the sum does not touch": (S(log(a)), [Relation(">", a, ZERO)]),
    "a root": (a**HALF, [Relation("≥", a, ZERO)]),
    "a real power": (a**b, [Relation(">", a, ZERO)]),
    "a power that may be negative": (a**k, [Relation("≠", a, ZERO)]),
    "gamma": (gamma(a), [Relation(">", a, ZERO)]),
    "a binomial": (binomial(n, k), [Relation("≥", k, ZERO), Relation("≥", n, k)]),
    "an inverse": (A**-1, [Property("invertible", A)]),
    "a range": (S(x(i), lower=p), [Relation("≥", n + 1, p)]),
    "an index": (Derivative(S(x(i)), x(j)), [Relation("≥", j, ONE), Relation("≥", n, j)]),
    "a mean": (Expect(U), [Property("converges", Expect(U))]),
    "a sign drawn from a sum that may be empty": (
        S(log(a * i), lower=2) + absolute(a),
        [Relation(">", a * i, ZERO, (Range(i, TWO, n),)), Relation("≥", n, TWO)],
    ),
    "a root near a point": (Limit(t, None, ZERO, (a + t) ** HALF), [Relation("≥", a + t, ZERO, (NEAR_ZERO,))]),
    "a root on one side of a point": (Limit(t, None, ZERO, t**HALF), [Relation("≥", t, ZERO, (NEAR_ZERO,))]),
    "a divisor near a point": (Limit(t, None, ZERO, t / (a * t)), [Relation("≠", a * t, ZERO, (NEAR_ZERO,))]),
    "what is evident near a point": (
        Limit(t, None, ONE, log(t) / (t - 1)) + Limit(t, ONE, ZERO, t**HALF) + Limit(t, None, -INFINITY, log(-t)),
        [],
    ),
    "what is evident": (log(1 + a**2) + exp(a) ** HALF + (a**2) ** HALF + a**n / n + Integral(t, a, b, t), []),
}


@pytest.mark.parametrize("name", NEEDS)
def test_conditions_are_listed(name, blind_evaluator):
    term, conditions = NEEDS[name]
    outcome = prove_claim(eq(term, term))
    assert (outcome.status, list(outcome.conditions)) == ("proved", conditions)


UNDEFINED = [
    S(1 / (i - 1)),
    S(log(n - i)),
    S((i - 2) ** HALF),
    Integral(t, -ONE, ONE, 1 / t),
    Integral(t, -INFINITY, INFINITY, 1 / t),
    Integral(t, -INFINITY, ONE, log(t)),
    Integral(t, ZERO, INFINITY, log(1 - t)),
    Integral(t, as_term(40), INFINITY, log(50 - t)),
    Integral(t, -INFINITY, as_term(-40), log(50 + t)),
    1 / (a - a),
    log(-exp(a)),
]


@pytest.mark.parametrize("term", UNDEFINED)
def test_what_is_undefined_does_not_even_equal_itself(term, blind_evaluator):
    assert prove_claim(eq(term, term)).status == "unknown"


def test_a_divisor_that_is_written_may_be_cancelled(blind_evaluator):
    assert prove_claim(eq(b / a**HALF, 0), [eq(a * b, 0)]).status == "proved"
    assert prove_claim(eq(b * a**HALF + b, 0), [eq(a * b, 0)]).status != "proved"


@pytest.mark.parametrize(
    ("operator", "left", "right", "varying", "holds"),
    [
        ("∝", a * exp(t + b), exp(t), (t,), True),
        ("∝", a * exp(t * b), exp(t), (t,), False),
        ("∝", ZERO, exp(t), (t,), False),
        ("∝", t, t**2, (), False),
        ("≐", (t + a) ** 2, t**2 + 2 * a * t, (t,), True),
        ("≐", 2 * t, t, (t,), False),
        ("≠", exp(a), ZERO, (), True),
        ("≠", a, ZERO, (), False),
        ("≥", A * A, A * A, (), False),
        ("≥", B, A, (), False),
    ],
)
def test_relations_other_than_equality(operator, left, right, varying, holds, blind_evaluator):
    assert (prove_claim(Relation(operator, left, right, varying=varying), positive(n)).status == "proved") == holds
