"""Where samples settle nothing, the evaluator says so."""

import pytest

from olsproof import terms as m
from olsproof.evaluate import probe, satisfiable, trial
from olsproof.terms import HALF, INFINITY, ONE, PI, ZERO, Property, Range, Relation, as_term

from ..kernel import builders as h
from ..kernel.builders import A, S, T, U, V, X, a, b, c, eq, exp, i, k, log, n, t, x
from .test_trials import decimal, for_each, integral, law, limit, over

NINE = as_term(9)


def status(claim, *given):
    return trial(claim, given).status


@pytest.mark.parametrize(
    "given",
    [
        [eq(a, 0), eq(a, 1)],
        [eq(a, 0), eq(a + b, 1), eq(a + 2 * b, 1)],
        [eq(a**2, -1)],
        [Relation("<", a, b), Relation("<", b, a)],
        [eq(a, b), Relation("≠", a - b, ZERO)],
        [Property("converges", S(1 / k, k, 1, INFINITY))],
        [Property("converges", S((-ONE) ** k / k, k, 1, INFINITY))],
        [Property("converges", integral(t / (1 + t**2), -INFINITY))],
        [Property("converges", integral(t**-2, -1, 2))],
    ],
)
def test_facts_that_cannot_hold_together_give_no_verdict(given):
    assert satisfiable(given) is False
    assert status(eq(a, c), *given) in ("no samples", "unsupported")


@pytest.mark.parametrize(
    "given",
    [
        [],
        [Property("invertible", T(X) * X), Property("invertible", X * T(X))],
        [eq(A * A, A), Property("invertible", A)],
        [eq(S(x(i)), 1), for_each(x(i), 0, ">")],
        [Relation("<", ZERO, a), Relation("<", a, ONE / 1000), Relation(">", n, as_term(40))],
        [Property("converges", integral((t - a) ** 2, a, b))],
        [Property("converges", S(a**k / h.factorial(k), k, 0, INFINITY))],
    ],
)
def test_facts_that_can_hold_together(given):
    assert satisfiable(given) is True


@pytest.mark.parametrize(
    "side",
    [
        log(-(a**2) - 1),
        1 / (a - a),
        S(x(i), i, n + 2, n),
        S((-ONE) ** k, k, 0, INFINITY),
        limit(1 / t, 0),
        limit(h.absolute(t) / t, 0),
        limit(m.call("sin", t), INFINITY),
    ],
)
def test_a_side_that_is_never_defined_neither_holds_nor_fails(side):
    assert status(eq(side, 0)) in ("no samples", "unsupported")


@pytest.mark.parametrize(
    "side", [NINE**NINE**NINE**NINE, S(a**i, i, 1, 10**12), h.tr(m.Identity(as_term(10**6))), h.binomial(a, 10**9)]
)
def test_work_is_bounded(side):
    assert status(eq(side, 1)) in ("unsupported", "no samples")


def test_a_huge_power_is_still_told_apart():
    assert status(eq((a + b + c + 1) ** 100_000, a**100_000)) == "failed"


def test_an_estimate_alone_refutes_nothing():
    alternating = S((-ONE) ** (k + 1) / k, k, 1, INFINITY)
    assert status(eq(alternating, log(2))) == "held"
    assert status(eq(alternating, log(3))) == "unsupported"


def test_an_integral_over_a_set_of_vectors_is_tested_but_never_refuted():
    density = m.Apply("q", (h.v,))
    assert status(eq(over(density * A * h.v, h.v), A * over(density * h.v, h.v))) == "held"
    assert status(eq(over(density, h.v), 1)) == "unsupported"


def test_named_laws_say_nothing_of_independence():
    laws = [law(U, "normal", 0, 1), law(V, "normal", 0, 1)]
    assert status(eq(m.Expect(U * V), 0), *laws) == "unsupported"
    assert status(eq(m.Expect(U * V), 0), *laws, m.Independent(((U,), (V,)))) == "held"


def test_a_bound_holds_within_its_range_only():
    positive = for_each(x(i), 0, ">")
    assert status(Relation(">", x(n), ZERO), positive) == "held"
    assert status(Relation(">", x(n + 1), ZERO), positive) == "failed"


def test_a_strict_inequality_is_tried_at_zero():
    assert status(Relation("≤", a * c**2, b * c**2), Relation("<", a, b)) == "held"
    assert status(Relation("<", a * c**2, b * c**2), Relation("<", a, b)) == "unsupported"
    assert status(Relation("≤", a * c, b * c), Relation("<", a, b)) == "failed"


@pytest.mark.parametrize(
    ("smaller", "larger"), [(2 * a, 2 + b**2), (ZERO, (a + 6) * (a + 7)), (a**2, (a + 5 * a**2) ** 2)]
)
def test_an_inequality_that_fails_in_a_small_region(smaller, larger):
    assert status(Relation("≤", smaller, larger)) == "failed"


def test_an_inequality_that_fails_far_out():
    assert status(Relation("≥", n**8, (ONE * 21 / 20) ** n - 1)) == "failed"
    assert status(Relation("≥", exp(a), a ** decimal("2.72")), *h.positive(a)) != "held"


