"""The other shapes that symbols may take where a statement cannot be read with those that they have."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING

from olsproof.interpret.names import is_bold
from olsproof.terms import ONE, Apply, Call, Derivative, Matrix, Mul, Table, Term, Var, subterms

from .kinds import could_be_vector
from .slots import Link, Slot, Slots

if TYPE_CHECKING:
    from .shapes import Shapes

MOST_SUSPECTS = 4
_MOST_PINNED = 60
_SUSPECT_KINDS = (("scalar",), ("column", "row"), ("scalar", "column", "row", "matrix"))


def others(shapes: Shapes, link: Link, slots: Slots, clash: Sequence[Term]) -> Iterator[Slots]:
    """Other meanings for some of the symbols, the smallest change first."""
    sides = link.groups[0]
    is_example = any(slot.written_at for slot in slots.values()) or any(map(is_written_out, sides))
    pinned = _defined_by(shapes, link) if clash else set()
    free = [
        key
        for key, slot in slots.items()
        if is_example or (key not in pinned and (not shapes.is_binding(slot, link.moment) or _gives_way(slot, clash)))
    ]
    latest = max(free, key=lambda key: slots[key].written_at, default=None)
    if latest is not None and slots[latest].written_at and link.symbols[latest] != sides[0]:
        yield from _changes(shapes, link, slots, [key for key in free if key != latest])
    yield from _changes(shapes, link, slots, free)


def _defined_by(shapes: Shapes, link: Link) -> set[Hashable]:
    """The symbols in the definitions of what a link differentiates. They mean here what they meant there."""
    bodies = [part.body for side in link.groups[0] for part in subterms(side) if isinstance(part, Derivative)]
    pending = list(Link([bodies], link.moment, shapes.key).symbols)
    found: set[Hashable] = set()
    while pending and len(found) < _MOST_PINNED:
        for definition in shapes.definitions.recent(pending.pop(), link.moment - 1, 1):
            pending += [key for key in definition.symbols if key not in found]
            found.update(definition.symbols)
    return found


def earlier(shapes: Shapes, link: Link, slots: Slots, keys: list[Hashable]) -> Iterator[Slots]:
    for key in keys:
        for slot in shapes.slots.recent(key, link.moment, 3)[1:]:
            if slot is not slots[key]:
                yield {key: slot}


def _changes(shapes: Shapes, link: Link, slots: Slots, free: list[Hashable]) -> Iterator[Slots]:
    sides = link.groups[0]
    yield from earlier(shapes, link, slots, free)
    suspects = [key for key in free if slots[key].kind]
    suspects.sort(key=lambda key: (link.symbols[key] != sides[0], _is_rarely_reused(link.symbols[key], slots[key])))
    groups = [[key] for key in suspects[:MOST_SUSPECTS]]
    groups += [[key for key in suspects if slots[key].kind in kinds] for kinds in _SUSPECT_KINDS]
    for keys in dict.fromkeys(map(tuple, groups)):
        if keys:
            yield {key: shapes.new_slot(link.symbols[key]) for key in keys}
    if any(is_bold(link.symbols[key].name) for key in suspects):
        yield {key: shapes.new_slot(link.symbols[key], heeds_font=False) for key in suspects}


def reused_as_vectors(shapes: Shapes, link: Link, slots: Slots) -> Slots:
    """Letters that are scalars elsewhere, but stand where a vector does: last, after a matrix."""
    if not any(slot.kind == "matrix" for slot in slots.values()):
        return {}
    changes = {}
    for before, last in [
        part.factors[-2:] for side in link.groups[0] for part in subterms(side) if isinstance(part, Mul)
    ]:
        matrix = before.args[0] if isinstance(before, Call) and before.function == "transpose" else before
        if isinstance(matrix, Var) and isinstance(last, Var) and could_be_vector(last):
            own, other = slots.get(shapes.key(last)), slots.get(shapes.key(matrix))
            if own and other and (own.kind, other.kind, own.declared_at) == ("scalar", "matrix", None):
                columns = (
                    slot for slot in shapes.slots.recent(shapes.key(last), link.moment, 3) if slot.kind == "column"
                )
                changes[shapes.key(last)] = next(columns, None) or Slot(last, "column", shapes.unknown(), ONE)
    return changes


def _gives_way(declared: Slot, clash: Sequence[Term]) -> bool:
    """A vector under a logarithm or a power is as good as a scalar. A word such as "vector" may be meant of another."""
    return (not clash and declared.kind != "matrix") or (ONE in clash and declared.is_vague)


def _is_rarely_reused(symbol: Var | Apply, slot: Slot) -> bool:
    return slot.kind == "matrix" or symbol.name.startswith("\\")


def is_written_out(term: Term) -> bool:
    return any(isinstance(part, Matrix) or (isinstance(part, Table) and part.body != ONE) for part in subterms(term))
