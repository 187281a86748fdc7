"""For each guard in the kernel, the claim that would be proved without it."""

from fractions import Fraction

import pytest

from olsproof.checking import prove_claim
from olsproof.printing import text
from olsproof.terms import (
    HALF,
    INFINITY,
    ONE,
    PI,
    PLUS_MINUS,
    ZERO,
    Apply,
    Covariance,
    Definition,
    Distributed,
    Independent,
    Integral,
    Property,
    Range,
    Relation,
    Sample,
    Sum,
    Var,
    as_term,
)

from .builders import (
    TWO,
    A,
    B,
    C,
    D,
    E,
    G,
    H,
    M,
    N,
    P,
    S,
    T,
    U,
    V,
    Y,
    Z,
    a,
    absolute,
    at,
    b,
    binomial,
    c,
    delta,
    det,
    diag,
    eq,
    exp,
    f,
    factorial,
    family,
    floor,
    gamma,
    ge,
    gt,
    hadamard,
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
    q,
    r,
    s,
    sign,
    square,
    t,
    tr,
    u,
    v,
    var,
    w,
    whole,
    x,
    y,
    z,
)

pair = Var("e", shape=(TWO, ONE), random=True)
draw, size, other = family("ζ", shape=(p, ONE), random=True), family("ν", sort="size"), family("W", random=True)
four, five, across = (Var("o", shape=(as_term(rows), as_term(columns))) for rows, columns in ((4, 1), (5, 1), (1, p)))
apart, alike = Independent(((U,), (V,))), Sample((Y(i),), True)
ROOT_PI, MINUS = PI**HALF, as_term(-1)


def series(body, lower=0):
    return S(body, k, lower, INFINITY)


def for_all(left, right, *each):
    return Relation("=", as_term(left), as_term(right), each)


