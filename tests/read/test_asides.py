"""The formulas of one box share a number, and those in the running text have none."""

import pytest

from olsproof.read.document import Heading, Maths

CASES = {
    "callout": ("qmd", "$a$\n\n::: {.callout-tip}\n## Title\n$b$\n\n::: inner\n$c$\n:::\n$d$\n:::\n$e$", "01110"),
    "layout": ("qmd", "::: {.column}\n$a$\n:::\n::: {#thm-a}\n$b$\n:::", "00"),
    "directives": ("md", "```{note}\n$a$\n```\n$b$\n```{warning}\n$c$\n```", "102"),
    "MkDocs": ("md", "!!! note\n\n    $a$\n\n    $b$\n\n$c$", "110"),
    "GitHub": ("md", "> [!NOTE]\n> $a$\n\n> $b$", "10"),
    "HTML": ("md", "<details>\n\n$a$\n\n</details> $b$", "10"),
    "footnotes": ("md", "$a$ ^[for $b[0]$] $c$\n\n[^1]: $d$\nand $e$\n[^2]: $f$\n\n$g$", "0102230"),
    "caption": ("md", "![at $a \\in [0, 1)$](plot.png) $b$", "10"),
    "table": ("md", "| $a$ | $b$ |\n| --- | :-: |\n| $c$ | $d$ |\n\n$e$ | $f$", "113300"),
    "LaTeX notes": ("tex", r"$a$\footnote{if $b$ \emph{or} $c$} $d$ \caption[short]{$e$}", "01102"),
    "LaTeX table": ("tex", r"\begin{tabular}{ll} $a$ & $b$ \\ $c$ \end{tabular} $d$ \\ $e$", "11200"),
    "admonition": ("rst", ".. note:: :math:`a`\n\n   .. math:: b\n\n:math:`c`\n\n.. [1] :math:`d`", "1102"),
}


@pytest.mark.parametrize(("suffix", "text", "expected"), CASES.values(), ids=CASES)
def test_each_aside_has_its_number(read, suffix, text, expected):
    assert "".join(str(block.aside) for block in read(suffix, text).blocks if isinstance(block, Maths)) == expected


def test_the_title_of_a_callout_starts_no_section(read):
    blocks = read("qmd", "::: {.callout-note}\n## Inside\n:::\n\n## Outside\n::: tip\n## Proof\n:::").blocks
    headings = [(block.kind, block.title) for block in blocks if isinstance(block, Heading)]
    assert headings == [("section", "Outside"), ("proof", "Proof")]


def test_an_assumption_is_no_remark(read):
    blocks = read("tex", r"\newtheorem{asm}{Assumption} \begin{asm}\end{asm} \begin{axiom}\end{axiom}").blocks
    assert [block.kind for block in blocks if isinstance(block, Heading)] == ["assumption"] * 4
