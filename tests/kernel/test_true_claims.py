"""One true claim for each branch of the kernel that computes a value. A wrong value would leave it unproved."""

import pytest

from olsproof.checking import prove_claim
from olsproof.checking.loners import without_idle_equations
from olsproof.checking.selection import select
from olsproof.evaluate import probe
from olsproof.kernel import Theory
from olsproof.printing import text
from olsproof.terms import (
    HALF,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Apply,
    Covariance,
    Definition,
    Distributed,
    Identity,
    Independent,
    Property,
    Relation,
    Sample,
    Sum,
    Table,
    Var,
    as_term,
    call,
)

from .builders import (
    TWO,
    A,
    B,
    C,
    D,
    E,
    G,
    M,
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
    cos,
    delta,
    det,
    diag,
    eq,
    exp,
    f,
    factorial,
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
    norm,
    over,
    p,
    positive,
    q,
    r,
    row,
    s,
    sign,
    sin,
    square,
    t,
    tr,
    u,
    v,
    x,
    y,
    z,
)

FOUR, FIVE = as_term(4), as_term(5)
short, long = Var("e", shape=(TWO, ONE)), Var("o", shape=(FOUR, ONE))
across, noise = Var("R", shape=(ONE, p)), Var("L", shape=(p, p), random=True)
odd = Var("F", shape=(FIVE, FIVE))
apart, alike = Independent(((U,), (V,))), Sample((Y(i),), True)
triangle = S(S(x(i, j), j, 1, i))


def slope(*args, shape=None, name="f", order=(0,)):
    return Apply(name, args, shape, derivatives=order)


def under(premise, term, value):
    return [eq(c, value), eq(c, term), premise]


def times_vector(cell):
    return [eq(at(square(cell) * v, i), S(cell * at(v, j), j, 1, p))]


