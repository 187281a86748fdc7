"""A formula's text as raw tokens, and the stack from which commands take their arguments."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import accumulate, repeat

from olsproof.read.characters import SUBSCRIPTS, SUPERSCRIPTS, narrowed
from olsproof.read.source import Source
from olsproof.read.tokens import TIGHT, Kind, Token
from olsproof.read.vocabulary import KINDS

_ACCENT = r"[\u0300-\u036f\u20d7]"
_TOKEN = re.compile(
    rf"([A-Za-z{{}}()^_+](?!{_ACCENT})|\\(?:[A-Za-z]+|.)|[0-9]+(?:\.[0-9]+)?|(?<!right)\.\.(?:\.|(?=[,\w]))|\.[0-9]+"
    rf"|#[1-9]|<=>|:=|=:|[<>=]=|[-=]>|&(?:lt|gt|amp);|[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+|\S{_ACCENT}{{0,3}})",
    re.DOTALL,
)
_LONGEST_OPTION = 60  # tokens; an opening bracket that is not closed within them starts no optional argument


@lru_cache(maxsize=4096)
def kind_of(text: str) -> Kind:
    if text in KINDS:
        return KINDS[text]
    if text[0] == "\\":
        return "command" if text[1:2].isalpha() else "symbol"
    return "number" if text[-1] in "0123456789" and text[0] != "#" else "symbol"


def lex(text: str, source: Source, offset: int = 0) -> list[Token]:
    """The tokens of a text that stands at `offset` in the source."""
    # The hottest part of reading, so its loops are left to built-in functions.
    parts = _TOKEN.split(narrowed(text).rstrip())  # blanks and words in turn
    places = list(accumulate(map(len, parts), initial=offset))
    words, spaces = parts[1::2], map(bool, parts[::2])  # `TIGHT` or `BLANK`
    fields = zip(map(kind_of, words), words, places[1::2], places[2::2], repeat(source), spaces, repeat(True))
    return list(map(tuple.__new__, repeat(Token), fields))


def made(text: str, at: Token) -> Token:
    """A token that the author did not type, placed at the one that gave rise to it."""
    return Token(kind_of(text), text, at.start, at.end, at.source, TIGHT, False)


def made_words(words: str, at: Token) -> Token:
    return Token("text", rf"\text{{{words}}}", at.start, at.end, at.source, TIGHT, False)


def as_typed(tokens: Iterable[Token]) -> str:
    return "".join([" " + token.text if token.space else token.text for token in tokens]).strip()


class Pending(list[Token]):
    """The tokens still to be read, the next one last. `reach` is where the arguments taken so far end."""

    reach = 0

    def push(self, tokens: list[Token]) -> None:
        self.extend(reversed(tokens))

    def next_is(self, *texts: str) -> bool:
        return self[-1].text in texts if self else False

    def take(self) -> Token:
        token = self.pop()
        if token.end > self.reach:
            self.reach = token.end
        return token

    def skip(self, text: str) -> bool:
        if self and self[-1].text == text:
            self.take()
            return True
        return False

    def split_digit(self, depth: int = 1) -> None:
        """As an argument without braces, a number gives only its first digit."""
        if len(self) >= depth and (number := self[-depth]).kind == "number" and len(number.text) > 1:
            cut = number.start + 1
            first = number._replace(text=number.text[0], end=cut if number.literal else number.end)
            rest = number._replace(text=number.text[1:], start=cut if number.literal else number.start, space=TIGHT)
            index = len(self) - depth
            self[index : index + 1] = rest, first._replace(kind=kind_of(first.text))

    def argument(self) -> list[Token]:
        """The next group without its braces, or else the next token."""
        if self.skip("{"):
            return self._until("}")
        self.split_digit()
        return [] if not self or self.next_is("}") else [self.take()]

    def option(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        if self.next_is(opening) and any(token.text == closing for token in self[-_LONGEST_OPTION:]):
            self.take()
            return self._until(closing)
        return None

    def before(self, stops: Container[str]) -> list[Token]:
        """The tokens up to the first stop that is in no braces."""
        taken: list[Token] = []
        depth = 0
        for token in reversed(self):
            text = token.text
            if depth <= 0 and text in stops:
                break
            if text == "{":
                depth += 1
            elif text == "}":
                depth -= 1
            taken.append(token)
        del self[len(self) - len(taken) :]
        return taken

    def _until(self, closing: str) -> list[Token]:
        taken = self.before((closing,))
        if not self.skip(closing):
            self.reach = max([self.reach, *(token.end for token in taken)])
        return taken
