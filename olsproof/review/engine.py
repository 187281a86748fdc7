"""Ask the engine no more than a verdict needs."""

from __future__ import annotations

from collections.abc import Callable

from olsproof.checking import Outcome, check_claim, prove_claim
from olsproof.checking import glance as glance
from olsproof.terms import Fact, Relation

Engine = Callable[[Relation, tuple[Fact, ...]], Outcome]

check, prove = check_claim, prove_claim

FALSE = Outcome("false")


def decide_likely(claim: Relation, given: tuple[Fact, ...]) -> Outcome:
    """As `check`, but without a counterexample to show. Few false equations are slips, and the rest need none."""
    if (outcome := prove(claim, given)).status != "unknown":
        return outcome
    return FALSE if glance(claim, given) is False else check(claim, given)


def decide_doubtful(claim: Relation, given: tuple[Fact, ...]) -> Outcome:
    """A search for a proof from equations is slowest when it fails, so a sample goes first."""
    return FALSE if _has_equations(given) and glance(claim, given) is False else decide_likely(claim, given)


def decide_unlikely(claim: Relation, given: tuple[Fact, ...]) -> Outcome:
    """For a reading other than the usual one. Samples matter there for rounded numbers, which have no equations."""
    outcome = prove(claim, given)
    return check(claim, given) if not outcome.holds and not _has_equations(given) and glance(claim, given) else outcome


def prove_if_likely(claim: Relation, given: tuple[Fact, ...]) -> Outcome:
    return FALSE if _has_equations(given) and glance(claim, given) is False else prove(claim, given)


def _has_equations(given: tuple[Fact, ...]) -> bool:
    return any(isinstance(fact, Relation) and fact.operator == "=" for fact in given)
