"""Words that leave a supposition behind, or hint at another kind of object. Each text has a twin without them."""

import pytest

from olsproof import verify_text

MEAN = "$E[V] = 0$"
USE = "\n$$ E[3V + c] = 3E[V] + c = c $$\n"
EQUAL = "\n$$ R = pt + qt = 2qt $$\n"
SCALED = "\n$$ \\mathrm{Var}(gV) = g^2 \\mathrm{Var}(V) $$\n"
SYMMETRY = "\n$$ (B + B^T) z = 2Bz $$\n"


def last_verdict(text: str) -> str:
    result = verify_text(text, "note.md")
    assert not result.problems
    return result.steps[-1].verdict


NOT_PROVED = {
    "displayed hypothesis": ("{} $$ p = q . $$ The revenue is" + EQUAL, "Our null hypothesis is", "We know that"),
    "displayed question": ("{} $$ p = q . $$ The revenue is" + EQUAL, "One may ask whether", "We know that"),
    "away from a frame": ("At the crossing, $$ p = q . $$ {}, we have" + EQUAL, "Away from the crossing", "Hence"),
    "otherwise": ("1) If the scale is true, $$ E[V] = 0 . $$ 2) {}, we have" + USE, "Otherwise", "Hence"),
    "lost property": ("A true scale has $$ E[V] = 0 . $$ Ours {} this property. So" + USE, "loses", "shares"),
    "assumption by number": (
        f"**Assumption 1.** $c > 0$.\n\n**Assumption 2.** {MEAN}.\n\nDropping Assumption {{}}, we have" + USE,
        "2",
        "1",
    ),
    "assumption by tag": ("Assume $$ E[V] = 0 \\tag{A3} $$ Here (A3) {}. So" + USE, "is violated", "is used"),
    "bare label": (f"- **A1.** {MEAN}.\n- **A2.** $c > 0$.\n\nWithout {{}}," + USE, "A1", "A2"),
    "assumption by name": (f"**Assumption 4 (fairness).** {MEAN}.\n\nHere fairness {{}}. So" + USE, "fails", "helps"),
    "cited as a ground": (
        f"**Assumption 4.** {MEAN}.\n\n{{}} Assumption 4 there is no drift:" + USE,
        "Without",
        "Under",
    ),
    "prefix dropped": (f"**Assumption 1.** The die is unloaded, {MEAN}.\n\nFor a {{}} die," + USE, "loaded", "large"),
    "negating prefix": (f"## Setup\n\nA calibrated scale has {MEAN}. Ours is {{}}, so" + USE, "uncalibrated", "new"),
    "negated word": (f"**A1.** The scale is calibrated, {MEAN}.\n\nOurs is {{}} calibrated, so" + USE, "not", "well"),
    "new model": (f"**Assumption 1.** {MEAN}.\n\nWe {{}} a cheap scale. Then" + USE, "switch to", "own"),
    "contrast": (f"As $n$ grows, {MEAN}. {{}}," + USE, "In short runs, however", "Hence"),
    "replaced object": ("Let $B$ be a symmetric matrix. We {} $B$ by a link matrix." + SYMMETRY, "replace", "follow"),
    "general object": ("Let $B$ be a symmetric matrix. Next, for {} $B$," + SYMMETRY, "a general square", "this"),
    "assignment": (f"Assume {MEAN}. We shift it, ${{}} \\leftarrow {{}} + 2$. Then" + USE, "V", "W"),
    "weaker demand": (
        "Let $B$ be a symmetric matrix. The method {} requires $B$ to be invertible." + SYMMETRY,
        "only",
        "also",
    ),
}
SUGGESTED = {
    "random noun": ("Each plot has a {} gain $g$.", "random", "known", SCALED),
    "noun with a law": ("We apply a {} gate $g$.", "Bernoulli", "known", SCALED),
    "prior": ("Let $g$ have a {}.", "gamma prior", "known value", SCALED),
    "shared size": ("Take filters $F$ and $G$, each {}.", r"$k \times k$", "small", "$$ F G F = F^2 G $$"),
    "dimension": ("Let $F$ and $G$ act on a {} signal.", "two-dimensional", "weak", "$$ F G F = F^2 G $$"),
    "layout": (
        r"Let $a, z \in \mathbb{R}^k$. Here a gradient is {}.",
        "a column vector",
        "useful",
        r"$$ \nabla_z (a^T z) = a^T $$",
    ),
    "either sign": ("For every $t$, {},", "positive or negative", "as usual", r"$$ \log t^4 = 4 \log t $$"),
}


