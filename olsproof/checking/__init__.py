"""Checking one claim against the facts that are given."""

from .claims import check_claim, glance, is_equivalence, prove_claim, simplified
from .examples import example_of
from .outcome import Outcome

__all__ = ["Outcome", "check_claim", "example_of", "glance", "is_equivalence", "prove_claim", "simplified"]
