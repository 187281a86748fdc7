"""The kernel and the evaluator together."""

import pytest

from olsproof import verify_text
from olsproof.checking import check_claim, prove_claim
from olsproof.kernel import LimitError, Theory
from olsproof.terms import ZERO, Apply, Relation, Var

a, b, c = map(Var, "abc")


def test_a_sample_stops_a_false_proof_from_a_faulty_kernel(monkeypatch):
    monkeypatch.setattr(Theory, "closes", lambda theory, goal: True)
    u, v = Var("unused"), Var("elsewhere")  # the engine remembers its answers, so no other test may ask these
    claim = Relation("=", (u + v) ** 2, u**2 + v**2)
    assert "disagree" in prove_claim(claim).reason
    assert "disagree" in check_claim(claim).reason
    (step,) = verify_text("$$ (\\xi + \\zeta)^7 = \\xi^7 + \\zeta^7 $$").steps
    assert not step.proved


def test_a_symbol_that_only_the_right_side_has_may_cancel():
    opaque = Apply("g", (c,))
    assert prove_claim(Relation("=", a - b, (a - opaque) + (opaque - b))).status == "proved"
    assert prove_claim(Relation("=", a - b, (a - opaque) + (opaque - b) * 2)).status == "unknown"


def test_a_proof_says_when_it_only_rearranges_an_equation():
    premise = Relation("=", a + b, c)
    assert prove_claim(Relation("=", 2 * a, 2 * c - 2 * b), [premise]).rearranges == premise
    scaled = prove_claim(Relation("=", a * (a + b - c), ZERO), [premise])
    assert (scaled.status, scaled.rearranges) == ("proved", None)


def test_growing_coefficients_use_up_the_budget():
    theory = Theory(Relation("=", a, b), [])
    number = theory.ring.number(3)
    with pytest.raises(LimitError):
        for _ in range(28):
            number *= number


@pytest.mark.parametrize(
    ("step", "holds"),
    [
        (r"\frac{5}{9} = 0.56", True),
        (r"\frac{5}{9} = 0.55", True),
        (r"-\frac{5}{9} = -0.55", True),
        (r"\frac{1}{8} = 0.13", True),
        (r"\frac{1}{700} = 0.1", False),
        (r"\frac{4}{9} = 0.45", False),
        (r"-\frac{4}{9} = -0.45", False),
        (r"0.6 + 0.3 - 0.1 = 0.7", False),
        (r"1 - 0.35 = 0.64", False),
        (r"0.2 \cdot 0.2 = 0.05", False),
        (r"0.333 \cdot 300 = 100.0", True),
    ],
)
def test_a_decimal_result_is_rounded_or_cut_from_its_value(step, holds):
    assert verify_text(f"$$ {step} $$").steps[0].holds == holds


@pytest.mark.parametrize(("whole", "verdict"), [(11, "unchecked"), (12, "tested"), (14, "refuted")])
def test_an_approximation_may_be_cut_to_a_whole_number(whole, verdict):
    assert verify_text(rf"$$ \frac{{47}}{{4}} \approx {whole} $$").steps[0].verdict == verdict


@pytest.mark.parametrize("given", [r"E[\frac{d}{dU} U^3 \mid U = 2]", r"E[\frac{d}{dU} U^3 \mid V = 2]"])
def test_a_derivative_by_a_variable_that_a_condition_changes_is_opaque(given):
    step = verify_text(f"Let $U$ and $V$ be random variables. $$ m = {given} = 0 $$").steps[-1]
    assert step.rule != "internal-error" and not step.holds


def test_a_claim_is_no_condition_of_its_own_proof():
    assert prove_claim(Relation("≠", a, ZERO), [Relation("=", b / a, c)]).status == "unknown"
