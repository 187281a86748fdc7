"""What makes a sound step look false: a habit of writing numbers, or a fact that was meant for another place."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from olsproof.checking import glance
from olsproof.review.asking.case import Case
from olsproof.review.facts.mentions import derivatives_in, is_constant
from olsproof.review.facts.places import cite
from olsproof.review.facts.rivals import excludes
from olsproof.review.policy.evidence import is_proportional
from olsproof.review.policy.gaps import NOT_DERIVED, Gap, first_gap
from olsproof.terms import INEQUALITIES, Apply, Definition, Distributed, Fact, Mul, Num, Term, Var, map_children

_SCALES = (100, 1000, 10**4, 10**5, 10**6, 10**9)


def allowance(case: Case) -> Gap | None:
    if not case.is_false:
        return None
    is_arithmetic = case.is_closed and case.claim.operator in ("=", "≈")
    rules = (_other_scale, _number_in_brackets) if is_arithmetic else (_another_range, _letters_used_afresh)
    return first_gap(case, *rules, _scale_for_rate, _another_version)


def _holds(case: Case, left: Term, right: Term) -> bool:
    main = case.trial.main
    return bool(glance(replace(main.claim, left=left, right=right), main.given))


def _other_scale(case: Case) -> Gap | None:
    left, right = case.claim.left, case.claim.right
    for scale in _SCALES if "scaled" in case.cues and isinstance(right, Num) else ():
        if _holds(case, left * scale, right) or _holds(case, left, right * scale):
            return Gap("ambiguous", f"the sides differ by a factor of {scale}, and the text speaks of a scale")
    return None


def _number_in_brackets(case: Case) -> Gap | None:
    """A result is not left as a product, so the second number of `= 4.0 (0.3)` is its standard error."""
    step, right = case.step, case.claim.right
    shape = [token.text if token.kind != "number" else "0" for token in step.right]
    if not (step.is_last and shape == ["0", "(", "0", ")"] and isinstance(right, Mul)):
        return None
    holds = _holds(case, case.claim.left, right.factors[0])
    return Gap("ambiguous", "holds if the number in brackets is no factor") if holds else None


def _another_version(case: Case) -> Gap | None:
    """The words announce another version of an estimator or a loss, and only a factor differs."""
    if "variant" in case.cues and case.opens and not case.step.line.adjacent and is_proportional(case):
        return Gap("ambiguous", "the sides differ by a factor, and the text speaks of another version")
    return None


def _another_range(case: Case) -> Gap | None:
    """`r < 2` after `r > 2` is the next case."""
    is_worked_out = case.said_to_follow or (case.chain.derived and len(case.chain.first) > 1)
    if is_worked_out or case.claim.operator not in INEQUALITIES:
        return None
    stated = (entry for entry in case.trial.main.support if entry.kind == "declaration")
    return NOT_DERIVED if any(excludes(entry.fact, case.claim) for entry in stated) else None


def _letters_used_afresh(case: Case) -> Gap | None:
    """`d(bx)/dx = b` is plain algebra, whatever an earlier section has called b."""
    main, tokens = case.trial.main, (*case.step.left, *case.step.right)
    called = {token.text for token, after in pairwise(tokens) if after.text == "("}
    far = {
        entry.fact: entry
        for entry in main.support
        if isinstance(entry.fact, Definition) and entry.fact.head.name not in called and not case.is_near(entry)
    }
    functions = {fact.head.name for fact in far if isinstance(fact.head, Apply)}

    def as_letters(term: Term) -> Term:
        if isinstance(term, Apply) and term.name in functions and not (term.shape or term.derivatives):
            return Var(term.name)
        return map_children(term, as_letters)

    if not far or not derivatives_in(main.claim) or is_constant(main.claim.right):
        return None
    if not glance(map_children(main.claim, as_letters), tuple(fact for fact in main.given if fact not in far)):
        return None
    entry = next(iter(far.values()))
    return Gap("ambiguous", f"holds if a letter has another meaning than in {cite(entry, case.step.span)}", (), entry)


def _scale_for_rate(case: Case) -> Gap | None:
    """Many books give a gamma or an exponential law its scale. A λ, or the word "rate", says that this one does not."""
    main = case.trial.main
    scaled = tuple(map(_by_scale, main.given))
    if scaled == main.given or any(said.trait == "rate" for said in case.ledger.trail.declarations):
        return None
    return Gap("ambiguous", "holds if the law is given its scale, not its rate") if glance(main.claim, scaled) else None


def _by_scale(fact: Fact) -> Fact:
    if not isinstance(fact, Distributed) or fact.law not in ("gamma", "exponential"):
        return fact
    *others, rate = fact.parameters
    return fact if rate == Var(r"\lambda") else replace(fact, parameters=(*others, 1 / rate))