# Each is a claim, followed by the facts that it needs.
SUMS = [
    [eq(S(x(i), i, 2, 4), x(2) + x(3) + x(4))],
    [eq(S(x(i), i, n, n + 1), x(n) + x(n + 1))],
    [eq(S(x(i), upper=0) + P(x(i), upper=0), 1)],
    [eq(S(M(i), upper=0), 0)],
    [eq(P(M(i), upper=2), M(1) * M(2))],
    [eq(S(1, upper=3000), 3000)],
    [eq(S(i * a, upper=40) + S(i * a, upper=40), 1640 * a)],
    [eq(Sum(i, None, G, a * x(i) + floor(i)), a * Sum(j, None, G, x(j)) + Sum(j, None, G, j))],
    [eq(S(a**k, k, 0), (a ** (n + 1) - 1) / (a - 1))],
    [eq(S(log(i)), log(factorial(n)))],
    [eq(S(HALF**k / factorial(k), k, 0, INFINITY), exp(HALF))],
    [eq(S(binomial(n, k), k, 0, n - 1), TWO**n - 1)],
    [eq(S(binomial(n, k) * TWO**k, k, 0, n - 2), as_term(3) ** n - TWO**n - n * TWO ** (n - 1))],
    under(eq(n, 1), S(x(i)), x(1)),
    under(eq(n, 2), triangle, x(1, 1) + x(2, 1) + x(2, 2)),
    [eq(triangle, n), eq(x(i, j), delta(i, j), i, j)],
    [eq(S(S(S(x(i, j, k), k, 1, i), j, 1, i)), S(S(y(i, j), j, 1, i))), eq(x(i, j, k), delta(j, k) * y(i, j), i, j, k)],
    [eq(S(S(x(i, j) * y(i), j, 1, p)), S(y(i))), Relation("=", S(x(i, j), j, 1, p), ONE, (over(i),))],
    [eq(S(S(x(i, j) * y(j), j, 1, p)), S(y(j), j, 1, p)), Relation("=", S(x(i, j)), ONE, (over(j, 1, p),))],
    [eq(S(x(i) + 1 / (1 + x(i))), S(x(i)) + S(1 / (1 + x(i))))],
    [eq(S(1 / ((x(i) + 1) * (x(i) + 2))), S(1 / (x(i) + 1)) - S(1 / (x(i) + 2)))],
    under(eq(a, 0), S(x(i) / (1 + a * x(i))), S(x(i))),
    under(eq(a, b), S(x(i) / (1 + (exp(a) - exp(b)) * x(i))), S(x(i))),
    under(eq(n, 2), S(y(i) * f(S(x(i, j), j))), y(1) * f(x(1, 1) + x(1, 2)) + y(2) * f(x(2, 1) + x(2, 2))),
    [eq(delta(i, j) ** 2 * x(i), delta(i, j) * x(j))],
    [eq(delta(i + j, 0) * x(i), delta(-i, j) * x(-j))],
    [eq(delta(n, 0), 0)],
    [eq(x(2 + ZERO), 5), Definition(x(2), FIVE)],
    [eq(x(2), 2), Definition(x(i), i, (i,)), Definition(x(1), FIVE)],
    [ge(S(x(i) ** 2 * y(i) ** 2))],
    under(eq(a, 1), S(a**k, k, 0), n + 1),
]
INTEGRALS = [
    [eq(integral(exp(-t), INFINITY, 0), -1)],
    [eq(integral(exp(t), 0, -INFINITY), -1)],
    [eq(integral(exp(-t) * A, 0, INFINITY), A)],
    [eq(integral(f(t), a, a), 0)],
    [eq(integral(x(1) * x(2) * a, variable=x(1)), a * x(2) / 2)],
    [eq(integral(x(j) * y(k), variable=x(j)), y(k) / 2)],
    [eq(integral(a * f(v), variable=v), a * integral(f(u), variable=u))],
    [eq(integral(t**HALF * exp(-(t**2)), 0, INFINITY), gamma(as_term(3) / 4) / 2)],
    [eq(integral(exp(-(a * t**2)), -INFINITY, INFINITY), (PI / a) ** HALF)],
    [eq(integral(t * exp(-t)), 1 - 2 * exp(-1))],
    [eq(integral(exp(-(log(t) ** 2)) / t), PI**HALF / 2)],
    [eq(integral(t**HALF, 1, 4), as_term(14) / 3)],
    [eq(integral(1 / t, a, b), log(b / a)), *positive(a, b)],
    [eq(integral(t**-2, 1, INFINITY), 1)],
    [eq(integral(t**-HALF, 0, 4), 4)],
    [eq(integral(absolute(t)), HALF)],
    [eq(integral(integral(s, 0, s, s)), ONE / 10), Definition(s, t**2)],
    [ge(integral((t + a) ** 4))],
    [eq(lim((t**2 - 1) / (t - 1) + log(t + 1) + exp(a) / (t + 2), 1), 2 + log(2) + exp(a) / 3)],
    [eq(lim(t * exp(t) + 1 / t, -INFINITY), 0)],
    under(eq(a, -1), integral(t**a, 1, 2), log(2)),
]
DERIVATIVES = [
    [eq(D(call("arcsin", t)), (1 - t**2) ** -HALF)],
    [eq(D(call("arccos", t)), -((1 - t**2) ** -HALF))],
    [eq(D(call("max", t, a)), (1 + absolute(t - a) / (t - a)) / 2)],
    [eq(D(absolute(t) ** 3), 3 * t * absolute(t))],
    [eq(D(sin(t) ** 2 + norm(t * u) ** 2), 2 * sin(t) * cos(t) + 2 * t * T(u) * u)],
    [eq(D(norm(v), v), v / norm(v))],
    [eq(D(det(t * A)), p * t**p / t * det(A))],
    [eq(D((t * A) ** 2 + (t * A) ** -2), 2 * t * A * A - 2 / t**3 * A**-2)],
    [eq(D(hadamard(t * u, t * v)), 2 * t * hadamard(u, v))],
    [eq(D(hadamard(t * u, v) + hadamard(u, t * v)), 2 * hadamard(u, v))],
    [eq(D(a) * A + D(A) + D(u, v) + D(a, A), 0)],
    [eq(D(matrix([t * A, B])), matrix([A, 0 * A]))],
    [eq(D(at(t * u, 1)), at(u, 1))],
    [eq(D(across * v, v), T(across))],
    [eq(D(E(t * U, V) + Covariance(t * U, t * V)), E(U, V) + 2 * t * Covariance(U, V))],
    [eq(D((U - a) ** 2 + a * E(V), a), 2 * (a - U) + E(V)), Distributed(U, "normal", (a, ONE))],
    [eq(D(b * E(U), b), E(U)), Distributed(U, "normal", (a, ONE)), gt(a, b)],
    [eq(D(f(A * v), v), T(A) * slope(A * v, shape=(p, ONE)))],
    [eq(D(Apply("g", (A * v,), (n, ONE)), v), slope(A * v, name="g", shape=(n, p)) * A)],
    [eq(D(D(f(s, t), s)), D(D(f(s, t)), s))],
    [eq(D(integral(f(s), t, t**2, s)), 2 * t * f(t**2) - f(t))],
    [eq(D(P(t + x(i))), P(t + x(i)) * S(1 / (t + x(i))))],
    [eq(D(c * b), a), Definition(c, t), Definition(b, a)],
]
MEANS = [
    [eq(E(z, z), z)],
    [eq(E(f(U + V) * Z, U + V), f(U + V) * E(Z, U + V))],
    [eq(E(f(U) * V, U), f(U) * E(V, U))],
    [eq(E(U, a), E(U))],
    [eq(E(tr(noise) + T(u) * z + T(z) * A * u), tr(E(noise)) + T(u) * E(z) + T(E(z)) * A * u)],
    [eq(E(f(U) * V), E(f(U)) * E(V)), apart],
    [eq(E(U, V), E(U)), apart],
    [eq(E(E(Z, U) ** 2 * V), E(E(Z, U) ** 2) * E(V)), apart],
    [eq(E(f(Y(2))), E(f(Y(1)))), alike],
    [eq(E(1 / ((U + 1) * (U + 2))), E(1 / (U + 1)) - E(1 / (U + 2)))],
    [eq(E(U**4), 3), Distributed(U, "normal", (ZERO, ONE))],
    [eq(E(U**3), a**3 + 3 * a**2 + a), Distributed(U, "poisson", (a,))],
    [eq(U**2, U), Distributed(U, "bernoulli", (a,))],
    [eq(S(E(Y(j)), j), n * a), Distributed(Y(i), "poisson", (a,))],
    [eq(E(z * T(z)), A + v * T(v)), Distributed(z, "normal", (v, A))],
    [eq(a, b), eq(E(a), b)],
]
FUNCTIONS = [
    [eq((1 + delta(k, m)) ** (n - 1) * (1 + delta(k, m)), (1 + delta(k, m)) ** n)],
    [eq(cos(a) ** (n - 1) * cos(a), cos(a) ** n)],
    [eq(delta(k, m) * a / (k + m), delta(k, m) * a / (2 * k))],
    [eq(call("max", a, a + 1, a - 1) - call("min", a, a + 2), 1)],
    [eq(sin(-a) ** 2 + cos(a) ** 2 + sin(-a) + cos(-a) ** 3, 1 - sin(a) + cos(a) * (1 - sin(a) ** 2))],
    [eq(sign(-exp(a)) + floor(k + 1) + call("arccos", ZERO), k + call("arccos", ZERO))],
    [eq(gamma(HALF) + gamma(-HALF), -(PI**HALF))],
    [eq((a - a) ** HALF, 0)],
    [eq(log((exp(a / 2) + 1) ** 2), 2 * log(exp(a / 2) + 1))],
    [eq(exp(1 / ((a + 1) * (a + 2))), exp(1 / (a + 1) - 1 / (a + 2)))],
    [eq(f((a**2 - 1) / (a - 1)), f(a + 1))],
    [eq(absolute((-ONE) ** k), 1)],
    [eq(c, 0), ne(a, b), eq((a - b) * c, 0)],
    [eq(absolute(a) * b, -a * b), gt(-b), gt(a * b)],
    [eq(absolute(a), -a), gt(-2 * a * exp(b))],
    [ge(a - 1, log(a))],
    [ge(1, delta(i, j))],
    [gt(exp(a) + b**2)],
    [gt(1 / (1 + a**2))],
    [ne(-1 - a**2)],
    [Relation("≤", a, a)],
    [Relation("≐", a, a, varying=(t,))],
]
MATRICES = [
    [eq(A**2 + A**0, A * A + Identity(p))],
    [eq(A + C, B * B), Definition(A, B * B), Definition(C, ZERO)],
    [eq(A * B, B * A), Definition(p, ONE)],
    [eq(det(a * odd), a**5 * det(odd))],
    [eq(tr(A**-1 * B * A), tr(B))],
    [eq(T(long) * matrix([a], [b], [0], [0]), a * at(long, 1) + b * at(long, 2))],
    [eq(matrix([a], [long]), matrix([a], *[[at(long, place)] for place in (1, 2, 3, 4)]))],
    [eq(T(short) * short, at(short, 1) ** 2 + at(short, 2) ** 2)],
    [eq(matrix([short, matrix([a], [b])]), matrix([at(short, 1), a], [at(short, 2), b]))],
    [eq(at(matrix([a, b], [c, t]), 2, 1) + at(matrix([a, b]), 1, 2), c + b)],
    [eq(Table(i, j, (TWO, as_term(3)), x(i, j)), matrix(*[[x(row, place) for place in (1, 2, 3)] for row in (1, 2)]))],
    [eq(matrix([a, b], [c, t]) * Identity(TWO), matrix([a, b], [c, t]))],
    [eq(Identity(p + n), matrix([Identity(p), 0], [0, Identity(n)]))],
    [eq(0, matrix([A - A, 0]))],
    times_vector(at(A, i, j) ** 2),
    times_vector(at(M(j), i, j)),
    times_vector(at(A * M(j), i, j)),
    times_vector(at(A, i, j + 1)),
    times_vector(at(A, j, j)),
    [eq(diag(v) ** -1, square(delta(i, j) / at(v, i)))],
    [eq(det(diag(v)), P(at(v, i), upper=p))],
    [eq(((A + T(B)) ** -1) ** -1 + T((A + B) ** -1) ** -1, A + T(B) + T(A + B))],
    [eq(T(A**-1) * u + A**-1 * v, T(B**-1) * u + B**-1 * v), eq(A, B)],
    [eq(S(M(i) ** -1 * u), M(1) ** -1 * u + M(2) ** -1 * u), eq(n, 2)],
    [eq(det(matrix([A, B], [0, C])) + det(matrix([A, 0], [B, C])), 2 * det(A) * det(C))],
    [eq(A * T(A), Identity(p)), eq(Identity(p), T(A) * A)],
    [eq(u, 0), eq(A * u, 0), Property("invertible", A)],
    [eq(u, 0), eq(T(A) * u, 0), Property("invertible", A)],
    [eq(across, 0), eq(across * A, 0), Property("invertible", A)],
    [eq(A * B, T(A * B)), Property("positive semidefinite", A * B)],
    [gt(det(A)), Property("positive definite", A)],
    [ge(T(v) * A**-1 * v), Property("positive definite", A)],
    [ge(T(u - v) * (u - v))],
    [ge(at(A * T(A), j, j))],
    [eq(Identity(TWO) + matrix([a, b], [c, t]), matrix([a + 1, b], [c, t + 1]))],
    [eq(at(Table(i, j, (p, n), at(A, i, j)) * r, i), S(at(A, i, j) * at(r, j), j))],
]
CLAIMS = SUMS + INTEGRALS + DERIVATIVES + MEANS + FUNCTIONS + MATRICES


