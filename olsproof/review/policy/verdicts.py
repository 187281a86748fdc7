"""Whether a step that did not hold is a slip: it must be false however it is read, and be meant as algebra."""

from __future__ import annotations

from copy import copy

from olsproof.checking import Outcome, check_claim
from olsproof.read.tokens import Tokens, spell
from olsproof.repair import QUICK, THOROUGH, Repair
from olsproof.review.asking.case import Case
from olsproof.review.asking.claims import claim_of
from olsproof.review.asking.mending import repairs_of, strays
from olsproof.review.facts.mentions import is_operation
from olsproof.review.facts.support import stationary_conditions
from olsproof.review.policy.conditions import stock_condition, unstated_condition
from olsproof.review.policy.doubts import held_in_doubt, held_through_next_side, held_under_other_reading
from olsproof.review.policy.evidence import Evidence, Slip, evidence_in
from olsproof.review.policy.gaps import NOT_DERIVED, Gap, not_shown_false, undecided
from olsproof.review.policy.grounds import needs_strong_edit
from olsproof.review.policy.indices import loose_index
from olsproof.review.policy.innocence import is_contrived, keeps_letters
from olsproof.review.policy.instances import another_instance
from olsproof.review.policy.restating import form_above
from olsproof.review.policy.suspicion import is_meant_as_algebra, is_near_miss, may_be_algebra
from olsproof.review.policy.unsampled import slip_beyond_samples
from olsproof.review.text.steps import ON_PURPOSE
from olsproof.terms import ZERO, subterms


def judge(case: Case) -> Slip | Gap:
    if (fault := loose_index(case)) and not case.cues & ON_PURPOSE and not case.step.caveat:
        return Slip(Outcome("false"), "wrong-index", fault)
    if _passes_through_zero(case):
        return _judged_against(case, case.chain.first) or NOT_DERIVED
    ruling = _judged(case)
    if isinstance(ruling, Gap) and ruling.rule in ("not-derived", "out-of-reach") and (above := form_above(case)):
        slip = _judged_against(case, above)
        return slip if slip and slip.repair else ruling
    return ruling


def _judged(case: Case) -> Slip | Gap:
    """The cheap questions come first: most false equations are settled before any edit is tried."""
    if gap := not_shown_false(case):
        return slip_beyond_samples(case, gap) or gap
    evidence = evidence_in(case)
    if not evidence and not may_be_algebra(case):
        return NOT_DERIVED
    if not evidence and (gap := held_in_doubt(case, thorough=False)) and gap.rule != "circular":
        return gap
    if evidence and (gap := _excuse_for_any_edit(case)):
        return gap
    repair = _best_repair(case, evidence)
    if not is_meant_as_algebra(case, evidence, repair):
        return _likely_reason(case)
    if gap := _excuse(case, evidence, repair) or another_instance(case):
        return gap
    if repair and is_contrived(case, repair):
        repair = repair._replace(fix=repair.fix._replace(certain=False))
    outcome = check_claim(case.trial.main.claim, case.trial.main.given)
    if outcome.status != "false":
        return undecided(outcome)
    return Slip(outcome, evidence.rule, evidence.message, repair) if evidence else Slip(outcome, repair=repair)


def _passes_through_zero(case: Case) -> bool:
    """`f′(x) = 0 = …` works out the derivative after it has set it to zero."""
    is_second = not case.opens and case.chain.links == 1 and not case.chain.derived
    return is_second and case.chain.differentiates and case.claim.left == ZERO


def _judged_against(case: Case, left: Tokens) -> Slip | None:
    """The slip in a step if its left side is taken for another that is said to equal it."""
    step, chain = case.step._replace(left=left), copy(case.chain)
    chain.editable = False
    chain.barred = stationary_conditions(case.ledger, step.context.term(left))
    direct = Case(step, chain, case.ledger, case.barred)
    ruling = None if direct.trial.holds else _judged(direct)
    return ruling._replace(shown=direct.claim) if isinstance(ruling, Slip) else None


def slip_in_premise(case: Case) -> Slip | None:
    """Words such as "for any c" also introduce identities. One edit away from an identity, it is no premise."""
    if case.cues & {"equation", "solving"} or not case.looks_like_identity or not case.is_false:
        return None
    if len(case.unknowns[0]) == 1 and not any(map(is_operation, subterms(case.claim.left))):
        return None  # an equation in one unknown
    ruling = judge(case)
    if not isinstance(ruling, Slip) or not ruling.repair:
        return None
    return ruling if ruling.repair.strong or "conditional" not in case.cues else None


def _best_repair(case: Case, evidence: Evidence | None) -> Repair | None:
    """An edit that makes a copy of a premise shows nothing: premises often differ from one another by one symbol."""
    stated = [entry for entry in case.trial.main.support if entry.kind in ("premise", "definition")]
    is_likely = evidence is not None or is_near_miss(case)
    is_brief = not is_likely or (case.opens and not evidence and needs_strong_edit(case))  # strong edits come first
    if not is_likely and not any(strays(case)) and not case.ledger.trail.may_search():
        return None
    for repair in repairs_of(case, QUICK if is_brief else THOROUGH):
        if spell(repair.right) == spell(case.chain.first):
            continue  # a chain that returns to its start says nothing
        if repair.rule == "wrong-relation" and any(entry.restates(case.claim) for entry in case.trial.main.support):
            continue  # it is the other case of a distinction
        mended = claim_of(case.step, next(case.step.context.readings((repair.left, repair.right))))
        if (evidence and evidence.conclusive) or not (case.opens and any(entry.restates(mended) for entry in stated)):
            return repair
    return None


def _likely_reason(case: Case) -> Gap:
    """Why a false step that is no slip may hold."""
    if doubt := held_in_doubt(case, thorough=False):
        is_cited = case.opens and "reason" in case.cues and not case.said_to_follow
        return NOT_DERIVED if is_cited and doubt.rule == "circular" else doubt
    # A condition makes symbols vanish, and brings in none.
    gap = stock_condition(case) if case.unknowns[1] <= case.unknowns[0] else None
    return gap if gap and gap.conditions else NOT_DERIVED


def _excuse_for_any_edit(case: Case) -> Gap | None:
    """The excuses that no edit outweighs. They cost far less than the search for one."""
    gap = held_under_other_reading(case, is_mendable=True) or held_in_doubt(case, thorough=True)
    return None if gap is None or gap.rule == "circular" or _is_derived(gap) else gap


def _is_derived(doubt: Gap) -> bool:
    return doubt.rule == "needs-fact" and doubt.because is not None and doubt.because.kind == "result"


def _excuse(case: Case, evidence: Evidence | None, repair: Repair | None) -> Gap | None:
    if gap := held_under_other_reading(case, repair is not None) or held_through_next_side(case):
        return gap
    if (gap := held_in_doubt(case, thorough=True)) and not _is_outweighed(case, gap, evidence, repair):
        return gap
    return None if evidence and evidence.conclusive else unstated_condition(case, repair)


def _is_outweighed(case: Case, doubt: Gap, evidence: Evidence | None, repair: Repair | None) -> bool:
    """A theorem may carry the same slip as its proof. And a fact that makes a term zero excuses any coefficient of
    it, but an author who used the fact would drop the term.
    """
    if doubt.rule == "circular":
        return bool(repair and repair.strong) or bool(evidence and doubt.because and doubt.because.restates(case.claim))
    return bool(evidence and repair and _is_derived(doubt) and keeps_letters(repair) and repair.rule != "wrong-power")
