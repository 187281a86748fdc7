"""The examples of `olsproof explain` do what they say."""

import pytest

from olsproof.repair import DIAGNOSES
from olsproof.review.policy.evidence import EVIDENCE
from olsproof.rules import RULES

WITH_EXAMPLES = [name for name, rule in RULES.items() if rule.wrong]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_wrong_example_breaks_its_rule(review, name):
    result = review(RULES[name].wrong)
    assert name in [found.rule for found in (*result.steps, *result.problems)]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_right_example_breaks_none(review, name):
    result = review(RULES[name].right)
    assert result.steps
    assert [found.rule for found in (*result.steps, *result.problems) if found.rule] == []


def test_every_kind_of_slip_is_explained():
    assert {*DIAGNOSES, *(evidence.rule for evidence in EVIDENCE)} <= RULES.keys()
