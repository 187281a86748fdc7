"""The ways to turn an equation into a formula for one of its symbols, without losing any solution."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from olsproof.terms import MINUS_ONE, ZERO, Add, Apply, Call, Mul, Num, Pow, Relation, Term, Var, call, per_node


@per_node
def isolations(fact: Relation) -> list[tuple[Var | Apply, Term]]:
    """Each symbol with its formula. A symbol that stands alone already comes first."""
    pairs = ((fact.left, fact.right), (fact.right, fact.left))
    alone = [(side, other) for side, other in pairs if isinstance(side, Var | Apply)]
    return alone + [
        found for side, other in pairs if not isinstance(side, Var | Apply) for found in _within(side, other)
    ]


@per_node
def without_logs(fact: Relation) -> Relation:
    """log a = b as a = exp b, which is linear in more of its unknowns."""
    for side, other in ((fact.left, fact.right), (fact.right, fact.left)):
        match side:
            case Call("log", (argument,)):
                return replace(fact, left=argument, right=call("exp", other))
            case Mul((Num(-1), Call("log", (argument,)))):
                return replace(fact, left=argument, right=call("exp", -other))
    return fact


def _within(side: Term, other: Term) -> Iterator[tuple[Var | Apply, Term]]:
    match side:
        case Var() | Apply():
            yield side, other
        case Add(terms):
            for place in reversed(range(len(terms))):
                yield from _within(terms[place], other - Add((ZERO, *terms[:place], *terms[place + 1 :])))
        case Mul(factors):
            varying = [factor for factor in factors if not _is_nonzero(factor)]
            if len(varying) == 1:
                divisors = (Pow(factor, MINUS_ONE) for factor in factors if _is_nonzero(factor))
                yield from _within(varying[0], Mul((*divisors, other)))
        case Pow(base, Num(-1)):
            yield from _within(base, Pow(other, MINUS_ONE))
        case Call("transpose", (argument,)):
            yield from _within(argument, call("transpose", other))


def _is_nonzero(factor: Term) -> bool:
    match factor:
        case Num(value):
            return value != 0
        case Var():
            return factor.sort == "size"
        case Pow(base, Num()):
            return _is_nonzero(base)
        case Mul(factors):
            return all(map(_is_nonzero, factors))
    return False
