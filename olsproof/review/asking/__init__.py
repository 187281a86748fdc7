"""Putting one step to the engine and to the search for fixes."""
