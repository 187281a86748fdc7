"""Signs that a false step was meant as algebra, and so is a slip. Most false equations are not."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from olsproof.checking import Outcome, glance
from olsproof.interpret import Unreadable
from olsproof.repair import Repair
from olsproof.review.asking.case import Case
from olsproof.review.asking.trials import try_step
from olsproof.review.facts.mentions import (
    derivatives_in,
    is_operation,
    is_quantity,
    label_of,
    quantities_in,
    unknown_sizes,
    unknowns,
)
from olsproof.review.text.steps import STATED
from olsproof.terms import SCALAR, Apply, Definition, Derivative, Mul, Relation, Term, Var, subterms


class Evidence(NamedTuple):
    """A conclusive sign stands even where the words give a reason for the step, or a symbol is opaque."""

    rule: str
    message: str
    applies: Callable[[Case], bool]
    conclusive: bool = False


class Slip(NamedTuple):
    outcome: Outcome
    rule: str = "false-step"
    message: str = "this step is false"
    repair: Repair | None = None
    shown: Relation | None = None  # what the counterexample is of, if that is not the whole step


def evidence_in(case: Case) -> Evidence | None:
    return next((evidence for evidence in EVIDENCE if evidence.applies(case)), None)


def families(case: Case) -> tuple[set[str], set[str]]:
    """The unknowns of each side, with x₁ and xᵢ as one."""
    left, right = ({label.partition("_")[0] for label in side} for side in case.unknowns)
    return left, right


def _shapes_clash(case: Case) -> bool:
    """The shapes of functions, of members of a family and of supposed scalars are only guesses."""
    clash = case.trial.main.outcome.clash
    if clash is None or SCALAR in (clash.first, clash.second) or case.claim.operator != "=":
        return False
    plain = all(isinstance(head, Var) and not head.indices for head in case.heads)
    is_new_name = case.opens and len(quantities_in(case.claim.left)) == 1
    return plain and case.step.continues and not is_new_name


def neighbours_agree(case: Case) -> bool:
    """A wrong side breaks the next link too. That link is checked in any case, so it is asked about first."""
    step, (left, right) = case.step, case.unknowns
    if not step.following or case.claim.operator != "=":
        return False
    if len(right) > 1 and left and not left & right:
        return False  # it is the same thing in other terms
    with suppress(Unreadable):
        after = step._replace(link=step.link + 1, left=step.right)
        if try_step(after, after.left, after.right, case.ledger, case.barred).holds:
            return False
    return case.agree(step.left, step.following) is not None


def _closed_arithmetic(case: Case) -> bool:
    return case.is_closed


def _computed(case: Case) -> bool:
    """The left side can be worked out, and the right side has nothing that it lacks."""
    if case.claim.operator != "=" or _has_opaque_function(case) or not case.looks_like_identity:
        return False
    if case.unknowns[0] != case.unknowns[1] or not _has_no_new_size(case):
        return False  # a symbol that comes or goes shows that some fact is at work
    defined = quantities_in(case.claim.left) != case.unknowns[0]
    workable = defined or any(map(is_operation, subterms(case.claim.left)))
    return is_operation(case.claim.left) or (workable and case.opens and case.said_to_follow)


def _derivative(case: Case) -> bool:
    differentiates = is_operation(case.claim.left) and derivatives_in(case.claim.left) and case.claim.operator == "="
    return bool(differentiates) and case.looks_like_identity and not _has_opaque_function(case)


def _rewritten(case: Case) -> bool:
    """A defined symbol is said to equal another form in the same symbols, and not a rescaled variant."""
    meaning = case.definition and case.ledger.meaning_of(case.definition.head)
    if meaning and isinstance(meaning.fact, Definition) and meaning.fact.head != case.claim.left:
        return False  # an instance of the definition, whose arguments may be meant in another form
    if not (case.opens and meaning and case.is_near(meaning) and case.said_to_follow) or case.cues & STATED:
        return False
    left, right = case.unknowns
    if left != right or len(left) < 3 or _has_opaque_function(case) or not _has_no_new_size(case):
        return False
    return not is_proportional(case)


def is_proportional(case: Case) -> bool:
    main = case.trial.main
    varying = tuple(head for head in unknowns(main.claim, main.given) if isinstance(head, Var) and is_quantity(head))
    return glance(replace(main.claim, operator="∝", varying=varying), main.given) is True


def _rescaled(case: Case) -> bool:
    """One side is a fixed multiple of the other. As an equation that would say that both are zero."""
    claim = case.claim
    left, right = families(case)
    if claim.operator != "=" or (case.opens and case.definition) or not right or not right <= left:
        return False
    if (case.opens and left != right) or _has_opaque_function(case) or not case.reading.refutable:
        return False
    return _without_numbers(claim.left) != _without_numbers(claim.right) and is_proportional(case)


def _without_numbers(term: Term) -> list[Term]:
    """`S = −S` is written to show that S is zero."""
    if isinstance(term, Mul):
        return [inner for factor in term.factors for inner in _without_numbers(factor)]
    return [term] * bool(quantities_in(term))


def _antiderivative(case: Case) -> bool:
    """An indefinite integral is read by differentiating both sides."""
    left, right = case.unknowns
    integrates = case.step.left[0].text == r"\int" and isinstance(case.claim.right, Derivative)
    return integrates and right - left <= {"C", "c"} and not _has_opaque_function(case)


def _solved(case: Case) -> bool:
    unknown = case.claim.left
    if not (case.opens and isinstance(unknown, Var) and case.claim.operator == "="):
        return False
    if case.definition and case.ledger.meaning_of(case.definition.head):
        return False
    is_sought = any(label_of(unknown) in map(label_of, entry.reach) for entry in case.sources)
    is_determined = is_sought and case.said_to_follow and case.has_only_known_symbols
    return is_determined and not _has_opaque_function(case) and not brings_in_a_count(case)


def brings_in_a_count(case: Case) -> bool:
    """Whether a step has a size that the equations before it lack, so that they cannot determine it."""
    given = case.trial.main.given
    known = [unknown_sizes(entry.fact, given) for entry in case.sources]
    return not unknown_sizes(case.claim, given) <= frozenset().union(*known)


def _rearranged(case: Case) -> bool:
    """An equation in one unknown is said to follow from another, which leaves that unknown no freedom."""
    own = case.unknowns[0] | case.unknowns[1]
    if not (case.opens and case.said_to_follow and case.claim.operator == "=" and len(own) == 1) or case.definition:
        return False
    source = next(iter(case.sources), None)
    is_plain = not any(map(is_operation, subterms(case.claim))) and not _has_opaque_function(case)
    return is_plain and source is not None and case.is_near(source) and quantities_in(source.fact) == own


def _same_symbols(case: Case) -> bool:
    left, right = case.unknowns
    main = case.trial.main
    applied = [
        {head for head in unknowns(side, main.given) if isinstance(head, Apply)}
        for side in (main.claim.left, main.claim.right)
    ]
    is_plain = not applied[0] or case.claim.operator == "="
    return not case.opens and left == right and _has_no_new_size(case) and applied[0] == applied[1] and is_plain


def _has_no_new_size(case: Case) -> bool:
    main = case.trial.main
    return unknown_sizes(main.claim.right, main.given) <= unknown_sizes(main.claim.left, main.given)


def _has_opaque_function(case: Case) -> bool:
    return any(isinstance(head, Apply) for head in unknowns(case.claim, case.trial.main.given))


EVIDENCE = (
    Evidence("shape-clash", "the shapes in this step do not fit", _shapes_clash, conclusive=True),
    Evidence("wrong-arithmetic", "this arithmetic is wrong", _closed_arithmetic, conclusive=True),
    Evidence("false-step", "this form differs from those before and after it", neighbours_agree, conclusive=True),
    Evidence("wrong-derivative", "this is not the derivative", _derivative),
    Evidence("false-step", "this is not what the left side works out to", _computed),
    Evidence("false-step", "the derivative of this is not the integrand", _antiderivative),
    Evidence("false-step", "this differs from the definition", _rewritten),
    Evidence("wrong-solution", "this does not solve the equations before it", _solved),
    Evidence("false-step", "this does not follow from the equation before it", _rearranged),
    Evidence("false-step", "this step changes the value", _same_symbols),
    Evidence("false-step", "the two sides differ by a constant factor", _rescaled),
)
