"""Ask the engine no more than a verdict needs. A sample goes first, and often spares the search for a proof."""

from __future__ import annotations

from collections.abc import Callable

from olsproof.checking import Outcome, check_claim, glance, prove_claim
from olsproof.terms import Fact, Relation

Engine = Callable[[Relation, tuple[Fact, ...]], Outcome]

FALSE = Outcome("false")


def decide(claim: Relation, given: tuple[Fact, ...]) -> Outcome:
    """As `check_claim`, but without a counterexample to show. Few false equations are slips, and the rest need none."""
    return FALSE if glance(claim, given) is False else check_claim(claim, given)


def prove_if_likely(claim: Relation, given: tuple[Fact, ...]) -> Outcome:
    return FALSE if glance(claim, given) is False else prove_claim(claim, given)


def decide_unlikely(claim: Relation, given: tuple[Fact, ...]) -> Outcome:
    """For a reading other than the usual one. Samples matter there for rounded numbers, which have no equations."""
    has_equations = any(isinstance(fact, Relation) and fact.operator == "=" for fact in given)
    return (decide if not has_equations and glance(claim, given) else prove_if_likely)(claim, given)
