import pytest

from olsproof.checking import claims


@pytest.fixture
def blind_evaluator(monkeypatch):
    """The kernel must stand alone: no sample or guess may stop a search or veto a proof."""
    monkeypatch.setattr(claims, "_search", claims._search.__wrapped__)
    monkeypatch.setattr(claims, "sampled", lambda claim, given: True)
    monkeypatch.setattr(claims, "without_idle_equations", lambda claim, selection: selection)
    monkeypatch.setattr(claims, "_satisfiable", lambda facts: None)
