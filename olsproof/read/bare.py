"""Lines of maths with no delimiters, as text copied from a web page has them, told from prose, titles and code."""

from __future__ import annotations

import re

from olsproof.read.delimiters import without_words

_SIGN = r"[=<>≤≥≈≠∝]|\\(?:leq?|geq?|neq?|approx|propto|equiv|sim|in|coloneqq|Rightarrow|implies|iff)(?![A-Za-z])"
_STATEMENT = (
    r"\s*+(?:(?:import|def|class|return|elif|library|function|var|const|print|#include)\b[ (][^\n]{0,200}?[\w:;){]$"
    r"|from \S+ import |>>> |[\w.$\[\]]++ *+(?:<-|[-+*/]=) )"
)
_EXPRESSION = (
    r"[^\\\n]*?(?:(?<![\w.])[A-Za-z_]\w*+\.[A-Za-z_]\w++\(|\w ?\*\* ?\d| == )"
    r"|[\w.$\[\], ]++= *+[^\\\n]*?(?:\w\$\w|[a-z]_[a-z]{2}|;$|  # )"
)
_OPENS_WITH_WORDS = re.compile(r"[A-Za-z ,]{0,200}?(?!tanh)[a-z]{4} [a-z]{2}")
_TITLE = r"(\w[^\n=,;，；。]{0,60}(?<![\s.:?!：？！$])(?<!\\\))) *+\n(?:[ \t]*+\n)++(\w)"
_FUNCTIONS = r"(?:sin|cos|tanh?|exp|log|max|min|det|Var|Cov)(?![a-z])"
_GOES_ON = r"(?:\\\\|[-+=*/({&]|\\(?:cdot|times))\s*$"
_CARRIES_ON = r"\s*+(?:[=+&≤≥≈]|\\(?:label|tag|leq?|geq?|approx|propto|times|cdot|end)(?![A-Za-z])|\\\\|-[^=]*$)"


def is_code(line: str) -> bool:
    line = line[:500]
    return bool(re.match(_STATEMENT, line) or (re.search("[(*=]", line) and re.match(_EXPRESSION, line)))


def bare_formula_end(text: str, start: int, needs_command: bool) -> int | None:
    """Where the formula ends that starts a line at `start`, if one does."""
    line = _line(text, start)
    if not _is_maths(line) or (needs_command and not re.search(r"\\[A-Za-z]{2}", line)):
        return None
    end, depth = start + len(line), _depth(line)
    if "\\" not in line and "^" not in line and line.isascii() and _among_code(text, start, end):
        return None
    is_long = False
    while end < len(text):
        following = _line(text, end + 1)
        joined = depth > 0 or re.search(_GOES_ON, line[-20:]) or re.match(_CARRIES_ON, following)
        if not following.strip() or not joined or not (depth > 0 or _is_maths(following)):
            break
        line, end, depth = following, end + 1 + len(following), depth + _depth(following)
        is_long = True
    return end if is_long or re.search(_SIGN, line) else None


def is_title(text: str, start: int) -> bool:
    """A short line with no full stop, between empty lines, that leads to a new sentence and not to a formula."""
    match = re.compile(_TITLE).match(text, start)
    if match is None or match[1][0].islower() or match[2].islower():
        return False
    return not is_code(match[1]) and not _is_maths(match[1]) and not _is_maths(_line(text, match.start(2)))


def _line(text: str, start: int) -> str:
    end = text.find("\n", start)
    return text[start:end] if end >= 0 else text[start:]


def _depth(line: str) -> int:
    return (
        line.count(r"\begin")
        - line.count(r"\end")
        + len(re.findall(r"(?<!\\)\{", line))
        - len(re.findall(r"(?<!\\)\}", line))
    )


def _is_maths(line: str) -> bool:
    """No word stands outside a command or a subscript, and nothing marks it as a list, a table or code."""
    if _OPENS_WITH_WORDS.match(line):
        return False
    if re.match(r"\s*+(?:[-*>|]\s|\d+[.)]\s|[-=_*~\s]*+$|<)", line) and not re.match(r"\s*+- [^=]*\\", line):
        return False
    rest = re.sub(rf"[_^]\{{[\w, ]*\}}|{_FUNCTIONS}", "\0", without_words(line))
    if re.search(r"[$`#\"@]|(?<!\\)\\[][()]|[^\x00-\u2e7f\u3000-\u303f\uff00-\uffef\U0001d400-\U0001d7ff]", rest):
        return False
    shortest = 4 if "\0" in rest else 3
    word = rf"[A-Za-z][a-z]{{{shortest - 1}}}|(?i:\b(?:and|the|for|let|so|if|is|of|or|we|to|in|as|but|now|set|put)\b )"
    return not re.search(word, rest) and not is_code(line)


def _among_code(text: str, start: int, end: int) -> bool:
    before = text[max(start - 200, 0) : max(start - 1, 0)].rpartition("\n")[2]
    neighbours = (before, _line(text, end + 1))
    looks_like_code = re.match(r"\s|.*[\[;]", text[start:end]) is not None
    return looks_like_code or any(
        is_code(line) or re.match(r"\s*\w+ = .*[a-z]{3}\(", line[:200]) for line in neighbours
    )
