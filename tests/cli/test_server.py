"""A real client talks to `olsproof server` over its standard streams."""

import asyncio
import json
import random
import sys
import threading

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from pygls.workspace import TextDocument

from olsproof.review import walk
from olsproof.server.checks import Checks

LINE = "平方 😀 $(a + b)^2 = (a + b)(a + b) = a^2 - 2ab + b^2$"
TEXT = f"# Squares \u2028 and \f more\r\n\r\n{LINE}\r\n"


def units(text):
    """The protocol counts UTF-16 code units."""
    return len(text.encode("utf-16-le")) // 2


def applied(edit, line):
    encoded = line.encode("utf-16-le")
    before, after = encoded[: 2 * edit.range.start.character], encoded[2 * edit.range.end.character :]
    return before.decode("utf-16-le") + edit.new_text + after.decode("utf-16-le")


class Editor(LanguageClient):
    def __init__(self):
        super().__init__("editor", "1")
        self.published = asyncio.Queue()

        @self.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def keep(params):
            self.shown = params.diagnostics
            self.published.put_nowait(params.diagnostics)

    async def open(self, path, text):
        item = lsp.TextDocumentItem(path.as_uri(), "markdown", 1, text)
        self.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        return await self.published.get()

    async def change(self, path, text):
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        document = lsp.VersionedTextDocumentIdentifier(2, path.as_uri())
        self.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        return await self.published.get()

    async def settled(self, path):
        """A hover is answered only after the whole check."""
        document = lsp.TextDocumentIdentifier(path.as_uri())
        await self.text_document_hover_async(lsp.HoverParams(document, lsp.Position(0, 0)))
        self.published = asyncio.Queue()
        return self.shown


async def edit_a_note(editor, project):
    path = project.folder / "第 一 章.md"
    document = lsp.TextDocumentIdentifier(path.as_uri())
    (slip,) = await editor.open(path, TEXT)
    assert slip.range.start == lsp.Position(2, units(LINE[: LINE.rindex("=")]))
    assert slip.range.end == lsp.Position(2, units(LINE) - 1)
    assert "counterexample" in slip.message

    hover = await editor.text_document_hover_async(lsp.HoverParams(document, lsp.Position(2, 12)))
    assert hover.contents.value.startswith("proved")
    assert await editor.text_document_hover_async(lsp.HoverParams(document, lsp.Position(0, 3))) is None

    request = lsp.CodeActionParams(document, slip.range, lsp.CodeActionContext([slip]))
    (action,) = await editor.text_document_code_action_async(request)
    (edit,) = action.edit.changes[document.uri]
    assert applied(edit, LINE) == LINE.replace("- 2ab", "+ 2ab")
    assert not await editor.change(path, TEXT.replace(LINE, applied(edit, LINE)))


async def open_code_and_bad_settings(editor, project):
    code = "open('ran', 'w')"
    assert not await editor.open(project.write("derivations/a.py", code), code)
    assert not (project.folder / "ran").exists()
    project.write("olsproof.toml", "exlude = []")
    (complaint,) = await editor.open(project.folder / "note.md", TEXT)
    assert "did you mean `exclude`" in complaint.message


def in_an_editor(*scenes):
    async def session():
        editor = Editor()
        await editor.start_io(sys.executable, "-m", "olsproof", "server")
        await editor.initialize_async(lsp.InitializeParams(capabilities=lsp.ClientCapabilities()))
        editor.initialized(lsp.InitializedParams())
        try:
            for scene in scenes:
                await asyncio.wait_for(scene(editor), 120)
        finally:
            await editor.shutdown_async(None)
            editor.exit(None)
            await editor.stop()

    asyncio.run(session())


def test_a_session_in_an_editor(project):
    in_an_editor(
        lambda editor: edit_a_note(editor, project), lambda editor: open_code_and_bad_settings(editor, project)
    )


PARAGRAPHS = [
    "Let $A$ be a symmetric matrix.",
    "$$(A + A)^T = A^T + A^T = 2A$$",
    r"Define $L = \sum_{i=1}^n (y_i - c)^2$.",
    r"$$\frac{\partial L}{\partial c} = -2 \sum_{i=1}^n (y_i - c) = -2 \sum_{i=1}^n y_i + 2nc$$",
    "## Next",
    "Let $k = 3$.",
    r"$$k (k + 1) = 3 \cdot 4 = 12$$",
    "$$(p + q)^2 = (p + q)(p + q) = p^2 + 2pq + q^2$$",
]
FILLER = "\n\nMore words." * 80
CHANGES = [("+", "-"), ("2", "3"), ("= 3", "= 5"), ("symmetric", "square"), ("y_i", "y"), ("Let", "Suppose wrongly")]


def revisions(chance, count):
    """Each text is the one before it with a few paragraphs changed, and one moved."""
    paragraphs = list(PARAGRAPHS)
    for _ in range(count):
        for _ in range(3):
            place = chance.randrange(len(paragraphs))
            changes = [change for change in CHANGES if change[0] in paragraphs[place]] or [("", " ")]
            paragraphs[place] = paragraphs[place].replace(*chance.choice(changes), 1)
        paragraphs.insert(chance.randrange(len(paragraphs)), paragraphs.pop(chance.randrange(len(paragraphs))))
        yield "\n\n".join(paragraphs)


