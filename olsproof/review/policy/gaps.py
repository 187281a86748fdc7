"""Why a step is left unchecked before any question of a slip arises."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from olsproof.checking import Outcome, glance
from olsproof.interpret import Reading
from olsproof.printing import text
from olsproof.read.tokens import THIN
from olsproof.review.asking.case import Case
from olsproof.review.facts.ledger import Entry
from olsproof.review.facts.mentions import unknowns
from olsproof.review.text.steps import ON_PURPOSE
from olsproof.terms import (
    PI,
    Add,
    Apply,
    Call,
    Covariance,
    Derivative,
    Expect,
    Fact,
    Num,
    Term,
    Var,
    children,
    map_children,
    subterms,
)

_SCHOOL_PI = (Fraction(22, 7), Fraction("3.14"))


class Gap(NamedTuple):
    """The reason that a step is unchecked. `conditions` would settle it, and `because` is the fact in question."""

    rule: str
    message: str
    conditions: tuple[Fact, ...] = ()
    because: Entry | None = None


NOT_DERIVED = Gap("not-derived", "this does not follow from the maths before it")


def first_gap(case: Case, *rules: Callable[[Case], Gap | None]) -> Gap | None:
    return next((gap for rule in rules if (gap := rule(case))), None)


def needs(conditions: Sequence[Fact], wording: str = "") -> Gap:
    return Gap("needs-fact", f"holds if {wording or ' and '.join(map(text, conditions))}", tuple(conditions))


def ambiguous(reading: Reading) -> Gap:
    return Gap("ambiguous", "; ".join(filter(None, ["holds only under a reading that is in doubt", reading.note])))


def undecided(outcome: Outcome) -> Gap:
    if outcome.conditions and not outcome.premises:
        return needs(outcome.conditions)
    return Gap("out-of-reach", outcome.reason or "no counterexample was confirmed")


def not_shown_false(case: Case) -> Gap | None:
    """Why there is no counterexample to the step as the author may have meant it."""
    rules = (_on_purpose, _own_notation, _names_a_function, _not_equal, _approximation, _unstated_dependence)
    return first_gap(case, *rules, _copies_of_one_variable, _ends_in_a_word, _not_false)


def _on_purpose(case: Case) -> Gap | None:
    if case.cues & ON_PURPOSE:
        return Gap("on-purpose", "the text does not say that this is true")
    step = case.step
    if step.opens and step.is_last and [token.kind for token in step.left + step.right] == ["number", "number"]:
        return Gap("on-purpose", "two different numbers are equated only to show a contradiction")
    return None


def _own_notation(case: Case) -> Gap | None:
    if caveat := case.step.caveat:
        return Gap("ambiguous", caveat.reason)
    if any(isinstance(term, Call) and term.function in case.ledger.trail.redefined for term in subterms(case.claim)):
        return Gap("ambiguous", "the text gives its own meaning to a notation in this step")
    return None


def _names_a_function(case: Case) -> Gap | None:
    """`Y = g(X)` and `Var(p) = p − p²` say what a function is, so no value of it contradicts them."""
    claim = case.claim
    for side, other in ((claim.left, claim.right), (claim.right, claim.left)):
        is_unknown = isinstance(side, Apply) and not case.ledger.meaning_of(side) and not case.has_convention(side)
        is_reused = isinstance(side, Covariance) and side.left in _outside_moments(other)
        if case.is_false and ((is_unknown and not isinstance(other, Apply)) or is_reused):
            return NOT_DERIVED
    return None


def _outside_moments(term: Term) -> list[Term]:
    if isinstance(term, Expect | Covariance):
        return []
    return [term, *(inner for child in children(term) for inner in _outside_moments(child))]


def _not_equal(case: Case) -> Gap | None:
    return (
        Gap("out-of-reach", "`≠` may only mean that the two sides can differ") if case.claim.operator == "≠" else None
    )


def _approximation(case: Case) -> Gap | None:
    if case.is_closed and PI in subterms(case.claim):
        for value in _SCHOOL_PI:
            if glance(map_children(case.claim, partial(_with_pi, Num(value))), case.trial.main.given):
                return Gap("approximation", f"holds if π is taken as {text(Num(value))}")
    if case.claim.operator != "≈" and "approximation" not in case.cues:
        return None
    if not case.is_closed:
        return Gap("approximation", "an approximation is checked only between numbers")
    main, result = case.trial.main, case.claim.right
    if not isinstance(result, Num) or not (digits := str(result.value)).endswith("0") or not digits.isdigit():
        return None
    rounded = Num(result.value, Fraction(10 ** (len(digits) - len(digits.rstrip("0")))))
    holds = glance(replace(main.claim, right=rounded), main.given)
    return Gap("approximation", "holds if the zeros at the end are rounded") if holds else None


def _with_pi(value: Term, term: Term) -> Term:
    return value if term == PI else map_children(term, partial(_with_pi, value))


def _unstated_dependence(case: Case) -> Gap | None:
    """`dx/dy` where y is defined by x, and the variance of a number, are not meant to be zero."""
    main, meaning_of = case.trial.main, case.ledger.meaning_of
    facts = (main.claim, *(entry.fact for entry in main.support if entry.kind == "definition"))
    for term in (term for fact in facts for term in subterms(fact)):
        match term:
            case Derivative(Var() as body, variable) if meaning_of(variable) and not meaning_of(body):
                return Gap("out-of-reach", f"it is not known how {text(body)} depends on {text(variable)}")
            case Derivative(Apply() as body, variable) if variable.indices and Var(variable.name) in body.args:
                return Gap("out-of-reach", f"it is not known how {text(body)} depends on {text(variable)}")
            case Covariance() if not unknowns(term, main.given):
                return Gap("ambiguous", f"{text(term)} may be a function of its argument")
    return None


def _copies_of_one_variable(case: Case) -> Gap | None:
    """In `Var(X₁) = Var(X)`, X₁ is one draw of X."""
    random = [head for head in case.heads if isinstance(head, Var) and head.random and not head.shape]
    for draw in random:
        if draw.indices and (whole := replace(draw, indices=())) in random:
            return Gap("needs-fact", f"holds only if {text(draw)} is tied to {text(whole)}, as a copy or a part of it")
    return None


def _ends_in_a_word(case: Case) -> Gap | None:
    """A word that is set apart at the end of a row is read as a factor, and is more likely a remark."""
    *rest, last = case.step.right
    is_apart = bool(rest) and last.kind == "text" and last.space > THIN
    return Gap("ambiguous", f"`{last.content}` may be a remark") if is_apart else None


def _not_false(case: Case) -> Gap | None:
    outcome = case.trial.main.outcome
    if outcome.holds:
        return ambiguous(case.reading)
    sizes = (*outcome.clash.first, *outcome.clash.second) if outcome.clash else ()
    if not all(isinstance(size, Var | Num | Add) for size in sizes):
        return Gap("out-of-reach", "the size of one of its matrices is not known")
    return None if case.is_false else undecided(outcome)
