"""The first pass over a document: learn its symbols, and pair each block with what the words say there."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from olsproof.interpret import Context, Scope
from olsproof.prose import Note, declare, read_prose
from olsproof.read.document import Block, Comment, Heading, Maths, Prose, Statement
from olsproof.read.tokens import Tokens

LOOKAHEAD = 16  # blocks


class Stop(NamedTuple):
    """A block, its place among the document's blocks, and the meaning of the symbols there."""

    block: Block
    note: Note
    context: Context
    place: int
    granted_by: Block | None = None  # the `assume` comment, or the setting, that it is part of
    described: Tokens = ()  # the symbols that the next words speak of, as in "where λ is the penalty"


def survey(blocks: Sequence[Block], settings: Sequence[Sequence[Prose | Maths]]) -> list[Stop]:
    """The project's facts come first, and a comment's facts stand where the comment does."""
    scope = Scope()
    stops = [stop for fact in settings if fact for stop in _granted(fact, scope, 0, fact[0])]
    for place, (block, note) in enumerate(zip(blocks, read_prose(blocks), strict=True)):
        if isinstance(block, Heading) and block.kind in ("section", "theorem") and not block.closes:
            scope.begin_section()
        described = _lone_symbols(blocks[place + 1 : place + LOOKAHEAD]) if isinstance(block, Maths) else ()
        stops.append(Stop(block, note, _observed(block, note, scope), place, described=described))
        if isinstance(block, Comment) and block.word == "assume":
            stops += _granted(block.blocks or [block], scope, place, block)
    return stops


def last_citations(stops: Sequence[Stop]) -> dict[str, int]:
    """For each label, the place of the last formula that refers to it, on a sign or in its sentence."""
    last: dict[str, int] = {}
    for stop in stops:
        statements = stop.block.statements if isinstance(stop.block, Maths) else ()
        on_signs = (label for statement in statements for sign in statement.signs for label in sign.references)
        last |= dict.fromkeys((*stop.note.references, *on_signs), stop.place)
    return last


def _lone_symbols(blocks: Sequence[Block]) -> Tokens:
    inline = takewhile(
        lambda block: isinstance(block, Prose) or (isinstance(block, Maths) and not block.display), blocks
    )
    return tuple(token for block in inline if isinstance(block, Maths) for token in block.tokens)


def _granted(blocks: Sequence[Block], scope: Scope, place: int, source: Block) -> Iterator[Stop]:
    for block, note in zip(blocks, read_prose(blocks), strict=True):
        plain = Note(frozenset({"assumption"}), declarations=note.declarations)
        yield Stop(block, plain, _observed(block, plain, scope), place, source)


def _observed(block: Block, note: Note, scope: Scope) -> Context:
    for declaration in note.declarations:
        declare(declaration, scope)
    if isinstance(block, Maths):
        for statement in block.statements:
            for part in (*statement.qualifiers, statement):
                _observe(part, scope)
    return scope.here()


def _observe(statement: Statement, scope: Scope) -> None:
    scope.observe(statement.sides, [sign.operator for sign in statement.signs])
