"""Checks open documents on a thread of their own, so that the server keeps listening, and drops a check gone stale."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from lsprotocol import types as lsp
from pygls.workspace import TextDocument

from olsproof.server.preview import Shown, preview
from olsproof.server.revision import Revision
from olsproof.server.view import View

Publish = Callable[[list[lsp.Diagnostic]], None]

# After a preview the whole check waits for a rest in the typing, as its first part cannot be stopped.
_REST_SECONDS = 0.25


class Checks:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)  # the engine's tables are for one thread only
        self._latest: dict[str, asyncio.Task[View]] = {}
        self._shown: dict[str, Shown] = {}

    def start(self, document: TextDocument, publish: Publish) -> None:
        """`publish` gets a preview if there is one, and then the diagnostics of the whole check if they differ."""
        if stale := self._latest.get(document.uri):
            stale.cancel()
        self._latest[document.uri] = asyncio.create_task(self._check(document.uri, Revision(document), publish))

    async def outcome(self, uri: str) -> View | None:
        """Of the latest whole check. None if the document changes or closes before it ends."""
        if (check := self._latest.get(uri)) is None:
            return None
        await asyncio.wait([check])
        return None if check.cancelled() else check.result()

    def forget(self, uri: str) -> None:
        self._shown.pop(uri, None)
        if check := self._latest.pop(uri, None):
            check.cancel()

    async def _check(self, uri: str, revision: Revision, publish: Publish) -> View:
        ended = Event()

        def pause() -> None:
            if ended.is_set():
                raise asyncio.CancelledError

        def show(diagnostics: list[lsp.Diagnostic]) -> None:
            self._shown[uri] = Shown(revision.lines, diagnostics)
            publish(diagnostics)

        on_thread, shown = asyncio.get_running_loop().run_in_executor, self._shown.get(uri)
        try:
            first = await on_thread(self._thread, preview, shown, revision, pause) if shown else None
            if first is not None:
                show(first)
                await asyncio.sleep(_REST_SECONDS)
            view = await on_thread(self._thread, revision.checked, pause)
        finally:
            ended.set()
        if (diagnostics := view.diagnostics()) != first:
            show(diagnostics)
        return view
