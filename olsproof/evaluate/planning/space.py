"""Which sources of chance each random variable depends on.

Variables share a source, and so are dependent, unless a premise says otherwise. A variable that something is
conditioned on takes few values, so that it does not determine the others.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Set

from olsproof.terms import Independent, Sample, Symbol, Term, Var, family, symbols_in

from .moments import stand_in
from .noise import spelling
from .premises import Premises


class Space:
    def __init__(self, premises: Premises, symbols: Iterable[object], conditions: Iterable[Term]) -> None:
        self._premises = premises
        self.variables = _random_ones(symbols)
        self.free = [one for one in self.variables if self._premises.is_drawn(one)]
        self.exact = True  # the space meets the premises
        self.sampled: dict[Var, bool] = {}  # each family of independent members, and whether they are alike
        self.depth: dict[Var, int] = {}  # how many of its indices name the member
        self._apart: set[tuple[Var, Var]] = set()
        for fact in premises.independence:
            if isinstance(fact, Sample):
                self._note_sample(fact.families, fact.identical)
            else:
                self._note_independent(fact)
        self.cliques = self._cover()
        behind = [self._behind(_random_ones(symbols_in(condition))) for condition in conditions]
        self.coarse = list(dict.fromkeys(itertools.chain(*behind)))
        # Generic values make a sum of two variables reveal both, which a claim may not rely on.
        self._revealing = any(len(variables) > 1 for variables in behind)
        self.layout = tuple(map(tuple, (*self.cliques, self.coarse, self.sampled.items(), self.depth.items())))

    def is_general(self, symbols: Set[object]) -> bool:
        """Whether these symbols are as dependent as the premises allow. One with a named law depends on no other."""
        origins = [one for one in self.variables if one in symbols and (one in self.free or one in self._premises.laws)]
        for one in origins:
            if fact := self._premises.laws.get(one):
                parents = set[Symbol]().union(*map(self._premises.reach, fact.parameters))
                others = [other for other in origins if other != one and other not in parents]
                loose = [
                    other for other in others if (one, other) not in self._apart and not self._is_child(other, one)
                ]
                if loose or (one.indices and one not in self.sampled):
                    return False
        return not self._revealing

    def _is_child(self, variable: Var, parent: Var) -> bool:
        fact = self._premises.laws.get(variable)
        return fact is not None and any(parent in self._premises.reach(term) for term in fact.parameters)

    def _behind(self, variables: Iterable[Var]) -> list[Var]:
        """The drawn variables that make these random."""
        found: list[Var] = []
        for variable in map(family, variables):
            if variable in self._premises.shaped:
                found.append(stand_in(variable))
            elif variable in self._premises.laws or self._premises.is_drawn(variable):
                found.append(variable)
            else:
                bodies = [definition.body for definition in self._premises.definitions[variable]]
                found += self._behind(_random_ones(itertools.chain(*map(symbols_in, bodies))))
        return list(dict.fromkeys(found))

    def _note_sample(self, families: tuple[Var, ...], identical: bool) -> None:
        for member in families:
            for variable in self._behind([member]):
                self.depth[variable] = min(len(one.indices) for one in families) or 1
                self.sampled[variable] = identical or self.sampled.get(variable, False)
                computed = variable not in (family(member), stand_in(family(member)))
                self.exact &= bool(variable.indices or not member.indices) and not (computed and identical)

    def _note_independent(self, fact: Independent) -> None:
        for first, second in itertools.permutations(fact.groups, 2):
            for one, other in itertools.product(self._behind(first), self._behind(second)):
                if one != other:
                    self._apart.add((one, other))
                elif one.indices:
                    self.sampled.setdefault(one, False)
                else:
                    self.exact = False

    def _cover(self) -> list[list[Var]]:
        """Groups that may depend on each other, with each such pair in some group. Each group has its own source."""
        cliques: list[list[Var]] = []
        for pair in itertools.combinations_with_replacement(self.free, 2):
            if pair not in self._apart and not any(pair[0] in clique and pair[1] in clique for clique in cliques):
                clique = list(dict.fromkeys(pair))
                for other in self.free:
                    if other not in clique and all((other, member) not in self._apart for member in clique):
                        clique.append(other)
                cliques.append(clique)
        return cliques


def _random_ones(symbols: Iterable[object]) -> list[Var]:
    return sorted({one for one in symbols if isinstance(one, Var) and one.random}, key=spelling)