# Each is a claim, followed by facts from which it does not follow. Where one part of a total diverges, it has a second
# part, so that no condition for convergence is drawn up first.
SUMS = [
    [eq(Sum(i, None, G, x(i)), Sum(i, None, H, x(i)))],
    [eq(Sum(t, None, G, floor(t)), Sum(t, None, G, t))],
    [eq(Sum(i, None, G, delta(i, 1)), 1)],
    [eq(S(delta(i, a)), 1), ge(a, 1)],
    [eq(series(delta(k, size(k)), 1), 1)],
    [eq(S(TWO ** (k**2), k, 0), TWO ** ((n + 1) ** 2) - 1)],
    [eq(S(MINUS ** (MINUS**k) * TWO**k, k, 0), (MINUS ** (MINUS ** (n + 1)) * TWO ** (n + 1) + 1) / -3)],
    [eq(series(HALF**k, -1), 2)],
    [eq(series(TWO**k + HALF**k), 1)],
    [eq(series((-TWO) ** k + HALF**k), ONE / 3 + 2)],
    [eq(S(binomial(a, k), k, 0, a), TWO**a)],
    [eq(S(floor(i + a)), S(i + a))],
    [eq(floor(S(x(i))), S(x(i)))],
    [eq(floor(1 / n), 1 / n)],
    [eq(S(1 / S(x(i, j), j)), n)],
    [eq(series(S(x(k, j), j, 1, k), 2), series(S(x(k, j), j, 2, k), 2))],
    [eq(S(y(i) * f(S(x(i, j), j))), S(y(i) * f(S(x(j, j), j))))],
    [eq(S(at(u, i) * at(v, i) * at(u, i + 1), upper=p), T(u) * v)],
    [eq(S(x(i) / (1 + y(i))) * S(w(i) / (1 + y(i))), S(x(i) * w(i) / (1 + y(i))) * S(1 / (1 + y(i))))],
    [
        eq(S(S(S(absolute(k - j) * x(k, j), j, 1, i), k)), S(S(S((k - j) * x(k, j), j, 1, i), k))),
        gt(x(i, j), 0, Range(i), Range(j)),
    ],
    [eq(P(1 + x(i), upper=n - 1), 0), eq(P(1 + x(i)), 0)],
    [eq(delta(i, j), 1)],
    [eq(delta(k, m / 2) * MINUS**k, delta(k, m / 2) * MINUS**m)],
    [ge(S(x(i)))],
    [ge(S(absolute(k - i), upper=k) + k - 1, S(k - i, upper=k)), ge(k)],
    [eq(S(f(S(f(S(x(i, j, k), k)), j))), S(f(S(f(S(x(j, j, k), k)), j))))],
    [eq(S(1 / S(x(i, j), j)), S(1 / S(y(i, j), j)))],
    [eq(S(S(x(i, j) + x(j, i), j, 1, i), lower=60), S(S(x(i, j), j, 60) + x(i, i), lower=60))],
    [eq(P(x(i), upper=n - 1) / a, 0), eq(P(x(i)), 0)],
    [eq(S(S(x(i, j), j, 1, i)), S(S(x(i, j), j, 1, i), upper=p) + p + 3 * HALF), eq(x(p + 1, j), 1, j), eq(n, p + 1)],
    [ge(S(1 / x(i), upper=n - 1)), ge(x(n)), ge(x(n) * S(1 / x(i), upper=n - 1))],
    [eq(S(x(i), lower=-n), x(-n)), for_all(x(i), 0, over(i, 1, None))],
    [eq(S(S(f(x(i), j), lower=-n), j), S(f(x(-n), j) + 2 * n * f(0, j), j)), for_all(x(i), 0, over(i, 1, None))],
]
INTEGRALS = [
    [eq(integral(x(i) * x(j), variable=x(j)), x(i) / 2)],
    [eq(integral(x(i, 1) * x(1, 1), variable=x(1, 1)), x(i, 1) / 2)],
    [eq(integral(1, variable=v), 1)],
    [eq(integral(f(v), variable=v), integral(f(v), -1, variable=v))],
    [eq(integral(1, variable=v), integral(1, variable=r))],
    [eq(integral(v, variable=v), v * integral(1, variable=v))],
    [eq(Integral(k, None, G, floor(k)), Integral(k, None, G, k))],
    [eq(Integral(t, None, G, exp(-(t**2))), ROOT_PI)],
    [eq(integral(absolute(t), -1, 2), 3 * HALF)],
    [eq(integral(delta(t, HALF) * f(t)), f(HALF))],
    [eq(floor(integral(whole(t))), integral(whole(t)))],
    [eq(floor(S(integral(whole(i, t)))), S(integral(whole(i, t))))],
    [eq(integral(t ** (-3 * HALF) * exp(-t) + exp(-2 * t), 0, INFINITY), HALF - 2 * ROOT_PI)],
    [eq(integral(t**HALF * (1 - t) ** HALF * exp(t**2)), PI / 8)],
    [eq(integral((1 - t) ** (-3 * HALF) + exp(t)), exp(1) - 3)],
    [eq(integral(t**HALF * exp(t) + exp(-2 * t), 0, INFINITY), (ROOT_PI + 1) / 2)],
    [eq(integral(t**HALF * exp(-(t**2))), integral(t**HALF * exp(-t)))],
    [eq(integral(exp(-(log(t**2) ** 2)), 0, c), integral(exp(-(log(t**2) ** 2)), 0, -c))],
    [eq(integral(exp(-(log(t) ** 2)) / (1 + t), 0, INFINITY), 0)],
    [eq(integral(1 / t, 1, -1), 0)],
    [eq(integral(absolute(t) ** HALF, -1), 0)],
    [eq(integral((t**2) ** (ONE / 4), -1), TWO / 3)],
    [eq(integral((t**2) ** (ONE / 4), -1), 0)],
    [eq(integral(t**HALF + exp(-t), 1, INFINITY), exp(-1) - TWO / 3)],
    [eq(integral(t**-2 + exp(t)), exp(1) - 2)],
    [eq(integral(exp(t) + exp(-2 * t), 0, INFINITY), -HALF)],
    [eq(integral(exp(-t) + exp(2 * t), -INFINITY, 0), -HALF)],
    [ge(integral(t**2, a, b))],
    [ge(integral(f(t) ** 2, 1, 0))],
    [ge(S(integral(f(i, t) ** 2, 1, 0)))],
]
LIMITS = [
    [eq(S(lim(f(t), x(i))), n * lim(f(t), x(i)))],
    [eq(lim(sign(t), 0), 0)],
    [eq(lim(exp(t) * floor(t), 0), 0)],
    [eq(lim(t / ((t + a) * (t + 1)), 0), 0)],
    [eq(lim(t * log(t**2 + a**2), 0), 0)],
    [eq(lim(exp(t)), 0)],
    [eq(lim(exp(-t), -INFINITY), 0)],
    [eq(lim(t), 0)],
    [eq(lim(f(t)), 1)],
    [eq(lim(1 / (t + f(t))), 0)],
    [eq(lim(1 / (a * t + 1)), 0)],
]
DEFINITIONS = [
    [eq(Apply("f", (ZERO,), derivatives=(0,)), 0), Definition(f(0), ONE)],
    [eq(Apply("f", (a,), derivatives=(0,)), 2 * a), Definition(f(a), a**2)],
    [eq(integral(x(k)), x(k)), Definition(x(1), t)],
    [eq(D(x(k)), 0), Definition(x(1), t)],
    [eq(f(b), 1), Definition(f(a), ONE)],
    [eq(f(a, b), b), Definition(f(t, t), t, (t,))],
    [eq(x(2), 1), Definition(x(1), ONE)],
    [eq(f(B * A), 1), Definition(f(A * B), ONE)],
    [eq(D((t * A) ** as_term(Fraction(3, 2))), A)],
    [Relation("∝", t, ONE, varying=(c, s)), Definition(c, t**2)],
]
MEANS = [
    [eq(E(z, A * z), z)],
    [
        eq(E(z, Var("o", shape=(p, ONE), random=True)), z),
        Definition(Var("o", shape=(p, ONE), random=True), diag(z) * z),
    ],
    [eq(E(z, draw(T(z) * z)), z)],
    [eq(E(V, a * U), E(V))],
    [eq(E(S(Y(i), upper=N + n)), S(E(Y(i)), upper=N + n))],
    [eq(E(U * f(Z)), E(U) * E(f(Z))), apart],
    [eq(E(Y(1) * Y(2), U), E(Y(1)) * E(Y(2))), alike],
    [eq(E(Y(1) * other(2)), E(Y(1)) * E(other(1))), alike],
    [eq(E(f(Y(2), Y(3))), E(f(Y(1), Y(1)))), alike],
    [eq(E(U / (1 + Z)) * E(V / (1 + Z)), E(U * V / (1 + Z)) * E(1 / (1 + Z)))],
    [eq(E(Y(2)), a), Distributed(Y(1), "poisson", (a,))],
    [eq(E(Y(2)), a), Distributed(Y(n), "poisson", (a,))],
    [eq(E(z), v), Distributed(z, "uniform", (v, A))],
    [eq(E(U), a, a), Distributed(U, "normal", (a, ONE))],
    [ge(E(U))],
    [ge(Covariance(U, V))],
    [ge(at(var(pair), 1, 2))],
    [eq(E(U, pair), E(U, at(pair, 1)))],
    [eq(f(V), E(U * V)), Definition(f(s), E(s * U), (s,))],
]
SIGNS = [
    [Relation("<", a, a)],
    [eq(PLUS_MINUS, -PLUS_MINUS)],
    [eq(matrix([a], [b]), PLUS_MINUS * matrix([a], [c]))],
    [eq(sign(a) ** 2, 1)],
    [eq(a**n, 1), eq(a, 0)],
    [eq(b / a, 0), eq(a, 0)],
    [ge(2 * (a - 1), log(a**2))],
    [gt(a - 1, log(a))],
    [gt(gamma(a + 3) / ((a + 1) * (a + 2)))],
    [ge(a**2 * b)],
    [gt(1 / (a + b))],
    [gt(a * b), ge(a * b)],
    [gt(a), gt(a**2 * exp(b))],
    [ge(b), ge(a**2 * b)],
    [gt(-a), gt(a * exp(b))],
    [gt(-a), gt(a * b**2)],
    [gt(a * exp(b)), gt(-b), gt(a * b)],
    [gt(a), gt(-2 * a * exp(b))],
    [eq(absolute(a) / a, absolute(c) / c), ne(a), ne(c), ge(a * b), ge(c * b)],
    [gt(a, t), gt(matrix([a], [b]), matrix([c], [t]))],
    [gt(b, a), gt(A, a), gt(b, A)],
    [gt(a), gt(matrix([a, b]), c)],
    [eq(c, 0), eq(c, f(b / a)), eq(a, 0)],
    [gt(b, a), gt(A, a), gt(-A, -b)],
    [gt(b, a), gt(b, A), gt(-a, -A)],
    [eq(6, c + PLUS_MINUS), Definition(c, 3 + 2 * PLUS_MINUS)],
    [eq(b / factorial(k + 1), 0), eq((k + 1) * b, 0)],
    [gt(a + 1), gt(gamma(a + 2)), ge(a + 1)],
    [eq(b * gamma(a + 2), 0), eq(b * (a + 1) * gamma(a + 2), 0)],
    [eq(b / a ** (k + 1), 0), ge(k + 1), eq(a * b, 0)],
    [eq(b / a ** (k * n + 1), 0), ge(k * n + 1), eq(a * b, 0)],
    [eq(absolute(gamma(a + 2)) * (a + 1), absolute(a + 1) * gamma(a + 2))],
]
RANGES = [
    [eq(f(a), 0), for_all(f(t), 0, Range(t, within=G))],
    [gt(t, 0, over(t, 0, None))],
    [eq(x(0), 0), eq(x(n), 0, n)],
    [eq(x(1), 0), for_all(x(n), 0, over(n, 3, None))],
    [eq(a, 0), for_all(a, 0, over(i, 1, 0))],
    [gt(q, 0, over(q, 0))],
]
# A power to n − 1 is written over its base. Each base here is zero just where its partner is not.
BY_CASES = [
    [eq(delta(k, m) ** (n - 1), delta(k, m))],
    [eq(P(delta(k, m), lower=2), delta(k, m))],
    [eq(P(delta(i, k), lower=2), 0), eq(P(delta(i, k)), 0)],
    [eq(P(x(i), lower=2) * (1 - delta(k, m)), 0), eq(x(1), delta(k, m))],
    [eq(P(x(i), lower=2) * (1 - delta(k, m)), 0), eq(x(1), a * delta(k, m))],
    *[
        [eq(base ** (n - 1) * base + partner, base**n)]
        for base, partner in (
            (1 - delta(k, m), delta(k, m)),
            (k - m, delta(k, m)),
            (a + absolute(a), a - absolute(a)),
            (1 + as_term(-1) ** k, 1 - as_term(-1) ** k),
        )
    ],
]
MATRICES = [
    [eq(a, b), eq(matrix([b], [c]), a)],
    [eq(matrix([A, 0], [0, B]) ** 2, matrix([A**-1, 0], [0, B**-1]))],
    [eq(T(M(2)), M(2)), Property("positive definite", M(1))],
    [eq(T(M(2)), M(2)), eq(T(M(1)), M(1))],
    [eq(T(A), A), eq(T(A), B)],
    [eq(u, 0), eq(A * u, 0), Property("positive semidefinite", A)],
    [eq(f(A * B), f(B * A))],
    [eq(det(square(at(A, i, j + 1))), det(A))],
    [eq(det(square(at(B * M(i), i, j))), det(B) * det(square(at(M(i), i, j))))],
    [eq(det(matrix([A, B], [C, A])), det(A) ** 2)],
    [eq(det(matrix([A, B, 0], [C, A, 0], [0, 0, A])), det(A) ** 3)],
    [ge(T(v) * A * v)],
    [ge(T(v) * A * v), Property("invertible", A)],
    [gt(det(A)), Property("invertible", A)],
    [ge(at(A * T(A), j, k))],
    [ge(hadamard(A, A))],
    [ge(0, -hadamard(A, A))],
    [eq(at(across, 1, 1), at(across, 1, 2))],
    [eq(tr(matrix([A, B], [C, A]) ** -1), tr(A**-1))],
    [eq(det(matrix([A, B], [C, A])), det(A))],
    [eq(f(T(A)), f(A))],
]
CLAIMS = SUMS + INTEGRALS + LIMITS + DEFINITIONS + MEANS + SIGNS + RANGES + BY_CASES + MATRICES


