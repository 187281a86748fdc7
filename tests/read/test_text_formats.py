import json

import pytest

from olsproof.read.document import Comment, Heading, Maths, Prose

MARKDOWN = {
    "delimiters": (r"$a=1$, \(b=2\), $`c=3`$ and \[d=4\]", ["a = 1", "b = 2", "c = 3", "d = 4"]),
    "doubled backslashes": (r"So \\(a \in \\{1\\}\\).", [r"a ∈ \{1\}"]),
    "blanks inside dollars": ("Take $ a = 1 $ here.", ["a = 1"]),
    "environment": ("\\begin{align}\na &= 1\n\\end{align}", ["a = 1"]),
    "prices": ("Tea is $3 and cake = $4, or $3-$4 = \\$1 more; so $t = 3$.", ["t = 3"]),
    "code spans": ("Type `$a=1$` or ``a`$b=2$`` to get $c=3$.", ["c = 3"]),
    "fences": ("~~~\n$a=1$\n~~~\n````md\n```\n$b=2$\n```\n````\n```math\nc=3\n```", ["c = 3"]),
    "indented code": ("Type:\n\n    $a=1$\n\n1. Item\n\n    $$b=2$$", ["b = 2"]),
    "html": ("<!-- $a=1$ -->\n<pre>$b=2$</pre> <b>$c=3$</b>", ["c = 3"]),
    "struck out": ("~~$a=1$~~ <del>$b=2$</del> <s>$d=4$</s> <span>$c=3$</span>", ["c = 3"]),
    "maths in a script": ('<script type="math/tex; mode=display">a=1</script>', ["a = 1"]),
    "two equations in a directive": ("```{math}\na=1\n\nb=2\n```", ["a = 1", "b = 2"]),
    "side broken over displays": ("$$a = b +$$\n\n$$c$$\n$$- d$$\n$$-e = 1$$", ["a = b+c-d", "-e = 1"]),
    "blanks to fill in": ("$2+3=$\n\n$4+5=$", ["2+3 =", "4+5 ="]),
    "block quote": ("> $$\n> a = 1\n> + b\n> $$", ["a = 1+b"]),
    "stray display": ("Cheap ($$) food.\n\nWe all know that it holds:\n\n$$a=1$$", ["a = 1"]),
    "comment and percent": ("$$a = 5% + b % draft: + c\n$$", [r"a = 5\%+b"]),
    "escaped underscore": (r"$a\_1 = b \* c$", ["a_1 = b*c"]),
    "myst": ("````{note}\n{math}`a=1`\n```{code-cell}\n$b=2$\n```\n````\n% $c=3$\n$d=4$", ["a = 1", "d = 4"]),
    "chunk": ("```{r setup}\nd$a = d$b\n```\n`r d$a` is $c=3$", ["c = 3"]),
    "table": ("| $a=1$ | $5 |\n|---|---|\n| $b=2$ | $6 |", ["a = 1", "b = 2"]),
    "macros in a formula": ("$$\\newcommand{\\k}{2}$$\n\n$a=\\k$", ["a = 2"]),
    "macros in the text": ("\\newcommand{\\k}{2}\n\n$a=\\k$", ["a = 2"]),
    "myst macros": ("---\nmath:\n  '\\k': '\\frac{#1}{2}'\n---\n$a=\\k b$", [r"a = \frac{b}{2}"]),
    "pandoc macros": ('---\nheader-includes:\n  - "\\\\newcommand{\\\\k}{2}"\n---\n$a=\\k$', ["a = 2"]),
    "mathjax macros": ('<script>MathJax={tex:{macros:{k:["\\\\hat{#1}",1]}}}</script>\n$a=\\k b$', [r"a = \hat{b}"]),
}
PLAIN = {
    "bare lines": ("So we get\n\n\\bar{u} = 1 \\\\\n= v\nw^2 = 4\n\nas promised.", [r"\bar{u} = 1 = v", "w^2 = 4"]),
    "bare system": ("\\begin{cases}\nu = 1 \\\\\nv = 2\n\\end{cases}", ["u = 1", "v = 2"]),
    "no commands": ("Expand:\n(u + 1)^2 = u^2 + 2u + 1\nand solve\n2u = 4", ["(u+1)^2 = u^2+2u+1", "2u = 4"]),
    "program": ("import math\nn = 3\nu = math.sqrt(n)\n    k = k + 1\nd$u = d$v + 1\nz = u ** 2", []),
    "sentences": ("We know that u = 1 here.\n答案是 u = 1", []),
}
RST = {
    "roles": (":math:`a=1`, `b=2`:math:, $c=3$ and ``$d=4$``", ["a = 1", "b = 2", "c = 3"]),
    "directive": (".. math::\n   :label: p\n\n   a &= 1 \\\\\n   &= b\n\n   c = 3\n\nText", ["a = 1 = b", "c = 3"]),
    "one line": (".. math:: a = 1\n\nText $b=2$", ["a = 1", "b = 2"]),
    "in a note": (".. note::\n\n   .. math::\n\n      a = 1\n\n   So $b=2$.", ["a = 1", "b = 2"]),
    "default role": (".. default-role:: math\n\n`a=1` and :ref:`b=2` and `c=3 <u>`_", ["a = 1"]),
    "code": ("Run::\n\n  $a=1$\n\n.. code:: sh\n\n  $b=2$\n\n.. old\n   $c=3$\n\n>>> '$d=4$'\n\n$e=5$", ["e = 5"]),
}
CASES = {
    f"{suffix}: {name}": (suffix, *case)
    for suffix, cases in (("md", MARKDOWN), ("txt", PLAIN), ("rst", RST))
    for name, case in cases.items()
}


