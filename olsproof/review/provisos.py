"""A proof under a condition that the text rules out is no proof."""

from __future__ import annotations

from collections.abc import Iterator

from olsproof.checking import glance
from olsproof.printing import text
from olsproof.review.case import Case
from olsproof.review.gaps import Gap, needs
from olsproof.review.ledger import Entry
from olsproof.review.mentions import heads_in, is_plain, unknowns
from olsproof.review.places import cite
from olsproof.review.rivals import excludes
from olsproof.terms import Fact, Limit, Mul, Property, Relation, Sum, Var, shape_of, subterms


def against_the_text(case: Case) -> Gap | None:
    for condition in case.trial.main.outcome.conditions:
        for needed in _relations_for(condition):
            if entry := _ruling_out(needed, case):
                place = cite(entry, case.step.span)
                return Gap("needs-fact", f"holds if {text(needed)}, which {place} rules out", (needed,), entry)
        if "all reals" in case.cues and _bounds_a_ratio(condition, case):
            return needs([condition])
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


def _bounds_a_ratio(condition: Fact, case: Case) -> bool:
    """Whether a series or a limit needs a symbol to be small."""
    if not isinstance(condition, Relation) or condition.operator not in ("<", ">"):
        return False
    real = any(isinstance(head, Var) and head.sort == "real" for head in heads_in(condition))
    return real and is_plain(condition.left) and any(isinstance(term, Sum | Limit) for term in subterms(case.claim))
