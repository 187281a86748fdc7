"""Finding the multiples of an equation that contain a given monomial."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import islice, product

from olsproof.kernel import RejectedError, Theorem, Theory, UndecidedError
from olsproof.kernel.chains import Chain, chain
from olsproof.kernel.elementary import Exp
from olsproof.kernel.expectations import Mean
from olsproof.kernel.matrices import hole
from olsproof.kernel.poly import Atom, LimitError, Monomial, Poly, without
from olsproof.kernel.signs import is_nonzero
from olsproof.kernel.sums import Total
from olsproof.kernel.transform import Dummy, Symbol, opened, substitute

MAX_ASSIGNMENTS = 16


class Pattern:
    """One monomial of an equation. Its dummies match any values."""

    def __init__(self, theory: Theory, theorem: Theorem, monomial: Monomial) -> None:
        self.theory, self.theorem = theory, theorem
        self.coefficient = theorem.poly.terms[monomial]
        self.poly = theory.ring.monomial(monomial)
        self.variables = sorted(atom for atom in self.poly.free if isinstance(atom, Dummy))
        # Factors that cannot be zero need not be present: the multiplier divides by them.
        essential = [atom for atom, _ in monomial if atom.free or not is_nonzero(atom.poly)]
        self.essential = essential or [atom for atom, _ in monomial]
        # What a mean is conditional on need not occur where its rule applies: E[u | x] bears on E[u].
        self.names = frozenset[Hashable]().union(
            *[(atom.parts[0] if isinstance(atom, Mean) else atom).names for atom in self.essential]
        )
        self.ends = self._open_ends()

    def _open_ends(self) -> tuple[Chain, list[Atom]] | None:
        """The one chain, if its ends are variables that occur nowhere else. Then it matches inside longer words."""
        chains = [atom for atom in self.essential if isinstance(atom, Chain)]
        for found in chains:
            ends = [end.atom for end in (found.row, found.column) if end is not None]
            elsewhere = [atom for atom in self.poly.atoms if atom != found] + [letter for letter, _ in found.word]
            plain = all(isinstance(end, Dummy) and not any(end in atom.free for atom in elsewhere) for end in ends)
            if ends and plain and len(set(ends)) == len(ends) and (found, 1) in next(iter(self.poly.terms)):
                return found, [end for end in ends if end is not None]
        return None

    def multiples(self, target: Poly, inside: bool = False) -> Iterator[Theorem]:
        """Equations with the target monomial as a term. With `inside`, look under sums and means too."""
        if not self.names <= target.names:
            return
        for values in self._assignments(target):
            target.ring.spend(1)
            try:
                yield from self._with_values(target, values)
            except LimitError:
                raise
            except (RejectedError, UndecidedError):
                continue
        if inside:
            yield from self._under_operators(target)

    def _assignments(self, target: Poly) -> Iterator[dict[Atom, Poly]]:
        variables = [variable for variable in self.variables if not self.ends or variable not in self.ends[1]]
        choices = [self._candidates(variable, target) for variable in variables]
        for values in islice(product(*choices), MAX_ASSIGNMENTS):
            yield dict(zip(variables, values, strict=True))

    def _candidates(self, variable: Dummy, target: Poly) -> list[Poly]:
        """The values that line up an index of the pattern with one of the target."""
        found: dict[Poly, None] = {}
        for own in sorted(atom for atom in self.poly.contents if variable in atom.free):
            for other in sorted(atom for atom in target.contents if type(atom) is type(own)):
                if isinstance(own, Symbol) and isinstance(other, Symbol) and own.name == other.name:
                    pairs = list(zip(own.parts, other.parts, strict=False))
                elif isinstance(own, Chain) and isinstance(other, Chain):
                    pairs = [
                        (a, b) for a in (own.row, own.column) for b in (other.row, other.column) if a and b is not None
                    ]
                elif isinstance(own, Mean) and isinstance(other, Mean) and not variable.integer:
                    pairs = _tilts(variable, own, other)
                else:
                    continue
                for mine, theirs in pairs:
                    value = theirs - (mine - variable.poly)
                    if variable not in (mine - variable.poly).free and value.free <= target.free:
                        found[value] = None
        return list(found)

    def _with_values(self, target: Poly, values: dict[Atom, Poly]) -> Iterator[Theorem]:
        theory, (monomial,) = self.theory, target.terms
        if self.ends is None:
            yield from self._dividing(target, values, substitute(self.poly, values))
            return
        own, ends = self.ends
        # The chain's own ends stay apart from the values while its letters take theirs.
        markers = {
            end: theory.ring.atom(Dummy, end.domain, ("end", place)).poly
            for place, end in enumerate(ends)
            if isinstance(end, Dummy)
        }
        instance = substitute(own.poly, values | markers).atom
        if not isinstance(instance, Chain):
            return
        for atom, exponent in monomial:
            if not isinstance(atom, Chain) or exponent < 1:
                continue
            for row, word, column in atom.readings():
                for start in range(1 if atom.cyclic else len(word)):
                    stop = start + len(instance.word)
                    if word[start:stop] != instance.word:
                        continue
                    gaps, outside = hole(row, word, column, start, stop, set(target.free))
                    at = {
                        old: gap.poly
                        for old, gap in zip((instance.row, instance.column), gaps, strict=True)
                        if old and gap
                    }
                    filled = values | {end: at[marker] for end, marker in markers.items()}
                    first, last = (None if gap is None else gap.poly for gap in gaps)
                    spread = theory.ring.monomial(without(monomial, atom)) * chain(first, instance.word, last)
                    for theorem in self._dividing(spread, filled, substitute(self.poly, filled)):
                        theorem = theory.combine([(outside, theorem)])
                        for gap in filter(None, gaps):
                            theorem = theory.total(theorem, gap)
                        yield theorem

    def _dividing(self, target: Poly, values: dict[Atom, Poly], instance: Poly) -> Iterator[Theorem]:
        if len(instance.terms) != 1 or len(target.terms) != 1:
            return
        ((powers, scale),), ((monomial, size),) = instance.terms.items(), target.terms.items()
        have = dict(monomial)
        units = {atom for atom in self.poly.atoms if atom not in self.essential}
        for atom, exponent in powers:
            present = have.get(atom, 0)
            if atom not in units and not (present >= exponent > 0 or present <= exponent < 0):
                return
            have[atom] = present - exponent
        multiplier = target.ring.monomial(have.items()) * (size / scale / self.coefficient)
        theorem = self.theory.instantiate(self.theorem, values) if values else self.theorem
        yield self.theory.combine([(multiplier, theorem)])

    def _under_operators(self, target: Poly) -> Iterator[Theorem]:
        theory, (monomial,) = self.theory, target.terms
        for atom, exponent in monomial:
            if exponent < 1 or not isinstance(atom, Total | Mean):
                continue
            variables, body = opened(atom, target.free) if isinstance(atom, Total) else ([], atom.parts[0])
            for part, coefficient in body.summands():
                found = [*self.multiples(part, inside=True), *(self._by_towers(part) if isinstance(atom, Mean) else ())]
                for theorem in found:
                    try:
                        for variable in variables:
                            theorem = theory.total(theorem, variable)
                        theorem = theory.expect(theorem, atom.parts[1:]) if isinstance(atom, Mean) else theorem
                        yield theory.combine([(theory.ring.monomial(without(monomial, atom)) * coefficient, theorem)])
                    except RejectedError:
                        continue

    def _by_towers(self, body: Poly) -> Iterator[Theorem]:
        """What is known of E[u | x] bears on the mean of f(x)·u."""
        for atom in self.poly.atoms:
            if isinstance(atom, Mean) and atom.random:
                names, ring = atom.parts[0].names, body.ring
                own = ring.monomial(power for power in next(iter(body.terms)) if power[0].names & names)
                rest = ring.monomial(power for power in next(iter(body.terms)) if power[0] not in own.atoms)
                yield from self.multiples(rest * ring.atom(Mean, own, *atom.parts[1:]).poly)


def _tilts(variable: Dummy, own: Mean, other: Mean) -> list[tuple[Poly, Poly]]:
    """E[exp(tX)] matches the mean of an exponential that is linear in X."""
    ring = variable.ring
    exponent = ring.sum(
        atom.parts[0] * ring.number(power) for atom, power in next(iter(other.parts[0].terms)) if isinstance(atom, Exp)
    )
    slopes = list(exponent.separate(lambda atom: atom.random).values())
    return [(variable.poly, slopes[0])] if len(slopes) == 1 else []
