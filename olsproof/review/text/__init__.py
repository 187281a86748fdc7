"""A document's formulas as steps, each with what the words around it say."""
