"""What a whole document shows of its symbols. A moment counts the formulas and declarations that came before."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable
from typing import Generic, TypeVar

from .densities import Density
from .syntax import Syntax

T = TypeVar("T")

Ends = tuple[Syntax, Syntax]
Position = tuple[tuple[str, int], int]  # a family, and a place among its subscripts; UPPER for its superscript
UPPER = -1


class Timeline(Generic[T]):
    """Values that change as a document goes on. A key's first value also serves the text before it."""

    def __init__(self) -> None:
        self._moments: dict[Hashable, list[int]] = {}
        self._values: dict[Hashable, list[T]] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._moments

    def __bool__(self) -> bool:
        return bool(self._moments)

    def add(self, key: Hashable, moment: int, value: T) -> None:
        moments = self._moments.setdefault(key, [])
        place = bisect_right(moments, moment)
        moments.insert(place, moment)
        self._values.setdefault(key, []).insert(place, value)

    def at(self, key: Hashable, moment: int) -> T | None:
        moments = self._moments.get(key)
        return None if moments is None else self._values[key][max(bisect_right(moments, moment) - 1, 0)]

    def turns(self) -> list[int]:
        """The moments at which any value changes, in order."""
        return sorted({moment for moments in self._moments.values() for moment in moments[1:]})

    def values(self) -> list[T]:
        return [value for values in self._values.values() for value in values]

    def recent(self, key: Hashable, moment: int, count: int) -> list[T]:
        """The last few values up to a moment, the latest first."""
        end = bisect_right(self._moments.get(key, []), moment)
        return self._values.get(key, [])[max(end - count, 0) : end][::-1]


class Usage:
    """Sets of symbols hold their names as written, subscripts and all, unless they say otherwise."""

    def __init__(self) -> None:
        self.roles: dict[str, set[str]] = defaultdict(set)  # what the text declares
        self.conventions: set[str] = set()

        self.index_letters: set[str] = set()
        self.indexed: set[Position] = set()
        self.ranges = Timeline[Ends]()  # by index letter, and by position in a family
        self.subscripted: set[str] = set()  # stems seen with a subscript and no upper index
        self.from_zero: set[str] = set()  # stems that have a member 0
        self.sizes: set[str] = set()
        self.continuous: set[str] = set()  # differentiated by, integrated over or given a fractional value
        self.integrated = Timeline[Syntax]()  # the variable of the latest integral, under the key None

        self.heads = Timeline[Syntax]()  # the right side of each `symbol = ...`
        self.parameters = Timeline[tuple[Syntax, ...]]()  # of each `f(x) = ...`
        self.redefined: set[tuple[str, int]] = set()  # functions and their arities, unless defined as Γ and B are
        self.own_operators: set[str] = set()  # defined as in `a * b = …`
        self.applied: set[str] = set()  # seen as `f(x)`
        self.revalued: set[str] = set()  # seen as `f(0)` or `f(a + b)`
        self.conditioned: set[str] = set()  # seen as `p(x | y)` or `p(x, y)`
        self.plain: set[str] = set()  # seen as an operand, with no bracket after it
        self.stems: set[str] = set()
        self.unpowered: set[str] = set()
        self.odd: set[str] = set()  # seen other than under an even power
        self.squared_heads: set[str] = set()  # seen as σ² where a variable is due
        self.powered: set[str] = set()
        self.transposed: set[str] = set()
        self.dependencies: dict[str, dict[str, Syntax]] = defaultdict(dict)  # what each is differentiated by

        self.has_arrays = False
        self.has_moments = False
        self.has_integrals = False
        self.brackets_sums = False  # whether the author puts a summand of several terms in brackets
        self.has_euler = False
        self.primes_transpose = False
        self.densities: dict[str, Density] = {}  # by the names that they have in terms
        self.under_moments: set[str] = set()  # the capitals from U on in the bracket of an expectation or a variance
        self.averaged: set[str] = set()  # the variables whose law is the subscript of an expectation
        self.measures: dict[tuple[str, bool], Syntax] = {}  # the first such law of each, named or not

    def has_role(self, name: str, *roles: str) -> bool:
        return name in self.roles and not self.roles[name].isdisjoint(roles)

    def is_function(self, name: str) -> bool:
        return name in self.parameters or self.has_role(name, "function")

    def is_variable(self, name: str) -> bool:
        """Whether the text gives a letter such as e or π a meaning of its own."""
        declared = self.has_role(name, "variable", "scalar", "vector", "matrix", "random", "constant")
        return declared or name in self.heads or name in self.continuous or name in self.transposed

    def is_atomic_square(self, name: str) -> bool:
        """Whether `name²` is a symbol in its own right, as R² is, which can be negative."""
        return name in self.squared_heads and name not in self.odd and name != "i" and not name.startswith(r"\bar")
