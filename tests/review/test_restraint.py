"""Steps that look provable, wrong or easy to fix by their form alone, and what holds the review back."""

from collections.abc import Callable

import pytest

from olsproof.findings import Result
from olsproof.prose.nearness import REACH

Review = Callable[..., Result]
Verdicts = Callable[[str], str]

AVERAGE = r"$$\sum_{i=1}^m (w_i - \bar w) = 0$$"
RECURSION = "Let $P_k = \\prod_{j=1}^k c_j$ and\n\n$$b_k = c_k b_{k-1} + d_k.$$\n\nHence\n\n"
ROWS = (
    "The weight is\n\n$$k = \\frac{a + %s}{c}.$$\n\nLet $p = k c$ and $q = a + b$. Suppose\n\n$$c (q - p) = 0.$$\n\n"
    "Solving,\n\n$$\\begin{aligned} k &= \\frac{q}{c} \\\\ k &= \\frac{a + %s}{c} \\end{aligned}$$"
)


@pytest.mark.parametrize(
    "text",
    [
        r"$$E_{z \sim p(z|c)}[z^2] = E_{z \sim p(z|a)}[z^2]$$",
        r"Let $a$ and $b$ be constants. $$\operatorname{Var}(Y \mid a) = \operatorname{Var}(Y \mid b)$$",
        r"Assume $$E[Y \mid a] = 2a.$$ Then $$E[Y \mid c] = 2a$$",
        r"Let $Y_1, \dots, Y_n$ be i.i.d. with mean $\mu$, and $j = \operatorname{argmin}_i Y_i$. So $E[Y_j] = \mu$.",
        r"In a mixed model the loading $c$ varies across firms. Then $$E[cY] = c E[Y].$$",
        r"Let $Y_1, \dots, Y_n$ be i.i.d. with mean $\mu$. Let $j$ be the index of the smallest. So $E[Y_j] = \mu$.",
        r"Let $U$ and $V$ be independent given the season. Then $\operatorname{Cov}(U,V) = 0$, so $E[UV] = E[U]E[V]$.",
        r"Let $A = U \Sigma V^T$, with $\Sigma$ a rectangular diagonal matrix, and $E[Z] = 0$. $$\Sigma^T = \Sigma$$",
        r"We poll $w_1, \dots, w_m$ in a population whose mean is $\bar w$. " + AVERAGE,
        ROWS % ("b_0", "b_0"),
    ],
)
def test_what_only_looks_like_an_identity_is_not_proved(verdicts: Verdicts, text: str) -> None:
    assert verdicts(text).split()[-1] not in ("proved", "tested")


@pytest.mark.parametrize(
    "text",
    [
        r"$$E_{z \sim p(z|c)}[2z] = 2 E_{z \sim p(z|c)}[z]$$",
        r"We poll $w_1, \dots, w_m$, whose mean is $\bar w$. " + AVERAGE,
        ROWS % ("b", "b"),
    ],
)
def test_their_true_neighbours_are_proved(verdicts: Verdicts, text: str) -> None:
    assert verdicts(text).endswith("proved")


@pytest.mark.parametrize(
    "text",
    [
        RECURSION + r"$$b_k = c_k c_{k-1} b_{k-2} + c_k d_{k-1} + d_k.$$",
        "Let $Z$ be a random variable and\n\n$$r = E[(Z-c)^3].$$\n\nThis gives\n\n$$r = E[(Z-E[Z])^3].$$",
        r"In town, $a = 12$ and $b = 5$. A farm has other prices: $$\frac{30 - a}{b} = \frac{30 - 9}{7} = 3$$",
        r"With some abuse of notation, two fresh draws have $\operatorname{Var}(Y - Y) = 2\operatorname{Var}(Y)$.",
        r"In interval arithmetic, with $Y = [1,2]$, we get $Y - Y = [-1,1]$.",
        r"Keep a running total: $6 + 2 = 8 + 9 = 17$.",
    ],
)
def test_what_only_looks_like_a_slip_is_not_refuted(verdicts: Verdicts, text: str) -> None:
    assert verdicts(text).count("unchecked") == 1
    assert "refuted" not in verdicts(text)


