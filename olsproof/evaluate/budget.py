"""Counting work, in units of about one visit to a node."""

from __future__ import annotations

from .failures import TooLarge


class Budget:
    """Work whose result is shared runs on an allowance of its own, `piece`, so that it cannot depend on who asked."""

    __slots__ = ("left", "piece")

    def __init__(self, piece: int, left: int | None = None) -> None:
        self.piece, self.left = piece, piece if left is None else left

    def renew(self, work: int) -> None:
        self.piece = self.left = work

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise TooLarge

    def foresee(self, work: int) -> None:
        """Give up now on work that could not be finished."""
        if work > self.left:
            raise TooLarge
