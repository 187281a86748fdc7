"""The law in the subscript of an average. Two averages over different laws are never the same term."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from olsproof.interpret.drafts import COPY, EQUALS
from olsproof.interpret.forms import call_in
from olsproof.interpret.names import letter_of
from olsproof.interpret.randomness import exposed
from olsproof.interpret.records import Unreadable
from olsproof.interpret.syntax import Syntax, joined
from olsproof.interpret.usage import Usage
from olsproof.interpret.vocabulary import RANDOM_LETTERS
from olsproof.read.tokens import Tokens
from olsproof.terms import ZERO, Term, Var, call

from . import laws

if TYPE_CHECKING:
    from .drafter import Drafter

_TRUE_LAW = "p"
_OF_EVERYTHING = ("", False)  # among `Usage.measures`: a law that names no variable, as in `E_q`


class Measure(NamedTuple):
    """A variable keeps its name under the first law that the document gives it. Under any other it is a copy."""

    copies: dict[Var, Term]
    conditions: Sequence[Syntax] = ()  # as written after a bar
    fixed: tuple[Term, ...] = ()  # what else the average is conditional on


def measure_of(drafter: Drafter, below: Tokens, averaged: Sequence[Term]) -> Measure:
    usage = drafter.usage
    *named, law = drafter.parser.parse(below).split(r"\sim")
    written = call_in(law)
    is_named = written is not None and laws.is_law(written[0])
    subject, *sides = law.parts[1].parts[0].split(r"\mid", ";") if written else law.split(r"\mid")
    if is_named and not (named or sides):
        raise Unreadable(below[0])
    subjects = [drafter.term(part) for part in (named[0] if named else subject).split(",")]
    key = _key(law, is_named)
    drafter.doubts.add(("a law", key))
    if not (written or named) and letter_of(joined(subject.split(",")[0].tokens)) not in RANDOM_LETTERS:
        return _of_everything(usage, law)
    variables = [variable for variable in subjects if isinstance(variable, Var)]
    if len(variables) < len(subjects):
        raise Unreadable(below[0])
    copies: dict[Var, Term] = {}
    for variable in variables:
        usage.averaged.add(variable.name)
        first = usage.measures.setdefault((variable.name, is_named), law)
        abstract = usage.measures.get((variable.name, False)) or usage.measures.get(_OF_EVERYTHING)
        if is_named and abstract and _key(first, True) == key and _key(abstract) == _TRUE_LAW:
            return measure_of(drafter, abstract.tokens, averaged)  # it spells out the law that was meant all along
        rivals = [abstract] if is_named else [usage.measures.get(_OF_EVERYTHING), _unless_true(usage, variable, key)]
        if _key(first, is_named) != key or _is_rival(usage, key) or any(_key(old) != key for old in rivals if old):
            copies[variable] = replace(variable, name=f"{variable.name}{COPY}{key}}}")
    conditions = [] if is_named else [part for side in sides for part in side.split(",")]
    fixed = () if sides else _left_out(usage, variables, averaged)
    drafter.doubts.update(fixed)
    return Measure(copies, conditions, fixed)


def _unless_true(usage: Usage, variable: Var, key: str) -> Syntax | None:
    """The named law of a variable, which only p may stand for."""
    return None if key == _TRUE_LAW else usage.measures.get((variable.name, True))


def _of_everything(usage: Usage, law: Syntax) -> Measure:
    """A second such law is read as an event, given which each random variable is another one."""
    key = _key(law)
    first = next((old for (_, is_named), old in usage.measures.items() if not is_named), law)
    if _key(first) != key or _is_rival(usage, key):
        return Measure({}, fixed=(call(EQUALS, Var(rf"\sim {key}"), ZERO),))
    usage.measures.setdefault(_OF_EVERYTHING, law)
    return Measure({})


def _is_rival(usage: Usage, key: str) -> bool:
    """In a text that has a p, q is some other law even if it comes first."""
    return letter_of(key) in ("q", "Q") and not usage.stems.isdisjoint("pP")


def _left_out(usage: Usage, variables: Sequence[Var], averaged: Sequence[Term]) -> tuple[Term, ...]:
    """The Y of `E_X[XY]`, which is not averaged over."""
    own = {letter_of(variable.name).lower() for variable in variables}
    others = [
        symbol
        for term in averaged
        for symbol in exposed(term)
        if isinstance(symbol, Var) and not symbol.indices and symbol.name not in usage.heads
        if (symbol.name in usage.averaged or symbol.name in tuple("XYZ")) and letter_of(symbol.name).lower() not in own
    ]
    return tuple(dict.fromkeys(others))


def _key(law: Syntax, is_named: bool = False) -> str:
    """p(x), p(x | y) and p(x, y) are parts of one law, and so is a subscript that only lists variables."""
    written = call_in(law)
    text = written[0].text if written and not is_named else joined(law.tokens)
    is_variable = not written and (law.kind == "infix" or letter_of(text) in RANDOM_LETTERS)
    return _TRUE_LAW if is_variable or text in ("P", r"\mathbb{P}") else text
