"""The language server: diagnostics as the author types, each fix as a code action, and a step's verdict on hover."""

from __future__ import annotations

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from olsproof import __version__
from olsproof.server.checks import Checks

# Whole texts, because pygls would count a form feed or U+2028 as a line end when it applies a partial edit.
_server = LanguageServer("olsproof", __version__, text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
_checks = Checks()


def _check(uri: str) -> None:
    document = _server.workspace.get_text_document(uri)

    def publish(diagnostics: list[lsp.Diagnostic]) -> None:
        _server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics, document.version))

    _checks.start(document, publish)


@_server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: lsp.DidOpenTextDocumentParams) -> None:
    _check(params.text_document.uri)


@_server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: lsp.DidChangeTextDocumentParams) -> None:
    _check(params.text_document.uri)


@_server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: lsp.DidSaveTextDocumentParams) -> None:
    """The saved file may hold another document's macros, so the others are checked again after it."""
    uris = [document.uri for document in _server.workspace.text_documents.values()]
    for uri in sorted(uris, key=lambda uri: uri != params.text_document.uri):
        _check(uri)


@_server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    _checks.forget(params.text_document.uri)
    _server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(params.text_document.uri, []))


@_server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix]))
async def _code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    view = await _checks.outcome(params.text_document.uri)
    return view.fixes(params.range) if view else []


@_server.feature(lsp.TEXT_DOCUMENT_HOVER)
async def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    view = await _checks.outcome(params.text_document.uri)
    return view.hover(params.position) if view else None


def serve() -> None:
    _server.start_io()
