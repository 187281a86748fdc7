"""Testing a claim on samples that meet its premises."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from typing import Literal, NamedTuple

from flint import ctx

from olsproof.terms import INEQUALITIES, ZERO, Definition, Fact, Relation, ShapeError, symbol_of

from .examples.counterexample import Counterexample
from .judge import Verdict, confirmed, judge
from .planning.problem import Problem, problem_of
from .points.point import Point, Regime
from .schedule import FIRST, USUAL, further_regimes
from .solving.degeneracy import are_degenerate
from .solving.search import ATTEMPTS, Search
from .values.arithmetic import PRECISION
from .values.budget import EARNED_WORK, FURTHER_WORK, GLANCING_WORK, PIECE_WORK, TRIAL_WORK, WIDER_WORK, Budget
from .values.comparison import is_zero
from .values.failures import TooLarge, Undefined, Unsupported

MAX_MISSES = 2
ENOUGH = 4  # valid samples


class Trial(NamedTuple):
    status: Literal["held", "failed", "unsupported", "no samples"]
    reason: str = ""
    premises: tuple[Fact, ...] = ()
    counterexample: Counterexample | None = None


def trial(claim: Relation, given: Sequence[Fact] = ()) -> Trial:
    """Look for a point that meets all the facts and at which the claim is false."""
    return _run_of(claim, tuple(given)).result


def probe(claim: Relation, given: Sequence[Fact] = ()) -> bool | None:
    """Whether the claim holds at one sample, for little work. If it is False, the trial fails. None is no answer."""
    return _run_of(claim, tuple(given)).glance


def _guarded(stage: Callable[[], Trial | None]) -> Trial | None:
    try:
        with ctx.workprec(PRECISION):
            return stage()
    except Unsupported as limit:
        return Trial("unsupported", str(limit))
    except ShapeError:
        return Trial("unsupported", "the shapes do not fit")
    except RecursionError:
        return Trial("unsupported", "it is nested too deeply to evaluate")


class _Run:
    """A trial that can pause after its first sample. Each stage gives the result, or None if that is still open."""

    def __init__(self, claim: Relation, given: tuple[Fact, ...]) -> None:
        self._claim, self._given = claim, given
        self._held: list[Point] = []
        self._met: list[Point] = []  # these meet the premises, though the claim may not be defined there
        self._costly = False
        self._closed = False  # there is nothing to draw
        self._only_zeros = True
        self._undecided = self._misses = 0

    @cached_property
    def _problem(self) -> Problem:
        return problem_of(self._claim, self._given)

    @cached_property
    def glance(self) -> bool | None:
        if self._claim.operator == "=" and (early := _guarded(self._without_equations)):
            return early.status == "held" or None
        return False if self._first and self._first.status == "failed" else bool(self._held) or None

    @cached_property
    def result(self) -> Trial:
        early = self._first
        if early and early.reason == str(TooLarge()) and not self._search.rejected:
            early = _guarded(partial(self._start, Budget(TRIAL_WORK)))
        outcome = early or _guarded(self._finish) or Trial("held")
        return outcome._replace(premises=self._premises()) if outcome.status in ("held", "failed") else outcome

    def _without_equations(self) -> Trial | None:
        """Most links of a chain hold without the equations that come with them, and those are slow to meet."""
        if self._problem.premises.equations:
            with contextlib.suppress(Undefined):
                if judge(Point(self._problem, Budget(PIECE_WORK), FIRST, 0, {}, "usual"), self._claim).holds:
                    return Trial("held")
        return None

    @cached_property
    def _first(self) -> Trial | None:
        return _guarded(partial(self._start, Budget(PIECE_WORK, GLANCING_WORK)))

    def _start(self, budget: Budget) -> Trial | None:
        self._search = Search(self._problem, self._claim, budget)
        failure = self._sample(FIRST)
        return failure and self._failure(*failure)

    def _finish(self) -> Trial | None:
        """Most claims that get here are false or beyond reach, so each allowance is earned by the samples before."""
        self._search.budget.renew(EARNED_WORK if self._held else TRIAL_WORK)
        failure = self._first_failure(USUAL)
        if not failure:
            enough, budget = self._is_enough(), self._search.budget
            if enough:
                budget.left = min(budget.left, WIDER_WORK if self._claim.operator in INEQUALITIES else FURTHER_WORK)
            branched = any(point.branched for point in self._held)
            try:
                failure = self._first_failure(
                    further_regimes(self._claim, self._problem, self._costly, enough, branched)
                )
            except Unsupported:
                if not self._is_enough():
                    raise
        return self._failure(*failure) if failure else self._shortfall()

    def _first_failure(self, regimes: Iterable[Regime]) -> tuple[Point, Verdict] | None:
        for regime in regimes:
            had_held = bool(self._held)
            if self._closed or (self._misses == MAX_MISSES and not had_held):
                break
            if failure := self._sample(regime):
                return failure
            if self._held and not had_held:
                self._search.budget.renew(EARNED_WORK)
        return None

    def _sample(self, regime: Regime) -> tuple[Point, Verdict] | None:
        """Take one more sample, and return it if the claim fails there."""
        found = self._search.find(regime, ATTEMPTS, self._judge)
        if not found:
            self._misses += 1
            return None
        point, verdict = found
        features = self._problem.survey.features
        self._costly |= verdict.scope.analyst.used
        self._closed = not point.cells and "plus-minus" not in features
        if verdict.holds:
            self._held.append(point)
            self._only_zeros = self._only_zeros and _is_zero_by_premises(self._claim, verdict)
        self._undecided += verdict.holds is None and (not regime.huge or "rounding" in features)
        return found if verdict.holds is False else None

    def _judge(self, point: Point) -> Verdict:
        self._met.append(point)
        return judge(point, self._claim)

    def _failure(self, point: Point, verdict: Verdict) -> Trial:
        """A counterexample, if the failure is certain."""
        if point.regime.least:
            raise Unsupported("it fails only at size 1, where a sum may be empty")
        if point.regime.style == "special":
            raise Unsupported("it fails only at special values, such as zero or two that are equal")
        if not self._problem.can_be_met():
            raise Unsupported("the samples cannot be made to meet one of its premises")
        if self._problem.premises.approximate:
            raise Unsupported("it rests on an approximation")
        if point.unmet:
            raise Unsupported("the samples meet a premise for some values of its variable only")
        certain = confirmed(point, self._claim) if verdict.scope.analyst.guessed else verdict
        if not certain:
            raise Unsupported("it fails numerically, but by less than the bound on the error")
        return Trial("failed", counterexample=Counterexample(self._claim, point, certain))

    def _is_enough(self) -> bool:
        if self._held and not self._held[0].cells:
            return True
        return len(self._held) >= ENOUGH and any(point.regime.large for point in self._held)

    def _shortfall(self) -> Trial | None:
        """Why a claim that never failed has still not held."""
        if self._undecided > (0 if self._claim.operator in INEQUALITIES else len(self._held) // 2):
            raise Unsupported("rounding leaves it open")
        if not self._is_enough():
            return Trial("no samples", "too few points were found that meet its premises and at which it is defined")
        premises = self._problem.premises
        if self._claim.operator == "≠" and self._held[0].cells:
            raise Unsupported("samples cannot show that two sides are never equal")
        if premises.approximate and self._claim.operator != "≈":
            raise Unsupported("it rests on an approximation")
        if self._only_zeros or are_degenerate([self._held[0], *self._met]):
            raise Unsupported("the samples meet its premises in one special way only")
        if premises.moments and not self._problem.space.is_general(self._problem.reach(self._claim)):
            raise Unsupported("the samples do not cover every way in which its random variables may be dependent")
        return None

    def _premises(self) -> tuple[Fact, ...]:
        """All but the definitions that nothing refers to, and the facts that the samples ignore."""
        premises, reach = self._problem.premises, self._problem.reach
        stated = [fact for fact in premises.facts if not isinstance(fact, Definition)]
        reached = reach(self._claim).union(*map(reach, stated))
        used = (fact for fact in premises.facts if not isinstance(fact, Definition) or symbol_of(fact.head) in reached)
        return tuple(fact for fact in used if fact not in premises.unhandled)


def _is_zero_by_premises(claim: Relation, verdict: Verdict) -> bool:
    """Whether equations were solved, and then two formulas came to zero. So would any wrong multiple of them."""
    is_plain = claim.operator == "=" and not claim.each and ZERO not in (claim.left, claim.right)
    return is_plain and bool(verdict.scope.premises.equations) and is_zero(verdict.scope.value(claim.left)) is True


_run_of = lru_cache(maxsize=64)(_Run)
