r"""Blank out what LaTeX does not typeset as text or maths: comments, verbatim code, pictures and `\iffalse`."""

from __future__ import annotations

import re

_VERBATIM = (
    r"verbatim|Verbatim|lstlisting|minted|alltt|comment|filecontents|tikzpicture|pspicture|Sinput|Soutput|knitrout"
    r"|pycode|python|algorithmic|algorithm"
)
_UNPRINTED = (
    r"(?P<comment>%[^\n]*+(?:\n(?![ \t]*+\n))?)"
    rf"|\\begin\{{(?P<name>(?:{_VERBATIM})\*?)\}}.*?(?:\\end\{{(?P=name)\}}|\Z)"
    r"|\\(?:verb\*?|lstinline(?:\[[^]\n]{0,200}\])?|mintinline\{\w*\})"
    r"(?:\{[^}\n]{0,500}\}|(?P<mark>[^A-Za-z\s])[^\n]{0,500}?(?P=mark))"
    r"|\\(?:url|href|path)\{[^{}\n]*+\}(?!\{)|(?<=\\href\{)[^{}\n]++"
    r"|(?<![^\n])<<[^\n]{0,500}>>=.*?(?:\n@|\Z)"
    r"|(?P<kept>\\[%\\])"
)
_CONDITIONAL = r"\\(?:newif\s*\\if\w+|let\s*\\\w+\s*=?\s*\\if\w+|(if0|if[A-Za-z@]*+|else|fi)(?![A-Za-z]))"
# Commands whose names start with "if" and that no `\fi` ends.
_NO_CONDITIONALS = ("iff", "ifthenelse", "iftoggle", "ifbool", "ifdef", "ifundef", "ifstrequal", "ifstrempty")


def printed_text(text: str, switched_off: set[str]) -> tuple[str, list[tuple[int, int]]]:
    """The text with every offset kept, and the stretch of each comment that speaks to olsproof.

    `switched_off` has the conditionals that are known to be false, and takes those that this text makes so.
    """
    comments = []

    def blank(match: re.Match[str]) -> str:
        if match["comment"] and "olsproof" in match[0].lower():
            comments.append(match.span())
        return match[0] if match["kept"] else " " * len(match[0])

    text = re.sub(_UNPRINTED, blank, text, flags=re.DOTALL)
    switches = re.findall(r"\\([A-Za-z]{1,40})(true|false)\b", text)
    switched_off.update(f"if{name}" for name, value in switches if value == "false")
    switched_off.difference_update(f"if{name}" for name, value in switches if value == "true")
    return _without_false_branches(text, {"iffalse", "if0", *switched_off}), comments


def _without_false_branches(text: str, false: set[str]) -> str:
    if r"\if" not in text:
        return text
    opened: list[tuple[str, int | None]] = []  # each open conditional, and where its hidden branch starts
    hidden: list[tuple[int, int]] = []
    for match in re.finditer(_CONDITIONAL, text):
        word = match[1]
        if word in ("else", "fi") and opened:
            test, start = opened.pop()
            if start is not None:
                hidden.append((start, match.end()))
            if word == "else":
                opened.append(("", match.start() if test == "iftrue" else None))
        elif word and word.startswith("if") and word not in _NO_CONDITIONALS:
            opened.append((word, match.start() if word in false else None))
    pieces, done = [], 0
    for start, end in sorted(hidden):
        if start >= done:
            pieces += [text[done:start], " " * (end - start)]
            done = end
    return "".join([*pieces, text[done:]])
