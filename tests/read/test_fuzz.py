"""Random text never raises, and whatever is read from it stands where it says. `FUZZ_ROUNDS` makes the run longer."""

import os
import random

import pytest

from olsproof.read.document import Maths, Prose
from olsproof.read.formula import read_formula

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "600"))
MATHS_PIECES = r"""
    a b x 1 23 0.5 . = = = < > + - , ; : ^ _ ' { } { } ( ) [ ] | & && \\ \\ \left \right \left. \right. \left\{ \big
    \lvert \rvert \frac \sqrt \over \text \text{if} \text{so} \text{(by)} \text{} \text{$ $ \mathrm \mathbf \bf \not
    \quad \, \overset \underset \underbrace \overset{1}{=} \begin \end \begin{cases} \end{cases} \begin{aligned}
    \end{aligned} \begin{array} \end{array} \label{p} \tag \eqref{p} \to \iff \forall \because \dots \in \def \let
    \newcommand \m #1 \pdv \abs \only \color \kern \prime \qed \intertext % \ σ̂ ² ̂ 其中 ½ 𝐱 ＝ (1)
"""
MARKUP_PIECES = r"""
    $ $ $$ $$ \[ \] \( \) ` ``` ```math ```{note} ::: ~~~ <!-- --> olsproof: # --- > * **Proof:** word :math:` ..
    math:: :: :label: <script> </script> macros: {% \begin{align} \end{align} \begin{proof} \begin{document} \iffalse
    \else \fi \verb \section \input \documentclass \newenvironment \newtheorem \textbf \def\m{\[} \def\m#1{}
    ![ ^[ [^1]: !!! |---| <details> </details> \footnote \begin{tabular} \end{tabular} \begingroup
    \newif \excludecomment
"""
MATHS = MATHS_PIECES.split()
MARKUP = MARKUP_PIECES.split() + ["\n", "\n\n", "\n    "] * 6


def noise(chance, pieces):
    return "".join(chance.choice(pieces) + chance.choice(("", " ")) for _ in range(chance.randrange(1, 30)))


def check_places(maths):
    for token in maths.tokens:
        assert maths.start <= token.start <= token.end <= maths.end
        if token.literal and token.kind == "number" and maths.source.text.isascii():
            assert maths.source.text[token.start : token.end] == token.text
    for statement in maths.statements:
        assert len(statement.sides) == len(statement.signs) + 1
        assert all(statement.step_span(link)[1:3] >= statement.span[1:3] for link in range(len(statement.signs)))


def test_formulas():
    chance = random.Random(1)
    for _ in range(5 * ROUNDS):
        check_places(read_formula(noise(chance, MATHS)))


@pytest.mark.parametrize("suffix", ["md", "txt", "rst", "tex"])
def test_documents(read, suffix):
    chance = random.Random(2)
    for _ in range(ROUNDS):
        text = noise(chance, MATHS + MARKUP * 2)
        for block in read(suffix, text).blocks:
            assert block.span.line >= 1
            if isinstance(block, Maths):
                check_places(block)
            elif isinstance(block, Prose):
                typed = text[block.start : block.start + len(block.text)]
                assert all(kept == was or kept.isspace() for kept, was in zip(block.text, typed, strict=True))


def test_no_token_of_a_chain_is_lost():
    """Whatever the layout, each letter ends up in one side."""
    chance = random.Random(3)
    joints = ["+", "-", "=", "&=", r"\\ &=", r"\\ &+", r"+ \\", r"\\", r"\quad", ",", r"\quad\text{(so)}\quad +", "&"]
    for _ in range(ROUNDS):
        letters = chance.sample("ABCDEFGH", 8)
        latex = " ".join(f"{letter} {chance.choice(joints)}" for letter in letters)
        statements = read_formula(latex).statements
        sides = [side for host in statements for statement in (host, *host.qualifiers) for side in statement.sides]
        assert sorted(token.text for side in sides for token in side if token.kind == "letter") == sorted(letters)
