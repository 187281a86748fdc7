"""Testing a claim on samples that meet its premises."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Literal, NamedTuple

from flint import ctx, fmpq

from olsproof.terms import Definition, Fact, Relation, ShapeError, symbol_of

from .arithmetic import PRECISION, rational
from .budget import Budget
from .counterexample import Counterexample
from .degeneracy import are_degenerate
from .failures import TooLarge, Undefined, Unsupported
from .judge import Verdict, confirmed, judge
from .point import Point, Regime
from .problem import Problem, problem_of
from .search import PATIENCE, PIECE_WORK, Search
from .survey import thresholds_in

GLANCING_WORK, TRIAL_WORK = 2_500, 6_000
EARNED_WORK = 60_000  # once a sample has held
FURTHER_WORK, WIDER_WORK = 6_000, 20_000  # once the usual samples have held
MAX_MISSES = 2
ATTEMPTS = 16  # for each kind of point
SPECIAL_SAMPLES, WIDE_SAMPLES = 12, 80  # for inequalities
EXTREME_SCALES = [fmpq(10) ** power for power in (-6, -3, 2, 3, 6)]
KINK_ROUNDS = 8
ENOUGH = 4  # valid samples

_ORDERS = ("<", "≤", ">", "≥")
FIRST = Regime("unit", quick=True)
_USUAL = (
    Regime("signed", quick=True),
    Regime("positive"),
    Regime("unit", large=True, indices="last"),
    Regime("negative", indices="first"),
)
_FURTHER = (
    Regime("signed", large=True),
    Regime("signed"),
)
# Kinks, inequalities and a choice of roots can go wrong in a small part of the space only.
_THOROUGH = tuple(Regime(style) for style in ("wide", "signed", "small signed", "above one", "wide", "small", "whole"))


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


def _guarded(run: Callable[[], Trial | None]) -> Trial | None:
    try:
        with ctx.workprec(PRECISION):
            return run()
    except Unsupported as limit:
        return Trial("unsupported", str(limit))
    except ShapeError:
        return Trial("unsupported", "the shapes do not fit")
    except RecursionError:
        return Trial("unsupported", "it is nested too deeply to evaluate")


class _Run:
    """A trial that pauses after its first sample."""

    def __init__(self, claim: Relation, given: tuple[Fact, ...]) -> None:
        self._claim, self._given = claim, given
        self._held: list[Point] = []
        self._met: list[Point] = []  # these meet the premises, though the claim may not be defined there
        self._costly = self._closed = False  # closed: there is nothing to draw
        self._undecided = self._misses = 0

    @cached_property
    def glance(self) -> bool | None:
        if self._claim.operator == "=" and (early := _guarded(self._without_equations)):
            return early.status == "held" or None
        return False if self._first and self._first.status == "failed" else bool(self._held) or None

    def _without_equations(self) -> Trial | None:
        """Most links of a chain hold without the equations that come with them, and those are slow to meet."""
        if not self._problem.premises.equations:
            return None
        with contextlib.suppress(Undefined):
            point = Point(self._problem, Budget(PIECE_WORK), FIRST, 0, {}, "usual")
            return Trial("held") if judge(point, self._claim).holds else None
        return None

    @cached_property
    def _problem(self) -> Problem:
        return problem_of(self._claim, self._given)

    @cached_property
    def _first(self) -> Trial | None:
        return _guarded(partial(self._start, Budget(PIECE_WORK, GLANCING_WORK)))

    @cached_property
    def result(self) -> Trial:
        early = self._first
        if early and early.reason == str(TooLarge()) and not self._search.rejected:
            early = _guarded(partial(self._start, Budget(TRIAL_WORK)))
        outcome = early or _guarded(self._finish) or Trial("held")
        return outcome._replace(premises=self._premises()) if outcome.status in ("held", "failed") else outcome

    def _start(self, budget: Budget) -> Trial | None:
        self._search = Search(self._problem, self._claim, budget)
        failure = self._sample(FIRST)
        return failure and self._failure(*failure)

    def _sample(self, regime: Regime) -> tuple[Point, Verdict] | None:
        """Take one more sample, and return it if the claim fails there."""
        found = self._search.find(regime, ATTEMPTS, self._judge)
        if not found:
            self._misses += 1
            return None
        point, verdict = found
        self._costly |= verdict.scope.analyst.used
        self._closed = not point.cells and "plus-minus" not in self._problem.survey.features
        if verdict.holds is False:
            return found
        if verdict.holds:
            self._held.append(point)
        elif not regime.huge or "rounding" in self._problem.survey.features:
            self._undecided += 1
        return None

    def _judge(self, point: Point) -> Verdict:
        self._met.append(point)
        return judge(point, self._claim)

    def _finish(self) -> Trial | None:
        """None if the claim held."""
        search, earned = self._search, False
        search.budget.renew(TRIAL_WORK)
        search.patience = PATIENCE
        for number, regime in enumerate(self._regimes()):
            if self._closed or (self._misses == MAX_MISSES and not self._held):
                break
            if self._held and not earned:
                search.budget.renew(EARNED_WORK)
                search.patience, earned = EARNED_WORK, True
            if number == len(_USUAL) and self._is_enough():
                further = WIDER_WORK if self._claim.operator in _ORDERS else FURTHER_WORK
                search.budget.left = min(search.budget.left, further)
            try:
                failure = self._sample(regime)
            except Unsupported:
                if number < len(_USUAL) or not self._is_enough():
                    raise
                break
            if failure:
                return self._failure(*failure)
        return self._shortfall()

    def _failure(self, point: Point, verdict: Verdict) -> Trial:
        """A counterexample, if the failure is certain."""
        premises = self._problem.premises
        if point.regime.least:
            raise Unsupported("it fails only at size 1, where a sum may be empty")
        if point.regime.style == "special":
            raise Unsupported("it fails only where a value is zero or two values are equal")
        if not self._problem.can_be_met():
            raise Unsupported("the samples cannot be made to meet one of its premises")
        if premises.approximate:
            raise Unsupported("it rests on an approximation")
        if point.unmet:
            raise Unsupported("the samples meet a premise for some values of its variable only")
        certain = confirmed(point, self._claim) if verdict.scope.analyst.guessed else verdict
        if not certain:
            raise Unsupported("it fails numerically, but by less than the bound on the error")
        return Trial("failed", counterexample=Counterexample(self._claim, point, certain))

    def _regimes(self) -> Iterator[Regime]:
        survey = self._problem.survey
        yield from _USUAL
        if not (self._costly and self._is_enough()):
            yield from _FURTHER
        if thresholds := thresholds_in([self._claim, *self._problem.premises.facts]):
            for scale in (3 * max(thresholds), min(thresholds) / 4):
                yield from (Regime(style, scale=rational(scale)) for style in ("positive", "negative", "signed"))
        if "kinks" in survey.features or any(point.branched for point in self._held) or len(self._held) < ENOUGH:
            yield from _THOROUGH[:2] if self._costly else _THOROUGH
        is_order = self._claim.operator in _ORDERS
        if "kinks" in survey.features and not (is_order or self._costly or self._problem.premises.equations):
            yield from _THOROUGH[:3] * KINK_ROUNDS
        if self._claim.operator in ("<", ">"):
            yield from [Regime("special")] * SPECIAL_SAMPLES
        if is_order and not self._costly:
            around = Regime("signed", scale=rational(max(thresholds, default=Fraction(2)) / 2), quick=True)
            rounds = WIDE_SAMPLES // (1 + 4 * len(self._problem.premises.equations))
            for extreme in EXTREME_SCALES:
                yield from (Regime(style, scale=extreme, huge=True, quick=True) for style in ("positive", "signed"))
            yield from [Regime("wide", quick=True), around] * rounds
        # A failure here refutes nothing, so it comes after all the points that can.
        if survey.starts and self._problem.sizes and not self._problem.premises.equations:
            yield Regime("signed", least=True, quick=True)

    def _is_enough(self) -> bool:
        if self._held and not self._held[0].cells:
            return True
        return len(self._held) >= ENOUGH and any(point.regime.large for point in self._held)

    def _shortfall(self) -> Trial | None:
        if self._undecided > (0 if self._claim.operator in _ORDERS else len(self._held) // 2):
            raise Unsupported("rounding leaves it open")
        if not self._is_enough():
            return Trial("no samples", "too few points were found that meet its premises and at which it is defined")
        premises = self._problem.premises
        if self._claim.operator == "≠" and self._held[0].cells:
            raise Unsupported("samples cannot show that two sides are never equal")
        if premises.approximate and self._claim.operator != "≈":
            raise Unsupported("it rests on an approximation")
        if are_degenerate([self._held[0], *self._met]):
            raise Unsupported("the samples meet its premises in one special way only")
        if premises.moments and not self._problem.space.is_general(self._problem.reach(self._claim)):
            raise Unsupported("the samples do not cover every way in which its random variables may be dependent")
        return None

    def _premises(self) -> tuple[Fact, ...]:
        """All but the definitions that nothing refers to, and the facts that the samples ignore."""
        stated = [fact for fact in self._problem.premises.facts if not isinstance(fact, Definition)]
        reached = self._problem.reach(self._claim).union(*map(self._problem.reach, stated))
        used = (
            fact
            for fact in self._problem.premises.facts
            if not isinstance(fact, Definition) or symbol_of(fact.head) in reached
        )
        return tuple(fact for fact in used if fact not in self._problem.premises.unhandled)


_run_of = lru_cache(maxsize=256)(_Run)
