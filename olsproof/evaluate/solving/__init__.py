"""Making a point meet the premises."""
