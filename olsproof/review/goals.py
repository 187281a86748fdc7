"""Claims that are stated before their proof. One may support other steps, and never its own proof."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from olsproof.findings import Finding
from olsproof.interpret import Unreadable
from olsproof.review import diagnostics
from olsproof.review.asking.case import Case
from olsproof.review.facts.chain import Chain
from olsproof.review.facts.ledger import Entry, Ledger, Standing
from olsproof.review.facts.mentions import Head, heads_in, may_be_same
from olsproof.review.policy.accidents import held_by_accident
from olsproof.review.policy.evidence import Slip
from olsproof.review.policy.gaps import Gap
from olsproof.review.policy.restating import miscopied_claim
from olsproof.review.policy.verdicts import judge
from olsproof.review.text.steps import Step
from olsproof.terms import ZERO, Definition, Relation, subterms

MAX_OPEN = 32
_LONGEST_PROOF = 200  # entries of the ledger
UNPROVED = Gap("unproved-claim", "this claim does not follow from the steps that were checked")


class Goals:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._steps: dict[Entry, Step] = {}

    def open(self, case: Case) -> Finding:
        """Note a claim that does not hold yet. `settle` gives its final verdict."""
        step, ledger, definition = case.step, self._ledger, case.definition
        # A formula for a symbol that has no other meaning can do no harm to steps that are not about that symbol.
        harmless = definition and not ledger.meaning_of(definition.head) and not ledger.equations_on(definition.head)
        fact = definition if definition and harmless else case.claim
        standing: Standing = "open" if harmless or "induction" in case.cues else "doubtful"
        entry = ledger.add(Entry(fact, "goal", step.span, standing, step.labels, case.reading.facts))
        if len(ledger.goals) < MAX_OPEN:
            ledger.goals.append(entry)
            self._steps[entry] = step
        else:
            entry.standing = "doubtful"
        case.chain.extend(case.claim.operator, step.right, "doubtful")
        case.chain.editable = True
        return diagnostics.unchecked(case, UNPROVED)

    def barred(self, step: Step, chain: Chain) -> tuple[Entry, ...]:
        """The goals that a step may be part of the proof of."""
        if not self._ledger.goals:
            return ()
        subject: tuple[Head, ...] = ()
        with suppress(Unreadable):
            subject = heads_in(step.context.term(chain.first))
        cited = self._ledger.cited(step.references)
        return tuple(
            goal
            for goal in self._ledger.goals
            if isinstance(goal.fact, Definition)
            if (step.opens and goal not in cited)
            or any(may_be_same(goal.fact.head, head) for head in subject)
            or any(entry.kind == "premise" for entry in self._ledger.equations_on(goal.fact.head))
        )

    def settle(self) -> Iterator[Finding]:
        """The verdicts that change, now that the proof has been read."""
        goals = tuple(self._ledger.goals)
        self._ledger.goals.clear()
        for goal in goals:
            step = self._steps.pop(goal)
            if self._is_reached_unchecked(goal, step):
                continue
            case = Case(step, Chain(step.left), self._ledger, goals)
            main = case.trial.main
            if (
                case.trial.holds
                and not case.repeats_unchecked
                and not held_by_accident(case)
                and not any(_assumes(entry, case) or _is_one_case(entry, goal) for entry in main.rests_on)
            ):
                yield diagnostics.held(step, main)
            elif not case.trial.holds and (slip := _slip_in(case)):
                goal.standing = "refuted"
                yield diagnostics.refuted(case, slip)
        self._ledger.retire(goal for goal in goals if not isinstance(goal.fact, Definition))

    def _is_reached_unchecked(self, goal: Entry, step: Step) -> bool:
        """Whether the proof arrives at the claim by a step that did not hold. The engine would fail there again."""
        claim = next(step.context.readings((step.left, step.right))).relation(step.operator)
        proof = self._ledger.entries[goal.number : goal.number + _LONGEST_PROOF]
        last = next((entry for entry in reversed(proof) if entry.restates(claim)), None)
        return last is not None and last.kind == "result" and last.standing in ("open", "doubtful")


def _slip_in(goal: Case) -> Slip | None:
    ruling = judge(goal)
    if isinstance(ruling, Slip):
        return ruling
    return miscopied_claim(goal) if ruling.rule in ("not-derived", "out-of-reach", "needs-fact") else None


def _assumes(entry: Entry, case: Case) -> bool:
    return entry.kind != "result" and entry.restates(case.claim)


def _is_one_case(entry: Entry, goal: Entry) -> bool:
    """The proof supposes a part of the claim to be zero. If it always were, the claim would not be written with it."""
    match entry.fact:
        case Relation("=", part, value) if entry.kind == "premise" and entry.number > goal.number:
            return value == ZERO and part in subterms(goal.fact)
    return False
