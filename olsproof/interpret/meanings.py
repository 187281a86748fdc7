"""Works out, once for a whole document, what its symbols mean: indices and functions, then shapes, then randomness."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, pairwise
from typing import Literal, NamedTuple

from olsproof.read.tokens import Token, Tokens
from olsproof.terms import ONE, Apply, Call, Definition, Pow, Table, Term, Var, call, free_variables, substitute

from .conventions import Conventions
from .drafting.drafter import Drafter
from .drafting.laws import law_in
from .drafting.sums import range_of
from .drafts import COLUMN, NORMAL, ROW, Choice, Draft
from .forms import call_in, symbol_in
from .lexing import letter_runs
from .names import without_accent
from .parser import RELATIONS, Parser
from .randomness import Randomness
from .records import Unreadable
from .shaping.kinds import Kind
from .shaping.shapes import Shapes
from .shaping.slots import Groups, Link
from .survey import DEFINING_SIGNS, Survey
from .syntax import Syntax, joined, row_of
from .usage import Usage

Role = Literal[
    "scalar", "vector", "row", "matrix", "square", "function", "random", "constant", "size", "integer", "data",
    "ones", "kronecker", "expectation", "variance",
]  # fmt: skip

_KINDS: dict[str, Kind] = {"scalar": "scalar", "vector": "column", "row": "row", "matrix": "matrix", "square": "matrix"}
_EQUALITIES = (*DEFINING_SIGNS, "=:", "≈", "?=", "!=")
_REALS = (r"\mathbb{R}", r"\mathbf{R}", "R", r"\mathrm{R}", r"\mathcal{R}")
_MOST_ATTEMPTS = 3
_USUAL: frozenset[Choice] = frozenset()
# The size that a vector or a matrix has by convention, if the text uses that letter and ties it to nothing else.
_USUAL_SIZES = {"n": ("y", "x", r"\varepsilon", r"\mu", r"\Sigma", "V"), "p": (r"\beta",)}


class Observation(NamedTuple):
    sides: tuple[Tokens, ...]
    signs: tuple[str, ...]


class Declaration(NamedTuple):
    symbols: Tokens
    role: Role | Literal["shape", "rows", "range"]
    values: tuple[Tokens, ...] = ()


class Meanings:
    def __init__(self, events: Sequence[Observation | Declaration], sections: list[int], conventions: set[str]) -> None:
        self.usage = Usage()
        self.usage.conventions |= conventions
        self.usage.primes_transpose = "primes transpose" in conventions
        observations = [(at, event) for at, event in enumerate(events, 1) if isinstance(event, Observation)]
        declarations = [(at, event) for at, event in enumerate(events, 1) if isinstance(event, Declaration)]
        declarations += [(at, stated) for at, event in observations for stated in _declared_by(event)]
        declarations.sort(key=lambda dated: dated[0])
        self.parser = Parser(_own_words([event for _, event in observations]))
        self.written = {side for _, event in observations for side in event.sides}
        self.serial = count()
        self._drafts: dict[tuple[Tokens, int, frozenset[Choice]], Draft | Unreadable] = {}
        self._survey(observations, declarations, sections)

        chains = [(at, chain) for at, event in observations for chain in self._chains(at, event)]
        misdeclared: list[Hashable] = []
        for _ in range(_MOST_ATTEMPTS):
            self.shapes = Shapes(self.usage, sections, self.serial)
            self.conventions = Conventions(self.usage, self.shapes)
            found = self._learn_shapes(declarations, chains, misdeclared) if self.usage.has_arrays else []
            if not found:
                break
            misdeclared += found
        sides = [[draft.term for draft in chain] for _, chain in chains]
        implied = [[made.head, made.body] for _, chain in chains for draft in chain for made in draft.definitions]
        if self.usage.has_arrays:
            self.conventions.learn(sides + [[body] for _, body in implied])
            self._guess_sizes(len(events))
        self.shapes.settle()
        ties = [[tie.head, tie.body] for tie in self.conventions.ties.values()]
        self._learn_randomness(declarations, sides + implied + ties)

    def drafter(self, moment: int, taken: frozenset[Choice] = _USUAL) -> Drafter:
        return Drafter(self.usage, self.parser, moment, taken, self.serial)

    def draft(self, tokens: Tokens, moment: int, taken: frozenset[Choice] = _USUAL) -> Draft:
        key = tokens, moment, taken
        result = self._drafts.get(key)
        if result is None:
            try:
                result = self.drafter(moment, taken).draft(self.parser.parse(tokens))
            except Unreadable as error:
                result = error
            self._drafts[key] = result
        if isinstance(result, Unreadable):
            raise result.with_traceback(None)
        return result

    def subjects(self, tokens: Tokens) -> list[Syntax]:
        r"""The symbols that a formula introduces: those of `A, B \in S` or `P = ...`, and Xᵢ for `X_1, \dots, X_n`."""
        node = self.parser.attempt(tokens) or self.parser.attempt(_before_sign(tokens))
        parts = [] if node is None else (node.parts[0] if node.is_bracket("()") else node).split(",")
        signs = [place for place, part in enumerate(parts) if part.kind == "infix"]
        if signs:
            operands = parts[signs[0]].split(*RELATIONS)
            parts = [*parts[: signs[0]], next((part for part in operands if part.kind != "number"), operands[0])]
        if any(part.kind == "dots" for part in parts) and parts[0].name and parts[0].kind in ("sub", "sup"):
            member = [
                token._replace(kind="letter", text="i") if token.kind == "number" else token
                for token in parts[0].tokens
            ]
            parts = [self.parser.attempt(tuple(member)) or parts[0]]
        return [part for part in parts if symbol_in(part) or call_in(part)]

    def symbols(self, tokens: Tokens, moment: int) -> list[Var | Apply]:
        terms = [self._attempt(node, moment) for node in self.subjects(tokens)]
        bases = [term.base if isinstance(term, Pow) else term for term in terms]
        return [term for term in bases if isinstance(term, Var | Apply)]

    def _attempt(
        self, node: Syntax | None, moment: int, read: Callable[[Drafter, Syntax], Term] = Drafter.term
    ) -> Term | None:
        with _isolated():
            return read(self.drafter(moment), node) if node else None
        return None

    def _survey(
        self,
        observations: list[tuple[int, Observation]],
        declarations: list[tuple[int, Declaration]],
        sections: list[int],
    ) -> None:
        usage = self.usage
        survey = Survey(usage, self.parser, sections)
        for survey.moment, (symbols, role, values) in declarations:
            sizes = self._sizes(values) if role == "shape" else []
            for size in sizes:
                survey.size(size)
            written = self.parser.attempt(symbols)
            if role == "range" and written and (lower := self.parser.attempt(values[0])):
                if upper := self.parser.attempt(values[1]):
                    survey.index_range(written, (lower, upper))
            elif written:
                survey.visit(written, is_operand=False)
            roles = [role] if role != "shape" else [("scalar", "vector", "matrix")[len(sizes)]]
            for node in self.subjects(symbols):
                name = symbol_in(node) or node.parts[0].name
                assert name is not None
                if symbol_in(node) or role == "function":
                    usage.roles[name.text].update(roles)
                usage.roles[name.stem].update({"data", "kronecker"}.intersection(roles))
                if role == "size":
                    survey.size(node)
            usage.has_arrays |= roles[0] in ("vector", "row", "matrix", "square", "rows", "ones")
        for survey.moment, (sides, signs) in observations:
            with _isolated():
                survey.statement([self.parser.attempt(side) for side in sides], signs)
        survey.finish()
        tokens = [token for _, (sides, _) in observations for side in sides for token in side]
        if all(set(token.text) <= {"0", "1"} for token in tokens if token.kind == "number"):
            usage.conventions.add("only ones and zeros")

    def _sizes(self, values: Sequence[Tokens]) -> list[Syntax]:
        r"""The rows and columns in `n \times p` or `\mathbb{R}^n`; none for `\mathbb{R}`."""
        nodes = [node for node in map(self.parser.attempt, values) if node]
        if nodes and nodes[0].core.text in _REALS and (nodes[0].kind != "letter" or nodes[0].text != "R"):
            above = nodes[0].script_of("sup")
            nodes = [node for node in [self.parser.attempt(above)] if node and above[0].text != "+"]
        if len(nodes) == 1:
            items = nodes[0].items()
            cuts = [place for place, item in enumerate(items) if item.kind == "times" or item.text == "x"]
            if len(cuts) == 1 and 0 < cuts[0] < len(items) - 1:
                nodes = [row_of(items[: cuts[0]]), row_of(items[cuts[0] + 1 :])]
        return [node.parts[0] if node.is_bracket("()") else node for node in nodes]

    def _chains(self, moment: int, observation: Observation) -> list[list[Draft]]:
        """The runs of readable sides that are said to be equal. A normal law is a side of its own: its density."""
        chains: list[list[Draft]] = [[]]
        node = self.parser.attempt(observation.sides[-1])
        if node is not None and (node.text == "," or (node.name is not None and not observation.signs)):
            return []  # a list of values, or a symbol that is only mentioned
        for side, sign in zip(observation.sides, ("=", *observation.signs), strict=False):
            if sign not in _EQUALITIES:
                chains.append([])
            if sign == "∼" and chains[-2] and (density := self._density(chains[-2][-1], side, moment)):
                chains.insert(-1, [density])
            elif sign not in ("∼", "∈"):
                with _isolated():
                    chains[-1].append(self.draft(side, moment))
        return [chain for chain in chains if chain]

    def _density(self, subject: Draft, side: Tokens, moment: int) -> Draft | None:
        node = self.parser.attempt(side)
        law = law_in(node) if node else None
        if law is None or law[0] != "normal":
            return None
        mean, variance = (self._attempt(parameter, moment) for parameter in law[1])
        return subject._replace(term=Call(NORMAL, (subject.term, mean, variance))) if mean and variance else None

    def _learn_shapes(
        self,
        declarations: list[tuple[int, Declaration]],
        chains: list[tuple[int, list[Draft]]],
        ignored: list[Hashable],
    ) -> list[Hashable]:
        """Returns the symbols whose declarations turn out to have been misread."""
        links: list[Link] = []
        for moment, declaration in declarations:
            for symbol in self.symbols(declaration.symbols, moment):
                if declaration.role == "rows" and isinstance(symbol, Var):
                    links += self._stack(symbol, declaration.values[0], moment)
                elif self.shapes.key(symbol) not in ignored:
                    self._declare_shape(symbol, declaration, moment)
        for moment, chain in chains:
            for pair in pairwise(chain) if len(chain) > 1 else [tuple(chain)]:
                if len(pair) > 1 or not isinstance(pair[0].term, Var):
                    links.append(
                        Link(
                            groups_of(pair),
                            moment,
                            self.shapes.key,
                            [passed for draft in pair for passed in draft.arguments],
                        )
                    )
        for learn in (self.shapes.learn_kinds, self.shapes.learn_kinds, self.shapes.learn_sizes):
            self._follow_estimates()
            for link in links:
                with _isolated():
                    self.shapes.learn_arguments(link, keeps_sizes=learn == self.shapes.learn_sizes)
                    learn(link)
        return self.shapes.misdeclared(links)

    def _estimates(self) -> list[tuple[str, str]]:
        """The name of each estimate, and of its parameter."""
        pairs = [(name, without_accent(without_accent(name), r"\tilde")) for name in sorted(self.usage.odd)]
        return [pair for pair in pairs if pair[0] != pair[1]]

    def _follow_estimates(self) -> None:
        """An estimate and its parameter are of one kind, unless the text shows otherwise."""
        for names in self._estimates():
            slots = [slot for name in names if (slot := self.shapes.slots.at((name, 0), 0))]
            kinds = [slot.kind for slot in slots if slot.kind not in (None, "scalar")]
            for slot in slots if kinds else ():
                slot.kind = slot.kind or kinds[0]

    def _declare_shape(self, symbol: Var | Apply, declaration: Declaration, moment: int) -> None:
        if declaration.role == "shape":
            sizes = [self._attempt(size, moment, Drafter.size) for size in self._sizes(declaration.values)]
            rows, columns = [*sizes, None, None][:2]
            kind: Kind = "scalar" if not sizes or rows == ONE == (columns or ONE) else "column"
            if len(sizes) == 2 and columns != ONE:
                kind = "row" if rows == ONE else "matrix"
            self.shapes.declare(symbol, moment, kind, rows, columns)
        elif declaration.role in _KINDS and symbol.name not in self.usage.applied:
            size = self.shapes.unknown() if declaration.role == "square" else None
            self.shapes.declare(symbol, moment, _KINDS[declaration.role], size, size)

    def _stack(self, matrix: Var, written: Tokens, moment: int) -> list[Link]:
        row = self._attempt(self.parser.attempt(written), moment)
        indices = [index for index in free_variables(row) if index.sort == "integer"] if row else []
        if row is None or len(indices) != 1:
            return []
        body = substitute(call("transpose", row) if isinstance(row, Var) else row, {indices[0]: ROW})
        rows = self.shapes.shape(matrix, moment)[0]
        rows = range_of(self.drafter(moment), indices[0].name, ())[1] if rows == ONE else rows
        table = Table(ROW, COLUMN, (rows, ONE), body)
        self.conventions.ties[matrix.name, 0] = Definition(matrix, table)
        return [Link([(matrix, table)], moment, self.shapes.key)]

    def _guess_sizes(self, last: int) -> None:
        sizes = self.shapes.sizes
        named = {sizes.find(size) for slot in self.shapes.slots.values() for size in slot.shape}
        for names in self._estimates():
            heights = [self.shapes.shape(Var(name), 0)[0] for name in names]
            if any(map(sizes.is_unknown, heights)):
                sizes.unify(*heights)
        for letter, owners in _USUAL_SIZES.items():
            size = Var(letter, sort="size")
            if letter in self.usage.stems and letter in self.usage.sizes | {"n"} and size not in named:
                heights = [slot.shape[0] for name in owners for slot in self.shapes.slots.recent((name, 0), last, 3)]
                for height in list(filter(sizes.is_unknown, heights))[:1]:
                    sizes.unify(height, size)

    def _learn_randomness(self, declarations: list[tuple[int, Declaration]], chains: list[list[Term]]) -> None:
        if not self.usage.has_moments:
            return

        randomness = Randomness(self.usage, partial(_is_matrix, self.shapes))
        for moment, (symbols, role, _) in declarations:
            if role in ("random", "constant"):
                names = {symbol.name + "()" * isinstance(symbol, Apply) for symbol in self.symbols(symbols, moment)}
                (randomness.names if role == "random" else randomness.constants).update(names)
        randomness.constants -= randomness.names
        randomness.learn(chains)
        self.shapes.is_random = randomness


def _is_matrix(shapes: Shapes, symbol: Var) -> bool:
    return not shapes.sizes.is_one(shapes.shape(symbol, 0)[1])


def _isolated() -> suppress:
    """Nothing is learnt from a formula that fails here. It fails again, and is reported, when its own step is read."""
    return suppress(Exception)


def groups_of(drafts: Sequence[Draft], ties: Sequence[Definition] = ()) -> Groups:
    """The sides, and then the head and body of each definition that they imply."""
    implied = dict.fromkeys([*[made for draft in drafts for made in draft.definitions], *ties])
    return [[draft.term for draft in drafts], *[(made.head, made.body) for made in implied]]


def _before_sign(tokens: Tokens) -> Tokens:
    return tokens[: next((place for place, token in enumerate(tokens) if token.text in (*RELATIONS, ":=")), 0)]


def _declared_by(observation: Observation) -> list[Declaration]:
    r"""What `x \in \mathbb{R}^n` and `X \sim \dots` declare."""
    if not observation.signs:
        return []
    (left, right), sign = observation.sides[-2:], observation.signs[-1]
    subject = observation.sides[0] if set(observation.signs[:-1]) <= set(_EQUALITIES) else left
    if sign == "∼":
        return [Declaration(subject, "random")]
    if sign != "∈":
        return []
    text = re.sub(r"\\mathrm|\\operatorname|[{} ]", "", joined(right))
    if text.startswith((r"\mathbbR", "R^", r"\mathbfR^")):
        return [Declaration(subject, "shape", (right,))]
    return [Declaration(subject, "integer")] if re.match(r"\\mathbb[NZ](?!\^[^+])", text) else []


def _own_words(observations: Sequence[Observation]) -> set[str]:
    """The runs of letters that an equation defines, such as `SE`, if one of their letters occurs nowhere else."""
    heads = set()
    for sides, signs in observations:
        if signs and signs[0] in DEFINING_SIGNS and len(sides[0]) > 1 and sides[0][1].kind == "letter":
            start, end = next(letter_runs(sides[0]), (1, 0))
            rest: Sequence[Token] = sides[0][end:]
            is_whole = (
                not rest or (rest[0].text == "_" and (len(rest) == 2 or rest[-1].text == "}")) or rest[0].text == "("
            )
            word = joined(sides[0][:end])
            if (
                start == 0
                and end > 1
                and is_whole
                and word[0] != "d"
                and word not in ("EX", "EY", "DX", "DY")
                and (end > 2 or word.isupper())
            ):
                heads.add(word)
    if not heads:
        return heads
    runs = Counter(
        joined(side[start:end]) for sides, _ in observations for side in sides for start, end in letter_runs(side)
    )
    elsewhere = {
        letter for run in runs if run not in heads and not any(word in run for word in heads) for letter in run
    }
    return {word for word in heads if not elsewhere.issuperset(word)}
