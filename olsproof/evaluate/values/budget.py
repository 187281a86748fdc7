"""Counting work, in units of about one visit to a node."""

from __future__ import annotations

from .failures import TooLarge

PIECE_WORK = 2_000  # the same for all first samples, so that they share their pieces
GLANCING_WORK = 2_500  # for a first sample
TRIAL_WORK = 6_000  # for a second go at one
EARNED_WORK = 60_000  # once a sample has held
FURTHER_WORK, WIDER_WORK = 6_000, 20_000  # once the usual samples have held, of an equation and of an inequality
SATISFYING_WORK = 8_000
CLOSED_WORK = 200_000  # for arithmetic, which one point settles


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
