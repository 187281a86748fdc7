"""The symbols of one derivation: one variable for each name, and the facts that their SymPy assumptions state."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeVar

import sympy

from olsproof.printing import plain_name
from olsproof.terms import (
    ZERO,
    Apply,
    Distributed,
    Fact,
    Independent,
    Node,
    Operator,
    Range,
    Relation,
    Sort,
    Term,
    Var,
    arguments,
    substitute,
)

from .errors import DerivationError

N = TypeVar("N", bound=Node)
H = TypeVar("H", bound=Var | Apply)
Key = tuple[str, str]  # a LaTeX name, and what it names: x, x_i and x(t) are three things

BARS = (r"\bar", r"\overline")
_SIGNS: dict[str, Operator] = {
    "zero": "=",
    "positive": ">",
    "negative": "<",
    "nonnegative": "≥",
    "nonpositive": "≤",
    "nonzero": "≠",
}
_UNSUPPORTED = ("imaginary", "infinite", "even", "odd", "composite", "irrational", "noninteger", "prime")
_STRICTNESS: tuple[Sort, ...] = ("real", "integer", "size")


@lru_cache(maxsize=1024)
def latex_name(name: str) -> str:
    r"""SymPy's spelling of a name, with words upright: `betahat` is `\hat{\beta}`, and `SE` is `\mathrm{SE}`."""
    if "\\" in name or "{" in name:
        return name
    return re.sub(r"(?<![\\A-Za-z])[A-Za-z]{2,}", r"\\mathrm{\g<0>}", sympy.latex(sympy.Symbol(name)))


def key_of(head: Var | Apply) -> Key:
    return head.name, "function" if isinstance(head, Apply) else "family" if head.indices else "symbol"


@dataclass
class Vocabulary:
    objects: dict[Key, sympy.Basic] = field(default_factory=dict)  # a Symbol, MatrixSymbol, IndexedBase or Function
    heads: dict[Key, Var | Apply] = field(default_factory=dict)
    stated: list[Fact] = field(default_factory=list)  # the signs and distributions that symbols were made with
    promoted: dict[Term, Var] = field(default_factory=dict)  # symbols that turned out to be indices or counts

    def copy(self) -> Vocabulary:
        return Vocabulary(dict(self.objects), dict(self.heads), list(self.stated), dict(self.promoted))

    def enter(self, owner: sympy.Basic, use: sympy.Basic | None, head: Var | Apply) -> Var | Apply:
        """The head that `owner` was first known by. `use` is the symbol itself, or one member of its family."""
        key = key_of(head)
        if key not in self.objects:
            if isinstance(use, sympy.Expr) and head.shape is None:
                self._read_assumptions(use, head)
            self.objects[key] = owner
        elif self.objects[key] != owner:
            raise name_clash(head.name)
        known = self.heads.setdefault(key, head)
        if self.settled(known).shape != self.settled(head).shape:
            raise name_clash(head.name)
        if isinstance(head, Var) and not head.indices:
            self.promote(head, head.sort)  # LaTeX may have met it first
        return self.heads[key]

    def rank(self, variable: Var) -> int:
        """How early a symbol was first met."""
        keys = list(self.heads)
        return keys.index(key) if (key := key_of(variable)) in self.heads else len(keys)

    def adopt(self, head: H) -> H:
        """Know a name by this head from now on, whichever SymPy object it comes to have."""
        self.heads[key_of(head)] = head
        return head

    def name_of(self, symbol: sympy.Basic) -> str:
        """A symbol's LaTeX name. Dummies are distinct even where their names agree, so they take primes."""
        name = latex_name(symbol.name)
        while isinstance(symbol, sympy.Dummy) and self.objects.get((name, "symbol"), symbol) != symbol:
            name += "'"
        return name

    def promote(self, variable: Var, sort: Sort) -> None:
        """Make a symbol an index or a count, as its place in a formula shows it to be."""
        key = key_of(variable)
        current = self.heads[key]
        if isinstance(current, Var) and _STRICTNESS.index(sort) > _STRICTNESS.index(current.sort):
            stricter = self.heads[key] = replace(current, sort=sort)
            self.promoted.update({replace(current, sort=old): stricter for old in _STRICTNESS if old != sort})

    def facts(self) -> list[Fact]:
        """To `sympy.stats`, variables with distributions of their own are independent."""
        drawn = tuple((fact.subject,) for fact in self.stated if isinstance(fact, Distributed))
        return [*self.stated, Independent(drawn)] if drawn[1:] else self.stated

    def settled(self, node: N) -> N:
        """A term or a fact from earlier, with each symbol as it is now known."""
        return substitute(node, self.promoted) if self.promoted else node  # type: ignore[arg-type]

    def _read_assumptions(self, use: sympy.Expr, head: Var | Apply) -> None:
        unsupported = [name for name in _UNSUPPORTED if getattr(use, f"is_{name}")]
        if use.is_complex and use.is_real is None and isinstance(head, Var):
            unsupported.append("complex")
        if unsupported and not use.is_zero:
            raise DerivationError(f"`{plain_name(head.name)}` is {unsupported[0]}, which a proof cannot use")
        operator = next((sign for name, sign in _SIGNS.items() if getattr(use, f"is_{name}")), None)
        if operator is None or (isinstance(head, Var) and head.sort == "size"):
            return
        places = range(len(arguments(head)))
        if isinstance(head, Var):
            each = tuple(Var("i" + "'" * place, sort="integer") for place in places)
            subject: Term = replace(head, indices=each)
        else:
            each = tuple(Var("t" + "'" * place) for place in places)
            subject = replace(head, args=each)
        self.stated.append(Relation(operator, subject, ZERO, tuple(map(Range, each))))


def name_clash(name: str) -> DerivationError:
    return DerivationError(
        f"two different SymPy symbols are named `{plain_name(name)}`; make it once, with one set of assumptions "
        "(a derivation's own are `d.size`, `d.index`, and the `lhs` of each definition)"
    )
