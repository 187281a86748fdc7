"""Questions that one point answers: do the facts hold together, what is a term's value, does a variant hold."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from copy import copy
from functools import partial

from flint import ctx

from olsproof.terms import Fact, Relation, ShapeError, Term, common_shape

from .examples.display import term_for
from .judge import Verdict, judge
from .planning.problem import problem_of
from .planning.survey import has_feature, is_counted
from .points.evaluator import Evaluator
from .points.instances import instances
from .points.point import Point, Regime
from .schedule import FIRST
from .solving.search import ATTEMPTS, Search
from .values.arithmetic import PRECISION, Lifted
from .values.budget import CLOSED_WORK, GLANCING_WORK, PIECE_WORK, SATISFYING_WORK, TRIAL_WORK, Budget
from .values.failures import TooLarge, Undefined, Unsupported

PROBE_ATTEMPTS = 8
FULL_DIGITS = 30
_CANNOT = (Unsupported, Undefined, ShapeError, RecursionError)


class Probe:
    """One sample for a claim and its premises, on which to try many variants of that claim.

    Unless it is `patient`, it takes no more work than a `probe`.
    """

    def __init__(self, claim: Relation, given: Sequence[Fact] = (), *, patient: bool = True) -> None:
        self._scope: Evaluator | None = None
        with contextlib.suppress(*_CANNOT), ctx.workprec(PRECISION):
            problem = copy(problem_of(claim, given))  # the variants add to its survey
            try:
                self._scope = _sample(Search(problem, claim, Budget(PIECE_WORK, GLANCING_WORK)), claim)
            except TooLarge:
                if patient:
                    self._scope = _sample(Search(problem, claim, Budget(TRIAL_WORK)), claim)

    def _scope_for(self, subject: Relation | Term) -> Evaluator:
        if self._scope is None:
            raise Undefined
        self._scope.budget.renew(self._scope.budget.piece)
        self._scope.problem.survey = self._scope.problem.survey.including(subject)
        return self._scope

    def holds(self, variant: Relation) -> bool | None:
        """Whether a variant holds at the sample. It is a filter: unlike `probe`, it trusts numerical estimates."""
        try:
            with ctx.workprec(PRECISION):
                if has_feature(variant, "matrices"):
                    common_shape(variant.left, (variant.left, variant.right))
                scope = self._scope_for(variant)
                return judge(scope.point, variant, scope=scope).holds
        except ShapeError:
            return False
        except _CANNOT:
            return None

    def value(self, term: Term) -> Term | None:
        """A term's value at the sample, in the form that `value_of` gives."""
        try:
            with ctx.workprec(PRECISION):
                value = self._scope_for(term).value(term)
                return None if isinstance(value, Lifted) else term_for(value, FULL_DIGITS)
        except _CANNOT:
            return None


def _sample(search: Search, claim: Relation) -> Evaluator | None:
    """A point at which the claim is defined, or else one that only meets the premises."""
    found = search.find(FIRST, PROBE_ATTEMPTS, partial(judge, claim=claim))
    found = found or search.find(FIRST, PROBE_ATTEMPTS, lambda point: Verdict(None, Evaluator(point)))
    return found and found[1].scope


def value_of(term: Term, given: Sequence[Fact] = ()) -> Term | None:
    """The `Num`, or `Matrix` of them, that a term equals under the facts; None if it is undefined or not determined.

    An irrational value has 30 digits and a `slack`.
    """
    try:
        with ctx.workprec(PRECISION):
            search = Search(problem_of(term, given), term, Budget(CLOSED_WORK))
            values = []
            for style in ("unit", "signed", "positive"):
                found = search.find(Regime(style), PROBE_ATTEMPTS, lambda point: Evaluator(point).value(term))
                if found is None or isinstance(found[1], Lifted):
                    return None
                values.append(term_for(found[1], FULL_DIGITS))
                if not found[0].cells:
                    break
            return values[0] if len(set(values)) == 1 else None
    except _CANNOT:
        return None


def satisfiable(facts: Sequence[Fact]) -> bool | None:
    """Whether some point meets all the facts, with their terms defined. False means that a search found none."""
    try:
        with ctx.workprec(PRECISION):
            problem = problem_of(None, facts)
            if not problem.can_be_met():
                return None
            search = Search(problem, None, Budget(PIECE_WORK, SATISFYING_WORK))
            regimes = (Regime("unit"), Regime("signed"), Regime("positive", large=True), Regime("whole"))
            try:
                return any(search.find(regime._replace(quick=True), ATTEMPTS, _rules_are_defined) for regime in regimes)
            except Unsupported:
                return False if search.rejected >= ATTEMPTS else None
    except _CANNOT:
        return None


def _rules_are_defined(point: Point) -> None:
    scope = Evaluator(point)
    for rule, spans in point.problem.premises.rules.items():
        for bound in instances(scope, spans, range(1, 3)):
            try:
                scope.value(rule.head, bound)
            except Undefined:
                if all(map(is_counted, spans)):
                    raise
