"""Why a proof may be of something that the author did not mean."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from olsproof.checking import glance, prove_claim
from olsproof.interpret.names import letter_of
from olsproof.printing import text
from olsproof.review.case import Case
from olsproof.review.gaps import NOT_DERIVED, Gap, first_gap, needs
from olsproof.review.mentions import is_constant
from olsproof.terms import (
    MINUS_ONE,
    ZERO,
    Add,
    Apply,
    Call,
    Covariance,
    Definition,
    Derivative,
    Entry,
    Expect,
    Fact,
    Integral,
    Mul,
    Node,
    Pow,
    Property,
    Relation,
    Sum,
    Term,
    Var,
    children,
    definitions_by_symbol,
    free_variables,
    is_scalar,
    reachable_symbols,
    subterms,
    symbol_of,
)


def held_by_accident(case: Case) -> Gap | None:
    if (caveat := case.step.caveat) and caveat.bars_proof:
        return Gap("ambiguous", caveat.reason)
    rules = (
        _square_by_guess,
        _zero_by_guess,
        _zero_on_trust,
        _zero_at_solution,
        _new_index,
        _constant_of_integration,
        _entries_of_a_number,
        _narrower_than_said,
    )
    return first_gap(case, *rules, _drops_a_parameter)


def _square_by_guess(case: Case) -> Gap | None:
    """Who writes `(XᵀX)⁻¹` has a tall X in mind, so an `X⁻¹` beside it needs more than to be defined."""
    conditions = case.trial.main.outcome.conditions
    inverted = [fact.subject for fact in conditions if isinstance(fact, Property) and fact.name == "invertible"]
    for matrix in case.heads:
        transposed = Call("transpose", (matrix,))
        if (matrix in inverted or transposed in inverted) and Pow(transposed * matrix, MINUS_ONE) in subterms(
            case.claim
        ):
            return needs([Property("invertible", matrix)], f"{text(matrix)} is square and invertible")
    return None


def _narrower_than_said(case: Case) -> Gap | None:
    """After "for all reals", or "for x ≠ 0", a proof for positive values alone falls short of the claim."""
    main = case.trial.main
    for fact in main.outcome.conditions:
        match fact:
            case Relation(">" | "≥", Var(sort="real") as symbol, bound) if bound == ZERO:
                is_said = "all reals" in case.cues or Relation("≠", symbol, ZERO) in main.given
                sides = (Relation("=", side, side) for side in (main.claim.left, main.claim.right))
                if is_said and not all(fact in prove_claim(side, ()).conditions for side in sides):
                    return needs([fact])
    return None


def _zero_by_guess(case: Case) -> Gap | None:
    """If a derivative or a variance is plainly zero and the author writes more, some dependence was missed."""
    main = case.trial.main
    if is_constant(main.claim.right):
        return None
    match _idle_operator(main.claim.left, main.given):
        case Derivative(body, variable):
            return Gap("ambiguous", f"it is not clear how {text(body)} depends on {text(variable)}")
        case Covariance() as moment if _idle_operator(main.claim.right, main.given):
            return Gap("ambiguous", f"it is not clear what is random in {text(moment)}")
    return None


def _idle_operator(term: Term, given: Sequence[Fact]) -> Term | None:
    """The derivative or covariance that makes a term zero, because nothing in it varies."""
    match term:
        case Derivative(body, variable):
            table = definitions_by_symbol(given)
            is_idle = symbol_of(variable) not in reachable_symbols(body, table)
            if isinstance(body, Apply) and symbol_of(body) in table:  # its definition may ignore an argument
                definitions = [fact for fact in given if isinstance(fact, Definition)]
                is_idle = is_idle or glance(Relation("=", term, ZERO), definitions) is True
            return term if is_idle else _idle_operator(body, given)
        case Covariance(left, right):
            return None if _is_random(left, given) and _is_random(right, given) else term
        case Mul(factors):
            return next(filter(None, (_idle_operator(factor, given) for factor in factors)), None)
        case Add(terms):
            idle = [_idle_operator(part, given) for part in terms]
            return idle[0] if all(idle) else None
        case Sum(body=inner) | Entry(inner) | Call("transpose" | "trace", (inner,)):
            return _idle_operator(inner, given)
    return None


def _is_random(term: Term, given: Sequence[Fact]) -> bool:
    reached = reachable_symbols(term, definitions_by_symbol(given))
    bodies = [fact.body for fact in given if isinstance(fact, Definition) and symbol_of(fact.head) in reached]
    return any(getattr(part, "random", False) for root in (term, *bodies) for part in subterms(root))


def _zero_on_trust(case: Case) -> Gap | None:
    """If unchecked equations make a whole step 0 = 0, one of them was more likely misread than meant to."""
    main = case.trial.main
    is_next_row = case.opens and case.step.line.adjacent  # it is meant to say no more than the row above
    if is_next_row or main.claim.operator != "=" or is_constant(main.claim.left) or is_constant(main.claim.right):
        return None
    doubted = [entry.fact for entry in main.rests_on if entry.is_equation and entry.standing != "firm"]
    sides = {main.claim.left, main.claim.right}
    if all(isinstance(fact, Relation) and {fact.left, fact.right} & sides for fact in doubted):
        return None  # to put one side of an equation for the other makes nothing vanish
    return NOT_DERIVED if prove_claim(replace(main.claim, right=ZERO), main.outcome.premises).holds else None


def _zero_at_solution(case: Case) -> Gap | None:
    """At the point that was solved for, a derivative is zero, and so is every wrong multiple of it."""
    main = case.trial.main
    solved = {
        letter_of(head.name) for entry in main.rests_on for head in children(entry.fact)[:1] if isinstance(head, Var)
    }
    for taken in subterms(main.claim.left) if solved and not is_constant(main.claim.right) else ():
        if isinstance(taken, Derivative) and letter_of(taken.variable.name) in solved:
            is_zero = prove_claim(replace(main.claim, left=taken, right=ZERO), main.outcome.premises).holds
            return NOT_DERIVED if is_zero else None
    return None


def _constant_of_integration(case: Case) -> Gap | None:
    """`∫ 0 dx = c` names any constant, where an integral over a set would make it zero."""
    parts = (part for fact in case.trial.main.outcome.premises for part in subterms(fact))
    if any(isinstance(part, Integral) and part.lower is None and part.body == ZERO for part in parts):
        return Gap("ambiguous", "it holds only if a constant of integration is zero")
    return None


def _entries_of_a_number(case: Case) -> Gap | None:
    """One slip can make a vector look like a number, and then all its entries and their mean are that number."""
    main = case.trial.main
    for part in (part for fact in (main.claim, *main.outcome.premises) for part in subterms(fact)):
        if (
            isinstance(part, Entry)
            and isinstance(part.matrix, Var)
            and is_scalar(part.matrix)
            and free_variables(part.row)
        ):
            return Gap("ambiguous", f"it is not clear whether {text(part.matrix)} is a number or a vector")
    return None


def _new_index(case: Case) -> Gap | None:
    """A sum that takes in an index from nowhere is right only if all members are alike, which is seldom the point."""
    claim = case.claim
    new = {free for free in free_variables(claim.right) - free_variables(claim.left) if free.sort == "integer"}
    if case.opens:  # an equation may take its index from an earlier one, and `0 = …` has no side to take it from
        new = set() if is_constant(claim.left) else new.difference(*map(free_variables, case.trial.main.given))
    totals = [part for part in subterms(claim.right) if isinstance(part, Sum)] if new else []
    for member in (part for total in totals for part in subterms(total.body) if isinstance(part, Var)):
        if index := next((index for index in member.indices if index in new), None):
            return Gap("ambiguous", f"nothing binds {text(index)} in this sum")
    return None


def _drops_a_parameter(case: Case) -> Gap | None:
    """To the kernel a condition on a constant says nothing, but in `E[x | a] = E[x | b]` each one picks a law."""
    main = case.trial.main
    claimed = _moments(main.claim)
    stated = [moment for fact in main.outcome.premises if isinstance(fact, Relation) for moment in _moments(fact)]
    fixed = {
        moment: frozenset(part for part in moment.given if not _is_random(part, main.given))
        for moment in (*claimed, *stated)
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