def test_a_child_chunk_is_included(read, statements):
    document = read("Rmd", '```{r, child = "part.Rmd"}\n```\n$b = \\k$', load=lambda _: rb"$\def\k{2} a = 1$")
    assert statements(document) == ["a = 1", "b = 2"]


@pytest.mark.parametrize(("suffix", "text", "expected"), CASES.values(), ids=CASES)
def test_what_is_maths(read, statements, suffix, text, expected):
    assert statements(read(suffix, text)) == expected


@pytest.mark.parametrize(
    ("suffix", "text", "label"),
    [
        ("qmd", "$$a=1$$ {#eq-p}", "eq-p"),
        ("md", "$$\na=1\n$$ (p)", "p"),
        ("md", "```{math}\n:label: p\na=1\n```", "p"),
        ("md", "$$a=1$$\n:eqlabel:`p`", "p"),
        ("Rmd", "\\begin{equation} a=1 (\\#eq:p) \\end{equation}", "p"),
        ("rst", ".. math::\n   :label: p\n\n   a=1", "p"),
    ],
)
def test_labels(read, suffix, text, label):
    (maths,) = (block for block in read(suffix, text).blocks if isinstance(block, Maths))
    assert maths.statements[0].labels == (label,)


def test_references_and_offsets_of_prose(read):
    text = "By **both** `x` \\eqref{p} and @eq-q or {eq}`r`, we are done."
    (prose,) = read("md", text).blocks
    assert isinstance(prose, Prose)
    assert prose.references == ("p", "eq-q", "r")
    assert prose.text.split()[:3] == ["By", "both", r"\eqref{p}"]
    assert prose.text.index("done") == text.index("done")


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        ("md", "# A\n\nB\n---\n\n**Lemma 2 (Ada).** So\n\n*Proof.* It", ["section 1", "section 2", "theorem", "proof"]),
        ("md", "Examples are good.\n\n**Proof of concept** is too\n\n证明：", ["proof"]),
        ("txt", "The slope\n\nWe get\n\nu = 1\n\nIt is done.\n\nAn example\n\nTake two.", ["section 1", "section 1"]),
        ("qmd", "::: {#thm-a}\nSo\n:::\n::: {.proof}\nIt\n:::", ["theorem", "end", "proof", "end"]),
        ("md", "```{prf:example}\n:label: a\nSo\n```", ["example", "end"]),
        ("rst", "===\nOne\n===\n\nTwo\n---\n\n.. proof:theorem::\n\n   So", ["section 1", "section 2", "theorem"]),
    ],
)
def test_headings(read, suffix, text, expected):
    headings = [block for block in read(suffix, text).blocks if isinstance(block, Heading)]
    assert ["end" if h.closes else f"{h.kind} {h.level or ''}".strip() for h in headings] == expected


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("md", "So <!-- olsproof: assume u > 0 --> it is"),
        ("md", "[//]: # (olsproof: assume u > 0)\n"),
        ("md", "% olsproof: assume u > 0\nSo"),
        ("md", "$$\na = 1 % olsproof: assume u > 0\n$$"),
        ("txt", "% olsproof: assume $u > 0$"),
        ("rst", ".. olsproof: assume u > 0\n\nSo"),
        ("tex", "So % olsproof: assume u > 0\nit is"),
        ("tex", "\\[ a = 1 % olsproof: assume u > 0\n\\]"),
    ],
)
def test_comments_speak_to_olsproof(read, suffix, text):
    (comment,) = (block for block in read(suffix, text).blocks if isinstance(block, Comment))
    assert (comment.word, comment.argument.strip("$")) == ("assume", "u > 0")
    assert [text[token.start : token.end] for token in comment.blocks[0].tokens] == ["u", ">", "0"]


def test_a_notebook_counts_all_cells_and_reads_the_markdown_ones(read):
    cells = [
        {"cell_type": "markdown", "source": "$\\def\\k{2}$"},
        {"cell_type": "code", "source": ["'$a=1$'"]},
        {"cell_type": "markdown", "source": ["Text\n", "😀 $b=\\k$"]},
    ]
    (maths,) = (block for block in read("ipynb", json.dumps({"cells": cells})).blocks if isinstance(block, Maths))
    assert maths.statements[0].step_span(0)[1:] == (2, 4, 2, 8, 3)
    assert maths.tokens[-1].text == "2"


def test_macros_from_the_settings(read, statements):
    assert statements(read("md", r"$a = \half b$", macros={"half": "#1/2"})) == ["a = b/2"]
