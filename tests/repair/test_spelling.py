"""An edit leaves valid LaTeX that says what was checked, through macros, bare arguments and row breaks."""

import pytest

from olsproof.interpret.parser import Parser
from olsproof.read.formula import tokenize
from olsproof.repair.copies import copy_drafts
from olsproof.repair.habits import Habits
from olsproof.repair.numbers import digit_drafts, number_drafts
from olsproof.repair.powers import power_drafts
from olsproof.repair.products import coefficient_drafts, missing_factor_drafts, plain_factors, product_drafts
from olsproof.repair.splicing import edits_of, spliced
from olsproof.repair.sums import sign_drafts, sum_drafts
from olsproof.repair.symbols import rare_symbol_drafts, symbol_drafts

SIDES = [
    r"y_{i1} - 3 y_{2j} \cdot 4 + \frac{k^2 5}{7 - m}",
    r"\frac12 \alpha x^2 - \frac a b \left( y_i + \hat\beta_{0} \right)",
    r"\sum_{k=1}^n \sqrt2\,\bar x_k^{-1} + e^{-\lambda t}\mathbf X^\top\mathbf{y}",
    r"\begin{bmatrix} 12 & -\mu \\ \tfrac{1}{n} & \|v\|^2 \end{bmatrix}' \cdot \tilde z_j",
    r"\ln\Big[1 + \exp(\sum_j w_j)\Big] - \overline{x}\,\overline y + 3\binom nk",
]


def every_draft(habits):
    yield from symbol_drafts(habits)
    yield from rare_symbol_drafts(habits)
    yield from sign_drafts(habits.side)
    yield from sum_drafts(habits.side)
    yield from coefficient_drafts(habits.side, [2])
    yield from product_drafts(habits, has_matrices=True)
    yield from missing_factor_drafts(habits.side, plain_factors(habits), has_matrices=True)
    yield from copy_drafts(habits)
    yield from power_drafts(habits, has_matrices=True)
    yield from number_drafts(habits)
    yield from digit_drafts(habits.side)


@pytest.mark.parametrize("text", SIDES)
def test_the_written_edit_reads_as_the_tokens_that_were_tried(text):
    side = tokenize(text)
    drafts = list(every_draft(Habits(side, tokenize(r"\gamma^T u_m + 25"), (), (), Parser())))
    assert len(drafts) > 100
    for draft in drafts:
        edited = text
        for edit in reversed(edits_of(draft.splices)):
            edited = edited[: edit.span.column - 1] + edit.new + edited[edit.span.end_column - 1 :]
        tried = spliced(side, draft.splices)
        assert [token.text for token in tokenize(edited)] == [token.text for token in tried], edited


def test_a_command_is_kept_apart_from_the_next_letter(mend):
    assert mend(r"\alpha(u + v) = \alpha u + uv").text == r"\alpha(u + v) = \alpha u + \alpha v"


def test_a_bare_argument_gains_braces_when_it_grows(mend):
    assert mend(r"u^9 \cdot u = u^9").text == r"u^9 \cdot u = u^{10}"


def test_a_macro_is_reused_and_its_body_is_left_alone(mend):
    macros = r"\newcommand{\tp}{^{\top}}\newcommand{\mat}[1]{\mathbf{#1}}"
    shapes = r"\mat{A}, \mat{B} \in \mathbb{R}^{k \times k}"
    mended = mend(r"(\mat{A}\mat{B})\tp = \mat{B}\tp\mat{A}", shapes, macros=macros)
    assert mended.text == r"(\mat{A}\mat{B})\tp = \mat{B}\tp\mat{A}\tp"


def test_an_argument_that_a_macro_uses_twice_is_not_edited_in_one_use(mend):
    mended = mend(r"uv + w = \sq{u} + w", macros=r"\newcommand{\sq}[1]{#1 \cdot #1}")
    assert r"\sq{v}" not in mended.text


def test_a_row_break_survives_an_edit(mend):
    broken = r"\begin{aligned} (u + v)^2 &= u^2 + 2uv \\ &\quad @ v^2 \end{aligned}"
    assert mend(broken.replace("@", "-")).text == broken.replace("@", "+")
