"""Ranking a gallery by some of its features or by part of a photo."""
