"""Faces drawn from the rows of a table."""
