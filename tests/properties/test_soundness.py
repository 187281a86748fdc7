"""A short, seeded run of the fuzzer in `scripts/fuzz.py`, one theory at a time."""

import pytest

from olsproof.terms import HALF, Property

from ..kernel.builders import A, P, S, a, eq, ge, gt, i, k, log, n, ne, over, u, x
from .campaign import Campaign
from .generation import KINDS
from .reference import at_the_edges

DERIVATIONS, DOCUMENTS = 10, 2


@pytest.fixture(scope="module", params=KINDS)
def campaign(request):
    run = Campaign()
    for seed in range(DERIVATIONS):
        run.check(request.param, seed, as_documents=seed < DOCUMENTS)
    return run


def test_no_false_step_passes_and_no_true_step_is_refuted(campaign):
    assert campaign.faults == []


def test_true_steps_are_proved(campaign):
    assert campaign.share("kernel", True, "proved") >= 0.7


def test_the_evaluator_agrees_with_every_true_step(campaign):
    assert campaign.share("evaluator", True, "held") == 1


def test_a_step_with_one_change_has_a_counterexample(campaign):
    assert campaign.share("evaluator", False, "failed") == 1


def test_what_is_proved_of_near_truths_holds_at_the_edges():
    run = Campaign()
    for seed in range(10):
        run.check_near_truths(seed)
    assert run.faults == []
    assert run.counts["edges", "true", "proved"] > run.steps / 3


@pytest.mark.parametrize(
    ("claim", "condition", "without"),
    [
        (eq(S(1, lower=k), n - k + 1), ge(n + 1, k), "false"),
        (eq((a**2) ** HALF, a), ge(a), "false"),
        (eq(S(a**i, lower=0), (a ** (n + 1) - 1) / (a - 1)), ne(a, 1), "undefined"),
        (eq(S(log(x(i))), log(P(x(i)))), gt(x(i), 0, over(i)), "undefined"),
        (eq(A**-1 * A * u, u), Property("invertible", A), "undefined"),
    ],
)
def test_the_edges_show_a_condition_that_is_left_out(claim, condition, without):
    assert at_the_edges(claim, [condition])[0] == "true"
    assert at_the_edges(claim, [])[0] == without
