"""First-order conditions that are stated in words only: "setting this to zero gives ..."."""

from __future__ import annotations

from contextlib import suppress

from olsproof.interpret import Unreadable
from olsproof.read.tokens import Tokens
from olsproof.review.facts.chain import Chain
from olsproof.review.facts.ledger import Ledger
from olsproof.review.facts.mentions import derivatives_in, is_constant
from olsproof.review.recording import Recorder
from olsproof.review.text.steps import DERIVED, Line, Step
from olsproof.terms import ZERO, Apply, Derivative, Relation, Term, Var

MAX_DERIVATIVES = 4


class Stationary:
    def __init__(self, ledger: Ledger, recorder: Recorder) -> None:
        self._ledger, self._recorder = ledger, recorder
        self._waiting: list[tuple[Step, Chain]] = []  # the derivatives worked out since anything else was said
        self._objective: tuple[Step, Tokens] | None = None  # the function meant if no derivative was written

    def after(self, last: Step, chain: Chain) -> None:
        if chain.differentiates and chain.derived and not is_constant(_term(last, chain.sound)):
            self._waiting = [*self._waiting[1 - MAX_DERIVATIVES :], (last, chain)]
        elif last.line.passage.maths.display or chain.differentiates:
            self._waiting = []
        if not chain.differentiates and (last.line.passage.maths.display or self._objective is None):
            self._objective = last, chain.first

    def before(self, line: Line) -> None:
        step = next(line.steps(), None)
        if "set to zero" not in line.cues or step is None or derivatives_in(_term(step, step.left)):
            return
        for last, chain in self._waiting:
            with suppress(Unreadable):
                reading = next(last.context.readings([chain.first if chain.standing == "firm" else chain.sound]))
                (term,) = reading.sides
                self._recorder.suppose(last, reading, Relation("=", term, ZERO, last.context.ranges(term)))
        if not self._waiting and self._objective and line.cues & DERIVED:
            self._gradient_is_zero(*self._objective)
        self._waiting, self._objective = [], None

    def _gradient_is_zero(self, step: Step, side: Tokens) -> None:
        function = _term(step, side)
        if isinstance(function, Apply) and not function.shape and len(function.args) == 1:
            (variable,) = function.args
            if isinstance(variable, Var) and self._ledger.meaning_of(function):
                reading = next(step.context.readings([side]))
                self._recorder.suppose(step, reading, Relation("=", Derivative(function, variable), ZERO))


def _term(step: Step, side: Tokens) -> Term:
    try:
        return step.context.term(side)
    except Unreadable:
        return ZERO
