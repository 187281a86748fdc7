"""`A ⇔ B` claims two things. The step itself checks that B follows; this checks the way back."""

from __future__ import annotations

from olsproof.checking import check_claim
from olsproof.review.asking.case import Case
from olsproof.review.facts.support import facts_of
from olsproof.review.policy.gaps import Gap
from olsproof.terms import Relation


def converse_gap(case: Case, previous: Relation) -> Gap | None:
    main = case.trial.main
    if case.step.statement.connective != "iff":
        return None
    # The way back may use neither the first equation nor whatever it is equivalent to.
    circle = {root for entry in main.support if entry.restates(previous) for root in (entry, *entry.roots)}
    circle = {entry for entry in circle if entry.kind in ("premise", "result", "value") or entry.restates(previous)}
    others = [entry for entry in main.support if circle.isdisjoint((entry, *entry.roots))]
    if check_claim(previous, (*facts_of(main.reading, others), main.claim)).holds:
        return None
    return Gap("one-way", "this follows from the statement before it, but the way back was not shown")
