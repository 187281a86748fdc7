"""Each theory of the kernel: a true claim is proved, and the same claim with one change is not."""

import pytest

from olsproof.checking import prove_claim
from olsproof.evaluate import probe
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
    Derivative,
    Distributed,
    Entry,
    Expect,
    Identity,
    Independent,
    Integral,
    Limit,
    Product,
    Property,
    Range,
    Relation,
    Sample,
    Table,
    call,
)

from .builders import (
    A,
    B,
    C,
    Q,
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
    c,
    column,
    delta,
    det,
    eq,
    exp,
    factorial,
    gamma,
    i,
    j,
    k,
    lam,
    log,
    matrix,
    n,
    norm,
    p,
    positive,
    r,
    row,
    s,
    t,
    tr,
    u,
    v,
    var,
    w,
    x,
    y,
    z,
)

mx, my, Ybar = S(x(i)) / n, S(y(i)) / n, S(Y(i)) / n
GRAM = (T(X) * X) ** -1
sigmoid = 1 / (1 + exp(-(a * x(i))))
softmax = Definition(w(i), exp(x(i)) / S(exp(x(k)), k), (i,))
design = matrix([column(x(i)), column(1)])
normal_equations = [eq(a * S(x(i) ** 2) + b * S(x(i)), S(x(i) * y(i))), eq(a * S(x(i)) + n * b, S(y(i)))]
spread = n * S(x(i) ** 2) - S(x(i)) ** 2
iid = [Sample((Y(i),), True), eq(Expect(Y(i)), a, i), eq(var(Y(i)), s**2, i)]
stacked = Table(i, j, (n, p), Entry(row(i), j, ONE))
margin = 1 / (1 + exp(-(T(v) * row(i))))

