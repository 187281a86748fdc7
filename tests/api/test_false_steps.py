"""False steps that a derivation could pass by the way in which it reads its input, or joins its checks."""

import pytest
from sympy import Abs, Derivative, Eq, Float, Function, Matrix, Rational, Subs, Sum, Symbol, beta, log, symbols

from olsproof import DerivationError, check

a, b, t = symbols("a b t", real=True)
f = Function("f")


@pytest.mark.parametrize("points", ["every", "first"])
def test_data_are_not_divided_by_what_a_premise_makes_zero(d, points):
    x, y = d.data("x y")
    equation = d.assume((x + y) * (x - y), y * (x - y))
    assert equation.divide(x - y, printed=Eq(x + y, y)).proved
    d.assume(*(x, y) if points == "every" else (x.base[1], y.base[1]))
    assert not equation.divide(x - y, printed=Eq(x + y, y))


def test_a_count_is_not_at_least_one_against_a_premise(d):
    k, m = symbols("k m")
    d.assume(m, 0)
    step = d.claim(Sum(k**2, (k, 1, m)) > 0)
    assert not step
    assert "`nonnegative`" in step.finding.message


def test_a_count_that_a_definition_hides_is_listed(d):
    k, m = symbols("k m")
    total = d.define("T", Sum(k**2, (k, 1, m)))
    assert "m ≥ 1" in [premise.formula.text for premise in d.claim(total.lhs > 0).premises]


def test_a_matrix_is_not_inverted_that_a_premise_makes_singular(d):
    matrix, v, w = d.matrix("M", 2, 2), *d.vector("v w", 2)
    equation = d.assume(matrix * v, w)
    assert equation.solve(v).proved
    d.assume(matrix * Matrix([1, 1]), 0)
    assert not equation.solve(v)


@pytest.mark.parametrize(("written", "near"), [("1e-400", 0), ("0.10000000000000000000010", Rational(1, 10))])
def test_a_float_keeps_digits_that_a_double_would_lose(written, near):
    assert check(Float(written, 30), near).verdict == "refuted"
    assert check(Float(written, 30), Rational(written)).proved


def test_a_total_derivative_is_not_read_as_a_partial_one():
    with pytest.raises(DerivationError, match="by an argument"):
        check(Derivative(f(t, t**2), t).subs(t, 2), Subs(Derivative(f(a, 4), a), a, 2))


def test_no_argument_of_a_function_is_dropped():
    assert check(log(a, b, evaluate=False) * log(b), log(a)).proved
    with pytest.raises(DerivationError, match="not supported"):
        check(beta(a, evaluate=False), 1)


def test_a_letter_in_latex_is_whole_only_by_its_place(d):
    assert d.claim("m + m", "2m").proved
    assert d.claim(Abs(Symbol("m", real=True)), "m").verdict == "refuted"
    assert check(r"\lfloor k \rfloor", "k").verdict == "refuted"
    assert check(r"\binom{n}{k}", r"\binom{n}{n - k}").proved


def test_a_letter_met_as_a_real_number_can_become_a_limit(d):
    d.claim("m + m", "2m")
    assert d.claim(r"\sum_{j=1}^m 2", "2m").proved


def test_two_spellings_in_one_formula_are_two_symbols():
    assert check(r"\mathbf{a} + a", 2 * a).verdict == "refuted"
    assert check(r"\mathbf{a} + \mathbf{a}", 2 * a).proved
