"""Where the summands, factors, scripts and symbols of a side stand among its tokens, and how to splice there."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from olsproof.interpret.parser import Parser
from olsproof.interpret.syntax import Syntax
from olsproof.interpret.vocabulary import ACCENTS, CALLED_WORDS, FONTS, MOMENTS, TRANSPOSES
from olsproof.read.tokens import Tokens
from olsproof.repair.snippets import Key, Snippet, cut, joined, written

_TAKE_ONE_TOKEN = frozenset(("^", "_", r"\sqrt", r"\frac", r"\binom", *ACCENTS, *FONTS))


class Stretch(NamedTuple):
    start: int
    end: int


class Splice(NamedTuple):
    """The tokens of a stretch, which read `old`, give way to the `parts`. Most splices are never tried."""

    start: int
    end: int
    old: Snippet
    parts: tuple[Snippet, ...]

    @property
    def new(self) -> Snippet:
        return joined(self.parts)


class Factor(NamedTuple):
    """One item of a product. `power` is its superscript with the `^`, or its primes."""

    whole: Stretch
    core: Stretch
    power: Stretch | None
    node: Syntax
    kind: str


class Summand(NamedTuple):
    sign: int | None  # the place of its sign, if one is written
    body: Stretch
    factors: list[Factor]

    @property
    def whole(self) -> Stretch:
        return self.body if self.sign is None else Stretch(self.sign, self.body.end)


class Expression(NamedTuple):
    """A sum, of one summand or more. `role` is "side", "group", "cell", "argument", "sub" or "sup"."""

    whole: Stretch
    summands: list[Summand]
    role: str
    level: str  # "main", "sup" in an exponent, or "sub" in an index or a limit


class Layout:
    """A side that cannot be parsed has no parts."""

    def __init__(self, tokens: Tokens, parser: Parser) -> None:
        self.tokens = tokens
        self.texts = [token.text for token in tokens]
        self.expressions: list[Expression] = []
        self.symbols: list[Stretch] = []  # names with their accents and subscripts
        self.counts: list[Stretch] = []  # symbols that are the upper limit of a sum
        self.leaves: list[tuple[Stretch, str, str]] = []  # with their level, and "letter", "word" or "number"
        self.fractions: list[tuple[Stretch, Stretch]] = []
        self.matrices: list[list[list[Stretch]]] = []
        self._bare = {place for place, text in enumerate(self.texts, 1) if text in _TAKE_ONE_TOKEN}  # no braces
        self._numbers = {place for place, token in enumerate(tokens) if token.kind == "number"}
        self._all_literal = all(token.literal for token in tokens)
        self._places = {id(token): place for place, token in enumerate(tokens)}
        self._snippets: dict[Stretch, Snippet | None] = {}
        self._parser = parser
        if root := self._parser.attempt(tokens):
            self._add_expression(root, "side", "main")

    @cached_property
    def factors(self) -> list[tuple[Factor, Summand, Expression]]:
        return [
            (factor, term, whole) for whole in self.expressions for term in whole.summands for factor in term.factors
        ]

    @cached_property
    def symbol_keys(self) -> set[Key]:
        return {snippet.key for snippet in map(self.snippet, self.symbols) if snippet}

    def powers(self, accept: Callable[[Snippet], bool]) -> Iterator[Stretch]:
        for factor, _, _ in self.factors:
            if factor.power and (power := self.snippet(factor.power)) and accept(power):
                yield factor.power

    def summand_up_to(self, place: int) -> list[str]:
        """The tokens of one of the side's own summands, as far as a place in it."""
        return self.texts[self.expressions[0].summands[self.summand_at(place) - 1].whole.start : place + 1]

    def summand_at(self, place: int) -> int:
        """Which of the side's own summands a token is in."""
        return sum(summand.whole.start <= place for summand in self.expressions[0].summands)

    def texts_around(self, start: int, end: int) -> list[str]:
        """The tokens of a stretch, and of the symbol that it is part of."""
        around = next((at for at in self.symbols if at.start <= start and end <= at.end), (start, end))
        return self.texts[slice(*around)]

    def is_compound(self, at: Stretch) -> bool:
        """Whether an expression has more than one factor."""
        return any(
            whole.whole == at and sum(len(one.factors) for one in whole.summands) > 1 for whole in self.expressions
        )

    def inside(self, group: Factor) -> Expression | None:
        content = Stretch(group.core.start + 1, group.core.end - 1)
        return next((inner for inner in self.expressions if inner.whole == content and inner.role == "group"), None)

    def snippet(self, at: Stretch) -> Snippet | None:
        if at not in self._snippets:
            self._snippets[at] = cut(self.tokens, *at, self._all_literal)
        return self._snippets[at]

    def stretch(self, tokens: Tokens) -> Stretch:
        # The parser joins some tokens, such as the digits of 1{,}500, into a copy that is found by its offsets.
        first, last = self._places.get(id(tokens[0])), self._places.get(id(tokens[-1]))
        if first is None:
            first = next(place for place, token in enumerate(self.tokens) if token.start == tokens[0].start)
        if last is None:
            last = next(place for place in range(first, len(self.tokens)) if self.tokens[place].end == tokens[-1].end)
        return Stretch(first, last + 1)

    def replace(self, at: Stretch, *parts: Snippet | str | None) -> Splice | None:
        r"""None, here and below, if a part is missing or the place cannot be edited.

        An argument without braces, as in `x^2` and `\frac12`, gains them if it grows.
        """
        splice = self._splice(at, parts)
        if splice and at.start in self._bare and not _is_one_tex_token(splice.new):
            return self._splice(at, ("{", *parts, "}"))
        return splice

    def prepend(self, at: Stretch, *parts: Snippet | str | None) -> Splice | None:
        if at.start in self._bare:
            return self.replace(at, *parts, self.snippet(at))
        first = Stretch(at.start, at.start + 1)
        anchor = first if self.snippet(first) else at
        return self._splice(anchor, (*parts, self.snippet(anchor)))

    def append(self, at: Stretch, *parts: Snippet | str | None) -> Splice | None:
        if at.start in self._bare:
            return self.replace(at, self.snippet(at), *parts)
        last = Stretch(at.end - 1, at.end)
        anchor = last if self.snippet(last) and self.texts[last.start] != "}" else at
        return self._splice(anchor, (self.snippet(anchor), *parts))

    def remove(self, at: Stretch) -> Splice | None:
        return None if at.start in self._bare else self._splice(at, ())

    def _splice(self, at: Stretch, parts: tuple[Snippet | str | None, ...]) -> Splice | None:
        old = self._snippets.get(at) or self.snippet(at)
        new = tuple([written(part) if isinstance(part, str) else part for part in parts if part is not None])
        if old is None or len(new) < len(parts):
            return None
        start, end = at
        is_by_number = start - 1 in self._numbers or end in self._numbers
        return None if is_by_number and self._runs_digits_together(at, new) else Splice(start, end, old, new)

    def _runs_digits_together(self, at: Stretch, new: tuple[Snippet, ...]) -> bool:
        """Whether two numbers would be read as one, as `2` for `i` in `y_{i1}` would."""
        if at.start in self._bare:
            return False
        before = at.start - 1 in self._numbers and at.start - 1 not in self._bare
        row = [before, *[token.kind == "number" for part in new for token in part.tokens], at.end in self._numbers]
        return all(row[:2]) or all(row[-2:])

    def _add_expression(self, node: Syntax, role: str, level: str) -> None:
        if node.kind == "blank":
            return
        if node.kind == "infix":
            for part in node.parts:
                self._add_expression(part, "argument" if role == "group" else role, level)
            return
        expression = Expression(self.stretch(node.tokens), [], role, level)
        self.expressions.append(expression)
        for term in node.parts if node.kind == "sum" else (node,):
            start, end = self.stretch(term.tokens)
            body = term.parts[0] if term.kind == "signed" else term
            sign = start if term.kind == "signed" and self.texts[start] == term.text else None
            factors = [self._add_factor(item, level) for item in body.items()]
            expression.summands.append(Summand(sign, Stretch(start + (sign is not None), end), factors))

    def _add_factor(self, node: Syntax, level: str) -> Factor:
        whole, core = self.stretch(node.tokens), node.core
        power = None
        for mark in node.marks():
            if mark.script:
                script = self.stretch(mark.script)
                is_transpose = mark.kind == "sup" and mark.script[-1].text in TRANSPOSES and len(mark.script) <= 2
                if not is_transpose and (inner := self._parser.attempt(mark.script)):
                    is_index = level == "sub" or mark.name or core.text in (r"\sum", r"\prod")
                    if is_index and mark.kind == "sup" and not mark.name and inner.name:
                        self.counts.append(script)
                    self._add_expression(inner, mark.kind, "sub" if is_index else mark.kind)
                if mark.kind == "sup" and not mark.name:
                    braced = self.texts[script.start - 1] == "{"
                    power = Stretch(script.start - 1 - braced, script.end + braced)
            elif mark.kind == "prime" and "'" in self.texts[whole.start : whole.end]:
                place = whole.end - 1 - self.texts[whole.start : whole.end][::-1].index("'")
                power = Stretch(place, place + 1)
        factor = Factor(whole, self.stretch(core.tokens), power, node, _kind_of(core))
        if core.name and level != "sub" and factor.kind != "word":
            self.symbols.append(Stretch(whole.start, power.start) if power and power.end == whole.end else whole)
        self._add_inside(core, level)
        return factor

    def _add_inside(self, core: Syntax, level: str) -> None:
        if core.kind in ("letter", "word", "number"):
            self.leaves.append((self.stretch(core.tokens), level, _kind_of(core)))
        elif core.kind == "matrix":
            rows = [[cell for cell in row.parts if cell.kind != "blank"] for row in core.parts]
            self.matrices.append([[self.stretch(cell.tokens) for cell in row] for row in rows])
            for cell in (cell for row in rows for cell in row):
                self._add_expression(cell, "cell", level)
        elif core.kind == "accent" and core.name:
            self._add_inside(core.parts[0].core, level)
        elif core.kind in ("sum", "row", "infix"):
            self._add_expression(core, "argument", level)
        else:
            if core.kind == "fraction" and all(part.kind != "blank" for part in core.parts):
                top, bottom = (self.stretch(part.tokens) for part in core.parts)
                self.fractions.append((top, bottom))
                self._bare |= {part.start for part in (top, bottom) if self.texts[part.start - 1] != "{"}
            for part in core.parts:
                self._add_expression(part, "group" if core.kind == "group" else "argument", level)


@lru_cache(maxsize=16)
def layout_of(tokens: Tokens, parser: Parser) -> Layout:
    return Layout(tokens, parser)


def _kind_of(core: Syntax) -> str:
    """As the parser has it, but a "word" is the name of a function, however spelt, and RSS is a "letter"."""
    if core.name is None or core.kind == "accent":
        return core.kind
    return "word" if core.name.stem in MOMENTS or (core.kind == "word" and core.text in CALLED_WORDS) else "letter"


def _is_one_tex_token(snippet: Snippet) -> bool:
    if len(snippet.tokens) != 1:
        return False
    return len(snippet.text) == 1 or (snippet.text[0] == "\\" and snippet.text[1:].isalpha())