@pytest.mark.parametrize(("text", "leaving", "staying"), NOT_PROVED.values(), ids=NOT_PROVED)
def test_a_fact_ends_where_the_text_leaves_it(text, leaving, staying):
    assert last_verdict(text.replace("{}", leaving)) not in ("proved", "tested")
    assert last_verdict(text.replace("{}", staying)) == "proved"


@pytest.mark.parametrize(("text", "hint", "plain", "step"), SUGGESTED.values(), ids=SUGGESTED)
def test_no_proof_takes_a_symbol_for_less_than_the_words_suggest(text, hint, plain, step):
    assert last_verdict(text.replace("{}", hint) + step) not in ("proved", "tested")
    assert last_verdict(text.replace("{}", plain) + step) == "proved"


EXCUSED = {
    "stationary": (
        r"The series is {}. $$ \mathrm{Var}(z_t + z_{t-2}) = 2\mathrm{Var}(z_t) + 2\mathrm{Cov}(z_t, z_{t-2}) $$",
        "covariance stationary",
        "long",
    ),
    "another version": (
        r"Let $J = \sum_{i=1}^n (v_i - b)^2$. The library {}, which gives"
        r" $$ \frac{dJ}{db} = \frac{2}{n} \sum_{i=1}^n (b - v_i) $$",
        "averages over the batch",
        "differentiates",
    ),
    "indicator": ("Let $G$ be the group {}. $$ (1 + kG)^2 = 1 + 2kG + k^2G^2 = 1 + (2k + k^2)G $$", "dummy", "score"),
    "overlooked": (r"{} the inner factor would give $$ \frac{d}{dt} (5t)^2 = 10t $$", "Skipping", "Keeping"),
    "quoted": ("The chatbot {}:\n\n> $13 \\times 14 = 172$", "replied", "can use"),
}


@pytest.mark.parametrize(("text", "excuse", "plain"), EXCUSED.values(), ids=EXCUSED)
def test_the_words_excuse_a_step(text, excuse, plain):
    assert [last_verdict(text.replace("{}", words)) for words in (excuse, plain)] == ["unchecked", "refuted"]


@pytest.mark.parametrize(("word", "verdict"), [("Without", "unchecked"), ("By", "proved")])
def test_an_assumption_environment_ends_where_its_reference_is_denied(word, verdict):
    text = rf"\begin{{assumption}}\label{{fair}} {MEAN}. \end{{assumption}} {word} Assumption~\ref{{fair}}, we get"
    assert verify_text(text + USE, "note.tex").steps[-1].verdict == verdict


@pytest.mark.parametrize(("sign", "holds"), [(r"\ge", False), (">", True)])
def test_a_limit_is_tried_at_the_end_of_a_closed_range(sign, holds):
    text = rf"Let $b {sign} 0$. Then $$ \lim_{{m \to \infty}} \frac{{3mb}}{{2 + mb}} = 3 $$"
    assert (last_verdict(text) in ("proved", "tested")) is holds


@pytest.mark.parametrize(("words", "verdict"), [("Omitting additive constants", "proved"), ("Hence", "refuted")])
def test_a_constant_may_be_left_out_where_the_words_say_so(words, verdict):
    assert last_verdict(words + r", $$ \log (5 e^{3t}) = 3t $$") == verdict


@pytest.mark.parametrize(("words", "verdict"), [("Another urn has", "assumed"), ("Hence", "refuted")])
def test_two_symbols_may_get_a_new_value_at_once(words, verdict):
    assert last_verdict(f"Let $r = 5$ and $w = 5$.\n\n{words} $r = w = 3$.") == verdict
