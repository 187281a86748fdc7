"""Which symbols a term mentions, and what kind of term it is."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from olsproof.terms import (
    Apply,
    Binder,
    Covariance,
    Definition,
    Derivative,
    Distributed,
    Expect,
    Fact,
    Mul,
    Node,
    Num,
    Pow,
    Relation,
    Term,
    Var,
    arguments,
    free_variables,
    per_node,
    subterms,
    symbol_of,
)

Head = Var | Apply


@per_node
def heads_in(root: Node) -> tuple[Head, ...]:
    """The free variables and the applications of the author's functions, as they are written."""
    free = free_variables(root)
    if isinstance(root, Definition):
        free -= set(root.parameters)
    elif isinstance(root, Relation):
        free -= {each.variable for each in root.each}
    return tuple(
        term
        for term in subterms(root)
        if isinstance(term, Apply) or (isinstance(term, Var) and symbol_of(term) in free)
    )


@per_node
def is_quantity(head: Head) -> bool:
    """Sizes and indices are everywhere, so sharing one says nothing of two formulas."""
    return isinstance(head, Apply) or head.sort == "real" or bool(head.indices) or head.random


@per_node
def label_of(head: Head) -> str:
    """A name that tells β₀ from β₁, but not xᵢ from xⱼ."""
    indices = head.indices if isinstance(head, Var) else ()
    numbers = [f"_{index.value}" for index in indices if isinstance(index, Num)]
    return head.name + ("".join(numbers) if len(numbers) == len(indices) else "_" * len(indices))


@per_node
def quantities_in(root: Node) -> frozenset[str]:
    return frozenset(label_of(head) for head in heads_in(root) if is_quantity(head))


@lru_cache(maxsize=2048)
def may_be_same(first: Head, second: Head) -> bool:
    """Whether a definition of one could be a definition of the other."""
    if symbol_of(first) != symbol_of(second):
        return False
    pairs = zip(arguments(first), arguments(second), strict=True)
    return not any(isinstance(one, Num) and isinstance(other, Num) and one != other for one, other in pairs)


def mentions(root: Node, head: Head) -> bool:
    return any(may_be_same(other, head) for other in heads_in(root))


def covers(definition: Definition, head: Head) -> bool:
    """Whether a definition gives the meaning of a variable or an application."""
    if symbol_of(definition.head) != symbol_of(head):
        return False
    pairs = zip(arguments(definition.head), arguments(head), strict=True)
    return all(own in definition.parameters or own == other for own, other in pairs)


def is_constant(term: Term) -> bool:
    return not heads_in(term)


def is_plain(term: Term) -> bool:
    """A lone symbol or a number, as in `0 < p < 1`."""
    return isinstance(term, Head) or is_constant(term)


def is_root(term: Term) -> bool:
    return isinstance(term, Pow) and not (isinstance(term.exponent, Num) and term.exponent.value.denominator == 1)


@per_node
def derivatives_in(root: Node) -> Sequence[Term]:
    return [
        term
        for term in subterms(root)
        if isinstance(term, Derivative) or (isinstance(term, Apply) and term.derivatives)
    ]


def is_operation(term: Term) -> bool:
    """A derivative, sum, integral or moment, perhaps with a factor before it: something to be worked out."""
    if isinstance(term, Mul):
        return is_operation(term.factors[-1])
    return isinstance(term, Derivative | Binder | Expect | Covariance) or term in derivatives_in(term)


def unknowns(root: Node, given: Sequence[Fact]) -> tuple[Head, ...]:
    """The symbols that are left in a term once every definition is put in."""
    definitions = [fact for fact in given if isinstance(fact, Definition)]
    heads, left = list(heads_in(root)), {}
    for head in heads:  # grows as definitions are found
        if head not in left:
            own = [definition for definition in definitions if may_be_same(definition.head, head)]
            laws = [fact for fact in given if (subject := _random_subject(fact)) and may_be_same(subject, head)]
            left[head] = not own
            heads += [inner for law in laws for inner in heads_in(law)]
            heads += [inner for definition in own for inner in heads_in(definition) if inner != definition.head]
    return tuple(head for head, undefined in left.items() if undefined)


def _random_subject(fact: Fact) -> Var | None:
    """The variable whose law or variance a fact gives."""
    if isinstance(fact, Relation) and isinstance(fact.left, Covariance) and fact.left.left == fact.left.right:
        return fact.left.left if isinstance(fact.left.left, Var) and fact.operator == "=" else None
    return fact.subject if isinstance(fact, Distributed) else None


def unknown_quantities(root: Node, given: Sequence[Fact]) -> frozenset[str]:
    """Sizes count only in a term that has nothing else, such as `n (n + 1)`."""
    lawful = list(filter(None, map(_random_subject, given)))
    left = [head for head in unknowns(root, given) if not any(may_be_same(head, subject) for subject in lawful)]
    return frozenset(map(label_of, [head for head in left if is_quantity(head)] or left))


def unknown_sizes(root: Node, given: Sequence[Fact]) -> frozenset[Head]:
    return frozenset(head for head in unknowns(root, given) if isinstance(head, Var) and head.sort == "size")
