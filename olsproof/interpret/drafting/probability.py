"""Expectations, variances, probabilities and named densities."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter
from typing import TYPE_CHECKING

from olsproof.interpret.densities import Density
from olsproof.interpret.drafts import EQUALS, Choice, quotient
from olsproof.interpret.forms import is_bare_moment, symbol_in
from olsproof.interpret.names import Name, is_capital, without_accent
from olsproof.interpret.records import Occurrence, Unreadable
from olsproof.interpret.syntax import PLAIN_BRACKETS, ROUND, Syntax, joined
from olsproof.interpret.vocabulary import MOMENTS, PROBABILITIES, RANDOM_LETTERS, SHARED_LETTERS
from olsproof.read.tokens import Tokens
from olsproof.terms import HALF, ONE, Add, Apply, Covariance, Expect, Pow, Term, call, substitute

from . import functions, laws, symbols
from .means import is_data
from .measures import Measure, measure_of
from .rows import Row

if TYPE_CHECKING:
    from .drafter import Drafter

_JOINT = Choice("a conditional probability is a quotient of joint ones", supported=True)
_MOST_EVENTS = 3  # whose complements are worked out
_PLAIN_E = Choice("a letter such as E before a bracket is a factor")


def operation(drafter: Drafter, item: Syntax, row: Row) -> Term | None:
    written, marks = functions.named_part(item)
    name, after = written.name, row.next
    if name is None or after is None:
        return None
    if moment := _moment_named(drafter, item, name, after):
        return functions.with_marks(drafter, _moment(drafter, moment, item.script_of("sub"), row), marks)
    if marks or not after.core.is_bracket(*PLAIN_BRACKETS):
        return None
    inner = after.core.parts[0]
    term = laws.density(drafter, name, inner)
    if term is None and name.stem in PROBABILITIES and _is_probability(drafter, name, after):
        term = _probability(drafter, written, name, inner)
    return term and functions.with_marks(drafter, term, row.take().marks())


def _moment_named(drafter: Drafter, item: Syntax, name: Name, after: Syntax) -> str | None:
    usage, text = drafter.usage, name.text
    is_called = after.core.is_bracket(*PLAIN_BRACKETS)
    for role in ("expectation", "variance"):
        if is_called and usage.has_role(text, role):
            return role
    moment = MOMENTS.get(name.stem) or (SHARED_LETTERS.get(text) if usage.has_moments else None)
    if moment is None or name.mark or after.kind == "times":
        return None
    if name.stem not in (*SHARED_LETTERS, r"\mathbf{E}", r"\mathrm{V}"):
        return moment
    if usage.is_variable(text) or usage.has_role(text, "function") or text in usage.dependencies:
        return None
    if not is_called:
        return moment if is_bare_moment(item, after) and usage.has_moments and text not in usage.plain else None
    is_factor = text in usage.plain and (
        moment == "variance" or (after.core.text == ROUND and text not in usage.applied)
    )
    is_listed = after.core.parts[0].text in (",", ";", r"\|")
    is_of_random = any(token.text in RANDOM_LETTERS or token.text in ("b", r"\hat", r"\bar") for token in after.tokens)
    if is_listed or is_factor or (moment == "variance" and not is_of_random):
        return None
    return None if after.core.text == ROUND and drafter.takes(_PLAIN_E) else moment


def _moment(drafter: Drafter, moment: str, below: Tokens, row: Row) -> Term:
    after = row.next
    assert after is not None
    if not after.core.is_bracket(*PLAIN_BRACKETS):
        return _of(drafter, moment, [functions.bare_argument(drafter, row)], (), below, after)
    subject, *conditions = row.take().core.parts[0].split(r"\mid")
    args = [drafter.term(part) for part in subject.split(",")]
    given = _conditions(drafter, [part for condition in conditions for part in condition.split(",")])
    marks = after.marks()
    if marks and len(args) == 1 and _marks_are_inside(drafter, after, args[0]):
        args, marks = [functions.with_marks(drafter, args[0], marks)], []
        if row.next is not None and row.next.core.is_bracket(ROUND):
            args[0] *= drafter.operand(row.take())
    return functions.with_marks(drafter, _of(drafter, moment, args, given, below, after), marks)


def _marks_are_inside(drafter: Drafter, bracket: Syntax, argument: Term) -> bool:
    """Whether `E(X - μ)^2` is the expectation of a square."""
    is_power = bracket.kind == "sup" and joined(bracket.script).isalnum() and joined(bracket.script) != "T"
    if not is_power:
        return False
    is_ambiguous = isinstance(argument, Add)
    usual = is_ambiguous and bracket.core.text == ROUND
    note = f"the power after `E(…)` is of the {'value' if usual else 'argument'}"
    return usual != drafter.takes(Choice(note, supported=is_ambiguous))


def _conditions(drafter: Drafter, nodes: Sequence[Syntax]) -> tuple[Term, ...]:
    """What an expectation is conditional on. Any event but `X = x` is opaque."""
    if all(node.kind != "infix" for node in nodes):
        return drafter.arguments(nodes)
    if all(node.text == "=" and len(node.parts) == 2 and node.parts[0].name for node in nodes):
        drafter.doubts.add(tuple([joined(node.tokens) for node in nodes]))
        return tuple([call(EQUALS, *drafter.arguments(node.parts)) for node in nodes])
    return tuple([drafter.opaque(_EVENT + label, *values) for label, values in _events(drafter, nodes)])


_EVENT = r"\mathrm{event}\,"


def _of(drafter: Drafter, moment: str, args: list[Term], given: tuple[Term, ...], below: Tokens, at: Syntax) -> Term:
    if len(args) > (1 if moment in ("expectation", "deviation") else 2):
        raise Unreadable(at.tokens[0], f"this {moment} has too many arguments")
    try:
        copies, conditions, fixed = measure_of(drafter, below, args) if below else Measure({})
        given += _conditions(drafter, conditions) + fixed
    except Unreadable:
        return drafter.opaque(rf"\mathrm{{{moment}}}_{{{joined(below)}}}", *args, *given)
    args = [substitute(arg, copies) for arg in args]
    if any(isinstance(term, Apply) and term.name.startswith(_EVENT) for term in given):
        return drafter.opaque(rf"\mathrm{{{moment}}}", *args, *given)
    first, last = args[0], args[-1]
    match moment:
        case "expectation":
            return Expect(first, given)
        case "deviation":
            return Pow(Covariance(first, first, given), HALF)
        case "correlation" if len(args) == 1:
            return drafter.opaque(r"\mathrm{Corr}", first, *given)
        case "correlation":
            spreads = [Pow(Covariance(arg, arg, given), HALF) for arg in args]
            return quotient(Covariance(first, last, given), spreads[0] * spreads[1])
    return Covariance(first, last, given)


def average(drafter: Drafter, group: Syntax, below: Tokens) -> Term:
    """⟨x⟩, with or without its law as a subscript."""
    drafter.refutable &= bool(below)
    return _of(drafter, "expectation", [drafter.term(group.parts[0])], (), below, group)


def _is_probability(drafter: Drafter, name: Name, after: Syntax) -> bool:
    usage, text, inner = drafter.usage, name.text, after.core.parts[0]
    if text in drafter.bound:
        return False
    if inner.kind in ("infix", "event"):
        return inner.text != "," or text == "p" or text not in usage.parameters
    if name.stem.startswith("\\"):
        return name.stem != r"\mathbf{P}" or inner.name is not None
    subject = symbol_in(_complement(drafter, inner) or inner)
    if subject is None or not after.core.is_bracket(ROUND) or (text in usage.sizes and after.kind == "sup"):
        return False
    # A function such as p(t) = 1 - exp(-t) is also taken at numbers; a density is told by its variable.
    is_function = usage.has_role(text, "function") or (text in usage.parameters and text in usage.revalued)
    return text in usage.conditioned or not is_function


def _probability(drafter: Drafter, written: Syntax, name: Name, inner: Syntax) -> Term:
    """Each list of variables has its own function: p(x) and p(y) are unrelated."""
    subject, *conditions = inner.split(r"\mid", ";")
    stem, indices = symbols.split_name(drafter, name.with_stem(PROBABILITIES[name.stem]))
    events = _conjuncts(subject)
    given = [part for condition in conditions for part in _conjuncts(condition)]

    def function(events: list[Syntax], given: list[Syntax]) -> Term:
        for place, event in enumerate(events[:_MOST_EVENTS]):
            if (opposite := _complement(drafter, event)) is not None:
                rest = [*events[:place], *events[place + 1 :]]
                return (function(rest, given) if rest else ONE) - function([*rest, opposite], given)
        own, others = (sorted(dict.fromkeys(_events(drafter, part)), key=itemgetter(0)) for part in (events, given))

        def spell(labels: tuple[str, ...]) -> str:
            below = ",".join(labels) + r" \mid " * bool(others) + ",".join([label for label, _ in others])
            return f"{{{stem}}}_{{{below}}}" if "_" in stem else f"{stem}_{{{below}}}"

        labels = tuple([label for label, _ in own])
        term = Apply(spell(labels), (*indices, *[value for _, values in own + others for value in values]))
        are_values = all(len(values) == 1 and (_HOLE not in label or " = " in label) for label, values in own)
        drafter.usage.densities[term.name] = Density(labels if are_values else (), len(indices), spell)
        drafter.occurrences.append(Occurrence(term, written.tokens))
        drafter.doubts.add(term)
        return term

    if given and drafter.takes(_JOINT):
        return quotient(function(events + given, []), function(given, []))
    return function(events, given)


def _complement(drafter: Drafter, event: Syntax) -> Syntax | None:
    """The A of `A^c` or of a capital under a bar."""
    is_marked = event.kind == "sup" and joined(event.script) in ("c", "C", r"\mathrm{c}", r"\complement")
    is_barred = event.kind == "accent" and event.text in (r"\bar", r"\overline", r"\neg", r"\lnot")
    inner = event.parts[0].name if is_marked or is_barred else None
    is_event = inner is not None and is_capital(inner.stem) and not (is_barred and is_data(drafter.usage, inner.stem))
    return event.parts[0] if is_event else None


_Event = tuple[str, tuple[Term, ...]]  # a label, and the values that it is a function of


def _conjuncts(node: Syntax) -> list[Syntax]:
    parts = node.split(",", r"\cap", r"\wedge", r"\land")
    if any(part.kind == "dots" for part in parts):
        return [node]
    return [inner for part in parts for inner in (_conjuncts(part.parts[0]) if part.is_bracket(ROUND) else [part])]


def _events(drafter: Drafter, nodes: Sequence[Syntax]) -> list[_Event]:
    return [_event(drafter, node) for node in nodes]


def _event(drafter: Drafter, node: Syntax) -> _Event:
    try:
        if opposite := _complement(drafter, node):
            label, values = _event(drafter, opposite)
            return label + "^c", values
        if name := symbol_in(node):
            label, _ = symbols.split_name(drafter, name.with_stem(without_accent(name.stem)))
            return label, (drafter.term(node),)
        if node.kind == "infix" and node.text in ("=", "<", ">", r"\le", r"\ge", r"\ne") and len(node.parts) == 2:
            subject, value = node.parts
            indices = [drafter.bound[token.text] for token in subject.tokens if token.text in drafter.bound]
            return f"{joined(subject.tokens)} {node.text} {_HOLE}", (*indices, drafter.term(value))
    except Unreadable:
        pass
    return joined(node.tokens), tuple(symbols.free_symbols(drafter, node.tokens))


_HOLE = r"\cdot"
