"""Slips in steps that the evaluator cannot decide as they stand."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from olsproof.checking import Outcome, check_claim, glance
from olsproof.repair import QUICK, THOROUGH
from olsproof.review.asking.case import Case
from olsproof.review.asking.mending import repairs_of, strays
from olsproof.review.asking.pointwise import at_one_point, differ_by_a_factor, without_equations
from olsproof.review.facts.mentions import is_operation, is_root, quantities_in
from olsproof.review.policy.evidence import Slip, neighbours_agree
from olsproof.review.policy.gaps import Gap
from olsproof.review.policy.grounds import is_justified
from olsproof.review.policy.innocence import is_innocent
from olsproof.review.policy.suspicion import is_near_miss
from olsproof.terms import Call, Covariance, Definition, Num, Relation, Term, map_children, subterms

_TENTH = Fraction(1, 10)
_RECENT = 40  # entries of the ledger
_FAR_FINER = 300  # how many times finer than its inputs a result is, if they are meant to be exact
_GROSS = Fraction(1, 8)  # of a result


def slip_beyond_samples(case: Case, gap: Gap) -> Slip | None:
    if gap.rule == "out-of-reach" and case.is_closed and isinstance(case.claim.right, Num):
        return _gross_arithmetic(case, case.claim.right)
    if gap.rule not in ("out-of-reach", "needs-fact") or case.claim.operator != "=":
        return None
    if case.opens and not case.step.following:
        return None
    return _defined_nowhere(case) or (_in_parts(case) if gap.rule == "out-of-reach" else None)


def _gross_arithmetic(case: Case, result: Num) -> Slip | None:
    """Numbers such as 0.4 and 5.2 are nearly always exact. Taken as rounded, they would excuse almost any result.

    So are those from which the author gets a result with far more digits.
    """
    main = case.trial.main
    facts = (main.claim.left, *(fact.body for fact in main.given if isinstance(fact, Definition)))
    decimals = {part for fact in facts for part in subterms(fact) if isinstance(part, Num) and part.slack}
    is_precise = all(_steps(result) >= _FAR_FINER * _steps(part) for part in decimals)
    coarse = {part for part in decimals if is_precise or part.slack == _TENTH}
    # One that was itself worked out may well be rounded.
    results = (entry.fact for entry in case.ledger.entries[-_RECENT:] if entry.kind == "value" and entry.roots)
    coarse -= {fact.body for fact in results if isinstance(fact, Definition)}

    def exact(term: Term) -> Term:
        return Num(term.value) if isinstance(term, Num) and term in coarse else map_children(term, exact)

    if case.claim.operator not in ("=", "≈") or not coarse or is_justified(case):
        return None
    claim, given = replace(main.claim, left=exact(main.claim.left)), tuple(map_children(f, exact) for f in main.given)
    rough = Num(result.value, max(result.slack, abs(result.value) * (_GROSS / 10 if is_precise else _GROSS)))
    if glance(replace(claim, right=rough), given) is not False:
        return None
    outcome = check_claim(claim, given)
    return Slip(outcome, "wrong-arithmetic", "this arithmetic is wrong") if outcome.status == "false" else None


def _steps(number: Num) -> Fraction:
    """How many units of its last place a decimal has."""
    return abs(number.value) / (number.slack or 1)


def _defined_nowhere(case: Case) -> Slip | None:
    """A slip under a logarithm or a root, as in `ln ln(1 − u²)`, can leave no point at which to compare the sides."""
    left, right = case.claim.left, case.claim.right
    new = set(subterms(right)).difference(subterms(left))
    is_partial = any(is_root(part) or (isinstance(part, Call) and part.function == "log") for part in new)
    if not is_partial or any(map(is_operation, subterms(case.claim))) or quantities_in(left) != quantities_in(right):
        return None
    is_lost = glance(Relation("=", left, left), ()) and glance(Relation("=", left + right, left + right), ()) is None
    return _mended(case, is_likely=True) if is_lost else None


def _in_parts(case: Case) -> Slip | None:
    """The parts of the two sides must differ, and either by a constant factor or by an edit that the kernel proves."""
    main = case.trial.main
    simpler, given = at_one_point(main.claim), without_equations(main.given)
    if simpler is None or (simpler, given) == (main.claim, main.given):
        return None
    if any(isinstance(term, Covariance) for term in subterms(main.claim)):
        return None  # it may use an independence that no sample could test
    is_suspect = not case.opens and (is_near_miss(case) or any(strays(case)))
    if not (is_suspect or case.step.following) or glance(simpler, given) is not False:
        return None
    agree = neighbours_agree(case)
    if not (agree or is_suspect):
        return None
    if slip := _mended(case, agree):
        return slip
    if case.unknowns[0] != case.unknowns[1] or is_justified(case) or not differ_by_a_factor(main.claim, given):
        return None
    outcome = check_claim(simpler, given)
    slip = Slip(outcome, "wrong-factor", "the two integrals differ by a constant factor", shown=simpler)
    return slip if outcome.status == "false" else None


def _mended(case: Case, is_likely: bool) -> Slip | None:
    is_near = is_near_miss(case)
    for repair in repairs_of(case, THOROUGH if is_likely or is_near else QUICK, pointwise=True)[:1]:
        is_unexplained = is_near and not is_justified(case) and repair.rule != "wrong-term"
        proof = (is_likely or repair.strong or is_unexplained) and case.agree(repair.left, repair.right)
        if proof and not is_innocent(case, repair) and proof.main.outcome.status == "proved":
            return Slip(Outcome("false"), repair=repair._replace(outcome=proof.main.outcome))
    return None
