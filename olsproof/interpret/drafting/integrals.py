"""Integrals: where the integrand ends, which variable it runs over, and between which limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from olsproof.interpret.differentials import differential_at, is_d, leibniz
from olsproof.interpret.drafts import Choice
from olsproof.interpret.records import Unreadable
from olsproof.interpret.syntax import Syntax, joined, row_of
from olsproof.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Derivative,
    Integral,
    Term,
    Var,
    subterms,
)

from . import sums
from .dependencies import imply_ordinates
from .rows import Row

if TYPE_CHECKING:
    from .drafter import Drafter

INTEGRALS = {r"\int": 1, r"\iint": 2, r"\iiint": 3}
_SUPPORTS: dict[Choice, tuple[Term, Term]] = {
    Choice("an integral with no limits runs over the positive numbers", supported=True): (ZERO, INFINITY),
    Choice("an integral with no limits runs over the real line", supported=True): (-INFINITY, INFINITY),
    Choice("an integral with no limits runs from 0 to 1", supported=True): (ZERO, ONE),
}


def integral(drafter: Drafter, operator: Syntax, row: Row) -> Term:
    count = INTEGRALS[operator.core.text]
    items, written = _integrand(operator, row, count)
    measures = [drafter.term(node) for node in written]
    variables = [_variable_of(drafter, *pair) for pair in zip(measures, written, strict=True)]
    with drafter.binding(*[variable for variable in variables if not variable.indices]):
        body = drafter.juxtaposed(items) if items else ONE
    if body == ZERO and operator.core is operator:
        raise Unreadable(operator.tokens[0], "an integral of 0 with no limits can be any constant")
    for measure, variable in zip(measures, variables, strict=True):
        if len(variables) == 1:
            imply_ordinates(drafter, body, variable)
        weighted = body if measure == variable else body * Derivative(measure, variable)
        body = Integral(
            variable, *(_support(drafter, operator, body) or _limits(drafter, operator, variable, count)), weighted
        )
    return body


def _variable_of(drafter: Drafter, measure: Term, written: Syntax) -> Var:
    """The x of `dx`, or of `d(2x + a)`."""
    if isinstance(measure, Var):
        return measure
    symbols = [part for part in subterms(measure) if isinstance(part, Var) and part.sort == "real"]
    found = [symbol for symbol in symbols if symbol.name in tuple("stuvxyz")] or symbols
    if len(found) != 1:
        raise Unreadable(written.tokens[0], "cannot tell which variable this integral runs over")
    drafter.refutable = False
    return found[0]


def _integrand(operator: Syntax, row: Row, count: int) -> tuple[list[Syntax], list[Syntax]]:
    """The items of an integrand, and the variables of its differentials, innermost first."""
    if row.next is not None and row.next.kind == "row":  # braces round the integrand and its differential
        row.items, row.place = [*row.take().parts, *row.rest], 0
    if not any(is_d(item) for item in row.rest) and (tail := row.take_tail(_ends_integral)):
        *middle, last = tail
        ending = last.parts[0].items()
        cut = min(place for place in range(len(ending)) if differential_at(ending, place))
        if cut and row.rest:
            terms = [("+", row_of(list(row.rest))), *((term.text, term.parts[0]) for term in middle)]
            signed = [Syntax("signed", sign, (part,), part.tokens) for sign, part in terms]
            signed.append(Syntax("signed", last.text, (row_of(ending[:cut]),), last.tokens))
            row.items, row.place = [Syntax("sum", "", tuple(signed), last.tokens), *ending[cut:]], 0
    items: list[Syntax] = []
    variables: list[Syntax] = []
    inner = 0
    while len(variables) < count:
        if row.next is None:
            raise Unreadable(operator.tokens[0], "this integral has no differential")
        variable = differential_at(row.items, row.place)
        item = row.take()
        inner += INTEGRALS.get(item.core.text, 0)
        if variable is not None and not inner:
            variables.append(row.take())
        elif not inner and (split := _without_differential(item)):
            items.append(split[0])
            variables.append(split[1])
        else:
            inner -= variable is not None
            items.append(item)
    if not items:  # the integrand may come after the differential
        items = row.take_until(lambda item: is_d(item))
    while items and items[-1].kind == "times":
        items.pop()
    return items, variables


def _ends_integral(term: Syntax) -> bool:
    items = term.parts[0].items()
    has_own = any(item.core.text in INTEGRALS for item in items)
    return not has_own and any(differential_at(items, place) for place in range(len(items)))


def _without_differential(item: Syntax) -> tuple[Syntax, Syntax] | None:
    """The fraction `dx / x` as `1 / x` and x."""
    if item.kind != "fraction" or leibniz(item):
        return None
    above = item.parts[0].items()
    if len(above) < 2 or not differential_at(above, len(above) - 2):
        return None
    rest = row_of(above[:-2]) if len(above) > 2 else Syntax("number", "1", (), item.tokens)
    return Syntax("fraction", "", (rest, item.parts[1]), item.tokens), above[-1]


def _support(drafter: Drafter, operator: Syntax, body: Term) -> tuple[Term, Term] | None:
    """The interval that an integral with no limits may mean, if its integrand is a density written out."""
    if (
        operator.core is not operator
        or "p" not in drafter.usage.stems
        or any(isinstance(part, Apply) for part in subterms(body))
    ):
        return None
    return next((ends for choice, ends in _SUPPORTS.items() if drafter.takes(choice)), None)


def _limits(drafter: Drafter, operator: Syntax, variable: Var, count: int) -> tuple[Term | None, Term]:
    below, above = operator.script_of("sub"), operator.script_of("sup")
    if below and above:
        return drafter.term(drafter.parser.parse(below).split("=")[-1]), drafter.script(above)
    if not below or count > 1:
        drafter.refutable &= "p" in drafter.usage.stems  # else it is an antiderivative
        name = variable.name + "".join([index.name for index in variable.indices if isinstance(index, Var)])
        return None, sums.domain_of(drafter, name + joined(below))
    region = drafter.parser.parse(below).split(r"\in")[-1]
    if region.text == r"\mathbb{R}":
        return -INFINITY, INFINITY
    if region.name and region.name.text == variable.name:
        return None, sums.domain_of(drafter, variable.name)
    return None, sums.named_set(drafter, region)
