"""Finding the definition that a symbol matches, and what a term depends on through definitions."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from olsproof.terms import (
    Apply,
    Covariance,
    Definition,
    Distributed,
    Expect,
    Fact,
    Node,
    Num,
    Symbol,
    Term,
    Var,
    arguments,
    children,
    definitions_by_symbol,
    free_variables,
    reachable_symbols,
    substitute,
    symbol_of,
    symbols_in,
)


class Definitions:
    def __init__(
        self, given: Sequence[Fact], rely: Callable[[list[Fact]], None], same: Callable[[Term, Term], bool]
    ) -> None:
        self.facts = [fact for fact in given if isinstance(fact, Definition)]
        self.table = definitions_by_symbol(self.facts)
        self.laws = [fact for fact in given if isinstance(fact, Distributed)]
        self.rely, self.same = rely, same
        self.fixed = frozenset[Var]().union(*map(_fixed, self.facts))
        self.beneath: dict[Symbol, set[Symbol]] = {}

    def leads_to(self, symbol: Symbol) -> set[Symbol]:
        """The symbols that a symbol's definitions use, at any depth."""
        if symbol not in self.beneath:
            bodies = [definition.body for definition in self.table.get(symbol, ())]
            self.beneath[symbol] = set().union(*[reachable_symbols(body, self.table) for body in bodies])
        return self.beneath[symbol]

    def reaches(self, term: Node, wanted: Symbol) -> bool:
        """Whether a term may depend on a symbol, directly or through definitions."""
        symbols = symbols_in(term)
        return wanted in symbols or any(wanted in self.leads_to(symbol) for symbol in symbols & self.table.keys())

    def hides(self, term: Var | Apply, variables: frozenset[Var]) -> bool:
        """Whether a symbol's definitions leave one of these variables free."""
        symbols = {symbol_of(term), *self.leads_to(symbol_of(term))}
        return any(variables & _fixed(definition) for symbol in symbols for definition in self.table.get(symbol, ()))

    def match(self, term: Var | Apply) -> tuple[Definition, dict[Var, Term]] | None:
        """The definition that applies, and the values of its parameters."""
        for definition in self.table.get(symbol_of(term), ()):
            values: dict[Var, Term] = {}
            for pattern, argument in zip(arguments(definition.head), arguments(term), strict=True):
                if isinstance(pattern, Var) and pattern in definition.parameters and pattern not in values:
                    values[pattern] = argument
                elif not self.same(substitute(pattern, values), argument):
                    if isinstance(pattern, Num) and any(name.sort == "integer" for name in free_variables(argument)):
                        return None  # x₁ may be an exception to the rule for xᵢ
                    break
            else:
                self.rely([definition])
                return definition, values
        return None


def is_random(term: Term) -> bool:
    if isinstance(term, Expect | Covariance):
        return bool(term.given)
    return getattr(term, "random", False) or any(map(is_random, children(term)))


def _fixed(definition: Definition) -> frozenset[Var]:
    in_head = [free_variables(argument) for argument in arguments(definition.head)]
    return free_variables(definition.body).union(*in_head) - set(definition.parameters)
