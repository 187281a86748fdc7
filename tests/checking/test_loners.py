"""The guesses that spare a search for a proof."""

import pytest

from olsproof.checking.loners import has_loner, one_sided_names, without_idle_equations
from olsproof.checking.selection import select
from olsproof.terms import INFINITY, ZERO, Definition, Derivative, Distributed, Expect, Integral, Relation, Var

a, b, c, s, t = map(Var, "abcst")
U, W = (Var(name, random=True) for name in "UW")


def eq(left, right):
    return Relation("=", left, right)


@pytest.mark.parametrize(
    ("claim", "given", "expected"),
    [
        (eq(a + b, a), (), True),
        (eq(a + b, b + a), (), False),
        (eq(a + b, a), (eq(b * b, ZERO),), False),
        (eq(s, a), (Definition(s, a + b),), True),
        (eq(s - s, a - a), (Definition(s, a + b),), False),
        (eq(s, a + b), (Definition(s, b + c), Definition(s, a + b)), False),
        (eq(Derivative(a * t + b, t), a), (), False),
        (eq(Expect(Expect(U, (W,))), Expect(U)), (), False),
        (eq(Integral(t, -INFINITY - b, ZERO, a**t), Integral(t, -INFINITY, ZERO, a**t)), (), False),
    ],
)
def test_a_loner_is_a_symbol_that_nothing_could_cancel(claim, given, expected):
    assert has_loner(claim, select(claim, given)) is expected


def test_equations_that_only_lead_to_a_loner_are_dropped_in_turn():
    claim, useful = eq(a * a, b * b), eq(a + b, ZERO)
    selection = select(claim, (useful, eq(a * c, s * s), eq(c + t, b)))
    assert len(selection.equations) == 3
    assert without_idle_equations(claim, selection).equations == (useful,)


def test_a_law_is_kept_only_if_its_variable_is_used():
    law = Distributed(U, "normal", (a, s))
    for claim, kept in ((eq(Expect(U), a), (law,)), (eq(a * s, s * a), ())):
        assert without_idle_equations(claim, select(claim, (law,))).equations == kept


def test_an_equation_is_kept_if_a_constraint_speaks_of_its_loner():
    claim, product = eq(a, ZERO), eq(a * b, ZERO)
    selection = select(claim, (product, Relation(">", b, ZERO)))
    assert without_idle_equations(claim, selection).equations == (product,)


def test_names_on_one_side_only_exclude_those_of_the_equations():
    claim = eq(a * b * b + s, a * c)
    assert one_sided_names(claim, select(claim, (eq(s * s, a * a),))) == {"b", "c"}
