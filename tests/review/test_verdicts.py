"""When a false step is a slip, and what its report says."""

import pytest

from olsproof.review import links

NOT_SLIPS = {
    "shown mistake": (r"A common mistake is to write $$ (p + q)^2 = p^2 + q^2 . $$", "on-purpose"),
    "unstated independence": (r"For random $U$ and $V$, $$ m = E[UV] = E[U] E[V] $$", "needs-fact"),
    "fact from elsewhere": (r"$$ P = U I = I^2 R $$", "not-derived"),
    "one root": (r"We solve $$ z^2 - z = 6 . $$ Hence $$ z = 3 . $$", "one-solution"),
    "approximation": (r"$$ g = (1 + h)^3 \approx 1 + 3h $$", "approximation"),
    "unknown command": (r"$$ g = a + a = \twice{a} $$", "unreadable"),
}


@pytest.mark.parametrize(("text", "rule"), NOT_SLIPS.values(), ids=NOT_SLIPS)
def test_a_step_that_may_be_right_is_unchecked(review, text, rule):
    last = review(text).steps[-1]
    assert (last.verdict, last.rule) == ("unchecked", rule)


def test_one_slip_gives_one_report(review):
    steps = review(r"$$ F = (u + 2)(u + 3) = u^2 + 6u + 6 = u(u + 5) + 6 $$").steps
    assert [step.verdict for step in steps] == ["assumed", "refuted", "proved"]
    assert "last sound form" in steps[2].message


def test_a_slip_that_is_carried_on_is_reported_once(verdicts):
    assert verdicts(r"$$ F = (u + 2)(u + 3) = u^2 + 6u + 6 = u(u + 6) + 6 $$") == "assumed refuted proved"


def test_what_follows_from_a_slip_is_unchecked(review):
    steps = review(r"Suppose $$ a z - b = c . $$ So $$ a z = c - b , $$ and hence $$ z = \frac{c - b}{a} . $$").steps
    assert [(step.verdict, step.rule) for step in steps[1:]] == [("refuted", "wrong-sign"), ("unchecked", "after-slip")]


def test_a_report_points_at_the_stray_symbol_and_the_definition(review):
    text = "Let $G = (a t + k)^2$.\n\n$$ \\frac{\\partial G}{\\partial k} = 2 (a t + q) $$"
    step = review(text).steps[-1]
    assert step.rule == "wrong-symbol"
    assert [(remark.span.line, remark.message) for remark in step.remarks] == [
        (3, "first use of `q` in this file"),
        (1, "`G` is defined here"),
    ]
    assert [(edit.old, edit.new) for edit in step.fix.edits] == [("q", "k")]
    assert step.counterexample.left[-1] != step.counterexample.right[-1]


def test_a_derivative_by_the_wrong_letter_is_mended_on_the_left(review):
    step = review(r"Let $G = (a t + k)^2$. $$ \frac{\partial G}{\partial b} = 2 (a t + k) $$").steps[-1]
    assert [(edit.old, edit.new) for edit in step.fix.edits] == [("b", "k")]


def test_the_right_result_is_given_where_no_edit_mends_it(review):
    step = review(r"$$ \frac{d}{dz} \left( z^3 \right) = \frac{\sin z + 4}{z^2 + 7} $$").steps[0]
    assert (step.rule, step.fix) == ("wrong-derivative", None)
    assert "3z²" in step.help


def test_an_internal_error_loses_no_other_result(review, monkeypatch):
    def fail(case):
        raise ZeroDivisionError("planted")

    monkeypatch.setattr(links, "judge", fail)
    steps = review(r"$$ a = b + b = 3b $$ $$ c = d + d = 2d $$").steps
    assert [step.rule or step.verdict for step in steps] == ["assumed", "internal-error", "assumed", "proved"]


def test_a_hessian_may_be_symmetric(review):
    text = (
        r"Let $u, v \in \mathbb{R}^n$. $$ q = (u + v)^T \nabla^2 g(v) (u + v)"
        r" = u^T \nabla^2 g(v) u + 2 u^T \nabla^2 g(v) v + v^T \nabla^2 g(v) v $$"
    )
    assert review(text).ok
    assert not review(text.replace("+ 2 u", "- 2 u")).ok


THEOREM = r"""**Theorem.** For a random $U$ with density $h$, $$ E[U^2] = \frac{c + 2}{@} . $$

**Proof.** By a table of integrals, $$ E[U^2] = \frac{c^2 + 2c}{3ck} = \frac{c + 2}{3k} . $$"""


def test_a_theorem_must_agree_with_the_end_of_its_proof(review):
    assert review(THEOREM.replace("@", "3k")).ok
    assert review(THEOREM.replace("@", "3k^2")).steps[0].verdict == "refuted"


ROWS = r"""By a table of integrals, we obtain $$ \begin{aligned} \int h(u) du &= c (k + 2) - 2k \\
\int h(u) du &= ck @ 2 (c - k) \end{aligned} $$"""


def test_a_row_is_compared_with_the_row_above(review):
    assert review(ROWS.replace("@", "+")).ok
    assert review(ROWS.replace("@", "-")).steps[-1].rule == "wrong-sign"


def test_a_refuted_definition_causes_no_second_report(verdicts):
    text = r"Put $$ M = \sum_{j=1}^m c_i . $$ Then $$ r = 2 \sum_{j=1}^m c_j + M = 3 \sum_{j=1}^m c_j $$"
    assert verdicts(text) == "refuted assumed unchecked"


def test_one_case_of_a_proof_does_not_prove_its_theorem(review):
    text = r"**Theorem.** We have $$ (a - b) c = 3 (a - b) . $$ **Proof.** One possibility is that $$ a - b = 0 . $$"
    steps = review(text).steps
    assert [step.verdict for step in steps] == ["unchecked", "assumed"]


def test_a_swap_is_named_as_one(review):
    step = review(r"$$ \frac{d}{dc} (v - cu)^2 = 2u(v - cu) $$").steps[0]
    assert step.message.endswith("`v` and `cu` are the wrong way round")


def test_an_earlier_slip_in_other_symbols_excuses_nothing(verdicts):
    text = r"Suppose $$ z = c + k w . $$ So $$ z - c = -k w . $$ Also $$ r = c + k \ln 1 = c + k $$"
    assert verdicts(text) == "assumed refuted assumed refuted"
