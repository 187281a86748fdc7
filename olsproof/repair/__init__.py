"""The smallest edit of a step's source text that makes it hold."""

from .drafts import DIAGNOSES
from .records import Failure, Repair
from .search import QUICK, THOROUGH, Effort, find_repairs

__all__ = ["DIAGNOSES", "QUICK", "THOROUGH", "Effort", "Failure", "Repair", "find_repairs"]
