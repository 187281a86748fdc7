"""Signs that claim nothing: definitions, values, assignments, premises and conditions."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from olsproof.review.asking.case import Case
from olsproof.review.asking.estimates import without_hats
from olsproof.review.facts.mentions import (
    Head,
    derivatives_in,
    heads_in,
    is_constant,
    is_operation,
    is_plain,
    is_quantity,
    label_of,
    quantities_in,
    unknowns,
)
from olsproof.review.policy.evidence import brings_in_a_count
from olsproof.review.policy.grounds import may_be_solved
from olsproof.review.policy.indices import loose_index
from olsproof.review.text.steps import ON_PURPOSE, STATED
from olsproof.terms import INEQUALITIES, PLUS_MINUS, ZERO, Add, Definition, Mul, Num, Var, subterms


class Role(NamedTuple):
    name: Literal["definition", "assignment", "hypothesis", "premise", "condition", "problem"]
    definition: Definition | None = None


Rule = Callable[[Case], Role | None]


def role_on_sight(case: Case) -> Role | None:
    """The role of a sign that need not be checked first. Most first links have one."""
    if loose_index(case):
        return None
    return _first(case, _granted, _hypothesis, _assignment, _marked_definition, _new_symbol, _bound)


def role_as_stated(case: Case) -> Role | None:
    """The role of a sign that does not follow from earlier facts, and that the text presents as given."""
    if loose_index(case):
        return None
    if role := _next_problem(case):
        return role
    if case.is_closed:
        return _new_value(case)
    return _first(case, _new_value, _said_to_be_given, _to_be_solved, _stationary, _final_zero, _not_equal)


def role_by_default(case: Case) -> Role | None:
    """The role of a sign that does not follow, where nothing says that it should."""
    if case.cues & {"equation", "set to zero"} and may_be_solved(case):
        return Role("condition")
    if not case.opens or _could_be_algebra(case):
        return None
    defined = isinstance(head := case.claim.left, Head) and case.ledger.meaning_of(head)
    is_determined = bool(case.sources) and not (isinstance(head, Var) and brings_in_a_count(case))
    could_follow = is_determined or defined or case.claim.operator != "=" or not case.is_false
    return None if case.said_to_follow and could_follow else _given(case)


def _first(case: Case, *rules: Rule) -> Role | None:
    return next((role for rule in rules if (role := rule(case))), None)


def _given(case: Case) -> Role:
    return Role("definition", case.definition) if case.definition else Role("premise")


def _granted(case: Case) -> Role | None:
    return _given(case) if case.step.line.passage.granted else None


def _hypothesis(case: Case) -> Role | None:
    prefix = case.step.statement.prefix
    named = bool(prefix) and prefix[0].text in ("H", r"\mathrm{H}")
    lone = len(case.step.statement.signs) == 1 and not case.said_to_follow and is_constant(case.claim.right)
    return Role("hypothesis") if named or ("hypothesis" in case.cues and lone) else None


def _assignment(case: Case) -> Role | None:
    """`w = w − ηg`, `t = t + 1` or `α = 0.9α`: as equations these say that something is zero."""
    head, body = case.claim.left, case.claim.right
    if not case.opens or case.claim.operator != "=" or not isinstance(head, Var) or head not in heads_in(body):
        return None
    if "update" in case.cues or case.step.sign.operator == ":=":
        return Role("assignment")
    shifted = isinstance(body, Add) and body.terms[0] == head
    scaled = isinstance(body, Mul) and heads_in(body) == (head,)
    meaning = case.ledger.meaning_of(head)
    is_state = (meaning is None or meaning.kind == "value") and not case.step.statement.system
    return Role("assignment") if (shifted or scaled) and is_state else None


def _marked_definition(case: Case) -> Role | None:
    operator = case.step.sign.operator
    if operator not in (":=", "=:", "←") or "claim" in case.cues:
        return None
    left, right = case.definition, case.naming
    definition = (right or left) if operator == "=:" or not case.opens else (left or right)
    return Role("definition", definition) if definition else Role("premise")


def _new_symbol(case: Case) -> Role | None:
    """A lone symbol that nothing is known of, on the left or at the end of a chain."""
    if case.cues & ON_PURPOSE or (case.opens and "claim" in case.cues) or case.chain.slip:
        return None
    for definition in (case.definition, case.naming):
        if definition and _is_new(case, definition):
            return Role("definition", definition)
    return None


def _is_new(case: Case, definition: Definition) -> bool:
    head = definition.head
    if case.ledger.meaning_of(head) or case.has_convention(head) or case.ledger.equations_on(head):
        return False
    if definition is case.definition:
        return not case.ledger.is_goal(case.claim) and not (
            case.said_to_follow and without_hats(case.claim, case.ledger)
        )
    is_named = not case.opens or "definition" in case.cues
    return is_named and not case.definition and not case.ledger.has_used(head)


def _bound(case: Case) -> Role | None:
    """`σ > 0`, `0 < p < 1` and `σ₁ = σ₂ = σ₃`."""
    plain = is_plain(case.claim.left) and is_plain(case.claim.right) and bool(case.heads)
    if not plain or case.chain.derived or case.said_to_follow or case.cues & (ON_PURPOSE | {"claim"}):
        return None
    meaning = case.ledger.meaning_of(case.heads[0])
    is_open_to_value = meaning is None or (meaning.kind == "value" and not meaning.roots)
    goes_on = not case.opens and is_open_to_value and is_constant(case.claim.right)
    return _given(case) if case.claim.operator in INEQUALITIES or goes_on else None


def _new_value(case: Case) -> Role | None:
    """A number for a symbol that the numbers in scope do not work out."""
    definition = case.definition
    if not case.opens or definition is None or not is_constant(definition.body):
        return None
    meaning = case.ledger.meaning_of(definition.head)
    if (
        meaning
        and meaning.kind == "value"
        and (not meaning.roots or (isinstance(definition.body, Num) and case.step.is_last))
    ):
        return Role("definition", definition)
    closed = not unknowns(definition.head, case.trial.main.given)
    is_result = case.said_to_follow or case.step.line.adjacent or PLUS_MINUS in subterms(definition.body)
    solved = not meaning and case.ledger.equations_on(definition.head) and is_result
    return None if closed or solved else Role("definition", definition)


def _said_to_be_given(case: Case) -> Role | None:
    if "redefinition" in case.cues and case.opens and case.definition:
        return _given(case)
    if not case.said_to_be_given or case.step.line.adjacent:
        return None
    if case.definition or is_constant(case.claim.right):
        return _given(case)
    lone = case.step.is_last and not derivatives_in(case.claim.left)
    return Role("premise") if lone and case.cues & (STATED - {"definition"}) else None


def _next_problem(case: Case) -> Role | None:
    """A new equation in an unknown that has already been solved for."""
    unknown = [head for head in case.heads if is_quantity(head)]
    if not case.opens or case.definition or len(unknown) != 1 or case.claim.operator != "=":
        return None
    value = case.ledger.meaning_of(unknown[0])
    solved = value is not None and value.kind == "value" and any(root.is_equation for root in value.roots)
    if not case.step.continues and not is_operation(case.claim.left) and isinstance(unknown[0], Var):
        is_inline = not case.step.line.passage.maths.display
        solved |= is_inline and value is not None and value.kind == "value" and value.span.line < case.step.span.line
        solved |= any(quantities_in(entry.fact) == quantities_in(case.claim) for entry in case.sources)
    return Role("problem") if solved and ("solving" in case.cues or not case.said_to_follow) else None


def _to_be_solved(case: Case) -> Role | None:
    """The first of some rows, or an equation after "solve", that has nothing to follow from."""
    if not (case.opens and case.step.is_last) or case.definition or case.sources or is_operation(case.claim.left):
        return None
    line = case.step.line
    first_row = (line.goes_on or line.leads_on) and len(case.unknowns[0] | case.unknowns[1]) == 1
    return Role("condition") if (first_row or "solving" in case.cues) and not line.adjacent else None


def _stationary(case: Case) -> Role | None:
    """A derivative that is set to zero."""
    if case.claim.operator != "=" or ZERO not in (case.claim.left, case.claim.right):
        return None
    differentiates = derivatives_in(case.claim) and (case.opens or case.chain.links == 1)
    return Role("condition") if differentiates or ("set to zero" in case.cues and not case.step.line.adjacent) else None


def _final_zero(case: Case) -> Role | None:
    """A chain that ends by saying that its value is to be zero."""
    if case.opens or case.claim.operator != "=" or case.claim.right != ZERO or not case.step.is_last:
        return None
    asked = case.cues & {"equation", "set to zero", "assumption", "solving"} or case.step.line.leads_on
    return Role("condition") if (asked or case.chain.differentiates) and any(map(is_quantity, case.heads)) else None


def _not_equal(case: Case) -> Role | None:
    return Role("premise") if case.claim.operator == "≠" and not case.is_false else None


def is_overdetermined(case: Case) -> bool:
    """One equation for each data point, in a few unknowns that are not new: `w xᵢ + c = yᵢ` has no solution."""
    claim = case.claim
    if not case.opens or not claim.each or claim.operator != "=" or not all(map(case.ledger.has_used, case.heads)):
        return False
    data = [head for head in case.heads if isinstance(head, Var) and label_of(head).endswith("_")]
    fixed = [head for head in case.heads if isinstance(head, Var) and is_quantity(head) and head not in data]
    plain = not any(head.random or case.ledger.meaning_of(head) for head in data)
    return (
        len(data) > 1 and bool(fixed) and plain and not case.definition and not any(map(is_operation, subterms(claim)))
    )


def _could_be_algebra(case: Case) -> bool:
    """Whether a lone equation looks like an identity, which is not to be taken on trust."""
    if case.is_closed:
        return True
    if case.definition or case.step.line.leads_on or case.step.statement.system:
        return False
    is_workable = any(map(is_operation, subterms(case.claim.left)))
    one_unknown = len(case.unknowns[0]) == 1 and not is_workable and not case.said_to_follow
    return case.looks_like_identity and not one_unknown and (case.is_false or case.unknowns[0] == case.unknowns[1])
