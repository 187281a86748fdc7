"""Traversals of terms, and substitution that captures no bound variable."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from .memo import per_node
from .tree import PLUS_MINUS, Binder, Derivative, Node, Table, Term, Var

N = TypeVar("N", bound=Node)
ANY_INDEX = Var("·")


@per_node
def children(parent: Node) -> tuple[Term, ...]:
    """The terms directly inside a term or a fact, shapes and bound variables included."""
    return tuple(_terms_in(parent.fields()))


def _terms_in(fields: tuple[Any, ...]) -> Iterator[Term]:
    for field in fields:
        if isinstance(field, Term):
            yield field
        elif isinstance(field, tuple):
            yield from _terms_in(field)
        elif isinstance(field, Node):
            yield from children(field)


@per_node
def subterms(root: Node) -> tuple[Term, ...]:
    """Each distinct term in a term or a fact, inner ones first."""
    seen: dict[Term, None] = {}
    for top in (root,) if isinstance(root, Term) else children(root):
        _collect(top, seen)
    return tuple(seen)


def _collect(term: Term, seen: dict[Term, None]) -> None:
    for child in children(term):
        if child not in seen:
            _collect(child, seen)
    seen[term] = None


def map_children(parent: N, change: Callable[[Term], Term]) -> N:
    if not children(parent):
        return parent
    fields = _mapped(parent.fields(), change)
    return parent if fields == parent.fields() else type(parent)(*fields)


def _mapped(field: Any, change: Callable[[Term], Term]) -> Any:
    if isinstance(field, tuple):
        return tuple([change(item) if isinstance(item, Term) else _mapped(item, change) for item in field])
    return map_children(field, change) if isinstance(field, Node) else field


def bound_variables(term: Node) -> tuple[Var, ...]:
    if isinstance(term, Binder):
        return (term.variable,)
    return (term.row, term.column) if isinstance(term, Table) else ()


@per_node
def family(variable: Var) -> Var:
    """What all members of an indexed family have in common; a plain variable is its own family."""
    return Var(variable.name, (ANY_INDEX,) * len(variable.indices), variable.shape, variable.sort, variable.random)


@per_node
def free_variables(root: Node) -> frozenset[Var]:
    """The free plain variables and the `family` of each indexed one, in indices and shapes too."""
    if isinstance(root, Binder | Table):
        outside = children(root)[len(bound_variables(root)) : -1]
        return (free_variables(root.body) - set(bound_variables(root))).union(*map(free_variables, outside))
    return frozenset([family(root)] if isinstance(root, Var) else []).union(*map(free_variables, children(root)))


def fresh_variable(like: Var, *avoid: Node) -> Var:
    """A variable like the given one, primed until it is free in none of `avoid`."""
    while any(like in free_variables(other) for other in avoid):
        like = replace(like, name=like.name + "'")
    return like


class SubstitutionError(ValueError):
    """A replacement would change what a derivative is taken by, or what it sees."""


def substitute(root: N, values: Mapping[Var, Term]) -> N:
    """Replace free variables, all at once. An indexed key replaces that member only, as written."""
    result: Any = _replaced(values, root) if isinstance(root, Term) else map_children(root, partial(_replaced, values))
    return result  # type: ignore[no-any-return]


def _replaced(values: Mapping[Var, Term], term: Term) -> Term:
    if isinstance(term, Var) and term in values:
        return values[term]
    free = free_variables(term)
    present = {key: value for key, value in values.items() if family(key) in free}
    if not present:
        return term
    if isinstance(term, Binder | Table):
        return _replaced_under(present, term)
    if isinstance(term, Derivative) and any(
        family(term.variable) in free_variables(side) for pair in present.items() for side in pair
    ):
        raise SubstitutionError(f"cannot substitute into a derivative by {term.variable.name}")
    return map_children(term, partial(_replaced, present))


def _replaced_under(values: Mapping[Var, Term], term: Binder | Table) -> Term:
    bound, outside = bound_variables(term), partial(_replaced, values)
    inner = {key: value for key, value in values.items() if free_variables(key).isdisjoint(bound)}
    for variable in bound:
        if any(variable in free_variables(value) for value in inner.values()):
            inner[variable] = fresh_variable(variable, term.body, *bound, *inner.values())
    names: list[Any] = [inner.get(variable, variable) for variable in bound]
    body = _replaced(inner, term.body)
    if isinstance(term, Table):
        return Table(names[0], names[1], (outside(term.shape[0]), outside(term.shape[1])), body)
    return type(term)(names[0], term.lower and outside(term.lower), outside(term.upper), body)


def with_sign(term: Term, sign: Term) -> Term:
    """The term with one sign for its own ±. A ± in a definition that it uses is another matter."""
    return sign if term == PLUS_MINUS else map_children(term, lambda child: with_sign(child, sign))
