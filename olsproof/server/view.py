"""What a check found in an open document, in the protocol's terms."""

from __future__ import annotations

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from olsproof.findings import Finding, Span
from olsproof.output.escaping import printable
from olsproof.output.wording import Alert, alerts, described
from olsproof.project.run import Run

_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


class View:
    def __init__(self, run: Run, path: str, uri: str, lines: list[str], codec: PositionCodec) -> None:
        self._path, self._uri, self._lines, self._codec = path, uri, lines, codec
        self._steps = [step for step in run.steps() if step.span.path == self._path]
        found = (alert for result in run.results for alert in alerts(result, run))
        self._alerts = sorted((alert for alert in found if alert.span.path == path), key=lambda alert: alert.span[1:3])

    def diagnostics(self) -> list[lsp.Diagnostic]:
        return [self._diagnostic(alert) for alert in self._alerts]

    def fixes(self, selection: lsp.Range) -> list[lsp.CodeAction]:
        """The fixes of the steps on the selected lines: a cursor is seldom exactly on the slip."""
        return [
            lsp.CodeAction(
                title=printable(fix.message),
                kind=lsp.CodeActionKind.QuickFix,
                diagnostics=[self._diagnostic(alert) for alert in self._alerts if alert.step is step],
                is_preferred=fix.certain,
                edit=lsp.WorkspaceEdit(
                    {self._uri: [lsp.TextEdit(self._range(span), new) for span, _, new in fix.edits]}
                ),
            )
            for step in self._steps
            if step.span.line - 1 <= selection.end.line and selection.start.line <= step.span.end_line - 1
            if (fix := step.fix) and all(edit.span.path == self._path for edit in fix.edits)
        ]

    def hover(self, position: lsp.Position) -> lsp.Hover | None:
        point = self._codec.position_from_client_units(self._lines, position)
        at = (point.line + 1, point.character + 1)
        for step in self._steps:
            if (step.span.line, step.span.column) <= at < (step.span.end_line, step.span.end_column):
                # Plain text, so that nothing in a document becomes a link or an image.
                return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, _account(step)), self._range(step.span))
        return None

    def _diagnostic(self, alert: Alert) -> lsp.Diagnostic:
        return lsp.Diagnostic(
            range=self._range(alert.span),
            message="\n".join(map(printable, alert.with_notes())),
            severity=_SEVERITIES[alert.level],
            code=alert.rule,
            source="olsproof",
            related_information=[
                lsp.DiagnosticRelatedInformation(lsp.Location(self._uri, self._range(span)), printable(message))
                for span, message in (alert.step.remarks if alert.step else ())
                if span.path == self._path
            ],
        )

    def _range(self, span: Span) -> lsp.Range:
        start, end = lsp.Position(span.line - 1, span.column - 1), lsp.Position(span.end_line - 1, span.end_column - 1)
        return self._codec.range_to_client_units(self._lines, lsp.Range(start, end))


def _account(step: Finding) -> str:
    return "\n".join(map(printable, described(step, f"{step.verdict}: {step.message}")))
