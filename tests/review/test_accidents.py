"""Proofs that go through only because a symbol was taken for less than the author meant."""

import pytest


def test_a_function_whose_definition_ignores_its_argument_proves_no_derivative(review):
    text = (
        r"Let $h = g - a$. Define $$ F(a) = e^2 $$ Then"
        r"$$ \frac{d F(a)}{d a} = \frac{d}{d a} \, 7 (y - a - h)^2 $$"
    )
    assert not review(text).steps[-1].holds


def test_a_constant_of_integration_is_not_zero(review):
    text = r"We have $$ \int 0 \, dt = K $$ so that $$ G = t^2 + K = t \cdot t - K $$"
    assert not review(text).steps[-1].holds


def test_members_are_not_the_entries_of_a_number(review):
    text = (
        r"$$ Q = \sum_{i=1}^m (z_i - a)^2 = z^T z - 2 a m \bar{z} + m a^2 = a^2 m - 2 a (m z) + z^T z"
        r" = b + (a - c)^2 + z^T z $$"
    )
    assert [edit.new for edit in review(text).steps[2].fix.edits] == [r"\bar{z}"]


def test_a_sum_with_no_limits_may_be_over_one_group(verdicts):
    text = r"{} Then $$ \sum_i 2 c = 2 n c $$"
    assert verdicts(text.replace("{}", "There are $n$ plots.")) == "proved"
    assert not verdicts(text.replace("{}", "Farm $k$ has $n_k$ of the $n$ plots.")).endswith(("proved", "refuted"))


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        (r"\frac{2}{3} = 0.66", "tested"),
        (r"2 \times 0.038 = 0.08", "tested"),
        (r"2 \times 0.038 = 0.07", "unchecked"),
        (r"2 \times 0.038 = 0.05", "refuted"),
        (r"\frac{97}{10} \approx 9", "unchecked"),
        (r"\frac{46}{5} \approx 11", "refuted"),
        (r"\frac{1}{25} \approx 1", "refuted"),
    ],
)
def test_a_result_that_is_cut_short_holds_only_if_it_loses_little(verdicts, step, verdict):
    assert verdicts(f"$$ {step} $$") == verdict
