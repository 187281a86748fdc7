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
    "an interval": (r"We get $7 \pm 2 \cdot 3 = [1, 13]$.", r"We get $7 \pm 2 \cdot 3 = [1, 12]$."),
    "two roots": (r"We get $\frac{5 \pm 1}{2} = (3, 2)$.", r"We get $\frac{5 \pm 1}{2} = (3, 4)$."),
    "a chain that ends in an equation to solve": (
        r"Costs meet revenue: $$ C = 40 + 2u = 7u $$",
        r"Costs are $$ C = 2(20 + u) = 40 + 3u $$",
    ),
    "a coarse number that was worked out": (
        r"$$ s = \sqrt{0.06} = 0.2 . $$ So $$ t = \frac{3}{0.2} = 12.2 $$",
        r"$$ t = \frac{3}{0.2} = 12.2 $$",
    ),
    "a sum for one example": (r"Put $$ L = \sum_{j=1}^m c_{ij} $$", r"Put $$ L = \sum_{j=1}^m c_i $$"),
    "a subscript of two letters": (
        r"Put $$ L = \sum_{i=1}^m c_{ij} , \quad K = \sum_{j=1}^m d_j $$",
        r"Put $$ L = \sum_{i=1}^m c_ij , \quad K = \sum_{j=1}^m d_j $$",
    ),
    "a derivative worked out after its zero": (
        r"Let $G = (u - 3)^2 + 5u$. $$ \frac{dG}{du} = 0 = 2(u - 3) + 5 $$",
        r"Let $G = (u - 3)^2 + 5u$. $$ \frac{dG}{du} = 0 = 2(u + 3) + 5 $$",
    ),
    "a lone equation whose sides are proportional": (
        r"$$ c_1 - c_2 = \begin{pmatrix} 1 & -1 \end{pmatrix} \begin{pmatrix} c_1 \\ c_2 \end{pmatrix} $$",
        r"$$ c_1 - c_2 = \begin{pmatrix} -1 & 1 \end{pmatrix} \begin{pmatrix} c_1 \\ c_2 \end{pmatrix} $$",
    ),
    "a side that is defined nowhere": (
        r"$$ r = \ln \frac{1}{1 - u^2} = -\ln(1 - u^2) $$",
        r"$$ r = \ln \frac{1}{1 - u^2} = -\ln(u^2 - 1) $$",
    ),
    "the argument of an unknown function": (
        r"$$ r = f(\sum_{i=1}^m c_i) = f(\sum_{i=1}^{m-1} c_i + c_m) $$",
        r"$$ r = f(\sum_{i=1}^m c_i) = f(\sum_{i=1}^{m-1} c_i + c_i) $$",
    ),
    "a proportion": (
        r"$$ p(u \mid c) \propto u^c (1 - u)^2 u^3 \propto u^{c + 3} (1 - u)^2 $$",
        r"$$ p(u \mid c) \propto u^c (1 - u)^2 u^3 \propto u^{3c} (1 - u)^5 $$",
    ),
    "a rearranged equation": (
        r"We solve $7u - 4 = 2u + 6$, so $5u = 10$.",
        r"We solve $7u - 4 = 2u + 6$, so $5u = 2$.",
    ),
    "a result with far more digits than its inputs": (
        r"We get $500 \cdot 1.03^{12} = 712.88$.",
        r"We get $500 \cdot 1.03^{12} = 731.88$.",
    ),
    "a number with a property of its own": (
        r"By the recurrence, $$ u^3 = u \cdot u^2 = u (u + 3) = 2u + 3 $$",
        r"$$ u^5 = u^2 u^3 = u^6 $$",
    ),
    "a part that is given by a new count": (
        r"The sum $\sum_{i=1}^K u_i$ has $K$ terms. Let $m = a + b$. Then $$ a = \frac{1}{K} m $$",
        r"The sum $\sum_{i=1}^K u_i$ has $K$ terms. Let $m = a + b$. Then $$ a = m + b $$",
    ),
    "a moment that is known from elsewhere": (
        r"Let $U$ have mean $\mu$ and variance $\sigma^2$. $$ r = E[U^4] + 1 = \mu^4 + 5 \sigma^6 + 7 \mu \sigma $$",
        r"Let $U$ have mean $\mu$ and variance $\sigma^2$. $$ r = E[U^2] + 1 = \mu^2 - \sigma^2 + 1 $$",
    ),
    "a series that cannot be evaluated": (
        r"$$ r = E[c + \sum_{j=0}^\infty a^j U_j] = c + \sum_{j=0}^\infty a^j E[U_j] $$",
        r"$$ r = E[c + \sum_{j=0}^\infty a^j U_j] = c - \sum_{j=0}^\infty a^j E[U_j] $$",
    ),
    "a result that its theorem states too": (
        r"**Theorem.** $\sum_{i=1}^m 2i = m^2 + m$. **Proof.** We get $$ \sum_{i=1}^m 2i = m^2 + m . $$",
        r"**Theorem.** $\sum_{i=1}^m 2i = 2^m + 7m^3 - 5$."
        r" **Proof.** We get $$ \sum_{i=1}^m 2i = 2^m + 7m^3 - 5 . $$",
    ),
    "a side in other terms between two that agree": (
        r"$$ r = \mathrm{Var}(U) = \sum_{i=1}^m w_i (c_i - k)^2 = E[U^2] - E[U]^2 $$",
        r"$$ r = \mathrm{Var}(U) = E[(U - 2 E[U])^4] = E[U^2] - E[U]^2 $$",
    ),
    "a letter that was a function in another section": (
        "# One\n\nLet $c(u) = \\sin u$, so $\\frac{dc}{du} = \\cos u$.\n\n# Two\n\n"
        r"Recall $\frac{d}{du}(c u^2) = 2cu$.",
        "# One\n\nLet $c(u) = \\sin u$, so $\\frac{dc}{du} = \\cos u$.\n\nRecall $\\frac{d}{du}(c u^2) = 2cu$.",
    ),
    "a factor that is said nowhere to be one": (
        r"$$ r = (c u)^2 = c^2 u^2 = u^2 $$",
        r"$$ r = (c u)^2 = c^2 u^2 = c u^2 $$",
    ),
    "a density that is written out again": (
        r"$$ p(u, v) = c^m e^{-u} c^k e^{-v} $$ This gives $$ p(u, v) = c^{m + k} e^{-u - v} $$",
        r"$$ p(u, v) = c^m e^{-u} c^k e^{-v} $$ This gives $$ p(u, v) = c^{m k} e^{-u - v} $$",
    ),
    "a word at the end of a row": (
        r"$$ r = 2 u u + c = 2 u^2 + c \hspace{2em} \text{Simplify} = c + 2 u^2 $$",
        r"$$ r = 2 u u + c = 2 u^2 + c u $$",
    ),
    "a special case of a definition": (
        r"Let $$ s = (u - m)^2 . $$ At the peak this gives $$ s = (u - \sin u \cos u)^2 $$",
        r"Let $$ s = (u - m)^2 . $$ At the peak this gives $$ s = u^2 + 2mu + m^2 $$",
    ),
}


@pytest.mark.parametrize(("sound", "slip"), TWINS.values(), ids=TWINS)
def test_only_the_slip_is_refuted(review, sound, slip):
    assert review(sound).ok
    assert not review(slip).ok
