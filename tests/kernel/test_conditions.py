"""A proof lists just the conditions that its step needs, and none that is false."""

import pytest

from olsproof.checking import prove_claim
from olsproof.printing import text
from olsproof.terms import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Definition,
    Derivative,
    Expect,
    Independent,
    Integral,
    Limit,
    Property,
    Range,
    Relation,
    as_term,
)

from .builders import (
    TWO,
    A,
    B,
    D,
    E,
    M,
    P,
    S,
    T,
    U,
    V,
    a,
    absolute,
    b,
    binomial,
    c,
    eq,
    exp,
    f,
    gamma,
    ge,
    gt,
    i,
    integral,
    j,
    k,
    lim,
    log,
    m,
    matrix,
    n,
    ne,
    over,
    p,
    positive,
    q,
    t,
    u,
    v,
    x,
)

NEAR_ZERO = Range(t, within=Apply(r"\operatorname{near}", (ZERO,)))
GAMMA = integral(t**a * exp(-(b * t)), 0, INFINITY)
IMPROPER = [
    integral(t + f(t)),
    integral(t, 0, INFINITY),
    integral(matrix([t, f(t)])),
    integral(1 / t, 1, 2),
]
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
    "a limit from below": (lim((-t) ** HALF, 0, -ONE) + lim(log(-t), 0, -INFINITY) + lim(log(t), 0, INFINITY), []),
    "a limit from an unknown side": (
        lim(t**HALF, 0, a) + lim((-t) ** HALF, 0, a),
        [ge(t, 0, NEAR_ZERO), ge(-t, 0, NEAR_ZERO)],
    ),
    "a need of an earlier limit": (lim(t**HALF, 0) + lim(t**HALF, 0, ONE), [ge(t, 0, NEAR_ZERO)]),
    "a log under a sum that may be empty": (S(log(x(i)), lower=2) + absolute(a), [gt(x(i), 0, over(i, 2))]),
    "a sum inside a limit": (lim(S(log(q), q, m) / t), [ge(n + 1, m), gt(q, 0, over(q, m)), ge(m)]),
    "a product whose first factor is set apart": (P(x(i), lower=0, upper=k), [ge(k + 1), ge(k)]),
    "a power with an offset": (a ** (b + 1), [gt(a)]),
    "a negative root": (a**-HALF, [gt(a)]),
    "gamma off the whole numbers": (gamma(a + HALF), [gt(a + HALF)]),
    "what a derivative has lost": (D(log(t)), [gt(t)]),
    "a written-out inverse": (
        matrix([a, 1], [1, 1]) ** -1 + matrix([2, 1], [1, 1]) ** -1,
        [Property("invertible", matrix([a, 1], [1, 1]))],
    ),
    "a range with products": (S(x(i), lower=2 * p * q**2), [ge(n + 1, 2 * p * q**2)]),
    "a mean of a product": (E(matrix([a * U, 1])), [Property("converges", E(matrix([a * U, 1])))]),
    "a gamma integral": (GAMMA, [Property("converges", GAMMA), gt(b), gt(a + 1)]),
    **{f"the integral {text(total)}": (total, [Property("converges", total)]) for total in IMPROPER},
    "what is evident": (log(1 + a**2) + exp(a) ** HALF + (a**2) ** HALF + a**n / n + Integral(t, a, b, t), []),
}


@pytest.mark.parametrize("name", NEEDS)
def test_conditions_are_listed(name, blind_evaluator):
    term, conditions = NEEDS[name]
    outcome = prove_claim(eq(term, term))
    assert (outcome.status, list(outcome.conditions)) == ("proved", conditions)


DEFINITE, QUARTER = Property("positive semidefinite", A), (a**2) ** (ONE / 4)
# A claim, the facts that it needs, those that it does not, and its conditions.
USES = {
    "a definition": (eq(c, a), [Definition(c, a)], [], []),
    "a definition after a limit": (eq(b, a), [eq(b, lim(1 / t) + c), Definition(c, a)], [], []),
    "independence": (
        eq(E(U, V), E(U)),
        [Independent(((U,), (V,)))],
        [],
        [Property("converges", E(U, V)), Property("converges", E(U))],
    ),
    "symmetry": (eq(T(A) * u, A * u), [eq(T(A), A)], [], []),
    "a definite matrix": (ge(T(u) * M(1) * u), [Property("positive semidefinite", M(1))], [], []),
    "the sign of a product": (eq(absolute(a) * absolute(b), a * b), [gt(a * b)], [], []),
    "a sign that an idle fact used first": (eq(absolute(a), a), [gt(a)], [gt(absolute(a) * b + 1, c)], []),
    "a sign in a product of roots": (eq(QUARTER * QUARTER, a), [gt(a)], [gt(QUARTER * QUARTER, b)], []),
    "an equation under a function": (eq(f(a), f(b)), [eq(a, b)], [], []),
    "a range that must have a member": (eq(a, 0), [Relation("=", a, ZERO, (over(i, 2),))], [], [ge(n, 2)]),
    "an inverse that only a premise has": (
        eq(u, 0),
        [eq(A * u, 0), gt(T(u) * A**-1 * v, -1)],
        [],
        [Property("invertible", A)],
    ),
    "an inverse of a semidefinite matrix": (eq(A**-1, A**-1), [DEFINITE], [], [Property("invertible", A)]),
    "an inverse that an idle fact has too": (eq(A**-1, A**-1), [], [ne(T(u) * A**-1 * v)], [Property("invertible", A)]),
    "a root that an idle fact has too": (eq(a**HALF, a**HALF), [], [ne(a**HALF, b)], [ge(a)]),
}


@pytest.mark.parametrize("name", USES)
def test_a_proof_lists_the_facts_that_it_needs(name, blind_evaluator):
    claim, needed, idle, conditions = USES[name]
    outcome = prove_claim(claim, needed + idle)
    assert outcome.status == "proved"
    assert set(needed) <= set(outcome.premises)
    assert list(outcome.conditions) == conditions


@pytest.mark.parametrize(
    "claim", [eq(S(log(c)), S(log(x(i)))), Relation("=", log(c), log(x(i)), (Range(i, as_term(1), n),))]
)
def test_a_condition_ranges_over_an_index_that_a_definition_hides(claim, blind_evaluator):
    (condition,) = prove_claim(claim, [Definition(c, x(i))]).conditions
    assert condition.each


def test_so_does_a_condition_whose_bound_hides_the_index(blind_evaluator):
    claim = Relation("=", binomial(a, c), binomial(a, x(i)), (Range(i, as_term(1), n),))
    conditions = prove_claim(claim, [Definition(c, x(i))]).conditions
    assert [bool(condition.each) for condition in conditions] == [True, True]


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
