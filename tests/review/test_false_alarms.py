"""Steps that look false and are no slips, each beside a twin that is one."""

import pytest

TWINS = {
    "a try that the text rejects": (
        r"$$ \frac{d}{du} u^3 = u^2 . $$ But if we check this it does not work.",
        r"$$ \frac{d}{du} u^3 = u^2 . $$ If this does not work, we stop.",
    ),
    "an index that the limits hold fixed": (
        r"$$ T = \sum_{i=1}^m c_{ik} = \sum_{i=1, j=k}^{i=m} c_{ij} $$",
        r"$$ T = \sum_{i=1}^m c_{ik} = \sum_{i=1, j=k}^{i=m} 2c_{ij} $$",
    ),
    "a sum with one limit": (
        r"Let $T = \sum_{j=1}^m c_j$. $$ r = 2c_k = \sum_{j=k} 2c_j $$",
        r"Let $T = \sum_{j=1}^m c_j$. $$ r = \sum_{j=k}^m 2c_j = \sum_{j=k}^m c_j $$",
    ),
}


@pytest.mark.parametrize(("sound", "slip"), TWINS.values(), ids=TWINS)
def test_only_the_slip_is_refuted(review, sound, slip):
    assert review(sound).ok
    assert not review(slip).ok
