r"""`\sum` and `\prod`: their indices, the limits that are left unwritten, and how far their bodies reach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from olsproof.interpret.drafts import DOT, WHOLE_DOMAIN, Choice, mentions, product, total
from olsproof.interpret.forms import positions_of
from olsproof.interpret.limits import Index, indices_of
from olsproof.interpret.names import letter_of
from olsproof.interpret.records import Unreadable
from olsproof.interpret.syntax import Syntax, joined
from olsproof.interpret.usage import Position, Usage
from olsproof.interpret.vocabulary import CONSTANT_LETTERS, INDEX_LETTERS
from olsproof.read.tokens import Token, Tokens
from olsproof.terms import ONE, Binder, Pow, Product, Sum, Term, Var, call, free_variables, substitute

from .rows import Row

if TYPE_CHECKING:
    from .drafter import Drafter

_WIDE = Choice("a sum reaches over the terms after it", is_local=True)
_NARROW = Choice("a sum ends at the next plus or minus sign")
_OTHER_END = Choice("a product's last factors lie on the other side of its end", supported=True, is_local=True)
_ONE_TERM = Choice("a sum with a letter for its only limit has that one term", is_local=True)
_ONE_INDEX = Choice("a condition on two indices sums over the first only", supported=True)


def range_of(drafter: Drafter, letter: str, positions: Sequence[Position]) -> tuple[Term, Term]:
    """The limits that a sum leaves unwritten: those of the families in it, or else of its index."""
    usage = drafter.usage
    for key in (*positions, letter):
        if (ends := usage.ranges.at(key, drafter.moment)) and ends[1].text != r"\infty":
            return drafter.term(ends[0]), drafter.term(ends[1])
    count = min(usage.sizes.intersection("nNm") or usage.odd.intersection("nN") or {"n"}, key="nNm".index)
    may_be_of_a_group = not positions and count in usage.subscripted  # nothing tells n from nⱼ
    if may_be_of_a_group or (usage.ranges and letter != "i"):
        drafter.refutable = False
        count = f"n_{{{letter}}}"
    return ONE, Var(count, sort="size")


def is_sigma_a_sum(usage: Usage, after: Syntax | None) -> bool:
    """Whether the letter Σ stands for a sum sign, as it may in a text with no matrices."""
    is_taken = usage.has_arrays or usage.is_variable(r"\Sigma") or r"\Sigma" in usage.powered
    return not is_taken and after is not None and after.kind != "times"


def big_operator(drafter: Drafter, operator: Syntax, row: Row) -> Term:
    kind = Product if operator.core.text == r"\prod" else Sum
    indices = _unbound(drafter, indices_of(operator, drafter.parser)) or _implied_index(drafter, row, operator)
    if not indices:
        return _over_data(drafter, kind, operator, row)
    variables = [_variable(index) for index in indices]
    written = list(row.rest)
    with drafter.binding(*variables):
        factors = drafter.factors(row)
        inside = _reach(drafter, kind, factors, variables, kind is Product and written[0].kind == "group")
        body = product(factors[:inside])
        if kind is Sum and (tail := _tail(drafter, row, variables)):
            body, inside = total([product(factors), *drafter.summands(tail)]), len(factors)
    for place in reversed(range(len(indices))):
        with drafter.binding(*variables[:place]):
            body = _bind(drafter, kind, indices[place], variables[place], body, written)
    return product([body, *factors[inside:]])


def _variable(index: Index) -> Var:
    return Var(index.letter.name.text if index.letter.name else "", sort="integer")


def _unbound(drafter: Drafter, indices: list[Index]) -> list[Index]:
    r"""In `i \ne j` and `i < j`, the letters that no outer sum binds are this sum's indices."""
    if len(indices) != 1 or indices[0].lower is not None:
        return indices
    (index,) = indices
    other = index.unlike or index.below
    if other is None or other.kind != "letter" or other.text in drafter.bound:
        return indices
    if index.letter.text in drafter.bound:
        if index.unlike:
            return [Index(other, upper=index.upper, unlike=index.letter)]
        return [Index(other, _successor(index.letter, index.strictly), index.upper)]
    if other.text not in INDEX_LETTERS or drafter.takes(_ONE_INDEX):
        return indices
    return [Index(other, upper=index.upper), index]


def _successor(letter: Syntax, strictly: bool) -> Syntax:
    if not strictly:
        return letter
    terms = (letter, Syntax("number", "1", (), letter.tokens))
    return Syntax("sum", "", tuple([Syntax("signed", "+", (term,), letter.tokens) for term in terms]), letter.tokens)


def _positions(nodes: Sequence[Syntax], letter: str) -> list[Position]:
    """Where some items use a letter as an index."""
    found, pending = [], list(reversed(nodes))
    while pending:
        node = pending.pop()
        if node.name is None:
            pending += reversed(node.parts)
        else:
            found += [position for position, piece in positions_of(node.name) if joined(piece) == letter]
    return found


def _implied_index(drafter: Drafter, row: Row, operator: Syntax) -> list[Index]:
    """The index of a bare sum: the first index letter in its body that nothing else binds."""
    letters = INDEX_LETTERS | drafter.usage.index_letters
    tokens = [token for item in row.rest for token in _in_scripts(item.tokens) if token.text in letters]
    tokens = tokens or [token for item in row.rest for token in item.tokens if token.text in ("i", "k")]
    free = [token for token in tokens if token.text not in drafter.bound] or tokens
    if not free:
        return []
    inner = row.next is not None and row.next.core.text == r"\sum"
    drafter.refutable &= inner or len({token.text for token in free}) == 1
    ends = (operator.script_of("sub"), operator.script_of("sup"))
    lower, upper = (drafter.parser.parse(end) if end and end[0].kind != "text" else None for end in ends)
    return [Index(drafter.parser.parse((free[0],)), lower, upper)]


