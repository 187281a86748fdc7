"""Scan a LaTeX file and the files that it includes."""

from __future__ import annotations

import re
from collections import deque

from olsproof.read.blocks import PASSAGES, Reading, Scanner, blanked
from olsproof.read.definitions import DEFINERS, Arguments, Macro
from olsproof.read.source import Source
from olsproof.read.unprinted import printed_text
from olsproof.read.vocabulary import LAYOUTS, commands

_COMMAND = re.compile(r"\$\$?|\\(?:[A-Za-z@]+|.)|[{}]")
_OPENS_AN_ARGUMENT = re.compile(r"(?:\\[A-Za-z@]++\*?|[]}])[ \t]*+\Z")
_INLINE = re.compile(r"(?:\\(?:text\w*|[mh]box)\{[^{}]*+\}|\\.|[^$\\\n]++|\n(?![ \t]*+\n))++(?=\$)", re.DOTALL)
_CLOSERS = {"$$": r"\$\$", r"\[": r"(?<!\\)\\\]", r"\(": r"(?<!\\)\\\)"}
_LEVELS = {
    r"\part": 1, r"\chapter": 1, r"\section": 2, r"\subsection": 3, r"\subsubsection": 4, r"\paragraph": 5,
}  # fmt: skip
_INCLUDES = commands("input include subfile InputIfFileExists import subimport")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_NO_PROSE = commands(
    "label cite citep citet includegraphics vspace hspace index bibliography color author date sout xout deleted"
)
_ASIDES = commands("footnote footnotetext marginpar marginnote sidenote caption")
_TABLES = ("tabular", "tabularx", "tabulary", "longtable", "tblr")
_ASSUMPTIONS = ("assumption", "assumptions", "hypothesis", "condition", "setting", "notation", "axiom", "假设")
_LEADS = commands("textbf textit emph underline textsc")
# Beamer shows all of a formula sooner or later. An `\only` that ends may be replaced by another, so it stays unread.
_OVERLAY = (
    r"\\only<[\d+.]+->"
    r"|(?:(?<=color)|(?<=\\only)|(?<=\\alt)|(?<=alert)|(?<=uncover)|(?<=visible)|(?<=onslide))<[-\d+., ]+>"
)
_OPENS_DISPLAY = r"\s*(?:\\begin\{(\w+)\*?\}|\\\[|\$\$)"


