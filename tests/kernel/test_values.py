"""A normal form has the value of its term, as the evaluator sees it. The terms sit on both sides of each guard."""

from functools import cache
from itertools import chain, product

import pytest

from olsproof.checking import prove_claim, simplified
from olsproof.evaluate import trial
from olsproof.kernel.laws import consequences
from olsproof.printing import text
from olsproof.terms import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Covariance,
    Derivative,
    Distributed,
    Entry,
    Expect,
    Identity,
    Independent,
    Integral,
    Limit,
    Product,
    Relation,
    Sample,
    as_term,
    call,
)

from .builders import (
    A,
    B,
    S,
    T,
    U,
    V,
    X,
    Y,
    a,
    absolute,
    b,
    binomial,
    delta,
    det,
    eq,
    exp,
    factorial,
    gamma,
    i,
    j,
    k,
    log,
    matrix,
    n,
    norm,
    p,
    positive,
    r,
    t,
    tr,
    u,
    v,
    x,
    y,
)

TWO, THIRD = as_term(2), ONE / 3
NEGATIVE = as_term(-1)

INTEGRANDS = [
    ONE,
    t,
    t**2,
    t**HALF,
    t**-HALF,
    t**-1,
    t**-2,
    t**a,
    exp(-t),
    exp(t),
    t * exp(-2 * t),
    t**2 * exp(t / 2),
    exp(-(t**2)),
    t * exp(t - t**2),
    t**3 * exp(-(t**2)),
    exp(t**2),
    t**HALF * exp(-t),
    t**HALF * exp(-(t**2)),
    t**HALF * exp(t - t**2),
    log(t),
    t * log(t),
    1 / (1 + t),
    exp(-t) / (1 + t),
    t**HALF * (1 - t) ** HALF,
    (1 - t) ** -HALF,
    t**HALF * (1 - t) ** HALF * exp(t),
    absolute(t),
    absolute(t) * exp(-(t**2)),
    exp(-(log(t) ** 2)),
    call("sin", t),
    exp(-(t**4)),
]
INTERVALS = [
    (ZERO, ONE),
    (HALF, TWO),
    (NEGATIVE, TWO),
    (ZERO, HALF),
    (ZERO, INFINITY),
    (ONE, INFINITY),
    (-INFINITY, ZERO),
    (-INFINITY, INFINITY),
]
SUMMANDS = [
    ONE,
    k,
    k**3,
    1 / (k + 1),
    THIRD**k,
    k * THIRD**k,
    k**2 * (-THIRD) ** k,
    NEGATIVE**k,
    exp(-(k**2)),
    log(k + 1),
    k * log(k + 1),
    TWO**k / factorial(k),
    k**2 / factorial(k),
    NEGATIVE**k / factorial(k),
    factorial(k) ** -2,
    binomial(n, k),
    k * binomial(n, k) * TWO**k,
    binomial(n, k) ** 2,
    x(k),
    x(k + 1) * x(k),
    x(n - k),
    x(2 * k),
    x(k) * y(n - k),
    k * x(k - 1),
    delta(k, 1) * x(k),
    delta(k, n) * x(k),
    delta(2 * k, 2) * x(k),
    THIRD**k / (k + 1),
]
RANGES = [(0, n), (1, n), (2, n), (1, n - 1), (0, INFINITY), (2, INFINITY), (n, 2 * n)]
LIMITS = [
    1 / t,
    t / (2 * t + 1),
    t**2 / (1 - t**2),
    t * exp(-t),
    t * exp(t),
    exp(-(t**2)),
    exp(1 / t),
    (t**2 - 1) / (t - 1),
    log(t) / t,
    t**HALF / t,
]
SIGNED = [
    a,
    -a,
    a * b,
    a / b,
    a**2,
    a**3,
    a + b,
    a - b,
    a - 1,
    1 - a,
    a * b - 1,
    a**2 * b,
    a + 1 / a,
    exp(a) - 1,
    log(a),
    gamma(a),
    n - 1,
    n - 2,
]
SIGNS = {
    "none": [],
    "one": positive(a),
    "opposite": positive(a, -b),
    "a product": positive(a * b),
    "weak": [Relation("≥", a**2 * b, ZERO), Relation("≥", a, b)],
    "between": positive(a, 1 - a, b - 1),
}
SLOPED = [
    "exp",
    "log",
    "abs",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
    "arcsin",
    "arccos",
    "arctan",
    "erf",
    "gamma",
    "factorial",
]
LAWS = {
    "normal": (a, TWO),
    "bernoulli": (THIRD,),
    "binomial": (as_term(4), THIRD),
    "poisson": (TWO,),
    "exponential": (TWO,),
    "gamma": (as_term(3), TWO),
    "beta": (TWO, as_term(3)),
    "uniform": (ONE, as_term(3)),
    "chi-squared": (as_term(3),),
}

