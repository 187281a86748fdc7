"""Why a proof may be of something that the author did not mean."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from olsproof.checking import prove_claim
from olsproof.interpret.names import letter_of
from olsproof.printing import text
from olsproof.review.asking.case import Case
from olsproof.review.asking.trials import Attempt
from olsproof.review.facts.mentions import is_constant
from olsproof.review.policy.gaps import NOT_DERIVED, Gap, first_gap
from olsproof.review.policy.indices import index_from_nowhere
from olsproof.review.policy.provisos import unwanted_condition
from olsproof.terms import (
    ZERO,
    Apply,
    Covariance,
    Definition,
    Derivative,
    Expect,
    Fact,
    Node,
    Relation,
    Term,
    Var,
    children,
    definitions_by_symbol,
    reachable_symbols,
    subterms,
    symbol_of,
)


def held_by_accident(case: Case) -> Gap | None:
    if (caveat := case.step.caveat) and caveat.bars_proof:
        return Gap("ambiguous", caveat.reason)
    return first_gap(case, _vanishes, index_from_nowhere, _drops_a_parameter, unwanted_condition)


def _vanishes(case: Case) -> Gap | None:
    """Every wrong multiple of zero is zero. So a step shows nothing if it writes out a part that vanishes by chance."""
    main = case.trial.main
    if is_constant(main.claim.right):
        return None
    for part, gap in _doubtful_zeros(case):
        if prove_claim(replace(main.claim, operator="=", left=part, right=ZERO), main.outcome.premises).holds:
            return gap
    return None


def _doubtful_zeros(case: Case) -> Iterator[tuple[Term, Gap]]:
    """The parts that the author would hardly mean to be zero for the reason at hand."""
    main = case.trial.main
    left, right = main.claim.left, main.claim.right
    solved = {letter for entry in main.rests_on for letter in _solved_for(entry.fact)}
    for taken in [part for part in subterms(left) if isinstance(part, Derivative)]:
        if not _varies(taken, main):
            yield left, Gap("ambiguous", f"it is not clear how {text(taken.body)} depends on {text(taken.variable)}")
        if letter_of(taken.variable.name) in solved:
            yield taken, NOT_DERIVED
    if (moment := _idle_covariance(left, main)) and _idle_covariance(right, main):
        yield left, Gap("ambiguous", f"it is not clear what is random in {text(moment)}")
    if _rests_on_trust(case):
        yield left, NOT_DERIVED


def _solved_for(fact: Fact) -> list[str]:
    """The u of `u = c`, and of `0 = dG/du`."""
    match fact:
        case Relation("=", left, right) if left == ZERO:
            return [letter_of(part.variable.name) for part in subterms(right) if isinstance(part, Derivative)]
    return [letter_of(head.name) for head in children(fact)[:1] if isinstance(head, Var)]


def _varies(taken: Derivative, attempt: Attempt) -> bool:
    """A function whose definition does not show an argument varies only as the body of that does."""
    body, definitions = taken.body, definitions_by_symbol(attempt.given)
    if isinstance(body, Apply):
        own, count = definitions.get(symbol_of(body), ()), len(body.args)
        body = next((made.body for made in own if len(made.parameters) < count), body)
    return symbol_of(taken.variable) in reachable_symbols(body, definitions)


def _rests_on_trust(case: Case) -> bool:
    """Whether it uses an unchecked equation, other than by putting one side for the other."""
    main = case.trial.main
    is_next_row = case.opens and case.step.line.adjacent  # it is meant to say no more than the row above
    if is_next_row or main.claim.operator != "=" or is_constant(main.claim.left):
        return False
    doubted = [entry.fact for entry in main.rests_on if entry.is_equation and entry.standing != "firm"]
    sides = {main.claim.left, main.claim.right}
    return not all(isinstance(fact, Relation) and {fact.left, fact.right} & sides for fact in doubted)


def _idle_covariance(side: Term, attempt: Attempt) -> Covariance | None:
    for part in subterms(side):
        if isinstance(part, Covariance) and not (_is_random(part.left, attempt) and _is_random(part.right, attempt)):
            return part
    return None


def _is_random(term: Term, attempt: Attempt) -> bool:
    reached = reachable_symbols(term, definitions_by_symbol(attempt.given))
    bodies = [fact.body for fact in attempt.given if isinstance(fact, Definition) and symbol_of(fact.head) in reached]
    return any(getattr(part, "random", False) for root in (term, *bodies) for part in subterms(root))


def _drops_a_parameter(case: Case) -> Gap | None:
    """To the kernel a condition on a constant says nothing, but in `E[x | a] = E[x | b]` each one picks a law."""
    main = case.trial.main
    claimed = _moments(main.claim)
    stated = [moment for fact in main.outcome.premises if isinstance(fact, Relation) for moment in _moments(fact)]
    fixed = {
        moment: frozenset(part for part in moment.given if not _is_random(part, main)) for moment in (*claimed, *stated)
    }
    if not any(fixed.values()):
        return None
    for first, second in product([moment for moment in claimed if moment not in stated], fixed):
        signs = bool(fixed[first] and fixed[second]), replace(first, given=()) == replace(second, given=())
        if fixed[first] != fixed[second] and (any(signs) if second in claimed else all(signs)):
            return Gap("ambiguous", f"{text(first)} and {text(second)} may be taken under different laws")
    return None


def _moments(root: Node) -> list[Expect | Covariance]:
    return [part for part in subterms(root) if isinstance(part, Expect | Covariance)]
