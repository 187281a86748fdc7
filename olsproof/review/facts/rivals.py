"""The earlier facts that a new statement takes the place of. With both in force, either could prove a step."""

from __future__ import annotations

from dataclasses import replace

from olsproof.review.facts.ledger import Entry, Ledger
from olsproof.review.facts.mentions import heads_in, is_operation
from olsproof.terms import (
    ZERO,
    Add,
    Covariance,
    Definition,
    Distributed,
    Expect,
    Fact,
    Independent,
    Num,
    Relation,
    Sum,
    Term,
    Var,
    substitute,
    subterms,
)

# The signs that `left − right` may have.
_SIGNS = {"=": {0}, "≠": {-1, 1}, "<": {-1}, "≤": {-1, 0}, ">": {1}, "≥": {0, 1}}


def rivals_of(fact: Fact, ledger: Ledger, is_derived: bool) -> list[Entry]:
    """A derived equation may well have the left side of an earlier one, unless that is a moment."""
    heads = heads_in(fact)
    stated = ledger.relations_on(heads, lambda entry: entry.live and entry.kind in ("premise", "declaration"))
    if isinstance(fact, Distributed):
        return [] if is_derived else [entry for entry in stated if _has_other_law(entry.fact, fact)]
    if isinstance(fact, Definition):
        new = Relation("=", fact.head, fact.body)
        return [] if is_derived else [entry for entry in stated if excludes(entry.fact, new)]
    if not isinstance(fact, Relation):
        return []
    values = [entry for head in heads for entry in ledger.definitions_of(head) if entry.kind == "value"]
    may_differ = not is_derived or isinstance(fact.left, Expect | Covariance)
    return [
        entry
        for entry in (*stated, *values)
        if excludes(entry.fact, fact) or (may_differ and _has_other_value(entry.fact, fact))
    ]


def excludes(old: Fact, new: Relation) -> bool:
    """Whether two facts cannot both hold, as `ρ = 0` and `ρ > 0` cannot."""
    if isinstance(old, Definition):
        old = Relation("=", old.head, old.body)
    if not isinstance(old, Relation) or old.operator not in _SIGNS or new.operator not in _SIGNS:
        return False
    old, before, after = _indexed_like(old, new), _SIGNS[old.operator], _SIGNS[new.operator]
    if (old.right, old.left) == (new.left, new.right):
        return before.isdisjoint(-sign for sign in after)
    if old.left != new.left:
        return False
    if old.right != new.right and isinstance(old.right, Num) and isinstance(new.right, Num):
        way = 1 if new.right.value > old.right.value else -1
        return way not in before and -way not in after
    return old.right == new.right and before.isdisjoint(after)


def _has_other_value(old: Fact, new: Relation) -> bool:
    moment = new.left
    if isinstance(old, Independent):
        is_tied = new.operator in ("=", "≠") and (new.right == ZERO) == (new.operator == "≠")
        covariances = (term for term in subterms(moment) if isinstance(term, Covariance))
        is_moment = not isinstance(moment, Add) and _is_value(new.right)
        return is_tied and is_moment and any(_parts(old, covariance) for covariance in covariances)
    if new.operator != "=":
        return False
    if isinstance(old, Distributed):
        return old.law == "normal" and _has_other_number(old, new)
    if not isinstance(old, Relation) or old.operator != "=":
        return False
    old = _indexed_like(old, new)
    return old.left == moment and old.right != new.right and _is_value(old.right) and _is_value(new.right)


def _has_other_law(old: Fact, new: Distributed) -> bool:
    if isinstance(old, Relation):
        return new.law == "normal" and old.operator == "=" and _has_other_number(new, old)
    return isinstance(old, Distributed) and old.subject == new.subject and old != new


def _has_other_number(normal: Distributed, equation: Relation) -> bool:
    """Whether an equation gives a mean or a variance, other than the number that the law has for it."""
    subject = normal.subject
    own = dict(zip((Expect(subject), Covariance(subject, subject)), normal.parameters, strict=True)).get(equation.left)
    return isinstance(own, Num) and own != equation.right and _is_value(equation.right)


def _parts(independence: Independent, covariance: Covariance) -> bool:
    """Whether the two arguments lie in different groups."""
    places = [
        {place for place, group in enumerate(independence.groups) if argument in group}
        for argument in (covariance.left, covariance.right)
    ]
    return all(places) and places[0] != places[1] and not covariance.given


def _is_value(term: Term) -> bool:
    """`σ² h` says how large a variance is, while `E[u²]` and an integral only say how to work it out."""
    return not any(map(is_operation, subterms(term)))


def _indexed_like(old: Relation, new: Relation) -> Relation:
    """What is said of each uᵢ is said of each uⱼ."""
    if isinstance(old.left, Sum) and isinstance(new.left, Sum):
        body = substitute(old.left.body, {old.left.variable: new.left.variable})
        old = replace(old, left=replace(old.left, variable=new.left.variable, body=body))
    if len(old.each) != len(new.each) or old.each == new.each:
        return old
    names: dict[Var, Term] = {own.variable: other.variable for own, other in zip(old.each, new.each, strict=True)}
    return Relation(old.operator, substitute(old.left, names), substitute(old.right, names))
