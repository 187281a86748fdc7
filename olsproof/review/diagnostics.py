"""The finding for a step: its headline, the places that explain it, and what to do about it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from olsproof.checking import example_of, simplified
from olsproof.findings import Finding, Fix, Premise, Remark, Span
from olsproof.interpret import Unreadable
from olsproof.printing import formula, latex, text
from olsproof.read.tokens import span_of
from olsproof.repair import Repair
from olsproof.review.asking.case import Case
from olsproof.review.asking.claims import claim_of
from olsproof.review.asking.mending import strays
from olsproof.review.asking.trials import Attempt
from olsproof.review.directives import comment_for
from olsproof.review.facts.ledger import Entry
from olsproof.review.facts.mentions import covers, is_constant, is_operation
from olsproof.review.facts.places import cite, line_of, listed
from olsproof.review.policy.evidence import Slip
from olsproof.review.policy.gaps import Gap
from olsproof.review.text.steps import Step
from olsproof.terms import Definition, Num, Relation, ShapeError, Term, subterms

MAX_DEFINITIONS_SHOWN = 2


def assumed(case: Case, message: str) -> Finding:
    return Finding(case.step.span, "assumed", "", message, formula(case.claim))


def held(step: Step, attempt: Attempt, after_slip: Span | None = None) -> Finding:
    span, outcome = step.span, attempt.outcome
    parts = [_grounds(attempt, span), attempt.remark, attempt.reading.note and f"reading {attempt.reading.note}"]
    if unchecked := [entry for entry in attempt.rests_on if entry.standing == "open"]:
        parts.append(f"this takes {listed(cite(entry, span) for entry in unchecked)} on trust")
    if after_slip:
        parts.append(f"compared with the last sound form, before the slip on {line_of(after_slip, span)}")
    tested = outcome.status == "tested" or any(entry.standing == "tested" for entry in attempt.rests_on)
    return Finding(
        span,
        "tested" if tested else "proved",
        "",
        "; ".join(filter(None, parts)),
        formula(claim_of(step, attempt.reading)),
        _premises(attempt),
        tuple(map(formula, outcome.conditions)),
    )


def unreadable(step: Step, trouble: Unreadable) -> Finding:
    remarks = (Remark(trouble.token.span, "reading stopped here"),) if trouble.token else ()
    return Finding(step.span, "unchecked", "unreadable", trouble.reason, remarks=remarks)


def unchecked(case: Case, gap: Gap) -> Finding:
    span = case.step.span
    wanted = gap.conditions or (case.claim,)
    settles = gap.rule in ("needs-fact", "not-derived") and all(
        isinstance(fact, Relation | Definition) for fact in wanted
    )
    comments = (
        " ".join("`" + comment_for(span.path, f"assume {latex(fact)}") + "`" for fact in wanted) if settles else ""
    )
    return Finding(
        span,
        "unchecked",
        gap.rule,
        gap.message,
        formula(case.claim),
        conditions=tuple(map(formula, gap.conditions)),
        remarks=(Remark(gap.because.span, "stated here"),) if gap.because else (),
        help=comments and f"if that is so, say it before the step: {comments}",
    )


def refuted(case: Case, slip: Slip) -> Finding:
    outcome, rule, message, repair, shown = slip
    main = case.trial.main._replace(outcome=outcome)
    if outcome.clash:
        rule, message = "shape-clash", _clash(outcome.clash)
    elif repair:
        rule, message = repair.rule, f"{repair.diagnosis}: {_change(repair)}"
    return Finding(
        case.step.span,
        "refuted",
        rule,
        message,
        formula(main.claim),
        _premises(main),
        counterexample=example_of(outcome.counterexample, shown or main.claim) if outcome.counterexample else None,
        remarks=(*_culprits(case, repair), *_definitions_used(case)),
        fix=repair and _fix(case, repair),
        help="" if repair else _right_result(case),
    )


def _is_rounded(attempt: Attempt) -> bool:
    parts = (part for fact in (attempt.claim, *attempt.outcome.premises) for part in subterms(fact))
    has_decimals = any(isinstance(part, Num) and part.slack for part in parts)
    return is_constant(attempt.claim.right) and (has_decimals or attempt.claim.operator == "≈")


def _grounds(attempt: Attempt, here: Span) -> str:
    if attempt.outcome.status == "tested":
        return "holds within its rounding" if _is_rounded(attempt) else "held on every sample"
    definitions = [entry.fact for entry in attempt.rests_on if entry.kind == "definition"]
    names = [text(fact.head) for fact in definitions if isinstance(fact, Definition)]
    grounds = [cite(entry, here) for entry in attempt.rests_on if entry.kind != "definition"]
    if names:
        grounds.append(f"the definition{'s' if len(set(names)) > 1 else ''} of {listed(names)}")
    return f"follows from {listed(grounds)}" if grounds else "an identity"


def _premises(attempt: Attempt) -> tuple[Premise, ...]:
    stated = {entry.fact: entry for entry in attempt.support}
    return tuple(
        Premise(formula(fact), "".join(entry.labels[:1]), entry.span)
        if (entry := stated.get(fact))
        else Premise(formula(fact), "by convention")
        for fact in attempt.outcome.premises
        if not isinstance(fact, Definition) or text(fact.head) != text(fact.body)  # as yᵢ, the entry of y, would be
    )


def _clash(clash: ShapeError) -> str:
    first, second = (" × ".join(map(text, shape)) for shape in (clash.first, clash.second))
    return f"the shapes {first} and {second} do not fit"


def _change(repair: Repair) -> str:
    edit = repair.fix.edits[0]
    old, new = (" ".join(part.split()) for part in (edit.old, edit.new))
    if [(other.new, other.old) for other in repair.fix.edits[1:]] == [(edit.old, edit.new)]:
        return f"`{old}` and `{new}` are the wrong way round"
    if old and new:
        return f"this step has `{old}` where it needs `{new}`"
    return f"this step lacks `{new}`" if new else f"`{old}` does not belong in this step"


def _fix(case: Case, repair: Repair) -> Fix:
    result = "is then proved" if repair.outcome.status == "proved" else "then holds on every sample"
    return repair.fix._replace(message=f"{repair.fix.message}; the step {result}")


def _culprits(case: Case, repair: Repair | None) -> Iterator[Remark]:
    found = [Remark(span_of(stray.tokens), stray.reason) for stray in strays(case)]
    if repair is None:
        yield from found[:1]
        return
    place = repair.culprit
    near = (remark for remark in found if remark.span[1:3] <= place[3:5] and place[1:3] <= remark.span[3:5])
    yield next(near, Remark(place, ""))


def _definitions_used(case: Case) -> Iterator[Remark]:
    entries: Sequence[Entry] = [entry for entry in case.trial.main.support if entry.kind == "definition"]
    used = [
        (entry, entry.fact)
        for entry in reversed(entries)
        if isinstance(entry.fact, Definition) and any(covers(entry.fact, head) for head in case.heads)
    ]
    for entry, definition in used[:MAX_DEFINITIONS_SHOWN]:
        yield Remark(entry.span, f"`{text(definition.head)}` is defined here")


def _right_result(case: Case) -> str:
    main = case.trial.main
    result: Term | None = simplified(main.claim.left, main.given) if is_operation(main.claim.left) else None
    return f"the left side is {text(result)}" if result and result != main.claim.left else ""
