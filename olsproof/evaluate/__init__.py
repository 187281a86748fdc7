"""Terms on concrete data: samples that meet the premises, and counterexamples.

It shares no logic with the kernel, so each can catch the other. Values are exact rationals or rigorous balls, so a
counterexample is itself a proof.
"""

from .examples.counterexample import Counterexample
from .probes import Probe, satisfiable, value_of
from .trials import Trial, probe, trial

__all__ = ["Counterexample", "Probe", "Trial", "probe", "satisfiable", "trial", "value_of"]