def test_an_equation_that_only_constrains_an_unrelated_function_is_passed_over():
    likelihood = eq(m.Product(i, ONE, n, m.Apply("q", (x(i), a))), exp(-S((x(i) - a) ** 2)))
    result = trial(eq(S((x(i) - a) ** 2), S(x(i) ** 2) - a**2), [likelihood])
    assert (result.status, result.premises) == ("failed", ())
    value = m.Apply("q", (c,))
    assert status(eq(a**2, b**2), eq(value, a), eq(value, b)) == "held"


def test_a_claim_for_each_index_is_tried_at_the_ends():
    premise = Relation("=", x(i), a, (Range(i, ONE, n - 1),))
    assert status(for_each(x(i), a), premise) == "failed"


def test_a_claim_for_all_indices_means_those_in_its_sums():
    assert status(eq(m.Derivative(S(x(i) ** 2), x(k)), 2 * x(k), k)) == "held"


def test_a_claim_for_all_sizes_is_tried_beyond_its_constants():
    assert status(eq(S(h.binomial(n, k), k, 0, 11), h.TWO**n, n)) == "failed"


def test_a_probe_can_afford_binary_data():
    mean, binary = m.Definition(a, S(x(i)) / n), eq(x(i) ** 2, x(i), i)
    assert probe(eq(S((x(i) - a) ** 2), n * a * (1 - a)), [mean, binary]) is True


def test_a_claim_that_fails_for_an_empty_sum_does_not_hold():
    assert status(Relation(">", S(1 + x(i) ** 2, i, 2), ZERO)) == "unsupported"


def test_a_function_applied_to_a_matrix_of_the_wrong_shape():
    volume = m.Definition(m.Apply("g", (A,)), h.det(A), (A,))
    assert status(eq(m.Apply("g", (X,)), 1), volume) == "unsupported"


def test_an_index_is_bounded_by_a_size_and_not_the_reverse():
    assert status(eq(m.Derivative(S(x(i)), x(k)), k), Relation("≤", ONE, k), Relation("≤", k, n)) == "failed"


def test_a_recurrence_holds_as_far_as_the_claim_reads():
    step = eq(x(i + 1), x(i) + a, i)
    assert status(eq(x(k + 9), x(0) + (k + 9) * a, k), step) == "held"


@pytest.mark.parametrize(
    ("right", "expected"),
    [(decimal("3.14"), "held"), (as_term(22) / 7, "held"), (as_term(3), "held"), (decimal("3.41"), "failed")],
)
def test_approximation_between_numbers(right, expected):
    assert status(Relation("≈", PI, right)) == expected


def test_a_decimal_that_is_exactly_right_carries_no_rounding():
    claim, stated = eq(5 * a, decimal("6.27")), m.Definition(a, decimal("1.25"))
    assert status(claim, stated) == "held"
    assert status(claim, stated, eq(a, as_term(5) / 4)) == "failed"
    assert status(claim, m.Definition(a, as_term(5) / 4), stated) == "failed"


def test_approximation_between_formulas_is_left_open():
    assert status(Relation("≈", exp(a), 1 + a)) == "unsupported"
    assert probe(Relation("≈", exp(a), 1 + a)) is None


def test_up_to_a_constant_in_what_varies():
    square = (t - a) ** 2
    assert status(Relation("≐", square, t**2 - 2 * a * t, varying=(t,))) == "held"
    assert status(Relation("≐", square, t**2 - 2 * a * t, varying=(a,))) == "failed"
    assert status(Relation("∝", exp(square), exp(t**2 - 2 * a * t), varying=(t,))) == "held"
    assert status(Relation("∝", exp(square), exp(t**2 - a * t), varying=(t,))) == "failed"


def test_premises_that_are_met_only_at_zero_test_nothing():
    """The premise has other solutions, in which V is a multiple of U, but the samples draw the two apart."""
    premises = [law(U, "normal", 0, 1), law(V, "normal", 0, 1), eq(a * m.Expect(U * V), 2 * a * m.Expect(V**2))]
    assert status(eq(a * b, a * c), *premises) == "unsupported"


def test_each_factor_of_a_premise_takes_its_turn_to_vanish():
    product = eq((c - 1) * (a - 2), 0)
    assert status(eq(c**2, c), eq(a * b, a + 3 * b), product) == "failed"
    assert status(eq(c**2, c), eq(a * b, a + 3 * b**3), product) != "held"


def test_an_inequality_that_fails_where_a_function_is_small():
    first, second = (m.Apply(name, (i,)) for name in "fg")
    assert status(Relation("≤", S(first * log(first + second)), S(first * log(first**2 + 2 * second)))) == "failed"


def test_a_step_function_is_tried_at_its_jumps():
    floor, ceiling = (h.function(name) for name in ("floor", "ceiling"))
    assert trial(eq(floor(a + HALF), ceiling(a - HALF))).status == "unsupported"
    assert trial(eq(floor(a + 1), floor(a) + 1)).status == "held"


def test_sides_that_the_premises_make_zero_do_not_hold():
    orthogonal = [eq(h.T(h.u) * h.v, 0)]
    assert trial(eq(2 * h.T(h.u) * h.v, 3 * h.T(h.v) * h.u), orthogonal).status == "unsupported"
    assert trial(eq(h.T(h.v) * h.u, 0), orthogonal).status == "held"