@pytest.mark.parametrize("facts", CLAIMS)
def test_a_claim_that_does_not_follow_is_not_proved(facts, blind_evaluator):
    assert prove_claim(facts[0], facts[1:]).status != "proved", text(facts[0])


BEYOND_THE_RULES = [
    P(M(i)),
    P(x(i), upper=INFINITY),
    S(x(i), i, 5, 2),
    S(x(i), i, n + 3, 1),
    S(x(i), upper=whole(1)),
    S(x(i), upper=Apply("g", ())),
    S(log(a * i), upper=size(1) - 1),
    *[integral(exp(-t), 0, end) for end in (-2 * INFINITY, a * INFINITY, INFINITY - INFINITY**2, INFINITY - INFINITY)],
    lim(binomial(t, 2), 1),
    gamma(0),
    gamma(-1),
    *[D(body, k) for body in (x(k), x(1, k), at(u, k), at(A, 1, k), S(x(i), upper=k))],
    *[D(body) for body in (delta(t, 1), floor(t), Integral(s, None, f(t), s), Apply("g", (t * A,), (p, p)))],
    *[D(body) for body in (E(U, t * V, Z), Covariance(U, Z, (t * V, Y(1))))],
    D(E(U), U),
    D(var(U), U),
    A**a,
    A ** (ONE / 3),
    matrix([u], [r]) + matrix([r], [u]),
    matrix([A, B], [C, A]) ** -1 * matrix([u], [v]),
    at(matrix([u], [a]), 1),
    Var("e", shape=(ZERO, ONE)),
    S(x(i), i, INFINITY, 0),
    P(exp(x(i)), upper=INFINITY),
    matrix([matrix([four], [five]), matrix([five], [four])]),
    matrix([matrix([four], [a]), matrix([a], [four])]),
    at(matrix([a], [b]), 0),
]


@pytest.mark.parametrize("term", BEYOND_THE_RULES)
def test_a_term_beyond_the_rules_gets_no_normal_form(term, blind_evaluator):
    assert prove_claim(eq(term, term)).status == "unknown", text(term)


@pytest.mark.parametrize("variable", [A, x(i)])
def test_only_a_plain_scalar_is_quantified(variable, blind_evaluator):
    assert prove_claim(eq(variable, variable, variable), [eq(variable, 0)]).status == "unknown"
