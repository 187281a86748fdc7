"""A density adds up to one. So a sum or an integral against it is a marginal density, or else an expectation."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from olsproof.terms import (
    INFINITY,
    ONE,
    Apply,
    Binder,
    Expect,
    Integral,
    Mul,
    SubstitutionError,
    Sum,
    Term,
    Var,
    free_variables,
    map_children,
    substitute,
    subterms,
)

from .drafts import COPY, mentions, product
from .names import letter_of
from .records import Reading

_WHOLE_SETS = (r"\mathcal", r"\mathbb", r"\Omega", r"\Theta")
_NAMED_LAWS = (r"\mathrm", r"\mathcal")
_TRUE_LAW = ("p", "P", "f")  # any other letter is some other law of the same variable


class Density(NamedTuple):
    """A function is the density of the variables `labels`, which are its arguments from `start` on."""

    labels: tuple[str, ...]
    start: int
    spell: Callable[[tuple[str, ...]], str]  # the name of the density of some of them


def totals(reading: Reading, densities: dict[str, Density]) -> Iterator[Reading]:
    """The reading with its totals worked out. If it is only a guess that a function is a density, it proves nothing."""
    if not any(_runs_over_all(part) for side in reading.sides for part in subterms(side)):
        return
    worker = _Totals(densities, reading.sides)
    with suppress(SubstitutionError):
        sides = tuple([worker.worked_out(side) for side in reading.sides])
        if sides != reading.sides:
            supported = reading.supported and not worker.is_guessed
            yield reading._replace(sides=sides, supported=supported, note="a density adds up to 1")


def _runs_over_all(term: Term) -> bool:
    if not isinstance(term, Sum | Integral):
        return False
    return term.lower is None or (term.upper == INFINITY and term.lower == -INFINITY)


def _factors(term: Term) -> list[Term]:
    return [inner for factor in term.factors for inner in _factors(factor)] if isinstance(term, Mul) else [term]


class _Totals:
    def __init__(self, densities: dict[str, Density], sides: tuple[Term, ...]) -> None:
        self._densities = ChainMap[str, Density]({}, densities)
        parts = [part for side in sides for part in subterms(side)]
        averaged = [inner for part in parts if isinstance(part, Expect) for inner in subterms(part)]
        self._random = {part.name: part for part in averaged if isinstance(part, Var) and part.random}
        self.is_guessed = False

    def worked_out(self, term: Term) -> Term:
        term = map_children(term, self.worked_out)
        if not (isinstance(term, Binder) and _runs_over_all(term)):
            return term
        binders, factors = [term], _factors(term.body)
        while len(inner := [factor for factor in factors if _runs_over_all(factor)]) == 1:
            assert isinstance(inner[0], Binder)
            if not mentions(inner[0], term.variable):
                break
            binders.append(inner[0])
            factors = [
                part for factor in factors for part in (_factors(inner[0].body) if factor is inner[0] else [factor])
            ]
        for place, factor in enumerate(factors):
            if not isinstance(factor, Apply):
                continue
            is_density = factor.name in self._densities or factor.name.startswith(_NAMED_LAWS)
            if result := self._against(factor, [*factors[:place], *factors[place + 1 :]], binders):
                sets = [binder.upper for binder in binders if binder.lower is None]
                is_whole = all(isinstance(name, Var) and name.name.startswith(_WHOLE_SETS) for name in sets)
                self.is_guessed |= not (is_density and is_whole)
                return result
        return term

    def _against(self, function: Apply, rest: list[Term], binders: list[Binder]) -> Term | None:
        guess = Density(tuple([getattr(arg, "name", "") for arg in function.args[:1]]), 0, lambda _: function.name)
        labels, start, spell = self._densities.get(function.name, guess)
        subjects = function.args[start : start + len(labels)]
        variables = [binder.variable for binder in binders]
        others = [*function.args[:start], *function.args[start + len(labels) :]]
        if function.derivatives or not set(variables) <= set(subjects):
            return None
        if any(mentions(other, variable) for other in others for variable in variables):
            return None
        body = product(rest)
        if not any(mentions(body, variable) for variable in variables):
            kept = tuple([label for label, arg in zip(labels, subjects, strict=True) if arg not in variables])
            self._densities.setdefault(spell(kept), Density(kept, start, spell))
            args = tuple([arg for arg in function.args if arg not in variables])
            return body * (replace(function, name=spell(kept), args=args) if kept else ONE)
        if others or len(subjects) != len(variables):
            return None
        values = {
            variable: self._random_variable(label, variable, function.name)
            for label, variable in zip(labels, subjects, strict=True)
            if isinstance(variable, Var)
        }
        is_captured = not any(isinstance(part, Expect) for part in subterms(body)) and any(
            value != variable and value in free_variables(body) for variable, value in values.items()
        )
        return None if is_captured else Expect(substitute(body, values))

    def _random_variable(self, label: str, variable: Var, function: str) -> Var:
        name = label.partition(" =")[0]
        law = letter_of(function.lstrip("{"))
        if law in _TRUE_LAW and function.count("_") == 1:
            for spelling in (name, name.upper()):
                if (known := self._random.get(spelling)) and known.shape == variable.shape and not known.indices:
                    return known
            return Var(name.upper() if len(name) == 1 else name, shape=variable.shape, random=True)
        key = law if function.count("_") == 1 else function
        return Var(f"{name}{COPY}{key}}}", shape=variable.shape, random=True)