class Project:
    """What the files of one LaTeX document share."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.in_preamble = self.definitions_only = False
        self.passages = PASSAGES | dict.fromkeys(_ASSUMPTIONS, "assumption")
        self.displays: set[str] = set()  # environments defined to hold a display
        self.unprinted: set[str] = set()  # environments that are left out
        self.switched_off: set[str] = set()  # the conditionals of `\newif` that are false
        self.optional_files: set[str] = set()
        self.packages: set[str] = set()

    def scan(self, source: Source) -> None:
        _LatexScanner(source, self).scan()


class _LatexScanner(Scanner):
    markup = re.compile(r"(?P<kept>\\(?:(?:eq|c|C|auto)?ref\{[^{}]*+\}|item\b))|\\[A-Za-z]++\*?|\\[\\ ,;!]|[{}~]")

    def __init__(self, source: Source, project: Project) -> None:
        super().__init__(source, project.reading)
        self.project = project
        self.text, comments = printed_text(self.text, project.switched_off)
        self._comments = deque(comments)
        self._table_end = 0

    def scan(self) -> None:
        # The `\documentclass` is no sure sign of a preamble, as it may itself stand in an included file.
        self.project.in_preamble |= bool(re.search(r"(?<!\{)\\begin\{document\}", self.text))
        at = 0
        while match := _COMMAND.search(self.text, at):
            self._directives_before(match.start())
            at = self._command(match[0], match.start(), Arguments(self.text, match.end()))
        self._directives_before(len(self.text))
        self.flush(len(self.text))

    def flush(self, end: int) -> None:
        count = len(self.reading.blocks)
        super().flush(end)
        if self.project.in_preamble:
            del self.reading.blocks[count:]

    def maths_text(self, start: int, end: int) -> str:
        self._directives_before(end, inside_maths=True)
        text = self.text[start:end]
        return re.sub(_OVERLAY, blanked, text) if "<" in text else text

    def _directives_before(self, offset: int, inside_maths: bool = False) -> None:
        while self._comments and self._comments[0][0] < offset:
            start, end = self._comments.popleft()
            if directive := self.directive(start, end):
                if inside_maths:
                    self.reading.blocks.append(directive)
                else:
                    self.add(directive, start, end)

    def _command(self, name: str, start: int, arguments: Arguments) -> int:
        """Read one command, and return where to go on."""
        macros = self.reading.macros
        if name in ("{", r"\begingroup", r"\bgroup"):
            is_argument = name == "{" and _OPENS_AN_ARGUMENT.search(self.text, max(start - 60, 0), start)
            macros.open_group(is_local=not is_argument)
            return arguments.at
        if name in ("}", r"\endgroup", r"\egroup"):
            macros.close_group()
            return arguments.at
        if name in DEFINERS:
            return self.hide(start, macros.define(name, self.text, arguments.at))
        if name in (r"\begin", r"\end"):
            return self._environment(name == r"\end", start, arguments)
        if name == r"\endinput":
            return self.hide(start, len(self.text))
        if self._declaration(name, start, arguments):
            return self.hide(start, arguments.at)
        if self.project.in_preamble:
            return arguments.at
        if name == "$":
            inline = _INLINE.match(self.text, arguments.at)
            return self.maths((start, inline.end() + 1), inline.span(), display=False) if inline else arguments.at
        if name in _CLOSERS:
            end = self.find(_CLOSERS[name], arguments.at)
            return self.maths((start, end.end()), (arguments.at, end.start()), name != r"\(") if end else arguments.at
        if name == r"\ensuremath" and (body := arguments.group()):
            return self.maths((start, arguments.at), (arguments.at - 1 - len(body), arguments.at - 1), display=False)
        if macro := macros.own(name):
            return self._macro(macro, start, arguments)
        return self._structure(name, start, arguments)

    def _declaration(self, name: str, start: int, arguments: Arguments) -> bool:
        """Read a command that may stand in the preamble, if this is one."""
        project = self.project
        if name in _INCLUDES:
            folder = arguments.group() or "" if name.endswith("import") else ""
            file = folder + (arguments.group() or arguments.match(r"([\w./-]+)") or "").strip().strip('"')
            optional = project.definitions_only or "Exists" in name or file in project.optional_files
            if file and not re.search(r"[#\\]", file):
                self._include([file] if file.endswith(".tex") else [f"{file}.tex", file], start, arguments.at, optional)
        elif name in _PACKAGES:
            arguments.option()
            for package in map(str.strip, (arguments.group() or "").split(",")):
                if package not in project.packages:
                    project.packages.add(package)
                    was_in_preamble, project.in_preamble = project.in_preamble, True
                    self._include([package + _PACKAGES[name]], start, arguments.at, optional=True)
                    project.in_preamble = was_in_preamble
        elif name == r"\IfFileExists":
            project.optional_files.add(arguments.group() or "")
        elif name in (r"\newenvironment", r"\renewenvironment"):
            environment, _, _ = arguments.group(), arguments.option(), arguments.option()
            opening, _ = arguments.group() or "", arguments.group()
            if environment and _opens_display(opening):
                project.displays.add(environment)
        elif name == r"\newtheorem":
            arguments.match(r"(\*)")
            environment, _, title = arguments.group() or "", arguments.option(), arguments.group() or ""
            project.passages[environment.lower()] = project.passages.get(title.strip().lower(), "remark")
        elif name == r"\excludecomment":
            project.unprinted.add(arguments.group() or "")
        elif name == r"\includecomment":
            project.unprinted.discard(arguments.group() or "")
        elif name == r"\title":
            arguments.option()
            self.reading.title = " ".join(self.markup.sub(" ", arguments.group() or "").split())
        else:
            return False
        return True

    def _include(self, names: list[str], start: int, end: int, optional: bool) -> None:
        self.add(None, start, end)
        self.reading.includes.read(names, self.source.span(start, end), self.project.scan, optional)

    def _environment(self, closes: bool, start: int, arguments: Arguments) -> int:
        full_name = arguments.match(r"\{([^{}\n]{1,80})\}") or ""
        name, project = full_name.rstrip("*"), self.project
        if name == "document":
            self.add(None, start, arguments.at)
            project.in_preamble = project.definitions_only
            return self.hide(start, len(self.text)) if closes or project.definitions_only else arguments.at
        if project.in_preamble:
            return arguments.at
        if not closes and name in project.unprinted:
            end = self._end_of(full_name, arguments.at)
            return self.hide(start, end.end() if end else len(self.text))
        is_display = (name in LAYOUTS and name != "subequations") or name in project.displays
        if is_display and not closes and (end := self._end_of(full_name, arguments.at)):
            inner = (start, end.end()) if name in LAYOUTS else (arguments.at, end.start())
            return self.maths((start, end.end()), inner, display=name != "math")
        kind = "frame" if "frame" in name and name != "framed" else project.passages.get(name.lower())
        if closes:
            self.reading.macros.close_group()
            return self.heading(start, arguments.at, kind, closes=True) if kind else self.hide(start, arguments.at)
        self.reading.macros.open_group(is_local=True)
        if name in _TABLES and not self.asides.at(start) and (end := self._end_of(full_name, arguments.at)):
            self._table_end = end.start()
            self.asides.open(start, self._table_end)
        arguments.match(r"(<[^<>\n]{0,20}>)")
        title = arguments.option() if self.text.startswith("[", arguments.at) else None
        if kind == "frame":
            title = arguments.group() if self.text.startswith("{", arguments.at) else None
        elif name.endswith("block") and (title := arguments.match(r"\{([^{}$]{1,80})\}")):
            kind = PASSAGES.get(title.partition(" ")[0].lower())
        return self.heading(start, arguments.at, kind, title or "") if kind else self.hide(start, arguments.at)

    def _end_of(self, environment: str, start: int) -> re.Match[str] | None:
        return self.find(rf"\\end ?\{{{re.escape(environment)}\}}", start)

    def _macro(self, macro: Macro, start: int, arguments: Arguments) -> int:
        r"""A macro in the text matters if it hides its arguments or opens a display, as `\be` and `\eq{..}` do."""
        is_display = _opens_display(macro.body)
        if not is_display and (macro.body.strip() or not macro.parameters):
            return arguments.at
        after = arguments.at
        if macro.default is not None:
            arguments.option()
        bodies = [arguments.group() for _ in range(macro.parameters - (macro.default is not None))]
        if not is_display:
            return self.hide(start, arguments.at)
        if r"\end" in macro.body or re.search(r"\\\]|.\$\$", macro.body):
            inner = (arguments.at - 1 - len(bodies[-1]), arguments.at - 1) if bodies and bodies[-1] else (after, after)
            return self.maths((start, arguments.at), inner, display=True)
        closers = self.reading.macros.named(r"\s*(?:\\end\{\w+\*?\}|\\\]|\$\$)\s*")
        end = self.find("|".join(rf"{re.escape(name)}(?![A-Za-z])" for name in closers) or r"\\\]", after)
        return self.maths((start, end.end()), (arguments.at, end.start()), display=True) if end else after

    def _structure(self, name: str, start: int, arguments: Arguments) -> int:
        if name in _LEVELS or name in _NO_PROSE or name == r"\frametitle":
            arguments.match(r"(\*)")
            arguments.option()
            title = arguments.group() or ""
            if name not in _LEVELS:
                return self.hide(start, arguments.at)
            passage = PASSAGES.get(title.strip(" .:").lower()) if name == r"\paragraph" else None
            return self.heading(start, arguments.at, passage or "section", title, 0 if passage else _LEVELS[name])
        after = arguments.at
        if name == r"\\" and start < self._table_end:
            self.asides.close()
            self.asides.open(start, self._table_end)
        elif name in _ASIDES and not self.asides.at(start):
            arguments.option()
            arguments.group()
            self.asides.open(start, arguments.at)
        elif name in _LEADS and (lead := arguments.match(r"\{([^{}$]{1,80})\}")):
            word = re.match(r"[^\W\d_]+(?=[\s\d.:：]*(?:\(|$))", lead)
            if word and not word[0].islower() and (kind := PASSAGES.get(word[0].lower())):
                return self.heading(start, arguments.at, kind, lead.strip(" .:"))
        return after


def _opens_display(body: str) -> bool:
    match = re.match(_OPENS_DISPLAY, body)
    return match is not None and (match[1] is None or match[1] in LAYOUTS)