@pytest.mark.parametrize("ending", ["", FILLER], ids=["short", "long enough for previews"])
def test_after_any_edits_the_findings_are_those_of_a_fresh_run(project, ending):
    path, verdicts = project.folder / "note.md", set()
    document = lsp.TextDocumentIdentifier(path.as_uri())

    async def revise(editor):
        await editor.open(path, "\n\n".join(PARAGRAPHS) + ending)
        for text in revisions(random.Random(len(ending)), 4):
            await editor.change(path, text + ending)
            diagnostics = await editor.settled(path)
            path.write_text(text + ending)
            fresh = project.python("-m", "olsproof", "verify", "--no-cache", "--format", "json")
            steps = json.loads(fresh.stdout)["steps"]
            failing = [(step["line"] - 1, step["message"]) for step in steps if step["fails"]]
            assert [(each.range.start.line, each.message.splitlines()[0]) for each in diagnostics] == failing
            for step in steps:
                at = lsp.Position(step["end_line"] - 1, step["end_column"] - 2)
                hover = await editor.text_document_hover_async(lsp.HoverParams(document, at))
                assert hover.contents.value.splitlines()[0] == f"{step['verdict']}: {step['message']}"
                verdicts.add(step["verdict"])

    in_an_editor(revise)
    assert verdicts >= {"proved", "refuted", "assumed"}


def answers(project, before, after):
    """The line and the severity of the diagnostics in each answer to an edit."""
    published = []

    async def edit():
        checks, uri = Checks(), (project.folder / "note.md").as_uri()
        for text in (before, after):
            published.clear()
            checks.start(TextDocument(uri, text), published.append)
            await checks.outcome(uri)

    asyncio.run(edit())
    return [[(each.range.start.line, each.severity.name) for each in answer] for answer in published]


def test_a_new_slip_is_a_notice_until_the_whole_check_confirms_it(project):
    other = project.slip.replace("b", "c")
    before, after = (f"{start}{FILLER}\n\n{other}" for start in (project.sound, f"\n\n{project.slip}"))
    assert answers(project, before, after) == [[(5, "Information"), (172, "Error")], [(5, "Error"), (172, "Error")]]


def test_a_slip_that_is_mended_goes_at_once(project):
    assert answers(project, project.slip + FILLER, project.sound + FILLER) == [[]]


def test_words_typed_beside_a_slip_leave_it_an_error(project):
    before, after = (f"$(a + b)^2 = (a + b)(a + b) = a^2 - 2ab + b^2$ {word}{FILLER}" for word in ("an", "and"))
    assert answers(project, before, after) == [[(0, "Error")]]


def test_a_step_that_a_distant_premise_makes_true_is_never_an_error(project):
    chain = "$$(a + b)^2 = (a + b)(a + b) = a^2 %s 2ab + b^2$$"
    before, after = ("Assume that $ab = 0$." + "\n" * 162 + chain % sign for sign in "+-")
    assert answers(project, before, after) == [[(162, "Information")], []]


def test_a_preview_knows_the_macros_of_distant_formulas(project):
    start = rf"$\newcommand{{\sq}}[1]{{(#1)^2}}${FILLER}"
    before, after = (start + rf" $$\sq{{a + b}} = (a + b)(a + b) = \sq{{a}} {sign} 2ab + b^2$$" for sign in "+-")
    assert answers(project, before, after) == [[(160, "Information")], [(160, "Error")]]


def test_a_preview_heeds_a_region_that_is_ignored(project):
    region = f"<!-- olsproof: ignore-start -->\n{project.slip}{FILLER}\n\n%s{FILLER}\n<!-- olsproof: ignore-end -->"
    assert answers(project, region % project.sound, region % project.slip) == [[]]


def test_the_whole_check_corrects_what_a_preview_cannot_see(project):
    before, after = (f"Let $k = {k}$." + "\n" * 162 + "$$2k = k + k = 6$$" for k in (3, 4))
    assert answers(project, before, after) == [[], [(162, "Error")]]


def test_a_check_stops_when_a_newer_edit_arrives(project, monkeypatch):
    begun, edited, visits, published = threading.Event(), threading.Event(), [], []
    visit = walk.Walk._visit

    def held(self, stop):
        visits.append(stop.block.source.text)
        begun.set()
        edited.wait()
        visit(self, stop)

    async def type_twice():
        checks, uri = Checks(), (project.folder / "note.md").as_uri()
        checks.start(TextDocument(uri, project.slip * 5), published.append)
        await asyncio.to_thread(begun.wait)
        checks.start(TextDocument(uri, project.sound), published.append)
        asyncio.get_running_loop().call_later(0.01, edited.set)
        return await checks.outcome(uri)

    monkeypatch.setattr(walk.Walk, "_visit", held)
    latest = asyncio.run(type_twice())
    assert (published, latest.diagnostics()) == ([[]], [])
    assert visits.count(project.slip * 5) == 1
