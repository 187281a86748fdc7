"""A candidate edit, and the kinds of slip that edits mend."""

from operator import attrgetter
from typing import NamedTuple

from olsproof.repair.layout import Splice

# Each rule's name, and what it says of the step.
DIAGNOSES = {
    "wrong-symbol": "a symbol is wrong",
    "wrong-index": "an index or a limit is wrong",
    "wrong-sign": "a sign is wrong",
    "wrong-number": "a number is wrong",
    "wrong-power": "a power is wrong",
    "wrong-transpose": "a transpose or an inverse is wrong",
    "wrong-factor": "a factor is missing or stray",
    "wrong-term": "a term is wrong",
    "wrong-order": "two parts have changed places",
    "wrong-brackets": "a bracket is misplaced",
    "wrong-relation": "the inequality points the wrong way",
}
_START = attrgetter("start")


class Draft(NamedTuple):
    """`cost` grows with how rare such a slip is: 2 is common, and each 1 more is a few times rarer."""

    rule: str
    cost: float
    splices: tuple[Splice, ...]
    strong: bool = False


def draft(rule: str, cost: float, *splices: Splice | None, strong: bool = False) -> tuple[Draft, ...]:
    """The draft, unless one of its places cannot be edited."""
    possible = tuple(filter(None, splices))
    if len(possible) < len(splices):
        return ()
    return (Draft(rule, cost, tuple(sorted(possible, key=_START)) if possible[1:] else possible, strong),)
