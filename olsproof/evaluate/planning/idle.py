"""Equations that say nothing about a claim, because an undefined function in them can take up any value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from olsproof.terms import Apply, Definition, Fact, Node, Relation, subterms, symbol_of, symbols_in


def without_idle(subject: Node, facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """Drop, again and again, an equation with an application that occurs in no other.

    The function must be one that neither the subject nor a definition mentions. Such an equation is often costly to
    solve: the likelihood ∏ p(yᵢ) = … beside a claim about its right side, say.
    """
    equations = [fact for fact in facts if isinstance(fact, Relation) and fact.operator == "=" and not fact.each]
    functions = {symbol for fact in equations for symbol in symbols_in(fact) if isinstance(symbol, tuple)}
    functions -= symbols_in(subject)
    if functions:
        others = (fact for fact in facts if isinstance(fact, Definition) or (isinstance(fact, Relation) and fact.each))
        functions = functions.difference(*map(symbols_in, others))
    uses = {
        fact: [term for term in subterms(fact) if isinstance(term, Apply) and symbol_of(term) in functions]
        for fact in equations
        if functions
    }
    idle: set[Fact] = set()
    while True:
        counts = Counter(use for fact, found in uses.items() if fact not in idle for use in found)
        loose = {fact for fact, found in uses.items() if fact not in idle and any(counts[use] == 1 for use in found)}
        if not loose:
            return tuple(fact for fact in facts if fact not in idle)
        idle |= loose
