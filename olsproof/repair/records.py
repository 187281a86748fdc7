"""A failing step as it is handed in, and a repair as it is handed back."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from olsproof.checking import Outcome
from olsproof.findings import Fix, Span
from olsproof.interpret import Context, Reading
from olsproof.read.tokens import Token, Tokens
from olsproof.terms import Apply, Fact, Relation, Var


class Setting(Protocol):
    """What the document says at the place of a step, for any reading of the step or of an edited form of it."""

    def claim(self, reading: Reading) -> Relation: ...

    def support(self, reading: Reading) -> Sequence[Fact]: ...

    def relates(self, symbol: Var | Apply) -> bool:
        """Whether some fact may tie the value of a symbol to those of others."""


class Failure(NamedTuple):
    left: Tokens
    sign: Token
    right: Tokens
    context: Context
    setting: Setting
    earlier: Sequence[Tokens] = ()  # the sides written before, nearest first: where right spellings come from
    following: Tokens = ()  # the next side of the chain
    left_editable: bool = False
    left_in_doubt: bool = False  # whether it is as likely to hold the slip, being neither a question nor checked
    suspects: Tokens = ()  # symbols that are unbound or new here


class Repair(NamedTuple):
    """An edit after which the step held. A `strong` one is evidence, by itself, that the step was a slip."""

    rule: str
    diagnosis: str
    culprit: Span
    fix: Fix
    strong: bool
    left: Tokens
    right: Tokens
    outcome: Outcome
