"""What the engine's answer means: a premise, a slip, a step that cannot be checked, or a proof by accident."""
