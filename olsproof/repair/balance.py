"""The symbols that one side of a step depends on and the other lacks. An edit that mends the step must see to them.

Most failing steps rest on something that was not read, and this shows it before any edit is tried.
"""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from olsproof.interpret.names import letter_of
from olsproof.repair.bench import Bench
from olsproof.terms import (
    Apply,
    Binder,
    Definition,
    Derivative,
    Limit,
    Node,
    Relation,
    Symbol,
    Term,
    Var,
    children,
    definitions_by_symbol,
    map_children,
    reachable_symbols,
    subterms,
    symbol_of,
    symbols_in,
)

MAX_TESTED = 4


class Unmatched:
    """The symbols of one side that the other lacks, and that no definition or equation accounts for."""

    def __init__(self, bench: Bench, side: Term, other: Term) -> None:
        self._bench, self._side = bench, side
        self._definitions = definitions = definitions_by_symbol(bench.given)
        equations = [fact for fact in bench.given if isinstance(fact, Relation) and fact.operator == "="]
        explained, reached = self._reach(other, *equations).union(definitions), self._reach(side)
        self._alone = {symbol for symbol in reached - explained if not _is_index(symbol)}
        self.letters = frozenset(map(_letter, self._alone))
        self.has_functions = any(not isinstance(symbol, Var) for symbol in reached.difference(definitions))
        self._testable = self._alone - self._spoken_of(reached) if bench.claim.operator in ("=", "≈") else set()
        self.single = self._written_once() if self._testable else set()

    def _reach(self, *roots: Node) -> set[Symbol]:
        return set[Symbol]().union(*[reachable_symbols(root, self._definitions) for root in roots])

    def _spoken_of(self, reached: set[Symbol]) -> set[Symbol]:
        """The symbols that may drop out for a reason other than algebra: a property, a law or a binder."""
        facts = [fact for fact in self._bench.given if not isinstance(fact, Definition | Relation)]
        bodies = [self._side, *(made.body for symbol in reached for made in self._definitions.get(symbol, ()))]
        bound = {part.variable for body in bodies for part in subterms(body) if isinstance(part, Binder | Derivative)}
        heads = [symbols_in(fact.head) for fact in self._bench.given if isinstance(fact, Definition)]
        return set(filter(_is_size, reached)).union(map(symbol_of, bound), self._reach(*facts), *heads)

    def _written_once(self) -> set[Symbol]:
        """With the definitions written out, such a symbol has nothing to cancel with."""
        counts, pending = Counter[Symbol](), [self._side]
        while pending:
            term = pending.pop()
            symbol = symbol_of(term) if isinstance(term, Var | Apply) else None
            definitions = self._definitions.get(symbol, []) if symbol else []
            is_in_cases = len(definitions) > 1 or (definitions and isinstance(term, Apply))
            if is_in_cases or isinstance(term, Derivative | Limit):  # each may drop a symbol
                counts.update(2 * list(self._reach(term)))
            elif symbol:
                counts[symbol] += 1
                pending += [made.body for made in definitions if counts[symbol] <= 2]
            pending += children(term)
        return {symbol for symbol in self._testable if counts[symbol] == 1}

    @property
    def has_strange_function(self) -> bool:
        return any(not isinstance(symbol, Var) for symbol in self._alone)

    @property
    def has_lone_function(self) -> bool:
        return any(not isinstance(symbol, Var) for symbol in self.single)

    @property
    def certain(self) -> frozenset[str]:
        """The letters that cannot cancel, as far as that shows without a sample."""
        return frozenset(map(_letter, self.single))

    @cached_property
    def needed(self) -> frozenset[str]:
        """The letters that do not cancel."""
        return frozenset(map(_letter, self._uncancelled))

    @property
    def is_whole_side(self) -> bool:
        """Whether the side is the left one, and is one symbol of which nothing is known."""
        side = self._side
        return side is self._bench.claim.left and isinstance(side, Var | Apply) and symbol_of(side) in self.single

    @cached_property
    def _uncancelled(self) -> set[Symbol]:
        """Doubling a symbol shows whether the side depends on it, unless it does so through a definition too."""
        bench, side = self._bench, self._side
        behind = [made.body for symbol in symbols_in(side) for made in self._definitions.get(symbol, ())]
        free = self._testable - self.single - self._reach(*behind)
        value = bench.samples.entries(side) if free else None
        tested = sorted(free, key=repr)[:MAX_TESTED] if value else []
        return self.single | {one for one in tested if bench.samples.entries(_doubled(side, one)) not in (value, None)}


def _doubled(term: Term, symbol: Symbol) -> Term:
    if symbol not in symbols_in(term):
        return term
    if isinstance(term, Var | Apply) and symbol_of(term) == symbol:
        return 2 * term
    return map_children(term, lambda child: _doubled(child, symbol))


def _is_index(symbol: Symbol) -> bool:
    return isinstance(symbol, Var) and symbol.sort == "integer"


def _is_size(symbol: Symbol) -> bool:
    return isinstance(symbol, Var) and symbol.sort == "size"


def _letter(symbol: Symbol) -> str:
    return letter_of(symbol.name if isinstance(symbol, Var) else symbol[0])
