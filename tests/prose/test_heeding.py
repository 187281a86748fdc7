"""Words stop a false proof or a false alarm, and ordinary words stop neither a proof nor a refutation."""

import pytest

from olsproof import verify_text

CENTRED = r"$\sum_{i=1}^n (u_i - \bar u) = 0$."
SQUARED_NORM = r"For $u \in \mathbb{R}^n$, $\|u\|^2 = u^T u$."
GRADIENT = r"$\nabla_u u^T B u = 2Bu$."
PRODUCT = "Then $E[UV] = E[U]E[V]$."
INDEPENDENT = "Let $U$ and $V$ be independent random variables.\n\n"
COST = r"The cost is $C = \sum_{i=1}^m (a u_i - v_i)^2$. "


def verdicts(text: str) -> list[str]:
    result = verify_text(text, "note.md")
    assert not result.problems
    return [step.verdict for step in result.steps]


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("Suppose $u$ is complex. Then ", "$|u|^2 = u^2$."),
        (r"Take $u \in \mathbb{C}$. Then ", r"$u^2 \ge 0$."),
        ("Given two rotations $R$ and $S$, ", "$RS - SR = 0$."),
        (r"Take a ring $K$ and $u, v \in K$. Then ", "$(uv)^2 = u^2 v^2$."),
        ("Take finite sets $B$ and $C$. Then ", "$(B - C) + C = B$."),
        ("Uppercase letters stand for matrices.\n\n", "$(B - C)(B + C) = B^2 - C^2$."),
        (r"We write $\bar u$ for the median. Then ", CENTRED),
        (r"Denote the weighted mean by $\bar u$. Then ", CENTRED),
        (r"记 $\bar u$ 为中位数，则 ", CENTRED),
        ("We use the maximum norm throughout. ", SQUARED_NORM),
        (r"Here $\|\cdot\|$ is the $\ell_\infty$ norm. ", SQUARED_NORM),
        ("The output $a$ depends on the weight $s$. So ", r"$\frac{\partial}{\partial s}(as) = a$."),
        (r"Let $\bar u$ be the average over the training data. Then ", CENTRED),
        ("Take any inner product. ", r"For $u, v \in \mathbb{R}^n$, $\langle u, v \rangle = u^T v$."),
        ("For any two real numbers $u$ and $v$, ", r"$\sqrt{u^3 v} = u \sqrt{u} \sqrt{v}$."),
        (r"Suppose $u \ne 0$. Then ", r"$\ln(u^4) = 4 \ln u$."),
        ("Angles are in degrees. So ", r"$\frac{d}{ds}\cos s = -\sin s$."),
        ("We use floor division, so ", "$3(k/3) = k$."),
    ],
)
def test_words_bar_a_proof(words: str, step: str) -> None:
    assert verdicts(step)[-1] == "proved"
    assert verdicts(words + step)[-1] not in ("proved", "tested")


@pytest.mark.parametrize(
    ("premise", "words", "step"),
    [
        ("Let $B$ be a symmetric matrix.\n\n", "Now $B$ is no longer symmetric. Then ", GRADIENT),
        ("Let $B$ be a symmetric matrix.\n\n", "For a general matrix $B$, ", GRADIENT),
        ("Let $B$ be a symmetric matrix.\n\n", "Let us relax this assumption. Then ", GRADIENT),
        (INDEPENDENT, "In a time series they are correlated. ", PRODUCT),
        (r"Let $U \sim N(m, s)$", ", where $s$ is the precision", r". Then $\mathrm{Var}(U) = s$."),
        (r"Let $U \sim \mathrm{Exp}(s)$", " with mean $s$", ". Then $E[U] = 1/s$."),
        ("Let $B$ be a square matrix. ", "Here $B$ is singular. ", "Then $B^{-1}Bu = u$."),
    ],
)
def test_words_take_a_premise_back(premise: str, words: str, step: str) -> None:
    assert verdicts(premise + step)[-1] == "proved"
    assert verdicts(premise + words + step)[-1] not in ("proved", "tested")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $m$ be the median and $\bar u$ the mean. Then " + CENTRED,
        r"Here $\bar u$ is the maximum likelihood estimate. Then " + CENTRED,
        r"Let $\bar u = \frac{\sum_{i=1}^n w_i u_i}{\sum_{i=1}^n w_i}$. We call $\bar u$ the weighted mean. "
        r"Then $\sum_{i=1}^n w_i (u_i - \bar u) = 0$.",
        r"Sparsity comes from the $\ell_1$ norm $\|b\|_1$. " + SQUARED_NORM,
        "For complex numbers $u$ and $v$, $(u - v)^2 = u^2 - 2uv + v^2$.",
        r"The loss $L$ is a function of $a$: $L = (au - v)^2$. So $\frac{\partial L}{\partial a} = 2(au - v)u$.",
        INDEPENDENT + "But $U$ and $W$ are correlated. " + PRODUCT,
        INDEPENDENT + "This holds whether or not $U$ and $V$ are independent. " + PRODUCT,
    ],
)
def test_ordinary_words_leave_a_proof(text: str) -> None:
    assert verdicts(text)[-1] == "proved"


