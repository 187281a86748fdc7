"""Scan Markdown, with what MyST, Quarto, R Markdown and Jupyter add to it, and plain text."""

from __future__ import annotations

import re

from olsproof.read import front_matter
from olsproof.read.asides import ADMONITIONS
from olsproof.read.bare import bare_formula_end, is_code, is_title
from olsproof.read.blocks import PASSAGES, Reading, blanked
from olsproof.read.delimiters import TEX_OPENER, TextScanner
from olsproof.read.formula import take_definitions
from olsproof.read.source import Source

_LINE = re.compile(
    r"(?P<quote>(?:[ \t]*+>)*+)(?P<indent>[ \t]*+)(?P<item>(?:[-*+]|\d{1,9}[.)])[ \t]++)?"
    r"(?:(?P<fence>`{3,}+(?![^`\n]*+`)|~{3,}+|:{3,}+)|(?P<hashes>#{1,6}+)[ \t]|(?P<percent>%)"
    r"|(?P<link_comment>\[[^]\n]*+\]:[ \t]*+(?:#|<>)[ \t]++[(\"'])|(?P<lead>(?:\*\*?|__?)?(?P<word>[^\W\d_]{1,12}+)))?"
)
_INLINE = re.compile(
    rf"\n(?:\n(?=\n))*+|`+|<!--|<(?i:pre|code|script|style|del|strike|s(?=>)|details|aside|figcaption|tr)\b|~~(?=\S)"
    rf"|\{{%|\{{\{{<|!\[|\^\[|{TEX_OPENER}"
)
_UNDERLINE = re.compile(r"\n(?:(={3,}+)|-{3,}+) *+$", re.MULTILINE)
# Below these, as below a list item, indented text is no code.
_CONTAINER = re.compile(r"!!!|\?\?\?|===|<|: |\[\^|\(?(?:[A-Za-z#@]|[ivx]+|\d+)[.)] ")
_MATHS_SCRIPT = r"\s++type=[\"']math/tex[^<>]{0,80}>"  # as kramdown and MathJax 2 write maths
_LEAD_END = r"[ \d.]{0,12}(?:[(（][^()（）\n$]{0,80}[)）])?"
_LABEL_AFTER = r"[ \t]*+(?:\{#([^{}\s]++)[^{}\n]*+\}|[(（]([\w:.-]++)[)）](?=[ \t]*+$))|\s{0,3}:eqlabel:`([^`\n]++)`"
_PROSE_DIRECTIVES = ADMONITIONS | {"card", "div", "tab-set", "tab-item", "=latex", "=tex"}
_ASIDE_TAGS = ("details", "aside", "figcaption", "tr")
_TABLE_RULE = r"\n[ \t>]*+\|?(?: *+:?-++:? *+\|)++(?: *+:?-++:?)? *+$"
# Each aside that a line opens, to its end: a footnote, an admonition of MkDocs, an alert of GitHub.
_ASIDE = (
    r"\[\^[^]\n]++\]:.*+(?:\n(?!\[\^)\S.*+|\n++[ \t].*+)*+"
    r"|(?:!!!|\?\?\?).*+(?:\n++[ \t].*+)*+|\[!\w++\].*+(?:\n *+>.*+)*+"
)
_BRACKETED = r"(?:\$[^$]{1,500}+\$|\[[^][]{0,500}+\]|[^][\n]|\n(?!\n)){0,2000}+\]"


