"""What the value of a term depends on, through the definitions, rules and bounds of one set of premises."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Literal

from olsproof.evaluate.values.arithmetic import Value
from olsproof.terms import (
    INFINITY,
    Apply,
    Binder,
    Definition,
    Expect,
    Integral,
    Limit,
    Node,
    Num,
    Range,
    Symbol,
    Term,
    Var,
    arguments,
    children,
    free_variables,
    per_node,
    symbol_of,
)

from .arbitrary import Arbitrary, form_of
from .premises import Premises
from .survey import limits_of

# "analysis" marks an integral, a series, a limit or an expectation: something that is slow to work out.
Input = Symbol | Arbitrary | Literal["analysis"]
Inputs = frozenset[Input]
_NONE: Inputs = frozenset()


class Dependence:
    def __init__(self, premises: Premises) -> None:
        self._premises = premises
        self._reached: dict[Node, Inputs] = {}
        self._behind: dict[Input, Inputs] = {}
        self._meanings: dict[Inputs, Hashable] = {}
        self._mentioned: dict[Node, frozenset[Var]] = {}
        self._captured: dict[Symbol, frozenset[Var]] = {}
        self._by_place: dict[Var, dict[tuple[int, ...] | None, list[Definition]]] = {}

    def reach(self, node: Node) -> Inputs:
        """All that a term or a fact may read. An `Arbitrary` in it is a function, which may or may not be defined."""
        if (known := self._reached.get(node)) is None:
            known = self._reached[node] = _NONE.union(*map(self._closure, _inputs(node)))
        return known

    def _closure(self, start: Input) -> Inputs:
        if (known := self._behind.get(start)) is None:
            seen, pending = {start}, [start]
            while pending:
                new = set(self._next_to(pending.pop())) - seen
                seen |= new
                pending += new
            known = self._behind[start] = frozenset(seen)
        return known

    def _next_to(self, one: Input) -> Iterable[Input]:
        if isinstance(one, Arbitrary):
            own = () if self.is_defined(one) else one.symbols
            return symbol_of(one.head), *own
        if one == "analysis":
            return ()
        found: list[Input] = []
        for definition in self._premises.definitions.get(one, ()):
            found += _inputs_within((definition, *self._premises.rules.get(definition, ())), definition.parameters)
        for bound in self._premises.bounds.get(one, ()):
            found += _inputs_within((bound.variable, bound.limit, *bound.each), [span.variable for span in bound.each])
        return found

    def is_defined(self, function: Arbitrary) -> bool:
        """Whether a definition covers all its arguments."""
        stated = self._premises.definitions.get(symbol_of(function.head), ())
        return any(len(one.parameters) == len(function.parameters) and not self._is_ranged(one) for one in stated)

    def _is_ranged(self, definition: Definition) -> bool:
        return any(span.lower or span.upper for span in self._premises.rules.get(definition, ()))

    def meaning(self, inputs: Inputs) -> Hashable:
        """All that the premises say of these inputs. Where it is the same, they have the same values at one point."""
        if (known := self._meanings.get(inputs)) is None:
            premises = self._premises
            defined = [tuple(listed) for symbol, listed in premises.definitions.items() if symbol in inputs]
            ruled = [pair for pair in premises.rules.items() if symbol_of(pair[0].head) in inputs]
            bounded = [tuple(listed) for symbol, listed in premises.bounds.items() if symbol in inputs]
            known = frozenset([*defined, *ruled, *bounded]), inputs & premises.law_parameters, premises.moments
            self._meanings[inputs] = known
        return known

    def candidates(self, symbol: Var, indices: tuple[Value, ...]) -> list[Definition]:
        """The definitions that may cover one member of a family, so that long data are not searched."""
        if symbol not in self._by_place:
            table = self._by_place[symbol] = {}
            for definition in self._premises.definitions[symbol]:
                places = arguments(definition.head)
                numbers = tuple(int(one.value) for one in places if isinstance(one, Num) and one.value.denominator == 1)
                table.setdefault(numbers if len(numbers) == len(places) else None, []).append(definition)
        table = self._by_place[symbol]
        return table.get(indices, []) + table.get(None, [])

    @cached_property
    def capturable(self) -> frozenset[Var]:
        """The variables that a definition sees where they are bound, as if its body stood in its symbol's place."""
        return frozenset[Var]().union(*map(self.captured_by, self._premises.definitions))

    def captured_by(self, symbol: Symbol) -> frozenset[Var]:
        """The free variables of the author's definitions of a symbol, and of those that they lead to."""
        if (known := self._captured.get(symbol)) is None:
            stated = [one for one in self._premises.definitions.get(symbol, ()) if one not in self._premises.rules]
            parts = [(part, one.parameters) for one in stated for part in (one.body, *arguments(one.head))]
            known = frozenset[Var]().union(*[self.mentioned_in(part).difference(own) for part, own in parts])
            self._captured[symbol] = known
        return known

    def mentioned_in(self, term: Term) -> frozenset[Var]:
        if (known := self._mentioned.get(term)) is None:
            symbols = [symbol_of(one.head) if isinstance(one, Arbitrary) else one for one in _inputs(term)]
            defined = self._premises.definitions.keys() & symbols
            known = self._mentioned[term] = free_variables(term).union(*map(self.captured_by, defined))
        return known


def _inputs(node: Node) -> Inputs:
    unnamed = _unnamed_inputs(node)
    return unnamed | free_variables(node) if unnamed else free_variables(node)


def _inputs_within(nodes: Iterable[Definition | Term | Range], bound: Iterable[Var]) -> Inputs:
    return _NONE.union(*map(_inputs, nodes)).difference(bound)


@per_node
def _unnamed_inputs(node: Node) -> Inputs:
    """Those that are no free variables."""
    found = _NONE.union(*map(_unnamed_inputs, children(node)))
    if isinstance(node, Apply):
        return found | {form_of(node)}
    if isinstance(node, Binder):
        ends = () if node.lower or isinstance(node, Limit) else limits_of(node)
        found = found.union(*map(free_variables, (*ends, *(node.variable.shape or ()))))
        if isinstance(node, Integral | Limit) or node.upper == INFINITY:
            return found | {"analysis"}
    return found | {"analysis"} if isinstance(node, Expect) else found
