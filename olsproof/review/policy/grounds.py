"""Signs that a false step rests on something that was not read: a reason in words, or a fact from elsewhere."""

from __future__ import annotations

from itertools import pairwise

from olsproof.review.asking.case import Case
from olsproof.review.asking.mending import strays
from olsproof.review.facts.mentions import heads_in, is_constant, is_quantity, label_of
from olsproof.terms import (
    Add,
    Apply,
    Covariance,
    Distributed,
    Expect,
    Mul,
    Relation,
    Term,
    Var,
    children,
    subterms,
)


def needs_strong_edit(case: Case) -> bool:
    return is_justified(case) or has_other_grounds(case)


def is_justified(case: Case) -> bool:
    """Whether the author gives a reason for the step that is not among its facts."""
    sign = case.step.sign
    cited = case.ledger.cited(sign.references)
    unknown_reference = bool(sign.references) and not (cited and all(entry.standing == "firm" for entry in cited))
    in_words = bool(case.cues & {"substitution", "reason"}) and (case.opens or not case.chain.derived)
    in_words &= "claim" not in case.cues  # the reasons for a theorem are in its proof
    return unknown_reference or bool(sign.remark) or in_words


def has_other_grounds(case: Case) -> bool:
    """Whether the step may rest on something that was not read."""
    if any(label.startswith(r"\hat") for label in case.unknowns[0] & case.unknowns[1]) and not case.sources:
        return True  # an estimate that is not defined meets equations that are not stated
    reached = map(label_of, case.ledger.reach(case.claim))
    return not _is_fully_read(case) or not case.ledger.trail.unread.isdisjoint(reached)


def _is_fully_read(case: Case) -> bool:
    """A density is opaque, unless it is the left side and the text has written it out."""
    if case.reading.refutable or not isinstance(head := case.claim.left, Apply) or not case.ledger.meaning_of(head):
        return case.reading.refutable
    return next(case.step.context.readings([case.step.right])).refutable


def may_have_unstated_fact(case: Case) -> bool:
    """Whether a step that no edit mends is better explained by what the text leaves unsaid."""
    return any(rule(case) for rule in (has_other_grounds, may_be_solved, _puts_in_an_unknown_moment, _reuses_a_letter))


def may_be_solved(case: Case) -> bool:
    """Whether a chain may end in an equation to solve, as where demand meets supply."""
    claim, (left, right) = case.claim, case.unknowns
    if case.opens or not case.step.is_last or claim.operator != "=" or not left & right:
        return False
    is_asked = bool(case.cues & {"equation", "set to zero"})
    if len(left | right) == 1:
        return is_asked or (_is_linear(claim.left) and _is_linear(claim.right))
    return is_asked and not case.chain.derived and min(len(left - right), len(right - left)) > 1


def _is_linear(term: Term) -> bool:
    varying = [child for child in children(term) if not is_constant(child)]
    is_scaled = isinstance(term, Add) or (isinstance(term, Mul) and len(varying) == 1)
    return all(map(_is_linear, varying)) if is_scaled else not varying


def is_of_one_number(case: Case) -> bool:
    """The words give a reason, and an earlier link was no identity either: the one symbol has a particular value."""
    return "reason" in case.cues and case.chain.standing == "doubtful" and len(case.unknowns[0] | case.unknowns[1]) == 1


def brings_in_a_function(case: Case) -> bool:
    """One comes in that the left side lacks, as in a rule of probability."""
    left, right = case.unknowns
    functions = {head.name for head in case.heads if isinstance(head, Apply)}
    return bool((right - left) & functions) and (len((left ^ right) & functions) > 2 or not any(strays(case)))


def puts_in_other_symbols(case: Case) -> bool:
    """A known formula is written again for a special case."""
    left, right = unknowns_but_counts(case)
    is_restated = case.opens and not (case.sources and isinstance(case.claim.left, Var))
    return (
        is_restated
        and not case.has_only_known_symbols
        and bool(left - right and right - left)
        and not any(strays(case))
    )


def unknowns_but_counts(case: Case) -> tuple[frozenset[str], frozenset[str]]:
    """The unknowns of each side. A count that is all that remains of the left side is no new symbol."""
    left, right = case.unknowns
    return left, right if any(map(is_quantity, case.ledger.reach(case.claim.right))) else right & left


def puts_in_a_moment(case: Case) -> bool:
    """The random variables are gone and their law is unknown, so their moments come from the words."""
    left, right = case.unknowns
    random = {label_of(head) for head in case.heads if head.random}
    return bool(random & left) and not random & right


def _puts_in_an_unknown_moment(case: Case) -> bool:
    """The step gives a value to a moment that no law and no fact in its support speaks of."""
    given = case.trial.main.given
    if any(isinstance(fact, Distributed) for fact in given) or any(head.random for head in heads_in(case.claim.right)):
        return False
    plain = (fact for fact in given if not any(isinstance(head, Apply) for head in heads_in(fact)))
    valued = {fact.left for fact in plain if isinstance(fact, Relation)}
    return any(isinstance(part, Expect | Covariance) and part not in valued for part in subterms(case.claim.left))


def _reuses_a_letter(case: Case) -> bool:
    """A letter with no brackets is read as a function that another section defines. It may be a mere number here."""
    written = {token.text for token, after in pairwise(case.step.left) if after.text == "("}
    bare = (head for head in case.heads if isinstance(head, Apply) and head.name.islower() and head.name not in written)
    return any(entry and not case.is_near(entry) for entry in map(case.ledger.meaning_of, bare))
