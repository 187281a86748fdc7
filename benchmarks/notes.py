"""Lecture notes of any length, for timing. Sections differ in their letters and numbers, so no two steps are alike."""

from __future__ import annotations

from itertools import count
from random import Random
from string import Template

_SECTIONS = (
    r"""## Penalised mean @number

Let $@{x}_1, \dots, @{x}_n$ be data. We shrink their mean towards zero,
and measure the fit of a constant $@a$ by

$$
L_{@number} = \sum_{i=1}^n (@{x}_i - @a)^2 + @k @a^2.
$$

Its slope is found term by term:

$$
\begin{aligned}
\frac{\partial L_{@number}}{\partial @a} &= -2 \sum_{i=1}^n (@{x}_i - @a) + @twice @a \\
&= -2 \sum_{i=1}^n @{x}_i + 2 n @a @sign @twice @a
\end{aligned}
$$

The penalty thus acts like a few more points at the origin.
""",
    r"""## Completing the square @number

A quadratic is easiest to read once its square is complete.
For any real $@a$ and $@b$,

$$
\begin{aligned}
(@a + @k @b)^2 - @twice @a @b &= (@a + @k @b)(@a + @k @b) - @twice @a @b \\
&= @a^2 + @twice @a @b + @square @b^2 - @twice @a @b \\
&= @a^2 @sign @square @b^2.
\end{aligned}
$$

Both terms are squares, which settles the sign.
""",
    r"""## A quadratic form @number

Let $@A$ be a symmetric matrix, and let $u$ and $v$ be vectors.
The two cross terms are then equal:

$$
\begin{aligned}
(u + @k v)^T @A (u + @k v) &= u^T @A u + @k u^T @A v + @k v^T @A u + @square v^T @A v \\
&= u^T @A u @sign @twice u^T @A v + @square v^T @A v.
\end{aligned}
$$

We use this whenever a loss is expanded round its minimum.
""",
    r"""## A change of scale @number

Let $@X$ be a random variable. A shift leaves its spread alone,
and a factor comes out squared:

$$
\begin{aligned}
\mathrm{Var}(@k @X + @number) &= E[(@k @X + @number)^2] - E[@k @X + @number]^2 \\
&= @square (E[@X^2] - E[@X]^2) \\
&= @sign @square \mathrm{Var}(@X).
\end{aligned}
$$

So a standard deviation has the units of the data.
""",
)
_SECTIONS_PER_SLIP = 9


class _Section(Template):
    delimiter = "@"


def lecture(lines: int, seed: int = 0) -> str:
    """Whole sections, as many as reach so many lines. One in nine has a wrong sign."""
    random, text = Random(seed), f"# Lecture {seed}\n"
    for number in count(1):
        if text.count("\n") >= lines:
            break
        k = random.randrange(2, 100)
        a, b = random.sample("abcrs", 2)
        letters = {"a": a, "b": b, "x": random.choice("xyz"), "A": random.choice("ABM"), "X": random.choice("UVW")}
        sign = "-" if number % _SECTIONS_PER_SLIP == 2 else "+"
        section = _Section(_SECTIONS[(number - 1) % len(_SECTIONS)])
        text += "\n" + section.substitute(letters, number=number, k=k, twice=2 * k, square=k * k, sign=sign)
    return text
