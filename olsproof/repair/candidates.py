"""Draw up the edits of one side of a failing step, and order them by how likely each is to be the right one."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import inf
from operator import attrgetter
from typing import NamedTuple

from olsproof.repair.aim import Aim
from olsproof.repair.balance import Unmatched
from olsproof.repair.bench import Bench, Sides
from olsproof.repair.copies import copy_drafts
from olsproof.repair.drafts import Draft
from olsproof.repair.habits import Habits
from olsproof.repair.layout import Splice, Stretch
from olsproof.repair.numbers import digit_drafts, fraction_drafts, number_drafts, solved_drafts, summand_drafts
from olsproof.repair.powers import power_drafts
from olsproof.repair.prices import Prices
from olsproof.repair.products import coefficient_drafts, missing_factor_drafts, plain_factors, product_drafts
from olsproof.repair.splicing import spliced
from olsproof.repair.sums import fewer_summands, sign_drafts, sum_drafts
from olsproof.repair.symbols import rare_symbol_drafts, suspect_drafts, symbol_drafts
from olsproof.repair.values import part_values, summand_values
from olsproof.terms import symbols_in

MAX_TOKENS = 400  # of a side that is edited
SHORT_SIDE = 36  # tokens of a formula in which it is worth solving for each number
LEFT_SIDE_COST = 2.5  # the left side is usually the question, and changing the question hides the slip

# The edits that are many, or that take readings to draw up, seldom cost less than this.
_RARE, _SOLVED = 3.0, 3.4
_CHANGING_SYMBOLS = ("wrong-symbol", "wrong-index", "wrong-factor", "wrong-term")


class Candidate(NamedTuple):
    cost: float
    draft: Draft
    editor: Editor


Stage = tuple[float, Iterable[Candidate]]  # candidates that are yet to be drawn up, after a cost that few fall below


class Queue:
    """Candidates, the cheapest first. Drawing them up takes time, so each stage waits until its cost is reached."""

    def __init__(self, stages: Iterable[Stage]) -> None:
        self._stages = iter(stages)
        self._next: Stage | None = -inf, ()
        self._waiting: deque[Candidate] = deque()

    def pop(self, below: float) -> Candidate | None:
        while self._next and self._next[0] < below and not (self._waiting and self._waiting[0].cost < self._next[0]):
            self._waiting = deque(sorted([*self._waiting, *self._next[1]], key=attrgetter("cost")))
            self._next = next(self._stages, None)
        return self._waiting.popleft() if self._waiting and self._waiting[0].cost < below else None


class Editor:
    """The edits of one side, which lacks the letters in `missing` and has those in `excess`."""

    def __init__(self, bench: Bench, on_left: bool, missing: Unmatched, excess: Unmatched) -> None:
        self._bench, self.on_left, self._missing, self._excess = bench, on_left, missing, excess
        order = 1 if on_left else -1
        self._side, self._other = bench.sides[::order]
        self._term, self._other_term = (bench.claim.left, bench.claim.right)[::order]
        self._is_answer = not on_left or bench.failure.left_in_doubt  # its numbers may be made to fit
        self.is_arithmetic = not symbols_in(self._term)
        self.is_ambiguous = False

    @property
    def may_succeed(self) -> bool:
        """One edit brings in one symbol at most, and never the one that the other side asks for."""
        missing, excess = self._missing, self._excess
        if len(self._side) > MAX_TOKENS or missing.is_whole_side:
            return False
        if missing.has_lone_function and not excess.has_functions:
            return False
        is_near = len(missing.certain) <= 1 and len(excess.certain) <= 2
        return is_near and len(missing.needed) <= 1 and len(excess.needed) <= 2

    @cached_property
    def _to_remove(self) -> frozenset[str]:
        """A letter that is written twice may be meant to cancel, and then a sign or a number is what is wrong."""
        return frozenset(letter for letter in self._excess.needed if self.habits.side.texts.count(letter) == 1)

    @cached_property
    def _changes_letters(self) -> bool:
        return bool(self._missing.needed or self._to_remove)

    @cached_property
    def habits(self) -> Habits:
        failure = self._bench.failure
        nearby = (failure.following, *failure.earlier)
        return Habits(self._side, self._other, nearby, failure.suspects, failure.context.parser)

    @cached_property
    def _prices(self) -> Prices:
        return Prices(self.habits, self._missing.letters, self._excess.letters)

    def edited(self, splices: Sequence[Splice]) -> Sides:
        side = spliced(self._side, splices)
        return (side, self._other) if self.on_left else (self._other, side)

    def edits_of_strays(self) -> Iterable[Candidate]:
        excess = frozenset() if self.on_left else self._excess.needed
        has_suspects = any(token in self._side for token in self._bench.failure.suspects)
        return self._priced(suspect_drafts(self.habits, excess)) if excess or has_suspects else []

    def removals_at(self, splices: Sequence[Splice]) -> Iterable[Candidate]:
        """The edits that strike out a summand of the side that some splices touch."""
        side = self.habits.side
        return self._priced(
            draft
            for draft in fewer_summands(side, side.expressions[0])
            if any(cut.start < splice.end and splice.start < cut.end for cut in draft.splices for splice in splices)
        )

    def exchanges_of_digits(self) -> Iterable[Candidate]:
        return self._priced(digit_drafts(self.habits.side))

    @property
    def is_unbalanced(self) -> bool:
        """Whether a symbol is unmatched. Then the edit that sees to it is among the first few, if there is one."""
        return self._changes_letters or self._missing.has_strange_function or self._excess.has_strange_function

    def all_edits(self, thorough: bool) -> Queue:
        return Queue(self._stages(thorough))

    def _priced(self, drafts: Iterable[Draft], aim: Aim | None = None) -> Iterator[Candidate]:
        if self._changes_letters:
            drafts = filter(self._sees_to_letters, drafts)
        price, extra = self._prices.of, LEFT_SIDE_COST * self.on_left
        for draft in drafts:
            yield Candidate(price(draft) + (aim.cost(draft) if aim else extra), draft, self)

    def _stages(self, thorough: bool) -> Iterator[Stage]:
        aim = Aim(self._bench, self.habits.side, self._term, self._other_term) if self._is_answer else None
        self.is_ambiguous = bool(aim and aim.is_ambiguous)
        if self._changes_letters:
            yield -inf, self._priced(self._changes_of_letters(thorough), aim)
            return
        yield -inf, self._priced(self._common(aim.multiples if aim else ()), aim)
        if not (thorough or (aim and aim.has_target)):
            return
        can_solve = self._is_answer and self._bench.is_equation
        if can_solve and self.is_arithmetic:
            yield -inf, self._priced(self._worked_out(), aim)
        yield _RARE, self._priced(self._rare(), aim)
        if can_solve and not self.is_arithmetic and len(self._side) <= SHORT_SIDE:
            yield _SOLVED, self._priced(solved_drafts(self.habits.side, self._residual, ()), aim)

    def _common(self, multiples: Sequence[int]) -> Iterator[Draft]:
        habits = self.habits
        yield from symbol_drafts(habits)
        yield from sign_drafts(habits.side)
        yield from coefficient_drafts(habits.side, (2, *multiples))
        yield from power_drafts(habits, self._bench.has_matrices)
        yield from number_drafts(habits)
        yield from digit_drafts(habits.side)

    def _rare(self) -> Iterator[Draft]:
        habits, has_matrices = self.habits, self._bench.has_matrices
        yield from rare_symbol_drafts(habits)
        yield from sum_drafts(habits.side)
        yield from product_drafts(habits, has_matrices)
        yield from missing_factor_drafts(habits.side, plain_factors(habits), has_matrices)
        yield from copy_drafts(habits)

    def _changes_of_letters(self, thorough: bool) -> Iterator[Draft]:
        habits, has_matrices, needed = self.habits, self._bench.has_matrices, self._missing.needed
        yield from symbol_drafts(habits, self._touches_excess)
        if thorough:
            yield from self._rare()
        elif needed:
            wanted = [factor for factor in plain_factors(habits) if not needed.isdisjoint(factor.key)]
            yield from missing_factor_drafts(habits.side, wanted, has_matrices)
        else:
            yield from product_drafts(habits, has_matrices)

    def _worked_out(self) -> Iterator[Draft]:
        bench, side, other = self._bench, self.habits.side, self._other_term
        yield from summand_drafts(side, summand_values(bench, other))
        yield from fraction_drafts(side, bench.samples.entries(other))
        yield from solved_drafts(side, self._residual, part_values(bench, other))

    def _residual(self, splices: Sequence[Splice]) -> list[Fraction] | None:
        return self._bench.residual(self.edited(splices))

    def _sees_to_letters(self, draft: Draft) -> bool:
        """Whether an edit can bring in the letter that is missing, and take out those in excess."""
        if draft.rule not in _CHANGING_SYMBOLS:
            return False
        if self._missing.needed and not any(splice.parts for splice in draft.splices):
            return False
        around = self.habits.side.texts_around
        return not self._to_remove or self._to_remove.issubset(
            [text for splice in draft.splices for text in around(splice.start, splice.end)]
        )

    def _touches_excess(self, place: Stretch) -> bool:
        """Changing an accent or a label makes another symbol of a letter, so the whole symbol counts as touched."""
        return self._to_remove.issubset(self.habits.side.texts_around(*place)) if self._to_remove else True
