"""Leave out the prose that is too far from any formula to say something of one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from olsproof.read.document import Block, Maths, Prose

REACH = 20_000  # characters from a formula, or from the start of the document, where its conventions are stated


def near_formulas(blocks: Sequence[Block]) -> Iterator[Block]:
    """The same blocks, with the middle of each long stretch of prose cut out. Its headings stay."""
    for _, stretch in groupby(blocks, key=lambda block: isinstance(block, Maths)):
        yield from _ends_of(list(stretch))


def _ends_of(stretch: Sequence[Block]) -> Iterator[Block]:
    length, start = sum(len(block.text) for block in stretch if isinstance(block, Prose)), 0
    for block in stretch:
        if not isinstance(block, Prose):
            yield block
            continue
        text = block.text
        first, last = max(REACH - start, 0), min(length - REACH - start, len(text))
        yield block._replace(text=f"{text[:first]}\n\n{text[last:]}") if first < last else block
        start += len(text)
