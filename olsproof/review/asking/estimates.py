"""Hatted estimates that an author puts in for the parameters of earlier equations."""

import re
from dataclasses import replace
from typing import NamedTuple

from olsproof.interpret import Reading
from olsproof.printing import text
from olsproof.review.asking.claims import claim_of
from olsproof.review.facts.ledger import Ledger
from olsproof.review.facts.mentions import heads_in, label_of
from olsproof.review.text.steps import Step
from olsproof.terms import Relation, Term, Var, map_children

_ESTIMATE = re.compile(r"\\(?:hat|tilde)\{(.+)\}(?:_\{.*\})?|(.+)\^\{?(?:\*|\\ast|\\star)\}?")


class Unhatted(NamedTuple):
    claim: Relation
    remark: str


def posed(step: Step, reading: Reading, ledger: Ledger) -> Unhatted:
    """What a step asks. An equation that brings in estimates follows, if at all, from those on their parameters."""
    claim = claim_of(step, reading)
    is_new = (
        step.opens
        and step.continues
        and not any(_ESTIMATE.fullmatch(head.name) and ledger.equations_on(head) for head in heads_in(claim))
    )
    return (is_new and without_hats(claim, ledger)) or Unhatted(claim, "")


def without_hats(claim: Relation, ledger: Ledger) -> Unhatted | None:
    """The claim about the parameters, if it has estimates that nothing is known of and not the parameters too."""
    written = {label_of(head) for head in heads_in(claim)}
    plain: dict[Term, Term] = {}
    for head in heads_in(claim):
        if isinstance(head, Var) and (match := _ESTIMATE.fullmatch(head.name)):
            parameter = replace(head, name=match[1] or match[2], random=False)
            known = ledger.equations_on(parameter)
            if known and label_of(parameter) not in written and not ledger.meaning_of(head):
                plain[head] = parameter

    def renamed(term: Term) -> Term:
        return plain.get(term) or map_children(term, renamed)

    remark = ", ".join(f"{text(estimate)} for {text(parameter)}" for estimate, parameter in plain.items())
    return Unhatted(map_children(claim, renamed), f"with {remark}") if plain else None