def _in_scripts(tokens: Tokens) -> Iterator[Token]:
    depth = 0
    for before, token in pairwise(tokens):
        is_script = before.text in ("_", "^")
        if depth or is_script:
            depth += (token.text == "{") - (token.text == "}")
            yield token


def _over_data(drafter: Drafter, kind: type[Binder], operator: Syntax, row: Row) -> Term:
    r"""A sum with no index at all, such as `\sum xy`: every letter that could be data varies."""
    body = product(drafter.factors(row))
    index = Var("i", sort="integer")
    data = [
        variable
        for variable in sorted(free_variables(body), key=repr)
        if not variable.indices and variable.sort == "real" and not variable.name.startswith((r"\bar", r"\overline"))
        if letter_of(variable.name) not in CONSTANT_LETTERS or drafter.usage.has_role(variable.name, "data")
    ]
    drafter.refutable &= bool(data) and all(letter_of(variable.name) in "xyzXYZ" for variable in data)
    if not data and any(variable.sort != "real" for variable in free_variables(body)):
        raise Unreadable(operator.tokens[0], "cannot tell what this sum runs over")
    lower, upper = range_of(drafter, "i", [((variable.name, 1), 0) for variable in data])
    below, above = operator.script_of("sub"), operator.script_of("sup")
    lower = drafter.script(below) if below and below[0].kind == "number" else lower
    upper = drafter.script(above) if above else upper
    return kind(index, lower, upper, substitute(body, {variable: Var(variable.name, (index,)) for variable in data}))


def _reach(drafter: Drafter, kind: type[Binder], factors: list[Term], variables: list[Var], is_bracketed: bool) -> int:
    """How many factors are inside. For a sum that is only a matter of form; for a product it changes the value."""
    varying = [place for place, factor in enumerate(factors) if any(mentions(factor, index) for index in variables)]
    least = varying[-1] + 1 if varying else 1
    breaks = [
        place
        for place in range(least, len(factors))
        if factors[place] is DOT
        or isinstance(getattr(factors[place], "factors", factors[place : place + 1])[0], Binder)
    ]
    usual = least if is_bracketed else breaks[0] if breaks else len(factors)
    if kind is Product and least < len(factors) and drafter.takes(_OTHER_END):
        return least if usual > least else len(factors)
    return usual


def _tail(drafter: Drafter, row: Row, variables: list[Var]) -> list[Syntax]:
    """The terms after a sum that are inside it, because they have its index."""
    if not row.tail:
        return []
    letters = {variable.name for variable in variables}

    def has_index(term: Syntax) -> bool:
        texts = [token.text for token in term.tokens]
        binds = [place for place, text in enumerate(texts) if text in (r"\sum", r"\prod", r"\max", r"\min")]
        return not letters.isdisjoint(texts[: binds[0]] if binds else texts)

    if any(map(has_index, row.tail)):
        return [] if drafter.takes(_NARROW) else row.take_tail(has_index)
    is_last = not any(token.text == r"\sum" for term in row.tail for token in term.tokens)
    if is_last and not drafter.usage.brackets_sums and drafter.takes(_WIDE):
        return row.take_tail(lambda term: True)
    return []


def _bind(drafter: Drafter, kind: type[Binder], index: Index, variable: Var, body: Term, written: list[Syntax]) -> Term:
    if index.unlike is not None:
        weight = 1 - call("delta", variable, drafter.term(index.unlike))
        body = weight * body if kind is Sum else Pow(body, weight)
    if index.within is not None:
        return kind(variable, None, named_set(drafter, index.within), body)
    if index.upper and index.upper.name and drafter.usage.has_role(index.upper.name.text, "random"):
        raise Unreadable(index.upper.tokens[0], "this sum has a random number of terms")
    lower = drafter.term(index.lower) if index.lower else None
    upper = drafter.term(index.upper) if index.upper else None
    if index.below is not None:
        upper = drafter.term(index.below) - 1 if index.strictly else drafter.term(index.below)
    if upper is None and lower is not None and free_variables(lower) and drafter.takes(_ONE_TERM):
        upper = lower
    if upper is None:
        positions = _positions(written, variable.name)
        if not positions and variable.name not in INDEX_LETTERS and lower is None:
            return kind(variable, None, domain_of(drafter, variable.name), body)
        usual_lower, upper = range_of(drafter, variable.name, positions)
        lower = lower or usual_lower
    return kind(variable, lower or ONE, upper, body)


def named_set(drafter: Drafter, node: Syntax) -> Term:
    """A set that a sum or an integral runs over. It depends on the indices that it is written with."""
    drafter.doubts.add(joined(node.tokens))
    indices = dict.fromkeys(drafter.bound[token.text] for token in node.tokens if token.text in drafter.bound)
    return Var(joined(node.tokens), tuple(indices))


def domain_of(drafter: Drafter, name: str) -> Term:
    """All the values of a variable."""
    drafter.doubts.add(name)
    return Var(f"{WHOLE_DOMAIN}{{{name}}}")
