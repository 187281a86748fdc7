"""An index that nothing binds. It makes a definition a slip, and a proof an accident."""

from __future__ import annotations

from olsproof.printing import text
from olsproof.read.tokens import TIGHT
from olsproof.review.asking.case import Case
from olsproof.review.facts.mentions import is_constant
from olsproof.review.policy.gaps import Gap
from olsproof.terms import Sum, Var, free_variables, subterms


def loose_index(case: Case) -> str:
    """What is wrong, if anything. A loose index alone shows little: the loss of one example often has none."""
    claim = case.claim
    if not case.opens or claim.operator != "=" or case.step.statement.qualifiers:
        return ""
    on_left = free_variables(claim.left)
    loose = {free for free in free_variables(claim.right) - on_left if free.sort == "integer" and not free.indices}
    if not loose or not case.definition:
        return ""
    return _beside_wrong_sum(case, loose) or _outside_subscript(case, {index.name for index in loose})


def index_from_nowhere(case: Case) -> Gap | None:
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


def _beside_wrong_sum(case: Case, loose: set[Var]) -> str:
    """The summand has the loose index, and the sum runs over a letter that it lacks or that the left side has."""
    taken = {free.name for free in free_variables(case.claim.left)}
    for total in subterms(case.claim.right):
        if not isinstance(total, Sum) or total.lower is None or not loose.isdisjoint(free_variables(total.upper)):
            continue
        if total.variable not in free_variables(total.body) or total.variable.name in taken:
            members = (part for part in subterms(total.body) if isinstance(part, Var))
            if index := next((index for member in members for index in member.indices if index in loose), None):
                return f"nothing binds `{getattr(index, 'name', '')}`: the sum runs over `{total.variable.name}`"
    return ""


def _outside_subscript(case: Case, loose: set[str]) -> str:
    """`x_ij` lacks its braces, so that j is a factor."""
    tokens = case.step.right
    for mark, first, second in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_run = mark.text == "_" and first.kind == "letter" and second.space == TIGHT
        if is_run and second.text in loose and sum(token.text == second.text for token in tokens) == 1:
            return f"nothing binds `{second.text}`: with no braces, it is a factor and no part of the subscript"
    return ""
