"""The relation that a step claims under one reading."""

from __future__ import annotations

from dataclasses import replace
from itertools import dropwhile, takewhile

from olsproof.interpret import Reading
from olsproof.interpret.names import letter_of
from olsproof.review.facts.mentions import heads_in, is_quantity
from olsproof.review.text.steps import Step
from olsproof.terms import (
    INEQUALITIES,
    MINUS_ONE,
    ONE,
    PLUS_MINUS,
    Matrix,
    Num,
    Range,
    Relation,
    Term,
    Var,
    call,
    fresh_variable,
    is_scalar,
    map_children,
    subterms,
    with_sign,
)


def claim_of(step: Step, reading: Reading) -> Relation:
    claim = reading.relation(step.operator)
    claim = replace(claim, each=step.context.ranges(claim.left, claim.right))
    if PLUS_MINUS in subterms(claim):
        claim = _as_interval(claim)
    if claim.operator in INEQUALITIES:
        claim = map_children(claim, _exact)  # a bound is not a rounded value
    return with_varying(step, claim) if claim.operator == "∝" else claim


def _as_interval(claim: Relation) -> Relation:
    """`m ± h = (a, b)` gives the two ends of an interval, or two roots in either order."""
    pairs = [_pair(side) for side in (claim.left, claim.right)]
    if not any(isinstance(side, Matrix) for side in (claim.left, claim.right)):
        return claim
    ordered = [Matrix(((call("min", *pair),), (call("max", *pair),))) for pair in pairs if len(pair) == 2]
    return replace(claim, left=ordered[0], right=ordered[1]) if len(ordered) == 2 else claim


def _pair(side: Term) -> list[Term]:
    if PLUS_MINUS not in subterms(side):
        return [cell for row in side.rows for cell in row] if isinstance(side, Matrix) else []
    return [with_sign(side, sign) for sign in (MINUS_ONE, ONE)] if is_scalar(side) else []


def _exact(term: Term) -> Term:
    return Num(term.value) if isinstance(term, Num) else map_children(term, _exact)


def with_varying(step: Step, claim: Relation) -> Relation:
    """What varies in `p(θ | y) ∝ ...` is what stands in the first brackets of the chain, up to a bar."""
    inside = list(dropwhile(lambda token: token.text != "(", step.statement.sides[0]))[1:]
    letters = {token.text for token in takewhile(lambda token: token.text not in ("|", r"\mid", ";", ")"), inside)}
    variables = [head for head in heads_in(claim) if isinstance(head, Var) and is_quantity(head)]
    named = [head for head in variables if head.name in letters]
    named += [head for head in variables if letter_of(head.name) in letters - {letter_of(own.name) for own in named}]
    return replace(claim, varying=claim.varying or tuple(named))


def for_every_index(last: Relation) -> Relation:
    """The last of the equations `a₁ᵀr = 0, …, aₙᵀr = 0` as all of them."""
    sizes = [
        index
        for head in heads_in(last)
        for index in (head.indices if isinstance(head, Var) else ())
        if isinstance(index, Var) and index.sort == "size"
    ]
    if len(set(sizes)) != 1:
        return last
    index = fresh_variable(Var("j", sort="integer"), last)

    def general(term: Term) -> Term:
        if isinstance(term, Var):
            return replace(term, indices=tuple(index if own == sizes[0] else own for own in term.indices))
        return map_children(term, general)

    return replace(
        last, left=general(last.left), right=general(last.right), each=(*last.each, Range(index, ONE, sizes[0]))
    )
