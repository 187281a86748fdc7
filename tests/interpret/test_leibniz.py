"""A fraction is a derivative only if it names something to differentiate by."""

import pytest

from olsproof import verify_text


@pytest.mark.parametrize(("right", "holds"), [(r"\frac{a}{d}", True), ("0", False), ("a", False)])
def test_a_denominator_of_nothing_but_d_is_a_product(right, holds):
    step = verify_text(rf"$$ g = \frac{{d a}}{{d\, d}} = {right} $$").steps[-1]
    assert (step.verdict == "proved") == holds