GROUPS = {
    "integrals": [(Integral(t, *ends, body), positive(a)) for body, ends in product(INTEGRANDS, INTERVALS)],
    "sums": [(S(body, k, *ends), []) for body, ends in product(SUMMANDS, RANGES)],
    "limits": [(Limit(t, None, point, body), []) for body, point in product(LIMITS, (INFINITY, -INFINITY, ONE))],
    "signs": [(absolute(term), given) for term, given in product(SIGNED, SIGNS.values())],
    "slopes": [(Derivative(call(name, a * t), t), []) for name in SLOPED]
    + [
        (Derivative(body, t), [])
        for body in (
            t**t,
            a**t,
            call("max", t, 2 * t),
            call("beta", t, a),
            Integral(a, t, t**2, exp(a * t)),
            Product(i, ONE, n, t + x(i)),
            Apply("f", (t**2, 3 * t)),
            norm(t * u + v),
            det(t * A + B),
            tr((t * A) ** -2),
            matrix([t, 1], [a, t**2]) ** 2,
            Covariance(t * U, t**2 * V),
            Expect(exp(t * U)),
            Entry(call("hadamard", t * u, t * v), ONE, ONE),
        )
    ],
    "elementary": [
        (term, [])
        for term in (
            gamma(a + 3) / gamma(a),
            gamma(a) / gamma(a + 1),
            gamma(as_term(7) / 2),
            gamma(-HALF),
            factorial(5),
            as_term(12) ** HALF,
            (a**3) ** HALF * a**-HALF,
            log(12 * a**2 / exp(b)),
            exp(3 * log(a) / 2),
            NEGATIVE ** (2 * k + 1),
            call("cos", -a) ** 3,
            call("sin", -a),
            call("erf", -a),
            call("arccos", -a),
            call("floor", k + 1),
            call("floor", a),
            call("sign", -exp(a)),
            call("min", a, a + 1),
            call("max", a, a + 1, a - 1),
            Product(i, ONE, n, 2 * exp(x(i))),
            Product(i, ONE, n, i),
            S(exp(x(i)) / (2 + exp(x(i)))),
            S(exp(-x(i)) / (2 + exp(x(i)))),
            S(x(i) / (1 + a * x(i))),
            exp(a / (a + b)),
        )
    ],
    "double sums": [
        (term, [])
        for term in (
            S(S(x(j), j, 1, i)),
            S(S(i * j, j, i)),
            S(S(x(i) * x(j), j, 1, i - 1)),
            S(S(x(i, j) - x(j, i), j)),
            S(S(x(i, j) + x(j, i), j, 1, p)),
            S(S(delta(i, j) * x(i, j), j)),
            S(S(x(i, j), j) ** 2),
            S(Entry(A, i, i), upper=p),
            S(Entry(u, i, ONE) * Entry(v, i, ONE), upper=p),
            S(Entry(u, i, ONE) ** 3, upper=p),
            S(Entry(u, i, ONE) / Entry(v, i, ONE), upper=p),
            S(Entry(u, i, ONE) * Entry(v, i, ONE), lower=2, upper=p),
        )
    ],
    "matrices": [
        (term, [])
        for term in (
            (2 * A * T(B)) ** -1,
            T(A**-1 + B) ** -1,
            (T(X) * X / a) ** -1 * T(X) * r,
            ((A + T(B)) ** -1) ** -1,
            tr(A**-1 * B * A * T(B)),
            T(u) * (A - T(A)) ** -1 * v,
            tr(Identity(p) + u * T(v)),
            matrix([1, a, 0], [b, 2, 1], [0, t, 3]) ** -1,
            det(matrix([1, a, 0], [b, 2, 1], [0, t, 3])),
            Derivative(A * v, v),
            Derivative(tr(A * B * A), A),
            Derivative(norm(X * v), v),
            T(u) * call("diag", v) ** -1 * u,
        )
    ],
    "means": [
        (term, given)
        for term, given in product(
            (
                Expect(U * V**2),
                Expect(U * V, (U,)),
                Expect(Expect(U, (V,)) * U),
                Expect(Expect(U, (V,)) ** 2),
                Expect(U * Y(1), (V,)),
            ),
            ([], [Independent(((U,), (V,)))]),
        )
    ]
    + [(Expect(S(x(i) * Y(i)) ** power), [Sample((Y(i),), alike)]) for power, alike in product((1, 2), (True, False))],
}


sampled = cache(trial)


def status_of(term, given):
    form = simplified(term, given)
    if form is None or form == term:
        return None
    needed = [fact for fact in prove_claim(eq(term, term), given).conditions if isinstance(fact, Relation)]
    return sampled(eq(term, form), (*given, *needed)).status


@pytest.mark.parametrize(("term", "given"), list(chain(*GROUPS.values())))
def test_a_normal_form_keeps_the_value(term, given, blind_evaluator):
    assert status_of(term, given) != "failed", f"{text(term)} is not {text(simplified(term, given))}"


@pytest.mark.parametrize("name", GROUPS)
def test_the_evaluator_can_confirm_normal_forms_in_each_group(name, blind_evaluator):
    assert "held" in (status_of(*case) for case in GROUPS[name])


@pytest.mark.parametrize("law", LAWS)
def test_the_table_of_laws_agrees_with_the_evaluator(law):
    fact = Distributed(U, law, LAWS[law])
    for relation in consequences(fact):
        assert sampled(relation, (fact,)).status != "failed", text(relation)
