"""The two ways in which a term can fail to have a value."""

from __future__ import annotations

from olsproof.terms import Node


class Undefined(Exception):
    """The term has no value at this point, or a premise fails here. Another point may do."""

    def __init__(self, culprit: Node | None = None) -> None:
        super().__init__(culprit)
        self.culprit = culprit  # its symbols are the ones to draw differently


class Unsupported(Exception):
    """No point will do. The message says why, in words for a reader."""


class TooLarge(Unsupported):
    def __str__(self) -> str:
        return "it is too large to evaluate"


def afresh(failure: Undefined | Unsupported) -> Undefined | Unsupported:
    """A copy with no traceback, which can be kept and raised again."""
    return type(failure)(*failure.args)
