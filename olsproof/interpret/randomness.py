"""Which symbols are random. It matters only under an expectation, where a constant can be taken out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from olsproof.terms import Apply, Binder, Call, Covariance, Expect, Term, Var, children, subterms

from .drafts import COPY, EQUALS
from .names import is_capital, letter_of, without_accent
from .usage import Usage
from .vocabulary import CONSTANT_LETTERS, COVARIANCE_LETTERS, RANDOM_LETTERS

_MOMENT_LETTERS = (r"\mu_{X", r"\mu_{Y", r"\sigma", r"\rho")  # their formulas list values, which are not random
_MOST_ROUNDS = 8


def _subject(condition: Term) -> Term:
    """The X of `X = x`."""
    return condition.args[0] if isinstance(condition, Call) and condition.function == EQUALS else condition


def exposed(term: Term) -> Iterator[Var | Apply]:
    """The symbols of a term that no expectation has averaged out."""
    if isinstance(term, Expect | Covariance):
        parts = tuple([part for part in term.given if _subject(part) is part])
    elif isinstance(term, Binder):
        yield from (symbol for symbol in exposed(term.body) if symbol != term.variable)
        return
    elif isinstance(term, Var):
        parts = ()
        if term.sort == "real":
            yield term
    else:
        parts = children(term)
        if isinstance(term, Apply):
            yield term
    for part in parts:
        yield from exposed(part)


def _is_estimate(name: str) -> bool:
    return name.startswith((r"\hat", r"\tilde", r"\bar"))


def _is_statistic(symbol: Var) -> bool:
    """R, T, Sₙ or s²; but not a sum of squares of the fixed x, such as Sₓₓ."""
    return letter_of(symbol.name) in ("Q", "R", "S", "T", "s") and "x" not in symbol.name


class Randomness:
    """What the text declares; then what expectations single out; then convention; and all that is made of these."""

    def __init__(self, usage: Usage, is_matrix: Callable[[Var], bool]) -> None:
        self._usage, self._is_matrix = usage, is_matrix
        self.names = set(usage.averaged)
        self.constants: set[str] = set()

    def __call__(self, symbol: Var | Apply) -> bool:
        if isinstance(symbol, Apply):
            return symbol.name + "()" in self.names
        return symbol.name.partition(COPY)[0] in self.names and symbol.sort == "real"

    def _add(self, symbol: Var | Apply) -> None:
        if symbol.name not in self.constants:
            self.names.add(symbol.name + ("()" if isinstance(symbol, Apply) else ""))

    def _varies(self, term: Term) -> bool:
        return any(map(self, exposed(term)))

    def learn(self, chains: Sequence[Sequence[Term]]) -> None:
        moments = dict.fromkeys(
            part
            for chain in chains
            for side in chain
            for part in subterms(side)
            if isinstance(part, Expect | Covariance)
        )
        arguments = [(moment, _subject(argument)) for moment in moments for argument in children(moment)]
        for moment, argument in arguments:
            is_constant = self._looks_constant(argument) and (isinstance(moment, Expect) or argument in moment.given)
            is_constant &= not (argument in moment.given and letter_of(getattr(argument, "name", "")).startswith("\\"))
            if isinstance(argument, Var) and not is_constant:
                self._add(argument)
        self._spread(chains)
        for _, argument in arguments:
            self._by_convention(argument)
        self._spread(chains)
        for _, argument in arguments:
            if not (self._usage.averaged or self._varies(argument)):
                for symbol in exposed(argument):
                    if not self._looks_constant(symbol) and (isinstance(symbol, Var) or not self._has_data(symbol)):
                        self._add(symbol)
        self._spread(chains)

    def _has_data(self, function: Apply) -> bool:
        return any(not self._looks_constant(symbol) for arg in function.args for symbol in exposed(arg))

    @staticmethod
    def _looks_constant(term: Term) -> bool:
        return (
            isinstance(term, Var)
            and letter_of(term.name) in CONSTANT_LETTERS | COVARIANCE_LETTERS
            and not _is_estimate(term.name)
        )

    def _by_convention(self, argument: Term) -> None:
        has_random = self._varies(argument)
        for symbol in exposed(argument):
            letter = letter_of(symbol.name)
            if symbol.name.startswith(r"\hat"):
                self._add(symbol)
            elif isinstance(symbol, Var) and (letter in RANDOM_LETTERS or _is_statistic(symbol)):
                is_weight = (
                    not is_capital(letter) and letter in "xw" and bool(symbol.indices or _is_estimate(symbol.name))
                )
                is_design = self._is_matrix(symbol) or is_weight or (letter == "x" and bool(self.names - {"x"}))
                if not (is_design and (has_random or self.names)) and symbol.name not in self._usage.heads:
                    self._add(symbol)

    def _spread(self, chains: Sequence[Sequence[Term]]) -> None:
        """A symbol that equals something random is random. If a random one equals no such thing, its parts are."""
        heads = [(chain[0], side) for chain in chains if isinstance(chain[0], Var) for side in chain[1:]]
        names = {symbol.name for chain in chains for side in chain for symbol in exposed(side)}
        for _ in range(_MOST_ROUNDS):
            count = len(self.names)
            for name in names:
                data = without_accent(name, r"\bar").partition("_")[0]
                if name.startswith(r"\bar") and (name in self.names or data in self.names):
                    self.names |= {name, data} - self.constants
            for head, body in heads:
                varies = self._varies(body)
                if varies and not head.name.startswith(_MOMENT_LETTERS):
                    self._add(head)
                elif self(head) and not varies:
                    sources = [symbol for symbol in exposed(body) if letter_of(symbol.name) in RANDOM_LETTERS]
                    noise = [s for s in sources if isinstance(s, Var) and letter_of(s.name) not in "xXwWV"]
                    for symbol in noise or sources:
                        self._add(symbol)
            if len(self.names) == count:
                return
