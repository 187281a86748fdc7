"""A point at which a claim fails, made small and fit to show."""
