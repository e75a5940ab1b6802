"""Fetching, reading and caching the data sets, and drawing the synthetic ones."""
