"""From a syntax tree to a draft: sums, products, slashes and scripts. Other modules read the special forms."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

from olsproof.interpret.differentials import leibniz, with_fractions
from olsproof.interpret.drafts import BARS, CROSS, DOT, Choice, Draft, over, product, quotient, total
from olsproof.interpret.names import is_bold
from olsproof.interpret.parser import Parser
from olsproof.interpret.records import Occurrence, Unreadable
from olsproof.interpret.syntax import ANGLE, PLAIN_BRACKETS, Syntax, joined, row_of
from olsproof.interpret.usage import Usage
from olsproof.interpret.vocabulary import FUNCTION_WORDS, MOMENTS, SCALAR_LETTERS, TRANSPOSES
from olsproof.read.tokens import THIN, TIGHT, Tokens
from olsproof.terms import (
    HALF,
    INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    PLUS_MINUS,
    Apply,
    Call,
    Definition,
    Entry,
    Num,
    Pow,
    Term,
    Var,
    call,
    subterms,
)

from . import calculus, functions, matrices, means, numbers, patterns, probability, sums, symbols
from .rows import Row

MAX_NESTING = 60

_WIDE_BAR = Choice("a bar evaluates all the terms before it", supported=True)
_WIDE_SLASH = Choice("a slash divides by the whole product after it", is_local=True)
_BARE_DEGREES = Choice("the degree sign is a unit")
_SIGNS: dict[str, Callable[[Term], Term]] = {
    "+": lambda term: term,
    "-": lambda term: -term,
    r"\pm": lambda term: PLUS_MINUS * term,
    r"\mp": lambda term: -(PLUS_MINUS * term),
}
_BRACKET_FUNCTIONS = {"||": BARS, r"\|\|": "norm", r"\lfloor\rfloor": "floor", r"\lceil\rceil": "ceiling"}


class Drafter:
    """Drafts one side at one moment of a document, departing from the usual reading in the `taken` choices."""

    def __init__(
        self, usage: Usage, parser: Parser, moment: int, taken: frozenset[Choice], serial: Iterator[int]
    ) -> None:
        self.usage, self.parser, self.moment = usage, parser, moment
        self.bound: dict[str, Var] = {}
        self.refutable = True
        self.doubts: set[Hashable] = set()
        self.definitions: dict[Term, Definition] = {}
        self.passed: list[tuple[Term, Term]] = []
        self.occurrences: list[Occurrence] = []
        self._taken, self._serial = taken, serial
        self._choices: dict[Choice, None] = {}
        self._depth = 0
        self._side: Syntax | None = None

    def draft(self, node: Syntax) -> Draft:
        self._side = node.core
        term = self.term(node)
        definitions, occurrences = tuple(self.definitions.values()), tuple(self.occurrences)
        return Draft(
            term,
            definitions,
            tuple(self.passed),
            tuple(self._choices),
            self.refutable,
            frozenset(self.doubts),
            occurrences,
        )

    def takes(self, choice: Choice) -> bool:
        self._choices[choice] = None
        return choice in self._taken

    def unknown_size(self) -> Var:
        return Var(f"?{next(self._serial)}", sort="size")

    def opaque(self, name: str, *args: Term) -> Apply:
        """An operator that is known only to give equal values for equal arguments."""
        self.doubts.add((name, args))
        return Apply(name, args)

    def imply(self, definition: Definition) -> None:
        self.definitions.setdefault(definition.head, definition)

    @contextmanager
    def binding(self, *variables: Var) -> Iterator[None]:
        outer = self.bound
        self.bound = {**outer, **{variable.name: variable for variable in variables}}
        try:
            yield
        finally:
            self.bound = outer

    def size(self, node: Syntax) -> Term:
        """A number of rows or columns. One that is more than arithmetic, such as |S|, is a name."""
        term = self.term(node)
        is_plain = not any(isinstance(part, Call | Apply) for part in subterms(term))
        return term if is_plain else Var(joined(node.tokens), sort="size")

    def script(self, tokens: Tokens) -> Term:
        return self.term(self.parser.parse(tokens))

    def term(self, node: Syntax) -> Term:
        if node.kind == "sum":
            last = node.parts[-1]
            *items, bar = last.parts[0].items()
            if bar.is_bar and items and len(node.parts) > 1 and self.takes(_WIDE_BAR):
                bare = Syntax("signed", last.text, (row_of(items),), last.tokens)
                return calculus.evaluated(self, total(self.summands([*node.parts[:-1], bare])), bar)
            return total(self.summands(list(node.parts)))
        if node.kind == "infix" and node.text == ",":
            return matrices.listed(self, node)
        return self.product(node.items())

    def summands(self, signed: list[Syntax]) -> list[Term]:
        if any(term.parts[0].kind == "dots" for term in signed):
            return patterns.dotted_sum(self, signed)
        terms = []
        while signed:
            first = signed.pop(0)
            operand = first.parts[0]
            terms.append(_SIGNS[first.text](self.product(operand.items(), signed)))
        return terms

    def product(self, items: Sequence[Syntax], tail: list[Syntax] | None = None) -> Term:
        if len(items) == 1 and items[0].name is not None:
            return functions.bare_function(self, items[0]) or self.operand(items[0])
        if len(items) > 1:
            if items[-1].kind == "dots" and items[-2].kind == "number" and "." in items[-2].text:
                items = items[:-1]  # more decimals
            items = with_fractions(tuple(items))
            if any(item.kind == "dots" for item in items):
                return patterns.dotted_product(self, items)
        return product(self.factors(Row(items, tail)))

    def factors(self, row: Row) -> list[Term]:
        """Everything that is left of a row. A written multiplication sign is kept as `DOT`."""
        if row.next is None or row.next.kind == "times":
            raise Unreadable(row.take().tokens[0])
        factors = [self.factor(row)]
        while (item := row.next) is not None:
            if item.is_bar:
                dots = [place + 1 for place, factor in enumerate(factors) if factor is DOT]
                start = dots[-1] if dots and not item.script_of("sup") else 0
                factors[start:] = [calculus.evaluated(self, product(factors[start:]), row.take())]
                continue
            if item.kind != "times":
                factors.append(self.factor(row))
                continue
            row.take()
            if item.text in ("/", r"\div"):
                divisor = self._divisor(row, factors[-1])
                if row.next is not None and row.next.text in (r"\cdot", r"\times") and self.takes(_WIDE_SLASH):
                    row.take()
                    divisor *= product(self.factors(row))
                factors.append(over(divisor))
            elif item.text in (r"\odot", r"\circ"):
                factors = [call("hadamard", product(factors), product(self.factors(row)))]
                self.refutable &= item.text == r"\odot"
            elif item.text == r"\otimes" or item.text in self.usage.own_operators:
                factors = [self.opaque(item.text, product(factors), product(self.factors(row)))]
            elif not any(after.kind == "times" for after in row.rest[:1]):  # a sign may be repeated after a row break
                factors += [DOT, *[CROSS] * (item.text == r"\times" and self.usage.has_arrays), self.factor(row)]
                self.refutable &= item.text not in ("*", r"\ast") or not self.usage.has_arrays
        return factors

    def _divisor(self, row: Row, dividend: Term) -> Term:
        """After a slash: the next factor, or all that are juxtaposed to it."""
        factors = [self.factor(row)]
        after = row.next
        if after is None or after.kind == "times" or after.is_bar:
            return factors[0]
        is_fraction = isinstance(dividend, Num) and isinstance(factors[0], Num)
        space = after.tokens[0].space
        is_apart = space >= THIN or (is_fraction and space != TIGHT) or self.is_operator(after)
        is_apart |= after.core.kind in ("fraction", "matrix") or (is_fraction and after.core.kind == "group")
        note = "a slash divides by " + ("all the factors after it" if is_apart else "one factor only")
        if is_apart == self.takes(Choice(note, supported=is_fraction or is_apart, is_local=True)):
            while row.next is not None and row.next.kind != "times" and not row.next.is_bar:
                factors.append(self.factor(row))
        return product(factors)

    def is_operator(self, item: Syntax) -> bool:
        """Whether an item acts on what follows it."""
        core = item.core
        if self.usage.has_moments and core.name and core.name.stem in MOMENTS:
            return True
        if core.kind == "word":
            return core.text in FUNCTION_WORDS
        return (core.kind == "operator" and core.text != r"\infty") or leibniz(core) is not None

    def factor(self, row: Row) -> Term:
        item = row.take()
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise Unreadable(item.tokens[0], f"a formula is nested more than {MAX_NESTING} deep")
        term = self._factor(item, row)
        self._depth -= 1
        return term

    def _factor(self, item: Syntax, row: Row) -> Term:
        core = item.core
        if item.kind == "number":
            if mixed := numbers.mixed_number(self, item, row.next):
                row.take()
                return mixed
            self.refutable &= not (row.next and symbols.is_unit(row.next))
            return numbers.number(self, item)
        is_trailing = row.place > 1 and row.next is None and item.kind == "word" and item.tokens[0].kind == "text"
        if is_trailing and item.name and item.name.text not in self.usage.heads:
            self.doubts.add(item.text)  # it may be a remark
        if core.text in (r"\sum", r"\prod") or (item.text == r"\Sigma" and sums.is_sigma_a_sum(self.usage, row.next)):
            return sums.big_operator(self, item, row)
        special = calculus.operation(self, item, row)
        if special is None and (core.name is not None):
            special = probability.operation(self, item, row) or functions.operation(self, item, row)
        return special or self.operand(item)

    def operand(self, node: Syntax) -> Term:
        """An item that takes nothing from the items after it."""
        if (symbol := symbols.read(self, node)) is not None:
            return symbol
        core, marks = node.peeled()
        if not marks:
            return self._atom(node)
        if core.kind == "group" and (special := self._scripted_group(core, node)):
            return special
        return self.marked(self.operand(node.parts[0]), node)

    def _scripted_group(self, group: Syntax, node: Syntax) -> Term | None:
        below = node.script_of("sub")
        if not below:
            return None
        if group.text in (".|", r".\mid") or (group.text == "[]" and (node.script_of("sup") or "=" in joined(below))):
            return calculus.evaluated(self, self.term(group.parts[0]), node)
        if node.kind != "sub":
            return None
        if group.text == ANGLE:
            return probability.average(self, group, below)
        if group.text in (r"\|\|", "||"):
            return matrices.norm(self, self.term(group.parts[0]), below)
        return None

    def marked(self, base: Term, mark: Syntax) -> Term:
        """A term under one superscript, subscript, prime, factorial or percent sign."""
        match mark.kind:
            case "sup":
                return self._raised(base, mark.script)
            case "factorial" if mark.parts[0].kind == "factorial":
                return self.opaque(r"\mathrm{doublefactorial}", base)
            case "factorial":
                return call("factorial", base)
            case "percent":
                return numbers.percent(self, base)
            case "prime":
                is_array = self.usage.primes_transpose or mark.core.kind == "matrix" or _has_bold(mark)
                return call("transpose", base) if is_array else calculus.primed(self, base, mark)
        indices = symbols.entry_indices(self, mark.script)
        self.doubts.add((base, *indices))
        return Entry(base, indices[0], indices[1] if len(indices) > 1 else ONE)

    def _raised(self, base: Term, script: Tokens) -> Term:
        text = joined(script).replace(" ", "").replace(r"\mathsf{T}", "T").replace(r"\mathbf{T}", "T")
        if text == "t" and "t transposes" in self.usage.conventions:
            return call("transpose", base)
        if text == r"\circ":
            return base if self.takes(_BARE_DEGREES) else base * PI / 180
        if text.removeprefix("-") in TRANSPOSES and not self._is_count(base, script):
            return call("transpose", Pow(base, MINUS_ONE) if text[0] == "-" else base)
        if text in ("+", "-", "*", r"\ast", r"\dagger"):
            return self.opaque(f"(\\cdot)^{{{text}}}", base)
        return Pow(base, self.script(script))

    def _is_count(self, base: Term, script: Tokens) -> bool:
        """Whether the exponent T is a number of periods, as in the discount factor γᵀ."""
        if joined(script).lstrip("-") != "T" or "T" not in self.usage.sizes:
            return False
        if isinstance(base, Var):
            return base.name in self.usage.powered | SCALAR_LETTERS and base.name.islower() and not is_bold(base.name)
        return not any(self.usage.transposed - self.usage.powered)

    def _atom(self, node: Syntax) -> Term:
        match node.kind, node.parts:
            case "number", _:
                return numbers.number(self, node)
            case "fraction", (above, below):
                return calculus.derivative_of(self, node) or quotient(self.term(above), self.term(below))
            case "root", (radicand, *degree):
                return Pow(self.term(radicand), over(self.term(degree[0])) if degree else HALF)
            case "binomial", (above, below):
                return functions.binomial(self, above, below)
            case "group", (inner,):
                return self._group(node, inner)
            case "matrix", _:
                return matrices.written_out(self, node)
            case "accent", (inner,) if inner.kind != "number":
                if node.text in (r"\bar", r"\overline"):
                    return means.mean_of(self, node, self.term(inner))
                return self.opaque(node.text + r"{(\cdot)}", self.term(inner))
            case (("row" | "sum"), _):
                return self.term(node)
            case "operator", _ if node.text == r"\infty":
                return INFINITY
        stop = node.tokens[len(node.parts[0].tokens)] if node.kind == "infix" else node.tokens[0]
        raise Unreadable(stop)

    def _group(self, node: Syntax, inner: Syntax) -> Term:
        if node.text == ANGLE:
            if inner.text != ",":
                return probability.average(self, node, ())
            if len(inner.parts) == 2:
                return call("transpose", self.term(inner.parts[0])) * self.term(inner.parts[1])
        elif node.text in _BRACKET_FUNCTIONS:
            return call(_BRACKET_FUNCTIONS[node.text], self.term(inner))
        elif node.text == r"\{\}" and inner.kind == "infix":
            raise Unreadable(node.tokens[0], "a set is not a number")
        elif node.text in PLAIN_BRACKETS or (node.text in ("(]", "[)") and inner.kind != "infix"):
            spaced = matrices.spaced_cells(inner) if node.text == "[]" and node is self._side else None
            return matrices.row_vector(self, spaced) if spaced else self.term(inner)
        raise Unreadable(node.tokens[0])

    def arguments(self, nodes: Sequence[Syntax]) -> tuple[Term, ...]:
        r"""The arguments of a function, where `x_1, \dots, x_n` is one."""
        if any(node.kind == "dots" for node in nodes):
            return tuple(patterns.along(self, list(nodes), vertical=True))
        return tuple([self.term(node) for node in nodes])

    def juxtaposed(self, items: Sequence[Syntax]) -> Term:
        return self.term(row_of(list(items)))


def _has_bold(node: Syntax) -> bool:
    return any(token.text in (r"\mathbf", r"\boldsymbol", r"\vec") for token in node.tokens)
