"""The text of one formula to its tokens and statements."""

from __future__ import annotations

import re

from olsproof.read.canonical import canonical
from olsproof.read.definitions import DEFINERS
from olsproof.read.document import Maths
from olsproof.read.lexer import lex, made
from olsproof.read.limits import FORMULA_CHARACTERS, LimitError
from olsproof.read.macros import Macros
from olsproof.read.source import Source
from olsproof.read.statements import statements_of
from olsproof.read.tokens import Tokens
from olsproof.read.vocabulary import OPERATORS, UNARY_OPERATORS

_LONGEST_JOINED = 1000  # tokens; each join splits the whole again
_DEFINER = re.compile(r"\\(?:global|long|" + "|".join(name[1:] for name in sorted(DEFINERS)) + ")(?![A-Za-z])")


def tokenize(text: str, macros: Macros | None = None) -> Tokens:
    """The canonical tokens of a snippet of LaTeX, with offsets into the snippet. Raises `LimitError`."""
    return _tokens(text, Source("", text), 0, macros or Macros())


def read_formula(text: str, macros: Macros | None = None, path: str = "") -> Maths:
    r"""A formula that stands in no document.

    >>> [sign.operator for sign in read_formula(r"a = b \leq c").statements[0].signs]
    ['=', '≤']
    """
    source = Source(path, text)
    return maths_at(source, 0, source.text, macros or Macros())


def maths_at(
    source: Source, start: int, text: str, macros: Macros, display: bool = True, labels: tuple[str, ...] = ()
) -> Maths:
    """The formula at an offset of a source. `text` is its text there, with comments and markup blanked out."""
    end = start + len(text)
    try:
        tokens = _tokens(text, source, start, macros)
    except LimitError as error:
        return Maths(source, start, end, display, (), (), str(error))
    return Maths(source, start, end, display, statements_of(tokens, labels), tokens)


def continued(first: Maths, second: Maths) -> Maths | None:
    """Two formulas as one, if the author broke a side between them: `$$a = b$$ $$+ c$$`."""
    if first.source is not second.source or first.aside != second.aside:
        return None
    if not (first.statements and second.statements) or len(first.tokens) + len(second.tokens) > _LONGEST_JOINED:
        return None
    last, following = first.statements[-1], second.statements[0]
    end, start = last.sides[-1][-2:], following.sides[0][:1]
    is_a_quiz = len(last.signs) == 1 and not following.sides[-1]  # `$2 + 3 =$ $4 + 5 =$`
    is_open = end[-1].text in OPERATORS and end[0].text not in ("^", "_") if end else not is_a_quiz
    carries_on = (
        bool(start) and start[0].text in OPERATORS and not (following.signs and start[0].text in UNARY_OPERATORS)
    )
    if not (last.signs and (is_open or carries_on)):
        return None
    tokens = (*first.tokens, made(r"\\", second.tokens[0]), *second.tokens)
    labels = (*last.labels, *following.labels)
    return first._replace(end=second.end, statements=statements_of(tokens, labels), tokens=tokens)


def take_definitions(text: str, macros: Macros) -> str:
    """Learn the macros that a text defines, and return it with their definitions blanked out."""
    pieces, done = [], 0
    while match := _DEFINER.search(text, done):
        end = macros.define(match[0], text, match.end()) if match[0] in DEFINERS else match.end()
        pieces += [text[done : match.start()], " " * (end - match.start())]
        done = end
    return "".join([*pieces, text[done:]])


def _tokens(text: str, source: Source, start: int, macros: Macros) -> Tokens:
    text = take_definitions(text, macros)
    if len(text.strip()) > FORMULA_CHARACTERS:
        raise LimitError(f"longer than the limit of {FORMULA_CHARACTERS:,} characters")
    return canonical(macros.expand(lex(text, source, start)))
