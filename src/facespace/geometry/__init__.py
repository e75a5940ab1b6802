"""Landmark schemes, alignment, triangulation, warping, PCA and error measures."""
