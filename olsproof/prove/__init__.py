"""The search for proofs. Nothing here is trusted: it can only call the kernel's rules."""

from .consistency import can_be_solved
from .quoting import worked_out
from .rewriting import ContradictionError
from .search import as_multiple, by_normal_form, from_equations, is_left_in, may_follow

__all__ = [
    "ContradictionError",
    "as_multiple",
    "by_normal_form",
    "can_be_solved",
    "from_equations",
    "is_left_in",
    "may_follow",
    "worked_out",
]
