"""Symbols that nothing could cancel. They show, before any algebra, that a search for a proof is pointless.

These are guesses: a lone symbol may still be multiplied by zero. A wrong guess loses a proof, and never makes one.
"""

from __future__ import annotations

from collections import Counter

from olsproof.terms import (
    Apply,
    Covariance,
    Definition,
    Derivative,
    Distributed,
    Expect,
    Fact,
    Integral,
    Limit,
    Node,
    Relation,
    Symbol,
    Term,
    Var,
    bound_variables,
    children,
    definitions_by_symbol,
    name_of,
    per_node,
    reachable_symbols,
    subterms,
    symbol_of,
    symbols_in,
)

from .selection import Selection, is_index, select

Table = dict[Symbol, list[Definition]]


def has_loner(claim: Relation, selection: Selection) -> bool:
    """Whether a symbol occurs just once in a claim, and in none of the equations."""
    table = definitions_by_symbol(selection.definitions)
    return bool(_loners(claim, table).difference(*[_names(fact, table) for fact in selection.equations]))


def without_idle_equations(claim: Relation, selection: Selection) -> Selection:
    """An equation is of no use to a proof if it only says something of a symbol that occurs nowhere else."""
    table = definitions_by_symbol(selection.definitions)
    names = {fact: _names(fact, table) for fact in selection.equations}
    wanted = _names(claim, table).union(*[_names(fact, table) for fact in selection.constraints])
    facts = list(selection.facts)
    while names:
        counts = Counter(name for own in names.values() for name in own)
        rare = {name for name, count in counts.items() if count == 1} - wanted
        idle = next((fact for fact in names if rare & names[fact] and rare & _loners(fact, table)), None)
        if idle is None:
            break
        del names[idle]
        facts.remove(idle)
    return selection if len(facts) == len(selection.facts) else select(claim, tuple(facts))


def one_sided_names(claim: Relation, selection: Selection) -> set[str]:
    """The quantities and functions of one side that neither the other side nor any equation has."""
    table = definitions_by_symbol(selection.definitions)
    known = set(table).union(*[reachable_symbols(fact, table) for fact in selection.equations])
    known.update(*map(_bound, (claim, *selection.definitions)))
    own = (reachable_symbols(claim.left, table) ^ reachable_symbols(claim.right, table)) - known
    return {name_of(symbol) for symbol in own if not is_index(symbol)}


def _names(fact: Fact, table: Table) -> set[str]:
    return set(map(name_of, reachable_symbols(fact, table)))


def _loners(fact: Fact, table: Table) -> set[str]:
    """The names that occur once when definitions are written in."""
    if not isinstance(fact, Relation | Distributed):
        return set()
    once, repeated = _occurrences(fact)
    pending, seen = list(once), set[Symbol]()
    for symbol in pending:  # grows as definitions are written in
        if symbol in seen:
            repeated |= {symbol}
        elif symbol in table:
            inner_once, inner_repeated = _occurrences(table[symbol][0])
            pending += inner_once
            repeated |= inner_repeated
        seen.add(symbol)
    bodies = [definition.body for symbol in repeated & table.keys() for definition in table[symbol]]
    repeated = repeated.union(*[reachable_symbols(body, table) for body in bodies])
    return set(map(name_of, seen - table.keys())).difference(map(name_of, repeated))


@per_node
def _occurrences(fact: Relation | Distributed | Definition) -> tuple[frozenset[Symbol], frozenset[Symbol]]:
    """The symbols that are written once, where no operator may do away with them; and the others."""
    written = list[Symbol]()
    repeated = _bound(fact) | set(filter(is_index, symbols_in(fact)))
    pending = [fact.body] if isinstance(fact, Definition) else list(children(fact))
    for term in pending:  # grows as terms are opened
        if isinstance(term, Var | Apply):
            written.append(symbol_of(term))
        opened, closed = _parts(term)
        pending += opened
        repeated.update(*map(symbols_in, closed))
    repeated.update(symbol for symbol, count in Counter(written).items() if count > 1)
    if isinstance(fact, Distributed):
        repeated.update(*map(symbols_in, fact.parameters))
    return frozenset(written) - repeated, frozenset(repeated)


def _parts(term: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """Those that a term's value surely depends on, and those that it may not."""
    if isinstance(term, Var | Apply | Derivative | Covariance | Limit):
        return (), children(term)
    if isinstance(term, Expect | Integral):
        return (term.body,), tuple(part for part in children(term) if part != term.body)
    return children(term), ()


def _bound(fact: Node) -> set[Symbol]:
    own = fact.parameters if isinstance(fact, Definition) else [over.variable for over in getattr(fact, "each", ())]
    return {*own, *[variable for term in subterms(fact) for variable in bound_variables(term)]}
