"""A supposition decides no step once the text may have moved on, in words that are not understood."""

import pytest

SUPPOSED = "Assume $E[V] = 0$.\n\n"
USE = "\n$$ E[3V + c] = c $$\n"


@pytest.mark.parametrize(
    "words",
    [
        "A worn spring reads low. Then",
        "Dust settles on $V$ overnight. Then",
        "For a worn spring,",
        "Springs wear out, and so",
        "It is not. Then",
        "In the long run, however,",
        "弹簧用久了就会变形。于是",
    ],
)
def test_unread_words_put_a_supposition_in_doubt(review, words):
    step = review(SUPPOSED + words + USE).steps[-1]
    assert (step.verdict, step.rule) == ("unchecked", "needs-fact")


@pytest.mark.parametrize(
    "words",
    [
        "The shifted reading has mean",
        "For the shifted reading,",
        "The second term is simple, so",
        "This suits most springs. Then",
        "Compute the shifted reading. It is",
        "Dust settles on $c$ overnight. Then",
        "Springs are cheap things. By assumption,",
    ],
)
def test_words_that_stay_with_the_argument_leave_the_proof(review, words):
    assert review(SUPPOSED + words + USE).steps[-1].verdict == "proved"


@pytest.mark.parametrize(
    "supposed",
    [
        "**Assumption 1.** $E[V] = 0$.",
        "Throughout, assume $E[V] = 0$.",
        "## Setup\n\nAssume $E[V] = 0$.",
        "**Lemma.** Assume $E[V] = 0$.\n\n**Proof.**",
        "<!-- olsproof: assume E[V] = 0 -->",
    ],
)
def test_a_standing_assumption_outlasts_unread_words(review, supposed):
    assert review(f"{supposed}\n\nSprings are cheap things. Then{USE}").steps[-1].verdict == "proved"


def test_a_supposition_that_is_called_on_lasts(verdicts):
    text = f"{SUPPOSED}Springs are cheap things. By assumption,{USE}Scales are dear things. Then $$ E[5V - c] = -c $$"
    assert verdicts(text) == "assumed proved proved"


def test_a_step_that_can_do_without_the_supposition_is_proved(verdicts):
    assert verdicts(r"Let $k$ be positive. Springs wear thin. $$ \log k^3 = 3 \log k $$") == "proved"


@pytest.mark.parametrize(("words", "verdict"), [("Hence", "refuted"), ("The rival shop charges more, so", "unchecked")])
def test_an_earlier_value_refutes_only_in_its_own_scene(review, words, verdict):
    steps = review(f"Let $p = 7$ and $q = 3$. {words} $$ pq = 9 \\cdot 3 $$").steps
    assert steps[-1].verdict == verdict


def test_a_slip_that_needs_no_supposition_is_refuted_in_any_scene(review):
    text = SUPPOSED + "Springs wear out. Then $$ E[(V + c)^2] = E[V^2 + 2cV + c^2] = E[V^2] + 2cE[V] + c^3 $$"
    assert review(text).steps[-1].verdict == "refuted"


@pytest.mark.parametrize(("words", "verdict"), [("By (4),", "proved"), ("Then", "unchecked")])
def test_a_numbered_supposition_lasts_if_it_is_cited(review, words, verdict):
    text = rf"Suppose $$ k = 2m \tag{{4}} $$ Springs wear thin. {words} $$ k + m = 3m $$"
    assert review(text).steps[-1].verdict == verdict


@pytest.mark.parametrize(("result", "verdict"), [("c", "proved"), ("3c", "refuted")])
def test_a_chain_that_shows_its_working_is_judged_with_the_supposition(review, result, verdict):
    text = f"{SUPPOSED}Springs are cheap things. Then $$ E[3V + c] = 3E[V] + c = {result} $$"
    assert review(text).steps[-1].verdict == verdict