@pytest.mark.parametrize(
    "text",
    [
        r"Take $a = 12$ and $b = 5$. Then $$\frac{30 - a}{b} = \frac{30 - 12}{7}$$",
        r"Take $a = 12$ and $b = 5$. Then $$\frac{30 - a}{b} = \frac{30 - 5}{12}$$",
        r"The running total is $6 + 2 = 9$.",
    ],
)
def test_slips_beside_them_are_refuted(verdicts: Verdicts, text: str) -> None:
    assert verdicts(text).endswith("refuted")


def test_a_slip_is_not_reported_again_under_names(verdicts: Verdicts) -> None:
    text = (
        "Let $T = \\sum_{i=1}^n (x_i + y_i + z_i)^2$. Expanding,\n\n$$\\sum_{i=1}^n (x_i + y_i + z_i)^2 = "
        "\\sum_{i=1}^n (x_i + y_i)^2 - \\sum_{i=1}^n z_i (2x_i + 2y_i + z_i).$$\n\n"
        "Let $A = \\sum_{i=1}^n (x_i + y_i)^2$ and $B = \\sum_{i=1}^n z_i (2x_i + 2y_i + z_i)$. Hence\n\n$$T = A - B.$$"
    )
    assert verdicts(text) == "assumed refuted assumed assumed unchecked"


@pytest.mark.parametrize(
    ("text", "new", "certain"),
    [
        (r"$$\frac{0.25 \times 0.125}{0.375} = 0.7$$", "0.083", True),
        (r"$$\frac{(1.25 + 0.45)^2}{17} = \frac{3.4}{17} = 0.17$$", "2.89", True),
        (r"$$\operatorname{Var}(cY + k) = c^2\operatorname{Var}(Y) + k$$", "", False),
    ],
)
def test_a_fix_does_not_damage_the_text(review: Review, text: str, new: str, certain: bool) -> None:
    fix = review(text).steps[0].fix
    assert fix is not None
    assert ([edit.new for edit in fix.edits], fix.certain) == ([new], certain)


@pytest.mark.parametrize(("title", "verdict"), [("Assumptions", "proved"), ("Assumptions that fail", "unchecked")])
@pytest.mark.parametrize(
    ("path", "box"),
    [
        ("a.qmd", '::: {.callout-note title="TITLE"}\nBODY\n:::'),
        ("a.qmd", "::: {.callout-note}\n## TITLE\nBODY\n:::"),
        ("a.md", "```{admonition} TITLE\nBODY\n```"),
        ("a.md", '!!! note "TITLE"\n    BODY'),
        ("a.md", "> [!NOTE]\n> **TITLE**\n>\n> BODY"),
        ("a.md", "<details><summary>TITLE</summary>\n\nBODY\n\n</details>"),
        ("a.rst", ".. admonition:: TITLE\n\n   BODY"),
    ],
)
def test_a_box_of_assumptions_outlasts_itself(review: Review, path: str, box: str, title: str, verdict: str) -> None:
    text = box.replace("TITLE", title).replace("BODY", "Assume <<E[u] = 0>>.") + "\n\nThen <<E[3u + c] = c>>.\n"
    opener, closer = (":math:`", "`") if path.endswith("rst") else ("$", "$")
    assert review(text.replace("<<", opener).replace(">>", closer), path).steps[-1].verdict == verdict


@pytest.mark.parametrize(("before", "after", "verdict"), [(0, 2, "unchecked"), (2, 0, "unchecked"), (2, 2, "refuted")])
def test_prose_far_from_any_formula_is_not_read(verdicts: Verdicts, before: int, after: int, verdict: str) -> None:
    filler = "Rain fell on the hills.\n\n" * (REACH // 25)
    assert verdicts(f"{filler * before}We work modulo five.\n\n{filler * after}$$3 + 4 = 2$$") == verdict
