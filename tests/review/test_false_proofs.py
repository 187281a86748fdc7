"""Steps that would hold only under a wrong reading, each beside a true twin that must still be proved."""

import pytest

TWINS = {
    "two laws with no variable": (
        r"$$ m = E_p[2U + V] = 2E_p[U] + E_q[V] $$",
        r"$$ r = E_p[U] $$ $$ m = E_q[2U + V] = 2E_q[U] + E_q[V] $$",
    ),
    "a law with a variable and one without": (
        r"$$ m = E_{q(u)}[u^2] = E_p[u^2] $$",
        r"$$ m = E_{q(u)}[u^2] = E_q[u^2] $$",
    ),
    "a density and the average over another": (
        r"$$ m = \int u^2 p(u) du = \langle u^2 \rangle_{q(u)} $$",
        r"$$ m = \int u^2 p(u) du = \langle u^2 \rangle_{p(u)} $$",
    ),
    "an average over one of two variables": (
        r"$$ m = E_Y[YZ] = E[YZ] $$",
        r"$$ m = E_Z[E_Y[YZ]] = E[YZ] $$",
    ),
    "laws side by side": (
        r"$$ P: U \sim N(a, 1) \\ Q: U \sim N(b, 1) $$ Then $$ m = 2 E[U] = a + b $$",
        r"$$ U \sim N(a, 1) \\ V \sim N(b, 1) $$ Then $$ m = E[U] + E[V] = a + b $$",
    ),
    "a law that replaces another": (
        "Let $U \\sim N(a, 1)$.\n\nNow let $U \\sim N(b, 1)$. $$ m = 2 E[U] = 2a $$",
        "Let $U \\sim N(a, 1)$.\n\nNow let $U \\sim N(b, 1)$. $$ m = 2 E[U] = 2b $$",
    ),
    "a base in words": (
        r"We take logarithms to base $c$. $$ \frac{d}{du} \log u = \frac{1}{u} $$",
        r"We take logarithms to base $c$. $$ r = \log(uv) = \log u + \log v $$",
    ),
    "a base that is not e": (
        r"The base of $\log$ is $3$. $$ r = \exp(\log u) = u $$",
        r"Logarithms are to base $e$. $$ r = \exp(\log u) = u $$",
    ),
    "a derivative of what seems constant": (
        r"Let $G = (a + b)^2$. $$ c \frac{\partial G}{\partial s} = 2 c (a + b) \partial_s (a + b) $$",
        r"Let $G = (a + s)^2$. $$ c \frac{\partial G}{\partial s} = 2 c (a + s) \partial_s (a + s) $$",
    ),
    "a sum of such derivatives": (
        r"$$ \frac{\partial a^2}{\partial s} + \frac{\partial (ab)}{\partial s} = 7 \frac{\partial a^3}{\partial s} $$",
        r"$$ \frac{\partial s^2}{\partial s} + \frac{\partial (ab)}{\partial s} = 2s $$",
    ),
    "a variance of what seems constant": (
        r"Let $c$ and $k$ be constants. $$ v = \mathrm{Var}(c k) = c \mathrm{Var}(k + c) $$",
        r"Let $c$ be a constant. $$ v = \mathrm{Var}(c U) = c^2 \mathrm{Var}(U + c) $$",
    ),
    "an unchecked equation that makes both sides zero": (
        r"Suppose $a + b = c$. Hence $$ h(a) \cdot k = m . $$ Also, it follows that $$ a k + b k = g^2 - r . $$"
        r" So $$ z = 2 (a k + b k - g^2 + r) = 5 (a k + b k - g^2 + r) $$",
        r"Suppose $a + b = c$. Hence $$ h(a) \cdot k = m . $$ Also, it follows that $$ a k + b k = g^2 - r . $$"
        r" So $$ z = 2 (a k + b k) = 2 (g^2 - r) $$",
    ),
    "a function of its inverse": (
        r"$$ r = 2 F^{-1}(F^{-1}(u)) = 2u $$",
        r"$$ r = 2 F(F^{-1}(u)) = 2u $$",
    ),
    "an integral of what is not known to be a density": (
        r"$$ r = \int_{-\infty}^\infty 2 g(u) du = 2 $$",
        r"$$ r = \int_{-\infty}^\infty 2 f_U(u) du = 2 $$",
    ),
    "a derivative at the point that was solved for": (
        r"Let $G = (u - c)^2$. We solve $2u = 2c$, so $u = c$. $$ r = 1 - \frac{dG}{du} = 1 + 2(u - c) $$",
        r"Let $G = (u - c)^2$. We solve $2u = 2c$, so $u = c$. $$ r = 1 - \frac{dG}{du} = 1 - 2(u - c) $$",
    ),
    "a derivative that is set to zero before it is worked out": (
        r"Let $G(t) = t^3 - 12t$. We need $$ 0 = \frac{d}{dt} G(t) = 6t^2 - 24 $$",
        r"Let $G(t) = t^3 - 12t$. We need $$ 0 = \frac{d}{dt} G(t) = 3t^2 - 12 $$",
    ),
    "an index from nowhere in a sum": (
        r"Let $c_i = k u$ and $T = \sum_{j=1}^m d_j$. $$ r = \sum_{i=1}^m 2 c_i = 2 \sum_{i=1}^m c_j $$",
        r"Let $c_i = k u$ and $T = \sum_{j=1}^m d_j$. $$ r = \sum_{i=1}^m 2 c_i = 2 \sum_{j=1}^m c_j $$",
    ),
}


@pytest.mark.parametrize(("false", "true"), TWINS.values(), ids=TWINS)
def test_only_the_true_twin_is_proved(review, false, true):
    assert review(false).steps[-1].verdict not in ("proved", "tested")
    assert review(true).steps[-1].verdict == "proved"
