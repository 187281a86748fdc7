"""Walks the syntax of every formula once, and notes how each symbol is used."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from olsproof.read.tokens import Tokens

from .differentials import differential_at, leibniz, with_fractions
from .forms import (
    call_in,
    even_power,
    is_applied_in,
    is_bare_moment,
    is_error_function,
    is_offset,
    is_rank,
    is_transposing,
    positions_of,
    symbol_in,
)
from .limits import indices_of, listed_range
from .names import Name, is_bold, is_capital
from .parser import Parser
from .records import Unreadable
from .syntax import ANGLE, PLAIN_BRACKETS, ROUND, Syntax, joined
from .usage import Ends, Position, Usage
from .vocabulary import (
    COUNT_LETTERS,
    COVARIANCE_LETTERS,
    ELEMENTARY,
    INDEX_LETTERS,
    MOMENTS,
    SHARED_LETTERS,
    TRANSPOSES,
)

_FREE_SIGNS = ("*", r"\ast", r"\bullet")
_MOST_VARIABLES = 12  # that one symbol is noted to depend on
_LISTED = 100  # the weight of a list, against that of a sum
DEFINING_SIGNS = ("=", ":=", "≡", "←")


class Survey:
    def __init__(self, usage: Usage, parser: Parser, sections: Sequence[int]) -> None:
        self.usage, self.parser, self.moment = usage, parser, 0
        self._bound: dict[str, Ends | None] = {}
        self._subscripts: list[tuple[Position, str, int]] = []  # letters that may turn out to be indices
        self._sections = sections
        self._votes: dict[tuple[Position, int], list[tuple[int, Ends, int]]] = {}
        self._ranged: set[str] = set()
        self._is_mention = False

    def finish(self) -> None:
        self._elect_ranges()
        for position, letter, moment in self._subscripts:
            if letter in INDEX_LETTERS or letter in self._ranged:
                self.usage.indexed.add(position)
                self.usage.index_letters.add(letter)
                if position not in self.usage.ranges and (ends := self.usage.ranges.at(letter, moment)):
                    self.usage.ranges.add(position, moment, ends)

    def statement(self, sides: Sequence[Syntax | None], signs: Sequence[str]) -> None:
        # A symbol that is only mentioned may well be a function.
        self._is_mention = not signs and all(side is None or side.kind not in ("row", "sum") for side in sides)
        for place, side in enumerate(sides):
            if side is not None and not (place and signs[place - 1] == "∈"):
                self.visit(side, is_operand=side.name is None)
        if signs and sides[0] is not None and sides[1] is not None:
            self._relation(sides[0], signs[0], sides[1])
        for side, sign, value in zip(sides[1:], signs[1:], sides[2:], strict=False):
            if sides[0] and sides[0].name and side and value and sign == "=" and call_in(side):  # y = f(x) = ...
                self._head(side, value)
        if list(signs) == ["≤", "≤"] and sides[0] and sides[1] and sides[2] and sides[1].text in INDEX_LETTERS:
            self.index_range(sides[1], (sides[0], sides[2]))

    def _relation(self, left: Syntax, sign: str, right: Syntax) -> None:
        if sign in ("=", "∈") and (ends := listed_range(right.split(","))) and ends[0].kind == "number":
            for letter in left.split(","):
                self.index_range(letter, ends)
        elif sign in DEFINING_SIGNS:
            self._head(left, right)
        elif sign == "=:":
            self._head(right, left)

    def _head(self, left: Syntax, right: Syntax) -> None:
        usage = self.usage
        if name := symbol_in(left):
            usage.heads.add(name.text + ("" if left.name else "^2"), self.moment, right)
            self._variable_due(left)
            if right.kind == "number" and not right.text.isdecimal():
                usage.continuous.add(name.text)
        elif [part.kind for part in left.parts] == ["letter", "times", "letter"] and left.parts[1].text in _FREE_SIGNS:
            usage.own_operators.add(left.parts[1].text)
        elif left.kind == "sup" and joined(left.script) == "1" and right.kind == "number":
            usage.conventions.add("upper indices")
        elif (call := call_in(left)) and all(map(symbol_in, call[1])) and not is_applied_in(right, left.parts[0]):
            self._function(*call, right)

    def _function(self, name: Name, parameters: list[Syntax], body: Syntax) -> None:
        usage = self.usage
        if name.stem in SHARED_LETTERS and is_error_function(parameters, body):
            usage.roles[name.text].add("function")
        elif name.stem in MOMENTS:
            return
        usage.parameters.add(name.text, self.moment, tuple(parameters))
        if not any(token.text in (r"\int", r"\Gamma", "!") for token in body.tokens):
            usage.redefined.add((name.text, len(parameters)))
        for parameter in parameters:
            self._variable_due(parameter)

    def _variable_due(self, node: Syntax, continuous: bool = False) -> None:
        name = symbol_in(node) or node.core.name
        if name is not None and even_power(node):
            self.usage.squared_heads.add(name.text)
        if name is not None and continuous:
            self.usage.continuous.add(name.text)

    def index_range(self, letter: Syntax, ends: Ends) -> None:
        if letter.kind == "letter":
            self._ranged.add(letter.text)
            self.usage.ranges.add(letter.text, self.moment, ends)
            self.size(ends[1])

    def size(self, node: Syntax) -> None:
        if node.name is not None and node.name.text not in self._bound:
            self.usage.sizes.add(node.name.text)
        elif node.kind == "sum" and node.parts[0].text == "+":
            for term in node.parts:
                self.size(term.parts[0])

    def visit(self, node: Syntax, is_operand: bool = True, power: int | None = None) -> None:
        if node.name is not None:
            self._symbol(node.name, is_operand, power)
        elif node.kind == "row":
            self._row(with_fractions(node.parts))
        elif node.kind == "sup":
            self._power(node, is_operand)
        elif node.kind == "prime":
            self.visit(node.parts[0], is_operand)
        elif derivative := leibniz(node):
            self._derivative(derivative.body, derivative.variables, derivative.order)
        else:
            self._compound(node)

    def _compound(self, node: Syntax) -> None:
        usage = self.usage
        if node.kind == "matrix" or node.is_bracket(r"\|\|"):
            usage.has_arrays = True
        if node.is_bracket("||"):
            usage.has_arrays |= any(token.text in COVARIANCE_LETTERS for token in node.tokens)
        if node.is_bracket(ANGLE):
            is_product = node.parts[0].text == ","
            usage.has_arrays |= is_product
            usage.has_moments |= not is_product
        if node.kind == "sum" and len(node.parts) == 2 and joined(node.tokens) == r"1-\pi":
            usage.roles[r"\pi"].add("variable")
        if node.kind in ("matrix", "sum", "infix"):
            self._pattern(node)
        outer = self._bound
        for part in node.parts:
            self.visit(part)
            if node.kind != "sum":  # a sum may reach over a plus sign
                self._bound = outer
        self._bound = outer

    def _pattern(self, node: Syntax) -> None:
        r"""In `x_1, \dots, x_n` the subscripts that change are indices."""
        cells = [cell for row in node.parts for cell in row.parts] if node.kind != "infix" else node.parts
        if not any(item.kind == "dots" for cell in cells for item in cell.items()):
            return
        self.listing(node)

    def listing(self, node: Syntax) -> None:
        seen: dict[Position, list[Tokens]] = {}
        pending = [node]
        while pending:
            part = pending.pop()
            if part.kind == "sup" and joined(part.script) in INDEX_LETTERS | {"m", "N"}:
                self.usage.index_letters.add(joined(part.script))
            if part.name is None:
                pending += reversed(part.parts)
                continue
            for position, piece in positions_of(part.name, split_digits=node.kind == "matrix"):
                seen.setdefault(position, []).append(piece)
        for position, pieces in seen.items():
            first, last = self.parser.attempt(pieces[0]), self.parser.attempt(pieces[-1])
            if first and last and joined(pieces[0]) != joined(pieces[-1]):
                self.usage.indexed.add(position)
                if first.kind == "number" and last.kind != "number":
                    self.size(last)
                    self._family_range(position, (first, last), _LISTED)

    def _symbol(self, name: Name, is_operand: bool, power: int | None) -> None:
        usage, text = self.usage, name.text
        if is_operand and not self._is_mention:
            usage.plain.add(text)
        usage.stems.add(name.stem)
        if name.lower and not name.upper:
            usage.subscripted.add(name.stem)
        if power is None:
            usage.unpowered.add(text)
        if not power:
            usage.odd.add(text)
        usage.has_arrays |= is_bold(name.stem) and name.stem not in MOMENTS
        usage.has_moments |= name.stem in MOMENTS and name.stem != "E"
        for position, piece in positions_of(name):
            letter = piece[0].text if len(piece) == 1 or is_offset(piece) or is_rank(piece) else ""
            if letter == "0":
                usage.from_zero.add(name.stem)
            if letter in self._bound or is_offset(piece):
                usage.indexed.add(position)
                usage.index_letters.update([letter] if letter in self._bound or letter in INDEX_LETTERS else [])
                if len(piece) == 1 and (ends := self._bound.get(letter)):
                    self._family_range(position, ends)
            elif letter:
                self._subscripts.append((position, piece[1].text if letter == "(" else letter, self.moment))

    def _family_range(self, position: Position, ends: Ends, weight: int = 1) -> None:
        """Only a sum from 0 or 1 up to a plain size may run over the whole family."""
        if ends[0].text in ("0", "1") and (ends[1].name or ends[1].kind == "number"):
            section = bisect_right(self._sections, self.moment)
            self._votes.setdefault((position, section), []).append((self.moment, ends, weight))

    def _elect_ranges(self) -> None:
        """In each section a family has the range that it is listed with, or else that most of its sums have."""
        for (position, _), votes in self._votes.items():
            general = [(ends, weight) for _, ends, weight in votes if ends[1].kind != "number"]
            scores = Counter[tuple[str, str]]()
            for ends, weight in general:
                scores[_spelt(ends)] += weight
            winner = max((ends for ends, _ in general), key=lambda ends: scores[_spelt(ends)], default=None)
            for moment, ends, _ in votes:
                self.usage.ranges.add(position, moment, winner if winner and ends[1].kind != "number" else ends)

    def _power(self, node: Syntax, is_operand: bool) -> None:
        usage, base, text = self.usage, node.parts[0], joined(node.script)
        if base.core.kind == "operator":
            return
        if text.removeprefix("-") in TRANSPOSES or text.startswith(r"\mathsf {T"):
            usage.has_arrays = True
            usage.transposed.add(base.name.text if base.name else "")
            self.visit(base)
            return
        if base.name is not None:
            usage.powered.add(base.name.text)
            usage.has_euler |= base.text == "e" and not text.isdecimal()
            usage.has_arrays |= text == "-1" and is_capital(base.name.stem) and is_operand
        self.visit(base, is_operand, even_power(node))
        if exponent := self.parser.attempt(node.script):
            self.visit(exponent)

    def _derivative(self, body: Syntax | None, variables: Sequence[Syntax], order: int) -> None:
        for variable in variables:
            if variable.is_bracket(ROUND):
                variable = variable.parts[0]
            is_square = order == 1 and even_power(variable) == 2
            written = variable if is_square or variable.name else variable.parts[0] if variable.parts else variable
            if written.is_bracket(ROUND):
                written = written.parts[0]
            self._variable_due(written, continuous=True)
            self.visit(written, is_operand=False)
            subjects = [body.items()[0]] if body and (body.name or call_in(body)) else []
            for subject in subjects:
                if (
                    subject.name
                    and symbol_in(written)
                    and len(self.usage.dependencies[subject.name.text]) < _MOST_VARIABLES
                ):
                    self.usage.dependencies[subject.name.text][joined(written.tokens)] = written
        if body is not None:
            self.visit(body, is_operand=False)

    def _row(self, items: tuple[Syntax, ...]) -> None:
        usage, in_integral = self.usage, False
        if any(item.kind == "dots" for item in items):
            self.listing(Syntax("row", "", items, ()))
        for place, item in enumerate(items):
            core = item.core
            after = items[place + 1] if place + 1 < len(items) else None
            if item.text in (r"\sum", r"\Sigma") and after is not None:
                self._bare_data(items[place + 1 :])
            if core.text in (r"\sum", r"\prod"):
                self._bind(item)
                usage.brackets_sums |= after is not None and after.kind == "group" and after.parts[0].kind == "sum"
            elif core.text in (r"\nabla", r"\partial"):
                self._gradient(item, items[place + 1 :])
            elif core.text == "lim" and (below := item.script_of("sub")) and below[0].text in COUNT_LETTERS:
                self._bound = {**self._bound, below[0].text: None}
            elif core.text == r"\otimes":
                usage.has_arrays = True
            elif core.kind == "operator":
                in_integral |= core.text.endswith("int")
                usage.has_integrals |= in_integral
                for script in (item.script_of("sub"), item.script_of("sup")):
                    if script and (limit := self.parser.attempt(script)):
                        self.visit(limit)
            elif in_integral and (variable := differential_at(items, place)):
                self._variable_due(variable, continuous=True)
                usage.integrated.add(None, self.moment, variable)
            else:
                self._factor(
                    item,
                    after,
                    place > 0
                    and (items[place - 1].core.text == r"\nabla" or bool(leibniz(items[place - 1])))
                    and after is None,
                )

    def _bare_data(self, summand: Sequence[Syntax]) -> None:
        r"""In `\sum xy`, x and y are data."""
        texts = {token.text for item in summand for token in item.tokens}
        for letter in texts.intersection("xyzXYZ") if texts.isdisjoint(("_", r"\top", "T")) else ():
            self.usage.roles[letter].add("data")

    def _factor(self, item: Syntax, after: Syntax | None, is_differentiated: bool) -> None:
        usage, outer = self.usage, self._bound
        is_called = after is not None and after.core.is_bracket(*PLAIN_BRACKETS)
        is_moment = is_bare_moment(item, after)
        usage.has_moments |= is_moment and item.text == "E" and not usage.has_arrays
        self.visit(item, is_operand=not (is_called or is_moment or is_differentiated))
        self._bound = outer
        name = item.name
        if name is not None and after is not None:
            if is_called and after.is_bracket(ROUND) and after.parts[0].name and name.text not in usage.sizes:
                usage.applied.add(name.text)
            elif is_called and after.is_bracket(ROUND) and after.parts[0].kind in ("number", "sum"):
                usage.revalued.add(name.text)
            elif is_called and after.core.parts[0].kind == "infix":
                usage.conditioned.add(name.text)
            if is_called and name.stem in MOMENTS:
                usage.under_moments.update({token.text for token in after.tokens}.intersection("UVWXYZ"))
            usage.has_moments |= is_called and (name.stem == "E" or usage.has_role(name.text, "variance"))
            usage.has_arrays |= ELEMENTARY.get(item.text) in ("trace", "det", "diag")
        if (
            item.kind == "sup"
            and joined(item.script) == "t"
            and after
            and joined(item.parts[0].tokens) == joined(after.tokens)
        ):
            usage.conventions.add("t transposes")
            usage.has_arrays = True
        if item.kind == "prime" and after is not None and is_transposing(item.parts[0], after):
            usage.primes_transpose = usage.has_arrays = True
            usage.transposed.add(item.parts[0].name.text if item.parts[0].name else "")

    def _gradient(self, operator: Syntax, after: tuple[Syntax, ...]) -> None:
        below = operator.script_of("sub")
        variable = self.parser.attempt(below) if below else None
        if variable is not None and after:
            is_bare = after[0].name is not None and (len(after) == 1 or after[1].is_bracket(ROUND))
            self._derivative(after[0] if is_bare else None, [variable], 1)

    def _bind(self, operator: Syntax) -> None:
        try:
            indices = indices_of(operator, self.parser)
        except Unreadable:
            return
        self._bound = dict(self._bound)
        if not indices and (upper := self.parser.attempt(operator.script_of("sup"))):
            self.size(upper)
        for index in indices:
            ends = (index.lower, index.upper) if index.lower and index.upper else None
            if index.upper is not None:
                self.size(index.upper)
                self.visit(index.upper, is_operand=False)
            self._bound[index.letter.text] = ends
            if ends and ends[0].text in ("0", "1") and ends[1].kind != "sum" and ends[1].text not in self._bound:
                self.usage.ranges.add(index.letter.text, self.moment, ends)


def _spelt(ends: Ends) -> tuple[str, str]:
    return ends[0].text, joined(ends[1].tokens)
