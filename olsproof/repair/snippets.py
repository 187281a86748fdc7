"""Stretches of LaTeX that are both source text and tokens, so that an edit is tried and written in one form."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache, reduce

from olsproof.read.formula import tokenize
from olsproof.read.tokens import Tokens, extent

Key = tuple[str, ...]

_ENDS_IN_COMMAND = r"\\[A-Za-z]+$"
_LAYOUT = r"&|\\\\|\n|%|\\(?:nonumber|notag|label|tag|underbrace|overbrace|color)"


class Snippet:
    """`key` is what it says, whatever its braces and spacing."""

    __slots__ = ("key", "text", "tokens")

    def __init__(self, text: str, tokens: Tokens) -> None:
        self.text, self.tokens, self.key = text, tokens, key_of(tokens)


def key_of(tokens: Tokens) -> Key:
    return tuple([token.text for token in tokens if token.text not in ("{", "}")])


@lru_cache(maxsize=1024)
def written(text: str) -> Snippet:
    return Snippet(text, tokenize(text))


def joined(parts: Sequence[Snippet]) -> Snippet:
    if len(parts) == 1:
        return parts[0]
    text = reduce(glued, [part.text for part in parts], "")
    return Snippet(text, tuple([token for part in parts for token in part.tokens]))


def glued(first: str, second: str) -> str:
    r"""Two texts in a row, with the blank that keeps `\beta` apart from a letter after it."""
    return f"{first} {second}" if second[:1].isalpha() and re.search(_ENDS_IN_COMMAND, first) else first + second


def cut(tokens: Tokens, start: int, end: int, all_literal: bool) -> Snippet | None:
    """Some of a side's tokens with their text, unless a macro or a row break lies across them."""
    inside = tokens[start:end]
    if not inside or (not all_literal and not _stands_alone(inside, (*tokens[:start], *tokens[end:]))):
        return None
    low, high = (inside[0].start, inside[-1].end) if all_literal else extent(inside)
    text = inside[0].source.text[low:high]
    if len(inside) > 1 and not _is_whole(text, inside):
        return None
    return Snippet(text, inside)


def _is_whole(text: str, tokens: Tokens) -> bool:
    """Whether the text has nothing that reading dropped and that an edit would lose or unbalance."""
    in_matrix = any(token.kind == "begin" for token in tokens)
    return text.count("{") == text.count("}") and (in_matrix or not re.search(_LAYOUT, text.replace(r"\%", "")))


def _stands_alone(inside: Tokens, outside: Tokens) -> bool:
    """Whether the text of these tokens gives no others. It may be an argument of a macro that encloses it."""
    low, high = extent(inside)
    return all(
        token.end <= low or token.start >= high or (not token.literal and token.start < low and token.end >= high)
        for token in outside
    ) and not any(
        not token.literal and (token.start, token.end) == (other.start, other.end)
        for token in inside
        for other in outside
    )
