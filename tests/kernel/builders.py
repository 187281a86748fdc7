"""Short names for building terms in the tests of the kernel."""

from olsproof.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Covariance,
    Derivative,
    Entry,
    Expect,
    Integral,
    Limit,
    Matrix,
    Product,
    Range,
    Relation,
    Sum,
    Table,
    Var,
    as_term,
    call,
)

n, p, q = (Var(name, sort="size") for name in "npq")
i, j, k, m = (Var(name, sort="integer") for name in "ijkm")
a, b, c, s, t, lam = map(Var, ["a", "b", "c", "s", "t", "λ"])
X, A, B, C = Var("X", shape=(n, p)), Var("A", shape=(p, p)), Var("B", shape=(p, p)), Var("C", shape=(p, p))
Q, W = Var("Q", shape=(n, p)), Var("W", shape=(n, n))
v, u, r = Var("v", shape=(p, ONE)), Var("u", shape=(p, ONE)), Var("r", shape=(n, ONE))
N = Var("N", sort="integer", random=True)
U, V = Var("U", random=True), Var("V", random=True)
z = Var("z", shape=(p, ONE), random=True)
TWO = as_term(2)


def family(name, **fields):
    return lambda *indices: Var(name, tuple(map(as_term, indices)), **fields)


x, y, w, Y, row = family("x"), family("y"), family("w"), family("Y", random=True), family("h", shape=(p, ONE))
M, whole = family("M", shape=(p, p)), family("g", sort="integer")
G, H, Z = Var("G"), Var("H"), Var("Z", random=True)


def f(*args):
    return Apply("f", tuple(map(as_term, args)))


def function(name):
    return lambda *args: call(name, *map(as_term, args))


exp, log, T, tr, det, norm = map(function, ["exp", "log", "transpose", "trace", "det", "norm"])
delta, gamma, factorial, binomial, absolute = map(function, ["delta", "gamma", "factorial", "binomial", "abs"])
sin, cos, floor, sign, diag, hadamard = map(function, ["sin", "cos", "floor", "sign", "diag", "hadamard"])


def S(body, index=i, lower=1, upper=n):
    return Sum(index, as_term(lower), as_term(upper), as_term(body))


def P(body, index=i, lower=1, upper=n):
    return Product(index, as_term(lower), as_term(upper), as_term(body))


def integral(body, lower=0, upper=1, variable=t):
    return Integral(variable, as_term(lower), as_term(upper), as_term(body))


def lim(body, point=INFINITY, side=None):
    return Limit(t, side, as_term(point), as_term(body))


def D(body, variable=t):
    return Derivative(body, variable)


def E(body, *given):
    return Expect(body, given)


def at(term, row, column=1):
    return Entry(term, as_term(row), as_term(column))


def square(body):
    return Table(i, j, (p, p), as_term(body))


def relation(operator):
    return lambda left, right=0, *each: Relation(operator, as_term(left), as_term(right), each)


ge, gt, ne = map(relation, "≥>≠")


def over(variable, lower=1, upper=n):
    return Range(variable, as_term(lower), None if upper is None else as_term(upper))


def var(term):
    return Covariance(term, term)


def eq(left, right, *each):
    return Relation("=", as_term(left), as_term(right), tuple(map(Range, each)))


def positive(*terms):
    return [Relation(">", term, ZERO) for term in terms]


def matrix(*rows):
    return Matrix(tuple(tuple(map(as_term, cells)) for cells in rows))


def column(body):
    return Table(i, j, (n, ONE), as_term(body))