@pytest.mark.parametrize(
    ("before", "step", "after"),
    [
        ("Work modulo eleven.\n\n", r"$4 \cdot 3 = 1$", ""),
        ("In octal, ", "$7 + 3 = 12$", ""),
        ("In single precision, ", "$2^{30} + 1 = 2^{30}$", ""),
        ("", r"$23 \div 4 = 5$", " with remainder three."),
        ("", r"$40 \times 500 = 20$", " thousand."),
        ("There are around ", r"$812 \times 52 = 40000$", " seats."),
        ("Wrong: ", r"$\frac13 + \frac14 = \frac27$", ""),
        ("", r"$13 \times 3 = 29$", ", which is off by ten."),
    ],
)
def test_words_excuse_arithmetic(before: str, step: str, after: str) -> None:
    assert verdicts(step) == ["refuted"]
    assert verdicts(before + step + after) == ["unchecked"]


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (COST + "For a single sample, ", r"\frac{\partial C}{\partial a} = 2(a u_i - v_i) u_i"),
        (COST + "We leave out the factor of two: ", r"\frac{\partial C}{\partial a} = \sum_{i=1}^m (a u_i - v_i) u_i"),
        ("Put $g = r + as$ and $C = (g - au)^2$. Holding $g$ fixed, ", r"\frac{\partial C}{\partial a} = -2(g - au)u"),
        (r"The classes are coded $\pm 1$: ", r"\sum_{i=1}^n (v_i + u_i)^2 = n + \sum_{i=1}^n (2v_i + u_i) u_i"),
        ("The deviations add up to zero: ", r"\sum_{i=1}^n (u_i + c)^2 = nc^2 + \sum_{i=1}^n u_i^2"),
        ("The groups have the same size, so ", r"V = \frac{1}{n_1} + \frac{1}{n_2} = \frac{2}{n_1}"),
        (
            "The two regressors are uncorrelated, so ",
            r"\sum_{i=1}^n (u_i - v_i)^2 = \sum_{i=1}^n u_i^2 + \sum_{i=1}^n v_i^2",
        ),
        ("Both features are standardised, so ", r"\sum_{i=1}^n (u_i + v_i)^2 = 2n + 2\sum_{i=1}^n u_i v_i"),
    ],
)
def test_words_excuse_algebra(text: str, step: str) -> None:
    assert verdicts(f"{text}$${step}$$")[-1] == "unchecked"


@pytest.mark.parametrize(
    "words",
    [
        "In binary classification we expand",
        "With two degrees of freedom we get",
        "Here $v$ is the error, and",
        "The square is easy to expand, so",
        "To find the error, expand:",
        "The perceptron learns from each mistake, so",
        "The remainder of the proof is algebra:",
        "For a single example we get",
    ],
)
def test_ordinary_words_leave_a_refutation(words: str) -> None:
    assert verdicts(words + " $$(u - v)^2 = u^2 - uv + v^2.$$") == ["refuted"]


def test_another_arithmetic_ends_with_its_section() -> None:
    text = "# Residues\n\nModulo five, $2 + 4 = 1$.\n\n# Counting\n\n$2 + 5 = 8$."
    assert verdicts(text) == ["unchecked", "refuted"]


def test_the_entries_of_a_random_vector_may_be_independent() -> None:
    model = r"Let $v = Xb + \varepsilon$, where $X \in \mathbb{R}^{n \times p}$ and $\varepsilon$ is a random vector. "
    step = r"$$V = \mathrm{Var}\left(\sum_{i=1}^n c_i v_i\right) = \sum_{i=1}^n c_i^2 \mathrm{Var}(v_i)$$"
    assert verify_text(model + step, "note.md").steps[-1].message == "holds if the random variables are independent"
