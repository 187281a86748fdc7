"""What is known of a chain `a = b ≤ c ...` while its links are read."""

from __future__ import annotations

from olsproof.findings import Span
from olsproof.read.tokens import Tokens
from olsproof.review.facts.ledger import Entry, Standing, worst
from olsproof.terms import Operator

# What `a R b S c` says of a and c, for two different signs neither of which is "=".
_JOINED: dict[frozenset[Operator], Operator] = {
    frozenset({"<", "≤"}): "<",
    frozenset({">", "≥"}): ">",
}


class Chain:
    """`first operator sound` is what the links so far amount to. It leaves out the sides after a slip."""

    def __init__(self, first: Tokens) -> None:
        self.first = self.last = self.sound = first
        self.operator: Operator | None = "="
        self.standing: Standing = "firm"
        self.rests_on: dict[Entry, None] = {}
        self.barred: list[Entry] = []  # facts that must not support its links
        self.replaces: Entry | None = None  # the earlier equation that it is equivalent to
        self.adapted = False  # whether a link held only with estimates for parameters, or up to a constant
        self.links = 0
        self.derived = 0  # how many of them are not definitions or premises
        self.assigns = False  # whether it starts with an assignment, and so is no equation
        self.differentiates = False  # whether the first side is a derivative
        self.editable = True  # whether the last side could change without breaking a link that held
        self.slip: Span | None = None  # the refuted link, until a later side agrees with the sound one again

    def extend(self, operator: Operator, side: Tokens, standing: Standing, rests_on: tuple[Entry, ...] = ()) -> None:
        """Go on to a side that is not known to be wrong."""
        self.last = self.sound = side
        self.operator = _join(self.operator, operator)
        self.standing = worst([self.standing, standing])
        self.rests_on |= dict.fromkeys(rests_on)
        self.links += 1
        self.slip = None

    def stray(self, side: Tokens, slip: Span) -> None:
        """Go on to a side that is wrong, or that follows from one."""
        self.last = side
        self.links += 1
        self.slip = slip


def _join(first: Operator | None, second: Operator) -> Operator | None:
    if first is None or first == second == "≠":
        return None
    if first in ("=", second):
        return second
    return first if second == "=" else _JOINED.get(frozenset({first, second}))
