"""How much an edit that mends a step, or a sign that is not conclusive, says about a slip."""

from __future__ import annotations

from operator import eq

from olsproof.repair import Repair
from olsproof.review.asking.case import Case
from olsproof.review.asking.mending import strays
from olsproof.review.facts.mentions import is_constant, is_operation, quantities_in
from olsproof.review.policy.evidence import Evidence, families
from olsproof.review.policy.grounds import (
    brings_in_a_function,
    has_other_grounds,
    is_justified,
    is_of_one_number,
    may_have_unstated_fact,
    needs_strong_edit,
    puts_in_a_moment,
    puts_in_other_symbols,
    unknowns_but_counts,
)
from olsproof.review.policy.innocence import is_innocent, keeps_letters
from olsproof.terms import Apply, Matrix, Relation, Var, subterms

SHORTER = 0.7  # of the size of the left side


def may_be_algebra(case: Case) -> bool:
    """Whether a small edit that mended the step would show it to be a slip. The search for one is costly."""
    is_aside = case.opens and case.step.is_last and not case.step.line.passage.maths.display
    if (is_aside or case.trial.main.outcome.clash) and has_other_grounds(case):
        return False
    if brings_in_a_function(case) or (case.said_to_be_given and _may_be_a_premise(case)):
        return False
    if case.claim.operator != "=" and needs_strong_edit(case):
        return False  # many edits loosen a bound until it holds, so none is strong
    if not case.opens or case.repeats_slip or case.looks_like_identity or _works_out_entries(case):
        return True
    if not (case.step.continues or case.step.line.passage.maths.display):
        return False
    if case.has_only_known_symbols:
        return True
    if case.definition:
        grounds = [case.ledger.meaning_of(case.definition.head), *case.sources]
        return case.step.continues and any(entry and case.is_near(entry) for entry in grounds)
    if is_constant(case.claim.right) and not case.sources:
        return False
    left, right = case.unknowns
    return is_operation(case.claim.left) or (bool(left & right) and len(left ^ right) <= 2 and any(strays(case)))


def is_near_miss(case: Case) -> bool:
    """Whether the sides have nearly the same symbols, so that a long search may well find an edit."""
    left, right = unknowns_but_counts(case)
    if _works_out_entries(case) or _rearranges_row_above(case):
        return True
    if case.opens and is_operation(case.claim.left) and left and left <= right:
        return case.step.line.passage.maths.display and not case.said_to_be_given  # terms are added and taken away
    if case.opens and isinstance(case.claim.left, Var) and case.has_only_known_symbols:
        return not case.said_to_be_given  # it solves for an unknown
    if not case.opens and left == right and _rewrites_an_argument(case.claim):
        return True
    return (not case.opens or case.looks_like_identity) and len(left ^ right) <= 1 and not has_other_grounds(case)


def _rearranges_row_above(case: Case) -> bool:
    above = case.trial.main.support[-1:] if case.opens and case.step.line.adjacent else ()
    return any(quantities_in(entry.fact) == quantities_in(case.claim) for entry in above)


def _works_out_entries(case: Case) -> bool:
    """Whether arithmetic on written-out matrices is equated to one such matrix in the same symbols."""
    left, right = case.claim.left, case.claim.right
    is_written = isinstance(right, Matrix) and sum(isinstance(part, Matrix) for part in subterms(left)) > 1
    return is_written and eq(*families(case)) and not case.is_closed


def _rewrites_an_argument(claim: Relation) -> bool:
    """Whether both sides are one function, so that nothing need be known of it."""
    return isinstance(claim.left, Apply) and isinstance(claim.right, Apply) and claim.left.name == claim.right.name


def is_meant_as_algebra(case: Case, evidence: Evidence | None, repair: Repair | None) -> bool:
    if evidence and evidence.conclusive:
        return True
    if repair is None:
        return evidence is not None and _convinces_alone(case, evidence)
    if is_innocent(case, repair) or is_of_one_number(case):
        return False
    return evidence is not None or _convinces(case, repair)


def _convinces_alone(case: Case, evidence: Evidence) -> bool:
    """A fact that is known only from the words is announced by them, and makes the formula shorter."""
    signs = (sign for statement in case.step.line.passage.maths.statements for sign in statement.signs)
    drops_constants = "up to a constant" in case.cues or any(sign.operator == "∝" for sign in signs)
    drops_constants &= not case.claim.varying  # a `∝` allows for them itself
    if case.trial.main.outcome.clash or drops_constants or may_have_unstated_fact(case):
        return False
    left, right = (len(subterms(side)) for side in (case.claim.left, case.claim.right))
    shortens = right < SHORTER * left and case.said_to_follow and case.step.is_last
    return evidence.rule != "false-step" or not (is_justified(case) or "reason" in case.cues or shortens)


def _convinces(case: Case, repair: Repair) -> bool:
    """Whether an edit is evidence by itself."""
    if not (repair.strong and keeps_letters(repair)) and (puts_in_other_symbols(case) or puts_in_a_moment(case)):
        return False
    if _may_be_a_premise(case):
        return repair.strong
    return repair.strong or not needs_strong_edit(case)


def _may_be_a_premise(case: Case) -> bool:
    if not (case.opens and case.step.is_last) or case.said_to_follow:
        return False
    left, right = case.unknowns
    if len(left | right) == 1 and not case.step.continues and not is_operation(case.claim.left):
        return True  # an equation to solve
    return not (is_near_miss(case) or case.looks_like_identity or isinstance(case.claim.left, Var))
