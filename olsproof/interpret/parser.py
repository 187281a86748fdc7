"""A Pratt parser from a side's tokens to its syntax tree. It reads to the end or raises `Unreadable`."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress

from olsproof.read.tokens import Token, Tokens

from .lexing import prepared
from .names import INCREMENT, NAMING_KINDS, attach_name, letter
from .records import Unreadable
from .syntax import Kind, Syntax, joined
from .vocabulary import (
    ACCENTS,
    ACRONYMS,
    BIG_OPERATORS,
    CALLED_WORDS,
    CONNECTIVES,
    DOTS,
    FONTS,
    MATRICES,
    TIMES,
    TRANSPOSES,
    WORD_COMMANDS,
    spellings,
)

MAX_DEPTH = 40
MAX_TOKENS = 5000

RELATIONS = spellings(r"= < > \le \ge \ne \in \notin \to \sim \approx \subset \subseteq \rightarrow")
_PREFIXES = spellings(r"\sum \prod \int lim exp min max argmin argmax")
_TAKE_EVENTS = spellings(r"P p \Pr \mathrm{P} \mathrm{Pr} \mathrm{Prob} \text{Pr} \text{Prob} \operatorname{Pr}")
_SIGNS = frozenset(["+", "-", r"\pm", r"\mp"])
_ROW_ENDS = _SIGNS | {"", "&", "\\\\"}
_BINDING_POWER = {
    **dict.fromkeys((r"\mid", "|", r"\|", r"\parallel", ":"), 1),
    ";": 2,
    ",": 3,
    **dict.fromkeys((r"\text{and}", r"\wedge", r"\vee", r"\land", r"\lor"), 4),
    **dict.fromkeys(RELATIONS, 5),
    **dict.fromkeys((r"\cup", r"\cap", r"\setminus", r"\backslash"), 6),
}
_SPELLING = {r"\text{and}": r"\wedge", "|": r"\mid", r"\parallel": r"\|"}
_MARKS: dict[str, Kind] = {"'": "prime", "!": "factorial", r"\%": "percent", "%": "percent"}
_PRIMES = ("'", r"\prime")
_POSTFIX_TOKENS = frozenset(["_", "^", *_MARKS])
_TWO_ARGUMENTS: dict[str, Kind] = {r"\frac": "fraction", r"\binom": "binomial"}
_LEAVES: dict[str, Kind] = {
    **dict.fromkeys(BIG_OPERATORS, "operator"),
    **dict.fromkeys(DOTS, "dots"),
    **dict.fromkeys(TIMES, "times"),
    **dict.fromkeys((r"\Delta", r"\emptyset", r"\varnothing"), "letter"),
}


class Parser:
    """Parses sides and scripts, each once. `words` are the runs of plain letters that are one name."""

    def __init__(self, words: Container[str] = ()) -> None:
        self._words = words
        self._known: dict[Tokens, Syntax | Unreadable] = {}

    def parse(self, tokens: Tokens) -> Syntax:
        result = self._known.get(tokens)
        if result is None:
            try:
                is_letter = len(tokens) == 1 and tokens[0].kind == "letter"
                result = letter(tokens[0]) if is_letter else Cursor(self.prepare(tokens)).whole()
            except Unreadable as error:
                result = error
            self._known[tokens] = result
        if isinstance(result, Unreadable):
            raise result.with_traceback(None)
        return result

    def prepare(self, tokens: Tokens) -> Tokens:
        """The tokens as a `Cursor` takes them. Raises `Unreadable` if they are beyond the limits."""
        if len(tokens) > MAX_TOKENS:
            raise Unreadable(tokens[MAX_TOKENS], f"a side has more than {MAX_TOKENS} tokens")
        if len(tokens) > MAX_DEPTH:
            _check_depth(tokens)
        return prepared(tokens, self._words) if len(tokens) > 1 else tokens

    def attempt(self, tokens: Tokens) -> Syntax | None:
        try:
            return self.parse(tokens)
        except Unreadable:
            return None


def _check_depth(tokens: Tokens) -> None:
    depth = 0
    for token in [token for token in tokens if token.kind in ("open", "close")]:
        depth += 1 if token.kind == "open" else -1
        if depth > MAX_DEPTH:
            raise _too_deep(token)


def _too_deep(token: Token) -> Unreadable:
    return Unreadable(token, f"a formula is nested more than {MAX_DEPTH} deep")


def _superscripts(script: Tokens) -> list[Tokens]:
    """The parts of a superscript that holds several, such as `*T`, `(i)2` or `-1'`."""
    texts = [token.text for token in script]
    is_indexed = (
        len(script) == 4 and texts[0] + texts[2] in ("()", "[]") and (texts[3] in TRANSPOSES or texts[3] == "2")
    )
    if len(script) > 1 and (is_indexed or (texts[0] in (*_PRIMES, "*", r"\ast", r"\star") and texts[1] != "*")):
        cut = 3 if is_indexed else 1
        return [script[:cut], *_superscripts(script[cut:])] if len(script) < MAX_DEPTH else [script]
    return (
        [script[:-1], script[-1:]]
        if len(script) > 1 and texts[-1] in _PRIMES and texts[:-1] == ["-", "1"]
        else [script]
    )


def _awaits_operand(item: Syntax) -> bool:
    return item.kind == "times" or item.text in _PREFIXES


class Cursor:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.place, self.depth, self.font = tokens, 0, 0, ""
        self.texts = [token.text for token in tokens] + [""]

    def whole(self) -> Syntax:
        if not self.tokens:
            raise Unreadable(None)
        node = self.expression()
        if self.place < len(self.tokens):
            raise Unreadable(self.tokens[self.place])
        return node

    def take(self) -> Token:
        if self.place == len(self.tokens):
            raise Unreadable(self.tokens[-1], f"the formula breaks off after `{self.texts[-2]}`")
        self.place += 1
        return self.tokens[self.place - 1]

    def node(self, kind: Kind, text: str, start: int, *parts: Syntax, script: Tokens = ()) -> Syntax:
        node = Syntax(kind, text, parts, self.tokens[start : self.place], script)
        return attach_name(node) if kind in NAMING_KINDS else node

    def infix_power(self) -> int:
        power = _BINDING_POWER.get(self.texts[self.place], 0)
        return power if power and self.tokens[self.place].kind not in ("open", "close") else 0

    def expression(self, weakest: int = 0) -> Syntax:
        start = self.place
        left = self.sum()
        while self.texts[self.place] in _BINDING_POWER and (power := self.infix_power()) > weakest:
            operator, operands = self.texts[self.place], [left]
            while self.texts[self.place] == operator and self.infix_power():
                self.place += 1
                operands.append(self.expression(power))
            left = self.node("infix", _SPELLING.get(operator, operator), start, *operands)
        return left

    def sum(self) -> Syntax:
        start = self.place
        terms: list[Syntax] = []
        while not terms or self.texts[self.place] in _SIGNS:
            begin = self.place
            sign = self.take().text if self.texts[begin] in _SIGNS else ""
            operand = self.row()
            if not sign and self.texts[self.place] not in _SIGNS:
                return operand
            terms.append(self.node("signed", sign or "+", begin, operand))
        return self.node("sum", "", start, *terms)

    def sign(self) -> Syntax:
        """The minus of `a \\cdot -b` or of `a + -b`, as a factor."""
        start, sign = self.place, self.take().text
        return self.node("sum", "", start, self.node("signed", sign, start, self.node("number", "1", start)))

    def row(self) -> Syntax:
        start, texts = self.place, self.texts
        items: list[Syntax] = []
        while True:
            if texts[self.place] in _SIGNS and (not items or _awaits_operand(items[-1].core)):
                items.append(self.sign())
            elif items and self.at_row_end():
                break
            items.append(self.item())
        if len(items) > 1:
            items = [item for item in items if item.kind != "blank"] or items[:1]
        return items[0] if len(items) == 1 else self.node("row", "", start, *items)

    def at_row_end(self) -> bool:
        text = self.texts[self.place]
        if text in _ROW_ENDS or self.tokens[self.place].kind in ("close", "end"):
            return True
        return text in _BINDING_POWER and bool(self.infix_power()) and not self.at_bar()

    def at_bar(self) -> bool:
        """Whether an evaluation bar comes next."""
        at_one = self.texts[self.place] in ("|", r"\mid") and self.tokens[self.place].kind not in ("open", "close")
        return at_one and self.texts[self.place + 1] in ("_", "^")

    def item(self) -> Syntax:
        start = self.place
        if self.texts[start] in _BINDING_POWER and self.at_bar():
            self.place += 1
            node = self.node("operator", "|", start)
        else:
            node = self.atom()
        return self.scripts(node, start) if self.texts[self.place] in _POSTFIX_TOKENS else node

    def scripts(self, node: Syntax, start: int) -> Syntax:
        marks: list[tuple[Kind, Tokens]] = []
        while (text := self.texts[self.place]) in _POSTFIX_TOKENS:
            token = self.take()
            if len(marks) > MAX_DEPTH:
                raise _too_deep(token)
            if text == "_":  # x^2_i is x_i^2
                marks.insert(sum(kind == "sub" for kind, _ in marks), ("sub", self.script()))
            elif text == "^":
                for script in _superscripts(self.script()):
                    marks.append(("prime", ()) if joined(script) in _PRIMES else ("sup", script))
            else:
                marks.append((_MARKS[text], ()))
        for kind, script in marks:
            node = self.node(kind, "", start, node, script=script)
        return node

    def script(self) -> Tokens:
        start, first = self.place, self.take()
        if first.text == "{":
            depth = 1
            while depth:
                text = self.take().text
                depth += (text == "{") - (text == "}")
            return self.tokens[start + 1 : self.place - 1]
        if first.text in _TWO_ARGUMENTS or first.text in ACCENTS or first.text in FONTS or first.text == r"\sqrt":
            self.place = start
            self.atom()
        elif first.kind in ("open", "close"):
            raise Unreadable(first)
        return self.tokens[start : self.place]

    def atom(self) -> Syntax:
        start, token = self.place, self.take()
        if token.kind == "letter" and not self.font and token.text != r"\Delta":
            return letter(token)
        if token.text == r"\Delta" and self.place < len(self.tokens) and self.tokens[self.place].kind == "letter":
            return self.node("letter", f"{INCREMENT}{self.take().text}", start)
        if token.text == r"\$" and self.place < len(self.tokens) and self.tokens[self.place].kind == "number":
            token = self.take()
        if token.kind == "letter" or (token.kind == "number" and self.font and token.text in ("0", "1")):
            return self.node("letter", f"{self.font}{{{token.text}}}" if self.font else token.text, start)
        if token.kind == "number":
            is_indicator = token.text == "1" and self.texts[self.place] == r"\{"
            return self.node("word" if is_indicator else "number", token.text, start)
        if token.kind in ("name", "text"):
            return self.word(token, start)
        if token.text in _LEAVES:
            return self.node(_LEAVES[token.text], token.text, start)
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _too_deep(token)
        node = self.compound(token, start)
        self.depth -= 1
        return node

    def word(self, token: Token, start: int) -> Syntax:
        words = token.content.replace("-", " ").replace("_", " ").replace("\\", "").replace("/", " ").split()
        if not words or len(words) > 4 or not "".join(words).isalnum() or words[0] in CONNECTIVES:
            raise Unreadable(token)
        is_power = start > 1 and self.texts[start - 2] == "^"
        after_number = start > 0 and self.tokens[start - 1].kind == "number" and not is_power
        if after_number and token.kind == "text" and self.at_row_end():
            return self.node("word", " ".join(words) + ".", start)  # a unit, even if it is spelt like min or sec
        return self.node("word", "".join(words) if words[0] == "arg" else " ".join(words), start)

    def compound(self, token: Token, start: int) -> Syntax:
        text = token.text
        if token.kind == "open":
            return self.group(token, start)
        if token.kind == "begin" and token.content in MATRICES:
            return self.matrix(token, start)
        if text in _TWO_ARGUMENTS:
            return self.node(_TWO_ARGUMENTS[text], "", start, self.atom(), self.atom())
        if text in ACCENTS:
            inner = self.atom()
            if text == r"\vec" and inner.text in ("0", "1"):
                return self.node("letter", rf"\vec{{{inner.text}}}", start)
            return self.node("accent", text, start, inner)
        if text in FONTS:
            outer, self.font = self.font, FONTS[text]
            node = self.atom()
            self.font, node.tokens = outer, self.tokens[start : self.place]
            word = "".join([part.text for part in node.tokens[2:-1]])
            is_word = len(node.parts) > 1 and word.isascii() and word.isalpha()
            if is_word and (FONTS[text] != r"\mathbf" or word in CALLED_WORDS or word in ACRONYMS):
                return self.node("word", word, start)
            return node
        if text == r"\sqrt":
            degree = self.atom().parts if self.texts[self.place] == "[" else ()
            return self.node("root", "", start, self.atom(), *degree)
        if token.kind == "command" and text[1:] in WORD_COMMANDS:
            return self.node("word", text[1:], start)
        raise Unreadable(token)

    def group(self, opening: Token, start: int) -> Syntax:
        is_empty = opening.text == "{" and self.texts[self.place] == "}"
        if opening.text != "{" and self.texts[start - 1] in _TAKE_EVENTS:
            inner = self.event()
        else:
            inner = self.node("blank", "", start) if is_empty else self.expression()
        closing = self.take()
        if closing.kind != "close" or (opening.text == "{") != (closing.text == "}"):
            raise Unreadable(closing)
        if opening.text == "{":
            return inner
        if inner.kind == "matrix" and inner.text in ("matrix", "array") and opening.text in ("(", "["):
            return self.node("matrix", "bmatrix", start, *inner.parts)
        return self.node("group", opening.text + closing.text, start, inner)

    def event(self) -> Syntax:
        """What a probability is of. It may be in words, and is then kept as it is written."""
        start, outer = self.place, (self.depth, self.font)
        with suppress(Unreadable):
            node = self.expression()
            if self.place < len(self.tokens) and self.tokens[self.place].kind == "close":
                return node
        self.place, (self.depth, self.font) = start, outer
        parts, begin, depth = [], start, 0
        while True:
            token = self.take()
            depth += (token.kind == "open") - (token.kind == "close")
            if depth < 0 or (not depth and token.kind != "close" and token.text in ("|", r"\mid")):
                if begin == self.place - 1:
                    raise Unreadable(token)
                parts.append(Syntax("event", "", (), self.tokens[begin : self.place - 1]))
                begin = self.place
            if depth < 0:
                self.place -= 1
                return parts[0] if len(parts) == 1 else self.node("infix", r"\mid", start, *parts)

    def matrix(self, opening: Token, start: int) -> Syntax:
        rows: list[list[Syntax]] = [[]]
        while True:
            while self.texts[self.place] in (r"\hline", r"\hdashline"):
                self.place += 1
            if self.texts[self.place] in ("|", r"\mid") and self.texts[self.place + 1] in ("&", "\\\\"):
                self.place += 1  # a rule between columns
            is_blank = self.texts[self.place] in ("&", "\\\\") or self.texts[self.place].startswith(r"\end")
            rows[-1].append(self.node("blank", "", self.place - 1) if is_blank else self.expression())
            token = self.take()
            if token.kind == "end":
                break
            if token.text == "\\\\":
                rows.append([])
            elif token.text != "&":
                raise Unreadable(token)
        written = [self.node("cells", "", start, *row) for row in rows if any(cell.kind != "blank" for cell in row)]
        if not written:
            raise Unreadable(opening)
        return self.node("matrix", opening.content, start, *written)
