"""Try the likeliest edits of a failing step first, and say whether one that mends it is clearly the best."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile
from math import inf
from operator import itemgetter
from typing import NamedTuple

from olsproof.checking import Outcome
from olsproof.findings import Fix
from olsproof.read.tokens import Tokens, span_of
from olsproof.repair.balance import Unmatched
from olsproof.repair.bench import Bench, Sides
from olsproof.repair.candidates import Candidate, Editor, Queue
from olsproof.repair.drafts import DIAGNOSES, Draft
from olsproof.repair.layout import Splice
from olsproof.repair.records import Failure, Repair
from olsproof.repair.splicing import edits_of, flipped_sign, wording
from olsproof.terms import Binder, Covariance, Derivative, Expect, Term, Var, subterms


class Effort(NamedTuple):
    work: int  # in the bench's units
    left_work: int  # added for a left side that is in doubt
    most_cost: float
    few_tries: int  # where a symbol is unmatched
    blind_checks: int


QUICK, THOROUGH = Effort(900, 900, 3.9, 8, 0), Effort(7000, 1800, 7.0, 36, 3)
RIVAL_WORK = 1800

# How much less than a rival a fix must cost to be certain: one in another summand tells another story of the slip.
CLEAR_LEAD = 1.4
CLEAR_LEAD_IN_ARITHMETIC = 0.8  # where nearly any number could make up for another
_RENAMING = ("wrong-symbol", "wrong-index")


class Success(NamedTuple):
    candidate: Candidate
    sides: Sides
    outcome: Outcome


def find_repairs(failure: Failure, effort: Effort = THOROUGH) -> list[Repair]:
    """The best edit after which the step holds, and then any close rival. `QUICK` tries only the likeliest few."""
    bench = Bench(failure, effort.work, effort.blind_checks)
    if outcome := bench.check_flipped():
        return [_repair("wrong-relation", [flipped_sign(failure.sign)], True, True, bench.sides, outcome)]
    if not (editors := _editors(bench)):
        return []
    search = _Search(bench, editors, effort.most_cost)
    search.run(Queue((-inf, editor.edits_of_strays()) for editor in editors), effort.few_tries)
    for editor in editors:
        if editor.on_left and failure.left_in_doubt:
            bench.allow(effort.left_work)
        elif editor.on_left and _asks_for_value(bench.claim.left):
            continue
        search.run(editor.all_edits(effort is THOROUGH), effort.few_tries if editor.is_unbalanced else inf)
    return [search.repair(success) for success in search.successes]


def _editors(bench: Bench) -> list[Editor]:
    """For the right side and then the left, unless its symbols show that no edit of it can do."""
    left, right = bench.claim.left, bench.claim.right
    on_left, on_right = Unmatched(bench, left, right), Unmatched(bench, right, left)
    editors = [Editor(bench, False, on_left, on_right)]
    editors += [Editor(bench, True, on_right, on_left)] * bench.failure.left_editable
    return [editor for editor in editors if editor.may_succeed]


def _asks_for_value(left: Term) -> bool:
    operations = Binder | Derivative | Expect | Covariance
    return isinstance(left, Var) or any(isinstance(part, operations) for part in subterms(left))


class _Search:
    """`successes` has the best mend first, and then its rival."""

    def __init__(self, bench: Bench, editors: Sequence[Editor], most_cost: float) -> None:
        self.successes: list[Success] = []
        self._bench, self._editors, self._most_cost = bench, editors, most_cost
        self._seen = {(_said(bench.failure.left), _said(bench.failure.right))}

    def run(self, queue: Queue, tries: float) -> None:
        last = len(self._seen) + tries
        while not self.successes and self._bench.can_test and len(self._seen) < last:
            if (candidate := queue.pop(self._most_cost)) is None:
                return
            if success := self._try(candidate):
                self.successes.append(self._without_hidden_term(success) or success)
                self._challenge(queue)
                self._challenge_from_left()

    def repair(self, success: Success) -> Repair:
        (_, draft, editor), sides, outcome = success
        suspect = editor.habits.drops_suspect(draft.splices)
        # A whole summand too many is more often a change of subject, such as a new penalty, than a slip of the pen.
        deletes = draft.rule == "wrong-term" and all(set(one.new.key) < set(one.old.key) for one in draft.splices)
        is_clear = len(self.successes) == 1 and not deletes
        certain = is_clear and (suspect if editor.on_left else self._bench.keeps_following(sides[1], draft.splices))
        # Many edits loosen an inequality until it holds, so finding one shows nothing.
        strong = (draft.strong or suspect) and self._bench.is_equation
        return _repair(draft.rule, draft.splices, certain, strong, sides, outcome)

    def _without_hidden_term(self, success: Success) -> Success | None:
        """If a term can be struck out, a bracket that is moved round it only hides it where it does no harm."""
        _, draft, editor = success.candidate
        if draft.rule != "wrong-brackets":
            return None
        removals = (other._replace(cost=success.candidate.cost) for other in editor.removals_at(draft.splices))
        return next(filter(None, map(self._try, removals)), None)

    def _challenge(self, others: Queue) -> None:
        best = self.successes[0].candidate
        self._bench.work = RIVAL_WORK
        editor = best.editor
        lead = CLEAR_LEAD_IN_ARITHMETIC if editor.is_arithmetic else CLEAR_LEAD * (1 + 2 * editor.is_ambiguous)
        if not (best.draft.rule in _RENAMING or self._may_have_rival(best)):
            return
        while self._bench.can_test and (other := others.pop(best.cost + lead)):
            if other.editor is not editor:
                continue
            if _is_later_twin(other.draft, self.successes[0].candidate.draft):
                self.successes[0] = self._try(other._replace(cost=best.cost)) or self.successes[0]
            elif self._is_rival(other.draft, best) and (rival := self._try(other)):
                self.successes.append(rival)
                return

    def _challenge_from_left(self) -> None:
        """Any result can be made to fit, though the slip may be two digits exchanged in what it is worked out from."""
        best, left = self.successes[0].candidate, self._editors[-1]
        if len(self.successes) > 1 or left is best.editor or not best.editor.is_arithmetic:
            return
        if any(sorted(splice.old.text) != sorted(splice.new.text) for splice in best.draft.splices):
            self._bench.work = RIVAL_WORK
            tried = takewhile(lambda _: self._bench.can_test, left.exchanges_of_digits())
            self.successes += islice(filter(None, map(self._try, tried)), 1)

    def _may_have_rival(self, best: Candidate) -> bool:
        summands = best.editor.habits.side.expressions[0].summands
        return len(summands) > 1 or best.editor.is_arithmetic or not self._bench.is_equation

    def _is_rival(self, other: Draft, best: Candidate) -> bool:
        """Two edits of one summand that make an equation true give it one value: they are one mend, spelt twice."""
        if not self._bench.is_equation:
            return True
        if best.editor.is_arithmetic:
            return best.draft.splices[0].start != other.splices[0].start
        side = best.editor.habits.side
        first, second = ({side.summand_at(splice.start) for splice in one.splices} for one in (best.draft, other))
        return first.isdisjoint(second)

    def _try(self, candidate: Candidate) -> Success | None:
        sides = candidate.editor.edited(candidate.draft.splices)
        said = _said(sides[0]), _said(sides[1])
        if said in self._seen or said[0] == said[1]:  # a step that says nothing hides the slip
            return None
        self._seen.add(said)
        outcome = self._bench.test(sides)
        return Success(candidate, sides, outcome) if outcome else None


def _repair(
    rule: str, splices: Sequence[Splice], certain: bool, strong: bool, sides: Sides, outcome: Outcome
) -> Repair:
    fix = Fix(wording(splices), edits_of(splices), certain)
    return Repair(rule, DIAGNOSES[rule], span_of(splices[0].old.tokens), fix, strong, *sides, outcome)


def _is_later_twin(other: Draft, best: Draft) -> bool:
    """Where one renaming mends the step at either of two places, the later is the slip: a hand repeats itself."""

    def changes(draft: Draft) -> set[frozenset[str]]:
        return {frozenset(splice.old.key) ^ frozenset(splice.new.key) for splice in draft.splices}

    is_renaming = best.rule in _RENAMING and len(other.splices) <= 2
    return is_renaming and other.splices[-1].start > best.splices[-1].start and changes(other) == changes(best)


def _said(tokens: Tokens) -> str:
    """The tokens without the braces round any single one."""
    return re.sub(r"(?<!\S){ (\S+) }", itemgetter(1), " ".join([token.text for token in tokens]))
