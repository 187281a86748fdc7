"""What reading a formula gives, and how it fails."""

from typing import NamedTuple

from olsproof.read.tokens import Token, Tokens
from olsproof.terms import Apply, Fact, Operator, Relation, Term, Var


class Unreadable(Exception):
    """A side that cannot be read to its end. `token` stopped it, and is None only for an empty side."""

    def __init__(self, token: Token | None, reason: str = "") -> None:
        self.token = token
        self.reason = reason or (f"cannot read `{token.text}` here" if token else "a side is empty")
        super().__init__(self.reason)


class Reading(NamedTuple):
    """One meaning of some sides. A reading that is not `supported` may block a refutation, and never gives a proof.

    `facts` are those that the notation implies. They go before the document's own, which override them. A reading
    with an opaque or guessed part is not `refutable`: a counterexample may ignore what that part means.
    """

    sides: tuple[Term, ...]
    supported: bool = True
    refutable: bool = True
    facts: tuple[Fact, ...] = ()
    note: str = ""  # how it differs from the usual reading
    varying: tuple[Var, ...] = ()  # if any, the sides are the objectives of two optimisers over these

    def relation(self, operator: Operator) -> Relation:
        left, right = self.sides
        return Relation("≐" if self.varying else operator, left, right, varying=self.varying)


class Occurrence(NamedTuple):
    """Where a variable, or the name of a function, is written."""

    term: Var | Apply
    tokens: Tokens
