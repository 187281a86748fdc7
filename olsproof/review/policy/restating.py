"""Two equations with one left side, such as two rows, or a theorem and the end of its proof, share a value."""

from dataclasses import replace
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from olsproof.checking import check_claim
from olsproof.read.tokens import Tokens, span_of, spell
from olsproof.repair import THOROUGH
from olsproof.review.asking.case import Case
from olsproof.review.asking.mending import repairs_of
from olsproof.review.facts.ledger import Entry
from olsproof.review.facts.mentions import is_constant, quantities_in
from olsproof.review.facts.places import cite
from olsproof.review.policy.evidence import Slip
from olsproof.terms import Definition, Relation, Term

_ROWS_BACK, _PROOF_BACK = 4, 24  # entries of the ledger
_MOST_MISCOPIED, _LEAST_COPIED = 3, 2  # tokens


class Form(NamedTuple):
    """The right side of another equation."""

    entry: Entry
    term: Term
    tokens: Tokens


def form_above(case: Case) -> Tokens:
    """The right side of the equation before, if this one reworks it with the same symbols."""
    form = _latest_form(case, _ROWS_BACK) if case.opens and case.step.continues else None
    if form is None or is_constant(form.term) or is_constant(case.claim.right):
        return ()
    return form.tokens if quantities_in(form.term) == quantities_in(case.claim.right) else ()


def miscopied_claim(case: Case) -> Slip | None:
    """A theorem that is a few tokens away from what its proof arrives at, and is not equal to it."""
    form = _latest_form(case, _PROOF_BACK)
    if form is None or form.entry.numeric or not _was_derived(case, form):
        return None
    stated, derived = _differences(case.step.right, form.tokens)
    if max(len(stated), len(derived)) > _MOST_MISCOPIED or len(case.step.right) - len(stated) < _LEAST_COPIED:
        return None
    if any(entry.restates(case.claim) for entry in case.ledger.entries[-_PROOF_BACK:] if entry.kind != "goal"):
        return None
    shown = replace(case.claim, left=form.term)
    outcome = check_claim(shown, case.reading.facts)
    if outcome.status != "false":
        return None
    message = f"this claim differs from {cite(form.entry, case.step.span)}, where its proof ends"
    repairs = repairs_of(case, THOROUGH) if case.is_false else []
    return Slip(outcome, message=message, repair=next(iter(repairs), None), shown=shown)


def _was_derived(case: Case, form: Form) -> bool:
    """Whether the step that gave a form held. A later link that fails has an entry of its own."""
    entry, sides = form.entry, [*case.ledger.trail.sides, ()]
    is_later_link = spell(sides[sides.index(form.tokens) + 1]) != spell(case.step.left)
    has_twin = any(
        other.span == entry.span for other in case.ledger.entries[max(entry.number - 2, 0) : entry.number - 1]
    )
    return entry.kind == "result" and not has_twin and (is_later_link or bool(entry.roots))


def _latest_form(case: Case, count: int) -> Form | None:
    if case.claim.operator != "=":
        return None
    for entry in reversed(case.ledger.entries[-count:]):
        match entry.fact:
            case Definition(left, right) | Relation("=", left, right) if left == case.claim.left:
                tokens = next((side for side in case.ledger.trail.sides if _ends(side, entry)), ())
                return (
                    Form(entry, right, tokens)
                    if tokens and entry.standing != "refuted" and entry.kind != "goal"
                    else None
                )
    return None


def _ends(side: Tokens, entry: Entry) -> bool:
    span = span_of(side)
    return entry.span._replace(line=span.line, column=span.column) == span


def _differences(first: Tokens, second: Tokens) -> tuple[list[str], list[str]]:
    """What is left of two sides without their common start and end."""
    texts = [[token.text for token in side if token.text not in "{}"] for side in (first, second)]
    for _ in ("start", "end"):
        shared = sum(takewhile(bool, map(eq, *texts)))
        texts = [side[shared:][::-1] for side in texts]
    return texts[0], texts[1]
