"""Drawing one point, and the value of a term there."""
