"""Conditions that an author states in words only, or not at all, and that a false step seems to use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from olsproof.checking import glance
from olsproof.interpret import Unreadable
from olsproof.printing import text
from olsproof.prose import stock_conditions
from olsproof.repair import Repair
from olsproof.review.asking.case import Case
from olsproof.review.facts.mentions import label_of, unknowns
from olsproof.review.policy.gaps import Gap, first_gap, needs
from olsproof.terms import ZERO, Add, Apply, Fact, Relation, Term, Var, call, map_children

# Using a condition makes terms vanish. Unless it equates two symbols, it turns no letter or number into another.
_REPLACEMENTS = ("wrong-symbol", "wrong-index", "wrong-number")
_CONSTANTS = ("C", "c", "K")


def unstated_condition(case: Case, repair: Repair | None) -> Gap | None:
    gap = stock_condition(case, repair) or first_gap(case, _constant_of_integration, _symmetric_values)
    if gap or repair or case.claim.operator != "=":
        return gap
    return first_gap(case, _lost_terms, _used_by_next_link)


def stock_condition(case: Case, repair: Repair | None = None) -> Gap | None:
    main = case.trial.main
    replaces = repair and repair.rule in _REPLACEMENTS and repair.left == case.step.left
    for stock in stock_conditions(main.claim, main.given, case.ledger.trail.declarations):
        fits = not replaces or all(map(_equates_symbols, stock.facts))
        holds = fits and glance(main.claim, (*main.given, *stock.facts))
        if holds:
            return needs(stock.facts, stock.wording)
        if holds is None and not (repair and repair.strong):
            return Gap("out-of-reach", f"it could not be evaluated on the condition that {stock.wording}")
    return None


def _equates_symbols(fact: Fact) -> bool:
    return isinstance(fact, Relation) and fact.operator == "=" and {type(fact.left), type(fact.right)} == {Var}


def _constant_of_integration(case: Case) -> Gap | None:
    main = case.trial.main
    integrates = any(token.text == r"\int" for token in case.chain.first)
    constants = [head for head in case.heads if "const" in head.name or (integrates and head.name in _CONSTANTS)]
    varying = tuple(head for head in case.heads if isinstance(head, Var) and head not in constants)
    if constants and varying and glance(replace(main.claim, operator="≐", varying=varying), main.given):
        return Gap("ambiguous", f"holds if {text(constants[0])} is another constant on each side")
    return None


def _symmetric_values(case: Case) -> Gap | None:
    """A function with square matrices for values is most often a Hessian or a covariance."""
    main = case.trial.main
    square = [head for head in case.heads if isinstance(head, Apply) and head.shape and head.shape[0] == head.shape[1]]
    unknown: dict[Term, Var] = {head: Var(text(head), shape=head.shape) for head in square}

    def named(term: Term) -> Term:
        return unknown.get(term) or map_children(term, named)

    facts = [Relation("=", call("transpose", matrix), matrix) for matrix in unknown.values()]
    if facts and glance(map_children(main.claim, named), (*main.given, *facts)):
        return needs([Relation("=", call("transpose", head), head) for head in square])
    return None


def _lost_terms(case: Case) -> Gap | None:
    """Some terms vanish or lose a symbol, and the others stay as they are."""
    left, right = (side.terms if isinstance(side, Add) else (side,) for side in (case.claim.left, case.claim.right))
    lost, gained = [term for term in left if term not in right], [term for term in right if term not in left]
    fact = Relation("=", _total(lost), _total(gained))
    before, after = (set(map(label_of, unknowns(side, case.trial.main.given))) for side in (fact.left, fact.right))
    return needs([fact]) if len(lost) < len(left) and after < before else None


def _total(terms: Sequence[Term]) -> Term:
    return Add(tuple(terms)) if len(terms) > 1 else next(iter(terms), ZERO)


def _used_by_next_link(case: Case) -> Gap | None:
    """One fact that makes two links true is likelier than two slips."""
    step, main = case.step, case.trial.main
    try:
        after = next(step.context.readings((step.right, step.following))).relation("=") if step.following else None
    except Unreadable:
        return None
    if after and glance(after, main.given) is False and glance(after, (*main.given, main.claim)):
        return needs([main.claim])
    return None
