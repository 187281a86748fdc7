"""What a look at the terms tells the sampler: which symbols count things, and which features need care."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, Literal

from olsproof.terms import (
    INEQUALITIES,
    INFINITY,
    ONE,
    PLUS_MINUS,
    Add,
    Apply,
    Binder,
    Call,
    Covariance,
    Entry,
    Expect,
    Identity,
    Integral,
    Matrix,
    Mul,
    Node,
    Num,
    Pow,
    Product,
    Range,
    Relation,
    Sum,
    Table,
    Term,
    Var,
    arguments,
    children,
    family,
    free_variables,
    per_node,
    subterms,
)

from .hidden import is_hidden

# A later role overrides an earlier one. A length is the limit of a sum; a dimension is a side of a matrix.
Role = Literal["integer", "count", "index", "dimension", "length"]
ROLES: tuple[Role, ...] = ("integer", "count", "index", "dimension", "length")
KINKS = frozenset({"abs", "sign", "floor", "ceiling", "min", "max", "delta", "arcsin", "arccos", "arctan", "norm"})

Feature = Literal["kinks", "matrices", "moments", "rounding", "plus-minus", "infinity"]
Note = tuple[Role | Literal["feature", "extent", "start", "condition", "limit", "bound"], Any]


class Survey:
    """It never changes, and the many claims of a document that have the same notes share one."""

    def __init__(self, notes: tuple[Note, ...]) -> None:
        self._notes = dict.fromkeys(notes)
        self.roles: dict[Var, Role] = {symbol: role for role in ROLES for kind, symbol in notes if kind == role}
        self.features: set[Feature] = set(self._all("feature"))
        self.extents: list[Term] = self._all("extent")  # a free index is at most each of these
        self.starts: list[Term] = self._all("start")  # and at least each of these
        self.conditions: list[Term] = self._all("condition")  # what expectations are given
        self.bound: set[Var] = set(self._all("bound"))
        self.largest_limit: int = max(self._all("limit"), default=0)
        self.sizes = [symbol for symbol, role in self.roles.items() if role in ("dimension", "length")]

    def _all(self, wanted: str) -> list[Any]:
        return [subject for kind, subject in self._notes if kind == wanted]

    def including(self, *nodes: Node) -> Survey:
        notes = self._notes.copy()
        for node in nodes:
            notes |= _notes_in(node)
        return self if len(notes) == len(self._notes) else _shared(tuple(notes))

    def counting(self, variable: Var) -> Survey:
        return _shared((*self._notes, ("count", family(variable))))

    @cached_property
    def closed_extents(self) -> list[Term]:
        """The sizes and upper limits that depend on sizes alone."""
        plain = {size for size in self.sizes if not size.indices and not is_hidden(size)} - self.bound
        return [extent for extent in self.extents if free_variables(extent) <= plain]


_shared = lru_cache(maxsize=1024)(Survey)
BLANK = Survey(())


def has_feature(node: Node, feature: Feature) -> bool:
    return ("feature", feature) in _notes_in(node)


@per_node
def _notes_in(node: Node) -> dict[Note, None]:
    notes: dict[Note, None] = {}
    for child in children(node):
        notes |= _notes_in(child)
    if not isinstance(node, (Add, Mul)):
        notes |= dict.fromkeys(_own_notes(node))
    return notes


def _own_notes(node: Node) -> Iterator[Note]:
    if _kinked(node):
        yield "feature", "kinks"
    if isinstance(node, (Var, Apply, Table)) and node.shape:
        yield from _dimensions(node.shape)
    match node:
        case Relation():
            for span in filter(is_counted, node.each):
                yield from _range(span.lower, span.upper)
        case Pow():
            yield from _lengthened((node.exponent,))
        case Var():
            if node.sort != "real":
                yield "dimension" if node.sort == "size" else "integer", family(node)
            yield from _assigned(node.indices, "index")
        case Call(function, args):
            if function in KINKS and any(variable.sort != "real" for variable in _added_variables(args)):
                yield from _limits(args)
            if function in ("factorial", "binomial"):
                yield from _assigned(args, "count")
            yield from _lengthened(args)
        case Binder():
            yield "bound", node.variable
            if isinstance(node, Sum | Product):
                yield from _range(*limits_of(node))
        case Num() if node.slack:
            yield "feature", "rounding"
        case Expect() | Covariance():
            yield "feature", "moments"
            yield from (("condition", condition) for condition in node.given)
        case Identity(size):
            yield from _dimensions((size,))
        case Entry(_, row, column):
            yield from _assigned((row, column), "index")
        case Matrix():
            yield "feature", "matrices"
        case _ if node in (PLUS_MINUS, INFINITY):
            yield "feature", "plus-minus" if node == PLUS_MINUS else "infinity"


def _dimensions(sizes: tuple[Term, ...]) -> Iterator[Note]:
    yield "feature", "matrices"
    yield from _assigned(sizes, "dimension")
    yield from (("extent", size) for size in sizes if not isinstance(size, Num) or size.value > 1)


def _range(lower: Term | None, upper: Term | None) -> Iterator[Note]:
    if lower:
        yield from _assigned((lower,), "index")
        yield "start", lower
    if upper and upper != INFINITY:
        yield from _assigned((upper,), "length")
        yield "extent", upper
    yield from _limits(limit for limit in (lower, upper) if limit and limit != ONE)


def _limits(limits: Iterable[Term]) -> list[Note]:
    return [("limit", int(constant)) for constant in _constants(limits)]


def _lengthened(args: tuple[Term, ...]) -> list[Note]:
    """A size inside a function or an exponent must take large values, like the limit of a sum."""
    return [("length", family(variable)) for variable in _added_variables(args) if variable.sort == "size"]


def _assigned(terms: Iterable[Term], role: Role) -> list[Note]:
    return [(role, family(variable)) for variable in _added_variables(terms)]


def _added_variables(terms: Iterable[Term]) -> list[Var]:
    """The variables that the terms reach through sums and products alone."""
    found = []
    for term in terms:
        if isinstance(term, Var):
            found.append(term)
        elif isinstance(term, (Add, Mul)):
            found += _added_variables(children(term))
    return found


def _kinked(node: Node) -> tuple[Term, ...]:
    """The parts at some of whose values a node changes its behaviour."""
    if isinstance(node, Pow):
        return () if isinstance(node.exponent, Num) and node.exponent.value.denominator == 1 else (node.base,)
    if isinstance(node, Call):
        return node.args if node.function in KINKS else ()
    return (node.left, node.right) if isinstance(node, Relation) and node.operator in INEQUALITIES else ()


def thresholds_in(nodes: Iterable[Node]) -> list[Fraction]:
    """The constants near which a kink lies."""
    kinked = (node for node in nodes if has_feature(node, "kinks"))
    return _constants(part for node in kinked for inner in (node, *subterms(node)) for part in _kinked(inner))


def _constants(terms: Iterable[Term]) -> list[Fraction]:
    found = []
    for part in (part for term in terms for part in subterms(term)):
        match part:
            case Num(value) if value:
                found.append(abs(value))
            case Pow(Num(base), Num(exponent)) if base and exponent.denominator == 1 and abs(exponent) < 100:
                found.append(abs(base) ** int(exponent))
    return found


@per_node
def limits_of(binder: Binder) -> tuple[Term, Term]:
    """Where a sum, product or integral starts and ends. A set that is only named has a size of its own."""
    if binder.lower:
        return binder.lower, binder.upper
    named = binder.upper if isinstance(binder.upper, Var | Apply) else Var("S")
    size = Var(f"|{named.name}|", arguments(named), sort="size")
    return ONE, size + 1 if isinstance(binder, Integral) else size


def is_counted(span: Range) -> bool:
    return span.variable.sort != "real"
