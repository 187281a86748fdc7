import pytest

from olsproof.checking import attempts, claims


@pytest.fixture
def blind_evaluator(monkeypatch):
    """The kernel must stand alone: no sample may stop a search or veto a proof."""
    monkeypatch.setattr(claims, "_prove", claims._prove.__wrapped__)
    monkeypatch.setattr(attempts, "sampled", lambda claim, given: True)
    monkeypatch.setattr(claims, "_satisfiable", lambda facts: None)
