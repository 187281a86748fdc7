"""A fix that leaves the slip standing, and cancels it, is never written."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"Let $C = \sum_{i=1}^n (t_i - u)^2$. Then $$ \frac{dC}{du} = -\frac{2}{n}\sum_{i=1}^n (t_i - u) $$",
        r"$$ v = \frac{1}{m} \sum_{j=1}^m t_j^2 $$ Hence $$ v = \frac{1}{m-1} \sum_{j=1}^m t_j^2 $$",
    ],
)
def test_a_certain_fix_adds_nothing_that_cancels(review, text):
    slip = review(text).steps[-1]
    assert slip.verdict == "refuted"
    assert not (slip.fix and slip.fix.certain and any(len(edit.new) > len(edit.old) for edit in slip.fix.edits))


def test_a_step_whose_shapes_clash_still_gets_its_verdict(verdicts):
    text = (
        r"Let $z = \{z_1, \ldots, z_m\}$. $$ Q = \sum_{i=1}^m (z_i - a)^2"
        r" = z^T z - 2 a m \bar{z} + m a^2 = z^T z - a (2 m z - m a) $$"
    )
    assert verdicts(text).endswith("proved refuted")
