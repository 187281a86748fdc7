"""Putting one term for another, in the term tree: it keeps the author's order, and unlike `subs` captures no index."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from olsproof.terms import (
    Apply,
    Binder,
    Definition,
    Derivative,
    Entry,
    Node,
    Table,
    Term,
    Var,
    arguments,
    bound_variables,
    definitions_by_symbol,
    family,
    free_variables,
    fresh_variable,
    map_children,
    reachable_symbols,
    substitute,
    subterms,
    symbol_of,
    symbols_in,
)


def replaced(root: Term, old: Term, new: Term, parameters: Sequence[Var] = ()) -> Term:
    """`root` with `new` for each `old`. If `old` is a head such as r_i or f(t), for all values of `parameters`."""
    fixed = (free_variables(new) | free_variables(old)) - set(parameters)

    def visit(term: Term) -> Term:
        for variable in fixed.intersection(bound_variables(term)):
            term = _renamed(term, variable, fresh_variable(variable, new, old, *subterms(term)))
        if term == old and not parameters:
            return new
        if isinstance(term, Derivative):
            return Derivative(visit(term.body), term.variable)
        term = map_children(term, visit)
        values = _match(old, term, parameters) if parameters else None
        return term if values is None else substitute(new, values)

    return visit(root)


def _match(pattern: Term, term: Term, parameters: Sequence[Var]) -> dict[Var, Term] | None:
    if not (
        isinstance(pattern, Var | Apply) and isinstance(term, Var | Apply) and symbol_of(pattern) == symbol_of(term)
    ):
        return {} if pattern == term else None
    pairs = zip(arguments(pattern), arguments(term), strict=True)
    values = {key: value for key, value in pairs if isinstance(key, Var) and key in parameters}
    return values if substitute(pattern, values) == term else None


def _renamed(binder: Term, old: Var, new: Var) -> Term:
    def name(variable: Var) -> Var:
        return new if variable == old else variable

    if isinstance(binder, Table):
        return Table(name(binder.row), name(binder.column), binder.shape, substitute(binder.body, {old: new}))
    assert isinstance(binder, Binder)
    return type(binder)(new, binder.lower, binder.upper, substitute(binder.body, {old: new}))


def with_definition(root: Term, definition: Definition, definitions: Sequence[Definition]) -> Term:
    """After J(w) = E/2, the value J(a) has a for the w inside E too."""
    body = definition.body
    if isinstance(definition.head, Apply):
        body = exposing(definition.parameters, body, definitions[: definitions.index(definition)])
    return replaced(root, definition.head, body, definition.parameters)


def unfolded(root: Term, definitions: Sequence[Definition], wanted: Callable[[Definition], bool]) -> Term:
    """A definition mentions earlier ones only, so one pass from the last to the first unfolds them all."""
    for definition in reversed(definitions):
        if symbol_of(definition.head) in symbols_in(root) and wanted(definition):
            root = with_definition(root, definition, definitions)
    return root


def exposing(variables: Iterable[Var], root: Term, definitions: Sequence[Definition]) -> Term:
    """`root` with each definition that depends on one of `variables` written out."""
    table, families = definitions_by_symbol(definitions), set(map(family, variables))
    if any(isinstance(term, Apply) and symbol_of(term) in table for term in subterms(root)):
        root = unfolded(root, definitions, lambda definition: isinstance(definition.head, Apply))
    return unfolded(root, definitions, lambda definition: bool(families & reachable_symbols(definition.body, table)))


def subscripts(root: Node) -> list[Var]:
    """The free variables that pick out a member of a family or an entry of a matrix, in order of appearance."""
    places: list[Term] = []
    for term in subterms(root):
        places += term.indices if isinstance(term, Var) else (term.row, term.column) if isinstance(term, Entry) else ()
    found = [part for place in places for part in subterms(place) if isinstance(part, Var) and part.sort == "integer"]
    return [variable for variable in dict.fromkeys(found) if not variable.indices and variable in free_variables(root)]
