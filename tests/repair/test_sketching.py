"""A sketch of an edited side has the terms that a full reading of it has."""

import pytest

from olsproof.interpret import Scope, Unreadable
from olsproof.read.formula import tokenize
from olsproof.repair.habits import Habits
from olsproof.repair.powers import power_drafts
from olsproof.repair.splicing import spliced
from olsproof.repair.sums import sign_drafts, sum_drafts
from olsproof.repair.symbols import symbol_drafts
from olsproof.terms import ShapeError, common_shape

STEPS = [
    (r"\sum_{j=1}^m (u_j - \bar{u})^2", r"\sum_{j=1}^m u_j^2 - 2\bar{u} \sum_{j=1}^m u_j + m \bar{u}^2"),
    (r"\sum_k a_k b_k + c", r"\sum_k a_k + b_k - \frac{c}{2} \ln 2t \, (1 - t)"),
    (r"\nabla_w \|Gw - h\|^2", r"2 G^\top (Gw - h)"),
    (r"E[(U - \mu)^2]", r"E(U - \mu)^2 + f(\mu)(1 - \mu) + |\mu - 1|"),
    (r"\int_0^1 e^{-rt} dt", r"\int_0^1 1 - rt + r^2 \, dt + e^{r(1 - r)} / 2r"),
    (r"\mathbf{P} \mathbf{q}", r"(\mathbf{P}^\top)^\top \mathbf{q} + \mathbf{0}"),
]


def in_full(context, sides):
    try:
        terms = next(context.readings(sides)).sides
        common_shape(terms[0], terms)
    except (Unreadable, ShapeError):
        return None
    return terms


@pytest.mark.parametrize("step", STEPS)
def test_a_sketch_agrees_with_the_full_reading(step):
    left, right = map(tokenize, step)
    scope = Scope()
    scope.observe([left, right], ["="])
    context = scope.here()
    habits = Habits(right, left, (), (), context.parser)
    side, sketcher = habits.side, context.sketcher((left, right))
    readable = 0
    for draft in (*symbol_drafts(habits), *sign_drafts(side), *sum_drafts(side), *power_drafts(habits, True)):
        sides = left, spliced(right, draft.splices)
        if sketch := sketcher.reading(sides):
            assert sketch.sides == in_full(context, sides)
            readable += 1
        elif in_full(context, sides):
            assert not next(context.readings(sides)).refutable  # only a guess at other shapes is lost
    assert readable > 5
