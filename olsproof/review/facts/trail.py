"""What a document has written so far, apart from facts: its letters, its last sides, and what its words declare."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

from olsproof.prose import Declaration
from olsproof.read.tokens import Token, Tokens
from olsproof.terms import Relation

RECENT_SIDES = 24
# Searches for an edit that have no evidence behind them are rationed: so many at first, and more as the text goes on.
FIRST_SEARCHES, SEARCHES_PER_SIDE = 8.0, 0.05


class Trail:
    def __init__(self) -> None:
        self.declarations: list[Declaration] = []
        self.sides: deque[Tokens] = deque(maxlen=RECENT_SIDES)  # the nearest first
        self.unread: set[str] = set()  # the symbols of which something was said that could not be read
        self.unsolvable: set[Relation] = set()
        self.redefined: set[str] = set()  # built-in functions, such as the norm, that a premise gives another meaning
        self._searches = FIRST_SEARCHES
        self._letters: set[str] = set()

    def write(self, side: Tokens) -> None:
        self.sides.appendleft(side)
        self.introduce(side)
        self._searches = min(self._searches + SEARCHES_PER_SIDE, FIRST_SEARCHES)

    def may_search(self) -> bool:
        allowed = self._searches >= 1
        self._searches -= allowed
        return allowed

    def introduce(self, tokens: Iterable[Token]) -> None:
        self._letters.update(token.text for token in tokens if token.kind == "letter")

    def is_new(self, token: Token) -> bool:
        return token.kind == "letter" and token.text not in self._letters
