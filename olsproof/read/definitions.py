r"""Read the definition of a macro from text: `\newcommand`, `\def`, `\let`, `\DeclareMathOperator` and their kin."""

import re
from typing import NamedTuple

from olsproof.read.vocabulary import commands

_NEW_COMMAND = commands("newcommand renewcommand providecommand DeclareRobustCommand")
_DOCUMENT_COMMAND = commands("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand")
_DEF = commands("def gdef edef xdef")
DEFINERS = _NEW_COMMAND | _DOCUMENT_COMMAND | _DEF | commands("let DeclareMathOperator DeclarePairedDelimiter")

_NAME = re.compile(r"(\*?)\s*+(?:\{\s*+(\\(?:[A-Za-z@]++|.))\s*+\}|(\\(?:[A-Za-z@]++|.)))")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


class Macro(NamedTuple):
    body: str
    parameters: int = 0
    default: str | None = None  # of the first parameter, if that is optional
    primitive: bool = False  # the body is a built-in command, whatever that name is made to mean later
    starred: bool = False  # a star after the name only changes sizes


class Definition(NamedTuple):
    name: str
    macro: Macro | None  # None for a form that is not understood; the name then has no known meaning
    end: int
    overrides: bool
    is_local: bool  # it ends with the group that it is in


class Arguments:
    """Takes the arguments that follow a command in a text. `at` is where the last one ended."""

    def __init__(self, text: str, at: int) -> None:
        self.text = text
        self.at = at

    def match(self, pattern: str) -> str | None:
        """The first group of a pattern, if that comes next."""
        match = re.compile(r"\s{0,200}+" + pattern, re.DOTALL).match(self.text, self.at)
        if match:
            self.at = match.end()
        return match and match[1]

    def option(self) -> str | None:
        return self.match(r"\[((?:[^][{}]|\{[^{}]{0,200}+\}){0,200}+)\]")

    def group(self) -> str | None:
        """What is between the next braces. A brace that is never closed takes the rest of the text, as in TeX."""
        if self.match(r"(\{)") is None:
            return None
        start, depth = self.at, 1
        for brace in _BRACE.finditer(self.text, start):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if depth == 0:
                self.at = brace.end()
                return self.text[start : brace.start()]
        self.at = len(self.text)
        return self.text[start:]

    def group_or_token(self) -> str:
        group = self.group()
        return self.match(r"(\\[A-Za-z@]+|\\?.)") or "" if group is None else group


def macro_of(body: str, default: str | None = None) -> Macro:
    """A macro with as many parameters as its body uses."""
    return Macro(body, max(map(int, re.findall(r"#([1-9])", body)), default=0), default)


def read_definition(definer: str, text: str, at: int) -> Definition | None:
    """The definition that one of the `DEFINERS` makes, if a name follows it at `at`."""
    head = _NAME.match(text, at)
    if head is None:
        return None
    arguments = Arguments(text, head.end())
    macro = _macro(definer, arguments)
    is_global = definer in (r"\gdef", r"\xdef") or text.endswith(r"\global", 0, at - len(definer))
    return Definition(head[2] or head[3], macro, arguments.at, definer != r"\providecommand", not is_global)


def _macro(definer: str, arguments: Arguments) -> Macro | None:
    if definer in _NEW_COMMAND:
        count = arguments.match(r"\[\s*(\d)\s*\]")
        default = arguments.option() if count else None
        return Macro(arguments.group_or_token(), int(count or 0), default)
    if definer in _DEF:
        parameters = (arguments.match(r"([^{}]{0,80})") or "").strip()
        body = arguments.group() or ""
        return Macro(body, len(parameters) // 2) if re.fullmatch(r"(#\d)*", parameters) else None
    if definer in _DOCUMENT_COMMAND:
        signature = re.fullmatch(r"(?:O\{([^{}]*)\})?(m*)", (arguments.group() or "").replace(" ", ""))
        body = arguments.group() or ""
        return signature and Macro(body, len(signature[2]) + (signature[1] is not None), signature[1])
    if definer == r"\let":
        arguments.match("(=)")
        return Macro(arguments.group_or_token(), primitive=True)
    if definer == r"\DeclareMathOperator":
        return Macro(rf"\operatorname{{{arguments.group_or_token()}}}")
    return Macro(rf"\left{arguments.group_or_token()} #2\right{arguments.group_or_token()}", 2, "", starred=True)
