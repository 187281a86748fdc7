"""A point at which a claim fails, as a reader sees it."""

from __future__ import annotations

import contextlib
import math
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from flint import arb, ctx, fmpq

from olsproof.evaluate.judge import FINE, Verdict, confirmed
from olsproof.evaluate.planning.arbitrary import Arbitrary
from olsproof.evaluate.planning.hidden import is_hidden
from olsproof.evaluate.points.evaluator import Evaluator
from olsproof.evaluate.points.point import Indices, Point
from olsproof.evaluate.values.arithmetic import MATRICES, PRECISION, Lifted, Value, is_nil, magnitude, subtract
from olsproof.evaluate.values.failures import Undefined, Unsupported
from olsproof.evaluate.values.random_values import Random, joint_outcomes
from olsproof.printing import text
from olsproof.terms import ONE, PLUS_MINUS, ZERO, Add, Mul, Num, Relation, Term, Var, children, is_scalar, subterms

from .display import DIGITS, row_of, term_for, with_values
from .shrinking import SHRINKING_WORK, Shrinker

REFINING_WORK = 10_000
MAX_WORKED_NODES = 60
MAX_LISTED_OUTCOMES = 16


class Counterexample:
    """It is shrunk when it is first read, so one that is never shown costs nothing."""

    def __init__(self, claim: Relation, point: Point, verdict: Verdict) -> None:
        self._claim, self._point, self._found = claim, point, verdict

    @cached_property
    def _verdict(self) -> Verdict:
        with ctx.workprec(PRECISION):
            shrinker = Shrinker(self._claim, self._point, self._found)
            shrinker.shrink()
            verdict = shrinker.verdict
            if verdict.scope.analyst.guessed:
                verdict = self._found
                shrinker.point.budget.renew(REFINING_WORK)
                with contextlib.suppress(Unsupported):
                    verdict = confirmed(shrinker.point, self._claim, (FINE,)) or verdict
            verdict.scope.budget.renew(SHRINKING_WORK)
            return verdict

    @cached_property
    def values(self) -> tuple[tuple[Term, Term], ...]:
        """Each symbol with its value. A family's members from 1 on are one row, under the family's bare name."""
        scope, bound = self._verdict.scope, self._verdict.bound
        families: dict[Var, dict[Indices, Value]] = {variable: {(): value} for variable, value in bound.items()}
        for (symbol, indices), value in self._shown().items():
            families.setdefault(symbol, {})[indices] = value
        pairs: list[tuple[Term, Term]] = []
        with ctx.workprec(PRECISION), contextlib.suppress(Undefined, Unsupported):
            for symbol in sorted(families, key=lambda symbol: not scope.point.is_whole(symbol)):
                pairs += _listed(symbol, families[symbol])
            pairs += map(self._formula, scope.applied)
        return tuple(pairs)

    def _shown(self) -> dict[tuple[Var, Indices], Value]:
        """What was drawn or solved for. Random values are spread over the same outcomes, so that they line up."""
        scope = self._verdict.scope
        shown = {}
        for (symbol, indices), value in scope.known.items():
            stated = any(one not in scope.premises.rules for one in scope.premises.definitions.get(symbol, ()))
            drawn = (symbol, indices, ()) in scope.point.cells
            if not is_hidden(symbol) and (drawn or not stated) and symbol not in scope.premises.laws:
                shown[symbol, indices] = value
        randoms = {member: value for member, value in shown.items() if isinstance(value, Random)}
        listed: dict[tuple[Var, Indices], Value] = {}
        with contextlib.suppress(Unsupported):
            axes, outcomes = joint_outcomes(list(randoms.values()))
            if len(outcomes) <= MAX_LISTED_OUTCOMES:
                columns = zip(randoms, zip(*outcomes, strict=True), strict=True)
                listed = {member: Random({(axes, ()): list(column)}, scope.spend) for member, column in columns}
        return {m: listed.get(m, v) for m, v in shown.items() if not isinstance(v, Random) or not v.laws()}

    def _formula(self, function: Arbitrary) -> tuple[Term, Term]:
        scope, head = self._verdict.scope, function.head
        pairs = zip(scope.coefficients(function), function.shapes(), strict=True)
        parts = [_scaled(term_for(weight), shape) for weight, shape in pairs if not is_nil(weight)]
        if not parts:
            return head, ZERO
        formula = parts[0] if len(parts) == 1 else Add(tuple(parts))
        for factor in function.envelope if scope.problem.decaying else ():
            formula = _scaled(formula, factor)
        return head, formula

    @cached_property
    def note(self) -> str:
        """What the values alone do not say."""
        scope, other = self._verdict.scope, self._verdict.other
        if other:
            with ctx.workprec(PRECISION), contextlib.suppress(Undefined, Unsupported):
                return self._second_point(scope, Evaluator(other))
        if any(isinstance(value, Random) for value in self._shown().values()):
            return "a random variable is listed by its values on equally likely outcomes"
        if scope.point.unconfirmed:
            return f"{text(next(iter(scope.point.unconfirmed)))} is checked here numerically, not exactly"
        return f"± is {'+' if scope.sign > 0 else '−'}" if PLUS_MINUS in subterms(self._claim.left) else ""

    def _second_point(self, here: Evaluator, there: Evaluator) -> str:
        claim = self._claim
        name, constant = ("difference", claim.left - claim.right)
        if claim.operator == "∝" and is_scalar(claim.left):
            name, constant = "ratio", claim.left / claim.right
        first, second = (text(term_for(scope.value(constant))) for scope in (here, there))
        moved = ", ".join(text(Relation("=", one, term_for(there.value(one)))) for one in claim.varying)
        return f"the {name} of the sides is {first} here, but {second} at {moved}"

    @property
    def left(self) -> tuple[Term, ...]:
        return self.worked(self._claim.left)

    @property
    def right(self) -> tuple[Term, ...]:
        return self.worked(self._claim.right)

    @property
    def _digits(self) -> int:
        """Enough to tell the sides apart."""
        scope, bound = self._verdict.scope, self._verdict.bound
        left, right = (scope.value(side, bound) for side in (self._claim.left, self._claim.right))
        gap = magnitude(subtract(left, right))
        closeness = magnitude(left) / gap if gap else 1
        return DIGITS if not 100 < closeness < 1e40 else int(math.log10(closeness)) + 3

    def worked(self, term: Term) -> tuple[Term, ...]:
        """The term with the values put in, if that is short and says something, and then its value."""
        scope, bound = self._verdict.scope, self._verdict.bound
        steps: list[Term] = []
        with ctx.workprec(PRECISION), contextlib.suppress(Undefined, Unsupported):
            value = scope.value(term, bound)
            if "rounding" in scope.problem.survey.features and type(value) is fmpq and value.q != 1:
                value = arb(value)  # beside decimals, a fraction is hard to compare
            steps.append(term if isinstance(term, Num) else term_for(value, self._digits))
            filled = with_values(scope, term, bound)
            if _size(filled) <= MAX_WORKED_NODES and filled not in (term, steps[0]):
                steps.insert(0, filled)
        return tuple(steps)


def _size(term: Term) -> int:
    return 1 + sum(map(_size, children(term)))


def _scaled(factor: Term, term: Term) -> Term:
    return factor if term == ONE else term if factor == ONE else Mul((factor, term))


def _listed(symbol: Var, members: dict[Indices, Value]) -> list[tuple[Term, Term]]:
    order = [(index,) for index in range(1, len(members) + 1)]
    plain = not any(isinstance(value, (Lifted, *MATRICES)) for value in members.values())
    if len(members) > 1 and plain and set(members) == set(order):
        return [(replace(symbol, indices=()), row_of([members[index] for index in order]))]
    return [
        (replace(symbol, indices=tuple(Num(Fraction(str(index))) for index in indices)), term_for(members[indices]))
        for indices in sorted(members)
    ]
