"""A supposition that the text may have left behind, in words that were not understood, decides no step."""

from collections.abc import Iterable

from olsproof.printing import text
from olsproof.review.asking.case import Case
from olsproof.review.facts.ledger import Entry
from olsproof.review.facts.lifetimes import Lifetimes, is_datum
from olsproof.review.facts.places import cite
from olsproof.review.policy.evidence import Slip
from olsproof.review.policy.gaps import Gap
from olsproof.review.policy.grounds import is_justified
from olsproof.review.policy.verdicts import judge

_DOUBT = "but the text may have moved on since"


class Fading:
    def __init__(self, lifetimes: Lifetimes) -> None:
        self._lifetimes = lifetimes

    def doubt_of_proof(self, case: Case) -> Gap | None:
        """An author still means a supposition who gives grounds, puts in its very number, or shows the working."""
        faded = [entry for entry in self._lifetimes.faded(case.trial.main.rests_on) if not is_datum(entry.fact)]
        is_lone = case.opens and case.step.is_last
        if faded and (not is_lone or is_justified(case) or case.step.references or case.said_to_be_given):
            self._lifetimes.renew(faded)
            return None
        if not faded or _without(case, faded).trial.holds:
            return None
        last = faded[-1]
        message = f"holds if {text(last.fact)}, from {cite(last, case.step.span)}, {_DOUBT}"
        return Gap("needs-fact", message, (last.fact,), last)

    def doubt_of_slip(self, case: Case) -> Gap | None:
        """A numbered equation is there to be relied on, so a step that contradicts it is worth a report."""
        faded = [entry for entry in self._lifetimes.faded(case.trial.main.support) if not entry.labels]
        if not faded or not case.opens or isinstance(judge(_without(case, faded)), Slip):
            return None
        last = faded[-1]
        return Gap("ambiguous", f"this is false if {cite(last, case.step.span)} still holds, {_DOUBT}", because=last)


def _without(case: Case, entries: Iterable[Entry]) -> Case:
    return Case(case.step, case.chain, case.ledger, (*case.barred, *entries))
