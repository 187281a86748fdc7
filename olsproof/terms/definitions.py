"""Finding the definition that a variable or an application refers to."""

from __future__ import annotations

from collections.abc import Iterable

from .facts import Definition, Fact
from .memo import per_node
from .tree import Apply, Node, Term, Var
from .walk import family, subterms

Symbol = Var | tuple[str, int]  # a variable's family, or a function's name and number of arguments


@per_node
def symbol_of(term: Var | Apply) -> Symbol:
    return family(term) if isinstance(term, Var) else (term.name, len(term.args))


def name_of(symbol: Symbol) -> str:
    return symbol.name if isinstance(symbol, Var) else symbol[0]


def arguments(term: Var | Apply) -> tuple[Term, ...]:
    return term.indices if isinstance(term, Var) else term.args


@per_node
def symbols_in(root: Node) -> frozenset[Symbol]:
    """Every variable family and function that occurs in a term or a fact, bound or free."""
    return frozenset([symbol_of(term) for term in subterms(root) if isinstance(term, Var | Apply)])


def definitions_by_symbol(facts: Iterable[Fact]) -> dict[Symbol, list[Definition]]:
    """The definitions of each symbol, the one that takes precedence first."""
    table: dict[Symbol, list[Definition]] = {}
    for fact in facts:
        if isinstance(fact, Definition):
            table.setdefault(symbol_of(fact.head), []).insert(0, fact)
    for definitions in table.values():
        definitions.sort(key=lambda definition: len(definition.parameters))
    return table


def reachable_symbols(root: Node, definitions: dict[Symbol, list[Definition]]) -> set[Symbol]:
    """The symbols of a term or a fact, and of the definitions that it leads to."""
    seen: set[Symbol] = set()
    pending = list(symbols_in(root))
    while pending:
        symbol = pending.pop()
        if symbol not in seen:
            seen.add(symbol)
            for definition in definitions.get(symbol, ()):
                pending += symbols_in(definition.body)
    return seen
