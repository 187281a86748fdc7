"""Work is shared between claims, and yet each gets the answer for its own premises."""

import pytest

from olsproof import terms as m
from olsproof.evaluate import Probe, probe, trial
from olsproof.terms import ZERO, Definition, Relation

from ..kernel.builders import S, T, U, a, b, c, eq, exp, i, n, t, u, x, y
from .test_trials import NORMAL_EQUATIONS, decimal, f, integral, law


@pytest.mark.parametrize("power", [1, 2, 3])
def test_an_integral_follows_the_definition_in_force(power):
    area, curve = integral(f(t), 0, a), Definition(f(t), t**power, (t,))
    answers = [probe(eq(area, a ** (other + 1) / (other + 1)), [curve]) for other in (1, 2, 3)]
    assert answers == [other == power for other in (1, 2, 3)]


def test_an_integral_follows_a_symbol_that_was_solved_for():
    claim = eq(integral(exp(-a * t)), 2)
    assert probe(claim) is False
    assert probe(claim, [eq(a * b, b / 2), eq(b * a, 1)]) is True


def test_a_variable_that_a_definition_leaves_to_an_integral_is_not_drawn():
    claim = Relation("≈", integral(c, 0, 1), decimal("0.33"))
    assert trial(claim, [Definition(c, t**2)]).status == "held"


def test_an_expectation_follows_the_law_in_force():
    claim = eq(m.Expect(U**2), 2 / a**2)
    assert [probe(claim, [law(U, name, a)]) for name in ("exponential", "poisson")] == [True, False]


def test_a_solved_equation_follows_the_definition_in_force():
    premise, claim = eq(b * exp(a), c * exp(a)), eq(b, 2)
    assert [probe(claim, [Definition(c, m.as_term(value)), premise]) for value in (2, 3)] == [True, False]


def test_a_later_equation_leaves_the_earlier_solution_as_it_was():
    claim = eq(S(x(i) * y(i)), a * S(x(i)) + b * S(x(i) ** 2))
    before = Probe(claim, NORMAL_EQUATIONS[:1]).value(a + b + S(y(i)))
    assert probe(claim, NORMAL_EQUATIONS) is True
    assert Probe(claim, NORMAL_EQUATIONS[:1]).value(a + b + S(y(i))) == before


def test_an_identity_is_probed_without_its_premises():
    claim, impossible = eq((a + b) ** 2, a**2 + 2 * a * b + b**2), [eq(a**2 + b**2, -1)]
    assert probe(claim, impossible) is True
    assert trial(claim, impossible).status != "held"


def test_a_probe_solves_the_conditions_for_a_minimum():
    error = Definition(c, S((y(i) - a - b * x(i)) ** 2))
    flat = [error, *(eq(m.Derivative(c, by), 0) for by in (a, b))]
    assert probe(eq(n * a + b * S(x(i)), S(y(i))), flat) is True
    assert probe(eq(n * a, S(y(i))), flat) is False


def test_a_function_that_is_defined_at_one_point_is_solved_for_there():
    loss = m.Apply("L", (u,))
    target = m.Var("target", shape=u.shape)
    flat = [Definition(loss, T(u - target) * (u - target)), Relation("=", m.Derivative(loss, u), ZERO)]
    assert [probe(eq(u, times * target), flat) for times in (1, 2)] == [True, False]


def test_a_variant_whose_shapes_clash_fails_without_a_sample():
    clash = eq(u * T(u), u)
    assert Probe(clash).holds(clash) is False