class MarkdownScanner(TextScanner):
    inline = _INLINE
    markup = re.compile(r"\*+|(?<!\w)__?(?=\w)|(?<=[^\W_])__?(?!\w)|(?m:^(?:[ \t]*+>)++)|</?[A-Za-z][^<>\n]{0,200}>")

    def __init__(self, source: Source, reading: Reading, plain: bool = False) -> None:
        super().__init__(source, reading)
        self.plain = plain
        self._fences: list[tuple[str, str]] = []  # each open directive's fence, and the passage that it holds
        self._callout_depth = 0  # the number of open fences, up to the one that opened an aside
        self._table_end = 0
        self._in_list = False
        self._is_quoted = False
        self._after_blank = True

    def header(self) -> int:
        end = re.match(r"--- *\n", self.text) and self.find(r"^(?:---|\.\.\.)[ \t]*$", 4)
        if not end or not re.match(r"\s*(?:#.*\s+)?[\w\"'-]+:", header := self.text[4 : end.start()]):
            return 0
        macros = self.reading.macros
        self.reading.title = self.reading.title or front_matter.title_of(header)
        front_matter.learn_configured_macros(header, macros)
        take_definitions(front_matter.unquoted(header), macros)
        for name in front_matter.header_files(header):
            self.reading.includes.read([name], self.source.span(0, 3), self._learn_definitions)
        return self.add(None, 0, end.end())

    def _learn_definitions(self, source: Source) -> None:
        take_definitions(re.sub(r"(?<!\\)%.*", "", source.text), self.reading.macros)

    def line(self, start: int) -> int:
        text, end = self.text, self.line_end(start)
        match = _LINE.match(text, start)
        assert match  # every part is optional
        content = match.end("indent")
        after_blank, self._after_blank = self._after_blank, content == end
        self._is_quoted = bool(match["quote"])
        if content == end:
            return end
        indent = self.source.text[match.start("indent") : content]  # no-break spaces indent prose, and not code
        is_indented = indent.isascii() and len(indent.expandtabs(4)) >= 4 + self._is_quoted
        if is_indented and after_blank and not (self._in_list or self._fences or self.plain):
            self._after_blank = True
            return self.hide(start, end)
        if not self.asides.at(start):
            self._line_aside(content, end)
        if match["item"] or (after_blank and not match["indent"]):
            self._in_list = bool(match["item"]) or bool(_CONTAINER.match(text, content))
        if match["fence"]:
            return self._fence(match, end)
        if match["hashes"] and not (self.plain and match["indent"]):
            return self._section(match, end)
        if match["percent"] or match["link_comment"]:
            closed = len(text[start:end].rstrip()) + start - bool(match["link_comment"])
            return self.comment((start, min(end + 1, len(text))), (match.end(), closed)) - (end < len(text))
        rule = _UNDERLINE.match(text, end) if after_blank and not match["item"] else None
        if rule and "$" not in text[start:end]:
            return self.heading(start, rule.end(), "section", text[start:end], 1 if rule[1] else 2)
        if match["lead"] and (kind := PASSAGES.get(match["word"].lower())) and (lead_end := self._lead_end(match)):
            return self.heading(start, lead_end, kind, text[match.start("word") : lead_end].strip("*_:：. "))
        if self.plain and after_blank and is_title(text, start):
            return self.heading(start, end, "section", text[start:end], 1)
        return self._bare(start, end) if not match["item"] and not match["quote"] else content

    def _section(self, match: re.Match[str], end: int) -> int:
        """The title of a callout starts no section, though it may start a proof or the like."""
        start, title = match.start(), re.sub(r"\{[#.-][^{}]*\}\s*$", "", self.text[match.end() : end]).strip("# \t")
        if not self.asides.at(start):
            return self.heading(start, end, "section", title, len(match["hashes"]))
        kind = PASSAGES.get(title.partition(" ")[0].strip(":.").lower())
        return self.heading(start, end, kind, title) if kind else self.hide(start, end, True)

    def _line_aside(self, start: int, end: int) -> None:
        text = self.text
        if text.find("|", start, end) >= 0:
            if start >= self._table_end and re.compile(_TABLE_RULE, re.MULTILINE).match(text, end):
                self._table_end = self.paragraph_end(end)
            if start < self._table_end:
                self.asides.open(start, end)
        if text[start] in "[!?" and (aside := re.compile(_ASIDE).match(text, start)):
            self.asides.open_box(text, start, aside.end())

    def _lead_end(self, match: re.Match[str]) -> int | None:
        """The end of a lead such as `**Theorem 2 (Gauss).**` or `Proof:`."""
        mark = re.escape(self.text[match.start("lead") : match.start("word")])
        ending = rf"(?:[ .:：\d(（][^*_\n$]{{0,80}})?{mark}[.:：]?" if mark else rf"{_LEAD_END}[.:：]"
        found = re.compile(ending).match(self.text, match.end())
        is_a_phrase = found and re.match(r" [a-z]", found[0]) and not re.search(r"[.:\d]", found[0])
        return found.end() if found and not is_a_phrase and not match["word"].islower() else None

    def _bare(self, start: int, end: int) -> int:
        line = self.text[start:end]
        if not self.plain and "\\" not in line:
            return start
        if self.plain and is_code(line) and "\\" not in line and not re.search(r"(?<!\w)\$", line):
            return self.hide(start, end)
        opens_display = re.match(r"\s*\\(?:begin\{(?!cases|array|[pbv]?matrix)|\w*(?:def|command|Operator)\b)", line)
        if "$" not in line and not opens_display:
            formula_end = bare_formula_end(self.text, start, needs_command=not self.plain)
            if formula_end:
                return self.maths((start, formula_end), (start, formula_end), display=True)
        return start

    def _fence(self, match: re.Match[str], end: int) -> int:
        start, fence, info = match.start(), match["fence"], self.text[match.end() : end].strip()
        if not info and self._fences and fence.startswith(self._fences[-1][0]):
            if len(self._fences) == self._callout_depth:
                self._callout_depth = 0
                self.asides.close()
            kind = self._fences.pop()[1]
            return self.heading(start, end, kind, closes=True) if kind else self.hide(start, end, True)
        named = re.match(r"\{?\s*[.#]?(?:prf:)?(=?[\w-]*)", info)
        name = named[1].lower() if named else ""
        kind = PASSAGES.get(name.partition("-")[0], "") if info[:1] == "{" or fence[0] == ":" else ""
        is_colon = fence[0] == ":" and name not in ("math", "code", "code-block", "code-cell")
        if kind or is_colon or (info[:1] == "{" and name in _PROSE_DIRECTIVES):
            self._fences.append((fence, kind))
            if not (kind or ADMONITIONS.isdisjoint(name.split("-")) or self.asides.at(start)):
                self._callout_depth = len(self._fences)
                self.asides.open_box(self.text, start, len(self.text))
            end = self._options(end)[0]
            return self.heading(start, end, kind, info.rpartition("}")[2]) if kind else self.hide(start, end, True)
        closing = self.find(rf"^[ \t>]*+{fence}{fence[0]}*+[ \t]*+$", end)
        stop, after = closing.span() if closing else (len(self.text), len(self.text))
        if child := re.search(r"""^\{r\b.{0,200}\bchild *= *["']([^"']++)""", info):  # R Markdown's include
            return self.include(child[1], start, after)
        if name != "math":
            return self.hide(start, after, True)
        body, labels = self._options(end)
        body = match.end() + self.text[match.end() : end].find("}") + 1 if info.partition("}")[2] else min(body, stop)
        return self.equations((start, after), (body, stop), labels)

    def _options(self, at: int) -> tuple[int, tuple[str, ...]]:
        """Where the options below a directive's first line end, and the label among them."""
        options = re.compile(r"(?:\n[ \t]*+:[\w-]++:(?!`).*)++|\n---\n(?:[\w-]++:.*\n)++---|").match(self.text, at)
        assert options  # it may be empty
        return options.end(), tuple(re.findall(r"\b(?:label|name): *(.*\S)", options[0]))

    def span(self, match: re.Match[str]) -> int:
        opener, (start, after) = match[0], match.span()
        if opener[0] == "`":
            return self._code(start, after)
        if opener == "<!--":
            end = self.find("-->", after)
            return self.comment((start, end.end()), (after, end.start())) if end else after
        if opener[0] == "<":
            return self._element(opener[1:].lower(), start, after)
        if opener == "~~":  # struck out
            end = self.closing_in_paragraph("~~", after)
            return self.hide(start, end.end()) if end else after
        if opener in ("![", "^["):  # a caption, or a footnote in its place
            if not self.asides.at(start) and (bracketed := re.compile(_BRACKETED).match(self.text, after)):
                self.asides.open(start, bracketed.end())
            return after
        if opener[0] == "{":
            return self._template(start, after)
        return self.tex(opener, start)

    def _element(self, tag: str, start: int, after: int) -> int:
        """An HTML element that is an aside, or whose content is no prose."""
        end = self.find(rf"(?i:</{tag}\s*>)", after)
        if end is None:
            return after
        if tag in _ASIDE_TAGS:
            self.asides.open_box(self.text, start, end.end())
            return after
        if tag == "script":
            if tex := re.compile(_MATHS_SCRIPT).match(self.text, after, end.start()):
                return self.maths((start, end.end()), (tex.end(), end.start()), display="display" in tex[0])
            front_matter.learn_configured_macros(self.text[after : end.start()], self.reading.macros, True)
        return self.hide(start, end.end())

    def _code(self, start: int, after: int) -> int:
        """A code span, unless a role before it makes it maths or a reference."""
        end = self.closing_in_paragraph(rf"(?<!`)`{{{after - start}}}(?!`)", after)
        if end is None:
            return after
        before = self.text[max(start - 8, 0) : start]
        if before.endswith(("{math}", ":math:")):
            return self.maths((start - 6, end.end()), (after, end.start()), display=False)
        if before.endswith(("{eq}", ":eq:", ":eqref:", ":numref:")):
            return end.end()
        return self.hide(start - 7 * before.endswith(":label:"), end.end())

    def _template(self, start: int, after: int) -> int:
        """Jekyll's comments and highlighted code, and Quarto's includes."""
        tag = re.compile(r"-? *(comment|highlight)\b| *include +(\S+) *>\}\}").match(self.text, after)
        if tag and tag[1] and (end := self.find(rf"\{{%-? *end{tag[1]} *-?%\}}", after)):
            return self.comment((start, end.end()), (self.text.find("}", after, end.end()) + 1, end.start()))
        return self.include(tag[2], start, tag.end()) if tag and tag[2] else after

    def display(self, outer: tuple[int, int], inner: tuple[int, int]) -> int:
        label = re.compile(_LABEL_AFTER, re.MULTILINE).match(self.text, outer[1])
        if label is None:
            return self.maths(outer, inner, display=True)
        return self.maths((outer[0], label.end()), inner, display=True, labels=(label[1] or label[2] or label[3],))

    def maths_text(self, start: int, end: int) -> str:
        """Without the marks of a block quote, bookdown's label, and backslashes doubled for Markdown's sake."""
        text = super().maths_text(start, end)
        if self._is_quoted:
            text = re.sub(r"(?<=\n)(?:[ \t]*+>)++", blanked, text)
        if "(\\#" in text:
            text = re.sub(r"\(\\#(eq:[^()\s]+)\)", lambda label: rf"\tag{{{label[1][3:]}}} ", text)
        if r"\\}" in text or self.text.endswith((r"\\(", r"\\["), 0, start):
            text = re.sub(r"(?<!\\)\\(?=\\[{},;|])", " ", text)
        return text
