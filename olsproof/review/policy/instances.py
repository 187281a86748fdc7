"""Steps that keep a formula as it is and put other things for its symbols, on grounds that only the words give."""

from __future__ import annotations

from contextlib import suppress

from olsproof.printing import text
from olsproof.read.tokens import Tokens
from olsproof.review.asking.case import Case
from olsproof.review.facts.mentions import heads_in, is_operation, label_of
from olsproof.review.policy.gaps import Gap, first_gap, needs
from olsproof.terms import Definition, Num, Relation, ShapeError, SubstitutionError, Var, substitute, subterms

_GROUPING = ("{", "}", "(", ")", r"\cdot", r"\times")


def another_instance(case: Case) -> Gap | None:
    return first_gap(case, _spells_out_a_symbol, _takes_other_values) if case.claim.operator == "=" else None


def _spells_out_a_symbol(case: Case) -> Gap | None:
    """A slip of the pen turns a letter into another letter, and not into a sum or a moment."""
    formula, right = case.formula_named(case.claim.left) or case.claim.left, case.claim.right
    lost = case.unknowns[0] - case.unknowns[1]
    for symbol in heads_in(formula):
        if isinstance(symbol, Var) and symbol != formula and label_of(symbol) in lost:
            for part in subterms(right):
                with suppress(ShapeError, SubstitutionError):
                    if any(map(is_operation, subterms(part))) and substitute(formula, {symbol: part}) == right:
                        return needs([Relation("=", symbol, part)])
    return None


def _takes_other_values(case: Case) -> Gap | None:
    """One wrong number is a slip. If every symbol gets a number that none of them had, it is another example."""
    step = case.step
    symbols = heads_in(case.claim.left)
    given = {fact.head: fact.body for fact in case.trial.main.given if isinstance(fact, Definition)}
    values = {value.value for symbol in symbols if isinstance(value := given.get(symbol), Num)}
    if len(symbols) < 2 or len(values) < len(symbols) or heads_in(case.claim.right):
        return None
    written = {abs(part.value) for part in subterms(case.claim.right) if isinstance(part, Num)}
    named = {token for occurrence in step.context.occurrences(step.left) for token in occurrence.tokens}
    skeleton = _operators(tuple(token for token in step.left if token not in named))
    if not skeleton or skeleton != _operators(step.right) or not written.isdisjoint(map(abs, values)):
        return None
    return Gap("needs-fact", f"this puts in other values than those given for {', '.join(map(text, symbols))}")


def _operators(side: Tokens) -> list[str]:
    return [token.text for token in side if token.kind != "number" and token.text not in _GROUPING]
