"""Ranking a gallery by some of its features or by part of a photo."""

FEATURE_KIND, PHOTO_KIND = "a feature gallery", "a photo gallery"  # what a saved gallery says that it is
