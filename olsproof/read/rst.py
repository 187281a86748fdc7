"""Scan reStructuredText: the `math` directive and role, and dollars as Sphinx extensions allow them."""

from __future__ import annotations

import re

from olsproof.read.asides import ADMONITIONS
from olsproof.read.blocks import PASSAGES, Reading
from olsproof.read.delimiters import TEX_OPENER, TextScanner
from olsproof.read.source import Source

_INLINE = re.compile(rf"\n+|``|(?::math:)?`|::[ \t]*$|{TEX_OPENER}", re.MULTILINE)
_EXPLICIT = re.compile(
    r"([ \t]*+(?:(?:[-*+]|#\.|\d+\.) ++)?)(?:\.\.(?:[ \t]++(?:([\w:-]+)::)?|$)|(>>> ))", re.MULTILINE
)
_UNDERLINE = re.compile(r"\n(([-=~^\"#*+'`.:_])\2{2,}+)[ \t]*+$", re.MULTILINE)
_NOT_PROSE = (
    "code", "code-block", "sourcecode", "literalinclude", "raw", "plot", "nbplot", "ipython", "doctest", "testcode",
    "testoutput", "testsetup", "jupyter-execute", "parsed-literal", "highlight", "image", "toctree", "index", "tikz",
)  # fmt: skip


class RstScanner(TextScanner):
    inline = _INLINE
    markup = re.compile(r"\*+|(?m:^([-=~^\"#+])\1{2,}+$)")

    def __init__(self, source: Source, reading: Reading) -> None:
        super().__init__(source, reading)
        self._underlines: list[str] = []  # in the order of their first use, which gives the levels
        self._maths_by_default = False

    def line(self, start: int) -> int:
        text, end = self.text, self.line_end(start)
        if explicit := _EXPLICIT.match(text, start):
            return self._explicit(explicit, end)
        underline = _UNDERLINE.match(text, end)
        if underline and text[start:end].strip() and underline[1] != text[start:end]:
            if underline[2] not in self._underlines:
                self._underlines.append(underline[2])
            level = self._underlines.index(underline[2]) + 1
            return self.heading(start, underline.end(), "section", text[start:end], level)
        lead = re.compile(r"\*\*?(\w+)[^*\n]{0,80}\*\*?[.:]?").match(text, start)
        if lead and (kind := PASSAGES.get(lead[1].lower())):
            return self.heading(start, lead.end(), kind, lead[0].strip("*.:"))
        return start

    def _block_end(self, line_end: int, indent: int) -> int:
        """The end of the lines below that are indented further."""
        block = re.compile(rf"(?:(?:\n[ \t]*+(?=\n))*+\n(?: {{{indent + 1}}}| *+\t).*+)*+").match(self.text, line_end)
        assert block  # it may be empty
        return block.end()

    def _explicit(self, match: re.Match[str], line_end: int) -> int:
        """A directive, a comment or a doctest."""
        start, after, name = match.start(), match.end(), (match[2] or "").rpartition(":")[2].lower()
        argument = self.text[after:line_end].strip()
        if match[3]:
            return self.hide(start, self.paragraph_end(start))
        if kind := PASSAGES.get(name):
            return self.heading(start, line_end, kind, argument)
        if name == "default-role":
            self._maths_by_default = argument == "math"
        elif name == "include":
            self.include(argument, start, line_end)
        elif name == "math":
            return self._equations(start, after, self._block_end(line_end, len(match[1])))
        elif name in _NOT_PROSE:
            return self.hide(start, self._block_end(line_end, len(match[1])), True)
        elif not name and not argument.startswith("["):
            end = self._block_end(line_end, len(match[1]))
            return self.comment((start, end), (after, end))
        elif (not name or name in ADMONITIONS or name == "figure") and not self.asides.at(start):
            self.asides.open_box(self.text, start, self._block_end(line_end, len(match[1])))
        return self.hide(start, after)

    def _equations(self, start: int, after: int, end: int) -> int:
        options = re.compile(r"(?:\s*?\n[ \t]++:[\w-]++:.*+)*+").match(self.text, after, end)
        assert options  # it may be empty
        labels = tuple(re.findall(r":(?:label|name): *(.*\S)", options[0]))
        return self.equations((start, end), (options.end(), end), labels)

    def span(self, match: re.Match[str]) -> int:
        opener, (start, after) = match[0], match.span()
        if opener.startswith("::"):
            line = self.text[self.text.rfind("\n", 0, start) + 1 : start]
            return self.hide(start + 1, self._block_end(after, len(line) - len(line.lstrip())))
        if not opener.endswith("`") or opener[0] == "\\":
            return self.tex(opener, start)
        end = self.closing_in_paragraph("``" if opener == "``" else "`", after)
        if end is None:
            return after
        if opener == "``":
            return self.hide(start, end.end())
        has_suffix = self.text.startswith(":math:", end.end())
        has_other_role = self.text[start - 1 : start] == ":" or self.text.startswith(("_", ":"), end.end())
        if opener != "`" or has_suffix or (self._maths_by_default and not has_other_role):
            return self.maths((start, end.end() + 6 * has_suffix), (after, end.start()), display=False)
        return end.end()
