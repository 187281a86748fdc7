"""One relation sign of a document, with all that the words around it say."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from olsproof.findings import Span
from olsproof.interpret import Context
from olsproof.prose import Caveat
from olsproof.read.document import Maths, Sign, Statement
from olsproof.read.tokens import Tokens
from olsproof.terms import Operator

# The signs that make a step, and what each claims. Others, such as ∼ and ∈, only declare.
OPERATORS: dict[str, Operator] = {
    **dict.fromkeys(("=", ":=", "=:", "≡", "←", "?=", "!="), "="),
    "≈": "≈", "∝": "∝", "≠": "≠", "<": "<", "≤": "≤", ">": ">", "≥": "≥",
}  # fmt: skip

DERIVED = frozenset({"consequence", "solving", "substitution"})
STATED = frozenset({"definition", "redefinition", "assumption", "conditional", "equation", "set to zero"})
ON_PURPOSE = frozenset({"mistake", "quiz", "contradiction", "no solution"})
ARROWS = ("implies", "iff", "therefore")

# What a connective or a sign says. It speaks of one statement, so it overrules the words before the formula.
_CONNECTIVE_CUES = {**dict.fromkeys(ARROWS, "consequence"), "where": "definition", "because": "assumption"}
_SIGN_CUES = {":=": "definition", "=:": "definition", "←": "update", "?=": "quiz", "!=": "equation"}


class Passage(NamedTuple):
    """A formula in its place."""

    maths: Maths
    context: Context
    cues: frozenset[str] = frozenset()
    references: tuple[str, ...] = ()
    adjacent: bool = False  # no words stand between it and the formula before
    granted: bool = False  # it comes from an `assume` comment or setting
    caveats: tuple[Caveat, ...] = ()


class Line(NamedTuple):
    """A statement in its place."""

    passage: Passage
    statement: Statement
    cues: frozenset[str]
    adjacent: bool  # it is the next row after the statement before
    leads_on: bool  # an arrow leads from it to the next statement
    goes_on: bool  # another row comes after it

    def steps(self, resumed: Tokens = ()) -> Iterator[Step]:
        """Its steps. A statement that starts with a sign goes on from the `resumed` side."""
        sides = (self.statement.sides[0] or resumed, *self.statement.sides[1:])
        for link, sign in enumerate(self.statement.signs):
            if sign.operator in OPERATORS and sides[link] and sides[link + 1] and not _is_range(sides[link + 1]):
                yield Step(self, link, sides[link])


class Step(NamedTuple):
    line: Line
    link: int
    left: Tokens

    @property
    def statement(self) -> Statement:
        return self.line.statement

    @property
    def context(self) -> Context:
        return self.line.passage.context

    @property
    def sign(self) -> Sign:
        return self.statement.signs[self.link]

    @property
    def operator(self) -> Operator:
        return OPERATORS[self.sign.operator]

    @property
    def right(self) -> Tokens:
        return self.statement.sides[self.link + 1]

    @property
    def span(self) -> Span:
        return self.statement.step_span(self.link)

    @property
    def cues(self) -> frozenset[str]:
        own = _SIGN_CUES.get(self.sign.operator)
        return (self.line.cues - DERIVED) | {own} if own else self.line.cues

    @property
    def references(self) -> tuple[str, ...]:
        return (*self.sign.references, *self.line.passage.references)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.sign.labels or self.statement.labels

    @property
    def opens(self) -> bool:
        """Whether it is a lone equation, or the first link of a chain."""
        return (
            self.statement.signs[self.link - 1].operator not in OPERATORS
            if self.link
            else bool(self.statement.sides[0])
        )

    @property
    def continues(self) -> bool:
        """Whether it carries on from what came before, by its place or by the words."""
        return not self.opens or self.line.adjacent or bool(self.cues & DERIVED)

    @property
    def caveat(self) -> Caveat | None:
        """What the words say of its notation, if that puts it beyond checking."""
        tokens = (*self.left, self.sign.token, *self.right)
        return next((caveat for caveat in self.line.passage.caveats if caveat.concerns(tokens)), None)

    @property
    def is_last(self) -> bool:
        return self.link + 1 == len(self.statement.signs)

    @property
    def following(self) -> Tokens:
        """The next side of the chain, if it is said to equal the right one."""
        equal = not self.is_last and self.statement.signs[self.link + 1].operator in ("=", "≈")
        return self.statement.sides[self.link + 2] if equal else ()


def _is_range(side: Tokens) -> bool:
    """Whether a side is the list in `i = 1, 2, …, n`."""
    texts = [token.text for token in side]
    return len(texts) > 2 and side[0].kind in ("number", "letter") and texts[1] == "," and r"\dots" in texts


def lines_of(passage: Passage) -> Iterator[Line]:
    statements, cues = passage.maths.statements, passage.cues
    for place, statement in enumerate(statements):
        if own := _CONNECTIVE_CUES.get(statement.connective):
            cues = (passage.cues & (ON_PURPOSE | {"claim", "special case"} if own == "consequence" else ON_PURPOSE)) | {
                own
            }
        adjacent = statement.connective == "row" if place else passage.adjacent
        joint = statements[place + 1].connective if place + 1 < len(statements) else ""
        yield Line(passage, statement, cues, adjacent and not statement.system, joint in ARROWS, joint == "row")
