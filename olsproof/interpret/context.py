"""Reads formulas as they are meant at one place in a document."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, permutations, tee

from olsproof.read.tokens import Token, Tokens
from olsproof.terms import (
    Apply,
    Call,
    Definition,
    Distributed,
    Entry,
    Fact,
    Identity,
    Range,
    ShapeError,
    Term,
    Var,
    arguments,
    free_variables,
    substitute,
    subterms,
)

from . import antiderivatives, densities, optima
from .conventions import through_arrays
from .drafting.laws import law_in
from .drafting.sums import range_of
from .drafts import Choice, Draft
from .meanings import Meanings, groups_of
from .parser import Parser
from .records import Occurrence, Reading, Unreadable
from .shaping.shapes import Fit
from .sketching import Sketcher
from .usage import UPPER

_SIZE_LETTERS = frozenset("nmpqkdvrNDK")
_MOST_GUESSES = 4
_MOST_PAIRS = 3  # of choices that are taken together


class Context:
    def __init__(self, meanings: Callable[[], Meanings], moment: int) -> None:
        self._meanings, self._moment = meanings, moment
        self._known: dict[tuple[Tokens, ...], Iterator[Reading]] = {}

    def readings(self, sides: Sequence[Sequence[Token]]) -> Iterator[Reading]:
        """The sensible readings of sides that have one shape, the usual one first. Raises `Unreadable` at once."""
        key = tuple([tuple(side) for side in sides])
        if key not in self._known:
            drafts = [self._meanings().draft(side, self._moment) for side in key]
            self._known[key] = self._all(key, drafts, self._usual(key, drafts))
        self._known[key], readings = tee(self._known[key])
        return readings

    def sketcher(self, sides: Sequence[Tokens]) -> Sketcher:
        return Sketcher(self._meanings(), self._moment, sides, next(self.readings(sides)), self._usual)

    @property
    def parser(self) -> Parser:
        return self._meanings().parser

    def _usual(self, sides: Sequence[Tokens], drafts: Sequence[Draft]) -> list[Reading]:
        meanings = self._meanings()
        usual = self._shaped(drafts, (), meanings.written.issuperset(sides))
        if not usual:
            raise Unreadable(sides[-1][0], "cannot tell which symbols here are matrices")
        is_calculus = meanings.usage.has_integrals and not meanings.usage.densities
        if is_calculus and (derived := antiderivatives.differentiated(usual[0])):
            is_plain = not any(isinstance(part, Apply) for side in derived.sides for part in subterms(side))
            return [derived._replace(refutable=is_plain), *usual]
        return usual

    def term(self, tokens: Sequence[Token]) -> Term:
        return next(self.readings([tokens])).sides[0]

    def _all(self, sides: tuple[Tokens, ...], drafts: list[Draft], usual: list[Reading]) -> Iterator[Reading]:
        yield from usual
        yield from optima.comparisons(usual[0])
        yield from densities.totals(usual[0], self._meanings().usage.densities)
        yield from self._size_guesses(usual[0])
        choices = sorted(dict.fromkeys(choice for draft in drafts for choice in draft.choices), key=_is_doubtful)
        seen = {(reading.sides, reading.facts) for reading in usual}
        for taken in [*combinations(choices, 1), *islice(combinations(choices, 2), _MOST_PAIRS)]:
            for others in self._departures(sides, drafts, taken):
                for reading in self._shaped(others, taken):
                    if (reading.sides, reading.facts) not in seen:
                        seen.add((reading.sides, reading.facts))
                        yield reading

    def _departures(
        self, sides: tuple[Tokens, ...], usual: list[Draft], taken: tuple[Choice, ...]
    ) -> list[list[Draft]]:
        """The sides under some choices. One of layout, unlike one of meaning, may hold for one side only."""
        try:
            others = [
                draft
                if set(taken).isdisjoint(draft.choices)
                else self._meanings().draft(side, self._moment, frozenset(taken))
                for side, draft in zip(sides, usual, strict=True)
            ]
        except Unreadable:
            return []
        changed = [place for place, draft in enumerate(others) if draft is not usual[place]]
        if len(taken) > 1 or len(changed) < 2 or not taken[0].is_local:
            return [others]
        return [others, *[[*usual[:place], others[place], *usual[place + 1 :]] for place in changed]]

    def _shaped(self, drafts: Sequence[Draft], taken: Sequence[Choice], is_written: bool = False) -> list[Reading]:
        meanings = self._meanings()
        implied = [made for draft in drafts for made in draft.definitions]
        ties = meanings.conventions.ties_for([draft.term for draft in drafts] + [made.body for made in implied])
        groups = groups_of(drafts, ties)
        fits = meanings.shapes.fits(groups, self._moment, is_written)
        if ties and not (fits and fits[0].is_usual):
            ties, groups = [], groups_of(drafts)
            fits = meanings.shapes.fits(groups, self._moment, is_written)
        definitions = list(dict.fromkeys([*implied, *ties]))
        # What is opaque, but the same on both sides, is hardly what the step rests on.
        opaque = [draft.opaque for draft in drafts]
        is_alike = len(set(opaque)) == 1 and (len(drafts) > 1 or not opaque[0])
        refutable = is_alike and all(draft.refutable for draft in drafts)
        return [self._reading(fit, definitions, refutable, taken) for fit in fits]

    def _reading(self, fit: Fit, definitions: list[Definition], refutable: bool, taken: Sequence[Choice]) -> Reading:
        meanings = self._meanings()
        sides, *implied = fit.groups
        finished = [_finished(made, *pair) for made, pair in zip(definitions, implied, strict=True)]
        if ties := [made for made in finished if isinstance(made.body, Entry)]:
            with suppress(ShapeError):
                sides = tuple([through_arrays(side, ties) for side in sides])
        facts: list[Fact] = [*finished]
        facts += meanings.conventions.facts([term for group in fit.groups for term in group])
        notes = [choice.note for choice in taken] + ["a gradient or a tuple is a row"] * fit.as_rows
        is_other_layout = fit.as_rows and "column gradients" in meanings.usage.conventions
        return Reading(
            sides,
            fit.supported and not is_other_layout and all(choice.supported for choice in taken),
            refutable and fit.is_usual and not all(self._loose_sizes(sides)),
            tuple(facts),
            "; ".join(notes),
        )

    def _loose_sizes(self, sides: Sequence[Term]) -> tuple[list[Var], list[Var]]:
        """The unnamed sizes that a determinant or a trace may bring out, and the letters that could stand for them."""
        meanings = self._meanings()
        parts = [part for side in sides for part in subterms(side)] if meanings.usage.has_arrays else []
        counted = [part for part in parts if isinstance(part, Call) and part.function in ("det", "trace")]
        sizes = dict.fromkeys(
            inner.shape[0] for part in counted for inner in subterms(part) if isinstance(inner, Var) and inner.shape
        )
        unnamed = [size for size in sizes if isinstance(size, Var) and meanings.shapes.sizes.is_named_here(size)]
        if not unnamed:
            return [], []
        taken = {size for part in parts if isinstance(part, Var) for size in part.shape or ()}
        letters = [part for part in parts if isinstance(part, Var) and not part.shape and part not in taken]
        return unnamed, [
            part for part in letters if part.name in _SIZE_LETTERS and part.name not in meanings.usage.heads
        ]

    def _size_guesses(self, reading: Reading) -> Iterator[Reading]:
        unnamed, letters = self._loose_sizes(reading.sides)
        count = min(len(unnamed), len(letters))
        guesses = (
            zip(some, order, strict=True)
            for some in combinations(letters, count)
            for order in permutations(unnamed, count)
        )
        for pairs in islice(guesses, _MOST_GUESSES if count else 0):
            facts = [Definition(letter, size) for letter, size in pairs]
            yield reading._replace(facts=(*reading.facts, *facts), note="a letter stands for the size of a matrix")

    def symbols(self, tokens: Sequence[Token]) -> list[Var]:
        r"""The variables that a formula introduces: those of `A, B \in S` or `P = ...`; Xᵢ for `X_1, \dots, X_n`."""
        found = [self._finish(symbol) for symbol in self._meanings().symbols(tuple(tokens), self._moment)]
        return [symbol for symbol in found if isinstance(symbol, Var)]

    def _finish(self, draft: Term) -> Term:
        fits = self._meanings().shapes.fits([[draft]], self._moment)
        return fits[0].groups[0][0] if fits else draft

    def occurrences(self, side: Sequence[Token]) -> list[Occurrence]:
        """Where each variable and each of the author's functions is written, in the usual reading."""
        found = []
        for term, tokens in self._meanings().draft(tuple(side), self._moment).occurrences:
            finished = self._finish(term)
            assert isinstance(finished, Var | Apply)
            found.append(Occurrence(finished, tokens))
        return found

    def ranges(self, *terms: Term) -> tuple[Range, ...]:
        """The free indices of some terms, with the limits that the text gives them."""
        free = {one for term in terms for one in free_variables(term) if one.sort == "integer" and not one.indices}
        if not free:
            return ()
        drafter = self._meanings().drafter(self._moment)
        members = [part for term in terms for part in subterms(term) if isinstance(part, Var) and part.indices]
        found: dict[Var, Range] = {}
        for member in members:
            for place, written in enumerate(member.indices):
                for index in sorted(free_variables(written) & free, key=repr):
                    if index not in found:
                        keys = [((member.name, len(member.indices)), place), ((member.name, 0), UPPER)]
                        is_known = written == index and any(key in drafter.usage.ranges for key in (*keys, index.name))
                        found[index] = Range(index, *range_of(drafter, index.name, keys)) if is_known else Range(index)
        return tuple(found.values())

    def law(self, subject: Sequence[Token], written: Sequence[Token]) -> list[Fact]:
        r"""What `subject \sim written` says, if it names a law that the engine knows."""
        meanings = self._meanings()
        node = meanings.parser.attempt(tuple(written))
        law = law_in(node) if node else None
        if law is None:
            return []
        facts: list[Fact] = []
        for variable in self.symbols(subject):
            try:
                parameters = [self._parameter(part.tokens, variable) for part in law[1]]
            except Unreadable:
                return []
            facts.append(Distributed(variable, law[0], tuple(parameters)))
            facts += meanings.conventions.facts(parameters)
        return facts

    def _parameter(self, tokens: Tokens, variable: Var) -> Term:
        """A law's parameter. A bare identity matrix in it has the size of the subject."""
        term = self.term(tokens)
        sizes = self._meanings().shapes.sizes
        unnamed = [
            part.size for part in subterms(term) if isinstance(part, Identity) and sizes.is_named_here(part.size)
        ]
        if (
            variable.shape is None
            or not unnamed
            or any(isinstance(part, Var) and part.shape for part in subterms(term))
        ):
            return term
        return substitute(term, {size: variable.shape[0] for size in unnamed if isinstance(size, Var)})


def _is_doubtful(choice: Choice) -> bool:
    return not choice.supported


def _finished(draft: Definition, head: Term, body: Term) -> Definition:
    assert isinstance(head, Var | Apply)
    finished = dict(zip(arguments(draft.head), arguments(head), strict=True))
    parameters = [finished[parameter] for parameter in draft.parameters]
    return Definition(head, body, tuple([parameter for parameter in parameters if isinstance(parameter, Var)]))
