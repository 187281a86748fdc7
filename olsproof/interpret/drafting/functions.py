"""A name before a bracket or an operand: a built-in function, one of the author's, or just a factor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from olsproof.interpret.densities import Density
from olsproof.interpret.drafts import Choice, over, quotient
from olsproof.interpret.forms import even_power, symbol_in
from olsproof.interpret.names import Name, decorated, is_capital, letter_of, without_accent
from olsproof.interpret.records import Occurrence, Unreadable
from olsproof.interpret.syntax import PLAIN_BRACKETS, ROUND, SEPARATORS, Syntax, joined
from olsproof.interpret.vocabulary import (
    ELEMENTARY,
    EXTREMA,
    FUNCTION_LETTERS,
    LOGARITHMS,
    LOGISTIC,
    ORDERS,
    RECIPROCALS,
)
from olsproof.read.tokens import THIN
from olsproof.terms import HALF, PI, Add, Apply, Num, Pow, Term, Var, as_term, call

from . import matrices, symbols
from .application import is_applied
from .rows import Row

if TYPE_CHECKING:
    from .drafter import Drafter

_OTHER_REACH = Choice(
    "a function with no brackets takes another stretch as its argument", supported=True, is_local=True
)
_DEGREES = Choice("angles are in degrees", supported=True)
_UNDONE = Choice("a function and its inverse undo each other", supported=True)
_MOST_RADIANS = 7
_DOTS = {r"\dot": 1, r"\ddot": 2}
_BASES = {2: Choice("logarithms are to base 2"), 10: Choice("logarithms are to base 10")}
_NATURAL = Choice("a logarithm with no base is the natural one")
_SPECIAL = {(r"\Gamma", 1): "gamma", ("B", 2): "beta", (r"\mathrm{B}", 2): "beta", (r"\psi", 1): "digamma"}
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan"}
ARGMIN, ARGMAX = r"\arg\min", r"\arg\max"


def operation(drafter: Drafter, item: Syntax, row: Row) -> Term | None:
    """The function that an item applies to what follows it, if it is one."""
    core = item.core
    if core.kind == "word" and core.text not in drafter.usage.parameters:
        if core.text in EXTREMA or core.text == "arg":
            return _extremum(drafter, item, row)
        if function := _built_in(drafter, item):
            return _apply_built_in(drafter, function, item, row)
    if row.next is None or not row.next.core.is_bracket(*PLAIN_BRACKETS):
        return bare_function(drafter, item)
    written, marks = named_part(item)
    is_plain = not marks and row.next.is_bracket(ROUND)
    if written.name and is_plain and (derived := _marked_derivative(drafter, written.name, row.next.parts[0])):
        row.take()
        return derived
    if written.name is None or not is_applied(drafter, written.name, marks, row.next):
        return None
    bracket = row.take()
    term = application(drafter, written, bracket.core.parts[0], marks)
    return with_marks(drafter, term, [mark for mark in marks if _is_power(mark)] + bracket.marks())


def named_part(item: Syntax) -> tuple[Syntax, list[Syntax]]:
    """The largest part of an item that is a name, and the marks on it."""
    if item.name is not None:
        return item, []
    core, marks = item.peeled()
    count = sum(mark.name is not None for mark in marks)
    return (marks[count - 1] if count else core), marks[count:]


def _is_power(mark: Syntax) -> bool:
    return mark.kind != "prime" and joined(mark.script) != "-1"


def with_marks(drafter: Drafter, term: Term, marks: Sequence[Syntax]) -> Term:
    for mark in marks:
        term = drafter.marked(term, mark)
    return term


def _built_in(drafter: Drafter, item: Syntax) -> Callable[[Term], Term] | None:
    word = item.core.text
    if word in LOGARITHMS:
        base = _log_base(drafter, item)
        return lambda x: quotient(call("log", x), call("log", base)) if base else call("log", x)
    if word in _INVERSES and joined(item.script_of("sup")) == "-1":
        return lambda x: call(_INVERSES[word], x)
    if word == "erf" and joined(item.script_of("sup")) == "-1":
        return lambda x: drafter.opaque(r"\mathrm{erf}^{-1}", x)
    if word in ("sin", "cos", "tan"):
        return lambda x: call(word, _in_radians(drafter, x))
    if word in ELEMENTARY:
        return lambda x: matrices.diagonal(x) if ELEMENTARY[word] == "diag" else call(ELEMENTARY[word], x)
    if word in RECIPROCALS:
        return lambda x: over(call(RECIPROCALS[word], x))
    if word in LOGISTIC and rf"\mathrm{{{word}}}" not in drafter.usage.parameters:
        return lambda x: call("log", quotient(x, 1 - x)) if word == "logit" else over(1 + call("exp", -x))
    return None


def _in_radians(drafter: Drafter, angle: Term) -> Term:
    is_large = isinstance(angle, Num) and abs(angle.value) > _MOST_RADIANS
    return angle * PI / 180 if is_large and drafter.takes(_DEGREES) else angle


def _log_base(drafter: Drafter, item: Syntax) -> Term | None:
    if below := item.script_of("sub"):
        return None if joined(below) in ("e", r"\mathrm{e}") else drafter.script(below)
    if item.core.text == "ln":
        return None
    for base, choice in _BASES.items():
        if drafter.takes(choice):
            return as_term(base)
    stated = [base for base in _BASES if f"log base {base}" in drafter.usage.conventions]
    if item.core.text == "lg":
        return as_term(10)
    return as_term(stated[0]) if stated and not drafter.takes(_NATURAL) else None


def _apply_built_in(drafter: Drafter, function: Callable[[Term], Term], item: Syntax, row: Row) -> Term:
    word = item.core.text
    own = [mark for mark in item.marks() if mark.kind != "sub" or word not in LOGARITHMS]
    if word in (*_INVERSES, "erf") and joined(item.script_of("sup")) == "-1":
        own = []
    elif any(not _is_power(mark) or mark.kind == "sub" for mark in own):
        raise Unreadable(item.tokens[-1])
    after = row.next
    if after is None or not after.core.is_bracket(*PLAIN_BRACKETS):
        return with_marks(drafter, function(bare_argument(drafter, row)), own)
    row.take()
    argument, marks = drafter.term(after.core.parts[0]), after.marks()
    if marks and _marks_are_inside(drafter, word, marks, argument):
        argument, marks = with_marks(drafter, argument, marks), []
        if row.next is not None and ELEMENTARY.get(word) in ("trace", "det") and row.next.kind != "times":
            argument *= bare_argument(drafter, row)
    return with_marks(drafter, function(argument), own + marks)


def _marks_are_inside(drafter: Drafter, word: str, marks: list[Syntax], argument: Term) -> bool:
    r"""Whether `\log(1 - p)^n` is the logarithm of a power."""
    script = joined(marks[0].script)
    if ELEMENTARY.get(word) == "trace":
        usual = script != "2"
    elif word in LOGARITHMS:
        usual = script != "-1" and (script != "2" or isinstance(argument, Add))
    else:
        usual = marks[0].kind == "factorial"
    note = f"the power after `{word}(…)` is of the {'value' if usual else 'argument'}"
    return usual != drafter.takes(Choice(note, supported=word in LOGARITHMS and script == "2"))


def bare_argument(drafter: Drafter, row: Row) -> Term:
    r"""The `2\pi` of `\log 2\pi`: factors up to the next sign, space or function."""
    first = row.next
    factors = [drafter.factor(row)]
    after = row.next
    if first is None or after is None or after.kind == "times" or drafter.is_operator(after):
        return factors[0]
    is_closed = first.core.kind in ("fraction", "group", "binomial") or after.tokens[0].space >= THIN
    if is_closed != drafter.takes(_OTHER_REACH):
        return factors[0]
    taken = [row.take()]
    taken += row.take_until(lambda item: item.kind == "times" or drafter.is_operator(item))
    return factors[0] * drafter.juxtaposed(taken)


def _extremum(drafter: Drafter, item: Syntax, row: Row) -> Term:
    word, below = item.core.text, item.script_of("sub")
    if word == "arg":
        item = row.take()
        word, below = "arg" + item.core.text, below or item.script_of("sub")
        if word not in EXTREMA:
            raise Unreadable(item.tokens[0])
    after = row.next
    if not below and after and after.core.is_bracket(*PLAIN_BRACKETS) and word in ("min", "max"):
        parts = after.core.parts[0].split(",")
        if len(parts) > 1:
            args = drafter.arguments(parts)
            term = call(word, *args) if len(args) == len(parts) else drafter.opaque(rf"\{word}", *args)
            return with_marks(drafter, term, row.take().marks())
    body = drafter.product(row.take_until(lambda item: False) or [row.take()])
    if word.startswith("arg") or (below and row.tail):
        letters = {token.text for token in below if token.kind == "letter"}
        tail = row.take_tail(lambda term: word.startswith("arg") or any(t.text in letters for t in term.tokens))
        body = Add((body, *drafter.summands(tail))) if tail else body
    over_what = drafter.parser.attempt(below) if below else None
    variables = [part.split(r"\in")[0] for part in over_what.split(",")] if over_what else []
    is_free = bool(variables) and all(variable.name for variable in variables) and word.startswith("arg")
    if is_free and r"\in" not in joined(below).replace(r"\in \mathbb", ""):
        return drafter.opaque(ARGMIN if word == "argmin" else ARGMAX, body, *drafter.arguments(variables))
    return drafter.opaque(rf"\operatorname{{{word}}}" + (f"_{{{joined(below)}}}" if below else ""), body)


def binomial(drafter: Drafter, above: Syntax, below: Syntax) -> Term:
    if below.text == ",":
        return drafter.opaque(r"\mathrm{multinomial}", drafter.term(above), *drafter.arguments(below.parts))
    return call("binomial", drafter.term(above), drafter.term(below))


def bare_function(drafter: Drafter, item: Syntax) -> Term | None:
    """`J` alone, where the text has defined `J(w)`."""
    usage = drafter.usage
    if not usage.parameters:
        return None
    written, marks = named_part(item)
    if written.name and not marks and (derived := _marked_derivative(drafter, written.name, None)):
        return derived
    name = written.name.text if written.name else ""
    parameters = usage.parameters.at(name, drafter.moment)
    if parameters is None or name in usage.heads or name in drafter.bound or letter_of(name) in (r"\sigma", r"\pi"):
        return None
    if name in usage.plain and name not in usage.dependencies and letter_of(name) not in FUNCTION_LETTERS:
        return None
    if any(name == parameter.text for parameter in parameters) or name in usage.sizes:
        return None
    inner = Syntax("infix", ",", parameters, written.tokens)
    return with_marks(drafter, application(drafter, written, inner, marks), list(filter(_is_power, marks)))


def _marked_derivative(drafter: Drafter, name: Name, point: Syntax | None) -> Term | None:
    r"""`u_{xx}` or `\ddot x`, where the text has defined the function and its subscripts are its own parameters."""
    usage = drafter.usage
    dots = next((accent for accent in _DOTS if name.stem.startswith(accent + "{")), "")
    if bool(dots) == bool(name.lower) or name.mark or (name.family, 0) in usage.indexed:
        return None
    stem = without_accent(name.stem, dots) if dots else name.stem
    parameters = [node.text for node in usage.parameters.at(stem, drafter.moment) or ()]
    letters = ["t"] * _DOTS[dots] if dots else [joined(piece) for piece in name.lower]
    if not all(parameters) or not set(parameters).issuperset(letters):
        return None
    own = tuple([symbols.letter_variable(drafter, letter) for letter in parameters])
    args = drafter.arguments(point.split(",")) if point else own
    positions = tuple([parameters.index(letter) for letter in letters])
    return Apply(stem, args, derivatives=positions) if len(args) == len(own) else None


def application(drafter: Drafter, written: Syntax, inner: Syntax, marks: Sequence[Syntax] = ()) -> Term:
    """The function that `written` names, at the arguments in `inner`."""
    usage = drafter.usage
    assert written.name is not None
    text = written.name.text
    nodes = inner.split(*SEPARATORS)
    is_own = usage.is_function(text)
    shows_dependence = all(node.name for node in nodes) and (len(nodes) > 1 or text in usage.dependencies)
    if not is_own and text in usage.heads and shows_dependence and not marks:
        return drafter.operand(written)  # E(w, c), where E was defined with no arguments
    if text in ORDERS and not is_own:
        drafter.refutable = False
        return Var(rf"{text}_{{{drafter.unknown_size().name[1:]}}}")  # each use is another quantity
    name, indices = symbols.split_name(drafter, written.name)
    try:
        args = _arguments(drafter, text, nodes)
    except Unreadable:
        if not any(node.kind == "infix" or node.is_bracket(r"\{\}") for node in nodes):
            raise
        return drafter.opaque(f"{name}[{joined(inner.tokens)}]", *indices, *symbols.free_symbols(drafter, inner.tokens))
    special = _SPECIAL.get((text, len(args)))
    if (
        special
        and (text, len(args)) not in usage.redefined
        and not marks
        and (special != "digamma" or r"\Gamma" in usage.stems)
    ):
        return call(special, *args)
    if any(joined(mark.script) == "-1" for mark in marks):
        name += "^{-1}"
    primes = sum(mark.kind == "prime" for mark in marks)
    if not (primes or indices) and (start := _undone(name, args)) and drafter.takes(_UNDONE):
        return start
    if primes and len(args) > 1:
        name, primes = name + "'" * primes, 0
    applied = Apply(name, (*indices, *args), derivatives=(len(indices),) * primes)
    is_of_list = any(node.kind == "dots" for node in nodes)  # its parameters are not noted, even if it is defined
    if (text not in usage.parameters and not is_of_list) or name != text:
        drafter.doubts.add(applied)
    _note_density(drafter, written.name, applied)
    drafter.occurrences.append(Occurrence(applied, written.tokens))
    return applied


def _undone(name: str, args: Sequence[Term]) -> Term | None:
    """The x of `F(F⁻¹(x))` or `F⁻¹(F(x))`."""
    match args:
        case [Apply(inner, (start,), derivatives=())] if inner == name + "^{-1}" or name == inner + "^{-1}":
            return start
    return None


def _note_density(drafter: Drafter, name: Name, applied: Apply) -> None:
    """`f_{X,Y}(x, y)` is the density of X and Y."""
    labels = tuple([joined(piece) for piece in name.lower])
    if name.stem in ("f", "p") and len(labels) == len(applied.args) and all(map(is_capital, labels)):
        drafter.usage.densities[applied.name] = Density(labels, 0, lambda kept: decorated(name.stem, list(kept)))


def _arguments(drafter: Drafter, function: str, nodes: list[Syntax]) -> tuple[Term, ...]:
    """A function of σ², where σ is a symbol too, is taken as a function of σ."""
    args = list(drafter.arguments(nodes))
    parameters = drafter.usage.parameters.at(function, drafter.moment) or ()
    if len(parameters) == len(args) == len(nodes):
        for place, (parameter, arg) in enumerate(zip(parameters, args, strict=True)):
            name = symbol_in(parameter)
            if (
                name
                and not (name.lower or even_power(parameter))
                and drafter.usage.has_arrays
                and nodes[place].text != name.text
            ):
                drafter.passed.append((Var(name.text), arg))
            if name and even_power(parameter) and not drafter.usage.is_atomic_square(name.text):
                is_square = isinstance(arg, Pow) and arg.exponent == as_term(2) and isinstance(arg.base, Var)
                args[place] = arg.base if isinstance(arg, Pow) and is_square else Pow(arg, HALF)
    return tuple(args)
