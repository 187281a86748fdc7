"""What a claim and its premises ask of a sample, worked out once before any is drawn."""
