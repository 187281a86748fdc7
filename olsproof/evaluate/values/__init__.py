"""Numbers, matrices, dual numbers and random variables, with their arithmetic and analysis. None knows of a point."""