@pytest.mark.parametrize("facts", CLAIMS)
def test_a_true_claim_is_proved(facts, blind_evaluator):
    assert prove_claim(facts[0], facts[1:]).status == "proved", text(facts[0])


def test_the_evaluator_agrees():
    assert [text(claim) for claim, *given in CLAIMS if probe(claim, given) is False] == []


KEPT = [
    S(at(row(i), i) * at(u, i), upper=p),
    S(at(A * row(i), i) * at(u, i), upper=p),
    S(f(S(x(i + j), j))),
    S(S(x(i, j), j, 1, i**2)),
    S(S(S(x(i, j, k), k), j, 1, i**2)),
    S(x(i), i, -INFINITY, 0),
    S(T(u) * M(i) ** -1 * u),
    integral(t * absolute(t) ** HALF * exp(-t), 0, c),
    integral(exp(-(log(t) ** 2)) / (1 + t), 0, INFINITY),
    E(f(S(Y(i)))),
    E(f(E(U, Y(2)))),
    E(1 / S(Y(i))),
    1 / S(1 / (1 + x(i))) + 1 / E(1 / (1 + U)),
    S(f(S(x(i + j, j), j))),
    S(delta(k, Var("ν", (k,), sort="size")), k, 1, INFINITY),
]


@pytest.mark.parametrize("term", KEPT)
def test_no_bound_variable_escapes_from_a_term_with_no_closed_form(term, blind_evaluator):
    (goal,) = Theory(eq(term, 0), [alike]).goals
    assert not goal.poly.free, text(term)
    assert prove_claim(eq(S(term, m, 1, q), q * term), [alike]).status == "proved", text(term)


@pytest.mark.parametrize("facts", [facts for facts in CLAIMS if len(facts) > 1 and facts[0].operator == "="])
def test_no_equation_that_a_proof_needs_is_taken_for_idle(facts, blind_evaluator):
    kept = without_idle_equations(facts[0], select(facts[0], tuple(facts[1:]))).facts
    assert prove_claim(facts[0], kept).status == "proved", text(facts[0])
