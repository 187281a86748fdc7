"""What the author writes near a step: the spellings that an edit may use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from functools import cached_property
from itertools import islice

from olsproof.interpret.parser import Parser
from olsproof.interpret.vocabulary import ACCENTS, TRANSPOSES
from olsproof.read.tokens import Tokens
from olsproof.repair.layout import Layout, Splice, Stretch, layout_of
from olsproof.repair.snippets import Key, Snippet

MAX_EARLIER_SIDES = 24
MAX_PARSED_SIDES = 12
MAX_SPELLINGS = 14

_TRANSPOSE_MARKS = frozenset(("'", *TRANSPOSES))


class Habits:
    """Of the side that is to be edited, given the `other` side of its step."""

    def __init__(self, side: Tokens, other: Tokens, nearby: Sequence[Tokens], suspects: Tokens, parser: Parser) -> None:
        self._parser = parser
        self.side, self.other = layout_of(side, parser), layout_of(other, parser)
        self.nearby = [tokens for tokens in nearby[:MAX_EARLIER_SIDES] if tokens and tokens not in (side, other)]
        self.sources = (other, side, *self.nearby[:MAX_PARSED_SIDES])  # the sides that spellings are taken from
        self.suspects = frozenset(suspects).intersection(side)
        self.known_letters = frozenset(letters_in(other)).union(*map(letters_in, self.nearby))

    def spellings(
        self, places: Callable[[Layout], Iterable[Stretch]], most: int = MAX_SPELLINGS, hints: Set[str] | None = None
    ) -> list[Snippet]:
        """The different things that stand at such places, the nearest first, in the sides that have one of `hints`."""
        found: dict[Key, Snippet] = {}
        for tokens in self.sources:
            if hints is not None and hints.isdisjoint([token.text for token in tokens]):
                continue
            layout = layout_of(tokens, self._parser)
            for snippet in filter(None, map(layout.snippet, places(layout))):
                found.setdefault(snippet.key, snippet)
            if len(found) >= most:
                break
        return list(islice(found.values(), most))

    @cached_property
    def symbols(self) -> list[Snippet]:
        return self.spellings(lambda layout: (*layout.counts, *layout.symbols))

    @cached_property
    def transpose(self) -> Snippet | None:
        """The author's mark for a transpose, if there is one nearby."""
        marks = self.spellings(lambda layout: layout.powers(is_transpose), 1, _TRANSPOSE_MARKS)
        return marks[0] if marks else None

    def is_respelling(self, old: Key, new: Key) -> bool:
        """Whether a symbol of the side gives way to one that is written nearby."""
        return old in self.side.symbol_keys and any(new == symbol.key for symbol in self.symbols)

    def could_stand(self, letter: Snippet, place: Stretch) -> bool:
        """Whether the letter is written nearby as the one at that place is: with a subscript, or without."""
        forms = self._subscripts.get(letter.key[-1])
        texts = self.side.texts
        has_accent = any(text in ACCENTS for text in texts[max(place.start - 2, 0) : place.start])
        return forms is None or has_accent or _has_subscript(texts, place.end) in forms

    @cached_property
    def _subscripts(self) -> dict[str, set[bool]]:
        forms = defaultdict[str, set[bool]](set)
        for tokens in self.sources:
            texts = [token.text for token in tokens]
            for end, token in enumerate(tokens, 1):
                if token.kind == "letter":
                    forms[token.text].add(_has_subscript(texts, end))
        return forms

    def drops_suspect(self, splices: Sequence[Splice]) -> bool:
        return any(
            len(old.tokens) == 1 or not any(token in part.tokens for part in parts)
            for _, _, old, parts in splices
            for token in self.suspects.intersection(old.tokens)
        )

    def is_suspect(self, place: Stretch) -> bool:
        return not self.suspects.isdisjoint(self.side.tokens[slice(*place)]) if self.suspects else False

    @cached_property
    def strangers(self) -> list[Stretch]:
        """The symbols of the side that the other side lacks, with these accents and indices."""
        known = self.other.symbol_keys
        return [place for place in self.side.symbols if (own := self.side.snippet(place)) and own.key not in known]


def is_transpose(power: Snippet) -> bool:
    key = power.key
    return key == ("'",) or (key[0] == "^" and key[-1] in TRANSPOSES and "-" not in key)


def _has_subscript(texts: list[str], end: int) -> bool:
    """Whether the letter that ends here has a subscript or an upper index, inside or after any braces."""
    after = "".join(texts[end : end + 5]).lstrip("}")
    return after.startswith(("_", "^{("))


def letters_in(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens if token.kind == "letter"]
