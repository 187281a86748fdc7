"""A proof under a condition that the text rules out, or that its author cannot have meant, is no proof."""

from __future__ import annotations

from collections.abc import Iterator

from olsproof.checking import glance, prove_claim
from olsproof.printing import text
from olsproof.review.asking.case import Case
from olsproof.review.facts.ledger import Entry
from olsproof.review.facts.mentions import heads_in, is_plain, unknowns
from olsproof.review.facts.places import cite
from olsproof.review.facts.rivals import excludes
from olsproof.review.policy.gaps import Gap, needs
from olsproof.terms import (
    MINUS_ONE,
    ZERO,
    Call,
    Fact,
    Limit,
    Mul,
    Pow,
    Property,
    Relation,
    Sum,
    Var,
    shape_of,
    subterms,
)


def unwanted_condition(case: Case) -> Gap | None:
    for condition in case.trial.main.outcome.conditions:
        for needed in _relations_for(condition):
            if entry := _ruling_out(needed, case):
                place = cite(entry, case.step.span)
                return Gap("needs-fact", f"holds if {text(needed)}, which {place} rules out", (needed,), entry)
        if _is_narrower_than_said(condition, case):
            return needs([condition])
        if isinstance(condition, Property) and _inverts_a_tall_matrix(condition, case):
            return needs([condition], f"{text(condition.subject)} is square and invertible")
    return None


def _relations_for(condition: Fact) -> Iterator[Relation]:
    """A product of matrices has an inverse only if none of its inner sizes is smaller than its outer one."""
    match condition:
        case Relation():
            yield condition
        case Property("invertible", Mul(factors) as product):
            outer = shape_of(product)[0]
            inner = (shape_of(factor)[1] for factor in factors[:-1])
            yield from (Relation("≥", size, outer) for size in inner if isinstance(size, Var) and size != outer)


def _ruling_out(needed: Relation, case: Case) -> Entry | None:
    ledger, heads = case.ledger, heads_in(needed)
    values = [entry for entry in map(ledger.meaning_of, heads) if entry and entry.kind == "value"]
    facts = tuple(entry.fact for entry in values)
    if values and not unknowns(needed, facts) and glance(needed, facts) is False:
        return values[0]
    stated = ledger.relations_on(heads, lambda entry: entry.live and entry.kind in ("premise", "declaration"))
    return next((entry for entry in stated if excludes(entry.fact, needed)), None)


def _is_narrower_than_said(condition: Fact, case: Case) -> bool:
    """After "for all reals", or "for x ≠ 0", a proof for positive or for small values alone falls short."""
    main, is_for_all = case.trial.main, "all reals" in case.cues
    match condition:
        case Relation(">" | "≥", Var(sort="real") as symbol, bound) if bound == ZERO:
            is_said = is_for_all or Relation("≠", symbol, ZERO) in main.given
            sides = (Relation("=", side, side) for side in (main.claim.left, main.claim.right))
            return is_said and not all(condition in prove_claim(side, ()).conditions for side in sides)
        case Relation("<" | ">", bounded) if is_for_all and is_plain(bounded):
            is_real = any(isinstance(head, Var) and head.sort == "real" for head in heads_in(condition))
            return is_real and any(isinstance(term, Sum | Limit) for term in subterms(case.claim))
    return False


def _inverts_a_tall_matrix(condition: Property, case: Case) -> bool:
    """Who writes `(XᵀX)⁻¹` has a tall X in mind, so an `X⁻¹` beside it needs more than to be defined."""
    for matrix in case.heads if condition.name == "invertible" else ():
        transposed = Call("transpose", (matrix,))
        if condition.subject in (matrix, transposed) and Pow(transposed * matrix, MINUS_ONE) in subterms(case.claim):
            return True
    return False