# name: the left side, its true right side, a false one, and the facts given
CASES = {
    "centred product": (S((x(i) - mx) * (y(i) - my)), S(x(i) * y(i)) - n * mx * my, S(x(i) * y(i)) - mx * my, []),
    "square of a sum": (S(x(i)) * S(y(i)), S(S(x(i) * y(j), j)), S(S(x(i) * y(i), j)), []),
    "telescope": (S(x(i) - x(i - 1)), x(n) - x(0), x(n) - x(1), []),
    "reflection": (S(x(n + 1 - i)), S(x(i)), S(x(i), lower=0), []),
    "triangle": (
        S(x(i)) ** 2,
        S(x(i) ** 2) + 2 * S(S(x(i) * x(j), j, i + 1), upper=n - 1),
        S(x(i) ** 2) + 2 * S(S(x(i) * x(j), j, i)),
        [],
    ),
    "swapped triangle": (S(S(x(i, j), j, 1, i)), S(S(x(i, j), i, j), j), S(S(x(i, j), i, j + 1), j), []),
    "running totals": (S(S(x(j), j, 1, i)), S((n - i + 1) * x(i)), S((n - i) * x(i)), []),
    "power sum": (S(i**2), n * (n + 1) * (2 * n + 1) / 6, n * (n + 1) * (n + 2) / 6, []),
    "ragged groups": (
        S(S(x(i, j) - a, j, 1, w(i))),
        S(S(x(i, j), j, 1, w(i))) - a * S(w(i)),
        S(S(x(i, j), j, 1, w(i))) - a * n,
        [Relation("≥", w(i), ONE, (Range(i),))],
    ),
    "partial fractions": (S(1 / (i * (i + 1))), 1 - 1 / (n + 1), 1 - 1 / n, []),
    "sigmoid and its complement": (S(sigmoid) + S(1 / (1 + exp(a * x(i)))), n, n + 1, []),
    "logistic score": (
        Derivative(S(y(i) * log(sigmoid) + (1 - y(i)) * log(1 - sigmoid)), a),
        S((y(i) - sigmoid) * x(i)),
        S((y(i) - sigmoid) * y(i)),
        [],
    ),
    "softmax": (Derivative(w(i), x(j)), w(i) * (delta(i, j) - w(j)), w(i) * (delta(i, j) - w(i)), [softmax]),
    "by a bound letter": (Derivative(S(x(i) ** 2), x(i)), 2 * x(i), 2 * S(x(i)), []),
    "tanh": (Derivative(call("tanh", a * t), t), a * (1 - call("tanh", a * t) ** 2), 1 - call("tanh", a * t) ** 2, []),
    "root of a square": ((a**2) ** HALF, absolute(a), a, []),
    "correlation": ((c / (a * b) ** HALF) ** 2, c**2 / (a * b), c / (a * b), []),
    "log of a product": (
        log(Product(i, ONE, n, (2 * PI * s**2) ** -HALF * exp(-(x(i) ** 2)))),
        -n * log(2 * PI * s**2) / 2 - S(x(i) ** 2),
        -n * log(2 * PI * s) / 2 - S(x(i) ** 2),
        [],
    ),
    "powers": (
        Product(i, ONE, n, t ** x(i) * (1 - t) ** (1 - x(i))),
        t ** S(x(i)) * (1 - t) ** (n - S(x(i))),
        t ** S(x(i)) * (1 - t) ** (1 - S(x(i))),
        [],
    ),
    "signs of powers": ((-a) ** k * (-b) ** k, (a * b) ** k, (-(a * b)) ** k, []),
    "gamma": (gamma(a + 2) / gamma(a), a * (a + 1), a * (a + 2), []),
    "binomial mean": (S(k * binomial(n, k) * t**k * (1 - t) ** (n - k), k, 0), n * t, t, []),
    "geometric": (S(k * t * (1 - t) ** (k - 1), k, 1, INFINITY), 1 / t, 1 / (1 - t), positive(t, 1 - t)),
    "poisson": (S(k * (k - 1) * exp(-lam) * lam**k / factorial(k), k, 0, INFINITY), lam**2, lam, []),
    "gamma integral": (Integral(t, ZERO, INFINITY, t ** (a - 1) * exp(-(b * t))), gamma(a) / b**a, gamma(a) / b, []),
    "beta integral": (
        Integral(t, ZERO, ONE, t**a * (1 - t) ** (b - 1)),
        call("beta", a + 1, b),
        call("beta", a, b),
        positive(a),
    ),
    "gaussian": (
        Integral(t, -INFINITY, INFINITY, t**2 * exp(-((t - a) ** 2) / (2 * s**2))),
        (2 * PI) ** HALF * s * (a**2 + s**2),
        (2 * PI) ** HALF * s**3,
        positive(s),
    ),
    "log-normal mean": (
        Integral(t, ZERO, INFINITY, exp(-(log(t) ** 2) / 2)),
        (2 * PI) ** HALF * exp(HALF),
        (2 * PI) ** HALF,
        [],
    ),
    "a change of scale": (
        Integral(t, ZERO, c / b, b**a * t ** (a - 1) * exp(-(b * t))),
        Integral(t, ZERO, c, t ** (a - 1) * exp(-t)),
        Integral(t, ZERO, c / b, t ** (a - 1) * exp(-t)),
        positive(a, b, c),
    ),
    "uniform": (Integral(t, a, b, t) / (b - a), (a + b) / 2, (b - a) / 2, []),
    "limit": (Limit(t, None, INFINITY, t * exp(-(a * t)) + t / (2 * t + 1)), HALF, ZERO, positive(a)),
    "normal equations": (
        a,
        (n * S(x(i) * y(i)) - S(x(i)) * S(y(i))) / spread,
        n * S(x(i) * y(i)) / spread,
        normal_equations,
    ),
    "log odds": (t, exp(a) / (1 + exp(a)), 1 / (1 + exp(a)), [eq(log(t / (1 - t)), a)]),
    "a ratio of exponentials": (log(t / (1 - t)), a, -a, [eq(t / (1 - t), exp(a)), *positive(t, 1 - t)]),
    "an inverse under a trace": (tr(B * (Identity(p) + B) ** -1 * C), tr(C - (Identity(p) + B) ** -1 * C), tr(C), []),
    "a proper fraction under a mean": (Expect(1 / (1 + U**2)), 1 - Expect(U**2 / (1 + U**2)), 1 - Expect(U**2), []),
    "conditional on more": (Expect(U * V), ZERO, ONE, [eq(Expect(V, (U, Y(1))), 0)]),
    "a matrix root": (A**-HALF * A * T(A**-HALF), Identity(p), A, []),
    "a shifted infinity": (Integral(t, (-INFINITY - a) / s, INFINITY, exp(-(t**2))), PI**HALF, PI, positive(s)),
    "a left inverse": (A * T(A), Identity(p), A, [eq(T(A) * A, Identity(p))]),
    "whitening": (
        (T(u) * A * A * u) ** -1,
        (T(u) * B**-1 * u) ** -1,
        (T(u) * B * u) ** -1,
        [eq(A * B * A, Identity(p))],
    ),
    "a list of positive numbers": ((a**2 * b**2) ** HALF, a * b, -(a * b), positive(matrix([a], [b]))),
    "two roots": (t, a + PLUS_MINUS * (a**2 - b) ** HALF, a + (a**2 - b) ** HALF, [eq(t**2 - 2 * a * t + b, 0)]),
    "a root that is lost": (lam**3, lam, ONE, [eq(lam**2, lam)]),
    "recurrence": (
        y(k),
        a**2 * y(k - 2) + a * x(k - 1) + x(k),
        a * y(k - 2) + a * x(k - 1) + x(k),
        [eq(y(i), a * y(i - 1) + x(i), i)],
    ),
    "dummy variable": (S((x(i) - mx) ** 2), n * mx * (1 - mx), n * mx, [eq(x(i) ** 2, x(i), i)]),
    "weights": (S(w(i) * (x(i) - c)), S(w(i) * x(i)) - c, S(w(i) * x(i)) - n * c, [eq(S(w(i)), 1)]),
    "residual sum": (
        T(r - X * v) * (r - X * v),
        T(r) * r - 2 * T(v) * T(X) * r + norm(X * v) ** 2,
        T(r) * r + norm(X * v) ** 2,
        [],
    ),
    "transpose": (T(A * B), T(B) * T(A), T(A) * T(B), []),
    "trace": (tr(A * B * C), tr(C * A * B), tr(B * A * C), []),
    "hat matrix": (tr(Identity(n) - X * GRAM * T(X)), n - p, ZERO, []),
    "idempotent": (X * GRAM * T(X) * X * GRAM * T(X), T(X * GRAM * T(X)), Identity(n), []),
    "inverse of a product": ((A * B * T(A)) ** -1, T(A**-1) * B**-1 * A**-1, A**-1 * B**-1 * T(A**-1), []),
    "determinant": (det(a * A * B**-1), a**p * det(T(A)) / det(B), a * det(A) / det(B), []),
    "least squares": (v, GRAM * T(X) * r, T(X) * r, [eq(T(X) * (r - X * v), 0)]),
    "qr": (GRAM * T(X) * r, A**-1 * T(Q) * r, A * T(Q) * r, [eq(T(Q) * Q, Identity(p)), eq(X, Q * A)]),
    "push through": (
        (T(X) * X + lam * Identity(p)) ** -1 * T(X) * r,
        T(X) * (X * T(X) + lam * Identity(n)) ** -1 * r,
        T(X) * (X * T(X) + Identity(n)) ** -1 * r,
        [],
    ),
    "woodbury": (
        (A**-1 + T(X) * X / s) ** -1,
        A - A * T(X) * (s * Identity(n) + X * A * T(X)) ** -1 * X * A,
        A - A * T(X) * (Identity(n) + X * A * T(X)) ** -1 * X * A,
        [],
    ),
    "sherman morrison": (
        (A + u * T(v)) ** -1,
        A**-1 - A**-1 * u * T(v) * A**-1 / (1 + T(v) * A**-1 * u),
        A**-1 - A**-1 * u * T(v) * A**-1,
        [],
    ),
    "gradient": (Derivative(T(v) * A * v, v), (A + T(A)) * v, 2 * A * v, []),
    "symmetric gradient": (Derivative(T(v) * A * v, v), 2 * A * v, A * v, [eq(T(A), A)]),
    "log determinant": (Derivative(log(det(A)), A), T(A**-1), A**-1, []),
    "hessian": (
        Derivative(Derivative(S(-log(margin)), v), v),
        S(margin * (1 - margin) * row(i) * T(row(i))),
        S(margin * row(i) * T(row(i))),
        [],
    ),
    "rows": (T(stacked) * stacked, S(row(i) * T(row(i))), S(row(i)) * T(S(row(i))), []),
    "design": (
        T(design) * design,
        matrix([S(x(i) ** 2), S(x(i))], [S(x(i)), n]),
        matrix([S(x(i) ** 2), S(x(i))], [S(x(i)), 1]),
        [],
    ),
    "two by two": (
        matrix([a, b], [c, t]) ** -1,
        matrix([t, -b], [-c, a]) / (a * t - b * c),
        matrix([t, -c], [-b, a]) / (a * t - b * c),
        [],
    ),
    "block inverse": (
        matrix([A, B], [0, C]) ** -1,
        matrix([A**-1, -(A**-1 * B * C**-1)], [0, C**-1]),
        matrix([A**-1, -B], [0, C**-1]),
        [],
    ),
    "variance": (var(a * U - V), a**2 * var(U) + var(V) - 2 * a * Covariance(U, V), a**2 * var(U) + var(V), []),
    "independence": (
        Expect(U**2 * V),
        Expect(U**2) * Expect(V),
        Expect(U) ** 2 * Expect(V),
        [Independent(((U,), (V,)))],
    ),
    "variance of a mean": (var(Ybar), s**2 / n, s**2, iid),
    "sample variance": (Expect(S((Y(i) - Ybar) ** 2)), (n - 1) * s**2, n * s**2, iid),
    "tower": (Expect(U * V), Expect(U * Expect(V, (U,))), Expect(V * Expect(V, (U,))), []),
    "exogeneity": (Covariance(U, V), ZERO, ONE, [eq(Expect(V, (U,)), 0)]),
    "quadratic form": (Expect(T(z) * A * z), tr(A * B) + T(v) * A * v, tr(A * B), [eq(Expect(z), v), eq(var(z), B)]),
    "lognormal": (
        Expect(exp(a + 2 * U)),
        exp(a + 2 * b + 2 * s),
        exp(a + 2 * b + s),
        [Distributed(U, "normal", (b, s))],
    ),
    "function at a point": (
        Apply("f", (a,), derivatives=(0,)),
        2 * a,
        2 * t,
        [Definition(Apply("f", (t,)), c, (t,)), Definition(c, t**2)],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_true_side_is_proved(name):
    left, right, _, given = CASES[name]
    outcome = prove_claim(eq(left, right), given)
    assert outcome.status == "proved", outcome.reason


@pytest.mark.parametrize("name", CASES)
def test_the_false_side_is_not(name, blind_evaluator):
    left, _, wrong, given = CASES[name]
    assert prove_claim(eq(left, wrong), given).status != "proved"


@pytest.mark.parametrize("name", CASES)
def test_the_evaluator_finds_no_counterexample(name):
    left, right, _, given = CASES[name]
    assert probe(eq(left, right), given) is not False


INEQUALITIES = {
    "a square": (a**2 + b**2, 2 * a * b, []),
    "the mean is best": (S((x(i) - c) ** 2), S((x(i) - mx) ** 2), []),
    "written squares": (S((x(i) - a * y(i)) ** 2) + c, c, []),
    "cauchy schwarz": (S(x(i) ** 2) * S(y(i) ** 2), S(x(i) * y(i)) ** 2, []),
    "a positive factor": (a * c, b * c, [Relation("≥", a, b), *positive(c)]),
    "a negative divisor": (b / c, a / c, [Relation("≥", a, b), *positive(-c)]),
    "variance": (Expect(U**2) + var(V), Expect(U**2), []),
    "definite": (T(v) * A * v, ZERO, [Property("positive definite", A)]),
}


@pytest.mark.parametrize("name", INEQUALITIES)
def test_an_inequality_holds_one_way(name, blind_evaluator):
    larger, smaller, given = INEQUALITIES[name]
    assert prove_claim(Relation("≥", larger, smaller), given).status == "proved"
    assert prove_claim(Relation("≤", larger, smaller), given).status != "proved"
    assert prove_claim(Relation(">", larger, smaller), given).status != "proved"
