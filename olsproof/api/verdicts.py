"""A judgement as the finding that its author is shown."""

from __future__ import annotations

from collections.abc import Sequence

from olsproof.checking import example_of, simplified
from olsproof.findings import Finding, Formula, Premise, Span
from olsproof.printing import formula, text
from olsproof.terms import (
    ONE,
    Covariance,
    Definition,
    Derivative,
    Expect,
    Fact,
    Node,
    Relation,
    Shape,
    Var,
    family,
    free_variables,
    subterms,
)

from .ledger import Ground, Judgement, Ledger, is_moment

_MOMENTS_EXIST = Formula("the moments used exist", r"\text{the moments used exist}")


def finding_of(judgement: Judgement, span: Span, ledger: Ledger, cited: Sequence[Ground]) -> Finding:
    outcome, claim = judgement.outcome, judgement.claim
    in_order = sorted(judgement.premises, key=lambda ground: (ground.span is None, len(ground.label), ground.label))
    premises = [Premise(formula(ground.fact), ground.label, ground.span) for ground in in_order]
    finding = Finding(
        span,
        "unchecked",
        "",
        "",
        formula(claim),
        (*premises, *_counts(judgement, ledger)),
        _conditions(judgement.conditions),
        required=True,
    )
    failed = [ground.label for ground in cited if ground.standing == "failed"]
    if judgement.standing == "proved":
        return finding._replace(verdict="proved", message="follows from its premises" if premises else "an identity")
    if judgement.standing == "tested":
        doubt = outcome.reason if outcome.status == "tested" else "it uses a step that is only tested"
        return finding._replace(verdict="tested", message=f"held on every sample, but is not proved: {doubt}")
    if outcome.clash is not None:
        shapes = f"{_dimensions(outcome.clash.first)} and {_dimensions(outcome.clash.second)}"
        return finding._replace(verdict="refuted", rule="shape-clash", message=f"the shapes {shapes} do not fit")
    if failed:
        return finding._replace(rule="after-slip", message=f"this rests on step {failed[0]}, which failed")
    if outcome.counterexample is None:
        wanted = " and ".join(map(text, judgement.conditions))
        advice = f"it holds if {wanted}; state that with `assume`" if wanted else ""
        return finding._replace(
            rule="needs-fact" if wanted else "out-of-reach", message=f"not proved: {outcome.reason}", help=advice
        )
    stray = _stray_symbol(claim, ledger)
    return finding._replace(
        verdict="refuted",
        rule="wrong-symbol" if stray else "false-step",
        message=f"this step is false: no sound step before it has `{text(stray)}`" if stray else "this step is false",
        counterexample=example_of(outcome.counterexample, claim),
        help=_right_result(claim, ledger.facts()),
    )


def _conditions(conditions: Sequence[Fact]) -> tuple[Formula, ...]:
    """A chain of expectations gathers many that must exist, and a reader wants to hear that once."""
    return tuple(dict.fromkeys(_MOMENTS_EXIST if is_moment(each) else formula(each) for each in conditions))


def _dimensions(shape: Shape) -> str:
    return " × ".join(map(text, shape))


def _counts(judgement: Judgement, ledger: Ledger) -> list[Premise]:
    """That a symbol is at least 1, where only its place as a size or a limit said so."""
    sizes = dict.fromkeys(ledger.vocabulary.promoted.values())
    definitions = [ground.fact for ground in judgement.premises if isinstance(ground.fact, Definition)]
    stated = [free_variables(ledger.vocabulary.settled(fact)) for fact in (judgement.claim, *definitions)]
    used = [size for size in sizes if size.sort == "size" and any(size in variables for variables in stated)]
    return [Premise(formula(Relation("≥", size, ONE)), "a count") for size in used]


def _stray_symbol(claim: Relation, ledger: Ledger) -> Var | None:
    """The one symbol that is new in this step, and on one side of it only."""
    earlier: list[Node] = [ground.fact for ground in (*ledger.declared, *ledger.derived) if ground.standing != "failed"]
    known = frozenset[Var]().union(*[free_variables(ledger.vocabulary.settled(fact)) for fact in earlier])
    lone = (free_variables(claim.left) ^ free_variables(claim.right)) - known - {over.variable for over in claim.each}
    lone = frozenset(symbol for symbol in lone if symbol.sort != "size")
    if len(lone) != 1 or not earlier:
        return None
    return next(term for term in subterms(claim) if isinstance(term, Var) and family(term) in lone)


def _right_result(claim: Relation, given: Sequence[Fact]) -> str:
    if claim.operator != "=" or not isinstance(claim.left, Derivative | Expect | Covariance):
        return ""
    result = simplified(claim.left, given)
    if result is None or any(isinstance(part, type(claim.left) | Expect) for part in subterms(result)):
        return ""
    return f"the right result is {text(result)}"
