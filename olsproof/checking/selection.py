"""Choosing, from all that is given, the facts that can bear on a claim."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from olsproof.terms import (
    PLUS_MINUS,
    Definition,
    Distributed,
    Fact,
    Node,
    Property,
    Relation,
    Symbol,
    Var,
    definitions_by_symbol,
    reachable_symbols,
    subterms,
    symbol_of,
    symbols_in,
)

CACHED_CLAIMS = 2048  # an editor checks a document again after each edit, and most of its steps have not changed
MAX_EQUATIONS = 16
MAX_DISTANCE = 3  # in equations that share a symbol


class Selection(NamedTuple):
    """Each group is in the order given, but for `equations`, where the likeliest come first."""

    definitions: tuple[Definition, ...]
    constraints: tuple[Fact, ...]  # signs, properties and independence, which shape normal forms
    equations: tuple[Fact, ...]
    facts: tuple[Fact, ...]  # all of them


def _is_equation(fact: Fact) -> bool:
    return isinstance(fact, Distributed) or (isinstance(fact, Relation) and fact.operator == "=")


def is_index(symbol: Symbol) -> bool:
    return isinstance(symbol, Var) and (symbol.name == "·" or (symbol.sort != "real" and not symbol.indices))


@lru_cache(maxsize=CACHED_CLAIMS)
def select(claim: Relation, given: tuple[Fact, ...]) -> Selection:
    # A ± means one sign throughout a proof, and two facts need not have the same one.
    stale = [fact for fact in dict.fromkeys(given) if PLUS_MINUS in subterms(fact)][:-1]
    given = tuple([fact for fact in given if fact not in stale])
    table = definitions_by_symbol(given)
    others = [fact for fact in dict.fromkeys(given) if not isinstance(fact, Definition)]
    reach: dict[Node, set[Symbol]] = {fact: reachable_symbols(fact, table) for fact in (claim, *others)}
    # Nearly every fact has an n or an i, so these link only the facts that have nothing else.
    links = {fact: {s for s in symbols if not is_index(s)} or symbols for fact, symbols in reach.items()}
    known, equations = set(reach[claim]), list[Fact]()
    for _ in range(MAX_DISTANCE):
        near = [
            f for f in reversed(others) if _is_equation(f) and f not in equations and not links[f].isdisjoint(known)
        ]
        equations += near
        known = known.union(*[reach[fact] for fact in near])
    wanted = reach[claim].union(table, *[reach[fact] for fact in others if not _is_equation(fact)])
    equations = _without_idle(equations, reach, wanted)
    del equations[MAX_EQUATIONS:]
    known = reach[claim].union(*[reach[fact] for fact in equations])
    constraints = [fact for fact in others if not _is_equation(fact) and not links[fact].isdisjoint(known)]
    equations += [
        f for f in constraints if isinstance(f, Property) and not isinstance(f.subject, Var) and "definite" in f.name
    ]
    known = known.union(*[reach[fact] for fact in constraints])
    definitions = [fact for fact in given if isinstance(fact, Definition) and symbol_of(fact.head) in known]
    chosen = {*definitions, *constraints, *equations}
    return Selection(tuple(definitions), tuple(constraints), tuple(equations), tuple(f for f in given if f in chosen))


def _without_idle(equations: list[Fact], reach: dict[Node, set[Symbol]], wanted: set[Symbol]) -> list[Fact]:
    """Drop each `v = …` whose v is not wanted and occurs nowhere else: it only gives v a value."""
    while True:
        counts = Counter(symbol for fact in equations for symbol in reach[fact])
        idle = [
            fact
            for fact in equations
            if isinstance(fact, Relation) and isinstance(fact.left, Var)
            if (name := symbol_of(fact.left)) not in wanted and counts[name] == 1 and name not in symbols_in(fact.right)
        ]
        if not idle:
            return equations
        equations = [fact for fact in equations if fact not in idle]
